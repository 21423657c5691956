//! Why a pod, or a workload's pods, stay or go.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;

use super::groups::{Grouping, PodGroup, WORKLOAD_KINDS};
use super::reason::PodReason;
use super::room::Topology;
use super::view::{Sharing, no_room};
use super::{Spread, evictions};
use crate::model::pod::{POD, Pod};
use crate::model::words::{count, some_of};
use crate::model::{Handle, Text};
use crate::plan::{Decision, Explanation, Outcome, Question};
use crate::scheduling::budgets;

pub fn explain(spread: &Spread, question: &Question<'_>) -> Result<Vec<Explanation>> {
    if !spread.judges_pods(question.snapshot, question.scope) {
        // Nothing but the operator was read.
        let about = question.kind.named(question.scope.namespace.unwrap_or_default(), &question.name, "");
        let (mut explanation, _) = question.begin(about);
        explanation.say("No decision: the operator is missing or not Managed");
        return Ok(vec![explanation.ending(None, "the operator's spec.managementState being Managed")]);
    }
    let cluster = question.snapshot.cluster();
    let groups = spread.groups(cluster, question.scope)?;
    let mut explainer = Explainer { spread, question, topology: Topology::new(spread, cluster) };
    let mut explanations = Vec::new();
    // A gated pod is `gate`'s to explain.
    for pod in question.objects(&POD).iter().filter(|pod| pod.spec.scheduling_gates.is_empty()) {
        let group = groups.iter().find(|group| group.pods.iter().any(|member| Arc::ptr_eq(member, pod)));
        let explanation = match group {
            Some(group) => explainer.pod(group, pod),
            None => explainer.ungrouped(POD.handle(pod)),
        };
        explanations.push(if pod.is_bound() { explanation } else { explanation.minor() });
    }
    for kind in WORKLOAD_KINDS {
        for workload in question.objects(kind) {
            let label = format!("{}/{}", kind.name, workload.metadata.name);
            let controls =
                |pod: &Arc<Pod>| pod.metadata.controller().is_some_and(|owner| owner.refers_to(&workload.metadata));
            let is_its = |group: &&PodGroup| {
                group.namespace == workload.metadata.namespace
                    && (group.label == label || group.pods.iter().any(controls))
            };
            explanations.push(match groups.iter().find(is_its) {
                Some(group) => {
                    let explanation = explainer.workload(group, kind.handle(&workload));
                    // With pods that wait for a node, the question is about those.
                    let is_beside_the_point =
                        explanation.decisions.is_empty() && group.pods.iter().any(|pod| pod.is_pending());
                    if is_beside_the_point { explanation.minor() } else { explanation }
                }
                None => explainer.ungrouped(kind.handle(&workload)),
            });
        }
    }
    Ok(explanations)
}

struct Explainer<'a> {
    spread: &'a Spread,
    question: &'a Question<'a>,
    topology: Topology<'a>,
}

impl Explainer<'_> {
    fn ungrouped(&self, about: Handle) -> Explanation {
        let (why, remedy) = match self.spread.grouping {
            _ if self.spread.excluded_namespaces.contains(&about.meta().namespace) => {
                ("its namespace is excluded", "dropping --exclude-namespace")
            }
            _ if *about.kind != *POD => ("it has no pods here", "two of its pods on one node"),
            Grouping::ByOwner => {
                ("it has no controller that would put a replacement elsewhere", "naming its group with -l")
            }
            _ => ("it does not match the selector", "a selector (-l) that matches it"),
        };
        let (mut explanation, _) = self.question.begin(about);
        explanation.say(format!("No decision: {why}, so it is in no group"));
        explanation.ending(None, remedy)
    }

    fn pod(&mut self, group: &PodGroup, pod: &Arc<Pod>) -> Explanation {
        let (mut explanation, decision) = self.question.begin(POD.handle(pod));
        let available = evictions::available(group, &self.topology, self.question.now);
        let domain = available.iter().find(|(other, _)| Arc::ptr_eq(other, pod)).map(|(_, domain)| *domain);
        let neighbours = available.iter().filter(|(other, there)| Some(*there) == domain && !Arc::ptr_eq(other, pod));
        if decision.is_none() {
            explanation.say(match domain {
                Some(domain) if neighbours.clone().count() >= self.spread.max_per_domain => {
                    format!("No decision: {domain} is crowded, but -l leaves this pod out")
                }
                Some(domain) => format!("No decision: {domain} does not hold too many of its group"),
                None => "No decision: only pods that are placed, ready and in a domain are judged".to_owned(),
            });
        }
        self.describe_group(&mut explanation, group);
        if let Some(domain) = domain {
            explanation.say(format!(
                "Neighbours in {domain}: {}",
                some_of(neighbours.map(|(other, _)| &other.metadata.name), 8)
            ));
        }
        self.describe_budgets_and_room(&mut explanation, group, pod, decision);
        explanation.ending(decision, remedy(decision))
    }

    fn workload(&mut self, group: &PodGroup, about: Handle) -> Explanation {
        let (mut explanation, _) = self.question.begin(about);
        let is_member = |decision: &Decision| group.pods.iter().any(|pod| decision.subject.is(&POD, &pod.metadata));
        explanation.decisions =
            (0..self.question.decisions.len()).filter(|index| is_member(&self.question.decisions[*index])).collect();
        let decisions: Vec<&Decision> =
            explanation.decisions.iter().map(|index| &self.question.decisions[*index]).collect();
        if decisions.is_empty() {
            explanation.say("No decision: no domain holds too many of its pods");
        }
        for decision in decisions.iter().take(10) {
            explanation.say(format!("{}: {}", decision.subject.meta().name, decision.summary()));
        }
        self.describe_group(&mut explanation, group);
        let leading = decisions
            .iter()
            .copied()
            .min_by_key(|decision| (decision.outcome(), decision.reason() == Some(PodReason::Newest)));
        if let Some(pod) = leading
            .and_then(|decision| decision.subject.downcast::<Pod>())
            .or_else(|| group.pods.iter().find(|pod| pod.is_bound()).or(group.pods.first()).cloned())
        {
            self.describe_budgets_and_room(&mut explanation, group, &pod, leading);
        }
        explanation.ending(leading, remedy(leading))
    }

    fn describe_group(&self, explanation: &mut Explanation, group: &PodGroup) {
        let mut domains: BTreeMap<Text, usize> = BTreeMap::new();
        for (_, domain) in evictions::available(group, &self.topology, self.question.now) {
            *domains.entry(domain).or_default() += 1;
        }
        let mut domains: Vec<(Text, usize)> = domains.into_iter().collect();
        domains.sort_by_key(|(_, pods)| std::cmp::Reverse(*pods));
        let spread = some_of(domains.iter().map(|(domain, pods)| format!("{pods} in {domain}")), 8);
        explanation.say(format!("Group {}: {}; available: {spread}", group.label, count(group.pods.len(), "pod")));
    }

    fn describe_budgets_and_room(
        &mut self,
        explanation: &mut Explanation,
        group: &PodGroup,
        pod: &Arc<Pod>,
        decision: Option<&Decision>,
    ) {
        let budgets: BTreeSet<String> = budgets::covering(self.question.snapshot.cluster(), pod)
            .iter()
            .map(|budget| {
                format!("{} (allows {})", budget.metadata.name, count(budget.status.disruptions_allowed, "disruption"))
            })
            .collect();
        explanation.say(format!("Budgets: {}", some_of(budgets, 5)));
        if !pod.is_bound() {
            return;
        }
        // The decision knows which places earlier evictions took.
        let free_domain = match decision {
            Some(decision) if decision.reason() == Some(PodReason::NoRoom) => return explanation.say("Room: none"),
            Some(decision) if decision.outcome() == Outcome::Act => {
                decision.facts::<Sharing>().and_then(|facts| facts.free_domain)
            }
            _ => {
                let taken = self.topology.places_taken_by(group);
                match self.topology.find(&taken, pod) {
                    Ok(place) => place.map(|place| place.domain),
                    Err(objections) => return explanation.say(format!("Room: {}", no_room(&objections))),
                }
            }
        };
        explanation.say(match free_domain {
            Some(domain) if self.spread.fit => format!("Room: {domain} could take a replacement"),
            Some(domain) => format!("Room: {domain} could take a replacement, by labels and taints alone (see --fit)"),
            None => "Room: not checked".to_owned(),
        });
    }
}

fn remedy(decision: Option<&Decision>) -> &'static str {
    match decision.and_then(Decision::reason) {
        Some(PodReason::Duplicate) => {
            "the annotation kubectl-sched/evict: \"false\" on the pod; otherwise the next pass evicts it"
        }
        Some(PodReason::Newest) => "a newer pod of its group in the same domain",
        Some(PodReason::Protected) => "--include-protected",
        Some(PodReason::Cooldown) => "waiting, or a shorter --cooldown",
        Some(PodReason::NoRoom) => "another node that can take the pod, or --ignore-room",
        Some(PodReason::SeveralBudgets) => "narrowing the budgets' selectors until only one covers the pod",
        Some(PodReason::BudgetStale) => "kube-controller-manager updating the budget's status",
        Some(PodReason::DisruptionBudget) => "more healthy pods under the budget, or a looser budget",
        None => "more available pods of its group in one domain than --max-per-domain allows",
    }
}
