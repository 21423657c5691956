//! The command line of the job's container.

use std::ffi::OsString;

use anyhow::Result;
use clap::{ArgMatches, Command, CommandFactory, FromArgMatches};
use tracing::warn;

use crate::cmd::config::Line;
use crate::cmd::passes::{PassCommand, Unattended};
use crate::cmd::{Cli, PROGRAM, ignored, secrets, words};
use crate::deploy::cronjob::{BAGGAGE_FOLDER, KUBECONFIG_PATH};
use crate::error::usage;
use crate::model::Text;
use crate::model::config_map::without_logins;
use crate::plan::{Baggage, Mode};

/// As [`Unattended::defaults`].
pub const DEFAULTS_OF_ALL: [(&[&str], &str); 2] =
    [(&["timeout"], "--timeout=4m"), (&["request_timeout"], "--request-timeout=1m")];
/// By id.
pub const ONLY_AT_A_TERMINAL: [&str; 5] = ["confirm", "files", "with", "without", "print_policy"];
/// The ids of the flags that name a file which is not shipped with the job.
const FILE_FLAGS: [&str; 12] = [
    "approved",
    "save_snapshot",
    "metrics_file",
    "member_file",
    "scheduler_config",
    "kubeconfig",
    "certificate_authority",
    "client_certificate",
    "client_key",
    "estimator_ca_file",
    "estimator_cert_file",
    "estimator_key_file",
];

/// Where and how the job runs.
pub struct Installation<'a> {
    pub name: &'a str,
    pub namespace: Text,
    /// It decides only in one namespace.
    pub is_namespaced: bool,
    pub mounts_kubeconfig: bool,
    /// Otherwise only its roles are.
    pub is_printed: bool,
}

impl Installation<'_> {
    /// The subcommand, the defaults that the user's flags leave standing, then those flags.
    pub fn arguments(&self, unattended: &Unattended, pass_flags: &[String]) -> Result<Vec<String>> {
        let (pass, mut cli) = (unattended.name, Cli::command());
        if let Some(secret) = secrets::among(pass_flags) {
            return Err(usage(format!(
                "{secret}, which would be printed; add it to the CronJob from a Secret, as $(VARIABLE)"
            )));
        }
        // `--scope namespace` is typed too, and so wins over the file.
        let start = [PROGRAM, pass].into_iter().chain(self.is_namespaced.then_some("--all-namespaces=false"));
        let line = Line::read(&cli, start.chain(pass_flags.iter().map(String::as_str)).map(OsString::from).collect())?;
        line.warn_of_gaps();
        let mut own = Vec::from_iter(line.completed()[1..].iter().map(|word| word.display().to_string()));
        let (command, given) = parse(&mut cli, &own)?;
        remove_flag(&mut own, "--config");
        if let Some(subcommand) = cli.find_subcommand(pass) {
            ignored::warn_of_given(subcommand, &given);
        }
        let is_given = |id: &str| ignored::is_given(&given, id);
        self.check(is_given)?;
        if !self.is_namespaced && line.switches_off("--all-namespaces") && !is_given("namespace") {
            return Err(usage("for a job that decides only in its own namespace, give --scope namespace"));
        }

        let mut defaults: Vec<(&[&str], String)> = Vec::new();
        let scope_flags = &["namespace", "all_namespaces"];
        if !self.is_namespaced {
            defaults.push((scope_flags, "--all-namespaces".to_owned()));
        } else if !ignored::by(pass, &given).1.contains(&"namespace") {
            defaults.push((scope_flags, format!("--namespace={}", self.namespace)));
        }
        let fixed = unattended.defaults.iter().chain(&DEFAULTS_OF_ALL);
        defaults.extend(fixed.map(|(unless, word)| (*unless, (*word).to_owned())));
        // A read-only job needs no lease, and so no right to write one.
        if command.flags().mode() == Mode::Apply && pass != "metrics" && !is_given("nodes") {
            defaults.push((&["lease"], format!("--lease={}/{}", self.namespace, self.name)));
        }
        if self.mounts_kubeconfig {
            defaults.push((&["kubeconfig"], format!("--kubeconfig={KUBECONFIG_PATH}")));
        }
        defaults.retain(|(unless, word)| !unless.iter().any(|id| is_given(id)) && !line.switches_off(word));
        own.splice(1..1, defaults.into_iter().map(|(_, word)| word));
        Ok(own)
    }

    /// Refuses the flags that a job cannot have, and warns of those for which its pod lacks something.
    fn check(&self, is_given: impl Fn(&str) -> bool) -> Result<()> {
        if ONLY_AT_A_TERMINAL.into_iter().any(&is_given) {
            return Err(usage("--confirm, -f, --with, --without and --print-policy have no place in a CronJob"));
        }
        if self.is_namespaced && is_given("all_namespaces") {
            return Err(usage("--scope namespace contradicts -A"));
        }
        for id in FILE_FLAGS.into_iter().filter(|id| is_given(id)) {
            warn!("--{} names a file, so add a volume for it: the pod has none", id.replace('_', "-"));
        }
        if is_given("policy_configmap") {
            warn!(
                "the policy in that ConfigMap is unknown here, so the role may read what any policy needs, except a Secret with a Prometheus token; --policy FILE gives an exact role"
            );
        }
        if self.is_printed && !self.mounts_kubeconfig {
            if ["server", "cluster", "user"].into_iter().any(&is_given) {
                warn!("with --server, --cluster or --user the pod's own account is not used; see --kubeconfig-secret");
            }
            for id in ["context", "member_context"].into_iter().filter(|id| is_given(id)) {
                warn!("--{} needs a kubeconfig in the pod; see --kubeconfig-secret", id.replace('_', "-"));
            }
        }
        Ok(())
    }
}

/// Parses a command line as the pod's container will.
pub fn parse(cli: &mut Command, args: &[String]) -> Result<(PassCommand, ArgMatches)> {
    let complaint = |error: clap::Error| {
        usage(if error.use_stderr() {
            format!("after --: {}", words::complaint(&error))
        } else {
            "--help does not belong after --".to_owned()
        })
    };
    let line = std::iter::once(PROGRAM).chain(args.iter().map(String::as_str));
    let mut matches = cli.try_get_matches_from_mut(line).map_err(complaint)?;
    let command = PassCommand::from_arg_matches(&matches).map_err(complaint)?;
    Ok((command, matches.remove_subcommand().map(|(_, own)| own).unwrap_or_default()))
}

/// Points the flag at the copy that the pod mounts.
pub fn take_along(Baggage { flag, file_name, text, warnings }: &Baggage, args: &mut Vec<String>) -> Result<()> {
    if without_logins(text) != *text {
        return Err(usage(format!(
            "a URL in the file of {flag} holds a login, which would be printed; use a token in a Secret"
        )));
    }
    warnings.iter().for_each(|warning| warn!("{warning}"));
    remove_flag(args, flag);
    args.push(format!("{flag}={BAGGAGE_FOLDER}/{file_name}"));
    Ok(())
}

/// With its value.
fn remove_flag(args: &mut Vec<String>, flag: &str) {
    while let Some(position) = args.iter().position(|word| word.split('=').next() == Some(flag)) {
        let words = if args[position] == flag { 2 } else { 1 };
        args.drain(position..args.len().min(position + words));
    }
}
