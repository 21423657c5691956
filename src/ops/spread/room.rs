//! Without `--fit`: whether a replacement has anywhere else to go, by labels and taints alone.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::counts::Counts;
use super::domains::Domains;
use super::groups::PodGroup;
use crate::model::node::Node;
use crate::model::pod::Pod;
use crate::model::words::{count, some_of};
use crate::model::{Text, Time};
use crate::scheduling::{Placement, repelling, wants};

/// One group's places.
pub struct Room<'a> {
    domains: &'a Domains<'a>,
    places_per_domain: usize,
    taken: Counts,
    /// Places are only ever taken, so each search goes on from the domain at which the last for such a pod ended.
    resume_at: HashMap<Placement, Text>,
    /// Until another place is taken.
    refusals: HashMap<Placement, String>,
}

impl<'a> Room<'a> {
    /// The pods that are still on their way take their places first. So do those that earlier rounds `evicted`, in the
    /// domains found then. If such a replacement exists by now it counts twice, which only leaves an eviction to the
    /// next pass.
    pub fn new(domains: &'a Domains<'a>, places_per_domain: usize, group: &PodGroup, evicted: &[Evicted]) -> Self {
        let occupied = group.pods.iter().filter(|pod| pod.is_live()).filter_map(|pod| domains.of(pod));
        let taken = occupied.chain(evicted.iter().filter_map(|it| it.free_domain)).collect();
        let mut room = Self { domains, places_per_domain, taken, resume_at: HashMap::new(), refusals: HashMap::new() };
        let has_its_place = |pod: &Pod| evicted.iter().any(|it| it.pod.metadata.name == pod.metadata.name);
        for pod in group.pods.iter().filter(|pod| needs_a_place(pod) && !has_its_place(pod)) {
            if let Ok(domain) = room.find(pod) {
                room.take(domain);
            }
        }
        room
    }

    /// The first domain with a place for the pod, or why there is none.
    pub fn find(&mut self, pod: &Pod) -> Result<Text, String> {
        let placement = Placement::of(&pod.spec);
        if let Some(why) = self.refusals.get(&placement) {
            return Err(why.clone());
        }
        let from = self.resume_at.get(&placement).copied().unwrap_or_default();
        let mut open = self.domains.nodes.range(from..).filter(|(domain, _)| !self.is_full(**domain));
        match open.find(|(_, nodes)| nodes.iter().any(|node| objection(pod, node).is_none())) {
            Some((domain, _)) => {
                self.resume_at.insert(placement, *domain);
                Ok(*domain)
            }
            None => {
                let why = self.why_there_is_none(pod);
                self.refusals.insert(placement, why.clone());
                Err(why)
            }
        }
    }

    fn is_full(&self, domain: Text) -> bool {
        self.taken.of(domain) >= self.places_per_domain
    }

    fn why_there_is_none(&self, pod: &Pod) -> String {
        let mut objections: BTreeMap<&str, usize> = BTreeMap::new();
        for (domain, nodes) in &self.domains.nodes {
            let why = |node: &Arc<Node>| {
                if self.is_full(*domain) { Some("taken by its group") } else { objection(pod, node) }
            };
            nodes.iter().filter_map(why).for_each(|why| *objections.entry(why).or_default() += 1);
        }
        let reasons = objections.iter().map(|(why, nodes)| format!("{} {why}", count(nodes, "node")));
        format!("there is no room elsewhere ({})", some_of(reasons, 12))
    }

    pub fn take(&mut self, domain: Text) {
        self.taken.add(domain);
        self.refusals.clear();
    }
}

/// A pod that an earlier round evicted.
pub struct Evicted {
    pub pod: Arc<Pod>,
    pub free_domain: Option<Text>,
    /// When the group's newest pod was created. A newer one is a replacement.
    pub newest: Option<Time>,
}

/// A StatefulSet makes the replacement only once the old pod is gone.
fn needs_a_place(pod: &Pod) -> bool {
    if pod.metadata.is_deleting() { pod.is_controlled_by("StatefulSet") } else { pod.is_pending() }
}

fn objection(pod: &Pod, node: &Node) -> Option<&'static str> {
    if !node.is_ready() {
        Some("not ready")
    } else if node.spec.unschedulable {
        Some("cordoned")
    } else if !wants(&pod.spec, &node.metadata.name, &node.metadata.labels) {
        Some("outside its node selector or affinity")
    } else if repelling(&pod.spec, &node.spec.taints).is_some() {
        Some("tainted")
    } else {
        None
    }
}
