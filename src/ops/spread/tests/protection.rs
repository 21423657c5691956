//! Which surplus pods are spared, in which form, and how to override that.

use super::*;

const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
const DO_NOT_DISRUPT: &str = "karpenter.sh/do-not-disrupt";
const PREFER_NO_EVICTION: &str = "descheduler.alpha.kubernetes.io/prefer-no-eviction";

/// With a container and an init container for each of these: whether it mounts the volume read-only.
fn host_path(containers: &[bool], init_containers: &[bool]) -> Value {
    let mounting =
        |read_only: &bool| at("volumeMounts", json!([{"name": "logs", "readOnly": read_only}, {"name": "other"}]));
    let [containers, init] = [containers, init_containers].map(|all| Vec::from_iter(all.iter().map(mounting)));
    json!({"spec": {"volumes": [{"name": "logs", "hostPath": {"path": "/var/log"}}], "containers": containers, "initContainers": init}})
}

fn class(name: &str) -> Value {
    json!({"spec": {"priorityClassName": name}})
}

fn volumes(volumes: Value) -> Value {
    json!({"spec": {"volumes": volumes}})
}

/// The reason by owner, by selector and by workload.
fn in_each_form(patch: Value) -> [&'static str; 3] {
    let objects = pair().set("web-1", patch).and([workload("Deployment", "web", "web")]);
    ["--by-owner", "-l app=web", "deploy/web"].map(|flags| first_reason(flags, &objects))
}

#[test]
fn the_evict_annotation_protects_in_every_form() {
    assert_eq!(in_each_form(protected()), ["Protected"; 3]);
}

#[test]
fn protection_is_wider_for_pods_that_nobody_named() {
    for patch in [
        class("system-cluster-critical"),
        class("system-node-critical"),
        annotated(SAFE_TO_EVICT, "false"),
        annotated(DO_NOT_DISRUPT, "true"),
        annotated(PREFER_NO_EVICTION, ""),
        annotated(PREFER_NO_EVICTION, "false"),
        at("spec.restartPolicy", "Never"),
        at("spec.restartPolicy", "OnFailure"),
        host_path(&[], &[]),
        host_path(&[false], &[]),
        host_path(&[true, false], &[]),
        host_path(&[true], &[false]),
        volumes(json!([{"emptyDir": {}}])),
        volumes(json!([{"emptyDir": {"medium": "Memory"}}, {"emptyDir": {}}])),
    ] {
        assert_eq!(in_each_form(patch.clone()), ["Protected", "Duplicate", "Duplicate"], "{patch}");
    }
}

#[test]
fn other_classes_annotations_and_volumes_do_not_protect() {
    for patch in [
        class("high"),
        annotated("kubectl-sched/evict", "true"),
        annotated(SAFE_TO_EVICT, "true"),
        annotated(DO_NOT_DISRUPT, "false"),
        at("spec.restartPolicy", "Always"),
        host_path(&[true, true], &[true]),
        host_path(&[], &[true]),
        volumes(json!([{"emptyDir": {"medium": "Memory"}}])),
        volumes(json!([{"configMap": {"name": "web"}}, {"persistentVolumeClaim": {"claimName": "data"}}])),
    ] {
        assert_eq!(in_each_form(patch.clone()), ["Duplicate"; 3], "{patch}");
    }
}

#[test]
fn the_message_names_the_protection_and_include_protected_lifts_it() {
    for (patch, named) in [
        (protected(), "kubectl-sched/evict"),
        (class("system-node-critical"), "system-node-critical"),
        (annotated(SAFE_TO_EVICT, "false"), SAFE_TO_EVICT),
        (volumes(json!([{"emptyDir": {}}])), "emptyDir"),
        (host_path(&[false], &[]), "hostPath volume logs"),
        (at("spec.restartPolicy", "Never"), "restartPolicy Never"),
        (annotated(DO_NOT_DISRUPT, "true"), DO_NOT_DISRUPT),
        (annotated(PREFER_NO_EVICTION, ""), PREFER_NO_EVICTION),
    ] {
        let objects = pair().set("web-1", patch);
        let message = decision_on(&decide("", &objects), "web-1")["message"].to_string();
        assert!(message.contains(named), "{message}");
        assert_eq!(first_reason("--include-protected", &objects), "Duplicate", "{named}");
    }
}

#[test]
fn an_opt_in_gives_up_local_data_and_lifts_nothing_else() {
    for opt_in in [
        annotated("kubectl-sched/evict", "true"),
        annotated(SAFE_TO_EVICT, "true"),
        annotated("descheduler.alpha.kubernetes.io/evict", "false"),
    ] {
        for (patch, expected) in [
            (volumes(json!([{"emptyDir": {}}])), "Duplicate"),
            (host_path(&[false], &[]), "Duplicate"),
            (at("spec.restartPolicy", "Never"), "Protected"),
            (class("system-node-critical"), "Protected"),
            (annotated(DO_NOT_DISRUPT, "true"), "Protected"),
            (annotated(PREFER_NO_EVICTION, ""), "Protected"),
        ] {
            let objects = pair().set("web-1", opt_in.clone()).set("web-1", patch.clone());
            assert_eq!(first_reason("", &objects), expected, "{opt_in} {patch}");
        }
    }
}

#[test]
fn a_protected_pod_does_not_change_which_pod_is_kept() {
    assert_eq!(judged("", &pair().set("web-1", protected())), "web-1 Protected, web-2 Newest");
    assert_eq!(judged("", &pair().set("web-2", protected())), "web-1 Duplicate, web-2 Newest");
}

#[test]
fn evicting_a_pod_without_a_controller_warns() {
    let bare = pair().set("Pod", ownerless());
    assert_eq!(warnings("-l app=web", &bare), ["pod shop/web-1 has no controller, so nothing will replace it"]);
    assert_eq!(warnings("-l app=web --max-changes 0", &bare), [""; 0]);
    assert_eq!(warnings("-l app=web", &pair()), [""; 0]);
}

#[test]
fn evicting_a_pod_whose_opt_out_is_misspelt_warns() {
    let marked = |value| pair().set("web-1", annotated("kubectl-sched/evict", value));
    assert_eq!(
        warnings("", &marked("False")),
        [r#"pod shop/web-1 is annotated kubectl-sched/evict: "False", but only "false" protects a pod"#]
    );
    assert_eq!(warnings("", &marked("true")), [""; 0]);
}
