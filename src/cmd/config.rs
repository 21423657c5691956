//! `--config`: a file of flags by pass. They join the command line as words, so clap judges them like any other.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command, ValueHint};
use serde_json::Value;
use tracing::warn;

use super::ignored::is_given;
use super::passes::UNATTENDED;
use super::{secrets, words};
use crate::error::usage;
use crate::model::yaml::{self, Dialect, booleans};
use crate::source::input::{self, Input};

/// A file that a team shares must neither hold a credential nor say where one is sent.
const ABOUT_CREDENTIALS: [&str; 13] = [
    "token",
    "client-key",
    "client-certificate",
    "estimator-key-file",
    "estimator-cert-file",
    "estimator-insecure-skip-verify",
    "kubeconfig",
    "user",
    "cluster",
    "server",
    "certificate-authority",
    "tls-server-name",
    "insecure-skip-tls-verify",
];
const ONLY_TYPED: [&str; 3] = ["config", "confirm", "ignore-cluster"];
/// A flag of the file, and those that it would defeat or contradict although clap lets them stand together. By id.
const YIELDING: [(&str, &[&str]); 6] = [
    ("namespace", &["all_namespaces"]),
    ("all_namespaces", &["namespace"]),
    ("dry_run", &["files", "with", "without", "confirm"]),
    ("fit", &["ignore_room"]),
    ("ignore_room", &["fit", "allow", "scheduler_config"]),
    ("unguarded", &["allow", "max_unavailable", "scheduler_config"]),
];
/// A subcommand that speaks for several passes has one of each, so it takes them only if all sections agree.
const OF_THE_WHOLE_RUN: [&str; 6] = ["context", "as", "as-group", "as-uid", "namespace", "all-namespaces"];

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
#[derive(PartialEq)]
struct Entry {
    name: String,
    id: String,
    words: Vec<OsString>,
}

impl Line {
    pub fn read(command: &Command, words: Vec<OsString>) -> Result<Self> {
        let (words, switched_off) = words::with_switches_set(command, words);
        let mut line = Self { command: command.clone(), words, switched_off, typed: None, sections: BTreeMap::new() };
        let own = line.words.iter().take_while(|word| *word != "--");
        match own.filter(|word| word.to_string_lossy().split('=').next() == Some("--config")).count() {
            0 => return Ok(line),
            1 => {}
            _ => return Err(usage("--config takes one file, and is given once")),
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

    /// With the flags of the pass that it runs or checks or, without one, with those that all passes agree on.
    pub fn completed(&self) -> Vec<OsString> {
        match self.pass() {
            Some(pass) => self.completed_for(&pass),
            None => self.with(self.of_the_whole_run().filter(|entry| self.is_in_every_section(entry)).collect()),
        }
    }

    pub fn completed_for(&self, pass: &str) -> Vec<OsString> {
        self.with(self.sections.get(pass).into_iter().flatten().collect())
    }

    /// Of what a person may expect from the file, and does not get.
    pub fn warn_of_gaps(&self) {
        let Some(typed) = &self.typed else { return };
        match self.pass() {
            Some(pass) if !self.sections.contains_key(&pass) => warn!("the --config file has no section for {pass}"),
            Some(_) => {}
            None => {
                for Entry { name, id, .. } in self.of_the_whole_run().filter(|entry| !self.is_in_every_section(entry)) {
                    if !self.is_overruled(typed, name, id) {
                        warn!("--{name} is not taken from the --config file, since its sections differ in that");
                    }
                }
            }
        }
    }

    fn pass(&self) -> Option<String> {
        let checked = self.typed.as_ref()?.try_get_one::<String>("pass").ok().flatten().cloned();
        let subcommand = self.words.get(1)?.to_string_lossy().into_owned();
        checked.or(UNATTENDED.iter().any(|pass| pass.name == subcommand).then_some(subcommand))
    }

    fn of_the_whole_run(&self) -> impl Iterator<Item = &Entry> {
        self.sections.values().flatten().filter(|entry| OF_THE_WHOLE_RUN.contains(&entry.name.as_str()))
    }

    fn is_in_every_section(&self, entry: &Entry) -> bool {
        self.sections.values().all(|section| section.contains(entry))
    }

    /// Adds those entries that the subcommand has, and that nothing typed overrules.
    fn with(&self, entries: Vec<&Entry>) -> Vec<OsString> {
        let (Some(typed), Some((start, rest))) = (&self.typed, self.words.split_at_checked(2)) else {
            return self.words.clone();
        };
        let (mut command, mut added) = (self.command.clone(), BTreeMap::<&str, &[OsString]>::new());
        let is_a_pass = self.pass().is_some_and(|pass| start[1] == *pass);
        for Entry { name, id, words } in entries {
            let together = command.try_get_matches_from_mut([start, words, rest].concat());
            let conflicts = together.is_err_and(|error| error.kind() == ErrorKind::ArgumentConflict);
            let is_known = is_a_pass || is_shared_with(&command, &start[1], name);
            if is_known && !conflicts && !self.is_overruled(typed, name, id) {
                added.insert(name, words);
            }
        }
        [start, &Vec::from_iter(added.into_values()).concat(), rest].concat()
    }

    fn is_overruled(&self, typed: &ArgMatches, name: &str, id: &str) -> bool {
        let rivals = YIELDING.iter().filter(|(own, _)| *own == id).flat_map(|(_, rivals)| *rivals);
        rivals.chain([&id]).any(|id| is_given(typed, id))
            || self.switches_off(&format!("--{name}"))
            || id == "even" && matches!(typed.try_get_one("fit"), Ok(Some(false)))
    }
}

/// Whether `explain` or `check` takes this flag from a pass.
fn is_shared_with(command: &Command, subcommand: &OsString, name: &str) -> bool {
    let mut own = command.find_subcommand(subcommand).into_iter().flat_map(Command::get_arguments);
    !["output", "no-headers"].contains(&name) && own.any(|arg| arg.get_long() == Some(name))
}

fn read_sections(command: &mut Command, path: &Path) -> Result<BTreeMap<String, Vec<Entry>>> {
    let mut documents = yaml::documents(&io::read_to_string(Input::open(path)?)?, Dialect::Flags)?;
    ensure!(documents.len() <= 1, "it holds several documents");
    let Value::Object(passes) = documents.pop().unwrap_or(Value::Object(Default::default())) else {
        bail!("expected flags by pass, such as `gate: {{max-changes: 5}}`");
    };
    let mut sections = BTreeMap::new();
    for (pass, flags) in passes {
        let known = UNATTENDED.map(|pass| pass.name);
        ensure!(
            pass_with(command, &pass).is_none(),
            "{pass} is a flag, so it goes under a pass, as in `gate: {{max-changes: 5}}`"
        );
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
        let arg = known.get(name).with_context(|| {
            let owner = pass_with(command, name).map(|pass| format!(", and {pass} has that flag")).unwrap_or_default();
            format!("it has no flag {}{owner}", nearest(name, known.keys().copied()))
        })?;
        let words = words_for(arg, value, folder).context(name.to_owned())?;
        if let Some(secret) = secrets::among(&Vec::from_iter(words.iter().map(|word| word.to_string_lossy()))) {
            bail!("{name}: {secret}, and this file may hold no credential");
        }
        entries.push(Entry { name: name.to_owned(), id: arg.get_id().to_string(), words });
    }
    let sets = |name: &str| entries.iter().any(|entry| entry.name == name && !entry.words.is_empty());
    ensure!(!sets("namespace") || !sets("all-namespaces"), "all-namespaces contradicts namespace");
    let line = ["kubectl-sched".into(), pass.into()].into_iter().chain(entries.iter().flat_map(|it| it.words.clone()));
    match command.try_get_matches_from_mut(line) {
        Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => bail!(words::complaint(&error)),
        _ => Ok(entries),
    }
}

/// The first that has this flag.
fn pass_with(command: &Command, flag: &str) -> Option<&'static str> {
    let has_it = |pass: &Command| pass.get_arguments().any(|arg| arg.get_long() == Some(flag));
    UNATTENDED.iter().map(|pass| pass.name).find(|pass| command.find_subcommand(pass).is_some_and(has_it))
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
