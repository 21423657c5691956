//! NodeResourcesFit: how full a node would be, by the profile's strategy.

use super::{BEST, Scores, is_scored, usage};
use crate::scheduling::index::NodeId;
use crate::scheduling::load::{Resource, Units};
use crate::scheduling::profile::{Plugin, Strategy};
use crate::scheduling::turn::Turn;

pub fn score(turn: Turn<'_>, feasible: &[NodeId]) -> Scores {
    let (arguments, own) = (turn.arguments(), &turn.subject.needs.padded_as_subject);
    let requested =
        arguments.scored_resources.iter().map(|(resource, weight)| (*resource, *weight, own.get(*resource)));
    let resources: Vec<(Resource, i64, Units)> =
        requested.filter(|(it, _, request)| is_scored(*it, *request)).collect();
    let is_ratio = matches!(arguments.strategy, Strategy::Ratio(_));
    let score = |node: NodeId| {
        let (site, mut sum, mut weights) = (turn.site(node), 0, 0);
        for (resource, weight, request) in &resources {
            let used = usage(site.sums.padded.get(*resource) + request, site.offer.allocatable.get(*resource));
            let Some((used, allocatable)) = used else { continue };
            let score = match &arguments.strategy {
                Strategy::LeastAllocated => BEST * (allocatable - used) / allocatable,
                Strategy::MostAllocated => BEST * used / allocatable,
                Strategy::Ratio(shape) => on_shape(shape, BEST * used / allocatable),
            };
            if score > 0 || !is_ratio {
                (sum, weights) = (sum + score * weight, weights + weight);
            }
        }
        match weights {
            0 => 0,
            _ if is_ratio => (sum as f64 / weights as f64).round() as i64,
            _ => sum / weights,
        }
    };
    Some(turn.index.memo.scores(
        Plugin::NodeResourcesFit,
        (turn.pod().spec.scheduler_name, own.clone()),
        feasible,
        score,
    ))
}

fn on_shape(shape: &[(i64, i64)], x: i64) -> i64 {
    match shape.iter().position(|(utilization, _)| x <= *utilization) {
        None => shape.last().map_or(0, |(_, score)| *score),
        Some(0) => shape[0].1,
        Some(next) => {
            let ((x0, s0), (x1, s1)) = (shape[next - 1], shape[next]);
            s0 + (s1 - s0) * (x - x0) / (x1 - x0)
        }
    }
}
