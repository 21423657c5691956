//! A reviewed plan as an upper bound on what a pass may write.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use super::{API_VERSION, Action, ActionResult, Change, Decision, Outcome};
use crate::model::{Handle, Text, is_default};

/// Fields that differ between two plans of the same change.
const INCIDENTAL: [&str; 4] = ["resourceVersion", "lastTransitionTime", "lastUpdateTime", "observedGeneration"];

/// The parts of a saved plan that approval reads. All that a plan always has is required, so that a
/// damaged one is never taken for a shorter one.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a plan")]
pub struct SavedPlan {
    api_version: String,
    kind: String,
    #[serde(default)]
    pass: String,
    stopped: Option<String>,
    /// The first plans had no end marker.
    #[serde(default)]
    has_end_marker: bool,
    /// `Some(None)` where a reviewer struck every decision from YAML.
    #[serde(default, deserialize_with = "present")]
    decisions: Option<Option<Vec<SavedDecision>>>,
    #[serde(default)]
    end_marker: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a decision")]
struct SavedDecision {
    subject: Reference,
    #[serde(default)]
    subject_uid: String,
    outcome: String,
    #[serde(deserialize_with = "Option::deserialize")]
    actions: Option<Vec<Map<String, Value>>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a reference to an object")]
pub struct Reference {
    api_version: String,
    kind: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub namespace: Text,
    name: String,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl From<&Handle> for Reference {
    fn from(handle: &Handle) -> Self {
        let (kind, meta) = (handle.kind, handle.meta());
        Self {
            api_version: kind.api_version(),
            kind: kind.name.to_owned(),
            namespace: meta.namespace,
            name: meta.name.to_string(),
        }
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} {}{slash}{}", self.kind.to_lowercase(), self.namespace, self.name)
    }
}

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
    pub fn from_saved(plan: SavedPlan, pass: &str) -> Result<Self> {
        ensure!(plan.kind == "Plan", "it is not a plan");
        ensure!(
            plan.api_version == API_VERSION,
            "its format is {:?}, and this kubectl-sched reads {API_VERSION}; upgrade it",
            plan.api_version
        );
        ensure!(plan.pass == pass, "it is a plan of {:?}, not of {pass}", plan.pass);
        ensure!(
            plan.end_marker || !plan.has_end_marker,
            "it is cut off: the line endMarker, which follows the decisions, is missing"
        );
        let decisions = plan.decisions.context("it is cut off: it has no decisions")?.unwrap_or_default();
        ensure!(plan.stopped.is_none() || !decisions.is_empty(), "its pass was stopped before it had decided anything");
        let mut approval = Self::default();
        for decision in decisions {
            for action in decision.actions.unwrap_or_default().into_iter().map(Value::Object) {
                check_shape(&action).with_context(|| format!("an action on {} is damaged", decision.subject))?;
                // A reviewer may strike a change out by editing its outcome.
                if decision.outcome == Outcome::Act.name() && action["bookkeeping"] != true {
                    approval
                        .0
                        .entry(decision.subject.clone())
                        .or_default()
                        .push(essence(&decision.subject_uid, action));
                }
            }
        }
        Ok(approval)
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

fn check_shape(action: &Value) -> Result<()> {
    let change = Change::deserialize(&action["verb"]).context("verb")?;
    if change != Change::Create {
        Reference::deserialize(&action["target"]).context("target")?;
    }
    ensure!(action[change.body_field()].is_object(), "it lacks its {}", change.body_field());
    Ok(())
}

/// The same for two actions exactly when they make the same change to the same object.
pub fn fingerprint(subject: &Handle, action: &Action) -> String {
    essence(&subject.meta().uid, json!(action))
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
