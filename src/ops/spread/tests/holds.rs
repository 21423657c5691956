//! `--fit`: the reasons to wait besides the landing itself, their order, and `--allow`.

use super::*;

fn revision(hash: &str) -> Value {
    labelled(json!({"controller-revision-hash": hash}))
}

fn gated(path: &str) -> Value {
    pod(path, "").with(pending()).with(at("spec.schedulingGates", [json!({"name": "quota"})]))
}

/// The ReplicaSets `web` and `new` of one owner, and a pod of the second.
fn rolling(owner: &str, patch: Value) -> Objects {
    let sets = ["web", "new"].map(|name| namespaced("ReplicaSet", name, owned_by(owner, "front")));
    cluster("a b c", "web-1@a web-2@a").and(sets).and([pod("new-1", "c").with(patch)])
}

#[test]
fn live_pods_in_two_replica_sets_of_any_owner_are_a_rollout() {
    for (owner, patch, expected) in [
        ("Deployment", usual(), "RollingOut"),
        ("Rollout", usual(), "RollingOut"),
        ("Deployment", pending().with(at("spec.nodeSelector.host", "c")), "RollingOut"),
        ("Deployment", terminating(), "Duplicate"),
        ("Deployment", at("status.phase", "Failed"), "Duplicate"),
    ] {
        assert_eq!(first_reason("--fit", &rolling(owner, patch.clone())), expected, "{owner} {patch}");
    }
    assert_eq!(first_reason("", &rolling("Deployment", usual())), "Duplicate");
}

#[test]
fn a_stateful_set_rolls_out_while_its_pods_differ_from_one_another_or_from_its_update_revision() {
    for (second, update, expected) in
        [("r1", "", "Duplicate"), ("r1", "r1", "Duplicate"), ("r2", "", "RollingOut"), ("r1", "r2", "RollingOut")]
    {
        let set = workload("StatefulSet", "web", "web").with(at("status.updateRevision", update));
        let objects = pair().set("Pod", stateful("web").with(revision("r1"))).set("web-2", revision(second));
        assert_eq!(first_reason("--fit", &objects.and([set])), expected, "{second} {update}");
    }
}

#[test]
fn a_live_gated_pod_holds_back_its_own_namespace() {
    for (other, expected) in [
        (gated("job-1"), "QueueAhead"),
        (gated("town/job-1"), "Duplicate"),
        (gated("job-1").with(terminating()), "Duplicate"),
    ] {
        assert_eq!(first_reason("--fit", &pair().and([other.clone()])), expected, "{other}");
    }
}

#[test]
fn a_pod_of_another_scheduler_is_told_the_ways_on() {
    let objects = pair().set("Pod", at("spec.schedulerName", "volcano"));
    assert_eq!(moves("--fit", &objects), "web-1 NotModelled");
    assert_says(&message("--fit", &objects), &["volcano", "--scheduler-config", "--fit=false", "--allow NotModelled"]);
    assert!(!message("--even", &objects).contains("--fit=false"));
    let flags = r#"--fit --scheduler-config {"profiles":[{"schedulerName":"volcano"}]}"#;
    assert_eq!(moves(flags, &objects), "web-1 Duplicate a → b");
}

#[test]
fn a_claim_that_one_node_mounts_stays_while_another_live_pod_there_uses_it() {
    for (mode, other, expected) in [
        ("ReadWriteOnce", pod("db-1", "a"), "VolumeInUse"),
        ("ReadWriteMany", pod("db-1", "a"), "Duplicate"),
        ("ReadOnlyMany", pod("db-1", "a"), "Duplicate"),
        ("ReadWriteOnce", pod("db-1", "a").with(terminating()), "Duplicate"),
        ("ReadWriteOnce", pod("town/db-1", "a"), "Duplicate"),
        ("ReadWriteOnce", pod("db-1", "b"), "Duplicate"),
    ] {
        let objects = pair().set("web-1", claiming("data")).and(bound_claim("data", mode));
        assert_eq!(
            first_reason("--fit", &objects.and([other.clone().with(claiming("data"))])),
            expected,
            "{mode} {other}"
        );
    }
    let sharing = pair().set("Pod", claiming("data")).and(bound_claim("data", "ReadWriteOnce"));
    assert_says(&message("--fit", &sharing), &["pod web-2 keeps its claim data on a"]);
    assert_eq!(first_reason("--fit", &sharing.set("Pod", preferring("a"))), "WouldReturn");
}

#[test]
fn each_allowed_reason_gives_way_to_the_next_and_every_message_names_its_flag() {
    let devices = at("spec.resourceClaims", [json!({"name": "gpu"})]);
    let objects = rolling("Deployment", usual()).and([gated("job-1")]);
    let (unmodelled, too_large) = (objects.clone().set("web-1", devices), objects.clone().set("web-1", asking(9)));
    for (flags, objects, expected) in [
        ("--fit", &unmodelled, "RollingOut"),
        ("--fit --allow RollingOut", &unmodelled, "QueueAhead"),
        ("--fit --allow RollingOut --allow QueueAhead", &unmodelled, "NotModelled"),
        ("--fit --allow RollingOut --allow QueueAhead --allow NotModelled", &too_large, "NoRoom"),
    ] {
        assert_eq!(first_reason(flags, objects), expected);
        assert_says(&message(flags, objects), &[&format!("--allow {expected}")]);
    }
    let returning = objects.set("web-1", preferring("a"));
    let all = "--fit --allow RollingOut --allow QueueAhead --allow NotModelled --allow NoRoom";
    assert_eq!(
        [&unmodelled, &too_large, &returning].map(|it| first_reason(all, it)),
        ["Duplicate", "Duplicate", "WouldReturn"]
    );
}

#[test]
fn a_pod_that_is_let_past_the_model_has_no_replacement_and_still_keeps_the_pace() {
    let objects = cluster("a b", "web-1@a web-2@a web-3@a").set("web-1", at("spec.schedulerName", "volcano"));
    assert_eq!(moves("--fit --allow NotModelled", &objects), "web-1 Duplicate, web-2 Duplicate a → b");
    assert_eq!(facts("--fit --allow NotModelled", &objects, "web-1")["freeDomain"], Value::Null);
    let slow = objects.and([pod("web-4", "a").with(unready())]);
    assert_eq!(first_reason("--fit --allow NotModelled --max-unavailable 1", &slow), "Pace");
}

#[test]
fn a_pod_that_waits_uses_no_budget_and_no_limit() {
    let objects =
        cluster("a b", "api-1@a api-2@a web-1@a web-2@a").set("api-1", preferring("a")).and([budget("all", 1)]);
    assert_eq!(moves("--fit --max-changes 1", &objects), "api-1 WouldReturn a → a, web-1 Duplicate a → b");
}

#[test]
fn a_pod_that_nothing_would_replace_is_protected() {
    for patch in [ownerless(), annotated("kubernetes.io/config.mirror", "hash")] {
        let objects = pair().set("web-1", patch);
        let reasons = ["-l app=web --fit", "-l app=web --fit --include-protected", "-l app=web"];
        assert_eq!(reasons.map(|flags| first_reason(flags, &objects)), ["Protected", "Duplicate", "Duplicate"]);
    }
}

#[test]
fn protection_and_the_cooldown_come_before_the_model() {
    let objects = pair().set("Pod", preferring("a")).and([past_eviction("", 1)]);
    assert_eq!(moves("--fit --cooldown 60", &objects), "web-1 Cooldown");
    assert_eq!(moves("--fit --cooldown 60", &objects.set("web-1", protected())), "web-1 Protected");
}
