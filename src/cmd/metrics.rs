//! `kubectl sched metrics`

use clap::Args;

use super::ignored::hiding;
use crate::run::Flags;

const EXAMPLES: &str = "\
Examples:
  kubectl sched metrics -A
  kubectl sched metrics -n netcon \\
    --pushgateway http://pushgateway.monitoring:9091";

/// Print the gauges of NETCON's problems, environments and workers, as Prometheus text
///
/// With --metrics-file or --pushgateway, these gauges go there too.
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args = hiding("metrics", &["dry_run", "approved", "ignore_cluster", "confirm"]))]
pub struct Command {
    #[command(flatten)]
    pub flags: Flags,
}
