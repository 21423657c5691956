//! A binding's placement: among which Clusters karmada-scheduler divides its replicas, and how.

use serde::Deserialize;

use crate::model::{Text, slim};

slim! {
    pub struct Placement {
        replica_scheduling: Option<ReplicaScheduling>,
    }

    pub struct ReplicaScheduling {
        replica_scheduling_type: Option<Text>,
        replica_division_preference: Option<Text>,
        weight_preference: Option<WeightPreference>,
    }

    pub struct WeightPreference {
        dynamic_weight: Option<Text>,
    }
}

/// The ways to divide replicas that go by free capacity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Aggregated,
    Weighted,
}

impl Strategy {
    /// Of a placement in JSON, whose other fields cannot matter.
    pub fn of_json(placement: &str) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Applied {
            replica_scheduling: ReplicaScheduling,
        }
        serde_json::from_str::<Applied>(placement).ok()?.replica_scheduling.strategy()
    }
}

impl ReplicaScheduling {
    fn strategy(&self) -> Option<Strategy> {
        let dynamic_weight = self.weight_preference.as_ref().and_then(|preference| preference.dynamic_weight);
        match (self.replica_scheduling_type?.as_str(), self.replica_division_preference?.as_str()) {
            ("Divided", "Aggregated") => Some(Strategy::Aggregated),
            ("Divided", "Weighted") if !dynamic_weight?.is_empty() => Some(Strategy::Weighted),
            _ => None,
        }
    }
}

impl Placement {
    /// `None` unless it is dynamically divided.
    pub fn strategy(&self) -> Option<Strategy> {
        self.replica_scheduling.as_ref()?.strategy()
    }
}
