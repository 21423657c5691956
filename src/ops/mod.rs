//! The rules, one folder per system. They turn a snapshot into decisions, and know nothing of
//! clients, clocks, terminals or each other.

pub mod assign_seed;
pub mod deschedule;
pub mod gate;
pub mod netcon;
pub mod place;
pub mod rebalance;
pub mod spread;
