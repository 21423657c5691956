//! Turns saved decisions into those that a report prints, so that `show` needs no printing of its own.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::saved::SavedDecision;
use super::view::View;
use super::{Action, Change, Decision, Facts, Held, Outcome, Reference, Row, TableShape, Verdict};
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

    /// It has just the actions that it approves. `is_an_answer` is for the plan of a question, which has none.
    pub fn decision(&mut self, mut saved: SavedDecision, is_an_answer: bool) -> Result<Decision> {
        let verdict = if saved.is_struck() && !is_an_answer {
            Held::NotApproved.into()
        } else {
            Verdict::saved(&saved.outcome, saved.reason.as_str().unwrap_or_default())
        };
        let mut view = self.views.remove(&saved.subject);
        let (subject, before) =
            (self.handle(&saved.subject, Map::new()), view.as_mut().and_then(|view| view.before.take()));
        let mut actions = Vec::new();
        for action in saved.take_approved() {
            actions.push(self.action(&action.whole(), &saved.subject, before.as_ref())?);
        }
        let columns = self.tables.iter().find(|shape| shape.takes(&subject)).map_or(&[][..], |shape| shape.columns);
        // No row's own verdict may hide that something is approved.
        let acts = |row: &Row| row.verdict.is_none_or(|own| own.outcome() == Outcome::Act);
        let facts =
            view.map(|view| view.into_facts(columns)).filter(|it| actions.is_empty() || it.rows().iter().any(acts));
        let decision = Decision::new(subject, verdict, saved.message.as_str().unwrap_or_default().to_owned());
        Ok(Decision { facts: facts.map(|facts| Arc::new(facts) as _), actions, ..decision })
    }

    fn action(&mut self, saved: &Value, subject: &Reference, before: Option<&Map<String, Value>>) -> Result<Action> {
        let change = Change::deserialize(&saved["verb"])?;
        let body = &saved[change.body_field()];
        let target =
            if change == Change::Create { created_by(body) } else { Reference::deserialize(&saved["target"])? };
        let mut before = before.filter(|_| target == *subject).cloned().unwrap_or_default();
        add_what_is_removed(&mut before, body);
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
        let metadata = Meta::named(*namespace, name.as_str());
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

/// So that a diff shows every removal, whatever the plan says of the target.
fn add_what_is_removed(before: &mut Map<String, Value>, patch: &Value) {
    for (name, value) in patch.as_object().into_iter().flatten() {
        if value.is_null() {
            before.entry(name).or_insert(UNKNOWN.into());
        } else if let Some(Value::Object(within)) = before.get_mut(name) {
            add_what_is_removed(within, value);
        } else {
            let mut within = Map::new();
            add_what_is_removed(&mut within, value);
            before.extend((!within.is_empty()).then(|| (name.clone(), within.into())));
        }
    }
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
