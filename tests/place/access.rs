//! What accounts with few permissions get.

use super::*;

/// A ServiceAccount that may only list these core resources, in one namespace or in all. Returns its kubeconfig.
fn account(lab: &Lab, name: &str, namespace: Option<&str>, resources: &[&str]) -> String {
    lab.create(&json!({"kind": "ServiceAccount", "metadata": {"name": name, "namespace": "ml"}}));
    let kind = if namespace.is_some() { "Role" } else { "ClusterRole" };
    let head = json!({"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": format!("kube-system:{name}"), "namespace": namespace}});
    let role = json!({"kind": kind, "rules": [{"apiGroups": [""], "resources": resources, "verbs": ["list"]}]});
    let binding = json!({
        "kind": format!("{kind}Binding"),
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": head["metadata"]["name"]},
        "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": "ml"}],
    });
    lab.apply(&format!("{}\n{}", role.with(head.clone()), binding.with(head)));
    let token = lab.token_of(&format!("ml/{name}"));
    eventually("the role to take effect", || lab.as_token(&token).find("Pod", "ml/").is_some());
    lab.kubeconfig_for(&token)
}

/// Takes the other passes' systems out of discovery. Their lists stay forbidden, as they are on a server that lacks
/// them, because it authorizes a request before it routes it.
fn play_plain_kubernetes(lab: &Lab) {
    let is_added = |text: &str| {
        kinds::STAND_INS
            .iter()
            .chain(kinds::STANDALONE)
            .any(|kind| text.contains(kind.api_version.split('/').next().unwrap()))
    };
    let mut groups = lab.expect("GET", "/apis", &Value::Null);
    groups["groups"].as_array_mut().unwrap().retain(|group| !is_added(group["name"].as_str().unwrap()));
    lab.proxy.on(move |seen| match seen.path.as_str() {
        "/apis" => Some(Fault::Reply(200, groups.clone())),
        path => (is_added(path) && path.matches('/').count() <= 3).then(|| Fault::status(404)),
    });
}

#[test]
fn the_printed_role_only_lists_and_suffices_for_every_question() {
    let (lab, manifests) = (lab(), sched("manifests place --rbac-only").ok().out);
    let printed = objects_in(&manifests);
    assert_eq!(
        Vec::from_iter(printed.iter().map(|it| &it["kind"])),
        ["ServiceAccount", "ClusterRole", "ClusterRoleBinding"]
    );
    assert!(printed[1]["rules"].as_array().unwrap().iter().all(|rule| rule["verbs"] == json!(["list"])));
    assert!(!manifests.contains("secrets") && !manifests.contains("configmaps") && !manifests.contains('*'));

    lab.apply(&manifests);
    let kubeconfig = lab.kubeconfig_for(&lab.token_of("kube-system/kubectl-sched-place"));
    let run = |line: &str| sched(&format!("{line} --kubeconfig {kubeconfig}"));
    eventually("the role to take effect", || run("check place -A").code == 0);
    run("check capacity -A").ok();
    play_plain_kubernetes(&lab);
    let saving = format!("place -A -o json --save-snapshot {}", lab.scratch.path("snapshot.json"));
    for line in questions(&lab.scratch).into_iter().chain([saving]) {
        let ran = run(&line).ok();
        assert_eq!(ran.err, "", "{line}");
        assert_eq!(answer(&ran), answer(&lab.sched(&line)), "{line}");
    }
}

#[test]
fn check_names_what_place_may_not_list() {
    let lab = Lab::new();
    lab.sched("check place").ok().shows("yes");
    let guest = lab.kubeconfig_for(server::GUEST_TOKEN);
    sched(&format!("check place -n shop --kubeconfig {guest}")).exits(1).shows("list nodes").shows("list pods");
}

#[test]
fn pods_and_nodes_alone_give_an_answer_that_says_what_it_lacks() {
    let lab = lab();
    let spec = json!({"containers": [{"name": "app", "image": "app", "resources": {"requests": {"cpu": "3"}}}]});
    lab.create(&json!({"kind": "Pod", "metadata": {"name": "plain", "namespace": "ml"}, "spec": spec}));
    let kubeconfig = account(&lab, "pods-and-nodes", None, &["pods", "nodes"]);
    let run = |line: &str| sched(&format!("{line} --kubeconfig {kubeconfig}"));

    let ran = run("place -A -o json").ok().says("persistentvolumeclaims").says("services").says("--rbac-only");
    assert_eq!(ran.err.lines().count(), 1, "{}", ran.err);
    assert_eq!(verdicts(&ran), ["train-7 NotModelled", "plain Fits"]);
    assert_eq!(ran.decision("plain")["facts"]["node"], "node-4");
    assert!(ran.decision("train-7")["message"].to_string().contains("persistentvolumeclaims"));
    assert_eq!(run("capacity -o json").ok().decision("gpu-1")["facts"]["free"]["nvidia.com/gpu"], "2");

    // Without the budgets, "it can be drained" would be a guess.
    assert_eq!(run("place --drain node-3").exits(1).says("poddisruptionbudgets").out, "");
}

#[test]
fn an_account_of_one_namespace_is_told_what_is_missing_and_what_the_scheduler_said() {
    let lab = lab();
    let message = "0/5 nodes are available: 5 Insufficient memory.";
    let condition = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message});
    lab.patch("Pod", "ml/train-7", json!({"status": {"conditions": [condition]}}));
    let kubeconfig = account(&lab, "one-namespace", Some("ml"), &["pods"]);
    let run = |line: &str| sched(&format!("{line} -n ml --kubeconfig {kubeconfig}"));

    run("explain pod/train-7").ok().shows("NotModelled").shows(message).says("nodes").says("pods outside ml");
    run("place").exits(1).says("forbidden");
}

#[test]
fn what_a_snapshot_was_forbidden_is_never_taken_for_empty() {
    let lab = lab();
    let (kubeconfig, file) = (account(&lab, "saver", None, &["pods", "nodes"]), lab.scratch.path("snapshot.json"));
    sched(&format!("place -A --save-snapshot {file} --kubeconfig {kubeconfig}"))
        .ok()
        .says("lacks poddisruptionbudgets");
    for line in ["place --drain node-1", "spread -l app=web"] {
        sched(&format!("{line} -f {file}")).exits(1).says("forbidden");
    }
    let replayed = sched(&format!("explain pod/train-7 -n ml -f {file}")).ok().shows("NotModelled");
    assert!(!replayed.err.contains("older than"), "{}", replayed.err);
}

#[test]
fn explain_fails_where_it_cannot_even_find_the_object() {
    let lab = lab();
    let kubeconfig = lab.kubeconfig_for(server::GUEST_TOKEN);
    for object in ["pod/train-7", "job/train"] {
        assert_eq!(
            sched(&format!("explain {object} -n ml --kubeconfig {kubeconfig}")).exits(1).says("forbidden").out,
            ""
        );
    }
}
