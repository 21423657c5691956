//! Objections are counted by node, in kube-scheduler's own words.

use super::*;

#[test]
fn the_tally_counts_nodes_even_where_the_pod_fits() {
    let tally = |objects| json!(judgement(objects).tally());
    let small = at("status.allocatable", json!({"cpu": 1, "pods": 0}));
    let objects = cluster(cpu(2)).set("a1", small).set("a2", at("status.allocatable.cpu", 1));
    assert_eq!(tally(objects), json!({"Insufficient cpu": 2, "Too many pods": 1}));
    assert_eq!(tally(cluster(usual())), json!({}));
    assert_eq!(tally(Objects(pods("new"))), json!({"no nodes available to schedule pods": 0}));
}

#[test]
fn objections_read_as_in_the_schedulers_events() {
    use Objection::*;
    for (objection, expected) in [
        (NotNamed(None), "didn't satisfy plugin(s) [NodeAffinity]"),
        (NotNamed(Some(Plugin::NodeAffinity)), "didn't satisfy plugin(s) [NodeAffinity]"),
        (NotNamed(Some(Plugin::NodePorts)), "didn't satisfy plugin(s) [NodeAffinity NodePorts]"),
        (NotNamed(Some(Plugin::InterPodAffinity)), "didn't satisfy plugin(s) [InterPodAffinity NodeAffinity]"),
        (Cordoned, "were unschedulable"),
        (Taint, "had untolerated taint(s)"),
        (AddedAffinity, "didn't match scheduler-enforced node affinity"),
        (NodeAffinity, "didn't match Pod's node affinity/selector"),
        (HostPort, "didn't have free ports for the requested pod ports"),
        (DiskInUse, "had no available disk"),
        (
            ClaimInUse,
            "unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod",
        ),
        (TooManyVolumes, "exceed max volume count"),
        (VolumeElsewhere, "didn't match PersistentVolume's node affinity"),
        (VolumeMissing, "unavailable due to one or more pvc(s) bound to non-existent pv(s)"),
        (NoVolume, "didn't find available persistent volumes to bind"),
        (NoStorage, "did not have enough free storage"),
        (VolumeZone, "had no available volume zone"),
        (SpreadLabel, "didn't match pod topology spread constraints (missing required label)"),
        (Spread, "didn't match pod topology spread constraints"),
        (PodAffinity, "didn't match pod affinity rules"),
        (PodAntiAffinity, "didn't match pod anti-affinity rules"),
        (Repelled, "didn't satisfy existing pods anti-affinity rules"),
    ] {
        assert_eq!(objection.to_string(), format!("node(s) {expected}"));
    }
}
