//! Each question is first rehearsed, then really done beside kube-scheduler and the controllers.
//! The scheduler breaks ties at random, so these clusters have none that could change an outcome.

use crate::support::api::path_of;
use crate::support::stage::*;
use crate::support::*;

/// Where the decisions leave their pods. One that a budget blocks stays where it is.
fn rehearsed(ran: &Ran) -> Vec<String> {
    let place = |decision: &Value| {
        let key = if decision["reason"] == "DisruptionBudget" { "from" } else { "node" };
        landing(&decision["subject"], &decision["facts"][key])
    };
    sorted(ran.decisions().iter().map(place))
}

fn assert_no_ties(ran: &Ran) {
    let is_tied = |decision: &Value| decision["facts"]["best"].as_array().is_some_and(|best| best.len() > 1);
    assert!(!ran.decisions().iter().any(is_tied), "{}", ran.out);
}

/// Waits until the scheduler refuses a pod of `app` with these objections, each from as many nodes.
fn assert_refused_for(lab: &Lab, app: &str, objections: &Value) {
    // Some releases name the taint where others say "taint(s)".
    let part = |(text, nodes): (&String, &Value)| format!(" {nodes} {}", text.trim_end_matches("(s)"));
    let parts = Vec::from_iter(objections.as_object().unwrap().iter().map(part));
    assert!(!parts.is_empty());
    eventually(&format!("the scheduler to refuse {app} for {objections}"), || {
        let pods = live_pods(lab);
        let mut messages = pods.iter().filter(|pod| pod["metadata"]["labels"]["app"] == app).filter_map(refusal);
        messages.any(|message| parts.iter().all(|part| message.contains(part)))
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn a_drain_moves_strands_and_blocks_as_rehearsed() {
    let lab = Lab::new();
    add_node(&lab, "old", "16", json!({}));
    lab.create(&deployment("api", 2, "1", json!({})));
    lab.create(&deployment("report", 3, "4", json!({})));
    let budget = json!({"maxUnavailable": 1, "selector": {"matchLabels": {"app": "report"}}});
    lab.create(
        &json!({"kind": "PodDisruptionBudget", "metadata": {"name": "report", "namespace": "default"}, "spec": budget}),
    );
    let _controllers = Controllers::start(&lab);
    let settle_with_budget = || {
        let landings = settle(&lab, 5);
        let healthy = landings.iter().filter(|it| it.starts_with("report") && !it.ends_with(NOWHERE)).count();
        eventually("the budget's status", || {
            let status = &lab.get("PodDisruptionBudget", "default/report")["status"];
            status["currentHealthy"] == healthy && status["disruptionsAllowed"] == healthy - 2
        });
        landings
    };
    settle_with_budget();
    add_node(&lab, "big", "7", json!({}));
    add_node(&lab, "small", "3", json!({}));

    let ran = lab.sched("place --drain old --exit-code -o json").exits(3);
    assert_no_ties(&ran);

    lab.patch("Node", "old", json!({"spec": {"unschedulable": true}}));
    let_the_scheduler_catch_up(&lab);
    let mut landings = Vec::new();
    for decision in ran.decisions() {
        let name = decision["subject"]["name"].as_str().unwrap();
        let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}});
        let (status, reply) = lab.call("POST", &format!("/api/v1/namespaces/default/pods/{name}/eviction"), &eviction);
        assert_eq!(status, if decision["reason"] == "DisruptionBudget" { 429 } else { 201 }, "{decision} {reply}");
        if status == 201 {
            lab.delete("Pod", &format!("default/{name}"));
        }
        landings = settle_with_budget();
    }
    assert_eq!(landings, rehearsed(&ran));
    assert_eq!(landings, ["api on big", "api on small", "report on big", "report on nowhere", "report on old"]);
    assert_refused_for(&lab, "report", &ran.decisions()[3]["facts"]["objections"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn a_lost_zone_strands_as_rehearsed() {
    let lab = Lab::new();
    let in_zone = |zone: &str| json!({"metadata": {"labels": {ZONE: zone}}});
    add_node(&lab, "east1", "10", in_zone("east"));
    lab.create(&deployment("cache", 3, "3", json!({})));
    let _controllers = Controllers::start(&lab);
    settle(&lab, 3);
    add_node(&lab, "west1", "4", in_zone("west"));
    add_node(&lab, "west2", "4", in_zone("west"));
    let_the_scheduler_catch_up(&lab);
    let even = json!({"topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": "web"}}});
    lab.create(&deployment("web", 2, "100m", json!({"topologySpreadConstraints": [even]})));
    settle(&lab, 5);

    let facts = lab.sched(&format!("place --lose-each {ZONE} -o json")).ok().decision("east")["facts"].clone();
    assert_eq!([&facts["nodes"], &facts["pods"], &facts["stranded"]], [1, 4, 2]);

    let taints =
        ["NoSchedule", "NoExecute"].map(|effect| json!({"key": "node.kubernetes.io/unreachable", "effect": effect}));
    lab.patch("Node", "east1", json!({"spec": {"taints": taints}}));
    let_the_scheduler_catch_up(&lab);
    for pod in live_pods(&lab).iter().filter(|pod| pod["spec"]["nodeName"] == "east1") {
        // With its grace period, and no kubelet to end it, it stays terminating.
        lab.expect("DELETE", &kinds::named("Pod").url(&path_of(pod)), &Value::Null);
    }
    let landings = settle(&lab, 5);
    assert_eq!(landings[..4], ["cache on nowhere", "cache on west1", "cache on west2", "web on nowhere"]);
    assert!(landings[4].starts_with("web on west"), "{landings:?}");
    assert_eq!(facts["workloads"].as_array().unwrap().len(), 2);
    for workload in facts["workloads"].as_array().unwrap() {
        let app = workload["name"].as_str().unwrap();
        assert_eq!(workload["stranded"], landings.iter().filter(|it| **it == format!("{app} on {NOWHERE}")).count());
        assert_refused_for(&lab, app, &workload["objections"]);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn as_many_more_replicas_fit_as_were_counted_and_not_one_more() {
    let lab = Lab::new();
    add_node(&lab, "slow", "3", json!({}));
    lab.create(&deployment("web", 1, "900m", json!({})));
    let _controllers = Controllers::start(&lab);
    let before = settle(&lab, 1);
    add_node(&lab, "forgetful", "8", json!({"status": {"allocatable": {"memory": "3500Mi"}}}));
    add_node(&lab, "narrow", "8", json!({"status": {"allocatable": {"pods": "1"}}}));
    add_node(&lab, "tainted", "8", json!({"spec": {"taints": [{"key": "gpu", "effect": "NoSchedule"}]}}));
    let_the_scheduler_catch_up(&lab);

    let facts = lab.sched("capacity deploy/web -o json").ok().decision("web")["facts"].clone();
    assert_eq!(facts["copies"], 6);
    let copies =
        |node: &Value| vec![landing(&json!({"name": "web"}), &node["name"]); node["copies"].as_u64().unwrap() as usize];
    let counted = facts["nodes"].as_array().unwrap().iter().flat_map(copies);

    lab.patch("Deployment", "default/web", json!({"spec": {"replicas": 8}}));
    assert_eq!(settle(&lab, 8), sorted(counted.chain(before).chain([format!("web on {NOWHERE}")])));
    assert_refused_for(&lab, "web", &facts["objections"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn new_workloads_land_as_rehearsed() {
    let lab = Lab::new();
    add_node(&lab, "big", "16", json!({}));
    add_node(&lab, "medium", "6", json!({}));
    add_node(&lab, "shy", "32", json!({"spec": {"taints": [{"key": "spot", "effect": "PreferNoSchedule"}]}}));
    let _controllers = Controllers::start(&lab);
    let rehearse =
        |manifest: &Value| lab.sched(&format!("place --with {} -o json", lab.scratch.write("new.json", manifest))).ok();

    // Every node has room for these, so the scores decide.
    let web = deployment("web", 5, "1", json!({}));
    let scored = rehearse(&web);
    assert_no_ties(&scored);
    assert_eq!(rehearsed(&scored), ["web on big", "web on big", "web on big", "web on medium", "web on medium"]);
    lab.create(&web);
    assert_eq!(settle(&lab, 5), rehearsed(&scored));

    let apart = json!({"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "db"}}});
    let affinity = json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [apart]}});
    let db = deployment("db", 3, "5", json!({"affinity": affinity}));
    let filtered = rehearse(&db);
    assert_eq!(rehearsed(&filtered), ["db on big", "db on nowhere", "db on shy"]);
    lab.create(&db);
    assert_eq!(settle(&lab, 8), [rehearsed(&filtered), rehearsed(&scored)].concat());
    assert_refused_for(&lab, "db", &filtered.decision("db-new-2")["facts"]["objections"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "kube-scheduler and kube-controller-manager are built for Linux only")]
fn explain_quotes_the_scheduler_only_once_its_message_is_out_of_date() {
    let lab = Lab::new();
    add_node(&lab, "small", "1", json!({"status": {"allocatable": {"memory": "512Mi"}}}));
    add_node(&lab, "cordoned", "8", json!({"spec": {"unschedulable": true}}));
    add_node(&lab, "tainted", "8", json!({"spec": {"taints": [{"key": "gpu", "effect": "NoSchedule"}]}}));
    lab.create(&deployment("web", 1, "2", json!({})));
    let controllers = Controllers::start(&lab);
    assert_eq!(settle(&lab, 1), ["web on nowhere"]);
    drop(controllers);
    let pod = live_pods(&lab).remove(0);
    let message = refusal(&pod).unwrap();
    let explain = || lab.sched(&format!("explain pod/{}", pod["metadata"]["name"].as_str().unwrap())).ok();

    let agreeing = explain().shows("Unschedulable").shows("Insufficient cpu");
    assert!(!agreeing.out.contains("differs") && !agreeing.out.contains(message), "{}", agreeing.out);

    add_node(&lab, "tiny", "500m", json!({}));
    explain().shows("Unschedulable").shows("differs").shows(message).shows("2 Insufficient cpu");
    lab.patch("Node", "cordoned", json!({"spec": {"unschedulable": false}}));
    explain().shows("Fits").shows("differs").shows(message);
}
