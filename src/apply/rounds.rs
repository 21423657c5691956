//! Joins the decisions of several rounds into one report with one decision per subject.

use std::collections::{BTreeSet, HashMap};

use crate::model::Key;
use crate::plan::{Action, ActionResult, Decision, Group};

pub const MOST_ROUNDS: u32 = 5;

pub struct Rounds {
    pub current: Vec<Decision>,
    /// Decisions that a later round replaced, oldest first.
    replaced: Vec<Decision>,
}

impl Rounds {
    pub fn new(first: Vec<Decision>) -> Self {
        Self { current: first, replaced: Vec::new() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Decision> {
        self.replaced.iter().chain(&self.current)
    }

    /// Takes in what was decided again for the groups in `focus`.
    pub fn replace(&mut self, focus: &BTreeSet<Group>, fresh: Vec<Decision>) {
        let subjects: BTreeSet<Key> = fresh.iter().map(|decision| decision.subject.key()).collect();
        // The fresh decisions fill the old ones' places in their own order, on which their writes depend.
        let mut fresh = fresh.into_iter();
        for decision in &mut self.current {
            if subjects.contains(&decision.subject.key()) {
                self.replaced.extend(fresh.next().map(|next| std::mem::replace(decision, next)));
            } else if !decision.actions.is_empty()
                && decision.effective_groups().iter().any(|group| focus.contains(group))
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
        let mut rounds = Rounds::new(first);
        rounds
            .replace(&focus, vec![decision("redone", &[("status", ActionResult::Applied)]), decision("settled", &[])]);
        let report = rounds.finish();
        assert_eq!(
            report.iter().map(results).collect::<Vec<_>>(),
            [vec!["Applied", "Applied"], vec!["Stale"], vec!["Stale"]]
        );
    }
}
