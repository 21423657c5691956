//! An object's annotations.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Fields, List};

/// Most objects keep none, and then it takes one word.
#[derive(Clone, Debug, Default)]
pub struct Annotations(Option<Box<Entries>>);

/// Sorted by key.
#[derive(Clone, Debug)]
enum Entries {
    /// Not shared like labels: most are dropped right after reading, and some are huge.
    Read(Box<[(String, String)]>),
    /// Those that a rule reads repeat from object to object.
    Kept(List<(String, String)>),
}

/// Which keys are kept is for each kind to say.
impl Fields for Annotations {
    fn paths(_: &str, _: &mut Vec<String>) {}
}

impl Annotations {
    fn entries(&self) -> &[(String, String)] {
        match self.0.as_deref() {
            None => &[],
            Some(Entries::Read(entries)) => entries,
            Some(Entries::Kept(entries)) => entries,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries().iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let others = self.entries().iter().filter(|(name, _)| name != key).cloned();
        *self = others.chain([(key.to_owned(), value.to_owned())]).collect();
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        let kept: List<(String, String)> = self.entries().iter().filter(|(key, _)| keep(key)).cloned().collect();
        self.0 = (!kept.is_empty()).then(|| Box::new(Entries::Kept(kept)));
    }
}

impl PartialEq for Annotations {
    fn eq(&self, other: &Self) -> bool {
        self.entries() == other.entries()
    }
}

impl Eq for Annotations {}

impl Hash for Annotations {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entries().hash(state);
    }
}

impl FromIterator<(String, String)> for Annotations {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(entries: I) -> Self {
        let mut entries: Box<[(String, String)]> = entries.into_iter().collect();
        entries.sort();
        Self((!entries.is_empty()).then(|| Box::new(Entries::Read(entries))))
    }
}

impl Serialize for Annotations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries().iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Annotations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::fields::reading::entries::<String, String, _, _>(deserializer)
    }
}
