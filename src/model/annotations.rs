//! An object's annotations. They are shared, and so never freed: those that no rule reads must go as they are read.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Fields, List};

/// Marks an object of which some fields could not be read, and says why. As an annotation, it costs other
/// objects nothing, and survives in a snapshot.
pub const FLAW_ANNOTATION: &str = "kubectl-sched/unreadable";

/// Which annotations survive reading. The rest may hold whole manifests, secrets included.
#[derive(Clone, Copy, Debug)]
pub enum Keep {
    Only(&'static [&'static str]),
    /// Rules may select by any key. A snapshot still keeps only the keys that a pass requested.
    All,
}

/// The keys that are kept of one kind.
#[derive(Clone, Copy)]
pub struct Kept {
    pub keys: Keep,
    pub further_keys: &'static [&'static str],
    pub flaw: bool,
}

thread_local! {
    /// A thread-local, because deserializers take no arguments.
    static KEPT: Cell<Kept> = const { Cell::new(Kept { keys: Keep::All, further_keys: &[], flaw: true }) };
}

impl Kept {
    pub fn only(keys: &'static [&'static str]) -> Self {
        Self { keys: Keep::Only(keys), further_keys: &[], flaw: false }
    }

    pub fn has(self, key: &str) -> bool {
        match self.keys {
            _ if key == FLAW_ANNOTATION => self.flaw,
            Keep::Only(keys) => keys.contains(&key) || self.further_keys.contains(&key),
            Keep::All => true,
        }
    }

    /// Runs `decode`, which then reads no others. That holds for nested metadata too, so a template sets its own.
    pub fn during<T>(self, decode: impl FnOnce() -> T) -> T {
        let before = KEPT.replace(self);
        let decoded = decode();
        KEPT.set(before);
        decoded
    }
}

/// Sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Annotations(List<(String, String)>);

/// Which keys are kept is for each kind to say.
impl Fields for Annotations {
    fn paths(_: &str, _: &mut Vec<String>) {}
}

impl Annotations {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// `None` removes it.
    pub fn with(&self, key: &str, value: Option<&str>) -> Self {
        let others = self.0.iter().filter(|(name, _)| name != key).cloned();
        others.chain(value.map(|value| (key.to_owned(), value.to_owned()))).collect()
    }
}

impl FromIterator<(String, String)> for Annotations {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(entries: I) -> Self {
        let mut entries: Vec<(String, String)> = entries.into_iter().collect();
        entries.sort();
        Self(entries.into_iter().collect())
    }
}

impl Serialize for Annotations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Annotations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let all: Vec<(String, String)> = super::fields::reading::entries(deserializer)?;
        Ok(all.into_iter().filter(|(key, _)| KEPT.get().has(key)).collect())
    }
}
