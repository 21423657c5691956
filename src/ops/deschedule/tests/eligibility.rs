//! Which Clusters a prediction considers.

use super::*;

/// Whether the Cluster `c`, with this patch, is eligible for a binding with that one.
fn is_eligible(cluster: Value, binding: Value) -> bool {
    // `m` keeps a share, so it must be eligible itself; without one, it need not.
    let emptied =
        among(&[("c", 9)]).set(BINDING, super::binding(&[("m", 3, 0)])).set("Deployment", at("spec.replicas", 3));
    predicted(&emptied.set("c", cluster).set(BINDING, binding), "room") == "c=9"
}

fn affinity(term: Value) -> Value {
    placing(json!({"clusterAffinity": term}))
}

#[test]
fn a_cluster_must_stay_and_meet_the_term() {
    let gold = labelled(json!({"tier": "gold"}));
    let not_gold = json!({"matchExpressions": [{"key": "tier", "operator": "NotIn", "values": ["gold"]}]});
    for (case, cluster, binding, expected) in [
        ("any", usual(), usual(), true),
        ("not ready", json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}}), usual(), true),
        ("deleting", deleting(), usual(), false),
        ("evicted from", usual(), evicting_from("c"), false),
        ("another is", usual(), evicting_from("d"), true),
        ("named", usual(), affinity(json!({"clusterNames": ["c"]})), true),
        ("not named", usual(), affinity(json!({"clusterNames": ["d"]})), false),
        ("named and excluded", usual(), affinity(json!({"clusterNames": ["c"], "exclude": ["c"]})), false),
        ("labelled", gold.clone(), affinity(json!({"labelSelector": {"matchLabels": {"tier": "gold"}}})), true),
        ("unlabelled", usual(), affinity(json!({"labelSelector": {"matchLabels": {"tier": "gold"}}})), false),
        ("an expression", gold, affinity(json!({"labelSelector": not_gold})), false),
    ] {
        assert_eq!(is_eligible(cluster, binding), expected, "{case}");
    }
}

#[test]
fn a_field_is_in_by_any_of_its_values_and_not_in_by_all() {
    for (key, spec, is_in, is_not_in) in [
        ("provider", json!({"provider": "x"}), true, false),
        ("provider", json!({"provider": "z", "region": "x"}), false, true),
        ("region", json!({"region": "y"}), true, false),
        ("region", json!({}), false, true),
        ("zone", json!({"zones": ["z", "x"]}), true, false),
        ("zone", json!({"zones": ["z"]}), false, true),
        ("zone", json!({}), false, true),
    ] {
        for (operator, expected) in [("In", is_in), ("NotIn", is_not_in)] {
            let rules = json!([{"key": key, "operator": operator, "values": ["x", "y", ""]}]);
            let term = affinity(json!({"fieldSelector": {"matchExpressions": rules}}));
            assert_eq!(is_eligible(json!({"spec": spec}), term), expected, "{key} {operator} {spec}");
        }
    }
}

#[test]
fn taints_and_a_missing_api_keep_out_only_a_cluster_that_is_not_listed() {
    let tainted = |effect: &str| at("spec.taints", json!([{"key": "spot", "effect": effect}]));
    let tolerating = |key: &str| placing(json!({"clusterTolerations": [{"key": key, "operator": "Exists"}]}));
    let serving = |group: &str, kind: &str| {
        at("status.apiEnablements", json!([{"groupVersion": group, "resources": [{"kind": kind}]}]))
    };
    for (case, cluster, binding, expected) in [
        ("NoSchedule", tainted("NoSchedule"), usual(), false),
        ("NoExecute", tainted("NoExecute"), usual(), false),
        ("PreferNoSchedule", tainted("PreferNoSchedule"), usual(), true),
        ("tolerated", tainted("NoExecute"), tolerating("spot"), true),
        ("another is tolerated", tainted("NoExecute"), tolerating("gpu"), false),
        ("another kind", serving("apps/v1", "DaemonSet"), usual(), false),
        ("another version", serving("apps/v1beta2", "Deployment"), usual(), false),
    ] {
        assert_eq!(is_eligible(cluster.clone(), binding.clone()), expected, "{case}");
        let listed = at("spec.clusters", json!([{"name": "m", "replicas": 3}, {"name": "c"}]));
        assert!(is_eligible(cluster, binding.with(listed)), "{case}");
    }
}
