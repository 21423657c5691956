//! Turns saved decisions into those that a report prints, so that `show` needs no printing of its own.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::saved::SavedDecision;
use super::view::View;
use super::{Action, Change, Decision, Reference, TableShape, Verdict};
use crate::model::{Bare, Handle, Kind, Meta, Object, Text, Typed};

/// Stands for what a patch removes, in a plan that does not say what that was.
const UNKNOWN: &str = "(not recorded)";

pub struct Revival {
    tables: &'static [TableShape],
    views: HashMap<Reference, View>,
    kinds: HashMap<(String, String), &'static Kind>,
}

impl Revival {
    pub fn new(tables: &'static [TableShape], views: Vec<View>) -> Self {
        let views = views.into_iter().map(|view| (view.subject.clone(), view)).collect();
        Self { tables, views, kinds: HashMap::new() }
    }

    /// It has just the actions that it approves.
    pub fn decision(&mut self, mut saved: SavedDecision) -> Result<Decision> {
        let mut view = self.views.remove(&saved.subject);
        let (subject, before) =
            (self.handle(&saved.subject, Map::new()), view.as_mut().and_then(|view| view.before.take()));
        let mut actions = Vec::new();
        for action in saved.take_approved() {
            actions.push(self.action(&action, &saved.subject, before.as_ref())?);
        }
        let verdict = Verdict::saved(&saved.outcome, saved.reason.as_str().unwrap_or_default());
        let columns = self.tables.iter().find(|shape| shape.takes(&subject)).map_or(&[][..], |shape| shape.columns);
        let decision = Decision::new(subject, verdict, saved.message.as_str().unwrap_or_default().to_owned());
        let facts = view.map(|view| Arc::new(view.into_facts(columns)) as _);
        Ok(Decision { facts, actions, ..decision })
    }

    fn action(&mut self, saved: &Value, subject: &Reference, before: Option<&Map<String, Value>>) -> Result<Action> {
        let change = Change::deserialize(&saved["verb"])?;
        let body = &saved[change.body_field()];
        let target =
            if change == Change::Create { created_by(body) } else { Reference::deserialize(&saved["target"])? };
        let before = before.filter(|_| target == *subject).cloned().unwrap_or_else(|| removed_by(body));
        let mut action = Action::new(change, self.handle(&target, before), body);
        action.subresource = saved["subresource"].as_str().map(|name| Text::from(name).as_str());
        Ok(action.with_grace_period(saved["gracePeriodSeconds"].as_i64()))
    }

    fn handle(&mut self, reference: &Reference, parts: Map<String, Value>) -> Handle {
        let Reference { api_version, kind, namespace, name } = reference;
        let kind = self.kinds.entry((api_version.clone(), kind.clone())).or_insert_with(|| {
            let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
            let [group, version, kind] = [group, version, kind].map(|text| Text::from(text).as_str());
            Box::leak(Box::new(Typed::<Bare>::new(group, version, kind, kind))).kind()
        });
        let metadata = Meta { namespace: *namespace, name: name.into(), ..Meta::default() };
        Handle { kind, object: Arc::new(Fragment { metadata, parts }) }
    }
}

fn created_by(object: &Value) -> Reference {
    let text = |pointer: &str| object.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    Reference {
        api_version: text("/apiVersion").to_owned(),
        kind: text("/kind").to_owned(),
        namespace: text("/metadata/namespace").into(),
        name: [text("/metadata/generateName"), text("/metadata/name")].concat(),
    }
}

/// The least that the patch's target had, so that a diff shows its removals.
fn removed_by(patch: &Value) -> Map<String, Value> {
    let removed = |(name, value): (&String, &Value)| match removed_by(value) {
        _ if value.is_null() => Some((name.clone(), UNKNOWN.into())),
        within if within.is_empty() => None,
        within => Some((name.clone(), within.into())),
    };
    patch.as_object().into_iter().flatten().filter_map(removed).collect()
}

/// As much of an object as the plan tells.
#[derive(Serialize)]
struct Fragment {
    #[serde(skip)]
    metadata: Meta,
    #[serde(flatten)]
    parts: Map<String, Value>,
}

impl Object for Fragment {
    fn meta(&self) -> &Meta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut Meta {
        &mut self.metadata
    }
}
