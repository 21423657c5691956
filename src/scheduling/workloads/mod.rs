//! Workloads and their pods: those that they have, and those that they would create.

mod maker;
pub mod overlay;
mod rollout;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::maker::{Made, Maker};
use crate::model::pod::{POD, Pod};
use crate::model::workload::{DEPLOYMENT, REPLICA_SET, STATEFUL_SET, Workload};
use crate::model::{Kind, Meta, Text};
use crate::plan::Cluster;

/// The kind and name of a pod's controller, or of its ReplicaSet's.
pub fn workload_of(cluster: Cluster<'_>, pod: &Pod) -> Option<(Text, Text)> {
    let owner = pod.metadata.controller()?;
    let above = || match cluster.get(&REPLICA_SET, &pod.metadata.namespace, &owner.name) {
        Some(set) => set.metadata.controller().map(|above| (above.kind, above.name)),
        None => pod.deployment_by_name().map(|name| (DEPLOYMENT.name.into(), name.into())),
    };
    Some((owner.kind == REPLICA_SET.name).then(above).flatten().unwrap_or((owner.kind, owner.name)))
}

/// The ReplicaSet or StatefulSet that controls a pod, if it is known.
pub fn set_of(cluster: Cluster<'_>, pod: &Pod) -> Option<Arc<Workload>> {
    let owner = pod.metadata.controller()?;
    let kind = [&REPLICA_SET, &STATEFUL_SET].into_iter().find(|kind| owner.kind == kind.name)?;
    cluster.get(kind, &pod.metadata.namespace, &owner.name)
}

/// The node that its template gives every replacement, without the scheduler.
pub fn pinned_node(cluster: Cluster<'_>, pod: &Pod) -> Option<Text> {
    set_of(cluster, pod).map(|set| set.spec.template.node_name).filter(|node| !node.is_empty())
}

/// The live pods of each workload, and of each ReplicaSet, by namespace, kind and name.
pub struct Members(HashMap<[Text; 3], Vec<Arc<Pod>>>);

impl Members {
    pub fn new(cluster: Cluster<'_>) -> Self {
        let mut members: HashMap<[Text; 3], Vec<Arc<Pod>>> = HashMap::new();
        for pod in cluster.all(&POD).filter(|pod| pod.is_live()) {
            let direct = pod.metadata.controller().map(|owner| (owner.kind, owner.name));
            let above = workload_of(cluster, &pod).filter(|workload| Some(*workload) != direct);
            for (kind, name) in direct.into_iter().chain(above) {
                members.entry([pod.metadata.namespace, kind, name]).or_default().push(pod.clone());
            }
        }
        Self(members)
    }

    pub fn of(&self, kind: &Kind, meta: &Meta) -> &[Arc<Pod>] {
        self.0.get(&[meta.namespace, kind.name.into(), meta.name.as_str().into()]).map_or(&[], Vec::as_slice)
    }
}
