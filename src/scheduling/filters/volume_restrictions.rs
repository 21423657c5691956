//! VolumeRestrictions: inline disks and claims that only one pod may use.

use super::{Filter, Miss, Nominees, Outright, Prepared};
use crate::model::pod::{Pod, Volume};
use crate::model::storage::Disk;
use crate::model::{Shared, Text};
use crate::scheduling::change::Change;
use crate::scheduling::index::storage::ClaimKey;
use crate::scheduling::index::{NodeId, Resident};
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

struct VolumeRestrictions<'a> {
    turn: Turn<'a>,
    disks: Vec<&'a Volume>,
    exclusive: Vec<ClaimKey>,
    /// One of those, and a pod that has it.
    in_use: Option<(Text, &'a Resident)>,
}

pub fn missing_claim(turn: Turn<'_>) -> Option<Outright> {
    let (pod, storage) = (turn.pod(), &turn.index.storage);
    let name = pod.spec.claim_names().find(|name| storage.claim((pod.metadata.namespace, *name)).is_none())?;
    Some(Outright {
        text: format!("persistentvolumeclaim \"{name}\" not found"),
        miss: Miss::new(format!("namespace {} has no claim {name}", pod.metadata.namespace), Change::DropClaim(name)),
        remedy: format!("creating claim {name}"),
    })
}

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let is_restricted = |it: &&Volume| {
        [&it.aws_elastic_block_store, &it.gce_persistent_disk, &it.iscsi, &it.rbd].iter().any(|disk| disk.is_some())
    };
    let disks: Vec<&Volume> = turn.pod().spec.volumes.iter().filter(is_restricted).collect();
    let exclusive = turn.index.storage.exclusive_claims_of(turn.pod());
    let in_use = exclusive.iter().find_map(|claim| Some((claim.1, turn.index.users_of(*claim).next()?)));
    if disks.is_empty() && in_use.is_none() {
        return None;
    }
    Some(Box::new(VolumeRestrictions { turn, disks, exclusive, in_use }))
}

fn clash(a: &Volume, b: &Volume) -> bool {
    let both = |a: &Option<Shared<Disk>>, b: &Option<Shared<Disk>>, is_same: fn(&Disk, &Disk) -> bool| {
        a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| is_same(a, b))
    };
    fn is_written(a: &Disk, b: &Disk) -> bool {
        !(a.read_only && b.read_only)
    }
    fn is_same_image(a: &Disk, b: &Disk) -> bool {
        let pool = |disk: &Disk| if disk.pool.is_empty() { "rbd" } else { disk.pool.as_str() };
        pool(a) == pool(b) && a.image == b.image && a.monitors.iter().any(|monitor| b.monitors.contains(monitor))
    }
    both(&a.aws_elastic_block_store, &b.aws_elastic_block_store, |a, b| a.volume_id == b.volume_id)
        || both(&a.gce_persistent_disk, &b.gce_persistent_disk, |a, b| a.pd_name == b.pd_name && is_written(a, b))
        || both(&a.iscsi, &b.iscsi, |a, b| a.iqn == b.iqn && is_written(a, b))
        || both(&a.rbd, &b.rbd, |a, b| is_same_image(a, b) && is_written(a, b))
}

impl VolumeRestrictions<'_> {
    fn has_a_disk(&self, other: &Pod) -> bool {
        self.disks.iter().any(|own| other.spec.volumes.iter().any(|used| clash(own, used)))
    }

    fn has_a_claim(&self, other: &Pod) -> bool {
        self.turn.index.storage.exclusive_claims_of(other).iter().any(|claim| self.exclusive.contains(claim))
    }
}

impl Filter for VolumeRestrictions<'_> {
    fn check(&self, node: NodeId, nominees: Nominees<'_>, objections: &mut Vec<Objection>) {
        if !self.disks.is_empty() && self.turn.neighbours(node, nominees).any(|other| self.has_a_disk(other)) {
            objections.push(Objection::DiskInUse);
        } else if self.in_use.is_some() || nominees.iter().any(|nominee| self.has_a_claim(&nominee.pod)) {
            objections.push(Objection::ClaimInUse);
        }
    }

    fn miss(&self, node: NodeId, _: Nominees<'_>, objection: Objection) -> Miss {
        let culprit = match objection {
            Objection::DiskInUse => {
                let holder = self.turn.index.residents_of(node).find(|resident| self.has_a_disk(&resident.pod));
                holder.map(|holder| ("its inline disk".to_owned(), holder))
            }
            _ => self.in_use.map(|(claim, holder)| (format!("the ReadWriteOncePod claim {claim}"), holder)),
        };
        match culprit {
            Some((what, holder)) => {
                Miss::new(format!("pod {} has {what}", self.turn.name_of(&holder.pod)), Change::Remove(holder.id))
            }
            None => Miss::new("a pod that is nominated there has its volume".to_owned(), None),
        }
    }
}
