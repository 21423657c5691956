//! `spread`'s facts, as JSON, table rows and events.

use std::sync::Arc;

use serde::Serialize;

use super::room::{Objections, Place};
use crate::model::pod::Pod;
use crate::model::words::{count, some_of};
use crate::model::{Text, Time};
use crate::plan::{Facts, Row, TableShape};

pub const TABLES: &[TableShape] = &[
    TableShape {
        kinds: &["Pod"],
        subject: "POD",
        columns: &["GROUP", "DOMAIN", "PODS", "ROOM", "BUDGET"],
        verb: "evict",
        lists_all: false,
    },
    TableShape { kinds: &[], subject: "OPERATOR", columns: &["STATE"], verb: "update", lists_all: true },
];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sharing {
    pub group: Text,
    pub domain: Text,
    pub available: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_domain: Option<Text>,
    pub budgets: Vec<String>,
    #[serde(skip)]
    pub eviction: Option<Eviction>,
    /// The group's available pods in the domain, oldest first.
    #[serde(skip)]
    pub pods: Arc<[Arc<Pod>]>,
}

/// What a later round must know of an eviction.
pub struct Eviction {
    pub place: Option<Place>,
    /// The budget's path, and what it allows the whole pass.
    pub budget: Option<(String, i64)>,
    /// When the group's newest pod was created. A newer one is a replacement.
    pub newest: Option<Time>,
}

impl Sharing {
    pub fn crowding(&self) -> String {
        let names = some_of(self.pods.iter().map(|pod| &pod.metadata.name), 10);
        format!("{} holds too many pods of {}: {names}", self.domain, self.group)
    }
}

impl Facts for Sharing {
    fn rows(&self) -> Vec<Row> {
        let room = self.free_domain.unwrap_or_default();
        Row::one([
            self.group.to_string(),
            self.domain.to_string(),
            self.available.to_string(),
            room.to_string(),
            self.budgets.join(","),
        ])
    }
}

pub fn no_room(objections: &Objections) -> String {
    let reasons = objections.iter().map(|(why, nodes)| format!("{} {why}", count(nodes, "node")));
    format!("there is no room elsewhere ({})", some_of(reasons, 12))
}
