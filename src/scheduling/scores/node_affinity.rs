//! NodeAffinity: the weights of the preferred terms that a node matches.

use super::{Scores, normalized};
use crate::model::affinity::Preference;
use crate::scheduling::index::NodeId;
use crate::scheduling::turn::Turn;

pub fn score(turn: Turn<'_>, feasible: &[NodeId]) -> Scores {
    let (own, added) = (turn.pod().spec.affinity.preferred_nodes(), &turn.arguments().added_affinity.preferred);
    let terms: Vec<&Preference> = own.iter().chain(added.iter()).collect();
    let weight = |node: &NodeId| {
        let site = turn.site(*node);
        terms.iter().filter(|it| it.preference.matches(&site.name, &site.labels)).map(|it| i64::from(it.weight)).sum()
    };
    (!terms.is_empty()).then(|| normalized(feasible.iter().map(weight).collect()))
}
