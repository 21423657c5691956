//! NodeVolumeLimits: how many volumes a CSI driver can attach to a node.

use std::collections::HashSet;

use super::{Filter, Miss, Nominees, Prepared};
use crate::model::pod::Pod;
use crate::model::storage::{Claim, Disk};
use crate::model::{Shared, Text};
use crate::scheduling::change::Change;
use crate::scheduling::index::NodeId;
use crate::scheduling::index::storage::{ClaimKey, Storage, key_of};
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

/// The in-tree provisioners whose volumes these drivers attach, in the order of [`in_tree`]'s sources.
const MIGRATED: [(&str, &str); 4] = [
    ("kubernetes.io/aws-ebs", "ebs.csi.aws.com"),
    ("kubernetes.io/gce-pd", "pd.csi.storage.gke.io"),
    ("kubernetes.io/azure-disk", "disk.csi.azure.com"),
    ("kubernetes.io/cinder", "cinder.csi.openstack.org"),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Handle(&'static str),
    /// Its volume does not exist yet.
    Claim(ClaimKey),
}

/// With its driver.
type Attachment = (&'static str, Identity);

struct NodeVolumeLimits<'a> {
    turn: Turn<'a>,
    own: Vec<Attachment>,
}

struct Excess {
    driver: &'static str,
    used: usize,
    new: usize,
    limit: usize,
}

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let mut seen = HashSet::new();
    let own: Vec<Attachment> = attachments_of(&turn.index.storage, turn.pod()).filter(|it| seen.insert(*it)).collect();
    if own.is_empty() { None } else { Some(Box::new(NodeVolumeLimits { turn, own })) }
}

fn in_tree(sources: [&Option<Shared<Disk>>; 4]) -> Option<Attachment> {
    let (position, disk) = sources.into_iter().enumerate().find_map(|(position, it)| Some((position, it.as_ref()?)))?;
    let aws_id = disk.volume_id.as_str().rsplit('/').next().unwrap_or_default();
    let handles = [aws_id, disk.pd_name.as_str(), disk.disk_uri.as_str(), disk.volume_id.as_str()];
    Some((MIGRATED[position].1, Identity::Handle(handles[position])))
}

fn behind(storage: &Storage<'_>, claim: &Claim) -> Option<Attachment> {
    let Some(volume) = storage.volume(claim.spec.volume_name) else {
        let provisioner: Text = storage.class_of(claim)?.provisioner;
        let migrated = MIGRATED.iter().find(|(known, _)| provisioner == *known).map(|(_, driver)| *driver);
        return Some((migrated.unwrap_or(provisioner.as_str()), Identity::Claim(key_of(claim))));
    };
    let spec = &volume.spec;
    match &spec.csi {
        Some(csi) => Some((csi.driver.as_str(), Identity::Handle(csi.volume_handle.as_str()))),
        None => in_tree([&spec.aws_elastic_block_store, &spec.gce_persistent_disk, &spec.azure_disk, &spec.cinder]),
    }
}

fn attachments_of<'s>(storage: &'s Storage<'_>, pod: &'s Pod) -> impl Iterator<Item = Attachment> {
    let volumes = pod.spec.volumes.iter();
    let inline = volumes
        .filter_map(|it| in_tree([&it.aws_elastic_block_store, &it.gce_persistent_disk, &it.azure_disk, &it.cinder]));
    storage.claims_of(pod).filter_map(|claim| behind(storage, claim)).chain(inline)
}

impl NodeVolumeLimits<'_> {
    fn excess(&self, node: NodeId, nominees: Nominees<'_>) -> Option<Excess> {
        let (site, storage) = (self.turn.site(node), &self.turn.index.storage);
        let attached = storage.attached.get(&site.name).map_or(&[][..], Vec::as_slice);
        let at_most = site.sums.volumes as usize + attached.len() + self.own.len();
        storage.drivers.get(&site.name)?.iter().find_map(|known| {
            let (driver, limit) = (known.name.as_str(), known.allocatable.count?.max(0) as usize);
            if at_most <= limit && nominees.is_empty() || self.own.iter().all(|(own, _)| *own != driver) {
                return None;
            }
            let of_pods = self.turn.neighbours(node, nominees).flat_map(|pod| attachments_of(storage, pod));
            let mut used: HashSet<Attachment> = of_pods.filter(|(other, _)| *other == driver).collect();
            let new = self.own.iter().filter(|own| own.0 == driver && !used.contains(own)).count();
            let lingering = attached.iter().filter(|volume| volume.driver == known.name);
            used.extend(lingering.map(|volume| (driver, Identity::Handle(volume.volume_handle.as_str()))));
            (new > 0 && new + used.len() > limit).then_some(Excess { driver, used: used.len(), new, limit })
        })
    }
}

impl Filter for NodeVolumeLimits<'_> {
    fn check(&self, node: NodeId, nominees: Nominees<'_>, objections: &mut Vec<Objection>) {
        objections.extend(self.excess(node, nominees).map(|_| Objection::TooManyVolumes));
    }

    fn miss(&self, node: NodeId, nominees: Nominees<'_>, _: Objection) -> Miss {
        let Some(Excess { driver, used, new, limit }) = self.excess(node, nominees) else { return Miss::default() };
        let uses_driver = |pod: &Pod| attachments_of(&self.turn.index.storage, pod).any(|(other, _)| other == driver);
        let holder = self.turn.index.residents_of(node).find(|resident| uses_driver(&resident.pod));
        let fact = format!("{driver} has {used} of {limit} attached, and it needs {new}");
        Miss::new(fact, holder.map(|holder| Change::Remove(holder.id))).by((used + new - limit) as i64)
    }
}
