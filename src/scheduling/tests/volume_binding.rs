//! Whether a node is in reach of a pod's volumes, or of ones that its claims could get.

use super::*;

const ON_A1: &str = "ok NoVolume NoVolume";

/// A claim of 5Gi that cannot be provisioned, and a volume for it on `a1`.
fn seeking() -> Objects {
    cluster(using("data")).and([static_class(), claim("data", "5Gi"), local("disk", "5Gi", "a1")])
}

fn provisioning() -> Objects {
    cluster(using("data")).and([class(DRIVER), claim("data", "5Gi")])
}

fn reserved(name: &str, uid: &str) -> Value {
    at("spec.claimRef", json!({"namespace": "shop", "name": name, "uid": uid}))
}

#[test]
fn a_bound_volume_must_reach_the_node() {
    let rows = [
        ("from anywhere", usual(), "ok"),
        ("from one zone", reaching(having(ZONE, "In", "a")), "ok ok VolumeElsewhere"),
        ("fields are ignored", reaching(having(ZONE, "In", "a").with(named("a1"))), "ok ok VolumeElsewhere"),
    ];
    check(rows, |patch| verdicts(cluster(using("data")).and(bound("data")).set("pv-data", patch)));
}

#[test]
fn a_missing_ephemeral_volume_is_found_out_by_the_filter() {
    let [claim, _] = bound("new-tmp");
    assert_eq!(verdicts(cluster(ephemeral()).and([claim.with(owned_by("v1", "Pod", "new"))])), "VolumeMissing");
}

#[test]
fn bound_and_delayed_claims_each_give_one_objection() {
    let objects = seeking().set("new", using("x y data")).and(bound("x")).and(bound("y"));
    let in_a = reaching(having(ZONE, "In", "a"));
    assert_eq!(verdicts(objects.set("pv-x", in_a.clone()).set("pv-y", in_a)), "ok NoVolume VolumeElsewhere+NoVolume");
}

#[test]
fn a_delayed_claim_takes_only_a_volume_that_suits_it() {
    let rows = [
        ("just large enough", ("disk", usual()), ON_A1),
        ("too small", ("disk", at("spec.capacity.storage", "5G")), "NoVolume"),
        ("terminating", ("disk", terminating()), "NoVolume"),
        ("released", ("disk", at("status.phase", "Released")), "NoVolume"),
        ("another class", ("disk", at("spec.storageClassName", "fast")), "NoVolume"),
        ("by annotation", ("disk", annotated("volume.beta.kubernetes.io/storage-class", "fast")), "NoVolume"),
        ("the default mode", ("disk", at("spec.volumeMode", "Filesystem")), ON_A1),
        ("another mode", ("disk", at("spec.volumeMode", "Block")), "NoVolume"),
        ("other attributes", ("data", at("spec.volumeAttributesClassName", "gold")), "NoVolume"),
        ("more access", ("disk", at("spec.accessModes", ["ReadWriteOnce", "ReadOnlyMany"])), ON_A1),
        ("less access", ("data", at("spec.accessModes", ["ReadWriteOnce", "ReadOnlyMany"])), "NoVolume"),
        ("selected", ("data", at("spec.selector", having("tier", "DoesNotExist", ""))), ON_A1),
        ("not selected", ("data", at("spec.selector", having("tier", "Exists", ""))), "NoVolume"),
        ("another claim's", ("disk", reserved("logs", "")), "NoVolume"),
    ];
    check(rows, |(which, patch)| verdicts(seeking().set(which, patch)));
}

#[test]
fn a_volume_reserved_for_the_claim_is_the_only_one_that_will_do() {
    let on_b1 = "NoVolume NoVolume ok";
    let rows = [
        ("by name", reserved("data", ""), on_b1),
        ("by UID", reserved("data", "uid-data"), on_b1),
        ("in any phase", reserved("data", "").with(at("status.phase", "Bound")), on_b1),
        ("for an earlier namesake", reserved("data", "uid-old"), ON_A1),
        ("but too small", reserved("data", "").with(at("spec.capacity.storage", "1Gi")), ON_A1),
    ];
    check(rows, |patch| verdicts(seeking().and([local("kept", "9Gi", "b1").with(patch)])));
}

#[test]
fn claims_take_a_volume_each_and_the_smallest_chooses_first() {
    let picky = at("spec.selector", having("tier", "Exists", ""));
    let rows = [
        ("one for each", ("data logs", "1Gi", usual()), ON_A1),
        ("one for both", ("data logs", "1Mi", usual()), "NoVolume"),
        ("one listed twice", ("data data", "1Gi", usual()), "NoVolume"),
        ("the small claim takes what the large one needs", ("data logs", "9Gi", picky), "NoVolume"),
    ];
    check(rows, |(claims, size, patch)| {
        let objects = seeking().and([claim("logs", "1Gi"), local("spare", size, "a1")]);
        verdicts(objects.set("new", using(claims)).set("disk", label("tier", "gold")).set("data", patch))
    });
}

#[test]
fn provisioning_keeps_to_the_selected_node_and_the_allowed_topologies() {
    let one = |key, value| json!({"key": key, "values": [value]});
    let allowed = |terms: &[&[Value]]| {
        at("allowedTopologies", Vec::from_iter(terms.iter().map(|rules| at("matchLabelExpressions", *rules))))
    };
    let rows = [
        ("anywhere", ("late", usual()), "ok"),
        ("a selected node", ("data", annotated(SELECTED_NODE, "a1")), ON_A1),
        ("a zone", ("late", allowed(&[&[one(ZONE, "a")]])), "ok ok NoVolume"),
        ("all of a term", ("late", allowed(&[&[one(ZONE, "a"), one(HOST, "a1")]])), ON_A1),
        ("any term", ("late", allowed(&[&[one(ZONE, "b")], &[one(HOST, "a1")]])), "ok NoVolume ok"),
    ];
    check(rows, |(which, patch)| verdicts(provisioning().set(which, patch)));
    assert_eq!(verdicts(seeking().set("data", annotated(SELECTED_NODE, "a1"))), "NoVolume", "it seeks no volume");
}

#[test]
fn a_driver_that_reports_capacity_must_have_enough_near_the_node() {
    let in_a = "ok ok NoStorage";
    let rows = [
        ("just enough", ("pool", usual()), in_a),
        ("too little", ("pool", at("capacity", "4Gi")), "NoStorage"),
        ("too small pieces", ("pool", at("maximumVolumeSize", "4Gi")), "NoStorage"),
        ("large pieces", ("pool", json!({"capacity": "1Gi", "maximumVolumeSize": "5Gi"})), in_a),
        ("another class", ("pool", at("storageClassName", "fast")), "NoStorage"),
        ("no topology", ("pool", at("nodeTopology", Value::Null)), "NoStorage"),
        ("an empty topology", ("pool", at("nodeTopology.matchExpressions", Value::Null)), "ok"),
        ("never used up", ("new", using("data logs")), in_a),
        ("not reported", (DRIVER, at("spec.storageCapacity", false)), "ok"),
    ];
    let pool = json!({"storageClassName": "late", "capacity": "5Gi", "nodeTopology": having(ZONE, "In", "a")});
    let driver = object("CSIDriver", DRIVER, at("spec.storageCapacity", true));
    let objects = provisioning().and([driver, object("CSIStorageCapacity", "town/pool", pool), claim("logs", "5Gi")]);
    check(rows, |(which, patch)| verdicts(objects.clone().set(which, patch)));
}
