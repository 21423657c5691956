//! OpenShift's one-pod-per-node controller, for any cluster: evicts a workload's pods that share
//! a node, so that their replacements land apart.

mod counts;
mod domains;
mod even;
mod evictions;
mod explain;
mod groups;
mod operator;
mod room;
#[cfg(test)]
mod tests;
mod view;

use anyhow::Result;

pub use self::groups::{Grouping, WORKLOAD_KINDS};
pub use self::operator::OperatorLink;
use self::view::Sharing;
use crate::model::node::NODE;
use crate::model::pod::POD;
use crate::model::workload::{DEPLOYMENT, Workload};
use crate::model::{Handle, Kind, Text, Time};
use crate::plan::{
    Access, Action, ActionResult, Cluster, Decision, Event, Explanation, Outline, Pass, Planner, Query, Question,
    Reader, Reads, Scope, Snapshot,
};
use crate::scheduling::evictor::{self, cooldown};

pub struct Spread {
    pub grouping: Grouping,
    pub min_ready_seconds: Option<i64>,
    pub topology_key: Option<Text>,
    pub goal: Goal,
    /// Never together with the evictor's guard.
    pub ignore_room: bool,
    pub evictor: evictor::Rules,
    pub excluded_namespaces: Vec<Text>,
    pub operator: Option<OperatorLink>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// So many pods of a group in each domain.
    AtMost(usize),
    /// No domain has two more than another. It needs the evictor's guard.
    Even,
}

impl Spread {
    fn workload_kinds(&self) -> impl Iterator<Item = &'static Kind> {
        WORKLOAD_KINDS.into_iter().map(|typed| typed.kind()).filter(|kind| match &self.grouping {
            Grouping::Selector => false,
            Grouping::Workloads(named) => named.iter().any(|(named, _)| named.kind() == *kind),
            Grouping::ByOwner => true,
        })
    }

    fn needs_nodes(&self) -> bool {
        !self.ignore_room || self.topology_key.is_some()
    }

    fn checks_room(&self, cluster: Cluster<'_>) -> bool {
        !self.ignore_room && cluster.all(&NODE).next().is_some()
    }

    fn judges_pods(&self, snapshot: &Snapshot, scope: &Scope) -> bool {
        // The operator's is the only group without a namespace.
        scope.focus.as_ref().is_none_or(|focus| focus.iter().any(|group| !group.namespace.is_empty()))
            && self.operator.as_ref().is_none_or(|operator| operator.is_managed(snapshot))
    }
}

impl Reader for Spread {
    fn name(&self) -> &'static str {
        "spread"
    }

    fn access(&self) -> Vec<Access> {
        let mut access = vec![Access::list(&POD)];
        access.extend(self.workload_kinds().map(|kind| Access::list(kind).depends_on("--by-owner and the workloads")));
        if self.needs_nodes() {
            let hint = "without --topology-key, --ignore-room evicts without reading nodes";
            access.push(Access::list(&NODE).hint(hint).depends_on("--ignore-room"));
        }
        access.extend(self.evictor.access());
        access.extend(self.operator.iter().flat_map(OperatorLink::access));
        access
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Reads> {
        let mut queries: Vec<Query> = self.operator.iter().map(OperatorLink::query).collect();
        if !self.judges_pods(have, scope) {
            return Ok(queries.into());
        }
        queries.push(match self.grouping {
            Grouping::Selector => scope.list(&POD).labelled(scope.selector.text),
            _ => scope.list(&POD),
        });
        queries.extend(self.workload_kinds().map(|kind| scope.list(kind)));
        queries.extend(self.needs_nodes().then(|| Query::all(&NODE)));
        let mut reads = self.evictor.reads(have, scope, queries);
        if matches!(self.grouping, Grouping::ByOwner) {
            // Its pods tell all else. Only a budget from a manifest needs its replicas, and files are not sifted.
            let has_a_delay = |it: &Handle| it.downcast::<Workload>().is_some_and(|it| it.spec.min_ready_seconds != 0);
            reads.late_sieves.insert(&DEPLOYMENT, has_a_delay);
        }
        Ok(reads)
    }
}

impl Pass for Spread {
    fn outline(&self) -> Outline {
        Outline::new(view::TABLES, "crowded pods", std::iter::once(POD.kind()).chain(self.workload_kinds()).collect())
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        if self.judges_pods(snapshot, planner.scope) {
            evictions::decide(self, snapshot, planner)?;
        }
        if let Some(operator) = &self.operator
            && planner.scope.has_group(operator.group())
        {
            let decision = operator.decide(snapshot, &planner.decisions, planner.now);
            planner.push(decision);
        }
        Ok(())
    }

    fn close(&self, decisions: &mut [Decision], now: Time) {
        if let Some(operator) = &self.operator {
            operator.close(decisions, now);
        }
    }

    fn events(&self, decision: &Decision, action: &Action) -> Vec<Event> {
        let Some(facts) = decision.facts::<Sharing>() else { return Vec::new() };
        let message = match &action.result {
            Some(ActionResult::Applied) => format!("Evicted because {}", facts.crowding()),
            // The webhook's owner may move the pod itself, so the cooldown starts all the same.
            Some(ActionResult::Denied(why)) => format!("Asked to leave because {}, but {why}", facts.crowding()),
            _ => return Vec::new(),
        };
        let label = Some(cooldown::label(&facts.group));
        vec![Event { label, ..Event::warning(&decision.subject, "MalscheduledPod", message) }]
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        explain::explain(self, question)
    }
}
