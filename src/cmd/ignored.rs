//! The flags that every pass accepts, but that mean nothing to some subcommands.

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use tracing::warn;

use super::scores::OF_NODES;

pub fn is_given(matches: &ArgMatches, id: &str) -> bool {
    matches.try_contains_id(id).is_ok() && matches.value_source(id) == Some(ValueSource::CommandLine)
}

/// The subcommand as messages name it, and the ids of the flags that it ignores.
pub fn by<'a>(subcommand: &'a str, matches: &ArgMatches) -> (&'a str, &'static [&'static str]) {
    match subcommand {
        "explain" => (subcommand, &["dry_run", "no_headers", "exit_code", "lease", "concurrency"]),
        "metrics" => (subcommand, &["output", "no_headers", "max_changes", "exit_code", "lease", "concurrency"]),
        "place" | "capacity" => (subcommand, &["max_changes", "lease", "concurrency"]),
        "workers" => (subcommand, &["namespace"]),
        "scores" if is_given(matches, "nodes") => {
            (OF_NODES, &["namespace", "max_changes", "exit_code", "concurrency", "random_seed"])
        }
        _ => (subcommand, &[]),
    }
}

pub fn warn_of_given(subcommand: &Command, matches: &ArgMatches) {
    let (title, ids) = by(subcommand.get_name(), matches);
    for flag in subcommand.get_arguments() {
        let id = flag.get_id().as_str();
        if ids.contains(&id) && is_given(matches, id) {
            warn!("{title} ignores --{}", flag.get_long().unwrap_or(id));
        }
    }
}

/// For flags that mean nothing only `because` of another. Each comes with whether it was given.
pub fn warn_of_idle(flags: &[(&str, bool)], because: &str) {
    for (flag, _) in flags.iter().filter(|(_, is_given)| *is_given) {
        warn!("{flag} has no effect {because}");
    }
}

/// Keeps what a subcommand ignores, and some `others`, out of its help.
pub fn hiding(subcommand: &str, others: &'static [&'static str]) -> impl Fn(Arg) -> Arg {
    let (_, ignored) = by(subcommand, &ArgMatches::default());
    move |arg| if ignored.iter().chain(others).any(|id| arg.get_id() == id) { arg.hide(true) } else { arg }
}
