//! A plan as it is read back, for `--approved` and for `show`. Both go by the same actions.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::{API_VERSION, Change, Conclusion, Outcome, Provenance, Reference};
use crate::model::Text;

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
    /// Those that were not read on the way. `Some(None)` where a reviewer struck every decision from YAML.
    #[serde(default, deserialize_with = "present")]
    decisions: Option<Option<Vec<Value>>>,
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
    actions: Option<Vec<SavedAction>>,
}

/// As text, since a tree for each of 50,000 would take gigabytes.
#[derive(Deserialize)]
#[serde(from = "Map<String, Value>")]
pub struct SavedAction {
    /// All but `object`.
    frame: Box<str>,
    /// What it creates, which the creates of one decision share. Otherwise empty.
    pub object: Text,
    is_bookkeeping: bool,
    damage: Option<String>,
}

impl From<Map<String, Value>> for SavedAction {
    fn from(mut action: Map<String, Value>) -> Self {
        let damage = check_shape(&action).err().map(|why| format!("{why:#}"));
        let is_bookkeeping = field(&action, "bookkeeping") == true;
        let compact = |value: Value| serde_json::to_string(&value).unwrap_or_default();
        let object = action.remove(Change::Create.body_field()).map(compact).unwrap_or_default().into();
        Self { frame: compact(action.into()).as_str().into(), object, is_bookkeeping, damage }
    }
}

impl SavedAction {
    pub fn frame(&self) -> Value {
        serde_json::from_str(&self.frame).unwrap_or_default()
    }

    pub fn whole(&self) -> Value {
        let mut whole = self.frame();
        if let Ok(object) = serde_json::from_str(&self.object) {
            whole[Change::Create.body_field()] = object;
        }
        whole
    }
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl<Views> SavedPlan<Views> {
    /// Refuses a plan that is not whole. `taken` are the decisions that were read on the way.
    pub fn take_decisions(&mut self, taken: Result<Vec<SavedDecision>>) -> Result<Vec<SavedDecision>> {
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
        let mut decisions = taken?;
        for aliased in self.decisions.take().context("it is cut off: it has no decisions")?.unwrap_or_default() {
            decisions.push(serde_path_to_error::deserialize(aliased).context("a decision is damaged")?);
        }
        ensure!(self.stopped.is_none() || !decisions.is_empty(), "its pass was stopped before it had decided anything");
        for decision in &decisions {
            if let Some(why) = decision.actions.iter().flatten().find_map(|action| action.damage.as_ref()) {
                bail!("an action on {} is damaged: {why}", decision.subject);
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
        self.actions.iter().flatten().filter(|action| action.is_bookkeeping).count()
    }

    /// Whether a reviewer has taken its changes out, by editing its outcome or by deleting its actions.
    pub fn is_struck(&self) -> bool {
        let has_changes = self.actions.iter().flatten().count() > self.bookkeeping();
        if self.outcome == Outcome::Act.name() { !self.has_actions() } else { has_changes }
    }

    /// The changes that it approves. A reviewer may strike them out by editing its outcome.
    pub fn take_approved(&mut self) -> Vec<SavedAction> {
        let actions = self.actions.take().filter(|_| self.outcome == Outcome::Act.name()).unwrap_or_default();
        actions.into_iter().filter(|action| !action.is_bookkeeping).collect()
    }
}
