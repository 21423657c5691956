//! Requests against what a node has left.

use super::*;

#[test]
fn every_request_must_fit_what_is_left() {
    let rows = [
        ("exactly", json!({"cpu": 4, "memory": "1000Mi"}), "ok"),
        ("a millicore more", json!({"cpu": "4001m"}), "cpu ok ok"),
        ("a byte more", json!({"memory": (1000 << 20) + 1}), "memory ok ok"),
        ("both", json!({"cpu": 11, "memory": "2Gi"}), "cpu+memory cpu cpu"),
        ("what only one offers", json!({GPU: 1}), "acme.io/gpu acme.io/gpu ok"),
        ("none of what none offers", json!({"ephemeral-storage": 0}), "ok"),
        ("some of what none offers", json!({"ephemeral-storage": 1}), "ephemeral-storage"),
    ];
    let db = pod("db@a1").with(asking(json!({"cpu": 6, "memory": "9000Mi"})));
    let offer = at("status.allocatable", json!({GPU: 1}));
    check(rows, |requests| verdicts(cluster(asking(requests)).and([db.clone()]).set("b1", offer.clone())));
}

#[test]
fn an_overcommitted_node_takes_pods_that_ask_for_none_of_it() {
    let rows = [("nothing", usual(), "ok"), ("zero", cpu(0), "ok"), ("a little", cpu("1m"), "cpu ok ok")];
    check(rows, |own| verdicts(cluster(own).and([pod("db@a1").with(cpu(12))])));
}

#[test]
fn unfinished_pods_on_known_nodes_count() {
    let rows = [
        ("running", at("status.phase", "Running"), "TooManyPods+cpu ok ok"),
        ("terminating", terminating(), "TooManyPods+cpu ok ok"),
        ("another scheduler's", at("spec.schedulerName", "batch"), "TooManyPods+cpu ok ok"),
        ("another namespace's", at("metadata.namespace", "town"), "TooManyPods+cpu ok ok"),
        ("succeeded", at("status.phase", "Succeeded"), "ok"),
        ("failed", at("status.phase", "Failed"), "ok"),
        ("on an unknown node", at("spec.nodeName", "c1"), "ok"),
        ("pending", at("spec.nodeName", ""), "ok"),
    ];
    let small = cluster(cpu(5)).set("Node", at("status.allocatable.pods", 1));
    check(rows, |patch| verdicts(small.clone().and([pod("db@a1").with(cpu(6)).with(patch)])));
}

#[test]
fn a_node_offers_its_allocatable_or_else_its_capacity() {
    let capacity = at("status.capacity", json!({"cpu": 20, "pods": 1}));
    let rows = [
        ("both", capacity.clone(), "cpu"),
        (
            "only a capacity",
            json!({"status": {"allocatable": null, "capacity": capacity["status"]["capacity"]}}),
            "ok cpu cpu",
        ),
        ("neither", at("status.allocatable", Value::Null), "TooManyPods+cpu cpu cpu"),
        ("rounded up", at("status.allocatable.cpu", "10.9991"), "ok cpu cpu"),
    ];
    check(rows, |patch| verdicts(cluster(cpu(11)).set("a1", patch)));
}

#[test]
fn a_profile_can_exempt_only_extended_resources() {
    let rows = [
        ("by name", (GPU, at("ignoredResources", [GPU])), "ok"),
        ("by group", (GPU, at("ignoredResourceGroups", ["acme.io"])), "ok"),
        ("another group", (GPU, at("ignoredResourceGroups", ["acme"])), GPU),
        ("a native one", ("cpu", at("ignoredResources", ["cpu"])), "cpu"),
        ("a native group", ("kubernetes.io/x", at("ignoredResourceGroups", ["kubernetes.io"])), "kubernetes.io/x"),
    ];
    check(rows, |(name, args)| verdicts(cluster(asking(json!({name: 11}))).and([arguments("NodeResourcesFit", args)])));
}
