//! Rounds are few. A subject, workload or namespace whose changes always fail would use them all up,
//! so it stands aside while others wait for a place.

use std::collections::{HashMap, HashSet};

use crate::model::{Key, Text};
use crate::plan::{Action, ActionResult, Decision, Group};

/// One failure may be the subject's own.
const FAILURES_THAT_SHOW_A_PATTERN: usize = 2;

pub fn was_rejected(decision: &Decision) -> bool {
    let is_rejected = |action: &Action| matches!(action.result, Some(ActionResult::Rejected(_))) && !action.is_spent();
    decision.counted && decision.own_actions().any(is_rejected)
}

fn was_barred(decision: &Decision) -> bool {
    decision.actions.iter().any(|action| matches!(action.result, Some(ActionResult::Barred(_))))
}

/// Those that were barred, with the rest of their bundles.
pub fn called_off(so_far: &[&Decision]) -> Vec<Decision> {
    let bundle_of = |decision: &Decision| Some((decision.first_group(), decision.actions.last()?.bundle?));
    let bundles: HashSet<(Group, Text)> =
        so_far.iter().filter(|decision| was_barred(decision)).filter_map(|decision| bundle_of(decision)).collect();
    let is_off =
        |decision: &Decision| was_barred(decision) || bundle_of(decision).is_some_and(|it| bundles.contains(&it));
    so_far.iter().copied().filter(|decision| is_off(decision)).cloned().collect()
}

/// Those of `waiting` in a group whose changes are all barred. Each further try would invite another actor to make a
/// change, and could leave no round to take that back.
pub fn shut_out(so_far: &[&Decision], waiting: &[&Decision]) -> HashSet<Key> {
    let failing = failing(so_far, Decision::first_group, was_barred);
    let shut_out = waiting.iter().filter(|decision| failing.contains(&decision.first_group()));
    shut_out.map(|decision| decision.subject.key()).collect()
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
    let deferred = among_kin(so_far, waiting, by_namespace);
    if deferred.is_empty() { among_kin(so_far, waiting, Decision::first_group) } else { deferred }
}

fn among_kin(so_far: &[&Decision], waiting: &[&Decision], kin: impl Fn(&Decision) -> Group) -> HashSet<Key> {
    let is_refused = |action: &Action| matches!(action.result, Some(ActionResult::Refused(_)));
    let failing = failing(so_far, &kin, |decision| was_rejected(decision) || decision.own_actions().any(is_refused));
    let (suspect, others): (Vec<&Decision>, Vec<&Decision>) =
        waiting.iter().partition(|decision| failing.contains(&kin(decision)));
    if !others.iter().any(|decision| decision.is_held_by_a_limit()) {
        return HashSet::new();
    }
    suspect.iter().map(|decision| decision.subject.key()).collect()
}

/// The kin among which several changes have failed, and none has worked.
fn failing(
    so_far: &[&Decision],
    kin: impl Fn(&Decision) -> Group,
    has_failed: impl Fn(&Decision) -> bool,
) -> HashSet<Group> {
    let (mut failures, mut working) = (HashMap::<Group, usize>::new(), HashSet::new());
    for decision in so_far.iter().filter(|decision| decision.counted) {
        if has_failed(decision) {
            *failures.entry(kin(decision)).or_default() += 1;
        } else if decision.own_actions().any(Action::was_applied) {
            working.insert(kin(decision));
        }
    }
    failures.retain(|group, number| *number >= FAILURES_THAT_SHOW_A_PATTERN && !working.contains(group));
    failures.into_keys().collect()
}
