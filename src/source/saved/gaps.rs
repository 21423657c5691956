//! What a replay wants and its snapshot lacks. A later rule's wants count as unset or empty, with a
//! warning. Those of another command line are refused, because an empty list would be a lie.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::json;
use tracing::warn;

use super::{Header, migrate};
use crate::model::fields::annotation_key;
use crate::model::words::some_of;
use crate::model::{AnyObject, Field, Text};
use crate::plan::{Access, Attempt, Declaration, Listing, Query, Snapshot};

const MOST_PATHS_NAMED: usize = 8;

#[derive(Default)]
pub struct Gaps<'a> {
    reads: BTreeMap<Query, &'a Header>,
    fields: BTreeMap<Field, &'a Header>,
    /// Those of `fields` that the pass requested.
    requested: BTreeSet<Field>,
    /// Lacking too, but filled in, or of no use to this pass.
    spared: BTreeSet<Field>,
}

impl<'a> Gaps<'a> {
    /// `header_of` gives the snapshot, if any, that a member's objects came from.
    pub fn of(snapshot: &Snapshot, header_of: impl Fn(Text) -> Option<&'a Header>) -> Self {
        let mut gaps = Self::default();
        for (query, _) in snapshot.answers().filter(|(_, listing)| matches!(listing, Listing::NotSaved)) {
            gaps.reads.extend(header_of(query.member).map(|header| (*query, header)));
        }
        for (member, kind, objects) in snapshot.by_kind() {
            let Some(header) = header_of(member) else { continue };
            let always = kind.kept_paths(&BTreeSet::new());
            for path in kind.kept_paths(&snapshot.fields).difference(&header.kept_paths(kind)) {
                let is_requested = !always.contains(path);
                let is_harmless = if is_requested { shows(objects, path) } else { objects.is_empty() };
                if is_harmless {
                    continue;
                }
                if kind.can_spare(path, &snapshot.fields) || migrate::fills_in(kind, path) {
                    gaps.spared.insert(kind.field(path));
                    continue;
                }
                gaps.fields.insert(kind.field(path), header);
                if is_requested {
                    gaps.requested.insert(kind.field(path));
                }
            }
        }
        gaps
    }

    pub fn has_field(&self, field: Field) -> bool {
        self.fields.contains_key(&field) || self.spared.contains(&field)
    }

    /// Leaves only the gaps that `others` does not have, and that the pass would not speak of by itself.
    pub fn beyond(mut self, others: &Self, declared: &Declaration) -> Self {
        self.reads.retain(|query, _| !others.reads.contains_key(query) && !is_dispensable(query, declared));
        self.requested.retain(|field| !others.has_field(*field));
        self
    }

    /// Refuses the gaps that no later rule explains. `is_same_run` says whether a snapshot was saved by
    /// this very command line, as far as its header tells.
    pub fn check(&self, pass: &str, declared: &Declaration, is_same_run: impl Fn(&Header) -> bool) -> Result<()> {
        for (query, header) in &self.reads {
            let is_older = |access: &Access| {
                access.is_new_to_snapshots || access.dispensable && header.knows_no_dispensable_reads()
            };
            if header.pass == pass && declared.find(Attempt::read(query)).is_some_and(is_older) {
                continue;
            }
            let flag = declared.allowing(Attempt::read(query)).find_map(|access| access.depends_on);
            if !is_same_run(header) {
                return Err(header.refusal(&describe_read(query), None));
            } else if flag.is_some() {
                return Err(header.refusal(&describe_read(query), flag));
            }
        }
        for (field, header) in &self.fields {
            if self.requested.contains(field) && !is_same_run(header) {
                return Err(
                    header.refusal(&format!("{} of {}", describe_path(&field.path), field.kind.resource()), None)
                );
            }
        }
        Ok(())
    }

    pub fn warn(&self, snapshot: &Snapshot) {
        let mut by_resource: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (field, header) in &self.fields {
            let top = outermost_lacking(&field.path, &header.kept_paths(field.kind));
            by_resource.entry(field.kind.resource()).or_default().insert(describe_path(top));
        }
        let mut all = Vec::new();
        for (resource, paths) in by_resource {
            let mut paths = Vec::from_iter(paths);
            paths.sort_by_key(|path| path.matches('.').count());
            all.push(format!("{} of {resource} (taken as unset)", some_of(paths, MOST_PATHS_NAMED)));
        }
        // A pass that asks again in its own namespace can do with that answer.
        let was_narrowed = |wide: &Query| snapshot.answers().any(|(narrow, _)| narrow != wide && wide.covers(narrow));
        let empty: Vec<String> = self.reads.keys().filter(|query| !was_narrowed(query)).map(describe_read).collect();
        if !empty.is_empty() {
            all.push(format!("{} (taken as empty)", empty.join(", ")));
        }
        if !all.is_empty() {
            warn!(
                "the snapshot is older than some rules, and lacks {}; save a new one for an exact answer",
                all.join("; ")
            );
        }
    }
}

fn is_dispensable(query: &Query, declared: &Declaration) -> bool {
    declared.find(Attempt::read(query)).is_some_and(|access| access.dispensable)
}

/// A snapshot may hold a field that it does not list: the first ones listed no requested field, and objects
/// that came from files have them all.
fn shows(objects: &[AnyObject], path: &str) -> bool {
    let pointer = format!("/{}", path.replace('.', "/"));
    annotation_key(path).is_none()
        && objects.first().is_none_or(|first| json!(first.as_ref()).pointer(&pointer).is_some())
}

/// `spec.a` for `spec.a.b.c`, if nothing under `spec.a` was kept.
fn outermost_lacking<'p>(path: &'p str, kept: &BTreeSet<String>) -> &'p str {
    if annotation_key(path).is_some() {
        return path;
    }
    let mut parents = path.match_indices('.').map(|(end, _)| &path[..end]);
    parents.find(|parent| !kept.iter().any(|other| other.starts_with(&format!("{parent}.")))).unwrap_or(path)
}

fn describe_path(path: &str) -> String {
    annotation_key(path).map_or(path.to_owned(), |key| format!("the annotation {key}"))
}

fn describe_read(query: &Query) -> String {
    if query.member.is_empty() { query.to_string() } else { format!("{query} of member {}", query.member) }
}
