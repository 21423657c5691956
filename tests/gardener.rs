//! `assign-seed` against a real server, with the proxy serving `shoots/binding`.

use crate::support::*;

fn run(lab: &Lab, more: &str) -> Ran {
    lab.sched(&Example::of("assign-seed").line(more))
}

fn shoot_like_preview(name: &str) -> Value {
    let preview = Example::of("assign-seed")
        .objects()
        .into_iter()
        .find(|object| object["metadata"]["name"] == "preview")
        .unwrap();
    preview.with(json!({"metadata": {"name": name, "creationTimestamp": "2025-03-10T08:30:00Z"}}))
}

#[test]
fn binds_through_the_subresource_and_tells_a_waiting_shoot_why() {
    let lab = Example::of("assign-seed").lab();
    assert_eq!(run(&lab, "").ok().results(), ["Applied", "Applied"]);
    assert_eq!(lab.get("Shoot", "garden-dev/preview")["spec"]["seedName"], "ireland-2");
    let operation = &lab.get("Shoot", "garden-dev/payments")["status"]["lastOperation"];
    assert!(
        operation["state"] == "Pending"
            && operation["description"].as_str().unwrap().starts_with("Failed to schedule Shoot: 0/4 seeds fit")
    );
    assert_eq!(lab.events(), ["Normal SchedulingSuccessful Shoot/preview", "Warning SchedulingFailed Shoot/payments"]);
    assert!(lab.list("Event").iter().all(|event| event["action"] == "Reconcile"));
    assert!(run(&lab, "--now 2025-04-01T00:00:00Z").ok().actions().is_empty());
}

#[test]
fn a_declined_binding_fails_alone() {
    let lab = Example::of("assign-seed").lab();
    lab.store([shoot_like_preview("later")]);
    lab.proxy.on(|seen| seen.path.contains("preview/binding").then(|| Fault::saying(403, "admission says no")));
    run(&lab, "").exits(1).says("admission says no");
    assert!(
        lab.get("Shoot", "garden-dev/preview")["status"].is_null()
            && lab.get("Shoot", "garden-dev/later")["spec"]["seedName"].is_string()
    );
}

#[test]
fn planning_again_counts_what_the_first_round_assigned() {
    let lab = Example::of("assign-seed").lab();
    lab.patch("Seed", "ireland-1", json!({"status": {"allocatable": {"shoots": "1"}}}));
    lab.patch("Seed", "ireland-2", json!({"status": {"allocatable": {"shoots": "2"}}}));
    lab.store([shoot_like_preview("later")]);
    let api = lab.clone();
    lab.proxy.once(
        |seen| seen.path.contains("later/binding"),
        move |_| {
            api.patch("Seed", "ireland-2", json!({"status": {"allocatable": {"shoots": "1"}}}));
            Some(Fault::status(409))
        },
    );
    let later = run(&lab, "").ok().decision("later");
    assert_eq!(
        [&later["reason"], &later["actions"][0]["result"], &later["actions"][1]["subresource"]],
        ["NoSeed", "Stale", "status"]
    );
}

#[test]
fn no_seed_facts_leaves_out_the_verdicts_and_nothing_else() {
    let plan = |more: &str| sched(&Example::of("assign-seed").line(&format!("-f examples/assign-seed {more}"))).ok();
    let mut full = plan("").json();
    for decision in full["decisions"].as_array_mut().unwrap() {
        let seeds = decision["facts"].as_object_mut().unwrap().remove("seeds");
        assert_eq!(seeds.is_some(), ["Scheduled", "NoSeed"].contains(&decision["reason"].as_str().unwrap()));
    }
    assert_eq!(plan("--no-seed-facts").json(), full);
    assert!(plan("-o wide").out.contains("chosen: ") && !plan("-o wide --no-seed-facts").out.contains("chosen: "));

    let scratch = Scratch::new();
    let approved = plan(&format!("--approved {}", scratch.write("plan", full)));
    assert_eq!((approved.actions(), approved.err.as_str()), (plan("").actions(), ""));
}
