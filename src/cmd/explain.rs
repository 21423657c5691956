//! `kubectl sched explain`

use anyhow::Result;
use clap::Args;

use super::ignored::hiding;
use super::passes::AllRules;
use crate::error::usage;

use crate::run::{self, Exit, Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched explain pod/train-7 -n research
  kubectl sched explain shoot web -n garden-dev --strategy MinimalDistance
  kubectl sched explain deploy/web -f snapshot.json --with bigger-quota.yaml";

const REFUSED: &[&str] = &["save_snapshot", "approved", "confirm", "metrics_file", "pushgateway"];

/// Say why an object is in its state, and what would change that
///
/// Runs the passes that judge the object, without writing, and puts their decisions in words.
/// Give it the scope and the rule flags that you give the pass. `spread` groups by owner here,
/// unless -l is given.
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args = hiding("explain", REFUSED))]
pub struct Command {
    /// The object, as kubectl spells it: pod/web-1, or po web-1
    #[arg(value_name = "KIND/NAME", required = true, num_args = 1..=2)]
    object: Vec<String>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    rules: AllRules,
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        let (Self { flags, rules, .. }, object) = (&self, self.object.join("/"));
        let (kind, name) = values::kind_and_name(&object).map_err(|error| usage(error.to_string()))?;
        if flags.save_snapshot.is_some() || flags.metrics_file.is_some() || flags.pushgateway.is_some() {
            return Err(usage("explain saves neither snapshots nor metrics; give that flag to the pass itself"));
        }
        let (has_selector, members) = (flags.has_selector(), rules.deschedule.members());
        let passes = move || Ok(self.rules.passes(has_selector)?.into_iter().map(|(_, pass)| pass).collect());
        run::explain::run(passes, kind.into(), name, self.flags, members).await
    }
}
