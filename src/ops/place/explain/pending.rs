//! A pod without a node.

use std::sync::Arc;

use super::{Ahead, last_message};
use crate::model::words::{count, some_of};
use crate::ops::place::per_node::PerNode;
use crate::ops::place::placement;
use crate::plan::{Explanation, Grid, Verdict};
use crate::scheduling::diagnosis::{self, Cure, Diagnosis, Grievance};
use crate::scheduling::index::Index;
use crate::scheduling::judgement::Judgement;
use crate::scheduling::objection::Objection;
use crate::scheduling::{Ruling, Scheduler, Subject};

pub fn explain(
    scheduler: &mut Scheduler<'_>,
    subject: &Subject,
    ahead: &Ahead,
    per_node: bool,
    explanation: &mut Explanation,
) {
    let ruling = scheduler.judge(subject);
    let (reason, message) = placement::in_words(&scheduler.index, subject, &ruling);
    let (verdict, nodes) = (Verdict::from(reason), scheduler.index.sites.len());
    let fits_nowhere = matches!(&ruling, Ruling::Judged(it) if it.feasible.is_empty());
    explanation.say(match nodes {
        2.. if fits_nowhere => format!("{verdict}: none of {nodes} nodes takes it"),
        _ => format!("{verdict}: {message}"),
    });
    explanation.remedy = match &ruling {
        Ruling::OtherScheduler => "that scheduler placing it; --scheduler-config can describe its profile".to_owned(),
        Ruling::Gated => {
            explanation.say(once_released(scheduler, subject));
            "the gate's controller lifting it".to_owned()
        }
        Ruling::NotModelled(_) => "the model cannot tell; see the scheduler's events (kubectl describe pod)".to_owned(),
        Ruling::Judged(judgement) if fits_nowhere => diagnose(scheduler, subject, judgement, explanation),
        Ruling::Judged(_) => {
            "the scheduler's next try; if it stays Pending, check that the scheduler runs, and its profile".to_owned()
        }
    };
    explanation.lines.extend(ahead.in_words().filter(|_| matches!(ruling, Ruling::Judged(_))));
    last_message::compare(&subject.pod, &ruling, nodes).into_iter().for_each(|line| explanation.say(line));
    if let (Ruling::Judged(judgement), true) = (ruling, per_node && nodes > 0) {
        explanation.say("Each node's verdict:");
        explanation.show(PerNode::new(&scheduler.index, judgement).grid());
    }
}

fn once_released(scheduler: &Scheduler<'_>, subject: &Subject) -> String {
    let released = Subject { pod: Arc::new(subject.pod.ungated()), ..subject.clone() };
    format!(
        "If it were released now: {}",
        placement::in_words(&scheduler.index, &released, &scheduler.judge(&released)).1
    )
}

/// Says what speaks against each node, and what would help. Returns the remedy.
pub fn diagnose(
    scheduler: &mut Scheduler<'_>,
    subject: &Subject,
    judgement: &Judgement,
    explanation: &mut Explanation,
) -> String {
    if scheduler.index.sites.is_empty() {
        return "a node; with -f, give the cluster's nodes too".to_owned();
    }
    let Diagnosis { mut grievances, cures, remedy, preemptable } = diagnosis::diagnose(scheduler, subject, judgement);
    let is_unnamed = |grievance: &Grievance| matches!(grievance.objection, Objection::NotNamed(_));
    grievances.sort_by_key(is_unnamed);
    let index = &scheduler.index;
    let rows = grievances.iter().flat_map(|grievance| rows_of(index, grievance)).collect();
    explanation.show(Grid { header: vec!["NODES", "OBJECTION", "NEAREST MISS"], rows });
    for (position, Cure { node, changes }) in cures.iter().enumerate() {
        let conditions: Vec<String> = changes.iter().map(|change| change.condition(index)).collect();
        let opening = if position == 0 { "It would fit" } else { "Or" };
        explanation.say(format!("{opening} on {} if {}", index.names[*node], conditions.join(", and ")));
    }
    if let Some((node, pods)) = preemptable {
        let (name, pods) = (index.names[node], count(pods, "pod"));
        explanation.say(format!("{name} would take it without its {pods} of lower priority, so the scheduler may preempt; that is not predicted"));
    }
    let lacks_a_volume = grievances.iter().any(|it| matches!(it.objection, Objection::NoVolume | Objection::NoStorage));
    let otherwise = if lacks_a_volume {
        "a volume, or storage, that suits its claim"
    } else if grievances.iter().any(is_unnamed) {
        "a change to the node that it is tied to"
    } else {
        "a new node that suits it"
    };
    remedy.unwrap_or_else(|| match cures.len() {
        0 if scheduler.unread.lacks_pods() => {
            "no change can be confirmed without the pods of other namespaces".to_owned()
        }
        0 => format!("{otherwise}; no small change to the pod would do"),
        1 => format!("that, or {otherwise}"),
        _ => format!("any of those, or {otherwise}"),
    })
}

fn rows_of(index: &Index<'_>, Grievance { objection, nodes, facts }: &Grievance) -> Vec<Vec<String>> {
    let mut rows = vec![vec![String::new(); 3]; facts.len().max(1)];
    (rows[0][0], rows[0][1]) = (nodes.to_string(), objection.brief());
    for (row, (fact, nodes)) in rows.iter_mut().zip(facts) {
        let names = some_of(nodes.iter().map(|node| index.names[*node]), 2);
        row[2] = if nodes.is_empty() { fact.clone() } else { format!("{names}: {fact}") };
    }
    rows
}
