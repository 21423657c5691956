//! What the binding alone decides: its kind, its placement, who is short, and the scheduler's state.

use super::*;

const CUT: &str = "Act UnschedulableReplicas";

fn verdict_with(patch: Value) -> String {
    verdict(&short().set(BINDING, patch))
}

#[test]
fn the_first_binding_row_that_applies_decides() {
    // From the last row to the first: each patch joins all those before it.
    let mut objects = short();
    for (expected, patch) in [
        ("Wait SchedulerBehind", generations(2, 1)),
        ("Wait Unplaced", unplaced()),
        ("Wait SchedulingSuspended", suspending(json!({"scheduling": true}))),
        ("Skip AllReady", reporting(json!([report("m", json!(5))])).with(scheduled("True"))),
        ("Skip Deleting", deleting()),
        ("Skip NotDynamicallyDivided", applied("{}")),
        ("Skip UnsupportedKind", json!({"spec": {"resource": {"kind": "StatefulSet"}}})),
    ] {
        assert_eq!(verdict_with(patch.clone()), expected, "alone");
        objects = objects.set(BINDING, patch);
        assert_eq!(verdict(&objects), expected);
        let decision = decision(&objects);
        assert_eq!(json!([decision["facts"]["clusters"], decision["actions"]]), json!([[], []]), "{expected}");
    }
}

#[test]
fn only_an_apps_v1_deployment_is_descheduled() {
    for (api_version, kind, expected) in [
        ("apps/v1", "Deployment", CUT),
        ("apps/v1", "deployment", "Skip UnsupportedKind"),
        ("apps/v1beta2", "Deployment", "Skip UnsupportedKind"),
        ("example.com/v1", "Deployment", "Skip UnsupportedKind"),
    ] {
        let patch = json!({"spec": {"resource": {"apiVersion": api_version, "kind": kind}}});
        assert_eq!(verdict_with(patch), expected, "{api_version} {kind}");
    }
}

#[test]
fn a_placement_must_divide_as_aggregated_or_by_dynamic_weight() {
    let dynamic = json!({"dynamicWeight": "AvailableReplicas"});
    let fixed = json!({"staticWeightList": [{"weight": 1}]});
    for (kind, preference, weights, qualifies) in [
        (Some("Divided"), Some("Aggregated"), Value::Null, true),
        (Some("Divided"), Some("Aggregated"), fixed.clone(), true),
        (Some("Divided"), Some("Weighted"), dynamic.clone(), true),
        (Some("Divided"), Some("Weighted"), dynamic.clone().with(fixed.clone()), true),
        (Some("Divided"), Some("Weighted"), fixed, false),
        (Some("Divided"), Some("Weighted"), json!({"dynamicWeight": ""}), false),
        (Some("Divided"), Some("Weighted"), Value::Null, false),
        (Some("Divided"), None, dynamic.clone(), false),
        (Some("Duplicated"), Some("Aggregated"), Value::Null, false),
        (Some("Duplicated"), Some("Weighted"), dynamic, false),
        (None, Some("Aggregated"), Value::Null, false),
    ] {
        let scheduling = json!({"replicaSchedulingType": kind, "replicaDivisionPreference": preference, "weightPreference": weights});
        let placement = json!({}).with(json!({"replicaScheduling": scheduling})).to_string();
        let expected = if qualifies { CUT } else { "Skip NotDynamicallyDivided" };
        assert_eq!(verdict_with(applied(&placement)), expected, "{placement}");
    }
}

#[test]
fn the_placement_is_judged_from_the_annotation_and_not_from_the_spec() {
    for patch in [json!({"metadata": {"annotations": null}}), applied(""), applied("{broken"), applied("[]")] {
        let patch = patch.with(json!({"spec": {"placement": aggregated()}}));
        assert_eq!(verdict_with(patch.clone()), "Skip NotDynamicallyDivided", "{patch}");
    }
    let duplicated = json!({"replicaScheduling": {"replicaSchedulingType": "Duplicated"}});
    assert_eq!(verdict_with(json!({"spec": {"placement": duplicated}})), CUT);
}

#[test]
fn replicas_are_unplaced_once_the_shares_fall_short_and_the_scheduler_has_failed() {
    let other = json!({"status": {"conditions": [{"type": "FullyApplied", "status": "False"}]}});
    for (replicas, conditions, expected, number) in [
        (7, scheduled("False"), "Wait Unplaced", Some(2)),
        (5, scheduled("False"), "Skip AllReady", None),
        (4, scheduled("False"), "Skip AllReady", None),
        (7, scheduled("True"), "Skip AllReady", None),
        (7, scheduled("Unknown"), "Skip AllReady", None),
        (7, other, "Skip AllReady", None),
    ] {
        let patch = conditions.with(json!({"spec": {"replicas": replicas}}));
        let decision = decision(&Objects(vec![binding(&[("a", 2, 2), ("b", 3, 3)]).with(patch.clone())]));
        assert_eq!((outcome(&decision), decision["facts"]["unplaced"].as_i64()), (expected.into(), number), "{patch}");
    }
}

#[test]
fn a_binding_that_was_never_scheduled_is_judged_by_its_spec() {
    let duplicated = json!({"replicaScheduling": {"replicaSchedulingType": "Duplicated"}});
    let without = json!({"metadata": {"annotations": null}});
    for (annotation, placement, expected) in [
        (without.clone(), aggregated(), "Wait Unplaced"),
        (without.clone(), duplicated, "Skip NotDynamicallyDivided"),
        (without, Value::Null, "Skip NotDynamicallyDivided"),
        (applied("{broken"), aggregated(), "Skip NotDynamicallyDivided"),
    ] {
        let patch = json!({"spec": {"placement": placement, "clusters": []}});
        assert_eq!(verdict(&short().set(BINDING, unplaced()).set(BINDING, annotation).set(BINDING, patch)), expected);
    }
}

#[test]
fn a_member_is_short_only_with_fewer_ready_than_its_share() {
    for (shares, expected) in [
        (json!([{"name": "m", "replicas": 3}]), CUT),
        (json!([{"name": "m", "replicas": 2}]), "Skip AllReady"),
        (json!([{"name": "m", "replicas": 1}]), "Skip AllReady"),
        (json!([{"name": "unreported"}]), "Skip AllReady"),
        (json!([]), "Skip AllReady"),
    ] {
        assert_eq!(verdict_with(json!({"spec": {"clusters": shares}})), expected, "{shares}");
    }
}

#[test]
fn ready_is_the_members_last_report_that_holds_a_number() {
    let of_m = |ready: Value| report("m", ready);
    let unhealthy = of_m(json!(3)).with(json!({"applied": false, "health": "Unhealthy"}));
    for (case, reports, ready) in [
        ("no report", json!([]), 0),
        ("no status", json!([{"clusterName": "m"}]), 0),
        ("a negative number", json!([of_m(json!(-2))]), 0),
        ("no number", json!([of_m(json!("2"))]), 0),
        ("another member's", json!([of_m(json!(1)), report("other", json!(4))]), 1),
        ("two reports", json!([of_m(json!(4)), of_m(json!(1))]), 1),
        ("later ones without a number", json!([of_m(json!(4)), of_m(json!("1")), {"clusterName": "m"}]), 4),
        ("neither applied nor healthy", json!([unhealthy]), 3),
    ] {
        assert_eq!(figures(&short().set(BINDING, reporting(reports)))["ready"], ready, "{case}");
    }
}

#[test]
fn the_scheduler_is_behind_only_once_it_has_observed_an_earlier_generation() {
    for (observed, expected) in [(0, CUT), (1, "Wait SchedulerBehind"), (2, "Wait SchedulerBehind"), (3, CUT), (4, CUT)]
    {
        assert_eq!(verdict_with(generations(3, observed)), expected, "{observed} of 3");
    }
}

#[test]
fn every_binding_in_scope_gets_one_decision_by_namespace_and_name() {
    let objects = Objects(["town/ant", "shop/zoo", "shop/bee"].map(|path| binding_of(path, &[])).to_vec())
        .set("zoo", labelled(json!({"pick": "me"})));
    for (namespace, selector, expected) in [
        (None, "", "bee AllReady, zoo AllReady, ant AllReady"),
        (Some("town"), "", "ant AllReady"),
        (None, "pick=me", "zoo AllReady"),
    ] {
        let given = Given { namespace, selector, ..Given::default() };
        assert_eq!(reasons(&decide_given(given, &objects)).join(", "), expected);
    }
}
