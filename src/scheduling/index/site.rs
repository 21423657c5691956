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

#[derive(Debug, Default)]
pub struct Sums {
    pub requested: Load,
    pub padded: Load,
    pub pods: i32,
    /// With `volumes`, it spares most nodes a look at each of their pods.
    pub host_ports: i32,
    pub volumes: i32,
    /// How many pods have requests that cannot be read.
    flawed_pods: i32,
}

pub struct Site {
    pub node: Arc<Node>,
    pub name: Text,
    pub labels: Labels,
    pub offer: Offer,
    /// Of the pods that count here.
    pub sums: Sums,
    /// Of those that are leaving, whether or not they still count.
    pub(super) leaving: Sums,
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
            sums: Sums::default(),
            leaving: Sums::default(),
            flaw: parsed.err().map(|why| format!("{why:#}").into()),
            nominees: Vec::new(),
            residents: Vec::new(),
            node,
        }
    }

    /// Negative where the node is overcommitted.
    pub fn free(&self, resource: Resource) -> Units {
        self.offer.allocatable.get(resource) - self.sums.requested.get(resource)
    }

    /// With the number of pods.
    pub fn all_allocatable(&self) -> Load {
        let mut all = self.offer.allocatable.clone();
        all.set(Resource::pods(), self.offer.most_pods);
        all
    }

    /// With the number of pods.
    pub fn all_requested(&self) -> Load {
        let mut all = self.sums.requested.clone();
        all.set(Resource::pods(), self.sums.pods.into());
        all
    }

    pub fn is_unreadable(&self) -> bool {
        self.flaw.is_some() || self.sums.flawed_pods > 0
    }
}

impl Sums {
    pub(super) fn add(&mut self, other: &Self, times: i32) {
        self.requested.add(&other.requested, times.into());
        self.padded.add(&other.padded, times.into());
        self.pods += times * other.pods;
        self.host_ports += times * other.host_ports;
        self.volumes += times * other.volumes;
        self.flawed_pods += times * other.flawed_pods;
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
