//! Says what the next round must decide again, and joins the rounds into one report with one
//! decision per subject.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::turns;
use crate::model::Key;
use crate::plan::{Action, ActionResult, Change, Decision, Earlier, Group, Outcome, Role};

pub const MOST_ROUNDS: u32 = 5;

pub struct Rounds {
    pub current: Vec<Decision>,
    /// Decisions that a later round replaced, oldest first.
    replaced: Vec<Decision>,
    /// Subjects whose decision stands, whatever a later round would say.
    settled: HashSet<Key>,
    /// A server dry run leaves the cluster as it was, so each of its rounds decides everything anew.
    server_dry_run: bool,
}

pub struct NextRound {
    /// `None` for all groups.
    pub focus: Option<BTreeSet<Group>>,
    pub earlier: Earlier,
}

impl Rounds {
    pub fn new(first: Vec<Decision>, server_dry_run: bool) -> Self {
        Self { current: first, replaced: Vec::new(), settled: HashSet::new(), server_dry_run }
    }

    /// Another round is due for the groups that met a conflict, and for the subjects that wait, if
    /// a change that was not made has left them a place or capacity.
    pub fn next(&mut self, conflicted: BTreeSet<Group>) -> Option<NextRound> {
        let closed: HashSet<Group> = self
            .current
            .iter()
            .filter(|decision| closes_its_group(decision))
            .flat_map(Decision::effective_groups)
            .collect();
        let frees_a_place = self.settle(&closed);
        let is_settled = |decision: &Decision| self.settled.contains(&decision.subject.key());
        let waits =
            |decision: &&Decision| (decision.outcome() == Outcome::Wait || decision.capped) && !is_settled(decision);
        let waiting: Vec<&Decision> = self.current.iter().filter(waits).collect();

        let mut focus = conflicted;
        if frees_a_place && !waiting.is_empty() {
            // A settled subject's group may have to take back what it set aside for it.
            let settled = self.current.iter().filter(|decision| is_settled(decision));
            focus.extend(waiting.iter().copied().chain(settled).flat_map(Decision::effective_groups));
        }
        focus.retain(|group| !closed.contains(group));
        if focus.is_empty() {
            return None;
        }
        let all = || self.replaced.iter().chain(&self.current);
        let stands = |decision: &&Decision| {
            decision.actions.iter().any(Action::is_spent) && (!self.server_dry_run || is_settled(decision))
        };
        let rejected = self.current.iter().filter(|decision| turns::was_rejected(decision));
        let listed = self.current.iter().filter(|decision| decision.outcome() != Outcome::Skip);
        let so_far = Vec::from_iter(all());
        let earlier = Earlier {
            listed: Some(listed.map(|decision| decision.subject.key()).collect()),
            changes: all().filter(stands).cloned().collect(),
            settled: self.settled.clone(),
            rejected: rejected.map(|decision| decision.subject.key()).collect(),
            called_off: turns::called_off(&so_far),
            deferred: &turns::to_defer(&so_far, &waiting) | &turns::shut_out(&so_far, &waiting),
        };
        Some(NextRound { focus: if self.server_dry_run { None } else { Some(focus) }, earlier })
    }

    /// Returns whether some subject that is settled only now has a change that used nothing up.
    fn settle(&mut self, closed: &HashSet<Group>) -> bool {
        let mut frees_a_place = false;
        let stubborn = turns::stubborn(&self.replaced, &self.current, MOST_ROUNDS as usize - 1);
        for decision in &self.current {
            let is_closed =
                !closed.is_empty() && decision.effective_groups().iter().all(|group| closed.contains(group));
            let key = decision.subject.key();
            if (is_closed || has_ended_badly(decision) || stubborn.contains(&key)) && self.settled.insert(key) {
                // After any other failure, the server is in no state for more.
                let is_unmade =
                    |action: &Action| !action.is_spent() && !matches!(action.result, Some(ActionResult::Failed(_)));
                frees_a_place |= decision.counted && decision.own_actions().any(is_unmade);
            }
        }
        frees_a_place
    }

    /// Takes in what was decided again for the groups in `focus`.
    pub fn replace(&mut self, focus: Option<&BTreeSet<Group>>, mut fresh: Vec<Decision>) {
        fresh.retain(|decision| !self.settled.contains(&decision.subject.key()));
        let subjects: HashSet<Key> = fresh.iter().map(|decision| decision.subject.key()).collect();
        // The fresh decisions fill the old ones' places in their own order, on which their writes depend.
        let mut fresh = fresh.into_iter();
        for decision in &mut self.current {
            let key = decision.subject.key();
            if subjects.contains(&key)
                && let Some(next) = fresh.next()
            {
                let mut old = std::mem::replace(decision, next);
                if self.server_dry_run {
                    old.actions.retain(|action| !action.was_applied());
                }
                if !old.actions.is_empty() {
                    self.replaced.push(old);
                }
            } else if !decision.actions.is_empty()
                && !self.settled.contains(&key)
                && focus.is_none_or(|focus| decision.effective_groups().iter().any(|group| focus.contains(group)))
            {
                decision.actions.iter_mut().for_each(drop_if_unmade);
            }
        }
        self.current.extend(fresh);
    }

    /// The last decisions, each with what earlier rounds did or dropped before its own actions.
    pub fn finish(mut self) -> Vec<Decision> {
        let mut earlier: HashMap<Key, Vec<Action>> = HashMap::new();
        for mut decision in self.replaced {
            let actions = earlier.entry(decision.subject.key()).or_default();
            supersede(actions, std::mem::take(&mut decision.actions));
        }
        for decision in &mut self.current {
            if let Some(mut actions) = earlier.remove(&decision.subject.key()) {
                supersede(&mut actions, std::mem::take(&mut decision.actions));
                decision.actions = actions;
            }
        }
        self.current
    }
}

/// Whether the server had its last word on a change, and it was not yes.
fn has_ended_badly(decision: &Decision) -> bool {
    let mut results = decision.own_actions().filter_map(|action| action.result.as_ref());
    decision.counted
        && results.any(|result| result.is_refusal() || result.is_failure())
        && !turns::met_a_conflict(decision)
}

/// Whether nothing more may be tried in the decision's group during this pass.
fn closes_its_group(decision: &Decision) -> bool {
    decision.actions.iter().any(|action| match action.result {
        Some(ActionResult::Denied(_)) => true,
        // Planning again could repeat a create that was made but is not yet visible.
        Some(ActionResult::Failed(_)) if action.change == Change::Create && action.in_doubt => true,
        Some(ActionResult::Failed(_) | ActionResult::Rejected(_)) => action.role == Role::Prerequisite,
        _ => false,
    })
}

fn supersede(earlier: &mut Vec<Action>, later: Vec<Action>) {
    earlier.retain(|action| action.was_applied() || !later.iter().any(|again| again.corresponds_to(action)));
    earlier.iter_mut().for_each(drop_if_unmade);
    earlier.extend(later);
}

fn drop_if_unmade(action: &mut Action) {
    if matches!(action.result, Some(ActionResult::Conflict(_) | ActionResult::NotTried(_))) {
        action.result =
            Some(ActionResult::Stale("the cluster changed, and planning again dropped this action".to_owned()));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::pod::POD;
    use crate::plan::reasons;

    reasons! { enum Any { Test: Act } }

    fn decision(name: &str, results: &[(&'static str, ActionResult)]) -> Decision {
        let subject = POD.named("shop".into(), name, "");
        let actions = results.iter().map(|(subresource, result)| {
            let mut action = Action::patch(&subject, json!({})).on(subresource);
            action.result = Some(result.clone());
            action
        });
        Decision::new(subject.clone(), Any::Test, "").with_actions(actions.collect())
    }

    fn results(decision: &Decision) -> Vec<&str> {
        decision.actions.iter().map(|action| action.result.as_ref().unwrap().name()).collect()
    }

    #[test]
    fn keeps_what_was_applied_and_marks_what_was_dropped() {
        let conflict = || ActionResult::Conflict(String::new());
        let first = vec![
            decision("redone", &[("spec", ActionResult::Applied), ("status", conflict())]),
            decision("settled", &[("status", conflict())]),
            decision("gone", &[("status", conflict())]),
        ];
        let focus = first.iter().flat_map(Decision::effective_groups).collect();
        let mut rounds = Rounds::new(first, false);
        rounds.replace(
            Some(&focus),
            vec![decision("redone", &[("status", ActionResult::Applied)]), decision("settled", &[])],
        );
        let report = rounds.finish();
        assert_eq!(
            report.iter().map(results).collect::<Vec<_>>(),
            [vec!["Applied", "Applied"], vec!["Stale"], vec!["Stale"]]
        );
    }
}
