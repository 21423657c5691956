//! PodDisruptionBudgets.

use std::collections::BTreeMap;

use super::selector::LabelSelector;
use super::{Meta, Typed, objects, slim};

pub static BUDGET: Typed<Budget> =
    Typed::new("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets").short(&["pdb"]);

slim! {
    pub struct Budget {
        metadata: Meta,
        spec: Spec,
        status: Status,
    }

    pub struct Spec {
        selector: Option<LabelSelector>,
    }

    pub struct Status {
        observed_generation: i64,
        disruptions_allowed: i32,
        disrupted_pods: BTreeMap<String, Option<String>>,
    }
}

objects!(Budget);
