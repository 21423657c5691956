//! How much `explain` reads. It judges the queue of all namespaces where it may, and says what it could not see.

use super::Gate;
use super::kinds::{AAQ, CLUSTER_QUOTA, LOCK, QUOTA};
use super::kubevirt::{KUBEVIRT, MIGRATION, VMI};
use crate::model::Kind;
use crate::model::lease::LEASE;
use crate::model::node::NAMESPACE;
use crate::model::pod::POD;
use crate::model::workload::JOB;
use crate::plan::{Access, Query, Reach, Scope, Snapshot};

fn whole_queue() -> [Query; 3] {
    [LOCK.kind(), QUOTA.kind(), POD.kind()].map(Query::all)
}

pub fn widened(access: Access) -> Access {
    access.reach(Reach::Everywhere).added_later()
}

/// The reads that come before the pass's own, and whether those are due. Most questions are about pods that no gate
/// holds, and must not cost a list of all the others.
pub fn first_reads(gate: &Gate, have: &Snapshot, asked: &Scope) -> (Vec<Query>, bool) {
    let mut queries = vec![asked.list(&POD)];
    let words = || gate.explained.iter().flatten();
    let is_about_its_kinds =
        [QUOTA.kind(), CLUSTER_QUOTA.kind(), LOCK.kind()].iter().any(|kind| words().any(|word| kind.answers_to(word)));
    if !is_about_its_kinds && !have.cluster().all(&POD).any(|pod| gate.holds(&pod)) {
        return (queries, false);
    }
    queries.extend(whole_queue().into_iter().filter(|query| *query != asked.list(&POD)));
    let are_answered = have.has_all(&queries);
    (queries, are_answered)
}

/// The scope that is judged, for the one that was asked for.
pub fn horizon(gate: &Gate, have: &Snapshot, asked: &Scope) -> Scope {
    let is_seen = |query: &Query| have.answer(query).is_some() && !have.lacks(query);
    let is_whole = gate.explained.is_some() && whole_queue().iter().all(is_seen);
    Scope { namespace: asked.namespace.filter(|_| !is_whole), ..asked.clone() }
}

/// Whether a quota may hold a pod back unnoticed.
pub fn misses_quotas(have: &Snapshot, scope: &Scope) -> bool {
    have.lacks(&scope.list(&QUOTA)) || have.lacks(&Query::all(&CLUSTER_QUOTA))
}

/// What could not be read, in words.
pub fn unseen(gate: &Gate, have: &Snapshot, scope: &Scope) -> Vec<String> {
    let lacks_any = |kind: &Kind| have.answers().any(|(query, _)| query.kind == kind && have.lacks(query));
    let is_elsewhere = whole_queue().iter().any(|query| have.lacks(query));
    let outside = scope.namespace.filter(|_| is_elsewhere).map(|namespace| format!("the queue outside {namespace}"));
    let others = [
        (have.lacks(&scope.list(&POD)), "pods"),
        (have.lacks(&scope.list(&QUOTA)), "namespace quotas"),
        (have.lacks(&scope.list(&LOCK)), "locks"),
        (lacks_any(&CLUSTER_QUOTA), "cluster quotas"),
        (
            lacks_any(&NAMESPACE) && have.cluster().all(&CLUSTER_QUOTA).next().is_some(),
            "which namespaces share a quota",
        ),
        (lacks_any(&AAQ), "AAQ's settings"),
        (lacks_any(&LEASE), "whether AAQ's controller runs"),
        (lacks_any(&JOB) && gate.whole_jobs, "Jobs"),
        ([VMI.kind(), MIGRATION.kind(), KUBEVIRT.kind()].into_iter().any(lacks_any), "virtual machines"),
    ];
    let others = others.into_iter().filter(|(is_unseen, _)| *is_unseen).map(|(_, words)| words.to_owned());
    outside.into_iter().chain(others).collect()
}
