//! Claims and volumes as placed pods leave them, and what is attached where.

use std::collections::HashMap;
use std::sync::Arc;

use super::PodId;
use crate::model::pod::Pod;
use crate::model::quantity::Quantities;
use crate::model::storage::{
    ATTACHMENT, CLAIM, CSI_NODE, Claim, CsiSource, NodeDriver, STORAGE_CLASS, StorageClass, VOLUME, Volume,
};
use crate::model::{List, Text};
use crate::plan::Cluster;
use crate::scheduling::load::Units;

/// Namespace and name.
pub type ClaimKey = (Text, Text);

pub fn key_of(claim: &Claim) -> ClaimKey {
    (claim.metadata.namespace, claim.metadata.name.as_str().into())
}

/// In bytes. `None` if there is none, or it cannot be read.
pub fn size_in(quantities: &Quantities) -> Option<Units> {
    Some(quantities.get("storage")?.amount().ok()?.ceil())
}

pub struct Storage<'a> {
    cluster: Cluster<'a>,
    claims: HashMap<ClaimKey, Arc<Claim>>,
    volumes: HashMap<Text, Arc<Volume>>,
    /// Smallest first, then by name.
    by_class: HashMap<Text, Vec<(Units, Text)>>,
    /// Of the claims that only one pod may use.
    users: HashMap<ClaimKey, Vec<PodId>>,
    /// By node name.
    pub drivers: HashMap<Text, List<NodeDriver>>,
    /// By node name.
    pub attached: HashMap<Text, Vec<CsiSource>>,
}

impl<'a> Storage<'a> {
    pub fn new(cluster: Cluster<'a>) -> Self {
        let (volumes, by_class, users, attached) = Default::default();
        let claims = cluster.all(&CLAIM).map(|claim| (key_of(&claim), claim)).collect();
        let drivers =
            cluster.all(&CSI_NODE).map(|node| (node.metadata.name.as_str().into(), node.spec.drivers.clone()));
        let mut storage = Self { cluster, claims, volumes, by_class, users, drivers: drivers.collect(), attached };
        for volume in cluster.all(&VOLUME) {
            let (name, size) = (volume.metadata.name.as_str().into(), size_in(&volume.spec.capacity).unwrap_or(0));
            storage.by_class.entry(volume.class()).or_default().push((size, name));
            storage.volumes.insert(name, volume);
        }
        storage.by_class.values_mut().for_each(|volumes| volumes.sort());
        for attachment in cluster.all(&ATTACHMENT) {
            let spec = &attachment.spec;
            if let Some(csi) = storage.volume(spec.source.persistent_volume_name).and_then(|it| it.spec.csi.clone()) {
                storage.attached.entry(spec.node_name).or_default().push(CsiSource { driver: spec.attacher, ..csi });
            }
        }
        storage
    }

    pub fn claim(&self, key: ClaimKey) -> Option<&Arc<Claim>> {
        self.claims.get(&key)
    }

    /// Those that exist, in the order of the pod's volumes.
    pub fn claims_of<'s>(&'s self, pod: &'s Pod) -> impl Iterator<Item = &'s Arc<Claim>> {
        pod.spec.volumes.iter().filter_map(|volume| self.claim((pod.metadata.namespace, pod.claim_of(volume)?)))
    }

    pub fn volume(&self, name: Text) -> Option<&Arc<Volume>> {
        self.volumes.get(&name)
    }

    /// Smallest first, then by name.
    pub fn volumes_of_at_least(&self, size: Units, class: Text) -> impl Iterator<Item = &Arc<Volume>> {
        let all = self.by_class.get(&class).map_or(&[][..], Vec::as_slice);
        all[all.partition_point(|(own, _)| *own < size)..].iter().filter_map(|(_, name)| self.volume(*name))
    }

    pub fn class_of(&self, claim: &Claim) -> Option<Arc<StorageClass>> {
        self.cluster.get(&STORAGE_CLASS, "", &claim.class()?)
    }

    /// The class of a claim that gets its volume only once a pod has a node.
    pub fn delaying_class_of(&self, claim: &Claim) -> Option<Arc<StorageClass>> {
        self.class_of(claim).filter(|class| claim.spec.volume_name.is_empty() && class.waits_for_a_pod())
    }

    /// The `ReadWriteOncePod` claims that a pod names.
    pub fn exclusive_claims_of(&self, pod: &Pod) -> Vec<ClaimKey> {
        let keys = pod.spec.claim_names().map(|name| (pod.metadata.namespace, name));
        keys.filter(|key| self.claim(*key).is_some_and(|claim| claim.is_exclusive())).collect()
    }

    pub(super) fn users_of(&self, claim: ClaimKey) -> &[PodId] {
        self.users.get(&claim).map_or(&[], Vec::as_slice)
    }

    pub(super) fn push_user(&mut self, pod: &Pod, id: PodId) {
        for claim in self.exclusive_claims_of(pod) {
            self.users.entry(claim).or_default().push(id);
        }
    }

    pub(super) fn pop_user(&mut self, pod: &Pod, id: PodId) {
        for claim in self.exclusive_claims_of(pod) {
            self.users.entry(claim).or_default().retain(|user| *user != id);
        }
    }

    pub(super) fn swap_claim(&mut self, key: ClaimKey, claim: Option<Arc<Claim>>) -> Option<Arc<Claim>> {
        match claim {
            Some(claim) => self.claims.insert(key, claim),
            None => self.claims.remove(&key),
        }
    }

    pub(super) fn swap_volume(&mut self, volume: Arc<Volume>) -> Option<Arc<Volume>> {
        self.volumes.insert(volume.metadata.name.as_str().into(), volume)
    }
}
