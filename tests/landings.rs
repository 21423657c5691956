//! `spread --fit` and `rebalance`, pass after pass beside kube-scheduler and the controllers: every eviction must move a pod.

use crate::support::api::path_of;
use crate::support::stage::*;
use crate::support::*;

fn in_zone(zone: &str) -> Value {
    json!({"metadata": {"labels": {ZONE: zone}}})
}

fn evenly_over_zones(app: &str) -> Value {
    let constraint = json!({"topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": app}}});
    json!({"topologySpreadConstraints": [constraint]})
}

/// Runs a pass and waits for its replacements. As on a real node, an evicted pod outlasts their scheduling.
fn pass(lab: &Lab, line: &str, pods: usize) -> (Ran, Vec<String>) {
    let ran = lab.sched(&format!("{line} -o json")).ok();
    let landings = settle(lab, pods);
    for pod in lab.list("Pod").iter().filter(|pod| pod["metadata"]["deletionTimestamp"].is_string()) {
        lab.delete("Pod", &path_of(pod));
    }
    (ran, landings)
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn when_a_zone_comes_back_each_eviction_levels_it_at_the_pace_given_and_then_the_passes_rest() {
    let lab = Lab::new();
    add_node(&lab, "east", "8", in_zone("east"));
    add_node(&lab, "west", "8", in_zone("west"));
    lab.create(&deployment("web", 6, "500m", evenly_over_zones("web")));
    let _controllers = Controllers::start(&lab);
    settle(&lab, 6);
    add_node(&lab, "north", "8", in_zone("north"));
    let_the_scheduler_catch_up(&lab);

    let flags = format!("spread --by-owner --even --topology-key {ZONE} --max-unavailable 1");
    for (evictions, in_the_north) in [(1, 1), (1, 2), (0, 2)] {
        let (ran, landings) = pass(&lab, &flags, 6);
        assert_eq!(ran.results(), vec!["Applied"; evictions]);
        assert!(ran.decisions().iter().all(|decision| decision["facts"]["landing"]["best"] == json!(["north"])));
        assert_eq!(landings.iter().filter(|it| *it == "web on north").count(), in_the_north, "{landings:?}");
    }
    assert_eq!(
        settle(&lab, 6),
        ["east", "east", "north", "north", "west", "west"].map(|node| format!("web on {node}"))
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn a_full_node_holds_the_eviction_back_and_takes_the_replacement_once_it_is_free() {
    let lab = Lab::new();
    add_node(&lab, "one", "4", json!({}));
    lab.create(&deployment("web", 2, "1", json!({})));
    let _controllers = Controllers::start(&lab);
    let before = settle(&lab, 2);
    add_node(&lab, "two", "4", json!({}));
    let hog = json!({"nodeName": "two", "containers": [{"name": "app", "image": "app", "resources": {"requests": {"cpu": "3500m"}}}]});
    lab.create(&json!({"kind": "Pod", "metadata": {"name": "hog", "namespace": "kube-system"}, "spec": hog}));

    lab.sched("spread deploy/web --fit").ok().shows("one → one").shows("NodeResourcesFit filter").shows("WouldReturn");
    assert!(lab.proxy.saw_only_reads() && before == ["web on one"; 2]);

    lab.delete("Pod", "kube-system/hog");
    let_the_scheduler_catch_up(&lab);
    lab.sched("spread deploy/web --fit").ok().shows("one → two").shows("1 changed");
    assert_eq!(settle(&lab, 2), ["web on one", "web on two"]);
    assert!(pass(&lab, "spread --by-owner --fit", 2).0.decisions().is_empty());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn pods_that_a_constraint_an_affinity_or_a_preference_would_bring_back_rest() {
    let lab = Lab::new();
    add_node(&lab, "east1", "32", in_zone("east"));
    add_node(&lab, "west1", "8", in_zone("west"));
    let on = |node: &str| json!({"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}]});
    let preferring = json!({"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "preference": on("east1")}]}});
    let beside = json!({"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "cache"}}});
    let near = json!({"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [beside]}});
    lab.create(&deployment("cache", 1, "100m", json!({"nodeSelector": {ZONE: "west"}})));
    lab.create(&deployment("edge", 3, "100m", evenly_over_zones("edge").with(json!({"affinity": preferring}))));
    lab.create(&deployment("search", 2, "100m", json!({"affinity": preferring})));
    let _controllers = Controllers::start(&lab);
    settle(&lab, 6);
    lab.create(&deployment("indexer", 2, "100m", json!({"affinity": near})));
    let before = settle(&lab, 8);
    add_node(&lab, "east2", "2", in_zone("east"));
    let_the_scheduler_catch_up(&lab);

    let (guarded, after) = pass(&lab, "spread --by-owner --fit", 8);
    assert_eq!(guarded.decisions().iter().filter(|decision| decision["reason"] == "WouldReturn").count(), 3);
    assert!(lab.proxy.saw_only_reads() && after == before, "{}", guarded.out);

    // The scheduler agrees: without the check, all three are evicted and nothing changes.
    let (unguarded, after) = pass(&lab, "spread --by-owner", 8);
    assert_eq!((unguarded.results(), after), (vec!["Applied".to_owned(); 3], before));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn rebalance_cools_a_hot_node_and_leaves_the_pod_that_would_come_back() {
    let lab = Lab::new();
    add_node(&lab, "hot", "8", in_zone("east"));
    let east = json!({"matchExpressions": [{"key": ZONE, "operator": "In", "values": ["east"]}]});
    let preference = json!({"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "preference": east}]});
    lab.create(&deployment("attached", 1, "1", json!({"affinity": {"nodeAffinity": preference}})));
    lab.create(&deployment("web", 6, "1", json!({})));
    let _controllers = Controllers::start(&lab);
    settle(&lab, 7);
    add_node(&lab, "new", "16", in_zone("west"));
    let_the_scheduler_catch_up(&lab);

    // A quarter of six pods is two, and the third brings the node to its 60%.
    for (evictions, moved) in [(2, 2), (1, 3), (0, 3)] {
        let (ran, landings) = pass(&lab, "rebalance --policy examples/rebalance/policy.yaml", 7);
        assert_eq!(ran.results(), vec!["Applied"; evictions]);
        assert_eq!(landings.iter().filter(|it| *it == "web on new").count(), moved, "{landings:?}");
        assert!(evictions == 0 || ran.decisions()[0]["reason"] == "WouldReturn", "{ran:?}");
    }
}
