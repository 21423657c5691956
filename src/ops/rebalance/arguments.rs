//! Reads a part of a policy into its type. Every complaint begins with the path of its field.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::model::{Fields, Text, from_value};

/// serde would take a list for any other object too, field by field.
const LISTS_OF_OBJECTS: [&str; 6] =
    ["profiles", "pluginConfig", "metricsProviders", "conditions", "matchExpressions", "protectedStorageClasses"];

const MAPS: [&str; 3] = ["matchLabels", "thresholds", "targetThresholds"];

/// serde names Rust's types.
const TYPES_IN_WORDS: [(&str, &str); 5] = [
    ("expected u64", "expected a whole number, 0 or more"),
    ("expected i64", "expected a whole number"),
    ("expected i32", "expected a whole number of 32 bits"),
    ("expected a JSON number", "expected a number"),
    ("expected a sequence", "expected a list"),
];

/// The share of two names that is the same in a slip.
const NEAR: f64 = 0.6;

pub struct UnknownField {
    pub path: String,
    pub suggestion: String,
}

/// A plugin's `args`, in which an unknown field is an error.
pub fn strictly<T: Fields + DeserializeOwned>(args: &Value) -> Result<T> {
    let mut unknown = unknown_in::<T>(args)?.into_iter();
    match unknown.find(|field| !["apiVersion", "kind"].contains(&field.path.as_str())) {
        Some(UnknownField { path, suggestion }) => bail!("{path}: there is no such field; {suggestion}"),
        None => typed(args),
    }
}

/// Go reads a null in a list or a map as the zero of its type. Dropping it instead would widen a selection.
pub fn zero_nulls(value: &mut Value) {
    for (name, field) in value.as_object_mut().into_iter().flatten() {
        let zero = match name.as_str() {
            "thresholds" | "targetThresholds" | "exitCodes" => json!(0),
            name if LISTS_OF_OBJECTS.contains(&name) => json!({}),
            _ => json!(""),
        };
        let items: Vec<&mut Value> = match field {
            Value::Array(items) => items.iter_mut().collect(),
            Value::Object(entries) if MAPS.contains(&name.as_str()) => entries.values_mut().collect(),
            object => {
                zero_nulls(object);
                continue;
            }
        };
        for item in items {
            if item.is_null() { item.clone_from(&zero) } else { zero_nulls(item) }
        }
    }
}

pub fn typed<T: DeserializeOwned>(value: &Value) -> Result<T> {
    let in_words = |text: String, (rust, words): &(&str, &str)| text.replace(rust, words);
    from_value(value.clone()).map_err(|error| anyhow!(TYPES_IN_WORDS.iter().fold(error.to_string(), in_words)))
}

pub fn unknown_in<T: Fields>(value: &Value) -> Result<Vec<UnknownField>> {
    let (mut known, mut unknown) = (Vec::new(), Vec::new());
    T::paths("", &mut known);
    walk(value, "", &Vec::from_iter(known.iter().map(String::as_str)), &mut unknown)?;
    Ok(unknown)
}

/// `known` are the paths below `value`, and `prefix` is its own.
fn walk(value: &Value, prefix: &str, known: &[&str], unknown: &mut Vec<UnknownField>) -> Result<()> {
    let names: BTreeSet<&str> = known.iter().filter_map(|path| path.split('.').next()).collect();
    for (name, field) in value.as_object().into_iter().flatten() {
        let path = format!("{prefix}{name}");
        if !names.contains(name.as_str()) {
            unknown.push(UnknownField { path, suggestion: suggestion(name, &Vec::from_iter(names.iter().copied())) });
            continue;
        }
        let below: Vec<&str> = known.iter().filter_map(|it| it.strip_prefix(name)?.strip_prefix('.')).collect();
        let objects: Vec<(String, &Value)> = match field {
            _ if below.is_empty() => continue,
            Value::Array(items) if LISTS_OF_OBJECTS.contains(&name.as_str()) => {
                items.iter().enumerate().map(|(index, item)| (format!("{path}[{index}]"), item)).collect()
            }
            _ => vec![(path, field)],
        };
        for (path, object) in objects {
            let fields = BTreeSet::from_iter(below.iter().filter_map(|it| it.split('.').next()));
            ensure!(
                !object.is_array(),
                "{path}: expected an object with {}, not a list",
                Vec::from_iter(fields).join(" or ")
            );
            walk(object, &format!("{path}."), &below, unknown)?;
        }
    }
    Ok(())
}

/// The name that `given` looks like a slip for. Otherwise all of them, nearest first: a wild guess could have someone
/// switch off a protection.
pub fn suggestion(given: &str, names: &[&str]) -> String {
    let given: String = given.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let is_part = given.len() > 2 && name.contains(&given);
        strsim::normalized_damerau_levenshtein(&given, &name) + if is_part { NEAR } else { 0.0 }
    };
    let mut names = names.to_vec();
    names.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    match names.first() {
        Some(nearest) if likeness(nearest) >= NEAR => format!("did you mean {nearest}?"),
        _ => format!("the choices are {}", names.join(", ")),
    }
}

/// The complaint about a word at `path` that is not among `allowed`.
pub fn not_among(path: &str, given: &str, allowed: &[&str]) -> String {
    format!("{path}: {given:?} is not valid here; {}", suggestion(given, allowed))
}

pub fn all_among(path: &str, given: &[Text], allowed: &[&str]) -> Result<()> {
    match given.iter().position(|word| !allowed.contains(&word.as_str())) {
        Some(index) => bail!(not_among(&format!("{path}[{index}]"), &given[index], allowed)),
        None => Ok(()),
    }
}

/// Puts the path of what was read before a complaint about it.
pub fn within<T>(path: &str, read: Result<T>) -> Result<T> {
    read.map_err(|error| anyhow!("{path}.{error:#}"))
}
