//! The pending pods, each in its turn.

use std::collections::HashSet;

use super::Place;
use super::placement::{self, PodReason};
use crate::model::pod::POD;
use crate::model::words::{count, some_of};
use crate::model::{Handle, Key};
use crate::plan::{Planner, Scope, Snapshot};
use crate::scheduling::{Scheduler, Subject};

pub struct Queued {
    pub subject: Subject,
    /// Otherwise it only takes its node, ahead of the pods that are rehearsed.
    pub is_in_scope: bool,
}

/// The pending pods that get a turn.
pub fn take(place: &Place, snapshot: &Snapshot, scope: &Scope, scheduler: &mut Scheduler<'_>) -> Vec<Queued> {
    let made = &snapshot.imagined.made;
    let given: HashSet<Key> = snapshot.imagined.given.iter().map(Handle::key).collect();
    let queued = |subject: Subject| {
        let (meta, key) = (&subject.pod.metadata, POD.key(&subject.pod.metadata));
        let is_named = !place.is_namespace_given && (made.contains(&key) || given.contains(&key));
        let is_in_scope = (is_named || scope.has_namespace(meta.namespace)) && scope.selector.matches(&meta.labels);
        (is_in_scope || !made.is_empty()).then_some(Queued { subject, is_in_scope })
    };
    std::mem::take(&mut scheduler.pending).into_iter().filter_map(queued).collect()
}

/// Returns the answer.
pub fn decide(place: &Place, snapshot: &Snapshot, scheduler: &mut Scheduler<'_>, planner: &mut Planner<'_>) -> String {
    let all_pending = scheduler.pending.len();
    for Queued { subject, is_in_scope } in take(place, snapshot, planner.scope, scheduler) {
        let ruling = scheduler.place(&subject);
        if is_in_scope {
            planner.push(placement::decision(&scheduler.index, &subject, ruling, place.per_node, None));
        }
    }
    let with = |reason: PodReason| planner.decisions.iter().filter(|it| it.reason() == Some(reason)).count();
    let parts = [
        (with(PodReason::Fits), "would be placed"),
        (with(PodReason::Unschedulable), "would stay Pending"),
        (with(PodReason::Gated), "gated"),
        (with(PodReason::NotModelled), "not modelled"),
        (with(PodReason::OtherScheduler), "of another scheduler"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0).map(|(number, words)| format!("{number} {words}"));
    let answer = match planner.decisions.len() {
        0 if all_pending == 0 => "No pod is pending.".to_owned(),
        0 => "No pod in scope is pending.".to_owned(),
        pods => format!("Of {}: {}.", count(pods, "pod"), some_of(parts, 5)),
    };
    match all_pending - planner.decisions.len() {
        0 => answer,
        others => format!("{answer} Out of scope: {} (see -A).", count(others, "pending pod")),
    }
}
