//! What holds whatever the pods, locks and flags. All is counted from the generated numbers, not by the pass's ledger.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Running,
    Promised,
    Waiting,
    /// Waiting, and being deleted.
    Leaving,
    /// At a second gate too.
    Blocked,
}

#[derive(Clone, Debug)]
struct Sample {
    namespace: usize,
    millis: i64,
    priority: i32,
    state: State,
    /// Gang 0 is a Job, and the others are pod groups.
    gang: Option<usize>,
}

#[derive(Clone, Debug)]
struct World {
    pods: Vec<Sample>,
    /// Of each namespace, and then of all.
    limits: [i64; 4],
    most_pods: i64,
    gang_sizes: [usize; 3],
    discipline: usize,
    only_first: bool,
    max_changes: Option<usize>,
}

prop_compose! {
    fn samples()(
        namespace in 0..3usize, millis in 1..900i64, priority in 0..3i32, state in 0..10usize, gang in prop::option::of(0..3usize),
    ) -> Sample {
        let state = [State::Running, State::Promised, State::Leaving, State::Blocked].get(state).copied().unwrap_or(State::Waiting);
        Sample { namespace, millis, priority, state, gang }
    }
}

prop_compose! {
    fn worlds()(
        pods in prop::collection::vec(samples(), 0..24), limits in [0..4000i64, 0..4000, 0..4000, 0..9000], most_pods in 0..9i64,
        gang_sizes in [1..4usize, 1..4, 1..4], discipline in 0..3usize, only_first: bool, max_changes in prop::option::of(0..6usize),
    ) -> World {
        World { pods, limits, most_pods, gang_sizes, discipline, only_first, max_changes }
    }
}

impl World {
    fn objects(&self) -> Vec<Value> {
        let mut objects = vec![cluster_quota("all", json!({"cpu": format!("{}m", self.limits[3])}))];
        for space in 0..3 {
            let promised =
                self.pods.iter().enumerate().filter(|(_, pod)| (pod.namespace, pod.state) == (space, State::Promised));
            let names = Vec::from_iter(promised.map(|(index, _)| format!("p{index}")));
            objects.push(held_lock(&format!("n{space}"), &Vec::from_iter(names.iter().map(String::as_str))));
            objects.push(quota(
                &format!("n{space}/q"),
                json!({"requests.cpu": format!("{}m", self.limits[space]), "pods": self.most_pods}),
            ));
            objects.push(object("Job", &format!("n{space}/j"), spec(json!({"parallelism": self.gang_sizes[0]}))));
        }
        objects.extend(self.pods.iter().enumerate().map(|(index, pod)| {
            let bond = match pod.gang {
                None => json!({}),
                Some(0) => controlled_by("Job", "j"),
                Some(gang) => member_of(&format!("g{gang}"), self.gang_sizes[gang]),
            };
            let make = if pod.state == State::Running { running } else { gated };
            let mark = match pod.state {
                State::Leaving => deleted(1, Some(30)),
                State::Blocked => gates(&["quota", "other"]),
                _ => json!({}),
            };
            make(&format!("n{}/p{index}", pod.namespace), pod.millis).with(priority(pod.priority)).with(bond).with(mark)
        }));
        objects
    }

    /// Each pod with its reason, which is empty where it has no decision.
    fn judged(&self) -> Vec<(&Sample, &'static str)> {
        let discipline = [Discipline::Overtaking, Discipline::StrictFifo, Discipline::Reserve][self.discipline];
        let given =
            Given { namespace: self.only_first.then_some("n0"), max_changes: self.max_changes, ..Given::default() };
        let decisions = plan_given(&Gate { discipline, ..by_jobs() }, &self.objects(), given);
        let reason_of =
            |index| decisions.iter().find(|it| *it.subject.meta().name == format!("p{index}")).map_or("", reason);
        self.pods.iter().enumerate().map(|(index, pod)| (pod, reason_of(index))).collect()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_plan_exceeds_any_quota(world in worlds()) {
        let judged = world.judged();
        let charged = Vec::from_iter(judged.iter().filter(|(pod, reason)| matches!(pod.state, State::Running | State::Promised) || *reason == "Fits").map(|it| it.0));
        for (pod, reason) in &judged {
            let nearby = || charged.iter().filter(|other| other.namespace == pod.namespace);
            let fits_with = |millis: i64, count: i64| {
                nearby().map(|it| it.millis).sum::<i64>() + millis <= world.limits[pod.namespace]
                    && nearby().count() as i64 + count <= world.most_pods
                    && charged.iter().map(|it| it.millis).sum::<i64>() + millis <= world.limits[3]
            };
            match *reason {
                "Fits" => prop_assert!(fits_with(0, 0), "{pod:?} was released over a quota"),
                "ExceedsQuota" if pod.state == State::Waiting && pod.gang.is_none() => {
                    prop_assert!(!fits_with(pod.millis, 1), "{pod:?} waits although it fits")
                }
                _ => {}
            }
        }
        prop_assert!(judged.iter().filter(|(_, reason)| *reason == "Fits").count() <= world.max_changes.unwrap_or(usize::MAX));
    }

    #[test]
    fn no_plan_splits_a_gang(world in worlds()) {
        let mut gangs: BTreeMap<(usize, usize), Vec<(State, &str)>> = BTreeMap::new();
        for (pod, reason) in world.judged() {
            pod.gang.iter().for_each(|gang| gangs.entry((pod.namespace, *gang)).or_default().push((pod.state, reason)));
        }
        for ((_, gang), members) in gangs.iter().filter(|(_, members)| members.iter().any(|it| it.1 == "Fits")) {
            prop_assert!(members.iter().all(|(state, reason)| matches!(state, State::Running | State::Blocked) || *reason == "Fits"), "{members:?}");
            let counting = members.iter().filter(|(state, _)| !matches!(state, State::Leaving | State::Blocked));
            prop_assert!(counting.count() >= world.gang_sizes[*gang], "{members:?} are too few");
        }
    }
}

const CPUS: i64 = 8;
const LONGEST_RUN: usize = 5;

/// The pass in which a large pod, or gang, is released. The quota begins full of pods of one cpu, and more of those
/// arrive before every pass. `runs` says for how many passes they run.
fn pass_that_releases(gate: &Gate, cpus: i64, is_gang: bool, runs: &[usize], passes: usize) -> Option<usize> {
    let mut objects = vec![quota("a/q", json!({"cpu": CPUS}))];
    let large = |index, millis| gated(&format!("a/large-{index}"), millis).with(aged(999));
    if is_gang {
        objects.extend((0..cpus).map(|index| large(index, 1000).with(member_of("large", cpus))));
    } else {
        objects.push(large(0, cpus * 1000));
    }
    let mut runs = runs.iter().cycle();
    let mut left: BTreeMap<String, usize> =
        (0..CPUS).map(|index| (format!("first-{index}"), *runs.next().unwrap())).collect();
    objects.extend(left.keys().map(|name| running(&format!("a/{name}"), 1000)));
    for pass in 0..passes {
        objects.extend(
            (0..CPUS).map(|index| gated(&format!("a/small-{pass}-{index}"), 1000).with(aged(500 - pass as i64))),
        );
        let decisions = plan(gate, &objects);
        for path in subjects(&decisions, "Fits") {
            if path.contains("large") {
                return Some(pass);
            }
            left.insert(path["a/".len()..].to_owned(), *runs.next().unwrap());
        }
        objects = carry_out(&decisions, &objects);
        left.values_mut().for_each(|passes| *passes = passes.saturating_sub(1));
        objects.retain(|object| left.get(text(&object["metadata"]["name"])) != Some(&0));
    }
    None
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn under_reserve_a_large_pod_waits_no_longer_than_the_pods_that_run(
        cpus in 2..=CPUS, is_gang: bool, runs in prop::collection::vec(1..=LONGEST_RUN, 1..12),
    ) {
        prop_assert!(pass_that_releases(&reserving(), cpus, is_gang, &runs, LONGEST_RUN + 1).is_some());
    }
}

#[test]
fn without_reserve_the_same_stream_starves_it() {
    let release = |gate: &Gate| pass_that_releases(gate, CPUS, false, &[2, 3, 5], 4 * LONGEST_RUN);
    assert_eq!([release(&gate()), release(&reserving())], [None, Some(LONGEST_RUN)]);
}
