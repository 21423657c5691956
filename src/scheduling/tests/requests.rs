//! How a pod's requests add up, with the API server's defaults, and padded for scoring.

use super::*;
use crate::scheduling::load::Load;

fn written(load: &Load) -> String {
    joined(load.iter().map(|(resource, units)| format!("{resource}={}", resource.written(units))))
}

pub fn requests_in(objects: Objects) -> String {
    with_scheduler(objects, |scheduler| written(&subject(scheduler, "new").needs.requests))
}

fn requests(patch: Value) -> String {
    requests_in(cluster(patch))
}

fn plain(cpu: impl Into<Value>) -> Value {
    at("resources.requests.cpu", cpu)
}

fn sidecar(cpu: u32) -> Value {
    plain(cpu).with(json!({"name": "side", "restartPolicy": "Always"}))
}

fn containers(list: impl Into<Value>) -> Value {
    at("spec.containers", list)
}

fn after(init_containers: impl Into<Value>) -> Value {
    at("spec.initContainers", init_containers)
}

fn whole(side: &str, amounts: Value) -> Value {
    at("spec.resources", at(side, amounts))
}

#[test]
fn a_pod_requests_the_most_that_its_containers_need_at_once() {
    let memory = at("resources.requests.memory", "1Gi");
    let rows = [
        ("containers add up", containers([plain(1), plain("500m")]), "cpu=1500m"),
        ("init containers take turns", cpu(1).with(after([plain(3), plain(2)])), "cpu=3"),
        ("a small init container", cpu(4).with(after([plain(3)])), "cpu=4"),
        ("each resource by itself", cpu(4).with(after([plain(1).with(memory)])), "cpu=4 memory=1Gi"),
        ("sidecars stay", cpu(4).with(after([sidecar(1), sidecar(2)])), "cpu=7"),
        ("a sidecar before", cpu(1).with(after([sidecar(2), plain(5)])), "cpu=7"),
        ("a sidecar after", cpu(1).with(after([plain(5), sidecar(2)])), "cpu=5"),
        ("overhead comes on top", cpu(1).with(after([plain(3)])).with(at("spec.overhead.cpu", "250m")), "cpu=3250m"),
    ];
    check(rows, requests);
}

#[test]
fn each_quantity_rounds_up_to_thousandths_and_the_sum_to_whole_units() {
    let bytes = |amount| at("resources.requests.memory", amount);
    let rows = [
        ("slivers of a core", containers([plain("100u"), plain("100u")]), "cpu=2m"),
        ("parts of one byte", containers([bytes("400m"), bytes("400m")]), "memory=1"),
        ("parts of two", containers([bytes("600m"), bytes("600m")]), "memory=2"),
    ];
    check(rows, requests);
}

#[test]
fn pod_level_requests_replace_the_sum_for_cpu_memory_and_huge_pages() {
    let rows = [
        ("cpu", whole("requests", json!({"cpu": 5})), "cpu=5 memory=1Gi"),
        ("huge pages", whole("requests", json!({"hugepages-2Mi": "4Mi"})), "cpu=1 memory=1Gi hugepages-2Mi=4Mi"),
        ("no other resource", whole("requests", json!({GPU: 1})), "cpu=1 memory=1Gi"),
        ("overhead", whole("requests", json!({"cpu": 5})).with(at("spec.overhead.cpu", 1)), "cpu=6 memory=1Gi"),
    ];
    check(rows, |patch| requests(asking(json!({"cpu": 1, "memory": "1Gi"})).with(patch)));
}

#[test]
fn limits_stand_in_for_missing_requests() {
    let limit = at("resources.limits", json!({"cpu": 3, "memory": "2Gi"}));
    let of_pod = whole("limits", json!({"cpu": 8, "memory": "4Gi"}));
    let rows = [
        ("a container's", containers([limit.clone()]), "cpu=3 memory=2Gi"),
        ("an init container's", after([limit.clone()]), "cpu=3 memory=2Gi"),
        ("zero is a request", containers([limit.with(plain(0))]), "memory=2Gi"),
        ("the pod's", of_pod.clone(), "cpu=8 memory=4Gi"),
        ("unless a container names it", of_pod.clone().with(cpu(1)).with(after([sidecar(2)])), "cpu=3 memory=4Gi"),
        ("or the pod does", of_pod.with(cpu(1)).with(at("spec.resources.requests.cpu", 2)), "cpu=2 memory=4Gi"),
    ];
    check(rows, requests);
}

#[test]
fn a_resized_container_holds_the_most_of_what_it_asks_and_has() {
    let status = |actual, allocated| plain(actual).with(at("allocatedResources.cpu", allocated));
    let main = |status: Value| at("status.containerStatuses", [status.with(at("name", "main"))]);
    let side = at("status.initContainerStatuses", [status(5, 1).with(at("name", "side"))]);
    let pending = |reason| at("status.conditions", [json!({"type": "PodResizePending", "reason": reason})]);
    let rows = [
        ("growing", main(status(1, 2)), "cpu=3"),
        ("shrinking", main(status(5, 4)), "cpu=5"),
        ("allocated", main(status(4, 6)), "cpu=6"),
        ("a status without resources", main(at("allocatedResources.cpu", 6)), "cpu=3"),
        ("deferred", main(status(1, 2)).with(pending("Deferred")), "cpu=3"),
        ("infeasible", main(status(1, 2)).with(pending("Infeasible")), "cpu=2"),
        ("a sidecar", after([sidecar(1)]).with(side), "cpu=8"),
    ];
    check(rows, |patch| requests(cpu(3).with(at("spec.nodeName", "a1")).with(patch)));
}

#[test]
fn padding_fills_in_what_a_container_does_not_name() {
    let rows = [
        ("nothing", usual(), "cpu=100m memory=200Mi"),
        ("each container", containers([plain(1), usual()]), "cpu=1100m memory=400Mi"),
        ("an explicit zero", cpu(0), "memory=200Mi"),
        ("an init container", cpu("10m").with(after([usual()])), "cpu=100m memory=200Mi"),
        ("a sidecar", after([sidecar(1)]), "cpu=1100m memory=400Mi"),
        ("pod-level cpu", whole("requests", at("cpu", 2)), "cpu=2 memory=200Mi, judged as cpu=100m memory=200Mi"),
        (
            "pod-level memory, and cpu in one container",
            whole("requests", at("memory", "1Gi")).with(containers([plain(1), usual()])),
            "cpu=1 memory=1Gi, judged as cpu=1100m memory=400Mi",
        ),
    ];
    check(rows, |patch| {
        let needs = with_scheduler(cluster(patch), |scheduler| subject(scheduler, "new").needs);
        let (counted, judged) = (written(&needs.padded), written(&needs.padded_as_subject));
        if counted == judged { counted } else { format!("{counted}, judged as {judged}") }
    });
}
