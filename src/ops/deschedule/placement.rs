//! A binding's placement: among which Clusters karmada-scheduler divides its replicas, and how.

use serde::Deserialize;

use crate::model::affinity::Toleration;
use crate::model::selector::{LabelSelector, Requirement};
use crate::model::{List, Present, Text, slim};

slim! {
    pub struct Placement {
        cluster_affinity: Term,
        cluster_affinities: List<Term>,
        cluster_tolerations: List<Toleration>,
        spread_constraints: List<Spread>,
        replica_scheduling: Option<ReplicaScheduling>,
    }

    pub struct Term {
        affinity_name: Text,
        cluster_names: List<Text>,
        exclude: List<Text>,
        label_selector: LabelSelector,
        field_selector: FieldSelector,
        overflow_affinities: List<Present>,
    }

    pub struct FieldSelector {
        match_expressions: List<Requirement>,
    }

    pub struct Spread {
        spread_by_field: Text,
        min_groups: i64,
        max_groups: i64,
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
    /// Those that the scheduler would try, in order: it never goes back beyond the `current` one. There is at least one.
    pub fn terms_from(&self, current: Text) -> &[Term] {
        if self.cluster_affinities.is_empty() {
            return std::slice::from_ref(&self.cluster_affinity);
        }
        let start =
            self.cluster_affinities.iter().position(|term| !current.is_empty() && term.affinity_name == current);
        &self.cluster_affinities[start.unwrap_or(0)..]
    }

    /// `None` unless it is dynamically divided.
    pub fn strategy(&self) -> Option<Strategy> {
        self.replica_scheduling.as_ref()?.strategy()
    }
}
