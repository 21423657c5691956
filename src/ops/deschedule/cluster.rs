//! Karmada's Cluster, and whether a binding may be placed on it.

use super::binding::Binding;
use super::placement::{Placement, Term};
use crate::model::affinity::Taint;
use crate::model::quantity::{Quantities, Quantity};
use crate::model::selector::Requirement;
use crate::model::{List, Meta, Text, Typed, objects, slim};

pub static CLUSTER: Typed<MemberCluster> =
    Typed::new("cluster.karmada.io", "v1alpha1", "Cluster", "clusters").cluster_scoped().of("Karmada");

slim! {
    pub struct MemberCluster {
        metadata: Meta,
        spec: Spec,
        status: Status,
    }

    pub struct Spec {
        provider: Text,
        region: Text,
        zones: List<Text>,
        taints: List<Taint>,
        resource_models: List<Model>,
    }

    /// The least that a node of this grade has free.
    pub struct Model {
        grade: i64,
        ranges: List<Range>,
    }

    pub struct Range {
        name: Text,
        min: Option<Quantity>,
    }

    pub struct Status {
        api_enablements: List<Enablement>,
        resource_summary: Summary,
    }

    pub struct Enablement {
        group_version: Text,
        resources: List<Enabled>,
    }

    pub struct Enabled {
        kind: Text,
    }

    pub struct Summary {
        allocatable: Quantities,
        allocated: Quantities,
        allocating: Quantities,
        allocatable_modelings: List<NodesOfGrade>,
    }

    pub struct NodesOfGrade {
        grade: i64,
        count: i32,
    }
}

objects!(MemberCluster);

impl MemberCluster {
    pub fn name(&self) -> Text {
        self.metadata.name.as_str().into()
    }

    /// What keeps it from being eligible, as the end of a sentence about it.
    pub fn objection(&self, binding: &Binding, placement: &Placement, term: &Term) -> Option<&'static str> {
        let name = self.name();
        let mut repelling = self.spec.taints.iter().filter(|taint| taint.repels());
        Some(if self.metadata.is_deleting() {
            "is being deleted"
        } else if binding.spec.graceful_eviction_tasks.iter().any(|task| task.from_cluster == name) {
            "is being evicted from"
        } else if term.exclude.contains(&name) {
            "is excluded"
        } else if !term.cluster_names.is_empty() && !term.cluster_names.contains(&name) {
            "is not among the clusterNames"
        } else if !term.label_selector.matches(&self.metadata.labels) {
            "does not match the labelSelector"
        } else if !term.field_selector.match_expressions.iter().all(|rule| self.meets(rule)) {
            "does not match the fieldSelector"
        } else if binding.spec.clusters.iter().any(|share| share.name == name) {
            return None;
        } else if !repelling.all(|taint| taint.is_tolerated_by(&placement.cluster_tolerations)) {
            "has a taint that is not tolerated"
        } else if !self.serves_deployments() {
            "does not serve Deployments"
        } else {
            return None;
        })
    }

    fn meets(&self, rule: &Requirement) -> bool {
        let field: &[Text] = match rule.key.as_str() {
            "provider" => std::slice::from_ref(&self.spec.provider),
            "region" => std::slice::from_ref(&self.spec.region),
            "zone" => &self.spec.zones,
            _ => &[],
        };
        let mut verdicts = field.iter().filter(|value| !value.is_empty()).map(|value| rule.holds(Some(value)));
        if rule.operator == "NotIn" { verdicts.all(|holds| holds) } else { verdicts.any(|holds| holds) }
    }

    fn serves_deployments(&self) -> bool {
        let apps = self.status.api_enablements.iter().filter(|group| group.group_version == "apps/v1");
        apps.flat_map(|group| group.resources.iter()).any(|resource| resource.kind == "Deployment")
    }
}
