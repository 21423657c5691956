//! `--config`: a file of flags by pass. They join the command line as words, so clap judges them like any other.

mod file;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{ArgMatches, Command};
use tracing::warn;

use self::file::{Entry, read_sections};
use super::ignored::is_given;
use super::passes::UNATTENDED;
use super::words;
use crate::error::usage;
use crate::source::input;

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
    /// The program, the subcommand, and the rest.
    words: Vec<OsString>,
    /// By name.
    switched_off: Vec<String>,
    /// What was typed, and the definition to try the file's flags with. `None` without a file.
    typed: Option<(ArgMatches, Command)>,
    sections: BTreeMap<String, Vec<Entry>>,
}

impl Line {
    pub fn read(command: &Command, words: Vec<OsString>) -> Result<Self> {
        let (words, switched_off) = words::with_switches_set(command, words);
        let mut line = Self { words, switched_off, typed: None, sections: BTreeMap::new() };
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
            let mut command = command.clone();
            let sections = read_sections(&mut command, path);
            line.sections = sections.map_err(|error| usage(format!("--config {}: {error:#}", input::label(path))))?;
            line.typed = Some((typed, command));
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
        let Some((typed, _)) = &self.typed else { return };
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
        let checked = self.typed.as_ref()?.0.try_get_one::<String>("pass").ok().flatten().cloned();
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
        let (Some((typed, command)), Some((start, rest))) = (&self.typed, self.words.split_at_checked(2)) else {
            return self.words.clone();
        };
        let (mut command, mut added) = (command.clone(), BTreeMap::<&str, &[OsString]>::new());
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
