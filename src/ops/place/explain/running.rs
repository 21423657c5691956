//! A pod that has a node: where its replacement would go now.

use std::sync::Arc;

use super::pending;
use crate::model::pod::{MIRROR_ANNOTATION, Pod};
use crate::ops::place::per_node::PerNode;
use crate::ops::place::placement;
use crate::plan::Explanation;
use crate::scheduling::diagnosis::fact_on;
use crate::scheduling::index::{NodeId, Presence};
use crate::scheduling::judgement::Judgement;
use crate::scheduling::{Ruling, Scheduler, Subject};

/// Lets `look` see the ruling on a pod's replacement, in the cluster that it would meet.
///
/// Most controllers create it while the old pod terminates; if it fits nowhere then, it does once that is gone.
/// A StatefulSet and a DaemonSet wait for that in any case.
pub fn with_replacement<T>(
    scheduler: &mut Scheduler<'_>,
    pod: &Pod,
    look: impl FnOnce(&mut Scheduler<'_>, &Subject, Ruling) -> T,
) -> T {
    let (mark, replacement) = (scheduler.index.mark(), scheduler.replacement(pod));
    let mut neighbours =
        scheduler.index.node_named(pod.spec.node_name).into_iter().flat_map(|it| scheduler.index.residents_of(it));
    let id = neighbours.find(|it| it.pod.metadata.place() == pod.metadata.place()).map(|resident| resident.id);
    drop(neighbours);
    let mut judge_with_it = |presence: Presence| {
        id.into_iter().for_each(|id| scheduler.index.set_presence(id, presence));
        scheduler.judge(&replacement)
    };
    let waits = pod.is_controlled_by("StatefulSet") || pod.is_controlled_by("DaemonSet");
    let early = (!waits).then(|| judge_with_it(Presence::Terminating)).filter(|ruling| ruling.node().is_some());
    let ruling = early.unwrap_or_else(|| judge_with_it(Presence::Gone));
    let seen = look(scheduler, &replacement, ruling);
    scheduler.index.undo_to(mark);
    seen
}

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
    let it = if pod.metadata.controller().is_some() { "A replacement" } else { "Nothing would replace it, but a copy" };
    with_replacement(scheduler, pod, |scheduler, replacement, ruling| {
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
        let rival = home.filter(|home| *home != node).or_else(|| runner_up(&judgement, node));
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

fn runner_up(judgement: &Judgement, chosen: NodeId) -> Option<NodeId> {
    let others = judgement.feasible.iter().zip(&judgement.totals).filter(|(node, _)| **node != chosen);
    others.min_by_key(|(_, total)| -**total).map(|(node, _)| *node)
}

/// The filter or the score that decides against another node.
fn why_not(
    scheduler: &Scheduler<'_>,
    subject: &Subject,
    judgement: &Judgement,
    chosen: NodeId,
    other: NodeId,
) -> Option<String> {
    let (names, position) = (&scheduler.index.names, |node: NodeId| judgement.feasible.binary_search(&node).ok());
    let Some(loser) = position(other) else {
        let (objection, fact) = fact_on(scheduler, subject, other)?;
        return Some(format!("Not {}: {} ({fact})", names[other], objection.brief()));
    };
    let winner = position(chosen)?;
    let (plugin, lead) =
        judgement.scores.iter().map(|(plugin, it)| (plugin, it[winner] - it[loser])).max_by_key(|it| it.1)?;
    let (won, lost) = (judgement.totals[winner], judgement.totals[loser]);
    Some(match won - lost {
        0 => format!("{} scores {won} too, and the scheduler breaks a tie at random", names[other]),
        _ => format!("{} scores {won} and {} {lost}, mostly by {plugin} (+{lead})", names[chosen], names[other]),
    })
}
