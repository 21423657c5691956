//! `explain` judges the queue of all namespaces, as far as it may read.

use super::explain::lines_of;
use super::*;
use crate::plan::Scope;

/// `a/first` takes the shared quota before `b/p`.
fn two_teams(more: &[Value]) -> Vec<Value> {
    let quotas = [cluster_quota("all", pairs("cpu=1")), quota("b/q", pairs("cpu=1"))];
    [&quotas[..], &[gated("a/first", 700), gated("b/p", 400)], more].concat()
}

fn asked_in_b(more: &[Value]) -> Vec<String> {
    lines_of(gate(), &two_teams(more), only("b"), "pod/p")
}

#[test]
fn a_namespace_only_says_where_the_pod_is() {
    let said = asked_in_b(&[]);
    assert_eq!(said[1], "Place 2 of 2 in the queue; ahead of it under the same quotas: a/first (Fits)");
    assert_eq!(said, lines_of(gate(), &two_teams(&[]), Given::default(), "pod/p"));
    assert_eq!(lines_of(gate(), &two_teams(&[]), only("b"), "pod/first"), [""; 0]);
}

#[test]
fn faults_in_other_namespaces_do_not_fail_the_answer() {
    let faults = [
        quota("c/q", pairs("cpu=-1 pod=1")),
        gated("d/bad", 1).with(asking("cpu=lots", "")),
        gated("d/odd", 1).with(member_of("g", 0)),
    ];
    let planned =
        try_plan(&Gate { explained: Some(vec!["pod".into()]), ..gate() }, &two_teams(&faults), only("b")).unwrap();
    assert_eq!([planned.errors, planned.warnings], [[""; 0]; 2]);
}

#[test]
fn with_only_namespace_rights_it_answers_and_says_what_it_could_not_see() {
    let local = ["Pod", "ApplicationAwareResourceQuota", "AAQJobQueueConfig"].map(|kind| forbidden(kind, Some("b")));
    let global = ["ApplicationAwareClusterResourceQuota", "AAQ", "Namespace"].map(|kind| forbidden(kind, None));
    let said = asked_in_b(&[local.clone(), global.clone()].concat());
    let expected = [
        "Act (Fits): no quota that could be listed holds it back",
        "Place 1 of 1 in the queue; ahead of it under the same quotas: none",
        "Could not be listed, and may change the answer: the queue outside b, cluster quotas, AAQ's settings",
    ];
    assert_eq!(said[..3], expected);
    assert_says(&said[3], &["ExceedsQuota event"]);

    let full = asked_in_b(&[&local[..], &global, &[running("b/busy", 900)]].concat());
    assert_eq!(full[2], "Quota q lacks 300m cpu; in use by: Pod/busy (900m in 1 pod)");
    let blind = asked_in_b(&[forbidden("ApplicationAwareResourceQuota", None)]);
    assert_says(&blind.concat(), &["the queue outside b, namespace quotas"]);
}

#[test]
fn where_no_pod_is_gated_nothing_else_is_read() {
    let gate = Gate { explained: Some(vec!["deploy".into()]), ..gate() };
    let scope = Scope { namespace: Some("c".into()), ..Scope::default() };
    let read = snapshot(&gate, &scope, &two_teams(&[running("c/web", 1)])).unwrap();
    assert_eq!(Vec::from_iter(read.answers().map(|(query, _)| query.to_string())), ["pods in namespace c"]);
}
