//! A node with the sums of what counts on it.

use std::sync::Arc;

use super::PodId;
use crate::model::affinity::Taint;
use crate::model::node::Node;
use crate::model::pod::Pod;
use crate::model::quantity::Amounts;
use crate::model::{Labels, List, Text};
use crate::scheduling::load::{Load, Resource, Units};
use crate::scheduling::subject::{Needs, Subject};

/// What a rehearsal may change about a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub is_cordoned: bool,
    pub taints: List<Taint>,
    /// Without `pods`.
    pub allocatable: Load,
    pub most_pods: Units,
}

pub struct Site {
    pub node: Arc<Node>,
    pub name: Text,
    pub labels: Labels,
    pub offer: Offer,
    pub requested: Load,
    pub padded: Load,
    pub pods: i32,
    /// With `volumes`, it spares most nodes a look at each of their pods.
    pub host_ports: i32,
    pub volumes: i32,
    /// How many of its pods have requests that cannot be read.
    pub flawed_pods: i32,
    /// Why `allocatable` is empty.
    pub flaw: Option<Text>,
    /// The pending pods for which the scheduler keeps room here.
    pub nominees: Vec<Subject>,
    pub(super) residents: Vec<PodId>,
}

impl Site {
    pub fn new(node: Arc<Node>) -> Self {
        let parsed = Amounts::parse(node.allocatable());
        let mut allocatable = parsed.as_ref().map(Load::from).unwrap_or_default();
        let most_pods = allocatable.get(Resource::pods());
        allocatable.set(Resource::pods(), 0);
        Self {
            name: node.metadata.name.as_str().into(),
            labels: node.metadata.labels.clone(),
            offer: Offer {
                is_cordoned: node.spec.unschedulable,
                taints: node.spec.taints.clone(),
                allocatable,
                most_pods,
            },
            requested: Load::default(),
            padded: Load::default(),
            pods: 0,
            host_ports: 0,
            volumes: 0,
            flawed_pods: 0,
            flaw: parsed.err().map(|why| format!("{why:#}").into()),
            nominees: Vec::new(),
            residents: Vec::new(),
            node,
        }
    }

    /// Negative where the node is overcommitted.
    pub fn free(&self, resource: Resource) -> Units {
        self.offer.allocatable.get(resource) - self.requested.get(resource)
    }

    /// With the number of pods.
    pub fn all_allocatable(&self) -> Load {
        let mut all = self.offer.allocatable.clone();
        all.set(Resource::pods(), self.offer.most_pods);
        all
    }

    /// With the number of pods.
    pub fn all_requested(&self) -> Load {
        let mut all = self.requested.clone();
        all.set(Resource::pods(), self.pods.into());
        all
    }

    pub fn is_unreadable(&self) -> bool {
        self.flaw.is_some() || self.flawed_pods > 0
    }

    /// `times` is negative for a pod that leaves.
    pub(super) fn count(&mut self, pod: &Pod, needs: &Needs, times: i32) {
        self.requested.add(&needs.requests, times.into());
        self.padded.add(&needs.padded, times.into());
        self.pods += times;
        self.host_ports += times * pod.spec.host_ports().count() as i32;
        self.volumes += times * pod.spec.scheduled_volumes().count() as i32;
        self.flawed_pods += times * i32::from(needs.flaw.is_some());
    }
}
