//! Clusters that have very many of one thing in one place, from files. Each is run at a tenth of its size too, so that
//! a cost which grows faster than the input shows.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use comfy_table::Table;
use serde_json::{Value, json};

use crate::clusters::{condition, host_and_zone, object, owned_by};
use crate::measure::{BINARY, Cost, measure};
use crate::support::api::With;
use crate::support::kinds;

pub const HEADER: [&str; 7] = ["Shape", "Size", "Command", "CPU at a tenth (s)", "CPU (s)", "Growth", "Peak (MiB)"];

const NODES: usize = 600;
const REPLICAS: usize = 12;
const FIT: &str = "spread --by-owner --fit";

type Objects = Box<dyn Iterator<Item = Value>>;

struct Shape {
    name: &'static str,
    /// Of `--pods`.
    percent: usize,
    make: fn(usize) -> Objects,
    /// `INPUT` is the file that it reads, and `PLAN` what it would do without that flag.
    lines: &'static [&'static str],
}

const SHAPES: [Shape; 10] = [
    Shape { name: "one namespace", percent: 40, make: crowded, lines: &["spread -l chart", FIT, "rebalance"] },
    Shape { name: "a budget each", percent: 40, make: budgeted, lines: &["spread --by-owner", "rebalance"] },
    Shape { name: "a Service each", percent: 40, make: served, lines: &[FIT] },
    Shape { name: "an anti-affinity term each", percent: 40, make: wary, lines: &[FIT, "rebalance"] },
    Shape { name: "no room anywhere", percent: 40, make: overfull, lines: &[FIT] },
    Shape { name: "StatefulSets in pairs", percent: 16, make: paired, lines: &[FIT] },
    Shape {
        name: "one Deployment",
        percent: 16,
        make: monolith,
        lines: &["spread --by-owner", FIT, "explain deploy/release-0 -n ns-0"],
    },
    Shape { name: "one queue", percent: 34, make: queued, lines: &["gate --reserve", "gate --with INPUT"] },
    Shape { name: "a cluster quota for each tenant", percent: 34, make: tenants, lines: &["gate", "gate -n ns-0"] },
    Shape { name: "environments to create", percent: 34, make: labs, lines: &["problems --approved PLAN"] },
];

pub fn time(pods: usize, runs: u8, table: &mut Table) {
    let folder = tempfile::tempdir().unwrap();
    for Shape { name, percent, make, lines } in SHAPES {
        eprintln!("timing {name}");
        let size = pods * percent / 100;
        let inputs = [size / 10, size].map(|size| {
            let input = folder.path().join(format!("{size}.json"));
            save(make(size), &input);
            input
        });
        for line in lines {
            let [tenth, whole] = inputs.each_ref().map(|input| cost_of(line, input, runs));
            let (small, large) = (tenth.cpu_seconds, whole.cpu_seconds);
            let figures = [format!("{small:.2}"), format!("{large:.2}"), format!("{:.1}", large / small)];
            let cells = [name.to_owned(), size.to_string(), (*line).to_owned()].into_iter().chain(figures);
            table.add_row(cells.chain([format!("{:.0}", whole.peak_mib)]));
        }
    }
}

fn save(objects: Objects, path: &Path) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    for mut object in objects {
        if object["apiVersion"].is_null() {
            object["apiVersion"] = kinds::named(object["kind"].as_str().unwrap()).api_version.into();
        }
        writeln!(file, "{object}").unwrap();
    }
    file.flush().unwrap();
}

fn cost_of(line: &str, input: &Path, runs: u8) -> Cost {
    let (plan, out) = (input.with_extension("plan"), input.with_extension("out"));
    let line = format!("{} -f {}", line.replace("INPUT", input.to_str().unwrap()), input.display());
    if line.contains("PLAN") {
        measure(BINARY, &line.replace("--approved PLAN", "-o json"), &plan);
    }
    let line = line.replace("PLAN", plan.to_str().unwrap());
    Cost::typical(&Vec::from_iter((0..runs).map(|_| measure(BINARY, &line, &out))))
}

fn nodes(number: usize, cores: usize) -> impl Iterator<Item = Value> {
    (0..number).map(move |number| {
        let status =
            json!({"allocatable": {"cpu": cores.to_string(), "pods": "220"}, "conditions": [condition("Ready")]});
        let rest = json!({"metadata": {"labels": host_and_zone(number)}, "status": status});
        object("Node", None, &format!("node-{number}"), rest)
    })
}

/// All are releases of one chart, so that one of their labels tells none apart.
fn labels(release: usize) -> Value {
    json!({"chart": "store", "instance": format!("release-{release}"), "tier": "backend"})
}

fn selecting(kind: &str, release: usize, spec: Value) -> Value {
    let spec = spec.with(json!({"selector": {"matchLabels": labels(release)}}));
    object(kind, Some(0), &format!("release-{release}"), json!({"spec": spec}))
}

fn small_pod(namespace: usize, name: &str) -> Value {
    let container = json!({"name": "store", "image": "store:3", "resources": {"requests": {"cpu": "200m"}}});
    object("Pod", Some(namespace), name, json!({"spec": {"containers": [container]}}))
}

/// A Deployment and its ReplicaSet, or a StatefulSet, and a pod on each of these nodes.
fn release(kind: &str, number: usize, nodes: Vec<usize>, spec: Value) -> Objects {
    let mut owners = vec![selecting(kind, number, json!({"replicas": nodes.len()}))];
    if kind == "Deployment" {
        owners.push(selecting("ReplicaSet", number, json!({"replicas": nodes.len()})).with(owned_by(&owners[0])));
    }
    let status = json!({"phase": "Running", "conditions": [condition("Ready")]});
    let common = json!({"metadata": {"labels": labels(number)}, "spec": spec, "status": status});
    let common = common.with(owned_by(owners.last().unwrap()));
    let pod = move |(replica, node): (usize, usize)| {
        let placed = json!({"spec": {"nodeName": format!("node-{node}")}});
        small_pod(0, &format!("release-{number}-{replica}")).with(common.clone()).with(placed)
    };
    Box::new(owners.into_iter().chain(nodes.into_iter().enumerate().map(pod)))
}

/// Each has its first two pods on one node.
fn releases(pods: usize, cores: usize, spec: fn(usize) -> Value) -> Objects {
    let one = move |number: usize| {
        let places = (0..REPLICAS).map(|replica| (number * (REPLICAS + 1) + replica.max(1)) % NODES);
        release("Deployment", number, places.collect(), spec(number))
    };
    Box::new(nodes(NODES, cores).chain((0..pods / REPLICAS).flat_map(one)))
}

fn crowded(pods: usize) -> Objects {
    releases(pods, 96, |_| json!({}))
}

/// As in manifests, they have no status.
fn budgeted(pods: usize) -> Objects {
    let budget = |number: usize| selecting("PodDisruptionBudget", number, json!({"maxUnavailable": 1}));
    Box::new(crowded(pods).chain((0..pods / REPLICAS).map(budget)))
}

fn served(pods: usize) -> Objects {
    let service = |number: usize| {
        object(
            "Service",
            Some(0),
            &format!("release-{number}"),
            json!({"apiVersion": "v1", "spec": {"selector": labels(number)}}),
        )
    };
    Box::new(crowded(pods).chain((0..pods / REPLICAS).map(service)))
}

fn wary(pods: usize) -> Objects {
    releases(pods, 96, |number| {
        let term =
            json!({"labelSelector": {"matchLabels": labels(number + 2)}, "topologyKey": "kubernetes.io/hostname"});
        json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}})
    })
}

fn overfull(pods: usize) -> Objects {
    releases(pods, 0, |_| json!({}))
}

/// Half of all pods are evicted, and each replacement is judged with the earlier ones gone.
fn paired(pods: usize) -> Objects {
    let pair = |number: usize| release("StatefulSet", number, vec![number % NODES; 2], json!({}));
    Box::new(nodes(NODES, 96).chain((0..pods / 2).flat_map(pair)))
}

fn monolith(pods: usize) -> Objects {
    let places = (0..pods).map(|replica| replica / 5).collect();
    Box::new(nodes(pods.div_ceil(5), 96).chain(release("Deployment", 0, places, json!({}))))
}

fn jobs(namespace: usize, number: usize) -> impl Iterator<Item = Value> {
    let gates = json!({"spec": {"schedulingGates": [{"name": "ApplicationAwareQuotaGate"}]}});
    (0..number).map(move |job| small_pod(namespace, &format!("task-{job}")).with(gates.clone()))
}

fn queued(pods: usize) -> Objects {
    let spec = json!({"spec": {"hard": {"requests.cpu": (pods / 15).to_string()}}});
    Box::new(jobs(0, pods).chain([object("ApplicationAwareResourceQuota", Some(0), "cpus", spec)]))
}

/// Their quotas go by label and by annotation in turn.
fn tenants(pods: usize) -> Objects {
    let tenant = |number: usize| {
        let (name, mark) = (format!("ns-{number}"), json!({"owner": format!("tenant-{number}")}));
        let selector = if number.is_multiple_of(2) {
            json!({"labels": {"matchLabels": mark}})
        } else {
            json!({"annotations": mark})
        };
        let spec = json!({"spec": {"selector": selector, "quota": {"hard": {"requests.cpu": "1"}}}});
        let namespace = object("Namespace", None, &name, json!({"metadata": {"labels": mark, "annotations": mark}}));
        jobs(number, REPLICAS).chain([namespace, object("ApplicationAwareClusterResourceQuota", None, &name, spec)])
    };
    Box::new((0..pods / REPLICAS).flat_map(tenant))
}

fn labs(environments: usize) -> Objects {
    let file = |key: String| json!({"configMapRef": {"name": "exercises", "key": key}});
    let switches: Vec<Value> = (0..16).map(|number| file(format!("switch-{number}.conf"))).collect();
    let template = json!({"spec": {"topologyFile": file("topology".to_owned()), "configFiles": switches}});
    let spec = json!({"spec": {"assignableReplicas": environments / 30, "template": template}});
    Box::new((0..30).map(move |number| object("Problem", Some(0), &format!("exercise-{number}"), spec.clone())))
}
