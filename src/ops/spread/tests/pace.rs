//! `--max-unavailable`.

use super::*;
use crate::scheduling::evictor::Share;

/// Five pods on one node, and room for four of them elsewhere.
fn five() -> Objects {
    cluster("a b c d e f g", "web-1@a web-2@a web-3@a web-4@a web-5@a")
}

fn evictions(flags: &'static str, objects: &Objects) -> usize {
    let decisions = decide(flags, objects);
    assert!(
        decisions.iter().all(|it| ["Duplicate", "Pace", "Newest"].contains(&reason(it))),
        "{:?}",
        reasons(&decisions)
    );
    decisions.iter().filter(|decision| reason(decision) == "Duplicate").count()
}

#[test]
fn it_is_a_positive_number_or_percentage() {
    assert_eq!(["3", "25%", "100%"].map(|text| text.parse::<Share>().unwrap().to_string()), ["3", "25%", "100%"]);
    for text in ["", "0", "0%", "101%", "-1", "1.5", "%", "25 %", "99999999999"] {
        assert!(text.parse::<Share>().is_err(), "{text}");
    }
}

#[test]
fn the_pass_stops_at_so_many_pods_or_at_a_percentage_rounded_up() {
    for (flags, expected) in [
        ("", 4),
        ("--max-unavailable 2", 2),
        ("--max-unavailable 2 --fit", 2),
        ("--max-unavailable 2 --even", 2),
        ("--max-unavailable 2 --ignore-room", 2),
        ("--max-unavailable 20%", 1),
        ("--max-unavailable 21%", 2),
        ("--max-unavailable 100%", 4),
    ] {
        assert_eq!(evictions(flags, &five()), expected, "{flags}");
    }
    let said = decide("--max-unavailable 21%", &five())[2].message.to_string();
    assert_says(&said, &["ReplicaSet/web has 2 of 5 pods unavailable or evicted", "--max-unavailable 21%"]);
}

#[test]
fn pods_that_are_unavailable_or_missing_count() {
    let replicas = |kind: &str, number: u32| workload(kind, "web", "web").with(at("spec.replicas", number));
    for (kind, more, expected) in [
        ("ReplicaSet", pod("web-6", "b").with(unready()), 1),
        ("ReplicaSet", pod("web-6", "").with(pending()), 1),
        ("ReplicaSet", pod("web-6", "b").with(terminating()), 2),
        ("StatefulSet", pod("web-6", "b").with(terminating()), 1),
        ("ReplicaSet", pod("web-6", "b").with(unready()).with(at("status.phase", "Failed")), 2),
        ("ReplicaSet", replicas("ReplicaSet", 6), 1),
        ("StatefulSet", replicas("StatefulSet", 7), 0),
        ("ReplicaSet", replicas("ReplicaSet", 1), 2),
    ] {
        let objects = five().and([more.clone()]).set("Pod", owned_by(kind, "web"));
        for flags in ["--max-unavailable 2", "-l app=web --max-unavailable 2"] {
            assert_eq!(evictions(flags, &objects), expected, "{flags} {more}");
        }
    }
}

#[test]
fn the_whole_workload_counts_whatever_the_group_is() {
    let unselected = pod("web-6", "b").with(unready()).with(labelled(json!({"app": "other"})));
    assert_eq!(evictions("-l app=web --max-unavailable 2", &five().and([unselected])), 1);
    let two_workloads = five().set("web-1", owned_by("ReplicaSet", "other"));
    assert_eq!(evictions("-l app=web --max-unavailable 1", &two_workloads), 2);
}

#[test]
fn it_leaves_pods_with_a_budget_or_without_a_workload_alone_but_counts_the_former() {
    assert_eq!(evictions("--max-unavailable 1", &five().and([budget("all", 4)])), 4);
    assert_eq!(evictions("-l app=web --max-unavailable 1", &five().set("Pod", ownerless())), 4);
    let first_only = budget("first", 1).with(at("spec.selector.matchLabels.first", "yes"));
    assert_eq!(
        evictions("--max-unavailable 1", &five().set("web-1", labelled(json!({"first": "yes"}))).and([first_only])),
        1
    );
}

#[test]
fn it_comes_after_the_room_check() {
    assert_eq!(
        moves("--max-unavailable 1", &cluster("a b", "web-1@a web-2@a web-3@a")),
        "web-1 Duplicate, web-2 NoRoom"
    );
}

#[test]
fn evicting_a_workloads_only_available_pod_warns() {
    let objects = pair().set("web-1", owned_by("ReplicaSet", "lone"));
    let warned = warnings("-l app=web --max-unavailable 25%", &objects).join("\n");
    assert_says(&warned, &["pod shop/web-1 is the only available pod of ReplicaSet/lone"]);
    assert_eq!(warnings("-l app=web --max-unavailable 25%", &pair()), [""; 0]);
}
