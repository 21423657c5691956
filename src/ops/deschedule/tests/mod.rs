use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::testing::*;

const PASS: Deschedule = Deschedule { threshold: Duration::from_secs(300) };

fn binding(spec: i64, ready: Value) -> Value {
    let placement =
        json!({"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}});
    object(
        "ResourceBinding",
        "shop/web",
        json!({
            "metadata": {"annotations": {"policy.karmada.io/applied-placement": placement.to_string()}},
            "spec": {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}, "clusters": [{"name": "m", "replicas": spec}]},
            "status": {"aggregatedStatus": [{"clusterName": "m", "status": {"readyReplicas": ready}}]},
        }),
    )
}

/// A member that holds `replicas`, of which `stuck` have been unschedulable for `seconds`.
fn member(replicas: i64, stuck: i64, seconds: i64) -> Vec<Value> {
    let owned_by = |uid| json!({"member": "m", "metadata": {"ownerReferences": [{"uid": uid, "controller": true}]}});
    let spec = json!({"spec": {"replicas": replicas, "selector": {}, "template": {"spec": {}}}});
    let condition = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "lastTransitionTime": ago(seconds)});
    let pod = |index| {
        object("Pod", &format!("shop/web-{index}"), owned_by("uid-set"))
            .with(json!({"status": {"conditions": [condition]}}))
    };
    let workloads = [
        object("Deployment", "shop/web", json!({"member": "m"})),
        object("ReplicaSet", "shop/set", owned_by("uid-web")),
    ];
    workloads.into_iter().map(|workload| workload.with(spec.clone())).chain((0..stuck).map(pod)).collect()
}

fn decide(binding: Value, member: Vec<Value>) -> Decision {
    plan(&PASS, &[vec![binding], member].concat()).remove(0)
}

fn target(decision: &Decision) -> Option<i64> {
    decision.actions.first()?.body()["spec"]["clusters"][0]["replicas"].as_i64()
}

#[test]
fn a_pod_is_stuck_only_strictly_after_the_threshold() {
    assert_eq!(reason(&decide(binding(3, json!(1)), member(3, 2, 300))), "NoneUnschedulable");
    assert_eq!(target(&decide(binding(3, json!(1)), member(3, 2, 301))), Some(1));
}

#[test]
fn a_ready_count_that_is_no_number_counts_as_zero() {
    assert_eq!(target(&decide(binding(2, json!("2")), member(2, 2, 999))), Some(0));
}

#[test]
fn a_member_behind_a_suspended_dispatch_is_not_even_read() {
    let suspended =
        binding(2, json!(0)).with(json!({"spec": {"suspension": {"dispatchingOnClusters": {"clusterNames": ["m"]}}}}));
    assert_eq!(snapshot(&PASS, &Scope::default(), std::slice::from_ref(&suspended)).unwrap().answers().count(), 1);
    assert_eq!(reason(&decide(suspended, member(2, 2, 999))), "DispatchSuspended");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_share_is_cut_once_and_never_below_what_is_ready(spec in 0..8i64, ready in 0..8i64, held in 0..8i64, stuck in 0..8i64) {
        let objects = [vec![binding(spec, json!(ready))], member(held, stuck, 999)].concat();
        let first = plan(&PASS, &objects);
        prop_assert!(target(&first[0]).is_none_or(|target| ready <= target && target < spec && spec - target <= stuck));
        prop_assert!(plan(&PASS, &carry_out(&first, &objects))[0].actions.is_empty());
    }
}
