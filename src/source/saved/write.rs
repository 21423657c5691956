//! Saves a snapshot.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Gaps, Header, Read, SavedScope};
use crate::model::fields::annotation_key;
use crate::model::{Keep, Text, Time};
use crate::plan::{API_VERSION, Estimators, Listing, Scope, Snapshot};

/// Writes one object a line, so that a large snapshot needs no memory and can be searched.
/// `gaps` are those of the snapshot that the objects came from, which the new one lacks too.
pub fn write(
    out: &mut dyn Write,
    pass: &str,
    scope: &Scope,
    now: Time,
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
        server_version: snapshot.server_version,
        estimators: Some(snapshot.estimators.clone()).filter(Estimators::are_any).unwrap_or_default(),
        reads: reads.collect(),
    };
    let header = serde_json::to_string_pretty(&header)?;
    write!(out, "{},\n  \"items\": [", header.strip_suffix("\n}").unwrap_or(&header))?;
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
