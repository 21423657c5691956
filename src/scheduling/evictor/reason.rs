//! Why the evictor leaves a pod where it is, and what would change that.

use crate::plan::{Decision, reasons};
use crate::scheduling::budgets::Block;

reasons! {
    /// In the order in which they are tried. Budgets and `--max-changes` follow.
    pub enum Stay {
        Protected: Skip,
        Cooldown: Wait,
        RollingOut: Wait,
        QueueAhead: Wait,
        NotModelled: Wait,
        NoRoom: Wait,
        VolumeInUse: Wait,
        WouldReturn: Wait,
        NodeNotEmptied: Wait,
        Pace: Wait,
        EvictionLimit: Wait,
    }
}

impl Stay {
    /// Those that `--allow` lifts.
    pub const LIFTABLE: [Self; 4] = [Self::RollingOut, Self::QueueAhead, Self::NotModelled, Self::NoRoom];

    fn remedy(self) -> &'static str {
        match self {
            Self::Protected => "--include-protected",
            Self::Cooldown => "waiting, or a shorter --cooldown",
            Self::RollingOut => "the rollout finishing, or --allow RollingOut",
            Self::QueueAhead => "the release of the namespace's gated pods, or --allow QueueAhead",
            Self::NotModelled => "giving the model what it lacks, or --allow NotModelled to evict without a check",
            Self::NoRoom => "a node that can take the replacement, or --allow NoRoom if an autoscaler would add one",
            Self::VolumeInUse => "a claim of its own for each pod, or one that is ReadWriteMany",
            Self::WouldReturn => "changing what draws the replacement there, or what keeps it off the better nodes",
            Self::NodeNotEmptied => "every pod of its node being free to move",
            Self::Pace => "more available pods of its workload, or a higher --max-unavailable",
            Self::EvictionLimit => "a higher limit, or the next pass",
        }
    }
}

/// `None` if the evictor did not object.
pub fn remedy(decision: &Decision) -> Option<&'static str> {
    let of_budget = |block: Block| match block {
        Block::SeveralBudgets => "narrowing the budgets' selectors until only one covers the pod",
        Block::BudgetStale => "kube-controller-manager updating the budget's status",
        Block::DisruptionBudget => "more healthy pods under the budget, or a looser budget",
    };
    decision.reason().map(Stay::remedy).or(decision.reason().map(of_budget))
}
