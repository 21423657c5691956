//! Measured usage: metrics-server's, and the answer to a Prometheus query.

use super::quantity::Quantities;
use super::{List, Meta, Text, Typed, objects, slim};

const GROUP: &str = "metrics.k8s.io";

pub static NODE_METRICS: Typed<NodeMetrics> =
    Typed::new(GROUP, "v1beta1", "NodeMetrics", "nodes").cluster_scoped().of("metrics-server");
pub static POD_METRICS: Typed<PodMetrics> = Typed::new(GROUP, "v1beta1", "PodMetrics", "pods").of("metrics-server");

/// No API server has this kind. It is how Prometheus's answer stands in a snapshot.
pub static MEASUREMENT: Typed<Measurement> =
    Typed::new("kubectl-sched", "v1", "Measurement", "measurements").cluster_scoped();

slim! {
    pub struct NodeMetrics {
        metadata: Meta,
        usage: Quantities,
    }

    pub struct PodMetrics {
        metadata: Meta,
        containers: List<ContainerMetrics>,
    }

    pub struct ContainerMetrics {
        usage: Quantities,
    }

    pub struct Measurement {
        metadata: Meta,
        samples: Vec<Sample>,
        /// Why there are none.
        failure: Option<String>,
    }

    /// Of its labels, only `instance` is kept.
    pub struct Sample {
        instance: Text,
        value: String,
    }
}

objects!(NodeMetrics, PodMetrics, Measurement);
