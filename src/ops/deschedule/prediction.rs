//! Where karmada-scheduler would put the replicas that a cut releases.

use std::collections::{BTreeSet, HashMap};

use serde::{Serialize, Serializer};

use super::binding::Binding;
use super::cluster::MemberCluster;
use super::cut::Cut;
use super::division::{self, Portion, Tie};
use super::fleet::{Choices, Eligible};
use super::placement::Strategy;
use super::room;
use crate::model::estimate::ReplicaRequirements;
use crate::model::{Shared, Text};
use crate::plan::Snapshot;

pub enum Prediction {
    /// With the reason.
    Unknown(&'static str),
    /// A quantity is none, and which.
    Unreadable(String),
    Known(Division),
}

#[derive(Serialize)]
pub struct Division {
    /// The eligible ones, by name.
    pub clusters: Vec<Portion>,
    /// All of the need, or none of it.
    pub unplaced: i64,
    /// How many go to members that the cut lowers.
    #[serde(skip)]
    pub returning: i64,
}

impl Prediction {
    pub fn division(&self) -> Option<&Division> {
        match self {
            Self::Unknown(_) | Self::Unreadable(_) => None,
            Self::Known(division) => Some(division),
        }
    }
}

impl Serialize for Prediction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Known(division) => division.serialize(serializer),
            Self::Unknown(_) | Self::Unreadable(_) => serializer.collect_map([("unknown", true)]),
        }
    }
}

impl Division {
    pub fn placed(&self) -> i64 {
        self.clusters.iter().map(|portion| portion.gets).sum()
    }

    /// Whether some replica goes to a member that the cut does not lower.
    pub fn helps(&self) -> bool {
        self.placed() > self.returning
    }
}

pub struct Predictor<'a> {
    snapshot: &'a Snapshot,
    /// By Cluster and requirements. Bindings do not use up each other's room.
    rooms: HashMap<(Text, Option<Shared<ReplicaRequirements>>), i64>,
    pub warnings: BTreeSet<String>,
}

impl<'a> Predictor<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, rooms: HashMap::new(), warnings: BTreeSet::new() }
    }

    /// For a cut after which the scheduler keeps the members that have a share.
    pub fn predict(&mut self, cut: &Cut<'_>, choices: &Choices<'_>) -> Prediction {
        let strategy = match strategy_for(cut, choices) {
            Ok(strategy) => strategy,
            Err(why) => return Prediction::Unknown(why),
        };
        let fewest = choices.placement.spread_constraints.iter().map(|spread| spread.min_groups).max().unwrap_or(0);
        let mut first = None;
        for eligible in &choices.terms {
            let clusters = match self.portions(cut, eligible) {
                Ok(clusters) => clusters,
                Err(why) => return Prediction::Unreadable(why),
            };
            if division::room_in(&clusters) >= cut.need() && clusters.len() as i64 >= fewest {
                return divided(clusters, strategy, cut);
            }
            first.get_or_insert(clusters);
        }
        Prediction::Known(Division { clusters: first.unwrap_or_default(), unplaced: cut.need(), returning: 0 })
    }

    fn portions(&mut self, cut: &Cut<'_>, eligible: &Eligible<'_>) -> Result<Vec<Portion>, String> {
        let portion = |cluster: &&MemberCluster| {
            let name = cluster.name();
            Ok(Portion { name, room: self.room(cluster, cut.binding)?, gets: 0, share: cut.share_of(name) })
        };
        eligible.clusters.iter().map(portion).collect()
    }

    fn room(&mut self, cluster: &MemberCluster, binding: &Binding) -> Result<i64, String> {
        let (name, requirements) = (cluster.name(), &binding.spec.replica_requirements);
        if let Some(known) = self.rooms.get(&(name, requirements.clone())) {
            return Ok(*known);
        }
        let own = room::of(cluster, requirements.as_deref()).map_err(|error| {
            let why = format!("the room in {name} cannot be told: {error:#}");
            self.warnings.insert(why.clone());
            why
        })?;
        let room = self.estimated_room(name, binding).map_or(own, |estimated| estimated.min(own));
        self.rooms.insert((name, requirements.clone()), room);
        Ok(room)
    }

    fn estimated_room(&mut self, member: Text, binding: &Binding) -> Option<i64> {
        if !self.snapshot.estimators.has_one(member) {
            return None;
        }
        let answer = binding.room_estimation().answer(self.snapshot, member);
        if let Err(why) = &answer {
            self.warnings.insert(format!("the room in {member} is judged by its Cluster's status alone: {why}"));
        }
        answer.ok()
    }
}

fn divided(mut clusters: Vec<Portion>, strategy: Strategy, cut: &Cut<'_>) -> Prediction {
    let chosen = match strategy {
        Strategy::Weighted => Some(clusters.as_mut_slice()),
        Strategy::Aggregated => division::fewest_with_room(&mut clusters, cut.need()),
    };
    let Some(chosen) = chosen else { return Prediction::Unknown("chance decides among Clusters with equal room") };
    division::divide(chosen, cut.need(), Tie::of_workload(&cut.binding.spec.resource.uid));
    clusters.sort_by_key(|portion| portion.name);
    let returning = clusters.iter().filter(|it| cut.lowered.contains(&it.name)).map(|it| it.gets).sum();
    Prediction::Known(Division { clusters, unplaced: 0, returning })
}

/// Or else why the scheduler's choice cannot be told.
fn strategy_for(cut: &Cut<'_>, choices: &Choices<'_>) -> Result<Strategy, &'static str> {
    let spec = &cut.binding.spec;
    if cut.need() <= 0 {
        Err("the shares would still cover spec.replicas")
    } else if spec.workload_affinity_groups.is_some() {
        Err("it depends on other workloads, by workloadAffinityGroups")
    } else if !matches!(spec.scheduler_name.as_str(), "" | "default-scheduler") {
        Err("another scheduler places this binding")
    } else {
        choices.placement.strategy().ok_or("spec.placement does not divide replicas by free capacity")
    }
}
