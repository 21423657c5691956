//! The Clusters that a binding may go to, and whether karmada-scheduler might choose among them afresh.

use std::fmt;
use std::sync::Arc;

use super::binding::Binding;
use super::cluster::{CLUSTER, MemberCluster};
use super::cut::Cut;
use super::placement::{Placement, Term};
use crate::model::{Shared, Text};
use crate::plan::{Query, Snapshot};

pub struct Fleet {
    /// By name.
    clusters: Vec<Arc<MemberCluster>>,
    may_lack_placements: bool,
}

/// One binding's choices.
pub struct Choices<'a> {
    pub placement: Shared<Placement>,
    /// In the order in which they are tried.
    pub terms: Vec<Eligible<'a>>,
    all: &'a [Arc<MemberCluster>],
}

pub struct Eligible<'a> {
    term: Term,
    /// By name.
    pub clusters: Vec<&'a MemberCluster>,
}

/// Why the scheduler may drop a member, whose ready pods are then deleted all at once.
#[derive(Clone, Copy)]
pub enum Reselection {
    Requested,
    Overflow,
    UncheckedTerms,
    UncheckedSpread,
    Ineligible { member: Text, term: Text, objection: &'static str },
    FewerGroups { most: i64, eligible: usize },
    OtherSpread,
}

impl Fleet {
    pub fn new(snapshot: &Snapshot) -> Self {
        // Snapshots that were saved without Clusters have no `spec.placement` either. Where they are forbidden,
        // Karmada has set that field, so the stand-in is never needed.
        let may_lack_placements = snapshot.lacks(&Query::all(&CLUSTER));
        Self { clusters: snapshot.cluster().all(&CLUSTER).collect(), may_lack_placements }
    }

    pub fn is_empty(&self) -> bool {
        self.clusters.is_empty()
    }

    pub fn choices(&self, binding: &Binding) -> Choices<'_> {
        let placement = match &binding.spec.placement {
            Some(placement) => placement.clone(),
            None if self.may_lack_placements => binding.applied_placement().unwrap_or_default().into(),
            None => Shared::default(),
        };
        let eligible = |term: &Term| {
            let clusters =
                self.clusters.iter().filter(|cluster| cluster.objection(binding, &placement, term).is_none());
            Eligible { term: term.clone(), clusters: clusters.map(Arc::as_ref).collect() }
        };
        let terms =
            placement.terms_from(binding.status.scheduler_observing_affinity_name).iter().map(eligible).collect();
        Choices { placement, terms, all: &self.clusters }
    }
}

impl Choices<'_> {
    pub fn reselection(&self, cut: &Cut<'_>) -> Option<Reselection> {
        let (requested, scheduled) = (cut.binding.spec.reschedule_triggered_at, cut.binding.status.last_scheduled_time);
        if scheduled.is_some() && requested > scheduled {
            Some(Reselection::Requested)
        } else if self.terms.iter().any(|eligible| !eligible.term.overflow_affinities.is_empty()) {
            Some(Reselection::Overflow)
        } else if !self.all.is_empty() {
            self.terms.iter().find_map(|eligible| self.reselection_among(eligible, cut))
        } else if self.terms.len() > 1 {
            Some(Reselection::UncheckedTerms)
        } else {
            (!self.placement.spread_constraints.is_empty()).then_some(Reselection::UncheckedSpread)
        }
    }

    fn reselection_among(&self, Eligible { term, clusters }: &Eligible<'_>, cut: &Cut<'_>) -> Option<Reselection> {
        for member in cut.keepers() {
            let objection = match self.all.iter().find(|cluster| *cluster.metadata.name == *member) {
                Some(cluster) => cluster.objection(cut.binding, &self.placement, term),
                None => Some("has no Cluster"),
            };
            if let Some(objection) = objection {
                return Some(Reselection::Ineligible { member, term: term.affinity_name, objection });
            }
        }
        self.placement.spread_constraints.iter().find_map(|spread| {
            if spread.spread_by_field != "cluster" {
                return Some(Reselection::OtherSpread);
            }
            let (most, eligible) = (spread.max_groups, clusters.len());
            (most < eligible as i64).then_some(Reselection::FewerGroups { most, eligible })
        })
    }
}

impl fmt::Display for Reselection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unchecked = "which cannot be checked without `list clusters`";
        match self {
            Self::Requested => write!(f, "a reschedule was requested and is still due"),
            Self::Overflow => write!(f, "its placement has overflowAffinities"),
            Self::UncheckedTerms => write!(f, "its placement has further clusterAffinities, {unchecked}"),
            Self::UncheckedSpread => write!(f, "its placement has spreadConstraints, {unchecked}"),
            Self::Ineligible { member, term, objection } if term.is_empty() => write!(f, "{member} {objection}"),
            Self::Ineligible { member, term, objection } => {
                write!(f, "under the affinity {term}, {member} {objection}")
            }
            Self::FewerGroups { most, eligible } => {
                write!(f, "its spreadConstraints have maxGroups {most}, and {eligible} Clusters are eligible")
            }
            Self::OtherSpread => write!(f, "its spreadConstraints group Clusters by a field or a label"),
        }
    }
}
