//! The pods of each workload as the pass found them. A namespace is gone through when it is first asked about.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::model::pod::{POD, Pod};
use crate::model::workload::{REPLICA_SET, STATEFUL_SET, Workload};
use crate::model::{Text, Time};
use crate::plan::Cluster;
use crate::scheduling::workloads::{set_of, workload_of};

const REVISION_LABEL: &str = "controller-revision-hash";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WorkloadId {
    namespace: Text,
    kind: Text,
    name: Text,
}

impl fmt::Display for WorkloadId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

#[derive(Default)]
struct Family {
    /// The live ones, and a StatefulSet's that are terminating, since no other can stand in for those yet.
    pods: Vec<Arc<Pod>>,
    /// That of some live pod.
    revision: Option<Text>,
    has_other_revisions: bool,
    newest: Option<Time>,
}

#[derive(Default)]
struct Household {
    families: HashMap<WorkloadId, Family>,
    gated: Option<Arc<Pod>>,
}

pub struct Census<'a> {
    cluster: Cluster<'a>,
    by_namespace: HashMap<Text, Household>,
}

impl<'a> Census<'a> {
    pub fn new(cluster: Cluster<'a>) -> Self {
        Self { cluster, by_namespace: HashMap::new() }
    }

    pub fn workload_of(&self, pod: &Pod) -> Option<WorkloadId> {
        id_of(self.cluster, pod)
    }

    pub fn set_of(&self, pod: &Pod) -> Option<Arc<Workload>> {
        set_of(self.cluster, pod)
    }

    pub fn pods_of(&mut self, workload: WorkloadId) -> &[Arc<Pod>] {
        self.household(workload.namespace).families.get(&workload).map_or(&[], |family| &family.pods)
    }

    /// When the newest pod of a pod's workload was created.
    pub fn newest_beside(&mut self, pod: &Pod) -> Option<Time> {
        let workload = self.workload_of(pod)?;
        self.household(workload.namespace).families.get(&workload)?.newest
    }

    /// A pod's workload, if a replacement could be of another revision than the pod.
    pub fn rollout_of(&mut self, pod: &Pod) -> Option<WorkloadId> {
        let workload = self.workload_of(pod)?;
        let staged = self.set_of(pod).map(|set| set.status.update_revision).filter(|revision| !revision.is_empty());
        let family = self.household(workload.namespace).families.get(&workload)?;
        (family.has_other_revisions || staged.is_some() && staged != family.revision).then_some(workload)
    }

    /// The first live pod of a namespace that has a scheduling gate.
    pub fn gated_in(&mut self, namespace: Text) -> Option<&Arc<Pod>> {
        self.household(namespace).gated.as_ref()
    }

    fn household(&mut self, namespace: Text) -> &Household {
        self.by_namespace.entry(namespace).or_insert_with(|| Household::of(self.cluster, namespace))
    }
}

impl Household {
    fn of(cluster: Cluster<'_>, namespace: Text) -> Self {
        let mut household = Self::default();
        for pod in cluster.within(&POD, namespace).filter(|pod| pod.is_live() || is_awaited(pod)) {
            if household.gated.is_none() && pod.is_live() && pod.is_gated() {
                household.gated = Some(pod.clone());
            }
            let Some(workload) = id_of(cluster, &pod) else { continue };
            let family = household.families.entry(workload).or_default();
            if pod.is_live() {
                let revision = revision_of(&pod);
                family.has_other_revisions |= *family.revision.get_or_insert(revision) != revision;
            }
            family.newest = family.newest.max(pod.metadata.creation_timestamp);
            family.pods.push(pod);
        }
        household
    }
}

/// Whether its StatefulSet waits for it to go before it makes the replacement.
pub fn is_awaited(pod: &Pod) -> bool {
    pod.metadata.is_deleting() && !pod.has_ended() && pod.is_controlled_by(STATEFUL_SET.name)
}

fn id_of(cluster: Cluster<'_>, pod: &Pod) -> Option<WorkloadId> {
    workload_of(cluster, pod).map(|(kind, name)| WorkloadId { namespace: pod.metadata.namespace, kind, name })
}

fn revision_of(pod: &Pod) -> Text {
    match pod.metadata.controller() {
        Some(owner) if owner.kind == REPLICA_SET.name => owner.name,
        Some(owner) if owner.kind == STATEFUL_SET.name => {
            pod.metadata.labels.get(REVISION_LABEL).copied().unwrap_or_default()
        }
        _ => Text::default(),
    }
}
