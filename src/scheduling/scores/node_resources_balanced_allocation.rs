//! NodeResourcesBalancedAllocation: how evenly a node's resources would be used.

use super::{BEST, Scores, is_scored, usage};
use crate::scheduling::index::NodeId;
use crate::scheduling::load::{Resource, Units};
use crate::scheduling::profile::Plugin;
use crate::scheduling::turn::Turn;

pub fn score(turn: Turn<'_>, feasible: &[NodeId]) -> Scores {
    let own = &turn.subject.needs.requests;
    let requested = turn.arguments().balanced_resources.iter().map(|resource| (*resource, own.get(*resource)));
    let resources: Vec<(Resource, Units)> = requested.filter(|(it, request)| is_scored(*it, *request)).collect();
    if resources.iter().all(|(_, request)| *request == 0) {
        return None;
    }
    let mut fractions = Vec::new();
    let score = |node: NodeId| {
        let site = turn.site(node);
        fractions.clear();
        for (resource, request) in &resources {
            let used = usage(site.sums.requested.get(*resource) + request, site.offer.allocatable.get(*resource));
            fractions.extend(used.map(|(used, allocatable)| used as f64 / allocatable as f64));
        }
        ((1.0 - deviation(&fractions)) * BEST as f64) as i64
    };
    Some(turn.index.memo.scores(
        Plugin::NodeResourcesBalancedAllocation,
        (turn.pod().spec.scheduler_name, own.clone()),
        feasible,
        score,
    ))
}

fn deviation(fractions: &[f64]) -> f64 {
    match fractions {
        [] | [_] => 0.0,
        [a, b] => ((a - b) / 2.0).abs(),
        _ => {
            let number = fractions.len() as f64;
            let mean = fractions.iter().sum::<f64>() / number;
            (fractions.iter().map(|fraction| (fraction - mean) * (fraction - mean)).sum::<f64>() / number).sqrt()
        }
    }
}
