//! NodeAffinity: the weights of the preferred terms that a node matches.

use super::{Scores, normalized};
use crate::model::affinity::weight_met;
use crate::scheduling::index::NodeId;
use crate::scheduling::turn::Turn;

pub fn score(turn: Turn<'_>, feasible: &[NodeId]) -> Scores {
    let (own, added) = (turn.pod().spec.affinity.preferred_nodes(), &turn.arguments().added_affinity.preferred);
    let weight = |node: &NodeId| {
        let site = turn.site(*node);
        weight_met(own, &site.name, &site.labels) + weight_met(added, &site.name, &site.labels)
    };
    (!own.is_empty() || !added.is_empty()).then(|| normalized(feasible.iter().map(weight).collect()))
}
