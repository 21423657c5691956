//! Gardener's shoot scheduler: gives each new Shoot a Seed.

mod distance;
mod filters;
mod garden;
mod kinds;
mod networks;
mod reason;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

pub use self::filters::Rule;
use self::garden::{Garden, Obstacle};
use self::kinds::{NAMESPACED_PROFILE, PROFILE, PROJECT, SEED, SHOOT, Shoot};
use self::reason::ShootReason;
use self::view::Funnel;
use crate::model::config_map::CONFIG_MAP;
use crate::model::{Text, Time};
use crate::plan::{
    Access, Action, ActionResult, Decision, Event, Explanation, Outline, Pass, Planner, Query, Question, Reach, Reader,
    Reads, Scope, Snapshot, Step,
};

pub struct AssignSeed {
    /// The rule for every shoot whose purpose is not testing.
    pub strategy: Rule,
    pub garden_namespace: Text,
    pub scheduler_name: String,
    pub lists_seeds: bool,
}

impl Reader for AssignSeed {
    fn name(&self) -> &'static str {
        "assign-seed"
    }

    fn access(&self) -> Vec<Access> {
        let mut access = vec![
            // Every project's shoots use up the seeds.
            Access::list(&SHOOT).reach(Reach::Everywhere),
            Access::patch(&SHOOT, "binding"),
            Access::patch(&SHOOT, "status"),
            Access::list(&SEED),
            Access::list(&PROJECT),
            Access::list(&PROFILE),
            Access::list(&NAMESPACED_PROFILE).optional(),
            Access::events(),
        ];
        if self.strategy == Rule::MinimalDistance {
            let tables = Access::list(&CONFIG_MAP).reach(Reach::Namespace(self.garden_namespace));
            access.push(tables.depends_on("--strategy and --garden-namespace"));
        }
        access
    }

    fn reads(&self, _: &Snapshot, scope: &Scope) -> Result<Reads> {
        let mut queries = vec![
            Query::all(&SHOOT),
            Query::all(&SEED),
            Query::all(&PROJECT),
            Query::all(&PROFILE),
            scope.list(&NAMESPACED_PROFILE),
        ];
        if self.strategy == Rule::MinimalDistance {
            queries
                .push(Query::all(&CONFIG_MAP).within(self.garden_namespace).labelled(distance::REGION_CONFIG.into()));
        }
        Ok(queries.into())
    }
}

impl Pass for AssignSeed {
    fn outline(&self) -> Outline {
        Outline::new(view::TABLES, "shoots without a seed", vec![&SHOOT])
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let (cluster, now) = (snapshot.cluster(), planner.now);
        let mut garden = Garden::new(cluster, self.strategy, self.lists_seeds);
        for decision in planner.earlier.unconfirmed() {
            let meta = decision.subject.meta();
            if let Some(shoot) = cluster.get(&SHOOT, &meta.namespace, &meta.name)
                && shoot.spec.seed_name.is_none()
                && let Some(funnel) = decision.facts::<Funnel>()
                && let Some(choice) = funnel.choice
            {
                garden.assign(&shoot, funnel.name(choice));
            }
        }
        let mut shoots: Vec<Arc<Shoot>> =
            cluster.all(&SHOOT).filter(|s| s.spec.seed_name.is_none() && planner.scope.selects(&s.metadata)).collect();
        shoots.sort_by_key(|shoot| shoot.metadata.creation_timestamp.unwrap_or(now));
        let decisions: Vec<Option<Decision>> =
            shoots.iter().map(|shoot| self.skip(shoot).or_else(|| assign(&mut garden, shoot, planner))).collect();
        // A younger shoot may have filled a seed, so those that wait are explained from the final usage.
        for (shoot, decision) in shoots.iter().zip(decisions) {
            planner.push(decision.unwrap_or_else(|| match garden.funnel(shoot) {
                Ok(funnel) => {
                    wait(shoot, (ShootReason::NoSeed.into(), funnel.losses_in_words()), now).with_facts(funnel)
                }
                Err(obstacle) => wait(shoot, obstacle, now),
            }));
        }
        Ok(())
    }

    fn events(&self, decision: &Decision, action: &Action) -> Vec<Event> {
        let (shoot, is_binding) = (&decision.subject, action.subresource == Some("binding"));
        let failed = |why: &str| Event::warning(shoot, "SchedulingFailed", description(why));
        let event = match &action.result {
            Some(ActionResult::Applied) if is_binding => {
                let seed = &action.body()["spec"]["seedName"];
                Event::normal(shoot, "SchedulingSuccessful", format!("Scheduled to seed {seed}"))
            }
            Some(ActionResult::Applied) => failed(&decision.message),
            Some(result) if is_binding && result.is_failure() => failed(result.error().unwrap_or_default()),
            _ => return Vec::new(),
        };
        vec![Event { action: Some("Reconcile"), ..event }]
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        Ok(question.objects(&SHOOT).iter().map(|shoot| view::explain(question, shoot)).collect())
    }
}

impl AssignSeed {
    fn skip(&self, shoot: &Arc<Shoot>) -> Option<Decision> {
        let (reason, message) = if shoot.metadata.is_deleting() {
            (ShootReason::Deleting, "the shoot is being deleted".to_owned())
        } else if shoot.scheduler() != self.scheduler_name {
            (ShootReason::OtherScheduler, format!("it belongs to the scheduler {}", shoot.scheduler()))
        } else if shoot.spec.provider.workers.iter().any(|pool| pool.control_plane.is_some()) {
            (ShootReason::SelfHosted, "it hosts its own control plane".to_owned())
        } else {
            return None;
        };
        Some(Decision::new(SHOOT.handle(shoot), reason, message))
    }
}

/// `None` if no seed can be chosen.
fn assign(garden: &mut Garden<'_>, shoot: &Arc<Shoot>, planner: &mut Planner<'_>) -> Option<Decision> {
    let funnel = garden.funnel(shoot).ok()?;
    let (choice, subject) = (funnel.choice?, SHOOT.handle(shoot));
    let actions = vec![Action::patch(&subject, json!({"spec": {"seedName": funnel.name(choice)}})).on("binding")];
    let message = funnel.choice_in_words(choice);
    if let Err(hold) = planner.admit(&subject, &actions) {
        return Some(hold.decision(subject, &message));
    }
    garden.assign(shoot, funnel.name(choice));
    Some(Decision::new(subject, ShootReason::Scheduled, message).with_facts(funnel).with_actions(actions))
}

fn description(message: &str) -> String {
    format!("Failed to schedule Shoot: {message}")
}

fn wait(shoot: &Arc<Shoot>, (reason, message): Obstacle, now: Time) -> Decision {
    let (subject, last, description) =
        (SHOOT.handle(shoot), shoot.status.last_operation.as_ref(), description(&message));
    let mut actions = Vec::new();
    if last.is_none_or(|last| *last.description != *description) {
        let mut operation = json!({"type": "Create", "state": "Pending", "lastUpdateTime": now.whole_seconds(), "description": description});
        if last.is_none() {
            operation["progress"] = json!(0);
        }
        actions
            .push(Action::patch_status(&subject, json!({"lastOperation": operation})).at(Step::Record).bookkeeping());
    }
    Decision::new(subject, reason, message).with_actions(actions)
}
