//! A ruling on one pod as a decision: its reason, its words, and its facts as JSON and as tables.

use serde::Serialize;

use super::per_node::PerNode;
use crate::model::Text;
use crate::model::pod::POD;
use crate::model::words::{count, some_of};
use crate::plan::{Decision, Facts, Grid, Row, TableShape, reasons};
use crate::scheduling::index::{Index, NodeId, NodeSet};
use crate::scheduling::judgement::Judgement;
use crate::scheduling::objection::{Objection, Tally};
use crate::scheduling::{Ruling, Subject, profile};

pub const TABLE: TableShape = TableShape {
    kinds: &["Pod"],
    subject: "POD",
    columns: &["FROM", "NODE", "FEASIBLE"],
    minor: &["FEASIBLE"],
    verb: "place",
    lists_all: true,
};

reasons! {
    /// In the order in which they are tried.
    pub enum PodReason {
        OtherScheduler: Skip,
        Gated: Wait,
        NotModelled: Wait,
        Unschedulable: Wait,
        Fits: Act,
    }
}

#[derive(Serialize)]
pub struct Placement {
    /// The node that is drained.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Text>,
    #[serde(flatten)]
    pub judged: Option<Judged>,
}

#[derive(Serialize)]
pub struct Judged {
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<Text>,
    best: NodeSet,
    feasible: usize,
    objections: Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<PerNode>,
}

impl Facts for Placement {
    fn rows(&self) -> Vec<Row> {
        let from = self.from.unwrap_or_default().to_string();
        let Some(Judged { node, best, feasible, .. }) = &self.judged else { return Row::one([from]) };
        Row::one([from, node.unwrap_or_default().to_string(), format!("{feasible}/{}", best.out_of())])
    }

    fn grid(&self) -> Option<Grid> {
        Some(self.judged.as_ref()?.nodes.as_ref()?.grid()).filter(|grid| !grid.rows.is_empty())
    }
}

/// The reason for a ruling, and a sentence about the pod, which it calls "it".
pub fn in_words(index: &Index<'_>, subject: &Subject, ruling: &Ruling) -> (PodReason, String) {
    let spec = &subject.pod.spec;
    match ruling {
        Ruling::OtherScheduler => {
            let name = profile::name_or_default(spec.scheduler_name);
            (PodReason::OtherScheduler, format!("its scheduler is {name}, which has no profile here"))
        }
        Ruling::Gated => {
            let gates: Vec<&str> = spec.scheduling_gates.iter().map(|gate| gate.name.as_str()).collect();
            (PodReason::Gated, format!("it waits at the scheduling gate {}", gates.join(" and ")))
        }
        Ruling::NotModelled(why) => (PodReason::NotModelled, why.clone()),
        Ruling::Judged(judgement) => match judgement.choice() {
            Some(node) => (PodReason::Fits, format!("it fits on {}", choice_in_words(index, judgement, node))),
            None if index.sites.is_empty() => (PodReason::Unschedulable, "there are no nodes".to_owned()),
            None => (PodReason::Unschedulable, refusal_in_words(index, judgement)),
        },
    }
}

fn refusal_in_words(index: &Index<'_>, judgement: &Judgement) -> String {
    let named = judgement.refusals.iter().filter(|(_, objection)| !matches!(objection, Objection::NotNamed(_)));
    let (nodes, objections): (Vec<NodeId>, Vec<Objection>) = named.copied().unzip();
    match nodes.first() {
        Some(only) if index.sites.len() > 1 && nodes.iter().all(|node| node == only) => {
            let objections = some_of(objections.into_iter().map(Objection::brief), 5);
            format!("it is tied to {}, which does not take it ({objections})", index.names[*only])
        }
        _ => format!("no node takes it ({})", judgement.tally()),
    }
}

/// `node-3, the best of 7 feasible nodes`.
pub fn choice_in_words(index: &Index<'_>, judgement: &Judgement, node: NodeId) -> String {
    let (name, feasible) = (index.names[node], judgement.feasible.len());
    match judgement.best().count() - 1 {
        _ if judgement.refusals.is_empty() && feasible < index.sites.len() => format!("{name}, where it is nominated"),
        _ if feasible == 1 => format!("{name}, the only feasible node"),
        0 => format!("{name}, the best of {feasible} feasible nodes"),
        ties => format!("{name}, tied with {} among {feasible} feasible", count(ties, "other node")),
    }
}

pub fn decision(index: &Index<'_>, subject: &Subject, ruling: Ruling, per_node: bool, from: Option<Text>) -> Decision {
    let (reason, message) = in_words(index, subject, &ruling);
    let decision = Decision::new(POD.handle(&subject.pod), reason, message);
    let Ruling::Judged(judgement) = ruling else { return decision.with_facts(Placement { from, judged: None }) };
    let judged = Judged {
        node: judgement.choice().map(|node| index.names[node]),
        best: NodeSet::new(index, judgement.best()),
        feasible: judgement.feasible.len(),
        objections: judgement.tally(),
        nodes: per_node.then(|| PerNode::new(index, judgement)),
    };
    decision.with_facts(Placement { from, judged: Some(judged) })
}
