//! What an ordinary pod uses, and under which keys.

use super::*;
use crate::model::node::NAMESPACE;
use crate::model::pod::POD;
use crate::plan::Reader;

fn usage(pod: Value) -> Value {
    demand(&plan(&gate(), &[gated("a/p", 0).with(pod)])[0])
}

/// The pod's cpu as `request/limit`.
fn cpu(pod: Value) -> String {
    let usage = usage(pod);
    ["requests.cpu", "limits.cpu"].map(|key| usage[key].as_str().unwrap_or("0")).join("/")
}

fn cores(name: &str, request: i64, limit: i64) -> Value {
    sized(name, &format!("cpu={request}"), &format!("cpu={limit}"))
}

fn sidecar(name: &str, request: i64, limit: i64) -> Value {
    cores(name, request, limit).with(json!({"restartPolicy": "Always"}))
}

fn resize_pending(reason: &str) -> Value {
    json!({"status": {"conditions": [{"type": "PodResizePending", "status": "True", "reason": reason}]}})
}

#[test]
fn each_resource_is_charged_under_its_own_keys() {
    for (resource, expected) in [
        ("cpu", "X=2 requests.X=2 limits.X=3"),
        ("memory", "X=2 requests.X=2 limits.X=3"),
        ("ephemeral-storage", "X=2 requests.X=2 limits.X=3"),
        ("hugepages-2Mi", "X=2 requests.X=2"),
        ("example.com/gpu", "requests.X=2"),
        ("deviceclass.resource.kubernetes.io/gpu", "requests.X=2"),
        ("kubernetes.io/battery", ""),
        ("node.kubernetes.io/battery", ""),
        ("storage", ""),
    ] {
        let pod = asking(&format!("{resource}=2"), &format!("{resource}=3"));
        assert_eq!(usage(pod), one_pod(&expected.replace('X', resource)), "{resource}");
    }
}

#[test]
fn demand_leaves_out_zeros() {
    assert_eq!(usage(asking("cpu=0 memory=1Gi", "cpu=0")), one_pod("memory=1Gi requests.memory=1Gi"));
}

#[test]
fn only_the_pod_keys_of_a_quota_count() {
    let counted = "pods count/pods cpu memory ephemeral-storage hugepages-1Gi requests.cpu requests.memory \
                   requests.ephemeral-storage requests.hugepages-1Gi requests.example.com/gpu limits.cpu limits.memory \
                   limits.ephemeral-storage instances/vmi cpu/vmi memory/vmi requests.instances/vmi requests.cpu/vmi \
                   requests.memory/vmi";
    let ignored = "services count/services requests.storage requests.pods example.com/gpu limits.example.com/gpu \
                   limits.hugepages-1Gi limits.cpu/vmi requests.kubernetes.io/battery";
    let each = |keys: &str, value: &str| Value::from_iter(keys.split_whitespace().map(|key| (key, value)));
    let objects = [quota("a/q", each(counted, "5").with(each(ignored, "5")))];
    let expected = json!({"hard": each(counted, "5"), "used": each(counted, "0")});
    assert_eq!(status_after(&objects, Given::default(), "q"), expected);
}

#[test]
fn a_finished_pod_uses_only_the_count_of_pods() {
    for (label, pod, is_finished) in [
        ("succeeded", phase("Succeeded"), true),
        ("failed", phase("Failed"), true),
        ("pending", phase("Pending"), false),
        ("running", phase("Running"), false),
        ("within its grace", deleted(29, Some(30)), false),
        ("at the end of its grace", deleted(30, Some(30)), false),
        ("past its grace", deleted(31, Some(30)), true),
        ("deleted without a grace period", deleted(3600, None), false),
    ] {
        let objects = [quota("a/q", pairs("count/pods=9 pods=9 cpu=9")), running("a/p", 100).with(pod)];
        let expected = if is_finished { "count/pods=1 pods=0 cpu=0" } else { "count/pods=1 pods=1 cpu=100m" };
        assert_eq!(status_after(&objects, Given::default(), "q")["used"], pairs(expected), "{label}");
    }
}

#[test]
fn a_pod_uses_the_larger_of_running_and_starting() {
    for (label, init, expected) in [
        ("containers add up", vec![], "5/50"),
        ("a smaller init container", vec![cores("i", 4, 49)], "5/50"),
        ("a larger init container", vec![cores("i", 6, 51)], "6/51"),
        ("requests and limits apart", vec![cores("i", 6, 7)], "6/50"),
        ("init containers take turns", vec![cores("i", 7, 60), cores("j", 6, 70)], "7/70"),
        ("sidecars run beside", vec![sidecar("s", 1, 10), sidecar("t", 2, 20)], "8/80"),
        ("a sidecar before", vec![sidecar("s", 1, 10), cores("i", 9, 90)], "10/100"),
        ("a sidecar after", vec![cores("i", 9, 90), sidecar("s", 1, 10)], "9/90"),
    ] {
        let pod = spec(json!({"containers": [cores("a", 2, 20), cores("b", 3, 30)], "initContainers": init}));
        assert_eq!(cpu(pod), expected, "{label}");
    }
}

#[test]
fn an_init_container_counts_with_the_sidecars_before_it() {
    let sidecar = |millis| container(millis).with(json!({"restartPolicy": "Always"}));
    let spec = json!({"initContainers": [sidecar(100), container(1000), sidecar(200)], "overhead": {"cpu": "5m"}});
    let of =
        |main| demand(&plan(&gate(), &[gated("a/p", main).with(json!({"spec": spec}))])[0])["requests.cpu"].clone();
    assert_eq!([of(700), of(900)], ["1105m", "1205m"]);
}

#[test]
fn the_larger_is_taken_for_each_resource_by_itself() {
    let init = spec(json!({"initContainers": [sized("init", "cpu=1 memory=2Gi", "")]}));
    let expected = one_pod("cpu=2 requests.cpu=2 memory=2Gi requests.memory=2Gi");
    assert_eq!(usage(asking("cpu=2 memory=1Gi", "").with(init)), expected);
}

#[test]
fn a_resizing_container_or_sidecar_uses_the_most_of_its_spec_and_its_status() {
    let allocated = |cpu: i64| json!({"name": "c", "allocatedResources": {"cpu": cpu}});
    // The spec says 5/10.
    for (label, status, pending, expected) in [
        ("growing", cores("c", 4, 9), None, "5/10"),
        ("shrinking", cores("c", 6, 11), None, "6/11"),
        ("allocated raises only requests", cores("c", 6, 9).with(allocated(12)), None, "12/10"),
        ("allocated is less", cores("c", 7, 9).with(allocated(6)), None, "7/10"),
        ("allocated without resources", allocated(12), None, "5/10"),
        ("another container's status", cores("other", 6, 11), None, "5/10"),
        ("deferred", cores("c", 2, 9), Some("Deferred"), "5/10"),
        ("infeasible", cores("c", 2, 9), Some("Infeasible"), "2/9"),
        ("infeasible but allocated", cores("c", 2, 9).with(allocated(3)), Some("Infeasible"), "3/9"),
        ("infeasible without resources", allocated(3), Some("Infeasible"), "5/10"),
    ] {
        for pod in [
            json!({"spec": {"containers": [cores("c", 5, 10)]}, "status": {"containerStatuses": [status]}}),
            json!({"spec": {"initContainers": [sidecar("c", 5, 10)]}, "status": {"initContainerStatuses": [status]}}),
        ] {
            assert_eq!(cpu(pod.with(pending.map_or(json!({}), resize_pending))), expected, "{label}");
        }
    }
}

#[test]
fn the_status_of_a_plain_init_container_is_not_read() {
    let status = json!({"status": {"initContainerStatuses": [cores("i", 6, 11)]}});
    assert_eq!(cpu(spec(json!({"initContainers": [cores("i", 5, 10)]})).with(status)), "5/10");
}

#[test]
fn replicas_of_one_spec_are_each_charged_by_their_own_status() {
    let having = |cpu| json!({"status": {"containerStatuses": [sized("compute", cpu, "")]}});
    let objects = [
        quota("a/q", pairs("cpu=9")),
        running("a/plain", 100),
        running("a/shrinking", 100).with(having("cpu=400m")),
        running("a/growing", 100).with(having("cpu=7m")),
        running("a/stuck", 100).with(having("cpu=7m")).with(resize_pending("Infeasible")),
    ];
    assert_eq!(status_after(&objects, Given::default(), "q")["used"], pairs("cpu=607m"));
}

#[test]
fn pod_level_cpu_memory_and_hugepages_replace_the_containers() {
    for (resource, expected) in
        [("cpu", "2"), ("memory", "2"), ("hugepages-2Mi", "2"), ("ephemeral-storage", "5"), ("example.com/gpu", "5")]
    {
        let pod_level = spec(json!({"resources": {"requests": {resource: 2}}}));
        let usage = usage(asking(&format!("{resource}=5"), "").with(pod_level));
        assert_eq!(usage[format!("requests.{resource}")], expected, "{resource}");
    }
    for (requests, limits, expected) in [("cpu=7", "", "7/10"), ("cpu=7", "cpu=20", "7/20"), ("memory=1", "", "5/10")] {
        let pod_level = spec(json!({"resources": resources(requests, limits)}));
        assert_eq!(cpu(asking("cpu=5", "cpu=10").with(pod_level)), expected, "{requests} {limits}");
    }
}

#[test]
fn overhead_is_added_to_requests_and_to_limits_that_are_not_zero() {
    for (label, pod, expected) in [
        ("both", asking("cpu=5", "cpu=10"), "7/12"),
        ("no limit", asking("cpu=5", ""), "7/0"),
        ("a zero limit", asking("cpu=0", "cpu=0"), "2/0"),
        ("no request", asking("", ""), "2/0"),
        ("after pod-level values", spec(json!({"resources": resources("cpu=3", "cpu=4")})), "5/6"),
    ] {
        assert_eq!(cpu(pod.with(spec(json!({"overhead": {"cpu": 2}})))), expected, "{label}");
    }
}

#[test]
fn an_added_pod_is_gated_unless_it_has_a_node() {
    for (label, kind, mut added, expected) in [
        ("no gate", POD.kind(), spec(json!({})), &["quota"][..]),
        ("an empty node name", POD.kind(), spec(json!({"nodeName": ""})), &["quota"]),
        ("this gate", POD.kind(), gates(&["quota"]), &["quota"]),
        ("another gate", POD.kind(), gates(&["other"]), &["other", "quota"]),
        ("bound", POD.kind(), spec(json!({"nodeName": "n1"})), &[]),
        ("not a pod", NAMESPACE.kind(), spec(json!({})), &[]),
    ] {
        admit(kind, &mut added);
        let found = added["spec"]["schedulingGates"].as_array().into_iter().flatten();
        assert_eq!(Vec::from_iter(found.map(|gate| gate["name"].as_str().unwrap())), expected, "{label}");
    }
}

#[test]
fn a_missing_request_is_the_limit() {
    for list in ["containers", "initContainers"] {
        let pod = spec(json!({list: [sized("c", "cpu=1", "cpu=2 example.com/gpu=3")]}));
        assert_eq!(usage(pod), one_pod("cpu=1 requests.cpu=1 limits.cpu=2 requests.example.com/gpu=3"), "{list}");
    }
    assert_eq!(cpu(asking("cpu=0", "cpu=2")), "0/2", "a request of zero is not missing");
    let limited = || spec(json!({"resources": resources("", "cpu=8")}));
    assert_eq!(cpu(asking("", "").with(limited())), "8/8");
    assert_eq!(cpu(asking("cpu=3", "").with(limited())), "3/8", "the containers' requests come before the pod's limit");
}

#[test]
fn a_pod_that_is_resized_as_a_whole_uses_the_most_of_its_spec_and_its_status() {
    let has = |requests, limits| json!({"resources": resources(requests, limits)});
    let allocated = |cpu: i64| json!({"allocatedResources": {"cpu": cpu}});
    // The pod's spec says 5/10.
    for (label, status, pending, expected) in [
        ("growing", has("cpu=4", "cpu=9"), None, "5/10"),
        ("shrinking", has("cpu=6", "cpu=11"), None, "6/11"),
        ("allocated raises only requests", has("cpu=6", "cpu=9").with(allocated(12)), None, "12/10"),
        ("allocated without resources", allocated(12), None, "5/10"),
        ("infeasible", has("cpu=2", "cpu=9").with(allocated(3)), Some("Infeasible"), "3/9"),
    ] {
        let pod = json!({"spec": has("cpu=5", "cpu=10"), "status": status});
        assert_eq!(cpu(pod.with(pending.map_or(json!({}), resize_pending))), expected, "{label}");
    }
    let of_containers = asking("cpu=1", "cpu=2").with(json!({"status": has("cpu=6", "cpu=11")}));
    assert_eq!(cpu(of_containers), "1/2", "only a value in the pod's spec is resized");

    let whole = |name| running(name, 0).with(spec(has("cpu=1", "")));
    let objects =
        [quota("a/q", pairs("cpu=9")), whole("a/one"), whole("a/two").with(json!({"status": has("cpu=4", "")}))];
    assert_eq!(status_after(&objects, Given::default(), "q")["used"], pairs("cpu=5"));
}

fn admit(kind: &crate::model::Kind, added: &mut Value) {
    let entries = gate().access().into_iter().filter(|access| access.kind == kind);
    entries
        .filter_map(|access| access.admission)
        .for_each(|admit| assert!(admit(added, Default::default()).is_empty()));
}
