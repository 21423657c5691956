//! Status conditions: slim ones to read, and whole ones for lists that a patch replaces.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use super::{Fields, List, Text, Time, slim};

slim! {
    pub struct Flag {
        r#type: Text,
        status: Text,
    }

    /// A condition whose words are quoted.
    pub struct Remark {
        r#type: Text,
        status: Text,
        message: Text,
    }

    /// Any condition, whatever its fields hold.
    pub struct LooseRemark {
        r#type: Value,
        status: Value,
        message: Value,
    }
}

impl Remark {
    /// Of a list of conditions, the one with this type and status. What the others hold does not matter.
    pub fn only(all: &[LooseRemark], name: &str, status: &str) -> List<Self> {
        let found = all.iter().find(|it| it.r#type == name && it.status == status);
        found.iter().map(|it| Self::new(name, status, it.message.as_str().unwrap_or_default())).collect()
    }

    pub fn new(name: &str, status: &str, message: &str) -> Self {
        Self { r#type: name.into(), status: status.into(), message: message.into() }
    }

    pub fn words(&self) -> Text {
        if self.message.is_empty() { "it gives no reason".into() } else { self.message }
    }
}

pub fn is_true(conditions: &[Flag], name: &str) -> bool {
    conditions.iter().find(|flag| flag.r#type == name).is_some_and(|flag| flag.status == "True")
}

/// Conditions with every field kept, because a merge patch can only write the whole list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Conditions(Vec<Map<String, Value>>);

impl Fields for Conditions {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::read(deserializer).map(Self)
    }
}

/// What a pass wants a condition to say.
pub struct Wanted<'a> {
    pub name: &'a str,
    pub holds: bool,
    pub reason: &'a str,
    pub message: Option<&'a str>,
    pub observed_generation: Option<i64>,
}

impl Wanted<'_> {
    fn status(&self) -> &'static str {
        if self.holds { "True" } else { "False" }
    }
}

impl From<Conditions> for Value {
    fn from(conditions: Conditions) -> Self {
        conditions.0.into()
    }
}

impl Conditions {
    fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|condition| condition.get("type").is_some_and(|found| found == name))
    }

    /// A condition's text field; empty when either is absent.
    pub fn field(&self, name: &str, field: &str) -> &str {
        let value = self.position(name).and_then(|index| self.0[index].get(field));
        value.and_then(Value::as_str).unwrap_or("")
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.field(name, "status") == "True"
    }

    /// Whether status and reason are as wanted.
    pub fn says(&self, wanted: &Wanted<'_>) -> bool {
        self.field(wanted.name, "status") == wanted.status() && self.field(wanted.name, "reason") == wanted.reason
    }

    pub fn set(&mut self, wanted: &Wanted<'_>, now: Time) {
        let changed = self.field(wanted.name, "status") != wanted.status();
        let index = self.position(wanted.name).unwrap_or_else(|| {
            self.0.push(Map::new());
            self.0.len() - 1
        });
        let condition = &mut self.0[index];
        let mut put = |field: &str, value: Value| condition.insert(field.to_owned(), value);
        put("type", json!(wanted.name));
        put("status", json!(wanted.status()));
        put("reason", json!(wanted.reason));
        put("message", json!(wanted.message));
        if let Some(generation) = wanted.observed_generation {
            put("observedGeneration", json!(generation));
        }
        if changed {
            put("lastTransitionTime", json!(now.whole_seconds()));
        }
        condition.retain(|_, value| !value.is_null());
    }
}
