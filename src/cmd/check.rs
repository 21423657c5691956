//! `kubectl sched check`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};

use super::passes::{AllRules, UNATTENDED};
use super::scores::OF_NODES;
use crate::apply::Stop;
use crate::deploy::check;
use crate::deploy::permissions::{self, Setting};
use crate::model::Handle;
use crate::model::selector::Selector;
use crate::plan::{Finding, Mode, Scope};
use crate::report::{Format, output};
use crate::run::connection::ConnectionFlags;
use crate::run::flags::{NamespaceFlags, OutputFlags};
use crate::run::visits::Visitor;
use crate::run::{Exit, setup, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched check -A
  kubectl sched check spread -n shop --fit
  kubectl sched check deschedule -A --member-context member2=prod-eu
  kubectl sched check gate -A \\
    --as system:serviceaccount:kube-system:kubectl-sched-gate";

/// Say which passes this cluster serves, and which permissions you lack for each
///
/// Give it the scope and the rule flags that you give the pass. With PASS, the exit status is 1
/// if that pass could not run. `check deschedule` also tries each member cluster, and `check gate`
/// looks for its quota kinds and for what gates new pods; neither has a bearing on the exit status.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("output", |arg| arg.value_parser(values::format_other_than(&[Format::Diff]))))]
pub struct Command {
    /// Check only this pass
    #[arg(value_parser = UNATTENDED.map(|pass| pass.name))]
    pub pass: Option<String>,

    #[command(flatten)]
    namespaces: NamespaceFlags,

    /// Check `spread` as it runs with this selector, rather than by owner
    #[arg(short = 'l', long)]
    selector: Option<Selector>,

    /// Also check that this Lease can be held
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = values::lease)]
    lease: Option<Handle>,

    /// Take each pass's flags from this file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<PathBuf>,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    connection: ConnectionFlags,

    #[command(flatten)]
    pub rules: AllRules,
}

impl Command {
    pub async fn run(&self) -> Result<Exit> {
        // A signal must not end the process in the middle of refreshing a login.
        Stop::on_signals()?.race(self.check()).await?
    }

    async fn check(&self) -> Result<Exit> {
        let mut readers = self.rules.readers(self.selector.as_ref().is_some_and(|selector| !selector.is_empty()))?;
        if let Some(name) = &self.pass {
            let wanted = if name == "scores" && self.rules.scores.nodes { OF_NODES } else { name };
            readers.retain(|(title, _)| *title == wanted);
        }
        let connection = self.connection.settings()?;
        let api = connection.connect().await?;
        let namespace = self.namespaces.or(Some(api.default_namespace().into()));
        let setting = Setting { namespace, mode: Mode::Apply, lease: self.lease.as_ref(), impersonate: None };
        let scope = &Scope { namespace, ..Scope::default() };
        let mut findings: Vec<Finding> = Vec::new();
        for (title, reader) in &readers {
            let reader = reader.as_ref();
            let mut finding = check::examine(&api, title, permissions::needed(reader, &setting)).await?;
            if let Some(setup) = reader.setup() {
                finding.review = setup::review(setup, &api, scope).await;
            }
            if self.pass.is_some() && finding.not_served.is_empty() {
                let sources = &self.rules.deschedule.members();
                finding.members =
                    Visitor { reader, api: &api, connection: &connection, sources, scope }.visit_all().await;
            }
            findings.push(finding);
        }
        output::to_stdout_in(self.output.form(), |out| crate::report::check::print(out, &findings))?;
        Ok(if self.pass.is_none() || findings.iter().all(|finding| finding.ready) {
            Exit::Finished
        } else {
            Exit::Failed
        })
    }
}
