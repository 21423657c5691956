//! Karmada's descheduler: lowers the share of a member that cannot place its pods.

mod binding;
mod explain;
mod member;
mod placement;
mod reading;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use self::binding::{BINDING, Binding};
use self::member::Members;
use self::state::{Figures, State};
use self::view::Findings;
use crate::model::workload::DEPLOYMENT;
use crate::plan::{
    Action, ActionResult, Decision, Event, Explanation, Outline, Pass, Planner, Question, Reason, Snapshot,
};

pub struct Deschedule {
    /// How long a pod must have been unschedulable.
    pub threshold: Duration,
}

impl Pass for Deschedule {
    fn outline(&self) -> Outline {
        Outline::new(view::TABLES, vec![&BINDING, &DEPLOYMENT])
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let mut members = Members::new(snapshot, self.threshold, planner.now);
        for binding in reading::subjects(snapshot, planner.scope) {
            planner.propose(match binding.exemption() {
                Some(exemption) => view::exempt(&binding, exemption),
                None => by_members(&binding, members.judge(&binding)),
            });
        }
        Ok(())
    }

    fn events(&self, decision: &Decision, action: &Action) -> Vec<Event> {
        let Some(binding) = decision.subject.downcast::<Binding>() else { return Vec::new() };
        let resource = &binding.spec.resource;
        let about =
            [decision.subject.clone(), DEPLOYMENT.named(binding.workload_namespace(), &resource.name, &resource.uid)];
        let event = |about| match &action.result {
            Some(ActionResult::Applied) => {
                Some(Event::normal(about, "DescheduleBindingSucceed", decision.message.as_ref()))
            }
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

fn by_members(binding: &Arc<Binding>, figures: Vec<Figures>) -> Decision {
    let subject = BINDING.handle(binding);
    let states = figures.iter().map(|member| member.state);
    let state = states.min_by_key(|state| (state.outcome(), *state)).unwrap_or(State::NoneUnschedulable);
    let mut actions = Vec::new();
    if state == State::UnschedulableReplicas {
        let mut shares = binding.spec.clusters.to_vec();
        for member in figures.iter().filter(|member| member.is_lowered()) {
            shares[member.index].replicas = Some(member.target as i32);
        }
        actions = vec![Action::patch(&subject, json!({"spec": {"clusters": shares}}))];
    }
    let message = view::message(state, &figures);
    Decision::new(subject, state, message)
        .with_facts(Findings { clusters: figures, ..Findings::default() })
        .with_actions(actions)
}
