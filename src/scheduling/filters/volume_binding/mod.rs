//! VolumeBinding: whether a pod's bound volumes reach a node, and its other claims can get one there.

mod delayed;
mod unusable;

use std::sync::Arc;

use self::delayed::{Delayed, Supply};
pub use self::unusable::unusable_claim;
use super::{Filter, Miss, Nominees, Prepared};
use crate::model::storage::{BIND_COMPLETED, Claim, ClaimReference, SELECTED_NODE, Volume};
use crate::model::words::some_of;
use crate::model::{Labels, Text};
use crate::scheduling::change::Change;
use crate::scheduling::index::NodeId;
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

struct VolumeBinding<'a> {
    turn: Turn<'a>,
    bound: Vec<(&'a Claim, Option<&'a Arc<Volume>>)>,
    /// In the order in which they are served.
    delayed: Vec<Delayed<'a>>,
}

/// The scheduler matches a volume's node affinity against labels alone.
fn reaches(volume: &Volume, labels: &Labels) -> bool {
    let required = volume.spec.node_affinity.required.as_ref();
    required.is_none_or(|required| required.node_selector_terms.iter().any(|term| term.matches_labels(labels)))
}

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    if turn.pod().spec.has_claims() { Some(Box::new(VolumeBinding::new(turn))) } else { None }
}

/// The claims and volumes as they will be once the pod is on this node.
pub fn bindings_on(turn: Turn<'_>, node: NodeId) -> Vec<(Claim, Option<Volume>)> {
    let (filter, site) = (VolumeBinding::new(turn), turn.site(node));
    let bind = |(delayed, supply): (&Delayed<'_>, Supply<'_>)| {
        let mut claim = delayed.claim.clone();
        let Supply::Existing(volume) = supply else {
            claim.metadata.annotate(SELECTED_NODE, Some(&site.name));
            return (claim, None);
        };
        let (mut volume, meta) = (volume.clone(), &delayed.claim.metadata);
        claim.spec.volume_name = volume.metadata.name.as_str().into();
        claim.metadata.annotate(BIND_COMPLETED, Some("yes"));
        let reference =
            ClaimReference { namespace: meta.namespace, name: meta.name.as_str().into(), uid: meta.uid.clone() };
        (volume.spec.claim_ref, volume.status.phase) = (Some(reference.into()), "Bound".into());
        (claim, Some(volume))
    };
    filter.delayed.iter().zip(delayed::supply(&filter.delayed, site).unwrap_or_default()).map(bind).collect()
}

impl<'a> VolumeBinding<'a> {
    fn new(turn: Turn<'a>) -> Self {
        let storage = &turn.index.storage;
        let (mut bound, mut delayed) = (Vec::new(), Vec::new());
        for claim in storage.claims_of(turn.pod()) {
            if claim.is_bound() {
                bound.push((&**claim, storage.volume(claim.spec.volume_name)));
            } else if let Some(class) = storage.delaying_class_of(claim) {
                delayed.push(Delayed::new(turn, claim, class));
            }
        }
        delayed.sort_by_key(Delayed::rank);
        Self { turn, bound, delayed }
    }

    fn out_of_reach(&self, node: NodeId) -> Option<&(&Claim, Option<&Arc<Volume>>)> {
        self.bound.iter().find(|(_, volume)| volume.is_none_or(|volume| !reaches(volume, &self.turn.site(node).labels)))
    }
}

impl Filter for VolumeBinding<'_> {
    fn check(&self, node: NodeId, _: Nominees<'_>, objections: &mut Vec<Objection>) {
        objections.extend(self.out_of_reach(node).map(|(_, volume)| match volume {
            Some(_) => Objection::VolumeElsewhere,
            None => Objection::VolumeMissing,
        }));
        objections.extend(delayed::supply(&self.delayed, self.turn.site(node)).err().map(|(_, lack)| lack.objection()));
    }

    fn miss(&self, node: NodeId, _: Nominees<'_>, objection: Objection) -> Miss {
        let found = match objection {
            Objection::VolumeElsewhere | Objection::VolumeMissing => self.out_of_reach(node).map(|(claim, volume)| {
                let name = claim.spec.volume_name;
                (*claim, volume.map_or(format!("is bound to {name}, which is missing"), |it| whereabouts(name, it)))
            }),
            _ => {
                let unserved = delayed::supply(&self.delayed, self.turn.site(node)).err();
                unserved.map(|(delayed, lack)| (delayed.claim, delayed.describe(lack)))
            }
        };
        let Some((claim, what)) = found else { return Miss::default() };
        let name = claim.metadata.name.as_str();
        Miss::new(format!("claim {name} {what}"), Change::DropClaim(name.into()))
    }
}

fn whereabouts(name: Text, volume: &Volume) -> String {
    let terms = volume.spec.node_affinity.required.iter().flat_map(|required| required.node_selector_terms.iter());
    let places = terms.map(|term| some_of(term.match_expressions.iter(), 3));
    format!("has volume {name} at {}", places.take(3).collect::<Vec<_>>().join(" or "))
}
