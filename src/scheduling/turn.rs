//! One pod's turn: all that a plugin may look at.

use super::index::{Index, NodeId, Resident, Site};
use super::profile::{Arguments, Profile};
use super::subject::Subject;
use crate::model::Labels;
use crate::model::affinity::{PodTerm, Taint};
use crate::model::pod::{Pod, Shape};
use crate::model::selector::includes;

#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub index: &'a Index<'a>,
    pub subject: &'a Subject,
    pub profile: &'a Profile,
}

/// Whether a node satisfies a pod's node selector and required node affinity.
pub fn wants(shape: &Shape, name: &str, labels: &Labels) -> bool {
    includes(labels, &shape.node_selector)
        && shape.affinity.required_nodes().is_none_or(|required| required.matches(name, labels))
}

/// The first taint that keeps a pod away.
pub fn repelling<'t>(shape: &Shape, taints: &'t [Taint]) -> Option<&'t Taint> {
    taints.iter().find(|taint| taint.repels() && !taint.is_tolerated_by(&shape.tolerations))
}

impl<'a> Turn<'a> {
    pub fn pod(self) -> &'a Pod {
        &self.subject.pod
    }

    pub fn arguments(self) -> &'a Arguments {
        &self.profile.arguments
    }

    pub fn site(self, node: NodeId) -> &'a Site {
        &self.index.sites[node]
    }

    pub fn wants(self, node: NodeId) -> bool {
        wants(&self.pod().spec, &self.site(node).name, &self.site(node).labels)
    }

    pub fn repelling_taint(self, node: NodeId) -> Option<&'a Taint> {
        repelling(&self.pod().spec, &self.site(node).offer.taints)
    }

    /// The pods on a node, those that are nominated there included.
    pub fn neighbours<'n>(self, node: NodeId, nominees: &'n [&'n Subject]) -> impl Iterator<Item = &'n Pod>
    where
        'a: 'n,
    {
        let residents = self.index.residents_of(node).map(|resident| &*resident.pod);
        residents.chain(nominees.iter().map(|nominee| &*nominee.pod))
    }

    /// Whether one of the subject's own terms selects a pod.
    pub fn selects(self, term: &PodTerm, pod: &Pod) -> bool {
        // The scheduler also tries the namespace selector without labels, so a negative one reaches everywhere.
        if term.namespace_selector.as_ref().is_some_and(|selector| selector.matches(&Labels::default())) {
            return term.label_selector.as_ref().is_some_and(|selector| selector.matches(&pod.metadata.labels));
        }
        self.index.selects(term, self.pod().metadata.namespace, pod)
    }

    /// The counted pods that one of the subject's own terms selects.
    pub fn selected_by(self, term: &'a PodTerm) -> impl Iterator<Item = &'a Resident> {
        let is_at_home = term.namespaces.is_empty() && term.namespace_selector.is_none();
        let namespace = is_at_home.then_some(self.pod().metadata.namespace);
        let matching = term.label_selector.iter().flat_map(move |selector| self.index.matching(selector, namespace));
        matching.filter(move |resident| is_at_home || self.selects(term, &resident.pod))
    }

    /// Another pod's name, with its namespace if that is not the subject's.
    pub fn name_of(self, other: &Pod) -> String {
        let meta = &other.metadata;
        if meta.namespace == self.pod().metadata.namespace { meta.name.to_string() } else { meta.path() }
    }
}
