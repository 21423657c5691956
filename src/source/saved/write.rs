//! Saves a snapshot.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::{Gaps, Header, Read, SavedScope};
use crate::model::fields::annotation_key;
use crate::model::{AnyObject, Keep, Kind, Text, Time};
use crate::plan::{API_VERSION, Estimators, Listing, Scope, Snapshot};

/// Writes one object a line, so that a large snapshot needs no memory and can be searched.
/// `gaps` are those of the snapshot that the objects came from, which the new one lacks too.
pub fn write(
    out: &mut dyn Write,
    pass: &str,
    scope: &Scope,
    now: Time,
    cluster: Option<Text>,
    snapshot: &Snapshot,
    gaps: &Gaps,
) -> Result<()> {
    let answered = snapshot.answers().filter(|(_, listing)| !matches!(listing, Listing::NotSaved));
    let mut fields: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (_, kind, _) in snapshot.by_kind() {
        let kept = kind.kept_paths(&snapshot.fields).into_iter().filter(|path| !gaps.has_field(kind.field(path)));
        fields.insert(kind.resource(), kept.collect());
    }
    let requested = snapshot.fields.iter().filter(|field| !gaps.has_field(**field));
    let selected: Vec<Text> = requested.filter_map(|field| annotation_key(&field.path).map(Text::from)).collect();
    let reads = answered.map(|(query, listing)| Read {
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
        forbidden: matches!(listing, Listing::Forbidden),
        unavailable: if let Listing::Unavailable(why) = listing { Some(why.clone()) } else { None },
    });
    let header = Header {
        fields: Some(fields),
        selected_annotations: selected.clone(),
        api_version: API_VERSION.to_owned(),
        kind: "Snapshot".to_owned(),
        pass: pass.to_owned(),
        now: Some(now),
        scope: SavedScope { namespace: scope.namespace, selector: scope.selector.text },
        cluster,
        server_version: snapshot.server_version,
        estimators: Some(snapshot.estimators.clone()).filter(Estimators::are_any).unwrap_or_default(),
        reads: reads.collect(),
    };
    serde_json::to_writer_pretty(&mut *out, &Saved { header, items: Items { snapshot, selected } })?;
    Ok(writeln!(out)?)
}

#[derive(Serialize)]
struct Saved<'a> {
    #[serde(flatten)]
    header: Header,
    items: Items<'a>,
}

struct Items<'a> {
    snapshot: &'a Snapshot,
    /// The annotation keys to keep of kinds whose rules may select by any.
    selected: Vec<Text>,
}

impl Serialize for Items<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for (member, kind, objects) in self.snapshot.by_kind() {
            let kind = self.snapshot.resolved(kind);
            for object in objects {
                list.serialize_element(&self.line(member, kind, object).map_err(S::Error::custom)?)?;
            }
        }
        list.end()
    }
}

impl Items<'_> {
    fn line(&self, member: Text, kind: &Kind, object: &AnyObject) -> serde_json::Result<Box<RawValue>> {
        let mut item = serde_json::to_value(object.as_ref())?;
        json_patch::merge(&mut item, &json!({"apiVersion": kind.api_version(), "kind": kind.name}));
        if !member.is_empty() {
            item["kubectl-sched/member"] = json!(member);
        }
        if let (Keep::All, Some(Value::Object(annotations))) =
            (kind.annotations, item.pointer_mut("/metadata/annotations"))
        {
            annotations.retain(|key, _| self.selected.iter().any(|wanted| **wanted == *key));
        }
        to_raw_value(&item)
    }
}
