//! The generated CronJobs do their job with nothing but their own RBAC.

use crate::support::api::{objects_in, path_of};
use crate::support::run::{BINARY, command, source};
use crate::support::server::GUEST_TOKEN;
use crate::support::*;

fn pod_template(manifests: &str) -> Value {
    objects_in(manifests).last().unwrap()["spec"]["jobTemplate"]["spec"]["template"].clone()
}

fn args_of(manifests: &str) -> Vec<String> {
    serde_json::from_value(pod_template(manifests)["spec"]["containers"][0]["args"].clone()).unwrap()
}

fn generate(line: &str) -> String {
    sched(&format!("manifests {line}")).ok().out
}

/// Runs the container's exact arguments with only the ServiceAccount's token.
fn run_as_job(lab: &Lab, manifests: &str) -> Ran {
    assert_eq!(lab.apply(manifests).err, "");
    let (account, args) = (lab.token_of(&path_of(&objects_in(manifests)[0])), args_of(manifests));
    let kubeconfig = lab.kubeconfig_for(&account);
    // The server takes a moment to see new roles, the last of them last.
    let scope = args
        .iter()
        .filter(|arg| ["--all-namespaces", "--namespace", "--lease"].iter().any(|flag| arg.starts_with(flag)));
    let check = format!("check {} {} --kubeconfig {kubeconfig}", args[0], scope.cloned().collect::<Vec<_>>().join(" "));
    eventually(&check, || sched(&check).code == 0);
    lab.proxy.calm();
    let ran = Ran::of(command(BINARY, "").args(args).env("KUBECONFIG", kubeconfig)).ok();
    assert!(lab.proxy.seen().iter().all(|seen| seen.status != 403) && ran.err.is_empty(), "{ran:?}");
    ran
}

#[test]
fn every_shipped_cronjob_gets_its_job_done() {
    let lab = Lab::new();
    for example in &EXAMPLES {
        example.load(&lab);
        let (manifests, before) = (
            source(&format!("manifests/cronjobs/{}.yaml", example.pass)),
            lab.get(example.subject.0, example.subject.1),
        );
        run_as_job(&lab, &manifests);
        assert_ne!(lab.get(example.subject.0, example.subject.1), before, "{}", example.pass);
        assert!(!manifests.contains("secrets") && !manifests.contains("- \"*\"") && !manifests.contains("- '*'"));
    }
    Ran::of(&mut lab.kubectl("apply --dry-run=server -k manifests/cronjobs")).ok();
}

#[test]
fn a_namespaced_job_gets_roles_wherever_the_kinds_allow() {
    let lab = Lab::new();
    for example in EXAMPLES.iter().filter(|example| example.pass != "workers") {
        example.load(&lab);
        let namespace = example.subject.1.split('/').next().unwrap();
        let manifests = generate(&format!(
            "{} --scope namespace --namespace {namespace} --name scoped-{}",
            example.pass, example.pass
        ));
        run_as_job(&lab, &manifests);
        assert!(!lab.proxy.actions().is_empty());
        for rule in objects_in(&manifests)
            .iter()
            .filter(|object| object["kind"] == "ClusterRole")
            .flat_map(|role| role["rules"].as_array().unwrap())
        {
            let only_reads = rule["verbs"] == json!(["list"]) || rule["verbs"] == json!(["get"]);
            assert!(
                only_reads || rule["resources"] == json!(["applicationawareclusterresourcequotas/status"]),
                "{rule}"
            );
        }
    }
}

#[test]
fn the_pod_meets_the_restricted_profile() {
    let lab = Lab::new();
    let labels = json!({"pod-security.kubernetes.io/enforce": "restricted"});
    lab.store([
        json!({"kind": "Namespace", "metadata": {"name": "strict", "labels": labels}, "status": {"phase": "Active"}}),
    ]);
    let pod = pod_template(&generate("deschedule --kubeconfig-secret karmada"))
        .with(json!({"kind": "Pod", "metadata": {"name": "job", "namespace": "strict"}}));
    lab.create(&pod);
    assert_eq!(
        lab.try_create(&pod.with(json!({"metadata": {"name": "lax"}, "spec": {"securityContext": null}}))).0,
        403
    );
}

#[test]
fn flags_after_the_dashes_win_and_shape_the_rbac() {
    let manifests = generate("spread -- deploy/web -n shop --ignore-room --max-changes 1 --timeout 30s --dry-run");
    assert_eq!(
        args_of(&manifests).join(" "),
        "spread --cooldown=30m --request-timeout=1m deploy/web -n shop --ignore-room --max-changes 1 --timeout 30s --dry-run"
    );
    let objects = objects_in(&manifests);
    assert_eq!(
        objects.iter().map(|object| object["kind"].as_str().unwrap()).collect::<Vec<_>>(),
        ["ServiceAccount", "Role", "RoleBinding", "CronJob"]
    );
    assert!(objects[1]["rules"].as_array().unwrap().iter().all(|rule| rule["verbs"] == json!(["list"])));
    assert_eq!(objects[3]["spec"]["jobTemplate"]["spec"]["activeDeadlineSeconds"], 90);
    assert!(generate("gate --name no").contains("name: \"no\""), "kubectl would read a bare no as false");
}

#[test]
fn a_job_may_impersonate_the_one_name_that_it_was_given() {
    let lab = Example::of("gate").lab();
    lab.store([json!({"kind": "ServiceAccount", "metadata": {"name": "aaq-controller", "namespace": "aaq"}})]);
    // Like AAQ's own controller, it has no right to the job's lease.
    lab.apply(&generate("gate --rbac-only --name aaq-controller --namespace aaq"));
    run_as_job(&lab, &generate("gate --name proxy -- --as system:serviceaccount:aaq:aaq-controller"))
        .shows("4 changed");
    let kubeconfig = lab.kubeconfig_for(&lab.token_of("kube-system/proxy"));
    sched(&format!("gate -A --as system:serviceaccount:aaq:other --kubeconfig {kubeconfig}"))
        .exits(1)
        .says("cannot impersonate");
}

#[test]
fn a_job_for_another_server_mounts_its_kubeconfig_and_gets_no_rights_at_home() {
    let home = generate("assign-seed --kubeconfig-secret garden");
    assert_eq!(objects_in(&home).len(), 2);
    assert_eq!(pod_template(&home)["spec"]["volumes"][0]["secret"]["secretName"], "garden");
    assert!(args_of(&home).contains(&"--kubeconfig=/etc/kubectl-sched/kubeconfig".to_owned()));
    assert_eq!(
        objects_in(&generate("assign-seed --rbac-only")),
        objects_in(&generate("assign-seed")).split_last().unwrap().1
    );
}

#[test]
fn check_says_what_is_not_served_and_what_is_not_allowed() {
    let lab = Lab::new();
    insta::assert_snapshot!(lab.sched("check -A").ok().out, @r#"
    PASS            CAN RUN  WHY NOT
    deschedule      yes
    gate            yes
    assign-seed     yes
    spread          yes
    scores          yes
    scores --nodes  no       it needs metrics-server: the cluster does not serve nodes.metrics.k8s.io
    problems        yes
    workers         yes
    place           yes
    capacity        yes
    metrics         yes
    "#);
    lab.sched("check scores --nodes").exits(1);
    let guest = lab.kubeconfig_for(GUEST_TOKEN);
    sched(&format!("check --kubeconfig {guest}")).ok();
    insta::assert_snapshot!(sched(&format!("check spread -n shop -l app=web --kubeconfig {guest}")).exits(1).out, @r#"
    PASS    CAN RUN  WHY NOT
    spread  no       5 permissions missing

    For spread, you may not:
      list nodes
      create events in namespace shop
      list pods in namespace shop
      create pods/eviction in namespace shop
      list poddisruptionbudgets.policy in namespace shop
    "#);
    assert!(lab.proxy.actions().iter().all(|seen| seen.path.ends_with("/selfsubjectaccessreviews")));
}
