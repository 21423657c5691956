//! What Karmada's scheduler estimators are told of a replica.

use super::affinity::NodeSelector;
use super::quantity::Quantities;
use super::{Labels, List, Text, slim};

slim! {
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
