//! Judges each pod that shares a domain, charging room and budgets as it goes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::Result;

use super::Spread;
use super::cooldown::Memory;
use super::groups::{Grouping, PodGroup};
use super::reason::PodReason;
use super::room::{Taken, Topology};
use super::view::{self, Eviction, Sharing};
use crate::model::pod::{EVICT_ANNOTATION, POD, Pod, SAFE_TO_EVICT_ANNOTATION};
use crate::model::words::{count, some_of};
use crate::model::{Text, Time};
use crate::plan::{Action, Cluster, Decision, Group, Planner};
use crate::scheduling::budgets::{self, Ledger};

struct Judge<'a, 'p> {
    spread: &'a Spread,
    cluster: Cluster<'a>,
    topology: Topology<'a>,
    budgets: Ledger,
    memory: Memory,
    /// For the groups that earlier rounds evicted from: the time after which a pod is a replacement.
    replaced_after: HashMap<Group, Option<Time>>,
    planner: &'a mut Planner<'p>,
}

pub fn decide(spread: &Spread, cluster: Cluster<'_>, planner: &mut Planner<'_>) -> Result<()> {
    let mut groups = spread.groups(cluster, planner.scope)?;
    if planner.scope.focus.is_some() {
        groups.retain(|group| planner.scope.has_group(group.id()));
    }
    let mut judge = Judge {
        spread,
        cluster,
        topology: Topology::new(spread, cluster),
        budgets: Ledger::default(),
        memory: Memory::new(cluster),
        replaced_after: HashMap::new(),
        planner,
    };
    judge.recall_earlier_rounds();
    groups.iter().for_each(|group| judge.group(group));
    if let Some(key) = spread.topology_key {
        let outside = groups
            .iter()
            .flat_map(|group| &group.pods)
            .filter(|pod| pod.is_bound() && judge.topology.domain_of(pod).is_none());
        let nodes: std::collections::BTreeSet<Text> = outside.map(|pod| pod.spec.node_name).collect();
        if !nodes.is_empty() {
            planner.warn(format!("pods on nodes without the label {key} are left alone: {}", some_of(nodes, 5)));
        }
    }
    Ok(())
}

pub fn is_available(pod: &Pod, min_ready_seconds: i64, now: Time) -> bool {
    let has_settled = |since: Option<Time>| {
        min_ready_seconds <= 0 || since.is_some_and(|since| since.plus_seconds(min_ready_seconds) < now)
    };
    pod.is_bound()
        && !pod.metadata.is_deleting()
        && pod.condition("Ready").is_some_and(|ready| ready.status == "True" && has_settled(ready.last_transition_time))
}

/// The group's available pods with their domains, oldest first.
pub fn available<'a>(group: &'a PodGroup, topology: &Topology<'_>, now: Time) -> Vec<(&'a Arc<Pod>, Text)> {
    let pods = group.pods.iter().filter(|pod| is_available(pod, group.min_ready_seconds, now));
    pods.filter_map(|pod| Some((pod, topology.domain_of(pod)?))).collect()
}

impl Judge<'_, '_> {
    fn recall_earlier_rounds(&mut self) {
        for decision in &self.planner.earlier.changes {
            let Some((pod, facts)) = decision.subject.downcast::<Pod>().zip(decision.facts::<Sharing>()) else {
                continue;
            };
            let Some(eviction) = &facts.eviction else { continue };
            let group = Group { namespace: pod.metadata.namespace, name: facts.group };
            self.memory.forget(group);
            let newest = self.replaced_after.entry(group).or_insert(eviction.newest);
            *newest = eviction.newest.min(*newest);
            if let Some((budget, allowance)) = eviction.budget.clone() {
                self.budgets.recall(budget, allowance);
            }
            if let Some(place) = &eviction.place {
                self.topology.reserve(group, pod, place);
            }
        }
    }

    fn group(&mut self, group: &PodGroup) {
        let most = self.spread.max_per_domain;
        let mut available = available(group, &self.topology, self.planner.now);
        if !self.replaced_after.is_empty()
            && let Some(newest) = self.replaced_after.get(&group.id())
        {
            // A replacement that came straight back must not have the pod beside it evicted as well.
            available.retain(|(pod, _)| pod.metadata.creation_timestamp <= *newest);
        }
        let mut by_domain: BTreeMap<Text, Vec<Arc<Pod>>> = BTreeMap::new();
        available.iter().for_each(|(pod, domain)| by_domain.entry(*domain).or_default().push((*pod).clone()));
        let crowded: BTreeMap<Text, Arc<[Arc<Pod>]>> = by_domain
            .into_iter()
            .filter(|(_, pods)| pods.len() > most)
            .map(|(domain, pods)| (domain, pods.into()))
            .collect();
        if crowded.is_empty() {
            return;
        }
        let mut taken = self.topology.places_taken_by(group);
        let id = group.id();
        for (pod, domain) in available {
            let Some(sharing) = crowded.get(&domain) else { continue };
            if !self.planner.scope.selector.matches(&pod.metadata.labels) {
                continue;
            }
            let mut facts = Sharing {
                group: id.name,
                domain,
                available: sharing.len(),
                pods: sharing.clone(),
                ..Sharing::default()
            };
            let decision = self.pod(group, pod, &mut taken, &mut facts);
            self.planner.push(decision.with_facts(facts).in_groups([id]));
        }
    }

    fn pod(&mut self, group: &PodGroup, pod: &Arc<Pod>, taken: &mut Taken, facts: &mut Sharing) -> Decision {
        let subject = POD.handle(pod);
        let covering = budgets::covering(self.cluster, pod);
        facts.budgets = covering.iter().map(|budget| budget.metadata.name.to_string()).collect();
        let shares =
            format!("it shares {} with {} of {}", facts.domain, count(facts.available - 1, "other pod"), group.label);
        let stays =
            |reason: PodReason, why: &str| Decision::new(subject.clone(), reason, format!("{shares}, but {why}"));

        if facts.pods.iter().rev().take(self.spread.max_per_domain).any(|kept| Arc::ptr_eq(kept, pod)) {
            return stays(PodReason::Newest, "the newest stays");
        }
        if let Some(why) = self.protection(pod) {
            return stays(PodReason::Protected, &why);
        }
        if let Some(until) = self.cooling_until(group) {
            return stays(PodReason::Cooldown, &format!("its group had an eviction lately and rests until {until}"));
        }
        let place = match self.topology.find(taken, pod) {
            Ok(place) => place,
            Err(objections) => return stays(PodReason::NoRoom, &view::no_room(&objections)),
        };
        if let Some((reason, why)) = self.budgets.objection(&covering) {
            return stays(reason.into(), &why);
        }
        let actions = vec![Action::evict(&subject)];
        if let Err(hold) = self.planner.admit(&subject, &actions) {
            return hold.decision(subject, &shares);
        }

        self.budgets.charge(&covering);
        if let Some(place) = &place {
            self.topology.take(taken, pod, place);
            facts.free_domain = Some(place.domain);
        }
        facts.eviction = Some(Eviction {
            place,
            budget: covering.first().map(|budget| (budget.metadata.path(), self.budgets.allowance(budget))),
            newest: group.pods.last().and_then(|newest| newest.metadata.creation_timestamp),
        });
        if pod.metadata.controller().is_none() {
            self.planner.warn(format!("{subject} has no controller, so nothing will replace it"));
        }
        let room = place.map(|place| format!(", and {} has room", place.domain)).unwrap_or_default();
        Decision::new(subject, PodReason::Duplicate, shares + &room).with_actions(actions)
    }

    fn protection(&self, pod: &Pod) -> Option<String> {
        if self.spread.include_protected {
            return None;
        }
        let annotated = |key: &str| {
            (pod.metadata.annotations.get(key) == Some("false")).then(|| format!("it is annotated {key}: \"false\""))
        };
        // Nobody named these pods, so more is spared.
        let unnamed = || {
            let class = pod.spec.priority_class_name;

            if matches!(class.as_str(), "system-cluster-critical" | "system-node-critical") {
                Some(format!("it is {class}"))
            } else if pod.spec.has_local_data() {
                Some("it would lose the data in its emptyDir volume".to_owned())
            } else {
                annotated(SAFE_TO_EVICT_ANNOTATION)
            }
        };
        match self.spread.grouping {
            Grouping::ByOwner => annotated(EVICT_ANNOTATION).or_else(unnamed),
            Grouping::Selector | Grouping::Workloads(_) => annotated(EVICT_ANNOTATION),
        }
    }

    fn cooling_until(&self, group: &PodGroup) -> Option<Time> {
        let cooldown = self.spread.cooldown?;
        Some(self.memory.last_eviction(group)?.plus(cooldown)).filter(|until| self.planner.now < *until)
    }
}
