//! Why a pod, or a workload's pods, stay or go.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::domains::Domains;
use super::groups::{Grouping, PodGroup, WORKLOAD_KINDS};
use super::room::Room;
use super::view::{PodReason, Sharing};
use super::{Goal, Spread};
use crate::model::pod::{POD, Pod};
use crate::model::words::{count, some_of};
use crate::model::{Handle, Key, Text};
use crate::plan::{Decision, Explanation, Question};
use crate::scheduling::Coverage;
use crate::scheduling::evictor::{self, Stay};

const NO_DOMAINS: &str = "No decision: there are no Nodes, so --even has no domains to level";

pub fn explain(spread: &Spread, question: &Question<'_>) -> Result<Vec<Explanation>> {
    if !spread.judges_pods(question.snapshot, question.scope) {
        // Nothing but the operator was read.
        let about = question.kind.named(question.scope.namespace.unwrap_or_default(), &question.name, "");
        let (mut explanation, _) = question.begin(about);
        explanation.say("No decision: the operator is missing or not Managed");
        return Ok(vec![explanation.ending(None, "the operator's spec.managementState being Managed")]);
    }
    let cluster = question.snapshot.cluster();
    let groups = spread.groups(cluster, question.scope, |_| true)?;
    let explainer = Explainer {
        spread,
        question,
        domains: Domains::new(cluster, spread.topology_key),
        coverage: Coverage::new(cluster),
    };
    let mut explanations = Vec::new();
    // A gated pod is `gate`'s to explain.
    for pod in question.objects(&POD).iter().filter(|pod| !pod.is_gated()) {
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
    coverage: Coverage,
    domains: Domains<'a>,
}

impl Explainer<'_> {
    fn lacks_domains(&self) -> bool {
        matches!(self.spread.goal, Goal::Even) && !self.spread.checks_room(self.question.snapshot.cluster())
    }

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

    fn pod(&self, group: &PodGroup, pod: &Arc<Pod>) -> Explanation {
        let (mut explanation, decision) = self.question.begin(POD.handle(pod));
        let available = group.available(&self.domains, self.question.now);
        let domain = available.iter().find(|(other, _)| Arc::ptr_eq(other, pod)).map(|(_, domain)| *domain);
        let neighbours = available.iter().filter(|(other, there)| Some(*there) == domain && !Arc::ptr_eq(other, pod));
        if decision.is_none() {
            let is_left_out = !self.question.scope.selector.matches(&pod.metadata.labels);
            explanation.say(match (domain, self.spread.goal) {
                (None, _) => "No decision: only pods that are placed, ready and in a domain are judged".to_owned(),
                (Some(domain), Goal::AtMost(most)) if neighbours.clone().count() >= most => {
                    format!("No decision: {domain} is crowded, but -l leaves this pod out")
                }
                (Some(domain), Goal::AtMost(_)) => format!("No decision: {domain} does not hold too many of its group"),
                (Some(_), Goal::Even) if is_left_out => "No decision: -l leaves this pod out".to_owned(),
                (Some(_), Goal::Even) if self.lacks_domains() => NO_DOMAINS.to_owned(),
(Some(domain), Goal::Even) => {
                    format!("No decision: after this pass's evictions, {domain} is at most one pod above the emptiest domain")
                }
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
        explanation.ending(decision, self.remedy(decision))
    }

    fn workload(&self, group: &PodGroup, about: Handle) -> Explanation {
        let (mut explanation, _) = self.question.begin(about);
        let members: HashSet<Key> = group.pods.iter().map(|pod| POD.key(&pod.metadata)).collect();
        let is_member = |decision: &Decision| members.contains(&decision.subject.key());
        explanation.decisions =
            (0..self.question.decisions.len()).filter(|index| is_member(&self.question.decisions[*index])).collect();
        let decisions: Vec<&Decision> =
            explanation.decisions.iter().map(|index| &self.question.decisions[*index]).collect();
        if self.lacks_domains() {
            explanation.say(NO_DOMAINS);
        } else if decisions.is_empty() {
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
        explanation.ending(leading, self.remedy(leading))
    }

    fn describe_group(&self, explanation: &mut Explanation, group: &PodGroup) {
        let mut domains: BTreeMap<Text, usize> = BTreeMap::new();
        for (_, domain) in group.available(&self.domains, self.question.now) {
            *domains.entry(domain).or_default() += 1;
        }
        let mut domains: Vec<(Text, usize)> = domains.into_iter().collect();
        domains.sort_by_key(|(_, pods)| std::cmp::Reverse(*pods));
        let spread = some_of(domains.iter().map(|(domain, pods)| format!("{pods} in {domain}")), 8);
        explanation.say(format!("Group {}: {}; available: {spread}", group.label, count(group.pods.len(), "pod")));
    }

    fn describe_budgets_and_room(
        &self,
        explanation: &mut Explanation,
        group: &PodGroup,
        pod: &Arc<Pod>,
        decision: Option<&Decision>,
    ) {
        let budgets: BTreeSet<String> = self
            .coverage
            .of(pod)
            .iter()
            .map(|budget| {
                format!(
                    "{} (allows {})",
                    budget.metadata.name,
                    count(budget.status().disruptions_allowed, "disruption")
                )
            })
            .collect();
        explanation.say(format!("Budgets: {}", some_of(budgets, 5)));
        if pod.is_bound() {
            explanation.lines.extend(self.room_for(group, pod, decision));
        }
    }

    /// Under `--fit`, the model is asked only about pods that are offered for eviction.
    fn room_for(&self, group: &PodGroup, pod: &Pod, decision: Option<&Decision>) -> Option<String> {
        let facts = decision.and_then(Decision::facts::<Sharing>);
        if !self.spread.checks_room(self.question.snapshot.cluster()) {
            return Some("Room: not checked".to_owned());
        }
        let (None, Goal::AtMost(most)) = (&self.spread.evictor.guard, self.spread.goal) else {
            return Some(format!("Landing: {}", facts?.findings.landing.as_ref()?.in_words()?));
        };
        // The decision knows which places earlier evictions took.
        let found = match facts.and_then(|facts| facts.free_domain) {
            Some(domain) => Ok(domain),
            None if decision.and_then(Decision::reason) == Some(Stay::NoRoom) => Err("none".to_owned()),
            None => Room::new(&self.domains, most, group, &[]).find(pod),
        };
        Some(match found {
            Ok(domain) => format!("Room: {domain} could take a replacement, by labels and taints alone (see --fit)"),
            Err(why) => format!("Room: {why}"),
        })
    }

    fn remedy(&self, decision: Option<&Decision>) -> &'static str {
        let Some(decision) = decision else {
            return match self.spread.goal {
                Goal::AtMost(_) => "more available pods of its group in one domain than --max-per-domain allows",
                Goal::Even if self.lacks_domains() => "the Nodes among its input",
                Goal::Even => "two more pods of its group in one domain than in another",
            };
        };
        let was_judged = decision.facts::<Sharing>().is_some_and(|facts| facts.findings.landing.is_some());
        match (decision.reason(), decision.reason()) {
            (Some(PodReason::Duplicate), _) => {
                "the annotation kubectl-sched/evict: \"false\" on the pod; otherwise the next pass evicts it"
            }
            (Some(PodReason::Newest), _) => "a newer pod of its group in the same domain",
            (None, Some(Stay::Protected)) if matches!(self.spread.grouping, Grouping::ByOwner) => {
                "--include-protected; most protections also lapse where spread is given its workload or -l"
            }
            (None, Some(Stay::NoRoom)) if self.spread.evictor.guard.is_none() => {
                "another node that can take the pod, or --ignore-room"
            }
            (None, Some(Stay::NoRoom)) if !was_judged => "another domain, a higher --max-per-domain, or --even",
            (None, _) => evictor::remedy(decision).unwrap_or_default(),
        }
    }
}
