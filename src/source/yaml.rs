//! YAML as kubectl writes it, through a streaming parser: serde_yaml would hold a whole List.

use std::fmt;

use anyhow::anyhow;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use serde_saphyr::budget::BudgetBreach;

use super::input::{self, DEEPEST_NESTING};

/// The input's own limits bound size. Alias expansion keeps the parser's limits.
pub fn options() -> serde_saphyr::Options {
    serde_saphyr::options! {
        // A snippet would quote the lines around an error, and those may hold secrets.
        with_snippet: false,
        strict_booleans: true,
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST_NESTING,
            max_reader_input_bytes: None,
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_documents: usize::MAX,
            max_total_scalar_bytes: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
    }
}

pub fn error(error: serde_saphyr::Error) -> anyhow::Error {
    match error {
        serde_saphyr::Error::Budget { breach: BudgetBreach::Depth { .. }, location } => {
            anyhow!("{} at line {}", input::too_deep(), location.line())
        }
        other => anyhow!("{other}"),
    }
}

/// Any YAML value as JSON. Unlike [`Value`], it keeps a word such as the commit `12e4567` as text:
/// kubectl leaves that unquoted, and the parser takes it for a number too large to hold.
#[derive(Serialize)]
pub struct AnyValue(Value);

impl<'de> Deserialize<'de> for AnyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The parser gives the word back only in this error.
        let word_in =
            |message: String| Some(message.strip_prefix("non-finite float `")?.split_once("` rejected")?.0.into());
        deserializer.deserialize_any(AnyVisitor).or_else(|error| word_in(error.to_string()).ok_or(error)).map(Self)
    }
}

struct AnyVisitor;

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, scalar: $type) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for AnyVisitor {
    type Value = Value;

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str, visit_string: String);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element::<AnyValue>().transpose()).map(|item| Ok(item?.0)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some((name, AnyValue(value))) = entries.next_entry()? {
            fields.insert(name, value);
        }
        Ok(fields.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn words_that_look_like_other_things_stay_words() {
        let text = "a: &a 12e4567\nb: [*a, 1e999999999, no, 1.5, 7, ~, true]\n<<: {c: 5e888}\n80: x";
        let AnyValue(value) = serde_saphyr::from_str_with_options(text, options()).unwrap();
        assert_eq!(
            value,
            json!({"a": "12e4567", "b": ["12e4567", "1e999999999", "no", 1.5, 7, null, true], "c": "5e888", "80": "x"})
        );
    }
}
