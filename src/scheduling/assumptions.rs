//! What an answer of the model takes for granted.

use super::MODELLED_VERSION;
use super::profile::Profiles;
use crate::model::node::{NODE, Node, SCALE_DOWN_ANNOTATION};
use crate::plan::Snapshot;

pub fn of(snapshot: &Snapshot, profiles: &Profiles) -> Vec<String> {
    let mut assumptions = Vec::new();
    if !profiles.are_configured {
        assumptions.push("the default scheduler profile (see --scheduler-config)".to_owned());
    }
    if let Some(version) = snapshot.server_version.filter(|version| *version != MODELLED_VERSION) {
        assumptions.push(format!("the rules of Kubernetes {MODELLED_VERSION}, although the server is {version}"));
    }
    if let Some(autoscaler) = snapshot.cluster().all(&NODE).find_map(|node| autoscaler_of(&node)) {
        assumptions.push(format!("only today's nodes, although {autoscaler} may add more"));
    }
    assumptions
}

/// The autoscaler whose marks a node bears.
fn autoscaler_of(node: &Node) -> Option<&'static str> {
    let (labels, taints) = (node.metadata.labels.iter(), node.spec.taints.iter());
    let keys: Vec<&str> = labels.map(|(key, _)| key.as_str()).chain(taints.map(|taint| taint.key.as_str())).collect();
    let is_of_autoscaler = |key: &&str| key.contains("cluster-autoscaler") || key.ends_with("ClusterAutoscaler");
    if keys.iter().any(|key| key.starts_with("karpenter.")) {
        Some("Karpenter")
    } else if keys.iter().any(is_of_autoscaler) || node.metadata.annotations.get(SCALE_DOWN_ANNOTATION).is_some() {
        Some("the cluster autoscaler")
    } else {
        None
    }
}
