//! Claims that keep a pod off every node.

use crate::model::Text;
use crate::model::storage::Claim;
use crate::scheduling::change::Change;
use crate::scheduling::filters::{Miss, Outright};
use crate::scheduling::turn::Turn;

pub fn unusable_claim(turn: Turn<'_>) -> Option<Outright> {
    let (pod, storage) = (turn.pod(), &turn.index.storage);
    let broken =
        pod.spec.volumes.iter().find_map(|volume| broken(turn, pod.claim_of(volume)?, volume.ephemeral.is_some()));
    broken.or_else(|| {
        let mut claims = storage.claims_of(pod);
        claims.find(|claim| !claim.is_bound() && storage.delaying_class_of(claim).is_none()).map(|it| unbound(turn, it))
    })
}

fn broken(turn: Turn<'_>, name: Text, is_ephemeral: bool) -> Option<Outright> {
    let meta = &turn.pod().metadata;
    let is_owner = |claim: &Claim| claim.metadata.controller().is_some_and(|owner| owner.uid == meta.uid);
    let (text, state, remedy) = match turn.index.storage.claim((meta.namespace, name)) {
        None => (
            format!("waiting for ephemeral volume controller to create the persistentvolumeclaim \"{name}\""),
            "does not exist yet",
            "kube-controller-manager creating that claim",
        ),
        Some(claim) if claim.status.phase == "Lost" => (
            format!(
                "persistentvolumeclaim \"{name}\" bound to non-existent persistentvolume \"{}\"",
                claim.spec.volume_name
            ),
            "has lost its volume",
            "restoring the volume, or creating that claim anew",
        ),
        Some(claim) if claim.metadata.is_deleting() => (
            format!("persistentvolumeclaim \"{name}\" is being deleted"),
            "is terminating",
            "creating that claim anew, once it is gone",
        ),
        Some(claim) if is_ephemeral && !is_owner(claim) => (
            format!("PVC {}/{name} was not created for pod {} (pod is not owner)", meta.namespace, meta.path()),
            "belongs to something else",
            "deleting that claim, or renaming the volume",
        ),
        Some(_) => return None,
    };
    let miss = Miss::new(format!("claim {name} {state}"), Change::DropClaim(name));
    Some(Outright { text, miss, remedy: remedy.to_owned() })
}

fn unbound(turn: Turn<'_>, claim: &Claim) -> Outright {
    let name = claim.metadata.name.as_str();
    let (state, remedy) = match (claim.class().unwrap_or_default(), turn.index.storage.class_of(claim)) {
        _ if !claim.spec.volume_name.is_empty() => (
            format!("names volume {}, but is not bound to it", claim.spec.volume_name),
            "that volume being there, and free for the claim".to_owned(),
        ),
        (class, Some(found)) => (
            format!("has no volume from class {class} yet"),
            format!("{} providing a volume; the claim's events say why it has not", found.provisioner),
        ),
        (class, None) if class.is_empty() => {
            ("has no StorageClass".to_owned(), "a default StorageClass, or a volume that suits the claim".to_owned())
        }
        (class, None) => (
            format!("is of class {class}, which does not exist"),
            format!("a StorageClass or a volume of class {class}"),
        ),
    };
    let miss = Miss::new(format!("claim {name} {state}"), Change::DropClaim(name.into()));
    Outright { text: "pod has unbound immediate PersistentVolumeClaims".to_owned(), miss, remedy }
}
