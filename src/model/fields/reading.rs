//! How slim types are read, in one pass and as leniently as kubectl sends them: `null` is absent wherever it stands,
//! and the later of two equal keys counts. serde's derive allows neither.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use compact_str::CompactString;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Fields;

/// Implemented by `slim!`.
pub trait Slim: Default {
    /// Reads the value that follows this key, or skips it.
    fn read_field<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error>;
}

pub fn object<'de, T: Slim, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    struct ObjectVisitor<T>(PhantomData<T>);

    impl<'de, T: Slim> Visitor<'de> for ObjectVisitor<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
            let mut object = T::default();
            while let Some(key) = map.next_key::<CompactString>()? {
                object.read_field(&key, &mut map)?;
            }
            Ok(object)
        }
    }

    deserializer.deserialize_map(ObjectVisitor(PhantomData))
}

/// A value that is read by [`Fields::read`].
struct Lenient<T>(T);

impl<'de, T: Fields> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::read(deserializer).map(Self)
    }
}

pub fn value<'de, T: Fields + Default, A: MapAccess<'de>>(map: &mut A) -> Result<T, A::Error> {
    Ok(map.next_value::<Option<Lenient<T>>>()?.map_or_else(T::default, |Lenient(value)| value))
}

pub fn items<'de, T: Fields, C: FromIterator<T>, D: Deserializer<'de>>(deserializer: D) -> Result<C, D::Error> {
    Ok(Vec::<Option<Lenient<T>>>::deserialize(deserializer)?.into_iter().flatten().map(|Lenient(item)| item).collect())
}

pub fn entries<'de, K: DeserializeOwned + Ord, T: Fields, C: FromIterator<(K, T)>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<C, D::Error> {
    let entries = BTreeMap::<K, Option<Lenient<T>>>::deserialize(deserializer)?;
    Ok(entries.into_iter().filter_map(|(key, value)| Some((key, value?.0))).collect())
}
