//! From a binding to its decision.

use std::sync::Arc;

use serde_json::json;

use super::Deschedule;
use super::binding::{BINDING, Binding};
use super::cluster::CLUSTER;
use super::cooldown::Rests;
use super::cut::Cut;
use super::fleet::Fleet;
use super::guard::{self, Guard};
use super::member::Members;
use super::prediction::{Prediction, Predictor};
use super::state::State;
use super::view::{self, Findings};
use crate::model::Time;
use crate::model::event::{EVENT, warning_of_expiry};
use crate::plan::{Action, Decision, Listing, Outcome, Planner, Query, Reason, Snapshot};

pub struct Judge<'a> {
    snapshot: &'a Snapshot,
    members: Members<'a>,
    fleet: Fleet,
    predictor: Predictor<'a>,
    guard: Guard<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(rules: &'a Deschedule, snapshot: &'a Snapshot, now: Time) -> Self {
        let rests = rules.cooldown.map(|cooldown| Rests::new(snapshot.cluster(), cooldown)).unwrap_or_default();
        Self {
            snapshot,
            members: Members::new(snapshot, rules.threshold, now),
            fleet: Fleet::new(snapshot),
            predictor: Predictor::new(snapshot),
            guard: Guard { rules, rests, now },
        }
    }

    pub fn decide(&mut self, binding: &Arc<Binding>) -> Decision {
        if let Some(exemption) = binding.exemption() {
            return view::exempt(binding, exemption);
        }
        let (subject, clusters) = (BINDING.handle(binding), self.members.judge(binding));
        let states = clusters.iter().map(|member| member.state);
        let state = states.min_by_key(|state| (state.outcome(), *state)).unwrap_or(State::NoneUnschedulable);
        let Some(cut) = Cut::of(binding, &clusters) else {
            let message = view::message(state, &clusters, None);
            return Decision::new(subject, state, message).with_facts(Findings { clusters, ..Findings::default() });
        };

        let choices = self.fleet.choices(binding);
        let reselection = choices.reselection(&cut);
        let prediction = (!self.fleet.is_empty()).then(|| match reselection {
            Some(_) => Prediction::Unknown("the scheduler may choose its members afresh"),
            None => self.predictor.predict(&cut, &choices),
        });
        let wanted = view::message(state, &clusters, prediction.as_ref());
        let decision = match self.guard.restraint(&cut, reselection, prediction.as_ref()) {
            Some((restraint, why)) => Decision::new(subject, restraint, format!("{wanted}, but {why}")),
            None => {
                let patch = Action::patch(&subject, json!({"spec": {"clusters": cut.shares}}));
                let risk = guard::risk_of(&cut, reselection).map(|risk| format!(", and {risk}")).unwrap_or_default();
                Decision::new(subject, state, wanted + &risk).with_actions(vec![patch])
            }
        };
        decision.with_facts(Findings { clusters, prediction: prediction.map(Box::new), reselection, unplaced: None })
    }

    /// Says what the plan's decisions do not.
    pub fn conclude(self, planner: &mut Planner<'_>) {
        let rules = self.guard.rules;
        planner.warnings.extend(self.lack_of_clusters());
        planner.warnings.extend(warning_of_expiry(rules.cooldown, "cuts"));
        if self.snapshot.is_forbidden(&planner.scope.list(&EVENT)) {
            planner.warn("`list events` is forbidden, so --cooldown holds nothing back here");
        }
        planner.warnings.extend(self.predictor.warnings);
        planner.misses.extend(self.members.misses());
        let cuts = planner.decisions.iter().filter(|decision| decision.outcome() == Outcome::Act);
        if cuts.filter_map(|cut| cut.facts::<Findings>()?.division()).any(|division| !division.helps()) {
            planner.advice = Some("Some cuts are unlikely to help: --fit holds those back.".to_owned());
        }
    }

    fn lack_of_clusters(&self) -> Option<String> {
        let idle = if self.guard.rules.fit { " and --fit holds nothing back" } else { "" };
        let cause = match self.snapshot.answer(&Query::all(&CLUSTER)) {
            _ if !self.fleet.is_empty() => return None,
            Some(Listing::Forbidden) => {
                "`list clusters` is forbidden (`kubectl sched manifests` prints a role that has it)"
            }
            _ if self.guard.rules.fit => "no Clusters were found",
            _ => return None,
        };
        Some(format!("{cause}, so there is no prediction{idle}"))
    }
}
