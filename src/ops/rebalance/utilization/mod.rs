//! What the two utilisation plugins share: thresholds, measuring nodes, and the room that destinations have.

mod balance;
mod chart;
mod level;
mod meter;
mod percentages;

use anyhow::{Result, ensure};

pub use self::balance::Balance;
pub use self::chart::{Chart, Departure};
pub use self::level::{Level, Role};
pub use self::meter::{METRIC_RESOURCE, METRICS_SOURCE, Meter, PROMETHEUS_SOURCE, Providers};
pub use self::percentages::{Percentages, Written};
use super::selection::Choice;

pub fn check_namespaces(namespaces: &Choice) -> Result<()> {
    ensure!(namespaces.include.is_empty(), "evictableNamespaces.include: only exclude can be given here");
    Ok(())
}
