//! PodDisruptionBudgets.

use std::collections::BTreeMap;

use super::selector::LabelSelector;
use super::{Meta, Text, Typed, objects, slim};

pub static BUDGET: Typed<Budget> = Typed::new("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets")
    .short(&["pdb"])
    .later_paths(&[&["spec.unhealthyPodEvictionPolicy", "status.currentHealthy", "status.desiredHealthy"]]);

slim! {
    pub struct Budget {
        metadata: Meta,
        spec: Spec,
        status: Status,
    }

    pub struct Spec {
        selector: Option<LabelSelector>,
        unhealthy_pod_eviction_policy: Text,
    }

    pub struct Status {
        observed_generation: i64,
        disruptions_allowed: i32,
        current_healthy: i32,
        desired_healthy: i32,
        disrupted_pods: BTreeMap<String, Option<String>>,
    }
}

objects!(Budget);
