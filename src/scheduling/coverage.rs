//! Finds the disruption budgets that cover a pod, without trying all those of its namespace.

use std::sync::Arc;

use super::index::lookup::{Selectors, anchors_of};
use crate::model::budget::{BUDGET, Budget};
use crate::model::pod::Pod;
use crate::plan::Cluster;

pub struct Coverage(Selectors<Budget>);

impl Coverage {
    pub fn new(cluster: Cluster<'_>) -> Self {
        Self::among(cluster.all(&BUDGET))
    }

    pub fn among(budgets: impl Iterator<Item = Arc<Budget>>) -> Self {
        let selecting = budgets.filter(|budget| budget.spec.selector.is_some());
        Self(Selectors::new(selecting, |budget| budget.spec.selector.iter().flat_map(anchors_of).collect()))
    }

    /// By name.
    pub fn of(&self, pod: &Pod) -> Vec<Arc<Budget>> {
        self.0.candidates(&pod.metadata).filter(|budget| budget.spec.covers(pod)).cloned().collect()
    }
}
