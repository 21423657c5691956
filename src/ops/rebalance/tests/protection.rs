//! DefaultEvictor's objections.

use super::*;

fn objections(args: Value, objects: &Objects) -> String {
    let facts = facts_on(&unguarded(&policy(&[("DefaultEvictor", args), old_age()])), objects, "web-1");
    Vec::from_iter(facts["objections"].as_array().into_iter().flatten().map(text)).join(" ")
}

fn claiming() -> Value {
    at("spec.volumes", [json!({"name": "data", "persistentVolumeClaim": {"claimName": "data"}})])
}

#[test]
fn each_objection_follows_its_argument() {
    let (off, on) =
        (|name| at("podProtections.defaultDisabled", [name]), |name| at("podProtections.extraEnabled", [name]));
    let (bare, critical, daemon) =
        (owned_by(&[]), at("spec.priority", 2_000_000_000), owned_by(&[("Job", "j"), ("DaemonSet", "d")]));
    let (threshold, started) =
        (at("priorityThreshold.value", 5), |seconds| at("status.startTime", json!(ago(seconds))));
    for (args, patch, expected) in [
        (usual(), usual(), ""),
        (usual(), annotated(PREFER_NOT, "false"), ""),
        (at("noEvictionPolicy", "Mandatory"), annotated(PREFER_NOT, "false"), "NoEviction"),
        (usual(), annotated("kubernetes.io/config.mirror", ""), "Mirror"),
        (usual(), annotated("kubernetes.io/config.source", "file"), "Static"),
        (usual(), annotated("kubernetes.io/config.source", "api"), ""),
        (usual(), terminating().with(bare.clone()), "Terminating Bare"),
        (usual(), bare.clone().with(in_phase("Failed")), "Bare"),
        (off("FailedBarePods"), bare.clone(), "Bare"),
        (off("FailedBarePods"), bare.clone().with(in_phase("Failed")), ""),
        (at("evictFailedBarePods", true), bare.clone().with(in_phase("Failed")), ""),
        (usual(), at("spec.priorityClassName", "system-node-critical"), ""),
        (threshold.clone(), critical.clone(), "SystemCriticalPods PriorityThreshold"),
        (threshold.clone(), at("spec.priority", 5), "PriorityThreshold"),
        (threshold.clone(), at("spec.priority", 4), ""),
        (at("priorityThreshold.value", -5), usual(), ""),
        (threshold.clone().with(off("SystemCriticalPods")), critical.clone(), ""),
        (at("evictSystemCriticalPods", true), critical, ""),
        (usual(), at("spec.volumes", [json!({"emptyDir": {"medium": "Memory"}})]), "PodsWithLocalStorage"),
        (usual(), at("spec.volumes", [json!({"hostPath": {}})]), "PodsWithLocalStorage"),
        (off("PodsWithLocalStorage"), with_local_data(), ""),
        (usual(), daemon.clone(), "DaemonSetPods"),
        (at("evictDaemonSetPods", true), daemon.clone(), ""),
        (usual(), claiming(), ""),
        (on("PodsWithPVC"), claiming(), "PodsWithPVC"),
        (at("ignorePvcPods", true), claiming(), "PodsWithPVC"),
        (at("ignorePodsWithoutPDB", true), usual(), "PodsWithoutPDB"),
        (on("PodsWithResourceClaims"), at("spec.resourceClaims", [at("name", "gpu")]), "PodsWithResourceClaims"),
        (at("labelSelector.matchLabels.app", "api"), usual(), "LabelSelector"),
        (at("minReplicas", 2), usual(), "MinReplicas"),
        (at("minReplicas", 2), owned_by(&[("Job", "j"), ("Job", "k")]), ""),
        (at("minPodAge", "1m"), usual(), "MinPodAge"),
        (at("minPodAge", "1m"), started(59), "MinPodAge"),
        (at("minPodAge", "1m"), started(60), ""),
        (at("minReplicas", 2), daemon.with(annotated(OPT_IN, "false")), ""),
        (at("namespaceLabelSelector.matchLabels.a", "b"), annotated(OPT_IN, ""), "NamespaceLabelSelector"),
        (usual(), annotated("kubectl-sched/evict", "false"), ""),
    ] {
        assert_eq!(
            objections(args.clone(), &cluster("a b", "web-1@a").set("Pod", patch.clone())),
            expected,
            "{args} {patch}"
        );
    }
}

#[test]
fn some_objections_go_by_other_objects() {
    let classes = json!({"extraEnabled": ["PodsWithPVC"], "config": {"PodsWithPVC": {"protectedStorageClasses": [{"name": "local"}]}}});
    let (by_class, claim) = (at("podProtections", classes), |class| {
        namespaced("PersistentVolumeClaim", "data", at("spec.storageClassName", class))
    });
    let shop = object("Namespace", "shop", at("metadata.labels.tier", "dev"));
    let by_name = json!({"namespaceLabelSelector": {"matchLabels": {"kubernetes.io/metadata.name": "shop"}}});
    for (args, other, expected) in [
        (by_class.clone(), claim("shared"), ""),
        (by_class.clone(), claim("local"), "PodsWithPVC"),
        (by_class.clone(), claim(""), "PodsWithPVC"),
        (by_class, shop.clone(), "PodsWithPVC"),
        (at("ignorePodsWithoutPDB", true), budget("all", 1), ""),
        (at("minReplicas", 2), pod("web-2", "").with(in_phase("Succeeded")), ""),
        (at("namespaceLabelSelector.matchLabels.tier", "dev"), shop.clone(), ""),
        (at("namespaceLabelSelector.matchLabels.tier", "prod"), shop.clone(), "NamespaceLabelSelector"),
        (by_name, shop, ""),
        (at("priorityThreshold.name", "high"), object("PriorityClass", "high", at("value", 7)), "PriorityThreshold"),
    ] {
        let objects =
            cluster("a b", "web-1@a").set("Pod", claiming().with(at("spec.priority", 7))).and([other.clone()]);
        assert_eq!(objections(args.clone(), &objects), expected, "{args} {other}");
    }
}

#[test]
fn a_priority_class_must_exist_and_not_be_too_high() {
    let pass = unguarded(&policy(&[("DefaultEvictor", at("priorityThreshold.name", "top"))]));
    let error = |objects: Objects| try_plan(&pass, &objects.0, Given::default()).err().unwrap();
    let missing = error(cluster("a b", ""));
    assert!(missing.to_string().contains("no such PriorityClass") && !missing.is::<crate::error::Usage>());
    let too_high = error(cluster("a b", "").and([object("PriorityClass", "top", at("value", 2_000_001_000))]));
    assert!(too_high.is::<crate::error::Usage>());
}

#[test]
fn only_the_built_in_policy_honours_opt_outs() {
    let built_in = pass_of(PolicySource::built_in().unwrap(), false);
    let copy = pass_of(PolicySource::File(Policy::parse(BUILT_IN).unwrap().into()), false);
    let own = annotated("kubectl-sched/evict", "false");
    for (patch, expected) in [
        (own.clone(), json!(["OptedOut"])),
        (own.clone().with(annotated(OPT_IN, "")), json!(["OptedOut"])),
        (annotated(PREFER_NOT, ""), json!(["OptedOut"])),
        (at("spec.restartPolicy", "Never"), json!(["OptedOut"])),
        (with_local_data(), json!(["PodsWithLocalStorage", "OptedOut"])),
        (with_local_data().with(annotated(OPT_IN, "")), Value::Null),
    ] {
        let objects = cluster("a b", "web-1@a").set("a", tainted("x:NoSchedule")).set("Pod", patch.clone());
        assert_eq!(facts_on(&built_in, &objects, "web-1")["objections"], expected, "{patch}");
        assert!(!facts_on(&copy, &objects, "web-1").to_string().contains("OptedOut"));
    }
    let objects = cluster("a b", "web-1@a").set("a", tainted("x:NoSchedule")).set("Pod", own);
    assert_says(&warnings(&copy, &objects), &["pod shop/web-1", "only the built-in policy honours"]);
}
