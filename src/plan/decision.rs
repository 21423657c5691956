//! One subject's outcome, the reason for it, and the writes that follow.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Action, ActionResult, Held, Outcome, Reason, Verdict};
use crate::model::{Handle, List, Meta, Present, Text};

/// Writes of one group are sent in order, and are planned again together in a later round.
/// Different groups are independent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group {
    pub namespace: Text,
    pub name: Text,
}

impl Group {
    pub fn of(meta: &Meta) -> Self {
        Self { namespace: meta.namespace, name: meta.name.as_str().into() }
    }

    pub fn whole(namespace: Text) -> Self {
        Self { namespace, name: Text::default() }
    }
}

/// The numbers behind a decision. They stay typed until a report asks for them.
pub trait Facts: Any + Send + Sync + erased_serde::Serialize {
    /// The pass's own cells, one row or several.
    fn rows(&self) -> Vec<Row>;

    /// Further lines for `-o wide`.
    fn details(&self) -> Vec<String> {
        Vec::new()
    }

    /// A table of its own, which follows the pass's in any case.
    fn grid(&self) -> Option<Grid> {
        None
    }
}

#[derive(Serialize)]
pub struct Grid {
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

erased_serde::serialize_trait_object!(Facts);

pub struct Row {
    pub cells: Vec<String>,
    /// Where a row has a verdict of its own, such as one member of a binding.
    pub verdict: Option<Verdict>,
}

impl Row {
    pub fn one<const N: usize>(cells: [String; N]) -> Vec<Self> {
        vec![Self { cells: cells.into(), verdict: None }]
    }
}

/// One table of a pass's report.
pub struct TableShape {
    /// The kinds of its subjects; empty for any that no earlier table takes.
    pub kinds: &'static [&'static str],
    pub subject: &'static str,
    pub columns: &'static [&'static str],
    /// Those of them that a narrow terminal does without.
    pub minor: &'static [&'static str],
    /// The pass's word for Act. Empty where subjects are only counted, and the table needs no verdicts.
    pub verb: &'static str,
    /// Whether subjects that need nothing are listed even without `-o wide`.
    pub lists_all: bool,
}

impl TableShape {
    pub fn takes(&self, subject: &Handle) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&subject.kind.name)
    }
}

/// How a what-if decision differs from the real one.
#[derive(Clone, Copy, Serialize)]
pub struct WhatIf {
    /// `None` when there would have been no decision.
    pub was: Option<Verdict>,
}

#[derive(Clone)]
pub struct Decision {
    pub subject: Handle,
    pub verdict: Verdict,
    pub message: Cow<'static, str>,
    pub facts: Option<Arc<dyn Facts>>,
    pub actions: Vec<Action>,
    /// Empty when the subject is a group by itself.
    pub groups: List<Group>,
    /// Whether it counts towards `--max-changes`.
    pub counted: bool,
    /// Whether a limit held back some of its actions.
    pub capped: bool,
    /// Whether the subject gets one Warning event for this reason, however many passes see it.
    pub announced: bool,
    pub what_if: Option<Box<WhatIf>>,
}

impl Decision {
    pub fn new(subject: Handle, reason: impl Into<Verdict>, message: impl Into<Cow<'static, str>>) -> Self {
        let (verdict, message, groups) = (reason.into(), message.into(), List::default());
        Self {
            subject,
            verdict,
            message,
            facts: None,
            actions: Vec::new(),
            groups,
            counted: false,
            capped: false,
            announced: false,
            what_if: None,
        }
    }

    /// The wait of a subject that cannot be judged because of `culprit`; `None` if that has no flaw.
    pub fn unreadable(subject: &Handle, culprit: &Handle) -> Option<Self> {
        Some(Self::new(subject.clone(), Held::Unreadable, culprit.flaw_in_words()?))
    }

    pub fn with_facts(self, facts: impl Facts) -> Self {
        Self { facts: Some(Arc::new(facts)), ..self }
    }

    pub fn with_actions(self, actions: Vec<Action>) -> Self {
        Self { actions, ..self }
    }

    pub fn announced(self) -> Self {
        Self { announced: true, ..self }
    }

    pub fn in_groups(self, groups: impl IntoIterator<Item = Group>) -> Self {
        Self { groups: groups.into_iter().collect(), ..self }
    }

    pub fn outcome(&self) -> Outcome {
        self.verdict.outcome()
    }

    pub fn reason<R: Reason + Copy>(&self) -> Option<R> {
        self.verdict.reason()
    }

    pub fn facts<T: Facts>(&self) -> Option<&T> {
        (self.facts.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn rows(&self) -> Vec<Row> {
        self.facts.as_ref().map(|facts| facts.rows()).unwrap_or_default()
    }

    /// In one word: any failure, else how its last action went.
    pub fn result(&self) -> Option<&ActionResult> {
        let results = || self.actions.iter().filter_map(|action| action.result.as_ref());
        results().find(|result| result.is_failure()).or_else(|| results().next_back())
    }

    /// Its actions, without the bookkeeping on other objects.
    pub fn own_actions(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|action| action.concerns(&self.subject))
    }

    /// Whether its actions, as they went, use up a place under `--max-changes`. A status that only
    /// records a change does not, if the change itself came to nothing.
    pub fn has_used_its_place(&self) -> bool {
        let is_only_bookkeeping = self.actions.iter().all(|action| action.bookkeeping);
        self.counted
            && self.actions.iter().any(|action| action.is_spent() && (is_only_bookkeeping || !action.bookkeeping))
    }

    pub fn is_held_by_a_limit(&self) -> bool {
        self.capped || self.reason() == Some(Held::ChangeLimit)
    }

    pub fn effective_groups(&self) -> Vec<Group> {
        if self.groups.is_empty() { vec![Group::of(self.subject.meta())] } else { self.groups.to_vec() }
    }

    pub fn first_group(&self) -> Group {
        self.groups.first().copied().unwrap_or_else(|| Group::of(self.subject.meta()))
    }

    /// `Wait (NoRoom): …`, the way `explain` quotes a decision.
    pub fn summary(&self) -> String {
        format!("{}: {}", self.verdict, self.message)
    }
}

impl Serialize for Decision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("subject", &self.subject)?;
        if !self.actions.is_empty() && !self.subject.meta().uid.is_empty() {
            map.serialize_entry("subjectUid", &self.subject.meta().uid)?;
        }
        map.serialize_entry("outcome", &self.verdict.outcome())?;
        map.serialize_entry("reason", self.verdict.name())?;
        map.serialize_entry("message", &self.message)?;
        match &self.facts {
            Some(facts) => map.serialize_entry("facts", facts)?,
            None => map.serialize_entry("facts", &Present {})?,
        }
        map.serialize_entry("actions", &self.actions)?;
        if let Some(what_if) = &self.what_if {
            map.serialize_entry("whatIf", what_if)?;
        }
        map.end()
    }
}
