//! RemovePodsViolatingTopologySpreadConstraint.

use super::*;

/// So many pods on each of the nodes `a`, `b`, …, named after them.
fn zones(sizes: &[usize]) -> Objects {
    let nodes = &["a", "b", "c", "d"][..sizes.len()];
    let pods =
        nodes.iter().zip(sizes).flat_map(|(node, size)| (1..=*size).map(move |n| format!("web-{node}{n}@{node} ")));
    cluster(&nodes.join(" "), &pods.collect::<String>()).set("Pod", over_zones(usual()))
}

fn skew(args: Value, objects: &Objects) -> String {
    upstream(&only(SKEW, args), objects).replace("web-", "")
}

#[test]
fn pods_are_picked_from_the_fullest_domains_towards_the_mean() {
    for (sizes, max_skew, expected) in [
        (&[2, 1][..], 1, ""),
        (&[3, 1], 1, "a1"),
        (&[4, 0], 1, "a1 a2"),
        (&[4, 0], 2, "a1"),
        (&[4, 0], 4, ""),
        (&[6, 0, 0], 1, "a1 a2 a3 a4"),
        (&[3, 3, 0], 1, "a1 b1"),
        (&[2, 2, 0], 1, "b1"),
        (&[5, 3, 2, 0], 1, "a1 a2"),
    ] {
        let objects = zones(sizes).set("Pod", over_zones(at("maxSkew", max_skew)));
        assert_eq!(skew(usual(), &objects), expected, "{sizes:?} {max_skew}");
    }
}

#[test]
fn the_constraint_and_the_arguments_say_what_counts() {
    let lenient = over_zones(at("whenUnsatisfiable", "ScheduleAnyway"));
    let pinned = at("spec.nodeSelector.zone", "a");
    for (args, which, patch, expected) in [
        (usual(), "Pod", lenient.clone(), ""),
        (at("constraints", ["ScheduleAnyway"]), "Pod", lenient, "a1"),
        (usual(), "Pod", over_zones(json!({"labelSelector": null})), ""),
        (usual(), "Pod", over_zones(at("topologyKey", "rack")), ""),
        (usual(), "Pod", pinned.clone(), ""),
        (usual(), "Pod", pinned.clone().with(over_zones(at("nodeAffinityPolicy", "Ignore"))), "a1:NoRoom"),
        (at("topologyBalanceNodeFit", false), "Pod", pinned.with(over_zones(at("nodeAffinityPolicy", "Ignore"))), "a1"),
        (usual(), "b", tainted("x:NoSchedule"), "a1:NoRoom"),
        (usual(), "web-a2", with_local_data(), ""),
        (usual(), "web-a2", terminating().with(annotated(OPT_IN, "")), ""),
        (usual(), "web-a2", json!({"spec": {"topologySpreadConstraints": null}}), "a1"),
        (at("namespaces.exclude", ["shop"]), "Pod", usual(), ""),
    ] {
        assert_eq!(skew(args, &zones(&[2, 0]).set(which, patch.clone())), expected, "{patch}");
    }
    let honouring =
        zones(&[2, 0]).set("b", tainted("x:NoSchedule")).set("Pod", over_zones(at("nodeTaintsPolicy", "Honor")));
    assert_eq!(skew(usual(), &honouring), "");
    let by_revision = zones(&[2, 0]).set("Pod", over_zones(at("matchLabelKeys", ["revision"])));
    let by_revision = by_revision
        .set("web-a1", at("metadata.labels.revision", "1"))
        .set("web-a2", at("metadata.labels.revision", "2"));
    assert_eq!(skew(usual(), &by_revision), "");
}

#[test]
fn a_pod_that_fits_and_is_not_choosy_goes_first_and_then_the_highest_priority() {
    for (which, patch, expected) in [
        ("web-a1", asking(at("cpu", 11)), "a2"),
        ("web-a1", at("spec.affinity.nodeAffinity", json!({})), "a2"),
        ("web-a1", preferring("b"), "a2"),
        ("web-a3", at("spec.priority", -1), "a3"),
    ] {
        assert_eq!(skew(usual(), &zones(&[3, 0]).set(which, patch.clone())), expected, "{patch}");
    }
}
