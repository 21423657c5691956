//! One pod against all nodes: which are feasible, why the others are not, and which score best.

use super::filters::{self, Filters};
use super::index::NodeId;
use super::objection::{Objection, Tally};
use super::profile::Plugin;
use super::scores;
use super::turn::Turn;

#[derive(Default)]
pub struct Judgement {
    /// By node. One that is neither here nor feasible was not looked at, since the nominated node passed.
    pub refusals: Vec<(NodeId, Objection)>,
    pub feasible: Vec<NodeId>,
    /// Each plugin's weighted scores, in the order of `feasible`. A lone node is not scored.
    pub scores: Vec<(Plugin, Vec<i64>)>,
    /// Their sums.
    pub totals: Vec<i64>,
}

/// How one feasible node's score compares with another's.
pub struct Lead {
    pub won: i64,
    pub lost: i64,
    /// The one that favours the first node most, and by how much.
    pub plugin: Plugin,
    pub by: i64,
}

impl Judgement {
    pub(super) fn of(turn: Turn<'_>) -> Self {
        let mut judgement = Self::unscored(turn);
        if judgement.feasible.len() > 1 {
            judgement.scores = scores::weighted(turn, &judgement.feasible);
        }
        judgement.totals = vec![0; judgement.feasible.len()];
        for (_, scores) in &judgement.scores {
            judgement.totals.iter_mut().zip(scores).for_each(|(total, score)| *total += score);
        }
        judgement
    }

    fn unscored(turn: Turn<'_>) -> Self {
        let mut judgement = Self::default();
        if let Some(outright) = filters::outright(turn) {
            let objection = Objection::Outright(outright.text.into());
            judgement.refusals = turn.index.nodes().map(|node| (node, objection)).collect();
            return judgement;
        }
        let (filters, mut objections) = (Filters::new(turn), Vec::new());
        let nominated = turn.index.node_named(turn.pod().status.nominated_node_name);
        let refuser = nominated.and_then(|node| filters.first_refusal(node, &mut objections));
        if let (Some(node), None) = (nominated, refuser) {
            judgement.feasible.push(node);
            return judgement;
        }
        let named = filters::named_nodes(turn);
        for node in turn.index.nodes() {
            if named.as_ref().is_some_and(|named| !named.contains(node)) && nominated != Some(node) {
                judgement.refusals.push((node, Objection::NotNamed(refuser)));
            } else if filters.first_refusal(node, &mut objections).is_some() {
                judgement.refusals.extend(objections.iter().map(|objection| (node, *objection)));
            } else {
                judgement.feasible.push(node);
            }
        }
        judgement
    }

    /// The nodes with the top score, by name.
    pub fn best(&self) -> impl Iterator<Item = NodeId> {
        let top = self.totals.iter().max().copied();
        self.feasible.iter().zip(&self.totals).filter(move |(_, total)| Some(**total) == top).map(|(node, _)| *node)
    }

    /// kube-scheduler breaks a tie at random, and the model by name.
    pub fn choice(&self) -> Option<NodeId> {
        self.best().next()
    }

    /// The feasible node with the top score among those that qualify.
    pub fn best_among(&self, qualifies: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        let scored = self.feasible.iter().zip(&self.totals).filter(|(node, _)| qualifies(**node));
        scored.min_by_key(|(_, total)| -**total).map(|(node, _)| *node)
    }

    /// `None` unless both are feasible and some plugin scored them.
    pub fn lead(&self, winner: NodeId, loser: NodeId) -> Option<Lead> {
        let (winner, loser) = (self.feasible.binary_search(&winner).ok()?, self.feasible.binary_search(&loser).ok()?);
        let leads = self.scores.iter().map(|(plugin, scores)| (*plugin, scores[winner] - scores[loser]));
        let (plugin, by) = leads.max_by_key(|(_, by)| *by)?;
        Some(Lead { won: self.totals[winner], lost: self.totals[loser], plugin, by })
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        self.refusals.iter().for_each(|(_, objection)| tally.add(*objection, 1));
        if self.refusals.is_empty() && self.feasible.is_empty() {
            tally.add(Objection::Outright("no nodes available to schedule pods".into()), 0);
        }
        tally
    }
}
