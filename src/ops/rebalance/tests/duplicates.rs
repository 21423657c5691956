//! RemoveDuplicates.

use super::*;

fn duplicates(objects: &Objects) -> String {
    upstream(&only("RemoveDuplicates", usual()), objects)
}

#[test]
fn a_node_keeps_its_share_of_a_group() {
    for (nodes, pods, expected) in [
        ("a b", "web-1@a web-2@a", "web-1"),
        ("a b", "web-1@a web-2@b api-1@a", ""),
        ("a b", "web-1@a web-2@a web-3@b", ""),
        ("a b", "web-1@a web-2@a web-3@a web-4@a", "web-1 web-2"),
        ("a b c", "web-1@b web-2@b web-3@a web-4@a web-5@a web-6@a", "web-3 web-4"),
        ("a b c d", "web-1@b web-2@b web-3@a web-4@a api-1@c api-2@c", "api-1 web-3 web-1"),
        ("a b", "web-1@a blog/web-2@a", ""),
    ] {
        assert_eq!(duplicates(&cluster(nodes, pods)), expected, "{pods}");
    }
}

#[test]
fn pods_are_alike_by_owners_and_images() {
    let images =
        |images: &[&str]| at("spec.containers", Vec::from_iter(images.iter().map(|image| at("image", *image))));
    let owners = |a, b| owned_by(&[("ReplicaSet", a), ("ReplicaSet", b)]);
    for (first, second, expected) in [
        (images(&["x", "y"]), images(&["y", "x"]), "web-1"),
        (images(&["x"]), images(&["x", "y"]), ""),
        (at("spec.initContainers", [at("image", "z")]), usual(), "web-1"),
        (owners("p", "q"), owners("q", "p"), "web-1"),
        (owners("web", "q"), usual(), ""),
        (owned_by(&[]), owned_by(&[]), ""),
        (in_phase("Failed"), usual(), ""),
        (usual(), with_local_data(), "web-2:Protected"),
    ] {
        let objects = cluster("a b", "web-1@a web-2@a").set("web-1", first.clone()).set("web-2", second);
        assert_eq!(duplicates(&objects), expected, "{first}");
    }
    let excluding = only("RemoveDuplicates", at("excludeOwnerKinds", ["ReplicaSet"]));
    assert_eq!(upstream(&excluding, &cluster("a b", "web-1@a web-2@a")), "");
}

#[test]
fn the_targets_are_the_nodes_that_its_extras_could_use() {
    let objects = cluster("a1 a2 b", "web-1@a1 web-2@a1 web-3@a1");
    for (which, patch, expected) in [
        ("b", cordoned(), "web-1 web-2"),
        ("b", tainted("x:NoSchedule"), "web-1"),
        ("Pod", at("spec.nodeSelector.zone", "a"), "web-1"),
        ("Pod", at("spec.nodeSelector.host", "a1"), "web-1:NoRoom web-2:NoRoom"),
        ("web-1", at("spec.nodeSelector.host", "a1"), "web-1 web-2"),
    ] {
        assert_eq!(duplicates(&objects.clone().set(which, patch.clone())), expected, "{patch}");
    }
}

#[test]
fn a_pod_with_two_owners_counts_against_the_limits_for_each() {
    let objects = cluster("a b", "web-1@a web-2@a").set("Pod", owned_by(&[("A", "a"), ("B", "b")]));
    let objects = objects.and([pod("zoo-1", "b"), pod("zoo-2", "b")]);
    let limited = |most: u8| only("RemoveDuplicates", usual()).with(at("maxNoOfPodsToEvictTotal", most));
    assert_eq!([2, 3].map(|most| upstream(&limited(most), &objects)), ["web-1 zoo-1:EvictionLimit", "web-1 zoo-1"]);
}

#[test]
fn the_pods_that_do_not_count_are_offered_first_and_by_name() {
    let objects = cluster("a b", "api-1@a api-2@a web-1@a web-2@a web-3@a web-4@a");
    let objects =
        ["web-1", "web-2", "web-3", "web-4"].iter().fold(objects, |all, name| all.set(name, with_local_data()));
    let objects = ["web-2", "web-4"].iter().fold(objects, |all, name| all.set(name, owned_by(&[("Job", "other")])));
    assert_eq!(duplicates(&objects), "web-1:Protected web-2:Protected web-3:Protected web-4:Protected api-1");
}
