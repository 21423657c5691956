//! A reviewed plan as an upper bound on what a pass may write.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::saved::SavedDecision;
use super::{Action, ActionResult, Decision, Reference};
use crate::model::Handle;

/// Fields that differ between two plans of the same change.
const INCIDENTAL: [&str; 4] = ["resourceVersion", "lastTransitionTime", "lastUpdateTime", "observedGeneration"];

/// An approved change that this pass does not make.
#[derive(Serialize, Deserialize)]
pub struct Unneeded {
    pub subject: Reference,
    pub verb: String,
    pub target: Option<Reference>,
}

/// The approved changes by subject, each as the text that equal changes share.
#[derive(Clone, Default)]
pub struct Approval(BTreeMap<Reference, Vec<String>>);

impl Approval {
    pub fn from_saved(decisions: Vec<SavedDecision>) -> Self {
        let mut approval = Self::default();
        for mut decision in decisions {
            for action in decision.take_approved() {
                approval.0.entry(decision.subject.clone()).or_default().push(essence(&decision.subject_uid, action));
            }
        }
        approval
    }

    pub fn from_decisions(decisions: &[Decision]) -> Self {
        let mut approval = Self::default();
        for decision in decisions {
            for action in decision.actions.iter().filter(|action| !action.bookkeeping) {
                approval.0.entry((&decision.subject).into()).or_default().push(fingerprint(&decision.subject, action));
            }
        }
        approval
    }

    pub fn for_subject(&self, subject: &Handle) -> Self {
        Self(
            self.0
                .get_key_value(&subject.into())
                .map(|(key, changes)| (key.clone(), changes.clone()))
                .into_iter()
                .collect(),
        )
    }

    pub fn allows(&self, subject: &Handle, action: &Action) -> bool {
        action.bookkeeping
            || self.0.get(&subject.into()).is_some_and(|changes| changes.contains(&fingerprint(subject, action)))
    }

    /// Uses up the approval of one action; false if there was none.
    pub fn take(&mut self, subject: &Handle, action: &Action) -> bool {
        let Some(changes) = self.0.get_mut(&subject.into()) else { return false };
        let wanted = fingerprint(subject, action);
        changes.iter().position(|change| *change == wanted).map(|index| changes.remove(index)).is_some()
    }

    /// The approved changes that the fresh decisions no longer call for.
    pub fn unneeded(mut self, decisions: &[Decision]) -> Vec<Unneeded> {
        for decision in decisions {
            if decision.is_held_by_a_limit() {
                self.0.remove(&(&decision.subject).into());
            }
            for action in
                decision.actions.iter().filter(|action| !matches!(action.result, Some(ActionResult::Stale(_))))
            {
                self.take(&decision.subject, action);
            }
        }
        let left = self
            .0
            .into_iter()
            .flat_map(|(subject, changes)| changes.into_iter().map(move |change| (subject.clone(), change)));
        left.filter_map(|(subject, change)| {
            let mut change: Value = serde_json::from_str(&change).ok()?;
            change["subject"] = json!(subject);
            serde_json::from_value(change).ok()
        })
        .collect()
    }
}

/// The same for two actions exactly when they make the same change to the same object.
pub fn fingerprint(subject: &Handle, action: &Action) -> String {
    essence(&subject.meta().uid.text(), json!(action))
}

fn essence(subject_uid: &str, mut action: Value) -> String {
    if let Value::Object(fields) = &mut action {
        fields.retain(|name, _| {
            ["verb", "target", "subresource", "patch", "object", "preconditions", "gracePeriodSeconds"]
                .contains(&name.as_str())
        });
        fields.insert("subjectUid".to_owned(), subject_uid.into());
        // A new object is compared whole: its template may use any word as a key.
        for name in ["patch", "preconditions"] {
            fields.get_mut(name).map(drop_incidental);
        }
    }
    action.to_string()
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
