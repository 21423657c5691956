//! `kubectl sched completion`, and the answers to its scripts and to kubectl.

mod names;

use std::env;
use std::ffi::OsString;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, ValueEnum};
use clap_complete::env::{Bash, EnvCompleter, Fish, Powershell, Shells, Zsh};

use super::{Cli, PROGRAM, words};
use crate::report::escape::printable;
use crate::report::output;
use crate::run::Exit;

const EXAMPLES: &str = "\
Examples:
  source <(kubectl-sched completion bash)
  kubectl-sched completion fish > ~/.config/fish/completions/kubectl-sched.fish";

/// What `completions/kubectl_complete-sched` calls.
const FOR_KUBECTL: &str = "__complete";
/// The scripts call the program with their shell's name in this variable.
const FOR_SHELL: &str = "KUBECTL_SCHED_COMPLETE";
/// kubectl's directives to the shell.
const NO_SPACE: u8 = 2;
const NO_FILES: u8 = 4;

/// Print the completion script for `kubectl-sched`
///
/// For `kubectl sched`, kubectl's own completion does the work:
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
        let shell: &dyn EnvCompleter = match self.shell {
            Shell::Bash => &Bash,
            Shell::Zsh => &Zsh,
            Shell::Fish => &Fish,
            Shell::Powershell => &Powershell,
        };
        output::to_stdout(|out| shell.write_registration(FOR_SHELL, PROGRAM, PROGRAM, PROGRAM, out.raw()))?;
        Ok(Exit::Finished)
    }
}

/// `None` unless kubectl or a shell asks for candidates with this command line.
pub fn answer(words: &[OsString]) -> Option<Result<()>> {
    match words {
        [_, first, typed @ ..] if first == FOR_KUBECTL => Some(answer_kubectl(typed)),
        [_, first, line @ ..] if first == "--" => Some(answer_shell(&env::var(FOR_SHELL).ok()?, line)),
        _ => None,
    }
}

fn answer_shell(name: &str, line: &[OsString]) -> Result<()> {
    let shells = Shells::builtins();
    let shell = shells.completer(name).context("no such shell")?;
    // bash makes three words of `--flag=value`.
    let mut words =
        words::subcommand_first(&Cli::command(), line.iter().filter(|word| *word != "=").cloned().collect());
    let mut command = names::command(&as_they_will_run(&words[..words.len().saturating_sub(1)]));
    // It names the cursor's word by its number, so a flag that changes nothing stands in for each sign.
    let start = words.len().min(1);
    words.splice(start..start, vec![OsString::from("--log-format=text"); line.len() - words.len()]);
    output::to_stdout(|out| shell.write_complete(&mut command, words, env::current_dir().ok().as_deref(), out.raw()))
}

/// A shell hands over the words as they were typed. An unfinished one would end their parsing.
fn as_they_will_run(words: &[OsString]) -> Vec<OsString> {
    let unquoted = words.iter().filter_map(|word| shlex::split(word.to_str()?)?.pop()).filter(|word| !word.is_empty());
    let at_home = |word: &str| Some(env::home_dir()?.join(word.strip_prefix("~/")?).into_os_string());
    unquoted.map(|word| at_home(&word).unwrap_or(word.into())).collect()
}

/// A candidate a line, then a directive.
fn answer_kubectl(typed: &[OsString]) -> Result<()> {
    let (current, before) = typed.split_last().map_or((OsString::new(), typed), |(last, rest)| (last.clone(), rest));
    let mut words = words::subcommand_first(&Cli::command(), [&[PROGRAM.into()], before].concat());
    if words.get(1).unwrap_or(&current).to_string_lossy().starts_with('-') && awaits_flag_or_value(&words, &current) {
        // Before the subcommand, any pass can stand in for the flags that all of them have.
        words.insert(1, "workers".into());
    }
    let (mut command, index) = (names::command(&words), words.len());
    let partial = current.to_string_lossy().into_owned();
    words.push(current);
    let folder = env::current_dir().ok();
    let mut found = clap_complete::engine::complete(&mut command, words, index, folder.as_deref()).unwrap_or_default();
    found.retain(|candidate| !candidate.is_hide_set());

    // kubectl's scripts put `--flag=` back themselves.
    let flag = partial.find('=').filter(|_| partial.starts_with('-')).map_or("", |sign| &partial[..=sign]);
    let goes_on = !found.is_empty() && found.iter().all(|it| it.get_value().to_string_lossy().ends_with(['/', '=']));
    output::to_stdout(|out| {
        for candidate in &found {
            let value = candidate.get_value().to_string_lossy();
            let help = candidate.get_help().map(|help| format!("\t{}", printable(&help.to_string())));
            writeln!(
                out.raw(),
                "{}{}",
                printable(value.strip_prefix(flag).unwrap_or(&value)),
                help.unwrap_or_default()
            )?;
        }
        writeln!(out.raw(), ":{}", NO_FILES + if goes_on { NO_SPACE } else { 0 })
    })
}

fn awaits_flag_or_value(before: &[OsString], current: &OsString) -> bool {
    let with_current = [before, &["word".into()]].concat();
    current.to_string_lossy().starts_with('-') || words::subcommand_first(&Cli::command(), with_current)[1] != "word"
}
