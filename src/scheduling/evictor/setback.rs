//! Why an eviction would not help: a landing that fails, and the filter or score that sends the replacement there.

use std::fmt;

use crate::model::Text;
use crate::model::pod::Pod;

use crate::scheduling::diagnosis::fact_on;
use crate::scheduling::index::{Index, NodeId};
use crate::scheduling::judgement::{Judgement, Lead};
use crate::scheduling::objection::{Objection, Tally};
use crate::scheduling::profile::Plugin;
use crate::scheduling::{Scheduler, Subject};

pub struct Setback {
    pub node: Text,
    pub cause: Cause,
    /// A sentence about "its replacement".
    pub why: String,
}

#[derive(Clone, Copy)]
pub enum Cause {
    Filter(Plugin),
    Score(Plugin),
    Tie,
    Template,
    NotReady,
    NoBetterNode,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Filter(plugin) => write!(f, "{plugin} filter"),
            Self::Score(plugin) => write!(f, "{plugin} score"),
            Self::Tie => f.write_str("tied scores"),
            Self::Template => f.write_str("template's nodeName"),
            Self::NotReady => f.write_str("node not ready"),
            Self::NoBetterNode => f.write_str("no better node"),
        }
    }
}

impl Setback {
    pub fn by_template(index: &Index<'_>, pod: &Pod, node: Text) -> Self {
        let why = format!("its replacement would {}: its template's nodeName says so", destination(index, pod, node));
        Self { node, cause: Cause::Template, why }
    }

    /// `None` if every landing helps.
    pub fn find(
        scheduler: &Scheduler<'_>,
        pod: &Pod,
        replacement: &Subject,
        judgement: &Judgement,
        is_helpful: &dyn Fn(NodeId) -> bool,
    ) -> Option<Self> {
        let index = &scheduler.index;
        // Its own node is the plainest example.
        let home = index.node_named(pod.spec.node_name);
        let failing = judgement.best().filter(|node| !is_helpful(*node)).min_by_key(|node| Some(*node) != home)?;
        let (cause, because) = match judgement.best_among(is_helpful) {
            Some(rival) => outscored(index, judgement, failing, rival),
            None => filtered(scheduler, replacement, judgement, is_helpful),
        };
        let (node, certainty) = (index.names[failing], if judgement.best().nth(1).is_some() { "may" } else { "would" });
        let cause = match cause {
            Cause::NoBetterNode if index.sites[failing].node.reports_not_ready() => Cause::NotReady,
            other => other,
        };
        Some(Self {
            node,
            cause,
            why: format!("its replacement {certainty} {}: {because}", destination(index, pod, node)),
        })
    }
}

/// `return to node-1`.
fn destination(index: &Index<'_>, pod: &Pod, node: Text) -> String {
    match index.node_named(node) {
        _ if node == pod.spec.node_name => format!("return to {node}"),
        None => format!("go to {node}, which does not exist"),
        Some(known) if index.sites[known].node.reports_not_ready() => format!("go to {node}, which is not ready"),
        Some(_) => format!("go to {node}, which is no better"),
    }
}

/// `rival` is the best node that would help.
fn outscored(index: &Index<'_>, judgement: &Judgement, failing: NodeId, rival: NodeId) -> (Cause, String) {
    let (winner, name) = (index.names[failing], index.names[rival]);
    match judgement.lead(failing, rival) {
        Some(Lead { won, lost, plugin, by }) if won > lost => (
            Cause::Score(plugin),
            format!("{winner} scores {won} and {name} only {lost}, chiefly because {plugin} gives it {by} more"),
        ),
        _ => (Cause::Tie, format!("{winner} and {name} score the same, and the scheduler breaks a tie at random")),
    }
}

/// No node that would help is feasible.
fn filtered(
    scheduler: &Scheduler<'_>,
    replacement: &Subject,
    judgement: &Judgement,
    is_helpful: &dyn Fn(NodeId) -> bool,
) -> (Cause, String) {
    let refusals: Vec<(NodeId, Objection)> = judgement.refusals.iter().copied().filter(|it| is_helpful(it.0)).collect();
    let mut tally = Tally::default();
    refusals.iter().for_each(|(_, objection)| tally.add(*objection, 1));
    let commonest = tally.ranked().first().map(|(objection, _)| *objection);
    let Some((node, objection)) = refusals.iter().copied().find(|(_, raised)| Some(*raised) == commonest) else {
        return (Cause::NoBetterNode, "there is no ready node that would help".to_owned());
    };
    let name = scheduler.index.names[node];
    let Some(plugin) = objection.filter() else {
        return (Cause::NoBetterNode, format!("{name} would be better, but {}", objection.brief()));
    };
    let fact = fact_on(scheduler, replacement, node).filter(|(first, _)| *first == objection);
    let fact = fact.map(|(_, fact)| format!(": {fact}")).unwrap_or_default();
    let others = match refusals.chunk_by(|a, b| a.0 == b.0).count() {
        1 => String::new(),
        nodes => format!(", and none of the {nodes} nodes that would help takes it ({tally})"),
    };
    (Cause::Filter(plugin), format!("{plugin} keeps it off {name} ({}{fact}){others}", objection.brief()))
}
