//! The interface between the core and a pass. Every method is a pure function.

use anyhow::Result;
use serde_json::Value;

use super::{Access, Action, Decision, Event, Explanation, Planner, Query, Question, Scope, Snapshot, TableShape};
use crate::model::{Kind, Meta, Text, Time};

pub type Sieve = Box<dyn Fn(&Meta) -> bool>;

/// Something that reads a cluster.
pub trait Reader {
    /// The subcommand.
    fn name(&self) -> &'static str;

    /// The subcommand with any flag that makes it another job altogether.
    fn title(&self) -> &'static str {
        self.name()
    }

    /// Everything that it may read and write with its present flags.
    fn access(&self) -> Vec<Access>;

    /// The reads that it wants, given what it has. It is asked again until it wants nothing
    /// new; the reads of one answer run side by side.
    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Vec<Query>>;

    /// Which of a read's objects the rules can need, where no selector could say so to a server.
    /// It only saves memory: the decisions must be the same if all are kept.
    fn sieve(&self, _have: &Snapshot, _scope: &Scope, _member: Text, _kind: &Kind) -> Option<Sieve> {
        None
    }

    /// For kinds that keep all annotations: the keys that rules select by.
    fn selected_annotations(&self, _snapshot: &Snapshot) -> Vec<Text> {
        Vec::new()
    }

    /// Completes an object that `--with` adds, as admission would.
    fn admit_added(&self, _kind: &Kind, _object: &mut Value) {}
}

pub trait Pass: Reader {
    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()>;

    /// Sees how the changes went, and may rewrite the actions that record them.
    fn close(&self, _decisions: &mut [Decision], _now: Time) {}

    /// The events for an action that has its result.
    fn events(&self, _decision: &Decision, _action: &Action) -> Vec<Event> {
        Vec::new()
    }

    /// Subjects that wait for this reason get one Warning event, however many passes see them.
    fn announces(&self) -> Option<&'static str> {
        None
    }

    /// How far this machine's clock may be from the server's before a real run is refused.
    fn clock_tolerance_seconds(&self) -> u64 {
        60
    }

    fn tables(&self) -> &'static [TableShape];

    /// The kinds that `explain` can ask about.
    fn explains(&self) -> Vec<&'static Kind>;

    /// Puts this pass's decisions about one object in words; nothing if it does not judge it.
    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>>;
}
