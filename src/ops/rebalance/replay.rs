//! What a later round keeps of the earlier ones.
//!
//! Plugins count terminating pods, and would take replacements for new candidates, so the cluster as it is by then
//! would make them evict more than the dry run showed. They get the pods that the pass began with instead, and an
//! eviction that was made counts again where it was made. Whatever else has changed, only the pods that the plan listed
//! are decided again.

use std::collections::HashMap;
use std::sync::Arc;

use super::view::Grounds;
use crate::model::pod::{POD, Pod};
use crate::model::{Key, Time};
use crate::plan::{Cluster, Earlier};
use crate::scheduling::evictor::Receipt;

pub struct Replay<'a> {
    pub receipts: Vec<&'a Receipt>,
    /// When the newest of the pods that the pass began with was created.
    pub newest: Option<Time>,
    /// Each as it was read, with the number of the stage that evicted it.
    evicted: HashMap<Key, (Arc<Pod>, usize)>,
}

impl<'a> Replay<'a> {
    pub fn of(earlier: &'a Earlier, cluster: Cluster<'_>) -> Self {
        let newest = cluster.all(&POD).filter_map(|pod| pod.metadata.creation_timestamp).max();
        let mut replay = Self { receipts: Vec::new(), newest, evicted: HashMap::new() };
        for decision in &earlier.changes {
            if let Some(pod) = decision.subject.downcast::<Pod>()
                && let Some(Grounds { receipt: Some(receipt), stage, newest, .. }) = decision.facts()
            {
                replay.receipts.push(receipt);
                replay.newest = *newest;
                if receipt.stands(cluster, earlier) {
                    replay.evicted.insert(decision.subject.key(), (pod, stage.number));
                }
            }
        }
        replay
    }

    pub fn pods(&self, cluster: Cluster<'a>) -> impl Iterator<Item = Arc<Pod>> {
        let is_original =
            |pod: &Arc<Pod>| pod.metadata.creation_timestamp <= self.newest && self.stage_of(pod).is_none();
        cluster.all(&POD).filter(is_original).chain(self.evicted.values().map(|(pod, _)| pod.clone()))
    }

    /// The number of the stage that evicted a pod in an earlier round.
    pub fn stage_of(&self, pod: &Pod) -> Option<usize> {
        if self.evicted.is_empty() { None } else { self.evicted.get(&POD.key(&pod.metadata)).map(|(_, stage)| *stage) }
    }

    pub fn evicted_at(&self, number: usize) -> impl Iterator<Item = &Arc<Pod>> {
        self.evicted.values().filter(move |(_, stage)| *stage == number).map(|(pod, _)| pod)
    }
}
