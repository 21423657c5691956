//! The list of passes. A new one is added here, and nowhere else outside its own files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Arg, Args, FromArgMatches, Subcommand, ValueHint};

use super::evictions::Evictions;
use super::scheduler_config::{Configurations, OF_GARDENER, OF_KUBERNETES};
use super::{assign_seed, capacity, deschedule, gate, metrics, place, problems, rebalance, scores, spread, workers};
use crate::model::Text;
use crate::ops::deschedule::Deschedule;
use crate::ops::gate::Gate;
use crate::ops::netcon::metrics::{Metrics, gauges};
use crate::ops::place::{Capacity, Counting, Place, Task};
use crate::plan::{Pass, Reader};
use crate::run::{self, Exit, Flags};
use crate::source::MemberSources;

#[derive(Subcommand)]
pub enum PassCommand {
    Deschedule(deschedule::Command),
    Gate(gate::Command),
    AssignSeed(assign_seed::Command),
    Spread(spread::Command),
    Rebalance(rebalance::Command),
    Place(place::Command),
    Capacity(capacity::Command),
    Scores(scores::Command),
    Problems(problems::Command),
    Workers(workers::Command),
    Metrics(metrics::Command),
}

/// What a pass's CronJob does unless it is told otherwise.
pub struct Unattended {
    pub name: &'static str,
    pub schedule: &'static str,
    /// The ids of the user's flags that displace a default, and that default.
    pub defaults: &'static [(&'static [&'static str], &'static str)],
}

pub const UNATTENDED: [Unattended; 11] = [
    Unattended {
        name: "deschedule",
        schedule: "*/2 * * * *",
        defaults: &[(&["fit"], "--fit"), (&["cooldown"], "--cooldown=30m"), (&["max_changes"], "--max-changes=10")],
    },
    Unattended { name: "gate", schedule: "* * * * *", defaults: &[] },
    Unattended { name: "assign-seed", schedule: "* * * * *", defaults: &[] },
    Unattended {
        name: "spread",
        schedule: "*/10 * * * *",
        defaults: &[
            (&["by_owner", "workloads", "selector"], "--by-owner"),
            (&["fit", "ignore_room"], "--fit"),
            (&["max_unavailable"], "--max-unavailable=25%"),
            (&["cooldown"], "--cooldown=30m"),
            (&["max_changes"], "--max-changes=5"),
        ],
    },
    Unattended { name: "rebalance", schedule: "*/10 * * * *", defaults: &[(&["max_changes"], "--max-changes=10")] },
    Unattended { name: "place", schedule: "0 * * * *", defaults: &[] },
    Unattended { name: "capacity", schedule: "0 * * * *", defaults: &[] },
    Unattended { name: "scores", schedule: "* * * * *", defaults: &[] },
    Unattended {
        name: "problems",
        schedule: "* * * * *",
        defaults: &[(&["max_changes"], "--max-changes=10"), (&["max_deletes"], "--max-deletes=20")],
    },
    Unattended { name: "workers", schedule: "* * * * *", defaults: &[] },
    Unattended { name: "metrics", schedule: "* * * * *", defaults: &[] },
];

impl PassCommand {
    pub fn flags(&self) -> Flags {
        match self {
            Self::Deschedule(command) => command.flags.clone(),
            Self::Gate(command) => command.flags.clone(),
            Self::AssignSeed(command) => command.flags.clone(),
            Self::Spread(command) => command.flags.clone(),
            Self::Rebalance(command) => command.flags.clone(),
            Self::Place(command) => command.flags(),
            Self::Capacity(command) => command.flags(),
            Self::Scores(command) => command.flags.clone(),
            Self::Problems(command) => command.flags.clone(),
            Self::Workers(command) => command.flags.clone(),
            Self::Metrics(command) => command.flags.clone(),
        }
    }

    /// `None` for `metrics`, which decides nothing.
    fn pass(&self) -> Result<Option<Box<dyn Pass>>> {
        Ok(Some(match self {
            Self::Deschedule(command) => Box::new(command.pass()),
            Self::Gate(command) => Box::new(command.rules.pass(!command.flags.with.is_empty())),
            Self::AssignSeed(command) => Box::new(command.pass()?),
            Self::Place(command) => Box::new(command.pass()?),
            Self::Capacity(command) => Box::new(command.pass()?),
            Self::Spread(command) => Box::new(command.pass()?),
            Self::Rebalance(command) => Box::new(command.pass()?),
            Self::Scores(command) => command.rules.pass(command.rules.nodes)?,
            Self::Problems(command) => Box::new(command.rules.pass()),
            Self::Workers(command) => Box::new(command.rules.pass()),
            Self::Metrics(_) => return Ok(None),
        }))
    }

    pub fn reader(&self) -> Result<Box<dyn Reader>> {
        Ok(match self.pass()? {
            Some(pass) => pass,
            None => Box::new(Metrics),
        })
    }

    pub async fn run(self, name: &'static str, rule_flags: Vec<String>) -> Result<Exit> {
        let flags = self.flags();

        let members = match &self {
            Self::Metrics(_) => return run::gauges(&Metrics, gauges, &flags).await,
            Self::Rebalance(command) if command.print_policy => return rebalance::print_policy(),
            Self::Place(_) | Self::Capacity(_) => flags.check_read_only(name).map(|()| MemberSources::default())?,
            Self::Deschedule(command) => command.rules.members(),
            _ => MemberSources::default(),
        };
        let is_karmadas = matches!(self, Self::Deschedule(_));
        let make = move || self.pass()?.context("bug: this subcommand is no pass");
        let ended = run::pass::run(name, make, &flags, rule_flags, members).await;
        ended.map_err(|error| if is_karmadas { deschedule::offering_rebalance(error, &flags) } else { error })
    }
}

// The rule flags of every pass at once, for the commands that speak for any of them.
#[derive(Args)]
#[command(mut_arg("fit", |flag| of_several(flag, "As for spread and deschedule")))]
#[command(mut_arg("cooldown", |flag| of_several(flag, "As for spread, rebalance and deschedule")))]
pub struct AllRules {
    /// kube-scheduler's KubeSchedulerConfiguration, or Gardener's SchedulerConfiguration (repeatable)
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Options")]
    scheduler_config: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Rules of deschedule")]
    pub deschedule: deschedule::Rules,
    #[command(flatten, next_help_heading = "Rules of gate")]
    gate: gate::Rules,
    #[command(flatten, next_help_heading = "Rules of assign-seed")]
    assign_seed: assign_seed::Rules,
    #[command(flatten, next_help_heading = "Rules of spread")]
    spread: spread::Rules,
    #[command(flatten, next_help_heading = "Rules of rebalance")]
    pub rebalance: rebalance::Rules,
    #[command(flatten, next_help_heading = "Rules of spread and rebalance")]
    evictions: Evictions,
    #[command(flatten, next_help_heading = "Rules of place")]
    place: place::Rules,
    #[command(flatten, next_help_heading = "Rules of scores")]
    pub scores: scores::Rules,
    #[command(flatten, next_help_heading = "Rules of problems")]
    problems: problems::Rules,
    #[command(flatten, next_help_heading = "Rules of workers")]
    workers: workers::Rules,
    /// By pass, these same flags as `--config` completes them. Passes may differ there in a flag that they share.
    #[arg(skip)]
    configured: BTreeMap<String, AllRules>,
}

fn of_several(flag: Arg, help: &'static str) -> Arg {
    flag.help_heading("Rules of several passes").help(help).long_help(None)
}

/// What passes go by in the flags that all of them share.
#[derive(Default)]
pub struct Occasion {
    /// It chooses `spread`'s groups, as it does for the pass itself.
    pub has_selector: bool,
    pub has_overlay: bool,
    pub is_namespace_given: bool,
    /// The kinds that `explain` is asked about, as the user spelt them.
    pub explained: Option<Vec<Text>>,
}

impl AllRules {
    pub fn configure(&mut self, pass: String, rules: Self) {
        self.configured.insert(pass, rules);
    }

    pub fn of(&self, pass: &str) -> &Self {
        self.configured.get(pass).unwrap_or(self)
    }

    /// As they are without any flag.
    pub fn passes_by_default() -> Vec<Box<dyn Pass>> {
        let unset = Self::augment_args(clap::Command::new("any")).try_get_matches_from(["any"]).ok();
        let rules = unset.and_then(|matches| Self::from_arg_matches(&matches).ok());
        let passes = rules.and_then(|rules| rules.passes(Occasion::default()).ok()).unwrap_or_default();
        passes.into_iter().map(|(_, pass)| pass).collect()
    }

    /// Each with its title.
    pub fn passes(&self, occasion: Occasion) -> Result<Vec<(&'static str, Box<dyn Pass>)>> {
        let read = |rules: &Self| Configurations::read(&rules.scheduler_config, &[OF_KUBERNETES, OF_GARDENER]);
        let typed = read(self)?;
        // What was typed may be a pipe, which can be read only once.
        let configurations =
            |rules: &Self| if self.scheduler_config.is_empty() { read(rules) } else { Ok(typed.clone()) };
        let profiles = |pass: &str| configurations(self.of(pass))?.profiles();
        let named = |pass: Box<dyn Pass>| (pass.name(), pass);

        let rules = self.of("deschedule");
        let deschedule = Deschedule {
            is_explaining: occasion.explained.is_some(),
            ..rules.deschedule.pass(rules.spread.fit, rules.evictions.cooldown())
        };
        let gate = Gate { explained: occasion.explained.clone(), ..self.of("gate").gate.pass(occasion.has_overlay) };
        let rules = self.of("assign-seed");
        let assign_seed = rules.assign_seed.pass(&configurations(rules)?)?;
        let rules = self.of("spread");
        let grouping = rules.spread.grouping_without_workloads(occasion.has_selector);
        let spread = rules.spread.pass(grouping, &rules.evictions, profiles("spread")?)?;
        let place = Place {
            profiles: profiles("place")?,
            task: occasion.explained.map_or(Task::Pending, Task::Explain),
            per_node: self.of("place").place.per_node,
            is_namespace_given: occasion.is_namespace_given,
            is_saving: false,
        };
        let rules = self.of("rebalance");
        let rebalance = rules.rebalance.pass(&rules.evictions, profiles("rebalance")?)?;
        Ok(vec![
            named(Box::new(deschedule)),
            named(Box::new(gate)),
            named(Box::new(assign_seed)),
            named(Box::new(spread)),
            named(self.of("scores").scores.pass(false)?),
            (scores::OF_NODES, self.of("scores").scores.pass(true)?),
            named(Box::new(self.of("problems").problems.pass())),
            named(Box::new(self.of("workers").workers.pass())),
            named(Box::new(place)),
            named(Box::new(rebalance)),
            named(Box::new(Capacity {
                profiles: profiles("capacity")?,
                counting: Counting::Room(None),
                is_saving: false,
            })),
        ])
    }

    pub fn readers(&self, has_selector: bool) -> Result<Vec<(&'static str, Box<dyn Reader>)>> {
        let passes = self.passes(Occasion { has_selector, ..Occasion::default() })?;
        let passes = passes.into_iter().map(|(title, pass)| (title, pass as Box<dyn Reader>));
        Ok(passes.chain([("metrics", Box::new(Metrics) as _)]).collect())
    }
}
