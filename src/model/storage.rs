//! Claims, volumes, their classes, and what CSI drivers publish.

use serde::{Deserialize, Deserializer, Serialize};

use super::affinity::NodeSelector;
use super::quantity::{Quantities, Quantity};
use super::selector::LabelSelector;
use super::{Fields, Keep, Kept, List, Meta, Shared, Text, Typed, Uid, objects, slim};

pub const BIND_COMPLETED: &str = "pv.kubernetes.io/bind-completed";
pub const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";
const OLD_CLASS: &str = "volume.beta.kubernetes.io/storage-class";
const DEFAULT_CLASS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];
const GROUP: &str = "storage.k8s.io";

pub static CLAIM: Typed<Claim> = Typed::new("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims")
    .short(&["pvc"])
    .detail_annotations(&[BIND_COMPLETED, SELECTED_NODE, OLD_CLASS]);
pub static VOLUME: Typed<Volume> = Typed::new("", "v1", "PersistentVolume", "persistentvolumes")
    .cluster_scoped()
    .short(&["pv"])
    .detail_annotations(&[OLD_CLASS]);
pub static STORAGE_CLASS: Typed<StorageClass> = Typed::new(GROUP, "v1", "StorageClass", "storageclasses")
    .cluster_scoped()
    .short(&["sc"])
    .annotations(Keep::Only(&DEFAULT_CLASS));
pub static CSI_NODE: Typed<CsiNode> = Typed::new(GROUP, "v1", "CSINode", "csinodes").cluster_scoped();
pub static CSI_DRIVER: Typed<CsiDriver> = Typed::new(GROUP, "v1", "CSIDriver", "csidrivers").cluster_scoped();
pub static CSI_CAPACITY: Typed<CsiCapacity> = Typed::new(GROUP, "v1", "CSIStorageCapacity", "csistoragecapacities");
pub static ATTACHMENT: Typed<Attachment> =
    Typed::new(GROUP, "v1", "VolumeAttachment", "volumeattachments").cluster_scoped();

slim! {
    pub struct Claim {
        metadata: Meta,
        spec: ClaimSpec,
        status: Phase = detail,
    }

    pub struct ClaimSpec {
        volume_name: Text,
        /// Absent asks for the default class, and empty for none.
        storage_class_name: Option<Text> = detail,
        access_modes: List<Text> = detail,
        resources: ClaimResources = detail,
        selector: Option<LabelSelector> = detail,
        volume_mode: Text = detail,
        volume_attributes_class_name: Text = detail,
    }

    pub struct ClaimResources {
        requests: Quantities,
    }

    pub struct Phase {
        phase: Text,
    }

    pub struct Volume {
        metadata: Meta,
        spec: VolumeSpec,
        status: Phase = detail,
    }

    pub struct VolumeSpec {
        node_affinity: VolumeAffinity,
        capacity: Quantities = detail,
        storage_class_name: Text = detail,
        access_modes: List<Text> = detail,
        volume_mode: Text = detail,
        volume_attributes_class_name: Text = detail,
        claim_ref: Option<Shared<ClaimReference>> = detail,
        csi: Option<CsiSource> = detail,
        aws_elastic_block_store: Option<Shared<Disk>> = detail,
        gce_persistent_disk: Option<Shared<Disk>> = detail,
        azure_disk: Option<Shared<Disk>> = detail,
        cinder: Option<Shared<Disk>> = detail,
    }

    pub struct VolumeAffinity {
        required: Option<NodeSelector>,
    }

    pub struct ClaimReference {
        namespace: Text,
        name: Text,
        uid: Uid,
    }

    pub struct CsiSource {
        driver: Text,
        volume_handle: Text,
    }

    /// What identifies a disk of any in-tree kind. Each kind sets only some of these.
    pub struct Disk {
        volume_id as "volumeID": Text,
        pd_name: Text,
        disk_uri as "diskURI": Text,
        iqn: Text,
        monitors: List<Text>,
        pool: Text,
        image: Text,
        read_only: bool,
    }

    pub struct StorageClass {
        metadata: Meta,
        provisioner: Text,
        volume_binding_mode: Text,
        allowed_topologies: List<Topology>,
    }

    pub struct Topology {
        match_label_expressions: List<TopologyLabel>,
    }

    pub struct TopologyLabel {
        key: Text,
        values: List<Text>,
    }

    pub struct CsiNode {
        metadata: Meta,
        spec: CsiNodeSpec,
    }

    pub struct CsiNodeSpec {
        drivers: List<NodeDriver>,
    }

    pub struct NodeDriver {
        name: Text,
        allocatable: Count,
    }

    pub struct Count {
        count: Option<i32>,
    }

    pub struct CsiDriver {
        metadata: Meta,
        spec: CsiDriverSpec,
    }

    pub struct CsiDriverSpec {
        storage_capacity: bool,
    }

    pub struct CsiCapacity {
        metadata: Meta,
        storage_class_name: Text,
        node_topology: Option<LabelSelector>,
        capacity: Option<Quantity>,
        maximum_volume_size: Option<Quantity>,
    }

    pub struct Attachment {
        metadata: Meta,
        spec: AttachmentSpec,
    }

    pub struct AttachmentSpec {
        attacher: Text,
        node_name: Text,
        source: AttachmentSource,
    }

    pub struct AttachmentSource {
        persistent_volume_name: Text,
    }
}

objects!(Claim, Volume, StorageClass, CsiNode, CsiDriver, CsiCapacity, Attachment);

/// One of a StatefulSet's `volumeClaimTemplates`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ClaimTemplate(pub Claim);

impl<'de> Deserialize<'de> for ClaimTemplate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Kept::only(&[OLD_CLASS]).during(|| Claim::deserialize(deserializer)).map(Self)
    }
}

impl Fields for ClaimTemplate {
    fn paths(path: &str, all: &mut Vec<String>) {
        Claim::paths(path, all);
    }
}

impl Claim {
    pub fn class(&self) -> Option<Text> {
        self.metadata.annotations.get(OLD_CLASS).map(Text::from).or(self.spec.storage_class_name)
    }

    pub fn is_bound(&self) -> bool {
        !self.spec.volume_name.is_empty() && self.metadata.annotations.get(BIND_COMPLETED).is_some()
    }

    /// Whether several nodes may mount it at once.
    pub fn spans_nodes(&self) -> bool {
        self.spec.access_modes.iter().any(|mode| *mode == "ReadWriteMany" || *mode == "ReadOnlyMany")
    }

    /// Whether only one pod may use it at a time.
    pub fn is_exclusive(&self) -> bool {
        self.spec.access_modes.iter().any(|mode| *mode == "ReadWriteOncePod")
    }
}

impl Volume {
    pub fn class(&self) -> Text {
        self.metadata.annotations.get(OLD_CLASS).map_or(self.spec.storage_class_name, Text::from)
    }
}

impl StorageClass {
    pub fn is_default(&self) -> bool {
        DEFAULT_CLASS.iter().any(|key| self.metadata.annotations.get(key) == Some("true"))
    }

    pub fn waits_for_a_pod(&self) -> bool {
        self.volume_binding_mode == "WaitForFirstConsumer"
    }
}
