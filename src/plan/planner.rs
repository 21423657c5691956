//! Collects a pass's decisions, and is the one gatekeeper that says whether a change may be made.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::approval::Approval;
use super::{Action, Appendix, Conclusion, Decision, Held, Limit, Scope};
use crate::model::words::count;
use crate::model::{Handle, Key, Time};

#[derive(Clone, Default)]
pub struct Limits {
    pub max_changes: Option<usize>,
    pub approval: Option<Approval>,
}

/// What the earlier rounds of a pass mean for the next.
#[derive(Default)]
pub struct Earlier {
    /// The decisions with a spent action. The cluster may not show all their effects yet.
    pub changes: Vec<Decision>,
    /// Subjects whose last decision stands, so that nothing more is tried for them.
    pub settled: HashSet<Key>,
    /// Those of them whose change the server rejected, so that nobody has made it or will.
    pub rejected: HashSet<Key>,
    /// The decisions whose change was barred, or was not tried because of one that was.
    pub called_off: Vec<Decision>,
    /// Subjects that let others go first, because changes like theirs keep failing.
    pub deferred: HashSet<Key>,
    /// The subjects that were to be changed, or waited. `None` in the first round.
    pub listed: Option<HashSet<Key>>,
}

impl Earlier {
    /// The settled subjects' changes that count as made, although the cluster may never show them.
    pub fn unconfirmed(&self) -> impl Iterator<Item = &Decision> {
        self.changes
            .iter()
            .filter(|decision| self.settled.contains(&decision.subject.key()) && decision.has_used_its_place())
    }
}

/// Why a change that the rules want is not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    ChangeLimit(usize),
    Limit(Limit),
    Deferred,
    /// The report shows the earlier decision instead.
    Settled,
    NotApproved,
    Unreadable,
}

impl Hold {
    /// The decision for a subject that is held back from what `wanted` describes.
    pub fn decision(self, subject: Handle, wanted: &str) -> Decision {
        let (reason, why) = match self {
            Self::ChangeLimit(most) => {
                (Held::ChangeLimit, format!("the limit of {} is reached", count(most, "change")))
            }
            Self::Limit(Limit { name, most, .. }) => (Held::ChangeLimit, format!("{name} allows only {most}")),
            Self::Deferred => (Held::ChangeLimit, "changes next to it keep failing, so others go first".to_owned()),
            Self::Settled => (Held::ChangeLimit, "it has had its turn in this pass".to_owned()),
            Self::Unreadable => (Held::Unreadable, "it cannot be read".to_owned()),
            Self::NotApproved => (Held::NotApproved, "the approved plan lacks this change".to_owned()),
        };
        Decision::new(subject, reason, format!("{wanted}, but {why}"))
    }
}

pub struct Planner<'a> {
    pub now: Time,
    pub scope: &'a Scope,
    pub earlier: &'a Earlier,
    pub decisions: Vec<Decision>,
    pub warnings: Vec<String>,
    /// Objects that could not be judged. The pass goes on with the others, and then exits 1.
    pub errors: BTreeSet<String>,
    /// Why members could not be read. With a cluster, the pass then exits 1; with files, these only warn.
    pub misses: Vec<String>,
    /// One line on how the plan could be better. Nothing is wrong with it.
    pub advice: Option<String>,
    /// From a pass that answers a question rather than changing things.
    pub conclusion: Option<Conclusion>,
    pub appendices: Vec<Box<dyn Appendix>>,
    limits: Limits,
    counted: HashSet<Key>,
    used: HashMap<Limit, usize>,
}

impl<'a> Planner<'a> {
    /// What `earlier` rounds spent is already charged to the limits.
    pub fn new(now: Time, scope: &'a Scope, limits: Limits, earlier: &'a Earlier) -> Self {
        let (decisions, warnings, errors, misses, advice, conclusion, appendices, counted, used) = Default::default();
        let mut planner = Self {
            now,
            scope,
            earlier,
            decisions,
            warnings,
            errors,
            misses,
            advice,
            conclusion,
            appendices,
            limits,
            counted,
            used,
        };
        for decision in &earlier.changes {
            if decision.has_used_its_place() {
                planner.counted.insert(decision.subject.key());
            }
            for action in decision.actions.iter().filter(|action| action.is_spent()) {
                planner.charge(action);
                if action.was_applied()
                    && let Some(approval) = &mut planner.limits.approval
                {
                    approval.take(&decision.subject, action);
                }
            }
        }
        planner
    }

    /// Asks for a change, all of it or none. The caller charges its own ledger only on `Ok`.
    pub fn admit(&mut self, subject: &Handle, actions: &[Action]) -> Result<(), Hold> {
        self.admit_together(&[(subject, actions)])
    }

    /// The same for the changes of several subjects.
    pub fn admit_together(&mut self, changes: &[(&Handle, &[Action])]) -> Result<(), Hold> {
        let keys: Vec<Key> = changes.iter().map(|(subject, _)| subject.key()).collect();
        let actions = || changes.iter().flat_map(|(subject, actions)| actions.iter().map(|action| (*subject, action)));
        if changes.iter().any(|(subject, _)| subject.meta().flaw().is_some()) {
            return Err(Hold::Unreadable);
        }
        if keys.iter().any(|key| self.earlier.settled.contains(key)) {
            return Err(Hold::Settled);
        }
        if let Some(approval) = &self.limits.approval
            && !actions().all(|(subject, action)| approval.allows(subject, action))
        {
            return Err(Hold::NotApproved);
        }
        if let Some(limit) = self.first_exceeded(actions().map(|(_, action)| action)) {
            return Err(Hold::Limit(limit));
        }
        let uncounted = keys.iter().filter(|key| !self.counted.contains(key)).count();
        if let Some(most) = self.limits.max_changes
            && uncounted > most.saturating_sub(self.counted.len())
        {
            return Err(Hold::ChangeLimit(most));
        }
        if keys.iter().any(|key| self.earlier.deferred.contains(key)) {
            return Err(Hold::Deferred);
        }
        self.counted.extend(keys);
        actions().for_each(|(_, action)| self.charge(action));
        Ok(())
    }

    pub fn max_changes(&self) -> Option<usize> {
        self.limits.max_changes
    }

    /// How many more actions this limit allows, in this round and all later ones.
    pub fn left(&self, limit: Limit) -> usize {
        limit.most.saturating_sub(self.used.get(&limit).copied().unwrap_or(0))
    }

    fn first_exceeded<'b>(&self, actions: impl Iterator<Item = &'b Action>) -> Option<Limit> {
        let mut wanted: HashMap<Limit, usize> = HashMap::new();
        for limit in actions.flat_map(|action| action.limits.iter().copied()) {
            let number = wanted.entry(limit).or_default();
            *number += 1;
            if *number > self.left(limit) {
                return Some(limit);
            }
        }
        None
    }

    fn charge(&mut self, action: &Action) {
        self.spend(&action.limits);
    }

    /// Takes one from each. An action that is admitted has done so already.
    pub fn spend(&mut self, limits: &[Limit]) {
        limits.iter().for_each(|limit| *self.used.entry(*limit).or_default() += 1);
    }

    /// Of several creates or deletes, those that were approved.
    pub fn approved_part(&mut self, subject: &Handle, mut actions: Vec<Action>) -> Vec<Action> {
        if let Some(approval) = &self.limits.approval {
            let mut left = approval.for_subject(subject);
            actions.retain(|action| left.take(subject, action));
        }
        actions
    }

    /// Whatever the rules made of a subject with a flaw, it waits.
    pub fn push(&mut self, mut decision: Decision) {
        if let Some(unreadable) = Decision::unreadable(&decision.subject, &decision.subject) {
            decision = Decision { groups: decision.groups, ..unreadable };
        }
        if decision.reason() == Some(Held::Unreadable) {
            self.errors.insert(decision.message.to_string());
        }
        decision.counted = !decision.actions.is_empty() && self.counted.contains(&decision.subject.key());
        self.decisions.push(decision);
    }

    /// Records a decision whose actions need admission, or the wait that takes its place.
    pub fn propose(&mut self, decision: Decision) {
        if !decision.actions.is_empty()
            && let Err(hold) = self.admit(&decision.subject, &decision.actions)
        {
            let held = hold.decision(decision.subject, &decision.message);
            return self.push(Decision { facts: decision.facts, groups: decision.groups, ..held });
        }
        self.push(decision);
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::pod::POD;
    use crate::plan::ActionResult;
    use crate::testing::now;

    fn per_node(node: &str) -> Limit {
        Limit { name: "per node", key: node.into(), most: 2 }
    }

    const TOTAL: usize = 3;

    fn total() -> Limit {
        Limit { name: "total", key: "".into(), most: TOTAL }
    }

    fn eviction(name: &str, node: &str) -> Action {
        Action::evict(&POD.named("shop".into(), name, "")).limited_by([total(), per_node(node)])
    }

    fn ask(planner: &mut Planner<'_>, actions: &[Action]) -> Result<(), Hold> {
        planner.admit(&actions[0].target, actions)
    }

    #[test]
    fn a_limit_counts_by_its_key_and_what_it_holds_back_uses_none() {
        let (scope, earlier) = Default::default();
        let mut planner = Planner::new(now(), &scope, Limits::default(), &earlier);
        let three = ["a", "b", "c"].map(|name| eviction(name, "n1"));
        assert_eq!(ask(&mut planner, &three), Err(Hold::Limit(per_node("n1"))));
        assert_eq!(ask(&mut planner, &three[..2]), Ok(()));
        assert_eq!(ask(&mut planner, &three[2..]), Err(Hold::Limit(per_node("n1"))));
        assert_eq!(ask(&mut planner, &[eviction("d", "n2")]), Ok(()));
        assert_eq!(ask(&mut planner, &[eviction("e", "n2")]), Err(Hold::Limit(total())));
    }

    #[test]
    fn limits_carry_what_earlier_rounds_made_or_may_have_made() {
        let why = String::new;
        for (result, in_doubt, is_carried) in [
            (ActionResult::Applied, false, true),
            (ActionResult::Denied(why()), false, true),
            (ActionResult::Failed(why()), true, true),
            (ActionResult::Conflict(why()), true, true),
            (ActionResult::Conflict(why()), false, false),
            (ActionResult::Refused(why()), false, false),
            (ActionResult::Rejected(why()), false, false),
        ] {
            let mut action = eviction("a", "n1");
            (action.result, action.in_doubt) = (Some(result.clone()), in_doubt);
            let mut decision = Decision::new(action.target.clone(), Held::ChangeLimit, "").with_actions(vec![action]);
            decision.counted = true;
            let (scope, earlier) = (Scope::default(), Earlier { changes: vec![decision], ..Earlier::default() });
            let mut planner = Planner::new(now(), &scope, Limits { max_changes: Some(1), approval: None }, &earlier);
            assert_eq!(planner.left(total()), TOTAL - usize::from(is_carried), "{result:?}");
            assert_eq!(ask(&mut planner, &[eviction("b", "n2")]).is_err(), is_carried, "{result:?}");
        }
    }
}
