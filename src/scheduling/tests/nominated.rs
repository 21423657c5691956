//! Pending pods for which preemption has already picked a node.

use super::*;

#[test]
fn a_nominated_node_that_passes_is_the_only_one_judged() {
    let rows = [
        ("it passes", nominated("a2").with(cpu(10)), "- ok -"),
        ("it fails", nominated("b1"), "ok ok Cordoned"),
        ("it is unknown", nominated("c1"), "ok ok Cordoned"),
        (
            "its refuser joins the names",
            nominated("b1").with(requiring([named("a1")])),
            "ok NotNamed(Some(NodeUnschedulable)) Cordoned",
        ),
    ];
    check(rows, |patch| verdicts(cluster(patch).set("b1", cordoned())));
}

#[test]
fn room_is_kept_for_nominees_of_at_least_the_same_priority() {
    let rows = [
        ("equal", usual(), "cpu ok ok"),
        ("higher", at("spec.priority", 1), "cpu ok ok"),
        ("lower", at("spec.priority", -1), "ok"),
        ("a namesake elsewhere", at("metadata", json!({"namespace": "town", "name": "new"})), "cpu ok ok"),
        ("gated", at("spec.schedulingGates", [at("name", "quota")]), "ok"),
        ("another scheduler's", at("spec.schedulerName", "batch"), "ok"),
        ("terminating", terminating(), "ok"),
    ];
    check(rows, |patch| verdicts(cluster(cpu(5)).and([pod("db").with(cpu(6)).with(nominated("a1")).with(patch)])));
}

#[test]
fn a_node_must_pass_with_its_nominees_and_without_them() {
    let disk = mounting(at("awsElasticBlockStore.volumeID", "vol-1"));
    let shunning = apart([term("web", ZONE)]);
    let rows = [
        ("a port", (host_port(80), host_port(80)), "HostPort ok ok"),
        ("a disk", (disk.clone(), disk), "DiskInUse ok ok"),
        ("an exclusive claim alone", (using("data"), using("data")), "ok"),
        ("only its own node is barred", (apart([term("db", ZONE)]), usual()), "PodAntiAffinity ok ok"),
        ("it may never come", (near([term("db", ZONE)]), usual()), "PodAffinity"),
        ("its anti-affinity alone", (usual(), shunning.clone()), "ok"),
        ("once the filter runs", (apart([term("cache", HOST)]), shunning), "Repelled ok ok"),
        ("a peer", (spreading([evenly(ZONE)]), label("app", "web")), "Spread ok ok"),
    ];
    check(rows, |(own, other)| {
        let nominee = pod("db").with(nominated("a1")).with(other);
        verdicts(cluster(own).and([nominee]).and(bound("data")).set("data", exclusive()))
    });
}

#[test]
fn nominees_change_no_score() {
    let nominee = pod("db").with(cpu(6)).with(nominated("a1"));
    assert_eq!(judgement(cluster(cpu(1)).and([nominee])).scores, judgement(cluster(cpu(1))).scores);
}
