//! The snapshot file: the slim objects that a pass read, which reads they answer, and which fields were kept.

mod first_fields;
mod gaps;
mod migrate;
mod write;

use std::collections::{BTreeMap, BTreeSet};

pub use self::gaps::Gaps;
pub use self::migrate::migrate;
pub use self::write::write;
use super::documents::Found;
use crate::error::hinted;
use crate::model::fields::annotation_path;
use crate::model::pod::POD;
use crate::model::{Keep, Kind, Text, Time, slim};
use crate::plan::{API_VERSION, Declaration, Estimators, Listing, Query, Scope};

slim! {
    pub struct Header {
        api_version: String,
        kind: String,
        pass: String,
        now: Option<Time>,
        scope: SavedScope,
        /// The digest of its certificate authority.
        cluster: Option<Text>,
        server_version: Option<Text>,
        estimators: Estimators,
        reads: Vec<Read>,
        /// The paths that were kept, by resource. The first snapshots have none: see [`first_fields`].
        fields: Option<BTreeMap<String, Vec<String>>>,
        /// The annotation keys that were kept of kinds whose rules may select by any.
        selected_annotations: Vec<Text>,
    }

    pub struct SavedScope {
        /// Absent for all namespaces.
        namespace: Option<Text>,
        selector: Text,
    }

    pub struct Read {
        member: Text,
        resource: String,
        namespace: Option<Text>,
        name: Option<Text>,
        label_selector: Text,
        /// The version and kind of a resource that the user named.
        resolved: Option<[Text; 2]>,
        unserved: bool,
        forbidden: bool,
        unavailable: Option<String>,
    }
}

pub fn is_snapshot(found: &Found<'_>) -> bool {
    (found.api_version, found.kind) == (API_VERSION, "Snapshot")
}

impl Header {
    /// The recorded answer; `None` where it is a list of objects.
    pub fn recorded(&self, query: &Query) -> Option<Listing> {
        let (resource, mut lacking) = (query.kind.resource(), Listing::NotSaved);
        for read in self.reads.iter().filter(|read| read.member == query.member) {
            if let Some(why) = &read.unavailable {
                // Its estimator may still have answered for the room.
                lacking = Listing::Unavailable(why.clone());
                continue;
            }
            let recorded = Query { namespace: read.namespace, name: read.name, labels: read.label_selector, ..*query };
            if read.resource != resource || !recorded.covers(query) {
                continue;
            }
            if !read.forbidden {
                return read.unserved.then_some(Listing::Unserved);
            }
            // A narrower read may have been allowed.
            lacking = Listing::Forbidden;
        }
        Some(lacking)
    }

    fn kept_paths(&self, kind: &Kind) -> BTreeSet<String> {
        let mut paths = match &self.fields {
            Some(fields) => fields.get(&kind.resource()).into_iter().flatten().cloned().collect(),
            None => first_fields::of(kind),
        };
        if matches!(kind.annotations, Keep::All) {
            paths.extend(self.selected_annotations.iter().map(|key| annotation_path(key)));
        }
        paths
    }

    /// Whether its pass could not have made them, whatever its flags. They came with this field.
    fn knows_no_dispensable_reads(&self) -> bool {
        !self.kept_paths(POD.kind()).contains("spec.restartPolicy")
    }

    /// Whether this pass saved it, on this scope or a wider one, and with no flag that it now lacks for a read.
    pub fn was_saved_by(&self, pass: &str, scope: &Scope, declared: &Declaration) -> bool {
        let is_declared = |read: &Read| declared.entries.iter().any(|access| access.kind.resource() == read.resource);
        self.pass == pass
            && (self.scope.namespace.is_none() || self.scope.namespace == scope.namespace)
            && (self.scope.selector.is_empty() || self.scope.selector == scope.selector.text)
            && self.reads.iter().all(is_declared)
    }

    /// `flag` is the one that calls for what is lacking.
    pub fn refusal(&self, lacking: &str, flag: Option<&str>) -> anyhow::Error {
        let scope = self.scope.namespace.map_or("-A".to_owned(), |namespace| format!("-n {namespace}"));
        let selector =
            if self.scope.selector.is_empty() { String::new() } else { format!(" -l '{}'", self.scope.selector) };
        let culprit = flag.map(|flag| format!(" (mind {flag})")).unwrap_or_default();
        hinted(
            format!("the snapshot does not hold {lacking}"),
            format!(
                "it was saved by `{} {scope}{selector}`: replay it with that run's subcommand and flags{culprit}, or save a new one with these",
                self.pass
            ),
        )
    }
}
