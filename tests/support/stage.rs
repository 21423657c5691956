//! Small clusters for the real scheduler to work on, and the kubelet's part in them.

use serde_json::{Value, json};

use super::api::{With, eventually, path_of};
use super::lab::Lab;

pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const NOWHERE: &str = "nowhere";

pub fn add_node(lab: &Lab, name: &str, cpu: &str, more: Value) {
    let node = json!({
        "kind": "Node", "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name}},
        "status": {"allocatable": {"cpu": cpu, "memory": "16Gi", "pods": "20"}, "conditions": [{"type": "Ready", "status": "True"}]},
    });
    lab.create(&node.with(more));
}

/// Returns once the scheduler knows of every change to the nodes so far, which it hears of in order.
pub fn let_the_scheduler_catch_up(lab: &Lab) {
    let nodes = lab.get("Node", "");
    let mark = json!({"probe": nodes["metadata"]["resourceVersion"]});
    lab.patch("Node", &path_of(&nodes["items"][0]), json!({"metadata": {"labels": mark}}));
    let spec = json!({"nodeSelector": mark, "tolerations": [{"operator": "Exists"}], "containers": [{"name": "probe", "image": "probe"}]});
    lab.create(&json!({"kind": "Pod", "metadata": {"name": "probe", "namespace": "default"}, "spec": spec}));
    eventually("the probe's node", || lab.get("Pod", "default/probe")["spec"]["nodeName"].is_string());
    lab.delete("Pod", "default/probe");
}

pub fn deployment(name: &str, replicas: usize, cpu: &str, more_spec: Value) -> Value {
    // The requests are left to default to these.
    let container = json!({"name": "app", "image": name, "resources": {"limits": {"cpu": cpu, "memory": "1Gi"}}});
    let template =
        json!({"metadata": {"labels": {"app": name}}, "spec": json!({"containers": [container]}).with(more_spec)});
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "namespace": "default"},
        "spec": {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template},
    })
}

pub fn live_pods(lab: &Lab) -> Vec<Value> {
    lab.list("Pod").into_iter().filter(|pod| pod["metadata"]["deletionTimestamp"].is_null()).collect()
}

/// The scheduler's message, if it has found no node for the pod.
pub fn refusal(pod: &Value) -> Option<&str> {
    pod["status"]["conditions"].as_array()?.iter().find(|it| it["reason"] == "Unschedulable")?["message"].as_str()
}

/// `web on big`, for a pod of the Deployment `web`.
pub fn landing(pod: &Value, node: &Value) -> String {
    format!("{} on {}", pod["name"].as_str().unwrap().split('-').next().unwrap(), node.as_str().unwrap_or(NOWHERE))
}

pub fn sorted(landings: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut landings = Vec::from_iter(landings);
    landings.sort();
    landings
}

/// Waits for the scheduler's word on `count` pods, and says where they are. No kubelet runs, so it also reports those
/// that have a node as ready.
pub fn settle(lab: &Lab, count: usize) -> Vec<String> {
    let is_bound = |pod: &Value| pod["spec"]["nodeName"].is_string();
    let mut pods = Vec::new();
    eventually(&format!("a verdict on {count} pods"), || {
        pods = live_pods(lab);
        pods.len() == count && pods.iter().all(|pod| is_bound(pod) || refusal(pod).is_some())
    });
    for pod in pods.iter().filter(|pod| is_bound(pod) && pod["status"]["phase"] != "Running") {
        let status = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
        lab.patch("Pod", &path_of(pod), json!({"status": status}));
    }
    sorted(pods.iter().map(|pod| landing(&pod["metadata"], &pod["spec"]["nodeName"])))
}
