//! Where a replacement would land, as facts, table cells and words.

use serde::Serialize;

use super::setback::{Cause, Setback};
use crate::model::Text;
use crate::model::pod::Pod;
use crate::model::words::count;
use crate::scheduling::index::{Index, NodeId, NodeSet, Site};
use crate::scheduling::judgement::Judgement;
use crate::scheduling::objection::Tally;
use crate::scheduling::{Scheduler, Subject};

/// Whether a replacement on this node would serve the pass's purpose.
pub type Helps<'h> = &'h dyn Fn(&Site) -> bool;

#[derive(Serialize)]
pub struct Landing {
    /// The first of `best`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<Text>,
    /// The scheduler picks one of these at random.
    pub(super) best: NodeSet,
    pub(super) objections: Tally,
    #[serde(skip)]
    from: Text,
    /// `None` if all of `best` help.
    #[serde(skip)]
    pub(super) setback: Option<Setback>,
    /// Whether it was judged with the pod gone, and those that left before it.
    #[serde(skip)]
    pub(super) is_after_departures: bool,
}

fn is_helpful(index: &Index<'_>, node: NodeId, helps: Helps<'_>) -> bool {
    helps(&index.sites[node]) && !index.sites[node].node.reports_not_ready()
}

impl Landing {
    pub(super) fn by_template(index: &Index<'_>, pod: &Pod, node: Text, helps: Helps<'_>) -> Self {
        let is_helpful = index.node_named(node).is_some_and(|known| is_helpful(index, known, helps));
        let setback = (!is_helpful).then(|| Setback::by_template(index, pod, node));
        Self {
            node: Some(node),
            best: NodeSet::only(node),
            objections: Tally::default(),
            from: pod.spec.node_name,
            setback,
            is_after_departures: false,
        }
    }

    pub(super) fn judged(
        scheduler: &Scheduler<'_>,
        pod: &Pod,
        replacement: &Subject,
        judgement: &Judgement,
        helps: Helps<'_>,
    ) -> Self {
        let index = &scheduler.index;
        let is_helpful = |node: NodeId| is_helpful(index, node, helps);
        Self {
            node: judgement.choice().map(|node| index.names[node]),
            best: NodeSet::new(index, judgement.best()),
            objections: judgement.tally(),
            from: pod.spec.node_name,
            setback: Setback::find(scheduler, pod, replacement, judgement, &is_helpful),
            is_after_departures: index.id_of(pod).is_none(),
        }
    }

    /// A landing that does not help.
    pub fn failing_node(&self) -> Option<Text> {
        self.setback.as_ref().map(|setback| setback.node)
    }

    /// `node-1 → node-4`, to a landing that fails if there is one. Empty without a landing.
    pub fn arrow(&self) -> String {
        let to = self.failing_node().or(self.node);
        to.map(|to| format!("{} → {to}", self.from)).unwrap_or_default()
    }

    /// In a word or two, what makes the eviction useless. Empty if nothing does.
    pub fn cause(&self) -> String {
        let commonest = || self.objections.ranked().first().and_then(|(objection, _)| objection.filter());
        let cause = match (&self.setback, self.node) {
            (Some(setback), _) => Some(setback.cause),
            (None, None) => commonest().map(Cause::Filter),
            (None, Some(_)) => None,
        };
        cause.map(|cause| cause.to_string()).unwrap_or_default()
    }

    /// `node-4 (tied with 2 other nodes)`.
    pub fn in_words(&self) -> Option<String> {
        Some(match self.best.len().checked_sub(1)? {
            0 => self.node?.to_string(),
            ties => format!("{} (tied with {})", self.node?, count(ties, "other node")),
        })
    }
}

/// What an eviction's message says of the replacement.
pub fn outlook(landing: Option<&Landing>) -> String {
    match landing.map(Landing::in_words) {
        Some(Some(node)) => format!("its replacement would land on {node}"),
        Some(None) => "no node would take its replacement yet (--allow NoRoom)".to_owned(),
        None => "where its replacement lands is unknown (--allow NotModelled)".to_owned(),
    }
}
