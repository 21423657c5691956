//! A node: what fills it, and which pending pods it turns away.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Explainer;
use crate::model::node::{NODE, Node};
use crate::model::pod::Pod;
use crate::model::words::{count, some_of};
use crate::ops::place::usage::Usage;
use crate::plan::{Explanation, Grid};
use crate::scheduling::diagnosis::fact_on;
use crate::scheduling::index::{Index, NodeId};
use crate::scheduling::load::{Resource, Units};
use crate::scheduling::workloads::workload_of;
use crate::scheduling::{Ruling, Scheduler, Subject};

const MOST_HOLDERS: usize = 4;
const MOST_REFUSALS: usize = 15;

pub fn explain(explainer: &Explainer<'_>, found: &Arc<Node>) -> Explanation {
    let (mut explanation, mut scheduler) = (Explanation::of(NODE.handle(found)), explainer.scheduler());
    let Some(node) = scheduler.index.node_named(found.metadata.name.as_str().into()) else { return explanation };
    if scheduler.unread.lacks_pods() {
        explanation
            .say("Not all namespaces' pods could be listed, so it may be fuller, and turn more away, than this shows");
    }
    describe(&scheduler.index, node, &mut explanation);

    let (mut refused, mut welcome): (BTreeMap<[String; 2], Vec<String>>, Vec<String>) = Default::default();
    let is_asked = |pod: &Pod| {
        !explainer.place.is_namespace_given || explainer.question.scope.has_namespace(pod.metadata.namespace)
    };
    let ahead = explainer.walk_queue(&mut scheduler, is_asked, |scheduler, subject, _| {
        match verdict(scheduler, subject, node) {
            Some(Ok(())) => welcome.push(subject.pod.metadata.path()),
            Some(Err(why)) => refused.entry(why).or_default().push(subject.pod.metadata.path()),
            None => {}
        }
    });
    if !welcome.is_empty() {
        explanation.say(format!("Pending pods that it would take: {}", some_of(welcome, 4)));
    }
    if refused.is_empty() {
        explanation.say("It turns no pending pod away");
    } else {
        explanation
            .say(format!("It turns away {}:", count(refused.values().map(Vec::len).sum::<usize>(), "pending pod")));
        let mut refused = Vec::from_iter(refused);
        refused.sort_by_key(|(_, pods)| std::cmp::Reverse(pods.len()));
        let row = |([objection, fact], pods): ([String; 2], Vec<String>)| vec![some_of(pods, 2), objection, fact];
        let hidden: usize = refused.iter().skip(MOST_REFUSALS).map(|(_, pods)| pods.len()).sum();
        let rows = refused.into_iter().take(MOST_REFUSALS).map(row).collect();
        explanation.show(Grid { header: vec!["PODS", "OBJECTION", "BECAUSE"], rows });
        explanation.lines.extend((hidden > 0).then(|| format!("Not shown: {}", count(hidden, "more pod"))));
        explanation.lines.extend(
            (!ahead.0.is_empty())
                .then(|| "Each is judged after the pending pods ahead of it have taken their nodes".to_owned()),
        );
    }
    explanation.ending(None, "pods coming or going; `place --drain` rehearses emptying it")
}

/// `None` for a pod that the model does not judge.
fn verdict(scheduler: &Scheduler<'_>, subject: &Subject, node: NodeId) -> Option<Result<(), [String; 2]>> {
    let Ruling::Judged(_) = scheduler.judge(subject) else { return None };
    Some(fact_on(scheduler, subject, node).map_or(Ok(()), |(objection, fact)| Err([objection.brief(), fact])))
}

fn describe(index: &Index<'_>, node: NodeId, explanation: &mut Explanation) {
    let site = &index.sites[node];
    let mut state = vec![format!("It holds {}", count(site.sums.pods, "pod"))];
    state.extend(site.offer.is_cordoned.then(|| "it is cordoned".to_owned()));
    state.extend((!site.offer.taints.is_empty()).then(|| format!("taints: {}", some_of(site.offer.taints.iter(), 5))));
    explanation.say(state.join("; "));
    let usage = Usage::of([site]);
    let rows = usage.rows().map(|(_, cells)| cells.into()).collect();
    explanation.show(Grid { header: vec!["RESOURCE", "ALLOCATABLE", "REQUESTED", "FREE", "USE"], rows });
    for (resource, _) in site.sums.requested.iter() {
        explanation.say(format!("{resource} goes to: {}", holders(index, node, resource)));
    }
}

/// The workloads that request a resource, the largest first.
fn holders(index: &Index<'_>, node: NodeId, resource: Resource) -> String {
    let mut by_workload: BTreeMap<String, Units> = BTreeMap::new();
    for resident in index.residents_of(node).filter(|resident| resident.needs.requests.get(resource) > 0) {
        let meta = &resident.pod.metadata;
        let name = match workload_of(index.cluster, &resident.pod).filter(|(kind, _)| *kind != NODE.name) {
            Some((kind, name)) => format!("{} {}/{name}", kind.to_lowercase(), meta.namespace),
            None => format!("pod {}", meta.path()),
        };
        *by_workload.entry(name).or_default() += resident.needs.requests.get(resource);
    }
    let mut largest = Vec::from_iter(by_workload);
    largest.sort_by_key(|(_, units)| -units);
    some_of(largest.iter().map(|(name, units)| format!("{name} ({})", resource.rounded_up(*units))), MOST_HOLDERS)
}
