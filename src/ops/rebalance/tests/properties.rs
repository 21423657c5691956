//! What holds on any cluster.

use std::collections::HashSet;

use proptest::prelude::*;

use super::*;

fn clusters() -> impl Strategy<Value = Objects> {
    let node_traits = prop::sample::select(vec![usual(), usual(), usual(), cordoned(), tainted("x:NoSchedule")]);
    let pod_traits = prop::sample::select(vec![
        usual(),
        usual(),
        over_zones(usual()),
        avoiding("db", "host", usual()),
        preferring("b"),
        with_local_data(),
        terminating().with(annotated(OPT_IN, "")),
        not_ready(),
    ]);
    let pods = prop::collection::vec((prop::sample::select(vec!["web", "db"]), 0..4usize, 0..3u8, pod_traits), 0..14);
    (prop::collection::vec(node_traits, 4), pods, 0..4usize).prop_map(|(traits, pods, allowed)| {
        let names = ["a1", "a2", "b1", "c1"];
        let nodes = names.iter().zip(traits).map(|(name, traits)| node(name).with(traits));
        let pods = pods.into_iter().enumerate().map(|(number, (app, place, cpu, traits))| {
            pod(&format!("{app}-{number}"), names[place]).with(asking(at("cpu", cpu))).with(traits)
        });
        let budget = budget("db", allowed).with(at("spec.selector.matchLabels.app", "db"));
        Objects(nodes.chain(pods).chain([budget]).collect())
    })
}

fn movers() -> Value {
    let affinity = (AFFINITY, at("nodeAffinityType", [PREFERRED]));
    let (low, high) = ((LOW, cpu_between(20, 40)), (HIGH, at("thresholds.cpu", 10)));
    policy(&[(TAINTS, usual()), affinity, (ANTI, usual()), ("RemoveDuplicates", usual()), (SKEW, usual()), low, high])
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn no_pod_is_decided_twice_and_no_limit_is_passed(objects in clusters(), most in 0..4usize, is_guarded: bool) {
        let policy = movers().with(at("maxNoOfPodsToEvictPerNode", most));
        let decisions = plan(&pass_of(unguarded(&policy).policy, is_guarded), &objects.0);
        prop_assert_eq!(HashSet::<_>::from_iter(decisions.iter().map(|it| it.subject.key())).len(), decisions.len());
        let evicted = Vec::from_iter(decisions.iter().filter(|it| !it.actions.is_empty()));
        for decision in &evicted {
            let node = |it: &Decision| it.facts::<Grounds>().unwrap().node;
            prop_assert!(evicted.iter().filter(|other| node(other) == node(decision)).count() <= most);
            prop_assert!(!decision.subject.meta().is_deleting());
        }
    }

    #[test]
    fn no_guarded_eviction_can_come_straight_back(objects in clusters()) {
        for decision in plan(&guarded(&movers()), &objects.0).iter().filter(|it| !it.actions.is_empty()) {
            let facts = &json!(decision)["facts"];
            let landings = facts["landing"]["best"].as_array().unwrap();
            // Its own node does for a pod whose only fault is to be next to one that is leaving.
            let may_return = facts["plugin"] == ANTI;
            prop_assert!(!landings.is_empty() && (may_return || !landings.contains(&facts["node"])), "{facts}");
        }
    }

    #[test]
    fn a_conflict_never_makes_a_later_round_evict_more_than_was_planned(objects in clusters(), is_guarded: bool) {
        let pass = pass_of(unguarded(&movers()).policy, is_guarded);
        let evicted = |decisions: Vec<Decision>| {
            Vec::from_iter(decisions.iter().filter(|it| !it.actions.is_empty()).map(|it| it.subject.meta().name.to_string()))
        };
        if let Some(last) = evicted(plan(&pass, &objects.0)).pop() {
            let results = [(last.as_str(), ActionResult::Conflict(String::new()))];
            let later = evicted(plan_again(&pass, &objects.0, Given::default(), &results, |_| {}));
            prop_assert!(later.iter().all(|name| *name == last), "{later:?} after {last}");
        }
    }

    #[test]
    fn no_text_makes_the_parser_panic(at in any::<prop::sample::Index>(), noise in "[-:&*{}\\[\\]!|>#'\"é0 \n]{1,4}") {
        let mut text = BUILT_IN.to_owned();
        text.insert_str(at.index(text.len()), &noise);
        prop_assert!(Policy::parse(&text).err().is_none_or(|error| !error.to_string().is_empty()));
    }
}
