//! The nodes as sources and destinations, and the pool of room that evictions draw on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::chart::{Bar, Chart};
use super::level::{Level, Role, units};
use super::meter::Meter;
use super::percentages::Percentages;
use crate::model::affinity::Taint;
use crate::model::pod::Pod;
use crate::model::quantity::{Amount, Amounts};
use crate::model::words::count;
use crate::model::{List, Text};
use crate::ops::rebalance::arguments::suggestion;
use crate::ops::rebalance::case::Answer;
use crate::ops::rebalance::fit;
use crate::ops::rebalance::scene::Scene;
use crate::ops::rebalance::turn::Turn;

pub struct Balance<'s> {
    pub meter: &'s Meter,
    /// By name.
    pub levels: Vec<Level<'s>>,
    scene: &'s Scene<'s>,
    numbers: HashMap<Text, usize>,
    named: Vec<Text>,
    tracked: Vec<Text>,
    /// What the ceilings follow from. `None` where they are the nodes' whole sizes.
    targets: Option<Percentages>,
    /// What the destinations have below their ceilings, less the evictions so far. It may be overdrawn.
    pool: Amounts,
    /// The different sets of taints among the destinations.
    taints: HashSet<List<Taint>>,
}

impl<'s> Balance<'s> {
    /// An error says what was not measured.
    pub fn new(scene: &'s Scene<'s>, meter: &'s Meter, named: Vec<Text>) -> Result<Self, String> {
        let levels = meter.levels(scene)?;
        let numbers = levels.iter().enumerate().map(|(number, level)| (level.host.name, number)).collect();
        let (tracked, (targets, pool, taints)) = (meter.tracked(&named), Default::default());
        Ok(Self { meter, levels, scene, numbers, named, tracked, targets, pool, taints })
    }

    /// The percentage of a resource, over the nodes that have it.
    pub fn mean(&self, resource: Text) -> f64 {
        let having = || self.levels.iter().filter(|level| level.size.names(resource));
        let sum: f64 = having().map(|level| level.percent(resource, level.usage.get(resource))).sum();
        sum / having().count().max(1) as f64
    }

    /// Gives each node its role, and fills the pool.
    pub fn assign(&mut self, targets: Option<&Percentages>, role_of: impl Fn(&Level<'_>) -> Role) {
        self.targets = targets.cloned();
        for level in &mut self.levels {
            level.role = role_of(level);
            if level.role == Role::Destination {
                self.taints.insert(level.host.node.spec.taints.clone());
                for name in &self.tracked {
                    *self.pool.entry(*name) += level.ceiling(*name, targets) - level.usage.get(*name);
                }
            }
        }
    }

    /// Why no pod is offered. There must be more nodes in the role `counted` than `number_of_nodes`.
    pub fn why_idle(&self, counted: Role, number_of_nodes: i64) -> Option<String> {
        let having = |role: Role| self.levels.iter().filter(|level| level.role == role).count();
        if let Some(lacking) = [Role::Source, Role::Destination].into_iter().find(|role| having(*role) == 0) {
            return Some(format!("no node is a {}", lacking.name()));
        }
        let nodes = having(counted);
        (nodes as i64 <= number_of_nodes).then(|| {
            format!("numberOfNodes asks for more than {number_of_nodes}, and it has {}", count(nodes, counted.name()))
        })
    }

    pub fn number_of(&self, node: Text) -> Option<usize> {
        self.numbers.get(&node).copied()
    }

    /// By name.
    pub fn sources(&self) -> Vec<usize> {
        (0..self.levels.len()).filter(|number| self.levels[*number].role == Role::Source).collect()
    }

    /// As upstream: millicores plus bytes plus pods.
    pub fn weight(&self, node: usize) -> i128 {
        self.tracked.iter().map(|name| units(*name, self.levels[node].usage.get(*name))).sum()
    }

    /// The tracked resources of which a node still has too much.
    pub fn above_their_ceilings(&self, node: usize) -> Vec<Text> {
        let level = &self.levels[node];
        let is_above = |name: &Text| level.left.get(*name) > level.ceiling(*name, self.targets.as_ref());
        self.tracked.iter().copied().filter(is_above).collect()
    }

    pub fn has_room(&self) -> bool {
        self.used_up().is_none()
    }

    fn used_up(&self) -> Option<Text> {
        self.tracked.iter().copied().find(|name| self.pool.get(*name) <= Amount::ZERO)
    }

    /// What a pod's eviction would take from its node, or why it is passed over.
    pub fn usage_of(&self, pod: &Pod, excluded: &[Text]) -> Result<Rc<Amounts>, &'static str> {
        if excluded.contains(&pod.metadata.namespace) {
            return Err("evictableNamespaces excludes its namespace");
        }
        self.meter.of_pod(self.scene, pod).ok_or("metrics-server lacks the cpu or memory of its containers")
    }

    /// As upstream, `PreferNoSchedule` counts, and so does the number of tolerations.
    pub fn lack_of_room(&self, pod: &Pod) -> Option<String> {
        let takes_it = |taints: &List<Taint>| {
            pod.spec.tolerations.len() >= taints.len() && taints.iter().all(|taint| fit::tolerates(&pod.spec, taint))
        };
        (!self.taints.iter().any(takes_it))
            .then(|| "it lacks a toleration for each taint of any one destination".to_owned())
    }

    pub fn charge(&mut self, source: usize, amounts: &Amounts, answer: &Answer) {
        if !answer.is_evicted {
            return;
        }
        self.levels[source].left.subtract(amounts);
        self.pool.subtract(amounts);
    }

    /// Shows the nodes before and after, and tells `explain` why the other pods stay.
    pub fn report(&self, turn: &mut Turn<'_, '_, '_>, rule: String, idle: Option<String>) {
        turn.pass_over_the_rest(|pod| self.why_it_stays(pod, &rule, idle.as_deref()));
        let exhausted = self.used_up().filter(|_| idle.is_none());
        let stop = idle.or(exhausted.map(|name| format!("the destinations have no {name} left to give")));
        let nodes = self.levels.iter().map(|level| Bar::of(level, &self.named)).collect();
        turn.show(Chart { stage: turn.stage, meter: self.meter.clone(), rule, stop, nodes, caveat: None });
        let offered: BTreeSet<&str> =
            self.levels.iter().flat_map(|level| level.size.iter()).map(|(name, _)| name.as_str()).collect();
        for name in self.named.iter().filter(|name| !offered.contains(name.as_str()) && !offered.is_empty()) {
            let advice = suggestion(name, &Vec::from_iter(offered.iter().copied()));
            turn.warn(&format!("has a threshold for {name}, which no node has; {advice}"));
        }
    }

    fn why_it_stays(&self, pod: &Pod, rule: &str, idle: Option<&str>) -> String {
        let node = pod.spec.node_name;
        let Some(level) = self.number_of(node).map(|number| &self.levels[number]) else {
            return format!("the usage of {node} cannot be read");
        };
        let standing = format!("{node} is at {}", level.before(&self.named).all());
        match (idle, self.used_up()) {
            _ if pod.has_ended() => "it has ended".to_owned(),
            _ if level.role != Role::Source => format!("{standing}, and only {rule}"),
            (Some(why), _) => format!("{standing}, but {why}"),
            (None, Some(name)) => {
                format!("{standing}, but the walk ends before this pod; the destinations have no {name} left")
            }
            (None, None) => {
                format!("{standing}, but the walk ends before this pod: enough others go first, or a limit is reached")
            }
        }
    }
}
