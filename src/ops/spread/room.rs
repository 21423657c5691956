//! Whether an evicted pod's replacement has anywhere else to go.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Spread;
use super::fit::Occupancy;
use super::groups::PodGroup;
use crate::model::Text;
use crate::model::node::{NODE, Node};
use crate::model::pod::Pod;
use crate::model::selector;
use crate::plan::{Cluster, Group};

/// Why nodes cannot take a pod, with the number of nodes for each reason.
pub type Objections = BTreeMap<&'static str, usize>;

/// The cluster's domains and, under `--fit`, what their nodes already hold.
pub struct Topology<'a> {
    cluster: Cluster<'a>,
    key: Option<Text>,
    places_per_domain: usize,
    /// Empty when room is not checked.
    domains: BTreeMap<Text, Vec<Arc<Node>>>,
    checks_room: bool,
    occupancy: Option<Occupancy<'a>>,
    /// The pods that earlier rounds evicted, and the domains whose places they took.
    leaving: HashMap<Group, Vec<(Arc<Pod>, Text)>>,
}

/// How many of one group's pods each domain has, or is about to get.
#[derive(Default)]
pub struct Taken(HashMap<Text, usize>);

#[derive(Clone, Copy)]
pub struct Place {
    pub domain: Text,
    node: Text,
}

impl<'a> Topology<'a> {
    pub fn new(spread: &Spread, cluster: Cluster<'a>) -> Self {
        let checks_room = !spread.ignore_room && cluster.all(&NODE).next().is_some();
        let mut domains: BTreeMap<Text, Vec<Arc<Node>>> = BTreeMap::new();
        if checks_room {
            for node in cluster.all(&NODE) {
                let domain = spread
                    .topology_key
                    .map_or(Some(node.metadata.name.as_str().into()), |key| node.metadata.labels.get(&key).copied());
                if let Some(domain) = domain {
                    domains.entry(domain).or_default().push(node);
                }
            }
        }
        let occupancy = (spread.fit && checks_room).then(|| Occupancy::new(cluster));
        Self {
            cluster,
            key: spread.topology_key,
            places_per_domain: spread.max_per_domain,
            domains,
            checks_room,
            occupancy,
            leaving: HashMap::new(),
        }
    }

    pub fn domain_of(&self, pod: &Pod) -> Option<Text> {
        if !pod.is_bound() {
            return None;
        }
        let node = pod.spec.node_name;
        self.key.map_or(Some(node), |key| self.cluster.get(&NODE, "", &node)?.metadata.labels.get(&key).copied())
    }

    /// Keeps the place of a pod that an earlier round evicted, since its replacement may not exist yet.
    /// If it does, it counts twice, which only leaves an eviction to the next pass.
    pub fn reserve(&mut self, group: Group, pod: Arc<Pod>, place: &Place) {
        if let Some(occupancy) = &mut self.occupancy {
            occupancy.add(pod.clone(), place.node);
        }
        self.leaving.entry(group).or_default().push((pod, place.domain));
    }

    /// The group's places once the pods that are still on their way have taken theirs.
    pub fn places_taken_by(&mut self, group: &PodGroup) -> Taken {
        let mut taken = Taken::default();
        let leaving = self.leaving.get(&group.id()).cloned().unwrap_or_default();
        let occupied = group.pods.iter().filter(|pod| pod.is_live()).filter_map(|pod| self.domain_of(pod));
        for domain in occupied.chain(leaving.iter().map(|(_, domain)| *domain)) {
            *taken.0.entry(domain).or_default() += 1;
        }
        let has_its_place = |pod: &Pod| leaving.iter().any(|(evicted, _)| evicted.metadata.name == pod.metadata.name);
        for pod in group.pods.iter().filter(|pod| needs_a_place(pod) && !has_its_place(pod)) {
            if let Ok(Some(place)) = self.find(&taken, pod) {
                self.take(&mut taken, pod, &place);
            }
        }
        taken
    }

    /// `Ok(None)` when room is not checked.
    pub fn find(&mut self, taken: &Taken, pod: &Arc<Pod>) -> Result<Option<Place>, Objections> {
        if !self.checks_room {
            return Ok(None);
        }
        let mut fitting = self.occupancy.as_mut().map(|occupancy| (occupancy.needs_of(pod), occupancy));
        let mut objections = Objections::new();
        for (domain, nodes) in &self.domains {
            if taken.0.get(domain).is_some_and(|count| *count >= self.places_per_domain) {
                *objections.entry("taken by its group").or_default() += nodes.len();
                continue;
            }
            for node in nodes {
                let crowding = || fitting.as_mut().and_then(|(needs, occupancy)| occupancy.objection(needs, node));
                match objection(pod, node).or_else(crowding) {
                    Some(why) => *objections.entry(why).or_default() += 1,
                    None => return Ok(Some(Place { domain: *domain, node: node.metadata.name.as_str().into() })),
                }
            }
        }
        Err(objections)
    }

    pub fn take(&mut self, taken: &mut Taken, pod: &Arc<Pod>, place: &Place) {
        *taken.0.entry(place.domain).or_default() += 1;
        if let Some(occupancy) = &mut self.occupancy {
            occupancy.add(pod.clone(), place.node);
        }
    }
}

/// A StatefulSet makes the replacement only once the old pod is gone.
fn needs_a_place(pod: &Pod) -> bool {
    let is_stateful = pod.metadata.controller().is_some_and(|owner| owner.kind == "StatefulSet");
    if pod.metadata.is_deleting() { is_stateful } else { !pod.is_bound() && !pod.has_ended() }
}

fn objection(pod: &Pod, node: &Node) -> Option<&'static str> {
    let meta = &node.metadata;
    let affinity = pod.spec.affinity.node_affinity.required.as_ref();

    if !node.is_ready() {
        Some("not ready")
    } else if node.spec.unschedulable {
        Some("cordoned")
    } else if !selector::includes(&meta.labels, &pod.spec.node_selector) {
        Some("outside its node selector")
    } else if affinity.is_some_and(|required| !required.matches(&meta.name, &meta.labels)) {
        Some("outside its node affinity")
    } else if node.spec.taints.iter().any(|taint| taint.repels() && !taint.is_tolerated_by(&pod.spec.tolerations)) {
        Some("tainted")
    } else {
        None
    }
}
