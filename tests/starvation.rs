//! A subject whose change always fails gives its place, and its capacity, to the next.

use crate::support::api::path_of;
use crate::support::*;

/// The subjects with an action of their own that ended with `result`.
fn subjects_with(ran: &Ran, result: &str) -> Vec<String> {
    let has_it = |decision: &Value| {
        decision["actions"]
            .as_array()
            .unwrap()
            .iter()
            .any(|action| action["result"] == result && action["bookkeeping"] != true)
    };
    ran.decisions()
        .into_iter()
        .filter(has_it)
        .map(|decision| path_of(&json!({"metadata": decision["subject"]})))
        .collect()
}

fn copy_of(example: &Example, name: &str) -> Value {
    let is_subject = |object: &Value| object["kind"] == example.subject.0 && path_of(object) == example.subject.1;
    example.objects().into_iter().find(is_subject).unwrap().with(json!({"metadata": {"name": name}}))
}

#[test]
fn in_every_pass_a_rejected_subject_gives_its_place_to_the_next() {
    let lab = Lab::new();
    let unreachable = "Internal error occurred: failed calling webhook \"check.example.com\": no endpoints";
    for example in &EXAMPLES {
        for (mode, fault) in [
            ("", Fault::status(403)),
            ("--dry-run=server", Fault::status(422)),
            ("", Fault::saying(500, unreachable)),
            ("", Fault::status(409)),
        ] {
            example.load(&lab);
            let twin = format!("{}-twin", example.name());
            lab.store([
                copy_of(example, &twin),
                json!({"kind": "Lease", "metadata": {"name": twin, "namespace": "netcon"}}),
            ]);
            if example.pass == "spread" && matches!(fault, Fault::Reply(409, _)) {
                // A conflict yields only to those that wait for its place, and here they would wait for the budget.
                lab.delete("PodDisruptionBudget", "shop/web");
            }
            let line = example.line(&format!("--max-changes 1 {mode}"));
            let planned = lab.sched(&format!("{line} --dry-run")).ok().decisions();
            let first = planned.iter().find(|decision| decision["outcome"] == "Act").unwrap()["subject"].clone();
            let name = first["name"].as_str().unwrap().to_owned();
            let is_its = move |seen: &proxy::Seen| {
                // Only its creates fail: the status that records that must not use up the place.
                let is_status = seen.path.contains("/problems/");
                seen.path.split(['/', '?']).any(|part| part == name) && !is_status
                    || seen.json()["metadata"]["labels"]["problemName"] == name
            };
            lab.proxy.on(move |seen| (seen.is_action() && is_its(seen)).then(|| fault.clone()));
            let ran = lab.sched(&line).exits(1);
            assert_eq!(subjects_with(&ran, "Failed"), [path_of(&json!({"metadata": first}))], "{ran:?}");
            assert_eq!(subjects_with(&ran, "Applied").len(), 1, "{ran:?}");
        }
    }
}

#[test]
fn a_rejected_shoot_gets_an_event_and_the_next_gets_its_seed() {
    let (example, lab) = (Example::of("assign-seed"), Example::of("assign-seed").lab());
    lab.delete("Seed", "ireland-1");
    lab.patch("Seed", "ireland-2", json!({"status": {"allocatable": {"shoots": "1"}}}));
    lab.store([copy_of(example, "second")]);
    lab.proxy.on(|seen| seen.path.contains("preview/binding").then(|| Fault::saying(403, "admission says no")));
    lab.sched(&example.line("")).exits(1);
    assert_eq!(lab.get("Shoot", "garden-dev/second")["spec"]["seedName"], "ireland-2");
    assert_eq!(
        lab.events(),
        [
            "Normal SchedulingSuccessful Shoot/second",
            "Warning SchedulingFailed Shoot/payments",
            "Warning SchedulingFailed Shoot/preview"
        ]
    );
    assert_eq!(lab.proxy.actions().iter().filter(|seen| seen.path.contains("preview")).count(), 1);
}

#[test]
fn a_namespace_with_more_forbidden_evictions_than_there_are_rounds_does_not_starve_the_next() {
    let (example, lab) = (Example::of("spread"), Lab::new());
    let pod = |namespace: &str, index| {
        copy_of(example, &format!("web-{index}")).with(json!({"metadata": {"namespace": namespace}}))
    };
    lab.store((0..9).map(|index| pod("closed", index)).chain((0..2).map(|index| pod("open", index))));
    lab.proxy.on(|seen| (seen.is_action() && seen.path.contains("/closed/")).then(|| Fault::status(403)));
    let ran = lab.sched(&example.line("--max-changes 1")).exits(1);
    assert_eq!(subjects_with(&ran, "Applied"), ["open/web-0"]);
}

#[test]
fn a_namespace_whose_lock_cannot_be_taken_does_not_starve_the_next() {
    let (example, lab) = (Example::of("gate"), Lab::new());
    let pod = |namespace: &str, index| {
        copy_of(example, &format!("job-{index}")).with(json!({"metadata": {"namespace": namespace}}))
    };
    lab.store((0..9).map(|index| pod("closed", index)).chain([pod("open", 0)]));
    lab.proxy.on(|seen| (seen.is_action() && seen.path.contains("/closed/")).then(|| Fault::status(403)));
    let ran = lab.sched(&example.line("--max-changes 1")).exits(1);
    assert_eq!(subjects_with(&ran, "Applied"), ["open/job-0"]);
}

#[test]
fn a_change_that_may_have_been_made_keeps_its_place() {
    let (example, lab) = (Example::of("assign-seed"), Example::of("assign-seed").lab());
    lab.store([copy_of(example, "second")]);
    lab.proxy.on(|seen| seen.path.contains("preview/binding").then(|| Fault::status(504)));
    let ran = lab.sched(&example.line("--max-changes 1")).exits(1).says("may or may not");
    assert_eq!(ran.decision("second")["reason"], "ChangeLimit");
}

#[test]
fn running_out_of_rounds_is_said() {
    let (example, lab) = (Example::of("assign-seed"), Example::of("assign-seed").lab());
    lab.store((0..5).map(|index| copy_of(example, &format!("copy-{index}"))));
    lab.proxy.on(|seen| seen.path.contains("/binding").then(|| Fault::status(403)));
    let ran = lab.sched(&example.line("--max-changes 1")).exits(1).says("has used its 5 rounds");
    assert_eq!(subjects_with(&ran, "Failed").len(), 5);
}
