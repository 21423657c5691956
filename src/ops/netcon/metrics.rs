//! `metrics`: the gauges of NETCON's exporter, under its names.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::kinds::{ENVIRONMENT, Environment, PROBLEM, Problem, WORKER, Worker};
use crate::model::{Object, Text};
use crate::plan::{Access, Gauge, Query, Reach, Reader, Reads, Scope, Snapshot};

pub struct Metrics;

impl Reader for Metrics {
    fn name(&self) -> &'static str {
        "metrics"
    }

    fn access(&self) -> Vec<Access> {
        // A worker's count spans all namespaces.
        vec![Access::list(&PROBLEM), Access::list(&ENVIRONMENT).reach(Reach::Everywhere), Access::list(&WORKER)]
    }

    fn reads(&self, _: &Snapshot, scope: &Scope) -> Result<Reads> {
        Ok(vec![scope.list(&PROBLEM), Query::all(&ENVIRONMENT), Query::all(&WORKER)].into())
    }
}

pub fn gauges(snapshot: &Snapshot, scope: &Scope) -> Vec<Gauge> {
    let cluster = snapshot.cluster();
    let problems: Vec<Arc<Problem>> =
        cluster.all(&PROBLEM).filter(|problem| scope.selects(&problem.metadata)).collect();
    let environments: Vec<Arc<Environment>> =
        cluster.all(&ENVIRONMENT).filter(|environment| scope.selects(&environment.metadata)).collect();
    let workers: Vec<Arc<Worker>> = cluster.all(&WORKER).collect();

    let (mut owned, mut hosted) =
        (HashMap::<(Text, Text), Vec<Arc<Environment>>>::new(), HashMap::<Text, usize>::new());
    for environment in cluster.all(&ENVIRONMENT) {
        *hosted.entry(environment.spec.worker_name).or_default() += 1;
        if let Some(owner) = environment.metadata.owner_references.first().map(|owner| owner.name) {
            owned.entry((environment.metadata.namespace, owner)).or_default().push(environment);
        }
    }
    let owned_that = |problem: &Problem, holds: fn(&Environment) -> bool| {
        let all = owned.get(&(problem.metadata.namespace, problem.metadata.name.as_str().into()));
        all.into_iter().flatten().filter(|environment| holds(environment)).count() as f64
    };
    let flag = |holds: bool| f64::from(u8::from(holds));
    vec![
        total("netcon_pms_problems_total", "Number of Problems.", problems.len()),
        each(
            "netcon_pms_problems_assignable_replicas_total",
            "Spare environments that the Problem wants.",
            &problems,
            |p| p.spec.assignable_replicas as f64,
        ),
        each("netcon_pms_problem_environments_total", "Environments that the Problem owns.", &problems, |p| {
            owned_that(p, |_| true)
        }),
        each(
            "netcon_pms_problem_environments_ready_total",
            "Ready environments that the Problem owns.",
            &problems,
            |p| owned_that(p, |e| e.is("Ready")),
        ),
        each(
            "netcon_pms_problem_environments_assigned_total",
            "Assigned environments that the Problem owns.",
            &problems,
            |p| owned_that(p, |e| e.is("Assigned")),
        ),
        each("netcon_pms_problem_environments_ready", "Whether the environment is ready.", &environments, |e| {
            flag(e.is("Ready"))
        }),
        total("netcon_pms_workers_total", "Number of Workers.", workers.len()),
        each("netcon_pms_workers_ready", "Whether the Worker is ready.", &workers, |w| flag(w.is_ready())),
        each("netcon_pms_workers_schedulable", "Whether the Worker allows scheduling.", &workers, |w| {
            flag(!w.spec.disable_schedule)
        }),
        each(
            "netcon_pms_workers_scheduled_problem_environments_total",
            "Environments placed on the Worker.",
            &workers,
            |w| hosted.get(&w.metadata.name.as_str().into()).copied().unwrap_or(0) as f64,
        ),
    ]
}

fn total(name: &'static str, help: &'static str, number: usize) -> Gauge {
    Gauge::new(name, help, &[], [([], number as f64)])
}

fn each<T: Object>(name: &'static str, help: &'static str, objects: &[Arc<T>], value: impl Fn(&T) -> f64) -> Gauge {
    let samples =
        objects.iter().map(|object| ([object.meta().name.as_str(), object.meta().namespace.as_str()], value(object)));
    Gauge::new(name, help, &["name", "namespace"], samples)
}
