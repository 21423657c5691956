//! What `explain` asks a pass, and what it gets back.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Decision, Grid, Held, Scope, Snapshot};
use crate::model::{Handle, Kind, Meta, Object, Text, Time, Typed};

pub struct Question<'a> {
    pub kind: &'static Kind,
    pub name: Text,
    pub scope: &'a Scope,
    pub now: Time,
    pub snapshot: &'a Snapshot,
    /// The pass's whole plan.
    pub decisions: &'a [Decision],
}

impl Question<'_> {
    pub fn is_about(&self, kind: &Kind, namespace: Text, name: &str) -> bool {
        self.kind == kind && self.name == name && self.scope.has_namespace(namespace)
    }

    /// The objects asked about: with `-A`, one name may match in several namespaces.
    pub fn objects<T: Object>(&self, kind: &'static Typed<T>) -> Vec<Arc<T>> {
        let asked = |meta: &Meta| self.is_about(kind, meta.namespace, &meta.name);
        self.snapshot.cluster().all(kind).filter(|object| asked(object.meta())).collect()
    }

    /// Starts an explanation with the decision about this object, if there is one.
    pub fn begin(&self, about: Handle) -> (Explanation, Option<&Decision>) {
        let index = self.decisions.iter().position(|decision| decision.subject.is(about.kind, about.meta()));
        let decision = index.map(|index| &self.decisions[index]);
        let lines = decision.iter().map(|decision| decision.summary()).collect();
        (Explanation { lines, decisions: index.into_iter().collect(), ..Explanation::of(about) }, decision)
    }
}

#[derive(Serialize)]
pub struct Explanation {
    pub about: Handle,
    pub lines: Vec<String>,
    /// Each with the number of lines that come before it.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "without_positions")]
    pub tables: Vec<(usize, Grid)>,
    /// What would change the answer.
    pub remedy: String,
    /// Positions in the plan of the decisions that it rests on.
    #[serde(skip)]
    pub decisions: Vec<usize>,
    /// It says so little that it is left out if another pass explains the object.
    #[serde(skip)]
    pub is_minor: bool,
    /// The object goes nowhere until this pass lets it, so it is no news that other passes could not run.
    #[serde(skip)]
    pub is_sufficient: bool,
    /// No later pass has anything to add, so none need be run.
    #[serde(skip)]
    pub is_last_word: bool,
}

fn without_positions<S: Serializer>(tables: &[(usize, Grid)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(tables.iter().map(|(_, grid)| grid))
}

impl Explanation {
    pub fn of(about: Handle) -> Self {
        let (lines, tables, remedy, decisions) = Default::default();
        Self { about, lines, tables, remedy, decisions, is_minor: false, is_sufficient: false, is_last_word: false }
    }

    pub fn show(&mut self, grid: Grid) {
        self.tables.push((self.lines.len(), grid));
    }

    pub fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }

    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Ends with the pass's own remedy, or the general one for a reason that the core gave.
    pub fn ending(mut self, decision: Option<&Decision>, remedy: impl Into<String>) -> Self {
        self.remedy = match decision.and_then(Decision::reason) {
            Some(Held::ChangeLimit) => "a higher --max-changes, or the next pass".to_owned(),
            Some(Held::NotApproved) => "approving a plan that has this change".to_owned(),
            Some(Held::Unreadable) => "correcting that field".to_owned(),
            None => remedy.into(),
        };
        self
    }
}
