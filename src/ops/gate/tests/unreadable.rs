//! One bad object holds back the pods that depend on it, and no others.

use super::*;

/// The plan for a gated pod in each of the namespaces `a`, which is of team x, and `b`.
fn beside(gate: &Gate, more: &[Value]) -> Planned {
    let objects =
        [&[gated("a/one", 1), gated("b/two", 1), namespace("a", "team=x"), namespace("b", "")], more].concat();
    try_plan(gate, &objects, Given::default()).unwrap()
}

fn scoped(rules: Value) -> Value {
    quota("a/q", json!({})).with(spec(json!({"scopeSelector": {"matchExpressions": rules}})))
}

fn nonsense() -> Value {
    json!({"matchExpressions": [{"key": "size", "operator": "Near"}]})
}

#[test]
fn the_pods_under_a_quota_that_cannot_be_read_wait_and_the_pass_fails() {
    for (bad, cause) in [
        (quota("a/q", json!({"cpu": "-1"})), "a/q cannot be read: cpu: the quantity \"-1\" is negative"),
        (quota("a/q", json!({"memory": "1e30"})), "out of range"),
        (quota("a/q", json!({"cpu": true})), "spec.hard.cpu"),
        (scoped(json!([{"scopeName": "PriorityClass", "operator": "Gt"}])), "unknown operator \"Gt\""),
        (team_quota(json!({"pods": "many"})), "team cannot be read: pods"),
        (team_quota(json!({})).with(spec(json!({"selector": {"labels": nonsense()}}))), "selector is invalid"),
    ] {
        let Planned { decisions, errors, .. } = beside(&gate(), std::slice::from_ref(&bad));
        assert_eq!(pod_reasons(&decisions), "one InvalidQuota, two Fits", "{bad}");
        assert!(decisions[0].message.contains(cause), "{}", decisions[0].message);
        assert_eq!(errors, [decisions[0].message.as_ref()]);
        let own = decision_on(&decisions, bad["metadata"]["name"].as_str().unwrap());
        assert_eq!([&own["outcome"], &own["actions"]], [&json!("Wait"), &json!([])]);
    }
}

#[test]
fn what_can_be_read_of_a_quota_still_narrows_it() {
    let only_terminating = json!([{"scopeName": "Terminating"}, {"scopeName": "PriorityClass", "operator": "Gt"}]);
    assert_eq!(pod_reasons(&beside(&gate(), &[scoped(only_terminating)]).decisions), "one Fits, two Fits");
    let unbounded = cluster_quota("all", json!({})).with(spec(json!({"selector": {"labels": nonsense()}})));
    assert_eq!(pod_reasons(&beside(&gate(), &[unbounded]).decisions), "one InvalidQuota, two InvalidQuota");
}

#[test]
fn a_bad_value_matters_only_in_scope_and_under_a_pod_key() {
    assert!(beside(&gate(), &[quota("a/q", json!({"services": "many"}))]).errors.is_empty());
    let objects = [gated("b/two", 1), quota("a/q", json!({"cpu": "-1"}))];
    assert!(try_plan(&gate(), &objects, only("b")).unwrap().errors.is_empty());
}

#[test]
fn no_other_namespace_is_read_for_a_quota_whose_selector_is_invalid() {
    let objects = [
        cluster_quota("all", json!({})).with(spec(json!({"selector": {"labels": nonsense()}}))),
        namespace("a", ""),
        namespace("b", ""),
    ];
    let read =
        snapshot(&gate(), &crate::plan::Scope { namespace: Some("a".into()), ..Default::default() }, &objects).unwrap();
    assert!(read.answers().all(|(query, _)| !query.kind.namespaced || query.namespace == Some("a".into())));
}

#[test]
fn a_lock_that_cannot_be_read_holds_its_namespace_and_the_quotas_that_it_shares() {
    let lock = held_lock("a", &[]).with(json!({"status": {"podsInJobQueue": 7}}));
    let alone = beside(&gate(), std::slice::from_ref(&lock));
    assert_eq!((pod_reasons(&alone.decisions).as_str(), alone.errors.len()), ("one Unreadable, two Fits", 1));
    assert!(alone.decisions.iter().flat_map(|d| &d.actions).all(|action| action.target.meta().namespace == "b"));
    let shared = beside(&gate(), &[lock, cluster_quota("all", json!({"pods": 9}))]);
    assert_eq!(pod_reasons(&shared.decisions), "one Unreadable, two InvalidQuantity");
}

#[test]
fn a_machine_that_cannot_be_measured_closes_only_its_own_quota() {
    let kubevirt = object("KubeVirt", "kubevirt/kubevirt", spec(json!({"configuration": 1})));
    for (label, bad, expected) in [
        ("machine", vec![vmi(spec(json!({"domain": {"cpu": {"cores": -1}}})))], "InvalidQuantity"),
        ("KubeVirt", vec![vmi(json!({})), kubevirt], "InvalidQuantity"),
        (
            "migration",
            vec![vmi(json!({})), launcher("next"), migration("m").with(spec(json!({"vmiName": 1})))],
            "InvalidQuantity",
        ),
        (
            "migration of no machine with two pods",
            vec![vmi(json!({})), migration("m").with(spec(json!({"vmiName": 1})))],
            "Fits",
        ),
    ] {
        let objects = [bad, vec![launcher("source"), quota("a/q", json!({"pods": 9}))]].concat();
        let planned = beside(&calculating("GuestEffectiveResources"), &objects);
        assert_eq!(pod_reasons(&planned.decisions), format!("one {expected}, two Fits"), "{label}");
    }
}

#[test]
fn explain_names_the_bad_object() {
    let said = |bad: Value, about| {
        explained(&gate(), &[gated("a/one", 1), quota("a/q", json!({"cpu": 1})), bad], Given::default(), about)
    };
    assert!(said(quota("a/q", json!({"cpu": "-1"})), "pod/one").ends_with("Remedy: correcting that quota"));
    assert!(said(quota("a/q", json!({"cpu": "-1"})), "arq/q").ends_with("is negative\nRemedy: correcting its spec"));
    assert!(said(running("a/huge", 1).with(asking("cpu=1e40", "")), "arq/q").contains("unknown because of pod a/huge"));
}

#[test]
fn several_active_installations_stop_the_pass() {
    let objects = [object("AAQ", "one", json!({})), object("AAQ", "two", json!({}))];
    assert!(try_plan(&gate(), &objects, Given::default()).err().unwrap().to_string().contains("several AAQ"));
}
