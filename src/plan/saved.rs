//! A plan as it is read back, for `--approved` and for `show`. Both go by the same actions.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::{API_VERSION, Change, Conclusion, Outcome, Provenance, Reference};

/// All that a plan always has is required, so that a damaged one is never taken for a shorter one.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a plan")]
pub struct SavedPlan<Views> {
    api_version: String,
    kind: String,
    #[serde(default)]
    pub pass: String,
    #[serde(default)]
    pub now: Value,
    /// The first plans had none.
    pub provenance: Option<Provenance>,
    pub stopped: Option<String>,
    /// Nor had they an end marker.
    #[serde(default)]
    has_end_marker: bool,
    /// `Some(None)` where a reviewer struck every decision from YAML.
    #[serde(default, deserialize_with = "present")]
    decisions: Option<Option<Vec<SavedDecision>>>,
    pub conclusion: Option<Conclusion>,
    /// Approval passes over them.
    pub views: Option<Views>,
    #[serde(default)]
    end_marker: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a decision")]
pub struct SavedDecision {
    pub subject: Reference,
    #[serde(default)]
    pub subject_uid: String,
    pub outcome: String,
    #[serde(default)]
    pub reason: Value,
    #[serde(default)]
    pub message: Value,
    #[serde(deserialize_with = "Option::deserialize")]
    actions: Option<Vec<Map<String, Value>>>,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl<Views> SavedPlan<Views> {
    /// Refuses a plan that is not whole.
    pub fn take_decisions(&mut self) -> Result<Vec<SavedDecision>> {
        ensure!(self.kind == "Plan", "it is not a plan");
        ensure!(
            self.api_version == API_VERSION,
            "its format is {:?}, and this kubectl-sched reads {API_VERSION}; upgrade it",
            self.api_version
        );
        ensure!(
            self.end_marker || !self.has_end_marker,
            "it is cut off: the line endMarker, which follows the decisions, is missing"
        );
        let decisions = self.decisions.take().context("it is cut off: it has no decisions")?.unwrap_or_default();
        ensure!(self.stopped.is_none() || !decisions.is_empty(), "its pass was stopped before it had decided anything");
        for decision in &decisions {
            for action in decision.actions.iter().flatten() {
                check_shape(action).with_context(|| format!("an action on {} is damaged", decision.subject))?;
            }
        }
        Ok(decisions)
    }
}

fn field<'a>(action: &'a Map<String, Value>, name: &str) -> &'a Value {
    action.get(name).unwrap_or(&Value::Null)
}

fn check_shape(action: &Map<String, Value>) -> Result<()> {
    let change = Change::deserialize(field(action, "verb")).context("verb")?;
    if change != Change::Create {
        Reference::deserialize(field(action, "target")).context("target")?;
    }
    ensure!(field(action, change.body_field()).is_object(), "it lacks its {}", change.body_field());
    Ok(())
}

impl SavedDecision {
    pub fn has_actions(&self) -> bool {
        self.actions.iter().flatten().next().is_some()
    }

    pub fn bookkeeping(&self) -> usize {
        self.actions.iter().flatten().filter(|action| field(action, "bookkeeping") == true).count()
    }

    /// Whether a reviewer has taken its changes out, by editing its outcome or by deleting its actions.
    pub fn is_struck(&self) -> bool {
        let has_changes = self.actions.iter().flatten().count() > self.bookkeeping();
        if self.outcome == Outcome::Act.name() { !self.has_actions() } else { has_changes }
    }

    /// The changes that it approves. A reviewer may strike them out by editing its outcome.
    pub fn take_approved(&mut self) -> Vec<Value> {
        let actions = self.actions.take().filter(|_| self.outcome == Outcome::Act.name()).unwrap_or_default();
        actions.into_iter().map(Value::Object).filter(|action| action["bookkeeping"] != true).collect()
    }
}
