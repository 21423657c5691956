//! `kubectl sched rebalance`

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};

use super::evictions::Evictions;
use super::ignored::warn_of_idle;
use super::scheduler_config::read_profiles;
use crate::error::usage;
use crate::model::Text;
use crate::model::selector::is_subdomain;
use crate::ops::rebalance::{BUILT_IN, Policy, PolicySource, Rebalance};
use crate::report::output;
use crate::run::{Exit, Flags, values};
use crate::scheduling::evictor::{self, Guard, Protection, Share};
use crate::scheduling::profile::Profiles;
use crate::source::input::{self, Input};

const EXAMPLES: &str = "\
Examples:
  kubectl sched rebalance -A --dry-run
  kubectl sched rebalance -A --policy policy.yaml --confirm
  kubectl sched rebalance -A --policy-configmap kube-system/descheduler \\
    --unguarded --dry-run";

const DEFAULT_PACE: Share = Share::Percent(25);

/// Run a policy of kubernetes-sigs/descheduler once, and evict only where that helps
///
/// Works on any cluster. Without a policy, it moves duplicates, and pods that violate their spread
/// constraints, their affinities or their node's taints. A pod is evicted only if kube-scheduler
/// would put its replacement somewhere better, and its disruption budget allows it.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    rules: Rules,
    /// Print the built-in policy, and do nothing else
    #[arg(long, conflicts_with_all = ["policy", "policy_configmap"])]
    pub print_policy: bool,
    #[command(flatten)]
    evictions: Evictions,
    /// Take the profiles from this KubeSchedulerConfiguration [default: the default profile]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    scheduler_config: Option<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
#[group(skip)]
pub struct Rules {
    /// A DeschedulerPolicy, or a ConfigMap that holds one [default: the built-in policy]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    policy: Option<PathBuf>,

    /// Read the policy from this ConfigMap, such as a running descheduler's
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = config_map, conflicts_with = "policy")]
    policy_configmap: Option<(Text, Text)>,

    /// Evict exactly what the descheduler would, without checking where the replacements land
    #[arg(long)]
    unguarded: bool,
}

fn config_map(text: &str) -> Result<(Text, Text)> {
    let (namespace, name) = text.split_once('/').context("expected NAMESPACE/NAME")?;
    ensure!(is_subdomain(name), "{name:?} is not a valid name for a ConfigMap");
    Ok((values::namespace(namespace)?, name.into()))
}

fn read_policy(path: &Path) -> Result<Policy> {
    let policy = Input::open(path).and_then(|input| Policy::parse(&io::read_to_string(input)?));
    policy.map_err(|error| usage(format!("--policy {}: {error:#}", input::label(path))))
}

pub fn print_policy() -> Result<Exit> {
    output::text_to_stdout(BUILT_IN).map(|()| Exit::Finished)
}

impl Command {
    pub fn pass(&self) -> Result<Rebalance> {
        self.rules.check_stdin(&self.flags)?;
        let profiles = read_profiles(self.scheduler_config.as_slice())?;
        if self.rules.unguarded {
            let given = [
                ("--allow", !self.evictions.allow.is_empty()),
                ("--max-unavailable", self.evictions.max_unavailable.is_some()),
                ("--scheduler-config", self.scheduler_config.is_some()),
            ];
            warn_of_idle(&given, "with --unguarded");
        }
        let pass = self.rules.pass(&self.evictions, profiles)?;
        Ok(Rebalance { is_saving: self.flags.save_snapshot.is_some(), ..pass })
    }
}

impl Rules {
    pub fn check_stdin(&self, flags: &Flags) -> Result<()> {
        flags.check_stdin(self.policy.as_ref())
    }

    pub fn pass(&self, evictions: &Evictions, profiles: Profiles) -> Result<Rebalance> {
        let policy = match (&self.policy, self.policy_configmap) {
            (Some(path), _) => PolicySource::File(read_policy(path)?.into()),
            (None, Some((namespace, name))) => PolicySource::ConfigMap { namespace, name },
            (None, None) => PolicySource::built_in()?,
        };
        let guard =
            Guard { profiles, allowed: evictions.allow.clone(), flag: "--unguarded", off_switch: Some("--unguarded") };
        let evictor = evictor::Rules {
            protection: Protection::Off,
            cooldown: evictions.cooldown(),
            guard: (!self.unguarded).then_some(guard),
            max_unavailable: (!self.unguarded).then_some(evictions.max_unavailable.unwrap_or(DEFAULT_PACE)),
            has_exemptions: true,
            grace_period_seconds: None,
        };
        Ok(Rebalance { policy, evictor, is_saving: false })
    }
}
