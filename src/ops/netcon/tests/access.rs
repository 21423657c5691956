//! What each pass declares that it reads and writes.

use super::*;
use crate::plan::{Reach, Reader};

/// `verb resource where` for each permission, sorted.
fn declared(reader: &dyn Reader) -> Vec<String> {
    let mut lines = Vec::new();
    for access in reader.access() {
        let place = match access.reach {
            Reach::Scope => "in scope".to_owned(),
            Reach::Namespace(namespace) => format!("in {namespace}"),
            other => format!("{other:?}").to_lowercase(),
        };
        let need = if access.optional { ", if needed" } else { "" };
        lines.extend(access.verbs.iter().map(|verb| format!("{verb} {} {place}{need}", access.role_resource())));
    }
    lines.sort();
    lines
}

/// Exactly these, apart from any further `get`.
#[track_caller]
fn assert_declares(reader: &dyn Reader, expected: &[&str]) {
    let mut lines = declared(reader);
    lines.retain(|line| !line.starts_with("get ") || expected.contains(&line.as_str()));
    assert_eq!(lines, expected);
}

#[test]
fn scores_patches_environments_and_their_status() {
    let expected = [
        "create events in scope",
        "get problemenvironments in scope",
        "list problemenvironments in scope",
        "list workers everywhere",
        "patch problemenvironments in scope",
        "patch problemenvironments/status in scope",
    ];
    assert_declares(&scores(SCORING), &expected);
}

#[test]
fn scores_for_nodes_only_reads_and_cannot_do_without_the_metrics_api() {
    let pass = node_scores(SCORING);
    assert_declares(&pass, &["list nodes everywhere"; 2]);
    assert_eq!(Vec::from_iter(pass.access().iter().map(|access| access.kind.name)), ["Node", "NodeMetrics"]);
}

#[test]
fn problems_creates_and_deletes_environments_whatever_max_deletes_says() {
    let expected = [
        "create problemenvironments in scope",
        "delete problemenvironments in scope",
        "get problems in scope",
        "list problemenvironments in scope",
        "list problems in scope",
        "patch problems/status in scope",
        "update problems/finalizers in scope, if needed",
    ];
    for max_deletes in [None, Some(1)] {
        assert_declares(&problems(max_deletes), &expected);
    }
}

#[test]
fn workers_reads_leases_in_the_lease_namespace_and_sends_events_to_default() {
    let expected = [
        "create events in default",
        "get workers everywhere",
        "list leases in ops",
        "list workers everywhere",
        "patch workers/status everywhere",
    ];
    assert_declares(&workers("ops"), &expected);
}

#[test]
fn metrics_only_reads_and_counts_environments_in_all_namespaces() {
    let expected = ["list problemenvironments everywhere", "list problems in scope", "list workers everywhere"];
    assert_declares(&exporter(), &expected);
}
