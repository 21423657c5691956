//! `kubectl sched deschedule`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Error, Result};
use clap::Args;

use crate::error::hinted;
use crate::model::Text;
use crate::ops::deschedule::Deschedule;
use crate::run::{Flags, values};
use crate::source::{MemberSources, Unserved};

const EXAMPLES: &str = "\
Examples:
  kubectl sched deschedule -A --dry-run
  kubectl sched deschedule -n shop --member-context member2=prod-eu --max-changes 1
  kubectl sched deschedule -f bindings.yaml --member-file member2=member2.yaml";

/// Release the replicas that a Karmada member cluster cannot place
///
/// Lowers the member's share in the ResourceBinding, so that karmada-scheduler places the
/// difference again. No pod is deleted, and no new member is chosen. Members are read through
/// Karmada's cluster proxy, unless a file or a context is given for them. Without Karmada, see
/// `rebalance`.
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
    /// How long a pod must have been unschedulable
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = values::duration, allow_hyphen_values = true)]
    unschedulable_threshold: Duration,

    /// How long a member may take to begin answering each request; 0 for no limit
    #[arg(long, value_name = "DURATION", default_value = "3s", value_parser = values::duration, allow_hyphen_values = true)]
    estimator_timeout: Duration,

    /// Read this member from a file or folder (repeatable)
    #[arg(long, value_name = "NAME=FILE", value_parser = assignment::<PathBuf>)]
    member_file: Vec<(Text, PathBuf)>,

    /// Read this member through a kubeconfig context (repeatable)
    #[arg(long, value_name = "NAME=CONTEXT", value_parser = assignment::<String>)]
    member_context: Vec<(Text, String)>,
}

fn assignment<T: for<'a> From<&'a str>>(text: &str) -> Result<(Text, T)> {
    let parts = text.split_once('=').filter(|(name, value)| !name.is_empty() && !value.is_empty());
    parts
        .map(|(name, value)| (name.into(), value.into()))
        .context("expected the member's name, an equals sign and its source")
}

/// Most who type this on a cluster without Karmada mean kubernetes-sigs/descheduler.
pub fn offering_rebalance(error: Error, flags: &Flags) -> Error {
    if error.downcast_ref::<Unserved>().is_none_or(|unserved| unserved.0.platform.is_empty()) {
        return error;
    }
    let scope = flags.namespaces.or(None).map_or("-A".to_owned(), |namespace| format!("-n {namespace}"));
    let kubeconfig = flags.connection.kubeconfig.as_ref().map(|path| path.display().to_string());
    let mut line = format!("kubectl sched rebalance --dry-run {scope}");
    let selector = flags.selector.as_ref().map(|selector| selector.text.to_string());
    for (flag, value) in
        [("--selector", selector), ("--kubeconfig", kubeconfig), ("--context", flags.connection.context.clone())]
    {
        line.extend(value.and_then(|value| Some(format!(" {flag}={}", shlex::try_quote(&value).ok()?))));
    }
    let hint = format!(
        "deschedule is for a Karmada control plane, which --context can name. To move pods between this cluster's nodes, as kubernetes-sigs/descheduler does, type: {line}"
    );
    hinted(error.to_string(), hint)
}

impl Rules {
    pub fn pass(&self) -> Deschedule {
        Deschedule { threshold: self.unschedulable_threshold }
    }

    pub fn members(&self) -> MemberSources {
        let timeout = values::limit(Some(self.estimator_timeout));
        MemberSources { files: self.member_file.clone(), contexts: self.member_context.clone(), timeout }
    }
}
