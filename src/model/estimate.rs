//! What Karmada's scheduler estimators are told of a replica, and what they answer.

use super::affinity::NodeSelector;
use super::quantity::Quantities;
use super::{Labels, List, Meta, Text, Typed, objects, slim};

/// No API server has this kind. It is how an estimator's answer stands in a snapshot.
pub static ESTIMATE: Typed<Estimate> = Typed::new("kubectl-sched", "v1", "Estimate", "estimates").cluster_scoped();

slim! {
    pub struct Estimate {
        metadata: Meta,
        replicas: u32,
        /// Why there is no number.
        failure: Option<String>,
    }

    pub struct ReplicaRequirements {
        node_claim: Option<NodeClaim>,
        resource_request: Quantities,
        namespace: Text,
        priority_class_name: Text,
    }

    pub struct NodeClaim {
        hard_node_affinity: Option<NodeSelector>,
        node_selector: Labels,
        tolerations: List<TimedToleration>,
    }

    pub struct TimedToleration {
        key: Text,
        operator: Text,
        value: Text,
        effect: Text,
        toleration_seconds: Option<i64>,
    }
}

objects!(Estimate);
