//! Beside AAQ's controller: standing by, `--ignore-controller`, and taking a promise back.

use super::*;
use crate::plan::ActionResult;

fn ignoring() -> Gate {
    Gate { ignore_controller: true, ..gate() }
}

fn lock_after(decisions: &[Decision], objects: &[Value]) -> Value {
    carry_out(decisions, objects).iter().find(|object| object["metadata"]["name"] == "aaqjqc").unwrap()["status"]
        .clone()
}

#[test]
fn the_pass_stands_by_until_two_minutes_after_the_lease_expires() {
    let installed = || aaq(json!({}));
    let named = |namespace: &str| Gate { controller_namespace: Some(namespace.into()), ..gate() };
    for (label, gate, others, stands_by) in [
        ("held", gate(), vec![installed(), lease("aaq", 1)], true),
        ("restarting", gate(), vec![installed(), lease("aaq", 134)], true),
        ("down", gate(), vec![installed(), lease("aaq", 135)], false),
        ("one of several", gate(), vec![installed(), lease("aaq", 999), lease("new", 1)], true),
        ("never renewed", gate(), vec![installed(), lease("aaq", 1).with(spec(json!({"renewTime": null})))], false),
        ("another name", gate(), vec![installed(), lease("aaq", 1).with(at("metadata.name", "other"))], false),
        ("no AAQ", gate(), vec![lease("aaq", 1)], false),
        ("an AAQ in error", gate(), vec![installed().with(phase("Error")), lease("aaq", 1)], true),
        ("in the named namespace", named("aaq"), vec![installed(), lease("aaq", 1)], true),
        ("in another", named("aaq"), vec![installed(), lease("tenant", 1)], false),
    ] {
        let decided = pod_reasons(&plan(&gate, &[others, vec![gated("a/p", 1)]].concat()));
        assert_eq!(decided, if stands_by { "p ControllerRunning" } else { "p Fits" }, "{label}");
    }
}

/// `lost` is promised, and no longer fits.
fn beside_a_running_controller() -> Vec<Value> {
    let others = [aaq(json!({})), lease("aaq", 1), quota("a/q", pairs("cpu=1 memory=1")), held_lock("a", &["lost"])];
    [&others[..], &[gated("a/lost", 0).with(asking("memory=2", "")), gated("a/p", 1)]].concat()
}

#[test]
fn a_standby_names_the_lease_and_writes_nothing() {
    let decisions = plan_given(&gate(), &beside_a_running_controller(), at_most(0));
    assert_eq!(reasons(&decisions), ["lost ExceedsQuota", "p ControllerRunning", "q LeftToController"]);
    assert!(decisions.iter().all(|decision| decision.actions.is_empty() && !decision.announced));
    assert_says(&decisions[1].message, &["it fits every quota", "Lease aaq/aaq-controller"]);
    assert_eq!(demand(&decisions[1])["cpu"], "1m");
}

#[test]
fn ignoring_the_controller_releases_but_leaves_it_the_status_the_lock_and_its_promises() {
    let objects = beside_a_running_controller();
    let decisions = plan(&ignoring(), &objects);
    assert_eq!(reasons(&decisions), ["lost ExceedsQuota", "p Fits", "q LeftToController"]);
    assert_eq!(lock_after(&decisions, &objects)["podsInJobQueue"], json!(["p", "lost"]));

    let down = Objects(objects).set("Lease", lease("aaq", 999)).0;
    assert_eq!(reasons(&plan(&ignoring(), &down))[2..], ["q StatusChanged", "aaqjqc Unlocked"]);
}

#[test]
fn a_lease_that_may_not_be_read_is_a_warning() {
    let warned = |others: &[Value]| {
        let planned =
            try_plan(&gate(), &[others, &[forbidden("Lease", None), gated("a/p", 1)]].concat(), Given::default())
                .unwrap();
        assert_eq!(pod_reasons(&planned.decisions), "p Fits");
        planned.warnings.join("\n")
    };
    assert_says(
        &warned(&[aaq(json!({}))]),
        &["list leases.coordination.k8s.io named aaq-controller in all namespaces"],
    );
    assert_eq!(warned(&[]), "");
}

#[test]
fn a_named_namespace_without_the_lease_is_a_warning() {
    let warned = |lease: Value| {
        let gate = Gate { controller_namespace: Some("aaq".into()), ..gate() };
        try_plan(&gate, &[aaq(json!({})), lease], Given::default()).unwrap().warnings.concat()
    };
    assert_says(
        &warned(lease("kubevirt", 1)),
        &["namespace aaq has no Lease aaq-controller", "--controller-namespace"],
    );
    assert_eq!([warned(lease("aaq", 1)), warned(lease("aaq", 999))], ["", ""]);
}

#[test]
fn a_status_that_is_right_is_up_to_date_beside_a_running_controller_too() {
    let status = json!({"status": {"hard": {"cpu": "1"}, "used": {"cpu": "0"}}});
    let objects = [aaq(json!({})), lease("aaq", 1), quota("a/q", pairs("cpu=1")).with(status)];
    assert_eq!(reasons(&plan(&gate(), &objects)), ["q UpToDate"]);
}

#[test]
fn promises_are_taken_back_when_the_first_releases_are_rejected_unless_the_controller_may_have_made_them() {
    let barred = ActionResult::Barred(String::new());
    for (label, gate, renewed_ago, earlier, list, is_held) in [
        ("its own", gate(), 999, &[][..], Value::Null, false),
        ("one that a killed pass left", gate(), 999, &["two"], Value::Null, false),
        ("the controller clears", ignoring(), 1, &[], Value::Null, true),
        ("the controller's", ignoring(), 1, &["two"], json!(["two"]), true),
    ] {
        let pods = [gated("a/one", 1), gated("a/two", 1), gated("a/waits", 1)];
        let others =
            [held_lock("a", earlier), quota("a/q", pairs("pods=2")), aaq(json!({})), lease("aaq", renewed_ago)];
        let (objects, mut between) = ([&others[..], &pods].concat(), Vec::new());
        let results = [("one", barred.clone()), ("two", barred.clone())];
        let decisions = plan_again(&gate, &objects, Given::default(), &results, |after| between.clone_from(after));
        let decided = reasons(&decisions);
        assert_eq!([&decided[0], &decided[2]], ["waits ChangeLimit", "aaqjqc PromiseTakenBack"], "{label}");
        let charged = list.as_array().map_or(0, Vec::len);
        assert_eq!(decision_on(&decisions, "q")["facts"]["resources"][0]["after"], charged.to_string(), "{label}");
        let lock = lock_after(&decisions, &between);
        assert_eq!((&lock["podsInJobQueue"], lock.to_string().contains("true")), (&list, is_held), "{label}");
    }
}

#[test]
fn one_rejected_gang_gives_its_quota_to_the_next_pod() {
    let member = |name| gated(name, 1).with(member_of("g", 2));
    let pods = [member("a/g0"), member("a/g1"), gated("a/next", 1)];
    let objects = [&pods[..], &[held_lock("a", &[]), quota("a/q", pairs("pods=2")), aaq(json!({}))]].concat();
    let results = [("g0", ActionResult::Barred(String::new())), ("g1", ActionResult::NotTried(String::new()))];
    let decisions = plan_again(&gate(), &objects, Given::default(), &results, |_| ());
    assert_eq!(pod_reasons(&decisions), "g1 ChangeLimit, next Fits");
    assert_eq!(decision_on(&decisions, "next")["actions"][0]["patch"]["status"]["podsInJobQueue"], json!(["next"]));
}
