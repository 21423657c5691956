//! Without AAQ: the printed manifests, what a tenant can see, and `check`.

use super::*;
use crate::support::api::objects_in;
use crate::support::controllers::Controllers;

/// New pods in this namespace are gated.
pub fn installed_for(namespace: &str) -> Lab {
    let lab = Lab::new();
    lab.store([labelled(namespace)]);
    lab.apply(&sched("manifests gate --standalone --kubernetes-version 1.34").ok().out);
    let url = format!("/api/v1/namespaces/{namespace}/pods?dryRun=All");
    eventually("the policy to take effect", || is_gated(&lab.expect("POST", &url, &pod(namespace, "probe"))));
    lab
}

fn labelled(name: &str) -> Value {
    let labels = json!({"kubectl-sched/gate": "enabled"});
    json!({"kind": "Namespace", "metadata": {"name": name, "labels": labels}, "status": {"phase": "Active"}})
}

#[test]
fn queues_pods_with_the_standalone_manifests_alone() {
    let lab = installed_for("batch");
    // The pass runs in the very namespace that it gates.
    let manifests = sched("manifests gate --scope namespace --namespace batch").ok().out;
    lab.apply(&manifests);
    let is_gated_on_creation =
        |pod: Value| is_gated(&lab.expect("POST", "/api/v1/namespaces/batch/pods?dryRun=All", &pod));

    let template = objects_in(&manifests).last().unwrap()["spec"]["jobTemplate"]["spec"]["template"].clone();
    let own = template.with(json!({"metadata": {"name": "own"}}));
    eventually("the pass's role", || !is_gated_on_creation(own.clone()));
    Ran::of(&mut lab.kubectl(
        "create rolebinding sly -n batch --clusterrole=kubectl-sched-gate-viewer --serviceaccount=batch:default",
    ))
    .ok();
    eventually("the viewer's role", || {
        Ran::of(&mut lab.kubectl("auth can-i list aaqjqc -n batch --as system:serviceaccount:batch:default")).code == 0
    });
    assert!(
        is_gated_on_creation(own.with(json!({"spec": {"serviceAccountName": "default"}}))),
        "neither the label nor a right that a tenant can grant may exempt a pod"
    );
    assert!(!is_gated_on_creation(pod("batch", "placed").with(json!({"spec": {"nodeName": "n1"}}))));
    assert!(!is_gated(&lab.expect("POST", "/api/v1/namespaces/default/pods?dryRun=All", &pod("default", "elsewhere"))));

    assert_eq!(lab.try_create(&quota("batch", 4).with(json!({"spec": {"hard": {"requests.cpu": "1e99"}}}))).0, 422);
    lab.create(&quota("batch", 4).with(json!({"spec": {"hard": {"requests.memory": "1.5Ti", "limits.cpu": "2500m"}}})));
    (0..10).for_each(|index| drop(lab.create(&pod("batch", &format!("job-{index}")))));
    let account = lab.kubeconfig_for(&lab.token_of("batch/kubectl-sched-gate"));
    let pass = || lab.sched(&format!("gate -n batch --kubeconfig {account}")).ok();
    pass();
    assert_eq!(running(&lab), ["batch/job-0", "batch/job-1", "batch/job-2", "batch/job-3"]);
    for finished in ["batch/job-0", "batch/job-2"] {
        lab.patch("Pod", finished, json!({"status": {"phase": "Succeeded"}}));
    }
    pass();
    assert_eq!(running(&lab), ["batch/job-1", "batch/job-3", "batch/job-4", "batch/job-5"]);
    assert_eq!(lab.get("ApplicationAwareResourceQuota", "batch/cpus")["status"]["used"]["requests.cpu"], "4");
    Ran::of(&mut lab.kubectl("get arq -n batch"))
        .ok()
        .shows("USED")
        .shows(r#""requests.cpu":"4","requests.memory":"0""#);
    assert_eq!(lab.events(), (4..10).map(|index| format!("Warning ExceedsQuota Pod/job-{index}")).collect::<Vec<_>>());

    Ran::of(&mut lab.kubectl("create role tenant -n batch --verb=* --resource=pods")).ok();
    Ran::of(&mut lab.kubectl("create rolebinding tenant -n batch --role=tenant --user=guest")).ok();
    let (tenant, url, lift) = (
        lab.as_token(server::GUEST_TOKEN),
        "/api/v1/namespaces/batch/pods/job-9",
        json!({"spec": {"schedulingGates": null}}),
    );
    eventually("the tenant's role", || {
        tenant.call("PATCH", url, &json!({"metadata": {"labels": {"a": "b"}}})).0 == 200
    });
    assert!(tenant.call("PATCH", url, &lift).1["message"].as_str().unwrap().contains("may lift the gate"));
    lab.expect("PATCH", url, &lift);
}

#[test]
fn the_folder_and_the_binary_give_the_same_objects() {
    let sorted = |ran: Ran| {
        let mut objects = Vec::from_iter(objects_in(&ran.ok().out).iter().map(Value::to_string));
        objects.sort();
        objects
    };
    let printed = sched("manifests gate --standalone").says("--feature-gates=MutatingAdmissionPolicy=true");
    assert_eq!(sorted(Ran::of(&mut Lab::new().kubectl("kustomize manifests/gate-standalone"))), sorted(printed));
    let stable = sched("manifests gate --standalone --kubernetes-version 1.36 -- --gate-name example.com/queue");
    assert_eq!(stable.ok().shows("name: 'example.com/queue'").err, "");
    for wrong in
        ["spread --standalone", "gate --kubernetes-version 1.36", "gate --standalone --kubernetes-version 1.20"]
    {
        assert_eq!(sched(&format!("manifests {wrong}")).exits(2).out, "");
    }
}

#[test]
fn a_developer_with_the_role_view_learns_why_a_job_waits() {
    let lab = installed_for("lab-team");
    let _controllers = Controllers::start(&lab);
    let owner = json!([{"apiVersion": "batch/v1", "kind": "Job", "name": "train", "uid": "train", "controller": true}]);
    let of_job = |name| gated("lab-team", name).with(json!({"metadata": {"ownerReferences": owner}}));
    lab.store([
        labelled("lab-team"),
        quota("lab-team", 1),
        pod("lab-team", "busy"),
        of_job("train-a"),
        of_job("train-b"),
        gated("other", "p"),
        json!({"kind": "Job", "metadata": {"name": "train", "namespace": "lab-team", "uid": "train"}, "spec": {"managedBy": "example.com/test"}}),
    ]);
    Ran::of(&mut lab.kubectl("create rolebinding developer -n lab-team --clusterrole=view --user=guest")).ok();
    let guest = lab.kubeconfig_for(server::GUEST_TOKEN);
    let ask = |about: &str| sched(&format!("explain {about} --kubeconfig {guest}"));
    eventually("the role to be aggregated", || ask("arq/cpus -n lab-team").code == 0);
    let answer = ask("job/train -n lab-team").ok();
    insta::assert_snapshot!(answer.out, @r"
    job lab-team/train, as gate sees it
      2 gated pods (train-a, train-b): Wait (ExceedsQuota): it wants 1 requests.cpu, and quota cpus has 1 of 1 in use
      Places 1 to 2 of 2 in the queue; ahead of it under the same quotas: none
      Quota cpus lacks 1 requests.cpu for the next pod, and 2 for the 2 together; in use by: Pod/busy (1 in 1 pod)
      Must finish first: Pod/busy, or others that hold as much as it lacks
      Assumed: the pass runs without --whole-jobs, which would judge the Job's pods together
      Could not be listed, and may change the answer: the queue outside lab-team, cluster quotas, AAQ's settings
      What would change it: freeing 1 requests.cpu in quota cpus, or raising that limit to 2.
    ");
    assert_eq!(answer.err, "");
    let of_pod =
        ask("pod/train-a -n lab-team").ok().shows("Must finish first: Pod/busy").shows("the queue outside lab-team");
    assert_eq!(of_pod.err, "");
    ask("pod/busy -n lab-team").ok().says("rebalance may judge it too");
    ask("arq/cpus -n other").exits(1).says("it is forbidden");
    let whole = lab.sched("explain job/train -n lab-team").ok().shows("Places 1 to 2 of 3");
    assert!(!whole.out.contains("Could not be listed"));
}

#[test]
fn check_says_what_is_not_installed_and_whether_anything_gates_new_pods() {
    let lab = Lab::new();
    lab.store([labelled("checked"), quota("checked", 1), quota("forgotten", 1)]);
    lab.proxy.hide("aaq.kubevirt.io", None);
    assert_eq!(lab.sched("check gate -A").ok().shows("not installed").err, "");
    assert_eq!(lab.sched("check gate -A -o json").ok().json()["passes"][0]["ready"], true);
    lab.proxy.calm();
    lab.sched("check gate -A").ok().shows("yes").says("nothing gates new pods,").says("no policy adds the gate");
    lab.proxy.hide("admissionregistration.k8s.io", Some("mutatingadmissionpolicies"));
    lab.sched("check gate -A").ok().says("this server has no MutatingAdmissionPolicy");
    lab.proxy.calm();

    lab.apply(&sched("manifests gate --standalone").ok().out);
    assert_eq!(lab.sched("check gate -n checked").ok().err, "");
    lab.sched("check gate -A")
        .ok()
        .says("nothing gates new pods in namespace forgotten,")
        .says("kubectl-sched/gate=enabled");
    lab.sched("check gate -n misspelt").ok().says("it does not exist");
    lab.sched("check gate -n checked --gate-name example.com/other")
        .ok()
        .says("nothing gates new pods in namespace checked")
        .says("--standalone -- --gate-name example.com/other");
    lab.proxy.on(|seen| seen.path.contains("/mutatingadmissionpolicies").then(|| Fault::status(403)));
    lab.sched("check gate -n checked")
        .ok()
        .says("could not tell")
        .says("mutatingadmissionpolicies could not be listed");
    lab.proxy.calm();

    // No pod is created while they exist, so the server never calls them.
    let add_webhook = |name: &str| {
        let webhook = json!({
            "name": "gate.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None", "failurePolicy": "Ignore",
            "clientConfig": {"service": {"namespace": "none", "name": "none"}},
            "rules": [{"operations": ["CREATE"], "apiGroups": ["*"], "apiVersions": ["*"], "resources": ["pods"]}],
        });
        let url = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
        lab.expect("POST", url, &json!({"metadata": {"name": name}, "webhooks": [webhook]}));
    };
    lab.store([json!({"kind": "AAQ", "metadata": {"name": "aaq"}, "spec": {}})]);
    let beside_aaq = lab.sched("check gate -n forgotten").ok().says("the namespaceSelector of the AAQ object");
    assert!(!beside_aaq.err.contains("--standalone"), "that would replace AAQ's definitions");
    add_webhook("mesh");
    lab.sched("check gate -n forgotten").ok().says("could not tell").says("the webhook mesh might");
    add_webhook("gating-mutator");
    assert_eq!(lab.sched("check gate -A").ok().err, "");
}
