//! Groups of nodes that a question is about, and their pods.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use crate::error::hinted;
use crate::model::pod::Pod;
use crate::model::words::some_of;
use crate::model::{Bare, Text, Typed};
use crate::plan::Scope;
use crate::scheduling::index::{Index, NodeId, PodId, Presence};

/// A value of a node label, as the subject of a decision.
pub static DOMAIN: Typed<Bare> = Typed::new("kubectl-sched", "v1", "Domain", "domains").cluster_scoped();

/// The nodes with each value of a label.
pub fn nodes_by_value(index: &Index<'_>, key: Text) -> Result<BTreeMap<Text, Vec<NodeId>>> {
    let mut by_value: BTreeMap<Text, Vec<NodeId>> = BTreeMap::new();
    for (node, value) in index.nodes().filter_map(|node| Some((node, index.sites[node].labels.at(key)?))) {
        by_value.entry(*value).or_default().push(node);
    }
    if by_value.is_empty() {
        let keys = index.sites.iter().take(1).flat_map(|site| site.labels.iter().map(|(key, _)| key));
        return Err(hinted(format!("no node has the label {key}"), format!("the first has: {}", some_of(keys, 12))));
    }
    Ok(by_value)
}

/// The live pods of these nodes that are in scope, by descending priority, then namespace and name.
pub fn live_pods(index: &Index<'_>, nodes: &[NodeId], scope: &Scope) -> Vec<(PodId, Arc<Pod>)> {
    let residents = nodes.iter().flat_map(|node| index.residents_of(*node));
    let live = residents.filter(|it| it.presence == Presence::Live && scope.selects(&it.pod.metadata));
    let mut pods: Vec<(PodId, Arc<Pod>)> = live.map(|resident| (resident.id, resident.pod.clone())).collect();
    pods.sort_by(|(_, a), (_, b)| {
        (Reverse(a.spec.priority()), a.metadata.place()).cmp(&(Reverse(b.spec.priority()), b.metadata.place()))
    });
    pods
}

/// Ends an answer for which only some pods of the nodes were looked at.
pub fn scope_caveat(scope: &Scope) -> &'static str {
    if scope.namespace.is_some() || !scope.selector.is_empty() { " Only the pods in scope were looked at." } else { "" }
}
