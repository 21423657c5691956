//! Holds back a cut that would make its workload worse, or no better.

use super::Deschedule;
use super::cooldown::Rests;
use super::cut::Cut;
use super::fleet::Reselection;
use super::prediction::Prediction;
use crate::model::Time;
use crate::model::words::some_of;
use crate::plan::reasons;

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
    ) -> Option<(Restraint, String)> {
        let evictions = &cut.binding.spec.graceful_eviction_tasks;
        if !evictions.is_empty() {
            let from = some_of(evictions.iter().map(|task| task.from_cluster), 3);
            return Some((Restraint::Evicting, format!("a cut could end the graceful eviction from {from} early")));
        }
        if let Some(cause) = reselection
            && !self.rules.allow_reselect
            && cut.keepers().next().is_some()
        {
            let harm = "a cut may move the whole workload and delete its ready pods";
            return Some((Restraint::MayMoveWhole, format!("{harm}: {cause} (--allow-reselect accepts that risk)")));
        }
        if let Some(end) = self.rests.end_of(cut.binding, self.now) {
            return Some((Restraint::Cooldown, format!("it rests from its last cut until {end}")));
        }
        match prediction?.division().filter(|_| self.rules.fit)? {
            division if division.helps() => None,
            division if division.unplaced > 0 => Some((Restraint::NoRoom, "the eligible Clusters lack room".into())),
            _ => Some((Restraint::WouldReturn, "no other member would get any".into())),
        }
    }
}
