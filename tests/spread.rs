//! `spread` against a real server.

use crate::support::*;

const OLDEST: &str = "shop/web-5c8d-h2vqx";

fn run(lab: &Lab, more: &str) -> Ran {
    lab.sched(&Example::of("spread").line(more))
}

fn is_going(lab: &Lab, pod: &str) -> bool {
    lab.get("Pod", pod)["metadata"]["deletionTimestamp"].is_string()
}

fn node(name: &str) -> Value {
    let status = json!({"allocatable": {"cpu": "4"}, "conditions": [{"type": "Ready", "status": "True"}]});
    json!({"kind": "Node", "metadata": {"name": name, "labels": {"host": name}}, "status": status})
}

/// A ready pod of the ReplicaSet that its name begins with. Its replacement can only go to `wanted`.
fn pod(name: &str, node: &str, wanted: &str, cpu: &str) -> Value {
    let set = &name[..3];
    let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": set, "uid": set, "controller": true});
    let container = json!({"name": "app", "image": "app", "resources": {"requests": {"cpu": cpu}}});
    json!({"kind": "Pod", "metadata": {"name": name, "namespace": "shop", "ownerReferences": [owner]},
        "spec": {"nodeName": node, "nodeSelector": {"host": wanted}, "containers": [container]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}})
}

#[test]
fn evicts_by_uid_and_records_why() {
    let lab = Example::of("spread").lab();
    assert_eq!(run(&lab, "").ok().results(), ["Applied"]);
    let eviction = &lab.proxy.actions()[0];
    assert!(eviction.path.ends_with("/eviction") && is_going(&lab, OLDEST));
    assert_eq!(eviction.json()["deleteOptions"]["preconditions"]["uid"], lab.get("Pod", OLDEST)["metadata"]["uid"]);
    assert_eq!(lab.events(), ["Warning MalscheduledPod Pod/web-5c8d-h2vqx"]);
    let message = lab.list("Event")[0]["message"].to_string();
    assert!(message.contains("node-1") && message.contains("web-5c8d-r4mbw"), "{message}");
}

#[test]
fn a_budgets_refusal_is_not_retried_and_degrades_the_operator() {
    let lab = Lab::new();
    let spent = json!({"kind": "PodDisruptionBudget", "metadata": {"name": "late", "namespace": "shop"}, "spec": {"selector": {}}});
    for with_first_budget in [false, true] {
        Example::of("spread").load(&lab);
        lab.delete("Pod", "shop/web-5c8d-k7tzn");
        if !with_first_budget {
            lab.delete("PodDisruptionBudget", "shop/web");
        }
        let healthy = json!([{"type": "Available", "status": "True", "extra": 1}, {"type": "OnePodPerNodeControllerDegraded", "status": "False", "reason": "AsExpected"}]);
        lab.store([json!({"kind": "Console", "metadata": {"name": "cluster"}, "spec": {"managementState": "Managed"}, "status": {"conditions": healthy}})]);
        let (api, spent) = (lab.clone(), spent.clone());
        lab.proxy.once(proxy::Seen::is_action, move |_| {
            api.create(&spent);
            api.patch("PodDisruptionBudget", "shop/late", json!({"status": {"observedGeneration": 1}}));
            // The operator changes too, so its condition is planned a second time.
            api.patch("Console", "cluster", json!({"metadata": {"labels": {"touched": "yes"}}}));
            None
        });
        assert_eq!(run(&lab, "--operator console/cluster").ok().says("refused").results(), ["Refused", "Applied"]);
        assert_eq!(lab.proxy.actions().iter().filter(|seen| seen.path.ends_with("/eviction")).count(), 1);
        let conditions = &lab.get("Console", "cluster")["status"]["conditions"];
        assert_eq!(
            (&conditions[0]["extra"], &conditions[1]["message"]),
            (&json!(1), &json!(format!("cannot evict {OLDEST}")))
        );
        assert!(!is_going(&lab, OLDEST) && lab.events().is_empty());
    }
}

#[test]
fn an_eviction_into_the_room_of_another_is_sent_only_once_that_is_made() {
    let lab = Lab::new();
    for (fault, exit, results, reason) in [
        (None, 0, ["Applied", "Applied"], "Duplicate"),
        (Some(Fault::status(409)), 0, ["Applied", "Applied"], "Duplicate"),
        (Some(Fault::status(403)), 1, ["Failed", "Stale"], "NoRoom"),
    ] {
        lab.empty();
        lab.store(["a", "b", "c"].map(node));
        lab.store([
            pod("api-1", "a", "c", "2"),
            pod("api-2", "a", "a", "2"),
            pod("web-1", "b", "a", "2"),
            pod("web-2", "b", "b", "2"),
        ]);
        lab.proxy.once(|seen| seen.path.ends_with("/api-1/eviction"), move |_| fault);
        let ran = lab.sched("spread --by-owner -n shop --fit -o json").exits(exit);
        assert_eq!(
            (ran.results(), &ran.decision("web-1")["reason"]),
            (results.map(String::from).to_vec(), &json!(reason))
        );
        let is_last = lab.proxy.actions().iter().position(|seen| seen.path.contains("/web-1/"))
            == Some(lab.proxy.actions().len() - 1);
        assert_eq!([is_going(&lab, "shop/web-1"), is_last], [reason == "Duplicate"; 2]);
    }
}

#[test]
fn predicted_evictions_are_sent_in_the_plans_order_although_one_is_slow() {
    let lab = Lab::new();
    lab.store(["a", "b"].map(node));
    lab.store(["api-1", "api-2", "web-1", "web-2"].map(|name| pod(name, "a", "b", "1")));
    let api = lab.clone();
    lab.proxy.once(
        |seen| seen.path.ends_with("/api-1/eviction"),
        move |_| {
            std::thread::sleep(std::time::Duration::from_millis(300));
            api.get("Pod", "shop/web-1")["metadata"]["deletionTimestamp"].is_string().then(|| Fault::status(403))
        },
    );
    assert_eq!(lab.sched("spread --by-owner -n shop --fit -o json").ok().results(), ["Applied", "Applied"]);
}

#[test]
fn a_pod_that_took_the_name_is_spared() {
    let lab = Example::of("spread").lab();
    let api = lab.clone();
    lab.proxy.once(proxy::Seen::is_action, move |_| {
        let old = api.get("Pod", OLDEST);
        api.delete("Pod", OLDEST);
        api.create(&old.with(json!({"metadata": {"uid": null, "resourceVersion": null}})));
        None
    });
    assert_eq!(run(&lab, "").ok().results(), ["Stale"]);
    assert!(!is_going(&lab, OLDEST));
}

#[test]
fn a_webhooks_denial_is_sent_once_keeps_its_place_and_starts_the_cooldown() {
    let lab = Lab::new();
    for code in [429, 500, 403, 409] {
        Example::of("spread").load(&lab);
        lab.delete("PodDisruptionBudget", "shop/web");
        let _webhook = webhook::DenyingWebhook::start(&lab, code);
        let ran = run(&lab, "--ignore-room --max-changes 1").ok().says("it is being migrated");
        assert_eq!((ran.results(), lab.proxy.actions().len()), (vec!["Refused".to_owned()], 1), "{code}");
        assert_eq!(lab.events(), ["Warning MalscheduledPod Pod/web-5c8d-h2vqx"]);
        assert_eq!(run(&lab, "--dry-run --cooldown 5m").ok().decision("web-5c8d-k7tzn")["reason"], "Cooldown");
        assert_eq!(run(&lab, "-l app=web").ok().results(), ["Refused", "NotTried"]);
    }
}

#[test]
fn an_eviction_that_meets_a_conflict_is_decided_again_before_the_operator_hears_of_it() {
    let lab = Lab::new();
    let protection = json!({"metadata": {"annotations": {"kubectl-sched/evict": "false"}}});
    for (patch, reason, result) in [(json!({}), "Duplicate", "Applied"), (protection, "Protected", "Stale")] {
        Example::of("spread").load(&lab);
        lab.delete("Pod", "shop/web-5c8d-k7tzn");
        lab.store([
            json!({"kind": "Console", "metadata": {"name": "cluster"}, "spec": {"managementState": "Managed"}}),
        ]);
        let api = lab.clone();
        lab.proxy.once(proxy::Seen::is_action, move |_| {
            api.patch("Pod", OLDEST, patch);
            Some(Fault::status(409))
        });
        let ran = run(&lab, "--operator console/cluster").ok();
        assert_eq!(ran.decision("web-5c8d-h2vqx")["reason"], reason);
        assert_eq!(ran.results(), [result, "Applied"]);
        assert!(lab.proxy.actions().iter().all(|seen| !seen.body.contains("SyncError")));
        assert_eq!(is_going(&lab, OLDEST), result == "Applied");
    }
}

#[test]
fn what_is_missing_is_said() {
    let lab = Example::of("spread").lab();
    lab.sched("spread deploy/nothing -n shop").exits(1).says("deployment nothing not found in namespace shop");
    run(&lab, "--operator widgets/cluster").exits(1).says("does not serve widgets.operator.openshift.io");
    assert_eq!(run(&lab, "--operator consoles/cluster").ok().decision("cluster")["reason"], "OperatorNotFound");
    lab.proxy.on(|seen| seen.path.starts_with("/api/v1/nodes").then(|| Fault::status(403)));
    run(&lab, "").exits(1).says("--ignore-room");
    assert!(lab.proxy.saw_only_reads());
}

#[test]
fn a_cooldown_is_remembered_in_the_cluster() {
    let lab = Example::of("spread").lab();
    lab.delete("PodDisruptionBudget", "shop/web");
    run(&lab, "--max-changes 1").ok();
    let at = |time| {
        run(&lab, &format!("--dry-run --cooldown 30m --now 2025-03-10T{time}Z")).ok().decision("web-5c8d-k7tzn")["reason"].clone()
    };
    assert_eq!([at("09:29:59"), at("09:30:00")], ["Cooldown", "Duplicate"]);
}

#[test]
fn a_deployment_with_min_ready_seconds_is_not_sifted_out() {
    let lab = Example::of("spread").lab();
    let by_owner = || lab.sched(&format!("spread --by-owner -A --dry-run -o json --now {}", examples::NOW)).ok().out;
    assert!(by_owner().contains("web-5c8d-h2vqx"));
    let web = Example::of("spread").objects().into_iter().find(|object| object["kind"] == "Deployment").unwrap();
    lab.store([web.with(json!({"spec": {"minReadySeconds": 86_400}}))]);
    assert!(!by_owner().contains("web-5c8d-h2vqx"));
}
