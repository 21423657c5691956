//! `kubectl sched manifests`

mod arguments;
#[cfg(test)]
mod chart;
mod hosting;
mod schedule;

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, CommandFactory, ValueEnum};
use serde_json::Value;
use tracing::warn;

use self::arguments::Installation;
use self::hosting::{HostingFlags, secret_name};
use super::passes::{PassCommand, UNATTENDED};
use super::{Cli, ignored};
use crate::client::Connection;
use crate::deploy::cronjob::CronJob;
use crate::deploy::permissions::{self, Setting};
use crate::deploy::{add_labels, rbac};
use crate::error::usage;
use crate::model::Text;
use crate::model::selector::is_dns_label;
use crate::ops::gate::standalone::{self, PolicyVersion};
use crate::report::output;
use crate::run::{Exit, Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched manifests spread \\
    --image registry.example.com/kubectl-sched:1 | kubectl apply -f -
  kubectl sched manifests rebalance -- --policy policy.yaml
  kubectl sched manifests gate -n sched -- --config sched.yaml
  kubectl sched manifests gate --scope namespace --namespace research -- \\
    --strict-fifo
  kubectl sched manifests gate --standalone --kubernetes-version 1.36 \\
    | kubectl apply -f -
  kubectl sched manifests deschedule --kubeconfig-secret karmada \\
    | kubectl --context host apply -f -
  kubectl sched manifests deschedule --rbac-only \\
    | kubectl --context karmada apply -f -
  kubectl sched manifests deschedule --member-rbac \\
    | kubectl --context member1 apply -f -";

/// No registry can serve this name, so a forgotten --image never runs a stranger's code.
const LOCAL_IMAGE: &str = concat!("localhost/kubectl-sched:", env!("CARGO_PKG_VERSION"));
/// A Job's name is its CronJob's and 11 more characters.
const LONGEST_NAME: usize = 52;

/// Print a CronJob for a pass, with its ServiceAccount and exactly the RBAC that it needs
///
/// The pod meets the restricted Pod Security profile. The pass gets a deadline, a lease and, if it
/// evicts, deletes or cuts replicas, a cautious change limit; flags after -- win over those.
/// The flags in a --config become the container's arguments, and the file of a --policy is shipped
/// in a ConfigMap.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// The pass to run
    #[arg(value_parser = UNATTENDED.map(|pass| pass.name))]
    pass: String,

    /// The name of the CronJob, its ServiceAccount and its Lease [default: kubectl-sched-PASS]
    #[arg(long, value_parser = name)]
    name: Option<String>,

    /// The namespace that the CronJob runs in; managed clusters such as GKE Autopilot refuse kube-system
    #[arg(short, long, default_value = "kube-system", value_parser = values::namespace)]
    namespace: Text,

    /// When to run [default: every minute; deschedule every 2, spread and rebalance every 10, place and capacity hourly]
    #[arg(long, value_name = "CRON", value_parser = schedule::schedule)]
    schedule: Option<String>,

    /// The time zone of the schedule, such as Europe/Berlin [default: kube-controller-manager's]
    #[arg(long, value_name = "ZONE", value_parser = schedule::time_zone)]
    time_zone: Option<String>,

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

    #[command(flatten)]
    hosting: HostingFlags,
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

fn image(text: &str) -> Result<String> {
    ensure!(
        !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic()),
        "expected an image such as registry.example.com/kubectl-sched:1"
    );
    Ok(text.to_owned())
}

fn setting_of<'a>(flags: &'a Flags, connection: &'a Connection) -> Setting<'a> {
    Setting {
        namespace: flags.namespaces.or(None),
        mode: flags.mode(),
        lease: flags.lease.as_ref(),
        impersonate: connection.impersonate.as_ref(),
    }
}

impl Command {
    pub fn run(&self) -> Result<Exit> {
        let unattended = UNATTENDED.iter().find(|pass| pass.name == self.pass).ok_or_else(|| usage("no such pass"))?;
        let name = self.name.clone().unwrap_or_else(|| format!("kubectl-sched-{}", self.pass));
        let installation = Installation {
            name: &name,
            namespace: self.namespace,
            is_namespaced: self.scope == Scope::Namespace,
            mounts_kubeconfig: self.kubeconfig_secret.is_some(),
            is_printed: !self.rbac_only,
        };
        let mut args = installation.arguments(unattended, &self.pass_flags)?;
        let (command, _) = arguments::parse(&mut Cli::command(), &args)?;
        let hosting = self.hosting.settings()?;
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
            return self.print(rbac::member_objects(&name, self.namespace, &needed));
        }
        let baggage = reader.baggage().filter(|_| !self.rbac_only);
        if let Some(baggage) = &baggage {
            arguments::take_along(baggage, &mut args)?;
        }

        let connection = flags.connection.settings()?;
        let setting = setting_of(&flags, &connection);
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
                time_zone: self.time_zone.as_deref(),
                hosting: &hosting,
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
        self.print(objects)
    }

    fn print(&self, mut objects: Vec<Value>) -> Result<Exit> {
        add_labels(&mut objects, &self.hosting.labels);
        output::to_stdout(|out| {
            objects.iter().try_for_each(|object| {
                writeln!(out.raw(), "---")?;
                out.yaml(object)
            })
        })?;
        Ok(Exit::Finished)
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
            ("--time-zone", self.time_zone.is_some()),
            ("--label", !self.hosting.labels.is_empty()),
        ];
        let of_the_job = [&of_the_job[..], &self.hosting.of_the_pod_alone()].concat();
        ignored::warn_of_idle(&of_the_job, "with --standalone, which prints no CronJob");
        if let Some(flags) = self.kubernetes_version.server_flags() {
            warn!(
                "the policy that gates pods needs a kube-apiserver with {flags}; on Kubernetes 1.36 or later it needs \
                 none of that, but give --kubernetes-version"
            );
        }
        output::text_to_stdout(&standalone::manifests(gate.rules.gate_name, self.kubernetes_version))?;
        Ok(Exit::Finished)
    }
}
