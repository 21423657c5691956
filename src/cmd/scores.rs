//! `kubectl sched scores`

use anyhow::{Context, Result};
use clap::Args;

use crate::error::usage;
use crate::ops::netcon::{NodeScores, Scores, Scoring};
use crate::plan::Pass;
use crate::run::Flags;

/// The title of what is another job altogether.
pub const OF_NODES: &str = "scores --nodes";

const EXAMPLES: &str = "\
Examples:
  kubectl sched scores -n netcon --dry-run
  kubectl sched scores -n netcon --temperature 0
  kubectl sched scores --nodes -l pool=batch";

/// Score NETCON's workers by load, and place new problem environments on them
///
/// A less loaded worker is likelier to be drawn. The draw repeats for the same loads and seed, so
/// the dry run is true. A placed environment gets its conditions and a password, which no output
/// shows. With --nodes it only scores a cluster's nodes, and needs nothing but the metrics API.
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
    /// How much CPU use counts in the score
    #[arg(long, value_name = "NUMBER", default_value = "1", value_parser = number, allow_negative_numbers = true)]
    cpu_weight: f64,

    /// How much memory use counts in the score
    #[arg(long, value_name = "NUMBER", default_value = "3", value_parser = number, allow_negative_numbers = true)]
    memory_weight: f64,

    /// Reject workers that use more memory than this
    #[arg(long, value_name = "PERCENT", default_value = "90", value_parser = number, allow_negative_numbers = true)]
    memory_threshold: f64,

    /// How far the draw strays from the best score; at 0 the best always wins
    #[arg(long, value_name = "NUMBER", default_value = "0.1", value_parser = number, allow_negative_numbers = true)]
    temperature: f64,

    /// Another seed gives other draws; it has no part in passwords
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_seed: u64,

    /// Score the cluster's Nodes instead, and change nothing
    #[arg(long)]
    pub nodes: bool,
}

fn number(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number >= 0.0)
        .context("expected a finite number, 0 or more")
}

impl Rules {
    pub fn pass(&self, of_nodes: bool) -> Result<Box<dyn Pass>> {
        let Self { cpu_weight, memory_weight, memory_threshold, temperature, random_seed: seed, .. } = *self;
        if cpu_weight == 0.0 && memory_weight == 0.0 {
            return Err(usage("--cpu-weight and --memory-weight cannot both be 0"));
        }
        let scoring = Scoring { cpu_weight, memory_weight, memory_threshold, temperature, seed };
        Ok(if of_nodes { Box::new(NodeScores(scoring)) } else { Box::new(Scores(scoring)) })
    }
}
