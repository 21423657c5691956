//! `kubectl sched manifests`

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, ValueEnum};
use serde_json::Value;
use tracing::warn;

use super::passes::{PassCommand, UNATTENDED, Unattended};
use super::{Cli, ignored};
use crate::client::holds_pem;
use crate::deploy::cronjob::{BAGGAGE_FOLDER, CronJob, KUBECONFIG_PATH};
use crate::deploy::permissions::{self, Setting};
use crate::deploy::rbac;
use crate::error::usage;
use crate::model::Text;
use crate::model::config_map::without_logins;
use crate::model::selector::is_dns_label;
use crate::ops::gate::standalone::{self, PolicyVersion};
use crate::plan::{Baggage, Mode};
use crate::report::output;
use crate::run::{Exit, Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched manifests spread --image registry.example.com/kubectl-sched:1 | kubectl apply -f -
  kubectl sched manifests rebalance -- --policy policy.yaml
  kubectl sched manifests gate --scope namespace --namespace research -- --strict-fifo
  kubectl sched manifests gate --standalone --kubernetes-version 1.36 | kubectl apply -f -
  kubectl sched manifests deschedule --kubeconfig-secret karmada | kubectl --context host apply -f -
  kubectl sched manifests deschedule --rbac-only | kubectl --context karmada apply -f -
  kubectl sched manifests deschedule --member-rbac | kubectl --context member1 apply -f -";

/// No registry can serve this name, so a forgotten --image never runs a stranger's code.
const LOCAL_IMAGE: &str = concat!("localhost/kubectl-sched:", env!("CARGO_PKG_VERSION"));
/// A Job's name is its CronJob's and 11 more characters.
const LONGEST_NAME: usize = 52;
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

/// Print a CronJob for a pass, with its ServiceAccount and exactly the RBAC that it needs
///
/// The pod meets the restricted Pod Security profile. The pass gets a deadline, a lease and, if it
/// evicts, deletes or cuts replicas, a cautious change limit; flags after -- win over those.
/// The file of a --policy is shipped in a ConfigMap.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// The pass to run
    #[arg(value_parser = UNATTENDED.map(|pass| pass.name))]
    pass: String,

    /// The name of the CronJob, its ServiceAccount and its Lease [default: kubectl-sched-PASS]
    #[arg(long, value_parser = name)]
    name: Option<String>,

    /// The namespace that the CronJob runs in
    #[arg(short, long, default_value = "kube-system", value_parser = values::namespace)]
    namespace: Text,

    /// When to run [default: every minute; deschedule every 2, spread and rebalance every 10, place and capacity hourly]
    #[arg(long, value_name = "CRON", value_parser = schedule)]
    schedule: Option<String>,

    /// The image that you built from the Containerfile
    #[arg(long, value_name = "REF", default_value = LOCAL_IMAGE, value_parser = image)]
    image: String,

    /// Decide in all namespaces, or only in the CronJob's own
    #[arg(long, default_value = "cluster")]
    scope: Scope,

    /// Run against another API server, by the key `kubeconfig` of this Secret; grants nothing here
    #[arg(long, value_name = "SECRET", value_parser = secret_name)]
    kubeconfig_secret: Option<String>,

    /// Print only the ServiceAccount and its RBAC, for that other server or for a person
    #[arg(long)]
    rbac_only: bool,

    /// Print only the RBAC that each Karmada member needs, for deschedule to read it through the cluster proxy
    #[arg(long, conflicts_with = "rbac_only")]
    member_rbac: bool,

    /// Print only what gate needs on a cluster without AAQ: CRDs, admission policies and a viewer role
    #[arg(long, conflicts_with_all = ["rbac_only", "member_rbac"])]
    standalone: bool,

    /// With --standalone, the version of the cluster, which decides that of the policies
    #[arg(long, value_name = "VERSION", default_value = "1.34", requires = "standalone")]
    kubernetes_version: PolicyVersion,

    /// Flags for the pass
    #[arg(last = true, value_name = "PASS FLAGS")]
    pass_flags: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Scope {
    Cluster,
    Namespace,
}

fn name(text: &str) -> Result<String> {
    ensure!(
        is_dns_label(text) && text.len() <= LONGEST_NAME,
        "expected up to {LONGEST_NAME} lower-case letters, digits and dashes"
    );
    Ok(text.to_owned())
}

fn secret_name(text: &str) -> Result<String> {
    ensure!(crate::model::selector::is_subdomain(text), "expected the name of a Secret");
    Ok(text.to_owned())
}

fn image(text: &str) -> Result<String> {
    ensure!(
        !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic()),
        "expected an image such as registry.example.com/kubectl-sched:1"
    );
    Ok(text.to_owned())
}

fn schedule(text: &str) -> Result<String> {
    if let Some(period) = text.strip_prefix("@every ") {
        values::duration(period)?;
    } else if text != "@midnight" {
        // The parser also knows seconds, years, `L`, `W` and `#`; Kubernetes does not.
        let without_names = ["JUL", "WED"].iter().fold(text.to_uppercase(), |text, name| text.replace(name, ""));
        let is_classic =
            text.starts_with('@') || text.split_whitespace().count() == 5 && !without_names.contains(['L', 'W', '#']);
        ensure!(is_classic, "expected five fields, such as \"*/5 * * * *\", or a word such as @hourly");
        let parser = croner::parser::CronParser::builder().sloppy_ranges(true).build();
        parser.parse(text).map_err(|error| anyhow!("a field is out of range or malformed ({error})"))?;
    }
    Ok(text.to_owned())
}

/// Parses a command line as the pod's container will.
fn parse(args: &[String]) -> Result<(PassCommand, ArgMatches)> {
    let complaint = |error: clap::Error| {
        let text = error.to_string();
        let first = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect::<Vec<_>>().join(" ");
        usage(if error.use_stderr() {
            format!("after --: {}", first.trim_start_matches("error: "))
        } else {
            "--help does not belong after --".to_owned()
        })
    };
    let mut matches = Cli::command().no_binary_name(true).try_get_matches_from(args).map_err(complaint)?;
    let command = PassCommand::from_arg_matches(&matches).map_err(complaint)?;
    Ok((command, matches.remove_subcommand().map(|(_, own)| own).unwrap_or_default()))
}

/// Points the flag at the copy that the pod mounts.
fn take_along(Baggage { flag, file_name, text, warnings }: &Baggage, args: &mut Vec<String>) -> Result<()> {
    if without_logins(text) != *text {
        return Err(usage(format!(
            "a URL in the file of {flag} holds a login, which would be printed; use a token in a Secret"
        )));
    }
    warnings.iter().for_each(|warning| warn!("{warning}"));
    while let Some(position) = args.iter().position(|word| word.split('=').next() == Some(flag)) {
        let words = if args[position] == *flag { 2 } else { 1 };
        args.drain(position..args.len().min(position + words));
    }
    args.push(format!("{flag}={BAGGAGE_FOLDER}/{file_name}"));
    Ok(())
}

/// Looks at the words too, since one that a later flag overrides is printed all the same.
fn refuse_secrets(words: &[String], flags: &Flags) -> Result<()> {
    let has_login = |word: &String, before: &String| {
        let is_server = ["-s", "--server"].iter().any(|flag| before == flag || word.starts_with(flag));
        is_server && word.contains('@') || without_logins(word) != *word
    };
    let secret = if words.iter().any(|word| word.split('=').next() == Some("--token")) {
        "--token is a secret"
    } else if flags.pushgateway.as_ref().is_some_and(|url| url.contains('@')) {
        "the --pushgateway URL holds a login"
    } else if words.iter().zip([&String::new()].into_iter().chain(words)).any(|(word, before)| has_login(word, before))
    {
        "a URL holds a login"
    } else if words.iter().any(|word| holds_pem(word)) {
        "a flag holds a file's content instead of its name"
    } else {
        return Ok(());
    };
    Err(usage(format!("{secret}, which would be printed; add it to the CronJob from a Secret, as $(VARIABLE)")))
}

fn print(objects: &[Value]) -> Result<Exit> {
    output::to_stdout(|out| {
        objects.iter().try_for_each(|object| {
            writeln!(out.raw(), "---")?;
            out.yaml(object)
        })
    })?;
    Ok(Exit::Finished)
}

impl Command {
    pub fn run(&self) -> Result<Exit> {
        let unattended = UNATTENDED.iter().find(|pass| pass.name == self.pass).ok_or_else(|| usage("no such pass"))?;
        let name = self.name.clone().unwrap_or_else(|| format!("kubectl-sched-{}", self.pass));
        let mut args = self.container_args(unattended, &name)?;
        let (command, _) = parse(&args)?;
        let (reader, flags) = (command.reader()?, command.flags());
        flags.check()?;
        if self.standalone {
            return self.print_standalone(&command);
        }
        if self.member_rbac {
            let needed = permissions::needed_in_members(reader.as_ref());
            if needed.is_empty() {
                return Err(usage(format!("--member-rbac is for deschedule: {} reads no member cluster", self.pass)));
            }
            if flags.connection.settings()?.impersonate.is_some() {
                warn!("the proxy passes on the identity of --as, but these roles are for the job's own ServiceAccount");
            }
            return print(&rbac::member_objects(&name, self.namespace, &needed));
        }
        let baggage = reader.baggage().filter(|_| !self.rbac_only);
        if let Some(baggage) = &baggage {
            take_along(baggage, &mut args)?;
        }

        let connection = flags.connection.settings()?;
        let setting = Setting {
            namespace: flags.namespaces.or(None),
            mode: flags.mode(),
            lease: flags.lease.as_ref(),
            impersonate: connection.impersonate.as_ref(),
        };
        let elsewhere = self.kubeconfig_secret.is_some() && !self.rbac_only;
        let needed = if elsewhere { Vec::new() } else { permissions::needed(reader.as_ref(), &setting) };
        let mut objects = rbac::objects(&name, self.namespace, &needed);
        // AAQ's controller, which `gate` must impersonate, may `update` but not `patch`.
        if let Some(identity) = setting.impersonate.filter(|_| matches!(command, PassCommand::Gate(_)) && !elsewhere) {
            let of_the_pass =
                permissions::needed(reader.as_ref(), &Setting { lease: None, impersonate: None, ..setting });
            objects.extend(rbac::impersonated_objects(&name, self.namespace, identity, &of_the_pass));
        }
        if !self.rbac_only {
            let job = CronJob {
                name: &name,
                namespace: self.namespace,
                schedule: self.schedule.as_deref().unwrap_or(unattended.schedule),
                image: &self.image,
                args: &args,
                timeout: values::limit(flags.timeout).unwrap_or(Duration::from_secs(3600)),
                kubeconfig_secret: self.kubeconfig_secret.as_deref(),
                baggage: baggage.as_ref(),
            };
            objects.extend(job.objects());
            if self.image == LOCAL_IMAGE {
                warn!(
                    "no image is published, and {LOCAL_IMAGE} is only a local name: build the Containerfile and pass --image"
                );
            }
        }
        print(&objects)
    }

    fn print_standalone(&self, command: &PassCommand) -> Result<Exit> {
        let PassCommand::Gate(gate) = command else {
            return Err(usage(format!("--standalone is for gate: {} needs nothing installed by this tool", self.pass)));
        };
        let of_the_job = [
            ("--name", self.name.is_some()),
            ("--schedule", self.schedule.is_some()),
            ("--image", self.image != LOCAL_IMAGE),
            ("--scope", self.scope != Scope::Cluster),
            ("--kubeconfig-secret", self.kubeconfig_secret.is_some()),
        ];
        ignored::warn_of_idle(&of_the_job, "with --standalone; the CronJob is printed without it");
        if let Some(flags) = self.kubernetes_version.server_flags() {
            warn!(
                "the policy that gates pods needs a kube-apiserver with {flags}; on Kubernetes 1.36 or later it needs \
                 none of that, but give --kubernetes-version"
            );
        }
        output::text_to_stdout(&standalone::manifests(gate.rules.gate_name, self.kubernetes_version))?;
        Ok(Exit::Finished)
    }

    /// The subcommand, the defaults that the user's flags leave standing, then those flags.
    fn container_args(&self, unattended: &Unattended, name: &str) -> Result<Vec<String>> {
        let (command, given) = parse(&[std::slice::from_ref(&self.pass), &self.pass_flags].concat())?;
        let is_given = |id: &str| ignored::is_given(&given, id);
        if let Some(subcommand) = Cli::command().find_subcommand(&self.pass) {
            ignored::warn_of_given(subcommand, &given);
        }
        if ["confirm", "files", "with", "without", "print_policy"].into_iter().any(is_given) {
            return Err(usage("--confirm, -f, --with, --without and --print-policy have no place in a CronJob"));
        }
        if self.scope == Scope::Namespace && is_given("all_namespaces") {
            return Err(usage("--scope namespace contradicts -A"));
        }
        refuse_secrets(&self.pass_flags, &command.flags())?;
        for id in FILE_FLAGS.into_iter().filter(|id| is_given(id)) {
            warn!("--{} names a file, so add a volume for it: the pod has none", id.replace('_', "-"));
        }

        if is_given("policy_configmap") {
            warn!(
                "the policy in that ConfigMap is unknown here, so the role may read what any policy needs, except a Secret with a Prometheus token; --policy FILE gives an exact role"
            );
        }
        if ["server", "cluster", "user"].into_iter().any(is_given)
            && self.kubeconfig_secret.is_none()
            && !self.rbac_only
        {
            warn!("with --server, --cluster or --user the pod's own account is not used; see --kubeconfig-secret");
        }
        if is_given("member_context") && self.kubeconfig_secret.is_none() && !self.rbac_only {
            warn!("--member-context needs a kubeconfig in the pod; see --kubeconfig-secret");
        }

        let mut defaults: Vec<(&[&str], String)> = Vec::new();
        let scope_flags = &["namespace", "all_namespaces"];
        if self.scope == Scope::Cluster {
            defaults.push((scope_flags, "--all-namespaces".to_owned()));
        } else if !ignored::by(&self.pass, &given).1.contains(&"namespace") {
            defaults.push((scope_flags, format!("--namespace={}", self.namespace)));
        }
        defaults.extend(unattended.defaults.iter().map(|(unless, word)| (*unless, (*word).to_owned())));
        defaults.extend([
            (&["timeout"][..], "--timeout=4m".to_owned()),
            (&["request_timeout"], "--request-timeout=1m".to_owned()),
        ]);
        // A read-only job needs no lease, and so no right to write one.
        if command.flags().mode() == Mode::Apply && self.pass != "metrics" && !is_given("nodes") {
            defaults.push((&["lease"], format!("--lease={}/{name}", self.namespace)));
        }
        if self.kubeconfig_secret.is_some() {
            defaults.push((&["kubeconfig"], format!("--kubeconfig={KUBECONFIG_PATH}")));
        }
        let standing =
            defaults.into_iter().filter(|(unless, _)| !unless.iter().any(|id| is_given(id))).map(|(_, word)| word);
        Ok(std::iter::once(self.pass.clone()).chain(standing).chain(self.pass_flags.iter().cloned()).collect())
    }
}
