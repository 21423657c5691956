//! `kubectl sched deschedule`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use clap::{ArgAction, ArgGroup, Args, ValueHint};
use http::uri::Authority;

use super::ignored::warn_of_idle;
use crate::error::hinted;
use crate::model::Text;
use crate::ops::deschedule::Deschedule;
use crate::run::{Flags, values};
use crate::source::{EstimatorSettings, MemberSources, Unserved};

/// The flags that turn TLS on.
const TLS: &str = "estimator_tls";

const EXAMPLES: &str = "\
Examples:
  kubectl sched deschedule -A --fit --dry-run
  kubectl sched deschedule -n shop --member-context member2=prod-eu \\
    --max-changes 1
  kubectl sched deschedule -A --estimator member2=localhost:10352 \\
    --estimator-ca-file ca.crt
  kubectl sched deschedule -f bindings.yaml --member-file member2=member2.yaml";

/// Release the replicas that a Karmada member cluster cannot place
///
/// Lowers the member's share in the ResourceBinding, so that karmada-scheduler places the
/// difference again, and says where that is likely to go. A cut that could cost healthy pods
/// waits. Members are read through Karmada's cluster proxy, unless a file, a context or an
/// estimator is given for them. Without Karmada, see `rebalance`.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    pub rules: Rules,

    /// Cut only where karmada-scheduler would give some of the replicas to another member
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(action = ArgAction::Set, hide_possible_values = true)]
    fit: Option<bool>,

    /// Let a binding rest this long after a cut; remembered in events, which last an hour by default
    #[arg(long, value_name = "DURATION", value_parser = values::duration, allow_hyphen_values = true)]
    cooldown: Option<Duration>,

    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
#[group(skip)]
#[command(group = ArgGroup::new(TLS).multiple(true))]
pub struct Rules {
    /// How long a pod must have been unschedulable
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = values::duration, allow_hyphen_values = true)]
    unschedulable_threshold: Duration,

    /// Cut even if karmada-scheduler may then choose other members, and delete ready pods all at once
    #[arg(long)]
    allow_reselect: bool,

    /// How long a member may take to begin answering each request; 0 for no limit
    #[arg(long, value_name = "DURATION", default_value = "3s", value_parser = values::duration, allow_hyphen_values = true)]
    estimator_timeout: Duration,

    /// Read this member from a file or folder (repeatable)
    #[arg(long, value_name = "NAME=FILE", value_parser = assignment::<PathBuf>)]
    member_file: Vec<(Text, PathBuf)>,

    /// Read this member through a kubeconfig context (repeatable)
    #[arg(long, value_name = "NAME=CONTEXT", value_parser = assignment::<String>)]
    member_context: Vec<(Text, String)>,

    /// Ask this member's karmada-scheduler-estimator, which needs no credentials for the member (repeatable)
    #[arg(long, value_name = "NAME=HOST:PORT", value_parser = estimator)]
    estimator: Vec<(Text, String)>,

    /// Ask every other member's estimator, at karmada-scheduler-estimator-NAME.karmada-system.svc:10352
    #[arg(long)]
    estimators: bool,

    /// Use TLS with the estimators, and trust the authorities in this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, group = TLS)]
    estimator_ca_file: Option<PathBuf>,

    /// Use TLS with the estimators, and trust any certificate
    #[arg(long, group = TLS)]
    estimator_insecure_skip_verify: bool,

    /// Show the estimators this client certificate
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, requires_all = ["estimator_key_file", TLS])]
    estimator_cert_file: Option<PathBuf>,

    /// The key of that certificate
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, requires = "estimator_cert_file")]
    estimator_key_file: Option<PathBuf>,
}

fn estimator(text: &str) -> Result<(Text, String)> {
    let (member, address) = assignment::<String>(text)?;
    let is_plain = |it: Authority| it.port().is_some() && !it.host().is_empty() && !it.as_str().contains('@');
    ensure!(address.parse().is_ok_and(is_plain), "expected a host and a port, such as {member}=localhost:10352");
    Ok((member, address))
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
    let connection = flags.connection.clone();
    let mut line = format!("kubectl sched rebalance --dry-run {scope}");
    for (flag, value) in [
        ("--selector", flags.selector.as_ref().map(|selector| selector.text.to_string())),
        ("--kubeconfig", connection.kubeconfig.map(|path| path.display().to_string())),
        ("--context", connection.context),
        ("--cluster", connection.cluster),
        ("--user", connection.user),
        ("--server", connection.server.filter(|url| !url.contains('@'))),
    ] {
        line.extend(value.and_then(|value| Some(format!(" {flag}={}", shlex::try_quote(&value).ok()?))));
    }
    let hint = format!(
        "deschedule is for a Karmada control plane, which --context can name. To move pods between this cluster's nodes, as kubernetes-sigs/descheduler does, type: {line}"
    );
    hinted(error.to_string(), hint)
}

impl Command {
    pub fn pass(&self) -> Deschedule {
        self.rules.pass(self.fit, values::limit(self.cooldown))
    }
}

impl Rules {
    /// `explain` and `check` take `--fit` and `--cooldown` once for all passes, so they are not among these.
    pub fn pass(&self, fit: Option<bool>, cooldown: Option<Duration>) -> Deschedule {
        let (threshold, allow_reselect) = (self.unschedulable_threshold, self.allow_reselect);
        Deschedule {
            threshold,
            allow_reselect,
            fit: fit == Some(true),
            cooldown,
            may_use_proxy: !self.estimators,
            is_explaining: false,
        }
    }

    pub fn members(&self) -> MemberSources {
        let (has_authorities, skips_verifying) =
            (self.estimator_ca_file.is_some(), self.estimator_insecure_skip_verify);
        if self.estimator.is_empty() && !self.estimators {
            let given =
                [("--estimator-ca-file", has_authorities), ("--estimator-insecure-skip-verify", skips_verifying)];
            warn_of_idle(&given, "without --estimator or --estimators");
        } else if skips_verifying {
            warn_of_idle(&[("--estimator-ca-file", has_authorities)], "with --estimator-insecure-skip-verify");
        }
        let estimators = EstimatorSettings {
            addresses: self.estimator.clone(),
            for_all: self.estimators,
            ca_file: self.estimator_ca_file.clone(),
            skips_verifying,
            identity_files: self.estimator_cert_file.clone().zip(self.estimator_key_file.clone()),
        };
        let timeout = values::limit(Some(self.estimator_timeout));
        MemberSources { files: self.member_file.clone(), contexts: self.member_context.clone(), estimators, timeout }
    }
}
