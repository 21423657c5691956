//! Table rows, messages and explanations of the passes that plan.

use super::*;

/// `a` and `b` score 0.9 and 0.8, which gives them 1 and e^-1 over their sum; the rest are rejected.
fn five_workers_and(environment: Value) -> Vec<Value> {
    vec![
        worker("a", "10", "10"),
        worker("b", "50", "10"),
        worker("down", "5", "5").with(conditions("")),
        worker("full", "5", "95"),
        worker("off", "5", "5").with(disabled()),
        environment,
    ]
}

/// Wants `wanted`, and has two children in use, two ready to assign and one that is only scheduled.
fn busy_pool(wanted: i64) -> Vec<Value> {
    let (used, ready) = ("Scheduled Ready Assigned", "Scheduled Ready");
    let children = [("a", used), ("b", used), ("c", ready), ("d", ready), ("e", "Scheduled")];
    children.into_iter().map(|(name, words)| child("p", name, words)).chain([problem("p", wanted)]).collect()
}

#[track_caller]
fn assert_explains(pass: &dyn Pass, objects: &[Value], object: &str, lines: &[&str], remedy: &str) {
    let said = explained(pass, objects, Given::default(), object);
    let (found_lines, found_remedy) = said.split_once("Remedy: ").unwrap_or_else(|| panic!("nothing on {object}"));
    assert_says(found_lines, lines);
    assert_says(found_remedy, &[remedy]);
}

#[test]
fn a_workers_row_shows_its_load_and_a_candidates_also_its_score_and_chance() {
    let decisions = plan(&scores(SCORING), &five_workers_and(placed("b", "")));
    let expected = [
        "10.0%|10.0%|0.900|███████░░░ 73.1%",
        "50.0%|10.0%|0.800|███░░░░░░░ 26.9%",
        "5.0%|5.0%||",
        "5.0%|95.0%||",
        "5.0%|5.0%||",
        "b|",
    ];
    assert_eq!(Vec::from_iter(decisions.iter().flat_map(rows)), expected);
}

#[test]
fn an_election_reports_the_winner_and_the_chance_that_it_had() {
    let (pass, mut objects) = (scores(COLD), five_workers_and(placed("", "")));
    objects[0] = worker("a", "80", "80");
    let decisions = plan(&pass, &objects);
    assert_eq!(decision_on(&decisions, "e")["message"], "b is drawn from 2 candidates, with a chance of 100.0%");
    assert_eq!(rows(&decisions[5]), ["b|100.0%"]);
    assert_says(&events(&pass, &decisions[5], ActionResult::Applied).concat(), &["on worker b"]);
}

#[test]
fn explain_says_how_a_worker_stands_and_what_would_change_that() {
    for (object, line, remedy) in [
        ("worker/b", "scores 0.800, which gives it a chance of 26.9%", "--temperature"),
        ("worker/down", "Skip (NotReady)", "Ready condition"),
        ("worker/off", "Skip (SchedulingDisabled)", "allowing scheduling"),
        ("worker/full", "95.0% is above 90%", "--memory-threshold"),
    ] {
        assert_explains(&scores(SCORING), &five_workers_and(placed("", "")), object, &[line], remedy);
    }
}

#[test]
fn explain_says_how_a_node_stands_and_what_would_change_that() {
    let objects = [node("a"), usage("a", "1", "2Gi"), node("b"), node("c").with(at("spec.unschedulable", true))];
    for (object, line, remedy) in [
        ("node/a", "scores 0.750", "--temperature"),
        ("node/b", "Skip (NoMetrics)", "metrics API"),
        ("node/c", "cordoned", "allowing scheduling"),
    ] {
        assert_explains(&node_scores(SCORING), &objects, object, &[line], remedy);
    }
}

#[test]
fn explain_ranks_the_workers_for_an_environment_and_has_a_remedy_for_each_reason() {
    let choosy = at("spec.workerSelectors", json!([{"matchLabels": {"rack": "none"}}]));
    for (environment, lines, remedy) in [
        (placed("", ""), ["Act (Scheduled)", "\na: it scores 0.900"], "--random-seed"),
        (placed("b", ""), ["its worker b is confirmed", "\ndown: it is not ready"], "--random-seed"),
        (placed("", "").with(choosy), ["Wait (NoWorker)", "\na: no worker selector matches"], "a worker that is ready"),
        (placed("gone", ""), ["Wait (WorkerMissing)", "worker gone does not exist"], "deleting the environment"),
        (placed("b", "").with(deleting()), ["Skip (Deleting)", "being deleted"], "nothing"),
        (placed("b", "Scheduled").with(containers(&[true])), ["Act (Ready)", "are ready"], "containers"),
        (placed("b", "Scheduled Ready"), ["Act (NotReady)", "not all ready"], "containers"),
        (placed("b", "Scheduled Ready=False"), ["Skip (UpToDate)", "not all ready"], "containers"),
    ] {
        assert_explains(&scores(SCORING), &five_workers_and(environment), "problemenvironment/e", &lines, remedy);
    }
}

#[test]
fn explain_says_when_the_ranking_is_not_that_of_a_real_election() {
    for (worker, expected) in [("", false), ("b", true)] {
        let said = explained(&scores(SCORING), &five_workers_and(placed(worker, "")), Given::default(), "pe/e");
        assert_eq!(said.contains("It already has the worker"), expected, "{said}");
    }
}

#[test]
fn a_problems_row_shows_the_counts_that_change_before_and_after() {
    for (wanted, expected) in [(3, "3|3|2|2|5"), (5, "5|3 → 5|2|2|5 → 7"), (1, "1|3 → 1|2 → 1|2|5 → 3")] {
        assert_eq!(rows(&plan(&problems(None), &busy_pool(wanted))[0]), [expected]);
    }
}

#[test]
fn explain_counts_a_problems_environments_and_has_a_remedy_for_each_reason() {
    let counts = "\n5 environments: 5 scheduled, 2 ready to assign, 2 in use\n";
    let no_template = vec![problem("p", 1).with(at("spec.template", Value::Null))];
    for (objects, lines, remedy) in [
        (busy_pool(4), ["Act (ScaleUp): it has 3 spare environments and wants 4", counts], "spec.assignableReplicas"),
        (busy_pool(2), ["Act (ScaleDown)", "\ne goes"], "spec.assignableReplicas"),
        (busy_pool(3), ["Act (StatusChanged)", "status is out of date"], "spec.assignableReplicas"),
        (no_template, ["Wait (NoTemplate)", "has no template"], "spec.template.spec"),
    ] {
        assert_explains(&problems(None), &objects, "problem/p", &lines, remedy);
    }
}

#[test]
fn problems_explains_an_environment_only_if_it_is_about_to_be_deleted() {
    let about = |object| explained(&problems(None), &busy_pool(2), Given::default(), object);
    assert_eq!(about("problemenvironment/e"), about("problem/p"));
    assert_eq!(about("problemenvironment/e").matches(" goes").count(), 1);
    assert_eq!(about("problemenvironment/d"), "");
}

#[test]
fn a_heartbeats_row_and_explanation_show_when_the_lease_ends() {
    for (spec, row, line, remedy) in [
        (
            renewed(2),
            "yes|2026-05-04T12:00:03Z",
            "is 2026-05-04T12:00:03Z, and it is now 2026-05-04T12:00:00Z",
            "running out",
        ),
        (renewed(65), "no|2026-05-04T11:59:00Z", "Act (NotReady): the worker does not renew", "renewing its Lease"),
        (usual(), "no|never renewed", "Act (NotReady)", "renewing its Lease"),
    ] {
        let (pass, objects) = (workers("netcon"), [worker("w", "0", "0"), lease("w", spec)]);
        assert_eq!(rows(&plan(&pass, &objects)[0]), [row]);
        assert_explains(&pass, &objects, "worker/w", &[line], remedy);
    }
}

#[test]
fn explain_names_the_namespace_in_which_a_lease_is_missing() {
    let lines = ["Wait (NoLease)", "namespace ops"];
    assert_explains(&workers("ops"), &[worker("w", "0", "0")], "worker/w", &lines, "--lease-namespace");
}
