//! A reviewed plan as an upper bound on what a pass may write.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::saved::SavedDecision;
use super::{Action, ActionResult, Change, Decision, Reference};
use crate::model::{Handle, Text};

/// Fields that differ between two plans of the same change.
const INCIDENTAL: [&str; 4] = ["resourceVersion", "lastTransitionTime", "lastUpdateTime", "observedGeneration"];

/// An approved change that this pass does not make.
#[derive(Serialize, Deserialize)]
pub struct Unneeded {
    pub subject: Reference,
    pub verb: String,
    pub target: Option<Reference>,
}

/// The approved changes by subject. Each planner has a copy, and few change it.
#[derive(Clone, Default)]
pub struct Approval(Arc<BTreeMap<Reference, Vec<Fingerprint>>>);

/// The same for two actions exactly when they make the same change to the same object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    frame: Arc<str>,
    /// A new object is compared whole: its template may use any word as a key.
    object: Text,
}

impl Approval {
    pub fn from_saved(decisions: Vec<SavedDecision>) -> Self {
        let mut approval = Self::default();
        for mut decision in decisions {
            for action in decision.take_approved() {
                let change = Fingerprint::new(&decision.subject_uid, action.frame(), action.object);
                approval.add(decision.subject.clone(), change);
            }
        }
        approval
    }

    pub fn from_decisions(decisions: &[Decision]) -> Self {
        let mut approval = Self::default();
        for decision in decisions {
            for action in decision.actions.iter().filter(|action| !action.bookkeeping) {
                approval.add((&decision.subject).into(), Fingerprint::of(&decision.subject, action));
            }
        }
        approval
    }

    fn add(&mut self, subject: Reference, change: Fingerprint) {
        // Most subjects have one.
        Arc::make_mut(&mut self.0).entry(subject).or_insert_with(|| Vec::with_capacity(1)).push(change);
    }

    pub fn for_subject(&self, subject: &Handle) -> Self {
        let own = self.0.get_key_value(&subject.into()).map(|(key, changes)| (key.clone(), changes.clone()));
        Self(Arc::new(own.into_iter().collect()))
    }

    pub fn allows(&self, subject: &Handle, action: &Action) -> bool {
        action.bookkeeping
            || self.0.get(&subject.into()).is_some_and(|changes| changes.contains(&Fingerprint::of(subject, action)))
    }

    /// Uses up the approval of one action; false if there was none.
    pub fn take(&mut self, subject: &Handle, action: &Action) -> bool {
        let Some(changes) = Arc::make_mut(&mut self.0).get_mut(&subject.into()) else { return false };
        let wanted = Fingerprint::of(subject, action);
        changes.iter().position(|change| *change == wanted).map(|index| changes.remove(index)).is_some()
    }

    /// The approved changes that the fresh decisions no longer call for.
    pub fn unneeded(mut self, decisions: &[Decision]) -> Vec<Unneeded> {
        for decision in decisions {
            if decision.is_held_by_a_limit() {
                Arc::make_mut(&mut self.0).remove(&(&decision.subject).into());
            }
            for action in
                decision.actions.iter().filter(|action| !matches!(action.result, Some(ActionResult::Stale(_))))
            {
                self.take(&decision.subject, action);
            }
        }
        let left = Arc::unwrap_or_clone(self.0)
            .into_iter()
            .flat_map(|(subject, changes)| changes.into_iter().map(move |change| (subject.clone(), change)));
        left.filter_map(|(subject, change)| {
            let mut change: Value = serde_json::from_str(&change.frame).ok()?;
            change["subject"] = json!(subject);
            serde_json::from_value(change).ok()
        })
        .collect()
    }
}

impl Fingerprint {
    pub fn of(subject: &Handle, action: &Action) -> Self {
        let subject_uid = subject.meta().uid.text();
        match action.change {
            Change::Create => Self::new(&subject_uid, json!(action.without_values()), action.values()),
            Change::Patch | Change::Delete | Change::Evict => Self::new(&subject_uid, json!(action), Text::default()),
        }
    }

    fn new(subject_uid: &str, mut frame: Value, object: Text) -> Self {
        if let Value::Object(fields) = &mut frame {
            fields.retain(|name, _| {
                ["verb", "target", "subresource", "patch", "preconditions", "gracePeriodSeconds"]
                    .contains(&name.as_str())
            });
            fields.insert("subjectUid".to_owned(), subject_uid.into());
            for name in ["patch", "preconditions"] {
                fields.get_mut(name).map(drop_incidental);
            }
        }
        Self { frame: frame.to_string().into(), object }
    }
}

fn drop_incidental(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|name, field| {
            drop_incidental(field);
            let emptied_metadata = name == "metadata" && *field == json!({});
            !INCIDENTAL.contains(&name.as_str()) && !emptied_metadata
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_incidental),
        _ => {}
    }
}
