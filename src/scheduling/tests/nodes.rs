//! The filters on cordons, taints, node affinity and host ports.

use super::*;

fn tolerating(toleration: Value) -> Value {
    at("spec.tolerations", [toleration])
}

#[test]
fn a_cordon_keeps_out_pods_that_do_not_tolerate_it() {
    let cordon = |effect| json!({"key": "node.kubernetes.io/unschedulable", "operator": "Exists", "effect": effect});
    let unready = at("status.conditions", [json!({"type": "Ready", "status": "False"})]);
    let rows = [
        ("no toleration", (usual(), cordoned()), "Cordoned ok ok"),
        ("its toleration", (tolerating(cordon("NoSchedule")), cordoned()), "ok"),
        ("another effect", (tolerating(cordon("NoExecute")), cordoned()), "Cordoned ok ok"),
        ("conditions play no part", (usual(), unready), "ok"),
    ];
    check(rows, |(pod, node)| verdicts(cluster(pod).set("a1", node)));
}

#[test]
fn a_hard_taint_needs_a_toleration() {
    let rows = [
        ("another key", ("NoSchedule", json!({"key": "ssd", "operator": "Exists"})), "Taint ok ok"),
        ("NoExecute", ("NoExecute", json!({"key": "ssd", "operator": "Exists"})), "Taint ok ok"),
        ("a soft taint", ("PreferNoSchedule", json!({"key": "ssd", "operator": "Exists"})), "ok"),
        ("its key", ("NoSchedule", json!({"key": "gpu", "operator": "Exists"})), "ok"),
        ("any key", ("NoExecute", json!({"operator": "Exists"})), "ok"),
        ("its value", ("NoSchedule", json!({"key": "gpu", "value": "yes"})), "ok"),
        ("another value", ("NoSchedule", json!({"key": "gpu", "value": "no"})), "Taint ok ok"),
        ("another effect", ("NoSchedule", json!({"operator": "Exists", "effect": "NoExecute"})), "Taint ok ok"),
    ];
    check(rows, |(effect, toleration)| verdicts(cluster(tolerating(toleration)).set("a1", tainted("gpu", effect))));
}

#[test]
fn a_pod_wants_the_nodes_that_match_its_selector_and_one_of_its_terms() {
    let in_a = at("spec.nodeSelector", json!({ZONE: "a"}));
    let both = at("matchExpressions", [rule(ZONE, "In", "a"), rule("cores", "Exists", "")]);
    let not_a1 = at("matchFields", [rule("metadata.name", "NotIn", "a1")]);
    let rows = [
        ("a selector", in_a.clone(), "ok ok NodeAffinity"),
        ("In", requiring([having(ZONE, "In", "b c")]), "NodeAffinity NodeAffinity ok"),
        ("NotIn accepts no label", requiring([having("cores", "NotIn", "8")]), "ok NodeAffinity ok"),
        ("DoesNotExist", requiring([having("cores", "DoesNotExist", "")]), "ok NodeAffinity NodeAffinity"),
        ("Gt is numeric", requiring([having("cores", "Gt", "8")]), "NodeAffinity NodeAffinity ok"),
        ("Lt is numeric", requiring([having("cores", "Lt", "16")]), "NodeAffinity ok NodeAffinity"),
        ("all of a term", requiring([both]), "NodeAffinity ok NodeAffinity"),
        ("any term", requiring([having(HOST, "In", "a1"), having(ZONE, "In", "b")]), "ok NodeAffinity ok"),
        ("an empty term", requiring([usual()]), "NodeAffinity"),
        ("a field", requiring([not_a1.clone()]), "NodeAffinity ok ok"),
        ("a selector and a term", requiring([not_a1]).with(in_a), "NodeAffinity ok NodeAffinity"),
    ];
    check(rows, |pod| verdicts(cluster(pod).set("a2", label("cores", "8")).set("b1", label("cores", "16"))));
}

#[test]
fn the_profiles_affinity_objects_before_the_pods() {
    let added = at("addedAffinity", json!({REQUIRED: {"nodeSelectorTerms": [having(ZONE, "In", "a")]}}));
    let objects = cluster(requiring([having(HOST, "In", "a1")])).and([arguments("NodeAffinity", added)]);
    assert_eq!(verdicts(objects), "ok NodeAffinity AddedAffinity");
}

#[test]
fn where_every_term_names_nodes_only_those_are_filtered() {
    let both = |one, two| at("matchFields", [rule("metadata.name", "In", one), rule("metadata.name", "In", two)]);
    let rows = [
        ("one", vec![named("a2")], "NotNamed ok NotNamed"),
        ("terms unite", vec![named("a1"), named("b1")], "ok NotNamed Cordoned"),
        ("fields intersect", vec![both("a2", "a2")], "NotNamed ok NotNamed"),
        ("nothing in common", vec![both("a1", "a2")], "pod affinity terms conflict"),
        ("one term conflicts", vec![both("a1", "a2"), named("a1")], "ok NotNamed NotNamed"),
        ("an unknown node", vec![named("c1")], "NotNamed"),
        ("a term without names", vec![named("a1"), having(ZONE, "In", "c")], "ok NodeAffinity Cordoned"),
    ];
    check(rows, |terms| verdicts(cluster(requiring(terms)).set("b1", cordoned())));
}

#[test]
fn host_ports_clash_in_number_protocol_and_address() {
    let on = |address| listening(json!({"hostPort": 80, "hostIP": address}));
    let by = |protocol| listening(json!({"hostPort": 80, "protocol": protocol}));
    let init = |policy| at("spec.initContainers", [json!({"restartPolicy": policy, "ports": [{"hostPort": 80}]})]);
    let inner = listening(at("containerPort", 80));
    let rows = [
        ("equal", (host_port(80), host_port(80)), "HostPort ok ok"),
        ("another number", (host_port(80), host_port(81)), "ok"),
        ("no host port", (inner.clone(), inner.clone()), "ok"),
        ("the host's network", (host_port(80), inner.with(at("spec.hostNetwork", true))), "HostPort ok ok"),
        ("TCP by default", (host_port(80), by("TCP")), "HostPort ok ok"),
        ("another protocol", (host_port(80), by("UDP")), "ok"),
        ("one address", (on("10.0.0.1"), on("10.0.0.1")), "HostPort ok ok"),
        ("two addresses", (on("10.0.0.1"), on("10.0.0.2")), "ok"),
        ("all addresses", (on("10.0.0.1"), on("0.0.0.0")), "HostPort ok ok"),
        ("all by default", (on("10.0.0.1"), host_port(80)), "HostPort ok ok"),
        ("a sidecar", (host_port(80), init(Some("Always"))), "HostPort ok ok"),
        ("an init container", (host_port(80), init(None)), "ok"),
    ];
    check(rows, |(one, other)| {
        let clash = |own: &Value, held: &Value| verdicts(cluster(own.clone()).and([pod("db@a1").with(held.clone())]));
        assert_eq!(clash(&one, &other), clash(&other, &one));
        clash(&one, &other)
    });
}

#[test]
fn only_the_first_filter_that_fails_objects() {
    let hindrances = [
        ("Cordoned", "a1", cordoned()),
        ("Taint", "a1", tainted("gpu", "NoSchedule")),
        ("NodeAffinity", "new", at("spec.nodeSelector.disk", "ssd")),
        ("HostPort", "new", host_port(80)),
        ("TooManyPods", "a1", at("status.allocatable.pods", 1)),
        ("SpreadLabel", "new", spreading([evenly("rack")])),
        ("PodAffinity", "new", near([term("cache", HOST)])),
    ];
    let mut objects = cluster(usual()).and([pod("db@a1").with(host_port(80))]);
    for (expected, which, patch) in hindrances.into_iter().rev() {
        objects = objects.set(which, patch);
        assert_eq!(verdicts(objects.clone()).split(' ').next(), Some(expected));
    }
}
