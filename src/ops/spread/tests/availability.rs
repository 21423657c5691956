//! Which pods count as available, and whose `minReadySeconds` applies.

use super::*;

fn ready_for(seconds: i64) -> Value {
    json!({"status": {"conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": ago(seconds)}]}})
}

#[test]
fn a_pod_that_is_not_available_neither_crowds_nor_is_judged() {
    for (case, patch) in [
        ("unbound", json!({"spec": {"nodeName": null}})),
        ("terminating", terminating()),
        ("not ready", unready()),
        ("readiness unknown", json!({"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}})),
        ("no Ready condition", json!({"status": {"conditions": [{"type": "ContainersReady", "status": "True"}]}})),
    ] {
        assert_eq!(judged("", &pair().set("web-2", patch.clone())), "", "{case}");
        assert_eq!(judged("", &pair().set("Pod", patch.clone())), "", "{case}, both");
        let three = cluster("", "web-1@a web-2@a web-3@a").set("web-3", patch);
        assert_eq!(judged("", &three), "web-1 Duplicate, web-2 Newest", "{case}");
    }
}

#[test]
fn a_pod_must_have_been_ready_strictly_longer_than_min_ready_seconds() {
    for (case, flags, patch, expected) in [
        ("a second over", "--min-ready-seconds 30", ready_for(31), "Duplicate"),
        ("exactly", "--min-ready-seconds 30", ready_for(30), "none"),
        ("a second under", "--min-ready-seconds 30", ready_for(29), "none"),
        ("undated", "--min-ready-seconds 1", json!({}), "none"),
        ("undated, with no minimum", "--min-ready-seconds 0", json!({}), "Duplicate"),
        ("just now, with no minimum", "", ready_for(0), "Duplicate"),
    ] {
        assert_eq!(first_reason(flags, &pair().set("Pod", patch)), expected, "{case}");
    }
}

#[test]
fn min_ready_seconds_is_the_workloads_own_unless_the_flag_is_given() {
    for (kind, named) in [("Deployment", "deploy/web"), ("StatefulSet", "sts/web"), ("ReplicaSet", "rs/web")] {
        for (flags, ready, expected) in [
            (named, 30, "none"),
            (named, 31, "Duplicate"),
            ("--by-owner", 30, "none"),
            ("--by-owner", 31, "Duplicate"),
            ("--by-owner --min-ready-seconds 0", 30, "Duplicate"),
            ("--by-owner --min-ready-seconds 60", 31, "none"),
            ("-l app=web", 30, "Duplicate"),
        ] {
            let objects = pair()
                .set("Pod", ready_for(ready).with(owned_by(kind, "web")))
                .and([workload(kind, "web", "web").with(json!({"spec": {"minReadySeconds": 30}}))]);
            assert_eq!(first_reason(flags, &objects), expected, "{kind}, {flags}, ready for {ready} s");
        }
    }
}
