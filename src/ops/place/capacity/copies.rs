//! Adds replicas one at a time, until one fits nowhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::CapacityReason;
use crate::error::hinted;
use crate::model::pod::{Container, POD, Pod, Shape};
use crate::model::quantity::{Quantities, Resources};
use crate::model::words::{count, some_of};
use crate::model::workload::Workload;
use crate::model::{Bare, Handle, List, Meta, Object, Text, Typed};
use crate::ops::place::placement;
use crate::plan::{Decision, Facts, Planner, Row, Scope, Snapshot};
use crate::scheduling::objection::Tally;
use crate::scheduling::workloads::{Made, Maker, Members};
use crate::scheduling::{Ruling, Scheduler};

/// A pod that exists only on the command line, as the subject of a decision.
static REQUESTS: Typed<Bare> = Typed::new("kubectl-sched", "v1", "Requests", "requests").cluster_scoped();

const MOST_ROWS: usize = 20;

/// What to make replicas of.
#[derive(Clone)]
pub enum Sample {
    Workload(&'static Typed<Workload>, Text),
    Pod(Text),
    Requests(Quantities),
}

#[derive(Default, Serialize)]
struct Copies {
    copies: usize,
    nodes: Vec<OnNode>,
    /// To the first that did not fit.
    objections: Tally,
}

#[derive(Serialize)]
struct OnNode {
    name: Text,
    copies: usize,
}

impl Facts for Copies {
    fn rows(&self) -> Vec<Row> {
        let mut fullest: Vec<&OnNode> = self.nodes.iter().collect();
        fullest.sort_by_key(|node| std::cmp::Reverse(node.copies));
        let rest = fullest.split_off(MOST_ROWS.min(fullest.len()));
        let mut rows: Vec<(String, usize)> = fullest.iter().map(|node| (node.name.to_string(), node.copies)).collect();
        if !rest.is_empty() || rows.is_empty() {
            let name = if rows.is_empty() { "none".to_owned() } else { count(rest.len(), "other node") };
            rows.push((name, rest.iter().map(|node| node.copies).sum()));
        }
        rows.into_iter().flat_map(|(name, copies)| Row::one([name, copies.to_string()])).collect()
    }
}

/// Returns the answer.
pub fn decide(
    sample: &Sample,
    most: usize,
    snapshot: &Snapshot,
    scheduler: &mut Scheduler<'_>,
    planner: &mut Planner<'_>,
) -> Result<String> {
    let (cluster, scope) = (snapshot.cluster(), planner.scope);
    let decision = match sample {
        Sample::Workload(kind, name) => {
            let (workload, members) = (find(snapshot, kind, *name, scope)?, Members::new(cluster));
            let maker = Maker::new(cluster, kind, &workload, members.of(kind, &workload.metadata), planner.now);
            let maker = maker.with_context(|| format!("{} has no pod template", kind.handle(&workload)))?;
            scheduler.index.new_replica_set = maker.replica_set.clone().map(Arc::new);
            fill(scheduler, kind.handle(&workload), maker.pods(), most)
        }
        Sample::Pod(name) => {
            let pod = find(snapshot, &POD, *name, scope)?;
            fill(scheduler, POD.handle(&pod), copies_of(&scheduler.replacement(&pod).pod), most)
        }
        Sample::Requests(requests) => {
            let resources = Resources { requests: requests.clone(), ..Resources::default() };
            let containers = List::from_iter([Container { resources, ..Container::default() }]);
            let metadata = Meta::named(scope.namespace.unwrap_or("default".into()), "");
            let pod = Pod { metadata, spec: Shape { containers, ..Shape::default() }.into(), ..Pod::default() };
            let name: Vec<String> =
                requests.iter().map(|(resource, amount)| format!("{resource}={}", amount.0)).collect();
            fill(scheduler, REQUESTS.named(Text::default(), &name.join(","), ""), copies_of(&pod), most)
        }
    };
    let answer = match decision.facts::<Copies>() {
        Some(_) => format!("{}.", decision.message),
        None => format!("Replicas of {} cannot be counted: {}.", decision.subject, decision.message),
    };
    planner.push(decision);
    Ok(answer)
}

fn find<T: Object>(snapshot: &Snapshot, kind: &'static Typed<T>, name: Text, scope: &Scope) -> Result<Arc<T>> {
    let is_asked = |it: &Arc<T>| *it.meta().name == *name && scope.has_namespace(it.meta().namespace);
    let (mut found, word): (Vec<Arc<T>>, _) =
        (snapshot.cluster().all(kind).filter(is_asked).collect(), kind.name.to_lowercase());
    if found.len() > 1 {
        let namespaces = some_of(found.iter().map(|it| it.meta().namespace), 5);
        return Err(hinted(format!("several namespaces have a {word} {name}: {namespaces}"), "choose one with -n"));
    }
    if found.is_empty() && snapshot.lacks(&scope.list(kind)) {
        bail!("cannot find {word} {name}: it is forbidden to list {}", scope.list(kind));
    }
    let place = scope.namespace.map_or("any namespace".to_owned(), |namespace| format!("namespace {namespace}"));
    found.pop().ok_or_else(|| hinted(format!("{word} {name} not found in {place}"), "check the name, and -n or -A"))
}

fn copies_of(pod: &Pod) -> impl Iterator<Item = Made> + use<> {
    let pod = pod.clone();
    (0_usize..).map(move |number| {
        let mut copy = pod.clone();
        copy.metadata.name = format!("{}-new-{number}", pod.metadata.name).into();
        Made { pod: copy, claims: Vec::new() }
    })
}

fn fill(scheduler: &mut Scheduler<'_>, about: Handle, replicas: impl Iterator<Item = Made>, most: usize) -> Decision {
    let (mut facts, mut by_node, mut next) = (Copies::default(), BTreeMap::new(), None);
    for Made { pod, claims } in replicas.take(most) {
        claims.into_iter().for_each(|claim| scheduler.index.put_claim(claim));
        // A gate delays a pod, but has no say in where it fits.
        let subject = scheduler.subject(&Arc::new(pod.ungated()));
        let ruling = scheduler.place(&subject);
        if let Some(node) = ruling.node() {
            *by_node.entry(scheduler.index.names[node]).or_default() += 1;
            facts.copies += 1;
            continue;
        }
        let Ruling::Judged(judgement) = &ruling else {
            let (reason, message) = placement::in_words(&scheduler.index, &subject, &ruling);
            return Decision::new(about, reason, message);
        };
        facts.objections = judgement.tally();
        next = Some(format!("no node takes another ({})", facts.objections));
        break;
    }
    let end = match next {
        Some(refusal) => refusal,
        None if facts.copies == most => "counting stopped at --limit".to_owned(),
        None => "no other node lacks one".to_owned(),
    };
    let (copies, nodes) = (count(facts.copies, "more replica"), count(by_node.len(), "node"));
    let nodes = if by_node.is_empty() { String::new() } else { format!(", on {nodes}") };
    let message = format!("{copies} would fit{nodes}; {end}; quotas are not counted");
    facts.nodes = by_node.into_iter().map(|(name, copies)| OnNode { name, copies }).collect();
    Decision::new(about, CapacityReason::Counted, message).with_facts(facts)
}
