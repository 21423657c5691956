//! InterPodAffinity: the pod's preferences for others, and theirs for it.

use std::rc::Rc;

use super::{BEST, Scores};
use crate::model::Text;
use crate::scheduling::index::{Domains, NodeId, Role};
use crate::scheduling::turn::Turn;

/// For each key under which anything was credited, the sum of each domain.
#[derive(Default)]
struct Credits(Vec<(Rc<Domains>, Vec<i64>)>);

impl Credits {
    fn add(&mut self, turn: Turn<'_>, key: Text, node: NodeId, weight: i64) {
        if let Some((domains, sums)) = self.0.iter_mut().find(|(domains, _)| domains.key == key) {
            return domains.of(node).into_iter().for_each(|domain| sums[domain] += weight);
        }
        let domains = turn.index.domains(key);
        if let Some(domain) = domains.of(node) {
            let mut sums = vec![0; domains.values.len()];
            sums[domain] = weight;
            self.0.push((domains, sums));
        }
    }

    fn of(&self, node: NodeId) -> i64 {
        self.0.iter().filter_map(|(domains, sums)| Some(sums[domains.of(node)?])).sum()
    }
}

pub fn score(turn: Turn<'_>, feasible: &[NodeId]) -> Scores {
    let (arguments, mut credits, mut has_preferences) = (turn.arguments(), Credits::default(), false);
    for (term, role) in Role::of_terms(turn.pod()) {
        let Role::Prefers(weight) = role else { continue };
        has_preferences = true;
        turn.selected_by(term).for_each(|other| credits.add(turn, term.topology_key, other.node(), weight));
    }
    if arguments.ignores_preferences_of_others && !has_preferences {
        return None;
    }
    for (term, role, holder) in turn.index.terms_selecting(turn.pod()) {
        let weight = match role {
            Role::Prefers(weight) => weight,
            Role::Requires if arguments.hard_pod_affinity_weight > 0 => arguments.hard_pod_affinity_weight,
            Role::Requires | Role::Repels => continue,
        };
        credits.add(turn, term.topology_key, holder.node(), weight);
    }
    if credits.0.is_empty() {
        return None;
    }
    let sums: Vec<i64> = feasible.iter().map(|node| credits.of(*node)).collect();
    let (least, most) = (*sums.iter().min()?, *sums.iter().max()?);
    let share = |sum: i64| (BEST as f64 * ((sum - least) as f64 / (most - least) as f64)) as i64;
    Some(sums.into_iter().map(|sum| if most == least { 0 } else { share(sum) }).collect())
}
