//! Values stored once, however many objects repeat them. A cluster of 150,000 pods has only a
//! few thousand different label sets and specs. They live until the process ends.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;
use std::ops::Deref;

use compact_str::CompactString;
use internment::Intern;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

pub trait Shareable: Clone + Eq + Hash + Send + Sync + 'static {}
impl<T: Clone + Eq + Hash + Send + Sync + 'static> Shareable for T {}

/// A shared string. Absent and empty are the same, as they are in Kubernetes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(Option<Intern<CompactString>>);

impl Text {
    pub fn as_str(&self) -> &'static str {
        self.0.map_or("", |text| text.as_ref().as_str())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self((!text.is_empty()).then(|| Intern::from_ref(text)))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(CompactString::deserialize(deserializer)?.as_str().into())
    }
}

/// A shared value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shared<T: Shareable>(Intern<T>);

impl<T: Shareable> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Intern::new(value))
    }
}

impl<T: Shareable + Default> Default for Shared<T> {
    fn default() -> Self {
        T::default().into()
    }
}

impl<T: Shareable> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Shareable + Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Shareable + Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::from)
    }
}

/// A shared list. Most have one item, such as an owner, which then needs no allocation of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct List<T: Shareable>(Option<Shared<SmallVec<[T; 1]>>>);

impl<T: Shareable> Default for List<T> {
    fn default() -> Self {
        Self(None)
    }
}

/// A list that is known already is only looked up. Shrinking it to its size first would leave holes between the
/// objects that are being read, which the allocator seldom fills.
impl<T: Shareable> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items: SmallVec<[T; 4]> = items.into_iter().collect();
        Self((!items.is_empty()).then(|| Shared(Intern::from_ref(items.as_slice()))))
    }
}

impl<T: Shareable> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |items| items)
    }
}

impl<T: Shareable + Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, T: Shareable + Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<T>::deserialize(deserializer)?.into_iter().collect())
    }
}

/// A small shared map, sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Map<V: Shareable>(List<(Text, V)>);

pub type Labels = Map<Text>;

impl<V: Shareable> Map<V> {
    pub fn get(&self, key: &str) -> Option<&V> {
        self.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// Faster than [`Self::get`], since shared texts compare by address.
    pub fn at(&self, key: Text) -> Option<&V> {
        self.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// With the entries of `more` whose keys it lacks.
    pub fn or(&self, more: &Self) -> Self {
        self.iter().chain(more.iter().filter(|(key, _)| self.at(*key).is_none())).cloned().collect()
    }

    pub fn has(&self, key: &str, value: &str) -> bool
    where
        V: Deref<Target = str>,
    {
        self.get(key).is_some_and(|found| **found == *value)
    }
}

impl<V: Shareable> Deref for Map<V> {
    type Target = [(Text, V)];

    fn deref(&self) -> &[(Text, V)] {
        &self.0
    }
}

impl<V: Shareable> FromIterator<(Text, V)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (Text, V)>>(entries: I) -> Self {
        let mut entries: Vec<(Text, V)> = entries.into_iter().collect();
        entries.sort_by_key(|(key, _)| *key);
        Self(entries.into_iter().collect())
    }
}

impl<V: Shareable + Serialize> Serialize for Map<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, V: Shareable + Deserialize<'de>> Deserialize<'de> for Map<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::<Text, V>::deserialize(deserializer)?.into_iter().collect())
    }
}
