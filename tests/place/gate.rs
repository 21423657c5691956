//! Under `gate` too, a workload in `--with` stands for its pods.

use super::*;

/// Its pods ask for 1 CPU each. The example's queue leaves 1.5 CPUs of the quota.
fn manifest(scratch: &Scratch, api_version: &str, kind: &str, spec: Value) -> String {
    let container = json!({"name": "main", "image": "eval", "resources": {"requests": {"cpu": "1", "memory": "1Gi"}}});
    let template = json!({"metadata": {"labels": {"app": "eval"}}, "spec": {"containers": [container]}});
    let metadata = json!({"name": "eval", "namespace": "research"});
    let spec = spec.with(json!({"template": template}));
    scratch.write(
        &format!("{kind}.json"),
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}),
    )
}

fn workloads_of_two_pods(scratch: &Scratch) -> [(&'static str, String); 2] {
    let replicated = json!({"replicas": 2, "selector": {"matchLabels": {"app": "eval"}}});
    [
        ("deployments", manifest(scratch, "apps/v1", "Deployment", replicated)),
        ("jobs", manifest(scratch, "batch/v1", "Job", json!({"parallelism": 5, "completions": 2}))),
    ]
}

#[track_caller]
fn assert_one_of_two_is_released(ran: &Ran) {
    let new = Vec::from_iter(verdicts(ran).into_iter().filter(|verdict| verdict.starts_with("eval")));
    assert_eq!(new, ["eval-new-0 Fits", "eval-new-1 ExceedsQuota"]);
}

#[test]
fn a_workloads_new_pods_queue_behind_the_gate() {
    let lab = Example::of("gate").lab();
    for (_, file) in workloads_of_two_pods(&lab.scratch) {
        let line = format!("gate -n research --with {file} -o json");
        for ran in [lab.sched(&format!("{line} --dry-run")).ok(), sched(&format!("{line} -f examples/gate")).ok()] {
            assert_one_of_two_is_released(&ran);
            assert!(!ran.err.contains("warning"), "{}", ran.err);
        }
    }
    assert!(lab.proxy.saw_only_reads());
}

#[test]
fn the_role_of_gate_lists_no_workloads_so_they_are_taken_as_given() {
    let lab = Example::of("gate").lab();
    lab.apply(&sched("manifests gate --rbac-only").ok().out);
    let kubeconfig = lab.kubeconfig_for(&lab.token_of("kube-system/kubectl-sched-gate"));
    let run = |line: &str| sched(&format!("{line} -n research --kubeconfig {kubeconfig}"));
    eventually("the role to take effect", || run("check gate").code == 0);
    for (plural, file) in workloads_of_two_pods(&lab.scratch) {
        assert_one_of_two_is_released(
            &run(&format!("gate --with {file} --dry-run -o json")).ok().says("warning").says(plural),
        );
    }
}

#[test]
fn a_workload_without_a_template_stops_place_but_not_gate_or_explain() {
    let (scratch, metadata) = (Scratch::new(), json!({"name": "eval", "namespace": "research"}));
    let patch = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": {"replicas": 2}});
    let with = format!("--with {}", scratch.write("patch.json", patch));
    for line in [
        "gate -f examples/gate",
        "gate -f tests/fixtures/v1/gate.snapshot.json",
        "explain pod/train-7 -f examples/gate",
    ] {
        sched(&format!("{line} {with}")).ok().says("no pod template");
    }
    sched(&format!("place -f examples/place {with}")).exits(1).says("no pod template");
}
