//! A Cluster's room, from its summary or its resource models.

use super::*;

fn objects(cluster: Value, requests: Option<Value>) -> Objects {
    let requirements = requests.map(|requests| json!({"resourceRequest": requests}));
    among(&[("m", 1000)]).set("m", cluster).set(BINDING, at("spec.replicaRequirements", requirements))
}

fn room(cluster: Value, requests: Option<Value>) -> Value {
    prediction(&objects(cluster, requests))["clusters"][0]["room"].clone()
}

fn summary(allocatable: Value, allocated: Value, allocating: Value) -> Value {
    at("status.resourceSummary", json!({"allocatable": allocatable, "allocated": allocated, "allocating": allocating}))
}

#[test]
fn by_the_summary_it_is_the_scarcest_of_free_pods_and_each_request() {
    let cluster = summary(
        json!({"pods": 20, "cpu": "8", "memory": "10Gi", "example.com/gpu": 1}),
        json!({"pods": 3, "cpu": "2", "memory": "1Gi", "example.com/gpu": 1}),
        json!({"pods": 2, "cpu": "500m", "example.com/gpu": 1}),
    );
    for (requests, expected) in [
        (None, 15),
        (Some(json!({})), 15),
        (Some(json!({"cpu": "1m"})), 15),
        (Some(json!({"cpu": "1"})), 5),
        (Some(json!({"cpu": "550m"})), 10),
        (Some(json!({"cpu": "550001u"})), 9),
        (Some(json!({"cpu": "1", "memory": "2Gi"})), 4),
        (Some(json!({"cpu": "1", "example.com/gpu": "0"})), 5),
        (Some(json!({"example.com/gpu": "1"})), 0),
        (Some(json!({"example.com/absent": "1"})), 0),
    ] {
        assert_eq!(room(cluster.clone(), requests.clone()), expected, "{requests:?}");
    }
    assert_eq!(room(at("status.resourceSummary", Value::Null), None), 0);
    assert_eq!(room(summary(json!({"pods": "1e20"}), usual(), usual()), None), i32::MAX);
}

#[test]
fn by_models_each_node_counts_as_the_least_of_its_grade() {
    let grade = |grade: i64, cpu: &str, memory: &str| json!({"grade": grade, "ranges": [{"name": "cpu", "min": cpu}, {"name": "memory", "min": memory}]});
    let models = at("spec.resourceModels", json!([grade(0, "0", "0"), grade(1, "2", "4Gi"), grade(2, "8", "8Gi")]));
    let counts = json!([{"count": 1}, {"grade": 2, "count": 1}, {"grade": 1, "count": 2}, {"grade": 7, "count": 50}]);
    let counts = at("status.resourceSummary", json!({"allocatableModelings": counts, "allocatable": {"cpu": 7}}));
    let both = models.clone().with(counts.clone());
    let negative = at("status.resourceSummary.allocatableModelings", json!([{"grade": 2, "count": -1}]));
    let cpu = |amount: &str| Some(json!({"cpu": amount}));
    for (case, cluster, requests, expected) in [
        ("cpu", both.clone(), cpu("1"), 2 * 2 + 8),
        ("the scarcer", both.clone(), Some(json!({"cpu": "1", "memory": "3Gi"})), 2 + 2),
        ("110 to a node", both.clone(), cpu("1m"), 3 * 110),
        ("no requests", both.clone(), Some(json!({})), 4 * 110),
        ("a resource without a range", both.clone(), Some(json!({"example.com/gpu": 1})), 0),
        ("no requirements", both.clone(), None, 1000),
        ("free pods", both.clone().with(at("status.resourceSummary.allocatable.pods", 3)), cpu("1"), 3),
        ("a negative count", both.with(negative), cpu("1"), 0),
        ("no models", counts, cpu("1"), 7),
        ("no counts", models.with(at("status.resourceSummary.allocatable.cpu", 6)), cpu("1"), 6),
    ] {
        assert_eq!(room(cluster, requests), expected, "{case}");
    }
}

#[test]
fn a_quantity_that_is_none_leaves_the_prediction_unknown_and_makes_fit_wait() {
    for objects in [
        objects(summary(json!({"pods": "lots"}), usual(), usual()), None),
        objects(usual(), Some(json!({"cpu": "lots"}))),
    ] {
        assert_eq!(prediction(&objects), json!({"unknown": true}));
        assert_says(&warnings(&deschedule(THRESHOLD), &objects).concat(), &["room in m", "\"lots\" is not a quantity"]);
        assert_eq!(verdict(&objects), "Act UnschedulableReplicas");
        assert_eq!(outcome(&decision_by(&fitting(), &objects)), "Wait Unreadable");
    }
}

#[test]
fn bindings_do_not_use_up_each_others_room() {
    let objects = among(&[("m", 0), ("other", 3)]);
    let twin = objects.0[0].clone().with(json!({"metadata": {"name": "a"}}));
    let decisions = plan_given(&fitting(), &objects.and([twin]).0, Given::default());
    assert_eq!(reasons(&decisions), ["a UnschedulableReplicas", "web-deployment UnschedulableReplicas"]);
}
