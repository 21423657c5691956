//! A guest's size, and the memory that KubeVirt adds to it.

use super::*;
use crate::model::quantity::Amount;

const MI: i128 = 1 << 20;
/// The overhead of a machine that says nothing: the fixed part, one vCPU and graphics.
const BARE: i128 = (228 + 8 + 32) * MI;

fn domain(domain: Value) -> Value {
    spec(json!({"domain": domain}))
}

fn devices(devices: Value) -> Value {
    domain(json!({"devices": devices}))
}

fn wanting(requests: &str, limits: &str) -> Value {
    domain(json!({"resources": resources(requests, limits)}))
}

fn kubevirt(configuration: Value) -> Value {
    object("KubeVirt", "kubevirt/kubevirt", json!({"spec": {"configuration": configuration}}))
}

/// What the source and the target use of one key.
fn charges(machine: &Value, key: &str) -> [String; 2] {
    let (old, new) = (launcher("old").with(aged(1)), launcher("new").with(aged(2)).with(made_for("m")));
    let objects = [vmi(machine.clone()), migration("m"), old, new];
    let usage = |name| usage_of(&calculating("DedicatedVirtualResources"), &objects, name);
    ["old", "new"].map(|name| usage(name)[key].as_str().unwrap_or("0").to_owned())
}

/// The bytes that come off a launcher's memory request.
fn overhead_under(kubevirt: Value, machine: Value) -> i128 {
    let objects = [kubevirt, vmi(machine), launcher("p").with(asking("memory=4Gi", ""))];
    let usage = usage_of(&calculating("GuestEffectiveResources"), &objects, "p");
    4096 * MI - usage["requests.memory"].as_str().unwrap().parse::<Amount>().unwrap().ceil()
}

/// How much more than [`BARE`] a machine costs.
fn extra(machine: Value) -> i128 {
    overhead_under(kubevirt(json!({})), machine) - BARE
}

#[test]
fn guest_memory_is_the_first_that_is_present() {
    let mut machine = json!({});
    // Each step adds a source that outranks those before it.
    for (label, added, source_and_target) in [
        ("none", json!({}), ["0", "0"]),
        ("the limit", wanting("", "memory=8Gi"), ["8Gi", "0"]),
        ("the request", wanting("memory=2Gi", ""), ["2Gi", "0"]),
        ("the guest", domain(json!({"memory": {"guest": "4Gi"}})), ["4Gi", "0"]),
        ("the status, for the source", json!({"status": {"memory": {"guestRequested": "1Gi"}}}), ["1Gi", "3Gi"]),
    ] {
        machine = machine.with(added);
        assert_eq!(charges(&machine, "memory/vmi"), source_and_target, "{label}");
    }
}

#[test]
fn guest_cpu_is_the_first_that_is_present() {
    let mut machine = json!({});
    for (label, added, source_and_target) in [
        ("none", json!({}), ["0", "0"]),
        ("the limit", wanting("", "cpu=8"), ["8", "0"]),
        ("the request", wanting("cpu=1500m", ""), ["1500m", "0"]),
        ("an empty topology", domain(json!({"cpu": {}})), ["0", "0"]),
        ("the topology", domain(json!({"cpu": {"cores": 5}})), ["5", "0"]),
        ("the status, for the source", json!({"status": {"currentCPUTopology": {"cores": 2}}}), ["2", "3"]),
    ] {
        machine = machine.with(added);
        assert_eq!(charges(&machine, "cpu/vmi"), source_and_target, "{label}");
    }
}

#[test]
fn a_topology_counts_the_product_of_its_non_zero_parts() {
    for (cores, sockets, threads, expected) in
        [(2, 3, 5, "30"), (0, 3, 5, "15"), (2, 0, 5, "10"), (2, 3, 0, "6"), (0, 0, 1, "1"), (0, 0, 0, "0")]
    {
        let machine = domain(json!({"cpu": {"cores": cores, "sockets": sockets, "threads": threads}}));
        assert_eq!(charges(&machine, "cpu/vmi")[0], expected, "{machine}");
    }
}

#[test]
fn overhead_comes_off_the_prefixed_memory_keys_down_to_zero() {
    for (requests, limits, expected) in [
        ("memory=1268Mi", "memory=2268Mi", "memory=1268Mi requests.memory=1000Mi limits.memory=2000Mi"),
        ("memory=268Mi", "memory=269Mi", "memory=268Mi limits.memory=1Mi"),
        ("memory=267Mi", "", "memory=267Mi"),
    ] {
        let objects = [kubevirt(json!({})), vmi(json!({})), launcher("p").with(asking(requests, limits))];
        assert_eq!(usage_of(&calculating("GuestEffectiveResources"), &objects, "p"), one_pod(expected), "{requests}");
    }
}

#[test]
fn there_is_no_overhead_without_a_live_kubevirt() {
    for (label, installed, expected) in [
        ("live", kubevirt(json!({})), BARE),
        ("being deleted", kubevirt(json!({})).with(deleted(1, None)), 0),
        ("absent", namespace("kubevirt", ""), 0),
        ("unserved", unserved("KubeVirt"), 0),
    ] {
        assert_eq!(overhead_under(installed, json!({})), expected, "{label}");
    }
}

#[test]
fn page_tables_cost_a_512th_of_the_request_in_whole_kilobytes() {
    for (request, bytes) in [("0", 0), ("1", 1), ("1000", 1), ("1001", 3), ("512M", 1_000_000), ("1Gi", 2 * MI)] {
        assert_eq!(extra(wanting(&format!("memory={request}"), "")), bytes, "{request}");
    }
    assert_eq!(extra(wanting("", "memory=1Gi").with(domain(json!({"memory": {"guest": "1Gi"}})))), 0);
}

#[test]
fn each_vcpu_costs_8_mebibytes() {
    let topology = |cpu: Value| domain(json!({"cpu": cpu}));
    for (label, machine, vcpus) in [
        ("at least one", json!({}), 1),
        ("the request", wanting("cpu=2", ""), 2),
        ("rounded up", wanting("cpu=2001m", ""), 3),
        ("the limit before the request", wanting("cpu=2", "cpu=4"), 4),
        ("the topology before both", wanting("cpu=2", "cpu=9").with(topology(json!({"cores": 2, "threads": 3}))), 6),
        ("an empty topology", wanting("cpu=2", "cpu=4").with(topology(json!({}))), 1),
        ("not the status", json!({"status": {"currentCPUTopology": {"cores": 4}}}), 1),
    ] {
        assert_eq!(extra(machine), (vcpus - 1) * 8 * MI, "{label}");
    }
}

#[test]
fn devices_and_features_each_add_their_own_overhead() {
    let (exec, http) = (json!({"exec": {"command": ["true"]}}), json!({"httpGet": {"port": 80}}));
    for (machine, mebibytes) in [
        (devices(json!({"autoattachGraphicsDevice": true})), 0),
        (devices(json!({"autoattachGraphicsDevice": false})), -32),
        (devices(json!({"gpus": [{"name": "g"}]})), 1024),
        (devices(json!({"hostDevices": [{"name": "h"}]})), 1024),
        (devices(json!({"interfaces": [{"bridge": {}}, {"sriov": {}}]})), 1024),
        (devices(json!({"gpus": [{}, {}], "hostDevices": [{}], "interfaces": [{"sriov": {}}]})), 1024),
        (devices(json!({"gpus": [], "hostDevices": [], "interfaces": [{"bridge": {}}]})), 0),
        (devices(json!({"tpm": {}})), 53),
        (devices(json!({"tpm": {"enabled": true}})), 53),
        (devices(json!({"tpm": {"enabled": false}})), 0),
        (domain(json!({"launchSecurity": {"sev": {}}})), 256),
        (domain(json!({"launchSecurity": {"snp": {}}})), 256),
        (domain(json!({"launchSecurity": {"sev": {}, "snp": {}}})), 256),
        (domain(json!({"launchSecurity": {}})), 0),
        (spec(json!({"architecture": "arm64"})), 128),
        (spec(json!({"architecture": "amd64"})), 0),
        (spec(json!({"volumes": [{"name": "disk"}, {"downwardMetrics": {}}, {"downwardMetrics": {}}]})), 1),
        (spec(json!({"volumes": [{"name": "disk"}]})), 0),
        (spec(json!({"livenessProbe": exec})), 110),
        (spec(json!({"livenessProbe": http, "readinessProbe": exec})), 110),
        (spec(json!({"livenessProbe": exec, "readinessProbe": exec})), 120),
        (spec(json!({"livenessProbe": http, "readinessProbe": http})), 0),
        (devices(json!({"tpm": {}, "gpus": [{}]})).with(spec(json!({"architecture": "arm64"}))), 53 + 1024 + 128),
    ] {
        assert_eq!(extra(machine.clone()), mebibytes * MI, "{machine}");
    }
}

#[test]
fn dedicated_or_guaranteed_cpus_cost_100_mebibytes() {
    let dedicated = |on: bool| domain(json!({"cpu": {"dedicatedCpuPlacement": on}}));
    // A request of 1Gi also costs 2Mi of page tables.
    for (label, machine, mebibytes) in [
        ("dedicated", dedicated(true), 100),
        ("not dedicated", dedicated(false), 0),
        ("guaranteed", wanting("cpu=1 memory=1Gi", "cpu=1000m memory=1024Mi"), 102),
        ("both", wanting("cpu=1 memory=1Gi", "cpu=1 memory=1Gi").with(dedicated(true)), 102),
        ("no memory request", wanting("cpu=1", "cpu=1 memory=1Gi"), 100),
        ("a lower memory request", wanting("cpu=1 memory=1Gi", "cpu=1 memory=2Gi"), 2),
        ("no memory at all", wanting("cpu=1", "cpu=1"), 0),
        ("a lower cpu request", wanting("cpu=999m", "cpu=1 memory=1Gi"), 0),
        ("no cpu at all", wanting("", "memory=1Gi"), 0),
    ] {
        assert_eq!(extra(machine), mebibytes * MI, "{label}");
    }
}

#[test]
fn a_numeric_ratio_scales_the_overhead_in_whole_kilobytes() {
    // 268Mi is 281,019 kilobytes, rounded up.
    for (ratio, kilobytes) in [
        ("1", 0),
        ("2", 281_019),
        ("3", 562_038),
        ("1.5", 140_509),
        ("0.5", -140_509),
        ("", 0),
        ("lots", 0),
        ("inf", 0),
    ] {
        let installed = kubevirt(json!({"additionalGuestMemoryOverheadRatio": ratio}));
        assert_eq!(overhead_under(installed, json!({})), BARE + kilobytes * 1000, "{ratio:?}");
    }
}

#[test]
fn each_network_binding_adds_its_overhead_once_and_after_the_ratio() {
    let costing = |memory| json!({"computeResourceOverhead": resources(memory, "memory=1Gi")});
    let plugins = json!({"passt": costing("memory=500Mi"), "tap": costing("memory=7Mi"), "free": {}});
    let installed = kubevirt(json!({"additionalGuestMemoryOverheadRatio": "2", "network": {"binding": plugins}}));
    for (names, mebibytes) in [("", 0), ("passt", 500), ("passt tap passt", 507), ("free unknown", 0)] {
        let interfaces = Vec::from_iter(names.split_whitespace().map(|name| json!({"binding": {"name": name}})));
        let overhead = overhead_under(installed.clone(), devices(json!({"interfaces": interfaces})));
        assert_eq!(overhead, BARE + 281_019_000 + mebibytes * MI, "{names:?}");
    }
}
