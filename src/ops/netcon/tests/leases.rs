//! `workers`: a Worker's readiness follows its Lease.

use super::*;

fn judged(worker: Value, lease_spec: Value) -> Value {
    decision_on(&plan(&workers("netcon"), &[worker, lease("w", lease_spec)]), "w")
}

#[test]
fn a_worker_is_alive_until_the_microsecond_at_which_its_lease_ends() {
    let lasting = |seconds: i64| at("leaseDurationSeconds", seconds);
    let barely = at("renewTime", "2026-05-04T11:59:55.000001Z");
    for (label, spec, alive, expires) in [
        ("five seconds by default", renewed(4), true, Some("2026-05-04T12:00:01Z")),
        ("ending now", renewed(5), false, Some(NOW)),
        ("a microsecond later", barely, true, Some("2026-05-04T12:00:00.000001Z")),
        ("a longer lease", renewed(30).with(lasting(40)), true, Some("2026-05-04T12:00:10Z")),
        ("a shorter one", renewed(3).with(lasting(2)), false, Some("2026-05-04T11:59:59Z")),
        ("zero is not the default", renewed(0).with(lasting(0)), false, Some(NOW)),
        ("never renewed", lasting(40), false, None),
    ] {
        let expected = at("alive", alive).with(json!({"expires": expires}));
        assert_eq!(judged(worker("w", "0", "0"), spec)["facts"], expected, "{label}");
    }
}

#[test]
fn ready_is_set_and_announced_only_when_it_disagrees_with_the_lease() {
    let (alive, dead) = (0, 60);
    let (up, down) = ("Ready=True/HealthCheck", "Ready=False/HealthCheckFail");
    for (age, words, expected, written, event) in [
        (alive, "", "Act Ready", up, Some("Normal Ready worker w")),
        (alive, "Ready=False", "Act Ready", up, Some("Normal Ready worker w")),
        (alive, "Ready=Unknown", "Act Ready", up, Some("Normal Ready worker w")),
        (alive, "Ready", "Skip UpToDate", "", None),
        (dead, "Ready", "Act NotReady", down, Some("Normal NotReady worker w")),
        (dead, "Ready=False", "Skip UpToDate", "", None),
        (dead, "Ready=Unknown", "Skip UpToDate", "", None),
        (dead, "", "Skip UpToDate", "", None),
    ] {
        let pass = workers("netcon");
        let decisions = plan(&pass, &[worker("w", "0", "0").with(conditions(words)), lease("w", renewed(age))]);
        let decision = decision_on(&decisions, "w");
        assert_eq!([outcome(&decision), new_conditions(&decision)], [expected, written], "{age}s, {words}");
        assert_eq!(announced(&pass, &decisions), event.as_slice(), "{age}s, {words}");
    }
}

#[test]
fn only_the_lease_of_its_name_in_the_lease_namespace_counts() {
    for (flag, name, expected, writes) in
        [("netcon", "w", "Act NotReady", 1), ("netcon", "other", "Wait NoLease", 0), ("ops", "w", "Wait NoLease", 0)]
    {
        let given = Given { namespace: Some("ignored"), ..Given::default() };
        let decisions = plan_given(&workers(flag), &[worker("w", "0", "0"), lease(name, renewed(60))], given);
        let decision = decision_on(&decisions, "w");
        assert_eq!(outcome(&decision), expected, "{flag}, {name}");
        assert_eq!(list(&decision["actions"]).len(), writes, "{flag}, {name}");
        assert_eq!(decision["facts"] == json!({}), writes == 0, "{flag}, {name}");
    }
}

#[test]
fn the_patch_keeps_other_conditions_and_carries_the_version_and_the_generation() {
    let other = json!({"type": "Other", "status": "False", "reason": "Theirs", "lastTransitionTime": EARLIER});
    let state = json!({
        "metadata": {"generation": 7, "resourceVersion": "41"},
        "status": {"conditions": [{"type": "Ready", "status": "False", "lastTransitionTime": EARLIER}, other]},
    });
    let decision = judged(worker("w", "0", "0").with(state), renewed(0));
    let ready = json!({
        "type": "Ready", "status": "True", "reason": "HealthCheck", "message": decision["message"],
        "observedGeneration": 7, "lastTransitionTime": NOW,
    });
    let expected = json!({"metadata": {"resourceVersion": "41"}, "status": {"conditions": [ready, other]}});
    assert_eq!(decision["actions"][0]["patch"], expected);
}

#[test]
fn a_missing_worker_info_is_added_empty() {
    let empty = json!({"externalIPAddress": "", "externalPort": 0, "hostname": "", "cpuUsedPercent": "", "memoryUsedPercent": ""});
    assert_eq!(new_status(&judged(object("Worker", "w", usual()), renewed(0)))["workerInfo"], empty);
}

#[test]
fn the_selector_and_max_changes_limit_the_workers_that_are_changed() {
    let mut objects = vec![worker("a", "0", "0"), worker("b", "0", "0").with(at("metadata.labels.rack", "x"))];
    objects.extend(["a", "b"].map(|name| lease(name, renewed(60))));
    for (given, expected) in [
        (Given { selector: "rack=x", ..Given::default() }, &["b NotReady"][..]),
        (at_most(1), &["a NotReady", "b ChangeLimit"]),
    ] {
        assert_eq!(reasons(&plan_given(&workers("netcon"), &objects, given)), expected);
    }
}
