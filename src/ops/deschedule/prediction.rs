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
            Self::Unknown(_) => None,
            Self::Known(division) => Some(division),
        }
    }
}

impl Serialize for Prediction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Known(division) => division.serialize(serializer),
            Self::Unknown(_) => serializer.collect_map([("unknown", true)]),
        }
    }
}

impl Division {
    /// Whether some replica goes to a member that the cut does not lower.
    pub fn helps(&self) -> bool {
        self.clusters.iter().map(|portion| portion.gets).sum::<i64>() > self.returning
    }
}

pub struct Predictor<'a> {
    snapshot: &'a Snapshot,
    /// By Cluster and requirements; `None` where it cannot be told. Bindings do not use up each other's room.
    rooms: HashMap<(Text, Option<Shared<ReplicaRequirements>>), Option<i64>>,
    pub warnings: BTreeSet<String>,
}

impl<'a> Predictor<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, rooms: HashMap::new(), warnings: BTreeSet::new() }
    }

    pub fn predict(&mut self, cut: &Cut<'_>, choices: &Choices<'_>) -> Prediction {
        self.divide(cut, choices).map_or_else(Prediction::Unknown, Prediction::Known)
    }

    fn divide(&mut self, cut: &Cut<'_>, choices: &Choices<'_>) -> Result<Division, &'static str> {
        let (strategy, need) = (strategy_for(cut, choices)?, cut.need());
        let fewest = choices.placement.spread_constraints.iter().map(|spread| spread.min_groups).max().unwrap_or(0);
        let mut first = None;
        for eligible in &choices.terms {
            let mut clusters = self.portions(cut, eligible).ok_or("a quantity cannot be read")?;
            if clusters.iter().map(|portion| portion.room).sum::<i64>() < need || (clusters.len() as i64) < fewest {
                first.get_or_insert(clusters);
                continue;
            }
            let chosen = match strategy {
                Strategy::Weighted => &mut clusters,
                Strategy::Aggregated => division::fewest_with_room(&mut clusters, need)
                    .ok_or("chance decides among Clusters with equal room")?,
            };
            division::divide(chosen, need, Tie::of_workload(&cut.binding.spec.resource.uid));
            clusters.sort_by_key(|portion| portion.name);
            let returning = clusters.iter().filter(|it| cut.lowered.contains(&it.name)).map(|it| it.gets).sum();
            return Ok(Division { clusters, unplaced: 0, returning });
        }
        Ok(Division { clusters: first.unwrap_or_default(), unplaced: need, returning: 0 })
    }

    fn portions(&mut self, cut: &Cut<'_>, eligible: &Eligible<'_>) -> Option<Vec<Portion>> {
        let portion = |cluster: &&MemberCluster| {
            let name = cluster.name();
            Some(Portion { name, room: self.room(cluster, cut.binding)?, gets: 0, share: cut.share_of(name) })
        };
        eligible.clusters.iter().map(portion).collect()
    }

    fn room(&mut self, cluster: &MemberCluster, binding: &Binding) -> Option<i64> {
        let (name, requirements) = (cluster.name(), &binding.spec.replica_requirements);
        if let Some(known) = self.rooms.get(&(name, requirements.clone())) {
            return *known;
        }
        let room = match room::of(cluster, requirements.as_deref()) {
            Ok(room) => Some(room.min(self.estimated_room(name, binding).unwrap_or(room))),
            Err(error) => {
                self.warnings.insert(format!("cannot tell the room in {name}: {error:#}"));
                None
            }
        };
        self.rooms.insert((name, requirements.clone()), room);
        room
    }

    fn estimated_room(&mut self, member: Text, binding: &Binding) -> Option<i64> {
        if !self.snapshot.estimators.serve(member) {
            return None;
        }
        let answer = binding.room_estimation().answer(self.snapshot, member);
        if let Err(why) = &answer {
            self.warnings.insert(format!("the room in {member} is judged by its Cluster's status alone: {why}"));
        }
        answer.ok()
    }
}

/// Or else why the scheduler's choice cannot be told.
fn strategy_for(cut: &Cut<'_>, choices: &Choices<'_>) -> Result<Strategy, &'static str> {
    let spec = &cut.binding.spec;
    if choices.reselection(cut).is_some() {
        Err("the scheduler may choose its members afresh")
    } else if cut.need() <= 0 {
        Err("the shares would still cover spec.replicas")
    } else if spec.workload_affinity_groups.is_some() {
        Err("it depends on other workloads, by workloadAffinityGroups")
    } else if !matches!(spec.scheduler_name.as_str(), "" | "default-scheduler") {
        Err("another scheduler places this binding")
    } else {
        choices.placement.strategy().ok_or("spec.placement does not divide replicas by free capacity")
    }
}
