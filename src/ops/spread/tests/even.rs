//! `--even`: levelling a group instead of capping it.

use super::*;

/// So many pods of `web` on each of the nodes `a`, `b` and `c`, numbered in that order.
fn placed(counts: [usize; 3]) -> Objects {
    let nodes = ["a", "b", "c"].into_iter().zip(counts).flat_map(|(node, pods)| vec![node; pods]);
    cluster("a b c", "").and(nodes.zip(1..).map(|(node, number)| pod(&format!("web-{number}"), node)))
}

#[test]
fn it_takes_from_the_fullest_domain_until_none_is_two_above_another() {
    for (counts, expected) in [
        ([7, 1, 1], "web-1 Duplicate a → b, web-2 Duplicate a → c, web-3 Duplicate a → b, web-4 Duplicate a → c"),
        ([3, 4, 0], "web-4 Duplicate b → c, web-1 Duplicate a → c"),
        ([3, 3, 0], "web-1 Duplicate a → c, web-4 Duplicate b → c"),
        ([3, 2, 2], ""),
        ([1, 0, 0], ""),
    ] {
        assert_eq!(judged("--even", &placed(counts)).matches("Newest").count(), 0);
        assert_eq!(moves("--even", &placed(counts)), expected, "{counts:?}");
    }
    assert!(
        message("--even", &placed([7, 1, 1])).starts_with("a has 7 pods of ReplicaSet/web and the emptiest domain 1")
    );
    assert!(decide("--even", &placed([7, 1, 1]))[1].message.starts_with("a would still have 6 pods"));
}

#[test]
fn a_landing_with_only_one_pod_fewer_levels_nothing() {
    let objects = placed([2, 1, 0]).set("Pod", preferring("b"));
    assert_eq!(moves("--even", &objects), "web-1 WouldReturn a → b, web-2 WouldReturn a → b");
    let objects = placed([3, 1, 0]).set("Pod", preferring("b"));
    assert!(moves("--even", &objects).starts_with("web-1 Duplicate a → b, web-2 WouldReturn"));
}

#[test]
fn a_pod_that_stays_leaves_its_turn_to_the_next() {
    assert_eq!(moves("--even", &placed([2, 1, 0]).set("web-1", protected())), "web-1 Protected, web-2 Duplicate a → c");
    let chosen = placed([2, 1, 0]).set("web-2", labelled(json!({"pick": "me"})));
    assert_eq!(moves("--by-owner -l pick --even", &chosen), "web-2 Duplicate a → c");
}

#[test]
fn unavailable_and_pending_pods_count_and_are_never_taken() {
    assert_eq!(moves("--even", &placed([2, 1, 0]).set("web-1", unready())), "web-2 Duplicate a → c");
    assert_eq!(moves("--even", &placed([2, 1, 0]).and([pod("web-9", "").with(pending())])), "");
    assert_eq!(moves("--even", &placed([2, 1, 0]).set("web-1", terminating())), "");
}

#[test]
fn it_levels_zones() {
    let objects = cluster("a1 a2 b1", "web-1@a1 web-2@a1 web-3@a2 web-4@a2").set("Pod", evenly("web", "zone"));
    assert_eq!(moves("--even --topology-key zone", &objects), "web-1 Duplicate a1 → b1, web-2 Duplicate a1 → b1");
}

#[test]
fn without_nodes_it_decides_nothing_and_says_so() {
    let objects = cluster("", "web-1@a web-2@a web-3@a");
    assert_eq!(judged("--even", &objects), "");
    assert_eq!(warnings("--even", &objects), ["there are no Nodes, so --even has no domains to level"]);
}
