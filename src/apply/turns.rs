//! Rounds are few. A subject, workload or namespace whose changes always fail would use them all up,
//! so it stands aside while others wait for a place.

use std::collections::{HashMap, HashSet};

use crate::model::Key;
use crate::plan::{Action, ActionResult, Decision, Group};

/// One failure may be the subject's own.
const FAILURES_THAT_SHOW_A_PATTERN: usize = 2;

pub fn was_rejected(decision: &Decision) -> bool {
    let is_rejected = |action: &Action| matches!(action.result, Some(ActionResult::Rejected(_))) && !action.is_spent();
    decision.counted && decision.own_actions().any(is_rejected)
}

pub fn met_a_conflict(decision: &Decision) -> bool {
    decision.own_actions().any(|action| matches!(action.result, Some(ActionResult::Conflict(_))))
}

/// The subjects that have met this many conflicts, if others wait for their place.
pub fn stubborn(replaced: &[Decision], current: &[Decision], conflicts: usize) -> HashSet<Key> {
    if !current.iter().any(Decision::is_held_by_a_limit) {
        return HashSet::new();
    }
    let mut met = HashMap::<Key, usize>::new();
    for decision in replaced.iter().chain(current).filter(|decision| decision.counted && met_a_conflict(decision)) {
        *met.entry(decision.subject.key()).or_default() += 1;
    }
    met.into_iter().filter(|(_, number)| *number >= conflicts).map(|(key, _)| key).collect()
}

/// Those of `waiting` that should let others go first, going by all decisions `so_far`.
pub fn to_defer(so_far: &[&Decision], waiting: &[&Decision]) -> HashSet<Key> {
    let by_namespace = |decision: &Decision| Group::whole(decision.subject.meta().namespace);
    let by_group = |decision: &Decision| decision.effective_groups()[0];
    let deferred = among_kin(so_far, waiting, by_namespace);
    if deferred.is_empty() { among_kin(so_far, waiting, by_group) } else { deferred }
}

fn among_kin(so_far: &[&Decision], waiting: &[&Decision], kin: impl Fn(&Decision) -> Group) -> HashSet<Key> {
    let (mut failures, mut working) = (HashMap::<Group, usize>::new(), HashSet::new());
    for decision in so_far.iter().filter(|decision| decision.counted) {
        let is_refused = |action: &Action| matches!(action.result, Some(ActionResult::Refused(_)));
        if was_rejected(decision) || decision.own_actions().any(is_refused) {
            *failures.entry(kin(decision)).or_default() += 1;
        } else if decision.own_actions().any(Action::was_applied) {
            working.insert(kin(decision));
        }
    }
    failures.retain(|group, number| *number >= FAILURES_THAT_SHOW_A_PATTERN && !working.contains(group));
    let (suspect, others): (Vec<&Decision>, Vec<&Decision>) =
        waiting.iter().partition(|decision| failures.contains_key(&kin(decision)));
    if !others.iter().any(|decision| decision.is_held_by_a_limit()) {
        return HashSet::new();
    }
    suspect.iter().map(|decision| decision.subject.key()).collect()
}
