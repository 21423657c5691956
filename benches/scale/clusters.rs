//! Generated clusters, one for each system, whose right answer is known.

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::support::api::With;

pub struct Cluster {
    pub objects: Box<dyn Iterator<Item = Value>>,
    /// The subcommand and its flags.
    pub line: &'static str,
    /// The kinds whose download is the floor.
    pub lists: &'static [&'static str],
    /// A word that the table has once for each change, or for each pod that `place` finds a node for.
    pub subject: &'static str,
    pub changes: usize,
}

type Generator = fn(usize) -> Cluster;

pub const CLUSTERS: [(&str, Generator); 8] = [
    ("spread", spread),
    ("spread-fit", spread_fit),
    ("rebalance", rebalance),
    ("place", place),
    ("gate", gate),
    ("deschedule", deschedule),
    ("assign-seed", assign_seed),
    ("scores", scores),
];

const NAMESPACES: usize = 211;

pub fn object(kind: &str, namespace: Option<usize>, name: &str, rest: Value) -> Value {
    let digest = Sha256::digest(format!("{kind} {namespace:?} {name}"));
    let uid = Uuid::from_slice(&digest[..16]).unwrap().to_string();
    let metadata =
        json!({"name": name, "uid": uid}).with(json!({"namespace": namespace.map(|number| format!("ns-{number}"))}));
    json!({"kind": kind, "metadata": metadata}).with(rest)
}

pub fn owned_by(owner: &Value) -> Value {
    let meta = &owner["metadata"];
    let reference = json!({"apiVersion": "apps/v1", "kind": owner["kind"], "name": meta["name"], "uid": meta["uid"], "controller": true});
    json!({"metadata": {"ownerReferences": [reference]}})
}

pub fn condition(name: &str) -> Value {
    json!({"type": name, "status": "True", "lastTransitionTime": "2025-01-01T00:01:00Z"})
}

fn template(app: &str) -> Value {
    let env: Vec<Value> = (0..16)
        .map(|n| json!({"name": format!("OPTION_NUMBER_{n}"), "value": format!("{app} is configured with choice {n}")}))
        .collect();
    let container = json!({
        "name": "server", "image": format!("registry.example.com/services/{app}:2025.03.1"), "env": env,
        "args": ["--listen=:8000", "--log-level=info"], "ports": [{"containerPort": 8000}],
        "resources": {"requests": {"cpu": "200m", "memory": "300Mi"}, "limits": {"memory": "600Mi"}},
        "readinessProbe": {"httpGet": {"path": "/ready", "port": 8000}},
    });
    let toleration = |key: &str| json!({"key": format!("node.kubernetes.io/{key}"), "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300});
    json!({"metadata": {"labels": {"app": app}}, "spec": {"containers": [container], "tolerations": [toleration("not-ready"), toleration("unreachable")]}})
}

/// About 4 kB of JSON. Without a node it is pending.
fn pod(namespace: usize, app: &str, replica: usize, node: Option<usize>) -> Value {
    let owned: Map<String, Value> = (0..16)
        .map(|n| (format!("k:{{\"name\":\"OPTION_NUMBER_{n}\"}}"), json!({".": {}, "f:name": {}, "f:value": {}})))
        .collect();
    let managed = json!({"manager": "controller", "operation": "Update", "apiVersion": "v1", "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {"f:env": owned}}});
    let pod = object("Pod", Some(namespace), &format!("{app}-7c9f6d54b8-{replica:05}"), template(app));
    let state = node.map_or(json!({"status": {"phase": "Pending"}}), |node| {
        let conditions = ["PodScheduled", "Initialized", "ContainersReady", "Ready"].map(condition);
        let container = json!({"name": "server", "ready": true, "containerID": format!("containerd://{:064x}", node * 7919 + replica)});
        json!({"spec": {"nodeName": format!("node-{node}")}, "status": {"phase": "Running", "conditions": conditions, "containerStatuses": [container]}})
    });
    pod.with(json!({"metadata": {"managedFields": [managed]}})).with(state)
}

/// A Deployment, its ReplicaSet, and a pod for each entry of `nodes`.
fn workload(number: usize, nodes: &[Option<usize>], pending: &Value) -> Vec<Value> {
    let (app, namespace) = (format!("service-{number}"), number % NAMESPACES);
    let spec = json!({"spec": {"replicas": nodes.len(), "selector": {"matchLabels": {"app": app}}, "template": template(&app)}});
    let deployment = object("Deployment", Some(namespace), &app, spec.clone());
    let set = object("ReplicaSet", Some(namespace), &format!("{app}-7c9f6d54b8"), spec).with(owned_by(&deployment));
    let pod = |(replica, node): (usize, &Option<usize>)| {
        pod(namespace, &app, replica, *node).with(owned_by(&set)).with(if node.is_none() {
            pending.clone()
        } else {
            json!({})
        })
    };
    let pods: Vec<Value> = nodes.iter().enumerate().map(pod).collect();
    [vec![deployment, set.with(json!({"metadata": {"labels": {"app": app}}}))], pods].concat()
}

/// Ten pods a workload and thirty a node. Every tenth workload has two pods on one node, and `pending` more that have
/// none.
fn services(pods: usize, pending: usize, labels: fn(usize) -> Value) -> Box<dyn Iterator<Item = Value>> {
    let (workloads, nodes) = (pods / 10, (pods / 30).max(11));
    let status = json!({"status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "110"}, "conditions": [condition("Ready")]}});
    let machine = move |number: usize| {
        object("Node", None, &format!("node-{number}"), status.clone())
            .with(json!({"metadata": {"labels": labels(number)}}))
    };
    let placed = move |number: usize| {
        let first = usize::from(number.is_multiple_of(10));
        let running = (0..10).map(|replica| Some((number * 10 + first.max(replica)) % nodes));
        workload(number, &Vec::from_iter(running.chain(vec![None; first * pending])), &json!({}))
    };
    Box::new((0..nodes).map(machine).chain((0..workloads).flat_map(placed)))
}

fn spread(pods: usize) -> Cluster {
    Cluster {
        objects: services(pods, 0, |_| Value::Null),
        line: "spread --by-owner",
        lists: &["Pod", "Node", "ReplicaSet", "Deployment"],
        subject: "Duplicate",
        changes: (pods / 10).div_ceil(10),
    }
}

pub fn host_and_zone(number: usize) -> Value {
    json!({"kubernetes.io/hostname": format!("node-{number}"), "topology.kubernetes.io/zone": format!("zone-{}", number % 3)})
}

/// Every replacement fits on every node, so all are scored.
fn spread_fit(pods: usize) -> Cluster {
    let line = "spread --by-owner --fit --max-unavailable 25%";
    Cluster { objects: services(pods, 0, host_and_zone), line, ..spread(pods) }
}

/// The built-in policy: five plugins look at every pod, and the landings are checked as for `spread --fit`.
fn rebalance(pods: usize) -> Cluster {
    Cluster {
        line: "rebalance",
        lists: &["Pod", "Node", "ReplicaSet"],
        subject: "RemoveDuplicates",
        ..spread_fit(pods)
    }
}

/// One pending pod for every hundred. Each fits on every node, so all are scored, by the default spread constraints too.
fn place(pods: usize) -> Cluster {
    Cluster {
        objects: services(pods, 1, host_and_zone),
        line: "place",
        lists: &["Pod", "Node", "ReplicaSet"],
        subject: "Fits",
        changes: (pods / 10).div_ceil(10),
    }
}

/// Each namespace has 85 running and 15 gated pods, and quota for 5 more.
fn gate(pods: usize) -> Cluster {
    let namespace = |number: usize| {
        let quota = object(
            "ApplicationAwareResourceQuota",
            Some(number),
            "cpus",
            json!({"spec": {"hard": {"requests.cpu": "18"}}}),
        );
        let gates = json!({"spec": {"schedulingGates": [{"name": "ApplicationAwareQuotaGate"}]}});
        let job = move |replica| {
            pod(number, "job", replica, (replica < 85).then_some(replica)).with(if replica < 85 {
                json!({})
            } else {
                gates.clone()
            })
        };
        (0..100).map(job).chain([quota])
    };
    Cluster {
        objects: Box::new((0..pods / 100).flat_map(namespace)),
        line: "gate",
        lists: &["Pod"],
        subject: "Fits",
        changes: pods / 100 * 5,
    }
}

/// A binding for every five pods. Every fourth has a stuck pod, and those fall in all namespaces,
/// so the whole member must be read. The server plays the member too. Three other Clusters have room.
fn deschedule(pods: usize) -> Cluster {
    let application = |number: usize| {
        let ready = if number.is_multiple_of(4) { 4 } else { 5 };
        let unschedulable = condition("PodScheduled")
            .with(json!({"status": "False", "reason": "Unschedulable", "message": "0/900 nodes are available"}));
        let nodes = Vec::from_iter((0..5).map(|replica| (replica < ready).then_some(replica)));
        let placement = json!({"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}});
        let binding = object(
            "ResourceBinding",
            Some(number % NAMESPACES),
            &format!("service-{number}-deployment"),
            json!({
                "metadata": {"annotations": {"policy.karmada.io/applied-placement": placement.to_string()}},
                "spec": {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": format!("service-{number}")}, "replicas": 5, "clusters": [{"name": "east", "replicas": 5}], "placement": placement, "replicaRequirements": {"resourceRequest": {"cpu": "250m"}}},
                "status": {"aggregatedStatus": [{"clusterName": "east", "status": {"replicas": 5, "updatedReplicas": 5, "readyReplicas": ready}}]},
            }),
        );
        workload(number, &nodes, &json!({"status": {"conditions": [unschedulable]}})).into_iter().chain([binding])
    };
    let member = |(index, name): (usize, &str)| {
        let apis = json!([{"groupVersion": "apps/v1", "resources": [{"kind": "Deployment"}]}]);
        let summary = json!({"allocatable": {"pods": "9000", "cpu": (100 * index).to_string()}});
        object("Cluster", None, name, json!({"status": {"apiEnablements": apis, "resourceSummary": summary}}))
    };
    let members = ["east", "north", "south", "west"].into_iter().enumerate().map(member);
    Cluster {
        objects: Box::new((0..pods / 5).flat_map(application).chain(members)),
        line: "deschedule --member-context east=test",
        lists: &["ResourceBinding", "Pod", "ReplicaSet", "Deployment"],
        subject: "UnschedulableReplicas",
        changes: (pods / 5).div_ceil(4),
    }
}

/// 200 seeds, and a shoot for every five pods. A tenth of the shoots have no seed yet.
fn assign_seed(pods: usize) -> Cluster {
    let region = |number: usize| {
        format!("{}-{}-{}", ["us", "eu", "ap"][number % 3], ["north", "south", "east", "west"][number % 4], number % 5)
    };
    let seed = move |number: usize| {
        object(
            "Seed",
            None,
            &format!("seed-{number}"),
            json!({
                "spec": {"provider": {"type": "aws", "region": region(number)}, "networks": {"pods": "10.8.0.0/16", "services": "10.9.0.0/16"}},
                "status": {"lastOperation": {}, "conditions": [condition("GardenletReady")], "allocatable": {"shoots": "400"}},
            }),
        )
    };
    let shoot = move |number: usize| {
        let pool = |name: &str| json!({"name": name, "zones": ["a", "b"], "minimum": 2, "maximum": 20, "machine": {"type": "m7i.xlarge"}});
        let spec = json!({"cloudProfileName": "aws", "region": region(number), "networking": {"nodes": "10.180.0.0/16", "pods": "100.64.0.0/12"},
            "provider": {"type": "aws", "workers": [pool("system"), pool("general"), pool("batch")]}});
        let seed = (!number.is_multiple_of(10)).then(|| format!("seed-{}", number % 200));
        object(
            "Shoot",
            Some(number % NAMESPACES),
            &format!("shoot-{number}"),
            json!({"spec": spec.with(json!({"seedName": seed}))}),
        )
    };
    let project = |number: usize| {
        object("Project", None, &format!("project-{number}"), json!({"spec": {"namespace": format!("ns-{number}")}}))
    };
    let objects =
        (0..200).map(seed).chain((0..NAMESPACES).map(project)).chain([object("CloudProfile", None, "aws", json!({}))]);
    Cluster {
        objects: Box::new(objects.chain((0..pods / 5).map(shoot))),
        line: "assign-seed --strategy MinimalDistance",
        lists: &["Shoot", "Seed"],
        subject: "Scheduled",
        changes: (pods / 5).div_ceil(10),
    }
}

/// 40 workers, and a new environment for every fifty pods.
fn scores(pods: usize) -> Cluster {
    let worker = |number: usize| {
        let info = json!({"cpuUsedPercent": (2 * number).to_string(), "memoryUsedPercent": (70 - number).to_string()});
        object(
            "Worker",
            None,
            &format!("worker-{number}"),
            json!({"status": {"workerInfo": info, "conditions": [condition("Ready")]}}),
        )
    };
    let spec = json!({"spec": {"topologyFile": {"configMapRef": {"name": "lab", "key": "topology"}}}});
    let environments =
        (0..pods / 50).map(move |number| object("ProblemEnvironment", Some(0), &format!("lab-{number}"), spec.clone()));
    Cluster {
        objects: Box::new((0..40).map(worker).chain(environments)),
        line: "scores",
        lists: &["ProblemEnvironment"],
        subject: "  Scheduled  ",
        changes: pods / 50,
    }
}
