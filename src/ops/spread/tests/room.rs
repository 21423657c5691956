//! How many places a domain has, who takes them, and what `--topology-key` makes a domain.

use super::*;

/// For each surplus pod, the domain that it takes, or else its reason.
fn places(flags: &'static str, objects: &Objects) -> String {
    let decisions = decide(flags, objects);
    let place =
        |decision: &Decision| json!(decision)["facts"]["freeDomain"].as_str().unwrap_or(reason(decision)).to_owned();
    decisions.iter().filter(|decision| reason(decision) != "Newest").map(place).collect::<Vec<_>>().join(" ")
}

fn ended(phase: &str) -> Value {
    unready().with(json!({"status": {"phase": phase}}))
}

fn stateful() -> Value {
    owned_by("StatefulSet", "web")
}

#[test]
fn each_eviction_takes_the_first_free_place_by_name() {
    for (flags, nodes, others, expected) in [
        ("", "a", "", "NoRoom NoRoom NoRoom NoRoom"),
        ("", "c a b", "", "b c NoRoom NoRoom"),
        ("", "a b c", "web-6@b", "c NoRoom NoRoom NoRoom"),
        ("", "a b", "db-1@b town/web-6@b", "b NoRoom NoRoom NoRoom"),
        ("--max-per-domain 2", "a b", "", "b b NoRoom"),
        ("--max-per-domain 2", "a b c", "web-6@b", "b c c"),
        ("--max-per-domain 2", "a b c", "web-6@b web-7@b", "c c NoRoom"),
    ] {
        let objects = cluster(nodes, &format!("web-1@a web-2@a web-3@a web-4@a web-5@a {others}"));
        assert_eq!(places(flags, &objects), expected, "{flags} on {nodes} beside {others}");
    }
}

#[test]
fn every_group_has_places_of_its_own() {
    assert_eq!(places("", &cluster("a b", "db-1@a db-2@a web-1@a web-2@a")), "b b");
}

#[test]
fn room_is_not_checked_with_ignore_room_or_without_nodes() {
    for (flags, nodes) in
        [("--ignore-room", "a"), ("--ignore-room --topology-key zone", "a b"), ("", ""), ("--fit", "")]
    {
        assert_eq!(places(flags, &cluster(nodes, "web-1@a web-2@a")), "Duplicate", "{flags} on {nodes}");
    }
}

#[test]
fn a_bound_pod_holds_its_place_until_it_terminates_or_ends() {
    for (case, patch, expected) in [
        ("available", json!({}), "c"),
        ("not ready", unready(), "c"),
        ("terminating", terminating(), "b"),
        ("succeeded", ended("Succeeded"), "b"),
        ("failed", ended("Failed"), "b"),
    ] {
        assert_eq!(places("", &cluster("a b c", "web-1@a web-2@a web-3@b").set("web-3", patch)), expected, "{case}");
    }
}

#[test]
fn pods_that_still_need_a_place_take_theirs_first() {
    for (case, node, patch, expected) in [
        ("unbound", "", unready(), "c"),
        ("unbound, of a StatefulSet", "", stateful(), "c"),
        ("unbound and terminating", "", terminating(), "b"),
        ("unbound and succeeded", "", ended("Succeeded"), "b"),
        ("unbound and failed", "", ended("Failed"), "b"),
        ("unbound, fitting only the later node", "", json!({"spec": {"nodeSelector": {"host": "c"}}}), "b"),
        ("unbound, fitting nowhere", "", json!({"spec": {"nodeSelector": {"host": "z"}}}), "b"),
        ("terminating, of a StatefulSet", "a", terminating().with(stateful()), "c"),
        ("terminating, of a ReplicaSet", "a", terminating(), "b"),
        ("bound, of a StatefulSet", "a", unready().with(stateful()), "b"),
    ] {
        let objects = cluster("a b c", &format!("web-1@a web-2@a web-3@{node}")).set("web-3", patch);
        assert_eq!(places("-l app=web", &objects), expected, "{case}");
    }
}

#[test]
fn unbound_pods_take_their_places_in_pod_order() {
    let only_b = json!({"spec": {"nodeSelector": {"host": "b"}}});
    let objects = cluster("a b c", "web-1@a web-2@a web-3@ web-4@");
    assert_eq!(places("", &objects.clone().set("web-3", only_b.clone())), "NoRoom");
    assert_eq!(places("", &objects.set("web-4", only_b)), "c");
}

#[test]
fn a_topology_key_makes_each_label_value_one_domain() {
    let objects = cluster("x1 x2 x3 y1 y2", "web-1@x1 web-2@x2 web-3@x3");
    assert_eq!(judged("", &objects), "");
    assert_eq!(places("--topology-key zone", &objects), "y NoRoom");
    assert_eq!(facts("--topology-key zone", &objects, "web-1")["domain"], "x");
}

#[test]
fn one_fitting_node_is_enough_for_its_domain() {
    let objects = cluster("x1 y1 y2 z1", "web-1@x1 web-2@x1").set("y1", unready());
    assert_eq!(places("--topology-key zone", &objects), "y");
    assert_eq!(places("--topology-key zone", &objects.set("y2", unready())), "z");
}

#[test]
fn a_node_without_the_key_offers_no_room() {
    let objects = pair().set("b", labelled(json!({"zone": null})));
    assert_eq!(places("--topology-key zone", &objects), "NoRoom");
    assert_eq!(warnings("--topology-key zone", &objects), [""; 0]);
}

#[test]
fn pods_on_unlabelled_or_unknown_nodes_are_left_alone_with_a_warning() {
    let objects = cluster("a b c", "web-1@a web-2@a web-3@gone web-4@gone web-5@b web-6@")
        .set("a", labelled(json!({"zone": null})));
    assert_eq!(judged("--topology-key zone", &objects), "");
    assert_eq!(
        warnings("--topology-key zone", &objects),
        ["pods on nodes without the label zone are left alone: a, gone"]
    );
    assert_eq!(warnings("", &objects), [""; 0]);
}

#[test]
fn no_room_counts_the_nodes_for_each_objection() {
    let objects = cluster("w1 w2 w3 x1 x2 y1", "web-1@w1 web-2@w2")
        .set("x1", unready())
        .set("x2", unready())
        .set("y1", json!({"spec": {"unschedulable": true}}));
    let message = decision_on(&decide("--topology-key zone", &objects), "web-1")["message"].to_string();
    assert!(message.contains("(1 node cordoned, 2 nodes not ready, 3 nodes taken by its group)"), "{message}");
}

#[test]
fn each_sort_of_pod_has_its_own_search_and_a_refusal_counts_the_places_taken_since() {
    let wanting = |host: &str| at("spec.nodeSelector.host", host);
    let objects = cluster("a b c d", "web-1@a web-2@a web-3@a web-4@a web-5@a")
        .set("web-1", wanting("none"))
        .set("web-2", wanting("d"))
        .set("web-4", wanting("none"));
    let decisions = decide("", &objects);
    assert_says(&decisions[0].message, &["3 nodes outside its node selector", "1 node taken"]);
    assert_says(&decisions[1].message, &["d has room"]);
    assert_says(&decisions[2].message, &["b has room"]);
    assert_says(&decisions[3].message, &["1 node outside its node selector", "3 nodes taken"]);
}
