//! `kubectl sched completion`, and the hidden subcommand that kubectl asks for candidates.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, CommandFactory, ValueEnum};
use clap_complete::engine::{ArgValueCandidates, CompletionCandidate};

use super::{Cli, words};
use crate::client::{Connection, Url};
use crate::model::node::NAMESPACE;
use crate::report::escape::printable;
use crate::report::output;
use crate::run::Exit;
use crate::source::list::{self, Encoding};

const EXAMPLES: &str = "\
Examples:
  source <(kubectl-sched completion bash)
  kubectl-sched completion fish > ~/.config/fish/completions/kubectl-sched.fish";

const NAMESPACE_TIMEOUT: Duration = Duration::from_secs(3);
const NAMESPACE_FLAGS: [&str; 4] = ["namespace", "exclude_namespace", "garden_namespace", "lease_namespace"];
/// kubectl's directives to the shell.
const NO_SPACE: u8 = 2;
const NO_FILES: u8 = 4;

/// Print the completion script for `kubectl-sched`
///
/// For `kubectl sched`, kubectl's own completion does the work, with namespaces and contexts too:
/// put completions/kubectl_complete-sched on your PATH.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// The shell to complete in
    shell: Shell,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shell {
    Bash,
    Zsh,
    Fish,
    Powershell,
}

impl Command {
    pub fn run(&self) -> Result<Exit> {
        let shell = match self.shell {
            Shell::Bash => clap_complete::Shell::Bash,
            Shell::Zsh => clap_complete::Shell::Zsh,
            Shell::Fish => clap_complete::Shell::Fish,
            Shell::Powershell => clap_complete::Shell::PowerShell,
        };
        // Into memory first, because the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "kubectl-sched", &mut script);
        // Its bash script spells a hyphenated name in two ways, and then completes no subcommand's flags.
        output::text_to_stdout(&String::from_utf8_lossy(&script).replace("kubectl__subcmd__sched", "kubectl__sched"))?;
        Ok(Exit::Finished)
    }
}

/// Answers kubectl's plugin completion: a candidate a line, then a directive.
pub async fn candidates(typed: Vec<OsString>) -> Result<Exit> {
    let mut before: Vec<OsString> = std::iter::once("kubectl-sched".into()).chain(typed).collect();
    let current = if before.len() > 1 { before.pop().unwrap_or_default() } else { OsString::new() };
    let mut words = words::subcommand_first(&Cli::command(), before);
    if words.get(1).unwrap_or(&current).to_string_lossy().starts_with('-') && awaits_flag_or_value(&words, &current) {
        // Before the subcommand, any pass can stand in for the flags that all of them have.
        words.insert(1, "workers".into());
    }
    let connection = Connection {
        kubeconfig: value_of(&words, "--kubeconfig").map(Into::into),
        context: value_of(&words, "--context"),
        ..Connection::default()
    };
    words.push(current);

    // A first try tells whether namespaces are wanted at all, so that most completions ask no server.
    let is_wanted = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let complete = |namespaces: Vec<String>| {
        let contexts = connection.names(crate::client::Section::Contexts).unwrap_or_default();
        let offer = |arg: clap::Arg| {
            let (is_namespace, is_wanted) = (NAMESPACE_FLAGS.contains(&arg.get_id().as_str()), is_wanted.clone());
            let names = if is_namespace { namespaces.clone() } else { contexts.clone() };
            let candidates = ArgValueCandidates::new(move || {
                is_wanted.fetch_or(is_namespace, std::sync::atomic::Ordering::Relaxed);
                names.iter().map(CompletionCandidate::new).collect()
            });
            if is_namespace || arg.get_id() == "context" { arg.add(candidates) } else { arg }
        };
        let mut command = Cli::command().mut_subcommands(|subcommand| subcommand.mut_args(offer));
        clap_complete::engine::complete(
            &mut command,
            words.clone(),
            words.len() - 1,
            std::env::current_dir().ok().as_deref(),
        )
        .unwrap_or_default()
    };
    let mut found = complete(Vec::new());
    if is_wanted.load(std::sync::atomic::Ordering::Relaxed) {
        found = complete(
            tokio::time::timeout(NAMESPACE_TIMEOUT, namespaces(&connection)).await.ok().flatten().unwrap_or_default(),
        );
    }

    found.retain(|candidate| !candidate.is_hide_set());
    let goes_on = !found.is_empty()
        && found.iter().all(|candidate| candidate.get_value().to_string_lossy().ends_with(['/', '=']));
    output::to_stdout(|out| {
        for candidate in &found {
            let help =
                candidate.get_help().map(|help| format!("\t{}", printable(&help.to_string()))).unwrap_or_default();
            writeln!(out.raw(), "{}{help}", printable(&candidate.get_value().to_string_lossy()))?;
        }
        writeln!(out.raw(), ":{}", NO_FILES + if goes_on { NO_SPACE } else { 0 })
    })?;
    Ok(Exit::Finished)
}

fn awaits_flag_or_value(before: &[OsString], current: &OsString) -> bool {
    let with_current = [before, &["word".into()]].concat();
    current.to_string_lossy().starts_with('-') || words::subcommand_first(&Cli::command(), with_current)[1] != "word"
}

fn value_of(words: &[OsString], flag: &str) -> Option<String> {
    let words: Vec<&str> = words.iter().filter_map(|word| word.to_str()).collect();
    let joined = words.iter().rev().find_map(|word| word.strip_prefix(flag)?.strip_prefix('='));
    joined.or_else(|| Some(words.windows(2).rfind(|pair| pair[0] == flag)?[1])).map(str::to_owned)
}

async fn namespaces(connection: &Connection) -> Option<Vec<String>> {
    let api = connection.connect().await.ok()?;
    let found = list::read(&api, &NAMESPACE, &Url::collection(&NAMESPACE, ""), Encoding::Metadata, None).await.ok()?;
    Some(found.iter().map(|namespace| namespace.meta().name.to_string()).collect())
}
