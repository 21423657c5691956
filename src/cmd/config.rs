//! `--config`: a file of flags by pass. They join the command line as words, so clap judges them like any other.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command, ValueHint};
use serde_json::Value;

use super::ignored::is_given;
use super::passes::UNATTENDED;
use super::{secrets, words};
use crate::error::usage;
use crate::model::yaml::{self, Dialect, booleans};
use crate::source::input::{self, Input};

/// A file that a team shares must neither hold a credential nor say where one is sent.
const ABOUT_CREDENTIALS: [&str; 11] = [
    "token",
    "client-key",
    "client-certificate",
    "estimator-key-file",
    "kubeconfig",
    "user",
    "cluster",
    "server",
    "certificate-authority",
    "tls-server-name",
    "insecure-skip-tls-verify",
];
const ONLY_TYPED: [&str; 2] = ["config", "ignore-cluster"];
/// By id. Of two that are given together one silently wins, and that must not be the file's.
const RIVALS: [[&str; 2]; 2] = [["namespace", "all_namespaces"], ["fit", "ignore_room"]];

/// A command line, and the file that it names.
pub struct Line {
    command: Command,
    /// The program, the subcommand, and the rest.
    words: Vec<OsString>,
    /// By name.
    switched_off: Vec<String>,
    /// `None` without a file.
    typed: Option<ArgMatches>,
    sections: BTreeMap<String, Vec<Entry>>,
}

/// One key of a section.
struct Entry {
    name: String,
    id: String,
    words: Vec<OsString>,
}

impl Line {
    pub fn read(command: &Command, words: Vec<OsString>) -> Result<Self> {
        let (words, switched_off) = words::with_switches_set(command, words);
        let mut line = Self { command: command.clone(), words, switched_off, typed: None, sections: BTreeMap::new() };
        if !line.words.iter().any(|word| word.to_string_lossy().starts_with("--config")) {
            return Ok(line);
        }
        // The file may hold what a typed flag requires. Any real fault is reported when the whole line is parsed.
        let typed = words::parse_leniently(command, &line.words).and_then(|mut all| all.remove_subcommand());
        if let Some((_, typed)) = typed
            && let Ok(Some(path)) = typed.try_get_one::<PathBuf>("config")
        {
            let sections = read_sections(&mut line.command, path);
            line.sections = sections.map_err(|error| usage(format!("--config {}: {error:#}", input::label(path))))?;
            line.typed = Some(typed);
        }
        Ok(line)
    }

    /// Whether it has this flag followed by `=false`.
    pub fn switches_off(&self, flag: &str) -> bool {
        self.switched_off.iter().any(|name| flag.strip_prefix("--") == Some(name))
    }

    pub fn configured_passes(&self) -> Vec<String> {
        self.sections.keys().cloned().collect()
    }

    /// With the flags of the pass that it runs or checks.
    pub fn completed(&mut self) -> Vec<OsString> {
        let checked = self.typed.as_ref().and_then(|typed| typed.try_get_one::<String>("pass").ok()?.cloned());
        let subcommand = self.words.get(1).map(|word| word.to_string_lossy().into_owned());
        self.completed_for(&checked.or(subcommand).unwrap_or_default())
    }

    /// With those flags of a pass that the subcommand has, and that nothing typed overrules.
    pub fn completed_for(&mut self, pass: &str) -> Vec<OsString> {
        let (Some(typed), Some(entries), Some((start, rest))) =
            (&self.typed, self.sections.get(pass), self.words.split_at_checked(2))
        else {
            return self.words.clone();
        };
        let mut added: Vec<OsString> = Vec::new();
        for Entry { name, id, words } in entries {
            let rivals = RIVALS.iter().filter(|pair| pair.contains(&id.as_str())).flatten();
            let is_typed =
                rivals.chain([&id.as_str()]).any(|id| is_given(typed, id)) || self.switched_off.contains(name);
            let is_foreign = start[1] != pass && !is_shared_with(&self.command, &start[1], name);
            let together = self.command.try_get_matches_from_mut([start, words, rest].concat());
            if !is_typed
                && !is_foreign
                && together.err().is_none_or(|error| error.kind() != ErrorKind::ArgumentConflict)
            {
                added.extend_from_slice(words);
            }
        }
        [start, &added, rest].concat()
    }
}

/// Whether `explain` or `check` takes this flag from a pass.
fn is_shared_with(command: &Command, subcommand: &OsString, name: &str) -> bool {
    let mut own = command.find_subcommand(subcommand).into_iter().flat_map(Command::get_arguments);
    !["output", "no-headers"].contains(&name) && own.any(|arg| arg.get_long() == Some(name))
}

fn read_sections(command: &mut Command, path: &Path) -> Result<BTreeMap<String, Vec<Entry>>> {
    let mut documents = yaml::documents(&io::read_to_string(Input::open(path)?)?, Dialect::Kubeconfig)?;
    ensure!(documents.len() <= 1, "it holds several documents");
    let Value::Object(passes) = documents.pop().unwrap_or(Value::Object(Default::default())) else {
        bail!("expected flags by pass, such as `gate: {{max-changes: 5}}`");
    };
    let mut sections = BTreeMap::new();
    for (pass, flags) in passes {
        let known = UNATTENDED.map(|pass| pass.name);
        ensure!(known.contains(&pass.as_str()), "no pass is called {}", nearest(&pass, known));
        let entries = read_section(command, &pass, flags, path.parent().unwrap_or(Path::new("")));
        sections.insert(pass.clone(), entries.context(pass)?);
    }
    Ok(sections)
}

fn read_section(command: &mut Command, pass: &str, flags: Value, folder: &Path) -> Result<Vec<Entry>> {
    ensure!(flags.is_object() || flags.is_null(), "expected flags with their values, such as `max-changes: 5`");
    let own = command.find_subcommand(pass).into_iter().flat_map(Command::get_arguments);
    let settable = own.chain(command.get_arguments()).filter(|arg| !["help", "version"].contains(&name_of(arg)));
    let known: BTreeMap<&str, &Arg> = settable.map(|arg| (name_of(arg), arg)).collect();
    let mut entries = Vec::new();
    for (name, value) in flags.as_object().into_iter().flatten() {
        let name = name.as_str();
        ensure!(
            !ABOUT_CREDENTIALS.contains(&name),
            "{name} is about credentials, which this file may not hold or direct"
        );
        ensure!(!ONLY_TYPED.contains(&name), "{name} belongs on the command line");
        let arg =
            known.get(name).with_context(|| format!("it has no flag {}", nearest(name, known.keys().copied())))?;
        let words = words_for(arg, value, folder).context(name.to_owned())?;
        if let Some(secret) = secrets::among(&Vec::from_iter(words.iter().map(|word| word.to_string_lossy()))) {
            bail!("{name}: {secret}, and this file may hold no credential");
        }
        entries.push(Entry { name: name.to_owned(), id: arg.get_id().to_string(), words });
    }
    let line = ["kubectl-sched".into(), pass.into()].into_iter().chain(entries.iter().flat_map(|it| it.words.clone()));
    match command.try_get_matches_from_mut(line) {
        Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => bail!(words::complaint(&error)),
        _ => Ok(entries),
    }
}

fn name_of(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}

/// `"max-change"; the nearest is max-changes`
fn nearest<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let given: String = given.chars().take(100).collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&given.to_lowercase(), name);
    let nearest = names.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    format!("{given:?}; the nearest is {}", nearest.unwrap_or_default())
}

fn words_for(arg: &Arg, value: &Value, folder: &Path) -> Result<Vec<OsString>> {
    let (flag, is_switch) = (format!("--{}", name_of(arg)), !arg.get_action().takes_values());
    let truth = value.as_bool().or_else(|| booleans::word(value.as_str()?));
    match (value, truth) {
        // Such a flag's value may be left out, as in `--fit` and `--dry-run`.
        (_, Some(true)) if is_switch || arg.is_require_equals_set() => Ok(vec![flag.into()]),
        (_, Some(false)) if arg.get_id() == "fit" => Ok(vec![format!("{flag}=false").into()]),
        (_, Some(false)) if is_switch || arg.is_require_equals_set() => Ok(Vec::new()),
        _ if is_switch => bail!("expected true or false"),
        (Value::Array(items), _) if words::is_repeatable(arg) => {
            items.iter().map(|item| word_for(arg, item, folder)).collect()
        }
        (single, _) => Ok(vec![word_for(arg, single, folder)?]),
    }
}

/// A path counts from the file's folder, so that it means the same wherever the command runs.
fn word_for(arg: &Arg, value: &Value, folder: &Path) -> Result<OsString> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::Null => bail!("it has no value"),
        Value::Array(_) | Value::Object(_) => bail!("expected a single value, as on the command line"),
    };
    if arg.is_positional() {
        ensure!(!text.starts_with('-'), "expected KIND/NAME");
        return Ok(text.into());
    }
    let mut word = OsString::from(format!("--{}=", name_of(arg)));
    let is_path = matches!(arg.get_value_hint(), ValueHint::FilePath | ValueHint::AnyPath);
    match text.split_once('=') {
        Some((member, path)) if arg.get_id() == "member_file" => {
            word.push(format!("{member}="));
            word.push(folder.join(path));
        }
        _ if is_path && text != "-" => word.push(folder.join(text)),
        _ => word.push(text),
    }
    Ok(word)
}
