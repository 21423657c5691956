//! `scores`: elects a worker for each new environment, confirms it, and follows its readiness.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::election::{self, Candidacy, Entrant, Scoring, Standing};
use super::kinds::{ENVIRONMENT, Environment, WORKER, Worker};
use super::placement::{self, EnvironmentReason, Placement};
use crate::model::condition::{Conditions, Wanted};
use crate::model::selector::LabelSelector;
use crate::model::{Handle, List, Time};
use crate::plan::{
    Access, Action, Cluster, Decision, Event, Explanation, GENERATED, Outline, Pass, Planner, Query, Question, Reader,
    Reads, Reason, Scope, Snapshot, TableShape,
};

/// Also those of `--nodes`, since a saved plan does not tell the two apart.
pub(super) const TABLES: &[TableShape] =
    &[election::table(&["Worker"], "WORKER"), election::table(&["Node"], "NODE"), placement::TABLE];

pub struct Scores(pub Scoring);

impl Reader for Scores {
    fn name(&self) -> &'static str {
        "scores"
    }

    fn access(&self) -> Vec<Access> {
        vec![
            Access::new(&ENVIRONMENT, &["get", "list", "patch"]),
            Access::patch(&ENVIRONMENT, "status"),
            Access::list(&WORKER),
            Access::events(),
        ]
    }

    fn reads(&self, _: &Snapshot, scope: &Scope) -> Result<Reads> {
        Ok([scope.subjects(&ENVIRONMENT), vec![Query::all(&WORKER)]].concat().into())
    }
}

impl Pass for Scores {
    fn outline(&self) -> Outline {
        Outline::new(TABLES, "ProblemEnvironments", vec![&ENVIRONMENT, &WORKER])
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let (cluster, scope) = (snapshot.cluster(), planner.scope);
        if scope.focus.is_none() {
            for worker in self.rank(cluster, &[]) {
                if let Some(note) = &worker.note {
                    planner.warn(format!("{}: {note}", worker.subject));
                }
                planner.push(worker.decision());
            }
        }
        // Placements do not alter scores, so environments with equal selectors share one ranking.
        let mut rankings: HashMap<List<LabelSelector>, Arc<[Entrant]>> = HashMap::new();
        for environment in cluster.all(&ENVIRONMENT).filter(|environment| scope.selects(&environment.metadata)) {
            let selectors = &environment.spec.worker_selectors;
            let holds_election = !environment.is("Scheduled")
                && environment.spec.worker_name.is_empty()
                && !environment.metadata.is_deleting();
            let ranking = holds_election.then(|| {
                rankings.entry(selectors.clone()).or_insert_with(|| self.rank(cluster, selectors).into()).clone()
            });
            if holds_election && let Some(problem) = selectors.iter().find_map(|selector| selector.validate().err()) {
                planner.warn(format!(
                    "{} has an invalid worker selector, which matches nothing: {problem}",
                    ENVIRONMENT.handle(&environment)
                ));
            }
            planner.propose(self.judge(cluster, &environment, ranking, planner.now));
        }
        Ok(())
    }

    fn events(&self, decision: &Decision, action: &Action) -> Vec<Event> {
        match decision.facts::<Placement>() {
            Some(placement) if action.was_applied() && action.subresource.is_some() => {
                placement.events(&decision.subject)
            }
            _ => Vec::new(),
        }
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        let workers = question.objects(&WORKER).into_iter().map(|worker| {
            let (explanation, decision) = question.begin(WORKER.handle(&worker));
            explanation.ending(decision, election::remedy(decision))
        });
        let environments = question.objects(&ENVIRONMENT).into_iter().map(|environment| {
            let ranking = self.rank(question.snapshot.cluster(), &environment.spec.worker_selectors);
            placement::explain(question, ENVIRONMENT.handle(&environment), &ranking)
        });
        Ok(workers.chain(environments).collect())
    }
}

impl Scores {
    fn rank(&self, cluster: Cluster<'_>, selectors: &[LabelSelector]) -> Vec<Entrant> {
        self.0.rank(cluster.all(&WORKER).map(|worker| entrant(&worker, selectors)).collect())
    }

    /// `ranking` is given when the environment needs an election.
    fn judge(
        &self,
        cluster: Cluster<'_>,
        environment: &Arc<Environment>,
        ranking: Option<Arc<[Entrant]>>,
        now: Time,
    ) -> Decision {
        let subject = ENVIRONMENT.handle(environment);
        if environment.metadata.is_deleting() {
            return Decision::new(subject, EnvironmentReason::Deleting, "the environment is being deleted");
        }
        let mut placement = Placement { worker: environment.spec.worker_name, ranking, ..Placement::default() };
        let mut status = StatusEdit {
            conditions: environment.status.conditions.clone(),
            generation: environment.metadata.generation,
            now,
        };
        let mut actions = Vec::new();

        if let Some(ranking) = &placement.ranking {
            let Some(winner) = self.0.draw(ranking, &environment.metadata) else {
                return status
                    .failure(subject, EnvironmentReason::NoWorker, "ScheduleFailed", "no worker can take it".to_owned())
                    .with_facts(placement);
            };
            placement.worker = winner.name().into();
            actions.push(Action::patch(&subject, json!({"spec": {"workerName": placement.worker}})).prerequisite());
            status.generation = status.generation.saturating_add(1);
        }

        let worker = placement.worker;
        placement.confirmed = !environment.is("Scheduled");
        if placement.confirmed {
            if cluster.get(&WORKER, "", &worker).is_none() {
                placement.confirmed = false;
                return status
                    .failure(
                        subject,
                        EnvironmentReason::WorkerMissing,
                        "WorkersMissing",
                        format!("its worker {worker} does not exist"),
                    )
                    .with_facts(placement);
            }
            status.set("Scheduled", true, "Scheduled", &format!("it is scheduled on {worker}"));
            status.set("Deployed", false, "NotDeployed", "it is not deployed yet");
            status.set("Ready", false, "NotReady", NOT_READY);
            status.set("Assigned", false, "NotAssigned", "it is not assigned yet");
        }

        let containers = environment.status.containers.as_ref();
        let is_ready = containers.is_some_and(|all| !all.is_empty() && all.iter().all(|container| container.ready));
        let (reason, readiness) = if is_ready {
            (EnvironmentReason::Ready, "all its containers are ready")
        } else {
            (EnvironmentReason::NotReady, NOT_READY)
        };
        let turns = status.conditions.field("Ready", "status") != if is_ready { "True" } else { "False" };
        if turns {
            status.set("Ready", is_ready, reason.name(), readiness);
            if containers.is_some() {
                placement.announced_readiness = Some((is_ready, readiness));
            }
        }

        let decision = if placement.confirmed {
            let patch =
                Value::from_iter([("conditions", Value::from(status.conditions)), ("password", GENERATED.into())]);
            actions.push(Action::patch_status(&subject, patch).generating("/status/password"));
            Decision::new(subject, EnvironmentReason::Scheduled, placement.in_words())
        } else if turns {
            actions.push(Action::patch_status(&subject, json!({"conditions": status.conditions})));
            Decision::new(subject, reason, readiness)
        } else {
            Decision::new(subject, EnvironmentReason::UpToDate, format!("it is scheduled, and {readiness}"))
        };
        decision.with_facts(placement).with_actions(actions)
    }
}

const NOT_READY: &str = "its containers are not all ready";

struct StatusEdit {
    conditions: Conditions,
    generation: i64,
    now: Time,
}

impl StatusEdit {
    /// Returns whether the status or the reason changed.
    fn set(&mut self, name: &str, holds: bool, reason: &str, message: &str) -> bool {
        let wanted = Wanted { name, holds, reason, message: Some(message), observed_generation: Some(self.generation) };
        let changes = !self.conditions.says(&wanted);
        self.conditions.set(&wanted, self.now);
        changes
    }

    fn failure(
        mut self,
        subject: Handle,
        reason: EnvironmentReason,
        condition_reason: &str,
        message: String,
    ) -> Decision {
        let is_news = self.set("Scheduled", false, condition_reason, &message);
        let actions =
            is_news.then(|| Action::patch_status(&subject, json!({"conditions": self.conditions})).bookkeeping());
        Decision::new(subject, reason, message).with_actions(Vec::from_iter(actions))
    }
}

fn entrant(worker: &Arc<Worker>, selectors: &[LabelSelector]) -> Entrant {
    let info = worker.status.worker_info.clone().unwrap_or_default();
    let read = |value: &Value| {
        value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number: &f64| number.is_finite())
    };
    let (cpu, memory) = (read(&info.cpu_used_percent), read(&info.memory_used_percent));
    let unreadable =
        [("cpuUsedPercent", cpu), ("memoryUsedPercent", memory)].into_iter().filter(|(_, load)| load.is_none());
    let notes: Vec<String> =
        unreadable.map(|(field, _)| format!("its {field} is not a number and counts as 100")).collect();
    let selects = |selector: &LabelSelector| selector.validate().is_ok() && selector.matches(&worker.metadata.labels);
    let rejection = if worker.metadata.flaw().is_some() {
        Some((Candidacy::NotReady, "some of its fields cannot be read"))
    } else if !worker.is_ready() {
        Some((Candidacy::NotReady, "it is not ready"))
    } else if worker.spec.disable_schedule {
        Some((Candidacy::SchedulingDisabled, "scheduling on it is disabled"))
    } else {
        (!selectors.is_empty() && !selectors.iter().any(selects))
            .then_some((Candidacy::SelectorMismatch, "no worker selector matches its labels"))
    };
    Entrant {
        subject: WORKER.handle(worker),
        standing: Standing { cpu: cpu.or(Some(100.0)), memory: memory.or(Some(100.0)), ..Standing::default() },
        rejection: rejection.map(|(reason, why)| (reason, why.to_owned())),
        note: (!notes.is_empty()).then(|| notes.join(", and ")),
    }
}
