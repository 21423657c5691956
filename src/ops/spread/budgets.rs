//! Predicts PodDisruptionBudgets, so that the dry run shows the evictions that would be allowed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::reason::PodReason;
use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::words::some_of;
use crate::model::{Meta, Typed, objects, slim};
use crate::plan::Cluster;

pub static BUDGET: Typed<Budget> =
    Typed::new("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets").short(&["pdb"]);

/// The API server refuses evictions once a budget lists more disrupted pods than this.
const MOST_DISRUPTED_PODS: i64 = 2000;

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

/// By name.
pub fn covering(cluster: Cluster<'_>, pod: &Pod) -> Vec<Arc<Budget>> {
    let covers = |budget: &Arc<Budget>| {
        budget.spec.selector.as_ref().is_some_and(|selector| selector.matches(&pod.metadata.labels))
    };
    cluster.within(&BUDGET, pod.metadata.namespace).filter(covers).collect()
}

/// This pass's evictions under each budget.
#[derive(Default)]
pub struct Ledger {
    this_round: HashMap<String, i64>,
    earlier_rounds: HashMap<String, Spent>,
}

struct Spent {
    evictions: i64,
    allowance: i64,
}

impl Ledger {
    /// How many evictions the budget allows the whole pass. Replacements that turn ready between
    /// rounds do not raise it, so a pass never evicts more than its dry run showed.
    pub fn allowance(&self, budget: &Budget) -> i64 {
        let allowed = i64::from(budget.status.disruptions_allowed);
        // The server has already taken the earlier evictions off.
        self.earlier_rounds
            .get(&budget.metadata.path())
            .map_or(allowed, |spent| spent.allowance.min(allowed + spent.evictions))
    }

    /// An eviction of an earlier round, with the allowance that it was made under.
    pub fn recall(&mut self, budget: String, allowance: i64) {
        let spent = self.earlier_rounds.entry(budget).or_insert(Spent { evictions: 0, allowance });
        *spent = Spent { evictions: spent.evictions + 1, allowance: spent.allowance.min(allowance) };
    }

    pub fn objection(&self, covering: &[Arc<Budget>]) -> Option<(PodReason, String)> {
        let budget = match covering {
            [] => return None,
            [budget] => budget,
            _ => {
                let names = some_of(covering.iter().map(|budget| &budget.metadata.name), 5);
                return Some((
                    PodReason::SeveralBudgets,
                    format!("the server evicts no pod that several disruption budgets cover ({names})"),
                ));
            }
        };
        let (name, status) = (&budget.metadata.name, &budget.status);
        let evicted = self.this_round.get(&budget.metadata.path()).copied().unwrap_or(0);
        let earlier = self.earlier_rounds.get(&budget.metadata.path()).map_or(0, |spent| spent.evictions);
        if status.observed_generation < budget.metadata.generation {
            Some((PodReason::BudgetStale, format!("the status of disruption budget {name} is out of date")))
        } else if self.allowance(budget) - earlier - evicted < 1
            || status.disrupted_pods.len() as i64 + evicted > MOST_DISRUPTED_PODS
        {
            Some((PodReason::DisruptionBudget, format!("disruption budget {name} allows no further eviction")))
        } else {
            None
        }
    }

    pub fn charge(&mut self, covering: &[Arc<Budget>]) {
        covering.iter().for_each(|budget| *self.this_round.entry(budget.metadata.path()).or_default() += 1);
    }
}
