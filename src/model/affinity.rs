//! Where a pod may run: affinities, taints and tolerations.

use std::fmt;

use super::selector::{LabelSelector, Requirement};
use super::{Labels, List, Text, slim};

slim! {
    pub struct Affinity {
        node_affinity: Option<NodeAffinity>,
        pod_affinity: PodTerms,
        pod_anti_affinity: PodTerms,
    }

    pub struct NodeAffinity {
        required as "requiredDuringSchedulingIgnoredDuringExecution": Option<NodeSelector>,
        preferred as "preferredDuringSchedulingIgnoredDuringExecution": List<Preference> = detail,
    }

    pub struct Preference {
        weight: i32,
        preference: NodeTerm,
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
        weight: i32 = detail,
        pod_affinity_term: PodTerm,
    }

    pub struct PodTerm {
        label_selector: Option<LabelSelector>,
        namespaces: List<Text>,
        namespace_selector: Option<LabelSelector>,
        topology_key: Text,
        match_label_keys: List<Text> = detail,
        mismatch_label_keys: List<Text> = detail,
    }

    pub struct SpreadConstraint {
        max_skew: i32,
        topology_key: Text,
        when_unsatisfiable: Text,
        label_selector: Option<LabelSelector>,
        min_domains: Option<i32>,
        node_affinity_policy: Text,
        node_taints_policy: Text,
        match_label_keys: List<Text>,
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

impl Affinity {
    pub fn required_nodes(&self) -> Option<&NodeSelector> {
        self.node_affinity.as_ref()?.required.as_ref()
    }

    pub fn preferred_nodes(&self) -> &[Preference] {
        self.node_affinity.as_ref().map_or(&[], |affinity| &affinity.preferred)
    }
}

/// The sum of the weights of those that a node meets.
pub fn weight_met(preferences: &[Preference], name: &str, labels: &Labels) -> i64 {
    preferences.iter().filter(|it| it.preference.matches(name, labels)).map(|it| i64::from(it.weight)).sum()
}

impl NodeSelector {
    pub fn matches(&self, name: &str, labels: &Labels) -> bool {
        self.node_selector_terms.iter().any(|term| term.matches(name, labels))
    }
}

impl NodeTerm {
    pub fn matches(&self, name: &str, labels: &Labels) -> bool {
        self.matches_labels(labels)
            && self.match_fields.iter().all(|rule| rule.key == "metadata.name" && rule.holds(Some(name)))
    }

    /// Without regard to its fields. An empty term matches nothing.
    pub fn matches_labels(&self, labels: &Labels) -> bool {
        let is_empty = self.match_expressions.is_empty() && self.match_fields.is_empty();
        !is_empty && self.match_expressions.iter().all(|rule| rule.matches(labels))
    }
}

impl Taint {
    /// Whether it keeps new pods away, rather than only discouraging them.
    pub fn repels(&self) -> bool {
        matches!(self.effect.as_str(), "NoSchedule" | "NoExecute")
    }

    pub fn is_tolerated_by(&self, tolerations: &[Toleration]) -> bool {
        tolerations.iter().any(|toleration| toleration.tolerates(self))
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{sign}{}:{}", self.key, self.value, self.effect)
    }
}

impl PodTerms {
    pub fn all(&self) -> impl Iterator<Item = &PodTerm> {
        self.required.iter().chain(self.preferred.iter().map(|weighted| &weighted.pod_affinity_term))
    }
}

impl Toleration {
    /// Of any value.
    pub fn of(key: &str, effect: &str) -> Self {
        Self { key: key.into(), operator: "Exists".into(), value: Text::default(), effect: effect.into() }
    }
    pub fn tolerates(&self, taint: &Taint) -> bool {
        let value_fits = match self.operator.as_str() {
            "Exists" => true,
            "" | "Equal" => self.value == taint.value,
            _ => false,
        };
        value_fits && self.is_about(taint)
    }

    /// By key and effect.
    pub fn is_about(&self, taint: &Taint) -> bool {
        (self.effect.is_empty() || self.effect == taint.effect) && (self.key.is_empty() || self.key == taint.key)
    }
}
