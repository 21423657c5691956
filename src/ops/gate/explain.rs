//! Why a pod waits, who holds a quota, and what a lock promises.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::Gate;
use super::books::Books;
use super::kinds::{CLUSTER_QUOTA, LOCK, QUOTA};
use super::ledger::Account;
use super::turn::PodReason;
use super::view::{Fullness, Standing};
use crate::model::pod::{POD, Pod};
use crate::model::quantity::Amount;
use crate::model::words::{count, some_of};
use crate::model::{Handle, Text};
use crate::plan::{Decision, Earlier, Explanation, Outcome, Question};

const MOST_NAMED: usize = 5;

pub fn explain(gate: &Gate, question: &Question<'_>) -> Result<Vec<Explanation>> {
    let mut explainer = Explainer {
        question,
        queue: Books::open(gate, question.snapshot, question.scope, question.now, &Earlier::default())?,
    };
    let mut explanations = Vec::new();
    for pod in question.objects(&POD).iter().filter(|pod| !pod.spec.scheduling_gates.is_empty()) {
        explanations.push(explainer.pod(gate, pod)?);
    }
    let cluster_quotas = question.objects(&CLUSTER_QUOTA).into_iter().map(|quota| CLUSTER_QUOTA.handle(&quota));
    for quota in question.objects(&QUOTA).iter().map(|quota| QUOTA.handle(quota)).chain(cluster_quotas) {
        explanations.push(explainer.quota(quota)?);
    }
    for lock in question.objects(&LOCK) {
        let (mut explanation, decision) = question.begin(LOCK.handle(&lock));
        let promised = question
            .snapshot
            .cluster()
            .within(&POD, lock.metadata.namespace)
            .filter(|pod| explainer.queue.is_promised(pod));
        explanation.say(format!(
            "Gated pods that it promises quota to: {}",
            some_of(promised.map(|pod| pod.metadata.name.clone()), MOST_NAMED)
        ));
        explanations.push(
            explanation.ending(decision, "a pass takes it to release pods, and clears it once no pod stays promised"),
        );
    }
    Ok(explanations)
}

struct Explainer<'a> {
    question: &'a Question<'a>,
    queue: Books<'a>,
}

impl<'a> Explainer<'a> {
    /// The queue in order.
    fn line(&self) -> impl Iterator<Item = (&'a Decision, &'a Standing, Arc<Pod>)> + use<'a> {
        self.question
            .decisions
            .iter()
            .filter_map(|decision| Some((decision, decision.facts::<Standing>()?, decision.subject.downcast::<Pod>()?)))
    }

    fn pod(&mut self, gate: &Gate, pod: &Arc<Pod>) -> Result<Explanation> {
        let (mut explanation, decision) = self.question.begin(POD.handle(pod));
        let Some(standing) = decision.and_then(Decision::facts::<Standing>) else {
            let gates = some_of(pod.spec.scheduling_gates.iter().map(|gate| gate.name), MOST_NAMED);
            explanation.say(format!("No decision: it waits at the gate {gates}"));
            let remedy = if gate.holds(pod) {
                "a selector (-l) that includes the pod"
            } else {
                "that gate's own controller, or --gate-name"
            };
            return Ok(explanation.ending(None, remedy));
        };
        let covering = self.queue.ledger.covering(pod);
        let competes = |other: &Pod| self.queue.ledger.covering(other).iter().any(|index| covering.contains(index));
        let ahead = self.line().take(standing.place - 1).filter(|(_, _, other)| competes(other));
        let ahead = some_of(
            ahead.map(|(decision, _, other)| format!("{} ({})", name_from(pod, &other), decision.verdict.name())),
            MOST_NAMED,
        );
        explanation.say(format!(
            "Place {} of {} in the queue; ahead of it under the same quotas: {ahead}",
            standing.place,
            self.line().count()
        ));
        for excess in standing.exceeded.iter() {
            let holders = self.holders(excess.account, excess.resource, standing.place, pod)?;
            explanation.say(format!(
                "Quota {} lacks {} {}; in use by: {holders}",
                excess.quota.meta().name,
                excess.missing().written_for(&excess.resource),
                excess.resource
            ));
        }
        let needs = standing.exceeded.iter().map(|excess| {
            let name = &excess.quota.meta().name;
            let limit = (excess.used + excess.requested).written_for(&excess.resource);
            if excess.requested > excess.hard {
                format!("raising {} in quota {name} to {limit}, since the pod alone is over the limit", excess.resource)
            } else {
                format!(
                    "freeing {} {} in quota {name}, or raising that limit to {limit}",
                    excess.missing().written_for(&excess.resource),
                    excess.resource
                )
            }
        });
        let remedy = match decision.and_then(Decision::reason) {
            Some(PodReason::ExceedsQuota) => needs.collect::<Vec<_>>().join("; and "),
            Some(PodReason::BehindEarlierPod) => {
                "the earlier pod being released or deleted, or dropping --strict-fifo".into()
            }
            Some(PodReason::InvalidQuantity) => "deleting the pod that has that quantity".into(),
            Some(PodReason::GangIncomplete) => "the rest of its gang arriving".into(),
            Some(PodReason::ControllerRunning) => "AAQ's controller releasing it".into(),
            Some(PodReason::InvalidQuota) => "correcting that quota".into(),
            Some(PodReason::OtherGates) => "the other gates being lifted".into(),
            Some(PodReason::SidecarEvaluators) => "AAQ's own controller, or removing its sidecarEvaluators".into(),
            Some(PodReason::NamespaceTerminating) => "nothing, since the pod goes with its namespace".into(),
            Some(PodReason::Fits) | None => {
                "other pods taking the quota first; otherwise the next pass releases it".into()
            }
        };
        Ok(explanation.ending(decision, remedy))
    }

    fn quota(&mut self, quota: Handle) -> Result<Explanation> {
        let (mut explanation, decision) = self.question.begin(quota.clone());
        let account = self.queue.ledger.accounts.iter().position(|account| account.quota.key() == quota.key());
        match account.map(|index| &self.queue.ledger.accounts[index]) {
            Some(Account { invalid: Some(_), .. }) if decision.is_some() => {
                return Ok(explanation.ending(decision, "correcting its spec"));
            }
            Some(Account { unknown: Some(why), .. }) => {
                explanation.say(format!("No decision: its usage is unknown because of {why}"));
                return Ok(explanation.ending(None, "correcting or deleting that object"));
            }
            _ => {}
        }
        let Some((account, fullness)) = account.zip(decision.and_then(Decision::facts::<Fullness>)) else {
            explanation.say("No decision: it covers no active namespace in scope, or AAQ has sidecar evaluators");
            return Ok(explanation.ending(None, "a scope (-n or -A) with one of its namespaces"));
        };
        for level in &fullness.resources {
            let holders = self.holders(account, level.resource, usize::MAX, &Pod::default())?;
            explanation.say(format!(
                "{}: {} of {} now, {} after the pass; by: {holders}",
                level.resource, level.before, level.hard, level.after
            ));
        }
        let held =
            self.line().filter(|(_, standing, _)| standing.exceeded.iter().any(|excess| excess.account == account));
        explanation.say(format!(
            "Pods that wait for it: {}",
            some_of(held.map(|(_, _, pod)| pod.metadata.path()), MOST_NAMED)
        ));
        Ok(explanation.ending(decision, "pods starting or finishing, or other limits in its spec"))
    }

    /// The workloads that use a resource when the pod at `place` is judged, largest first.
    fn holders(&mut self, account: usize, resource: Text, place: usize, asking: &Pod) -> Result<String> {
        let released = self
            .line()
            .take(place - 1)
            .filter(|(decision, ..)| decision.outcome() == Outcome::Act)
            .map(|(.., pod)| pod);
        let mut pods: Vec<Arc<Pod>> = released.filter(|pod| !self.queue.counts(pod)).collect();
        pods.extend(self.question.snapshot.cluster().all(&POD).filter(|pod| self.queue.counts(pod)));
        pods.retain(|pod| {
            pod.metadata.place() != asking.metadata.place() && self.queue.ledger.covering(pod).contains(&account)
        });
        let mut workloads: BTreeMap<String, (Amount, usize)> = BTreeMap::new();
        let is_shared = !self.queue.ledger.accounts[account].quota.kind.namespaced;
        for pod in pods {
            let amount = self.queue.meter.usage(&pod)?.get(resource);
            if amount != Amount::ZERO {
                let place = if is_shared { format!(" in {}", pod.metadata.namespace) } else { String::new() };
                let (total, number) = workloads.entry(workload_of(&pod) + &place).or_default();
                (*total, *number) = (*total + amount, *number + 1);
            }
        }
        let mut workloads = Vec::from_iter(workloads);
        workloads.sort_by_key(|(_, (total, _))| std::cmp::Reverse(*total));
        let describe = |(name, (total, pods)): (String, (Amount, usize))| {
            format!("{name} ({} in {})", total.written_for(&resource), count(pods, "pod"))
        };
        Ok(some_of(workloads.into_iter().map(describe), MOST_NAMED))
    }
}

fn name_from(asking: &Pod, other: &Pod) -> String {
    if asking.metadata.namespace == other.metadata.namespace {
        other.metadata.name.to_string()
    } else {
        other.metadata.path()
    }
}

fn workload_of(pod: &Pod) -> String {
    match (pod.deployment_by_name(), pod.metadata.controller()) {
        (Some(deployment), _) => format!("Deployment/{deployment}"),
        (None, Some(owner)) => format!("{}/{}", owner.kind, owner.name),
        (None, None) => format!("Pod/{}", pod.metadata.name),
    }
}
