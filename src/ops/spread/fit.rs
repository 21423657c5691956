//! `--fit`: what else would send a replacement back. Requests, host ports, required pod
//! anti-affinity and volumes are checked; whatever cannot be known counts as not fitting.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::model::Text;
use crate::model::affinity::{NodeSelector, PodTerm};
use crate::model::node::{NAMESPACE, NODE, Node};
use crate::model::pod::{POD, Pod};
use crate::model::quantity::{Amount, Amounts};
use crate::model::requests::{self, Side};
use crate::model::storage::{CLAIM, VOLUME};
use crate::plan::Cluster;

/// A pod and its node.
type Placed = (Arc<Pod>, Text);

/// The pods on each node, those that this pass sends there included. An evicted pod still counts
/// where it was: it holds its resources until it has terminated.
pub struct Occupancy<'a> {
    cluster: Cluster<'a>,
    on_node: HashMap<Text, Vec<Arc<Pod>>>,
    in_namespace: HashMap<Text, Vec<Placed>>,
    /// Required anti-affinity terms, with their pods' namespace, and who holds them on which node.
    repelling: HashMap<(Text, PodTerm), Vec<Placed>>,
    /// What each node has left, worked out when first needed.
    left: HashMap<Text, Option<Amounts>>,
}

/// What one pod needs of any node.
pub struct Needs {
    pod: Arc<Pod>,
    requests: Option<Amounts>,
    /// Node labels, key and value, that anti-affinity rules out.
    ruled_out: HashSet<(Text, Text)>,
    volumes: Option<Vec<NodeSelector>>,
}

impl<'a> Occupancy<'a> {
    pub fn new(cluster: Cluster<'a>) -> Self {
        let (on_node, in_namespace, repelling, left) = Default::default();
        let mut occupancy = Self { cluster, on_node, in_namespace, repelling, left };
        for pod in cluster.all(&POD).filter(|pod| pod.is_bound() && !pod.has_ended()) {
            let node = pod.spec.node_name;
            occupancy.add(pod, node);
        }
        occupancy
    }

    pub fn add(&mut self, pod: Arc<Pod>, node: Text) {
        let namespace = pod.metadata.namespace;
        for term in pod.spec.affinity.pod_anti_affinity.required.iter() {
            self.repelling.entry((namespace, term.clone())).or_default().push((pod.clone(), node));
        }
        self.in_namespace.entry(namespace).or_default().push((pod.clone(), node));
        self.on_node.entry(node).or_default().push(pod);
        self.left.remove(&node);
    }

    pub fn needs_of(&self, pod: &Arc<Pod>) -> Needs {
        Needs {
            pod: pod.clone(),
            requests: requests_of(pod),
            ruled_out: self.ruled_out(pod),
            volumes: self.volume_affinities(pod),
        }
    }

    pub fn objection(&mut self, needs: &Needs, node: &Node) -> Option<&'static str> {
        let (meta, name) = (&node.metadata, Text::from(node.metadata.name.as_str()));
        let neighbours = self.on_node.get(&name).map_or(&[][..], Vec::as_slice);
        let left = self.left.entry(name).or_insert_with(|| left_on(node, neighbours));
        let fits = needs.requests.as_ref().zip(left.as_ref()).is_some_and(|(requests, left)| {
            let is_limited = |resource: Text| resource != "pods" || node.status.allocatable.get("pods").is_some();
            requests.iter().all(|(resource, amount)| {
                amount == Amount::ZERO || !is_limited(resource) || amount <= left.get(resource)
            })
        });
        if !fits {
            Some("too full")
        } else if needs
            .pod
            .spec
            .host_ports()
            .any(|port| neighbours.iter().flat_map(|pod| pod.spec.host_ports()).any(|used| port.collides_with(used)))
        {
            Some("using its host port")
        } else if meta.labels.iter().any(|label| needs.ruled_out.contains(label)) {
            Some("ruled out by pod anti-affinity")
        } else if !needs
            .volumes
            .as_ref()
            .is_some_and(|all| all.iter().all(|affinity| affinity.matches(&meta.name, &meta.labels)))
        {
            Some("out of its volumes' reach")
        } else {
            None
        }
    }

    /// Anti-affinity works both ways: the pod's terms against others, and theirs against it.
    fn ruled_out(&self, pod: &Arc<Pod>) -> HashSet<(Text, Text)> {
        let mut labels = HashSet::new();
        let mut rule_out = |term: &PodTerm, (other, node): &Placed| {
            let value = self
                .cluster
                .get(&NODE, "", node)
                .and_then(|node| node.metadata.labels.get(&term.topology_key).copied());
            if let Some(value) = value
                && !Arc::ptr_eq(other, pod)
            {
                labels.insert((term.topology_key, value));
            }
        };
        let selects = |term: &PodTerm, pod: &Pod| {
            term.label_selector.as_ref().is_some_and(|selector| selector.matches(&pod.metadata.labels))
        };
        let home = pod.metadata.namespace;
        for term in pod.spec.affinity.pod_anti_affinity.required.iter() {
            let reached = self.in_namespace.iter().filter(|(namespace, _)| self.reaches(term, home, **namespace));
            reached
                .flat_map(|(_, placed)| placed)
                .filter(|(other, _)| selects(term, other))
                .for_each(|placed| rule_out(term, placed));
        }
        for ((namespace, term), holders) in &self.repelling {
            if self.reaches(term, *namespace, home) && selects(term, pod) {
                holders.iter().for_each(|placed| rule_out(term, placed));
            }
        }
        labels
    }

    /// Whether a term of a pod in `home` applies to pods in `namespace`.
    fn reaches(&self, term: &PodTerm, home: Text, namespace: Text) -> bool {
        let labels = || {
            self.cluster.get(&NAMESPACE, "", &namespace).map(|found| found.metadata.labels.clone()).unwrap_or_default()
        };
        match &term.namespace_selector {
            None if term.namespaces.is_empty() => namespace == home,
            selector => {
                term.namespaces.contains(&namespace)
                    || selector.as_ref().is_some_and(|selector| selector.matches(&labels()))
            }
        }
    }

    /// `None` if a claim or its volume is missing. A claim that is not bound yet can go anywhere.
    fn volume_affinities(&self, pod: &Pod) -> Option<Vec<NodeSelector>> {
        let mut affinities = Vec::new();
        for source in pod.spec.volumes.iter().filter_map(|volume| volume.persistent_volume_claim.as_ref()) {
            let claim = self.cluster.get(&CLAIM, &pod.metadata.namespace, &source.claim_name)?;
            if !claim.spec.volume_name.is_empty() {
                affinities.extend(
                    self.cluster.get(&VOLUME, "", &claim.spec.volume_name)?.spec.node_affinity.required.clone(),
                );
            }
        }
        Some(affinities)
    }
}

fn requests_of(pod: &Pod) -> Option<Amounts> {
    let mut requests = requests::of_pod(pod, Side::Requests).ok()?;
    *requests.entry("pods".into()) = Amount::ONE;
    Some(requests)
}

fn left_on(node: &Node, pods: &[Arc<Pod>]) -> Option<Amounts> {
    let mut left = Amounts::parse(&node.status.allocatable).ok()?;
    for pod in pods {
        for (resource, amount) in requests_of(pod)?.iter() {
            *left.entry(resource) = left.get(resource) - amount;
        }
    }
    Some(left)
}
