//! The patch, `--max-changes`, events and table rows.

use super::*;

#[test]
fn one_patch_holds_the_version_read_and_nothing_but_the_shares() {
    let target = json!({"apiVersion": "work.karmada.io/v1alpha2", "kind": BINDING, "namespace": "shop", "name": "web-deployment"});
    let shares = json!({"spec": {"clusters": [{"name": "m", "replicas": 2}]}});
    for version in [json!({}), json!({"metadata": {"resourceVersion": "7"}})] {
        let objects = short().set(BINDING, json!({"spec": {"replicas": 5}}).with(version.clone()));
        let patch = shares.clone().with(version);
        assert_eq!(decision(&objects)["actions"], json!([{"verb": "patch", "target": target, "patch": patch}]));
    }
}

#[test]
fn the_patch_lowers_each_stuck_member_and_keeps_order_zeros_and_unknown_fields() {
    let shares = |z: i64, a: i64| {
        json!([
            {"name": "full", "replicas": 4, "weight": 7},
            {"name": "z", "replicas": z, "components": [{"name": "main", "replicas": 1}]},
            {"name": "unshared"},
            {"name": "off", "replicas": 3},
            {"name": "zero", "replicas": 0},
            {"name": "a", "replicas": a},
        ])
    };
    let objects = Objects(vec![binding(&[("full", 4, 4), ("z", 5, 2)]), unavailable("off")])
        .set(BINDING, json!({"spec": {"clusters": shares(5, 2)}}))
        .and([member("full", 4, 1), member("z", 5, 1), member("a", 2, 2)].concat());
    assert_eq!(new_shares(&objects), shares(4, 0));
}

#[test]
fn max_changes_counts_only_bindings_that_are_cut() {
    let twin = binding(&[("m", 5, 2)]).with(json!({"metadata": {"name": "web-twin"}}));
    let objects = short().and([binding_of("shop/ant", &[("m", 1, 0)]), twin]);
    let limited = |most| decide_given(Given { max_changes: Some(most), ..Given::default() }, &objects);
    let decisions = limited(1);
    assert_eq!(
        reasons(&decisions),
        ["ant WorkloadMissing", "web-deployment UnschedulableReplicas", "web-twin ChangeLimit"]
    );
    let held = decision_on(&decisions, "web-twin");
    assert_eq!(json!([held["actions"], held["facts"]["clusters"][0]["target"]]), json!([[], 2]));
    assert_eq!(reason(&limited(2)[2]), "UnschedulableReplicas");
}

#[test]
fn a_write_records_an_event_on_the_binding_and_on_its_deployment() {
    let decisions = decide(&short().set(BINDING, json!({"metadata": {"namespace": "town"}})));
    let recorded = |result| events(&deschedule(THRESHOLD), &decisions[0], result);
    for (result, event, message) in [
        (ActionResult::Applied, "Normal DescheduleBindingSucceed", "m cannot place 3 of its 5 replicas"),
        (ActionResult::Failed("broken".into()), "Warning DescheduleBindingFailed", "broken"),
    ] {
        let subjects = ["resourcebinding town/web-deployment", "deployment shop/web"];
        assert_eq!(recorded(result), subjects.map(|about| format!("{event} {about}: {message}")));
    }
    assert_eq!(recorded(ActionResult::NotTried("out of time".into())), [""; 0]);
}

#[test]
fn the_table_has_a_row_for_each_short_member() {
    assert_eq!(deschedule(THRESHOLD).outline().tables[0].columns, ["MEMBER", "REPLICAS", "READY", "STUCK"]);
    assert_eq!(
        rows(&decide(&members_in(&["UnschedulableReplicas", "NoneUnschedulable", "MemberUnavailable"]))[0]),
        ["UnschedulableReplicas|5 → 2|2|3", "NoneUnschedulable|5|2|0", "MemberUnavailable|5|2|?"]
    );
    assert_eq!(rows(&decide(&short().set(BINDING, deleting()))[0]), [""; 0]);
}
