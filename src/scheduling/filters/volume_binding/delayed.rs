//! Claims that get their volume only once the pod has a node: one that exists, or a new one.

use std::sync::Arc;

use super::reaches;
use crate::model::selector::LabelSelector;
use crate::model::storage::{CSI_CAPACITY, CSI_DRIVER, Claim, SELECTED_NODE, StorageClass, Topology, Volume};
use crate::model::{Labels, Text};
use crate::scheduling::index::Site;
use crate::scheduling::index::lookup::{Lookup, anchors_in, anchors_of};
use crate::scheduling::index::storage::size_in;
use crate::scheduling::load::{Resource, Units};
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

pub struct Delayed<'a> {
    pub claim: &'a Claim,
    class: Arc<StorageClass>,
    size: Units,
    selected_node: Option<&'a str>,
    /// Those that name this claim.
    reserved: Vec<&'a Volume>,
    /// Those that suit it, best first.
    free: Vec<&'a Volume>,
    free_by_node: Lookup,
    /// Where its driver reports enough room, if it reports any.
    pools: Option<(Vec<LabelSelector>, Lookup)>,
}

#[derive(Clone, Copy)]
pub enum Supply<'a> {
    Existing(&'a Volume),
    New,
}

#[derive(Clone, Copy)]
pub enum Lack {
    SelectedElsewhere,
    NoProvisioner,
    Topology,
    Capacity,
}

impl Lack {
    pub fn objection(self) -> Objection {
        match self {
            Self::SelectedElsewhere | Self::NoProvisioner | Self::Topology => Objection::NoVolume,
            Self::Capacity => Objection::NoStorage,
        }
    }
}

/// How each claim gets its volume on this node, or the first that cannot.
pub fn supply<'d, 'a>(claims: &'d [Delayed<'a>], site: &Site) -> Result<Vec<Supply<'a>>, (&'d Delayed<'a>, Lack)> {
    let mut supplies = Vec::new();
    for delayed in claims {
        supplies.push(match delayed.selected_node {
            Some(selected) if site.name != selected => return Err((delayed, Lack::SelectedElsewhere)),
            Some(_) => Supply::New,
            None => delayed.seek(&site.labels, &supplies).map_or(Supply::New, Supply::Existing),
        });
    }
    for (delayed, _) in claims.iter().zip(&supplies).filter(|(_, supply)| matches!(supply, Supply::New)) {
        delayed.check_provisioning(&site.labels).map_err(|lack| (delayed, lack))?;
    }
    Ok(supplies)
}

impl<'a> Delayed<'a> {
    pub fn new(turn: Turn<'a>, claim: &'a Claim, class: Arc<StorageClass>) -> Self {
        let size = size_in(&claim.spec.resources.requests);
        let (mut reserved, mut free, mut free_by_node) = (Vec::new(), Vec::new(), Lookup::default());
        let large_enough = turn.index.storage.volumes_of_at_least(size.unwrap_or(0), claim.class().unwrap_or_default());
        for volume in large_enough.filter(|volume| is_of_its_sort(volume, claim)) {
            if is_reserved_for(volume, claim) {
                reserved.push(&**volume);
            } else if is_on_offer_to(volume, claim) {
                let terms = volume.spec.node_affinity.required.as_ref().map(|it| &*it.node_selector_terms);
                let anchor = if let Some([only]) = terms { anchors_in(&only.match_expressions).next() } else { None };
                free_by_node.file(free.len(), anchor);
                free.push(&**volume);
            }
        }
        let (selected_node, pools) = (claim.metadata.annotations.get(SELECTED_NODE), pools_for(turn, &class, size));
        Self { claim, class, size: size.unwrap_or(0), selected_node, reserved, free, free_by_node, pools }
    }

    /// Those with a selected node come first, and the others by size.
    pub fn rank(&self) -> Option<Units> {
        self.selected_node.is_none().then_some(self.size)
    }

    fn seek(&self, labels: &Labels, taken: &[Supply<'_>]) -> Option<&'a Volume> {
        let is_left = |volume: &Volume| {
            !taken.iter().any(|it| matches!(it, Supply::Existing(other) if std::ptr::eq(*other, volume)))
        };
        if let Some(reserved) = self.reserved.iter().find(|volume| is_left(volume)) {
            return reaches(reserved, labels).then_some(reserved);
        }
        let first_in = |numbers: &[usize]| {
            numbers.iter().copied().find(|number| is_left(self.free[*number]) && reaches(self.free[*number], labels))
        };
        self.free_by_node.candidates(labels).filter_map(first_in).min().map(|number| self.free[number])
    }

    fn check_provisioning(&self, labels: &Labels) -> Result<(), Lack> {
        let (provisioner, allowed) = (self.class.provisioner, &self.class.allowed_topologies);
        let is_met = |term: &Topology| {
            let rules = &term.match_label_expressions;
            !rules.is_empty() && rules.iter().all(|rule| labels.at(rule.key).is_some_and(|it| rule.values.contains(it)))
        };
        let has_room = |(pools, lookup): &(Vec<LabelSelector>, Lookup)| {
            lookup.candidates(labels).flatten().any(|number| pools[*number].matches(labels))
        };
        if provisioner.is_empty() || provisioner == "kubernetes.io/no-provisioner" {
            Err(Lack::NoProvisioner)
        } else if !allowed.is_empty() && !allowed.iter().any(is_met) {
            Err(Lack::Topology)
        } else if !self.pools.as_ref().is_none_or(has_room) {
            Err(Lack::Capacity)
        } else {
            Ok(())
        }
    }

    /// Completes "claim NAME …".
    pub fn describe(&self, lack: Lack) -> String {
        let (class, size) = (&self.class.metadata.name, Resource::from("storage").rounded_up(self.size));
        match lack {
            Lack::SelectedElsewhere => format!("is being provisioned for {}", self.selected_node.unwrap_or_default()),
            Lack::NoProvisioner => format!("finds no free {size} volume of class {class}, which provisions none"),
            Lack::Topology => format!("is of class {class}, whose allowedTopologies leave the node out"),
            Lack::Capacity => format!("needs {size}, more than class {class} has left there"),
        }
    }
}

fn is_of_its_sort(volume: &Volume, claim: &Claim) -> bool {
    let mode = |mode: Text| if mode.is_empty() { "Filesystem" } else { mode.as_str() };
    !volume.metadata.is_deleting()
        && mode(volume.spec.volume_mode) == mode(claim.spec.volume_mode)
        && volume.spec.volume_attributes_class_name == claim.spec.volume_attributes_class_name
}

fn is_reserved_for(volume: &Volume, claim: &Claim) -> bool {
    volume.spec.claim_ref.as_ref().is_some_and(|named| {
        (&*named.namespace, &*named.name) == claim.metadata.place()
            && (named.uid.is_empty() || named.uid == claim.metadata.uid)
    })
}

fn is_on_offer_to(volume: &Volume, claim: &Claim) -> bool {
    volume.spec.claim_ref.is_none()
        && volume.status.phase == "Available"
        && claim.spec.access_modes.iter().all(|mode| volume.spec.access_modes.contains(mode))
        && claim.spec.selector.as_ref().is_none_or(|selector| selector.matches(&volume.metadata.labels))
}

fn pools_for(turn: Turn<'_>, class: &StorageClass, size: Option<Units>) -> Option<(Vec<LabelSelector>, Lookup)> {
    let (cluster, size) = (turn.index.cluster, size?);
    cluster.get(&CSI_DRIVER, "", &class.provisioner).filter(|driver| driver.spec.storage_capacity)?;
    let (mut pools, mut lookup) = (Vec::new(), Lookup::default());
    for pool in cluster.all(&CSI_CAPACITY).filter(|pool| *pool.storage_class_name == *class.metadata.name) {
        let largest = pool.maximum_volume_size.or(pool.capacity).and_then(|largest| largest.amount().ok());
        if let Some(topology) = pool.node_topology.as_ref().filter(|_| largest.is_some_and(|it| it.ceil() >= size)) {
            lookup.file(pools.len(), anchors_of(topology));
            pools.push(topology.clone());
        }
    }
    Some((pools, lookup))
}
