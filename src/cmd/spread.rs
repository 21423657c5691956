//! `kubectl sched spread`

use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use clap::{ArgAction, Args};

use crate::error::usage;

use crate::model::workload::Workload;
use crate::model::{Text, Typed};
use crate::ops::spread::{Grouping, OperatorLink, Spread, WORKLOAD_KINDS};
use crate::run::{Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched spread deploy/web sts/db --dry-run
  kubectl sched spread -l app=web --topology-key topology.kubernetes.io/zone
  kubectl sched spread --by-owner -A --fit --cooldown 30m --max-changes 5";

/// Evict pods of one workload that share a node, so that their replacements land apart
///
/// Name the groups with workloads, with -l or with --by-owner. The newest pod stays, and another
/// is evicted only if some other node has room and its disruption budget allows it. The scheduler
/// chooses the real node, so a replacement can still return to its old one. Under --by-owner,
/// mind that the pods of a custom controller may be unlike one another.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Deployments, StatefulSets or ReplicaSets whose pods to spread
    #[arg(value_name = "KIND/NAME", value_parser = workload, conflicts_with = "by_owner")]
    workloads: Vec<(&'static Typed<Workload>, Text)>,
    #[command(flatten)]
    rules: Rules,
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

    /// Count a place only if requests, host ports, required pod anti-affinity and volumes allow it
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value_t = false, default_missing_value = "true")]
    #[arg(action = ArgAction::Set, hide_possible_values = true, hide_default_value = true)]
    fit: bool,

    /// Let a group rest this long after an eviction; remembered in events, which last an hour by default
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    cooldown: Option<Duration>,

    /// Also evict pods that an annotation, their priority or their local data protects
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
        let has_selector = self.flags.has_selector();
        if !self.workloads.is_empty() {
            Ok(self.rules.pass(Grouping::Workloads(self.workloads.clone())))
        } else if has_selector || self.rules.by_owner {
            Ok(self.rules.pass_without_workloads(has_selector))
        } else {
            Err(usage("say which pods belong together: name workloads (deploy/web), or give -l SELECTOR or --by-owner"))
        }
    }
}

impl Rules {
    pub fn pass_without_workloads(&self, has_selector: bool) -> Spread {
        self.pass(if has_selector && !self.by_owner { Grouping::Selector } else { Grouping::ByOwner })
    }

    fn pass(&self, grouping: Grouping) -> Spread {
        Spread {
            grouping,
            min_ready_seconds: self.min_ready_seconds.map(i64::from),
            topology_key: self.topology_key,
            max_per_domain: self.max_per_domain,
            ignore_room: self.ignore_room,
            fit: self.fit && !self.ignore_room,
            cooldown: values::limit(self.cooldown),
            include_protected: self.include_protected,
            excluded_namespaces: self.exclude_namespace.clone(),
            operator: self
                .operator
                .as_ref()
                .map(|(resource, name)| OperatorLink::new(resource, *name, &self.controller_name)),
        }
    }
}
