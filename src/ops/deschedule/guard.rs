//! Holds back a cut that would make its workload worse, or no better.

use super::Deschedule;
use super::cooldown::Rests;
use super::cut::Cut;
use super::division::room_in;
use super::fleet::Reselection;
use super::prediction::{Division, Prediction};
use crate::model::Time;
use crate::model::words::some_of;
use crate::plan::{Held, Verdict, reasons};

reasons! {
    /// Why a binding that would be cut waits, in the order in which they are tried.
    pub enum Restraint {
        Evicting: Wait,
        MayMoveWhole: Wait,
        Cooldown: Wait,
        NoRoom: Wait,
        WouldReturn: Wait,
    }
}

pub struct Guard<'a> {
    pub rules: &'a Deschedule,
    pub rests: Rests,
    pub now: Time,
}

impl Guard<'_> {
    /// The first that applies, and the same in words.
    pub fn restraint(
        &self,
        cut: &Cut<'_>,
        reselection: Option<Reselection>,
        prediction: Option<&Prediction>,
    ) -> Option<(Verdict, String)> {
        let evictions = &cut.binding.spec.graceful_eviction_tasks;
        if !evictions.is_empty() {
            let from = some_of(evictions.iter().map(|task| task.from_cluster), 3);
            return Some((
                Restraint::Evicting.into(),
                format!("a cut could end the graceful eviction from {from} early"),
            ));
        }
        if let Some(risk) = risk_of(cut, reselection).filter(|_| !self.rules.allow_reselect) {
            return Some((Restraint::MayMoveWhole.into(), format!("{risk} (--allow-reselect accepts that risk)")));
        }
        if let Some(end) = self.rests.end_of(cut.binding, self.now) {
            return Some((Restraint::Cooldown.into(), format!("it rests from its last cut until {end}")));
        }
        match prediction.filter(|_| self.rules.fit)? {
            Prediction::Unknown(_) => None,
            Prediction::Unreadable(why) => Some((Held::Unreadable.into(), why.clone())),
            Prediction::Known(division) if division.helps() => None,
            Prediction::Known(division) if division.unplaced > 0 => {
                Some((Restraint::NoRoom.into(), shortage(division)))
            }
            Prediction::Known(_) => Some((Restraint::WouldReturn.into(), "no other member would get any".to_owned())),
        }
    }
}

/// In words. There is none where no member keeps a share, and so none has pods to lose.
pub fn risk_of(cut: &Cut<'_>, reselection: Option<Reselection>) -> Option<String> {
    let cause = reselection.filter(|_| cut.keepers().next().is_some())?;
    Some(format!("a cut may move the whole workload and delete its ready pods: {cause}"))
}

fn shortage(division: &Division) -> String {
    match room_in(&division.clusters) {
        _ if division.clusters.is_empty() => "no Cluster is eligible".to_owned(),
        room if room < division.unplaced => format!("the eligible Clusters have room for only {room}"),
        _ => "fewer Clusters are eligible than minGroups asks for".to_owned(),
    }
}
