//! `--operator`: the operator switches the pass on, and carries its Degraded condition.

use super::*;

const FLAGS: &str = "--operator console/cluster";
const DEGRADED: &str = "OnePodPerNodeControllerDegraded";

fn managed() -> Objects {
    pair().and([console("Managed")])
}

fn blocked() -> Objects {
    managed().and([budget("one", 0)])
}

fn as_expected() -> Value {
    json!({"type": DEGRADED, "status": "False", "reason": "AsExpected", "lastTransitionTime": NOW})
}

fn sync_error() -> Value {
    as_expected().with(json!({"status": "True", "reason": "SyncError", "message": "cannot evict shop/web-1"}))
}

/// The conditions that the plan writes; null if it writes none.
fn written(decisions: &[Decision]) -> Value {
    decision_on(decisions, "cluster")["actions"][0]["patch"]["status"]["conditions"].clone()
}

#[test]
fn pods_are_judged_only_while_the_operator_is_exactly_managed() {
    assert_eq!(judged(FLAGS, &managed()), "web-1 Duplicate, web-2 Newest, cluster AsExpected");
    for state in ["Unmanaged", "Removed", "Force", "managed", ""] {
        let objects = pair().and([console(state), budget("one", 0)]);
        assert_eq!(judged(FLAGS, &objects), "cluster AsExpected", "{state}");
        assert_eq!(facts(FLAGS, &objects, "cluster"), json!({"managementState": state}));
        assert_eq!(reads(FLAGS, &objects), ["console"], "{state}");
    }
}

#[test]
fn a_missing_operator_is_the_only_decision() {
    let decisions = decide("--operator console/other", &managed());
    assert_eq!(reasons(&decisions), ["other OperatorNotFound"]);
    let decision = decision_on(&decisions, "other");
    assert_eq!(json!([decision["outcome"], decision["actions"]]), json!(["Skip", []]));
    assert_eq!(decision["subject"]["apiVersion"], "operator.openshift.io/v1");
}

#[test]
fn the_resource_is_a_singular_or_plural_in_openshifts_group_unless_it_names_one() {
    let (openshift, other) = ("operator.openshift.io/v1", "example.com/v1");
    for (flags, kind, api_version, expected) in [
        ("--operator consoles/cluster", "Console", openshift, "Duplicate"),
        ("--operator Console/cluster", "Console", openshift, "Duplicate"),
        ("--operator dnses/cluster", "DNS", openshift, "Duplicate"),
        ("--operator consoles.example.com/cluster", "Console", other, "Duplicate"),
        ("--operator consoles.example.com/cluster", "Console", openshift, "OperatorNotFound"),
        ("--operator consoles/cluster", "Console", other, "OperatorNotFound"),
        ("--operator dns/cluster", "Console", openshift, "OperatorNotFound"),
    ] {
        let objects = managed().set("cluster", json!({"kind": kind, "apiVersion": api_version}));
        assert_eq!(first_reason(flags, &objects), expected, "{flags}, {kind} of {api_version}");
    }
}

#[test]
fn only_a_pod_that_waits_for_a_budget_degrades_the_operator() {
    for (reason, objects, condition) in [
        ("SeveralBudgets", managed().and([budget("one", 1), budget("two", 1)]), sync_error()),
        ("BudgetStale", managed().and([stale_budget("one", 1)]), sync_error()),
        ("DisruptionBudget", blocked(), sync_error()),
        ("NoRoom", managed().set("b", unready()), as_expected()),
        ("Cooldown", managed().and([past_eviction("", 1)]), as_expected()),
        ("Protected", managed().set("web-1", protected()), as_expected()),
        ("ChangeLimit", managed(), as_expected()),
    ] {
        // The condition is written although no change is left.
        let decisions = decide("--operator console/cluster --cooldown 60 --max-changes 0", &objects);
        let operator = format!("cluster {}", condition["reason"].as_str().unwrap());
        assert_eq!(reasons(&decisions), [&format!("web-1 {reason}"), "web-2 Newest", &operator]);
        assert_eq!(written(&decisions), json!([condition]), "{reason}");
    }
}

#[test]
fn the_condition_names_the_first_pod_that_waits() {
    let objects = cluster("", "web-1@a web-2@a web-3@a web-4@a").and([console("Managed"), budget("one", 1)]);
    assert_eq!(written(&decide(FLAGS, &objects))[0]["message"], "cannot evict shop/web-2");
}

#[test]
fn a_failed_eviction_degrades_the_operator() {
    assert_eq!(written(&closed(FLAGS, &managed(), ActionResult::Applied)), json!([as_expected()]));
    assert_eq!(written(&closed(FLAGS, &managed(), ActionResult::Failed("broken".into()))), json!([sync_error()]));
}

#[test]
fn a_condition_is_rewritten_when_it_differs_and_dated_when_its_status_does() {
    let old = |condition: Value| condition.with(json!({"lastTransitionTime": ago(900)}));
    let saying = |condition: Value, field: &str| old(condition).with(json!({field: "Other"}));
    for (case, objects, before, after) in [
        ("healthy as before", managed(), old(as_expected()), None),
        ("degraded as before", blocked(), old(sync_error()), None),
        ("recovers", managed(), old(sync_error()), Some(as_expected())),
        ("degrades", blocked(), old(as_expected()), Some(sync_error())),
        ("another status", managed(), saying(as_expected(), "status"), Some(as_expected())),
        ("another reason", managed(), saying(as_expected(), "reason"), Some(old(as_expected()))),
        ("a leftover message", managed(), saying(as_expected(), "message"), Some(old(as_expected()))),
        ("another message", blocked(), saying(sync_error(), "message"), Some(old(sync_error()))),
    ] {
        let decisions = decide(FLAGS, &objects.set("cluster", json!({"status": {"conditions": [before]}})));
        let verdict = after.as_ref().map_or(json!(["Skip", "UpToDate"]), |after| json!(["Act", after["reason"]]));
        let decision = decision_on(&decisions, "cluster");
        assert_eq!(json!([decision["outcome"], decision["reason"]]), verdict, "{case}");
        assert_eq!(written(&decisions), json!(after.map(|after| [after])), "{case}");
    }
}

#[test]
fn the_status_patch_holds_the_version_read_and_keeps_other_conditions() {
    let other = json!({"type": DEGRADED, "status": "True", "unheardOf": 1});
    let objects =
        managed().set("cluster", json!({"metadata": {"resourceVersion": "7"}, "status": {"conditions": [other]}}));
    let decisions = decide("--operator console/cluster --controller-name Spread", &objects);
    let action = &decision_on(&decisions, "cluster")["actions"][0];
    let ours = as_expected().with(json!({"type": "SpreadDegraded"}));
    assert_eq!(json!([action["verb"], action["subresource"], action["bookkeeping"]]), json!(["patch", "status", true]));
    assert_eq!(action["patch"], json!({"metadata": {"resourceVersion": "7"}, "status": {"conditions": [other, ours]}}));
}

#[test]
fn the_role_names_the_operators_plural_whichever_number_was_given() {
    for (singular, plural) in [
        ("console", "consoles"),
        ("proxy", "proxies"),
        ("gateway", "gateways"),
        ("dns", "dnses"),
        ("ingress", "ingresses"),
        ("sandbox", "sandboxes"),
    ] {
        for given in [singular, plural] {
            let access = crate::ops::spread::OperatorLink::new(given, "cluster".into(), "").access();
            assert_eq!(access.map(|access| access.role_resource()), [plural.to_owned(), format!("{plural}/status")]);
        }
    }
}
