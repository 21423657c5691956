//! What a pass hands the evictor, and what it gets back beside the decision.

use std::sync::Arc;

use serde::Serialize;

use super::forecast::Move;
use super::landing::{Helps, Landing};
use super::pace;
use crate::model::budget::Budget;
use crate::model::pod::{POD, Pod};
use crate::plan::{Cluster, Earlier, Group, Limit, Verdict};

/// A pod that a pass wants gone.
pub struct Offer<'o> {
    pub pod: &'o Arc<Pod>,
    /// The reason of its eviction.
    pub reason: Verdict,
    /// The first half of the decision's message.
    pub why: &'o str,
    /// What rests under a cooldown.
    pub group: Group,
    pub min_ready_seconds: i64,
    pub helps: Helps<'o>,
    pub reservations: Reservations,
}

/// What the pass's own rules say against an eviction. The evictor gives each its place among the checks.
#[derive(Default)]
pub struct Reservations {
    /// What protects the pod.
    pub protection: Option<String>,
    /// Why it has nowhere to go.
    pub no_room: Option<String>,
    /// Why its node, which was to be emptied, stays in use.
    pub node_in_use: Option<String>,
    /// In the order in which they are checked.
    pub limits: Vec<Limit>,
    /// It is on its way out already. It is not evicted again, but counts against the limits as if it were.
    pub is_leaving: bool,
}

/// The evictor's part of a decision's facts.
#[derive(Default, Serialize)]
pub struct Findings {
    pub budgets: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Box<Landing>>,
    /// The name of the offer's limit that holds it.
    #[serde(skip)]
    pub limit: Option<&'static str>,
    /// Whether it was charged to the limits: it is evicted, or was leaving already.
    #[serde(skip)]
    pub is_counted: bool,
    /// Of an eviction.
    #[serde(skip)]
    pub receipt: Option<Box<Receipt>>,
}

/// What a later round must know of an eviction, since the cluster may not show all its effects yet.
pub struct Receipt {
    pub(super) pod: Arc<Pod>,
    pub(super) group: Group,
    /// The budget's path, and what it allows the whole pass.
    pub(super) budget: Option<(String, i64)>,
    pub(super) pace: Option<pace::Charge>,
    pub(super) moved: Option<Move>,
}

impl Receipt {
    /// False where the pod is still there, and may be tried again.
    pub fn stands(&self, cluster: Cluster<'_>, earlier: &Earlier) -> bool {
        let meta = &self.pod.metadata;
        let now = cluster.get(&POD, &meta.namespace, &meta.name);
        earlier.settled.contains(&POD.key(meta))
            || now.is_none_or(|now| now.metadata.is_deleting() || !now.is(&self.pod))
    }
}

impl Findings {
    pub(super) fn under(covering: &[Arc<Budget>]) -> Self {
        Self { budgets: covering.iter().map(|budget| budget.metadata.name.to_string()).collect(), ..Self::default() }
    }
}
