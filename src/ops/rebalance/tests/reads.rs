//! What a policy reads, and where it comes from.

use super::*;
use crate::error::Usage;

/// Beyond pods, nodes, budgets, evictions and events.
fn further_permissions(pass: &Rebalance) -> Vec<String> {
    let all = pass.access().into_iter().filter(|access| !access.is_beyond_roles);
    let named = all.map(|it| {
        format!("{} {}{}", it.verbs[0], it.kind.resource(), it.name.map_or(String::new(), |name| format!(" {name}")))
    });
    let basic = ["list pods", "list nodes", "list poddisruptionbudgets.policy", "create pods", "create events"];
    named.filter(|it| !basic.contains(&it.as_str())).collect()
}

#[test]
fn a_policy_asks_only_for_what_it_needs() {
    let evictor = |args: Value| policy(&[("DefaultEvictor", args), old_age()]);
    let classes = at("podProtections.config.PodsWithPVC.protectedStorageClasses", [at("name", "a")]);
    let measured = |source: Value, resource: &str| {
        let args =
            json!({"thresholds": {resource: 1}, "targetThresholds": {resource: 2}, "metricsUtilization": source});
        let token = json!({"secretReference": {"namespace": "ops", "name": "token"}});
        let prometheus = json!({"source": "Prometheus", "prometheus": {"url": "http://p", "authToken": token}});
        only(LOW, args).with(at("metricsProviders", [at("source", "KubernetesMetrics"), prometheus]))
    };
    for (policy, expected) in [
        (evictor(at("ignorePvcPods", true)), &[][..]),
        (evictor(classes.clone()), &[]),
        (evictor(classes.with(at("ignorePvcPods", true))), &["list persistentvolumeclaims"]),
        (evictor(at("namespaceLabelSelector.matchLabels.a", "b")), &["list namespaces"]),
        (evictor(at("priorityThreshold.name", "a")), &["list priorityclasses.scheduling.k8s.io"]),
        (measured(Value::Null, "cpu"), &[]),
        (
            measured(at("source", "KubernetesMetrics"), "cpu"),
            &["list nodes.metrics.k8s.io", "list pods.metrics.k8s.io"],
        ),
        (
            measured(json!({"source": "Prometheus", "prometheus": {"query": "up"}}), "MetricResource"),
            &["get secrets token"],
        ),
    ] {
        assert_eq!(further_permissions(&unguarded(&policy)), expected, "{policy}");
    }
}

fn from_the_cluster(policy: &str, more: Option<Value>) -> anyhow::Result<Planned> {
    let pass = pass_of(PolicySource::ConfigMap { namespace: "ops".into(), name: "rules".into() }, true);
    let map = object("ConfigMap", "ops/rules", json!({"data": {"policy.yaml": policy}}));
    try_plan(&pass, &cluster("a b", "web-1@a").and([map]).and(more).0, Given::default())
}

#[test]
fn a_policy_in_the_cluster_is_read_first_and_never_runs_without_what_it_goes_by() {
    let by_condition = only("PodLifeTime", at("conditions", [at("type", "Custom")])).to_string();
    let custom = pod("web-2", "a").with(at("status.conditions", [json!({"type": "Custom", "status": "True"})]));
    assert_eq!(verdicts(&from_the_cluster(&by_condition, Some(custom)).unwrap().decisions), "web-2");
    assert!(from_the_cluster(&by_condition, Some(forbidden("Namespace", None))).is_ok());

    let by_namespace = policy(&[("DefaultEvictor", at("namespaceLabelSelector.matchLabels.a", "b")), old_age()]);
    let error = from_the_cluster(&by_namespace.to_string(), Some(forbidden("Namespace", None))).err().unwrap();
    assert_says(&error.to_string(), &["the policy needs namespaces"]);
    let error = from_the_cluster("apiVersion: v0", None).err().unwrap();
    assert!(error.is::<Usage>() && error.to_string().starts_with("--policy-configmap ops/rules: apiVersion"));
}
