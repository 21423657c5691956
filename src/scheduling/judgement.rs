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

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        self.refusals.iter().for_each(|(_, objection)| tally.add(*objection, 1));
        if self.refusals.is_empty() && self.feasible.is_empty() {
            tally.add(Objection::Outright("no nodes available to schedule pods".into()), 0);
        }
        tally
    }
}
