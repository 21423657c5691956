//! The order of turns, and what a placed pod leaves for the next.

use super::*;

/// The verdicts on `new`, once `db` has been placed on `a1`.
fn after(first: Value, objects: Objects) -> String {
    with_scheduler(objects.and([pod("db").with(requiring([named("a1")])).with(first)]), |scheduler| {
        let first = subject(scheduler, "db");
        assert_eq!(scheduler.place(&first).node(), Some(0));
        said(scheduler, &subject(scheduler, "new"))
    })
}

#[test]
fn pending_pods_go_by_priority_then_age_then_namespace_and_name() {
    let aged = |path, seconds| pod(path).with(json!({"metadata": {"creationTimestamp": ago(seconds)}}));
    let objects = Objects(vec![
        aged("humble", 99).with(at("spec.priority", -1)),
        pod("ageless"),
        aged("town/a", 1),
        aged("c", 1),
        aged("b", 1),
        aged("town/old", 2),
        pod("urgent").with(at("spec.priority", 1)),
        pod("vital").with(manifest()).with(at("spec.priorityClassName", "system-node-critical")),
        pod("bound@a1"),
        pod("leaving").with(terminating()),
        pod("failed").with(at("status.phase", "Failed")),
    ]);
    let order = with_scheduler(objects, |it| joined(it.pending.iter().map(|subject| &subject.pod.metadata.name)));
    assert_eq!(order, "vital urgent old b c a ageless humble");
}

#[test]
fn pods_take_the_emptiest_node_in_turn_until_none_has_room() {
    let objects = cluster(usual()).and(pods("p q r s t u")).set("Pod", cpu(4));
    let nodes = with_scheduler(objects.clone(), |scheduler| {
        Vec::from_iter(scheduler.pending.clone().iter().map(|subject| scheduler.place(subject).node()))
    });
    assert_eq!(nodes, [Some(0), Some(1), Some(2), Some(0), Some(1), Some(2), None]);
    assert_eq!(with_scheduler(objects, |scheduler| scheduler.place_pending()), 6);
}

#[test]
fn a_placed_pod_counts_on_its_node() {
    let disk = mounting(at("gcePersistentDisk.pdName", "disk"));
    let rows = [
        ("requests", (cpu(6), cpu(5)), "cpu ok ok"),
        ("ports", (host_port(80), host_port(80)), "HostPort ok ok"),
        ("its labels", (usual(), near([term("db", ZONE)])), "ok ok PodAffinity"),
        ("its anti-affinity", (apart([term("web", HOST)]), usual()), "Repelled ok ok"),
        ("as a peer", (label("app", "web"), spreading([evenly(ZONE)])), "Spread Spread ok"),
        ("an inline disk", (disk.clone(), disk), "DiskInUse ok ok"),
        ("an exclusive claim", (using("x"), using("x")), "ClaimInUse"),
        ("attachments", (using("x"), using("y")), "TooManyVolumes ok ok"),
        ("no longer as a nominee", (cpu(4).with(nominated("a1")), cpu(6)), "ok"),
        ("nor where it was nominated", (cpu(6).with(nominated("b1")), cpu(5)), "cpu ok ok"),
    ];
    check(rows, |(first, own)| {
        after(
            first,
            cluster(own).and(bound("x")).and(bound("y")).set("x", exclusive()).and([attaching("a1", DRIVER, 1)]),
        )
    });
}

#[test]
fn a_placed_pods_claim_is_bound_to_the_smallest_volume_and_the_first_by_name() {
    // `near` reaches a1 alone, and `wide` all of zone a.
    let rows = [
        ("the claim follows its volume", ("x", "2Gi"), "ok VolumeElsewhere VolumeElsewhere"),
        ("the other volume is left", ("y", "2Gi"), "ok ok NoVolume"),
        ("the claim follows the smaller", ("x", "1Gi"), "ok ok VolumeElsewhere"),
        ("the smaller is gone", ("y", "1Gi"), "ok NoVolume NoVolume"),
    ];
    check(rows, |(own, size)| {
        let volumes = [local("near", "2Gi", "a1"), local("wide", size, "a1 a2")];
        after(using("x"), cluster(using(own)).and([static_class(), claim("x", "1Gi"), claim("y", "1Gi")]).and(volumes))
    });
}

#[test]
fn a_claim_to_provision_keeps_the_node_of_its_first_pod() {
    let objects = cluster(using("data")).and([class(DRIVER), claim("data", "1Gi")]);
    assert_eq!(after(using("data"), objects), "ok NoVolume NoVolume");
}
