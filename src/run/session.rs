//! Opens what a run reads from, and reads it in the stages that a pass asks for.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::Result;
use tracing::{debug, warn};

use super::Flags;
use crate::client::clock;
use crate::model::{Handle, Text, Time};
use crate::plan::{
    Access, Consequences, Declaration, Imagined, Listing, Mode, Outline, Provenance, Query, Reach, Reader, Reads,
    Scope, Snapshot, Subjects,
};
use crate::report::{output, progress};
use crate::scheduling::budget_status;
use crate::source::files::{Files, Wanted};
use crate::source::overlay::{self, Overlay};
use crate::source::saved::Gaps;
use crate::source::{MemberSources, Members, Origin, Source, saved};

pub struct Session {
    pub source: Source,
    pub scope: Scope,
    pub flags: Flags,
    member_sources: MemberSources,
    overlay: Option<Overlay>,
}

impl Session {
    /// Blocks while it reads files.
    pub async fn open(flags: Flags, command: &str, declared: Vec<Access>, sources: &MemberSources) -> Result<Self> {
        let connection = flags.connection.settings()?;
        sources.check_contexts(&connection)?;
        let api = if flags.files.is_empty() { Some(connection.connect().await?) } else { None };
        let home: Text = flags
            .namespaces
            .namespace
            .unwrap_or_else(|| api.as_ref().map_or("default", |api| api.default_namespace()).into());

        let _progress = progress::start("Reading files", None);
        let mut all = Wanted::by(declared.iter(), home);
        let mut of_members = Wanted::by(declared.iter().filter(|access| access.reach == Reach::Members), home);
        let mut overlay = match flags.mode() {
            Mode::WhatIf => Some(Overlay::load(&flags.with, &flags.without, &all)?),
            Mode::DryRun | Mode::ServerDryRun | Mode::Apply => None,
        };
        all.whole = overlay.as_ref().map(Overlay::names).unwrap_or_default();
        of_members.whole.clone_from(&all.whole);
        let usable = if api.is_some() { sources.clone() } else { sources.only_files() };
        let members = Members::load(&usable, &connection, &of_members)?;
        let origin = match api {
            Some(api) => Origin::Cluster(api),
            None => Origin::Files(Files::load(&flags.files, &all)?),
        };
        let source = Source { origin, members, now: flags.now, recall: None };

        let saved = source.saved();
        let default_namespace =
            if source.api().is_some() { Some(home) } else { saved.and_then(|header| header.scope.namespace) };
        let saved_selector =
            saved.filter(|header| header.pass == command).map(|header| header.scope.selector).unwrap_or_default();
        let selector = flags.selector.clone().map_or_else(|| saved_selector.parse(), Ok)?;
        let scope = Scope { namespace: flags.namespaces.or(default_namespace), selector, focus: None };
        if let Some(overlay) = &mut overlay {
            overlay.place(|kind, name| match &source.origin {
                Origin::Files(files) => scope.namespace.or_else(|| files.namespace_of(kind, name)).unwrap_or(home),
                Origin::Cluster(_) => home,
            });
        }
        Ok(Self { source, scope, flags, member_sources: sources.clone(), overlay })
    }

    /// The time to judge at. Ask before reading, and only once for each plan.
    pub fn now(&self) -> Time {
        self.flags.now.or_else(|| self.source.saved()?.now).unwrap_or_else(clock)
    }

    pub fn provenance(&self, outline: &Outline, rule_flags: Vec<String>) -> Provenance {
        Provenance {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            flags: rule_flags,
            scope: Subjects {
                namespace: self.scope.namespace.filter(|_| outline.is_namespaced),
                selector: self.scope.selector.text,
            },
            what_if: self.overlay.is_some(),
            cluster: self.source.cluster_digest(),
        }
    }

    pub fn declaration(&self, reader: &dyn Reader) -> Declaration {
        Declaration { entries: reader.access(), scope: self.scope.namespace }
    }

    pub async fn read(&self, reader: &dyn Reader, scope: &Scope) -> Result<Snapshot> {
        // A snapshot or an overlay may raise questions about any object.
        let may_sieve = self.flags.save_snapshot.is_none() && self.overlay.is_none();
        let declared = self.declaration(reader);
        let answer = async |mut reads: Reads| {
            if !may_sieve {
                reads.keep_everything();
            }
            self.source.answer(&declared, &reads).await
        };
        self.in_stages(reader, scope, Imagined::default(), answer).await
    }

    /// What would have been read under the overlay, if there is one. It starts from `real`, so
    /// that nothing but the overlay differs, and adds to it what only the overlay made necessary.
    async fn imagine(&self, reader: &dyn Reader, now: Time, real: &mut Snapshot) -> Result<Option<Snapshot>> {
        let Some(overlay) = &self.overlay else { return Ok(None) };
        let declared = self.declaration(reader);
        let given = Imagined { given: overlay.given(), ..Imagined::default() };
        // Merging fetches each object, so it is done once.
        let mut edited: BTreeMap<Query, Listing> = BTreeMap::new();
        let mut imagine = async |imagined: Imagined, consequences: &Consequences| {
            let answer = async |mut reads: Reads| {
                let queries = BTreeSet::from_iter(reads.queries.iter().copied());
                reads.queries.retain(|query| real.answer(query).is_none());
                reads.keep_everything();
                real.extend(self.source.answer(&declared, &reads).await?);
                let mut answers = Vec::new();
                for (query, listing) in real.answers().filter(|(query, _)| queries.contains(query)) {
                    let listing = match edited.entry(*query) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => {
                            new.insert(overlay.apply(&self.source, &declared, now, query, listing).await?)
                        }
                    };
                    answers.push((*query, overlay::followed_by(consequences, query, listing)?));
                }
                Ok(answers)
            };
            let mut snapshot = self.in_stages(reader, &self.scope, imagined, answer).await?;
            let lacking = snapshot.answers().map(|(query, _)| *query).filter(|query| real.lacks(query));
            snapshot.imagined.lacking = lacking.collect();
            real.fields.extend(&snapshot.fields);
            anyhow::Ok(snapshot)
        };
        let imagined = imagine(given, &Consequences::default()).await?;
        let consequences = reader.consequences(&imagined, now)?;
        consequences.warnings.iter().for_each(|warning| warn!("{warning}"));
        if consequences.made.is_empty() && consequences.gone.is_empty() {
            return Ok(Some(imagined));
        }
        let made = consequences.made.iter().map(Handle::key).collect();
        imagine(Imagined { made, ..imagined.imagined }, &consequences).await.map(Some)
    }

    async fn in_stages(
        &self,
        reader: &dyn Reader,
        scope: &Scope,
        imagined: Imagined,
        mut answer: impl AsyncFnMut(Reads) -> Result<Vec<(Query, Listing)>>,
    ) -> Result<Snapshot> {
        let (mut snapshot, started) = (Snapshot::new(imagined, self.source.estimators()), Instant::now());
        let _progress = progress::start("Reading", None);
        loop {
            let mut reads = reader.reads(&snapshot, scope)?;
            reads.queries.retain(|query| snapshot.answer(query).is_none());
            snapshot.fields.extend(&reads.fields);
            if reads.queries.is_empty() {
                budget_status::complete(&mut snapshot);
                if reads.server_version {
                    snapshot.server_version = self.source.server_version().await;
                }
                let objects: usize = snapshot.by_kind().map(|(_, _, objects)| objects.len()).sum();
                debug!("read {objects} objects in {} ms", started.elapsed().as_millis());
                return Ok(snapshot);
            }
            snapshot.extend(answer(reads).await?);
        }
    }

    pub fn warn_of_idle_edits(&self) {
        self.overlay.iter().for_each(Overlay::warn_of_idle_edits);
    }

    /// Reads what the flags call for: the real objects, and those under the overlay if there is one.
    /// Saves the snapshot, if asked to, before anything is decided.
    pub async fn gather(&self, reader: &dyn Reader, now: Time) -> Result<(Snapshot, Option<Snapshot>)> {
        let mut real = self.read(reader, &self.scope).await?;
        let (declared, header_of) = (self.declaration(reader), |member: Text| self.source.saved_for(member));
        let gaps = Gaps::of(&real, header_of);
        // Objects from another file may call for reads that the snapshot's own did not.
        let is_mixed = matches!(&self.source.origin, Origin::Files(files) if files.are_several());
        let pass = reader.name();
        gaps.check(pass, &declared, |header| !is_mixed && header.was_saved_by(pass, &self.scope, &declared))?;
        let imagined = self.imagine(reader, now, &mut real).await?;
        if imagined.is_some() {
            // What only the overlay calls for is a new flag's want.
            Gaps::of(&real, header_of).beyond(&gaps, &declared).check(pass, &declared, |_| false)?;
        }
        gaps.warn(&real);
        if let Some(roster) = reader.roster(imagined.as_ref().unwrap_or(&real), &self.scope) {
            self.member_sources.warn_of_strangers(&roster);
        }
        if let Some(path) = &self.flags.save_snapshot {
            let cluster = self.source.cluster_digest();
            output::to_file(path, false, |out| saved::write(out, pass, &self.scope, now, cluster, &real, &gaps))?;
        }
        Ok((real, imagined))
    }
}
