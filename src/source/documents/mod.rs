//! Finds the API objects in YAML or JSON text: documents, values in a row, Lists and typed lists. No list is held whole.

mod head;
mod pieces;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow};
use serde::de::IgnoredAny;
use serde_json::Value;

use self::head::Head;
use self::pieces::{Item, Piece, Rest};
use super::input::Input;

const ITEMS: &str = "items";
/// Its files look like objects, but no server has them.
const KUSTOMIZE: &str = "kustomize.config.k8s.io/";

pub struct Found<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    pub member: &'a str,
    pub json: &'a str,
}

pub type Sink<'a> = dyn FnMut(Found<'_>) -> Result<()> + 'a;

/// What a text held. It is up to date also after an error.
#[derive(Default)]
pub struct Contents {
    /// Those with an `apiVersion` and a `kind`.
    pub objects: usize,
    /// The kinds of its Lists, which say of an empty one that it was asked for.
    pub lists: BTreeSet<String>,
    /// Why the first thing that is well formed but no object is none.
    pub stray: Option<anyhow::Error>,
}

/// Calls `sink` with each object, in order. Errors name the place.
pub fn read(input: Input, sink: &mut Sink<'_>, contents: &mut Contents) -> Result<()> {
    let (mut finder, mut list) = (Finder { sink, contents, document: 1 }, List::default());
    pieces::each(input, |piece| {
        match piece {
            Piece::Item(item) => return list.take(item, &mut finder),
            Piece::Rest(rest) => std::mem::take(&mut list).finish(rest, &mut finder)?,
            Piece::Whole(document) => std::mem::take(&mut list).take_whole(document, &mut finder)?,
        }
        finder.document += 1;
        Ok(())
    })
}

struct Finder<'a, 'b> {
    sink: &'a mut Sink<'b>,
    contents: &'a mut Contents,
    document: usize,
}

/// One document, which may turn out to be a list.
#[derive(Default)]
struct List {
    count: usize,
    /// Items of a typed list whose kind comes only after them.
    untyped: Vec<(usize, Box<str>)>,
}

impl List {
    fn take(&mut self, Item { json, head }: Item, finder: &mut Finder<'_, '_>) -> Result<()> {
        self.count += 1;
        match head {
            Ok(head) if head.is_list() && has_keys(&json, &[ITEMS]) => {
                List::default().take_whole(serde_json::from_str(&json)?, finder)
            }
            Ok(head) if head.kind.is_some() && head.api_version.is_some() => {
                finder.emit(Ok(head), &json, Some(self.count))
            }
            // It is judged at the end, since `items` may be any kind's own field.
            _ => {
                self.untyped.push((self.count, json.into()));
                Ok(())
            }
        }
    }

    /// A document with any items that were not taken on the way.
    fn take_whole(mut self, document: Value, finder: &mut Finder<'_, '_>) -> Result<()> {
        let mut fields = match document {
            Value::Object(fields) if !fields.is_empty() => fields,
            Value::Object(_) | Value::Array(_) | Value::Null => return self.finish(Rest::Nothing, finder),
            // The text could be a token, so it is not quoted.
            _ => {
                finder.stray(anyhow!("it is plain text, not a Kubernetes object or a list of them"), None);
                return Ok(());
            }
        };
        let items = fields.remove(ITEMS);
        let json = Value::Object(fields).to_string();
        if let Some(items) = items.as_ref().filter(|items| !items.is_null()) {
            let head = Head::of(&json).unwrap_or_default();
            let items =
                items.as_array().with_context(|| format!("document {}: items must be a list", finder.document))?;
            items.iter().try_for_each(|item| self.take(Item::new(item.to_string(), &head)?, finder))?;
        }
        self.finish(Rest::Fields { json, has_items: items.is_some() }, finder)
    }

    fn finish(self, rest: Rest, finder: &mut Finder<'_, '_>) -> Result<()> {
        let list = match &rest {
            Rest::Nothing => Head::default(),
            Rest::Fields { json, .. } => Head::of(json).unwrap_or_default(),
        };
        list.check_format()?;
        if list.kind.is_none() || list.is_list() {
            for (number, item) in self.untyped {
                finder.emit(Head::of(&item).map(|head| head.within(&list)), &item, Some(number))?;
            }
        }
        match rest {
            Rest::Nothing => {}
            Rest::Fields { .. } if list.is_list() => finder.contents.lists.extend(list.kind),
            // kubectl writes a List's kind last.
            Rest::Fields { has_items: true, .. } if list.kind.is_none() => {
                finder.stray(anyhow!("the list has no kind; is the file cut off?"), None);
            }
            Rest::Fields { json, .. } => finder.emit(Head::of(&json), &json, None)?,
        }
        Ok(())
    }
}

impl Finder<'_, '_> {
    fn emit(&mut self, head: Result<Head>, json: &str, item: Option<usize>) -> Result<()> {
        // Damaged ones count, such as one that is cut off after `kind:`.
        let is_whole = match &head {
            Ok(Head { api_version: Some(version), kind: Some(_), .. }) => !version.starts_with(KUSTOMIZE),
            _ => has_keys(json, &["apiVersion", "kind"]),
        };
        self.contents.objects += usize::from(is_whole);
        let taken = head.and_then(|head| {
            let kind = head.kind.as_deref().context("the object has no kind")?;
            let [api_version, member] = [&head.api_version, &head.member].map(|text| text.as_deref().unwrap_or(""));
            (self.sink)(Found { api_version, kind, member, json })
        });
        match taken {
            Err(error) if is_whole => return Err(error.context(self.place(item))),
            Err(error) => self.stray(error, item),
            Ok(()) => {}
        }
        Ok(())
    }

    fn stray(&mut self, why: anyhow::Error, item: Option<usize>) {
        if self.contents.stray.is_none() {
            self.contents.stray = Some(why.context(self.place(item)));
        }
    }

    fn place(&self, item: Option<usize>) -> String {
        format!("document {}{}", self.document, item.map(|number| format!(", item {number}")).unwrap_or_default())
    }
}

fn has_keys(json: &str, keys: &[&str]) -> bool {
    let fields = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(json).unwrap_or_default();
    keys.iter().all(|key| fields.contains_key(*key))
}
