//! VolumeZone: the zone and region labels of bound volumes.

use super::{Filter, Miss, Nominees, Outright, Prepared};
use crate::model::Text;
use crate::model::storage::Claim;
use crate::scheduling::change::Change;
use crate::scheduling::index::NodeId;
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

/// Each with the label that stands in where a node lacks it.
const KEYS: [(&str, &str); 4] = [
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("topology.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    ("topology.kubernetes.io/region", "topology.kubernetes.io/region"),
];

struct Located {
    claim: Text,
    key: Text,
    fallback: Text,
    values: Vec<&'static str>,
}

struct VolumeZone<'a> {
    turn: Turn<'a>,
    keys: [Text; 4],
    volumes: Vec<Located>,
}

/// The claims that name a volume, but not those of ephemeral volumes.
fn claims(turn: Turn<'_>) -> impl Iterator<Item = &Claim> {
    let named = turn.pod().spec.volumes.iter().filter_map(|volume| volume.persistent_volume_claim.as_ref());
    let found = named.filter_map(move |it| turn.index.storage.claim((turn.pod().metadata.namespace, it.claim_name)));
    found.map(|claim| &**claim).filter(|claim| !claim.spec.volume_name.is_empty())
}

pub fn missing_volume(turn: Turn<'_>) -> Option<Outright> {
    let claim = claims(turn).find(|claim| turn.index.storage.volume(claim.spec.volume_name).is_none())?;
    let (name, volume) = (claim.metadata.name.as_str(), claim.spec.volume_name);
    Some(Outright {
        text: format!("persistentvolume \"{volume}\" not found"),
        miss: Miss::new(format!("claim {name} is bound to it"), Change::DropClaim(name.into())),
        remedy: format!("restoring volume {volume}, or creating claim {name} anew"),
    })
}

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let mut volumes = Vec::new();
    for claim in claims(turn) {
        let Some(volume) = turn.index.storage.volume(claim.spec.volume_name) else { continue };
        for (key, fallback) in KEYS {
            let Some(label) = volume.metadata.labels.get(key) else { continue };
            let values: Vec<&str> = label.as_str().split("__").map(str::trim).collect();
            if !values.contains(&"") {
                let claim = claim.metadata.name.as_str().into();
                volumes.push(Located { claim, key: key.into(), fallback: fallback.into(), values });
            }
        }
    }
    if volumes.is_empty() {
        return None;
    }
    Some(Box::new(VolumeZone { turn, keys: KEYS.map(|(key, _)| key.into()), volumes }))
}

impl VolumeZone<'_> {
    fn elsewhere(&self, node: NodeId) -> Option<&Located> {
        let labels = &self.turn.site(node).labels;
        self.keys.iter().find_map(|key| labels.at(*key))?;
        self.volumes.iter().find(|volume| {
            let here = labels.at(volume.key).or_else(|| labels.at(volume.fallback));
            here.is_none_or(|here| !volume.values.contains(&here.as_str()))
        })
    }
}

impl Filter for VolumeZone<'_> {
    fn check(&self, node: NodeId, _: Nominees<'_>, objections: &mut Vec<Objection>) {
        objections.extend(self.elsewhere(node).map(|_| Objection::VolumeZone));
    }

    fn miss(&self, node: NodeId, _: Nominees<'_>, _: Objection) -> Miss {
        let Some(Located { claim, values, .. }) = self.elsewhere(node) else { return Miss::default() };
        Miss::new(format!("claim {claim} is in {}", values.join(" or ")), Change::DropClaim(*claim))
    }
}
