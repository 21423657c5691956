//! Deciding again after a release was rejected.

use super::*;
use crate::plan::ActionResult;

/// The pods' reasons after the release of `one` ended with `result`, and the pods that the lock is left to promise.
fn again(objects: &[Value], given: Given, result: ActionResult) -> (String, Value) {
    let decisions = plan_again(&gate(), objects, given, &[("one", result)], |_| ());
    let mut actions = decisions.iter().flat_map(|decision| &decision.actions);
    let last = actions.rfind(|action| action.target.meta().name == "aaqjqc");
    (
        pod_reasons(&decisions),
        last.map_or(json!("as it was"), |action| action.body()["status"]["podsInJobQueue"].clone()),
    )
}

fn two_pods_under(most: i64) -> Vec<Value> {
    vec![gated("a/one", 1), gated("a/two", 1), quota("a/q", json!({"pods": most})), held_lock("a", &[])]
}

fn rejected() -> ActionResult {
    ActionResult::Rejected(String::new())
}

#[test]
fn a_rejected_pod_gives_up_its_promise_only_if_another_needs_the_quota() {
    assert_eq!(again(&two_pods_under(1), Given::default(), rejected()), ("two Fits".into(), Value::Null));
    assert_eq!(again(&two_pods_under(2), at_most(1), rejected()), ("two Fits".into(), json!(["two", "one"])));
}

#[test]
fn a_rejected_pod_keeps_its_place_and_its_quota_where_aaqs_controller_may_release_it() {
    // A conflict elsewhere brings the next round about.
    let results = [("one", rejected()), ("two", ActionResult::Conflict(String::new()))];
    let objects = [two_pods_under(2), vec![gated("a/z", 1), aaq(json!({}))]].concat();
    let larger_quota = |after: &mut Vec<Value>| after[2] = quota("a/q", json!({"pods": 9}));
    assert_eq!(
        pod_reasons(&plan_again(&gate(), &objects, at_most(2), &results, larger_quota)),
        "two Fits, z ChangeLimit"
    );
    // A server dry run has written no lock.
    let no_lock = |after: &mut Vec<Value>| after[3] = held_lock("a", &[]);
    assert_eq!(
        pod_reasons(&plan_again(&gate(), &objects, Given::default(), &results, no_lock)),
        "two Fits, z ExceedsQuota"
    );
}

#[test]
fn a_promise_that_is_kept_stays_in_the_quotas_status() {
    let decisions = plan_again(&gate(), &two_pods_under(2), at_most(1), &[("one", rejected())], |_| ());
    assert_eq!(decision_on(&decisions, "q")["facts"]["resources"][0]["after"], "2");
}
