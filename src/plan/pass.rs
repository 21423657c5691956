//! The interface between the core and a pass. Every method is a pure function.

use std::time::Duration;

use anyhow::Result;

use super::{
    Access, Action, Consequences, Decision, Event, Explanation, Gauge, Planner, Question, Reads, Roster, Scope, Setup,
    Snapshot, TableShape,
};
use crate::model::{Kind, Time};

/// No pass writes with a clock that is further from the server's.
pub const WIDEST_CLOCK_TOLERANCE: Duration = Duration::from_secs(60);

/// Something that reads a cluster.
pub trait Reader: Send + Sync {
    /// The subcommand.
    fn name(&self) -> &'static str;

    /// Everything that it may read and write with its present flags.
    fn access(&self) -> Vec<Access>;

    fn writes(&self) -> bool {
        self.access().iter().any(Access::is_write)
    }

    /// The reads that it wants, given what it has. It is asked again until it wants nothing
    /// new; the reads of one answer run side by side.
    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Reads>;

    /// What else would be different under `--with`. The reads are then answered once more, with that.
    fn consequences(&self, _imagined: &Snapshot, _now: Time) -> Result<Consequences> {
        Ok(Consequences::default())
    }

    /// Its member clusters, by what it has read of its own. `None` if it has no such thing.
    fn roster(&self, _have: &Snapshot, _scope: &Scope) -> Option<Roster> {
        None
    }

    /// What else `check` should look at.
    fn setup(&self) -> Option<&dyn Setup> {
        None
    }

    /// The file of rules that it was given, which its CronJob must bring along.
    fn baggage(&self) -> Option<Baggage> {
        None
    }
}

pub struct Baggage {
    /// The one that names the file.
    pub flag: &'static str,
    pub file_name: &'static str,
    pub text: String,
    pub warnings: Vec<String>,
}

pub trait Pass: Reader {
    fn outline(&self) -> Outline;

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()>;

    /// Puts this pass's decisions about one object in words; nothing if it does not judge it.
    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>>;

    /// Sees how the changes went, and may rewrite the actions that record them.
    fn close(&self, _decisions: &mut [Decision], _now: Time) {}

    /// The events for an action that has its result.
    fn events(&self, _decision: &Decision, _action: &Action) -> Vec<Event> {
        Vec::new()
    }

    /// Its own metrics, besides those of every pass.
    fn gauges(&self, _decisions: &[Decision], _now: Time) -> Vec<Gauge> {
        Vec::new()
    }

    /// The event for a subject that is left waiting by a real run.
    fn event_of_waiting(&self, _decision: &Decision) -> Option<Event> {
        None
    }
}

/// What holds for a pass on any cluster.
pub struct Outline {
    pub tables: &'static [TableShape],
    /// What it decides on, to follow "looked for".
    pub subjects: &'static str,
    /// Whether `-n` narrows them.
    pub is_namespaced: bool,
    /// The kinds that `explain` can ask about.
    pub explains: Vec<&'static Kind>,
    /// How far this machine's clock may be from the server's before a real run is refused.
    pub clock_tolerance: Duration,
}

impl Outline {
    pub fn new(tables: &'static [TableShape], subjects: &'static str, explains: Vec<&'static Kind>) -> Self {
        Self { tables, subjects, is_namespaced: true, explains, clock_tolerance: WIDEST_CLOCK_TOLERANCE }
    }

    pub fn cluster_scoped(self) -> Self {
        Self { is_namespaced: false, ..self }
    }
}
