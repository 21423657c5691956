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
    has_clusters: bool,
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
    Ineligible { member: Text, term: Text },
    Spread,
}

impl Fleet {
    pub fn new(snapshot: &Snapshot) -> Self {
        // Snapshots that were saved without Clusters have no `spec.placement` either.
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
            let clusters = self.clusters.iter().filter(|cluster| cluster.is_eligible(binding, &placement, term));
            Eligible { term: term.clone(), clusters: clusters.map(Arc::as_ref).collect() }
        };
        let terms =
            placement.terms_from(binding.status.scheduler_observing_affinity_name).iter().map(eligible).collect();
        Choices { placement, terms, has_clusters: !self.is_empty() }
    }
}

impl Choices<'_> {
    pub fn reselection(&self, cut: &Cut<'_>) -> Option<Reselection> {
        let (requested, scheduled) = (cut.binding.spec.reschedule_triggered_at, cut.binding.status.last_scheduled_time);
        if scheduled.is_some() && requested > scheduled {
            Some(Reselection::Requested)
        } else if self.terms.iter().any(|eligible| !eligible.term.overflow_affinities.is_empty()) {
            Some(Reselection::Overflow)
        } else if self.has_clusters {
            self.terms.iter().find_map(|eligible| self.reselection_among(eligible, cut))
        } else if self.terms.len() > 1 {
            Some(Reselection::UncheckedTerms)
        } else {
            (!self.placement.spread_constraints.is_empty()).then_some(Reselection::UncheckedSpread)
        }
    }

    fn reselection_among(&self, Eligible { term, clusters }: &Eligible<'_>, cut: &Cut<'_>) -> Option<Reselection> {
        let is_eligible = |member: &Text| clusters.iter().any(|cluster| *cluster.metadata.name == **member);
        if let Some(member) = cut.keepers().find(|member| !is_eligible(member)) {
            return Some(Reselection::Ineligible { member, term: term.affinity_name });
        }
        let mut constraints = self.placement.spread_constraints.iter();
        let takes_all = constraints.all(|it| it.spread_by_field == "cluster" && it.max_groups >= clusters.len() as i64);
        (!takes_all).then_some(Reselection::Spread)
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
            Self::Ineligible { member, term } if term.is_empty() => write!(f, "{member} is no longer eligible"),
            Self::Ineligible { member, term } => write!(f, "{member} is not eligible under the affinity {term}"),
            Self::Spread => write!(f, "its spreadConstraints may leave an eligible Cluster out"),
        }
    }
}
