//! Pods. A large cluster has 150,000, so all that replicas have in common is shared.

use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize};

use super::affinity::{Affinity, Toleration};
use super::quantity::Quantities;
use super::{Fields, Keep, Labels, List, Meta, Named, Shared, Text, Time, Typed, objects, slim};

pub const EVICT_ANNOTATION: &str = "kubectl-sched/evict";
pub const SAFE_TO_EVICT_ANNOTATION: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
pub const MIRROR_ANNOTATION: &str = "kubernetes.io/config.mirror";
pub const MIGRATION_ANNOTATION: &str = "kubevirt.io/migrationJobName";

pub static POD: Typed<Pod> = Typed::new("", "v1", "Pod", "pods").short(&["po"]).annotations(Keep::Only(&[
    EVICT_ANNOTATION,
    SAFE_TO_EVICT_ANNOTATION,
    MIRROR_ANNOTATION,
    MIGRATION_ANNOTATION,
]));

slim! {
    pub struct Pod {
        metadata: Meta,
        spec: PodSpec,
        status: PodStatus,
    }

    /// A pod's spec as Kubernetes writes it. [`PodSpec`] shares all of it but `node_name`.
    pub struct Shape {
        node_name: Text,
        containers: List<Container>,
        init_containers: List<Container>,
        resources: Option<Resources>,
        overhead: Quantities,
        scheduling_gates: List<Named>,
        priority: i32,
        priority_class_name: Text,
        active_deadline_seconds: Option<i64>,
        node_selector: Labels,
        affinity: Affinity,
        tolerations: List<Toleration>,
        #[serde(deserialize_with = "read_volumes")]
        volumes: List<Volume>,
    }

    pub struct Container {
        name: Text,
        resources: Resources,
        restart_policy: Text,
        #[serde(deserialize_with = "read_ports")]
        ports: List<Port>,
    }

    pub struct Resources {
        requests: Quantities,
        limits: Quantities,
    }

    pub struct Port {
        host_port: i32,
        host_ip as "hostIP": Text,
        protocol: Text,
    }

    /// Without its name, which is random for the token volume and would defeat sharing.
    pub struct Volume {
        empty_dir: Option<EmptyDir>,
        persistent_volume_claim: Option<ClaimSource>,
    }

    pub struct EmptyDir {
        medium: Text,
    }

    pub struct ClaimSource {
        claim_name: Text,
    }

    pub struct PodStatus {
        phase: Text,
        qos_class: Text,
        #[serde(deserialize_with = "read_conditions")]
        conditions: Box<[PodCondition]>,
        #[serde(deserialize_with = "read_statuses")]
        container_statuses: List<ContainerStatus>,
        #[serde(deserialize_with = "read_statuses")]
        init_container_statuses: List<ContainerStatus>,
    }

    pub struct PodCondition {
        r#type: Text,
        status: Text,
        reason: Text,
        message: Text,
        last_transition_time: Option<Time>,
    }

    pub struct ContainerStatus {
        name: Text,
        resources: Option<Resources>,
        allocated_resources: Quantities,
    }
}

objects!(Pod);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Shape", into = "Shape")]
pub struct PodSpec {
    pub node_name: Text,
    pub shape: Shared<Shape>,
}

impl From<Shape> for PodSpec {
    fn from(mut shape: Shape) -> Self {
        Self { node_name: std::mem::take(&mut shape.node_name), shape: shape.into() }
    }
}

impl From<PodSpec> for Shape {
    fn from(spec: PodSpec) -> Self {
        Self { node_name: spec.node_name, ..Self::clone(&spec.shape) }
    }
}

impl Fields for PodSpec {
    fn paths(path: &str, all: &mut Vec<String>) {
        Shape::paths(path, all);
    }
}

impl Deref for PodSpec {
    type Target = Shape;

    fn deref(&self) -> &Shape {
        &self.shape
    }
}

impl Pod {
    pub fn condition(&self, name: &str) -> Option<&PodCondition> {
        self.status.conditions.iter().find(|condition| condition.r#type == name)
    }

    /// In phase `Succeeded` or `Failed`.
    pub fn has_ended(&self) -> bool {
        matches!(self.status.phase.as_str(), "Succeeded" | "Failed")
    }

    /// Neither ended nor on its way out.
    pub fn is_live(&self) -> bool {
        !self.has_ended() && !self.metadata.is_deleting()
    }

    /// The Deployment that the name of its ReplicaSet points to.
    pub fn deployment_by_name(&self) -> Option<&'static str> {
        let set = self.metadata.controller().filter(|owner| owner.kind == "ReplicaSet")?.name.as_str();
        set.strip_suffix(self.metadata.labels.get("pod-template-hash")?.as_str())?.strip_suffix('-')
    }

    pub fn is_bound(&self) -> bool {
        !self.spec.node_name.is_empty()
    }
}

impl Container {
    /// Whether an init container keeps running beside the others.
    pub fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }
}

// The `kept_*` functions drop the list entries that no rule reads, for every wire format.

pub fn kept_volumes(all: impl IntoIterator<Item = Volume>) -> List<Volume> {
    all.into_iter().filter(|volume| *volume != Volume::default()).collect()
}

pub fn kept_ports(all: impl IntoIterator<Item = Port>) -> List<Port> {
    all.into_iter().filter(|port| port.host_port > 0).collect()
}

pub fn kept_statuses(all: impl IntoIterator<Item = ContainerStatus>) -> List<ContainerStatus> {
    all.into_iter().filter(|status| status.resources.is_some()).collect()
}

/// The scheduler's message is the only one kept: `explain` quotes it.
pub fn kept_condition(
    name: &str,
    status: &str,
    reason: &str,
    message: &str,
    since: Option<Time>,
) -> Option<PodCondition> {
    let message = match (name, status) {
        ("PodScheduled", "False") => message,
        ("Ready" | "PodResizePending", _) => "",
        _ => return None,
    };
    Some(PodCondition {
        r#type: name.into(),
        status: status.into(),
        reason: reason.into(),
        message: message.into(),
        last_transition_time: since,
    })
}

fn read_volumes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<List<Volume>, D::Error> {
    Vec::deserialize(deserializer).map(kept_volumes)
}

fn read_ports<'de, D: Deserializer<'de>>(deserializer: D) -> Result<List<Port>, D::Error> {
    Vec::deserialize(deserializer).map(kept_ports)
}

fn read_statuses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<List<ContainerStatus>, D::Error> {
    Vec::deserialize(deserializer).map(kept_statuses)
}

fn read_conditions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<[PodCondition]>, D::Error> {
    let all = Vec::<PodCondition>::deserialize(deserializer)?;
    let keep = |c: &PodCondition| kept_condition(&c.r#type, &c.status, &c.reason, &c.message, c.last_transition_time);
    Ok(all.iter().filter_map(keep).collect())
}
