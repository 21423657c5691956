//! `spread`'s own reasons, and its facts as JSON, table rows and events.

use std::sync::Arc;

use serde::Serialize;

use crate::model::pod::Pod;
use crate::model::words::some_of;
use crate::model::{Text, Time};
use crate::plan::{Facts, Row, TableShape, reasons};
use crate::scheduling::evictor::{Findings, Landing};

pub const TABLES: &[TableShape] = &[
    TableShape {
        kinds: &["Pod"],
        subject: "POD",
        columns: &["GROUP", "DOMAIN", "PODS", "ROOM", "MOVE", "CAUSE", "BUDGET"],
        minor: &["GROUP", "PODS"],
        verb: "evict",
        lists_all: false,
    },
    TableShape { kinds: &[], subject: "OPERATOR", columns: &["STATE"], minor: &[], verb: "update", lists_all: true },
];

reasons! {
    /// All others are the evictor's.
    pub enum PodReason {
        Newest: Skip,
        Duplicate: Act,
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sharing {
    pub group: Text,
    pub domain: Text,
    pub available: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_domain: Option<Text>,
    #[serde(flatten)]
    pub findings: Findings,
    /// When the group's newest pod was created.
    #[serde(skip)]
    pub newest: Option<Time>,
    /// The group's available pods in the domain, oldest first.
    #[serde(skip)]
    pub pods: Arc<[Arc<Pod>]>,
}

impl Sharing {
    pub fn crowding(&self) -> String {
        let names = some_of(self.pods.iter().map(|pod| &pod.metadata.name), 10);
        format!("{} holds too many pods of {}: {names}", self.domain, self.group)
    }
}

impl Facts for Sharing {
    fn rows(&self) -> Vec<Row> {
        let landing = self.findings.landing.as_deref();
        // Where the domains are nodes, the move already says it.
        let room = self.free_domain.filter(|domain| landing.is_none_or(|landing| landing.node != Some(*domain)));
        Row::one([
            self.group.to_string(),
            self.domain.to_string(),
            self.available.to_string(),
            room.unwrap_or_default().to_string(),
            landing.map(Landing::arrow).unwrap_or_default(),
            landing.map(Landing::cause).unwrap_or_default(),
            self.findings.budgets.join(","),
        ])
    }
}
