//! What admission adds to a manifest, and never to a stored pod.

use super::requests::requests_in;
use super::*;

fn runtime(rest: Value) -> Value {
    object("RuntimeClass", "sandbox", rest)
}

fn sandboxed() -> Value {
    manifest().with(at("spec.runtimeClassName", "sandbox"))
}

#[test]
fn limit_ranges_fill_in_the_requests_that_are_still_missing() {
    let range =
        |path, item: Value| namespaced("LimitRange", path, at("spec.limits", [at("type", "Container").with(item)]));
    let giving = |fields: &[&str]| {
        let item = fields.iter().zip(1..).fold(usual(), |item, (field, cores)| item.with(at(field, at("cpu", cores))));
        vec![range("one", item)]
    };
    let limited = manifest().with(at("spec.containers", [at("resources.limits.cpu", 7)]));
    let two = vec![range("b", at("defaultRequest", json!({"cpu": 5, "memory": "1Gi"}))), range("a", at("min.cpu", 2))];
    let rows = [
        ("defaultRequest", (manifest(), giving(&["min", "max", "default", "defaultRequest"])), "cpu=4"),
        ("default", (manifest(), giving(&["min", "max", "default"])), "cpu=3"),
        ("max", (manifest(), giving(&["min", "max"])), "cpu=2"),
        ("min", (manifest(), giving(&["min"])), "cpu=1"),
        ("the first range by name", (manifest(), two), "cpu=2 memory=1Gi"),
        ("its own limit comes first", (limited, giving(&["defaultRequest"])), "cpu=7"),
        ("a range for pods", (manifest(), vec![range("one", json!({"type": "Pod", "max": {"cpu": 1}}))]), ""),
        ("another namespace's", (manifest(), vec![range("town/one", at("max.cpu", 1))]), ""),
        ("a stored pod", (usual(), giving(&["defaultRequest"])), ""),
    ];
    // The other manifest has the ranges read in every case.
    check(rows, |(own, ranges)| requests_in(cluster(own).and(ranges).and([pod("db").with(manifest())])));
}

#[test]
fn a_manifest_gets_its_priority_from_a_class() {
    let of = |name| manifest().with(at("spec.priorityClassName", name));
    let rows = [
        ("its class", of("low"), "5"),
        ("the lowest default", manifest(), "20"),
        ("cluster critical", of("system-cluster-critical"), "2000000000"),
        ("node critical", of("system-node-critical"), "2000001000"),
        ("its own", of("unknown").with(at("spec.priority", 3)), "3"),
        ("a stored pod", at("spec.priorityClassName", "low"), "0"),
    ];
    let classes = [("low", 5, false), ("common", 30, true), ("usual", 20, true)]
        .map(|(name, value, default)| object("PriorityClass", name, json!({"value": value, "globalDefault": default})));
    check(rows, |own| {
        let objects = cluster(own).and(classes.clone()).and([pod("db").with(manifest())]);
        with_scheduler(objects, |scheduler| subject(scheduler, "new").pod.spec.priority().to_string())
    });
}

#[test]
fn a_manifest_tolerates_failing_nodes_unless_it_speaks_of_them() {
    let (not_ready, unreachable) = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable");
    let with =
        |key, effect| manifest().with(at("spec.tolerations", [json!({"key": key, "value": "no", "effect": effect})]));
    let rows = [
        ("a stored pod", usual(), "Taint"),
        ("a manifest", manifest(), "ok ok Taint"),
        ("its own for one key", with(not_ready, "NoExecute"), "Taint ok Taint"),
        ("for any effect", with(unreachable, ""), "ok Taint Taint"),
        ("for any key", with("", "NoExecute"), "Taint"),
        ("for another effect", with(not_ready, "NoSchedule"), "ok ok Taint"),
    ];
    check(rows, |own| {
        let objects =
            cluster(own).set("a1", tainted(not_ready, "NoExecute")).set("a2", tainted(unreachable, "NoExecute"));
        verdicts(objects.set("b1", tainted(not_ready, "NoSchedule")))
    });
}

#[test]
fn a_runtime_class_adds_overhead_a_selector_and_tolerations() {
    let scheduling = json!({"nodeSelector": {ZONE: "a"}, "tolerations": [{"key": "sandbox", "operator": "Exists"}]});
    let class = runtime(json!({"overhead": {"podFixed": {"cpu": "250m"}}, "scheduling": scheduling}));
    let objects = cluster(sandboxed().with(cpu(1))).and([class]).set("a1", tainted("sandbox", "NoSchedule"));
    assert_eq!(requests_in(objects.clone()), "cpu=1250m");
    assert_eq!(verdicts(objects.clone()), "ok ok NodeAffinity");
    assert_eq!(verdicts(objects.set("new", at("metadata.uid", "stored"))), "Taint ok ok");
}

#[test]
fn a_manifest_is_refused_for_a_missing_class_or_contradicting_selectors() {
    let in_zone = |zone| sandboxed().with(at("spec.nodeSelector", json!({ZONE: zone})));
    let rows = [
        ("priority", at("spec.priorityClassName", "gold"), "its PriorityClass gold is unknown"),
        ("runtime", at("spec.runtimeClassName", "vm"), "its RuntimeClass vm is unknown"),
        ("selectors disagree", in_zone("b"), "its node selector contradicts that of RuntimeClass sandbox"),
        ("selectors agree", in_zone("a"), "ok ok NodeAffinity"),
    ];
    let objects = cluster(manifest()).and([runtime(at("scheduling.nodeSelector", json!({ZONE: "a"})))]);
    check(rows, |own| verdicts(objects.clone().set("new", own)).replace("the API server would refuse it: ", ""));
}

#[test]
fn label_keys_narrow_only_a_manifests_affinity_terms() {
    let rows = [
        ("matching", (manifest(), "matchLabelKeys", "revision"), "ok PodAntiAffinity ok"),
        ("mismatching", (manifest(), "mismatchLabelKeys", "revision"), "PodAntiAffinity ok ok"),
        ("a key that it lacks", (manifest(), "matchLabelKeys", "tier"), "PodAntiAffinity PodAntiAffinity ok"),
        ("a stored pod", (usual(), "matchLabelKeys", "revision"), "PodAntiAffinity PodAntiAffinity ok"),
    ];
    let others = [pod("web-1@a1").with(label("revision", "1")), pod("web-2@a2").with(label("revision", "2"))];
    check(rows, |(own, field, key)| {
        let shunning = apart([term("web", HOST).with(at(field, [key]))]);
        verdicts(cluster(own).set("new", shunning.with(label("revision", "2"))).and(others.clone()))
    });
}
