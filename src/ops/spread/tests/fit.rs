//! `--fit`: requests, host ports, pod anti-affinity and volumes.

use super::*;

fn on_b(path: &str, spec: Value) -> Value {
    pod(path, "b").with(json!({"spec": spec}))
}

/// The reason for the older of two pods with this spec on node `a`, when node `b` is the only other.
fn verdict(spec: Value, others: &[Value]) -> &'static str {
    first_reason("--fit -n shop", &pair().set("Pod", json!({"spec": spec})).and(others.to_vec()))
}

fn asking(cpu: &str) -> Value {
    json!({"containers": [{"resources": {"requests": {"cpu": cpu}}}]})
}

fn avoiding(app: &str, rest: Value) -> Value {
    let term = json!({"topologyKey": "host", "labelSelector": {"matchLabels": {"app": app}}}).with(rest);
    json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}})
}

#[test]
fn requests_must_fit_what_other_namespaces_leave() {
    for (ours, theirs, phase, expected) in [
        ("1", "3", "Running", "Duplicate"),
        ("1", "3001m", "Running", "NoRoom"),
        ("1", "4", "Succeeded", "Duplicate"),
        ("1", "1e99", "Running", "NoRoom"),
        ("0", "5", "Running", "Duplicate"),
    ] {
        let other = on_b("other/db-1", asking(theirs)).with(json!({"status": {"phase": phase}}));
        assert_eq!(verdict(asking(ours), &[other]), expected, "{ours} beside {theirs}, {phase}");
    }
}

#[test]
fn a_node_takes_no_more_pods_than_it_says() {
    for (most, expected) in [(Some(1), "NoRoom"), (Some(2), "Duplicate"), (None, "Duplicate")] {
        let objects = pair().and([pod("db-1", "b")]).set("b", json!({"status": {"allocatable": {"pods": most}}}));
        assert_eq!(first_reason("--fit", &objects), expected, "{most:?}");
    }
}

#[test]
fn one_eviction_uses_up_the_room_of_the_next() {
    let objects = cluster("a b", "web-1@a web-2@a zoo-1@a zoo-2@a").set("Pod", json!({"spec": asking("3")}));
    assert_eq!(judged("--fit", &objects), "web-1 Duplicate, web-2 Newest, zoo-1 NoRoom, zoo-2 Newest");
}

#[test]
fn host_ports_collide_by_number_protocol_and_address() {
    let with_port = |port: &Value| json!({"containers": [{"ports": [json!({"hostPort": 80}).with(port.clone())]}]});
    let local = json!({"hostIP": "127.0.0.1"});
    for (other, expected) in [
        (json!({"protocol": "TCP"}), "NoRoom"),
        (json!({"hostIP": "0.0.0.0"}), "NoRoom"),
        (json!({"hostIP": "127.0.0.1"}), "NoRoom"),
        (json!({"hostIP": "127.0.0.2"}), "Duplicate"),
        (json!({"protocol": "UDP"}), "Duplicate"),
        (json!({"hostPort": 81}), "Duplicate"),
    ] {
        for (ours, theirs) in [(&local, &other), (&other, &local)] {
            let found = verdict(with_port(ours), &[on_b("other/db-1", with_port(theirs))]);
            assert_eq!(found, expected, "{ours} beside {theirs}");
        }
    }
}

#[test]
fn of_init_containers_only_sidecars_hold_a_host_port() {
    for (policy, expected) in [(Some("Always"), "NoRoom"), (None, "Duplicate")] {
        let spec = json!({"initContainers": [{"restartPolicy": policy, "ports": [{"hostPort": 80}]}]});
        assert_eq!(verdict(spec.clone(), &[on_b("db-1", spec)]), expected, "{policy:?}");
    }
}

#[test]
fn anti_affinity_counts_in_both_directions_and_within_its_namespaces() {
    let namespaces = ["shop", "town"].map(|name| object("Namespace", name, labelled(json!({"open": "yes"}))));
    let open = |value: &str| json!({"namespaceSelector": {"matchLabels": {"open": value}}});
    for (path, term, expected) in [
        ("shop/zoo-1", json!({}), "NoRoom"),
        ("shop/zoo-1", json!({"labelSelector": {"matchLabels": {"app": "db"}}}), "Duplicate"),
        ("shop/zoo-1", json!({"labelSelector": null}), "Duplicate"),
        ("shop/zoo-1", json!({"namespaces": ["mall"]}), "Duplicate"),
        ("town/zoo-1", json!({}), "Duplicate"),
        ("town/zoo-1", json!({"namespaces": ["shop", "town"]}), "NoRoom"),
        ("town/zoo-1", json!({"namespaceSelector": {}}), "NoRoom"),
        ("town/zoo-1", open("yes"), "NoRoom"),
        ("town/zoo-1", open("no"), "Duplicate"),
    ] {
        for (ours, theirs) in [(avoiding("zoo", term.clone()), json!({})), (json!({}), avoiding("web", term.clone()))] {
            let others = [&namespaces[..], &[on_b(path, theirs)]].concat();
            assert_eq!(verdict(ours.clone(), &others), expected, "{path}, {term}, ours: {ours}");
        }
    }
}

#[test]
fn a_pod_does_not_repel_its_own_replacement() {
    let objects = cluster("x1 x2", "web-1@x1 web-2@x1")
        .set("web-1", json!({"spec": avoiding("web", json!({"topologyKey": "zone"}))}));
    assert_eq!(first_reason("--fit", &objects), "NoRoom");
    assert_eq!(first_reason("--fit", &objects.set("web-2", labelled(json!({"app": "other"})))), "Duplicate");
}

#[test]
fn a_volume_must_reach_the_node() {
    let claiming = json!({"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]});
    let claim = |volume: &str| namespaced("PersistentVolumeClaim", "data", json!({"spec": {"volumeName": volume}}));
    let disk_on = |host: &str| {
        let terms = json!([{"matchExpressions": [{"key": "host", "operator": "In", "values": [host]}]}]);
        object(
            "PersistentVolume",
            "disk",
            json!({"spec": {"nodeAffinity": {"required": {"nodeSelectorTerms": terms}}}}),
        )
    };
    for (case, others, expected) in [
        ("on the free node", vec![claim("disk"), disk_on("b")], "Duplicate"),
        ("on its old node", vec![claim("disk"), disk_on("a")], "NoRoom"),
        ("not bound yet", vec![claim("")], "Duplicate"),
        ("no such volume", vec![claim("disk")], "NoRoom"),
        ("no such claim", vec![], "NoRoom"),
    ] {
        assert_eq!(verdict(claiming.clone(), &others), expected, "{case}");
    }
}
