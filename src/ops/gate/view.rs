//! `gate`'s facts, messages and table rows.

use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::ledger::Account;
use crate::model::quantity::{Amount, Amounts};
use crate::model::words::bar;
use crate::model::{Handle, Text};
use crate::plan::{Facts, Row, TableShape};

pub const TABLES: &[TableShape] = &[
    TableShape {
        kinds: &["Pod"],
        subject: "POD",
        columns: &["PLACE", "PRIORITY", "QUOTA", "RESOURCE", "WANTED", "USED", "LIMIT"],
        verb: "release",
        lists_all: false,
    },
    TableShape {
        kinds: &["ApplicationAwareResourceQuota", "ApplicationAwareClusterResourceQuota"],
        subject: "QUOTA",
        columns: &["RESOURCE", "LIMIT", "BEFORE", "AFTER"],
        verb: "update",
        lists_all: true,
    },
    TableShape { kinds: &[], subject: "LOCK", columns: &[], verb: "unlock", lists_all: false },
];

/// Where a pod stands in the queue and against its quotas.
pub struct Standing {
    pub place: usize,
    priority: i32,
    /// Absent when the pod was decided before its usage mattered.
    pub demand: Option<Arc<Amounts>>,
    pub exceeded: Box<[Excess]>,
    /// The closed quota that it waits behind.
    pub behind: Text,
}

pub struct Excess {
    /// The quota's position in the ledger.
    pub account: usize,
    pub quota: Handle,
    pub resource: Text,
    pub requested: Amount,
    pub used: Amount,
    pub hard: Amount,
}

impl Excess {
    /// Requested, used and hard.
    pub fn figures(&self) -> [String; 3] {
        [self.requested, self.used, self.hard].map(|amount| amount.written_for(&self.resource))
    }

    pub fn missing(&self) -> String {
        (self.used + self.requested - self.hard).written_for(&self.resource)
    }
}

pub fn shortfall(exceeded: &[Excess]) -> String {
    let clause = |excess: &Excess| {
        let [requested, used, hard] = excess.figures();
        format!(
            "it wants {requested} {}, and quota {} has {used} of {hard} in use",
            excess.resource,
            excess.quota.meta().name
        )
    };
    exceeded.iter().map(clause).collect::<Vec<_>>().join("; ")
}

impl Standing {
    pub fn new(place: usize, priority: i32) -> Self {
        Self { place, priority, demand: None, exceeded: Box::default(), behind: Text::default() }
    }
}

impl Serialize for Standing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Some(demand) = &self.demand {
            let demanded = demand.iter().filter(|(_, amount)| *amount != Amount::ZERO);
            let demand: serde_json::Map<_, _> =
                demanded.map(|(key, amount)| (key.to_string(), amount.written_for(&key).into())).collect();
            map.serialize_entry("demand", &demand)?;
            map.serialize_entry("exceeded", &self.exceeded)?;
        }
        map.end()
    }
}

impl Serialize for Excess {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ([requested, used, hard], quota) = (self.figures(), &self.quota);
        json!({"kind": quota.kind.name, "quota": quota.meta().name, "resource": self.resource, "requested": requested, "used": used, "hard": hard})
            .serialize(serializer)
    }
}

impl Facts for Standing {
    fn rows(&self) -> Vec<Row> {
        let priority = if self.priority == 0 { String::new() } else { self.priority.to_string() };
        if self.exceeded.is_empty() {
            return Row::one([self.place.to_string(), priority, self.behind.to_string()]);
        }
        let row = |excess: &Excess| {
            let [requested, used, hard] = excess.figures();
            Row::one([
                self.place.to_string(),
                priority.clone(),
                excess.quota.meta().name.to_string(),
                excess.resource.to_string(),
                requested,
                used,
                hard,
            ])
        };
        self.exceeded.iter().flat_map(row).collect()
    }
}

/// How full a quota is before and after the pass.
#[derive(Serialize)]
pub struct Fullness {
    pub resources: Vec<Level>,
}

#[derive(Serialize)]
pub struct Level {
    pub resource: Text,
    pub hard: String,
    pub before: String,
    pub after: String,
    #[serde(skip)]
    shares: [f64; 2],
}

impl Fullness {
    pub fn of(account: &Account) -> Self {
        let level = |(resource, hard): (Text, Amount)| {
            let (before, after) = (account.before.get(resource), account.used.get(resource));
            let shares = [before, after].map(|used| if used >= hard { 1.0 } else { used.as_f64() / hard.as_f64() });
            let [hard, before, after] = [hard, before, after].map(|amount| amount.written_for(&resource));
            Level { resource, hard, before, after, shares }
        };
        Self { resources: account.hard.iter().map(level).collect() }
    }
}

impl Facts for Fullness {
    fn rows(&self) -> Vec<Row> {
        let row = |level: &Level| {
            let [before, after] = level.shares.map(bar);
            Row::one([
                level.resource.to_string(),
                level.hard.clone(),
                format!("{before} {}", level.before),
                format!("{after} {}", level.after),
            ])
        };
        self.resources.iter().flat_map(row).collect()
    }
}
