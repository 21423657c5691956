//! Predicts PodDisruptionBudgets, so that the dry run shows the evictions that would be allowed.

use std::collections::HashMap;
use std::sync::Arc;

use super::budget_status;
use crate::model::budget::{BUDGET, Budget};
use crate::model::pod::Pod;
use crate::model::words::some_of;
use crate::plan::{Access, reasons};

/// The API server refuses evictions once a budget lists more disrupted pods than this.
const MOST_DISRUPTED_PODS: i64 = 2000;

reasons! {
    /// Why the server would refuse an eviction.
    pub enum Block {
        SeveralBudgets: Wait,
        BudgetStale: Wait,
        DisruptionBudget: Wait,
    }
}

/// What a pass declares that minds budgets.
pub fn access() -> Access {
    Access::list(&BUDGET).admitting(budget_status::admit)
}

/// Whether the server evicts a pod without asking these budgets, or charging them.
pub fn are_bypassed(covering: &[Arc<Budget>], pod: &Pod) -> bool {
    let lets_unready_pods_go = |budget: &Budget| {
        let status = budget.status();
        budget.spec.unhealthy_pod_eviction_policy == "AlwaysAllow"
            || status.current_healthy >= status.desired_healthy && status.desired_healthy > 0
    };
    pod.status.phase == "Pending"
        || pod.has_ended()
        || !pod.is_ready() && matches!(covering, [only] if lets_unready_pods_go(only))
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
        let allowed = i64::from(budget.status().disruptions_allowed);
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

    pub fn objection(&self, covering: &[Arc<Budget>]) -> Option<(Block, String)> {
        let budget = match covering {
            [] => return None,
            [budget] => budget,
            _ => {
                let names = some_of(covering.iter().map(|budget| &budget.metadata.name), 5);
                return Some((
                    Block::SeveralBudgets,
                    format!("the server evicts no pod that several disruption budgets cover ({names})"),
                ));
            }
        };
        let (name, status) = (&budget.metadata.name, budget.status());
        let evicted = self.this_round.get(&budget.metadata.path()).copied().unwrap_or(0);
        let earlier = self.earlier_rounds.get(&budget.metadata.path()).map_or(0, |spent| spent.evictions);
        if status.observed_generation < budget.metadata.generation {
            Some((Block::BudgetStale, format!("the status of disruption budget {name} is out of date")))
        } else if self.allowance(budget) - earlier - evicted < 1
            || status.disrupted_pods.len() as i64 + evicted > MOST_DISRUPTED_PODS
        {
            Some((Block::DisruptionBudget, format!("disruption budget {name} allows no further eviction")))
        } else {
            None
        }
    }

    pub fn charge(&mut self, covering: &[Arc<Budget>]) {
        covering.iter().for_each(|budget| *self.this_round.entry(budget.metadata.path()).or_default() += 1);
    }
}
