//! `rebalance`'s own reasons, and its facts as JSON and table rows.

use serde::Serialize;

use super::default_evictor::Objection;
use crate::model::{Text, Time};
use crate::plan::{Facts, Reason, Row, TableShape, Verdict, reasons};
use crate::scheduling::budgets::Block;
use crate::scheduling::evictor::{Landing, Receipt, Stay};

pub const TABLES: &[TableShape] = &[TableShape {
    kinds: &[],
    subject: "POD",
    columns: &["PROFILE", "PLUGIN", "CAUSE", "MOVE", "OBSTACLE"],
    minor: &["PROFILE", "PLUGIN"],
    verb: "evict",
    lists_all: false,
}];

reasons! {
    /// An eviction's reason is its plugin. All others are the evictor's.
    pub enum PluginName {
        PodLifeTime: Act,
        RemoveFailedPods: Act,
        RemovePodsHavingTooManyRestarts: Act,
        RemovePodsViolatingNodeTaints: Act,
        RemovePodsViolatingNodeAffinity: Act,
        RemovePodsViolatingInterPodAntiAffinity: Act,
        RemoveDuplicates: Act,
        RemovePodsViolatingTopologySpreadConstraint: Act,
        LowNodeUtilization: Act,
        HighNodeUtilization: Act,
    }
}

/// One run of one plugin.
#[derive(Clone, Copy, Serialize)]
pub struct Stage {
    pub profile: Text,
    pub plugin: PluginName,
    /// Its position in the pass.
    #[serde(skip)]
    pub number: usize,
    /// Whether the policy has other profiles, from which people must tell it apart.
    #[serde(skip)]
    pub shows_profile: bool,
    /// `evictionFailureEventNotification`.
    #[serde(skip)]
    pub reports_failures: bool,
}

impl Stage {
    pub fn title(&self) -> String {
        let name = self.plugin.name();
        if self.shows_profile { format!("{name} (profile {})", self.profile) } else { name.to_owned() }
    }
}

#[derive(Serialize)]
pub struct Grounds {
    #[serde(flatten)]
    pub stage: Stage,
    pub node: Text,
    /// What the plugin found, in a few words.
    pub cause: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objections: Vec<Objection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<&'static str>,
    /// `None` for a pod that did not get as far as its budgets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budgets: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Box<Landing>>,
    #[serde(skip)]
    pub verdict: Verdict,
    /// What rests under a cooldown.
    #[serde(skip)]
    pub workload: Text,
    #[serde(skip)]
    pub receipt: Option<Box<Receipt>>,
    /// When the cluster's newest pod was created, as the pass first found it.
    #[serde(skip)]
    pub newest: Option<Time>,
}

impl Grounds {
    fn obstacle(&self) -> String {
        match (&self.budgets, self.limit) {
            (Some(budgets), _) if self.verdict.reason::<Block>().is_some() => format!("budget {}", budgets.join(",")),
            (_, Some(limit)) => format!("{limit} limit"),
            _ if self.verdict.reason() == Some(Stay::Pace) => "--max-unavailable".to_owned(),
            _ if self.objections.is_empty() => self.landing.as_deref().map(Landing::cause).unwrap_or_default(),
            _ => Vec::from_iter(self.objections.iter().map(|objection| format!("{objection:?}"))).join(","),
        }
    }
}

impl Facts for Grounds {
    fn rows(&self) -> Vec<Row> {
        let Stage { profile, plugin, shows_profile, .. } = self.stage;
        let arrow = self.landing.as_deref().map(Landing::arrow).filter(|arrow| !arrow.is_empty());
        Row::one([
            if shows_profile { profile.to_string() } else { String::new() },
            plugin.name().trim_start_matches("RemovePodsViolating").trim_start_matches("RemovePodsHaving").to_owned(),
            self.cause.clone(),
            arrow.unwrap_or_else(|| format!("from {}", self.node)),
            self.obstacle(),
        ])
    }
}
