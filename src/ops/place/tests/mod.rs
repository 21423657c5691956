//! Builders for the tests of `place` and `capacity`. The plugins' own rules are tested in `scheduling/`.

mod capacity;
mod cures;
mod drain;
mod explain;
mod outage;
mod queue;
mod workloads;

use serde_json::{Value, json};

use super::{Capacity, Counting, Drain, Place, Sample, Task};
use crate::plan::{Decision, Earlier, Limits, Pass, Planner, Scope};
use crate::scheduling::profile::Profiles;
use crate::testing::*;

fn place(task: Task) -> Place {
    Place { profiles: Profiles::default(), task, per_node: false, is_namespace_given: false, is_saving: false }
}

/// Nodes by name, and pods as `name@node`, or by name if they are pending.
fn cluster(nodes: &str, pods: &str) -> Objects {
    let pods = pods.split_whitespace().map(|word| word.split_once('@').unwrap_or((word, "")));
    Objects(nodes.split_whitespace().map(node).chain(pods.map(|(path, node)| pod(path, node))).collect())
}

/// With 4 cpu and 8Gi, in the zone that its name begins with.
fn node(name: &str) -> Value {
    let labels = json!({"kubernetes.io/hostname": name, "zone": name[..1]});
    let status = json!({"allocatable": {"cpu": 4, "memory": "8Gi", "pods": 10}});
    object("Node", name, json!({"metadata": {"labels": labels}, "status": status}))
}

fn namespaced(kind: &str, path: &str, rest: Value) -> Value {
    object(kind, &if path.contains('/') { path.to_owned() } else { format!("shop/{path}") }, rest)
}

/// It asks for 1 cpu, and has the ReplicaSet and the `app` label that its name begins with.
fn pod(path: &str, node: &str) -> Value {
    let app = path.rsplit(['/', '-']).nth(1).unwrap();
    namespaced("Pod", path, json!({"metadata": {"labels": {"app": app}}, "spec": {"nodeName": node}}))
        .with(asking(json!({"cpu": 1})))
        .with(owned_by("ReplicaSet", app))
}

fn asking(requests: Value) -> Value {
    at("spec.containers", json!([{"name": "main", "image": "app", "resources": {"requests": requests}}]))
}

fn owned_by(kind: &str, name: &str) -> Value {
    at("metadata.ownerReferences", json!([{"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": true}]))
}

fn ownerless() -> Value {
    at("metadata.ownerReferences", Value::Null)
}

fn tainted(key: &str) -> Value {
    at("spec.taints", json!([{"key": key, "value": "yes", "effect": "NoSchedule"}]))
}

fn spread_by_zone(app: &str) -> Value {
    let constraint = json!({"topologyKey": "zone", "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"});
    at("spec.topologySpreadConstraints", json!([constraint.with(at("labelSelector.matchLabels.app", app))]))
}

fn avoiding(app: &str) -> Value {
    let term = json!({"topologyKey": "zone", "labelSelector": {"matchLabels": {"app": app}}});
    at("spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution", json!([term]))
}

/// Its template is that of [`pod`].
fn workload(kind: &str, app: &str, spec: Value) -> Value {
    let template = asking(json!({"cpu": 1})).with(at("metadata.labels.app", app));
    namespaced(kind, app, json!({"spec": {"selector": {"matchLabels": {"app": app}}, "template": template}}))
        .with(json!({"spec": spec}))
}

/// The decisions and the last line.
fn answered(pass: &dyn Pass, objects: &Objects, namespace: Option<&str>) -> anyhow::Result<(Vec<Decision>, String)> {
    let (scope, earlier) = (Scope { namespace: namespace.map(Into::into), ..Scope::default() }, Earlier::default());
    let mut planner = Planner::new(now(), &scope, Limits::default(), &earlier);
    pass.decide(&snapshot(pass, &scope, &objects.0)?, &mut planner)?;
    assert!(planner.decisions.iter().all(|decision| decision.actions.is_empty()));
    Ok((planner.decisions, planner.conclusion.unwrap().answer))
}

/// `name Reason`, and the node if it has one, for each decision.
fn landings(decisions: &[Decision]) -> String {
    let one = |decision: &Decision| {
        let node = json!(decision)["facts"]["node"].as_str().map(|node| format!(" {node}")).unwrap_or_default();
        format!("{} {}{node}", decision.subject.meta().name, reason(decision))
    };
    decisions.iter().map(one).collect::<Vec<_>>().join(", ")
}

fn explanation(objects: &Objects, about: &str) -> String {
    let word = about.split('/').next().unwrap();
    explained(&place(Task::Explain(vec![word.into()])), &objects.0, Given::default(), about)
}
