//! `kubectl sched spread`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use clap::{ArgAction, Args, ValueHint};

use super::evictions::Evictions;
use super::ignored::warn_of_idle;
use super::scheduler_config::read_profiles;
use crate::error::usage;
use crate::model::workload::Workload;
use crate::model::{Text, Typed};
use crate::ops::spread::{Goal, Grouping, OperatorLink, Spread, WORKLOAD_KINDS};
use crate::run::{Flags, values};
use crate::scheduling::evictor::{self, Guard, Protection};
use crate::scheduling::profile::Profiles;

const EXAMPLES: &str = "\
Examples:
  kubectl sched spread deploy/web sts/db --fit --dry-run
  kubectl sched spread -l app=web --even \\
    --topology-key topology.kubernetes.io/zone
  kubectl sched spread --by-owner -A --fit --max-unavailable 25% \\
    --cooldown 30m --max-changes 5";

/// Evict pods of one workload that share a node, so that their replacements land apart
///
/// Name the groups with workloads, with -l or with --by-owner. The newest pod stays, and another
/// is evicted only if some other node has room and its disruption budget allows it. The scheduler
/// chooses the real node, so a replacement can still return to its old one; --fit predicts that
/// choice, and evicts only where it helps. Under --by-owner, mind that the pods of a custom
/// controller may be unlike one another.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Deployments, StatefulSets or ReplicaSets whose pods to spread
    #[arg(value_name = "KIND/NAME", value_parser = workload, conflicts_with = "by_owner")]
    workloads: Vec<(&'static Typed<Workload>, Text)>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    evictions: Evictions,
    /// With --fit, take the profiles from this KubeSchedulerConfiguration [default: the default profile]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    scheduler_config: Option<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
#[group(skip)]
pub struct Rules {
    /// Group pods by their controller; DaemonSets, Jobs and bare pods are left alone
    #[arg(long)]
    by_owner: bool,

    /// Count a pod as available only after it has been ready this long [default: the workload's]
    #[arg(long, value_name = "SECONDS")]
    min_ready_seconds: Option<u32>,

    /// Spread over the values of this node label instead of over nodes
    #[arg(long, value_name = "KEY", value_parser = values::label_key)]
    topology_key: Option<Text>,

    /// How many pods of a group one domain may hold
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_per_domain: usize,

    /// Evict even if no other node has room; overrides --fit
    #[arg(long)]
    ignore_room: bool,

    /// Evict only where kube-scheduler would put the replacement somewhere better
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(action = ArgAction::Set, hide_possible_values = true)]
    pub fit: Option<bool>,

    /// Level each group over the domains instead of capping it, for more replicas than domains; implies --fit
    #[arg(long, conflicts_with_all = ["max_per_domain", "ignore_room"])]
    even: bool,

    /// Also evict pods that an annotation, their priority, their restart policy or their local data protects
    #[arg(long)]
    include_protected: bool,

    /// Leave this namespace alone (repeatable)
    #[arg(long, value_name = "NAMESPACE", value_parser = values::namespace)]
    exclude_namespace: Vec<Text>,

    /// Act only while this OpenShift operator is Managed, and report to its conditions
    #[arg(long, value_name = "RESOURCE/NAME", value_parser = operator)]
    operator: Option<(String, Text)>,

    /// The operator's condition is this name followed by Degraded
    #[arg(long, value_name = "NAME", default_value = "OnePodPerNodeController")]
    controller_name: String,
}

fn workload(text: &str) -> Result<(&'static Typed<Workload>, Text)> {
    let (word, name) = values::kind_and_name(text)?;
    let kind = WORKLOAD_KINDS.into_iter().find(|kind| kind.answers_to(word));
    Ok((kind.with_context(|| format!("{word:?} is not a Deployment, StatefulSet or ReplicaSet"))?, name))
}

fn operator(text: &str) -> Result<(String, Text)> {
    let (resource, name) = values::kind_and_name(text)?;
    anyhow::ensure!(crate::model::selector::is_subdomain(&resource.to_lowercase()), "{resource:?} is not a resource");
    Ok((resource.to_owned(), name))
}

impl Command {
    pub fn pass(&self) -> Result<Spread> {
        let (rules, has_selector) = (&self.rules, self.flags.has_selector());
        let grouping = if !self.workloads.is_empty() {
            Grouping::Workloads(self.workloads.clone())
        } else if has_selector || rules.by_owner {
            rules.grouping_without_workloads(has_selector)
        } else {
            return Err(usage(
                "say which pods belong together: name workloads (deploy/web), or give -l SELECTOR or --by-owner",
            ));
        };
        let profiles = read_profiles(self.scheduler_config.as_slice())?;
        if !rules.checks_landings() {
            let given = [
                ("--allow", !self.evictions.allow.is_empty()),
                ("--scheduler-config", self.scheduler_config.is_some()),
            ];
            warn_of_idle(&given, if rules.ignore_room { "with --ignore-room" } else { "without --fit" });
        }
        rules.pass(grouping, &self.evictions, profiles)
    }
}

impl Rules {
    pub fn grouping_without_workloads(&self, has_selector: bool) -> Grouping {
        if has_selector && !self.by_owner { Grouping::Selector } else { Grouping::ByOwner }
    }

    fn checks_landings(&self) -> bool {
        self.even || self.fit == Some(true) && !self.ignore_room
    }

    pub fn pass(&self, grouping: Grouping, evictions: &Evictions, profiles: Profiles) -> Result<Spread> {
        if self.even && self.fit == Some(false) {
            return Err(usage("--even needs the check that --fit=false turns off"));
        }
        let protection = match grouping {
            _ if self.include_protected => Protection::Off,
            Grouping::ByOwner => Protection::Wide,
            Grouping::Selector | Grouping::Workloads(_) => Protection::Narrow,
        };
        let guard = Guard {
            profiles,
            allowed: evictions.allow.clone(),
            flag: "--fit",
            off_switch: (!self.even).then_some("--fit=false"),
        };
        Ok(Spread {
            grouping,
            min_ready_seconds: self.min_ready_seconds.map(i64::from),
            topology_key: self.topology_key,
            goal: if self.even { Goal::Even } else { Goal::AtMost(self.max_per_domain) },
            ignore_room: self.ignore_room,
            evictor: evictor::Rules {
                protection,
                cooldown: evictions.cooldown(),
                guard: self.checks_landings().then_some(guard),
                max_unavailable: evictions.max_unavailable,
                has_exemptions: false,
                grace_period_seconds: None,
            },
            excluded_namespaces: self.exclude_namespace.clone(),
            operator: self
                .operator
                .as_ref()
                .map(|(resource, name)| OperatorLink::new(resource, *name, &self.controller_name)),
        })
    }
}
