//! Object metadata, and the small shapes that many kinds repeat.

use compact_str::CompactString;

use super::annotations::Annotations;
use super::{Labels, List, Shared, Text, Time, objects, slim};

/// Marks an object of which some fields could not be read, and says why. As an annotation, it costs other
/// objects nothing, and survives in a snapshot.
pub const FLAW_ANNOTATION: &str = "kubectl-sched/unreadable";

slim! {
    pub struct Meta {
        name: CompactString,
        namespace: Text,
        uid: Box<str>,
        resource_version: CompactString,
        generation: i64,
        creation_timestamp: Option<Time>,
        deletion_timestamp: Option<Time>,
        /// Shared, which takes half the room.
        deletion_grace_period_seconds: Option<Shared<i64>>,
        labels: Labels,
        annotations: Annotations,
        owner_references: List<Owner>,
        finalizers: List<Text> = detail,
    }

    pub struct Owner {
        api_version: Text,
        kind: Text,
        name: Text,
        uid: Text,
        controller: bool,
    }

    /// An object of which only the metadata matters.
    pub struct Bare {
        metadata: Meta,
    }

    pub struct Named {
        name: Text,
    }

    /// A block whose presence matters and whose content does not.
    pub struct Present {}
}

objects!(Bare);

impl Owner {
    /// By UID. Hand-written manifests have none, and then the name stands in.
    pub fn refers_to(&self, meta: &Meta) -> bool {
        *self.uid == *meta.uid && (!self.uid.is_empty() || *self.name == *meta.name)
    }
}

impl Meta {
    pub fn is_deleting(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    /// Why some of the object's fields are missing.
    pub fn flaw(&self) -> Option<&str> {
        self.annotations.get(FLAW_ANNOTATION)
    }

    pub fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }

    /// Sorts by namespace, then name.
    pub fn place(&self) -> (&str, &str) {
        (&self.namespace, &self.name)
    }

    /// Sorts oldest first, then by name. An undated object is the oldest.
    pub fn age_order(&self) -> (Option<Time>, &str) {
        (self.creation_timestamp, &self.name)
    }

    /// `namespace/name`, or the name of a cluster-scoped object.
    pub fn path(&self) -> String {
        match self.place() {
            ("", name) => name.to_owned(),
            (namespace, name) => format!("{namespace}/{name}"),
        }
    }
}
