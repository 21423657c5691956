//! Builders for nodes, pods and profiles, and patches for them.

use super::*;

pub const HOST: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const GPU: &str = "acme.io/gpu";
pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

/// Three empty nodes, and the pending pod `new` with the label `app=web` and this patch.
pub fn cluster(patch: Value) -> Objects {
    Objects(["a1", "a2", "b1"].map(node).into()).and([pod("new").with(label("app", "web")).with(patch)])
}

/// In the zone that its name begins with.
pub fn node(name: &str) -> Value {
    let allocatable = json!({"cpu": 10, "memory": "10000Mi", "pods": 10});
    object("Node", name, at("status.allocatable", allocatable)).with(label(HOST, name)).with(label(ZONE, &name[..1]))
}

/// In namespace `shop` unless the path names another.
pub fn namespaced(kind: &str, path: &str, rest: Value) -> Value {
    object(kind, &if path.contains('/') { path.to_owned() } else { format!("shop/{path}") }, rest)
}

/// `[namespace/]name[@node]`, with the `app` label that its name begins with.
pub fn pod(word: &str) -> Value {
    let (path, node) = word.split_once('@').unwrap_or((word, ""));
    let app = path.rsplit('/').next().unwrap().split('-').next().unwrap();
    namespaced("Pod", path, json!({"spec": {"nodeName": node, "containers": [{"name": "main"}]}}))
        .with(label("app", app))
}

pub fn pods(words: &str) -> Vec<Value> {
    words.split_whitespace().map(pod).collect()
}

pub fn configured(profile: Value) -> Value {
    json!({"apiVersion": profile::API_VERSION, "kind": profile::KIND, "profiles": [profile]})
}

pub fn arguments(plugin: &str, args: Value) -> Value {
    configured(json!({"pluginConfig": [{"name": plugin, "args": args}]}))
}

pub fn label(key: &str, value: impl Into<Value>) -> Value {
    at("metadata.labels", json!({key: value.into()}))
}

pub fn annotated(key: &str, value: &str) -> Value {
    at("metadata.annotations", json!({key: value}))
}

pub fn owned_by(api_version: &str, kind: &str, name: &str) -> Value {
    let owner = json!({"apiVersion": api_version, "kind": kind, "name": name, "uid": format!("uid-{name}")});
    at("metadata.ownerReferences", [owner.with(at("controller", true))])
}

pub fn manifest() -> Value {
    at("metadata.uid", Value::Null)
}

pub fn terminating() -> Value {
    at("metadata.deletionTimestamp", NOW)
}

pub fn cordoned() -> Value {
    at("spec.unschedulable", true)
}

pub fn tainted(key: &str, effect: &str) -> Value {
    at("spec.taints", [json!({"key": key, "value": "yes", "effect": effect})])
}

pub fn nominated(node: &str) -> Value {
    at("status.nominatedNodeName", node)
}

pub fn asking(requests: Value) -> Value {
    at("spec.containers", [json!({"name": "main", "resources": {"requests": requests}})])
}

pub fn cpu(amount: impl Into<Value>) -> Value {
    asking(at("cpu", amount))
}

pub fn listening(port: Value) -> Value {
    at("spec.containers", [json!({"name": "main", "ports": [port]})])
}

pub fn host_port(number: u16) -> Value {
    listening(at("hostPort", number))
}

pub fn rule(key: &str, operator: &str, values: &str) -> Value {
    json!({"key": key, "operator": operator, "values": Vec::from_iter(values.split_whitespace())})
}

/// A label selector, or a node selector's term.
pub fn having(key: &str, operator: &str, values: &str) -> Value {
    at("matchExpressions", [rule(key, operator, values)])
}

pub fn named(nodes: &str) -> Value {
    at("matchFields", [rule("metadata.name", "In", nodes)])
}

pub fn requiring(terms: impl Into<Value>) -> Value {
    at("spec.affinity.nodeAffinity", json!({REQUIRED: at("nodeSelectorTerms", terms)}))
}

pub fn term(app: &str, key: &str) -> Value {
    json!({"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key})
}

pub fn near(terms: impl Into<Value>) -> Value {
    at("spec.affinity.podAffinity", at(REQUIRED, terms))
}

pub fn apart(terms: impl Into<Value>) -> Value {
    at("spec.affinity.podAntiAffinity", at(REQUIRED, terms))
}

/// A strict spread constraint on the `web` pods, with a `maxSkew` of 1.
pub fn evenly(key: &str) -> Value {
    term("web", key).with(json!({"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}))
}

pub fn spreading(constraints: impl Into<Value>) -> Value {
    at("spec.topologySpreadConstraints", constraints)
}

pub fn service(path: &str, app: &str) -> Value {
    namespaced("Service", path, at("spec.selector.app", app))
}
