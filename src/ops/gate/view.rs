//! `gate`'s facts, messages and table rows.

use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::demand::Excess;
use super::gangs::Gang;
use super::ledger::Account;
use super::precedence::Blocker;
use crate::model::Text;
use crate::model::quantity::{Amount, Amounts};
use crate::model::words::bar;
use crate::plan::{Facts, Row, TableShape};

pub const TABLES: &[TableShape] = &[
    TableShape {
        kinds: &["Pod"],
        subject: "POD",
        columns: &["PLACE", "PRIORITY", "GANG", "QUOTA", "RESOURCE", "WANTED", "USED", "LIMIT"],
        minor: &["PLACE", "PRIORITY"],
        verb: "release",
        lists_all: false,
    },
    TableShape {
        kinds: &["ApplicationAwareResourceQuota", "ApplicationAwareClusterResourceQuota"],
        subject: "QUOTA",
        columns: &["RESOURCE", "LIMIT", "BEFORE", "AFTER"],
        minor: &["BEFORE"],
        verb: "update",
        lists_all: true,
    },
    TableShape { kinds: &[], subject: "LOCK", columns: &[], minor: &[], verb: "unlock", lists_all: false },
];

/// Where a pod stands in the queue and against its quotas. A gang's members share their excesses and their blocker.
#[derive(Clone, Default)]
pub struct Standing {
    pub place: usize,
    pub priority: i32,
    pub was_promised: bool,
    pub gang: Option<Arc<Gang>>,
    /// Its gang is larger than `--max-changes`.
    pub is_over_change_limit: bool,
    /// Absent when the pod was decided before its usage mattered.
    pub demand: Option<Arc<Amounts>>,
    pub exceeded: Arc<[Excess]>,
    pub behind: Option<Arc<Blocker>>,
}

impl Standing {
    pub fn never_fits(&self) -> bool {
        self.exceeded.iter().any(Excess::is_lasting)
    }

    /// Who is judged, as a message begins.
    pub fn who(&self) -> String {
        self.gang.as_ref().map_or("it".to_owned(), |gang| format!("its gang ({})", gang.name))
    }

    pub fn shortfall(&self) -> String {
        let clause = |excess: &Excess| {
            let ([requested, used, hard], quota) = (excess.figures(), &excess.quota.meta().name);
            let wants = format!("{} wants {requested} {}", self.who(), excess.resource);
            if excess.is_lasting() {
                format!("{wants}, which never fits the limit of {hard} in quota {quota}")
            } else {
                format!("{wants}, and quota {quota} has {used} of {hard} in use")
            }
        };
        self.exceeded.iter().map(clause).collect::<Vec<_>>().join("; ")
    }
}

pub fn behind(blocker: &Blocker) -> String {
    let (pod, quota) = (&blocker.pod, &blocker.quota.meta().name);
    match blocker.resource {
        Some(resource) => format!("{pod} is ahead of it and has reserved {resource} in quota {quota}"),
        None => format!("{pod} is ahead of it and waits for quota {quota}"),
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
        if self.never_fits() {
            map.serialize_entry("neverFits", &true)?;
        }
        if let Some(gang) = &self.gang {
            map.serialize_entry("gang", gang)?;
        }
        map.end()
    }
}

impl Facts for Standing {
    fn rows(&self) -> Vec<Row> {
        let priority = if self.priority == 0 { String::new() } else { self.priority.to_string() };
        let gang = self.gang.as_ref().map(|gang| gang.name.name.to_string()).unwrap_or_default();
        let row = |rest: &[String]| {
            let cells = [self.place.to_string(), priority.clone(), gang.clone()].into_iter().chain(rest.to_vec());
            Row { cells: cells.collect(), verdict: None }
        };
        if self.exceeded.is_empty() {
            return vec![row(&[self.behind.as_ref().map(|it| it.quota.meta().name.to_string()).unwrap_or_default()])];
        }
        let of_excess = |excess: &Excess| {
            let [requested, used, hard] = excess.figures();
            row(&[excess.quota.meta().name.to_string(), excess.resource.to_string(), requested, used, hard])
        };
        self.exceeded.iter().map(of_excess).collect()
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
    /// `hard`, `before` and `after`.
    #[serde(skip)]
    pub amounts: [Amount; 3],
}

impl Fullness {
    pub fn of(account: &Account) -> Self {
        let level = |(resource, hard): (Text, Amount)| {
            let (before, after) = (account.before.get(resource), account.used.get(resource));
            let shares = [before, after].map(|used| if used >= hard { 1.0 } else { used.as_f64() / hard.as_f64() });
            let amounts = [hard, before, after];
            let [hard, before, after] = amounts.map(|amount| amount.written_for(&resource));
            Level { resource, hard, before, after, shares, amounts }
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
