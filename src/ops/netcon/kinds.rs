//! NETCON's kinds. An environment's password is never read, so no output can hold it.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::model::condition::Conditions;
use crate::model::selector::LabelSelector;
use crate::model::{Fields, List, Meta, Text, Typed, objects, slim};

const GROUP: &str = "netcon.janog.gr.jp";

pub static PROBLEM: Typed<Problem> =
    Typed::new(GROUP, "v1alpha1", "Problem", "problems").short(&["p", "prob"]).of("NETCON").salvageable();
pub static ENVIRONMENT: Typed<Environment> = Typed::new(GROUP, "v1alpha1", "ProblemEnvironment", "problemenvironments")
    .short(&["pe", "probenv"])
    .of("NETCON")
    .salvageable();
pub static WORKER: Typed<Worker> =
    Typed::new(GROUP, "v1alpha1", "Worker", "workers").cluster_scoped().of("NETCON").salvageable();

slim! {
    pub struct Problem {
        metadata: Meta,
        spec: ProblemSpec,
        status: ProblemStatus,
    }

    pub struct ProblemSpec {
        assignable_replicas: i64,
        template: Template,
    }

    pub struct Template {
        metadata: TemplateMeta,
        /// Copied whole into each new environment.
        spec: Option<Map<String, Value>>,
    }

    pub struct TemplateMeta {
        labels: BTreeMap<String, String>,
        annotations: BTreeMap<String, String>,
    }

    pub struct ProblemStatus {
        replicas: Option<Replicas>,
    }

    pub struct Environment {
        metadata: Meta,
        spec: EnvironmentSpec,
        status: EnvironmentStatus,
    }

    pub struct EnvironmentSpec {
        worker_name: Text,
        worker_selectors: List<LabelSelector>,
    }

    pub struct EnvironmentStatus {
        conditions: Conditions,
        containers: Option<List<ContainerState>>,
    }

    pub struct ContainerState {
        ready: bool,
    }

    pub struct Worker {
        metadata: Meta,
        spec: WorkerSpec,
        status: WorkerStatus,
    }

    pub struct WorkerSpec {
        disable_schedule: bool,
    }

    pub struct WorkerStatus {
        conditions: Conditions,
        worker_info: Option<WorkerInfo>,
    }

    /// Any JSON, so that one worker's bad report affects that worker alone.
    pub struct WorkerInfo {
        cpu_used_percent: Value,
        memory_used_percent: Value,
    }
}

objects!(Problem, Environment, Worker);

/// Written whole, zeros included, because the CRD requires every field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Replicas {
    pub total: i64,
    pub scheduled: i64,
    pub assignable: i64,
    pub assigned: i64,
}

impl Fields for Replicas {
    fn read<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::model::from_value(serde_json::Value::read(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl Environment {
    pub fn is(&self, condition: &str) -> bool {
        self.status.conditions.is_true(condition)
    }
}

impl Worker {
    pub fn is_ready(&self) -> bool {
        self.status.conditions.is_true("Ready")
    }
}
