//! `workers`: sets each Worker's readiness from the Lease that it renews.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::kinds::{WORKER, Worker};
use crate::model::condition::Wanted;
use crate::model::lease::{LEASE, Lease};
use crate::model::{Text, Time};
use crate::plan::{
    Access, Action, Decision, Event, Explanation, Facts, Outline, Pass, Planner, Query, Question, Reach, Reader, Reads,
    Row, Scope, Snapshot, TableShape, reasons,
};

const DEFAULT_LEASE_SECONDS: i64 = 5;

const TABLES: &[TableShape] = &[TableShape {
    kinds: &[],
    subject: "WORKER",
    columns: &["ALIVE", "LEASE EXPIRES"],
    minor: &[],
    verb: "update",
    lists_all: false,
}];

pub struct Workers {
    pub lease_namespace: Text,
}

reasons! {
    enum WorkerReason {
        NoLease: Wait,
        Ready: Act,
        NotReady: Act,
        UpToDate: Skip,
    }
}

#[derive(Serialize)]
struct Heartbeat {
    alive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires: Option<Time>,
}

impl Facts for Heartbeat {
    fn rows(&self) -> Vec<Row> {
        Row::one([
            if self.alive { "yes" } else { "no" }.to_owned(),
            self.expires.map_or("never renewed".to_owned(), |time| time.whole_seconds().to_string()),
        ])
    }
}

impl Reader for Workers {
    fn name(&self) -> &'static str {
        "workers"
    }

    fn access(&self) -> Vec<Access> {
        vec![
            Access::new(&WORKER, &["get", "list"]),
            Access::patch(&WORKER, "status"),
            Access::list(&LEASE).reach(Reach::Namespace(self.lease_namespace)).depends_on("--lease-namespace"),
            // Where the events of cluster-scoped objects go.
            Access::events().reach(Reach::Namespace("default".into())),
        ]
    }

    fn reads(&self, _: &Snapshot, scope: &Scope) -> Result<Reads> {
        Ok([scope.subjects(&WORKER), vec![Query::all(&LEASE).within(self.lease_namespace)]].concat().into())
    }
}

impl Pass for Workers {
    fn outline(&self) -> Outline {
        // A Lease lasts only a few seconds.
        Outline {
            clock_tolerance: Duration::from_secs(3),
            ..Outline::new(TABLES, "Workers", vec![&WORKER]).cluster_scoped()
        }
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let (cluster, scope) = (snapshot.cluster(), planner.scope);
        for worker in cluster.all(&WORKER).filter(|worker| scope.selects(&worker.metadata)) {
            planner.propose(match cluster.get(&LEASE, &self.lease_namespace, &worker.metadata.name) {
                Some(lease) => judge(&worker, &lease, planner.now),
                None => Decision::new(
                    WORKER.handle(&worker),
                    WorkerReason::NoLease,
                    format!("it has no Lease in namespace {}", self.lease_namespace),
                ),
            });
        }
        Ok(())
    }

    fn events(&self, decision: &Decision, action: &Action) -> Vec<Event> {
        Vec::from_iter(
            action
                .was_applied()
                .then(|| Event::normal(&decision.subject, decision.verdict.name(), decision.message.as_ref())),
        )
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        let explain = |worker: &Arc<Worker>| {
            let (mut explanation, decision) = question.begin(WORKER.handle(worker));
            let heartbeat = decision.and_then(Decision::facts::<Heartbeat>);
            if let Some(expires) = heartbeat.and_then(|heartbeat| heartbeat.expires) {
                explanation.say(format!("The end of its Lease is {expires}, and it is now {}", question.now));
            }
            let remedy = match heartbeat {
                Some(Heartbeat { alive: true, .. }) => "its Lease running out",
                Some(_) => "the worker renewing its Lease",
                None => "a Lease of its name, or the right --lease-namespace",
            };
            explanation.ending(decision, remedy)
        };
        Ok(question.objects(&WORKER).iter().map(explain).collect())
    }
}

fn judge(worker: &Arc<Worker>, lease: &Lease, now: Time) -> Decision {
    let (subject, expires) = (WORKER.handle(worker), lease.expires(DEFAULT_LEASE_SECONDS));
    let alive = expires.is_some_and(|end| end > now);
    let (verdict, reason, message) = if alive {
        (WorkerReason::Ready, "HealthCheck", "the worker renews its Lease")
    } else {
        (WorkerReason::NotReady, "HealthCheckFail", "the worker does not renew its Lease")
    };
    let decision = if alive == worker.is_ready() {
        Decision::new(subject, WorkerReason::UpToDate, message)
    } else {
        let mut conditions = worker.status.conditions.clone();
        let observed_generation = Some(worker.metadata.generation);
        conditions
            .set(&Wanted { name: "Ready", holds: alive, reason, message: Some(message), observed_generation }, now);
        let mut status = json!({"conditions": conditions});
        if worker.status.worker_info.is_none() {
            // The CRD requires it.
            status["workerInfo"] = json!({"externalIPAddress": "", "externalPort": 0, "hostname": "", "cpuUsedPercent": "", "memoryUsedPercent": ""});
        }
        let actions = vec![Action::patch_status(&subject, status)];
        Decision::new(subject, verdict, message).with_actions(actions)
    };
    decision.with_facts(Heartbeat { alive, expires })
}
