//! The flags of the passes that evict.

use std::time::Duration;

use clap::Args;

use crate::plan::Reason;
use crate::run::values::{self, choices};
use crate::scheduling::evictor::{Share, Stay};

choices!(Stay, Stay::LIFTABLE, |stay: Stay| stay.name());

#[derive(Args)]
#[group(skip)]
pub struct Evictions {
    /// Where landings are checked, evict in spite of this reason to wait (repeatable)
    #[arg(long, value_name = "REASON", value_delimiter = ',', ignore_case = true)]
    pub allow: Vec<Stay>,

    /// Evict no pod of a workload that has this many unavailable, unless a disruption budget covers it
    /// [default: 25% for rebalance, none for spread]
    #[arg(long, value_name = "N|N%")]
    pub max_unavailable: Option<Share>,

    /// Let a workload or group rest this long after an eviction; remembered in events, which last an hour by default
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    cooldown: Option<Duration>,
}

impl Evictions {
    pub fn cooldown(&self) -> Option<Duration> {
        values::limit(self.cooldown)
    }
}
