//! `rebalance` against a real server, and its policy as a user hands it over.

use crate::support::run::{BINARY, command, source};
use crate::support::webhook::DenyingWebhook;
use crate::support::*;

const FILES: &str = "-f examples/rebalance/cluster.yaml";

fn run(lab: &Lab, more: &str) -> Ran {
    lab.sched(&Example::of("rebalance").line(more))
}

/// Selects every pod of the example.
fn restarting(more: Value) -> Value {
    let config = json!({"name": "PodLifeTime", "args": {"maxPodLifeTimeSeconds": 1}});
    let profile =
        json!({"name": "all", "pluginConfig": [config], "plugins": {"deschedule": {"enabled": ["PodLifeTime"]}}});
    json!({"apiVersion": "descheduler/v1alpha2", "profiles": [profile]}).with(more)
}

fn policy_flag(lab: &Lab, policy: Value) -> String {
    format!("--policy {}", lab.scratch.write("policy.json", policy))
}

#[test]
fn evicts_with_the_policys_grace_period_and_records_evictions_and_failures() {
    let lab = Example::of("rebalance").lab();
    let settings =
        json!({"gracePeriodSeconds": 7, "evictionFailureEventNotification": true, "maxNoOfPodsToEvictTotal": 2});
    let flags = format!("--unguarded -l app=web {}", policy_flag(&lab, restarting(settings)));
    assert_eq!(run(&lab, &format!("{flags} --dry-run=server")).ok().results(), ["Applied"]);
    assert!(lab.events().is_empty());
    assert_eq!(run(&lab, &flags).ok().results(), ["Applied"]);
    assert_eq!(lab.get("Pod", "shop/web-1")["metadata"]["deletionGracePeriodSeconds"], 7);
    assert_eq!(
        stage::sorted(lab.events()),
        ["Normal PodLifeTime Pod/web-1", "Warning EvictionFailed Pod/web-2", "Warning EvictionFailed Pod/web-3"]
    );
}

#[test]
fn the_server_bypasses_a_budget_exactly_where_the_dry_run_says() {
    let lab = Lab::new();
    let flags = format!("--unguarded -l app=web {}", policy_flag(&lab, restarting(json!({}))));
    let unready = json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}});
    for (policy, healthy, changes) in [("IfHealthyBudget", 1, 1), ("IfHealthyBudget", 2, 2), ("AlwaysAllow", 1, 2)] {
        Example::of("rebalance").load(&lab);
        lab.patch("Pod", "shop/web-1", json!({"status": {"phase": "Pending"}}));
        lab.patch("Pod", "shop/web-2", unready.clone());
        lab.patch("PodDisruptionBudget", "shop/web", json!({"spec": {"unhealthyPodEvictionPolicy": policy}}));
        let generation = &lab.get("PodDisruptionBudget", "shop/web")["metadata"]["generation"];
        let status = json!({"observedGeneration": generation, "disruptionsAllowed": 0, "currentHealthy": healthy});
        lab.patch("PodDisruptionBudget", "shop/web", json!({"status": status}));
        let ran = run(&lab, &flags).ok();
        assert_eq!(ran.results(), vec!["Applied"; changes], "{policy} {healthy}");
        let held = ran.decisions()[changes]["subject"]["name"].take();
        let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": held}});
        let url = format!("/api/v1/namespaces/shop/pods/{}/eviction", held.as_str().unwrap());
        assert_eq!(lab.call("POST", &url, &eviction).0, 429);
    }
}

#[test]
fn a_conflict_is_decided_again_without_evicting_more_than_the_dry_run_showed() {
    let lab = Example::of("rebalance").lab();
    let flags = "--unguarded --policy examples/rebalance/policy.yaml";
    let planned = run(&lab, &format!("{flags} --dry-run")).ok().actions().len();
    lab.proxy.once(|seen| seen.path.contains("search-2/eviction"), |_| Some(Fault::status(409)));
    assert_eq!((planned, run(&lab, flags).ok().results()), (2, vec!["Applied".to_owned(); 2]));
    assert_eq!(stage::live_pods(&lab).len(), lab.list("Pod").len() - 2);
}

#[test]
fn an_eviction_or_a_webhooks_denial_starts_its_workloads_cooldown() {
    let lab = Lab::new();
    let flags = format!(
        "-l app=search --unguarded --cooldown 10m --max-changes 1 {}",
        policy_flag(&lab, restarting(json!({})))
    );
    for (is_denied, result) in [(false, "Applied"), (true, "Refused")] {
        Example::of("rebalance").load(&lab);
        let webhook = is_denied.then(|| DenyingWebhook::start(&lab, 429));
        assert_eq!(run(&lab, &flags).ok().results(), [result]);
        drop(webhook);
        assert_eq!(run(&lab, &flags).ok().decision("search-2")["reason"], "Cooldown");
    }
}

#[test]
fn a_running_deschedulers_config_map_is_read_saved_and_open_to_what_if() {
    let lab = Example::of("rebalance").lab();
    let map = |text: String| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "descheduler", "namespace": "kube-system"}, "data": {"policy.yaml": text}});
    let (flag, snapshot) = ("--policy-configmap kube-system/descheduler", lab.scratch.path("snapshot.json"));
    run(&lab, flag).exits(1).says("there is no ConfigMap descheduler in namespace kube-system");

    let policy = source("examples/rebalance/policy.yaml");
    lab.store([map(policy.replace("thresholds", "threshold"))]);
    run(&lab, flag).exits(2).says("args.threshold: there is no such field; did you mean thresholds?");
    let mended = run(&lab, &format!("{flag} --with {}", lab.scratch.write("mended.json", map(policy.clone())))).ok();
    assert!(mended.decision("web-1")["outcome"] == "Act" && lab.proxy.saw_only_reads());

    lab.store([
        map(policy + "metricsProviders: [{source: Prometheus, prometheus: {url: 'http://me:hunter2@unused'}}]"),
    ]);
    let live = run(&lab, &format!("{flag} --dry-run --save-snapshot {snapshot}")).ok();
    let from_file = run(&lab, "--dry-run --policy examples/rebalance/policy.yaml").ok().json();
    assert_eq!(
        live.json(),
        from_file.with(json!({"provenance": {"flags": ["--policy-configmap=kube-system/descheduler"]}}))
    );
    assert_eq!(sched(&format!("rebalance {flag} -f {snapshot} -o json")).ok().out, live.out);
    assert!(!lab.scratch.read("snapshot.json").contains("hunter2"));
}

#[test]
fn a_snapshot_serves_other_policies_as_far_as_it_holds_what_they_need() {
    let (scratch, rebalance) = (Scratch::new(), |flags: String| sched(&format!("rebalance {flags}")));
    let snapshot = scratch.path("snapshot.json");
    rebalance(format!("{FILES} --unguarded --save-snapshot {snapshot}")).ok();
    let replayed = rebalance(format!("-f {snapshot} --unguarded --policy examples/rebalance/policy.yaml")).ok();
    assert_eq!(replayed.shows("LowNodeUtilization").err, "");
    rebalance(format!("-f {snapshot}")).exits(1).says("does not hold").says("--unguarded");
    let evictor = json!({"name": "DefaultEvictor", "args": {"namespaceLabelSelector": {"matchLabels": {"a": "b"}}}});
    let mut policy = restarting(json!({}));
    policy["profiles"][0]["pluginConfig"].as_array_mut().unwrap().push(evictor);
    rebalance(format!("-f {snapshot} --unguarded --policy {}", scratch.write("policy.json", policy)))
        .exits(1)
        .says("does not hold namespaces");
}

#[test]
fn metrics_come_from_their_api_and_only_their_plugin_rests_while_it_is_away() {
    let lab = Example::of("rebalance").lab();
    let policy = source("examples/rebalance/policy.yaml")
        .replace("      thresholds", "      metricsUtilization: {source: KubernetesMetrics}\n      thresholds");
    let flags = format!(
        "--dry-run --unguarded --policy {}",
        lab.scratch.write("policy.yaml", policy + "metricsCollector: {enabled: yes}")
    );
    run(&lab, &flags).ok().says("is metrics-server installed");
    lab.proxy.on(|seen| seen.path.contains("metrics.k8s.io").then(|| Fault::status(503)));
    run(&lab, &flags).ok().says("LowNodeUtilization does nothing");

    let using = |cpu: &str| json!({"usage": {"cpu": cpu, "memory": "1Gi"}});
    let nodes = [("node-1", "1"), ("node-2", "3"), ("node-3", "1"), ("node-4", "12345678n")]
        .map(|(name, cpu)| using(cpu).with(json!({"metadata": {"name": name}})));
    let pods = [json!({"metadata": {"name": "api-2", "namespace": "shop"}, "containers": [using("1")]})];
    lab.proxy.on(move |seen| {
        let list = seen.path.strip_prefix("/apis/metrics.k8s.io/v1beta1/")?;
        Some(Fault::Reply(200, json!({"items": if list.starts_with("nodes") { &nodes[..] } else { &pods[..] }})))
    });
    assert_eq!(run(&lab, &flags).ok().decision("api-2")["facts"]["cause"], "cpu 75% > 60%");
}

#[test]
fn a_policy_reads_the_same_however_it_was_saved() {
    let (scratch, policy) = (Scratch::new(), source("examples/rebalance/policy.yaml"));
    let line = |file: &str| format!("rebalance {FILES} --policy {file}");
    let expected = sched(&line("examples/rebalance/policy.yaml")).ok().out;
    let as_json = serde_yaml::from_str::<Value>(&policy).unwrap();
    let utf_16 = Vec::from_iter(format!("\u{feff}{policy}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [
        format!("\u{feff}{}", policy.replace('\n', "\r\n")).into_bytes(),
        format!("{as_json:#}").replace("  ", "\t").into_bytes(),
        utf_16,
    ] {
        assert_eq!(Ran::fed(&mut command(BINARY, &line("-")), bytes).ok().out, expected);
    }
    let printed = scratch.write("built-in.yaml", sched("rebalance --print-policy").ok().out);
    assert_eq!(sched(&line(&printed)).ok().out, sched(&format!("rebalance {FILES}")).ok().out);
    sched(&line("missing.yaml")).exits(2).says("--policy missing.yaml");
    sched("rebalance -f - --policy -").exits(2).says("only once");
    sched(&format!("rebalance {FILES} --unguarded --max-unavailable 1")).ok().says("no effect with --unguarded");
}

#[test]
fn deschedule_without_karmada_offers_a_command_line_that_works() {
    let lab = Example::of("rebalance").lab();
    let core = json!({"groups": [{"name": "apps", "versions": []}]});
    lab.proxy.on(move |seen| match seen.path.as_str() {
        "/apis" => Some(Fault::Reply(200, core.clone())),
        path => path.contains("karmada").then(|| Fault::status(404)),
    });
    let ran = sched(&format!("deschedule -n shop --kubeconfig {}", lab.kubeconfig)).exits(1).says("is not installed");
    let offered = ran.err.split_once("type: kubectl sched ").unwrap().1;
    assert!(offered.starts_with("rebalance --dry-run -n shop"), "{offered}");
    sched(offered).ok().shows("2 to change");
    assert!(lab.proxy.saw_only_reads());
}
