//! `nodeFit`, and the requests that it and the utilisation plugins go by.

use super::*;

fn with_fit(more: Value) -> Value {
    policy(&[
        ("DefaultEvictor", at("nodeFit", true).with(more)),
        ("PodLifeTime", json!({"states": ["Running"], "labelSelector": {"matchLabels": {"app": "web"}}})),
    ])
}

#[test]
fn a_pod_must_fit_another_ready_node() {
    let numeric = |operator, value| tolerating(json!({"key": "sla", "operator": operator, "value": value}));
    for (on_the_node, on_the_pod, misfit) in [
        (usual(), usual(), ""),
        (cordoned(), tolerating(at("operator", "Exists")), "1 cordoned"),
        (not_ready(), usual(), "there is none"),
        (usual(), at("spec.nodeSelector.zone", "a"), "1 against its node selector"),
        (tainted("x:NoExecute"), usual(), "1 tainted"),
        (tainted("x:PreferNoSchedule"), usual(), ""),
        (tainted("sla=9:NoSchedule"), numeric("Gt", "8"), ""),
        (tainted("sla=9:NoSchedule"), numeric("Gt", "9"), "1 tainted"),
        (tainted("sla=9:NoSchedule"), numeric("Lt", "10"), ""),
        (tainted("sla=x:NoSchedule"), numeric("Lt", "10"), "1 tainted"),
        (usual(), avoiding("db", "zone", usual()), "1 against its anti-affinity"),
        (usual(), avoiding("db", "rack", usual()), ""),
        (usual(), avoiding("db", "zone", at("namespaces", ["blog"])), ""),
        (usual(), asking(at("cpu", 4)), ""),
        (usual(), asking(at("cpu", "4001m")), "1 short of cpu"),
        (usual(), asking(json!({"example.com/gpu": 1})), "1 short of example.com/gpu"),
        (at("status.allocatable.pods", 1), usual(), "1 short of pods"),
        (at("status.allocatable.cpu", 1), usual(), ""),
        (at("status.allocatable.cpu", "lots"), usual(), "1 of unknown usage"),
    ] {
        let objects = cluster("a b", "web-1@a db-1@b=6");
        let objects = objects
            .and([node("d").with(cordoned()).with(at("metadata.labels.pool", "x"))])
            .set("b", on_the_node.clone())
            .set("web-1", on_the_pod.clone());
        let decision = decision_on(&plan(&unguarded(&with_fit(at("nodeSelector", "!pool"))), &objects.0), "web-1");
        assert_eq!(
            outcome(&decision),
            if misfit.is_empty() { "Act PodLifeTime" } else { "Wait NoRoom" },
            "{on_the_node} {on_the_pod}"
        );
        assert_says(text(&decision["message"]), &[misfit]);
    }
}

#[test]
fn nothing_is_reserved_and_the_policys_node_selector_does_not_apply() {
    let objects = cluster("a1 a2 b", "web-1@a1=9 web-2@a2=9");
    assert_eq!(upstream(&with_fit(usual()).with(at("nodeSelector", "zone=a")), &objects), "web-1 web-2");
    assert_eq!(upstream(&with_fit(at("nodeSelector", "zone=a")), &objects), "web-1:NoRoom web-2:NoRoom");
}

#[test]
fn requests_count_sidecars_pod_level_values_and_overhead_but_no_resize() {
    let init = |cpu, policy| json!({"name": format!("i{cpu}"), "restartPolicy": policy, "resources": {"requests": {"cpu": cpu}}});
    let resized = json!({"name": "main", "resources": {"requests": {"cpu": 9}}});
    for (patch, cpu) in [
        (at("spec.initContainers", [init(2, "Always"), init(5, "")]), 7),
        (at("spec.initContainers", [init(5, ""), init(2, "Always")]), 5),
        (json!({"spec": {"resources": {"requests": {"cpu": 3}}, "overhead": {"cpu": 1}}}), 4),
        (at("status.containerStatuses", [resized]), 1),
    ] {
        let on = |size: String| {
            let objects =
                cluster("a b", "web-1@a=1").set("web-1", patch.clone()).set("b", at("status.allocatable.cpu", size));
            upstream(&with_fit(usual()), &objects)
        };
        assert_eq!([on(cpu.to_string()), on(format!("{}m", cpu * 1000 - 1))], ["web-1", "web-1:NoRoom"], "{patch}");
    }
}
