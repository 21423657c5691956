//! The order in which gated pods are judged, and what is decided about each.

use super::*;

fn judged(objects: &[Value]) -> String {
    pod_reasons(&plan(&gate(), objects))
}

#[test]
fn the_queue_goes_by_promise_priority_age_namespace_and_name() {
    let pod = |path, rank, age| gated(path, 1).with(priority(rank)).with(aged(age));
    // Each second pod wins on every later criterion.
    for (label, first, second) in [
        ("promised", pod("b/promised", -1, 1), pod("a/a", 9, 9)),
        ("priority", pod("b/z", 2, 1), pod("a/a", 1, 9)),
        ("no priority is above -1", gated("b/z", 1).with(aged(1)), pod("a/a", -1, 9)),
        ("no priority is below 1", pod("b/z", 1, 1), gated("a/a", 1).with(aged(9))),
        ("age", pod("b/z", 0, 2), pod("a/a", 0, 1)),
        ("namespace", pod("a/z", 0, 1), pod("b/a", 0, 1)),
        ("name", pod("a/a", 0, 1), pod("a/b", 0, 1)),
    ] {
        let [winner, loser] = [&first, &second].map(|pod| pod["metadata"]["name"].as_str().unwrap().to_owned());
        let objects = [cluster_quota("all", pairs("pods=1")), held_lock("b", &["promised"]), second, first];
        assert_eq!(judged(&objects), format!("{winner} Fits, {loser} ExceedsQuota"), "{label}");
    }
}

#[test]
fn only_pods_at_this_gate_are_decided() {
    let objects = [running("a/free", 1), running("a/foreign", 1).with(gates(&["other"])), gated("a/ours", 1)];
    assert_eq!(judged(&objects), "ours Fits");
}

#[test]
fn the_first_reason_that_applies_wins() {
    // Every obstacle is there at first, and each round removes the one that won.
    let obstacles = [
        "Skip NamespaceTerminating",
        "Wait OtherGates",
        "Wait SidecarEvaluators",
        "Wait InvalidQuantity",
        "Wait ExceedsQuota",
        "Wait BehindEarlierPod",
        "Wait ChangeLimit",
        "Act Fits",
    ];
    for (round, expected) in obstacles.into_iter().enumerate() {
        let has = |reason: &str| obstacles[round..].iter().any(|obstacle| obstacle.ends_with(reason));
        let when = |reason: &str, patch: Value| if has(reason) { patch } else { json!({}) };
        let pod = gated("a/p", if has("ExceedsQuota") { 600 } else { 100 })
            .with(when("OtherGates", gates(&["quota", "other"])))
            .with(when("InvalidQuantity", spec(json!({"overhead": {"memory": "lots"}}))));
        let mut objects = vec![quota("a/q", pairs("cpu=1")), running("a/busy", 500), pod];
        objects.extend(has("NamespaceTerminating").then(|| terminating("a")));
        objects.extend(has("SidecarEvaluators").then(sidecar_evaluators));
        objects.extend(has("BehindEarlierPod").then(|| gated("a/earlier", 600).with(priority(1))));

        let decisions = plan_given(&strict(), &objects, at_most(usize::from(!has("ChangeLimit"))));
        let decision = decision_on(&decisions, "p");
        assert_eq!(["outcome", "reason"].map(|field| decision[field].as_str().unwrap()).join(" "), expected);
        assert_eq!(decision["actions"] != json!([]), expected == "Act Fits", "{expected}");
        assert_eq!(decision["facts"]["demand"].is_object(), !has("InvalidQuantity"), "{expected}");
    }
}

#[test]
fn a_pod_fits_up_to_the_limit_exactly() {
    for (hard, used, wanted, expected) in [
        (json!({"cpu": 1}), "cpu=600m", "cpu=399m", "p Fits"),
        (json!({"cpu": 1}), "cpu=600m", "cpu=0.4", "p Fits"),
        (json!({"cpu": 1}), "cpu=600m", "cpu=401m", "p ExceedsQuota"),
        (json!({"cpu": "0.3"}), "cpu=0.1", "cpu=0.2", "p Fits"),
        (json!({"memory": "1Gi"}), "memory=512Mi", "memory=536870912", "p Fits"),
        (json!({"memory": "1Gi"}), "memory=512Mi", "memory=536870913", "p ExceedsQuota"),
        (json!({"memory": "1Ei"}), "memory=1Ei", "memory=1", "p ExceedsQuota"),
        (json!({"pods": 2}), "", "", "p Fits"),
        (json!({"pods": 1}), "", "", "p ExceedsQuota"),
        // An overspent key stops only the pods that demand it, and no pod has to name a key.
        (json!({"cpu": 1, "limits.memory": 0}), "cpu=2", "memory=1", "p Fits"),
        (json!({"cpu": 1}), "cpu=2", "cpu=0", "p Fits"),
        (json!({"limits.example.com/gpu": 0}), "", "example.com/gpu=1", "p Fits"),
    ] {
        let [busy, pod] = [running("a/busy", 0).with(asking(used, "")), gated("a/p", 0).with(asking(wanted, ""))];
        assert_eq!(judged(&[quota("a/q", hard.clone()), busy, pod]), expected, "{used} and {wanted} under {hard}");
    }
}

#[test]
fn a_quota_of_only_unprefixed_machine_keys_is_enforced() {
    let objects = [quota("a/q", pairs("instances/vmi=0")), vmi(json!({})), launcher("p").with(gates(&["quota"]))];
    assert_eq!(pod_reasons(&plan(&calculating("DedicatedVirtualResources"), &objects)), "p ExceedsQuota");
}

#[test]
fn released_pods_use_quota_and_waiting_pods_do_not() {
    let objects = [
        quota("a/q", pairs("cpu=1")),
        running("a/foreign", 900).with(gates(&["other"])),
        gated("a/p1", 900).with(gates(&["other", "quota"])),
        gated("a/p2", 600),
        gated("a/p3", 600),
        gated("a/p4", 400),
        gated("a/p5", 1),
    ];
    assert_eq!(judged(&objects), "p1 OtherGates, p2 Fits, p3 ExceedsQuota, p4 Fits, p5 ExceedsQuota");
}

#[test]
fn usage_is_counted_afresh_and_limits_come_from_the_spec() {
    let stale = quota("a/q", pairs("pods=1")).with(json!({"status": {"hard": {"pods": "5"}, "used": {"pods": "5"}}}));
    assert_eq!(judged(&[stale, gated("a/p1", 1), gated("a/p2", 1)]), "p1 Fits, p2 ExceedsQuota");
}

#[test]
fn the_facts_list_each_excess_by_kind_of_quota_name_and_resource() {
    let objects = [
        cluster_quota("all", pairs("pods=1")),
        quota("a/two", pairs("cpu=900m")),
        quota("a/roomy", pairs("cpu=9")),
        quota("a/one", pairs("memory=2Gi cpu=1 pods=2")),
        running("a/busy", 0).with(asking("cpu=700m memory=2Gi", "")),
        gated("a/p", 0).with(asking("cpu=400m memory=1Gi", "")),
    ];
    let excess = |kind: &str, figures: &str| {
        let fields = ["quota", "resource", "requested", "used", "hard"].into_iter().zip(figures.split(' '));
        Value::from_iter(fields.chain([("kind", kind)]))
    };
    let exceeded = [
        excess("ApplicationAwareResourceQuota", "one cpu 400m 700m 1"),
        excess("ApplicationAwareResourceQuota", "one memory 1Gi 2Gi 2Gi"),
        excess("ApplicationAwareResourceQuota", "two cpu 400m 700m 900m"),
        excess("ApplicationAwareClusterResourceQuota", "all pods 1 1 1"),
    ];
    let facts = &decision_on(&plan(&gate(), &objects), "p")["facts"];
    assert_eq!(facts["exceeded"], json!(exceeded));
    assert_eq!(facts["demand"], one_pod("cpu=400m requests.cpu=400m memory=1Gi requests.memory=1Gi"));
    assert_eq!(decision_on(&plan(&gate(), &[gated("a/p", 1)]), "p")["facts"]["exceeded"], json!([]));
}

#[test]
fn pods_that_exceed_a_quota_are_announced() {
    let decisions = plan(&gate(), &[gated("a/fits", 1), gated("a/over", 1), quota("a/q", json!({"pods": 1}))]);
    assert_eq!(reasons(&Vec::from_iter(decisions.into_iter().filter(|d| d.announced))), ["over ExceedsQuota"]);
}

#[test]
fn strict_fifo_closes_only_the_exceeded_quota_to_pods_that_demand_one_of_its_keys() {
    let wanting = |requests| gated("a/p", 0).with(asking(requests, ""));
    for (label, later, expected) in [
        ("the same key", wanting("cpu=1m"), "BehindEarlierPod"),
        ("another of its keys", wanting("memory=1"), "BehindEarlierPod"),
        ("a key of an open quota", wanting("ephemeral-storage=1"), "Fits"),
        ("another namespace", gated("b/p", 1), "Fits"),
    ] {
        let objects = [
            quota("a/q", pairs("cpu=1 memory=1Gi")),
            cluster_quota("open", pairs("cpu=9 ephemeral-storage=9")),
            running("a/busy", 500),
            gated("a/big", 600),
            later,
        ];
        assert_eq!(pod_reasons(&plan(&strict(), &objects)), format!("big ExceedsQuota, p {expected}"), "{label}");
        assert_eq!(judged(&objects), "big ExceedsQuota, p Fits", "{label}");
    }
}

#[test]
fn strict_fifo_closes_a_cluster_quota_in_all_its_namespaces_behind_the_first_pod() {
    let pods = [running("a/busy", 500), gated("a/big", 600), gated("a/bigger", 700), gated("b/p", 1)];
    let decision = decision_on(&plan(&strict(), &[&pods[..], &[cluster_quota("all", pairs("cpu=1"))]].concat()), "p");
    assert_eq!(decision["reason"], "BehindEarlierPod");
    assert_eq!(decision["message"], "pod a/big is ahead of it and waits for quota all");
}

#[test]
fn the_change_limit_counts_only_releases_and_charges_nothing_for_the_rest() {
    let objects =
        [quota("a/q", pairs("cpu=1")), gated("a/p1", 2000), gated("a/p2", 300), gated("a/p3", 600), gated("a/p4", 200)];
    for (most, expected) in [
        (0, "p2 ChangeLimit, p3 ChangeLimit, p4 ChangeLimit, q StatusChanged"),
        (1, "p2 Fits, p3 ChangeLimit, p4 ChangeLimit, q StatusChanged, aaqjqc Unlocked"),
        (2, "p2 Fits, p3 Fits, p4 ExceedsQuota, q StatusChanged, aaqjqc Unlocked"),
    ] {
        let decided = reasons(&plan_given(&gate(), &objects, at_most(most))).join(", ");
        assert_eq!(decided, format!("p1 ExceedsQuota, {expected}"), "{most}");
    }
}

#[test]
fn an_unreadable_quantity_fails_the_pass_but_not_the_other_pods() {
    let guest = |memory: &str| vmi(spec(json!({"domain": {"memory": {"guest": memory}}})));
    let (waiting, lots) = (|| launcher("bad").with(gates(&["quota"])), || asking("cpu=lots", ""));
    for (label, extra, expected, blamed) in [
        ("its own", vec![gated("a/bad", 1).with(lots())], "bad InvalidQuantity, p Fits", Some("a/bad")),
        ("its guest's", vec![guest("lots"), waiting()], "bad InvalidQuantity, p Fits", Some("a/vm")),
        ("a covered running pod's", vec![running("a/bad", 1).with(lots())], "p InvalidQuantity", Some("a/bad")),
        ("an uncovered running pod's", vec![running("b/bad", 1).with(lots())], "p Fits", None),
    ] {
        let objects = [extra, vec![quota("a/q", pairs("cpu=1")), gated("a/p", 1)]].concat();
        let planned = try_plan(&calculating("VirtualResources"), &objects, Given::default()).unwrap();
        assert_eq!(pod_reasons(&planned.decisions), expected, "{label}");
        assert_eq!(planned.errors.len(), blamed.iter().count(), "{label}");
        assert!(blamed.is_none_or(|path| planned.errors[0].contains(path)), "{label}: {:?}", planned.errors);
    }
}

#[test]
fn a_running_pod_with_an_absurd_quantity_closes_only_its_own_quota() {
    let absurd = running("a/huge", 1).with(json!({"spec": {"overhead": {"cpu": "1e40"}}}));
    let objects = [
        absurd,
        gated("a/one", 1),
        gated("b/two", 1),
        quota("a/q", json!({"cpu": 1})),
        quota("b/q", json!({"cpu": 1})),
    ];
    assert_eq!(
        reasons(&plan(&gate(), &objects)),
        ["one InvalidQuantity", "two Fits", "q StatusChanged", "aaqjqc Unlocked"]
    );
}
