//! `kubectl sched workers`

use clap::Args;

use crate::model::Text;
use crate::ops::netcon::Workers;
use crate::run::{Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched workers --dry-run
  kubectl sched workers --lease-namespace staging -o wide";

/// Set each NETCON worker's readiness from its Lease
///
/// A worker is alive while the Lease of its name has not run out. As a CronJob, this notices a
/// dead worker only as often as it runs.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
#[group(skip)]
pub struct Rules {
    /// Where the workers' Leases are; -n has no effect
    #[arg(long, value_name = "NAMESPACE", default_value = "netcon", value_parser = values::namespace)]
    lease_namespace: Text,
}

impl Rules {
    pub fn pass(&self) -> Workers {
        Workers { lease_namespace: self.lease_namespace }
    }
}
