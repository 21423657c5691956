//! `kubectl sched problems`

use clap::Args;

use crate::ops::netcon::Problems;
use crate::run::Flags;

const EXAMPLES: &str = "\
Examples:
  kubectl sched problems -n netcon --dry-run
  kubectl sched problems -n netcon -l day=2 --max-deletes 5";

/// Keep each NETCON problem's pool of spare environments at its size
///
/// Creates the missing environments and deletes the least advanced of any surplus. An environment
/// that is assigned while the pass runs is never deleted.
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
    /// Delete at most N environments in the whole pass
    #[arg(long, value_name = "N")]
    max_deletes: Option<usize>,
}

impl Rules {
    pub fn pass(&self) -> Problems {
        Problems { max_deletes: self.max_deletes }
    }
}
