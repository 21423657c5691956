//! The candidates that depend on the kubeconfig, the cluster or the files.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{Arg, ArgMatches, Command, CommandFactory, FromArgMatches};
use clap_complete::engine::{ArgValueCompleter, CompletionCandidate};

use crate::apply::Stop;
use crate::client::{Connection, Section, Url};
use crate::cmd::words::parse_leniently;
use crate::cmd::{Cli, execute, explain};
use crate::model::node::{NAMESPACE, NODE};
use crate::model::pod::POD;
use crate::model::workload::WORKLOADS;
use crate::model::{Bare, Kept, Kind, Meta, Text, Typed};
use crate::ops::spread::WORKLOAD_KINDS;
use crate::run::connection::ConnectionFlags;
use crate::source::list::{self, Encoding};
use crate::source::{folders, input};

const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
enum Offer {
    Entries(Section),
    Namespaces,
    Names(&'static Kind),
    /// As `KIND/NAME`.
    Objects(fn() -> Vec<&'static Kind>),
}

fn offer_for(subcommand: &str, id: &str) -> Option<Offer> {
    Some(match (subcommand, id) {
        (_, "context") => Offer::Entries(Section::Contexts),
        (_, "cluster") => Offer::Entries(Section::Clusters),
        (_, "user") => Offer::Entries(Section::Users),
        (_, "namespace" | "exclude_namespace" | "garden_namespace" | "lease_namespace") => Offer::Namespaces,
        (_, "drain") => Offer::Names(&NODE),
        ("explain", "objects") | (_, "without") => Offer::Objects(explain::kinds),
        ("spread", "workloads") => Offer::Objects(|| WORKLOAD_KINDS.map(Typed::kind).into()),
        ("capacity", "object") => {
            Offer::Objects(|| WORKLOADS.map(Typed::kind).into_iter().chain([POD.kind()]).collect())
        }
        _ => return None,
    })
}

/// The command line's definition, able to complete names where the words before the cursor point.
/// Nothing is read until such a name is asked for.
pub fn command(before: &[OsString]) -> Command {
    let line = Arc::new(Line::of(before));
    Cli::command().mut_subcommands(|subcommand| {
        let name = subcommand.get_name().to_owned();
        subcommand.mut_args(|arg: Arg| {
            let Some(offer) = offer_for(&name, arg.get_id().as_str()) else { return arg };
            let line = line.clone();
            arg.add(ArgValueCompleter::new(move |current: &OsStr| {
                let current = current.to_string_lossy();
                let all = line.candidates(offer, &current).unwrap_or_default().into_iter();
                all.filter(|it| it.starts_with(&*current) && it.chars().all(is_plain))
                    .map(CompletionCandidate::new)
                    .collect()
            }))
        })
    })
}

/// A shell puts a candidate on the command line as it is.
fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || "-_./:@+=".contains(character)
}

/// What has been typed so far.
#[derive(Default)]
struct Line {
    connection: Connection,
    files: Vec<PathBuf>,
    namespace: Option<Text>,
    all_namespaces: bool,
}

impl Line {
    fn of(words: &[OsString]) -> Self {
        let parsed = parse_leniently(&Cli::command(), words);
        let Some((_, given)) = parsed.and_then(|mut matches| matches.remove_subcommand()) else {
            return Self::default();
        };
        let connects = given.ids().any(|id| id == "disable_compression");
        let flags = connects.then(|| ConnectionFlags::from_arg_matches(&given).ok()).flatten();
        Self {
            connection: flags.and_then(|flags| flags.settings().ok()).unwrap_or_default(),
            files: values_of(&given, "files"),
            namespace: values_of(&given, "namespace").pop(),
            all_namespaces: values_of(&given, "all_namespaces").contains(&true),
        }
    }

    fn candidates(&self, offer: Offer, current: &str) -> Result<BTreeSet<String>> {
        match (offer, current.split_once('/')) {
            (Offer::Entries(section), _) => Ok(self.connection.names(section)?.into_iter().collect()),
            (Offer::Namespaces, _) if !self.files.is_empty() => {
                self.in_files(|_, meta| Some(meta.namespace.to_string()).filter(|name| !name.is_empty()))
            }
            (Offer::Namespaces, _) => self.names(&NAMESPACE),
            (Offer::Names(kind), _) => self.names(kind),
            (Offer::Objects(kinds), None) => Ok(kinds().iter().map(|kind| kind.name.to_lowercase() + "/").collect()),
            (Offer::Objects(kinds), Some((word, _))) => {
                let names = kinds().into_iter().find(|kind| kind.answers_to(word)).map(|kind| self.names(kind));
                Ok(names.transpose()?.into_iter().flatten().map(|name| format!("{word}/{name}")).collect())
            }
        }
    }

    fn names(&self, kind: &'static Kind) -> Result<BTreeSet<String>> {
        let is_everywhere = self.all_namespaces || !kind.namespaced;
        if !self.files.is_empty() {
            let is_in_scope = |meta: &Meta| {
                is_everywhere || meta.namespace.is_empty() || self.namespace.is_none_or(|own| own == meta.namespace)
            };
            return self.in_files(|name, meta| (name == kind.name && is_in_scope(meta)).then(|| meta.name.to_string()));
        }
        let ask = async {
            let api = self.connection.connect().await?;
            let namespace = self.namespace.unwrap_or_else(|| api.default_namespace().into());
            let url = Url::collection(kind, if is_everywhere { "" } else { &namespace });
            let found = list::read(&api, kind, &url, Encoding::Metadata, None).await?;
            Ok(found.iter().map(|object| object.meta().name.to_string()).collect())
        };
        execute(async {
            let stop = Stop::on_signals()?;
            let _deadline = stop.after(Some(PATIENCE));
            stop.race(ask).await?
        })
    }

    /// With `-f`, no cluster is contacted. Standard input is the terminal's.
    fn in_files(&self, pick: impl Fn(&str, &Meta) -> Option<String>) -> Result<BTreeSet<String>> {
        let paths = Vec::from_iter(self.files.iter().filter(|path| !input::is_stdin(path)).cloned());
        let mut names = BTreeSet::new();
        folders::each_object(&paths, |found, _| {
            let object = Kept::only(&[]).during(|| serde_json::from_str::<Bare>(found.json));
            names.extend(object.ok().and_then(|it| pick(found.kind, &it.metadata)));
            Ok(())
        })?;
        Ok(names)
    }
}

/// None for a flag that the subcommand does not have.
fn values_of<T: Clone + Send + Sync + 'static>(given: &ArgMatches, id: &str) -> Vec<T> {
    given.try_get_many::<T>(id).ok().flatten().into_iter().flatten().cloned().collect()
}
