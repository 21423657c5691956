//! The flags that shape a pass's decisions, as its plan records them.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use clap::{Arg, ArgMatches, Args, Command, ValueHint};
use serde_json::Value;

use super::ignored::is_given;
use crate::model::words::short_digest;
use crate::model::yaml::{self, Dialect};
use crate::run::Flags;
use crate::source::input::Input;

/// How the ids begin of a pass's own flags that only reach members, or shape the report.
const NO_RULES: [&str; 3] = ["member_", "estimator", "no_seed_facts"];
const DIGEST_BYTES: usize = 6;

/// The same however they were ordered, and whether they were typed or came from `--config`.
pub fn of(subcommand: &Command, given: &ArgMatches) -> Vec<String> {
    let common = Flags::augment_args(Command::new("common"));
    let is_rule = |arg: &&Arg| {
        let id = arg.get_id().as_str();
        let is_common = arg.is_global_set() || common.get_arguments().any(|it| it.get_id() == id);
        id == "max_changes" || !is_common && !NO_RULES.iter().any(|start| id.starts_with(start))
    };
    let mut words = Vec::new();
    for arg in subcommand.get_arguments().filter(is_rule).filter(|arg| is_given(given, arg.get_id().as_str())) {
        let values = given.get_raw(arg.get_id().as_str()).into_iter().flatten();
        words.extend(values.filter_map(|value| word_for(arg, value)));
    }
    words.sort();
    words.dedup();
    words
}

/// `None` for the default.
fn word_for(arg: &Arg, value: &OsStr) -> Option<String> {
    let is_boolean = !arg.get_action().takes_values() || arg.is_require_equals_set();
    if arg.get_default_values().iter().any(|default| *default == value) || is_boolean && value == "false" {
        return None;
    }
    Some(match arg.get_long() {
        None => value.display().to_string(),
        Some(name) if is_boolean => format!("--{name}"),
        Some(name) if arg.get_value_hint() == ValueHint::FilePath => {
            format!("--{name}=@{}", digest_of(Path::new(value)).as_deref().unwrap_or("unknown"))
        }
        Some(name) => format!("--{name}={}", value.display()),
    })
}

/// Of the content without its layout and comments. A pipe can be read only once, and that is the pass's.
fn digest_of(path: &Path) -> Option<String> {
    let text = io::read_to_string(path.is_file().then(|| Input::open(path))?.ok()?).ok()?;
    Some(short_digest(Value::from(yaml::documents(&text, Dialect::Policy).ok()?).to_string(), DIGEST_BYTES))
}
