//! `explain` of pods in each state, of workloads and of nodes.

use super::*;

fn with_message(message: &str) -> Value {
    at(
        "status.conditions",
        json!([{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message}]),
    )
}

#[test]
fn the_schedulers_message_is_shown_only_where_it_differs() {
    let objects = cluster("a b c", "web-1")
        .set("b", tainted("x"))
        .set("c", tainted("y"))
        .set("a", at("status.allocatable.cpu", 0));
    for (counts, is_shown) in [
        (
            "1 Insufficient cpu, 2 node(s) had untolerated taint(s). no new claims to deallocate, preemption: 0/3 nodes are available: 3 No.",
            false,
        ),
        (
            "1 Insufficient cpu, 1 node(s) had untolerated taint {x: yes}, 1 node(s) had untolerated taint {y: yes}.",
            false,
        ),
        ("1 Insufficient memory, 2 node(s) had untolerated taint(s).", true),
        ("3 Insufficient cpu.", true),
        ("something else", true),
    ] {
        let message = format!("0/3 nodes are available: {counts}");
        let said = explanation(&objects.clone().set("web-1", with_message(&message)), "pod/web-1");
        let ours = "this model: 0/3 nodes are available: 1 Insufficient cpu, 2 node(s) had untolerated taint(s).";
        assert_eq!([said.contains(&message), said.contains(ours)], [is_shown; 2], "{said}");
    }
    let fitting = cluster("a", "web-1").set("web-1", with_message("0/1 nodes are available: 1 Too many pods."));
    assert_says(&explanation(&fitting, "pod/web-1"), &["Act (Fits)", "1 Too many pods", "this model: 1/1"]);
}

#[test]
fn a_pending_pod_meets_the_cluster_that_those_ahead_of_it_leave() {
    let objects = cluster("a", "first-1 web-1 zed-1").set("Pod", asking(json!({"cpu": 3})));
    assert_says(&explanation(&objects, "pod/first-1"), &["it fits on a"]);
    assert_says(
        &explanation(&objects, "pod/web-1"),
        &["a: 1 free of the 3 asked", "after placing 1 pending pod ahead in the queue: shop/first-1"],
    );
}

#[test]
fn each_state_of_a_pod_has_its_answer() {
    let pair = || cluster("a b", "web-1@a");
    for (objects, wanted) in [
        (pair(), "A replacement would go to b, the best of 2 feasible nodes\nb scores 473 and a 447, mostly by "),
        (
            pair()
                .set("web-1", owned_by("ReplicaSet", "web"))
                .and([workload("ReplicaSet", "web", json!({})).with(at("spec.template.spec.nodeName", "a"))]),
            "would get a from its template's nodeName",
        ),
        (pair().set("a", tainted("gpu")), "Not a: untolerated taint (gpu=yes:NoSchedule)"),
        (pair().set("web-1", owned_by("StatefulSet", "web")), "would return to a, tied with 1 other node"),
        (
            pair().set("web-1", asking(json!({"cpu": 3}))).set("b", tainted("gpu")),
            "would return to a, the only feasible node",
        ),
        (pair().set("Node", tainted("gpu")), "would fit nowhere now\n2|untolerated taint|a, b: gpu=yes:NoSchedule"),
        (pair().set("web-1", ownerless()), "Nothing would replace it, but a copy would go to b"),
        (pair().set("web-1", at("spec.schedulerName", "volcano")), "cannot be judged: its scheduler is volcano"),
        (pair().set("web-1", at("status.phase", "Pending")), "what keeps it Pending is that node's kubelet"),
        (pair().set("web-1", at("status.phase", "Succeeded")), "It has ended"),
        (
            cluster("a", "web-1").set("web-1", at("spec.schedulingGates", json!([{"name": "wait"}]))),
            "If it were released now: it fits on a",
        ),
        (cluster("", "web-1"), "there are no nodes"),
        (cluster("a", "web-1@gone"), "It is bound to gone, which does not exist"),
        (
            cluster("a", "old-1@a web-1")
                .set("Pod", asking(json!({"cpu": 3})))
                .set("old-1", at("metadata.deletionTimestamp", json!(ago(1)))),
            "with pod old-1 still terminating",
        ),
    ] {
        assert_says(&explanation(&objects, "pod/web-1"), &[wanted]);
    }
}

#[test]
fn a_workloads_alike_pods_are_folded() {
    let objects = cluster("a", "web-1@a web-2@a web-3 web-4 web-5 web-6 other-1@a").and([
        namespaced("ReplicaSet", "web", owned_by("Deployment", "store")),
        workload("Deployment", "store", usual()),
    ]);
    let said = explanation(&objects, "deploy/store");
    let wanted = [
        "6 pods: 2 placed, 4 pending",
        "web-4, web-5 and 1 more: Wait (Unschedulable)",
        "Pending, but fitting now: web-3 on a",
        "web-1 (a), web-2 (a): a replacement would return to the same node",
    ];
    assert_says(&said, &wanted);
    assert_eq!(said.matches("0 free of the 1 asked").count(), 1);
    assert_says(&explanation(&objects.and([workload("Job", "idle", usual())]), "job/idle"), &["no live pods"]);
}

#[test]
fn a_node_shows_what_fills_it_and_whom_it_turns_away() {
    let objects = cluster("a b", "web-1@a web-2@a lone-1@a bank/big-1 small-1")
        .set("lone-1", ownerless())
        .set("big-1", asking(json!({"cpu": 2})));
    let wanted = [
        "It holds 3 pods\ncpu|4|3|1|",
        "cpu goes to: replicaset shop/web (2), pod shop/lone-1 (1)",
        "Pending pods that it would take: shop/small-1",
        "It turns away 1 pending pod:\nbank/big-1|Insufficient cpu|1 free of the 2 asked",
    ];
    assert_says(&explanation(&objects, "node/a"), &wanted);
}

#[test]
fn without_other_namespaces_pods_room_is_never_claimed() {
    let (pass, given) =
        (place(Task::Explain(vec!["pod".into()])), Given { namespace: Some("shop"), ..Given::default() });
    let objects = cluster("a", "web-1").set("web-1", with_message("no room")).and([forbidden("Pod", Some("shop"))]);
    let say = |objects: Objects| explained(&pass, &objects.0, given, "pod/web-1");
    assert_says(&say(objects.clone()), &["NotModelled", "other namespaces", "The scheduler last said: no room"]);
    assert_says(&say(objects.clone().set("a", tainted("gpu"))), &["Unschedulable", "a: gpu=yes:NoSchedule"]);
    assert_says(&say(objects.and([forbidden("Node", None)])), &["nodes could not be listed", "last said: no room"]);
}

#[test]
fn pods_that_may_not_be_listed_are_not_taken_for_none() {
    let objects = cluster("a", "").and([workload("Deployment", "web", usual()), forbidden("Pod", None)]);
    assert_says(&explanation(&objects, "deploy/web"), &["its pods could not be listed"]);
    assert_says(&explanation(&objects, "node/a"), &["it may be fuller"]);
}
