//! A model of kube-scheduler, and what else passes share about pods on nodes. All of it is pure.
//!
//! A [`Scheduler`] holds the [`index`] of a cluster. It judges one pod at a time with the `filters` and `scores` of
//! that pod's [`profile`], and counts it on its node before the next is judged.

pub mod admission;
pub mod assumptions;
pub mod budget_status;
pub mod budgets;
mod change;
mod coverage;
pub mod diagnosis;
pub mod evictor;
mod filters;
pub mod index;
pub mod judgement;
pub mod load;
pub mod objection;
mod placement;
pub mod profile;
pub mod reads;
mod scheduler;
mod scores;
mod spreading;
mod subject;
#[cfg(test)]
pub mod tests;
mod turn;
pub mod workloads;

pub use self::coverage::Coverage;
pub use self::placement::Placement;
pub use self::scheduler::{Others, Ruling, Scheduler};
pub use self::spreading::{LENIENT, STRICT};
pub use self::subject::Subject;
pub use self::turn::{repelling, wants};

/// The release whose rules these are.
pub const MODELLED_VERSION: &str = "1.34";
