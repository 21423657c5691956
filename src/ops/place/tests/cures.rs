//! What `explain` finds behind each objection, and the change that it offers.

use proptest::prelude::*;

use super::*;

fn claiming(name: &str) -> Value {
    at("spec.volumes", json!([{"persistentVolumeClaim": {"claimName": name}}]))
}

fn bound_claim(rest: Value) -> Value {
    let bound = json!({"metadata": {"annotations": {"pv.kubernetes.io/bind-completed": "yes"}}, "spec": {"volumeName": "disk"}});
    namespaced("PersistentVolumeClaim", "data", bound.with(rest))
}

#[test]
fn each_objection_comes_with_numbers_or_names_and_a_change() {
    let one = || cluster("a", "db-1@a web-1");
    let port = at("spec.containers", json!([{"ports": [{"containerPort": 80, "hostPort": 80}]}]));
    let required = |kind: &str| format!("spec.affinity.{kind}.requiredDuringSchedulingIgnoredDuringExecution");
    let in_b =
        json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": "zone", "operator": "In", "values": ["b"]}]}]});
    let near_cache = json!([{"topologyKey": "zone", "labelSelector": {"matchLabels": {"app": "cache"}}}]);
    let disk = |rest: Value| object("PersistentVolume", "disk", rest);
    for (objects, row, cure) in [
        (
            one().set("web-1", asking(json!({"cpu": 3.5}))),
            "1|Insufficient cpu|a: 3 free of the 3.5 asked",
            "it asked for 3 of cpu or less",
        ),
        (
            one().set("Pod", asking(json!({"memory": "7700Mi"}))),
            "a: 492Mi free of the 7.6Gi asked",
            "a had 7.1Gi more memory free",
        ),
        (
            one().set("web-1", asking(json!({"example.com/gpu": 1}))),
            "the node offers none",
            "it asked for no example.com/gpu",
        ),
        (
            one().set("a", at("status.allocatable.pods", 1)),
            "1|too many pods|a: 1 of 1 pods",
            "a had room for 1 more pod",
        ),
        (
            one().set("a", tainted("gpu")),
            "1|untolerated taint|a: gpu=yes:NoSchedule",
            "it tolerated gpu=yes:NoSchedule",
        ),
        (
            one().set("a", tainted("node.kubernetes.io/not-ready")),
            "not-ready",
            "a lost the taint node.kubernetes.io/not-ready",
        ),
        (
            one().set("a", tainted("node.kubernetes.io/unschedulable").with(at("spec.unschedulable", true))),
            "1|cordoned",
            "a were uncordoned",
        ),
        (
            one().set("web-1", at("spec.nodeSelector.disk", "ssd")),
            "wants disk=ssd, and the label is missing",
            "its nodeSelector did not ask for disk=ssd",
        ),
        (
            one().set("web-1", at(&required("nodeAffinity"), in_b.clone())),
            "it wants zone=b, not \"a\"",
            "its node affinity were only preferred",
        ),
        (one().set("Pod", port), "a: pod db-1 has 80/TCP", "it did not take host port 80"),
        (
            one().set("web-1", avoiding("db")),
            "a: it must avoid pod db-1 in zone=a",
            "its anti-affinity by zone were only preferred",
        ),
        (one().set("db-1", avoiding("web")), "a: pod db-1 keeps it out of zone=a", "pod shop/db-1 were gone"),
        (
            one().set("web-1", at(&required("podAffinity"), near_cache)),
            "no zone has a pod with app=cache",
            "its pod affinity were only preferred",
        ),
        (
            one().set("web-1", spread_by_zone("web")).set("a", at("metadata.labels.zone", Value::Null)),
            "the label zone is missing",
            "its constraint on zone were ScheduleAnyway",
        ),
        (one().set("web-1", claiming("data")), "namespace shop has no claim data", "it did not need claim data"),
        (
            one()
                .set("web-1", claiming("data"))
                .and([bound_claim(usual()), disk(at("spec.nodeAffinity.required", in_b))]),
            "a: claim data has volume disk at zone=b",
            "it did not need claim data",
        ),
        (
            one()
                .set("Pod", claiming("data"))
                .and([bound_claim(at("spec.accessModes", json!(["ReadWriteOncePod"]))), disk(usual())]),
            "pod db-1 has the ReadWriteOncePod claim data",
            "pod shop/db-1 were gone",
        ),
    ] {
        assert_says(&explanation(&objects, "pod/web-1"), &[row, &format!("It would fit on a if {cure}\n")]);
    }
}

#[test]
fn the_nearest_node_is_named_and_a_cure_lifts_all_of_its_objections() {
    let objects = cluster("a b c", "big-1@a mid-1@b web-1")
        .set("big-1", asking(json!({"cpu": 3})))
        .set("mid-1", asking(json!({"cpu": 2})))
        .set("web-1", asking(json!({"cpu": 3})).with(at("spec.nodeSelector.disk", "ssd")))
        .set("a", at("metadata.labels.disk", "ssd"))
        .set("b", at("metadata.labels.disk", "ssd"))
        .set("c", tainted("gpu"));
    assert_eq!(
        explanation(&objects, "pod/web-1").lines().collect::<Vec<_>>(),
        [
            "Wait (Unschedulable): none of 3 nodes takes it",
            "2|Insufficient cpu|b: 2 free of the 3 asked",
            "1|untolerated taint|c: gpu=yes:NoSchedule",
            "It would fit on b if it asked for 2 of cpu or less",
            "Or on c if it tolerated gpu=yes:NoSchedule, and its nodeSelector did not ask for disk=ssd",
            "Remedy: any of those, or a new node that suits it",
        ]
    );
}

#[test]
fn a_skew_names_both_domains() {
    let objects =
        cluster("a b", "web-2@a web-1").set("Pod", spread_by_zone("web")).set("b", at("spec.unschedulable", true));
    let wanted =
        ["a: zone=a has 1 matching pod and zone=b has 0; maxSkew is 1", "on a if its constraint on zone had maxSkew 2"];
    assert_says(&explanation(&objects, "pod/web-1"), &wanted);
}

#[test]
fn preemption_is_mentioned_only_where_it_would_help_and_is_allowed() {
    let full = || cluster("a", "db-1@a web-1").set("db-1", asking(json!({"cpu": 4})));
    let urgent = || full().set("web-1", at("spec.priority", 9));
    for (objects, is_mentioned) in [
        (urgent(), true),
        (full(), false),
        (urgent().set("web-1", at("spec.preemptionPolicy", "Never")), false),
        (urgent().set("a", tainted("gpu")), false),
    ] {
        let said = explanation(&objects, "pod/web-1");
        assert_eq!(said.contains("a would take it without its 1 pod of lower priority"), is_mentioned, "{said}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_request_that_is_offered_fits_as_it_is_written(used in 0_u64..6 << 30, over in 1_u64..1 << 30) {
        let objects = cluster("a", "db-1@a web-1").set("db-1", asking(json!({"memory": used})));
        let said = explanation(&objects.clone().set("web-1", asking(json!({"memory": (8 << 30) - used + over}))), "pod/web-1");
        let offered = said.split_once("if it asked for ").unwrap().1.split(' ').next().unwrap();
        let decisions = plan(&place(Task::Pending), &objects.set("web-1", asking(json!({"memory": offered}))).0);
        prop_assert_eq!(landings(&decisions), "web-1 Fits a");
    }
}

#[test]
fn a_pod_in_the_wrong_namespace_for_an_affinity_term_is_named() {
    let term = json!([{"topologyKey": "zone", "labelSelector": {"matchLabels": {"app": "db"}}}]);
    let near_db = at("spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution", term);
    let said = explanation(&cluster("a", "bank/db-1@a web-1").set("web-1", near_db), "pod/web-1");
    assert_says(&said, &["pod bank/db-1 has app=db, but the term does not look in that namespace"]);
}

#[test]
fn of_nodes_that_lack_the_same_resource_only_the_nearest_is_offered() {
    let objects = cluster("a b", "big-1@a mid-1@b web-1")
        .set("Pod", asking(json!({"cpu": 2.1})))
        .set("big-1", asking(json!({"cpu": 3.9})));
    let said = explanation(&objects, "pod/web-1");
    assert_says(&said, &["on b if it asked for 1900m of cpu or less\nRemedy: that,"]);
}
