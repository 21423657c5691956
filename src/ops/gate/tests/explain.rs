//! What `explain` and the tables say.

use super::*;
use crate::plan::Pass;

fn lines(objects: &[Value], about: &str) -> Vec<String> {
    explained(&gate(), objects, Given::default(), about).lines().map(str::to_owned).collect()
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
         Pod/first (150m in 1 pod), Pod/solo (50m in 1 pod)",
        "Remedy: freeing 100m cpu in quota q, or raising that limit to 1100m",
    ];
    assert_eq!(lines(&crowded(), "pod/p"), expected);
}

#[test]
fn a_quota_is_explained_by_its_holders_and_the_pods_that_wait_for_it() {
    let expected = [
        "Act (StatusChanged): its status is brought up to date",
        "cpu: 550m of 1 now, 800m after the pass; by: Job/batch (300m in 1 pod), Deployment/web (200m in 2 pods), \
         Pod/first (150m in 1 pod), Pod/later (100m in 1 pod), Pod/solo (50m in 1 pod)",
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
    assert_eq!(pod[2], "Quota all lacks 100m cpu; in use by: Pod/first in a (700m in 1 pod)");
    assert_eq!(lines(&objects, "acrq/all")[2], "Pods that wait for it: b/p");
}

#[test]
fn a_promised_pod_holds_quota_once_and_never_against_itself() {
    let (promised, full) = (held_lock("a", &["p"]), quota("a/q", pairs("cpu=1")));
    let objects = |busy| [full.clone(), promised.clone(), running("a/busy", busy), gated("a/p", 600)];
    assert_eq!(lines(&objects(500), "pod/p")[2], "Quota q lacks 100m cpu; in use by: Pod/busy (500m in 1 pod)");
    let expected = "cpu: 700m of 1 now, 700m after the pass; by: Pod/p (600m in 1 pod), Pod/busy (100m in 1 pod)";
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
