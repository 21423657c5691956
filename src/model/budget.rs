//! PodDisruptionBudgets.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::pod::Pod;
use super::selector::LabelSelector;
use super::{Fields, Meta, Text, Typed, objects, slim};

pub static BUDGET: Typed<Budget> = Typed::new("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets")
    .short(&["pdb"])
    .later_paths(&[&["spec.unhealthyPodEvictionPolicy", "status.currentHealthy", "status.desiredHealthy"]]);

slim! {
    pub struct Budget {
        metadata: Meta,
        spec: Spec,
        status: Option<Status>,
    }

    pub struct Spec {
        selector: Option<LabelSelector>,
        unhealthy_pod_eviction_policy: Text,
        #[serde(skip_serializing)]
        min_available: Option<Goal>,
        #[serde(skip_serializing)]
        max_unavailable: Option<Goal>,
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

impl Budget {
    /// Only one from a manifest does: a server's has a status, and a snapshot keeps no goal.
    pub fn awaits_status(&self) -> bool {
        self.status.is_none() && (self.spec.min_available.is_some() || self.spec.max_unavailable.is_some())
    }

    pub fn status(&self) -> &Status {
        static NONE: Status = Status {
            observed_generation: 0,
            disruptions_allowed: 0,
            current_healthy: 0,
            desired_healthy: 0,
            disrupted_pods: BTreeMap::new(),
        };
        self.status.as_ref().unwrap_or(&NONE)
    }
}

impl Spec {
    /// Of a pod in the budget's namespace.
    pub fn covers(&self, pod: &Pod) -> bool {
        self.selector.as_ref().is_some_and(|selector| selector.matches(&pod.metadata.labels))
    }
}

/// A number of pods, or a percentage.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Goal(Value);

/// A snapshot keeps the status that follows from it instead.
impl Fields for Goal {
    fn paths(_: &str, _: &mut Vec<String>) {}
}

impl Goal {
    pub fn is_share(&self) -> bool {
        self.0.is_string()
    }

    /// In pods, rounded up. `None` for a goal that the server would refuse.
    pub fn out_of(&self, expected: i32) -> Option<i32> {
        let pods = match self.0.as_str() {
            Some(share) => {
                let percent: u64 = share.strip_suffix('%')?.parse().ok().filter(|percent| *percent <= 100)?;
                (u64::try_from(expected).ok()? * percent).div_ceil(100)
            }
            None => self.0.as_u64()?,
        };
        pods.try_into().ok()
    }
}
