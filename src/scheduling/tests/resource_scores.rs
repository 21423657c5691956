//! The scores for how full a node would be, and how evenly.

use super::*;

fn weighing(resources: &[(&str, u32)]) -> Value {
    at("resources", Vec::from_iter(resources.iter().map(|(name, weight)| json!({"name": name, "weight": weight}))))
}

fn with_devices(objects: Objects) -> Objects {
    objects.set("Node", at("status.allocatable", json!({GPU: 4, "ephemeral-storage": "1Gi"})))
}

#[test]
fn each_strategy_scores_how_full_the_node_would_be() {
    let shaped = |points: [(u32, u32); 2]| {
        let shape = points.map(|(utilization, score)| json!({"utilization": utilization, "score": score}));
        json!({"type": "RequestedToCapacityRatio", "requestedToCapacityRatio": {"shape": shape}})
    };
    // In percent of cpu and memory: a1 20 and 10, a2 60 and 30, and b1, whose pod is padded, 21 and 12.
    let rows = [
        ("least allocated", usual(), "85 55 83"),
        ("most allocated", at("type", "MostAllocated"), "15 45 16"),
        ("a ratio rounds halves up", shaped([(0, 0), (100, 10)]), "15 45 17"),
        ("and leaves zeros out", shaped([(20, 0), (60, 10)]), "0 63 2"),
        ("a falling shape", shaped([(15, 10), (45, 0)]), "92 50 90"),
        ("weights", weighing(&[("cpu", 3), ("memory", 1)]), "82 47 81"),
        ("a weight of 0 is 1", weighing(&[("cpu", 0), ("memory", 1)]), "85 55 83"),
        ("an unrequested device", weighing(&[("cpu", 1), (GPU, 9)]), "80 40 79"),
        ("unrequested storage", weighing(&[("cpu", 1), ("ephemeral-storage", 1)]), "90 70 89"),
        ("nothing left", weighing(&[(GPU, 1)]), "0 0 0"),
    ];
    let others = [pod("db@a2").with(asking(json!({"cpu": 4, "memory": "2000Mi"}))), pod("cache@b1")];
    let objects = with_devices(cluster(asking(json!({"cpu": 2, "memory": "1000Mi"}))).and(others));
    check(rows, |strategy| {
        let profile = arguments("NodeResourcesFit", at("scoringStrategy", strategy));
        scores(Plugin::NodeResourcesFit, objects.clone().and([profile]))
    });
}

#[test]
fn a_padded_pod_uses_at_most_all_of_what_a_node_offers() {
    let rows = [
        ("padded to 1 and 2 percent", usual(), "98 98 98"),
        ("less memory than the padding", at("status.allocatable.memory", "100Mi"), "49 98 98"),
        ("no memory at all", at("status.allocatable.memory", 0), "99 98 98"),
    ];
    check(rows, |patch| scores(Plugin::NodeResourcesFit, cluster(usual()).set("a1", patch)));
}

#[test]
fn balance_falls_with_the_deviation_of_unpadded_fractions() {
    let own = json!({"cpu": 5, "memory": "2500Mi", GPU: 3});
    let three = weighing(&[("cpu", 1), ("memory", 1), (GPU, 1)]);
    // In quarters of cpu, memory and devices: a1 2, 1 and 3; a2 2, 2 and 3; b1 3, 1 and 3.
    let rows = [
        ("two resources", (own.clone(), usual()), "87 100 75"),
        ("three", (own.clone(), three.clone()), "79 88 76"),
        ("an unrequested device", (own.clone().with(json!({GPU: 0})), three), "87 100 75"),
        ("one", (own, weighing(&[("cpu", 1)])), "100 100 100"),
        ("unrequested memory", (json!({"cpu": 5}), usual()), "75 87 62"),
        ("none of them requested", (json!({GPU: 1}), usual()), "skipped"),
    ];
    let others = [pod("db@a2").with(asking(at("memory", "2500Mi"))), pod("cache@b1").with(cpu("2500m"))];
    check(rows, |(requests, args)| {
        let objects =
            cluster(asking(requests)).and(others.clone()).and([arguments("NodeResourcesBalancedAllocation", args)]);
        scores(Plugin::NodeResourcesBalancedAllocation, with_devices(objects))
    });
}
