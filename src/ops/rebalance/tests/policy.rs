//! What a policy may say, and how one that is wrong is refused.

use super::*;

fn refusal(policy: &Value) -> String {
    Policy::parse(&policy.to_string()).err().map_or("it is accepted".to_owned(), |error| format!("{error:#}"))
}

fn warnings_of(policy: &Value) -> String {
    Policy::parse(&policy.to_string()).unwrap().warnings.join("\n")
}

#[test]
fn wrong_arguments_are_refused_with_their_path_and_the_nearest_name() {
    let (evictor, life, restarts) = ("DefaultEvictor", "PodLifeTime", "RemovePodsHavingTooManyRestarts");
    let low = |more: Value| cpu_between(20, 50).with(more);
    let measured = |value: Value| low(at("metricsUtilization", value));
    let claims = json!({"extraEnabled": ["PodsWithPVC"], "config": {"PodsWithPVC": {"protectedStorageClasses": [{}]}}});
    for (plugin, args, expected) in [
        (
            life,
            json!({"maxPodLifetimeSeconds": 1}),
            "maxPodLifetimeSeconds: there is no such field; did you mean maxPodLifeTimeSeconds?",
        ),
        (
            life,
            json!({"states": ["Running"], "namespaces": {"includes": []}}),
            "namespaces.includes: there is no such field; did you mean include?",
        ),
        (
            life,
            json!({"conditions": [{"type": "A"}, {"typ": "B"}]}),
            "conditions[1].typ: there is no such field; did you mean type?",
        ),
        (
            life,
            json!({"states": ["Running"], "namespaces": ["shop"]}),
            "namespaces: expected an object with exclude or include, not a list",
        ),
        (
            life,
            json!({"maxPodLifeTimeSeconds": "1h"}),
            "maxPodLifeTimeSeconds: invalid type: string \"1h\", expected a whole number, 0 or more",
        ),
        (life, json!({"maxPodLifeTimeSeconds": -1}), "maxPodLifeTimeSeconds: invalid value"),
        (life, json!({"ownerKinds": {"include": ["Job"]}}), "maxPodLifeTimeSeconds: it is missing"),
        (
            life,
            json!({"states": ["Running", "Crashloop"]}),
            "states[1]: \"Crashloop\" is not valid here; did you mean CrashLoopBackOff?",
        ),
        (life, json!({"conditions": [{}]}), "conditions[0]: give type"),
        (
            life,
            json!({"exitCodes": [1], "ownerKinds": {"include": ["a"], "exclude": ["b"]}}),
            "ownerKinds: give include or exclude",
        ),
        ("RemoveFailedPods", json!({"minPodLifetimeSeconds": -1}), "minPodLifetimeSeconds: invalid value"),
        (
            "RemoveFailedPods",
            json!({"labelSelector": {"matchExpressions": [{"key": "a", "operator": "Is"}]}}),
            "labelSelector: \"Is\" is not",
        ),
        (restarts, json!({}), "podRestartThreshold: it must be given"),
        (restarts, json!({"podRestartThreshold": 1, "states": ["Pending"]}), "states[0]: \"Pending\" is not valid"),
        (
            TAINTS,
            json!({"includedTaints": ["a"], "excludedTaints": ["b"]}),
            "includedTaints: give it or excludedTaints",
        ),
        (AFFINITY, json!({}), "nodeAffinityType: list required"),
        (ANTI, json!({"namespaces": {"include": ["a"], "exclude": ["b"]}}), "namespaces: give include or exclude"),
        ("RemoveDuplicates", json!({"labelSelector": {}}), "labelSelector: there is no such field"),
        (
            SKEW,
            json!({"constraints": ["doNotSchedule"]}),
            "constraints[0]: \"doNotSchedule\" is not valid here; did you mean DoNotSchedule?",
        ),
        (LOW, json!({"thresholds": {"cpu": 20}}), "targetThresholds: name at least one resource"),
        (LOW, low(at("thresholds.memory", 20)), "targetThresholds: it must name the same resources"),
        (LOW, cpu_between(60, 50), "thresholds.cpu: 60 is above its target of 50"),
        (LOW, cpu_between(60, 101), "targetThresholds.cpu: 101 is not between 0 and 100"),
        (LOW, low(at("thresholds.cpu", "20%")), "thresholds.cpu: invalid type: string \"20%\", expected a number"),
        (LOW, low(at("evictableNamespaces.include", ["a"])), "evictableNamespaces.include: only exclude"),
        (LOW, low(at("evictionLimits.node", -1)), "evictionLimits.node: invalid value"),
        (LOW, measured(json!({"source": "KubernetesMetrics", "metricsServer": true})), "metricsUtilization.source: "),
        (LOW, measured(json!({"source": "KubernetesMetrics", "prometheus": {}})), "metricsUtilization.source: "),
        (LOW, measured(json!({"source": "Prometheus"})), "metricsUtilization.prometheus.query: it is missing"),
        (
            LOW,
            measured(json!({"source": "Prometheus", "metricsServer": true, "prometheus": {"query": "up"}})),
            "thresholds: with the source Prometheus",
        ),
        (HIGH, cpu_between(20, 50), "targetThresholds: there is no such field; did you mean thresholds?"),
        (HIGH, json!({"thresholds": {"cpu": 1}, "evictionModes": ["All"]}), "evictionModes[0]: "),
        (evictor, json!({"nodefit": true}), "nodefit: there is no such field; did you mean nodeFit?"),
        (evictor, json!({"nodeFit": true, "nodeSelector": "a b"}), "nodeSelector: "),
        (
            evictor,
            at("maxNoOfPodsToEvictPerNode", 1),
            "maxNoOfPodsToEvictPerNode: there is no such field; the choices are ",
        ),
        (evictor, json!({"minReplicas": -1}), "minReplicas: invalid value"),
        (evictor, json!({"minPodAge": "5"}), "minPodAge: expected a duration"),
        (
            evictor,
            json!({"noEvictionPolicy": "mandatory"}),
            "noEvictionPolicy: \"mandatory\" is not valid here; did you mean Mandatory?",
        ),
        (evictor, json!({"priorityThreshold": {"value": 1, "name": "a"}}), "priorityThreshold: give value or name"),
        (evictor, at("priorityThreshold.value", 2_000_000_001), "priorityThreshold.value: it is above"),
        (evictor, at("podProtections.defaultDisabled", ["PodsWithPVC"]), "podProtections.defaultDisabled[0]: "),
        (
            evictor,
            at("podProtections.extraEnabled", ["PodsWithPVC"; 2]),
            "podProtections.extraEnabled[1]: PodsWithPVC is listed twice",
        ),
        (
            evictor,
            json!({"ignorePvcPods": true, "podProtections": {"defaultDisabled": ["DaemonSetPods"]}}),
            "ignorePvcPods: it does not go with",
        ),
        (evictor, at("podProtections", claims), "podProtections.config.PodsWithPVC.protectedStorageClasses[0].name: "),
    ] {
        let said = refusal(&only(plugin, args));
        assert!(said.starts_with(&format!("profiles[0].pluginConfig[0].args.{expected}")), "{expected}\n{said}");
    }
}

#[test]
fn a_wrong_frame_is_refused_with_its_path() {
    let enabling = |point: &str, name: &str| {
        at("profiles", [profile("p", &[old_age()]).with(json!({"plugins": {point: {"enabled": [name]}}}))])
    };
    let configuring = |entry: Value| at("profiles", [json!({"pluginConfig": [entry]})]);
    let providing = |providers: Value| at("metricsProviders", providers);
    let (metrics, token) = (json!({"source": "KubernetesMetrics"}), json!({"secretReference": {"name": "a"}}));
    for (patch, expected) in [
        (at("apiVersion", "descheduler/v1alpha1"), "apiVersion: only descheduler/v1alpha2 is read"),
        (json!({"apiVersion": null}), "apiVersion: it is missing"),
        (at("kind", "Policy"), "kind: expected DeschedulerPolicy, or a ConfigMap that holds one, not \"Policy\""),
        (at("maxNoOfPodsToEvictTotal", -1), "maxNoOfPodsToEvictTotal: invalid value"),
        (at("nodeSelector", "a in b"), "nodeSelector: "),
        (at("profiles", json!({})), "profiles: invalid type: map, expected a list"),
        (
            configuring(json!({"name": "PodLifetime"})),
            "profiles[0].pluginConfig[0].name: \"PodLifetime\" is not valid here; did you mean PodLifeTime?",
        ),
        (configuring(json!({"name": "NodeTaints"})), "did you mean RemovePodsViolatingNodeTaints?"),
        (configuring(json!({"name": "PodLifeTime"})), "pluginConfig[0].args.maxPodLifeTimeSeconds: it is missing"),
        (configuring(json!({"name": "RemoveDuplicates", "args": []})), "pluginConfig[0].args: expected an object"),
        (
            enabling("balance", "Duplicates"),
            "profiles[0].plugins.balance.enabled[0]: \"Duplicates\" is not valid here; did you mean RemoveDuplicates?",
        ),
        (enabling("balance", "PodLifeTime"), "PodLifeTime belongs under plugins.deschedule"),
        (enabling("balance", "RemoveDuplicates"), "RemoveDuplicates has no entry in pluginConfig"),
        (enabling("deschedule", "DefaultEvictor"), "plugins.deschedule.enabled[0]: DefaultEvictor is a filter"),
        (enabling("filter", "PodLifeTime"), "plugins.filter.enabled[0]: "),
        (providing(json!([metrics, metrics])), "metricsProviders[1].source: \"KubernetesMetrics\" is named twice"),
        (providing(json!([metrics])).with(at("metricsCollector.enabled", true)), "metricsProviders[0].source: "),
        (providing(json!([{"source": "Prometheus"}])), "metricsProviders[0].prometheus.url: expected a URL"),
        (
            providing(json!([{"source": "Prometheus", "prometheus": {"url": "http://p", "authToken": token}}])),
            "authToken.secretReference.namespace: it is missing",
        ),
    ] {
        assert_says(&refusal(&policy(&[old_age()]).with(patch)), &[expected]);
    }
}

#[test]
fn what_upstream_ignores_gets_a_warning() {
    let adding = |more: Value| at("profiles", [profile("p", &[old_age()]).with(more)]);
    for (patch, expected) in [
        (
            at("maxNoOfPodsToEvictPernode", 1),
            "maxNoOfPodsToEvictPernode is ignored; did you mean maxNoOfPodsToEvictPerNode?",
        ),
        (at("tracing.sampleRate", 1), "tracing is ignored; the choices are "),
        (adding(at("plugins.balance.disabled", ["x"])), "profiles[0].plugins.balance.disabled is ignored"),
        (adding(at("plugins.sort.enabled", ["x"])), "profiles[0].plugins.sort.enabled is ignored"),
        (at("metricsProviders", [at("source", "prometheus")]), "did you mean Prometheus?"),
        (policy(&[old_age(), old_age()]), "pluginConfig[1] is ignored: the first entry for PodLifeTime counts"),
        (only(AFFINITY, at("nodeAffinityType", ["required", REQUIRED])), "nodeAffinityType[0] is ignored"),
        (at("profiles", json!([])), "no plugin gets to run"),
        (
            only("RemoveDuplicates", at("excludeOwnerKinds", ["Deployment"])),
            "args.excludeOwnerKinds: a Deployment owns no pods; did you mean ReplicaSet?",
        ),
    ] {
        let said = warnings_of(&policy(&[old_age()]).with(patch));
        assert!(said.contains(expected) && said.lines().count() == 1, "{expected}\n{said}");
    }
}

#[test]
fn what_upstream_accepts_is_accepted() {
    let idle = json!({"name": LOW, "args": cpu_between(1, 2).with(json!({"metricsUtilization": {"source": "Prometheus", "prometheus": {"query": "up"}}}))});
    let configured = [json!({"name": "RemoveFailedPods", "args": null}), idle];
    for accepted in [
        only("RemoveDuplicates", json!({"apiVersion": "x", "kind": "y", "namespaces": null})),
        policy(&[old_age(), ("DefaultEvictor", json!({"nodeSelector": "a b", "minPodAge": "-1h"}))]),
        only(LOW, cpu_between(60, 50).with(json!({"useDeviationThresholds": true, "numberOfNodes": -1}))),
        only("RemoveFailedPods", usual()).with(at(
            "profiles",
            [profile("p", &[("RemoveFailedPods", usual())]).with(at("pluginConfig", configured))],
        )),
    ] {
        assert_eq!(warnings_of(&accepted), "", "{accepted}");
    }
    assert!(Policy::parse(BUILT_IN).unwrap().warnings.is_empty());
}

#[test]
fn a_policy_is_found_in_yaml_and_in_a_config_map_and_the_first_entry_counts() {
    let text = "---\napiVersion: descheduler/v1alpha2\nprofiles:\n- pluginConfig:\n  - name: DefaultEvictor\n    args: {evictLocalStoragePods: on}\n  - name: DefaultEvictor\n  - {name: PodLifeTime, args: {states: [Running]}}\n  plugins: {deschedule: {enabled: [PodLifeTime]}}\n";
    let map = |data: Value| json!({"apiVersion": "v1", "kind": "ConfigMap", "data": data}).to_string();
    let objects = cluster("a b", "web-1@a").set("Pod", with_local_data());
    for file in [text.to_owned(), map(json!({"policy.yaml": text, "other": ""})), map(json!({"only": text}))] {
        let pass = pass_of(PolicySource::File(Policy::parse(&file).unwrap().into()), false);
        assert_eq!(
            (verdicts(&plan(&pass, &objects.0)).as_str(), pass.baggage().unwrap().text.as_str()),
            ("web-1", text)
        );
    }
    let secret = "kind: Secret\ndata: {token: hunter2}\n";
    for file in [format!("{secret}{text}"), format!("{secret}---\n{}", map(json!({"policy.yaml": text})))] {
        let pass = pass_of(PolicySource::File(Policy::parse(&file).unwrap().into()), false);
        let shipped = pass.baggage().unwrap().text;
        assert!(
            verdicts(&plan(&pass, &objects.0)) == "web-1"
                && !shipped.contains("hunter2")
                && Policy::parse(&shipped).is_ok()
        );
    }
    for (file, expected) in [
        (map(json!({"a": text, "b": text})), "has no key policy.yaml; its keys: a, b"),
        (map(json!({"a": "[1"})), "the ConfigMap's policy"),
        ("# nothing".to_owned(), "it is empty"),
        ("- 1".to_owned(), "it is not a DeschedulerPolicy"),
        ("#".repeat(2 << 20), "larger than the limit of 1 MiB"),
    ] {
        assert_says(&format!("{:#}", Policy::parse(&file).err().unwrap()), &[expected]);
    }
}

#[test]
fn a_null_in_a_list_or_a_map_never_widens_a_selection() {
    let objects = cluster("a b", "web-1@a");
    for (args, expected) in [
        ("namespaces: {include: }", "web-1"),
        ("namespaces: {include: [null]}", ""),
        ("labelSelector: {matchLabels: {evictable: }}", ""),
    ] {
        let config = format!("[{{name: PodLifeTime, args: {{states: [Running], {args}}}}}]");
        let profile = format!("{{pluginConfig: {config}, plugins: {{deschedule: {{enabled: [PodLifeTime]}}}}}}");
        let policy = Policy::parse(&format!("apiVersion: descheduler/v1alpha2\nprofiles: [{profile}]")).unwrap();
        assert_eq!(verdicts(&plan(&pass_of(PolicySource::File(policy.into()), false), &objects.0)), expected, "{args}");
    }
}

#[test]
fn a_refusal_never_quotes_a_login() {
    for prometheus in
        [json!("https://me:hunter2@host"), at("url", "me:hunter2@host:9090"), at("url", "http://me:hunter2@a b")]
    {
        let said = refusal(
            &policy(&[old_age()])
                .with(at("metricsProviders", [json!({"source": "Prometheus", "prometheus": prometheus})])),
        );
        assert!(said.starts_with("metricsProviders[0].prometheus") && !said.contains("hunter2"), "{said}");
    }
}
