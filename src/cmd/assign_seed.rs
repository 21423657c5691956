//! `kubectl sched assign-seed`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum, ValueHint};
use serde_json::Value;

use crate::error::usage;
use crate::model::Text;
use crate::ops::assign_seed::{AssignSeed, Rule};
use crate::run::{Flags, values};
use crate::source::files;

const EXAMPLES: &str = "\
Examples:
  kubectl sched assign-seed -A --dry-run
  kubectl sched assign-seed -n garden-dev --strategy MinimalDistance --dry-run -o wide
  kubectl sched assign-seed -A --scheduler-name batch --max-changes 20";

const CONFIG_TYPE: (&str, &str) = ("scheduler.config.gardener.cloud/v1alpha1", "SchedulerConfiguration");

/// Give each new Gardener shoot a seed
///
/// Filters the seeds as Gardener's scheduler does, and picks the nearest, then the emptiest. Each
/// assignment counts at once, so a batch never overfills a seed. A shoot that must wait gets the
/// reason in its status; -o wide shows the verdict on every seed.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    pub rules: Rules,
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

    /// Take the strategy from this SchedulerConfiguration of Gardener's
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    scheduler_config: Option<PathBuf>,

    /// Where the region ConfigMaps are
    #[arg(long, value_name = "NAMESPACE", default_value = "garden", value_parser = values::namespace)]
    garden_namespace: Text,

    /// Decide on the shoots that name this scheduler
    #[arg(long, value_name = "NAME", default_value = "default-scheduler")]
    scheduler_name: String,
}

impl Rules {
    pub fn pass(&self) -> Result<AssignSeed> {
        let configured = self.scheduler_config.as_deref().map(configured_strategy).transpose();
        let configured = configured.map_err(|error| usage(format!("--scheduler-config: {error:#}")))?.flatten();
        let strategy = match self.strategy.or(configured) {
            Some(Strategy::MinimalDistance) => Rule::MinimalDistance,
            Some(Strategy::SameRegion) | None => Rule::SameRegion,
        };
        Ok(AssignSeed {
            strategy,
            garden_namespace: self.garden_namespace,
            scheduler_name: self.scheduler_name.clone(),
        })
    }
}

fn configured_strategy(path: &Path) -> Result<Option<Strategy>> {
    let mut config: Option<Value> = None;
    files::each_object(&[path.to_owned()], |found, _| {
        let (api_version, kind) = CONFIG_TYPE;
        ensure!(
            (found.api_version, found.kind) == CONFIG_TYPE,
            "it is a {} of {:?}, not a {kind} of {api_version}",
            found.kind,
            found.api_version
        );
        config = Some(serde_json::from_str(found.json)?);
        Ok(())
    })?;
    let config = config.with_context(|| format!("{} holds no {}", path.display(), CONFIG_TYPE.1))?;
    let unknown =
        |name: &dyn std::fmt::Display| anyhow!("the strategy {name} is neither SameRegion nor MinimalDistance");
    match &config["schedulers"]["shoot"]["candidateDeterminationStrategy"] {
        Value::Null => Ok(None),
        Value::String(name) if name.is_empty() => Ok(None),
        Value::String(name) => Strategy::from_str(name, false).map(Some).map_err(|_| unknown(name)),
        other => bail!(unknown(other)),
    }
}
