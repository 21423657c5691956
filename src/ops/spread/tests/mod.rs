use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::testing::*;

fn by_owner() -> Spread {
    Spread {
        grouping: Grouping::ByOwner,
        min_ready_seconds: None,
        topology_key: None,
        max_per_domain: 1,
        ignore_room: false,
        fit: true,
        cooldown: None,
        include_protected: false,
        excluded_namespaces: Vec::new(),
        operator: None,
    }
}

fn node(name: &str) -> Value {
    let status = json!({"allocatable": {"cpu": 4, "pods": 10}, "conditions": [{"type": "Ready", "status": "True"}]});
    object("Node", name, json!({"metadata": {"labels": {"host": name}}, "status": status}))
}

/// A ready pod of the workload that its name begins with.
fn pod(path: &str, node: &str, spec: Value) -> Value {
    let app = path.split(['/', '-']).nth(1).unwrap();
    object(
        "Pod",
        path,
        json!({
            "metadata": {"labels": {"app": app}, "ownerReferences": [{"kind": "ReplicaSet", "name": app, "controller": true}]},
            "spec": spec.with(json!({"nodeName": node})),
            "status": {"conditions": [{"type": "Ready", "status": "True"}]},
        }),
    )
}

/// The reason for the older of two pods on node `a`, when node `b` is the only other.
fn verdict(spread: &Spread, spec: Value, others: &[Value]) -> &'static str {
    let objects =
        [&[node("a"), node("b"), pod("shop/web-1", "a", spec.clone()), pod("shop/web-2", "a", spec)], others].concat();
    reason(&plan(spread, &objects)[0])
}

fn asking(cpu: &str) -> Value {
    json!({"containers": [{"resources": {"requests": {"cpu": cpu}}}]})
}

#[test]
fn requests_must_fit_what_other_namespaces_leave() {
    let beside = |cpu, rest| [pod("other/db-1", "b", asking(cpu)).with(rest)];
    assert_eq!(verdict(&by_owner(), asking("1"), &beside("3", json!({}))), "Duplicate");
    assert_eq!(verdict(&by_owner(), asking("1"), &beside("3001m", json!({}))), "NoRoom");
    assert_eq!(verdict(&by_owner(), asking("1"), &beside("4", json!({"status": {"phase": "Succeeded"}}))), "Duplicate");
    assert_eq!(verdict(&by_owner(), asking("1"), &beside("1e99", json!({}))), "NoRoom");
    assert_eq!(verdict(&Spread { fit: false, ..by_owner() }, asking("1"), &beside("4", json!({}))), "Duplicate");
}

#[test]
fn one_eviction_uses_up_the_room_of_the_next() {
    let other_group = [pod("shop/zoo-1", "a", asking("3")), pod("shop/zoo-2", "a", asking("3"))];
    let objects = [
        &[node("a"), node("b"), pod("shop/web-1", "a", asking("2")), pod("shop/web-2", "a", asking("2"))][..],
        &other_group,
    ]
    .concat();
    assert_eq!(
        reasons(&plan(&by_owner(), &objects)),
        ["web-1 Duplicate", "web-2 Newest", "zoo-1 NoRoom", "zoo-2 Newest"]
    );
}

#[test]
fn host_ports_collide_by_number_protocol_and_address() {
    let with_port = |port: Value| json!({"containers": [{"ports": [json!({"hostPort": 80}).with(port)]}]});
    let beside = |port| {
        verdict(&by_owner(), with_port(json!({"hostIP": "127.0.0.1"})), &[pod("other/db-1", "b", with_port(port))])
    };
    assert_eq!(beside(json!({"protocol": "TCP"})), "NoRoom");
    assert_eq!(
        [json!({"protocol": "UDP"}), json!({"hostIP": "127.0.0.2"}), json!({"hostPort": 81})].map(beside),
        ["Duplicate"; 3]
    );
}

#[test]
fn anti_affinity_counts_in_both_directions_and_within_its_namespaces() {
    let avoiding = |app: &str, rest: Value| {
        let term = json!({"topologyKey": "host", "labelSelector": {"matchLabels": {"app": app}}}).with(rest);
        json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}})
    };
    let beside = |ours, path, theirs| verdict(&by_owner(), ours, &[pod(path, "b", theirs)]);
    assert_eq!(beside(avoiding("zoo", json!({})), "shop/zoo-1", json!({})), "NoRoom");
    assert_eq!(beside(json!({}), "shop/zoo-1", avoiding("web", json!({}))), "NoRoom");
    assert_eq!(beside(avoiding("zoo", json!({})), "town/zoo-1", json!({})), "Duplicate");
    assert_eq!(beside(avoiding("zoo", json!({"namespaceSelector": {}})), "town/zoo-1", json!({})), "NoRoom");
}

#[test]
fn a_volume_must_reach_the_node() {
    let claiming = json!({"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]});
    let bound_to = |host: &str| {
        let required =
            json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": "host", "operator": "In", "values": [host]}]}]});
        let volume = object("PersistentVolume", "disk", json!({"spec": {"nodeAffinity": {"required": required}}}));
        [object("PersistentVolumeClaim", "shop/data", json!({"spec": {"volumeName": "disk"}})), volume]
    };
    assert_eq!(
        [&bound_to("b")[..], &bound_to("a"), &[]].map(|rest| verdict(&by_owner(), claiming.clone(), rest)),
        ["Duplicate", "NoRoom", "NoRoom"]
    );
}

#[test]
fn protection_is_wider_for_pods_that_nobody_named() {
    let named = || Spread { grouping: Grouping::Selector, ..by_owner() };
    for spec in [json!({"priorityClassName": "system-node-critical"}), json!({"volumes": [{"emptyDir": {}}]})] {
        let spreads = [by_owner(), named(), Spread { include_protected: true, ..by_owner() }];
        assert_eq!(spreads.map(|spread| verdict(&spread, spec.clone(), &[])), ["Protected", "Duplicate", "Duplicate"]);
    }
    assert_eq!(verdict(&by_owner(), json!({"volumes": [{"emptyDir": {"medium": "Memory"}}]}), &[]), "Duplicate");
}

#[test]
fn a_cooldown_holds_only_the_group_that_had_the_eviction() {
    let resting = Spread { cooldown: Some(Duration::from_secs(60)), ..by_owner() };
    let after = |path, group| {
        let labels = json!({cooldown::GROUP_LABEL: cooldown::label_value(group)});
        verdict(
            &resting,
            json!({}),
            &[object("Event", path, json!({"metadata": {"labels": labels}, "lastTimestamp": ago(59)}))],
        )
    };
    assert_eq!(after("shop/e", "ReplicaSet/web"), "Cooldown");
    assert_eq!([after("town/e", "ReplicaSet/web"), after("shop/e", "ReplicaSet/db")], ["Duplicate"; 2]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn evictions_stay_within_the_budget_and_the_free_nodes(places in prop::collection::vec(0..5usize, 0..9), allowed in 0..4usize) {
        let budget = object("PodDisruptionBudget", "shop/all", json!({"spec": {"selector": {}}, "status": {"disruptionsAllowed": allowed}}));
        let pods = places.iter().enumerate().map(|(index, place)| pod(&format!("shop/web-{index}"), &format!("n{place}"), json!({})));
        let objects: Vec<Value> = (0..5).map(|index| node(&format!("n{index}"))).chain(pods).chain([budget]).collect();
        let occupied = std::collections::BTreeSet::from_iter(&places).len();
        let evicted = plan(&by_owner(), &objects).iter().filter(|decision| !decision.actions.is_empty()).count();
        prop_assert_eq!(evicted, allowed.min(5 - occupied).min(places.len() - occupied));
    }
}
