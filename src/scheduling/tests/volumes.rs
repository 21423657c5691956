//! The filters on volumes that only one pod may use, and on a volume's zone.

use super::*;

#[test]
fn inline_disks_clash_on_one_node_unless_they_can_be_shared() {
    let ebs = |id, read_only| json!({"awsElasticBlockStore": {"volumeID": id, "readOnly": read_only}});
    let gce = |name, read_only| json!({"gcePersistentDisk": {"pdName": name, "readOnly": read_only}});
    let iscsi = |iqn, read_only| json!({"iscsi": {"iqn": iqn, "readOnly": read_only}});
    let rbd = |patch| at("rbd", json!({"image": "x", "monitors": ["m1", "m2"]}).with(patch));
    let clash = "DiskInUse ok ok";
    let rows = [
        ("EBS, even to read", (ebs("x", true), ebs("x", true)), clash),
        ("another EBS volume", (ebs("x", false), ebs("y", false)), "ok"),
        ("GCE with a writer", (gce("x", true), gce("x", false)), clash),
        ("GCE with readers", (gce("x", true), gce("x", true)), "ok"),
        ("iSCSI with a writer", (iscsi("x", false), iscsi("x", true)), clash),
        ("iSCSI with readers", (iscsi("x", true), iscsi("x", true)), "ok"),
        ("two sorts of disk", (gce("x", false), iscsi("x", false)), "ok"),
        ("RBD in the default pool", (rbd(usual()), rbd(at("pool", "rbd"))), clash),
        ("another pool", (rbd(usual()), rbd(at("pool", "fast"))), "ok"),
        ("another image", (rbd(usual()), rbd(at("image", "y"))), "ok"),
        ("a common monitor", (rbd(usual()), rbd(at("monitors", ["m2", "m3"]))), clash),
        ("no common monitor", (rbd(usual()), rbd(at("monitors", ["m3"]))), "ok"),
        ("RBD with readers", (rbd(at("readOnly", true)), rbd(at("readOnly", true))), "ok"),
    ];
    check(rows, |(own, held)| verdicts(cluster(mounting(own)).and([pod("db@a1").with(mounting(held))])));
}

#[test]
fn an_exclusive_claim_in_use_bars_every_node() {
    let rows = [
        ("in use", ("db", usual()), "ClaimInUse"),
        ("its user is terminating", ("db", terminating()), "ClaimInUse"),
        ("its user has finished", ("db", at("status.phase", "Succeeded")), "ok"),
        ("a namesake's user", ("db", at("metadata.namespace", "town")), "ok"),
        ("ReadWriteOnce", ("data", at("spec.accessModes", ["ReadWriteOnce"])), "ok"),
    ];
    let objects = cluster(using("data")).and(bound("data")).and([pod("db@a1").with(using("data"))]);
    check(rows, |(which, patch)| verdicts(objects.clone().set("data", exclusive()).set(which, patch)));
}

#[test]
fn a_bound_volumes_zone_labels_must_include_the_nodes() {
    let (old, region) = ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/region");
    let rows = [
        ("one zone", (label(ZONE, "a"), usual()), "ok ok VolumeZone"),
        ("several", (label(ZONE, "b__c"), usual()), "VolumeZone VolumeZone ok"),
        ("an empty part", (label(ZONE, "c__"), usual()), "ok"),
        ("a node without any", (label(ZONE, "a"), label(ZONE, Value::Null)), "ok"),
        ("a node with another", (label(region, "north"), label(region, "north")), "VolumeZone VolumeZone ok"),
        ("old falls back to new", (label(old, "a"), usual()), "ok ok VolumeZone"),
        ("only where it is missing", (label(old, "a"), label(old, "a")), "ok"),
        (
            "new does not fall back",
            (label(ZONE, "b"), at("metadata.labels", json!({ZONE: null, old: "b"}))),
            "VolumeZone",
        ),
    ];
    let objects = cluster(using("data")).and(bound("data"));
    check(rows, |(volume, node)| verdicts(objects.clone().set("pv-data", volume).set("b1", node)));
}

#[test]
fn the_zone_of_an_ephemeral_volume_is_not_checked() {
    let objects = cluster(ephemeral()).and(bound("new-tmp")).set("new-tmp", owned_by("v1", "Pod", "new"));
    assert_eq!(verdicts(objects.set("pv-new-tmp", label(ZONE, "a"))), "ok");
}
