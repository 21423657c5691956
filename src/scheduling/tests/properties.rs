//! What holds for any small cluster.

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;

use super::*;
use crate::scheduling::change::Change;
use crate::scheduling::diagnosis::diagnose;
use crate::scheduling::index::Presence;
use crate::scheduling::load::Resource;

const NODES: [&str; 3] = ["a1", "a2", "b1"];
const APPS: [&str; 3] = ["web", "db", "cache"];
const MOST_PODS: usize = 3;

/// A pod, in numbers. Apps and nodes are positions in the lists above.
#[derive(Clone, Debug)]
struct Sketch {
    app: usize,
    cores: u32,
    priority: u32,
    port: Option<u16>,
    /// An app, and whether by zone rather than by host.
    shuns: Option<(usize, bool)>,
    spreads: bool,
    claim: Option<usize>,
    nominated: Option<usize>,
}

fn sketches(most: usize) -> impl Strategy<Value = Vec<Sketch>> {
    let rare = (weighted(0.3, 80..82_u16), weighted(0.3, (0..3_usize, any::<bool>())), prop::bool::weighted(0.2));
    let all = (0..3_usize, 0..8_u32, 0..3_u32, rare, weighted(0.3, 0..4_usize), weighted(0.2, 0..3_usize));
    let sketch = all.prop_map(|(app, cores, priority, (port, shuns, spreads), claim, nominated)| Sketch {
        app,
        cores,
        priority,
        port,
        shuns,
        spreads,
        claim,
        nominated,
    });
    vec(sketch, 1..=most)
}

fn drawn(sketch: &Sketch, word: &str) -> Value {
    let container =
        json!({"resources": {"requests": {"cpu": sketch.cores}}, "ports": [{"hostPort": sketch.port.unwrap_or(0)}]});
    let patches = [
        Some(json!({"spec": {"priority": sketch.priority, "containers": [container]}})),
        Some(label("app", APPS[sketch.app])),
        sketch.shuns.map(|(app, by_zone)| apart([term(APPS[app], if by_zone { ZONE } else { HOST })])),
        sketch.spreads.then(|| spreading([evenly(ZONE)])),
        sketch.claim.map(|claim| using(["sole", "shared", "x", "y"][claim])),
        sketch.nominated.map(|node| nominated(NODES[node])),
    ];
    patches.into_iter().flatten().fold(pod(word), Value::with)
}

/// The bound pods are dealt out to the nodes, whether or not they fit. The claims `x` and `y` compete for one volume.
fn world(bound_pods: &[Sketch], pending: &[Sketch]) -> Objects {
    Objects(NODES.map(node).into())
        .set("Node", at("status.allocatable.pods", MOST_PODS))
        .and(bound_pods.iter().enumerate().map(|(n, it)| drawn(it, &format!("old-{n}@{}", NODES[n % 3]))))
        .and(pending.iter().enumerate().map(|(n, it)| drawn(it, &format!("new-{n}"))))
        .and([bound("sole"), bound("shared")].concat())
        .set("sole", exclusive())
        .and([class(DRIVER), claim("x", "1Gi"), claim("y", "1Gi"), local("disk", "1Gi", "a1 a2")])
        .and([attaching("a2", DRIVER, 1), service("web", "web")])
}

/// Each node's sums and pods, and how each pending pod is judged.
fn state(scheduler: &Scheduler<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for (node, site) in scheduler.index.sites.iter().enumerate() {
        let residents =
            scheduler.index.residents_of(node).map(|it| format!("{} {:?}", it.pod.metadata.name, it.presence));
        let nominees = site.nominees.iter().map(|it| &it.pod.metadata.name);
        let sums = (&site.offer, &site.sums);
        lines.push(format!("{sums:?} with {} and {}", joined(residents), joined(nominees)));
    }
    for subject in &scheduler.pending {
        let Ruling::Judged(it) = scheduler.judge(subject) else { panic!("{}", said(scheduler, subject)) };
        lines.push(format!("{} {:?}", subject.pod.metadata.name, (it.refusals, it.feasible, it.scores)));
    }
    lines
}

fn disturb(scheduler: &mut Scheduler<'_>, (action, pod, node): (u8, usize, usize)) {
    let mut subject = scheduler.pending[pod % scheduler.pending.len()].clone();
    let resident = scheduler.index.residents_of(node).map(|it| it.id).nth(pod % 2);
    match (action, resident) {
        (0, Some(id)) => scheduler.index.forget(id),
        (1, Some(id)) => scheduler.index.set_presence(id, Presence::Terminating),
        (2, _) => _ = scheduler.index.assume(&subject, node),
        (3, _) => scheduler.index.edit_node(node, |offer| offer.is_cordoned = true),
        (4, _) => Change::FreeUp(node, Resource::Cpu, 3000).apply(&mut scheduler.index, &mut subject),
        (5, Some(id)) => scheduler.index.set_presence(id, Presence::Leaving),
        (6, _) => scheduler.index.let_leaving_go(),
        _ => drop(scheduler.place(&subject)),
    }
}

/// Places the pending pods, and gives the node of each by its number.
fn placements(scheduler: &mut Scheduler<'_>) -> Vec<(usize, usize)> {
    let pending = scheduler.pending.clone();
    let place = |subject: &Subject| {
        Some((subject.pod.metadata.name.strip_prefix("new-")?.parse().ok()?, scheduler.place(subject).node()?))
    };
    pending.iter().filter_map(place).collect()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn forgetting_an_assumed_pod_restores_the_index(old in sketches(5), new in sketches(5), node in 0..3_usize) {
        with_scheduler(world(&old, &new), |scheduler| {
            let before = state(scheduler);
            // A replacement has no nomination, which assuming would end for good.
            let id = scheduler.index.assume(&scheduler.replacement(&scheduler.pending[0].pod), node);
            assert_ne!(state(scheduler), before);
            scheduler.index.forget(id);
            assert_eq!(state(scheduler), before);
        });
    }

    #[test]
    fn undoing_restores_the_index_at_every_mark(
        old in sketches(5),
        new in sketches(6),
        steps in vec((0..11_u8, 0..6_usize, 0..3_usize), 1..12),
    ) {
        with_scheduler(world(&old, &new), |scheduler| {
            // The second time round would show what the first left behind.
            for stride in [1, 4] {
                let mut marks = Vec::new();
                for steps in steps.chunks(stride) {
                    marks.push((scheduler.index.mark(), state(scheduler)));
                    steps.iter().for_each(|step| disturb(scheduler, *step));
                }
                for (mark, before) in marks.into_iter().rev() {
                    scheduler.index.undo_to(mark);
                    assert_eq!(state(scheduler), before);
                }
            }
        });
    }

    #[test]
    fn letting_the_leaving_go_is_forgetting_each(old in sketches(6), new in sketches(4), chosen in any::<[bool; 6]>()) {
        let after = |presence| with_scheduler(world(&old, &new), |scheduler| {
            let index = &mut scheduler.index;
            let ids = Vec::from_iter(index.nodes().flat_map(|node| index.residents_of(node)).map(|it| it.id));
            ids.iter().zip(chosen).filter(|(_, is_chosen)| *is_chosen).for_each(|(id, _)| index.set_presence(*id, presence));
            index.let_leaving_go();
            state(scheduler)
        });
        prop_assert_eq!(after(Presence::Leaving), after(Presence::Gone));
    }

    #[test]
    fn no_placement_overfills_a_node(new in sketches(16)) {
        let placed = with_scheduler(world(&[], &new), placements);
        prop_assert!(!placed.is_empty());
        for (one, node) in &placed {
            let here: Vec<_> = placed.iter().filter(|(_, other)| other == node).map(|(pod, _)| &new[*pod]).collect();
            prop_assert!(here.len() <= MOST_PODS && here.iter().map(|pod| pod.cores).sum::<u32>() <= 10);
            for (other, its_node) in placed.iter().filter(|(other, _)| other != one) {
                let (one, other) = (&new[*one], &new[*other]);
                let (same_host, same_zone) = (node == its_node, NODES[*node][..1] == NODES[*its_node][..1]);
                prop_assert!(!(same_host && one.port.is_some() && one.port == other.port));
                prop_assert!(!(same_host && one.shuns == Some((other.app, false))));
                prop_assert!(!(same_zone && one.shuns == Some((other.app, true))));
                prop_assert!(!(one.claim == Some(0) && other.claim == Some(0)));
            }
        }
    }

    #[test]
    fn the_order_of_the_objects_changes_nothing(
        (objects, shuffled) in (sketches(4), sketches(8)).prop_flat_map(|(old, new)| {
            let objects = Just(world(&old, &new).0);
            (objects.clone(), objects.prop_shuffle())
        }),
    ) {
        let outcome = |objects| with_scheduler(Objects(objects), |it| (state(it), placements(it), state(it)));
        prop_assert_eq!(outcome(objects), outcome(shuffled));
    }

    #[test]
    fn a_diagnosis_leaves_the_scheduler_as_it_was(old in sketches(10), new in sketches(4)) {
        with_scheduler(world(&old, &new).set("b1", cordoned()), |scheduler| {
            let before = state(scheduler);
            for subject in scheduler.pending.clone() {
                let Ruling::Judged(judgement) = scheduler.judge(&subject) else { unreachable!() };
                let diagnosis = diagnose(scheduler, &subject, &judgement);
                assert_eq!(diagnosis.grievances.is_empty(), judgement.refusals.is_empty());
                assert_eq!(state(scheduler), before);
            }
        });
    }
}
