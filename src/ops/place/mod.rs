//! kube-scheduler, read-only: where pending pods would go, rehearsals of a drain and an outage, and what more fits.

mod capacity;
mod drain;
mod explain;
mod nodes;
mod outage;
mod per_node;
mod placement;
mod queue;
mod reading;
#[cfg(test)]
mod tests;
mod usage;

use anyhow::Result;

pub use self::capacity::{Capacity, Counting, Sample};
pub use self::drain::Drain;
use self::reading::Reading;
use crate::model::node::NODE;
use crate::model::pod::{POD, Pod};
use crate::model::workload::{DAEMON_SET, DEPLOYMENT, JOB, REPLICA_SET, STATEFUL_SET, Workload};
use crate::model::{Text, Time, Typed};
use crate::plan::{
    Access, Consequences, Explanation, Outline, Pass, Planner, Question, Reader, Reads, Scope, Snapshot, TableShape,
};
use crate::scheduling::Scheduler;
use crate::scheduling::profile::Profiles;
use crate::scheduling::workloads::overlay::{self, Incomplete};

const TABLES: &[TableShape] = &[placement::TABLE, outage::TABLE];

static EXPLAINED_WORKLOADS: [&Typed<Workload>; 5] = [&DEPLOYMENT, &REPLICA_SET, &STATEFUL_SET, &DAEMON_SET, &JOB];

pub struct Place {
    pub profiles: Profiles,
    pub task: Task,
    pub per_node: bool,
    /// Whether `-n` was given. Without it, the context's namespace does not hide what `--with` names.
    pub is_namespace_given: bool,
    pub is_saving: bool,
}

pub enum Task {
    Pending,
    Drain(Drain),
    /// By this node label.
    LoseEach(Text),
    /// With the kinds that are asked about, as the user spelt them.
    Explain(Vec<Text>),
}

impl Place {
    fn reading(&self) -> Reading {
        let asked = |kind: &&Typed<Workload>| match &self.task {
            Task::Explain(words) => words.iter().any(|word| kind.answers_to(word)),
            _ => false,
        };
        Reading {
            is_saving: self.is_saving,
            workloads: EXPLAINED_WORKLOADS.into_iter().filter(asked).collect(),
            makes_pods: false,
            needs_budgets: matches!(self.task, Task::Drain(_)),
            is_lenient: matches!(self.task, Task::Explain(_)),
        }
    }
}

impl Reader for Place {
    fn name(&self) -> &'static str {
        "place"
    }

    fn access(&self) -> Vec<Access> {
        self.reading().access()
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Reads> {
        Ok(self.reading().reads(have, scope, |pod: &Pod| match self.task {
            Task::Pending => pod.is_pending(),
            Task::Explain(_) => pod.is_pending() || scope.has_namespace(pod.metadata.namespace),
            Task::Drain(_) | Task::LoseEach(_) => true,
        }))
    }

    fn consequences(&self, imagined: &Snapshot, now: Time) -> Result<Consequences> {
        let incomplete = if matches!(self.task, Task::Explain(_)) { Incomplete::Warn } else { Incomplete::Refuse };
        overlay::consequences(imagined, now, incomplete, |_| false)
    }
}

impl Pass for Place {
    fn outline(&self) -> Outline {
        let workloads = EXPLAINED_WORKLOADS.into_iter().map(Typed::kind);
        Outline::new(TABLES, "pods without a node", [POD.kind(), NODE.kind()].into_iter().chain(workloads).collect())
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let mut scheduler = Scheduler::new(snapshot, &self.profiles);
        let answer = match &self.task {
            Task::Pending | Task::Explain(_) => queue::decide(self, snapshot, &mut scheduler, planner),
            Task::Drain(drain) => drain.decide(&mut scheduler, self.per_node, planner)?,
            Task::LoseEach(key) => outage::decide(*key, &mut scheduler, planner)?,
        };
        self.reading().conclude(answer, snapshot, &scheduler, &self.profiles, planner);
        Ok(())
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        explain::explain(self, question)
    }
}
