//! kubernetes-sigs/descheduler, for any cluster: runs one of its policies once.

mod arguments;
mod case;
mod default_evictor;
mod explain;
mod fit;
mod history;
mod lookup;
mod order;
mod plugin;
mod plugins;
mod policy;
mod reading;
mod replay;
mod run;
mod scene;
mod selection;
mod tally;
#[cfg(test)]
mod tests;
mod turn;
mod utilization;
mod view;

use anyhow::Result;

pub use self::policy::{BUILT_IN, Policy, PolicySource};
use self::view::Grounds;
use crate::model::pod::POD;
use crate::plan::{
    Access, Action, ActionResult, Baggage, Decision, Event, Explanation, Outline, Pass, Planner, Question, Reader,
    Reads, Scope, Snapshot,
};
use crate::scheduling::budgets::Block;
use crate::scheduling::evictor::{self, Stay, cooldown};

const FAILURE_EVENT: &str = "EvictionFailed";

pub struct Rebalance {
    pub policy: PolicySource,
    /// The policy has the grace period.
    pub evictor: evictor::Rules,
    /// A snapshot keeps all conditions of pods, so that other policies can be tried on it.
    pub is_saving: bool,
}

impl Reader for Rebalance {
    fn name(&self) -> &'static str {
        "rebalance"
    }

    fn access(&self) -> Vec<Access> {
        reading::access(self)
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Reads> {
        Ok(reading::reads(self, have, scope))
    }

    fn baggage(&self) -> Option<Baggage> {
        let PolicySource::File(policy) = &self.policy else { return None };
        let (text, warnings) = (policy.text.clone(), policy.warnings.clone());
        Some(Baggage { flag: "--policy", file_name: policy::KEY, text, warnings })
    }
}

impl Pass for Rebalance {
    fn outline(&self) -> Outline {
        Outline::new(view::TABLES, "pods that the policy would move", vec![POD.kind()])
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let policy = self.policy.in_cluster(snapshot.cluster())?;
        reading::check(&policy, snapshot, planner.scope)?;
        // Why no plugin had a turn is a warning already.
        run::run(self, &policy, snapshot, planner, None).ok();
        Ok(())
    }

    fn events(&self, decision: &Decision, action: &Action) -> Vec<Event> {
        let (Some(facts), Some(result)) = (decision.facts::<Grounds>(), &action.result) else { return Vec::new() };
        let (pod, label, mut events) = (&decision.subject, Some(cooldown::label(&facts.workload)), Vec::new());
        if *result == ActionResult::Applied {
            let message = format!("Evicted because {}", decision.message);
            events.push(Event { label, ..Event::normal(pod, decision.verdict.name(), message) });
        } else if let ActionResult::Denied(why) = result {
            // The webhook's owner may move the pod itself, so the cooldown starts all the same.
            let message = format!("Asked to leave by {}, but {why}", decision.verdict.name());
            events.push(Event { label, ..Event::normal(pod, "EvictionDenied", message) });
        }
        if facts.stage.reports_failures && (result.is_refusal() || result.is_failure()) {
            let message = format!("{} could not evict it: {}", decision.verdict.name(), result.error().unwrap_or(""));
            events.push(Event::warning(pod, FAILURE_EVENT, message));
        }
        events
    }

    fn event_of_waiting(&self, decision: &Decision) -> Option<Event> {
        let is_failure = decision.reason() == Some(Stay::EvictionLimit) || decision.reason::<Block>().is_some();
        (is_failure && decision.facts::<Grounds>()?.stage.reports_failures)
            .then(|| Event::warning(&decision.subject, FAILURE_EVENT, format!("Not evicted: {}", decision.message)))
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        explain::explain(self, question)
    }
}
