//! How many volumes of one driver a node can attach.

use super::*;

const FULL: &str = "TooManyVolumes ok ok";

/// `x` and `y` are bound, and `z` is to be provisioned.
fn claiming(own: &str, held: &str) -> Objects {
    let others = [pod("db@a1").with(using(held)), claim("z", "1Gi"), class(DRIVER)];
    cluster(using(own)).and(bound("x")).and(bound("y")).and(others)
}

#[test]
fn new_and_used_attachments_must_stay_within_the_limit() {
    let rows = [
        ("at the limit", ("x", "y", Some(2)), "ok"),
        ("over it", ("x", "y", Some(1)), FULL),
        ("no limit", ("x", "y", None), "ok"),
        ("a limit of none", ("x", "", Some(0)), FULL),
        ("two of its own", ("x y", "", Some(1)), FULL),
        ("one listed twice", ("x x", "", Some(1)), "ok"),
        ("nothing new on an overfull node", ("x", "x y", Some(1)), "ok"),
        ("a shared one counts once", ("x y", "x", Some(2)), "ok"),
        ("its own, to be provisioned", ("z", "y", Some(1)), FULL),
        ("another's, to be provisioned", ("x", "z", Some(1)), FULL),
    ];
    check(rows, |(own, held, most)| verdicts(claiming(own, held).and([attaching("a1", DRIVER, most)])));
}

#[test]
fn attachments_are_told_apart_by_driver_and_handle() {
    let rows = [
        ("another driver", at("spec.csi.driver", "nas.acme.io"), "ok"),
        ("the same handle", at("spec.csi.volumeHandle", "pv-x"), "ok"),
        ("no driver", json!({"spec": {"csi": null, "nfs": {"path": "/"}}}), "ok"),
    ];
    check(rows, |patch| verdicts(claiming("x", "y").and([attaching("a1", DRIVER, 1)]).set("pv-y", patch)));
}

#[test]
fn a_volume_attachment_is_used_even_without_a_pod() {
    let rows = [
        ("left behind", ("pv-y", "a1", "", 1), FULL),
        ("on another node", ("pv-y", "a2", "", 1), "ok"),
        ("a pod's counts once", ("pv-y", "a1", "y", 2), "ok"),
        ("both new and used", ("pv-x", "a1", "", 1), FULL),
        ("of an unknown volume", ("pv-gone", "a1", "", 1), "ok"),
    ];
    check(rows, |(volume, node, held, most)| {
        let spec = json!({"attacher": DRIVER, "nodeName": node, "source": {"persistentVolumeName": volume}});
        let attachment = object("VolumeAttachment", "one", at("spec", spec));
        verdicts(claiming("x", held).and([attachment, attaching("a1", DRIVER, most)]))
    });
}

#[test]
fn in_tree_disks_count_against_their_csi_drivers() {
    for (source, provisioner, driver) in [
        ("awsElasticBlockStore.volumeID", "aws-ebs", "ebs.csi.aws.com"),
        ("gcePersistentDisk.pdName", "gce-pd", "pd.csi.storage.gke.io"),
        ("azureDisk.diskURI", "azure-disk", "disk.csi.azure.com"),
        ("cinder.volumeID", "cinder", "cinder.csi.openstack.org"),
    ] {
        // One inline, one in a volume and one to be provisioned.
        let objects = claiming("x z", "")
            .set("db", mounting(at(source, "inline")))
            .set("pv-x", at("spec.csi", Value::Null))
            .set("pv-x", at("spec", at(source, "in-volume")))
            .set("late", at("provisioner", format!("kubernetes.io/{provisioner}")));
        assert_eq!(verdicts(objects.clone().and([attaching("a1", driver, 2)])), FULL, "{source}");
        assert_eq!(verdicts(objects.and([attaching("a1", driver, 3)])), "ok", "{source}");
    }
}

#[test]
fn an_ebs_volume_is_known_by_the_end_of_its_id() {
    let ebs = |id| mounting(at("awsElasticBlockStore.volumeID", id));
    let others = [pod("db@a1").with(ebs("vol-1")), attaching("a1", "ebs.csi.aws.com", 1)];
    let rows = [("the same", "aws://a/vol-1", "ok"), ("another", "aws://a/vol-2", FULL)];
    check(rows, |id| verdicts(cluster(ebs(id)).and(others.clone())));
}
