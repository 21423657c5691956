//! What the API server completes a new pod from.

use super::affinity::Toleration;
use super::quantity::Quantities;
use super::{Labels, List, Meta, Text, Typed, objects, slim};

pub static LIMIT_RANGE: Typed<LimitRange> = Typed::new("", "v1", "LimitRange", "limitranges").short(&["limits"]);
pub static PRIORITY_CLASS: Typed<PriorityClass> =
    Typed::new("scheduling.k8s.io", "v1", "PriorityClass", "priorityclasses").cluster_scoped().short(&["pc"]);
pub static RUNTIME_CLASS: Typed<RuntimeClass> =
    Typed::new("node.k8s.io", "v1", "RuntimeClass", "runtimeclasses").cluster_scoped();

slim! {
    pub struct LimitRange {
        metadata: Meta,
        spec: LimitRangeSpec,
    }

    pub struct LimitRangeSpec {
        limits: List<LimitItem>,
    }

    pub struct LimitItem {
        r#type: Text,
        default_request: Quantities,
        default: Quantities,
        max: Quantities,
        min: Quantities,
    }

    pub struct PriorityClass {
        metadata: Meta,
        value: i32,
        global_default: bool,
        preemption_policy: Text,
    }

    pub struct RuntimeClass {
        metadata: Meta,
        overhead: Overhead,
        scheduling: RuntimeScheduling,
    }

    pub struct Overhead {
        pod_fixed: Quantities,
    }

    pub struct RuntimeScheduling {
        node_selector: Labels,
        tolerations: List<Toleration>,
    }
}

objects!(LimitRange, PriorityClass, RuntimeClass);
