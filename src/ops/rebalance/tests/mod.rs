mod duplicates;
mod explain;
mod landings;
mod lifetimes;
mod measured;
mod node_fit;
mod placement;
mod policy;
mod properties;
mod protection;
mod reads;
mod rounds;
mod runs;
mod topology;
mod utilization;

use serde_json::{Value, json};

use super::plugins::BALANCING;
use super::*;
use crate::plan::Reason;
use crate::scheduling::evictor::{Guard, Protection, Rules, Share};
use crate::testing::*;

const OPT_IN: &str = "descheduler.alpha.kubernetes.io/evict";
const PREFER_NOT: &str = "descheduler.alpha.kubernetes.io/prefer-no-eviction";
const TAINTS: &str = "RemovePodsViolatingNodeTaints";
const SKEW: &str = "RemovePodsViolatingTopologySpreadConstraint";
const ANTI: &str = "RemovePodsViolatingInterPodAntiAffinity";
const AFFINITY: &str = "RemovePodsViolatingNodeAffinity";
const LOW: &str = "LowNodeUtilization";
const HIGH: &str = "HighNodeUtilization";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

/// Configures these plugins, and enables each at its point.
fn profile(name: &str, plugins: &[(&str, Value)]) -> Value {
    let enabled = |is_balancing: bool| {
        let names = plugins.iter().map(|(name, _)| *name).filter(|name| *name != "DefaultEvictor");
        Vec::from_iter(names.filter(|name| BALANCING.iter().any(|it| it.name() == *name) == is_balancing))
    };
    let config = Vec::from_iter(plugins.iter().map(|(name, args)| json!({"name": name, "args": args})));
    let points = json!({"deschedule": {"enabled": enabled(false)}, "balance": {"enabled": enabled(true)}});
    json!({"name": name, "pluginConfig": config, "plugins": points})
}

fn policy(plugins: &[(&str, Value)]) -> Value {
    json!({"apiVersion": "descheduler/v1alpha2", "profiles": [profile("main", plugins)]})
}

fn only(plugin: &str, args: Value) -> Value {
    policy(&[(plugin, args)])
}

/// Selects every pod of these tests.
fn old_age() -> (&'static str, Value) {
    ("PodLifeTime", json!({"maxPodLifeTimeSeconds": 60}))
}

fn pass_of(policy: PolicySource, is_guarded: bool) -> Rebalance {
    let evictor = Rules {
        protection: Protection::Off,
        cooldown: None,
        guard: is_guarded.then(Guard::default),
        max_unavailable: is_guarded.then_some(Share::Percent(100)),
        has_exemptions: true,
        grace_period_seconds: None,
    };
    Rebalance { policy, evictor, is_saving: false }
}

fn unguarded(policy: &Value) -> Rebalance {
    pass_of(PolicySource::File(Policy::parse(&policy.to_string()).unwrap().into()), false)
}

/// At any pace.
fn guarded(policy: &Value) -> Rebalance {
    pass_of(unguarded(policy).policy, true)
}

/// The evicted pods' names in order, and after each other pod's name its reason: `a b c:NoRoom`.
fn verdicts(decisions: &[Decision]) -> String {
    let word = |decision: &Decision| match &decision.subject.meta().name {
        name if decision.actions.is_empty() => format!("{name}:{}", reason(decision)),
        name => name.to_string(),
    };
    Vec::from_iter(decisions.iter().map(word)).join(" ")
}

fn upstream(policy: &Value, objects: &Objects) -> String {
    verdicts(&plan(&unguarded(policy), &objects.0))
}

fn ours(policy: &Value, objects: &Objects) -> String {
    verdicts(&plan(&guarded(policy), &objects.0))
}

fn facts_on(pass: &Rebalance, objects: &Objects, name: &str) -> Value {
    decision_on(&plan(pass, &objects.0), name)["facts"].take()
}

fn warnings(pass: &Rebalance, objects: &Objects) -> String {
    try_plan(pass, &objects.0, Given::default()).unwrap().warnings.join("\n")
}

/// Nodes by name, and pods as `name@node` or `name@node=cpu`.
fn cluster(nodes: &str, pods: &str) -> Objects {
    let pod = |word: &str| {
        let (path, place) = word.split_once('@').unwrap();
        match place.split_once('=') {
            Some((node, cpu)) => pod(path, node).with(asking(json!({"cpu": cpu}))),
            None => pod(path, place),
        }
    };
    Objects(nodes.split_whitespace().map(node).chain(pods.split_whitespace().map(pod)).collect())
}

/// A ready node of 10 cpus, in the zone that its name begins with.
fn node(name: &str) -> Value {
    let status = json!({"allocatable": {"cpu": 10, "memory": "10Gi", "pods": 20}, "conditions": [ready("True")]});
    object("Node", name, json!({"metadata": {"labels": {"host": name, "zone": name[..1]}}, "status": status}))
}

/// In namespace `shop` unless the path names another.
fn namespaced(kind: &str, path: &str, rest: Value) -> Value {
    object(kind, &if path.contains('/') { path.to_owned() } else { format!("shop/{path}") }, rest)
}

/// A running pod, two hours old, of the ReplicaSet and with the `app` label that its name begins with.
fn pod(path: &str, node: &str) -> Value {
    let app = path.rsplit('/').next().unwrap().split('-').next().unwrap();
    let spec = json!({"nodeName": node, "containers": [{"name": "main", "image": "main:1"}]});
    namespaced("Pod", path, json!({"spec": spec, "status": {"phase": "Running", "conditions": [ready("True")]}}))
        .with(json!({"metadata": {"labels": {"app": app}, "creationTimestamp": ago(7200)}}))
        .with(owned_by(&[("ReplicaSet", app)]))
}

fn ready(status: &str) -> Value {
    json!({"type": "Ready", "status": status})
}

fn not_ready() -> Value {
    at("status.conditions", [ready("False")])
}

fn asking(requests: Value) -> Value {
    at("spec.containers", [json!({"name": "main", "image": "main:1", "resources": {"requests": requests}})])
}

/// The first is the controller.
fn owned_by(owners: &[(&str, &str)]) -> Value {
    let reference = |(index, (kind, name)): (usize, &(&str, &str))| json!({"kind": kind, "name": name, "uid": format!("uid-{name}"), "controller": index == 0});
    at("metadata.ownerReferences", Vec::from_iter(owners.iter().enumerate().map(reference)))
}

fn annotated(key: &str, value: &str) -> Value {
    json!({"metadata": {"annotations": {key: value}}})
}

fn terminating() -> Value {
    at("metadata.deletionTimestamp", json!(ago(1)))
}

fn in_phase(phase: &str) -> Value {
    at("status.phase", phase)
}

fn with_local_data() -> Value {
    at("spec.volumes", [json!({"name": "data", "emptyDir": {}})])
}

fn cordoned() -> Value {
    at("spec.unschedulable", true)
}

/// As kubectl spells them: `key=value:Effect`.
fn tainted(taints: &str) -> Value {
    let taint = |word: &str| {
        let (pair, effect) = word.split_once(':').unwrap();
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        json!({"key": key, "value": value, "effect": effect})
    };
    at("spec.taints", Vec::from_iter(taints.split_whitespace().map(taint)))
}

fn tolerating(toleration: Value) -> Value {
    at("spec.tolerations", [toleration])
}

fn in_zone(zone: &str) -> Value {
    json!({"matchExpressions": [{"key": "zone", "operator": "In", "values": [zone]}]})
}

fn preferring(zone: &str) -> Value {
    json!({"spec": {"affinity": {"nodeAffinity": {PREFERRED: [{"weight": 100, "preference": in_zone(zone)}]}}}})
}

fn avoiding(app: &str, key: &str, more: Value) -> Value {
    let term = json!({"topologyKey": key, "labelSelector": {"matchLabels": {"app": app}}}).with(more);
    json!({"spec": {"affinity": {"podAntiAffinity": {REQUIRED: [term]}}}})
}

fn over_zones(more: Value) -> Value {
    let selector = json!({"matchLabels": {"app": "web"}});
    let constraint =
        json!({"topologyKey": "zone", "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector});
    at("spec.topologySpreadConstraints", [constraint.with(more)])
}

/// A budget over every pod of its namespace.
fn budget(path: &str, allowed: usize) -> Value {
    let rest = json!({"spec": {"selector": {}}, "status": {"disruptionsAllowed": allowed}});
    namespaced("PodDisruptionBudget", path, rest)
}

fn cpu_between(low: u8, high: u8) -> Value {
    json!({"thresholds": {"cpu": low}, "targetThresholds": {"cpu": high}})
}
