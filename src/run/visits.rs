//! For `check`: tries each member cluster by the route that a pass would take.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use futures::{StreamExt, stream};
use tracing::warn;

use crate::client::{Api, Connection, Request, Url};
use crate::model::{Shared, Text};
use crate::plan::{Access, Attempt, Declaration, Estimation, Query, Reader, Route, Scope, Snapshot, Visit};
use crate::source::files::Wanted;
use crate::source::{MemberSources, Members, Origin, Source};

const VISITS_AT_ONCE: usize = 32;

pub struct Visitor<'a> {
    pub reader: &'a dyn Reader,
    pub api: &'a Api,
    pub connection: &'a Connection,
    pub sources: &'a MemberSources,
    pub scope: &'a Scope,
}

impl Visitor<'_> {
    /// By name. `None` for a pass without members.
    pub async fn visit_all(&self) -> Option<Vec<Visit>> {
        let mut snapshot = Snapshot::default();
        self.reader.roster(&snapshot, self.scope)?;
        let read = self.read_control_plane(&mut snapshot).await;
        let roster = self.reader.roster(&snapshot, self.scope)?;
        match read {
            Ok(()) => self.sources.warn_of_strangers(&roster),
            Err(error) => warn!("there may be more members than are listed: {error:#}"),
        }
        let mut names = roster.names();
        names.extend(self.sources.named().map(|(member, _)| member));
        Some(
            stream::iter(names)
                .map(|member| self.visit(member, roster.used.get(&member)))
                .buffered(VISITS_AT_ONCE)
                .collect()
                .await,
        )
    }

    async fn read_control_plane(&self, snapshot: &mut Snapshot) -> Result<()> {
        let source =
            Source { origin: Origin::Cluster(self.api.clone()), members: Members::default(), now: None, recall: None };
        let declared = Declaration { entries: self.reader.access(), scope: self.scope.namespace };
        loop {
            let mut reads = self.reader.reads(snapshot, self.scope)?;
            // What only a flag calls for names no member.
            let is_basic =
                |query: &Query| declared.find(Attempt::read(query)).is_some_and(|it| it.depends_on.is_none());
            reads
                .queries
                .retain(|query| query.member.is_empty() && is_basic(query) && snapshot.answer(query).is_none());
            if reads.queries.is_empty() {
                return Ok(());
            }
            snapshot.extend(source.answer(&declared, &reads).await?);
        }
    }

    async fn visit(&self, name: Text, namespaces: Option<&BTreeSet<Text>>) -> Visit {
        let route = self.sources.route_to(name);
        let error = self.try_route(name, route, namespaces).await.err().map(|error| format!("{error:#}"));
        Visit { name, route, reachable: error.is_none(), error }
    }

    async fn try_route(&self, member: Text, route: Route, namespaces: Option<&BTreeSet<Text>>) -> Result<()> {
        let mut declared = self.reader.access();
        declared.retain(Access::is_granted_by_members);
        let wanted = Wanted::by(declared.iter(), self.api.default_namespace().into());
        // Each by itself, so that one member's bad file says nothing of the others.
        let members = Members::load(&self.sources.only(member), self.connection, &wanted)?;
        match route {
            Route::File => Ok(()),
            Route::Estimator => {
                // The one question that needs no Deployment.
                let room = Estimation::Room(Some(Shared::default()));
                members.pool.ask(member, &room).await.map(drop).map_err(|error| anyhow!(error.words))
            }
            Route::Context | Route::Proxy => {
                let api = members.connect(member, self.api).await?;
                let lists = |access: &Access| match namespaces.filter(|namespaces| !namespaces.is_empty()) {
                    Some(namespaces) => Query::all(access.kind).across(namespaces),
                    None => vec![self.scope.list(access.kind)],
                };
                for query in declared.iter().flat_map(lists) {
                    list_one(&api, query).await?;
                }
                Ok(())
            }
        }
    }
}

async fn list_one(api: &Api, query: Query) -> Result<()> {
    let url = Url::collection(query.kind, &query.namespace.unwrap_or_default()).param("limit", "1");
    api.call(&Request::get(url)).await.map(drop).map_err(|failure| anyhow!("cannot list {query}: {failure}"))
}
