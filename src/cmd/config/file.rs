//! Reads and checks the file, and turns each key into words of a command line.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command, ValueHint};
use serde_json::Value;

use crate::cmd::passes::UNATTENDED;
use crate::cmd::{PROGRAM, secrets, words};
use crate::model::yaml::{self, Dialect, booleans};
use crate::source::input::Input;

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

/// One key of a section.
#[derive(PartialEq)]
pub struct Entry {
    pub name: String,
    pub id: String,
    pub words: Vec<OsString>,
}

pub fn read_sections(command: &mut Command, path: &Path) -> Result<BTreeMap<String, Vec<Entry>>> {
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
    let line = [PROGRAM.into(), pass.into()].into_iter().chain(entries.iter().flat_map(|it| it.words.clone()));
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
        (Value::Array(items), _) if matches!(arg.get_action(), ArgAction::Append) => {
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
