//! Karmada's ResourceBinding, and what can be told from it alone.

use serde_json::{Map, Value};

use crate::model::{Keep, List, Meta, Text, Typed, objects, slim};
use crate::plan::reasons;

const APPLIED_PLACEMENT: &str = "policy.karmada.io/applied-placement";

pub static BINDING: Typed<Binding> = Typed::new("work.karmada.io", "v1alpha2", "ResourceBinding", "resourcebindings")
    .short(&["rb"])
    .of("Karmada")
    .salvageable()
    .annotations(Keep::Only(&[APPLIED_PLACEMENT]));

slim! {
    pub struct Binding {
        metadata: Meta,
        spec: Spec,
        status: Status,
    }

    pub struct Spec {
        resource: Resource,
        clusters: List<Share>,
        suspension: Suspension,
    }

    pub struct Resource {
        api_version: Text,
        kind: Text,
        namespace: Text,
        name: Box<str>,
        uid: Box<str>,
    }

    pub struct Share {
        name: Text,
        replicas: Option<i32>,
        /// Kept because the patch replaces the whole list.
        #[serde(flatten)]
        other as "*": Map<String, Value>,
    }

    pub struct Suspension {
        scheduling: bool,
        dispatching: bool,
        dispatching_on_clusters: ClusterNames,
    }

    pub struct ClusterNames {
        cluster_names: List<Text>,
    }

    pub struct Status {
        scheduler_observed_generation: i64,
        aggregated_status: List<MemberStatus>,
    }

    pub struct MemberStatus {
        cluster_name: Text,
        status: WorkloadStatus,
    }

    pub struct WorkloadStatus {
        /// Any JSON: the member's status is not validated.
        ready_replicas: Value,
    }
}

objects!(Binding);

reasons! {
    /// Why a binding's members need not be looked at, in the order in which they are tried.
    pub enum Exemption {
        UnsupportedKind: Skip,
        NotDynamicallyDivided: Skip,
        Deleting: Skip,
        AllReady: Skip,
        SchedulingSuspended: Wait,
        SchedulerBehind: Wait,
    }
}

/// A member with fewer ready replicas than its share.
#[derive(Clone, Copy)]
pub struct Short {
    /// Its position in `spec.clusters`.
    pub index: usize,
    pub name: Text,
    pub spec: i64,
    pub ready: i64,
}

impl Binding {
    /// The short members or, where they need not be looked at, the reason and the same in words.
    pub fn short_members(&self) -> Result<Vec<Short>, (Exemption, &'static str)> {
        let short: Vec<Short> = self.members().filter(|member| member.ready < member.spec).collect();
        let observed = self.status.scheduler_observed_generation;
        Err(if !self.is_of_deployment() {
            (Exemption::UnsupportedKind, "only apps/v1 Deployments are descheduled")
        } else if !self.is_dynamically_divided() {
            (Exemption::NotDynamicallyDivided, "its applied placement does not divide replicas by free capacity")
        } else if self.metadata.is_deleting() {
            (Exemption::Deleting, "the binding is being deleted")
        } else if short.is_empty() {
            (Exemption::AllReady, "every member has its whole share ready")
        } else if self.spec.suspension.scheduling {
            (Exemption::SchedulingSuspended, "scheduling is suspended, so nobody would place released replicas")
        } else if 0 < observed && observed < self.metadata.generation {
            (Exemption::SchedulerBehind, "karmada-scheduler has not yet placed the binding's last change")
        } else {
            return Ok(short);
        })
    }

    pub fn is_short(&self) -> bool {
        self.members().any(|member| member.ready < member.spec)
    }

    pub fn members(&self) -> impl Iterator<Item = Short> {
        self.spec.clusters.iter().enumerate().map(|(index, share)| {
            let mut reports = self.status.aggregated_status.iter().rev().filter(|item| item.cluster_name == share.name);
            let ready = reports.find_map(|item| item.status.ready_replicas.as_f64()).map_or(0, |ready| ready as i32);
            Short { index, name: share.name, spec: share.replicas.unwrap_or(0).into(), ready: ready.into() }
        })
    }

    pub fn is_of_deployment(&self) -> bool {
        self.spec.resource.api_version == "apps/v1" && self.spec.resource.kind == "Deployment"
    }

    pub fn dispatches_to(&self, member: Text) -> bool {
        let suspension = &self.spec.suspension;
        !suspension.dispatching && !suspension.dispatching_on_clusters.cluster_names.contains(&member)
    }

    pub fn workload_namespace(&self) -> Text {
        if self.spec.resource.namespace.is_empty() { self.metadata.namespace } else { self.spec.resource.namespace }
    }

    /// The annotation is what the scheduler acted on; `spec.placement` may be newer.
    fn is_dynamically_divided(&self) -> bool {
        let annotation = self.metadata.annotations.get(APPLIED_PLACEMENT).unwrap_or_default();
        let placement: Value = serde_json::from_str(annotation).unwrap_or_default();
        let scheduling = &placement["replicaScheduling"];
        let has_dynamic_weight =
            scheduling["weightPreference"]["dynamicWeight"].as_str().is_some_and(|weight| !weight.is_empty());
        let preference = &scheduling["replicaDivisionPreference"];
        scheduling["replicaSchedulingType"] == "Divided"
            && (preference == "Aggregated" || preference == "Weighted" && has_dynamic_weight)
    }
}
