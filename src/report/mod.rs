//! The only code that prints: results to stdout, everything else to stderr.

pub mod check;
mod conclusion;
mod diff;
pub mod escape;
pub mod explain;
pub mod log;
pub mod metrics;
pub mod output;
mod plan;
pub mod progress;
pub mod table;

pub use plan::{Dropped, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    Wide,
    Json,
    Yaml,
}
