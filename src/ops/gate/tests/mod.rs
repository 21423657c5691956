//! Builders that the topic files share. The pass is a black box: objects go in, and decisions come out.

mod controller;
mod explain;
mod gangs;
mod gauges;
mod guests;
mod keys;
mod locks;
mod machines;
mod precedence;
mod properties;
mod queue;
mod reads;
mod rounds;
mod scopes;
mod settings;
mod sight;
mod status;
mod unreadable;
mod usage;

use serde_json::{Value, json};

use super::{Discipline, Gate};
use crate::plan::Decision;
use crate::testing::*;

fn gate_with(strict_fifo: bool, calculator: Option<&str>) -> Gate {
    let calculator = calculator.map(|name| super::Calculator::named(name).unwrap());
    let discipline = if strict_fifo { Discipline::StrictFifo } else { Discipline::Overtaking };
    Gate {
        name: "quota".into(),
        discipline,
        whole_jobs: false,
        calculator,
        ignore_controller: false,
        controller_namespace: None,
        has_overlay: false,
        explained: None,
    }
}

fn gate() -> Gate {
    gate_with(false, None)
}

fn strict() -> Gate {
    gate_with(true, None)
}

fn reserving() -> Gate {
    Gate { discipline: Discipline::Reserve, ..gate() }
}

fn by_jobs() -> Gate {
    Gate { whole_jobs: true, ..gate() }
}

fn calculating(mode: &str) -> Gate {
    gate_with(false, Some(mode))
}

fn only(namespace: &'static str) -> Given {
    Given { namespace: Some(namespace), ..Given::default() }
}

fn selecting(selector: &'static str) -> Given {
    Given { selector, ..Given::default() }
}

fn at_most(changes: usize) -> Given {
    Given { max_changes: Some(changes), ..Given::default() }
}

/// `cpu=1 memory=2Gi` as a JSON object of strings.
fn pairs(text: &str) -> Value {
    Value::Object(
        text.split_whitespace().map(|p| p.split_once('=').unwrap()).map(|(k, v)| (k.into(), v.into())).collect(),
    )
}

fn resources(requests: &str, limits: &str) -> Value {
    json!({"requests": pairs(requests), "limits": pairs(limits)})
}

fn sized(name: &str, requests: &str, limits: &str) -> Value {
    json!({"name": name, "resources": resources(requests, limits)})
}

fn container(millis: i64) -> Value {
    json!({"name": "compute", "resources": {"requests": {"cpu": format!("{millis}m")}}})
}

fn running(path: &str, millis: i64) -> Value {
    object("Pod", path, json!({"spec": {"containers": [container(millis)]}}))
}

fn gated(path: &str, millis: i64) -> Value {
    running(path, millis).with(gates(&["quota"]))
}

// Patches for `with`.

fn spec(spec: Value) -> Value {
    json!({"spec": spec})
}

fn gates(names: &[&str]) -> Value {
    json!({"spec": {"schedulingGates": Vec::from_iter(names.iter().map(|name| json!({"name": name})))}})
}

fn asking(requests: &str, limits: &str) -> Value {
    json!({"spec": {"containers": [sized("compute", requests, limits)]}})
}

fn priority(priority: i32) -> Value {
    json!({"spec": {"priority": priority}})
}

fn aged(seconds: i64) -> Value {
    json!({"metadata": {"creationTimestamp": ago(seconds)}})
}

fn labelled(labels: &str) -> Value {
    json!({"metadata": {"labels": pairs(labels)}})
}

/// Makes a pod one of a pod group of this size.
fn member_of(group: &str, size: impl ToString) -> Value {
    let annotations = json!({"kueue.x-k8s.io/pod-group-total-count": size.to_string()});
    json!({"metadata": {"labels": {"kueue.x-k8s.io/pod-group-name": group}, "annotations": annotations}})
}

fn controlled_by(kind: &str, name: &str) -> Value {
    let owner = json!({"kind": kind, "name": name, "uid": format!("uid-{name}"), "controller": true});
    json!({"metadata": {"ownerReferences": [owner]}})
}

fn phase(phase: &str) -> Value {
    json!({"status": {"phase": phase}})
}

fn deleted(seconds_ago: i64, grace: Option<i64>) -> Value {
    json!({"metadata": {"deletionTimestamp": ago(seconds_ago), "deletionGracePeriodSeconds": grace}})
}

// The other kinds.

fn quota(path: &str, hard: Value) -> Value {
    object("ApplicationAwareResourceQuota", path, json!({"spec": {"hard": hard}}))
}

/// Over all namespaces.
fn cluster_quota(name: &str, hard: Value) -> Value {
    object("ApplicationAwareClusterResourceQuota", name, json!({"spec": {"quota": {"hard": hard}}}))
}

/// The cluster quota `team`, over the namespaces labelled `team=x`.
fn team_quota(hard: Value) -> Value {
    cluster_quota("team", hard).with(spec(json!({"selector": {"labels": {"matchLabels": {"team": "x"}}}})))
}

fn namespace(name: &str, labels: &str) -> Value {
    object("Namespace", name, labelled(labels))
}

fn terminating(name: &str) -> Value {
    namespace(name, "").with(phase("Terminating"))
}

fn aaq(configuration: Value) -> Value {
    object("AAQ", "aaq", json!({"spec": {"configuration": configuration}}))
}

/// Of AAQ's controller. It lasts 15 seconds.
fn lease(namespace: &str, renewed_ago: i64) -> Value {
    let spec = json!({"holderIdentity": "one", "renewTime": ago(renewed_ago), "leaseDurationSeconds": 15});
    object("Lease", &format!("{namespace}/aaq-controller"), json!({"spec": spec}))
}

fn sidecar_evaluators() -> Value {
    aaq(json!({"sidecarEvaluators": [{"name": "licences"}]}))
}

/// A lock that some other actor holds for these pods.
fn held_lock(namespace: &str, pods: &[&str]) -> Value {
    let status = json!({"podsInJobQueue": pods, "controllerLock": {"another": true}});
    object("AAQJobQueueConfig", &format!("{namespace}/aaqjqc"), json!({"status": status}))
}

/// The machine `a/vm`.
fn vmi(rest: Value) -> Value {
    object("VirtualMachineInstance", "a/vm", rest)
}

/// A running launcher of `a/vm`.
fn launcher(name: &str) -> Value {
    let owners = json!([{"kind": "VirtualMachineInstance", "name": "vm", "uid": "uid-vm"}]);
    let metadata = json!({"labels": {"kubevirt.io": "virt-launcher"}, "ownerReferences": owners});
    running(&format!("a/{name}"), 1).with(json!({"metadata": metadata}))
}

fn migration(name: &str) -> Value {
    object("VirtualMachineInstanceMigration", &format!("a/{name}"), json!({"spec": {"vmiName": "vm"}}))
}

/// Marks a launcher as made for this migration.
fn made_for(migration: &str) -> Value {
    let labels = json!({"kubevirt.io/migrationJobUID": format!("uid-{migration}")});
    json!({"metadata": {"labels": labels, "annotations": {"kubevirt.io/migrationJobName": migration}}})
}

// Results.

/// `name Reason, …` for the decisions on pods.
fn pod_reasons(decisions: &[Decision]) -> String {
    let on_pods = decisions.iter().zip(reasons(decisions)).filter(|(d, _)| json!(d)["subject"]["kind"] == "Pod");
    on_pods.map(|(_, reason)| reason).collect::<Vec<_>>().join(", ")
}

/// `namespace/name` of each subject that is decided for this reason.
fn subjects(decisions: &[Decision], wanted: &str) -> Vec<String> {
    let path = |subject: &Value| {
        format!("{}/{}", subject["namespace"].as_str().unwrap_or(""), subject["name"].as_str().unwrap())
    };
    decisions.iter().filter(|d| reason(d) == wanted).map(|d| path(&json!(d)["subject"])).collect()
}

fn demand(decision: &Decision) -> Value {
    json!(decision)["facts"]["demand"].clone()
}

/// What the pod of this name uses, seen by gating it.
fn usage_of(gate: &Gate, objects: &[Value], name: &str) -> Value {
    let hold = |o: &Value| if o["metadata"]["name"] == name { o.clone().with(gates(&["quota"])) } else { o.clone() };
    decision_on(&plan(gate, &Vec::from_iter(objects.iter().map(hold))), name)["facts"]["demand"].clone()
}

/// The usage of a live pod: these keys, and the two that count pods.
fn one_pod(keys: &str) -> Value {
    pairs("pods=1 count/pods=1").with(pairs(keys))
}

/// The status of the object of this name once the plan is carried out.
fn status_after(objects: &[Value], given: Given, name: &str) -> Value {
    let after = carry_out(&plan_given(&gate(), objects, given), objects);
    after.iter().find(|object| object["metadata"]["name"] == name).unwrap()["status"].clone()
}
