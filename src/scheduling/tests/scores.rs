//! The scores for taints, node affinity and images, and how all scores choose a node.

use super::*;

fn discouraging(keys: &str) -> Value {
    let taint = |key| json!({"key": key, "effect": "PreferNoSchedule"});
    at("spec.taints", Vec::from_iter(keys.split_whitespace().map(taint)))
}

#[test]
fn soft_taints_cost_their_share_of_the_most_on_any_feasible_node() {
    let tainted = |own| cluster(own).set("a1", discouraging("x y z")).set("a2", discouraging("x"));
    let tolerating =
        |key, effect| at("spec.tolerations", [json!({"key": key, "operator": "Exists", "effect": effect})]);
    let rows = [
        ("none", cluster(usual()), "300 300 300"),
        ("three, one and none", tainted(usual()), "0 201 300"),
        ("one is tolerated", tainted(tolerating("z", "")), "0 150 300"),
        ("for another effect", tainted(tolerating("z", "NoSchedule")), "0 201 300"),
        ("the worst is infeasible", tainted(usual()).set("a1", cordoned()), "0 300"),
    ];
    check(rows, |objects| scores(Plugin::TaintToleration, objects));
}

#[test]
fn preferred_node_terms_earn_their_share_of_the_best_sum() {
    let wish = |weight, key, value| json!({"weight": weight, "preference": having(key, "In", value)});
    let wishing = |wishes: &[Value]| cluster(at("spec.affinity.nodeAffinity", at(PREFERRED, wishes)));
    let added = || arguments("NodeAffinity", at("addedAffinity", at(PREFERRED, [wish(40, ZONE, "b")])));
    let rows = [
        ("no terms", wishing(&[]), "skipped"),
        ("no match", wishing(&[wish(10, ZONE, "c")]), "0 0 0"),
        ("weights add up", wishing(&[wish(10, ZONE, "a"), wish(20, HOST, "a1")]), "200 66 0"),
        ("the profile's", wishing(&[]).and([added()]), "0 0 200"),
        ("with the pod's", wishing(&[wish(10, ZONE, "a")]).and([added()]), "50 50 200"),
    ];
    check(rows, |objects| scores(Plugin::NodeAffinity, objects));
}

#[test]
fn an_image_counts_by_its_size_and_how_widespread_it_is() {
    // 900Mi on one of three nodes counts as 300Mi: 100·(300 − 23) ÷ (1000 − 23).
    let rows = [
        ("on one node", ("web:1", "web:1", vec![900]), "28 0 0"),
        ("on two", ("web:1", "web:1", vec![900, 900]), "59 59 0"),
        ("the first node's size", ("web:1", "web:1", vec![900, 30]), "59 59 0"),
        ("tiny", ("web:1", "web:1", vec![60]), "0 0 0"),
        ("vast", ("web:1", "web:1", vec![9000]), "100 0 0"),
        ("no tag", ("web", "web:latest", vec![900]), "28 0 0"),
        ("a port is no tag", ("hub:5000/web", "hub:5000/web:latest", vec![900]), "28 0 0"),
        ("names are not completed", ("web:1", "docker.io/library/web:1", vec![900]), "0 0 0"),
        ("an init container raises the bar", ("web:1 setup:1", "web:1", vec![900]), "14 0 0"),
        ("and counts too", ("web:1 web:1", "web:1", vec![900]), "29 0 0"),
    ];
    check(rows, |(images, pulled, sizes)| {
        let all: Vec<_> = images.split(' ').map(|image| at("image", image)).collect();
        let mut objects = cluster(json!({"spec": {"containers": all[..1], "initContainers": all[1..]}}));
        for (node, size) in ["a1", "a2"].into_iter().zip(sizes) {
            objects =
                objects.set(node, at("status.images", [json!({"names": [pulled], "sizeBytes": size * (1_i64 << 20)})]));
        }
        scores(Plugin::ImageLocality, objects)
    });
}

#[test]
fn the_first_node_with_the_highest_sum_is_chosen() {
    let judged = judgement(cluster(asking(json!({"cpu": 5, "memory": "5000Mi"}))).set("a1", discouraging("x")));
    // 50 for being half full and 100 for the balance, and 300 without a taint.
    assert_eq!(judged.totals, [150, 450, 450]);
    assert_eq!((Vec::from_iter(judged.best()), judged.choice()), (vec![1, 2], Some(1)));
}

#[test]
fn a_lone_feasible_node_is_not_scored() {
    let judged = judgement(cluster(requiring([having(ZONE, "In", "b")])));
    assert_eq!((judged.choice(), judged.totals, judged.scores), (Some(2), vec![0], vec![]));
}
