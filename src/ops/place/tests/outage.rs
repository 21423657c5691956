//! `--lose-each`.

use super::*;

fn lose(objects: &Objects) -> (Vec<Decision>, String) {
    answered(&place(Task::LoseEach("zone".into())), objects, None).unwrap()
}

#[test]
fn each_domain_is_lost_from_the_same_start() {
    let (decisions, answer) = lose(&cluster("a b c", "web-1@a web-2@b web-3@c").set("Pod", asking(json!({"cpu": 2}))));
    assert_eq!(reasons(&decisions), ["a Survives", "b Survives", "c Survives"]);
    assert_eq!(answer, "Every replacement would find a node after losing any one zone.");
    assert_eq!(json!(decisions[0].subject), json!({"apiVersion": "kubectl-sched/v1", "kind": "Domain", "name": "a"}));
}

#[test]
fn a_dead_domain_still_counts_for_a_strict_constraint() {
    let objects = cluster("a1 a2 b", "web-1@a1 web-2@b logs-1@a1 lone-1@a2")
        .set("Pod", spread_by_zone("web"))
        .set("logs-1", owned_by("DaemonSet", "logs"))
        .set("lone-1", ownerless())
        .and([namespaced("ReplicaSet", "web", owned_by("Deployment", "store"))]);
    let (decisions, answer) = lose(&objects);
    let objections =
        json!({"node(s) had untolerated taint(s)": 2, "node(s) didn't match pod topology spread constraints": 1});
    let workload =
        json!({"kind": "Deployment", "namespace": "shop", "name": "store", "stranded": 1, "objections": objections});
    let lost = decision_on(&decisions, "a");
    assert_eq!(outcome(&lost), "Wait Strands");
    assert_eq!(
        lost["facts"],
        json!({"nodes": 2, "pods": 2, "stranded": 1, "notReplaced": 1, "notModelled": 0, "returning": 0, "workloads": [workload]})
    );
    assert_says(text(&lost["message"]), &["nothing replaces 1 pod"]);
    assert_eq!(answer, "Pods would be stranded by losing 2 of 2: a, b.");
}

#[test]
fn a_lost_pod_still_holds_its_anti_affinity_but_only_in_its_own_domain() {
    let objects = cluster("a b c", "web-1@a web-2@b").set("Pod", avoiding("web"));
    assert_eq!(reasons(&lose(&objects).0), ["a Survives", "b Survives", "c Survives"]);
    assert_eq!(reasons(&lose(&objects.and([pod("web-3", "c")])).0)[..2], ["a Strands", "b Strands"]);
}

#[test]
fn what_cannot_be_judged_or_must_wait_is_said() {
    let objects = cluster("a b", "db-0@a dra-1@b").set("db-0", owned_by("StatefulSet", "db"));
    assert_says(&lose(&objects).1, &["StatefulSet's pods wait until the node is deleted"]);
    let (decisions, answer) = lose(&objects.set("dra-1", at("spec.resourceClaims", json!([{"name": "gpu"}]))));
    assert_eq!(reasons(&decisions), ["a Survives", "b NotModelled"]);
    assert_says(&answer, &["cannot be judged after losing b"]);
}

#[test]
fn a_label_that_no_node_has_is_an_error() {
    let error = answered(&place(Task::LoseEach("rack".into())), &cluster("a", ""), None).err().unwrap();
    assert_eq!(error.to_string(), "no node has the label rack");
}

#[test]
fn a_landing_on_a_lost_node_and_a_narrow_scope_are_said() {
    let objects = cluster("a", "web-1@a").set("web-1", at("spec.tolerations", json!([{"operator": "Exists"}])));
    let (_, answer) = answered(&place(Task::LoseEach("zone".into())), &objects, Some("shop")).unwrap();
    assert_says(&answer, &["1 replacement would tolerate the outage", "Only the pods in scope"]);
}
