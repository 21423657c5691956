//! Finds the API objects in YAML or JSON text: documents, values in a row, Lists and typed lists. No list is held whole.

mod json;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::input::{Input, Meter};
use crate::model::slim;
use crate::model::yaml::Stream;
use crate::plan::API_VERSION;

const ITEMS: &str = "items";
/// Its files look like objects, but no server has them.
const KUSTOMIZE: &str = "kustomize.config.k8s.io/";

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
pub fn read(mut input: Input, sink: &mut Sink<'_>, contents: &mut Contents) -> Result<()> {
    let mut finder = Finder { sink, contents, meter: input.meter.clone(), document: 1 };
    while input.is_at_json()? {
        let mut list = List::new(&mut finder);
        let rest = json::read(&mut input, &mut list)?;
        list.finish(rest)?;
        finder.document += 1;
    }
    let mut yaml = input.into_yaml();
    loop {
        let mut list = List::new(&mut finder);
        let mut take = |item: Value, before: &Map<String, Value>| {
            let word = |name: &str| before.get(name)?.as_str().map(str::to_owned);
            list.take(&item.to_string(), &Head { api_version: word("apiVersion"), kind: word("kind"), member: None })
        };
        let Some(document) = yaml.document(Some(Stream { field: ITEMS, take: &mut take, unread: None }))? else {
            return Ok(());
        };
        list.take_whole(document)?;
        finder.document += 1;
    }
}

struct Finder<'a, 'b> {
    sink: &'a mut Sink<'b>,
    contents: &'a mut Contents,
    meter: Meter,
    document: usize,
}

/// What is left of a document when its items have been taken.
enum Rest {
    /// It was empty, or a bare list.
    Nothing,
    Fields {
        json: String,
        has_items: bool,
    },
}

/// One document, which may turn out to be a list.
struct List<'f, 'a, 'b> {
    finder: &'f mut Finder<'a, 'b>,
    count: usize,
    /// Items of a typed list whose kind comes only after them.
    untyped: Vec<(usize, Box<str>)>,
}

impl<'f, 'a, 'b> List<'f, 'a, 'b> {
    fn new(finder: &'f mut Finder<'a, 'b>) -> Self {
        Self { finder, count: 0, untyped: Vec::new() }
    }

    /// `list` is as much of the list's own head as came before its items.
    fn take(&mut self, item: &str, list: &Head) -> Result<()> {
        // Before any item, whose shape a newer format may have changed.
        check_format(list)?;
        self.finder.meter.object_ended();
        self.count += 1;
        match head_of(item).map(|head| head.within(list)) {
            Ok(head) if head.is_list() && has_keys(item, &[ITEMS]) => {
                List::new(self.finder).take_whole(serde_json::from_str(item)?)
            }
            Ok(head) if head.kind.is_some() && head.api_version.is_some() => {
                self.finder.emit(Ok(head), item, Some(self.count))
            }
            // It is judged at the end, since `items` may be any kind's own field.
            _ => {
                self.untyped.push((self.count, item.into()));
                Ok(())
            }
        }
    }

    /// A document with any items that were not taken on the way.
    fn take_whole(mut self, document: Value) -> Result<()> {
        let mut fields = match document {
            Value::Object(fields) if !fields.is_empty() => fields,
            Value::Object(_) | Value::Array(_) | Value::Null => return self.finish(Rest::Nothing),
            // The text could be a token, so it is not quoted.
            _ => {
                self.finder.stray(anyhow!("it is plain text, not a Kubernetes object or a list of them"), None);
                return Ok(());
            }
        };
        let items = fields.remove(ITEMS);
        let json = Value::Object(fields).to_string();
        if let Some(items) = items.as_ref().filter(|items| !items.is_null()) {
            let head = head_of(&json).unwrap_or_default();
            let items =
                items.as_array().with_context(|| format!("document {}: items must be a list", self.finder.document))?;
            items.iter().try_for_each(|item| self.take(&item.to_string(), &head))?;
        }
        self.finish(Rest::Fields { json, has_items: items.is_some() })
    }

    fn finish(self, rest: Rest) -> Result<()> {
        let finder = self.finder;
        finder.meter.object_ended();
        let list = match &rest {
            Rest::Nothing => Head::default(),
            Rest::Fields { json, .. } => head_of(json).unwrap_or_default(),
        };
        check_format(&list)?;
        if list.kind.is_none() || list.is_list() {
            for (number, item) in self.untyped {
                finder.emit(head_of(&item).map(|head| head.within(&list)), &item, Some(number))?;
            }
        }
        match rest {
            Rest::Nothing => {}
            Rest::Fields { .. } if list.is_list() => finder.contents.lists.extend(list.kind),
            // kubectl writes a List's kind last.
            Rest::Fields { has_items: true, .. } if list.kind.is_none() => {
                finder.stray(anyhow!("the list has no kind; is the file cut off?"), None);
            }
            Rest::Fields { json, .. } => finder.emit(head_of(&json), &json, None)?,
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

fn check_format(head: &Head) -> Result<()> {
    let api_version = head.api_version.as_deref().unwrap_or_default();
    ensure!(
        api_version == API_VERSION || !api_version.starts_with("kubectl-sched/"),
        "its format version {api_version} is newer than this kubectl-sched, which reads {API_VERSION}; upgrade to open it"
    );
    Ok(())
}

fn head_of(json: &str) -> Result<Head> {
    ensure!(json.starts_with('{'), "it is not an object");
    serde_json::from_str(json).map_err(|_| anyhow!("apiVersion and kind must each be one string"))
}

fn has_keys(json: &str, keys: &[&str]) -> bool {
    let fields = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(json).unwrap_or_default();
    keys.iter().all(|key| fields.contains_key(*key))
}
