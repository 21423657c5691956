//! Pods. A large cluster has 150,000, so all that replicas have in common is shared.

use std::ops::Deref;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::affinity::{Affinity, SpreadConstraint, Toleration};
use super::pod_status::{PodCondition, PodStatus};
use super::quantity::{Quantities, Resources};
use super::storage::Disk;
use super::{Fields, Keep, Labels, List, Meta, Named, Present, Shared, Text, Time, Typed, objects, slim};

pub const EVICT_ANNOTATION: &str = "kubectl-sched/evict";
pub const SAFE_TO_EVICT_ANNOTATION: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
pub const DO_NOT_DISRUPT_ANNOTATION: &str = "karpenter.sh/do-not-disrupt";
pub const DESCHEDULER_OPT_IN_ANNOTATION: &str = "descheduler.alpha.kubernetes.io/evict";
pub const DESCHEDULER_OPT_OUT_ANNOTATION: &str = "descheduler.alpha.kubernetes.io/prefer-no-eviction";
pub const MIRROR_ANNOTATION: &str = "kubernetes.io/config.mirror";
pub const SOURCE_ANNOTATION: &str = "kubernetes.io/config.source";
pub const MIGRATION_ANNOTATION: &str = "kubevirt.io/migrationJobName";
pub const GROUP_SIZE_ANNOTATION: &str = "kueue.x-k8s.io/pod-group-total-count";

pub static POD: Typed<Pod> = Typed::new("", "v1", "Pod", "pods")
    .short(&["po"])
    .annotations(Keep::Only(&[
        EVICT_ANNOTATION,
        SAFE_TO_EVICT_ANNOTATION,
        DO_NOT_DISRUPT_ANNOTATION,
        DESCHEDULER_OPT_IN_ANNOTATION,
        DESCHEDULER_OPT_OUT_ANNOTATION,
        MIRROR_ANNOTATION,
        MIGRATION_ANNOTATION,
        GROUP_SIZE_ANNOTATION,
    ]))
    .detail_annotations(&[SOURCE_ANNOTATION])
    .later_paths(&[PROTECTION_PATHS, HISTORY_PATHS, POD_RESIZE_PATHS, &[GROUP_SIZE_PATH]]);

/// What tells whether a pod may be evicted unasked.
pub const PROTECTION_PATHS: &[&str] = &[
    "metadata.annotations[karpenter.sh/",
    "metadata.annotations[descheduler.",
    "spec.restartPolicy",
    "spec.volumes.hostPath",
    "spec.volumes.name",
    "spec.containers.volumeMounts",
    "spec.initContainers.volumeMounts",
];

/// What tells how a pod began, how it has fared, and how it would end.
pub const HISTORY_PATHS: &[&str] = &[
    "metadata.annotations[kubernetes.io/config.source",
    "spec.terminationGracePeriodSeconds",
    "status.startTime",
    "status.reason",
    "status.containerStatuses.restartCount",
    "status.containerStatuses.state",
    "status.initContainerStatuses.restartCount",
    "status.initContainerStatuses.state",
    "status.ephemeralContainerStatuses",
];

pub const GROUP_SIZE_PATH: &str = "metadata.annotations[kueue.x-k8s.io/";
pub const POD_RESIZE_PATHS: &[&str] = &["status.resources", "status.allocatedResources"];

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
        priority: Option<i32>,
        priority_class_name: Text,
        active_deadline_seconds: Option<i64>,
        restart_policy: Text,
        node_selector: Labels,
        affinity: Affinity,
        tolerations: List<Toleration>,
        volumes: List<Volume> where kept_volumes,
        scheduler_name: Text = detail,
        topology_spread_constraints: List<SpreadConstraint> = detail,
        host_network: bool = detail,
        runtime_class_name: Text = detail,
        resource_claims: List<Named> = detail,
        preemption_policy: Text = detail,
        termination_grace_period_seconds: Option<i64> = detail,
    }

    pub struct Container {
        name: Text,
        resources: Resources,
        restart_policy: Text,
        ports: List<Port> where kept_ports,
        volume_mounts: List<Mount> where kept_mounts,
        image: Text = detail,
    }

    pub struct Mount {
        name: Text,
        read_only: bool,
    }

    pub struct Port {
        host_port: i32,
        host_ip as "hostIP": Text,
        protocol: Text,
        container_port: i32 = detail,
    }

    pub struct Volume {
        empty_dir: Option<EmptyDir>,
        persistent_volume_claim: Option<ClaimSource>,
        host_path: Option<Present>,
        /// Only of a volume with a claim or a host path. That of the token volume is random, and would defeat sharing.
        name: Box<str>,
        ephemeral: Option<Present> = detail,
        aws_elastic_block_store: Option<Shared<Disk>> = detail,
        gce_persistent_disk: Option<Shared<Disk>> = detail,
        azure_disk: Option<Shared<Disk>> = detail,
        cinder: Option<Shared<Disk>> = detail,
        iscsi: Option<Shared<Disk>> = detail,
        rbd: Option<Shared<Disk>> = detail,
    }

    pub struct EmptyDir {
        medium: Text,
    }

    pub struct ClaimSource {
        claim_name: Text,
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
    pub fn condition(&self, name: &str) -> Option<PodCondition> {
        self.status.conditions().find(|condition| condition.r#type == name)
    }

    /// In phase `Succeeded` or `Failed`.
    pub fn has_ended(&self) -> bool {
        matches!(self.status.phase.as_str(), "Succeeded" | "Failed")
    }

    /// Neither ended nor on its way out.
    pub fn is_live(&self) -> bool {
        !self.has_ended() && !self.metadata.is_deleting()
    }

    pub fn is_ready(&self) -> bool {
        self.condition("Ready").is_some_and(|ready| ready.status == "True")
    }

    /// Placed, not on its way out, and ready for long enough.
    pub fn is_available(&self, min_ready_seconds: i64, now: Time) -> bool {
        let has_settled = |since: Option<Time>| {
            min_ready_seconds <= 0 || since.is_some_and(|since| since.plus_seconds(min_ready_seconds) < now)
        };
        let is_ready = |ready: PodCondition| ready.status == "True" && has_settled(ready.last_transition_time);
        self.is_bound() && !self.metadata.is_deleting() && self.condition("Ready").is_some_and(is_ready)
    }

    /// Whether both are the same pod, however it changed between two reads.
    pub fn is(&self, other: &Self) -> bool {
        self.metadata.place() == other.metadata.place() && self.metadata.uid == other.metadata.uid
    }

    /// The Deployment that the name of its ReplicaSet points to.
    pub fn deployment_by_name(&self) -> Option<&'static str> {
        let set = self.metadata.controller().filter(|owner| owner.kind == "ReplicaSet")?.name.as_str();
        set.strip_suffix(self.metadata.labels.get("pod-template-hash")?.as_str())?.strip_suffix('-')
    }

    pub fn is_bound(&self) -> bool {
        !self.spec.node_name.is_empty()
    }

    /// Live, and without a node.
    pub fn is_pending(&self) -> bool {
        self.is_live() && !self.is_bound()
    }

    /// By any scheduling gate.
    pub fn is_gated(&self) -> bool {
        !self.spec.scheduling_gates.is_empty()
    }

    /// A DaemonSet's or a mirror pod: it belongs to its node, and no drain moves it.
    pub fn is_fixed(&self) -> bool {
        self.is_controlled_by("DaemonSet") || self.metadata.annotations.get(MIRROR_ANNOTATION).is_some()
    }

    pub fn is_controlled_by(&self, kind: &str) -> bool {
        self.metadata.controller().is_some_and(|owner| owner.kind == kind)
    }

    /// A copy with another spec.
    pub fn reshaped(&self, change: impl FnOnce(&mut Shape)) -> Self {
        let mut shape = Shape::from(self.spec.clone());
        change(&mut shape);
        Self { metadata: self.metadata.clone(), spec: shape.into(), status: self.status.clone() }
    }

    pub fn ungated(&self) -> Self {
        self.reshaped(|shape| shape.scheduling_gates = List::default())
    }

    /// The name of the claim behind one of its volumes.
    pub fn claim_of(&self, volume: &Volume) -> Option<Text> {
        match &volume.persistent_volume_claim {
            Some(source) => Some(source.claim_name),
            None => volume.ephemeral.as_ref().map(|_| format!("{}-{}", self.metadata.name, volume.name).into()),
        }
    }
}

impl Shape {
    pub fn priority(&self) -> i32 {
        self.priority.unwrap_or(0)
    }

    pub fn has_claims(&self) -> bool {
        self.volumes.iter().any(|volume| volume.persistent_volume_claim.is_some() || volume.ephemeral.is_some())
    }

    /// Of its `persistentVolumeClaim` volumes.
    pub fn claim_names(&self) -> impl Iterator<Item = Text> {
        self.volumes.iter().filter_map(|volume| Some(volume.persistent_volume_claim.as_ref()?.claim_name))
    }

    /// For a pod that is yet to be created: their claims would be new, and made where it goes.
    pub fn drop_ephemeral_volumes(&mut self) {
        self.volumes = self.volumes.iter().filter(|volume| volume.ephemeral.is_none()).cloned().collect();
    }

    /// Whether an `emptyDir` holds data on the node's disk.
    pub fn has_local_data(&self) -> bool {
        self.volumes.iter().filter_map(|volume| volume.empty_dir.as_ref()).any(|volume| volume.medium != "Memory")
    }

    /// The name of a `hostPath` volume that may hold its data: one that is not only mounted read-only.
    pub fn written_host_path(&self) -> Option<&str> {
        let is_only_read = |name: &str| {
            let containers = self.containers.iter().chain(self.init_containers.iter());
            let mounts = containers.flat_map(|container| container.volume_mounts.iter());
            let mut own = mounts.filter(|mount| mount.name == name).peekable();
            own.peek().is_some() && own.all(|mount| mount.read_only)
        };
        let host_paths = self.volumes.iter().filter(|volume| volume.host_path.is_some());
        host_paths.map(|volume| &*volume.name).find(|name| !is_only_read(name))
    }

    /// Those that the scheduler's volume plugins look at.
    pub fn scheduled_volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes.iter().filter(|volume| volume.empty_dir.is_none() && volume.host_path.is_none())
    }

    /// The ports that it takes on its node.
    pub fn host_ports(&self) -> impl Iterator<Item = &Port> {
        let sidecars = self.init_containers.iter().filter(|container| container.is_sidecar());
        let ports = self.containers.iter().chain(sidecars).flat_map(|container| container.ports.iter());
        ports.filter(|port| port.host_port > 0)
    }
}

impl Port {
    pub fn protocol(&self) -> &str {
        if self.protocol.is_empty() { "TCP" } else { &self.protocol }
    }

    pub fn collides_with(&self, other: &Self) -> bool {
        let is_any = |port: &Self| matches!(port.host_ip.as_str(), "" | "0.0.0.0");
        self.host_port == other.host_port
            && self.protocol() == other.protocol()
            && (is_any(self) || is_any(other) || self.host_ip == other.host_ip)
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
    let keeps_name =
        |it: &Volume| it.ephemeral.is_some() || it.persistent_volume_claim.is_some() || it.host_path.is_some();
    let unnamed = |volume: Volume| if keeps_name(&volume) { volume } else { Volume { name: Box::default(), ..volume } };
    all.into_iter().map(unnamed).filter(|volume| *volume != Volume::default()).collect()
}

/// The token volume's name differs from pod to pod, so its mount must go before anything is shared.
pub fn kept_mount(name: &str, read_only: bool) -> Option<Mount> {
    (!name.starts_with("kube-api-access-")).then(|| Mount { name: name.into(), read_only })
}

pub fn kept_ports(all: impl IntoIterator<Item = Port>) -> List<Port> {
    all.into_iter().filter(|port| port.host_port > 0 || port.container_port > 0).collect()
}

slim! {
    /// The token volume's name is random, so it must not become a shared text.
    struct UnsharedMount {
        name: CompactString,
        read_only: bool,
    }
}

fn kept_mounts(all: Vec<UnsharedMount>) -> List<Mount> {
    all.iter().filter_map(|mount| kept_mount(&mount.name, mount.read_only)).collect()
}
