//! Why a pod fits nowhere, in numbers and names, and the smallest changes that would let it.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::change::Change;
use super::filters::{self, Filters, Miss};
use super::index::{NodeId, PodId, Presence};
use super::judgement::Judgement;
use super::load::Units;
use super::objection::Objection;
use super::scheduler::{Ruling, Scheduler};
use super::subject::Subject;

const MOST_FACTS_PER_OBJECTION: usize = 3;
const MOST_CHANGES: usize = 4;
const MOST_CURES: usize = 3;
/// Beyond that of the smallest cure.
const MOST_EXTRA_COST: u32 = 5;
/// Each try runs the model a few times.
const MOST_TRIES: usize = 12;

/// The nodes that raise one objection.
pub struct Grievance {
    pub objection: Objection,
    pub nodes: usize,
    /// The nearest miss or, where none is nearer than another, the commonest; each with the nodes that it is true of.
    pub facts: Vec<(String, Vec<NodeId>)>,
}

/// Changes after which the model finds this node feasible.
pub struct Cure {
    pub node: NodeId,
    pub changes: Vec<Change>,
}

pub struct Diagnosis {
    pub grievances: Vec<Grievance>,
    /// The smallest first.
    pub cures: Vec<Cure>,
    /// What to do about an objection that no node could lift.
    pub remedy: Option<String>,
    /// A node that would be feasible without its pods of lower priority, and how many those are.
    pub preemptable: Option<(NodeId, usize)>,
}

/// All that the filters have against one node.
type Misses = Vec<(Objection, Miss)>;

/// Leaves the scheduler as it was.
pub fn diagnose(scheduler: &mut Scheduler<'_>, subject: &Subject, judgement: &Judgement) -> Diagnosis {
    let outright = scheduler.turn(subject).and_then(filters::outright);
    let misses = misses_by_node(scheduler, subject);
    let grievance = |(objection, nodes): (Objection, usize)| {
        let facts = match &outright {
            Some(outright) => vec![(outright.miss.fact.clone(), Vec::new())],
            None => facts_of(objection, judgement, &misses),
        };
        Grievance { objection, nodes, facts }
    };
    Diagnosis {
        grievances: judgement.tally().ranked().into_iter().map(grievance).collect(),
        cures: cures(scheduler, subject, &misses),
        preemptable: preemptable(scheduler, subject),
        remedy: outright.map(|outright| outright.remedy),
    }
}

/// What the first refusal of one node is about.
pub fn fact_on(scheduler: &Scheduler<'_>, subject: &Subject, node: NodeId) -> Option<(Objection, String)> {
    first_miss(scheduler, subject, node).map(|(objection, miss)| (objection, miss.fact))
}

fn first_miss(scheduler: &Scheduler<'_>, subject: &Subject, node: NodeId) -> Option<(Objection, Miss)> {
    let turn = scheduler.turn(subject)?;
    match filters::outright(turn) {
        Some(outright) => Some((Objection::Outright(outright.text.into()), outright.miss)),
        None => Filters::new(turn).misses(node).into_iter().next(),
    }
}

/// Only for the nodes that the pod names, if it names any that exist.
fn misses_by_node(scheduler: &Scheduler<'_>, subject: &Subject) -> BTreeMap<NodeId, Misses> {
    let Some(turn) = scheduler.turn(subject) else { return BTreeMap::new() };
    let (filters, named) = (Filters::new(turn), filters::named_nodes(turn).filter(|named| !named.is_clear()));
    let nodes = turn.index.nodes().filter(|node| named.as_ref().is_none_or(|named| named.contains(*node)));
    nodes.map(|node| (node, filters.misses(node))).collect()
}

fn facts_of(
    objection: Objection,
    judgement: &Judgement,
    misses: &BTreeMap<NodeId, Misses>,
) -> Vec<(String, Vec<NodeId>)> {
    let mut alike: BTreeMap<(Option<Units>, &str), Vec<NodeId>> = BTreeMap::new();
    for (node, _) in judgement.refusals.iter().filter(|(_, raised)| *raised == objection) {
        if let Some((_, miss)) = misses.get(node).and_then(|all| all.iter().find(|(known, _)| *known == objection)) {
            alike.entry((miss.gap, &miss.fact)).or_default().push(*node);
        }
    }
    let mut facts = Vec::from_iter(alike);
    facts.sort_by_key(|((gap, _), nodes)| (*gap, std::cmp::Reverse(nodes.len()), nodes[0]));
    let is_measured = facts.first().is_some_and(|((gap, _), _)| gap.is_some());
    facts.truncate(if is_measured { 1 } else { MOST_FACTS_PER_OBJECTION });
    facts.into_iter().map(|((_, fact), nodes)| (fact.to_owned(), nodes)).collect()
}

fn cost_of<'c>(changes: impl Iterator<Item = &'c Change>) -> u32 {
    changes.map(Change::cost).sum()
}

/// Of the nodes that need the same sorts of change, only the nearest is tried.
fn cures(scheduler: &mut Scheduler<'_>, subject: &Subject, misses: &BTreeMap<NodeId, Misses>) -> Vec<Cure> {
    let curable = misses.iter().filter(|(_, all)| all.iter().all(|(_, miss)| miss.change.is_some()));
    let mut ranked: Vec<(&NodeId, &Misses)> = curable.collect();
    ranked.sort_by_cached_key(|(_, all)| {
        let gaps: Vec<Option<Units>> = all.iter().map(|(_, miss)| miss.gap).collect();
        (cost_of(all.iter().flat_map(|(_, miss)| &miss.change)), gaps)
    });
    let (mut tried, mut cures): (Vec<Vec<_>>, Vec<Cure>) = (Vec::new(), Vec::new());
    for (node, all) in ranked {
        let sort_of = |(objection, miss): &(Objection, Miss)| {
            (*objection, miss.change.as_ref().filter(|_| miss.gap.is_none()).map(discriminant))
        };
        let sorts = all.iter().map(sort_of).collect();
        if tried.len() < MOST_TRIES && !tried.contains(&sorts) {
            tried.push(sorts);
            cures.extend(cure_on(scheduler, subject.clone(), *node));
        }
    }
    cures.sort_by_key(|cure| cost_of(cure.changes.iter()));
    let mut kept: Vec<Cure> = Vec::new();
    for cure in cures {
        let is_redundant = kept.iter().any(|smaller| smaller.changes.iter().all(|it| cure.changes.contains(it)));
        let is_far_fetched = kept
            .first()
            .is_some_and(|best| cost_of(cure.changes.iter()) > cost_of(best.changes.iter()) + MOST_EXTRA_COST);
        if !is_redundant && !is_far_fetched && kept.len() < MOST_CURES {
            kept.push(cure);
        }
    }
    kept
}

/// Removes one objection after another, and has the whole model confirm the result.
fn cure_on(scheduler: &mut Scheduler<'_>, mut subject: Subject, node: NodeId) -> Option<Cure> {
    let (mark, mut changes) = (scheduler.index.mark(), Vec::new());
    while let Some(change) = next_change(scheduler, &subject, node).filter(|_| changes.len() < MOST_CHANGES) {
        change.apply(&mut scheduler.index, &mut subject);
        changes.push(change);
    }
    let is_confirmed = is_feasible(scheduler, &subject, node);
    scheduler.index.undo_to(mark);
    (is_confirmed && !changes.is_empty()).then_some(Cure { node, changes })
}

fn next_change(scheduler: &Scheduler<'_>, subject: &Subject, node: NodeId) -> Option<Change> {
    let (_, miss) = first_miss(scheduler, subject, node)?;
    miss.change
}

fn feasible_nodes(scheduler: &Scheduler<'_>, subject: &Subject) -> Vec<NodeId> {
    match scheduler.judge(subject) {
        Ruling::Judged(judgement) => judgement.feasible,
        _ => Vec::new(),
    }
}

fn is_feasible(scheduler: &Scheduler<'_>, subject: &Subject, node: NodeId) -> bool {
    feasible_nodes(scheduler, subject).contains(&node)
}

fn preemptable(scheduler: &mut Scheduler<'_>, subject: &Subject) -> Option<(NodeId, usize)> {
    if subject.pod.spec.preemption_policy == "Never" {
        return None;
    }
    let lower_on = |node: NodeId| -> Vec<PodId> {
        let lower =
            scheduler.index.residents_of(node).filter(|it| it.pod.spec.priority() < subject.pod.spec.priority());
        lower.map(|resident| resident.id).collect()
    };
    let lower: Vec<Vec<PodId>> = scheduler.index.nodes().map(lower_on).collect();
    let mut feasible_without = |pods: &mut dyn Iterator<Item = &PodId>| {
        let mark = scheduler.index.mark();
        pods.for_each(|pod| scheduler.index.set_presence(*pod, Presence::Gone));
        let feasible = feasible_nodes(scheduler, subject);
        scheduler.index.undo_to(mark);
        feasible
    };
    // The scheduler preempts on one node only, so each that could do without them all is tried by itself.
    let mut hopeful = feasible_without(&mut lower.iter().flatten());
    hopeful.retain(|node| !lower[*node].is_empty());
    let node =
        hopeful.into_iter().take(MOST_TRIES).find(|node| feasible_without(&mut lower[*node].iter()).contains(node))?;
    Some((node, lower[node].len()))
}
