//! `kubectl sched assign-seed`

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::{Args, ValueEnum, ValueHint};
use serde_json::Value;

use super::scheduler_config::{Configurations, OF_GARDENER, complaint};
use crate::model::Text;
use crate::ops::assign_seed::{AssignSeed, Rule};
use crate::run::{Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched assign-seed -A --dry-run
  kubectl sched assign-seed -n garden-dev --strategy MinimalDistance \\
    --dry-run -o wide
  kubectl sched assign-seed -A --scheduler-name batch --max-changes 20";

/// Give each new Gardener shoot a seed
///
/// Filters the seeds as Gardener's scheduler does, and picks the nearest, then the emptiest. Each
/// assignment counts at once, so a batch never overfills a seed. A shoot that must wait gets the
/// reason in its status; -o wide shows the verdict on every seed.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    rules: Rules,

    /// Take the strategy from this SchedulerConfiguration of Gardener's
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    scheduler_config: Option<PathBuf>,

    /// Leave out the verdict on each seed, which is most of a large plan in -o json, yaml and wide
    #[arg(long)]
    no_seed_facts: bool,

    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "verbatim")]
enum Strategy {
    SameRegion,
    MinimalDistance,
}

#[derive(Args)]
#[group(skip)]
pub struct Rules {
    /// How near a seed must be [default: as --scheduler-config says, else SameRegion]
    #[arg(long)]
    strategy: Option<Strategy>,

    /// Where the region ConfigMaps are
    #[arg(long, value_name = "NAMESPACE", default_value = "garden", value_parser = values::namespace)]
    garden_namespace: Text,

    /// Decide on the shoots that name this scheduler
    #[arg(long, value_name = "NAME", default_value = "default-scheduler")]
    scheduler_name: String,
}

impl Command {
    pub fn pass(&self) -> Result<AssignSeed> {
        let pass = self.rules.pass(&Configurations::read(self.scheduler_config.as_slice(), &[OF_GARDENER])?)?;
        Ok(AssignSeed { lists_seeds: !self.no_seed_facts, ..pass })
    }
}

impl Rules {
    pub fn pass(&self, configurations: &Configurations) -> Result<AssignSeed> {
        let configured =
            configurations.last(OF_GARDENER).map(configured_strategy).transpose().map_err(complaint)?.flatten();
        let strategy = match self.strategy.or(configured) {
            Some(Strategy::MinimalDistance) => Rule::MinimalDistance,
            Some(Strategy::SameRegion) | None => Rule::SameRegion,
        };
        Ok(AssignSeed {
            strategy,
            garden_namespace: self.garden_namespace,
            scheduler_name: self.scheduler_name.clone(),
            lists_seeds: true,
        })
    }
}

fn configured_strategy(config: &Value) -> Result<Option<Strategy>> {
    let unknown =
        |name: &dyn std::fmt::Display| anyhow!("the strategy {name} is neither SameRegion nor MinimalDistance");
    match &config["schedulers"]["shoot"]["candidateDeterminationStrategy"] {
        Value::Null => Ok(None),
        Value::String(name) if name.is_empty() => Ok(None),
        Value::String(name) => Strategy::from_str(name, false).map(Some).map_err(|_| unknown(name)),
        other => bail!(unknown(other)),
    }
}
