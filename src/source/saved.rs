//! The snapshot file: the slim objects that a pass read, and which reads they answer.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::documents::Found;
use crate::error::hinted;
use crate::model::{Keep, Text, Time, slim};
use crate::plan::{API_VERSION, Listing, Query, Scope, Snapshot};

slim! {
    pub struct Header {
        api_version: String,
        kind: String,
        pass: String,
        now: Option<Time>,
        scope: SavedScope,
        reads: Vec<Read>,
        /// The annotation keys that were kept of kinds whose rules may select by any.
        selected_annotations: Vec<Text>,
    }

    pub struct SavedScope {
        /// Absent for all namespaces.
        namespace: Option<Text>,
        selector: Text,
    }

    pub struct Read {
        member: Text,
        resource: String,
        namespace: Option<Text>,
        name: Option<Text>,
        label_selector: Text,
        /// The version and kind of a resource that the user named.
        resolved: Option<[Text; 2]>,
        unserved: bool,
        unavailable: Option<String>,
    }
}

pub fn is_snapshot(found: &Found<'_>) -> bool {
    (found.api_version, found.kind) == (API_VERSION, "Snapshot")
}

impl Header {
    pub fn check_annotations(&self, needed: &[Text]) -> Result<()> {
        match needed.iter().find(|key| !self.selected_annotations.contains(key)) {
            Some(key) => Err(hinted(
                format!("the snapshot does not hold the annotation {key}, which is selected by now"),
                "save it again with the same --with, or select by a label",
            )),
            None => Ok(()),
        }
    }

    /// The recorded answer where it was not a list of objects. A read that the snapshot cannot
    /// answer is an error, because an empty list would be a lie.
    pub fn check(&self, query: &Query) -> Result<Option<Listing>> {
        let resource = query.kind.resource();
        for read in self.reads.iter().filter(|read| read.member == query.member) {
            if let Some(why) = &read.unavailable {
                return Ok(Some(Listing::Unavailable(why.clone())));
            }
            let recorded = Query { namespace: read.namespace, name: read.name, labels: read.label_selector, ..*query };
            if read.resource == resource && recorded.covers(query) {
                return Ok(read.unserved.then_some(Listing::Unserved));
            }
        }
        let place = if query.member.is_empty() { String::new() } else { format!(" of member {}", query.member) };
        let scope = self.scope.namespace.map_or("-A".to_owned(), |namespace| format!("-n {namespace}"));
        let selector =
            if self.scope.selector.is_empty() { String::new() } else { format!(" -l '{}'", self.scope.selector) };
        Err(hinted(
            format!("the snapshot does not hold {query}{place}"),
            format!(
                "it was saved by `{} {scope}{selector}`: replay it with that run's flags, or save a wider one",
                self.pass
            ),
        ))
    }
}

/// Writes one object a line, so that a large snapshot needs no memory and can be searched.
pub fn write(
    out: &mut dyn Write,
    pass: &str,
    scope: &Scope,
    now: Time,
    snapshot: &Snapshot,
    selected: &[Text],
) -> Result<()> {
    let reads = snapshot.answers().map(|(query, listing)| Read {
        member: query.member,
        resource: query.kind.resource(),
        namespace: query.namespace,
        name: query.name,
        label_selector: query.labels,
        resolved: match listing {
            Listing::Found(kind, _) if kind.is_resolved() && !query.kind.is_resolved() => {
                Some([kind.version.into(), kind.name.into()])
            }
            _ => None,
        },
        unserved: matches!(listing, Listing::Unserved),
        unavailable: if let Listing::Unavailable(why) = listing { Some(why.clone()) } else { None },
    });
    let header = Header {
        selected_annotations: selected.to_vec(),
        api_version: API_VERSION.to_owned(),
        kind: "Snapshot".to_owned(),
        pass: pass.to_owned(),
        now: Some(now),
        scope: SavedScope { namespace: scope.namespace, selector: scope.selector.text },
        reads: reads.collect(),
    };
    let header = serde_json::to_string_pretty(&header)?;
    write!(out, "{},\n  \"items\": [", header.trim_end_matches(['}', '\n']))?;
    let mut separator = "";
    for (member, kind, objects) in snapshot.by_kind() {
        let kind = snapshot.resolved(kind);
        for object in objects {
            let mut item = serde_json::to_value(object.as_ref())?;
            json_patch::merge(&mut item, &json!({"apiVersion": kind.api_version(), "kind": kind.name}));
            if !member.is_empty() {
                item["kubectl-sched/member"] = json!(member);
            }
            if let (Keep::All, Some(Value::Object(annotations))) =
                (kind.annotations, item.pointer_mut("/metadata/annotations"))
            {
                annotations.retain(|key, _| selected.iter().any(|wanted| **wanted == *key));
            }
            write!(out, "{}\n    {item}", std::mem::replace(&mut separator, ","))?;
        }
    }
    Ok(writeln!(out, "\n  ]\n}}")?)
}
