//! Says what the input lacks, where that changes the answer.

use strsim::damerau_levenshtein;
use tracing::warn;

use super::Session;
use crate::model::Kind;
use crate::model::budget::BUDGET;
use crate::model::node::NODE;
use crate::model::pod::POD;
use crate::plan::{Change, Decision, Listing, Outline, Pass, Scope, Snapshot};
use crate::source::{Origin, cluster};

/// Warnings about kinds that the pass read, and that were left out of a dump.
pub fn of_kinds(session: &Session, pass: &dyn Pass, snapshot: &Snapshot, decisions: &[Decision]) -> Vec<String> {
    let Origin::Files(files) = &session.source.origin else { return Vec::new() };
    let is_lacking = |kind: &'static Kind| {
        let mut answers =
            snapshot.answers().filter(|(query, _)| query.kind == kind && query.member.is_empty()).peekable();
        let is_empty = |listing: &Listing| matches!(listing, Listing::Found(_, objects) if objects.is_empty());
        files.lack(kind) && answers.peek().is_some() && answers.all(|(_, listing)| is_empty(listing))
    };
    let evicts = decisions.iter().flat_map(|it| &it.actions).any(|action| matches!(action.change, Change::Evict));
    let rehearses_evictions =
        !pass.writes() && pass.access().iter().any(|access| access.kind == BUDGET.kind() && !access.dispensable);
    let mut warnings = Vec::new();
    if is_lacking(&NODE) && snapshot.cluster().all(&POD).next().is_some() {
        warnings
            .push("the files hold pods but no Nodes, so where a pod has room is unknown; dump `nodes` too".to_owned());
    }
    if is_lacking(&BUDGET) && (evicts || rehearses_evictions && !decisions.is_empty()) {
        warnings.push(
            "the files hold no PodDisruptionBudgets, so none holds an eviction back; if the cluster has some, dump `pdb` too"
                .to_owned(),
        );
    }
    warnings
}

/// For a plan in which nothing acts or waits.
pub fn what_was_looked_at(session: &Session, outline: &Outline) -> String {
    let Scope { namespace, selector, .. } = &session.scope;
    let labelled = if selector.is_empty() { String::new() } else { format!(" with the labels {}", selector.text) };
    let (source, has_other_namespaces) = match &session.source.origin {
        Origin::Cluster(api) => (api.destination().without_address(), true),
        Origin::Files(files) => {
            let is_whole = files.snapshot.as_ref().is_none_or(|header| header.scope.namespace.is_none());
            ("the files".to_owned(), is_whole && files.namespaces().iter().any(|other| Some(*other) != *namespace))
        }
    };
    let (place, advice) = match namespace {
        _ if !outline.is_namespaced => (source, ""),
        None => (format!("all namespaces of {source}"), ""),
        Some(namespace) => {
            (format!("namespace {namespace} of {source}"), if has_other_namespaces { "; -A looks in all" } else { "" })
        }
    };
    format!("Looked for {}{labelled} in {place}{advice}.", outline.subjects)
}

/// For an empty result, which a misspelt namespace would give.
pub async fn warn_of_unknown_namespace(session: &Session, snapshot: &Snapshot) {
    let Some(namespace) = session.scope.namespace else { return };
    let is_asked_about = snapshot.answers().any(|(query, _)| query.kind.namespaced);
    let mut objects = snapshot.by_kind().filter(|(member, ..)| member.is_empty()).flat_map(|(.., objects)| objects);
    if !is_asked_about || objects.any(|object| object.meta().namespace == namespace) {
        return;
    }
    match &session.source.origin {
        Origin::Cluster(api) => {
            if cluster::lacks_namespace(api, &namespace).await {
                warn!("the namespace {namespace} does not exist");
            }
        }
        Origin::Files(files) if files.snapshot.as_ref().is_some_and(|header| header.scope.namespace.is_some()) => {}
        Origin::Files(files) => {
            let known = files.namespaces();
            let nearest = known.iter().min_by_key(|known| damerau_levenshtein(known, &namespace));
            if let Some(nearest) = nearest.filter(|nearest| **nearest != namespace) {
                warn!("the files hold nothing relevant in the namespace {namespace}; the nearest is {nearest}");
            }
        }
    }
}
