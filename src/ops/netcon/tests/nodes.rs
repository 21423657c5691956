//! `scores --nodes`: the ranking of any cluster's Nodes.

use super::*;

#[test]
fn a_nodes_load_is_its_usage_over_its_allocatable() {
    let objects = [node("a"), usage("a", "1", "2Gi"), node("b"), usage("b", "2000000000n", "2048Mi")];
    let decisions = plan(&node_scores(SCORING), &objects);
    // The scores are 0.0625 apart, so the weights are 1 and e^-0.625.
    assert_eq!(facts(&decisions, "a"), json!({"cpu": 25.0, "memory": 25.0, "score": 0.75, "probability": 0.6514}));
    assert_eq!(facts(&decisions, "b"), json!({"cpu": 50.0, "memory": 25.0, "score": 0.6875, "probability": 0.3486}));
}

#[test]
fn the_first_rejection_that_applies_is_the_nodes_reason_and_nothing_is_written() {
    let faults = [
        ("Skip NotReady", conditions("Ready=Unknown")),
        ("Skip SchedulingDisabled", at("spec.unschedulable", true)),
        ("Skip NoMetrics", at("status.allocatable.cpu", "0")),
        ("Skip MemoryAboveThreshold", at("status.allocatable.memory", "999Mi")),
        ("Skip Candidate", at("spec.taints", json!([{"key": "ignored", "effect": "NoSchedule"}]))),
    ];
    for (first, (expected, _)) in faults.iter().enumerate() {
        let at_threshold = node("n").with(at("status.allocatable.memory", "1000Mi"));
        let faulty = faults[first..].iter().fold(at_threshold, |node, (_, fault)| node.with(fault.clone()));
        let decision = decision_on(&plan(&node_scores(SCORING), &[faulty, usage("n", "1", "900Mi")]), "n");
        assert_eq!(outcome(&decision), *expected);
        assert_eq!(decision["actions"], json!([]), "{expected}");
    }
}

#[test]
fn a_node_with_any_quantity_missing_has_no_load_at_all() {
    for (label, of_node, of_metrics) in [
        ("another node's metrics", usual(), at("metadata.name", "other")),
        ("no CPU usage", usual(), at("usage.cpu", Value::Null)),
        ("no memory usage", usual(), at("usage.memory", Value::Null)),
        ("no allocatable CPU", at("status.allocatable.cpu", Value::Null), usual()),
        ("zero allocatable memory", at("status.allocatable.memory", "0"), usual()),
    ] {
        let decisions =
            plan(&node_scores(SCORING), &[node("n").with(of_node), usage("n", "1", "1Gi").with(of_metrics)]);
        assert_eq!(reasons(&decisions), ["n NoMetrics"], "{label}");
        assert_eq!(facts(&decisions, "n"), json!({}), "{label}");
    }
}

#[test]
fn the_selector_chooses_the_nodes_that_compete() {
    let chosen = node("b").with(at("metadata.labels.pool", "x"));
    let objects = [node("a"), usage("a", "0", "0"), chosen, usage("b", "0", "4Gi")];
    let decisions = plan_given(&node_scores(SCORING), &objects, Given { selector: "pool=x", ..Given::default() });
    assert_eq!(reasons(&decisions), ["b Candidate"]);
    assert_eq!(facts(&decisions, "b"), json!({"cpu": 0.0, "memory": 50.0, "score": 0.625, "probability": 1.0}));
}
