//! What passes share about pods on nodes. All of it is pure.

pub mod budgets;
