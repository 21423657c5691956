//! What every pass speaks: what it may touch, what it reads, and the decisions that it makes.

mod access;
mod action;
mod appendix;
pub mod approval;
mod conclusion;
mod decision;
mod estimation;
mod estimators;
mod event;
mod explanation;
mod gauge;
mod pass;
mod permission;
mod planner;
mod probe;
mod provenance;
mod query;
mod reads;
mod reason;
mod reference;
mod result;
pub mod revival;
mod roster;
pub mod saved;
mod setup;
mod snapshot;
pub mod view;
mod visit;

pub use access::{Access, Admission, Attempt, Declaration, Origins, Reach};
pub use action::{Action, Change, GENERATED, Limit, Role, Step};
pub use appendix::Appendix;
pub use conclusion::Conclusion;
pub use decision::{Decision, Facts, Grid, Group, Row, TableShape, WhatIf};
pub use estimation::Estimation;
pub use estimators::Estimators;
pub use event::Event;
pub use explanation::{Explanation, Question};
pub use gauge::Gauge;
pub use pass::{Baggage, Outline, Pass, Reader, WIDEST_CLOCK_TOLERANCE};
pub use permission::{Finding, Permission};
pub use planner::{Earlier, Hold, Limits, Planner};
pub use probe::{Probe, SecretKey};
pub use provenance::{Provenance, Subjects};
pub use query::{Query, Scope};
pub use reads::{Reads, Sieve};
pub(crate) use reason::reasons;
pub use reason::{Held, Outcome, Reason, Verdict};
pub use reference::Reference;
pub use result::ActionResult;
pub use roster::Roster;
pub use setup::{Review, Setup};
pub use snapshot::{Cluster, Consequences, Imagined, Listing, Snapshot};
pub use visit::{Route, Visit};

/// The version of saved plans and snapshots.
pub const API_VERSION: &str = "kubectl-sched/v1";

/// How far a run goes with its plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    DryRun,
    WhatIf,
    ServerDryRun,
    Apply,
}
