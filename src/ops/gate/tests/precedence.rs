//! What a pod that waits keeps from later ones, under `--reserve` and `--strict-fifo`.

use super::*;

/// Gated pods with these requests, which queue as `p0`, `p1` and so on.
fn queue(requests: &[&str]) -> Vec<Value> {
    requests.iter().enumerate().map(|(index, it)| gated(&format!("a/p{index}"), 0).with(asking(it, ""))).collect()
}

/// With 3 of 4 cpus and none of 4 bytes of memory in use.
fn decided(gate: &Gate, requests: &[&str]) -> Vec<Decision> {
    plan(gate, &[vec![quota("a/q", pairs("cpu=4 memory=4")), running("a/busy", 3000)], queue(requests)].concat())
}

#[test]
fn the_first_pod_to_exceed_a_key_reserves_its_whole_demand() {
    for (label, requests, expected) in [
        ("the key that it lacks", &["cpu=2", "cpu=1m"][..], "BehindEarlierPod"),
        ("a key that it does not ask for", &["cpu=2", "memory=4"], "Fits"),
        ("what it leaves of another key", &["cpu=2 memory=3", "memory=1"], "Fits"),
        ("more than that", &["cpu=2 memory=3", "memory=2"], "BehindEarlierPod"),
        ("what released pods leave of that", &["cpu=2 memory=3", "memory=1", "memory=1"], "BehindEarlierPod"),
        ("the second in line reserves nothing", &["cpu=2", "cpu=2 memory=4", "memory=4"], "Fits"),
        (
            "unless it is first for another key",
            &["memory=2", "cpu=2", "cpu=2 memory=3", "memory=1"],
            "BehindEarlierPod",
        ),
        ("nor does a pod that is only behind", &["cpu=2", "cpu=1 memory=4", "memory=4"], "Fits"),
    ] {
        assert_eq!(reason(&decided(&reserving(), requests)[requests.len() - 1]), expected, "{label}");
    }
    let behind = &decided(&reserving(), &["cpu=2", "cpu=1"])[1];
    assert_eq!(behind.message, "pod a/p0 is ahead of it and has reserved cpu in quota q");
}

#[test]
fn a_reservation_holds_in_every_quota_that_covers_the_pod() {
    for (millis, expected) in [(1000, "Fits"), (1001, "BehindEarlierPod")] {
        let quotas = [quota("a/q", pairs("cpu=2")), cluster_quota("all", pairs("cpu=4"))];
        let pods = [running("a/busy", 1000), gated("a/big", 2000), gated("b/p", millis)];
        assert_eq!(decision_on(&plan(&reserving(), &[&quotas[..], &pods].concat()), "p")["reason"], expected);
    }
}

#[test]
fn a_promised_pod_does_not_reserve_what_it_is_charged_already() {
    let objects = [
        vec![quota("a/q", pairs("cpu=1 memory=4")), running("a/busy", 500), held_lock("a", &["p0"])],
        queue(&["cpu=1 memory=2", "memory=2"]),
    ];
    assert_eq!(pod_reasons(&plan(&reserving(), &objects.concat())), "p0 ExceedsQuota, p1 Fits");
}

#[test]
fn a_pod_that_never_fits_says_so_and_holds_nobody_back() {
    for gate in [strict(), reserving()] {
        for huge in ["cpu=4001m", "cpu=2 memory=5"] {
            let decisions = decided(&gate, &[huge, "cpu=500m", "cpu=4", "cpu=500m"]);
            assert_eq!(pod_reasons(&decisions), "p0 ExceedsQuota, p1 Fits, p2 ExceedsQuota, p3 BehindEarlierPod");
            let never = ["p0", "p2"].map(|name| decision_on(&decisions, name)["facts"]["neverFits"].clone());
            assert_eq!(never, [json!(true), Value::Null]);
            assert_says(&decisions[0].message, &["which never fits the limit of 4 in quota q"]);
        }
    }
}

#[test]
fn a_gang_reserves_and_never_fits_by_its_sum() {
    for (size, expected) in [(4, "BehindEarlierPod"), (5, "Fits")] {
        let mut objects = vec![quota("a/q", pairs("cpu=4")), running("a/busy", 1000), gated("a/z", 1000)];
        objects.extend((0..size).map(|index| gated(&format!("a/g{index}"), 1000).with(member_of("g", size))));
        assert_eq!(decision_on(&plan(&reserving(), &objects), "z")["reason"], expected);
    }
}
