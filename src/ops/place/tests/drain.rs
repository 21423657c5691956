//! `--drain`.

use super::*;

fn drain(nodes: &str, selector: &str) -> Place {
    let selector = (!selector.is_empty()).then(|| selector.parse().unwrap());
    place(Task::Drain(Drain { nodes: nodes.split_whitespace().map(Into::into).collect(), selector }))
}

fn drained(objects: &Objects) -> String {
    landings(&answered(&drain("a", ""), objects, None).unwrap().0)
}

fn budget(name: &str, allowed: usize) -> Value {
    namespaced(
        "PodDisruptionBudget",
        name,
        json!({"spec": {"selector": {}}, "status": {"disruptionsAllowed": allowed}}),
    )
}

#[test]
fn the_first_line_that_applies_decides_each_pod() {
    let mirror = json!({"metadata": {"annotations": {"kubernetes.io/config.mirror": "x"}}});
    let stale = budget("one", 5).with(at("metadata.generation", 2));
    for (patch, more, wanted) in [
        (usual(), vec![], "web-1 Fits b"),
        (owned_by("DaemonSet", "web"), vec![budget("one", 0)], "web-1 Fixed"),
        (mirror.with(ownerless()), vec![], "web-1 Fixed"),
        (ownerless(), vec![budget("one", 0)], "web-1 NotReplaced"),
        (usual(), vec![budget("one", 1), budget("two", 1)], "web-1 SeveralBudgets"),
        (usual(), vec![stale], "web-1 BudgetStale"),
        (usual(), vec![budget("one", 0)], "web-1 DisruptionBudget"),
        (at("spec.nodeSelector.zone", "a"), vec![], "web-1 Unschedulable"),
        (at("spec.resourceClaims", json!([{"name": "gpu"}])), vec![], "web-1 NotModelled"),
        (at("spec.volumes", json!([{"name": "tmp", "ephemeral": {}}])), vec![], "web-1 Fits b"),
        (at("metadata.deletionTimestamp", json!(ago(1))), vec![], ""),
        (at("status.phase", "Succeeded"), vec![], ""),
    ] {
        assert_eq!(drained(&cluster("a b", "web-1@a").set("web-1", patch.clone()).and(more)), wanted, "{patch}");
    }
}

#[test]
fn a_replacement_that_fits_gives_the_allowance_back() {
    let objects =
        cluster("a b", "web-1@a web-2@a web-3@a web-4@a bank/hog-1@b").set("hog-1", asking(json!({"cpu": 2})));
    let (decisions, answer) = answered(&drain("a", ""), &objects.and([budget("one", 1)]), None).unwrap();
    assert_eq!(landings(&decisions), "web-1 Fits b, web-2 Fits b, web-3 Unschedulable, web-4 DisruptionBudget");
    assert_eq!(answer, "a cannot be drained cleanly: 2 pods would move, 1 strand and 1 block.");
    assert!(decisions.iter().all(|decision| json!(decision)["facts"]["from"] == "a"));
}

#[test]
fn pending_pods_go_first_and_then_higher_priorities() {
    let objects = cluster("a b", "low-1@a top-1@a bank/new-1").set("new-1", asking(json!({"cpu": 3})));
    assert_eq!(drained(&objects.set("top-1", at("spec.priority", 5))), "top-1 Fits b, low-1 Unschedulable");
}

#[test]
fn a_drained_node_stays_a_domain_unless_the_constraint_honours_taints() {
    let objects = cluster("a b", "web-1@a web-2@b").set("Pod", spread_by_zone("web"));
    assert_eq!(drained(&objects), "web-1 Unschedulable");
    let mut honouring = spread_by_zone("web");
    honouring["spec"]["topologySpreadConstraints"][0]["nodeTaintsPolicy"] = json!("Honor");
    assert_eq!(drained(&objects.set("Pod", honouring)), "web-1 Fits b");
}

#[test]
fn local_data_and_a_narrow_scope_are_mentioned() {
    let objects = cluster("a b", "web-1@a bank/web-2@a").set("web-1", at("spec.volumes", json!([{"emptyDir": {}}])));
    let (decisions, answer) = answered(&drain("a", ""), &objects, Some("shop")).unwrap();
    assert_eq!(landings(&decisions), "web-1 Fits b");
    assert_says(&decisions[0].message, &["emptyDir volume would be lost"]);
    assert_says(&answer, &["pods in scope", "can be drained", "1 would lose emptyDir data"]);
}

#[test]
fn nodes_are_named_or_selected_and_must_exist() {
    let objects = cluster("a1 a2 b c", "web-1@a1 web-2@a2 web-3@b");
    let (decisions, _) = answered(&drain("b a1", "zone=a"), &objects, None).unwrap();
    assert_eq!(landings(&decisions), "web-1 Fits c, web-2 Fits c, web-3 Fits c");
    let error = |pass: Place| answered(&pass, &objects, None).err().unwrap().to_string();
    assert_eq!(error(drain("x", "")), "node x not found");
    assert_says(&error(drain("b", "zone=x")), &["no node has such labels"]);
}

#[test]
fn a_pod_that_tolerates_the_cordon_and_comes_back_does_not_count_as_moved() {
    let objects = cluster("a", "web-1@a").set("web-1", at("spec.tolerations", json!([{"operator": "Exists"}])));
    let (decisions, answer) = answered(&drain("a", ""), &objects, None).unwrap();
    assert_eq!(landings(&decisions), "web-1 Fits a");
    assert_says(&answer, &["cannot be drained cleanly: 0 pods would move", "1 would land on a cordoned node"]);
}
