//! Whatever the pods, locks and flags, no plan overspends a quota.

use proptest::prelude::*;

use super::*;

/// Namespace, millicores, priority, and 0 for running, 1 for promised, more for waiting.
fn pods() -> impl Strategy<Value = Vec<(usize, i64, i32, u8)>> {
    prop::collection::vec((0..3usize, 1..900i64, 0..3i32, 0..5u8), 0..14)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_plan_exceeds_any_quota(
        pods in pods(), limits in [0..2500i64, 0..2500, 0..2500, 0..5000], most_pods in 0..6i64,
        strict_fifo: bool, only_first: bool, max_changes in prop::option::of(0..4usize),
    ) {
        let mut objects = vec![object("ApplicationAwareClusterResourceQuota", "all", json!({"spec": {"quota": {"hard": {"cpu": format!("{}m", limits[3])}}}}))];
        for (space, limit) in limits[..3].iter().enumerate() {
            let promised = pods.iter().enumerate().filter(|(_, pod)| (pod.0, pod.3) == (space, 1)).map(|(index, _)| format!("p{index}"));
            let status = json!({"podsInJobQueue": promised.collect::<Vec<_>>(), "controllerLock": {"another": true}});
            objects.push(object("AAQJobQueueConfig", &format!("n{space}/aaqjqc"), json!({"status": status})));
            objects.push(quota(&format!("n{space}/q"), json!({"requests.cpu": format!("{limit}m"), "pods": most_pods})));
        }
        objects.extend(pods.iter().enumerate().map(|(index, (space, millis, priority, state))| {
            (if *state == 0 { running } else { gated })(&format!("n{space}/p{index}"), *millis).with(json!({"spec": {"priority": priority}}))
        }));
        let given = Given { namespace: only_first.then_some("n0"), max_changes, ..Given::default() };
        let decisions = plan_given(&gate_with(strict_fifo, None), &objects, given);

        // Counted here from the generated numbers, not by the pass's own ledger.
        let reason = |index: usize| decisions.iter().find(|d| d.subject.meta().name == format!("p{index}")).map(reason);
        let charged: Vec<_> = pods.iter().enumerate().filter(|(index, pod)| pod.3 < 2 || reason(*index) == Some("Fits")).map(|(_, pod)| pod).collect();
        for (index, (space, millis, _, state)) in pods.iter().enumerate() {
            let nearby = || charged.iter().filter(|pod| pod.0 == *space);
            let fits_with = |millis: i64, count: i64| {
                nearby().map(|pod| pod.1).sum::<i64>() + millis <= limits[*space]
                    && nearby().count() as i64 + count <= most_pods
                    && charged.iter().map(|pod| pod.1).sum::<i64>() + millis <= limits[3]
            };
            match reason(index) {
                Some("Fits") => prop_assert!(fits_with(0, 0), "p{index} was released over a quota"),
                Some("ExceedsQuota") if *state > 1 => prop_assert!(!fits_with(*millis, 1), "p{index} waits although it fits"),
                _ => {}
            }
        }
    }
}
