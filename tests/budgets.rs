//! A budget from a manifest gets the status that Kubernetes' own controller computes.

use crate::support::*;

fn budget(name: &str, goal: Value) -> Value {
    let spec = json!({"selector": {"matchLabels": {"app": "web"}}}).with(goal);
    json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": name, "namespace": "shop"}, "spec": spec})
}

/// Five pods on one node, four of them ready, of a ReplicaSet that wants six.
fn crowd() -> Vec<Value> {
    let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "web", "controller": true});
    let pod = |number: usize| {
        json!({
            "apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": format!("web-{number}"), "namespace": "shop", "labels": {"app": "web"}, "ownerReferences": [owner]},
            "spec": {"nodeName": "a", "containers": [{"name": "app", "image": "app"}]},
            "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": if number < 4 { "True" } else { "False" }}]},
        })
    };
    let set = json!({
        "apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": {"name": "web", "namespace": "shop", "uid": "web"},
        "spec": {"replicas": 6, "selector": {"matchLabels": {"app": "web"}}},
    });
    (0..5).map(pod).chain([set]).collect()
}

fn evictions(ran: Ran) -> usize {
    ran.ok().actions().len()
}

#[test]
fn the_status_is_the_real_controllers() {
    let lab = Lab::new();
    lab.store(crowd());
    let goals = ["minAvailable", "maxUnavailable"].map(|goal| {
        [json!(0), json!(1), json!(3), json!(9), json!("34%"), json!("100%")].map(|size| json!({goal: size}))
    });
    let budgets =
        Vec::from_iter(goals.into_iter().flatten().enumerate().map(|(index, goal)| budget(&format!("b{index}"), goal)));
    lab.apply(&json!({"apiVersion": "v1", "kind": "List", "items": budgets}).to_string());
    let _controller = Controllers::only(&lab, "disruption-controller");
    let is_judged = |budget: &Value| budget["status"]["observedGeneration"] == 1;
    eventually("the budgets to get a status", || lab.list("PodDisruptionBudget").iter().all(is_judged));

    let (file, snapshot) =
        (lab.scratch.write("all.json", json!([crowd(), budgets].concat())), lab.scratch.path("snapshot"));
    sched(&format!("spread --by-owner -f {file} --save-snapshot {snapshot}")).ok();
    let saved: Value = serde_json::from_str(&lab.scratch.read("snapshot")).unwrap();
    let figures = |budgets: &[Value]| {
        let of = |budget: &Value| {
            ["disruptionsAllowed", "currentHealthy", "desiredHealthy"]
                .map(|field| budget["status"][field].as_i64().unwrap_or(0))
        };
        Vec::from_iter(
            budgets.iter().filter(|it| it["spec"]["selector"].is_object() && it["kind"] != "ReplicaSet").map(of),
        )
    };
    let real = figures(&lab.list("PodDisruptionBudget"));
    assert_eq!((figures(saved["items"].as_array().unwrap()), real.len()), (real, 12));
}

#[test]
fn only_a_manifest_without_status_gets_one() {
    let lab = Lab::new();
    let (pods, snapshot) = (lab.scratch.write("pods.json", json!(crowd())), lab.scratch.path("snapshot"));
    let with = |flags: &str, budget: Value| {
        format!("spread --by-owner -A -o json {flags} {}", lab.scratch.write("budget.json", budget))
    };
    let (two, from_files) = (budget("web", json!({"minAvailable": 2})), format!("-f {pods} -f"));
    assert_eq!(evictions(sched(&with(&format!("--save-snapshot {snapshot} {from_files}"), two.clone()))), 2);
    assert_eq!(evictions(sched(&format!("spread --by-owner -o json -f {snapshot}"))), 2);
    assert_eq!(evictions(sched(&with(&format!("-f {pods} --with"), two.clone()))), 2);
    for spent in [
        two.clone().with(json!({"status": {}})),
        budget("web", json!({})),
        budget("web", json!({"minAvailable": "few"})),
    ] {
        assert_eq!(evictions(sched(&with(&from_files, spent))), 0);
    }
    let strict = lab.scratch.write("strict.json", budget("web", json!({"maxUnavailable": 2})));
    for grouping in ["--by-owner", "-l app=web"] {
        assert_eq!(evictions(sched(&format!("spread {grouping} -o json -f {pods} -f {strict}"))), 0);
    }
    // Without the ReplicaSet, its five live pods are what is expected.
    let bare = lab.scratch.write("bare.json", json!(crowd()[..5]));
    assert_eq!(evictions(sched(&with(&format!("-f {bare} -f"), budget("web", json!({"maxUnavailable": 2}))))), 1);

    lab.store(crowd().into_iter().chain([budget("web", json!({"maxUnavailable": 9}))]));
    assert_eq!(evictions(lab.sched("spread --by-owner -A -o json --ignore-room --dry-run")), 0);
    assert_eq!(evictions(lab.sched(&with("--ignore-room --with", two))), 2);
}
