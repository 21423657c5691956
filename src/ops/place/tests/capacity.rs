//! `capacity`.

use super::*;
use crate::model::workload::{DAEMON_SET, DEPLOYMENT, STATEFUL_SET};

fn capacity(counting: Counting) -> Capacity {
    Capacity { profiles: Profiles::default(), counting, is_saving: false }
}

fn counted(sample: Sample, most: usize, objects: &Objects) -> Value {
    json!(answered(&capacity(Counting::Copies(sample, most)), objects, None).unwrap().0[0])
}

fn requests(requests: Value) -> Sample {
    Sample::Requests(from_json(requests))
}

#[test]
fn replicas_are_added_after_the_pending_pods_until_one_fits_nowhere() {
    let decision = counted(
        requests(json!({"cpu": "1500m"})),
        100,
        &cluster("a b", "old-1@a new-1 new-2").set("new-2", at("spec.nodeSelector.zone", "a")),
    );
    let nodes = json!([{"name": "a", "copies": 1}, {"name": "b", "copies": 2}]);
    assert_eq!(outcome(&decision), "Skip Counted");
    assert_eq!(decision["facts"], json!({"copies": 3, "nodes": nodes, "objections": {"Insufficient cpu": 2}}));
    assert_says(text(&decision["message"]), &["3 more replicas", "quotas are not counted"]);
}

#[test]
fn counting_stops_at_the_limit() {
    let decision = counted(requests(json!({"cpu": "1m"})), 3, &cluster("a", ""));
    assert_eq!((&decision["facts"]["copies"], &decision["facts"]["objections"]), (&json!(3), &json!({})));
    assert_says(text(&decision["message"]), &["--limit"]);
}

#[test]
fn replicas_obey_the_rules_of_their_pod_or_workload() {
    let apart = json!({"template": avoiding("web")});
    let objects = cluster("a b c", "web-1@a")
        .set("web-1", avoiding("web"))
        .and([workload("Deployment", "web", apart), workload("DaemonSet", "logs", usual())]);
    for (sample, copies) in [
        (Sample::Pod("web-1".into()), 2),
        (Sample::Workload(&DEPLOYMENT, "web".into()), 2),
        (Sample::Workload(&DAEMON_SET, "logs".into()), 3),
    ] {
        assert_eq!(counted(sample, 100, &objects)["facts"]["copies"], copies);
    }
}

#[test]
fn each_replica_of_a_stateful_set_needs_a_volume_of_its_own() {
    let claim = json!({"metadata": {"name": "data"}, "spec": {"storageClassName": "local"}});
    let class = json!({"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer"});
    let volume = |name| {
        object(
            "PersistentVolume",
            name,
            json!({"spec": {"storageClassName": "local"}, "status": {"phase": "Available"}}),
        )
    };
    let objects = cluster("a", "").and([
        workload("StatefulSet", "db", json!({"volumeClaimTemplates": [claim]})),
        object("StorageClass", "local", class),
        volume("one"),
        volume("two"),
    ]);
    let facts = &counted(Sample::Workload(&STATEFUL_SET, "db".into()), 100, &objects)["facts"];
    assert_eq!(facts["copies"], 2);
    assert_eq!(facts["objections"], json!({"node(s) didn't find available persistent volumes to bind": 1}));
}

#[test]
fn what_cannot_be_counted_is_not() {
    let objects =
        cluster("a", "dra-1@a web-1@a bank/web-1@a").set("dra-1", at("spec.resourceClaims", json!([{"name": "gpu"}])));
    assert_eq!(outcome(&counted(Sample::Pod("dra-1".into()), 9, &objects)), "Wait NotModelled");
    let error = |name: &str| {
        answered(&capacity(Counting::Copies(Sample::Pod(name.into()), 9)), &objects, None).err().unwrap().to_string()
    };
    assert_eq!(error("web-1"), "several namespaces have a pod web-1: bank, shop");
    assert_eq!(error("none"), "pod none not found in any namespace");
}

#[test]
fn room_is_listed_by_node_or_summed_by_label() {
    let objects = cluster("a1 a2 b", "web-1@a1 big-1@a2 over-1@b")
        .set("a1", json!({"status": {"allocatable": {"example.com/gpu": 2}}}))
        .set("big-1", asking(json!({"memory": "7Gi"})))
        .set("over-1", asking(json!({"cpu": 5})));
    let (nodes, total) = answered(&capacity(Counting::Room(None)), &objects, None).unwrap();
    let amounts = |cpu, memory, gpu, pods| json!({"cpu": cpu, "memory": memory, "example.com/gpu": gpu, "pods": pods});
    assert_eq!(
        decision_on(&nodes, "a1")["facts"],
        json!({"allocatable": amounts("4", "8Gi", "2", "10"), "requested": amounts("1", "0", "0", "1"), "free": amounts("3", "8Gi", "2", "9")})
    );
    assert_eq!(rows(&nodes[2])[0], "|cpu|4|5|0||██████████ 125%");
    assert_eq!(
        total,
        "In total, on 3 nodes: 7 of 12 cpu, 17Gi of 24Gi memory, 2 of 2 example.com/gpu, 27 of 30 pods free."
    );

    let (zones, _) = answered(&capacity(Counting::Room(Some("zone".into()))), &objects, None).unwrap();
    let facts = &decision_on(&zones, "a")["facts"];
    assert_eq!((&facts["nodes"], &facts["free"]), (&json!(2), &amounts("7", "9Gi", "2", "18")));
    assert_eq!(
        facts["largestPod"],
        json!({"node": "a1", "requests": {"cpu": "3", "memory": "8Gi", "example.com/gpu": "2"}})
    );
}
