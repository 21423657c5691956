//! Without `--fit`: whether a replacement has anywhere else to go, by labels and taints alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::counts::Counts;
use super::domains::Domains;
use super::groups::PodGroup;
use crate::model::node::Node;
use crate::model::pod::Pod;
use crate::model::words::{count, some_of};
use crate::model::{Text, Time};
use crate::scheduling::{repelling, wants};

/// One group's places.
pub struct Room<'a> {
    domains: &'a Domains<'a>,
    places_per_domain: usize,
    taken: Counts,
}

impl<'a> Room<'a> {
    /// The pods that are still on their way take their places first. So do those that earlier rounds `evicted`, in the
    /// domains found then. If such a replacement exists by now it counts twice, which only leaves an eviction to the
    /// next pass.
    pub fn new(domains: &'a Domains<'a>, places_per_domain: usize, group: &PodGroup, evicted: &[Evicted]) -> Self {
        let occupied = group.pods.iter().filter(|pod| pod.is_live()).filter_map(|pod| domains.of(pod));
        let taken = occupied.chain(evicted.iter().filter_map(|it| it.free_domain)).collect();
        let mut room = Self { domains, places_per_domain, taken };
        let has_its_place = |pod: &Pod| evicted.iter().any(|it| it.pod.metadata.name == pod.metadata.name);
        for pod in group.pods.iter().filter(|pod| needs_a_place(pod) && !has_its_place(pod)) {
            if let Ok(domain) = room.find(pod) {
                room.take(domain);
            }
        }
        room
    }

    /// The first domain with a place for the pod, or why there is none.
    pub fn find(&self, pod: &Pod) -> Result<Text, String> {
        let mut objections: BTreeMap<&str, usize> = BTreeMap::new();
        for (domain, nodes) in &self.domains.nodes {
            if self.taken.of(*domain) >= self.places_per_domain {
                *objections.entry("taken by its group").or_default() += nodes.len();
                continue;
            }
            for node in nodes {
                let Some(why) = objection(pod, node) else { return Ok(*domain) };
                *objections.entry(why).or_default() += 1;
            }
        }
        let reasons = objections.iter().map(|(why, nodes)| format!("{} {why}", count(nodes, "node")));
        Err(format!("there is no room elsewhere ({})", some_of(reasons, 12)))
    }

    pub fn take(&mut self, domain: Text) {
        self.taken.add(domain);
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
