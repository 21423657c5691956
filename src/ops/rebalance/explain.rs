//! What each plugin of the policy makes of a pod.

use std::sync::Arc;

use anyhow::Result;

use super::policy::{Policy, PolicySource};
use super::view::{Grounds, PluginName};
use super::{Rebalance, run};
use crate::model::node::NODE;
use crate::model::pod::{DESCHEDULER_OPT_IN_ANNOTATION, EVICT_ANNOTATION, POD, Pod};
use crate::plan::{Decision, Earlier, Explanation, Held, Limits, Outcome, Planner, Question};
use crate::scheduling::evictor::{self, Protection, Stay};

pub fn explain(pass: &Rebalance, question: &Question<'_>) -> Result<Vec<Explanation>> {
    let policy = pass.policy.in_cluster(question.snapshot.cluster())?;
    // A gated pod is `gate`'s to explain.
    let pods = question.objects(&POD).into_iter().filter(|pod| !pod.is_gated());
    Ok(pods.map(|pod| explain_pod(pass, &policy, question, &pod)).collect())
}

fn explain_pod(pass: &Rebalance, policy: &Policy, question: &Question<'_>, pod: &Arc<Pod>) -> Explanation {
    let (mut explanation, decision) = question.begin(POD.handle(pod));
    if let Some((why, remedy, is_minor)) = why_unseen(policy, question, pod) {
        explanation.say(format!("No decision: {why}"));
        return Explanation { is_minor, ..explanation.ending(None, remedy) };
    }
    let (earlier, limits) = (Earlier::default(), limits_behind(question.decisions));
    let mut planner = Planner::new(question.now, question.scope, limits, &earlier);
    let notes = match run::run(pass, policy, question.snapshot, &mut planner, Some(pod)) {
        Ok(notes) => notes,
        Err(why) => {
            explanation.say(format!("No decision: {why}"));
            return explanation.ending(None, "another ready node");
        }
    };
    let which = match pass.policy {
        PolicySource::BuiltIn(_) => "the built-in policy",
        PolicySource::File(_) | PolicySource::ConfigMap { .. } => "the policy",
    };
    if decision.is_none() {
        explanation.say(format!("No decision: no plugin of {which} selects it"));
    }
    let deciding = decision.and_then(Decision::facts::<Grounds>).map(|facts| facts.stage.number);
    let is_evicted = decision.is_some_and(|decision| decision.outcome() == Outcome::Act);
    for stage in policy.steps.iter().map(|step| step.stage) {
        let note = match notes.get(&stage.number) {
            _ if deciding == Some(stage.number) => "it made that decision",
            _ if is_evicted && deciding < Some(stage.number) => "the pass has evicted it by then",
            Some(note) => note,
            None => "it is gone by then",
        };
        explanation.say(format!("{}: {note}", stage.title()));
    }
    explanation.ending(decision, remedy(pass, pod, decision))
}

/// Why no plugin looks at a pod, what would change that, and whether other passes have more to say.
fn why_unseen(policy: &Policy, question: &Question<'_>, pod: &Pod) -> Option<(String, &'static str, bool)> {
    let name = pod.spec.node_name;
    match question.snapshot.cluster().get(&NODE, "", &name) {
        None if !pod.is_bound() => Some(("it has no node".to_owned(), "the scheduler giving it one", true)),
        None => Some((format!("its node {name} is unknown"), "the Nodes among its input", true)),
        Some(node) if node.reports_not_ready() => {
            Some((format!("its node {name} is not ready"), "that node turning ready", false))
        }
        Some(node) if !policy.node_selector.matches(&node.metadata.labels) => {
            Some((format!("the policy's nodeSelector leaves its node {name} out"), "a wider nodeSelector", false))
        }
        Some(_) => None,
    }
}

/// The pass runs once more to watch the pod, and must stop where it did.
fn limits_behind(decisions: &[Decision]) -> Limits {
    let was_stopped = decisions.iter().any(|decision| decision.reason() == Some(Held::ChangeLimit));
    let changes = decisions.iter().filter(|decision| decision.outcome() == Outcome::Act).count();
    Limits { max_changes: was_stopped.then_some(changes), approval: None }
}

fn remedy(pass: &Rebalance, pod: &Pod, decision: Option<&Decision>) -> String {
    let Some(decision) = decision else {
        return "a change to what those plugins go by, or another --policy".to_owned();
    };
    let is_built_in = matches!(pass.policy, PolicySource::BuiltIn(_));
    let was_judged = decision.facts::<Grounds>().is_some_and(|facts| facts.landing.is_some());
    match (decision.reason::<PluginName>(), decision.reason()) {
        (Some(_), _) if is_built_in => {
            format!("the annotation {EVICT_ANNOTATION}: \"false\" on the pod; otherwise the next pass evicts it")
        }
        (Some(_), _) => "a protection in the policy's DefaultEvictor; otherwise the next pass evicts it".to_owned(),
        (None, Some(Stay::Protected)) if is_built_in && Protection::apart_from_data(pod).is_some() => {
            "a --policy of your own, such as a copy of --print-policy: only the built-in one has OptedOut".to_owned()
        }
        (None, Some(Stay::Protected)) => format!(
            "a --policy with other DefaultEvictor arguments, or the annotation {DESCHEDULER_OPT_IN_ANNOTATION}, which lifts all but NamespaceLabelSelector"
        ),
        (None, Some(Stay::NoRoom)) if !was_judged => "another node that can take the pod".to_owned(),
        (None, _) => evictor::remedy(decision).unwrap_or_default().to_owned(),
    }
}
