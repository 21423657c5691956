//! Whether a node fits a pod: its state, node selectors, node affinity and taints.

use super::*;

/// Whether node `b`, labelled `disk=ssd` and `cores=8` and then patched, takes a pod with this spec.
fn fits(spec: Value, node: Value) -> bool {
    let node = labelled(json!({"disk": "ssd", "cores": "8"})).with(node);
    match first_reason("", &pair().set("web-1", json!({"spec": spec})).set("b", node)) {
        "Duplicate" => true,
        "NoRoom" => false,
        other => panic!("{other} says nothing about room"),
    }
}

fn requiring(terms: Value) -> Value {
    json!({"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}})
}

fn rule(key: &str, operator: &str, values: &[&str]) -> Value {
    json!({"key": key, "operator": operator, "values": values})
}

fn tainted(taints: &[(&str, &str)]) -> Value {
    let taints: Value =
        taints.iter().map(|(key, effect)| json!({"key": key, "value": "yes", "effect": effect})).collect();
    json!({"spec": {"taints": taints}})
}

#[test]
fn a_node_must_be_ready_and_schedulable_whatever_the_pod_tolerates() {
    let reporting = |name, status| json!({"status": {"conditions": [{"type": name, "status": status}]}});
    for (node, expected) in [
        (reporting("Ready", "True"), true),
        (reporting("Ready", "False"), false),
        (reporting("Ready", "Unknown"), false),
        (reporting("DiskPressure", "True"), false),
        (json!({"spec": {"unschedulable": true}}), false),
        (json!({"spec": {"unschedulable": false}}), true),
    ] {
        assert_eq!(fits(json!({"tolerations": [{"operator": "Exists"}]}), node.clone()), expected, "{node}");
    }
}

#[test]
fn a_node_needs_every_label_of_the_node_selector() {
    for (selector, expected) in [
        (json!({"disk": "ssd"}), true),
        (json!({"disk": "ssd", "cores": "8"}), true),
        (json!({"disk": "hdd"}), false),
        (json!({"disk": "ssd", "gpu": ""}), false),
    ] {
        assert_eq!(fits(json!({"nodeSelector": selector}), json!({})), expected, "{selector}");
    }
}

#[test]
fn each_affinity_operator_compares_the_nodes_label() {
    for (key, operator, values, expected) in [
        ("disk", "In", &["hdd", "ssd"][..], true),
        ("disk", "In", &["hdd"], false),
        ("gpu", "In", &[""], false),
        ("disk", "NotIn", &["hdd"], true),
        ("disk", "NotIn", &["hdd", "ssd"], false),
        ("gpu", "NotIn", &["any"], true),
        ("disk", "Exists", &[], true),
        ("gpu", "Exists", &[], false),
        ("disk", "DoesNotExist", &[], false),
        ("gpu", "DoesNotExist", &[], true),
        ("cores", "Gt", &["7"], true),
        ("cores", "Gt", &["8"], false),
        ("cores", "Gt", &["10"], false),
        ("cores", "Lt", &["10"], true),
        ("cores", "Lt", &["8"], false),
        ("cores", "Lt", &["7"], false),
        ("cores", "Gt", &["few"], false),
        ("disk", "Lt", &["1"], false),
        ("gpu", "Lt", &["1"], false),
    ] {
        let terms = json!([{"matchExpressions": [rule(key, operator, values)]}]);
        assert_eq!(fits(requiring(terms), json!({})), expected, "{key} {operator} {values:?}");
    }
}

#[test]
fn some_affinity_term_must_hold_in_full() {
    let (holds, fails) = (rule("disk", "Exists", &[]), rule("gpu", "Exists", &[]));
    let (named, not_named) = (rule("metadata.name", "In", &["b"]), rule("metadata.name", "NotIn", &["b"]));
    for (case, terms, expected) in [
        ("one term of two", json!([{"matchExpressions": [fails]}, {"matchExpressions": [holds]}]), true),
        ("one expression of two", json!([{"matchExpressions": [holds, fails]}]), false),
        ("its name", json!([{"matchFields": [named]}]), true),
        ("one field of two", json!([{"matchFields": [named, not_named]}]), false),
        ("an unknown field", json!([{"matchFields": [rule("metadata.uid", "In", &["b"])]}]), false),
        ("field and expression", json!([{"matchFields": [named], "matchExpressions": [holds]}]), true),
        ("only the field", json!([{"matchFields": [named], "matchExpressions": [fails]}]), false),
        ("only the expression", json!([{"matchFields": [not_named], "matchExpressions": [holds]}]), false),
        ("an empty term", json!([{}]), false),
        ("no terms", json!([]), false),
    ] {
        assert_eq!(fits(requiring(terms), json!({})), expected, "{case}");
    }
}

#[test]
fn every_no_schedule_and_no_execute_taint_needs_a_toleration() {
    let tolerations = json!([{"key": "spot", "operator": "Exists"}, {"key": "arm", "operator": "Exists"}]);
    for (taints, expected) in [
        (&[("gpu", "NoSchedule")][..], false),
        (&[("gpu", "NoExecute")], false),
        (&[("gpu", "PreferNoSchedule")], true),
        (&[("spot", "NoSchedule"), ("arm", "NoExecute")], true),
        (&[("spot", "NoSchedule"), ("gpu", "NoExecute")], false),
    ] {
        assert_eq!(fits(json!({"tolerations": tolerations}), tainted(taints)), expected, "{taints:?}");
    }
}

#[test]
fn a_toleration_must_match_in_effect_key_and_value() {
    for (toleration, expected) in [
        (json!({"key": "spot", "operator": "Equal", "value": "yes", "effect": "NoSchedule"}), true),
        (json!({"key": "spot", "operator": "Equal", "value": "yes", "effect": "NoExecute"}), false),
        (json!({"key": "spot", "operator": "Equal", "value": "no"}), false),
        (json!({"key": "spot", "value": "yes"}), true),
        (json!({"key": "spot"}), false),
        (json!({"key": "gpu", "value": "yes"}), false),
        (json!({"key": "spot", "operator": "Exists"}), true),
        (json!({"key": "gpu", "operator": "Exists"}), false),
        (json!({"operator": "Exists"}), true),
        (json!({"operator": "Exists", "effect": "NoExecute"}), false),
        (json!({"key": "spot", "operator": "Like", "value": "yes"}), false),
    ] {
        let spec = json!({"tolerations": [toleration]});
        assert_eq!(fits(spec, tainted(&[("spot", "NoSchedule")])), expected, "{toleration}");
    }
}

#[test]
fn requests_volumes_and_preferences_are_not_checked() {
    let preferred = json!([{"weight": 1, "preference": {"matchExpressions": [rule("gpu", "Exists", &[])]}}]);
    for spec in [
        json!({"containers": [{"resources": {"requests": {"cpu": "64"}}}]}),
        json!({"volumes": [{"persistentVolumeClaim": {"claimName": "missing"}}]}),
        json!({"affinity": {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferred}}}),
    ] {
        assert!(fits(spec.clone(), json!({})), "{spec}");
    }
}
