//! Which pods a quota covers.

use super::*;

/// Whether a quota with these scopes covers the pod. Both kinds of quota must agree.
fn covers(scopes: &Value, pod: &Value) -> bool {
    let full = || json!({"pods": 0});
    let quotas = [
        quota("a/q", full()).with(spec(scopes.clone())),
        cluster_quota("q", full()).with(spec(json!({"quota": scopes}))),
    ];
    let [local, shared] = quotas.map(|quota| pod_reasons(&plan(&gate(), &[quota, gated("a/p", 0).with(pod.clone())])));
    assert_eq!(local, shared, "{scopes} over {pod}");
    match local.as_str() {
        "p ExceedsQuota" => true,
        "p Fits" => false,
        other => panic!("{scopes} over {pod}: {other}"),
    }
}

fn scope(name: &str) -> Value {
    json!({"scopes": [name]})
}

fn expression(name: &str, operator: &str, values: &[&str]) -> Value {
    json!({"scopeSelector": {"matchExpressions": [{"scopeName": name, "operator": operator, "values": values}]}})
}

#[test]
fn a_pod_is_terminating_when_it_has_a_deadline() {
    for (deadline, expected) in [(Some(60), true), (Some(0), true), (None, false)] {
        let pod = spec(json!({"activeDeadlineSeconds": deadline}));
        assert_eq!(covers(&scope("Terminating"), &pod), expected, "{deadline:?}");
        assert_eq!(covers(&scope("NotTerminating"), &pod), !expected, "{deadline:?}");
    }
}

#[test]
fn best_effort_is_read_from_the_status_or_else_from_cpu_and_memory() {
    let class = |class: &str| json!({"status": {"qosClass": class}});
    let pod_level = |requests, limits| spec(json!({"resources": resources(requests, limits)}));
    for (label, pod, expected) in [
        ("the class says so", asking("cpu=1", "").with(class("BestEffort")), true),
        ("the class says not", asking("", "").with(class("Burstable")), false),
        ("nothing asked", asking("", ""), true),
        ("zeros", asking("cpu=0 memory=0", "cpu=0 memory=0"), true),
        ("other resources", asking("ephemeral-storage=1Gi example.com/gpu=1", ""), true),
        ("a cpu request", asking("cpu=1m", ""), false),
        ("a memory request", asking("memory=1", ""), false),
        ("a cpu limit", asking("cpu=0", "cpu=1m"), false),
        ("a memory limit", asking("memory=0", "memory=1"), false),
        ("a second container", spec(json!({"containers": [container(0), sized("b", "cpu=1", "")]})), false),
        ("an init container", spec(json!({"initContainers": [sized("init", "cpu=1", "")]})), false),
        ("a pod-level request", pod_level("cpu=1", ""), false),
        ("a pod-level limit", pod_level("memory=0", "memory=1"), false),
        ("pod-level zeros hide the containers", asking("cpu=1", "").with(pod_level("cpu=0", "")), true),
    ] {
        assert_eq!(covers(&scope("BestEffort"), &pod), expected, "{label}");
        assert_eq!(covers(&scope("NotBestEffort"), &pod), !expected, "{label}");
    }
}

#[test]
fn a_priority_class_is_matched_by_the_operator() {
    let pods = [Some("high"), Some("low"), None].map(|class| spec(json!({"priorityClassName": class})));
    for (scopes, high_low_none) in [
        (expression("PriorityClass", "In", &["top", "high"]), [true, false, false]),
        (expression("PriorityClass", "NotIn", &["top", "high"]), [false, true, true]),
        (expression("PriorityClass", "Exists", &[]), [true, true, false]),
        (expression("PriorityClass", "DoesNotExist", &[]), [false, false, true]),
        (scope("PriorityClass"), [true, true, false]),
    ] {
        assert_eq!(pods.each_ref().map(|pod| covers(&scopes, pod)), high_low_none, "{scopes}");
    }
}

#[test]
fn other_scopes_ignore_the_operator() {
    for operator in ["Exists", "DoesNotExist", "Gt"] {
        assert!(covers(&expression("NotTerminating", operator, &[]), &json!({})), "{operator}");
        assert!(!covers(&expression("Terminating", operator, &[]), &json!({})), "{operator}");
    }
}

#[test]
fn any_affinity_term_that_names_or_selects_namespaces_crosses_them() {
    let crossing = scope("CrossNamespacePodAffinity");
    for (term, expected) in [
        (json!({"namespaces": ["b"]}), true),
        (json!({"namespaceSelector": {}}), true),
        (json!({"namespaces": []}), false),
        (json!({"labelSelector": {}}), false),
    ] {
        let required = json!({"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}, term]});
        let preferred = json!({"preferredDuringSchedulingIgnoredDuringExecution": [{"podAffinityTerm": term}]});
        for side in ["podAffinity", "podAntiAffinity"] {
            for terms in [&required, &preferred] {
                assert_eq!(covers(&crossing, &spec(json!({"affinity": {side: terms}}))), expected, "{side} {terms}");
            }
        }
    }
    assert!(!covers(&crossing, &json!({})));
}

#[test]
fn a_pod_must_meet_every_scope_and_meets_no_unknown_one() {
    let both = |listed, selected| scope(listed).with(expression(selected, "Exists", &[]));
    for (scopes, expected) in [
        (json!({}), true),
        (json!({"scopes": ["BestEffort", "NotTerminating"]}), true),
        (json!({"scopes": ["BestEffort", "Terminating"]}), false),
        (both("BestEffort", "NotTerminating"), true),
        (both("BestEffort", "Terminating"), false),
        (both("NotBestEffort", "NotTerminating"), false),
        (scope("VolumeAttributesClass"), false),
    ] {
        assert_eq!(covers(&scopes, &json!({})), expected, "{scopes}");
    }
}

#[test]
fn a_quota_counts_only_the_running_pods_that_it_covers() {
    let deadline = || spec(json!({"activeDeadlineSeconds": 60}));
    let objects = [
        quota("a/q", pairs("cpu=1")).with(spec(scope("Terminating"))),
        running("a/covered", 100).with(deadline()),
        running("a/endless", 20),
        running("b/elsewhere", 3).with(deadline()),
    ];
    assert_eq!(status_after(&objects, Given::default(), "q")["used"], pairs("cpu=100m"));
}

#[test]
fn a_cluster_quota_covers_the_namespaces_that_match_both_labels_and_annotations() {
    let space = |name, labels, notes| namespace(name, labels).with(json!({"metadata": {"annotations": pairs(notes)}}));
    let labels = json!({"labels": {"matchLabels": {"team": "x"}}});
    let annotations = json!({"annotations": {"owner": "ann"}});
    let no_team = json!({"labels": {"matchExpressions": [{"key": "team", "operator": "DoesNotExist"}]}});
    for (selector, expected) in [
        (json!({}), "a/p b/p c/p missing/p"),
        (json!({"labels": {}, "annotations": {}}), "a/p b/p c/p missing/p"),
        (labels.clone(), "a/p b/p"),
        (annotations.clone(), "a/p c/p"),
        (labels.with(annotations), "a/p"),
        (json!({"annotations": {"owner": "ann", "site": "west"}}), "c/p"),
        (no_team, "missing/p"),
    ] {
        let mut objects = vec![
            cluster_quota("q", pairs("pods=0")).with(spec(json!({"selector": selector}))),
            space("a", "team=x", "owner=ann"),
            space("b", "team=x", "owner=bob"),
            space("c", "team=y", "owner=ann site=west"),
        ];
        objects.extend(["a/p", "b/p", "c/p", "missing/p"].map(|path| gated(path, 1)));
        assert_eq!(subjects(&plan(&gate(), &objects), "ExceedsQuota").join(" "), expected, "{selector}");
    }
}
