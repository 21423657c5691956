//! Object metadata, and the small shapes that many kinds repeat.

use std::num::NonZeroU64;
use std::ops::Deref;

use compact_str::{CompactString, ToCompactString};
use serde::{Deserialize, Serialize};

use super::annotations::{Annotations, FLAW_ANNOTATION};
use super::{Fields, Labels, List, Name, Shared, Text, Time, Uid, objects, slim};

slim! {
    /// Metadata as Kubernetes writes it. [`Meta`] keeps it in less room.
    pub struct WrittenMeta {
        name: Name,
        namespace: Text,
        uid: Uid,
        resource_version: CompactString,
        generation: i64,
        creation_timestamp: Option<Time>,
        deletion_timestamp: Option<Time>,
        deletion_grace_period_seconds: Option<i64>,
        labels: Labels,
        annotations: Annotations,
        owner_references: List<Owner>,
        finalizers: List<Text> = detail,
    }

    pub struct Owner {
        api_version: Text,
        kind: Text,
        name: Text,
        uid: Uid,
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "WrittenMeta", into = "WrittenMeta")]
pub struct Meta {
    pub name: Name,
    pub uid: Uid,
    pub creation_timestamp: Option<Time>,
    /// The resource version, where it is a number.
    version: Option<NonZeroU64>,
    lineage: Shared<Lineage>,
}

/// The metadata in which replicas are alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lineage {
    pub namespace: Text,
    pub labels: Labels,
    pub annotations: Annotations,
    pub owner_references: List<Owner>,
    lifecycle: Shared<Lifecycle>,
}

/// The metadata in which nearly all objects are alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lifecycle {
    pub generation: i64,
    pub deletion_timestamp: Option<Time>,
    pub deletion_grace_period_seconds: Option<i64>,
    pub finalizers: List<Text>,
    /// Any other resource version.
    opaque_version: Text,
}

impl From<WrittenMeta> for Meta {
    fn from(written: WrittenMeta) -> Self {
        let spelt = written.resource_version.as_str();
        let version = spelt.parse().ok().filter(|_| !spelt.starts_with(['0', '+']));
        let lifecycle = Lifecycle {
            generation: written.generation,
            deletion_timestamp: written.deletion_timestamp,
            deletion_grace_period_seconds: written.deletion_grace_period_seconds,
            finalizers: written.finalizers,
            opaque_version: if version.is_some() { Text::default() } else { spelt.into() },
        };
        let WrittenMeta { name, uid, creation_timestamp, namespace, labels, annotations, owner_references, .. } =
            written;
        let lineage = Lineage { namespace, labels, annotations, owner_references, lifecycle: lifecycle.into() };
        Self { name, uid, creation_timestamp, version, lineage: lineage.into() }
    }
}

impl From<Meta> for WrittenMeta {
    fn from(meta: Meta) -> Self {
        Self {
            name: meta.name,
            namespace: meta.namespace,
            resource_version: meta.resource_version(),
            generation: meta.generation,
            creation_timestamp: meta.creation_timestamp,
            deletion_timestamp: meta.deletion_timestamp,
            deletion_grace_period_seconds: meta.deletion_grace_period_seconds,
            finalizers: meta.finalizers.clone(),
            labels: meta.labels.clone(),
            annotations: meta.annotations.clone(),
            owner_references: meta.owner_references.clone(),
            uid: meta.uid,
        }
    }
}

impl Fields for Meta {
    fn paths(path: &str, all: &mut Vec<String>) {
        WrittenMeta::paths(path, all);
    }
}

impl Deref for Meta {
    type Target = Lineage;

    fn deref(&self) -> &Lineage {
        &self.lineage
    }
}

impl Deref for Lineage {
    type Target = Lifecycle;

    fn deref(&self) -> &Lifecycle {
        &self.lifecycle
    }
}

impl Owner {
    /// By UID. Hand-written manifests have none, and then the name stands in.
    pub fn refers_to(&self, meta: &Meta) -> bool {
        self.uid == meta.uid && (!self.uid.is_empty() || *self.name == *meta.name)
    }
}

impl Meta {
    pub fn named(namespace: Text, name: impl Into<Name>) -> Self {
        WrittenMeta { namespace, name: name.into(), ..WrittenMeta::default() }.into()
    }

    /// The way to change what is shared.
    pub fn edit(&mut self, edit: impl FnOnce(&mut WrittenMeta)) {
        let mut written = WrittenMeta::from(self.clone());
        edit(&mut written);
        *self = written.into();
    }

    /// `None` removes the annotation.
    pub fn annotate(&mut self, key: &str, value: Option<&str>) {
        self.edit(|meta| meta.annotations = meta.annotations.with(key, value));
    }

    /// Whether they differ at most in their names, UIDs, versions and ages.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        self.lineage == other.lineage
    }

    /// Empty for a manifest.
    pub fn resource_version(&self) -> CompactString {
        self.version.map_or_else(|| self.opaque_version.as_str().into(), |number| number.to_compact_string())
    }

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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_resource_version_comes_back_as_it_was_written() {
        for version in ["1", "8841", "18446744073709551615", "18446744073709551616", "0", "007", "+7", "-7", "a1"] {
            let written = json!({"name": "web", "resourceVersion": version});
            assert_eq!(json!(Meta::deserialize(&written).unwrap()), written);
        }
    }
}
