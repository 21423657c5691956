//! TaintToleration: the fewer untolerated `PreferNoSchedule` taints, the better.

use super::{BEST, Scores, normalized};
use crate::scheduling::index::NodeId;
use crate::scheduling::turn::Turn;

pub fn score(turn: Turn<'_>, feasible: &[NodeId]) -> Scores {
    let untolerated = |node: &NodeId| {
        let discouraging = turn.site(*node).offer.taints.iter().filter(|taint| taint.effect == "PreferNoSchedule");
        discouraging.filter(|taint| !taint.is_tolerated_by(&turn.pod().spec.tolerations)).count() as i64
    };
    Some(normalized(feasible.iter().map(untolerated).collect()).into_iter().map(|share| BEST - share).collect())
}
