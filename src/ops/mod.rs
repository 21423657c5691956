//! The rules, one folder per system. They turn a snapshot into decisions, and know nothing of
//! clients, clocks, terminals or each other.

pub mod deschedule;
pub mod spread;
