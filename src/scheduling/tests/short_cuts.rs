//! What decides on a pod before any node is looked at.

use super::*;

const IMMEDIATE: &str = "pod has unbound immediate PersistentVolumeClaims";

#[test]
fn the_first_reason_not_to_judge_a_pod_decides() {
    let mut objects = cluster(usual());
    for (patch, expected) in [
        (cpu(11), "cpu"),
        (at("spec.resourceClaims", [at("name", "gpu")]), "it has resource claims, and devices are not modelled"),
        (at("spec.schedulingGates", [at("name", "quota")]), "Gated"),
        (at("spec.schedulerName", "batch"), "OtherScheduler"),
    ] {
        objects = objects.set("new", patch);
        assert_eq!(verdicts(objects.clone()), expected);
    }
}

#[test]
fn an_unusable_claim_is_every_nodes_objection() {
    let lost = r#"persistentvolumeclaim "data" bound to non-existent persistentvolume "pv-data""#;
    let rows = [
        ("bound", ("data", usual()), "ok"),
        ("elsewhere", ("data", at("metadata.namespace", "town")), r#"persistentvolumeclaim "data" not found"#),
        ("lost", ("data", at("status.phase", "Lost")), lost),
        ("lost and terminating", ("data", at("status.phase", "Lost").with(terminating())), lost),
        ("terminating", ("data", terminating()), r#"persistentvolumeclaim "data" is being deleted"#),
        ("half bound", ("data", at("metadata.annotations", Value::Null)), IMMEDIATE),
        ("no volume", ("pv-data", at("metadata.name", "other")), r#"persistentvolume "pv-data" not found"#),
    ];
    let objects = cluster(using("data")).and(bound("data")).and([class(DRIVER)]);
    check(rows, |(which, patch)| verdicts(objects.clone().set(which, patch)));
}

#[test]
fn an_unbound_claim_needs_a_class_that_waits() {
    let old_class = |name| annotated("volume.beta.kubernetes.io/storage-class", name);
    let rows = [
        ("it waits", ("late", usual()), "ok"),
        ("it does not", ("late", at("volumeBindingMode", "Immediate")), IMMEDIATE),
        ("an unknown class", ("data", at("spec.storageClassName", "fast")), IMMEDIATE),
        ("no class", ("data", at("spec.storageClassName", Value::Null)), IMMEDIATE),
        ("the annotation wins", ("data", old_class("fast")), IMMEDIATE),
        ("and suffices", ("data", old_class("late").with(at("spec.storageClassName", "fast"))), "ok"),
    ];
    let objects = cluster(using("data")).and([claim("data", "1Gi"), class(DRIVER)]);
    check(rows, |(which, patch)| verdicts(objects.clone().set(which, patch)));
}

#[test]
fn an_ephemeral_volume_needs_a_claim_that_the_pod_owns() {
    let missing = r#"waiting for ephemeral volume controller to create the persistentvolumeclaim "new-tmp""#;
    let foreign = "PVC shop/new-tmp was not created for pod shop/new (pod is not owner)";
    let rows = [
        ("its own", owned_by("v1", "Pod", "new"), "ok"),
        ("another's", owned_by("v1", "Pod", "old"), foreign),
        ("nobody's", usual(), foreign),
        ("missing", at("metadata.name", "tmp"), missing),
    ];
    check(rows, |patch| verdicts(cluster(ephemeral()).and(bound("new-tmp")).set("new-tmp", patch)));
}

#[test]
fn short_cuts_go_by_plugin_before_they_go_by_volume() {
    let conflict = requiring([at("matchFields", ["a1", "a2"].map(|name| rule("metadata.name", "In", name)))]);
    let rows = [
        ("no volume", using("orphan"), r#"persistentvolume "pv-orphan" not found"#),
        ("unbound", using("orphan loose"), IMMEDIATE),
        ("terminating", using("orphan loose old"), r#"persistentvolumeclaim "old" is being deleted"#),
        ("missing", using("orphan loose old none"), r#"persistentvolumeclaim "none" not found"#),
        ("conflicting names", using("none").with(conflict), "pod affinity terms conflict"),
    ];
    let claims = [bound("orphan")[0].clone(), claim("loose", "1Gi"), claim("old", "1Gi").with(terminating())];
    check(rows, |patch| verdicts(cluster(patch).and(claims.clone())));
}
