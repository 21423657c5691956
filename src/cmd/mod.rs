//! The command line: one file per subcommand, with its flags, help and wiring.

mod assign_seed;
mod capacity;
mod check;
mod completion;
mod config;
mod deschedule;
mod evictions;
mod explain;
mod gate;
mod help;
mod ignored;
mod manifests;
mod metrics;
mod passes;
mod place;
mod problems;
mod rebalance;
mod rule_flags;
mod scheduler_config;
mod scores;
mod secrets;
mod show;
mod spread;
mod words;
mod workers;

use std::ffi::OsString;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::config::Line;
use self::passes::{AllRules, PassCommand};
use crate::client;
use crate::error::{Usage, hint_of};
use crate::model::Text;
use crate::report::log::{self, LogFormat};
use crate::run::Exit;
use crate::source::Unserved;
use crate::source::input::STACK_FOR_NESTING;

const PROGRAM: &str = "kubectl-sched";

const EXAMPLES: &str = "\
Examples:
  kubectl sched explain pod/train-7        Ask why a pod is still waiting
  kubectl sched place --drain node-3       Rehearse a drain
  kubectl sched rebalance -A --dry-run     Show which pods would move, and why
  kubectl sched spread deploy/web          Evict web's pods that share a node
  kubectl sched check                      See which passes this cluster serves
  kubectl sched help gate                  Read more about a command

Exit status: 0 finished, 1 something could not be read or written, 2 wrong usage, \
3 the plan holds actions or, for place, a subject waits (with --exit-code).";

const ANY_CLUSTER: &str = "choose another cluster with --context; `place`, `rebalance`, `spread` and `gate` work on any, and `scores --nodes` on any with the metrics API";

/// Run scheduling controllers as single passes: read, decide, show the diff and the reasons, apply
#[derive(Parser)]
#[command(name = PROGRAM, bin_name = "kubectl sched", version, after_help = EXAMPLES)]
#[command(args_override_self = true, max_term_width = help::WIDEST)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Log every request and the time that each step takes; kubectl's levels above 0 all do the same
    #[arg(short, long, alias = "v", global = true, value_name = "LEVEL", help_heading = "Logging")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "6")]
    verbose: Option<u32>,

    /// How to write warnings, errors and logs to stderr
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text", help_heading = "Logging")]
    log_format: LogFormat,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Pass(Box<PassCommand>),
    Explain(Box<explain::Command>),
    Show(show::Command),
    Check(Box<check::Command>),
    Manifests(Box<manifests::Command>),
    Completion(completion::Command),
}

pub fn main() -> Exit {
    let words: Vec<OsString> = std::env::args_os().collect();
    if let Some(answered) = completion::answer(&words) {
        return answered.map_or(Exit::Failed, |()| Exit::Finished);
    }
    let command = help::grouped(Cli::command());
    let words = words::subcommand_first(&command, words::with_levels_joined(words));
    parse(command, words).and_then(execute).unwrap_or_else(|error| {
        // Help, and the version, come this way too. A closed pipe is no error.
        if let Some(error) = error.downcast_ref::<clap::Error>() {
            error.print().ok();
            return if error.use_stderr() { Exit::Usage } else { Exit::Finished };
        }
        let unserved = error.downcast_ref::<Unserved>().filter(|unserved| !unserved.0.platform.is_empty());
        log::error(format_args!("{error:#}"), hint_of(&error).or(unserved.map(|_| ANY_CLUSTER)));
        if error.is::<Usage>() { Exit::Usage } else { Exit::Failed }
    })
}

/// Returns the work, without the definition of the command line: a pass has better use for that memory.
fn parse(mut command: clap::Command, words: Vec<OsString>) -> Result<impl Future<Output = Result<Exit>>> {
    let line = Line::read(&command, words.clone()).inspect_err(|_| {
        let format = words::parse_leniently(&command, &words).and_then(|mut typed| typed.remove_one("log_format"));
        log::init(format.unwrap_or(LogFormat::Text), false);
    })?;
    let matches = command.try_get_matches_from_mut(line.completed())?;
    let mut cli = Cli::from_arg_matches(&matches)?;
    log::init(cli.log_format, cli.verbose.is_some_and(|level| level > 0));
    let (name, given) = matches.subcommand().context("bug: no subcommand")?;
    if let Some(rules) = cli.command.rules_of_several_passes() {
        for pass in line.configured_passes() {
            let own = command.try_get_matches_from_mut(line.completed_for(&pass))?.remove_subcommand();
            rules.configure(pass, AllRules::from_arg_matches(&own.context("bug: no subcommand")?.1)?);
        }
    }
    let subcommand = command.find_subcommand(name).context("bug: no such subcommand")?;
    line.warn_of_gaps();
    ignored::warn_of_given(subcommand, given);
    let rule_flags =
        if matches!(cli.command, Command::Pass(_)) { rule_flags::of(subcommand, given) } else { Vec::new() };
    Ok(cli.command.run(Text::from(name).as_str(), rule_flags))
}

impl Command {
    fn rules_of_several_passes(&mut self) -> Option<&mut AllRules> {
        match self {
            Self::Explain(explain) => Some(&mut explain.rules),
            Self::Check(check) if check.pass.is_none() => Some(&mut check.rules),
            _ => None,
        }
    }

    async fn run(self, name: &'static str, rule_flags: Vec<String>) -> Result<Exit> {
        match self {
            Self::Pass(pass) => pass.run(name, rule_flags).await,
            Self::Show(show) => show.run(),
            Self::Explain(explain) => explain.run().await,
            Self::Check(check) => check.run().await,
            Self::Manifests(manifests) => manifests.run(),
            Self::Completion(completion) => completion.run(),
        }
    }
}

fn execute<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    // Each thread has a malloc arena of its own, so more of them cost memory and gain nothing.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .thread_stack_size(STACK_FOR_NESTING)
        .enable_all()
        .build()?;
    let exit = runtime.block_on(work);
    client::finish_refreshing();
    // Work that was abandoned must neither keep the process alive nor find its runtime gone.
    std::mem::forget(runtime);
    exit
}
