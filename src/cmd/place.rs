//! `kubectl sched place`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};

use super::ignored::hiding;
use super::scheduler_config::read_profiles;
use crate::model::Text;
use crate::model::selector::Selector;
use crate::ops::place::{Drain, Place, Task};
use crate::run::{Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched place -A
  kubectl sched place -n shop --with deployment.yaml --per-node
  kubectl sched place --drain node-3 --exit-code \\
    && kubectl drain node-3 --ignore-daemonsets
  kubectl sched place --lose-each topology.kubernetes.io/zone";

/// Say where kube-scheduler would put each pending pod, or rehearse a drain or an outage
///
/// Runs a model of kube-scheduler's filters and scores, and never writes. A workload in --with
/// stands for the pods that it would create. With --exit-code, the exit status is 3 if any pod
/// would wait.
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args = hiding("place", &["dry_run", "approved", "ignore_cluster", "confirm"]))]
#[command(mut_arg("exit_code", |arg| arg.help("Exit with status 3 when any subject waits")))]
pub struct Command {
    /// Rehearse draining this node, in all namespaces unless -n is given (repeatable)
    #[arg(long, value_name = "NODE", value_parser = node_name)]
    drain: Vec<Text>,

    /// Rehearse draining the nodes with these labels
    #[arg(long, value_name = "SELECTOR", value_parser = some_selector)]
    drain_selector: Option<Selector>,

    /// Rehearse losing all nodes with one value of this label, for each value
    #[arg(long, value_name = "KEY", value_parser = values::label_key, conflicts_with_all = ["drain", "drain_selector", "per_node"])]
    lose_each: Option<Text>,

    #[command(flatten)]
    rules: Rules,

    /// Take the profiles from this KubeSchedulerConfiguration [default: the default profile]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    scheduler_config: Option<PathBuf>,

    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
#[group(skip)]
pub struct Rules {
    /// Also show each node's objections, or its score from every plugin
    #[arg(long)]
    pub per_node: bool,
}

/// As `kubectl get -o name` prints it, or bare.
fn node_name(text: &str) -> Result<Text> {
    let name = text.strip_prefix("node/").unwrap_or(text);
    anyhow::ensure!(!name.is_empty(), "expected the name of a node");
    Ok(name.into())
}

/// An empty one, as an unset variable gives, would drain every node.
fn some_selector(text: &str) -> Result<Selector> {
    let selector: Selector = text.parse()?;
    anyhow::ensure!(!selector.is_empty(), "expected a selector such as pool=batch");
    Ok(selector)
}

impl Command {
    fn task(&self) -> Task {
        match self.lose_each {
            Some(key) => Task::LoseEach(key),
            None if self.drain.is_empty() && self.drain_selector.is_none() => Task::Pending,
            None => Task::Drain(Drain { nodes: self.drain.clone(), selector: self.drain_selector.clone() }),
        }
    }

    pub fn flags(&self) -> Flags {
        let mut flags = self.flags.clone().never_writing();
        // A node's pods are of all namespaces, whichever the context names.
        flags.namespaces.all_namespaces |= !matches!(self.task(), Task::Pending) && !flags.namespaces.names_one();
        flags
    }

    pub fn pass(&self) -> Result<Place> {
        Ok(Place {
            profiles: read_profiles(self.scheduler_config.as_slice())?,
            task: self.task(),
            per_node: self.rules.per_node,
            is_namespace_given: self.flags.namespaces.names_one(),
            is_saving: self.flags.save_snapshot.is_some(),
        })
    }
}
