//! The scores, a file for each plugin. Each gives every feasible node 0 to 100, or `None` where it is skipped.
//! The order of operations is kube-scheduler's, since its rounding decides ties.

mod image_locality;
mod inter_pod_affinity;
mod node_affinity;
mod node_resources_balanced_allocation;
mod node_resources_fit;
mod pod_topology_spread;
mod taint_toleration;

use super::index::NodeId;
use super::load::{Resource, Units};
use super::profile::Plugin;
use super::turn::Turn;

const BEST: i64 = 100;

/// In the order of the feasible nodes.
type Scores = Option<Vec<i64>>;

/// Each plugin's scores, times its weight.
pub fn weighted(turn: Turn<'_>, feasible: &[NodeId]) -> Vec<(Plugin, Vec<i64>)> {
    let mut all = Vec::new();
    for (plugin, weight) in &turn.profile.scores {
        let score = match plugin {
            Plugin::TaintToleration => taint_toleration::score,
            Plugin::NodeAffinity => node_affinity::score,
            Plugin::NodeResourcesFit => node_resources_fit::score,
            Plugin::NodeResourcesBalancedAllocation => node_resources_balanced_allocation::score,
            Plugin::PodTopologySpread => pod_topology_spread::score,
            Plugin::InterPodAffinity => inter_pod_affinity::score,
            Plugin::ImageLocality => image_locality::score,
            _ => continue,
        };
        if let Some(mut scores) = score(turn, feasible) {
            scores.iter_mut().for_each(|score| *score *= weight);
            all.push((*plugin, scores));
        }
    }
    all
}

/// As shares of the highest.
fn normalized(mut values: Vec<i64>) -> Vec<i64> {
    if let Some(most) = values.iter().copied().max().filter(|most| *most > 0) {
        values.iter_mut().for_each(|value| *value = BEST * *value / most);
    }
    values
}

/// Whether a resource bears on the score of a pod that requests this much of it.
fn is_scored(resource: Resource, request: Units) -> bool {
    request != 0 || matches!(resource.name(), "cpu" | "memory" | "ephemeral-storage")
}

/// What is used, at most all of it, and what is allocatable; `None` if that is nothing. Both fit 64 bits when
/// multiplied by 100, which keeps the division fast.
fn usage(used: Units, allocatable: Units) -> Option<(i64, i64)> {
    let excess_bits = (Units::BITS - allocatable.leading_zeros()).saturating_sub(56);
    (allocatable > 0).then(|| ((used.min(allocatable) >> excess_bits) as i64, (allocatable >> excess_bits) as i64))
}
