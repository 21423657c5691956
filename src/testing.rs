//! What unit tests share: seeded property tests, and a pass run over objects written as JSON.

use proptest::test_runner::{Config, RngSeed};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::model::{Text, Time};
use crate::plan::{Decision, Limits, Listing, Pass, Planner, Reader, Scope, Snapshot};

pub const NOW: &str = "2026-05-04T12:00:00Z";

pub fn now() -> Time {
    NOW.parse().unwrap()
}

/// A time this many seconds before [`NOW`].
pub fn ago(seconds: i64) -> Time {
    now().plus_seconds(-seconds)
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn from_json<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// An object named `name` or `namespace/name`, with `rest` merged over it.
pub fn object(kind: &str, path: &str, rest: Value) -> Value {
    let (namespace, name) = path.split_once('/').unwrap_or(("", path));
    json!({"kind": kind, "metadata": {"namespace": namespace, "name": name, "uid": format!("uid-{name}")}}).with(rest)
}

pub trait With {
    fn with(self, patch: Value) -> Value;
}

impl With for Value {
    fn with(mut self, patch: Value) -> Value {
        json_patch::merge(&mut self, &patch);
        self
    }
}

/// Answers a reader's own reads from `objects`. A `member` field puts an object in that cluster.
pub fn snapshot(reader: &dyn Reader, scope: &Scope, objects: &[Value]) -> anyhow::Result<Snapshot> {
    let mut snapshot = Snapshot::default();
    loop {
        let queries = reader.reads(&snapshot, scope)?;
        if snapshot.has_all(&queries) {
            return Ok(snapshot);
        }
        let answers = queries.into_iter().map(|query| {
            let kind = query.kind;
            let here = objects
                .iter()
                .filter(|o| o["kind"] == kind.name && Text::from(o["member"].as_str().unwrap_or("")) == query.member);
            let (decoded, matches) =
                (here.map(|object| kind.decode(&object.to_string()).unwrap()), query.filter().unwrap());
            (query, Listing::Found(kind, decoded.filter(|object| matches(object.meta())).collect()))
        });
        snapshot.extend(answers.collect());
    }
}

pub fn try_plan(pass: &dyn Pass, objects: &[Value], scope: &Scope, limits: Limits) -> anyhow::Result<Vec<Decision>> {
    let mut planner = Planner::new(now(), scope, limits, []);
    pass.decide(&snapshot(pass, scope, objects)?, &mut planner)?;
    Ok(planner.decisions)
}

pub fn plan(pass: &dyn Pass, objects: &[Value]) -> Vec<Decision> {
    try_plan(pass, objects, &Scope::default(), Limits::default()).unwrap()
}

/// `name Reason` for each decision.
pub fn reasons(decisions: &[Decision]) -> Vec<String> {
    decisions.iter().map(|decision| format!("{} {}", decision.subject.meta().name, decision.verdict.reason)).collect()
}

/// The objects after the plan's actions.
pub fn carry_out(decisions: &[Decision], objects: &[Value]) -> Vec<Value> {
    let mut objects = objects.to_vec();
    for action in decisions.iter().flat_map(|decision| &decision.actions) {
        let (kind, meta) = (action.target.kind.name, action.target.meta());
        let is_target = |o: &Value| {
            o["kind"] == kind && o["metadata"]["name"] == *meta.name && o["metadata"]["namespace"] == *meta.namespace
        };
        match action.change.verb() {
            "patch" => json_patch::merge(objects.iter_mut().find(|object| is_target(object)).unwrap(), &action.body()),
            "create" => objects
                .push(json!({"metadata": {"name": format!("{}{}", meta.name, objects.len())}}).with(action.body())),
            _ => objects.retain(|object| !is_target(object)),
        }
    }
    objects
}
