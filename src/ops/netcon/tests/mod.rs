//! Builders for NETCON's objects and passes, and ways to read their decisions.

mod access;
mod election;
mod environments;
mod gauges;
mod leases;
mod nodes;
mod pools;
mod reports;

use serde_json::{Value, json};

use super::{NodeScores, Problems, Scores, Scoring, Workers};
use crate::plan::{ActionResult, Decision, Pass};
use crate::testing::*;

const SCORING: Scoring =
    Scoring { cpu_weight: 1.0, memory_weight: 3.0, memory_threshold: 90.0, temperature: 0.1, seed: 0 };
/// Always elects the best.
const COLD: Scoring = Scoring { temperature: 0.0, ..SCORING };
const EARLIER: &str = "2026-01-01T00:00:00Z";

fn scores(scoring: Scoring) -> impl Pass {
    Scores(scoring)
}

fn node_scores(scoring: Scoring) -> impl Pass {
    NodeScores(scoring)
}

fn problems(max_deletes: Option<usize>) -> impl Pass {
    Problems { max_deletes }
}

fn workers(lease_namespace: &str) -> impl Pass {
    Workers { lease_namespace: lease_namespace.into() }
}

fn exporter() -> impl crate::plan::Reader {
    super::metrics::Metrics
}

fn deleting() -> Value {
    at("metadata.deletionTimestamp", NOW)
}

fn disabled() -> Value {
    at("spec.disableSchedule", true)
}

/// Conditions written like `Scheduled Ready=False`, where no status means `True`.
fn conditions(words: &str) -> Value {
    let condition = |word: &str| {
        let (name, status) = word.split_once('=').unwrap_or((word, "True"));
        json!({"type": name, "status": status})
    };
    at("status.conditions", Value::from_iter(words.split_whitespace().map(condition)))
}

fn containers(ready: &[bool]) -> Value {
    at("status.containers", Value::from_iter(ready.iter().map(|ready| json!({"ready": ready}))))
}

fn worker(name: &str, cpu: &str, memory: &str) -> Value {
    let info = json!({"cpuUsedPercent": cpu, "memoryUsedPercent": memory});
    object("Worker", name, json!({"status": {"workerInfo": info, "conditions": [{"type": "Ready", "status": "True"}]}}))
}

fn environment(name: &str, rest: Value) -> Value {
    object("ProblemEnvironment", &format!("netcon/{name}"), rest)
}

/// The environment `e`, with a worker's name and these conditions.
fn placed(worker: &str, words: &str) -> Value {
    environment("e", at("spec.workerName", worker).with(conditions(words)))
}

fn problem(name: &str, wanted: i64) -> Value {
    let spec = json!({"assignableReplicas": wanted, "template": {"spec": {}}});
    object("Problem", &format!("netcon/{name}"), at("spec", spec))
}

fn child(problem: &str, name: &str, words: &str) -> Value {
    environment(name, at("metadata.labels.problemName", problem).with(conditions(words)))
}

/// A Problem and its spare children, none of which has a condition.
fn pool(name: &str, wanted: i64, spare: usize) -> Vec<Value> {
    (0..spare).map(|index| child(name, &format!("{name}-{index}"), "")).chain([problem(name, wanted)]).collect()
}

fn lease(name: &str, spec: Value) -> Value {
    object("Lease", &format!("netcon/{name}"), at("spec", spec))
}

fn renewed(seconds_ago: i64) -> Value {
    json!({"renewTime": ago(seconds_ago)})
}

/// A ready Node of 4 CPUs and 8 GiB.
fn node(name: &str) -> Value {
    object("Node", name, at("status.allocatable", json!({"cpu": "4", "memory": "8Gi"})).with(conditions("Ready")))
}

fn usage(name: &str, cpu: &str, memory: &str) -> Value {
    object("NodeMetrics", name, json!({"usage": {"cpu": cpu, "memory": memory}}))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A decision's facts, with fractions rounded to four places.
fn facts(decisions: &[Decision], name: &str) -> Value {
    fn rounded(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(rounded).collect(),
            Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), rounded(value))).collect(),
            _ if value.is_f64() => json!((value.as_f64().unwrap() * 1e4).round() / 1e4),
            _ => value.clone(),
        }
    }
    rounded(&decision_on(decisions, name)["facts"])
}

/// The `status` that a decision writes; null if it writes none.
fn new_status(decision: &Value) -> &Value {
    let write = list(&decision["actions"]).iter().find(|action| action["subresource"] == "status");
    write.map_or(&Value::Null, |action| &action["patch"]["status"])
}

/// The conditions that a decision writes, like `Ready=False/NotReady`.
fn new_conditions(decision: &Value) -> String {
    let word = |condition: &Value| {
        let reason = condition["reason"].as_str().map(|reason| format!("/{reason}")).unwrap_or_default();
        format!("{}={}{reason}", text(&condition["type"]), text(&condition["status"]))
    };
    Vec::from_iter(list(&new_status(decision)["conditions"]).iter().map(word)).join(" ")
}

/// The events of a plan that is applied, without their messages.
fn announced(pass: &dyn Pass, decisions: &[Decision]) -> Vec<String> {
    let all = decisions.iter().flat_map(|decision| events(pass, decision, ActionResult::Applied));
    all.map(|event| event.split_once(':').unwrap().0.to_owned()).collect()
}

fn at_most(changes: usize) -> Given {
    Given { max_changes: Some(changes), ..Given::default() }
}
