//! What `explain` and the tables say.

use super::*;
use crate::plan::Pass;

fn lines(objects: &[Value], about: &str) -> Vec<String> {
    lines_of(gate(), objects, Given::default(), about)
}

pub fn lines_of(gate: Gate, objects: &[Value], given: Given, about: &str) -> Vec<String> {
    let gate = Gate { explained: Some(vec![about.split('/').next().unwrap().into()]), ..gate };
    explained(&gate, objects, given, about).lines().map(str::to_owned).collect()
}

/// 550m of 1 cpu run in `a`. Then `first` fits, `p` lacks 100m and `later` fits; `b` has a queue of its own.
fn crowded() -> Vec<Value> {
    let web =
        |path| running(path, 100).with(controlled_by("ReplicaSet", "web-x1")).with(labelled("pod-template-hash=x1"));
    vec![
        quota("a/q", pairs("cpu=1")),
        web("a/web-x1-a"),
        web("a/web-x1-b"),
        running("a/batch-a", 300).with(controlled_by("Job", "batch")),
        running("a/solo", 50),
        running("a/idle", 0),
        gated("a/first", 150).with(priority(2)),
        gated("a/p", 400).with(priority(1)),
        gated("a/later", 100),
        quota("b/other", pairs("cpu=1")),
        running("b/busy", 900),
        gated("b/apart", 200).with(priority(3)),
    ]
}

#[test]
fn a_waiting_pod_is_told_its_place_its_shortfall_and_who_holds_the_quota() {
    let expected = [
        "Wait (ExceedsQuota): it wants 400m cpu, and quota q has 700m of 1 in use",
        "Place 3 of 4 in the queue; ahead of it under the same quotas: first (Fits)",
        "Quota q lacks 100m cpu; in use by: Job/batch (300m in 1 pod), Deployment/web (200m in 2 pods), \
         Pod/first (150m in 1 pod, about to be released), Pod/solo (50m in 1 pod)",
        "Must finish first: Pod/first, or others that hold as much as it lacks",
        "Remedy: freeing 100m cpu in quota q, or raising that limit to 1100m",
    ];
    assert_eq!(lines(&crowded(), "pod/p"), expected);
}

#[test]
fn a_quota_is_explained_by_its_holders_and_the_pods_that_wait_for_it() {
    let expected = [
        "Act (StatusChanged): its status is brought up to date",
        "cpu: 550m of 1 now, 800m after the pass; by: Job/batch (300m in 1 pod), Deployment/web (200m in 2 pods), \
         Pod/first (150m in 1 pod, about to be released), Pod/later (100m in 1 pod, about to be released), Pod/solo (50m in 1 pod)",
        "Pods that wait for it: a/p",
        "Remedy: pods starting or finishing, or other limits in its spec",
    ];
    assert_eq!(lines(&crowded(), "arq/q"), expected);
}

#[test]
fn under_a_cluster_quota_other_pods_are_named_with_their_namespaces() {
    let objects = [cluster_quota("all", pairs("cpu=1")), gated("a/first", 700), gated("b/p", 400)];
    let pod = lines(&objects, "pod/p");
    assert_eq!(pod[1], "Place 2 of 2 in the queue; ahead of it under the same quotas: a/first (Fits)");
    assert_eq!(pod[2], "Quota all lacks 100m cpu; in use by: Pod/first in a (700m in 1 pod, about to be released)");
    assert_eq!(lines(&objects, "acrq/all")[2], "Pods that wait for it: b/p");
}

#[test]
fn a_promised_pod_holds_quota_once_and_never_against_itself() {
    let (promised, full) = (held_lock("a", &["p"]), quota("a/q", pairs("cpu=1")));
    let objects = |busy| [full.clone(), promised.clone(), running("a/busy", busy), gated("a/p", 600)];
    assert_eq!(lines(&objects(500), "pod/p")[2], "Quota q lacks 100m cpu; in use by: Pod/busy (500m in 1 pod)");
    let expected = "cpu: 700m of 1 now, 700m after the pass; by: Pod/p (600m in 1 pod, about to be released), Pod/busy (100m in 1 pod)";
    assert_eq!(lines(&objects(100), "arq/q")[1], expected);
}

#[test]
fn each_reason_has_its_own_message_and_remedy() {
    let (all, p) = (Given::default(), || gated("a/p", 1));
    for (others, given, opening, remedy) in [
        (vec![p(), terminating("a")], all, "Skip (NamespaceTerminating): its namespace", "nothing, since"),
        (
            vec![p().with(gates(&["quota", "x"]))],
            all,
            "Wait (OtherGates): it also waits at the gate x",
            "the other gates",
        ),
        (vec![p(), sidecar_evaluators()], all, "Wait (SidecarEvaluators)", "AAQ's own controller"),
        (vec![p().with(asking("cpu=lots", ""))], all, "Wait (InvalidQuantity): pod a/p", "deleting the pod"),
        (
            vec![gated("a/p", 1000)],
            all,
            "Wait (ExceedsQuota)",
            "freeing 300m cpu in quota q, or raising that limit to 1300m",
        ),
        (vec![gated("a/p", 1001)], all, "Wait (ExceedsQuota)", "raising cpu in quota q to 1301m, since the pod alone"),
        (vec![p(), gated("a/big", 800)], all, "Wait (BehindEarlierPod): pod a/big", "the earlier pod"),
        (vec![p().with(member_of("g", 2))], all, "Wait (GangIncomplete)", "the missing pods"),
        (vec![p(), aaq(json!({})), lease("aaq", 1)], all, "Wait (ControllerRunning)", "AAQ's controller"),
        (vec![p().with(member_of("g", 2))], selecting("!x"), "Wait (GangIncomplete)", "a selector (-l)"),
        (vec![p().with(member_of("g", 1))], at_most(0), "Wait (ChangeLimit)", "a --max-changes as large as the gang"),
        (vec![p()], at_most(0), "Wait (ChangeLimit)", "a higher --max-changes"),
        (vec![p()], all, "Act (Fits): it fits every quota", "other pods taking the quota first"),
        (vec![gated("b/p", 1)], all, "Act (Fits): no quota covers it", "other pods taking the quota first"),
        (vec![p()], selecting("app=none"), "No decision: it waits at the gate quota", "a selector (-l)"),
        (vec![p().with(gates(&["x"]))], all, "No decision: it waits at the gate x", "that gate's own controller"),
    ] {
        let objects = [others, vec![quota("a/q", pairs("cpu=1")), running("a/busy", 300)]].concat();
        let said = explained(&strict(), &objects, given, "pod/p");
        assert!(said.starts_with(opening) && said.contains(&format!("\nRemedy: {remedy}")), "{opening}, but:\n{said}");
    }
}

#[test]
fn the_fewest_holders_must_finish_and_by_choice_ones_that_end_by_themselves() {
    let holder = |name: &str, kind, millis| running(&format!("a/{name}"), millis).with(controlled_by(kind, name));
    let others = [
        quota("a/q", pairs("cpu=1")),
        holder("db", "StatefulSet", 400),
        holder("l", "Job", 300),
        holder("m", "Job", 200),
        holder("s", "Job", 100),
    ];
    for (wanted, expected) in [
        (100, "Job/s"),
        (101, "Job/m"),
        (350, "Job/l, Job/s"),
        (600, "Job/l, Job/m, Job/s"),
        (601, "StatefulSet/db, Job/l"),
    ] {
        let said = lines(&[&others[..], &[gated("a/p", wanted)]].concat(), "pod/p");
        assert!(said[3].starts_with(&format!("Must finish first: {expected}, or")), "{wanted}: {said:?}");
    }
}

#[test]
fn a_gang_that_holds_the_quota_itself_is_not_told_to_finish() {
    let member = |pod: Value| pod.with(member_of("g", 2));
    let said = lines(&[quota("a/q", pairs("cpu=1")), member(running("a/r", 600)), member(gated("a/p", 600))], "pod/p");
    assert_eq!(said[2], "Quota q lacks 200m cpu; in use by: pod group g (600m in 1 pod)");
    assert!(said[3].starts_with("Its gang's own running pods"), "{said:?}");
}

#[test]
fn a_pod_behind_another_is_told_what_that_one_waits_for() {
    let objects = [quota("a/q", pairs("cpu=1")), running("a/busy", 500), gated("a/big", 600), gated("a/p", 1)];
    let expected = [
        "Must go first: big",
        "Quota q lacks 100m cpu for big; in use by: Pod/busy (500m in 1 pod)",
        "Must finish first: Pod/busy, or others that hold as much as it lacks",
    ];
    assert_eq!(lines_of(reserving(), &objects, Given::default(), "pod/p")[2..5], expected);
}

#[test]
fn a_flag_that_was_not_given_is_named_where_it_would_matter() {
    let of_job = |path| gated(path, 1).with(controlled_by("Job", "j"));
    let job = || object("Job", "a/j", spec(json!({"parallelism": 2})));
    for (gate, pods, assumed) in [
        (
            gate(),
            vec![gated("a/big", 600), gated("a/p", 1)],
            "--reserve or --strict-fifo, which may hold it behind big",
        ),
        (reserving(), vec![gated("a/big", 600), gated("a/p", 1)], ""),
        (gate(), vec![gated("a/giant", 1001), gated("a/p", 1)], ""),
        (gate(), vec![of_job("a/p"), of_job("a/q")], "--whole-jobs, which would judge the Job's pods together"),
        (by_jobs(), vec![of_job("a/p"), of_job("a/q"), job()], ""),
        (gate(), vec![of_job("a/p")], ""),
    ] {
        let objects = [pods, vec![quota("a/q", pairs("cpu=1")), running("a/busy", 500)]].concat();
        let said = lines_of(gate, &objects, Given::default(), "pod/p");
        let found = said.iter().find_map(|line| line.strip_prefix("Assumed: the pass runs without "));
        assert_eq!(found.unwrap_or_default(), assumed);
    }
}

#[test]
fn a_standby_says_how_long_a_pod_that_fits_has_waited() {
    let objects = [aaq(json!({})), lease("aaq", 1), gated("a/p", 1).with(aged(3725))];
    assert_eq!(lines(&objects, "pod/p")[2], "It has waited 1h 2m 5s, since 2026-05-04T10:57:55Z");
}

#[test]
fn a_whole_job_is_explained_as_one() {
    let mut objects = vec![quota("a/q", pairs("cpu=4"))];
    for (job, age) in [("first", 3), ("second", 2), ("third", 1)] {
        objects.push(object("Job", &format!("a/{job}"), spec(json!({"parallelism": 3}))));
        objects.extend(
            (0..3).map(|n| gated(&format!("a/{job}-{n}"), 1000).with(controlled_by("Job", job)).with(aged(age))),
        );
    }
    let expected = [
        "3 gated pods (third-0, third-1 and 1 more): Wait (ExceedsQuota): its gang (Job third) wants 3 cpu, and quota q has 3 of 4 in use",
        "Places 7 to 9 of 9 in the queue; ahead of it under the same quotas: Job first (Fits), Job second (ExceedsQuota)",
        "Quota q lacks 2 cpu; in use by: Job/first (3 in 3 pods, about to be released)",
        "Must finish first: Job/first, or others that hold as much as it lacks; what that frees is offered first to Job second",
        "Remedy: freeing 2 cpu in quota q, or raising that limit to 6",
    ];
    assert_eq!(lines_of(by_jobs(), &objects, Given::default(), "job/third"), expected);
}

#[test]
fn a_deployments_pods_are_folded_by_reason_and_their_shortfall_is_summed() {
    let web = |n| {
        gated(&format!("a/web-x1-{n}"), 400)
            .with(controlled_by("ReplicaSet", "web-x1"))
            .with(labelled("pod-template-hash=x1"))
    };
    let objects = [vec![quota("a/q", pairs("cpu=1"))], (0..5).map(web).collect()].concat();
    let said = lines(&objects, "deploy/web");
    let expected = [
        "2 gated pods (web-x1-0, web-x1-1): Act (Fits): it fits every quota that covers it",
        "3 gated pods (web-x1-2, web-x1-3 and 1 more): Wait (ExceedsQuota): it wants 400m cpu, and quota q has 800m of 1 in use",
        "Places 1 to 5 of 5 in the queue; ahead of it under the same quotas: none",
        "Quota q lacks 200m cpu for the next pod, and 1 for the 3 together; in use by: Deployment/web (800m in 2 pods, about to be released)",
    ];
    assert_eq!(said[..4], expected);
    assert_eq!(lines(&objects, "rs/web-x1"), said);
    assert_eq!([lines(&objects, "deploy/other"), lines(&objects, "job/web")], [[""; 0]; 2]);
}

#[test]
fn a_pod_without_gates_gets_no_explanation() {
    assert_eq!(explained(&gate(), &crowded(), Given::default(), "pod/solo"), "");
}

#[test]
fn a_quota_without_a_decision_says_so() {
    let said = lines(&[quota("a/q", pairs("cpu=1")), terminating("a")], "arq/q");
    assert!(said[0].starts_with("No decision: it covers no active namespace"), "{said:?}");
    assert_eq!(said[1..], ["Remedy: a scope (-n or -A) with one of its namespaces"]);
}

#[test]
fn a_lock_is_explained_by_the_gated_pods_that_it_promises() {
    let objects = [held_lock("a", &["p", "started"]), gated("a/p", 1), running("a/started", 1), gated("a/unnamed", 1)];
    let expected = [
        "Act (Unlocked): the lock was held, and no pod stays promised",
        "Gated pods that it promises quota to: p",
        "Remedy: a pass takes it to release pods, and clears it once no pod stays promised",
    ];
    assert_eq!(lines(&objects, "aaqjqc/aaqjqc"), expected);
}

#[test]
fn a_pod_has_a_row_for_each_excess_and_a_quota_for_each_key() {
    let objects = [
        quota("a/q", pairs("cpu=2 memory=0 pods=2")),
        running("a/busy", 600),
        gated("a/first", 400).with(priority(5)),
        gated("a/second", 1500).with(priority(-1)),
        gated("b/free", 1).with(member_of("solo", 1)),
    ];
    let expected: [&[&str]; 4] = [
        &["1|5||"],
        &["2||solo|"],
        &["3|-1||q|cpu|1500m|1|2", "3|-1||q|pods|1|2|2"],
        &[
            "cpu|2|███░░░░░░░ 600m|█████░░░░░ 1",
            "memory|0|██████████ 0|██████████ 0",
            "pods|2|█████░░░░░ 1|██████████ 2",
        ],
    ];
    assert_eq!(Vec::from_iter(plan(&gate(), &objects)[..4].iter().map(rows)), expected);
    let headings = gate().outline().tables.iter().map(|table| [&[table.subject], table.columns].concat().join(" "));
    let expected =
        ["POD PLACE PRIORITY GANG QUOTA RESOURCE WANTED USED LIMIT", "QUOTA RESOURCE LIMIT BEFORE AFTER", "LOCK"];
    assert_eq!(Vec::from_iter(headings), expected);
}

#[test]
fn a_pod_behind_another_shows_the_closed_quota() {
    let objects = [quota("a/q", pairs("cpu=1")), running("a/busy", 500), gated("a/big", 600), gated("a/p", 1)];
    assert_eq!(rows(&plan(&strict(), &objects)[1]), ["2|||q"]);
}
