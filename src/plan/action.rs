//! One write, with its preconditions, its place in the order of writes, and how it went.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::ActionResult;
use crate::model::{Handle, List, Text};

/// Stands in the plan for a secret that is made when the action is applied.
pub const GENERATED: &str = "<generated>";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Patch,
    Create,
    Delete,
    Evict,
}

impl Change {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Patch => "patch",
            Self::Create => "create",
            Self::Delete => "delete",
            Self::Evict => "evict",
        }
    }

    /// The field of a plan's action that holds its body.
    pub fn body_field(self) -> &'static str {
        match self {
            Self::Patch => "patch",
            Self::Create => "object",
            Self::Delete | Self::Evict => "preconditions",
        }
    }
}

/// No write of a step starts before all writes of the step before have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Change,
    /// Status that describes what the changes did.
    Record,
    /// Sent only if every earlier write of its groups was applied.
    Finish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Independent,
    /// The rest of its group is not tried unless this is applied.
    Prerequisite,
    /// Waits for the plan's earlier changes, of any group.
    InTurn,
    /// Waits for them too, and is planned again unless all were applied.
    Dependent,
    /// Describes the whole pass, so it is left for the next round while any group has a conflict.
    Summary,
}

/// A pass's own cap on some of its actions, such as deletes, or evictions from one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limit {
    /// As the user knows it.
    pub name: &'static str,
    /// The node or namespace that it is counted in; empty for the whole pass.
    pub key: Text,
    pub most: usize,
}

#[derive(Clone)]
pub struct Action {
    pub change: Change,
    /// The object as it was read; for a create, its name or name prefix.
    pub target: Handle,
    pub subresource: Option<&'static str>,
    /// Compact JSON without the resource version, so that equal changes share it: a plan of
    /// 15,000 patches cannot afford a tree for each.
    body: Text,
    pub step: Step,
    pub role: Role,
    /// Needs no approval.
    pub bookkeeping: bool,
    /// A JSON pointer to the [`GENERATED`] in the body.
    pub secret: Option<&'static str>,
    pub limits: List<Limit>,
    /// Of an eviction, in place of the pod's own.
    pub grace_period_seconds: Option<i64>,
    /// Names the actions of its group that go with it. Once one is not applied, the rest are not tried.
    pub bundle: Option<Text>,
    /// Its prerequisite invites another actor to make it, so even a rejection does not undo it. But see
    /// [`ActionResult::Barred`].
    pub is_handed_on: bool,
    pub result: Option<ActionResult>,
    /// Whether it may have been made although its result is not `Applied`.
    pub in_doubt: bool,
}

impl Action {
    pub(super) fn new(change: Change, target: Handle, body: &Value) -> Self {
        Self {
            change,
            target,
            subresource: None,
            body: serde_json::to_string(body).unwrap_or_default().into(),
            step: Step::Change,
            role: Role::Independent,
            bookkeeping: false,
            secret: None,
            limits: List::default(),
            grace_period_seconds: None,
            bundle: None,
            is_handed_on: false,
            result: None,
            in_doubt: false,
        }
    }

    /// A merge patch that only applies to the version that was read.
    pub fn patch(target: &Handle, patch: Value) -> Self {
        Self::new(Change::Patch, target.clone(), &patch)
    }

    pub fn patch_status(target: &Handle, status: Value) -> Self {
        Self::patch(target, Value::from_iter([("status", status)])).on("status")
    }

    pub fn create(target: &Handle, mut object: Value) -> Self {
        json_patch::merge(&mut object, &json!({"apiVersion": target.kind.api_version(), "kind": target.kind.name}));
        Self::new(Change::Create, target.clone(), &object)
    }

    pub fn delete(target: &Handle) -> Self {
        let meta = target.meta();
        let preconditions = known([("uid", &meta.uid.text()), ("resourceVersion", &meta.resource_version())]);
        Self::new(Change::Delete, target.clone(), &preconditions)
    }

    pub fn evict(target: &Handle) -> Self {
        Self::new(Change::Evict, target.clone(), &known([("uid", &target.meta().uid.text())]))
    }

    pub fn on(self, subresource: &'static str) -> Self {
        Self { subresource: Some(subresource), ..self }
    }

    pub fn at(self, step: Step) -> Self {
        Self { step, ..self }
    }

    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn prerequisite(self) -> Self {
        Self { role: Role::Prerequisite, ..self }
    }

    pub fn summary(self) -> Self {
        Self { role: Role::Summary, ..self }
    }

    pub fn limited_by(self, limits: impl IntoIterator<Item = Limit>) -> Self {
        Self { limits: limits.into_iter().collect(), ..self }
    }

    pub fn with_grace_period(self, grace_period_seconds: Option<i64>) -> Self {
        Self { grace_period_seconds, ..self }
    }

    pub fn bookkeeping(self) -> Self {
        Self { bookkeeping: true, ..self }
    }

    pub fn generating(self, pointer: &'static str) -> Self {
        Self { secret: Some(pointer), ..self }
    }

    /// The patch, the new object or the preconditions.
    pub fn body(&self) -> Value {
        let mut body = serde_json::from_str(&self.body).unwrap_or_default();
        let version = self.target.meta().resource_version();
        if self.change == Change::Patch && !version.is_empty() {
            json_patch::merge(&mut body, &json!({"metadata": {"resourceVersion": version}}));
        }
        body
    }

    /// Equal for actions that write the same values.
    pub fn values(&self) -> Text {
        self.body
    }

    pub(super) fn without_values(&self) -> Self {
        Self { body: Text::default(), ..self.clone() }
    }

    /// False for bookkeeping on another object, such as a lock that is taken on the way.
    pub fn concerns(&self, subject: &Handle) -> bool {
        !self.bookkeeping || self.target.key() == subject.key()
    }

    pub fn was_applied(&self) -> bool {
        self.result == Some(ActionResult::Applied)
    }

    /// Whether it counts against the limits: it was made, may have been, or may be made by another actor.
    pub fn is_spent(&self) -> bool {
        match self.result {
            Some(ActionResult::Applied | ActionResult::Denied(_)) => true,
            Some(ActionResult::Rejected(_)) => self.is_handed_on,
            _ => self.in_doubt,
        }
    }

    /// Whether both write to the same place in the same way, whatever the values.
    pub fn corresponds_to(&self, other: &Self) -> bool {
        (self.change, self.subresource) == (other.change, other.subresource) && self.target.key() == other.target.key()
    }

    /// `patch pod shop/web-1`, `patch shoot dev/web (binding)`.
    pub fn describe(&self) -> String {
        let part = self.subresource.map(|name| format!(" ({name})")).unwrap_or_default();
        format!("{} {}{part}", self.change.verb(), self.target)
    }
}

fn known<const N: usize>(fields: [(&str, &str); N]) -> Value {
    let known = fields.into_iter().filter(|(_, value)| !value.is_empty());
    known.map(|(name, value)| (name.to_owned(), value.into())).collect::<Map<_, _>>().into()
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("verb", self.change.verb())?;
        if self.change != Change::Create {
            map.serialize_entry("target", &self.target)?;
        }
        if let Some(subresource) = self.subresource {
            map.serialize_entry("subresource", subresource)?;
        }
        map.serialize_entry(self.change.body_field(), &self.body())?;
        if let Some(seconds) = self.grace_period_seconds {
            map.serialize_entry("gracePeriodSeconds", &seconds)?;
        }
        if self.bookkeeping {
            map.serialize_entry("bookkeeping", &true)?;
        }
        if let Some(result) = &self.result {
            map.serialize_entry("result", result.name())?;
            if let Some(error) = result.error() {
                map.serialize_entry("error", error)?;
            }
        }
        map.end()
    }
}
