//! The plugins for pods that violate their node's taints, their node affinity or their anti-affinity.

use super::*;

#[test]
fn a_taint_counts_by_its_effect_and_the_lists() {
    let (including, excluding) = (|entry| at("includedTaints", [entry]), |entry| at("excludedTaints", [entry]));
    for (args, taints, patch, expected) in [
        (usual(), "k=v:NoSchedule", usual(), "web-1"),
        (usual(), "k=v:NoSchedule", tolerating(json!({"key": "k", "value": "v"})), ""),
        (usual(), "k=v:NoSchedule", in_phase("Succeeded"), ""),
        (usual(), "k:NoExecute k:PreferNoSchedule", usual(), ""),
        (at("includePreferNoSchedule", true), "k:PreferNoSchedule", usual(), "web-1"),
        (excluding("k"), "k=v:NoSchedule", usual(), ""),
        (excluding("k=v"), "k=v:NoSchedule", usual(), ""),
        (excluding("k=w"), "k=v:NoSchedule", usual(), "web-1"),
        (excluding("k="), "k:NoSchedule", usual(), "web-1"),
        (excluding("k"), "k:NoSchedule other:NoSchedule", usual(), "web-1"),
        (including("k=v"), "k=v:NoSchedule", usual(), "web-1"),
        (including("other"), "k=v:NoSchedule", usual(), ""),
        (json!({"includedTaints": []}), "k=v:NoSchedule", usual(), ""),
    ] {
        let objects = cluster("a b", "web-1@a").set("a", tainted(taints)).set("Pod", patch);
        assert_eq!(upstream(&only(TAINTS, args.clone()), &objects), expected, "{args} {taints}");
    }
}

#[test]
fn node_affinity_selects_by_type_and_needs_a_node_that_fits() {
    let requiring =
        |zone| json!({"spec": {"affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [in_zone(zone)]}}}}});
    let selecting = at("spec.nodeSelector.host", "b");
    for (sort, on_the_pod, on_b, expected) in [
        (REQUIRED, requiring("b"), usual(), "web-1"),
        (REQUIRED, requiring("a"), usual(), ""),
        (REQUIRED, requiring("b"), cordoned(), "web-1:NoRoom"),
        (REQUIRED, selecting.clone(), usual(), ""),
        (REQUIRED, requiring("a").with(selecting), usual(), "web-1:NoRoom"),
        (REQUIRED, preferring("b"), usual(), ""),
        (PREFERRED, preferring("b"), usual(), "web-1"),
        (PREFERRED, preferring("a"), usual(), ""),
        (PREFERRED, preferring("c"), usual(), ""),
        // It fits its own node, and that is enough upstream.
        (PREFERRED, preferring("b"), cordoned(), "web-1"),
    ] {
        let objects = cluster("a b", "web-1@a").set("Pod", on_the_pod.clone()).set("b", on_b);
        assert_eq!(
            upstream(&only(AFFINITY, at("nodeAffinityType", [sort])), &objects),
            expected,
            "{sort} {on_the_pod}"
        );
    }
}

#[test]
fn an_anti_affinity_term_hits_by_node_or_domain_and_namespace() {
    let everywhere = json!({"namespaceSelector": {}});
    for (other, key, term, args, expected) in [
        ("db-1@a1", "rack", usual(), usual(), "web-1"),
        ("db-1@a2", "rack", usual(), usual(), ""),
        ("db-1@a2", "zone", usual(), usual(), "web-1"),
        ("db-1@b1", "zone", usual(), usual(), ""),
        ("db-1@a1", "zone", json!({"labelSelector": null}), usual(), ""),
        ("db-1@a1", "zone", usual(), at("labelSelector.matchLabels.app", "web"), ""),
        ("blog/db-1@a1", "zone", everywhere, usual(), ""),
        ("blog/db-1@a1", "zone", at("namespaces", ["blog"]), usual(), "web-1"),
        (
            "blog/web-1@a1",
            "zone",
            json!({"namespaces": ["blog"], "labelSelector": {"matchLabels": {"app": "web"}}}),
            usual(),
            "",
        ),
    ] {
        let objects = cluster("a1 a2 b1", other).and([pod("web-1", "a1").with(avoiding("db", key, term.clone()))]);
        assert_eq!(upstream(&only(ANTI, args), &objects), expected, "{other} {key} {term}");
    }
}

#[test]
fn of_pods_that_avoid_each_other_the_last_in_eviction_order_stays() {
    let objects = cluster("a b", "web-1@a web-2@a web-3@a").set("Pod", avoiding("web", "host", usual()));
    let guaranteed = at(
        "spec.containers",
        [json!({"resources": {"requests": {"cpu": 1, "memory": 1}, "limits": {"cpu": "1000m", "memory": 1}}})],
    );
    for (on_the_first, on_the_second, expected) in [
        (usual(), usual(), "web-1 web-2"),
        (at("spec.priority", -5), usual(), "web-2 web-3"),
        (at("status.qosClass", "Burstable"), at("status.qosClass", "Guaranteed"), "web-3 web-1"),
        (guaranteed, asking(at("memory", 1)), "web-3 web-2"),
        (asking(at("cpu", 0)), annotated(PREFER_NOT, ""), "web-1 web-3"),
        (terminating(), usual(), "web-1:Protected web-2 web-3"),
    ] {
        let objects = objects.clone().set("web-1", on_the_first.clone()).set("web-2", on_the_second);
        assert_eq!(upstream(&only(ANTI, usual()), &objects), expected, "{on_the_first}");
    }
}
