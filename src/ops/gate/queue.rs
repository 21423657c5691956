//! The queue of gated pods. They take their turns in order, a gang's candidates in one.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::books::Books;
use super::gangs::GangName;
use super::precedence::Precedence;
use super::reach;
use super::turn::Turn;
use crate::model::pod::{POD, Pod};
use crate::plan::{Planner, Scope};

pub fn decide(books: &mut Books<'_>, scope: &Scope, planner: &mut Planner<'_>) {
    let pods = in_order(books, scope);
    let in_scope = pods.iter().filter(|pod| planner.scope.has_namespace(pod.metadata.namespace));
    planner.warnings.extend(books.gangs.warnings(books.gate, books.cluster, in_scope));
    planner.decisions.reserve_exact(pods.len() + 2 * books.ledger.accounts.len());
    let mut precedence = Precedence::new(books.gate.discipline);
    let go_together = |a: &Arc<Pod>, b: &Arc<Pod>| company(books, a).is_some_and(|it| Some(it) == company(books, b));
    let turns: Vec<&[Arc<Pod>]> = pods.chunk_by(go_together).collect();
    let mut place = 1;
    for pods in turns {
        Turn::new(books, &mut precedence, pods, place).take(planner);
        place += pods.len();
    }
}

fn in_order(books: &Books<'_>, scope: &Scope) -> Vec<Arc<Pod>> {
    let is_subject = |pod: &Arc<Pod>| {
        books.gate.holds(pod)
            && reach::is_selected(scope, pod.metadata.namespace)
            && scope.selector.matches(&pod.metadata.labels)
    };
    let mut pods: Vec<Arc<Pod>> = books.cluster.all(&POD).filter(is_subject).collect();
    // The sorts are stable, and the pods come by namespace and name.
    pods.sort_by_cached_key(|pod| {
        let has_started = books.gang_of(pod).is_some_and(|gang| gang.started > 0);
        let urgency = (!books.yields(pod), books.is_promised(pod), has_started, pod.spec.priority());
        (Reverse(urgency), pod.metadata.creation_timestamp)
    });
    let mut first_places: HashMap<GangName, usize> = HashMap::new();
    let mut placed: Vec<(usize, Arc<Pod>)> = Vec::with_capacity(pods.len());
    for (place, pod) in pods.into_iter().enumerate() {
        placed.push((company(books, &pod).map_or(place, |gang| *first_places.entry(gang).or_insert(place)), pod));
    }
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, pod)| pod).collect()
}

/// The gang that a pod is judged with. One that another gate holds is no candidate, and is judged alone.
fn company(books: &Books<'_>, pod: &Pod) -> Option<GangName> {
    books.gang_of(pod).filter(|_| books.gate.others_of(pod).next().is_none()).map(|gang| gang.name)
}
