//! The ways to a Karmada member cluster: its files, its context, its estimator, or the control plane's proxy.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::sync::OnceCell;
use tracing::warn;

use super::estimator::{EstimatorPool, EstimatorSettings};
use super::files::{Files, Wanted};
use crate::client::{Api, Connection, Section, Url};
use crate::error::usage;
use crate::model::Text;
use crate::model::words::some_of;
use crate::plan::{Estimators, Roster, Route};

const ESTIMATOR_FLAG: &str = "--estimator";

/// The member flags.
#[derive(Clone, Default)]
pub struct MemberSources {
    pub files: Vec<(Text, PathBuf)>,
    pub contexts: Vec<(Text, String)>,
    pub estimators: EstimatorSettings,
    pub timeout: Option<Duration>,
}

impl MemberSources {
    pub fn estimators(&self) -> Estimators {
        let (files, contexts) = (self.files.iter().map(|it| it.0), self.contexts.iter().map(|it| it.0));
        Estimators {
            named: self.estimators.addresses.iter().map(|it| it.0).collect(),
            for_all: self.estimators.for_all,
            read_directly: files.chain(contexts).collect(),
        }
    }

    pub fn route_to(&self, member: Text) -> Route {
        if self.estimators().counts_stuck_in(member) {
            Route::Estimator
        } else if self.files.iter().any(|(name, _)| *name == member) {
            Route::File
        } else if self.contexts.iter().any(|(name, _)| *name == member) {
            Route::Context
        } else {
            Route::Proxy
        }
    }

    /// Each member that a flag names, with that flag.
    pub fn named(&self) -> impl Iterator<Item = (Text, &'static str)> {
        let files = self.files.iter().map(|(member, _)| (*member, "--member-file"));
        let contexts = self.contexts.iter().map(|(member, _)| (*member, "--member-context"));
        files.chain(contexts).chain(self.estimators.addresses.iter().map(|(member, _)| (*member, ESTIMATOR_FLAG)))
    }

    /// A misspelt name would silently leave its member to another route.
    pub fn warn_of_strangers(&self, roster: &Roster) {
        let names = roster.names();
        for (member, flag) in self.named().filter(|(member, _)| !roster.used.contains_key(member)) {
            let nearest = names.iter().min_by_key(|name| strsim::damerau_levenshtein(name, &member));
            let ending = match nearest {
                // Any Cluster's estimator may be asked for room.
                Some(name) if *name == member && flag == ESTIMATOR_FLAG => continue,
                Some(name) if *name == member => ", although there is such a Cluster".to_owned(),
                Some(name) => format!("; the nearest name is {name}"),
                None => String::new(),
            };
            warn!("{flag}: no binding in scope uses a member named {member}{ending}");
        }
    }

    /// Those that the route to this member needs.
    pub fn only(&self, member: Text) -> Self {
        let mut own = self.clone();
        own.files.retain(|(name, _)| *name == member);
        own.contexts.retain(|(name, _)| *name == member);
        if self.route_to(member) != Route::Estimator {
            own.estimators = EstimatorSettings::default();
        }
        own
    }

    /// What counts with `-f`.
    pub fn only_files(&self) -> Self {
        Self { files: self.files.clone(), ..Self::default() }
    }

    pub fn check_contexts(&self, connection: &Connection) -> Result<()> {
        let known = if self.contexts.is_empty() { Vec::new() } else { connection.names(Section::Contexts)? };
        match self.contexts.iter().find(|(_, context)| !known.contains(context)) {
            Some((_, context)) => Err(usage(format!(
                "--member-context: the kubeconfig has no context {context:?}; it has {}",
                some_of(known, 10)
            ))),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
pub struct Members {
    files: BTreeMap<Text, Files>,
    /// Connected on first use, so that no credential plugin runs for a member that is not read.
    contexts: BTreeMap<Text, (Connection, OnceCell<Result<Api, String>>)>,
    pub estimators: Estimators,
    pub pool: EstimatorPool,
    timeout: Option<Duration>,
}

impl Members {
    pub fn load(sources: &MemberSources, connection: &Connection, wanted: &Wanted) -> Result<Self> {
        let (estimators, timeout) = (sources.estimators(), sources.timeout);
        let pool =
            EstimatorPool::new(&sources.estimators, timeout.into_iter().chain(connection.request_timeout).min())?;
        let mut members = Self { estimators, pool, timeout, ..Self::default() };
        for (member, context) in &sources.contexts {
            members.contexts.insert(*member, (connection.in_context(context), OnceCell::new()));
        }
        let mut paths: BTreeMap<Text, Vec<PathBuf>> = BTreeMap::new();
        for (member, path) in &sources.files {
            paths.entry(*member).or_default().push(path.clone());
        }
        for (member, paths) in paths {
            members.files.insert(member, Files::load(&paths, wanted)?);
        }
        Ok(members)
    }

    pub fn files(&self, member: Text) -> Option<&Files> {
        self.files.get(&member)
    }

    pub async fn connect(&self, member: Text, control_plane: &Api) -> Result<Api> {
        let api = match self.contexts.get(&member) {
            Some((connection, api)) => {
                let connect = || async { connection.connect().await.map_err(|error| format!("{error:#}")) };
                api.get_or_init(connect).await.clone().map_err(|why| anyhow!(why))?
            }
            None => control_plane.behind(
                Url::group("cluster.karmada.io", "v1alpha1").segment("clusters").segment(&member).segment("proxy"),
            ),
        };
        Ok(api.answering_within(self.timeout))
    }
}
