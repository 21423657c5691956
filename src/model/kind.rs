//! Kinds of API objects, and objects whose type only their pass knows.

use std::any::Any;
use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::annotations::Kept;
use super::detail::Depth;
use super::fields::{annotation_key, annotation_path};
use super::{Bare, Fields, Keep, Meta, Name, Text, WrittenMeta, detail};

/// A later path of every kind.
pub const FINALIZERS: &str = "metadata.finalizers";

/// A slim API object.
pub trait Object: Any + Send + Sync + erased_serde::Serialize {
    fn meta(&self) -> &Meta;
    fn meta_mut(&mut self) -> &mut Meta;
}

erased_serde::serialize_trait_object!(Object);

pub type AnyObject = Arc<dyn Object>;

#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub group: &'static str,
    /// Empty, like `name`, for a resource that the user named and no source has looked up yet.
    pub version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    pub short_names: &'static [&'static str],
    pub namespaced: bool,
    /// What provides this kind; empty for Kubernetes itself.
    pub platform: &'static str,
    pub annotations: Keep,
    /// Whether every rule that relies on such objects minds [`Meta::flaw`], so that a bad one need not end the pass.
    pub is_salvageable: bool,
    /// Writes to it only keep actors apart, so a diff folds them.
    pub is_lock: bool,
    pub depth: Depth,
    /// The annotations that go with the fields that are marked as detail.
    detail_annotations: &'static [&'static str],
    /// The paths that cost too much to keep for a pass that does not request them.
    on_request: &'static [&'static str],
    /// The beginnings of paths that released snapshots lack. They are always kept, but only a pass that requests them
    /// misses them there.
    later_paths: &'static [&'static [&'static str]],
    paths: fn(&str, &mut Vec<String>),
    decode: fn(&Kind, &str) -> Result<AnyObject>,
}

/// A field of a kind, by its JSON path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    pub kind: &'static Kind,
    pub path: Text,
}

impl Kind {
    pub fn api_version(&self) -> String {
        match self.group {
            "" => self.version.to_owned(),
            group => format!("{group}/{}", self.version),
        }
    }

    /// `pods` or `deployments.apps`, as RBAC messages spell it.
    pub fn resource(&self) -> String {
        match self.group {
            "" => self.plural.to_owned(),
            group => format!("{}.{group}", self.plural),
        }
    }

    pub fn is_resolved(&self) -> bool {
        !self.name.is_empty()
    }

    /// This kind as a source found it.
    pub fn resolved(&self, version: &str, name: &str, plural: &str) -> &'static Kind {
        let [version, name, plural] = [version, name, plural].map(|text| Text::from(text).as_str());
        Box::leak(Box::new(Kind { version, name, plural, ..*self }))
    }

    /// This kind with the fields that are marked as detail. It equals the plain one.
    pub fn detailed(&self) -> &'static Kind {
        self.at_least(Depth::Detailed)
    }

    pub fn at_least(&self, depth: Depth) -> &'static Kind {
        Box::leak(Box::new(Kind { depth: depth.max(self.depth), ..*self }))
    }

    pub fn is_detailed(&self) -> bool {
        self.depth >= Depth::Detailed
    }

    /// Whether an object that says this `apiVersion` and `kind` is one of these.
    pub fn describes(&self, api_version: &str, kind: &str) -> bool {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        if self.is_resolved() {
            return (group, version, kind) == (self.group, self.version, self.name);
        }
        let ending = self.plural.strip_prefix(&kind.to_lowercase());
        group == self.group && matches!(ending, Some("" | "s" | "es"))
    }

    /// Whether kubectl would take this word for this kind: `Pod`, `pods`, `po`, `deployments.v1.apps`.
    pub fn answers_to(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        let (name, qualifier) = word.split_once('.').unwrap_or((&word, self.group));
        let named = name == self.plural || name.eq_ignore_ascii_case(self.name) || self.short_names.contains(&name);
        named && (qualifier == self.group || qualifier == format!("{}.{}", self.version, self.group))
    }

    pub fn keeps_annotation(&self, key: &str) -> bool {
        self.kept_annotations().has(key)
    }

    fn kept_annotations(&self) -> Kept {
        let further_keys = if self.is_detailed() { self.detail_annotations } else { &[] };
        Kept { keys: self.annotations, further_keys, flaw: self.is_salvageable }
    }

    pub fn field(&'static self, path: &str) -> Field {
        Field { kind: self, path: path.into() }
    }

    /// For a pass to request.
    pub fn later_fields(&'static self) -> impl Iterator<Item = Field> {
        self.later_paths.iter().copied().flatten().chain(&[FINALIZERS]).map(|beginning| self.field(beginning))
    }

    /// Whether a pass with these requests has no use for a path, although it is kept.
    pub fn can_spare(&'static self, path: &str, requested: &BTreeSet<Field>) -> bool {
        self.later_fields().any(|field| path.starts_with(&*field.path) && !requested.contains(&field))
    }

    /// The paths of the fields that are kept for a pass with these requests.
    pub fn kept_paths(&self, requested: &BTreeSet<Field>) -> BTreeSet<String> {
        let mut all = Vec::new();
        detail::wanting(self.depth, || (self.paths)("", &mut all));
        let own: Vec<&str> = requested.iter().filter(|field| field.kind == self).map(|field| &*field.path).collect();
        all.retain(|path| !self.on_request.contains(&path.as_str()) || own.contains(&path.as_str()));
        if self.is_detailed() {
            all.extend(self.detail_annotations.iter().map(|key| annotation_path(key)));
        }
        match self.annotations {
            Keep::Only(keys) => all.extend(keys.iter().map(|key| annotation_path(key))),
            Keep::All => all.extend(own.into_iter().filter_map(annotation_key).map(annotation_path)),
        }
        all.into_iter().collect()
    }

    /// Reduces one JSON object to this kind's slim type.
    pub fn decode(&self, json: &str) -> Result<AnyObject> {
        detail::wanting(self.depth, || self.kept_annotations().during(|| (self.decode)(self, json)))
    }

    /// Points at an object that was not read, and may not exist.
    pub fn named(&'static self, namespace: Text, name: &str, uid: &str) -> Handle {
        let metadata =
            Meta::from(WrittenMeta { namespace, name: name.into(), uid: uid.into(), ..WrittenMeta::default() });
        Handle { kind: self, object: Arc::new(Bare { metadata }) }
    }

    pub fn key(&self, meta: &Meta) -> Key {
        Key { kind: self.name, namespace: meta.namespace, name: meta.name }
    }

    fn identity(&self) -> (&str, &str) {
        (self.plural, self.group)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Kind {}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Kind {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.identity().cmp(&other.identity())
    }
}

fn decode_as<T: Object + DeserializeOwned>(kind: &Kind, json: &str) -> Result<AnyObject> {
    let mut object: T = serde_json::from_str(json).map_err(|error| fault_in::<T>(json).unwrap_or(error.into()))?;
    if !kind.namespaced {
        object.meta_mut().edit(|meta| meta.namespace = Text::default());
    }
    Ok(Arc::new(object))
}

/// Names the field of an object that was refused. Keeping track of that would slow every other object down.
fn fault_in<T: DeserializeOwned>(json: &str) -> Option<anyhow::Error> {
    from_value::<T>(serde_json::from_str(json).ok()?).err()
}

/// For any type, `null` is absent, and an error has the path of the wrong field.
pub fn from_value<T: DeserializeOwned>(mut value: Value) -> Result<T> {
    drop_nulls(&mut value);
    serde_path_to_error::deserialize(value).map_err(|error| anyhow!("{}: {}", error.path(), error.inner()))
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => {
            items.retain(|item| !item.is_null());
            items.iter_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

/// A kind together with the slim type that holds its objects.
pub struct Typed<T>(Kind, PhantomData<fn() -> T>);

impl<T: Object + Fields + DeserializeOwned> Typed<T> {
    pub const fn new(group: &'static str, version: &'static str, name: &'static str, plural: &'static str) -> Self {
        let kind = Kind {
            group,
            version,
            name,
            plural,
            short_names: &[],
            namespaced: true,
            platform: "",
            annotations: Keep::Only(&[]),
            is_salvageable: false,
            is_lock: false,
            depth: Depth::Plain,
            detail_annotations: &[],
            on_request: &[],
            later_paths: &[],
            paths: T::paths,
            decode: decode_as::<T>,
        };
        Self(kind, PhantomData)
    }

    pub const fn cluster_scoped(mut self) -> Self {
        self.0.namespaced = false;
        self
    }

    pub const fn short(mut self, names: &'static [&'static str]) -> Self {
        self.0.short_names = names;
        self
    }

    pub const fn of(mut self, platform: &'static str) -> Self {
        self.0.platform = platform;
        self
    }

    pub const fn salvageable(mut self) -> Self {
        self.0.is_salvageable = true;
        self
    }

    pub const fn lock(mut self) -> Self {
        self.0.is_lock = true;
        self
    }

    pub const fn on_request(mut self, paths: &'static [&'static str]) -> Self {
        self.0.on_request = paths;
        self
    }

    pub const fn later_paths(mut self, beginnings: &'static [&'static [&'static str]]) -> Self {
        self.0.later_paths = beginnings;
        self
    }

    pub const fn detail_annotations(mut self, keys: &'static [&'static str]) -> Self {
        self.0.detail_annotations = keys;
        self
    }

    pub const fn annotations(mut self, keep: Keep) -> Self {
        self.0.annotations = keep;
        self
    }
}

impl<T: Object> Typed<T> {
    pub const fn kind(&self) -> &Kind {
        &self.0
    }

    pub fn handle(&'static self, object: &Arc<T>) -> Handle {
        Handle { kind: &self.0, object: object.clone() }
    }
}

impl<T> Deref for Typed<T> {
    type Target = Kind;

    fn deref(&self) -> &Kind {
        &self.0
    }
}

/// An object as it was read, with its kind. It serializes as a reference to the object.
#[derive(Clone)]
pub struct Handle {
    pub kind: &'static Kind,
    pub object: AnyObject,
}

/// Identifies an object across reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub kind: &'static str,
    pub namespace: Text,
    pub name: Name,
}

impl Handle {
    pub fn meta(&self) -> &Meta {
        self.object.meta()
    }

    pub fn key(&self) -> Key {
        self.kind.key(self.meta())
    }

    pub fn is(&self, kind: &Kind, meta: &Meta) -> bool {
        self.kind == kind && self.meta().place() == meta.place()
    }

    pub fn flaw_in_words(&self) -> Option<String> {
        self.meta().flaw().map(|flaw| format!("{self} cannot be read: {flaw}"))
    }

    pub fn downcast<T: Object>(&self) -> Option<Arc<T>> {
        (self.object.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.name.to_lowercase(), self.meta().path())
    }
}

impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("apiVersion", &self.kind.api_version())?;
        map.serialize_entry("kind", self.kind.name)?;
        if !self.meta().namespace.is_empty() {
            map.serialize_entry("namespace", &self.meta().namespace)?;
        }
        map.serialize_entry("name", &self.meta().name)?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use crate::model::pod::POD;
    use crate::model::workload::DEPLOYMENT;

    #[test]
    fn answers_to_kubectls_spellings() {
        for word in ["deploy", "Deployment", "deployments.apps", "deployment.v1.apps"] {
            assert!(DEPLOYMENT.answers_to(word), "{word}");
        }
        assert!(!DEPLOYMENT.answers_to("deployments.example.com"));
    }

    #[test]
    fn null_is_absent_and_a_wrong_type_is_named() {
        assert!(POD.decode(r#"{"metadata":{"name":"a","labels":null},"spec":{"containers":null}}"#).is_ok());
        let untidy = r#"{"metadata": {"name": "a", "name": "b", "labels": {"x": null, "y": "no"}, "annotations": {"z": null}},
            "spec": {"containers": [null, {"volumeMounts": [null], "resources": {"requests": {"cpu": null}}}], "hostNetwork": true}}"#;
        let tidy = serde_json::json!({"metadata": {"name": "b", "labels": {"y": "no"}}, "spec": {"containers": [{}], "hostNetwork": true}});
        assert_eq!(serde_json::to_value(POD.detailed().decode(untidy).unwrap()).unwrap(), tidy);
        let error = POD.decode(r#"{"spec":{"priority":"high"}}"#).err().unwrap().to_string();
        assert!(error.starts_with("spec.priority: invalid type"), "{error}");
    }
}
