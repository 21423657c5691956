//! OpenShift's one-pod-per-node controller, for any cluster: evicts a workload's pods that share
//! a node, so that their replacements land apart.

mod cooldown;
mod evictions;
mod explain;
mod fit;
mod groups;
mod operator;
mod reason;
mod room;
#[cfg(test)]
mod tests;
mod view;

use std::time::Duration;

use anyhow::Result;

pub use self::groups::{Grouping, WORKLOAD_KINDS};
pub use self::operator::OperatorLink;
use self::view::Sharing;
use crate::model::budget::BUDGET;
use crate::model::event::EVENT;
use crate::model::node::{NAMESPACE, NODE};
use crate::model::pod::POD;
use crate::model::storage::{CLAIM, VOLUME};
use crate::model::{Kind, Text, Time};
use crate::plan::{
    Access, Action, ActionResult, Decision, Event, Explanation, Outline, Pass, Planner, Query, Question, Reach, Reader,
    Reads, Scope, Snapshot,
};

/// How long kube-apiserver keeps events unless it is told otherwise.
const DEFAULT_EVENT_TTL: Duration = Duration::from_secs(3600);

pub struct Spread {
    pub grouping: Grouping,
    pub min_ready_seconds: Option<i64>,
    pub topology_key: Option<Text>,
    pub max_per_domain: usize,
    pub ignore_room: bool,
    /// Never together with `ignore_room`.
    pub fit: bool,
    pub cooldown: Option<Duration>,
    pub include_protected: bool,
    pub excluded_namespaces: Vec<Text>,
    pub operator: Option<OperatorLink>,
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
        let mut access = vec![
            Access::list(&POD),
            Access::new(&POD, &["create"]).on("eviction"),
            Access::list(&BUDGET),
            Access::events(),
        ];
        access.extend(self.workload_kinds().map(|kind| Access::list(kind).depends_on("--by-owner and the workloads")));
        if self.needs_nodes() {
            let hint = "without --topology-key, --ignore-room evicts without reading nodes";
            access.push(Access::list(&NODE).hint(hint).depends_on("--ignore-room"));
        }
        if self.fit {
            // What a node has left depends on every namespace's pods.
            let all_pods = Access::list(&POD).reach(Reach::Everywhere);
            let further = [all_pods, Access::list(&CLAIM), Access::list(&VOLUME), Access::list(&NAMESPACE)];
            access.extend(further.map(|access| access.depends_on("--fit")));
        }
        if self.cooldown.is_some() {
            access.push(Access::list(&EVENT).depends_on("--cooldown"));
        }
        access.extend(self.operator.iter().flat_map(OperatorLink::access));
        access
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Reads> {
        let mut queries: Vec<Query> = self.operator.iter().map(OperatorLink::query).collect();
        if !self.judges_pods(have, scope) {
            return Ok(queries.into());
        }
        queries.push(match self.grouping {
            _ if self.fit => Query::all(&POD),
            Grouping::Selector => scope.list(&POD).labelled(scope.selector.text),
            _ => scope.list(&POD),
        });
        queries.extend(self.workload_kinds().chain([BUDGET.kind()]).map(|kind| scope.list(kind)));
        queries.extend(self.needs_nodes().then(|| Query::all(&NODE)));
        if self.cooldown.is_some() {
            queries.push(scope.list(&EVENT).labelled(cooldown::GROUP_LABEL.into()));
        }
        if self.fit {
            let pods = || have.cluster().all(&POD);
            let mut claiming = pods().filter(|pod| scope.has_namespace(pod.metadata.namespace));
            if claiming.any(|pod| pod.spec.volumes.iter().any(|volume| volume.persistent_volume_claim.is_some())) {
                queries.extend([scope.list(&CLAIM), Query::all(&VOLUME)]);
            }
            if pods().any(|pod| {
                pod.spec.affinity.pod_anti_affinity.required.iter().any(|term| term.namespace_selector.is_some())
            }) {
                queries.push(Query::all(&NAMESPACE));
            }
        }
        Ok(queries.into())
    }
}

impl Pass for Spread {
    fn outline(&self) -> Outline {
        Outline::new(view::TABLES, std::iter::once(POD.kind()).chain(self.workload_kinds()).collect())
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        if self.cooldown.is_some_and(|cooldown| cooldown > DEFAULT_EVENT_TTL) {
            planner.warn("--cooldown remembers evictions by their events, which the server drops after its --event-ttl (1h by default)");
        }
        if self.judges_pods(snapshot, planner.scope) {
            evictions::decide(self, snapshot.cluster(), planner)?;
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
        let label = Some((cooldown::GROUP_LABEL, cooldown::label_value(&facts.group)));
        vec![Event { label, ..Event::warning(&decision.subject, "MalscheduledPod", message) }]
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        explain::explain(self, question)
    }
}
