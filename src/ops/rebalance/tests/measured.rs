//! LowNodeUtilization by metrics-server and by Prometheus.

use super::*;

fn by_metrics() -> Value {
    let args = cpu_between(20, 50).with(at("metricsUtilization.source", "KubernetesMetrics"));
    only(LOW, args).with(at("metricsProviders", [at("source", "KubernetesMetrics")]))
}

fn using(cpu: u8) -> Value {
    at("usage", json!({"cpu": cpu, "memory": "1Gi"}))
}

/// No pod requests anything, but `a` is at 80%.
fn metered() -> Objects {
    let of_pod = |name, cpu| namespaced("PodMetrics", name, at("containers", [using(cpu), using(0)]));
    cluster("a b", "web-1@a web-2@a web-3@a")
        .and([object("NodeMetrics", "a", using(8)), object("NodeMetrics", "b", using(1))])
        .and([of_pod("web-1", 2), of_pod("web-2", 3), of_pod("web-3", 1)])
}

#[test]
fn measured_usage_takes_the_place_of_requests() {
    assert_eq!(upstream(&by_metrics(), &metered()), "web-1 web-2");
    let older = only(LOW, cpu_between(20, 50).with(at("metricsUtilization.metricsServer", true)));
    assert_eq!(upstream(&older.with(at("metricsCollector.enabled", true)), &metered()), "web-1 web-2");
    let without_memory = metered().set("web-1", at("containers", [at("usage.cpu", 2)]));
    assert_eq!(upstream(&by_metrics(), &without_memory), "web-2");
    // `b` would be at 60% with the second.
    assert_eq!(ours(&by_metrics(), &metered()), "web-1 web-2:WouldReturn web-3");
}

#[test]
fn a_landing_counts_what_earlier_plugins_moved_there() {
    let restart = ("PodLifeTime", json!({"states": ["Running"], "labelSelector": {"matchLabels": {"first": "yes"}}}));
    let args = cpu_between(20, 50).with(at("metricsUtilization.source", "KubernetesMetrics"));
    let policy = by_metrics().with(policy(&[restart, (LOW, args)]));
    let objects = metered().set("web-2", at("metadata.labels.first", "yes")).set("Pod", preferring("b"));
    assert_eq!(ours(&policy, &objects), "web-2 web-1:WouldReturn web-3");
}

#[test]
fn without_its_measurements_the_plugin_warns_and_does_nothing() {
    let sourced = |args: Value| by_metrics().with(only(LOW, args));
    let gpus = json!({"thresholds": {"gpu": 1}, "targetThresholds": {"gpu": 2}, "metricsUtilization": {"metricsServer": true}});
    for (policy, objects, expected) in [
        (by_metrics().with(json!({"metricsProviders": null})), metered(), "lack the source KubernetesMetrics"),
        (by_metrics(), metered().and([node("c")]), "no NodeMetrics for c"),
        (by_metrics(), metered().and([unserved("NodeMetrics"), unserved("PodMetrics")]), "is metrics-server installed"),
        (sourced(gpus), metered(), "does not measure gpu"),
        (
            sourced(cpu_between(20, 50).with(at("metricsUtilization", json!({})))),
            metered(),
            "metricsUtilization.source",
        ),
        (by_prometheus(usual()), metered(), "not asked when the objects come from files"),
        (by_prometheus(usual()).with(json!({"metricsProviders": null})), metered(), "lack the source Prometheus"),
    ] {
        assert_eq!(upstream(&policy, &objects), "");
        assert_says(&warnings(&unguarded(&policy), &objects), &["LowNodeUtilization does nothing", expected]);
    }
}

fn by_prometheus(more: Value) -> Value {
    let source = json!({"source": "Prometheus", "prometheus": {"query": "load"}});
    let args = json!({"thresholds": {"MetricResource": 20}, "targetThresholds": {"MetricResource": 50}, "metricsUtilization": source});
    let provider = json!({"source": "Prometheus", "prometheus": {"url": "http://prometheus"}});
    only(LOW, args.with(more)).with(at("metricsProviders", [provider]))
}

/// Samples as `instance=value`.
fn answered(samples: &str) -> Objects {
    let name = unguarded(&by_prometheus(usual())).policy.known().unwrap().needs().probes[0].read().name.unwrap();
    let samples = samples.split(' ').map(|word| word.split_once('=').unwrap());
    let samples = Vec::from_iter(samples.map(|(instance, value)| json!({"instance": instance, "value": value})));
    metered().and([object("Measurement", &name, at("samples", samples))])
}

#[test]
fn by_prometheus_a_source_loses_one_pod_or_as_many_as_its_limit() {
    for (more, samples, expected) in [
        (usual(), "a=0.9 b=0.209 other=1", "web-1"),
        (usual(), "a=0.509 b=0", ""),
        (at("evictionLimits.node", 2), "a=0.51 b=0", "web-1 web-2 web-3:EvictionLimit"),
    ] {
        assert_eq!(upstream(&by_prometheus(more.clone()), &answered(samples)), expected);
        assert_eq!(ours(&by_prometheus(more), &answered(samples).set("Pod", preferring("b"))), expected);
    }
    for (samples, expected) in [
        ("a=0.9", "the node's name for b"),
        ("a=90 b=0", "\"90\" for a, which is not between 0 and 1"),
        ("a=NaN b=0", "not between 0 and 1"),
        ("a=0.9 b=0 =0", "lacks the label instance"),
    ] {
        assert_eq!(upstream(&by_prometheus(usual()), &answered(samples)), "");
        assert_says(&warnings(&unguarded(&by_prometheus(usual())), &answered(samples)), &[expected]);
    }
}
