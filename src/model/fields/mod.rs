//! The fields of slim types: how they are read, and their JSON paths, by which a snapshot says what it holds.

pub mod reading;

use std::collections::BTreeMap;

use compact_str::CompactString;
use heck::ToLowerCamelCase;
use serde::Deserializer;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{List, Map, Shareable, Shared, Text, Time};

/// Implemented by `slim!`. Any other type is kept whole, and has no paths below its own.
pub trait Fields: DeserializeOwned {
    /// Adds the paths of the values in this type, which stands at `path`.
    fn paths(path: &str, all: &mut Vec<String>) {
        all.push(path.to_owned());
    }

    /// As a field of a slim type. The value is not `null`.
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

/// `json` is the field's name where it is not its Rust name in camel case.
pub fn child_path(parent: &str, rust: &str, json: Option<&str>) -> String {
    let name = json.map_or_else(|| rust.trim_start_matches("r#").to_lower_camel_case(), str::to_owned);
    if parent.is_empty() { name } else { format!("{parent}.{name}") }
}

pub fn annotation_path(key: &str) -> String {
    format!("metadata.annotations[{key}]")
}

pub fn annotation_key(path: &str) -> Option<&str> {
    path.strip_prefix("metadata.annotations[")?.strip_suffix(']')
}

macro_rules! kept_whole {
    ($($type:ty),*) => {$(impl Fields for $type {})*};
}

kept_whole!(bool, i32, i64, u32, u64, String, Box<str>, CompactString, Text, [Text; 2], Time);
kept_whole!(Value, serde_json::Number, serde_json::Map<String, Value>);

/// Lists, maps and pointers add nothing to the paths of what they hold.
macro_rules! containers {
    ($($type:ty => $read:expr),* $(,)?) => {$(
        impl<T: Fields + Shareable> Fields for $type {
            fn paths(path: &str, all: &mut Vec<String>) {
                T::paths(path, all);
            }

            fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $read(deserializer)
            }
        }
    )*};
}

containers! {
    Option<T> => |value| T::read(value).map(Some),
    Shared<T> => |value| T::read(value).map(Shared::from),
    Vec<T> => reading::items::<T, _, _>,
    Box<[T]> => reading::items::<T, _, _>,
    List<T> => reading::items::<T, _, _>,
    Map<T> => reading::entries::<Text, T, _, _>,
    BTreeMap<Text, T> => reading::entries::<Text, T, _, _>,
    BTreeMap<String, T> => reading::entries::<String, T, _, _>,
}
