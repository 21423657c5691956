//! Objects in: from a cluster, from files or from a snapshot, behind one interface.

pub mod cluster;
pub mod documents;
mod estimator;
pub mod files;
pub mod folders;
pub mod input;
pub mod json;
pub mod list;
mod members;
pub mod overlay;
pub mod plans;
mod prometheus;
pub mod protobuf;
mod recall;
pub mod salvage;
pub mod saved;
mod slips;

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, future, stream};
use serde_json::Value;

pub use self::estimator::EstimatorSettings;
use self::files::Files;
pub use self::members::{MemberSources, Members};
pub use self::recall::Recall;
use crate::client::{Api, Failure, clock};
use crate::model::estimate::ESTIMATE;
use crate::model::{Kind, Text, Time};
use crate::plan::{Attempt, Declaration, Estimation, Estimators, Listing, Query, Reads};

const READS_AT_ONCE_PER_CLUSTER: usize = 6;

pub enum Origin {
    Cluster(Api),
    Files(Files),
}

pub struct Source {
    pub origin: Origin,
    pub members: Members,
    /// The time to ask Prometheus about, if not the present.
    pub now: Option<Time>,
    /// Never in a run that writes, whose later rounds must see what has changed.
    pub recall: Option<Recall>,
}

/// The server lacks a kind that the pass cannot do without.
#[derive(Debug)]
pub struct Unserved(pub &'static Kind);

impl fmt::Display for Unserved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this cluster does not serve {}", self.0.resource())?;
        match self.0.platform {
            "" => Ok(()),
            platform => write!(f, ": {platform} is not installed here"),
        }
    }
}

impl std::error::Error for Unserved {}

impl Source {
    pub fn api(&self) -> Option<&Api> {
        match &self.origin {
            Origin::Cluster(api) => Some(api),
            Origin::Files(_) => None,
        }
    }

    pub fn saved(&self) -> Option<&saved::Header> {
        match &self.origin {
            Origin::Cluster(_) => None,
            Origin::Files(files) => files.snapshot.as_ref(),
        }
    }

    /// The header of the snapshot that this member's objects come from, if they come from one.
    pub fn saved_for(&self, member: Text) -> Option<&saved::Header> {
        self.members.files(member).map_or(self.saved(), |files| files.snapshot.as_ref())
    }

    /// Names the cluster that is read or, in a replay, was read.
    pub fn cluster_digest(&self) -> Option<Text> {
        match self.api() {
            Some(api) => api.cluster_digest().map(Text::from),
            None => self.saved()?.cluster,
        }
    }

    /// Those of the flags or, in a replay, those that were asked when the snapshot was saved.
    pub fn estimators(&self) -> Estimators {
        let Some(header) = self.saved() else { return self.members.estimators.clone() };
        let mut saved = header.estimators.clone();
        saved.read_directly.extend(&self.members.estimators.read_directly);
        saved
    }

    /// Answers reads side by side. A member that fails is unavailable; any other failure is an error.
    pub async fn answer(&self, declared: &Declaration, reads: &Reads) -> Result<Vec<(Query, Listing)>> {
        let mut by_cluster: BTreeMap<Text, Vec<Query>> = BTreeMap::new();
        for query in &reads.queries {
            by_cluster.entry(query.member).or_default().push(*query);
        }
        let clusters = by_cluster.into_iter().map(|(member, queries)| async move {
            // In order, so that of several failures the same one is always reported.
            let answers = stream::iter(&queries)
                .map(|query| self.answer_one(declared, query, reads))
                .buffered(READS_AT_ONCE_PER_CLUSTER);
            let listings = match answers.try_collect::<Vec<Listing>>().await {
                Err(error) if !member.is_empty() && self.saved().is_none() => {
                    vec![Listing::Unavailable(format!("{error:#}")); queries.len()]
                }
                other => other?,
            };
            anyhow::Ok(queries.into_iter().zip(listings))
        });
        Ok(future::try_join_all(clusters).await?.into_iter().flatten().collect())
    }

    async fn answer_one(&self, declared: &Declaration, query: &Query, reads: &Reads) -> Result<Listing> {
        let attempt = Attempt::read(query);
        let verb = attempt.verb;
        let access = declared
            .find(attempt)
            .with_context(|| format!("bug: the pass did not declare that it may {verb} {query}"))?;
        if let Some((api, probe)) = self.api().zip(reads.probes.iter().find(|probe| probe.read() == *query)) {
            return Ok(prometheus::answer(api, declared, probe, self.now.unwrap_or_else(clock)).await);
        }
        if let Some(estimation) = reads.estimations.get(query).filter(|_| self.api().is_some()) {
            return self.members.pool.answer(query, estimation).await;
        }
        let listing = match self.place_of(query).await? {
            Place::Server(api) => match self.ask_server(&api, query, reads).await {
                Err(failure) if access.dispensable && failure.code() == Some(403) => Listing::Forbidden,
                Err(failure) if access.may_be_down && failure.code() == Some(503) => Listing::Unserved,
                answer => answer.map_err(|failure| api.explain(&failure, &format!("{verb} {query}"), access.hint))?,
            },
            Place::Shelf(files, member) => match &files.snapshot {
                Some(header) => match header.recorded(&Query { member, ..*query }) {
                    // The pass warns of a lacking answer for the room, as of a failed one.
                    Some(Listing::NotSaved) if matches!(reads.estimations.get(query), Some(Estimation::Room(_))) => {
                        Listing::of(query.kind, [])
                    }
                    // A member's own file was saved by another pass, so no later rule can excuse it.
                    Some(Listing::NotSaved) if member != query.member => {
                        return Err(header.refusal(&query.to_string(), None));
                    }
                    Some(Listing::Forbidden) if !access.dispensable => {
                        anyhow::bail!(
                            "the snapshot does not hold {query}: whoever saved it was forbidden to list them"
                        );
                    }
                    Some(listing) => listing,
                    None => files.answer(member, query)?,
                },
                None => files.answer(member, query)?,
            },
        };
        if matches!(listing, Listing::Unserved) && !access.optional {
            return Err(Unserved(query.kind).into());
        }
        Ok(listing)
    }

    async fn ask_server(&self, api: &Api, query: &Query, reads: &Reads) -> Result<Listing, Failure> {
        let read = async |query: &Query| cluster::answer(api, query, reads).await;
        match &self.recall {
            // `explain` may be asked about an object that no decision needs.
            Some(recall) => recall.answer(query, reads, read).await,
            None => {
                let mut listing = read(query).await?;
                reads.sift(&mut listing);
                Ok(listing)
            }
        }
    }

    /// The major and minor version of the server, or of the one that a snapshot was saved from.
    pub async fn server_version(&self) -> Option<Text> {
        match self.api() {
            Some(api) => cluster::version(api).await,
            None => self.saved()?.server_version,
        }
    }

    /// One object before it is reduced, from the cluster that `query` reads.
    pub async fn fetch(&self, query: &Query, namespace: Text, name: Text) -> Result<Option<Value>> {
        match self.place_of(query).await? {
            Place::Server(api) => {
                let found = cluster::fetch(&api, query.kind, namespace, &name, query.name_to_get().is_none()).await;
                found.map_err(|failure| api.explain(&failure, &format!("read {} {name}", query.kind.resource()), None))
            }
            Place::Shelf(files, member) => Ok(files.fetch(member, query.kind, namespace, name)),
        }
    }

    async fn place_of(&self, query: &Query) -> Result<Place<'_>> {
        let member = query.member;
        // A member's own files hold none of its estimator's answers.
        if let Some(files) = self.members.files(member).filter(|_| *query.kind != *ESTIMATE) {
            return Ok(Place::Shelf(files, Text::default()));
        }
        match &self.origin {
            Origin::Cluster(api) if member.is_empty() => Ok(Place::Server(api.clone())),
            Origin::Cluster(api) => self.members.connect(member, api).await.map(Place::Server),
            Origin::Files(files) if member.is_empty() || files.snapshot.is_some() => Ok(Place::Shelf(files, member)),
            Origin::Files(_) => anyhow::bail!("with -f only files count, and no --member-file {member}=FILE was given"),
        }
    }
}

enum Place<'a> {
    Server(Api),
    Shelf(&'a Files, Text),
}
