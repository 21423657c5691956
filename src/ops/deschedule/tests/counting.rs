//! Counting in a member: the current ReplicaSet, its live pods, and which of them are stuck.

use super::*;

fn stuck(objects: &Objects) -> Value {
    figures(objects)["stuck"].clone()
}

fn moved_to(namespace: &str) -> Value {
    json!({"metadata": {"namespace": namespace}})
}

/// Ways for an object to stop being the selected child of the owner with this name.
fn estrangements(owner: &str) -> [(&'static str, Value); 5] {
    let reference = |uid: &str, controller: bool| json!({"metadata": {"ownerReferences": [{"name": owner, "uid": uid, "controller": controller}]}});
    [
        ("not selected", labelled(json!({"app": "db"}))),
        ("an orphan", json!({"metadata": {"ownerReferences": null}})),
        ("owned but not controlled", reference(&format!("uid-{owner}"), false)),
        ("controlled by a namesake", reference("uid-earlier", true)),
        ("in another member", json!({"member": "other"})),
    ]
}

#[test]
fn the_current_replica_set_is_selected_and_controlled_by_the_deployment() {
    for (case, patch) in estrangements("web") {
        assert_eq!(stuck(&short().set("set", patch)), 0, "{case}");
    }
}

#[test]
fn a_live_pod_is_selected_and_controlled_by_the_current_replica_set() {
    for (case, patch) in estrangements("set") {
        assert_eq!(stuck(&short().set("web-1", patch)), 2, "{case}");
    }
}

#[test]
fn a_controller_is_matched_by_uid_alone() {
    let owners = json!([{"uid": "uid-other"}, {"kind": "Any", "name": "any", "uid": "uid-set", "controller": true}]);
    assert_eq!(stuck(&short().set("Pod", json!({"metadata": {"ownerReferences": owners}}))), 3);
}

#[test]
fn the_selectors_expressions_count_too() {
    let selector = json!({"matchExpressions": [{"key": "canary", "operator": "DoesNotExist"}]});
    let objects = short().set("Deployment", json!({"spec": {"selector": selector}}));
    for (which, expected) in [("web-1", 2), ("set", 0)] {
        assert_eq!(stuck(&objects.clone().set(which, labelled(json!({"canary": "yes"})))), expected, "{which}");
    }
}

#[test]
fn of_replica_sets_with_the_template_the_oldest_and_then_the_first_by_name_is_current() {
    let aged = |seconds| json!({"metadata": {"creationTimestamp": ago(seconds)}});
    let other_template = json!({"spec": {"template": {"spec": {"hostname": "old"}}}});
    // `set` is 60 seconds old and has three stuck pods; its rival has one.
    for (case, name, patch, expected) in [
        ("older", "zoo", aged(61), 1),
        ("newer", "ant", aged(59), 3),
        ("as old, earlier by name", "ant", aged(60), 1),
        ("as old, later by name", "zoo", aged(60), 3),
        ("older, with another template", "ant", aged(61).with(other_template), 3),
    ] {
        let revision = json!({"metadata": {"annotations": {"deployment.kubernetes.io/revision": "9"}}});
        let rival = [replica_set("m", name).with(patch).with(revision), stuck_pod("m", "rival-1").with(owned_by(name))];
        assert_eq!(stuck(&short().set("set", aged(60)).and(rival)), expected, "{case}");
    }
}

#[test]
fn templates_are_compared_whole_but_for_the_hash_quantities_and_emptiness() {
    let spec = |spec: Value| json!({"spec": spec});
    let container = |container: Value| spec(json!({"containers": [container]}));
    let resources = |side: &str, amount: &str| container(json!({"resources": {side: {"cpu": amount}}}));
    let size = |limit: &str| spec(json!({"volumes": [{"emptyDir": {"sizeLimit": limit}}]}));
    let divisor = |by: &str| container(json!({"env": [{"valueFrom": {"resourceFieldRef": {"divisor": by}}}]}));
    let term = |term: Value| spec(json!({"affinity": {"podAffinity": {"terms": [term]}}}));
    for (ours, theirs, equal) in [
        (json!({}), labelled(json!({"pod-template-hash": "abc"})), true),
        (resources("requests", "0.5"), resources("requests", "500m"), true),
        (resources("limits", "1"), resources("limits", "1000m"), true),
        (spec(json!({"overhead": {"memory": "1Ki"}})), spec(json!({"overhead": {"memory": "1024"}})), true),
        (size("1Gi"), size("1024Mi"), true),
        (divisor("1k"), divisor("1000"), true),
        (json!({}), json!({"metadata": {"annotations": {}}, "spec": {"nodeSelector": {}, "volumes": []}}), true),
        (container(json!({})), container(json!({"args": null, "resources": {"limits": {}, "requests": {}}})), true),
        (term(json!({"labelSelector": {}})), term(json!({"labelSelector": {"matchLabels": {}}})), true),
        (term(json!({})), term(json!({"namespaceSelector": {}})), false),
        (json!({}), container(json!({"image": "web:2"})), false),
        (json!({}), labelled(json!({"tier": "front"})), false),
        (json!({}), json!({"metadata": {"annotations": {"restartedAt": NOW}}}), false),
        (json!({}), spec(json!({"restartPolicy": "Always"})), false),
        (resources("requests", "500m"), resources("requests", "501m"), false),
        (container(json!({"args": ["a", "b"]})), container(json!({"args": ["b", "a"]})), false),
    ] {
        let objects = short()
            .set("Deployment", spec(json!({"template": ours})))
            .set("ReplicaSet", spec(json!({"template": theirs})));
        assert_eq!(stuck(&objects), if equal { 3 } else { 0 }, "{ours} and {theirs}");
    }
}

#[test]
fn a_pod_that_has_ended_or_is_terminating_is_neither_stuck_nor_held() {
    let objects = Objects(vec![binding(&[("m", 2, 0)])]).and(member("m", 2, 3));
    let phase = |phase: &str| json!({"status": {"phase": phase}});
    for (patch, live) in [(phase("Pending"), 3), (phase("Succeeded"), 2), (phase("Failed"), 2), (deleting(), 2)] {
        let figures = figures(&objects.clone().set("web-1", patch.clone()));
        assert_eq!(json!([figures["stuck"], figures["held"]]), json!([live, live]), "{patch}");
    }
}

#[test]
fn only_a_pod_that_the_scheduler_calls_unschedulable_is_stuck() {
    for condition in [
        json!({"type": "Ready"}),
        json!({"status": "True"}),
        json!({"status": "Unknown"}),
        json!({"reason": "SchedulingGated"}),
        json!({"reason": null}),
    ] {
        assert_eq!(stuck(&short().set("web-1", unschedulable(condition.clone()))), 2, "{condition}");
    }
}

#[test]
fn a_pod_is_stuck_only_strictly_after_the_threshold() {
    for (threshold, seconds, expected) in [
        (300, Some(299), 0),
        (300, Some(300), 0),
        (300, Some(301), 3),
        (300, None, 3),
        (0, Some(0), 0),
        (0, Some(1), 3),
    ] {
        let objects = short().set("Pod", unschedulable(json!({"lastTransitionTime": seconds.map(ago)})));
        let decision = decision_on(&plan(&deschedule(threshold), &objects.0), "web-deployment");
        assert_eq!(decision["facts"]["clusters"][0]["stuck"], expected, "{seconds:?} s of {threshold}");
    }
}

#[test]
fn pods_are_counted_in_the_namespace_of_the_bindings_resource() {
    assert_eq!(stuck(&short().set(BINDING, moved_to("town"))), 3);
    // A second binding has the other namespace read as well.
    let objects = short().and([binding_of("town/web", &[("m", 1, 0)])]);
    assert_eq!(stuck(&objects.clone().set("web-1", moved_to("town"))), 2);
    assert_eq!(stuck(&objects.clone().set("ReplicaSet", moved_to("town"))), 0);
    assert_eq!(verdict(&objects.set("Deployment", moved_to("town"))), "Wait WorkloadMissing");
}
