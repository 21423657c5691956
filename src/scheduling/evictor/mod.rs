//! The one gate through which every eviction goes. A pass offers a pod and says which landing would help, and gets the
//! decision. Each eviction is charged to the forecast, the pace, its budget and the limits before the next is judged.

mod census;
pub mod cooldown;
mod forecast;
mod guard;
mod landing;
mod offer;
mod pace;
mod protection;
mod reason;
mod rules;
mod setback;

use std::sync::Arc;

use self::census::Census;
use self::cooldown::Memory;
use self::forecast::{Forecast, Move};
use self::guard::Checked;
pub use self::landing::{Helps, Landing};
pub use self::offer::{Findings, Offer, Receipt, Reservations};
use self::pace::Pace;
pub use self::pace::Share;
pub use self::protection::Protection;
pub use self::reason::{Stay, remedy};
pub use self::rules::{Guard, Rules};
use super::Coverage;
use super::budgets::{self, Ledger};
use super::index::Index;
use crate::model::budget::Budget;
use crate::model::pod::{POD, Pod};
use crate::model::{Text, Time};
use crate::plan::{Action, Decision, Planner, Role, Snapshot, Verdict};

pub struct Evictor<'a> {
    rules: &'a Rules,
    coverage: Coverage,
    census: Census<'a>,
    memory: Memory,
    /// Only where landings are checked.
    forecast: Option<Forecast<'a>>,
    pace: Option<Pace>,
    budgets: Ledger,
}

impl<'a> Evictor<'a> {
    /// `earlier` are the receipts of the earlier rounds' evictions.
    pub fn new(rules: &'a Rules, snapshot: &'a Snapshot, earlier: &[&Receipt], planner: &mut Planner<'_>) -> Self {
        let cluster = snapshot.cluster();
        let mut evictor = Self {
            rules,
            coverage: Coverage::new(cluster),
            census: Census::new(cluster),
            memory: Memory::new(cluster),
            forecast: None,
            pace: rules.max_unavailable.map(|most| Pace::new(most, planner.now)),
            budgets: Ledger::default(),
        };
        planner.warnings.extend(rules.warnings(snapshot, planner.scope));
        earlier.iter().for_each(|receipt| evictor.recall(receipt));
        if let Some(guard) = rules.guard_on(cluster) {
            let made = earlier.iter().filter(|receipt| receipt.stands(cluster, planner.earlier));
            let moves: Vec<&Move> = made.filter_map(|receipt| receipt.moved.as_ref()).collect();
            let forecast = Forecast::new(snapshot, &guard.profiles, &moves, &mut evictor.census);
            planner.warnings.extend(forecast.flaws());
            evictor.forecast = Some(forecast);
        }
        evictor
    }

    fn recall(&mut self, receipt: &Receipt) {
        self.memory.forget(receipt.group);
        if let Some((budget, allowance)) = receipt.budget.clone() {
            self.budgets.recall(budget, allowance);
        }
        if let Some((pace, charge)) = self.pace.as_mut().zip(receipt.pace) {
            pace.recall(&receipt.pod, charge);
        }
    }

    pub fn checks_landings(&self) -> bool {
        self.forecast.is_some()
    }

    /// The node on which a pod, or its replacement, is live once the evictions so far have been made.
    pub fn node_of(&self, pod: &Pod) -> Option<Text> {
        self.forecast.as_ref()?.node_of(pod)
    }

    /// The cluster once the evictions so far have been made. `None` where landings are not checked.
    pub fn prediction(&self) -> Option<&Index<'a>> {
        self.forecast.as_ref().map(Forecast::index)
    }

    /// The pods that have left their nodes in that cluster, each with the node of its replacement.
    pub fn moves(&self) -> &[(Arc<Pod>, Option<Text>)] {
        self.forecast.as_ref().map_or(&[], Forecast::moves)
    }

    /// For a pod that is not offered.
    pub fn findings_on(&self, pod: &Pod) -> Findings {
        Findings::under(&self.coverage.of(pod))
    }

    /// The decision comes without facts and groups, which are the pass's to add.
    pub fn offer(&mut self, offer: &Offer<'_>, planner: &mut Planner<'_>) -> (Decision, Findings) {
        let (pod, subject) = (offer.pod, POD.handle(offer.pod));
        let covering = self.coverage.of(pod);
        let (binding, mut findings) = (self.binding(&covering, pod), Findings::under(&covering));
        let stay = self
            .check_pod(offer, &mut findings, planner.now)
            .and_then(|()| self.check_quantity(offer, covering.is_empty(), &mut findings, planner));
        let objection = match stay {
            Err((stay, why)) => Some((Verdict::from(stay), why)),
            Ok(()) if offer.reservations.is_leaving => {
                planner.spend(&offer.reservations.limits);
                findings.is_counted = true;
                Some((Stay::Protected.into(), "it is terminating already".to_owned()))
            }
            Ok(()) => self.budgets.objection(binding).map(|(block, why)| (block.into(), why)),
        };
        if let Some((verdict, why)) = objection {
            return (Decision::new(subject, verdict, format!("{}, but {why}", offer.why)), findings);
        }
        let landing = findings.landing.as_deref();
        let eviction = Action::evict(&subject)
            .with_role(self.role_of(pod, landing))
            .with_grace_period(self.rules.grace_period_seconds)
            .limited_by(offer.reservations.limits.iter().copied());
        let actions = vec![eviction];
        if let Err(hold) = planner.admit(&subject, &actions) {
            return (hold.decision(subject, offer.why), findings);
        }
        let message = match self.forecast_for(pod) {
            Some(_) => format!("{}, and {}", offer.why, landing::outlook(landing)),
            None => offer.why.to_owned(),
        };
        let receipt = self.charge(offer, binding, landing.and_then(|landing| landing.node), planner);
        (findings.receipt, findings.is_counted) = (Some(receipt.into()), true);
        (Decision::new(subject, offer.reason, message).with_actions(actions), findings)
    }

    /// Tries whether all these pods could move, one after the other, and undoes that. It spends no budget, and minds
    /// neither pace nor limits. Returns the first that could not, and why.
    pub fn rehearse<'o>(&mut self, offers: &[Offer<'o>], now: Time) -> Option<(&'o Arc<Pod>, String)> {
        let savepoint = self.forecast.as_ref()?.savepoint();
        let obstacle = offers.iter().find_map(|offer| Some((offer.pod, self.try_move(offer, now).err()?)));
        self.forecast.as_mut()?.return_to(savepoint);
        obstacle
    }

    fn try_move(&mut self, offer: &Offer<'_>, now: Time) -> Result<(), String> {
        let (covering, mut findings) = (self.coverage.of(offer.pod), Findings::default());
        self.check_pod(offer, &mut findings, now).map_err(|(_, why)| why)?;
        if let Some((_, why)) = self.budgets.objection(self.binding(&covering, offer.pod)) {
            return Err(why);
        }
        if let Some(forecast) = self.forecast_for(offer.pod) {
            forecast.shift(offer.pod, findings.landing.and_then(|landing| landing.node));
        }
        Ok(())
    }

    /// Those of a pod's budgets that have a say.
    fn binding<'b>(&self, covering: &'b [Arc<Budget>], pod: &Pod) -> &'b [Arc<Budget>] {
        if self.rules.has_exemptions && budgets::are_bypassed(covering, pod) { &[] } else { covering }
    }

    /// `None` where its eviction is no bet on a landing.
    fn forecast_for(&mut self, pod: &Pod) -> Option<&mut Forecast<'a>> {
        self.forecast.as_mut().filter(|_| !self.rules.needs_no_landing(pod))
    }

    /// A prediction holds for replacements that reach the scheduler in the plan's order.
    fn role_of(&mut self, pod: &Pod, landing: Option<&Landing>) -> Role {
        let Some(forecast) = self.forecast_for(pod) else { return Role::Independent };
        if landing.is_some_and(|landing| forecast.counts_on_others(pod, landing)) {
            Role::Dependent
        } else {
            Role::InTurn
        }
    }

    /// The checks of whether this pod should go at all.
    fn check_pod(&mut self, offer: &Offer<'_>, findings: &mut Findings, now: Time) -> Checked {
        let (pod, own) = (offer.pod, &offer.reservations);
        if let Some(why) = own.protection.clone().or_else(|| self.rules.protection.of(pod, self.checks_landings())) {
            return Err((Stay::Protected, why));
        }
        let rest = self.rules.cooldown.zip(self.memory.last_eviction(offer.group));
        if let Some(until) = rest.map(|(cooldown, last)| last.plus(cooldown)).filter(|until| now < *until) {
            return Err((Stay::Cooldown, format!("its group had an eviction lately and rests until {until}")));
        }
        if let Some(why) = &own.no_room {
            return Err((Stay::NoRoom, why.clone()));
        }
        if let Some((guard, forecast)) = self.rules.guard.as_ref().zip(self.forecast.as_mut())
            && !self.rules.needs_no_landing(pod)
            && !own.is_leaving
        {
            if pod.is_available(offer.min_ready_seconds, now) {
                guard::check_timing(guard, &mut self.census, pod)?;
            }
            guard::check_landing(guard, forecast, pod, offer.helps, &mut findings.landing)?;
        }
        own.node_in_use.clone().map_or(Ok(()), |why| Err((Stay::NodeNotEmptied, why)))
    }

    /// The checks of whether one more pod may go, short of budgets.
    fn check_quantity(
        &mut self,
        offer: &Offer<'_>,
        is_paced: bool,
        findings: &mut Findings,
        planner: &Planner<'_>,
    ) -> Checked {
        if is_paced
            && !self.rules.needs_no_landing(offer.pod)
            && !offer.reservations.is_leaving
            && let Some(pace) = &mut self.pace
            && let Some(why) = pace.objection(&mut self.census, offer.pod, offer.min_ready_seconds)
        {
            return Err((Stay::Pace, why));
        }
        let Some(limit) = offer.reservations.limits.iter().find(|limit| planner.left(**limit) == 0) else {
            return Ok(());
        };
        findings.limit = Some(limit.name);
        Err((Stay::EvictionLimit, format!("{} allows no more than {}", limit.name, limit.most)))
    }

    fn charge(
        &mut self,
        offer: &Offer<'_>,
        binding: &[Arc<Budget>],
        landing: Option<Text>,
        planner: &mut Planner<'_>,
    ) -> Receipt {
        let (pod, subject) = (offer.pod, POD.handle(offer.pod));
        self.budgets.charge(binding);
        let budget = binding.first().map(|budget| (budget.metadata.path(), self.budgets.allowance(budget)));
        let (mut pace, mut moved) = (None, None);
        if !self.rules.needs_no_landing(pod) {
            pace = self.pace.as_mut().and_then(|pace| pace.charge(&mut self.census, pod, offer.min_ready_seconds));
            moved = self.forecast.as_mut().map(|forecast| forecast.evict(pod, landing, &mut self.census));
        }
        if pod.metadata.controller().is_none() && !pod.has_ended() {
            planner.warn(format!("{subject} has no controller, so nothing will replace it"));
        }
        if let Some(why) = protection::misspelt_opt_out(pod) {
            planner.warn(format!("{subject} {why}"));
        }
        if let Some(charge) = pace.filter(|charge| charge.is_last) {
            planner.warn(format!("{subject} is the only available pod of {}, which goes down for a while", charge.of));
        }
        Receipt { pod: pod.clone(), group: offer.group, budget, pace, moved }
    }
}
