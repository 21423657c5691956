//! The built-in controllers of pods, which all but one fit one slim type, and Services.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::condition::{LooseRemark, Remark};
use super::selector::LabelSelector;
use super::storage::ClaimTemplate;
use super::template::Template;
use super::{Fields, Labels, List, Meta, Shared, Text, Typed, objects, slim};

/// Its digest is taken of the JSON form, which is slower to read than protobuf.
pub const TEMPLATE: &str = "spec.template";

/// What tells where, and of which revision, a replacement would be.
pub const SET_PATHS: &[&str] = &["spec.template.spec.nodeName", "status.updateRevision"];
pub const CONDITIONS: &str = "status.conditions";
pub const SUCCEEDED: &str = "status.succeeded";
pub const REPLICA_FAILURE: &str = "ReplicaFailure";

pub static DEPLOYMENT: Typed<Workload> = workload("apps", "Deployment", "deployments").short(&["deploy"]);
pub static REPLICA_SET: Typed<Workload> = workload("apps", "ReplicaSet", "replicasets").short(&["rs"]);
pub static STATEFUL_SET: Typed<Workload> = workload("apps", "StatefulSet", "statefulsets").short(&["sts"]);
pub static DAEMON_SET: Typed<Workload> = workload("apps", "DaemonSet", "daemonsets").short(&["ds"]);
pub static JOB: Typed<Workload> = workload("batch", "Job", "jobs");
pub static CRON_JOB: Typed<Workload> = workload("batch", "CronJob", "cronjobs").short(&["cj"]);
pub static WORKLOADS: [&Typed<Workload>; 6] = [&DEPLOYMENT, &REPLICA_SET, &STATEFUL_SET, &DAEMON_SET, &JOB, &CRON_JOB];

pub static REPLICATION_CONTROLLER: Typed<Selecting> =
    Typed::new("", "v1", "ReplicationController", "replicationcontrollers").short(&["rc"]);
pub static SERVICE: Typed<Selecting> = Typed::new("", "v1", "Service", "services").short(&["svc"]);

const fn workload(group: &'static str, name: &'static str, plural: &'static str) -> Typed<Workload> {
    Typed::new(group, "v1", name, plural).on_request(&[TEMPLATE]).later_paths(&[SET_PATHS, &[CONDITIONS, SUCCEEDED]])
}

slim! {
    pub struct Workload {
        metadata: Meta,
        spec: WorkloadSpec,
        status: Shared<WorkloadStatus>,
    }

    pub struct WorkloadStatus {
        /// Of a StatefulSet.
        update_revision: Text,
        /// Only the one which says that pods cannot be created.
        conditions: List<Remark> where replica_failure,
        /// Of a Job.
        succeeded: i32 = detail,
    }

    /// A workload's spec as Kubernetes writes it. [`WorkloadSpec`] shares all of it but `selector`.
    pub struct Blueprint {
        replicas: Option<i32>,
        min_ready_seconds: i32,
        selector: Option<LabelSelector>,
        template: Template,
        volume_claim_templates: List<ClaimTemplate> = detail,
        ordinals: Ordinals = detail,
        parallelism: Option<i32> = detail,
        completions: Option<i32> = detail,
        job_template: Option<Shared<JobTemplate>> = detail,
        /// Set by `--with`, where it changes the template of a workload that exists.
        rolls_out as "kubectl-sched/rollsOut": bool = detail,
    }

    pub struct Ordinals {
        start: i32,
    }

    pub struct JobTemplate {
        spec: JobSpec,
    }

    pub struct JobSpec {
        parallelism: Option<i32>,
        completions: Option<i32>,
        template: Template,
    }

    /// An object that selects pods by plain labels.
    pub struct Selecting {
        metadata: Meta,
        spec: SelectingSpec,
    }

    pub struct SelectingSpec {
        selector: Labels,
        template: Labelled,
    }

    pub struct Labelled {
        metadata: JustLabels,
    }

    pub struct JustLabels {
        labels: Labels,
    }
}

objects!(Workload, Selecting);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Blueprint", into = "Blueprint")]
pub struct WorkloadSpec {
    pub selector: Option<LabelSelector>,
    blueprint: Shared<Blueprint>,
}

impl From<Blueprint> for WorkloadSpec {
    fn from(mut blueprint: Blueprint) -> Self {
        Self { selector: blueprint.selector.take(), blueprint: blueprint.into() }
    }
}

impl From<WorkloadSpec> for Blueprint {
    fn from(WorkloadSpec { selector, blueprint }: WorkloadSpec) -> Self {
        Self { selector, ..Self::clone(&blueprint) }
    }
}

impl Fields for WorkloadSpec {
    fn paths(path: &str, all: &mut Vec<String>) {
        Blueprint::paths(path, all);
    }
}

impl Deref for WorkloadSpec {
    type Target = Blueprint;

    fn deref(&self) -> &Blueprint {
        &self.blueprint
    }
}

impl Workload {
    pub fn selects(&self, labels: &Labels) -> bool {
        self.spec.selector.as_ref().is_some_and(|selector| selector.matches(labels))
    }

    /// Its controller's word that it cannot create pods.
    pub fn replica_failure(&self) -> Option<&Remark> {
        self.status.conditions.first()
    }
}

fn replica_failure(all: Vec<LooseRemark>) -> List<Remark> {
    Remark::only(&all, REPLICA_FAILURE, "True")
}

impl Selecting {
    /// A ReplicationController's defaults to its template's labels.
    pub fn selector(&self) -> &Labels {
        if self.spec.selector.is_empty() { &self.spec.template.metadata.labels } else { &self.spec.selector }
    }
}
