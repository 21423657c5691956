//! Pod groups and whole Jobs go together or not at all.

use super::*;
use crate::plan::ActionResult;

/// The gated pods `a/NAME0`, `a/NAME1` and so on, of 100m each.
fn group(name: &str, present: usize, size: usize) -> Vec<Value> {
    (0..present).map(|index| gated(&format!("a/{name}{index}"), 100).with(member_of(name, size))).collect()
}

fn under(millis: i64, pods: &[&[Value]]) -> Vec<Value> {
    [&[quota("a/q", json!({"cpu": format!("{millis}m")}))], &pods.concat()[..]].concat()
}

fn judged(gate: &Gate, objects: &[Value]) -> String {
    pod_reasons(&plan(gate, objects))
}

#[test]
fn a_gang_is_judged_as_one_pod_and_each_member_keeps_its_own_demand() {
    assert_eq!(judged(&gate(), &under(300, &[&group("g", 3, 3)])), "g0 Fits, g1 Fits, g2 Fits");
    let decisions = plan(&gate(), &under(400, &[&group("g", 3, 3), &[running("a/busy", 101), gated("a/z", 100)]]));
    assert_eq!(pod_reasons(&decisions), "g0 ExceedsQuota, g1 ExceedsQuota, g2 ExceedsQuota, z Fits");
    let last = decision_on(&decisions, "g2");
    assert_eq!(last["message"], "its gang (pod group g) wants 300m cpu, and quota q has 101m of 400m in use");
    assert_eq!([&last["facts"]["demand"]["cpu"], &last["facts"]["exceeded"][0]["requested"]], ["100m", "300m"]);
    assert_eq!(last["facts"]["gang"], json!({"kind": "PodGroup", "name": "g", "size": 3, "started": 0}));
}

#[test]
fn each_quota_sums_only_the_members_that_it_covers() {
    let urgent = quota("a/urgent", pairs("cpu=100m")).with(spec(json!({"scopes": ["PriorityClass"]})));
    for (classed, expected) in [(1, "g0 Fits, g1 Fits"), (2, "g0 ExceedsQuota, g1 ExceedsQuota")] {
        let mut pods = group("g", 2, 2);
        pods[..classed].iter_mut().for_each(|pod| pod["spec"]["priorityClassName"] = json!("high"));
        assert_eq!(judged(&gate(), &under(200, &[&pods, std::slice::from_ref(&urgent)])), expected);
    }
}

#[test]
fn a_gang_is_judged_at_its_first_members_place() {
    let member = |name, age| gated(name, 100).with(member_of("g", 2)).with(aged(age));
    let pods = [member("a/old", 9), gated("a/between", 100).with(aged(5)), member("a/young", 1)];
    assert_eq!(judged(&gate(), &under(200, &[&pods])), "old Fits, young Fits, between ExceedsQuota");
}

#[test]
fn a_gang_waits_until_enough_members_count() {
    let other = || running("a/other", 100).with(member_of("g", 2));
    for (label, other, expected) in [
        ("running", other(), "Fits"),
        ("succeeded", other().with(phase("Succeeded")), "Fits"),
        ("failed", other().with(phase("Failed")), "GangIncomplete"),
        ("terminating", other().with(deleted(1, Some(30))), "GangIncomplete"),
        ("a terminating candidate", other().with(gates(&["quota"])).with(deleted(1, Some(30))), "GangIncomplete"),
        ("at another gate too", other().with(gates(&["quota", "x"])), "GangIncomplete"),
        ("at another gate alone", other().with(gates(&["x"])), "GangIncomplete"),
        ("in another namespace", other().with(at("metadata.namespace", "b")), "GangIncomplete"),
        ("of another group", other().with(member_of("h", 2)), "GangIncomplete"),
        ("it states a larger size", other().with(member_of("g", 3)), "GangIncomplete"),
    ] {
        let decision = decision_on(&plan(&gate(), &under(900, &[&group("g", 1, 2), &[other]])), "g0");
        assert_eq!(decision["reason"], expected, "{label}");
    }
    let decision = decision_on(&plan(&gate(), &group("g", 1, 3)), "g0");
    assert_eq!(decision["message"], "its gang (pod group g) lacks 2 of its 3 pods");
}

#[test]
fn a_selector_that_parts_a_gang_leaves_it_incomplete() {
    let mut pods = group("g", 2, 2);
    pods[0] = pods[0].clone().with(labelled("role=chief"));
    assert_eq!(pod_reasons(&plan_given(&gate(), &pods, selecting("role=chief"))), "g0 GangIncomplete");
}

#[test]
fn a_size_that_is_no_positive_integer_makes_no_gang_and_warns() {
    for size in ["0", "-2", "two", "2.0", ""] {
        let pods = ["a/one", "a/two"].map(|path| gated(path, 100).with(member_of("g", size)));
        let planned = try_plan(&gate(), &under(100, &[&pods]), Given::default()).unwrap();
        assert_eq!(pod_reasons(&planned.decisions), "one Fits, two ExceedsQuota", "{size}");
        assert_says(&planned.warnings.join("\n"), &["pod-group-total-count is no gang", ": a/g"]);
    }
}

#[test]
fn a_size_too_large_to_count_to_is_still_a_size() {
    for size in [usize::MAX.to_string(), "9".repeat(30)] {
        let member = |path| gated(path, 100).with(member_of("g", &size));
        let pods = [member("a/leaving").with(deleted(1, Some(30))), member("a/one")];
        assert_eq!(pod_reasons(&plan_given(&gate(), &pods, at_most(5))), "leaving GangIncomplete, one GangIncomplete");
    }
}

#[test]
fn a_member_that_does_not_count_gives_the_size_only_where_no_other_does() {
    let failed = running("a/failed", 100).with(member_of("g", 3)).with(phase("Failed"));
    for (size, expected) in [("1", "p Fits"), ("", "p GangIncomplete")] {
        assert_eq!(judged(&gate(), &[failed.clone(), gated("a/p", 100).with(member_of("g", size))]), expected);
    }
    let leaving = gated("a/p", 100).with(member_of("g", 2)).with(deleted(1, Some(30)));
    assert_eq!(judged(&gate(), &[leaving]), "p GangIncomplete");
}

#[test]
fn a_member_that_cannot_be_measured_holds_back_its_gang() {
    let mut pods = group("g", 2, 2);
    pods[1] = pods[1].clone().with(asking("cpu=lots", ""));
    assert_eq!(judged(&gate(), &pods), "g0 InvalidQuantity, g1 InvalidQuantity");
}

#[test]
fn an_interrupted_release_is_completed_before_anything_else_takes_its_quota() {
    let urgent = gated("a/urgent", 100).with(priority(9));
    let started = running("a/started", 100).with(member_of("g", 3));
    for (label, pods) in [
        ("by the lock", [group("g", 3, 3), vec![held_lock("a", &["g0", "g1", "g2"])]].concat()),
        ("by the lock, in part", [group("g", 3, 3), vec![held_lock("a", &["g2"])]].concat()),
        ("by a member that runs", [group("g", 2, 3), vec![started]].concat()),
    ] {
        let decided = judged(&gate(), &under(300, &[&pods, std::slice::from_ref(&urgent)]));
        assert!(
            decided.ends_with("g1 Fits, urgent ExceedsQuota") || decided.ends_with("g2 Fits, urgent ExceedsQuota"),
            "{label}: {decided}"
        );
    }
}

#[test]
fn the_change_limit_admits_all_or_none_and_says_when_that_is_never() {
    let objects = [vec![gated("a/a", 1)], group("g", 3, 3), vec![gated("a/z", 1)]].concat();
    for (most, expected, is_never) in [
        (2, "a Fits, g0 ChangeLimit, g1 ChangeLimit, g2 ChangeLimit, z Fits", true),
        (3, "a Fits, g0 ChangeLimit, g1 ChangeLimit, g2 ChangeLimit, z Fits", false),
        (4, "a Fits, g0 Fits, g1 Fits, g2 Fits, z ChangeLimit", false),
    ] {
        let decisions = plan_given(&gate(), &objects, at_most(most));
        assert_eq!(pod_reasons(&decisions), expected);
        assert_eq!(decisions[1].message.ends_with("a gang of 3 pods can never go under --max-changes 2"), is_never);
    }
}

#[test]
fn a_rejected_gang_yields_as_a_whole_unless_it_has_started() {
    let objects = under(200, &[&group("g", 2, 2), &[gated("a/z", 100), held_lock("a", &[])]]);
    let (rejected, untried) = (ActionResult::Rejected(String::new()), ActionResult::NotTried(String::new()));
    let again = |results: &[(&str, ActionResult)]| {
        let promised = |after: &mut Vec<Value>| after[4] = held_lock("a", &["g0", "g1"]);
        pod_reasons(&plan_again(&gate(), &objects, Given::default(), results, promised))
    };
    assert_eq!(again(&[("g0", rejected.clone()), ("g1", untried)]), "z Fits, g1 ExceedsQuota");
    assert_eq!(again(&[("g1", rejected)]), "z ExceedsQuota");
}

fn job(rest: Value) -> Value {
    object("Job", "a/j", rest)
}

fn of_job(present: usize) -> Vec<Value> {
    (0..present).map(|index| gated(&format!("a/j{index}"), 100).with(controlled_by("Job", "j"))).collect()
}

#[test]
fn a_job_is_as_large_as_the_pods_that_it_runs_at_once() {
    for (spec, succeeded, size) in [
        (json!({}), 0, 1),
        (json!({"parallelism": 3}), 2, 3),
        (json!({"completions": 5}), 0, 1),
        (json!({"parallelism": 3, "completions": 2}), 0, 2),
        (json!({"parallelism": 4, "completions": 6}), 1, 4),
        (json!({"parallelism": 4, "completions": 6}), 4, 2),
        (json!({"parallelism": 4, "completions": 6}), 7, 0),
        (json!({"parallelism": -1, "completions": i32::MIN}), 1, 0),
    ] {
        let objects = [of_job(1), vec![job(json!({"spec": spec, "status": {"succeeded": succeeded}}))]].concat();
        let decision = decision_on(&plan(&by_jobs(), &objects), "j0");
        assert_eq!(decision["facts"]["gang"]["size"], size, "{spec}");
        assert_eq!(decision["reason"], if size > 1 { "GangIncomplete" } else { "Fits" }, "{spec}");
    }
}

#[test]
fn only_a_known_job_under_the_flag_is_a_gang_and_the_label_comes_first() {
    let (pair, parted) = (job(spec(json!({"parallelism": 2}))), "j0 Fits, j1 ExceedsQuota");
    let apart = Vec::from_iter(of_job(2).into_iter().zip(["x", "y"]).map(|(pod, name)| pod.with(member_of(name, 1))));
    for (label, gate, pods, job, expected) in [
        ("whole", by_jobs(), of_job(2), pair.clone(), "j0 ExceedsQuota, j1 ExceedsQuota"),
        ("without the flag", gate(), of_job(2), pair.clone(), parted),
        ("another Job of that name", by_jobs(), of_job(2), pair.clone().with(at("metadata.uid", "new")), parted),
        ("labelled", by_jobs(), apart, pair, parted),
    ] {
        assert_eq!(judged(&gate, &under(100, &[&pods, &[job]])), expected, "{label}");
    }
}

#[test]
fn a_job_that_is_not_found_warns_under_the_flag() {
    let warnings = |gate: Gate, others: Vec<Value>| {
        try_plan(&gate, &[of_job(2), others].concat(), Given::default()).unwrap().warnings.concat()
    };
    assert_eq!(warnings(by_jobs(), vec![]), "a Job that was not found is no gang, so its pods go one by one: a/j");
    assert_eq!([warnings(by_jobs(), vec![job(json!({}))]), warnings(gate(), vec![])], ["", ""]);
}

#[test]
fn a_jobs_pod_that_has_succeeded_is_no_member() {
    let done = running("a/done", 100).with(controlled_by("Job", "j")).with(phase("Succeeded"));
    let objects = [of_job(1), vec![done, job(spec(json!({"parallelism": 2})))]].concat();
    assert_eq!(judged(&by_jobs(), &objects), "j0 GangIncomplete");
}
