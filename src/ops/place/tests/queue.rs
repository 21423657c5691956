//! Which pending pods are subjects, and what their decisions hold.

use super::*;

fn placed(objects: &Objects, namespace: Option<&str>) -> (String, String) {
    let (decisions, answer) = answered(&place(Task::Pending), objects, namespace).unwrap();
    (landings(&decisions), answer)
}

#[test]
fn each_kind_of_pod_gets_its_reason_and_the_last_line_counts_them() {
    let objects = cluster("a", "big-1 dra-1 gated-1 other-1 small-1 done-1 bound-1@a")
        .set("big-1", asking(json!({"cpu": 9})))
        .set("dra-1", at("spec.resourceClaims", json!([{"name": "gpu"}])))
        .set("gated-1", at("spec.schedulingGates", json!([{"name": "wait"}])))
        .set("other-1", at("spec.schedulerName", "volcano"))
        .set("done-1", at("status.phase", "Failed"));
    let (landings, answer) = placed(&objects, None);
    assert_eq!(
        landings,
        "big-1 Unschedulable, dra-1 NotModelled, gated-1 Gated, other-1 OtherScheduler, small-1 Fits a"
    );
    assert_eq!(
        answer,
        "Of 5 pods: 1 would be placed, 1 would stay Pending, 1 gated, 1 not modelled, 1 of another scheduler."
    );
}

#[test]
fn pending_pods_out_of_scope_take_no_room_but_bound_ones_do() {
    let objects = cluster("a", "bank/old-1@a bank/new-1 web-1 web-2").set("old-1", asking(json!({"cpu": 3})));
    let (landings, answer) = placed(&objects, Some("shop"));
    assert_eq!(landings, "web-1 Fits a, web-2 Unschedulable");
    assert_says(&answer, &["Out of scope: 1 pending pod"]);
}

#[test]
fn the_facts_name_all_best_nodes_and_each_nodes_verdict() {
    let objects = cluster("a b c", "web-1").set("c", tainted("gpu"));
    let pass = Place { per_node: true, ..place(Task::Pending) };
    // A quarter of the cpu, and 200Mi of padding: (75 + 97) / 2, and 1 - 0.25 / 2.
    let scores = json!({"TaintToleration": 300, "NodeResourcesFit": 86, "NodeResourcesBalancedAllocation": 87, "ImageLocality": 0});
    let taint = "node(s) had untolerated taint(s)";
    let nodes = json!([
        {"name": "a", "score": 473, "scores": scores}, {"name": "b", "score": 473, "scores": scores}, {"name": "c", "objections": [taint]},
    ]);
    let decisions = plan(&pass, &objects.0);
    assert_eq!(
        decision_on(&decisions, "web-1")["facts"],
        json!({"node": "a", "best": ["a", "b"], "feasible": 2, "objections": {taint: 1}, "nodes": nodes})
    );
    let grid = decisions[0].facts.as_ref().unwrap().grid().unwrap();
    assert_eq!(grid.header, ["NODE", "TAINTS", "FIT", "BALANCE", "IMAGES", "SCORE", "OBJECTIONS"]);
    assert_eq!([grid.rows[0].join("|"), grid.rows[2].join("|")], ["a|300|86|87|0|473|", "c||||||untolerated taint"]);
}

#[test]
fn volumes_and_admission_are_read_only_when_a_pod_needs_them() {
    let reads = |objects: Objects, kind: &str| {
        let snapshot = snapshot(&place(Task::Pending), &Scope::default(), &objects.0).unwrap();
        snapshot.answers().any(|(query, _)| query.kind.name == kind)
    };
    let claiming = at("spec.volumes", json!([{"persistentVolumeClaim": {"claimName": "data"}}]));
    let objects = || cluster("a", "db-1@a web-1");
    assert!(!reads(objects().set("db-1", claiming.clone()), "PersistentVolume"));
    assert!(reads(objects().set("web-1", claiming), "PersistentVolume"));
    assert!(!reads(objects(), "LimitRange"));
    assert!(reads(objects().set("web-1", at("metadata.uid", Value::Null)), "LimitRange"));
}

#[test]
fn a_forbidden_list_stops_only_the_pods_that_need_it() {
    let claiming = at("spec.volumes", json!([{"persistentVolumeClaim": {"claimName": "data"}}]));
    let objects = cluster("a", "db-1 web-1").set("db-1", claiming).and([forbidden("PersistentVolume", None)]);
    let planned = try_plan(&place(Task::Pending), &objects.0, Given::default()).unwrap();
    assert_eq!(landings(&planned.decisions), "db-1 NotModelled, web-1 Fits a");
    assert_says(&planned.warnings.join("\n"), &["lacks persistentvolumes", "--rbac-only"]);
}

#[test]
fn a_quantity_that_cannot_be_read_closes_its_node_and_is_an_error() {
    let objects = cluster("a b", "odd-1@a web-1").set("odd-1", asking(json!({"cpu": "lots"})));
    let planned = try_plan(&place(Task::Pending), &objects.0, Given::default()).unwrap();
    assert_eq!(landings(&planned.decisions), "web-1 Fits b");
    assert_says(&planned.errors[0], &["node a", "pod shop/odd-1", "\"lots\""]);
}

#[test]
fn a_claim_of_no_readable_size_is_not_guessed_at() {
    let claiming = at("spec.volumes", json!([{"persistentVolumeClaim": {"claimName": "data"}}]));
    for size in ["plenty", "-1", "1e25"] {
        let claim = namespaced("PersistentVolumeClaim", "data", at("spec.resources.requests.storage", size));
        assert_eq!(
            placed(&cluster("a", "db-1").set("db-1", claiming.clone()).and([claim]), None).0,
            "db-1 NotModelled"
        );
    }
}

#[test]
fn a_pending_pod_holds_nothing_by_its_status() {
    let status = at("status.containerStatuses", json!([{"name": "main", "resources": {"requests": {"cpu": 9}}}]));
    assert_eq!(placed(&cluster("a", "web-1").set("web-1", status), None).0, "web-1 Fits a");
}

#[test]
fn a_class_that_may_not_be_listed_is_not_taken_for_missing() {
    let manifest = json!({"metadata": {"uid": null}, "spec": {"priorityClassName": "high"}});
    let objects = cluster("a", "web-1").set("web-1", manifest).and([forbidden("PriorityClass", None)]);
    assert_eq!(plan(&place(Task::Pending), &objects.0)[0].message, "priorityclasses could not be listed");
}

#[test]
fn a_pod_that_is_tied_to_one_node_hears_only_of_that_one() {
    let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["b"]}]});
    let tied = at(
        "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
        json!([term]),
    );
    let objects = cluster("a b", "logs-1").set("logs-1", tied).set("b", tainted("gpu"));
    assert_eq!(
        plan(&place(Task::Pending), &objects.0)[0].message,
        "it is tied to b, which does not take it (untolerated taint)"
    );
}
