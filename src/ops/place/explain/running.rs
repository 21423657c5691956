//! A pod that has a node: where its replacement would go now.

use std::sync::Arc;

use super::pending;
use crate::model::pod::{MIRROR_ANNOTATION, Pod};
use crate::ops::place::per_node::PerNode;
use crate::ops::place::placement;
use crate::plan::Explanation;
use crate::scheduling::diagnosis::fact_on;
use crate::scheduling::index::NodeId;
use crate::scheduling::judgement::{Judgement, Lead};
use crate::scheduling::workloads::pinned_node;
use crate::scheduling::{Others, Ruling, Scheduler, Subject};

pub fn explain(scheduler: &mut Scheduler<'_>, pod: &Arc<Pod>, per_node: bool, explanation: &mut Explanation) {
    let home = pod.spec.node_name;
    if pod.has_ended() || !pod.is_bound() {
        explanation.say(if pod.has_ended() {
            "It has ended, and takes no room"
        } else {
            "It is being deleted, and never had a node"
        });
        explanation.remedy = "nothing; the scheduler is done with it".to_owned();
        return;
    }
    let is_home_gone = scheduler.index.node_named(home).is_none() && !scheduler.index.sites.is_empty();
    explanation.say(match pod.status.phase.as_str() {
        _ if is_home_gone => format!("It is bound to {home}, which does not exist"),
        "Pending" => format!(
            "It is already placed, on {home}: what keeps it Pending is that node's kubelet (see kubectl describe pod)"
        ),
        _ if pod.metadata.is_deleting() => format!("It is terminating on {home}"),
        _ => format!("It runs on {home}"),
    });
    if pod.metadata.annotations.get(MIRROR_ANNOTATION).is_some() {
        explanation.say("It mirrors a static pod, which the kubelet runs without the scheduler");
        explanation.remedy = format!("editing its manifest on {home}");
        return;
    }
    if let Some(node) = pinned_node(scheduler.index.cluster, pod) {
        explanation.say(format!("A replacement would get {node} from its template's nodeName, without the scheduler"));
        explanation.remedy = "removing nodeName from its workload's template".to_owned();
        return;
    }
    let it = if pod.metadata.controller().is_some() { "A replacement" } else { "Nothing would replace it, but a copy" };
    scheduler.with_replacement(pod, Others::Stay, |scheduler, replacement, ruling| {
        let Ruling::Judged(judgement) = ruling else {
            explanation.say(format!(
                "{it} cannot be judged: {}",
                placement::in_words(&scheduler.index, replacement, &ruling).1
            ));
            explanation.remedy = "the model cannot tell".to_owned();
            return;
        };
        let Some(node) = judgement.choice() else {
            explanation.say(format!("{it} would fit nowhere now"));
            explanation.remedy = pending::diagnose(scheduler, replacement, &judgement, explanation);
            return;
        };
        let (index, home) = (&scheduler.index, scheduler.index.node_named(home));
        let way = if home == Some(node) { "return to" } else { "go to" };
        explanation.say(format!("{it} would {way} {}", placement::choice_in_words(index, &judgement, node)));
        let rival = home.filter(|home| *home != node).or_else(|| judgement.best_among(|other| other != node));
        explanation.lines.extend(rival.and_then(|rival| why_not(scheduler, replacement, &judgement, node, rival)));
        if !judgement.refusals.is_empty() {
            explanation.say(format!("Nodes that refuse it: {}", judgement.tally()));
        }
        if per_node {
            explanation.say("Each node's verdict:");
            explanation.show(PerNode::new(index, judgement).grid());
        }
        explanation.remedy =
            "other pods coming or going first, or a cordon, which `place --drain` rehearses".to_owned();
    });
}

/// The filter or the score that decides against another node.
fn why_not(
    scheduler: &Scheduler<'_>,
    subject: &Subject,
    judgement: &Judgement,
    chosen: NodeId,
    other: NodeId,
) -> Option<String> {
    let names = &scheduler.index.names;
    let Some(Lead { won, lost, plugin, by: lead }) = judgement.lead(chosen, other) else {
        let (objection, fact) = fact_on(scheduler, subject, other)?;
        return Some(format!("Not {}: {} ({fact})", names[other], objection.brief()));
    };
    Some(match won - lost {
        0 => format!("{} scores {won} too, and the scheduler breaks a tie at random", names[other]),
        _ => format!("{} scores {won} and {} {lost}, mostly by {plugin} (+{lead})", names[chosen], names[other]),
    })
}
