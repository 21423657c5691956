//! One bad object on a server stops only what depends on it.

use crate::support::api::path_of;
use crate::support::*;

const NEVER: &str = "9999-12-31T23:59:59Z";

#[test]
fn a_quota_that_cannot_be_read_holds_its_own_pods_and_fails_the_pass() {
    let lab = Lab::new();
    let example = Example::of("gate");
    let elsewhere = json!({"kind": "Pod", "metadata": {"name": "free", "namespace": "teaching"}, "spec": {"schedulingGates": [{"name": "ApplicationAwareQuotaGate"}], "containers": [{"name": "a", "image": "a"}]}});
    for limit in ["-1", "1e30"] {
        example.load(&lab);
        let quota = json!({"kind": "ApplicationAwareResourceQuota", "metadata": {"name": "odd", "namespace": "research"}, "spec": {"hard": {"cpu": limit}}});
        lab.store([quota, elsewhere.clone()]);
        let ran = lab.sched(&example.line("")).exits(1).says("research/odd cannot be read");
        assert_eq!(ran.decision("train-6")["reason"], "InvalidQuota");
        assert!(lab.get("Pod", "teaching/free")["spec"]["schedulingGates"].is_null());
        assert!(lab.proxy.actions().iter().all(|seen| !seen.path.contains("/research/pods/")));
    }
}

#[test]
fn an_object_dated_at_the_end_of_time_is_read_like_any_other() {
    let lab = Example::of("workers").lab();
    lab.patch("Lease", "netcon/worker-3", json!({"spec": {"renewTime": NEVER.replace('Z', ".000000Z")}}));
    assert_eq!(lab.sched(&Example::of("workers").line("")).ok().decision("worker-3")["facts"]["alive"], true);

    Example::of("spread").load(&lab);
    let metadata = json!({"name": "odd", "namespace": "shop", "labels": {"kubectl-sched/spread-group": "another"}});
    lab.create(&json!({"kind": "Event", "metadata": metadata, "involvedObject": {"namespace": "shop"}, "lastTimestamp": NEVER}));
    assert_eq!(lab.sched(&Example::of("spread").line("--cooldown 5m")).ok().results(), ["Applied"]);
}

#[test]
fn a_subject_with_a_field_of_the_wrong_type_waits_alone_also_in_a_snapshot() {
    let lab = Lab::new();
    for (pass, damage) in [
        ("deschedule", json!({"spec": {"clusters": "all"}})),
        ("assign-seed", json!({"spec": {"region": 1}})),
        ("scores", json!({"spec": {"workerSelectors": 1}})),
        ("problems", json!({"spec": {"assignableReplicas": "many"}})),
        ("workers", json!({"status": "gone"})),
    ] {
        let example = Example::of(pass);
        example.load(&lab);
        let original = example
            .objects()
            .into_iter()
            .find(|object| object["kind"] == example.subject.0 && path_of(object) == example.subject.1)
            .unwrap();
        // Claiming to be unreadable does not make an object so.
        let claim = json!({"metadata": {"annotations": {"kubectl-sched/unreadable": "yes"}}});
        lab.store([original.clone().with(claim), original.with(damage).with(json!({"metadata": {"name": "odd"}}))]);
        let file = lab.scratch.path("snapshot.json");
        let live = lab.sched(&example.line(&format!("--save-snapshot {file}"))).exits(1).says("odd cannot be read");
        assert_eq!(live.decision(example.name())["actions"][0]["result"], "Applied");
        for ran in [live, sched(&example.line(&format!("-f {file}"))).exits(1)] {
            assert_eq!(
                [&ran.decision("odd")["reason"], &ran.decision("odd")["actions"]],
                [&json!("Unreadable"), &json!([])]
            );
        }
    }
}
