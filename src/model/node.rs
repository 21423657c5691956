//! Nodes and Namespaces.

use super::affinity::Taint;
use super::condition::{self, Flag};
use super::quantity::Quantities;
use super::{Keep, Labels, List, Meta, Text, Typed, objects, slim};

pub const CORDON_TAINT: &str = "node.kubernetes.io/unschedulable";
pub const NOT_READY_TAINT: &str = "node.kubernetes.io/not-ready";
pub const UNREACHABLE_TAINT: &str = "node.kubernetes.io/unreachable";
pub const SCALE_DOWN_ANNOTATION: &str = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

pub static NODE: Typed<Node> =
    Typed::new("", "v1", "Node", "nodes").cluster_scoped().short(&["no"]).detail_annotations(&[SCALE_DOWN_ANNOTATION]);
pub static NAMESPACE: Typed<Namespace> =
    Typed::new("", "v1", "Namespace", "namespaces").cluster_scoped().short(&["ns"]).annotations(Keep::All);

slim! {
    pub struct Node {
        metadata: Meta,
        spec: NodeSpec,
        status: NodeStatus,
    }

    pub struct NodeSpec {
        unschedulable: bool,
        taints: List<Taint>,
    }

    pub struct NodeStatus {
        allocatable: Quantities,
        conditions: List<Flag> where kept_conditions,
        capacity: Quantities = detail,
        images: List<Image> = detail,
    }

    pub struct Image {
        names: List<Text>,
        size_bytes: i64,
    }

    pub struct Namespace {
        metadata: Meta,
        status: Phase,
    }

    pub struct Phase {
        phase: Text,
    }
}

objects!(Node, Namespace);

impl Node {
    pub fn is_ready(&self) -> bool {
        condition::is_true(&self.status.conditions, "Ready")
    }

    /// A node without the condition is neither this nor ready.
    pub fn reports_not_ready(&self) -> bool {
        !self.status.conditions.is_empty() && !self.is_ready()
    }

    /// As the API server defaults it.
    pub fn allocatable(&self) -> &Quantities {
        if self.status.allocatable.is_empty() { &self.status.capacity } else { &self.status.allocatable }
    }
}

impl Namespace {
    /// With the one that the API server gives it.
    pub fn labels(&self) -> Labels {
        automatic_labels(self.metadata.name.as_str().into()).or(&self.metadata.labels)
    }
}

pub fn automatic_labels(namespace: Text) -> Labels {
    Labels::from_iter([("kubernetes.io/metadata.name".into(), namespace)])
}

pub fn kept_conditions(all: impl IntoIterator<Item = Flag>) -> List<Flag> {
    all.into_iter().filter(|flag| flag.r#type == "Ready").collect()
}
