//! PodTopologySpread: the fewer peers in a node's domains under `ScheduleAnyway` constraints, the better.

use super::{BEST, Scores};
use crate::scheduling::index::{Domains, NodeId};
use crate::scheduling::spreading::{self, Constraint, HOSTNAME, LENIENT, has_all_keys};
use crate::scheduling::turn::Turn;

pub fn score(turn: Turn<'_>, feasible: &[NodeId]) -> Scores {
    let constraints = spreading::constraints(turn, LENIENT);
    let is_built_in = constraints.first()?.is_built_in;
    let takes_part = |node: NodeId| is_built_in || has_all_keys(&constraints, node);
    let nodes: Vec<NodeId> = feasible.iter().copied().filter(|node| takes_part(*node)).collect();
    let mut crowding = vec![0.0; nodes.len()];
    for constraint in &constraints {
        add_crowding(turn, constraint, &takes_part, &nodes, &mut crowding);
    }
    let rounded: Vec<i64> = crowding.into_iter().map(|crowding| crowding.round() as i64).collect();
    let (least, most) = (rounded.iter().copied().min().unwrap_or(0), rounded.iter().copied().max().unwrap_or(0));
    let mut shares = rounded.into_iter().map(|own| if most == 0 { BEST } else { BEST * (most + least - own) / most });
    Some(feasible.iter().map(|node| if takes_part(*node) { shares.next().unwrap_or(0) } else { 0 }).collect())
}

fn add_crowding(
    turn: Turn<'_>,
    constraint: &Constraint,
    takes_part: &impl Fn(NodeId) -> bool,
    nodes: &[NodeId],
    crowding: &mut [f64],
) {
    // Each node stands alone here, whatever its label says.
    let is_by_host = constraint.domains.key == HOSTNAME;
    let domain_of =
        |node: NodeId| if is_by_host { node } else { constraint.domains.of(node).unwrap_or(Domains::EMPTY_VALUE) };
    let size = if is_by_host { turn.index.sites.len() } else { constraint.domains.values.len() };
    let (mut peers, mut is_feasible) = (vec![0_u32; size], vec![false; size]);
    for node in constraint.peers(turn).map(|peer| peer.node()) {
        peers[domain_of(node)] += u32::from(is_by_host || takes_part(node) && constraint.includes(turn, node));
    }
    nodes.iter().for_each(|node| is_feasible[domain_of(*node)] = true);
    let weight = ((is_feasible.iter().filter(|it| **it).count() + 2) as f64).ln();
    for (node, crowding) in nodes.iter().zip(crowding).filter(|(node, _)| constraint.domains.of(**node).is_some()) {
        *crowding += f64::from(peers[domain_of(*node)]) * weight + (constraint.max_skew - 1) as f64;
    }
}
