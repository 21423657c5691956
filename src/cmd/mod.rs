//! The command line: one file per subcommand, with its flags, help and wiring.

mod deschedule;
mod explain;
mod passes;
mod spread;
mod words;

use anyhow::Result;
use clap::{ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::passes::PassCommand;
use crate::error::{Usage, hint_of};
use crate::report::log::{self, LogFormat};
use crate::run::Exit;
use crate::source::Unserved;

const EXAMPLES: &str = "\
Examples:
  kubectl sched deschedule -A --dry-run     Show which replicas would be released, and why
  kubectl sched spread deploy/web           Evict the pods of web that share a node
  kubectl sched explain pod/train-7         Ask why a pod is still waiting
  kubectl sched check                       See which passes this cluster serves

Exit status: 0 finished, 1 something could not be read or written, 2 wrong usage,
3 the plan holds actions (with --exit-code).";

/// Run scheduling controllers as single passes: read, decide, show the diff and the reasons, apply
#[derive(Parser)]
#[command(name = "kubectl-sched", bin_name = "kubectl sched", version, after_help = EXAMPLES)]
#[command(args_override_self = true, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Log every request and the time that each step takes
    #[arg(short, long, global = true, action = ArgAction::Count, help_heading = "Logging")]
    verbose: u8,

    /// How to write warnings, errors and logs to stderr
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text", help_heading = "Logging")]
    log_format: LogFormat,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Pass(Box<PassCommand>),
    Explain(Box<explain::Command>),
}

pub fn main() -> Exit {
    let mut command = Cli::command();
    let words = words::subcommand_first(&command, std::env::args_os().collect());
    let cli = match command.try_get_matches_from_mut(words).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) => {
            // Help, and the version, come this way too. A closed pipe is no error.
            error.print().ok();
            return if error.use_stderr() { Exit::Usage } else { Exit::Finished };
        }
    };
    log::init(cli.log_format, cli.verbose > 0);
    execute(cli.command).unwrap_or_else(|error| {
        let elsewhere =
            "choose another cluster with --context; `spread`, `scores --nodes` and `gate` work on any cluster";
        let unserved = error.downcast_ref::<Unserved>().filter(|unserved| !unserved.0.platform.is_empty());
        log::error(format_args!("{error:#}"), hint_of(&error).or(unserved.map(|_| elsewhere)));
        if error.is::<Usage>() { Exit::Usage } else { Exit::Failed }
    })
}

fn execute(command: Command) -> Result<Exit> {
    // Each thread has a malloc arena of its own, so more of them cost memory and gain nothing.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let exit = runtime.block_on(async {
        match command {
            Command::Pass(pass) => pass.run().await,
            Command::Explain(explain) => explain.run().await,
        }
    });
    // A read of stdin that was abandoned must not keep the process alive.
    runtime.shutdown_background();
    exit
}
