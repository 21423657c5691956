//! One JSON document, whose items are handed over as they are read.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, anyhow, ensure};
use serde::Deserializer;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::{Head, ITEMS, List, Rest, head_of};
use crate::model::yaml::{DEEPEST_NESTING, too_deep};
use crate::source::input::Input;

pub(super) fn read(input: &mut Input, list: &mut List<'_, '_, '_>) -> Result<Rest> {
    let mut failure = None;
    let mut take = |item: &RawValue, head: &Head| {
        failure = check_depth(item.get()).and_then(|()| list.take(item.get(), head)).err();
        failure.is_none()
    };
    let document = Document { take: &mut take, list: None };
    let parsed = input.parse_json(|parser| document.deserialize(parser));
    // The parser counts lines from where it began, not from the top of the file.
    let rest = parsed.map_err(|error| match error.classify() {
        Category::Io => std::io::Error::from(error).into(),
        Category::Eof => anyhow!("it is cut off at line {}", input.line()),
        Category::Syntax => anyhow!("it is not valid JSON at line {}, column {}", input.line(), error.column()),
        Category::Data => failure.unwrap_or_else(|| anyhow!("items must be a list at line {}", input.line())),
    })?;
    if let Rest::Fields { json, .. } = &rest {
        check_depth(json)?;
    }
    Ok(rest)
}

/// The parser does not count the depth of what it skips.
fn check_depth(json: &str) -> Result<()> {
    let (mut depth, mut bytes) = (0_usize, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
        ensure!(depth <= DEEPEST_NESTING, too_deep());
    }
    Ok(())
}

/// A document, or the value of its `items`.
struct Document<'a> {
    /// Says whether to go on.
    take: &'a mut dyn FnMut(&RawValue, &Head) -> bool,
    /// For `items`: as much of the list's own head as came before.
    list: Option<Head>,
}

impl<'de> DeserializeSeed<'de> for Document<'_> {
    type Value = Rest;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Rest, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Document<'_> {
    type Value = Rest;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Rest, E> {
        Ok(Rest::Nothing)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Rest, A::Error> {
        let list = self.list.unwrap_or_default();
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            if !(self.take)(&item, &list) {
                return Err(de::Error::custom("the item was refused"));
            }
        }
        Ok(Rest::Nothing)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Rest, A::Error> {
        if self.list.is_some() {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &self));
        }
        let (mut fields, mut has_items) = (BTreeMap::<String, Box<RawValue>>::new(), false);
        let text_of = |fields: &BTreeMap<_, _>| serde_json::to_string(fields).map_err(de::Error::custom);
        while let Some(name) = map.next_key::<String>()? {
            if name == ITEMS {
                has_items = true;
                let list = Some(head_of(&text_of(&fields)?).unwrap_or_default());
                map.next_value_seed(Document { take: self.take, list })?;
            } else {
                fields.insert(name, map.next_value()?);
            }
        }
        Ok(if has_items || !fields.is_empty() {
            Rest::Fields { json: text_of(&fields)?, has_items }
        } else {
            Rest::Nothing
        })
    }
}
