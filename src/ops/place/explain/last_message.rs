//! kube-scheduler's own last word on a pod, beside the model's.

use std::collections::BTreeMap;

use crate::model::pod::Pod;
use crate::scheduling::Ruling;
use crate::scheduling::objection::{Objection, Tally};

/// Nothing where the two agree, or the scheduler has said nothing.
pub fn compare(pod: &Pod, ruling: &Ruling, nodes: usize) -> Vec<String> {
    let condition = pod.condition("PodScheduled").filter(|it| !it.message.is_empty() && it.reason != "SchedulingGated");
    let Some(theirs) = condition.map(|condition| condition.message.as_str().trim()) else { return Vec::new() };
    let Ruling::Judged(judgement) = ruling else { return vec![format!("The scheduler last said: {theirs}")] };
    let (tally, feasible) = (judgement.tally(), judgement.feasible.len());
    if feasible == 0 && agrees(theirs, &tally) {
        return Vec::new();
    }
    let ours: Vec<String> = tally.by_text().iter().map(|(text, nodes)| format!("{nodes} {text}")).collect();
    let objections = if ours.is_empty() { String::new() } else { format!(": {}", ours.join(", ")) };
    vec![
        "The scheduler's last message differs; it may be older than the cluster, or come from another profile:"
            .to_owned(),
        format!("  scheduler: {theirs}"),
        format!("  this model: {feasible}/{nodes} nodes are available{objections}."),
    ]
}

fn agrees(message: &str, ours: &Tally) -> bool {
    match ours.ranked()[..] {
        [(Objection::Outright(text), _)] => message.contains(text.as_str()),
        _ => counts_in(message).is_some_and(|theirs| theirs == ours.by_text()),
    }
}

/// From `0/3 nodes are available: 1 Too many pods, 2 Insufficient cpu. preemption: …`.
fn counts_in(message: &str) -> Option<BTreeMap<String, usize>> {
    let list = message.split_once("nodes are available: ")?.1.split(". ").next()?.trim_end_matches('.');
    let mut counts = BTreeMap::new();
    for part in list.split(", ") {
        let (number, text) = part.split_once(' ')?;
        // Older schedulers name each taint.
        let text = if text.starts_with("node(s) had untolerated taint") {
            Objection::Taint.to_string()
        } else {
            text.to_owned()
        };
        let count: &mut usize = counts.entry(text).or_default();
        *count = count.saturating_add(number.parse().ok()?);
    }
    Some(counts)
}
