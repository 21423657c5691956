//! Karmada's ResourceBinding, and what can be told from it alone.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::placement::{Placement, Strategy};
use crate::model::condition::{LooseRemark, Remark};
use crate::model::estimate::ReplicaRequirements;
use crate::model::{Fields, Keep, List, Meta, Present, Shared, Text, Time, Typed, from_value, objects, slim};
use crate::plan::{Estimation, reasons};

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
        replicas: i32,
        clusters: List<Share>,
        placement: Option<Shared<Placement>>,
        replica_requirements: Option<Shared<ReplicaRequirements>>,
        graceful_eviction_tasks: List<EvictionTask>,
        reschedule_triggered_at: Option<Time>,
        scheduler_name: Text,
        workload_affinity_groups: Option<Present>,
        suspension: Suspension,
    }

    pub struct EvictionTask {
        from_cluster: Text,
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
        // Kept because the patch replaces the whole list.
        ..other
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
        scheduler_observing_affinity_name: Text,
        last_scheduled_time: Option<Time>,
        aggregated_status: List<MemberStatus>,
        /// Only the one which says that scheduling has failed.
        conditions: List<Remark> where failure_to_schedule,
    }

    pub struct MemberStatus {
        cluster_name: Text,
        status: WorkloadStatus,
    }

    pub struct WorkloadStatus {
        replicas: Reported,
        ready_replicas: Reported,
        updated_replicas: Reported,
        resource_template_generation: Reported,
    }
}

/// `None` for any JSON but a number: a member's status is not validated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Reported(Option<u32>);

impl Fields for Reported {}

impl<'de> Deserialize<'de> for Reported {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Value::deserialize(deserializer)?.as_f64().map(|number| number as u32)))
    }
}

objects!(Binding);

fn failure_to_schedule(all: Vec<LooseRemark>) -> List<Remark> {
    Remark::only(&all, "Scheduled", "False")
}

reasons! {
    /// Why a binding's members need not be looked at, in the order in which they are tried.
    pub enum Exemption {
        UnsupportedKind: Skip,
        NotDynamicallyDivided: Skip,
        Deleting: Skip,
        AllReady: Skip,
        SchedulingSuspended: Wait,
        Unplaced: Wait,
        SchedulerBehind: Wait,
    }
}

/// A member's share, and what it reports of its Deployment.
#[derive(Clone, Copy)]
pub struct Standing {
    /// Its position in `spec.clusters`.
    pub index: usize,
    pub name: Text,
    pub spec: i64,
    pub replicas: i64,
    pub ready: i64,
    pub updated: i64,
    pub template_generation: i64,
}

impl Standing {
    pub fn is_short(&self) -> bool {
        self.ready < self.spec
    }

    /// Whether a cut here would only trade healthy pods of the old template for stuck ones of the new.
    pub fn is_rollout_stalled(&self, members: &[Self]) -> bool {
        self.ready > 0 && self.updated > 0 && !members.iter().any(|member| member.runs_template_of(self))
    }

    /// Whether it has more ready pods than old ones, under that member's template or a later one.
    fn runs_template_of(&self, other: &Self) -> bool {
        self.ready > self.replicas - self.updated && self.template_generation >= other.template_generation
    }
}

impl Share {
    pub fn size(&self) -> i64 {
        self.replicas.unwrap_or(0).into()
    }
}

impl Binding {
    /// Why its members need not be looked at.
    pub fn exemption(&self) -> Option<Exemption> {
        let observed = self.status.scheduler_observed_generation;
        Some(if !self.is_of_deployment() {
            Exemption::UnsupportedKind
        } else if !self.is_dynamically_divided() {
            Exemption::NotDynamicallyDivided
        } else if self.metadata.is_deleting() {
            Exemption::Deleting
        } else if !self.is_short() && self.unplaced().is_none() {
            Exemption::AllReady
        } else if self.spec.suspension.scheduling {
            Exemption::SchedulingSuspended
        } else if self.unplaced().is_some() {
            Exemption::Unplaced
        } else if 0 < observed && observed < self.metadata.generation {
            Exemption::SchedulerBehind
        } else {
            return None;
        })
    }

    pub fn is_short(&self) -> bool {
        self.members().any(|member| member.is_short())
    }

    pub fn members(&self) -> impl Iterator<Item = Standing> {
        self.spec.clusters.iter().enumerate().map(|(index, share)| {
            let reported = |field: fn(&WorkloadStatus) -> Reported| {
                let mut items =
                    self.status.aggregated_status.iter().rev().filter(|item| item.cluster_name == share.name);
                items.find_map(|item| field(&item.status).0).unwrap_or(0).into()
            };
            Standing {
                index,
                name: share.name,
                spec: share.size(),
                replicas: reported(|status| status.replicas),
                ready: reported(|status| status.ready_replicas),
                updated: reported(|status| status.updated_replicas),
                template_generation: reported(|status| status.resource_template_generation),
            }
        })
    }

    /// How many of its replicas these shares leave over.
    pub fn left_over_by(&self, shares: &[Share]) -> i64 {
        i64::from(self.spec.replicas) - shares.iter().map(Share::size).sum::<i64>()
    }

    /// The number of replicas that karmada-scheduler has tried to place and could not, with its complaint.
    pub fn unplaced(&self) -> Option<(i64, &Remark)> {
        let complaint = self.status.conditions.first()?;
        let left_over = self.left_over_by(&self.spec.clusters);
        (left_over > 0).then_some((left_over, complaint))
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

    pub fn applied_placement(&self) -> Option<Placement> {
        from_value(serde_json::from_str(self.metadata.annotations.get(APPLIED_PLACEMENT)?).ok()?).ok()
    }

    pub fn stuck_estimation(&self, threshold: Duration) -> Estimation {
        Estimation::Stuck { namespace: self.workload_namespace(), name: (*self.spec.resource.name).into(), threshold }
    }

    pub fn room_estimation(&self) -> Estimation {
        Estimation::Room(self.spec.replica_requirements.clone())
    }

    /// The annotation is what the scheduler acted on; `spec.placement` may be newer.
    fn is_dynamically_divided(&self) -> bool {
        let strategy = match self.metadata.annotations.get(APPLIED_PLACEMENT) {
            Some(applied) => Strategy::of_json(applied),
            // It was never scheduled.
            None => self.unplaced().and_then(|_| self.spec.placement.as_ref()?.strategy()),
        };
        strategy.is_some()
    }
}
