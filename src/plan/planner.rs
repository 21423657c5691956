//! Collects a pass's decisions, and is the one gatekeeper that says whether a change may be made.

use std::collections::HashSet;

use super::approval::Approval;
use super::{Action, Change, Decision, Held, Scope};
use crate::model::words::count;
use crate::model::{Handle, Key, Time};

#[derive(Clone, Default)]
pub struct Limits {
    pub max_changes: Option<usize>,
    pub approval: Option<Approval>,
}

/// Why a change that the rules want is not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    ChangeLimit(usize),
    NotApproved,
}

impl Hold {
    /// The decision for a subject that is held back from what `wanted` describes.
    pub fn decision(self, subject: Handle, wanted: &str) -> Decision {
        let (reason, why) = match self {
            Self::ChangeLimit(most) => {
                (Held::ChangeLimit, format!("the limit of {} is reached", count(most, "change")))
            }
            Self::NotApproved => (Held::NotApproved, "the approved plan lacks this change".to_owned()),
        };
        Decision::new(subject, reason, format!("{wanted}, but {why}"))
    }
}

pub struct Planner<'a> {
    pub now: Time,
    pub scope: &'a Scope,
    pub decisions: Vec<Decision>,
    pub warnings: Vec<String>,
    /// Objects that could not be judged. The pass goes on with the others, and then exits 1.
    pub errors: Vec<String>,
    /// Deletions that earlier rounds of this pass made.
    pub earlier_deletes: usize,
    limits: Limits,
    counted: HashSet<Key>,
}

impl<'a> Planner<'a> {
    /// What `earlier` rounds wrote is already charged to the limits.
    pub fn new<'d>(
        now: Time,
        scope: &'a Scope,
        mut limits: Limits,
        earlier: impl IntoIterator<Item = &'d Decision>,
    ) -> Self {
        let (mut counted, mut earlier_deletes) = (HashSet::new(), 0);
        for decision in earlier {
            for action in decision.actions.iter().filter(|action| action.may_have_happened()) {
                // A lock that was taken on the way is no change to this subject.
                if decision.counted && action.concerns(&decision.subject) {
                    counted.insert(decision.subject.key());
                }
                if let Some(approval) = &mut limits.approval {
                    approval.take(&decision.subject, action);
                }
                earlier_deletes += usize::from(action.change == Change::Delete);
            }
        }
        Self {
            now,
            scope,
            decisions: Vec::new(),
            warnings: Vec::new(),
            errors: Vec::new(),
            earlier_deletes,
            limits,
            counted,
        }
    }

    /// Asks for a change, all of it or none. The caller charges its own ledger only on `Ok`.
    pub fn admit(&mut self, subject: &Handle, actions: &[Action]) -> Result<(), Hold> {
        if self.limits.approval.as_ref().is_some_and(|approval| !actions.iter().all(|a| approval.allows(subject, a))) {
            return Err(Hold::NotApproved);
        }
        match self.limits.max_changes {
            Some(most) if self.counted.len() >= most && !self.counted.contains(&subject.key()) => {
                Err(Hold::ChangeLimit(most))
            }
            _ => {
                self.counted.insert(subject.key());
                Ok(())
            }
        }
    }

    /// Of several creates or deletes, those that were approved.
    pub fn approved_part(&mut self, subject: &Handle, mut actions: Vec<Action>) -> Vec<Action> {
        if let Some(approval) = &self.limits.approval {
            let mut left = approval.for_subject(subject);
            actions.retain(|action| left.take(subject, action));
        }
        actions
    }

    pub fn push(&mut self, mut decision: Decision) {
        decision.counted = !decision.actions.is_empty() && self.counted.contains(&decision.subject.key());
        self.decisions.push(decision);
    }

    /// Records a decision whose actions need admission, or the wait that takes its place.
    /// Returns whether it was admitted.
    pub fn propose(&mut self, decision: Decision) -> bool {
        let hold =
            if decision.actions.is_empty() { None } else { self.admit(&decision.subject, &decision.actions).err() };
        self.push(match hold {
            None => decision,
            Some(hold) => {
                let held = hold.decision(decision.subject, &decision.message);
                Decision { facts: decision.facts, groups: decision.groups, ..held }
            }
        });
        hold.is_none()
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }
}
