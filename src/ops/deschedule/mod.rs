//! Karmada's descheduler: lowers the share of a member that cannot place its pods.

mod binding;
mod cluster;
mod cooldown;
mod cut;
mod division;
mod explain;
mod fleet;
mod guard;
mod judge;
mod member;
mod placement;
mod prediction;
mod reading;
mod room;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::time::Duration;

use anyhow::Result;

use self::binding::{BINDING, Binding};
use self::cooldown::CUT_EVENT;
use self::judge::Judge;
use crate::model::workload::DEPLOYMENT;
use crate::plan::{Action, ActionResult, Decision, Event, Explanation, Outline, Pass, Planner, Question, Snapshot};

pub struct Deschedule {
    /// How long a pod must have been unschedulable.
    pub threshold: Duration,
    pub allow_reselect: bool,
    /// Whether a cut waits unless the prediction says that it helps.
    pub fit: bool,
    pub cooldown: Option<Duration>,
    /// Whether some member may be left to Karmada's cluster proxy.
    pub may_use_proxy: bool,
    /// `explain` writes nothing, and its `--cooldown` may be meant for another pass, so it can do without events.
    pub is_explaining: bool,
}

impl Pass for Deschedule {
    fn outline(&self) -> Outline {
        Outline::new(view::TABLES, "ResourceBindings with replicas that are not ready", vec![&BINDING, &DEPLOYMENT])
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let mut judge = Judge::new(self, snapshot, planner.now);
        for binding in reading::subjects(snapshot, planner.scope) {
            planner.propose(judge.decide(&binding));
        }
        judge.conclude(planner);
        Ok(())
    }

    fn events(&self, decision: &Decision, action: &Action) -> Vec<Event> {
        let Some(binding) = decision.subject.downcast::<Binding>() else { return Vec::new() };
        let resource = &binding.spec.resource;
        let about =
            [decision.subject.clone(), DEPLOYMENT.named(binding.workload_namespace(), &resource.name, &resource.uid)];
        let event = |about| match &action.result {
            Some(ActionResult::Applied) => Some(Event::normal(about, CUT_EVENT, decision.message.as_ref())),
            Some(result) if result.is_failure() => {
                Some(Event::warning(about, "DescheduleBindingFailed", result.error()?))
            }
            _ => None,
        };
        about.iter().filter_map(event).collect()
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        Ok(explain::explain(question, self.threshold))
    }
}
