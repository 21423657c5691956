//! `scores`: an environment's election, confirmation and readiness, and what each writes.

use super::*;

const CONFIRMED: &str =
    "Scheduled=True/Scheduled Deployed=False/NotDeployed Ready=False/NotReady Assigned=False/NotAssigned";

/// `busy` is the only candidate, and `down` exists.
fn with_workers(environment: Value) -> Vec<Value> {
    vec![worker("busy", "80", "80"), worker("down", "0", "0").with(conditions("")), environment]
}

fn judged(environment: Value) -> Value {
    decision_on(&plan(&scores(SCORING), &with_workers(environment)), "e")
}

fn unplaceable() -> Value {
    at("spec.workerSelectors", json!([{"matchLabels": {"rack": "none"}}]))
}

#[test]
fn an_environment_is_elected_and_confirmed_until_it_is_scheduled() {
    let (failed, missing) = ("Scheduled=False/ScheduleFailed", "Scheduled=False/WorkersMissing");
    let settled = "Scheduled Ready=False";
    for (label, environment, expected, written, writes) in [
        ("new", placed("", ""), "Act Scheduled", CONFIRMED, 2),
        ("failed before", placed("", "Scheduled=False"), "Act Scheduled", CONFIRMED, 2),
        ("no candidate", placed("", "").with(unplaceable()), "Wait NoWorker", failed, 1),
        ("placed by hand", placed("busy", ""), "Act Scheduled", CONFIRMED, 1),
        ("on an unfit worker", placed("down", "Scheduled=Unknown").with(unplaceable()), "Act Scheduled", CONFIRMED, 1),
        ("on no such worker", placed("gone", "").with(containers(&[true])), "Wait WorkerMissing", missing, 1),
        ("scheduled, its worker gone", placed("gone", settled), "Skip UpToDate", "", 0),
        ("scheduled, its worker unnamed", placed("", settled), "Skip UpToDate", "", 0),
        ("new, but deleted", placed("", "").with(deleting()), "Skip Deleting", "", 0),
        ("unready, but deleted", placed("busy", "Scheduled Ready").with(deleting()), "Skip Deleting", "", 0),
    ] {
        let decision = judged(environment);
        assert_eq!([outcome(&decision), new_conditions(&decision)], [expected, written], "{label}");
        assert_eq!(list(&decision["actions"]).len(), writes, "{label}");
        let password = (written == CONFIRMED).then_some("<generated>");
        assert_eq!(new_status(&decision)["password"].as_str(), password, "{label}");
    }
}

#[test]
fn an_election_patches_the_spec_first_and_the_conditions_observe_the_generation_after_it() {
    for (label, environment, generation, observed) in [
        ("elected", placed("", ""), json!(4), 5),
        ("elected, from a file", placed("", ""), Value::Null, 1),
        ("only confirmed", placed("busy", ""), json!(4), 4),
        ("no candidate", placed("", "").with(unplaceable()), json!(4), 4),
    ] {
        let decision = judged(environment.with(at("metadata.generation", generation)));
        let generations = list(&new_status(&decision)["conditions"]).iter().map(|c| c["observedGeneration"].as_i64());
        assert_eq!(generations.collect::<std::collections::BTreeSet<_>>(), [Some(observed)].into(), "{label}");
    }
    let first = &judged(placed("", "").with(at("metadata.resourceVersion", "41")))["actions"][0];
    assert_eq!(first["patch"], json!({"metadata": {"resourceVersion": "41"}, "spec": {"workerName": "busy"}}));
    assert_eq!(first.get("subresource"), None);
}

#[test]
fn an_environment_is_ready_when_it_has_containers_and_all_are_ready() {
    let (up, down) = ("Scheduled=True Ready=True/Ready", "Scheduled=True Ready=False/NotReady");
    for (label, ready, state, expected, written, event) in [
        ("all ready", "Ready=False", containers(&[true, true]), "Act Ready", up, Some("Normal Ready")),
        ("never judged", "", containers(&[true]), "Act Ready", up, Some("Normal Ready")),
        ("still ready", "Ready", containers(&[true]), "Skip UpToDate", "", None),
        ("one fails", "Ready", containers(&[true, false]), "Act NotReady", down, Some("Warning NotReady")),
        ("none left", "Ready", containers(&[]), "Act NotReady", down, Some("Warning NotReady")),
        ("none reported", "Ready", usual(), "Act NotReady", down, None),
        ("unknown", "Ready=Unknown", containers(&[false]), "Act NotReady", down, Some("Warning NotReady")),
        ("neither judged nor reported", "", usual(), "Act NotReady", down, None),
        ("still not ready", "Ready=False", containers(&[false]), "Skip UpToDate", "", None),
    ] {
        let pass = scores(SCORING);
        let decisions = plan(&pass, &with_workers(placed("busy", &format!("Scheduled {ready}")).with(state)));
        let decision = decision_on(&decisions, "e");
        assert_eq!([outcome(&decision), new_conditions(&decision)], [expected, written], "{label}");
        assert_eq!(new_status(&decision).get("password"), None, "{label}");
        let event = event.map(|event| format!("{event} problemenvironment netcon/e"));
        assert_eq!(announced(&pass, &decisions), event.as_slice(), "{label}");
    }
}

#[test]
fn confirmation_resets_the_other_conditions_and_shares_its_patch_with_readiness() {
    let old = || placed("busy", "Scheduled=False Deployed Ready Assigned");
    assert_eq!(new_conditions(&judged(old())), CONFIRMED);
    let decision = judged(old().with(containers(&[true])));
    assert_eq!(outcome(&decision), "Act Scheduled");
    assert_eq!(new_conditions(&decision), CONFIRMED.replace("Ready=False/NotReady", "Ready=True/Ready"));
    assert_eq!(list(&decision["actions"]).len(), 1);
}

#[test]
fn a_confirmation_is_announced_once_and_a_wait_never() {
    for (label, environment, expected) in [
        ("elected", placed("", ""), &["Normal Scheduled"][..]),
        ("not ready yet", placed("busy", "").with(containers(&[false])), &["Normal Scheduled"]),
        ("ready at once", placed("busy", "").with(containers(&[true])), &["Normal Scheduled", "Normal Ready"]),
        ("no candidate", placed("", "").with(unplaceable()), &[]),
        ("no such worker", placed("gone", ""), &[]),
    ] {
        let pass = scores(SCORING);
        let expected = Vec::from_iter(expected.iter().map(|event| format!("{event} problemenvironment netcon/e")));
        assert_eq!(announced(&pass, &plan(&pass, &with_workers(environment))), expected, "{label}");
    }
}

#[test]
fn a_condition_is_rewritten_for_its_status_or_reason_and_its_time_moves_only_with_its_status() {
    let other =
        json!({"type": "Other", "status": "True", "reason": "Theirs", "lastTransitionTime": EARLIER, "extra": 1});
    for (label, status, reason, transition) in [
        ("another status", "Unknown", "WorkersMissing", Some(NOW)),
        ("another reason", "False", "ScheduleFailed", Some(EARLIER)),
        ("only another message and generation", "False", "WorkersMissing", None),
    ] {
        let old = json!({"type": "Scheduled", "status": status, "reason": reason, "message": "old", "lastTransitionTime": EARLIER});
        let state = json!({"metadata": {"generation": 3}, "status": {"conditions": [other, old]}});
        let decision = judged(placed("gone", "").with(state));
        let new = json!({
            "type": "Scheduled", "status": "False", "reason": "WorkersMissing", "message": decision["message"],
            "observedGeneration": 3, "lastTransitionTime": transition,
        });
        assert_eq!(outcome(&decision), "Wait WorkerMissing", "{label}");
        assert_eq!(*new_status(&decision), json!(transition.map(|_| json!({"conditions": [other, new]}))), "{label}");
    }
}

#[test]
fn a_second_pass_writes_nothing() {
    for (environment, expected) in [
        (placed("", ""), "Skip UpToDate"),
        (placed("", "").with(containers(&[true])), "Skip UpToDate"),
        (placed("", "").with(unplaceable()), "Wait NoWorker"),
        (placed("gone", ""), "Wait WorkerMissing"),
    ] {
        let (pass, objects) = (scores(SCORING), with_workers(environment));
        let again = decision_on(&plan(&pass, &carry_out(&plan(&pass, &objects), &objects)), "e");
        assert_eq!(outcome(&again), expected);
        assert_eq!(again["actions"], json!([]), "{expected}");
    }
}

#[test]
fn no_decision_shows_an_old_password() {
    let decision = judged(placed("busy", "").with(at("status.password", "hunter2")));
    assert_eq!(new_status(&decision)["password"], "<generated>");
    assert!(!decision.to_string().contains("hunter2"));
}

#[test]
fn the_facts_name_the_worker_and_after_an_election_everyone_who_stood() {
    let mut objects = with_workers(placed("", ""));
    objects.extend([worker("idle", "10", "10"), worker("full", "0", "99")]);
    let expected = json!({
        "worker": "idle",
        "candidates": [{"name": "busy", "score": 0.2, "probability": 0.0}, {"name": "idle", "score": 0.9, "probability": 1.0}],
        "rejected": [{"name": "down", "reason": "NotReady"}, {"name": "full", "reason": "MemoryAboveThreshold"}],
    });
    assert_eq!(facts(&plan(&scores(COLD), &objects), "e"), expected);
    for (environment, expected) in [
        (placed("busy", ""), json!({"worker": "busy"})),
        (placed("gone", ""), json!({"worker": "gone"})),
        (placed("", "Scheduled"), json!({})),
    ] {
        assert_eq!(judged(environment)["facts"], expected);
    }
}

#[test]
fn an_invalid_selector_warns_only_when_it_takes_part_in_an_election() {
    let invalid = at("spec.workerSelectors", json!([{"matchExpressions": [{"key": "x", "operator": "Near"}]}]));
    for (label, environment, warnings) in [
        ("pending", placed("", ""), 1),
        ("placed", placed("busy", ""), 0),
        ("scheduled", placed("", "Scheduled"), 0),
        ("being deleted", placed("", "").with(deleting()), 0),
    ] {
        let objects = with_workers(environment.with(invalid.clone()));
        assert_eq!(try_plan(&scores(SCORING), &objects, Given::default()).unwrap().warnings.len(), warnings, "{label}");
    }
}

#[test]
fn all_workers_come_first_and_the_scope_selects_only_environments() {
    let objects = [
        environment("a", at("metadata.labels.day", "2")),
        environment("b", at("metadata.namespace", "lab")),
        worker("w", "0", "0"),
    ];
    for (given, expected) in [
        (Given::default(), &["w Candidate", "b Scheduled", "a Scheduled"][..]),
        (Given { namespace: Some("lab"), ..Given::default() }, &["w Candidate", "b Scheduled"]),
        (Given { selector: "day=2", ..Given::default() }, &["w Candidate", "a Scheduled"]),
    ] {
        assert_eq!(reasons(&plan_given(&scores(SCORING), &objects, given)), expected);
    }
}

#[test]
fn max_changes_counts_environments_with_any_action() {
    let objects = [
        worker("w", "0", "0"),
        environment("a", conditions("Scheduled Ready=False")),
        environment("b", usual()),
        environment("c", at("spec.workerName", "gone")),
        environment("d", conditions("Scheduled")),
    ];
    for (most, expected) in [
        (1, ["a UpToDate", "b Scheduled", "c ChangeLimit", "d ChangeLimit"]),
        (2, ["a UpToDate", "b Scheduled", "c WorkerMissing", "d ChangeLimit"]),
        (3, ["a UpToDate", "b Scheduled", "c WorkerMissing", "d NotReady"]),
    ] {
        assert_eq!(reasons(&plan_given(&scores(SCORING), &objects, at_most(most)))[1..], expected);
    }
}
