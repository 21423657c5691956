//! Where a pod may run: affinities, taints and tolerations.

use super::selector::{LabelSelector, Requirement};
use super::{Labels, List, Text, slim};

slim! {
    pub struct Affinity {
        node_affinity: NodeAffinity,
        pod_affinity: PodTerms,
        pod_anti_affinity: PodTerms,
    }

    pub struct NodeAffinity {
        required as "requiredDuringSchedulingIgnoredDuringExecution": Option<NodeSelector>,
    }

    pub struct NodeSelector {
        node_selector_terms: List<NodeTerm>,
    }

    pub struct NodeTerm {
        match_expressions: List<Requirement>,
        match_fields: List<Requirement>,
    }

    pub struct PodTerms {
        required as "requiredDuringSchedulingIgnoredDuringExecution": List<PodTerm>,
        preferred as "preferredDuringSchedulingIgnoredDuringExecution": List<WeightedTerm>,
    }

    pub struct WeightedTerm {
        pod_affinity_term: PodTerm,
    }

    pub struct PodTerm {
        label_selector: Option<LabelSelector>,
        namespaces: List<Text>,
        namespace_selector: Option<LabelSelector>,
        topology_key: Text,
    }

    pub struct Taint {
        key: Text,
        value: Text,
        effect: Text,
    }

    pub struct Toleration {
        key: Text,
        operator: Text,
        value: Text,
        effect: Text,
    }
}

impl NodeSelector {
    pub fn matches(&self, name: &str, labels: &Labels) -> bool {
        self.node_selector_terms.iter().any(|term| {
            let is_empty = term.match_expressions.is_empty() && term.match_fields.is_empty();
            !is_empty
                && term.match_expressions.iter().all(|rule| rule.matches(labels))
                && term.match_fields.iter().all(|rule| rule.key == "metadata.name" && rule.holds(Some(name)))
        })
    }
}

impl PodTerms {
    pub fn all(&self) -> impl Iterator<Item = &PodTerm> {
        self.required.iter().chain(self.preferred.iter().map(|weighted| &weighted.pod_affinity_term))
    }
}

impl Toleration {
    pub fn tolerates(&self, taint: &Taint) -> bool {
        let value_fits = match self.operator.as_str() {
            "Exists" => true,
            "" | "Equal" => self.value == taint.value,
            _ => false,
        };
        value_fits
            && (self.effect.is_empty() || self.effect == taint.effect)
            && (self.key.is_empty() || self.key == taint.key)
    }
}
