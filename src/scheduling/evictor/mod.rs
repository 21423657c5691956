//! The one gate through which every eviction goes. A pass offers a pod and says which landing would help, and gets the
//! decision. Each eviction is charged to the forecast, the pace, its budget and the limits before the next is judged.

mod census;
pub mod cooldown;
mod forecast;
mod guard;
mod landing;
mod pace;
mod protection;
mod reason;
mod rules;
mod setback;

use std::sync::Arc;

use serde::Serialize;

use self::census::Census;
use self::cooldown::Memory;
use self::forecast::{Forecast, Move};
pub use self::landing::{Helps, Landing};
use self::pace::Pace;
pub use self::pace::Share;
pub use self::protection::Protection;
pub use self::reason::{Stay, remedy};
pub use self::rules::{Guard, Rules};
use super::budgets::{self, Ledger};
use crate::model::Text;
use crate::model::budget::Budget;
use crate::model::pod::{POD, Pod};
use crate::plan::{Action, Cluster, Decision, Group, Planner, Role, Snapshot, Verdict};

/// A pod that a pass wants gone.
pub struct Offer<'o> {
    pub pod: &'o Arc<Pod>,
    /// The reason of its eviction.
    pub reason: Verdict,
    /// The first half of the decision's message.
    pub why: &'o str,
    /// What rests under a cooldown.
    pub group: Group,
    pub min_ready_seconds: i64,
    /// Why it has nowhere to go by the pass's own rules, if so.
    pub no_room: Option<String>,
    pub helps: Helps<'o>,
}

/// The evictor's part of a decision's facts.
#[derive(Default, Serialize)]
pub struct Findings {
    pub budgets: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Box<Landing>>,
    /// Of an eviction.
    #[serde(skip)]
    pub receipt: Option<Box<Receipt>>,
}

/// What a later round must know of an eviction, since the cluster may not show all its effects yet.
pub struct Receipt {
    pod: Arc<Pod>,
    group: Group,
    /// The budget's path, and what it allows the whole pass.
    budget: Option<(String, i64)>,
    pace: Option<pace::Charge>,
    moved: Option<Move>,
}

pub struct Evictor<'a> {
    rules: &'a Rules,
    cluster: Cluster<'a>,
    census: Census<'a>,
    memory: Memory,
    /// Only where landings are checked.
    forecast: Option<Forecast<'a>>,
    pace: Option<Pace>,
    budgets: Ledger,
}

impl Findings {
    /// For a pod that is not offered.
    pub fn on(cluster: Cluster<'_>, pod: &Pod) -> Self {
        Self::under(&budgets::covering(cluster, pod))
    }

    fn under(covering: &[Arc<Budget>]) -> Self {
        Self { budgets: covering.iter().map(|budget| budget.metadata.name.to_string()).collect(), ..Self::default() }
    }
}

impl<'a> Evictor<'a> {
    /// `earlier` are the receipts of the earlier rounds' evictions.
    pub fn new(rules: &'a Rules, snapshot: &'a Snapshot, earlier: &[&Receipt], planner: &mut Planner<'_>) -> Self {
        let cluster = snapshot.cluster();
        let mut evictor = Self {
            rules,
            cluster,
            census: Census::new(cluster),
            memory: Memory::new(cluster),
            forecast: None,
            pace: rules.max_unavailable.map(|most| Pace::new(most, planner.now)),
            budgets: Ledger::default(),
        };
        planner.warnings.extend(rules.warnings(snapshot, planner.scope));
        earlier.iter().for_each(|receipt| evictor.recall(receipt));
        if let Some(guard) = rules.guard_on(cluster) {
            // A pod that is still there, and may be tried again, has not moved.
            let is_undone = |pod: &Pod| {
                let now = cluster.get(&POD, &pod.metadata.namespace, &pod.metadata.name);
                now.is_some_and(|now| now.is_live() && now.is(pod))
                    && !planner.earlier.settled.contains(&POD.key(&pod.metadata))
            };
            let made = earlier.iter().filter(|receipt| !is_undone(&receipt.pod));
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

    /// The decision comes without facts and groups, which are the pass's to add.
    pub fn offer(&mut self, offer: &Offer<'_>, planner: &mut Planner<'_>) -> (Decision, Findings) {
        let (subject, covering) = (POD.handle(offer.pod), budgets::covering(self.cluster, offer.pod));
        let mut findings = Findings::under(&covering);
        let stay = self.reason_to_stay(offer, covering.is_empty(), &mut findings, planner);
        let objection = match stay {
            Err((stay, why)) => Some((Verdict::from(stay), why)),
            Ok(()) => self.budgets.objection(&covering).map(|(block, why)| (block.into(), why)),
        };
        if let Some((verdict, why)) = objection {
            return (Decision::new(subject, verdict, format!("{}, but {why}", offer.why)), findings);
        }
        let landing = findings.landing.as_deref();
        let actions = vec![Action::evict(&subject).with_role(self.role_of(offer.pod, landing))];
        if let Err(hold) = planner.admit(&subject, &actions) {
            return (hold.decision(subject, offer.why), findings);
        }
        let message = match self.forecast {
            Some(_) => format!("{}, and {}", offer.why, landing::outlook(landing)),
            None => offer.why.to_owned(),
        };
        let receipt = self.charge(offer, &covering, landing.and_then(|landing| landing.node), planner);
        findings.receipt = Some(receipt.into());
        (Decision::new(subject, offer.reason, message).with_actions(actions), findings)
    }

    /// A prediction holds for replacements that reach the scheduler in the plan's order.
    fn role_of(&mut self, pod: &Pod, landing: Option<&Landing>) -> Role {
        let Some(forecast) = &mut self.forecast else { return Role::Independent };
        if landing.is_some_and(|landing| forecast.counts_on_others(pod, landing)) {
            Role::Dependent
        } else {
            Role::InTurn
        }
    }

    /// The first that applies, short of budgets and limits.
    fn reason_to_stay(
        &mut self,
        offer: &Offer<'_>,
        is_paced: bool,
        findings: &mut Findings,
        planner: &Planner<'_>,
    ) -> Result<(), (Stay, String)> {
        if let Some(why) = self.rules.protection.of(offer.pod, self.checks_landings()) {
            return Err((Stay::Protected, why));
        }
        let rest = self.rules.cooldown.zip(self.memory.last_eviction(offer.group));
        if let Some(until) = rest.map(|(cooldown, last)| last.plus(cooldown)).filter(|until| planner.now < *until) {
            return Err((Stay::Cooldown, format!("its group had an eviction lately and rests until {until}")));
        }
        if let Some(why) = &offer.no_room {
            return Err((Stay::NoRoom, why.clone()));
        }
        if let Some((guard, forecast)) = self.rules.guard.as_ref().zip(self.forecast.as_mut()) {
            guard::check(guard, forecast, &mut self.census, offer.pod, offer.helps, &mut findings.landing)?;
        }
        if is_paced
            && let Some(pace) = &mut self.pace
            && let Some(why) = pace.objection(&mut self.census, offer.pod, offer.min_ready_seconds)
        {
            return Err((Stay::Pace, why));
        }
        Ok(())
    }

    fn charge(
        &mut self,
        offer: &Offer<'_>,
        covering: &[Arc<Budget>],
        landing: Option<Text>,
        planner: &mut Planner<'_>,
    ) -> Receipt {
        let (pod, subject) = (offer.pod, POD.handle(offer.pod));
        self.budgets.charge(covering);
        let budget = covering.first().map(|budget| (budget.metadata.path(), self.budgets.allowance(budget)));
        let pace = self.pace.as_mut().and_then(|pace| pace.charge(&mut self.census, pod, offer.min_ready_seconds));
        let moved = self.forecast.as_mut().map(|forecast| forecast.evict(pod, landing, &mut self.census));
        if pod.metadata.controller().is_none() {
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
