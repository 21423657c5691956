//! ImageLocality: the more of the pod's images a node has, and the more widespread they are, the better.

use super::{BEST, Scores};
use crate::scheduling::index::NodeId;
use crate::scheduling::turn::Turn;

const LEAST: i64 = 23 << 20;
const MOST_PER_CONTAINER: i64 = 1000 << 20;

pub fn score(turn: Turn<'_>, feasible: &[NodeId]) -> Scores {
    let (spec, all_nodes) = (&turn.pod().spec, turn.index.sites.len());
    let containers = || spec.containers.iter().chain(spec.init_containers.iter());
    let mut bytes = vec![0_i64; all_nodes];
    for pulled in containers().filter_map(|container| turn.index.images.get(container.image)) {
        let scaled = (pulled.size as f64 * (pulled.nodes.len() as f64 / all_nodes as f64)) as i64;
        pulled.nodes.iter().for_each(|node| bytes[*node as usize] = bytes[*node as usize].saturating_add(scaled));
    }
    let most = MOST_PER_CONTAINER * containers().count().max(1) as i64;
    let score = |node: &NodeId| match bytes[*node] {
        ..=LEAST => 0,
        bytes => BEST * (bytes.min(most) - LEAST) / (most - LEAST),
    };
    Some(feasible.iter().map(score).collect())
}
