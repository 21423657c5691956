//! Finds the API objects in YAML or JSON text: documents, values in a row, Lists and typed lists.
//! A JSON list is never held whole; a YAML one is held as compact JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::input::{self, Input};
use super::yaml::{self, AnyValue};
use crate::model::slim;
use crate::plan::API_VERSION;

slim! {
    /// What tells objects apart before their kind's own type reads them.
    pub struct Head {
        api_version: Option<String>,
        kind: Option<String>,
        /// In a snapshot: the member cluster that the object was read from.
        member as "kubectl-sched/member": Option<String>,
    }
}

impl Head {
    fn is_list(&self) -> bool {
        self.kind.as_ref().is_some_and(|kind| kind.ends_with("List"))
    }

    /// An item of a typed list takes what it lacks from the list.
    fn within(mut self, list: &Self) -> Self {
        if let Some(kind) =
            list.kind.as_deref().and_then(|kind| kind.strip_suffix("List")).filter(|kind| !kind.is_empty())
        {
            self.kind.get_or_insert_with(|| kind.to_owned());
            self.api_version = self.api_version.or_else(|| list.api_version.clone());
        }
        self
    }
}

pub struct Found<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    pub member: &'a str,
    pub json: &'a str,
}

pub type Sink<'a> = dyn FnMut(Found<'_>) -> Result<()> + 'a;

/// Calls `sink` with each object, in order. Errors name the place.
pub fn read(input: Input, sink: &mut Sink<'_>) -> Result<()> {
    if input.is_json {
        read_json(serde_json::Deserializer::from_reader(input.text), sink)
    } else {
        read_yaml(input, sink)
    }
}

fn read_json<'de, R: serde_json::de::Read<'de>>(
    mut parser: serde_json::Deserializer<R>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    for number in 1.. {
        // `end` only looks ahead, so its complaint about trailing text means another value.
        match parser.end() {
            Ok(()) => break,
            Err(error) if error.is_io() => return Err(error.into()),
            Err(_) => {}
        }
        let mut list = ListReader { sink, count: 0, untyped: Vec::new() };
        let fields =
            Document::<Box<RawValue>>::new(&mut |item, head| list.take(item, head)).deserialize(&mut parser)?;
        list.finish(fields).with_context(|| format!("value {number}"))?;
    }
    Ok(())
}

fn read_yaml(mut input: Input, sink: &mut Sink<'_>) -> Result<()> {
    for (index, document) in
        serde_saphyr::read_with_options::<_, YamlDocument>(&mut input.text, yaml::options()).enumerate()
    {
        let YamlDocument { fields, items } = document.map_err(yaml::error)?;
        let mut list = ListReader { sink, count: 0, untyped: Vec::new() };
        let read =
            items.into_iter().try_for_each(|item| list.take(item, &Head::default())).and_then(|()| list.finish(fields));
        read.with_context(|| format!("document {}", index + 1))?;
    }
    Ok(())
}

/// A document's top level, without its `items`.
struct Fields {
    json: Option<String>,
    has_items: bool,
}

type ItemSink<'a> = dyn FnMut(Box<str>, &Head) -> Result<()> + 'a;

/// Reads one document, handing over its items one by one. `V` holds any one value.
struct Document<'a, V> {
    item: &'a mut ItemSink<'a>,
    /// As much of the list's own head as came before its items.
    list: Head,
    value: PhantomData<V>,
}

impl<'a, V> Document<'a, V> {
    fn new(item: &'a mut ItemSink<'a>) -> Self {
        Self { item, list: Head::default(), value: PhantomData }
    }
}

impl<'de, V: DeserializeOwned + Serialize> DeserializeSeed<'de> for Document<'_, V> {
    type Value = Fields;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Fields, D::Error> {
        deserializer.deserialize_any(self)
    }
}

fn json_of<E: de::Error>(value: &impl Serialize) -> Result<String, E> {
    input::object_ended();
    serde_json::to_string(value).map_err(E::custom)
}

impl<'de, V: DeserializeOwned + Serialize> Visitor<'de> for Document<'_, V> {
    type Value = Fields;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a Kubernetes object or a list of them")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Fields, E> {
        Ok(Fields { json: None, has_items: false })
    }

    /// The default message would print the text, which could be a token.
    fn visit_str<E: de::Error>(self, _: &str) -> Result<Fields, E> {
        Err(E::invalid_type(de::Unexpected::Other("plain text"), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Fields, A::Error> {
        while let Some(item) = items.next_element::<V>()? {
            (self.item)(json_of::<A::Error>(&item)?.into(), &self.list)
                .map_err(|error| de::Error::custom(format!("{error:#}")))?;
        }
        Ok(Fields { json: None, has_items: true })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Fields, A::Error> {
        let (mut fields, mut has_items) = (BTreeMap::<String, V>::new(), false);
        while let Some(name) = map.next_key::<String>()? {
            if name == "items" {
                has_items = true;
                let list = head_of(&json_of::<A::Error>(&fields)?).unwrap_or_default();
                if map.next_value_seed(Document::<V> { item: self.item, list, value: PhantomData })?.json.is_some() {
                    return Err(de::Error::custom("items must be a list"));
                }
                continue;
            }
            let value: V = map.next_value()?;
            if name == "apiVersion" {
                // Before any item, whose shape a newer format may have changed.
                check_format(json_of::<A::Error>(&value)?.trim_matches('"')).map_err(de::Error::custom)?;
            }
            fields.insert(name, value);
        }
        let json = json_of(&fields)?;
        Ok(Fields { json: if has_items || !fields.is_empty() { Some(json) } else { None }, has_items })
    }
}

fn check_format(api_version: &str) -> Result<()> {
    ensure!(
        api_version == API_VERSION || !api_version.starts_with("kubectl-sched/"),
        "its format version {api_version} is newer than this kubectl-sched, which reads {API_VERSION}; upgrade to open it"
    );
    Ok(())
}

struct YamlDocument {
    fields: Fields,
    items: Vec<Box<str>>,
}

impl<'de> Deserialize<'de> for YamlDocument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut items = Vec::new();
        let mut keep = |item: Box<str>, _: &Head| {
            items.push(item);
            Ok(())
        };
        let fields = Document::<AnyValue>::new(&mut keep).deserialize(deserializer)?;
        Ok(Self { fields, items })
    }
}

struct ListReader<'a, 'b> {
    sink: &'a mut Sink<'b>,
    count: usize,
    /// Items of a typed list whose kind comes only after them.
    untyped: Vec<(usize, Box<str>)>,
}

impl ListReader<'_, '_> {
    fn take(&mut self, item: Box<str>, list: &Head) -> Result<()> {
        self.count += 1;
        let number = self.count;
        // What is no object is judged at the end, since `items` may be any kind's own field.
        match head_of(&item).map(|head| head.within(list)) {
            Ok(head) if head.is_list() && has_items(&item) => {
                read_json(serde_json::Deserializer::from_str(&item), self.sink)
            }
            Ok(head) if head.kind.is_some() && head.api_version.is_some() => self.emit(&head, &item),
            _ => {
                self.untyped.push((number, item));
                Ok(())
            }
        }
        .with_context(|| format!("item {number}"))
    }

    fn finish(mut self, fields: Fields) -> Result<()> {
        let list = fields.json.as_deref().map(head_of).transpose()?.unwrap_or_default();
        let untyped =
            if list.kind.is_none() || list.is_list() { std::mem::take(&mut self.untyped) } else { Vec::new() };
        for (number, item) in untyped {
            head_of(&item)
                .and_then(|head| self.emit(&head.within(&list), &item))
                .with_context(|| format!("item {number}"))?;
        }
        match &fields.json {
            // kubectl writes a List's kind last.
            Some(_) if fields.has_items && list.kind.is_none() => bail!("the list has no kind; is the file cut off?"),
            Some(json) if !list.is_list() => self.emit(&list, json),
            _ => Ok(()),
        }
    }

    fn emit(&mut self, head: &Head, json: &str) -> Result<()> {
        let kind = head.kind.as_deref().context("the object has no kind")?;
        let (api_version, member) = (head.api_version.as_deref().unwrap_or(""), head.member.as_deref().unwrap_or(""));
        (self.sink)(Found { api_version, kind, member, json })
    }
}

fn head_of(json: &str) -> Result<Head> {
    ensure!(json.starts_with('{'), "it is not an object");
    serde_json::from_str(json).map_err(|_| anyhow!("apiVersion and kind must each be one string"))
}

fn has_items(json: &str) -> bool {
    serde_json::from_str::<BTreeMap<String, de::IgnoredAny>>(json).is_ok_and(|fields| fields.contains_key("items"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn kinds(text: impl Into<Vec<u8>>) -> Result<Vec<String>> {
        let mut kinds = Vec::new();
        read(Input::new(std::io::Cursor::new(text.into()))?, &mut |found| {
            kinds.push(format!("{} {}", found.api_version, found.kind));
            Ok(())
        })?;
        Ok(kinds)
    }

    fn error(text: impl Into<Vec<u8>>) -> String {
        format!("{:#}", kinds(text).unwrap_err())
    }

    const POD: &str = r#"{"apiVersion": "v1", "kind": "Pod"}"#;

    #[test]
    fn finds_objects_in_every_container() {
        for text in [
            format!("{POD}\n{POD}"),
            format!("[{POD}, {POD}]"),
            format!("{POD}\n---\n{POD}\n"),
            format!(r#"{{"items": [{POD}, {{"kind": "List", "items": [{POD}]}}], "kind": "List"}}"#),
            r#"{"kind": "PodList", "apiVersion": "v1", "items": [{}, {}]}"#.to_owned(),
            r#"{"apiVersion": "v1", "items": [{}, {"spec": {}}], "kind": "PodList"}"#.to_owned(),
            "\u{feff}# two\r\n---\r\n---\r\napiVersion: v1\r\nkind: Pod\r\n---\r\n{apiVersion: v1, kind: Pod}\r\n...\r\n".to_owned(),
            "kind: List\nitems:\n- &pod {apiVersion: v1, kind: Pod}\n- <<: *pod\n".to_owned(),
        ] {
            assert_eq!(kinds(text.as_str()).unwrap(), ["v1 Pod", "v1 Pod"], "{text}");
        }
        assert_eq!(kinds("{apiVersion: x.io/v1, kind: Menu, items: [soup, {price: 3}]}").unwrap(), ["x.io/v1 Menu"]);
        for empty in ["", "# nothing\n", "---\n", "{}", "kind: List\nitems:\n", r#"{"kind": "List", "items": null}"#] {
            assert!(kinds(empty).unwrap().is_empty(), "{empty}");
        }
    }

    #[test]
    fn reads_what_powershell_saves() {
        let utf16: Vec<u8> = format!("\u{feff}{POD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(kinds(utf16).unwrap(), ["v1 Pod"]);
    }

    #[test]
    fn errors_name_the_place_and_quote_nothing() {
        assert!(error("kind: Pod\npassword: hunter2\n  x: [").contains("line 3"));
        assert!(!error("kind: Pod\npassword: hunter2\n  x: [").contains("hunter2"));
        assert!(!error("hunter2").contains("hunter2"));
        assert!(error(format!("{POD}\n{{\"kind\": ")).contains("line 2"));
        assert!(error("kind: Pod\n---\nmetadata: {}").contains("document 2: the object has no kind"));
        assert!(error("apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Pod}").contains("cut off"));
    }

    #[test]
    fn refuses_beyond_the_limits() {
        assert!(error(format!(r#"{{"kind": "Pod", "x": {}"#, "[".repeat(100_000))).contains("100 levels"));
        let mut bomb = "kind: Pod\na0: &a0 [x, x, x, x, x, x, x, x, x, x]\n".to_owned();
        for level in 1..12 {
            bomb += &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 10].join(","));
        }
        assert!(kinds(bomb).is_err());
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_cut_json_list_is_an_error(cut in 2..100usize) {
            let text = format!(r#"{{"apiVersion": "v1", "items": [{POD}, {POD}], "kind": "List"}}"#);
            prop_assert!(kinds(&text[..cut]).is_err());
        }

        #[test]
        fn never_panics(text in r#"(kind|items|List|[-:\[\]{}",&*!|>#?\n\t a1é]|---){0,40}"#) {
            let _ = kinds(text);
        }
    }
}
