//! Why a pod that shares its domain stays or goes.

use crate::plan::reasons;
use crate::scheduling::budgets::Block;

reasons! {
    /// In the order in which they are tried.
    pub enum PodReason {
        Newest: Skip,
        Protected: Skip,
        Cooldown: Wait,
        NoRoom: Wait,
        SeveralBudgets: Wait,
        BudgetStale: Wait,
        DisruptionBudget: Wait,
        Duplicate: Act,
    }
}

impl From<Block> for PodReason {
    fn from(block: Block) -> Self {
        match block {
            Block::SeveralBudgets => Self::SeveralBudgets,
            Block::BudgetStale => Self::BudgetStale,
            Block::DisruptionBudget => Self::DisruptionBudget,
        }
    }
}

impl PodReason {
    pub fn is_a_budgets_objection(self) -> bool {
        match self {
            Self::SeveralBudgets | Self::BudgetStale | Self::DisruptionBudget => true,
            Self::Newest | Self::Protected | Self::Cooldown | Self::NoRoom | Self::Duplicate => false,
        }
    }
}
