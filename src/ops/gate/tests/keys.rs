//! Warnings for the keys of a quota that limit nothing.

use super::*;

fn warnings(key: &str, others: &[Value]) -> Vec<String> {
    let pod = gated("a/p", 0).with(asking("example.com/gpu=1 example.com/a100=1", ""));
    try_plan(&gate(), &[others, &[quota("a/q", json!({key: 9})), pod]].concat(), Given::default()).unwrap().warnings
}

#[test]
fn a_slip_is_named_with_the_key_that_was_meant() {
    for (key, meant) in [
        ("example.com/gpu", "requests.example.com/gpu"),
        ("limits.example.com/gpu", "requests.example.com/gpu"),
        ("request.example.com/gpu", "requests.example.com/gpu"),
        ("requests.example.com/gpus", "requests.example.com/gpu"),
        ("requests.example.com/GPU", "requests.example.com/gpu"),
        ("deviceclass.resource.kubernetes.io/gpu", "requests.deviceclass.resource.kubernetes.io/gpu"),
        ("limits.hugepages-2Mi", "requests.hugepages-2Mi"),
        ("request.cpu", "requests.cpu"),
        ("limits.Memory", "limits.memory"),
        ("pod", "pods"),
        ("count/pod", "count/pods"),
        ("gpu", "requests.example.com/gpu"),
        ("limits.GPUs", "requests.example.com/gpu"),
        ("requests.gpu", "requests.example.com/gpu"),
        ("requests.example/gpu", "requests.example.com/gpu"),
        ("bananas", ""),
    ] {
        let said = warnings(key, &[aaq(json!({})), lease("aaq", 1)]).concat();
        assert!(said.starts_with(&format!("the key {key} of quota a/q limits nothing")), "{key}: {said}");
        assert_eq!(said.split_once("did you mean ").map_or("", |(_, rest)| rest.trim_end_matches('?')), meant, "{key}");
    }
}

#[test]
fn a_key_that_works_gets_no_warning_even_if_nothing_uses_it_yet() {
    for key in [
        "requests.example.com/gpu",
        "requests.example.com/tpu",
        "requests.example.com/a10",
        "requests.other.com/gpu",
        "limits.cpu",
        "cpu/vmi",
    ] {
        assert_eq!(warnings(key, &[]), [""; 0], "{key}");
    }
}

#[test]
fn a_key_about_other_objects_warns_only_where_no_controller_enforces_it() {
    for key in ["services", "requests.storage", "count/jobs.batch", "gold.storageclass.storage.k8s.io/requests.storage"]
    {
        assert_says(&warnings(key, &[]).concat(), &[key, "is not installed"]);
        assert_says(&warnings(key, &[aaq(json!({})), lease("aaq", 999)]).concat(), &[key, "is down"]);
        assert_eq!(warnings(key, &[aaq(json!({})), lease("aaq", 1)]), [""; 0]);
        assert!(!warnings(key, &[aaq(json!({})), forbidden("Lease", None)]).concat().contains(key));
    }
}

#[test]
fn quotas_with_the_same_key_share_one_warning() {
    let others = [quota("b/q", pairs("pod=1")), cluster_quota("all", pairs("pod=1"))];
    assert_eq!(warnings("pod", &others), ["the key pod of quota a/q, b/q, all limits nothing; did you mean pods?"]);
}
