//! Snapshots: what they hold, what they refuse, and how old ones replay.

use crate::support::run::source;
use crate::support::*;

pub const SECRET: &str = "planted-secret";

/// The secret in every place where people put one and no rule reads.
pub fn plant(object: Value) -> Value {
    let mut object =
        object.with(json!({"metadata": {"annotations": {"kubectl.kubernetes.io/last-applied-configuration": SECRET}}}));
    for pointer in ["/spec/containers/0", "/spec/template/spec/containers/0"] {
        if let Some(container) = object.pointer_mut(pointer) {
            *container =
                container.take().with(json!({"command": [SECRET], "env": [{"name": "TOKEN", "value": SECRET}]}));
        }
    }
    match object["kind"].as_str().unwrap() {
        "ProblemEnvironment" => object.with(json!({"status": {"password": SECRET}})),
        "Shoot" | "Seed" => object.with(json!({"spec": {"provider": {"infrastructureConfig": {"key": SECRET}}}})),
        _ => object,
    }
}

#[test]
fn a_snapshot_replays_to_identical_decisions_and_holds_no_secret() {
    let lab = Lab::new();
    for example in &EXAMPLES {
        lab.empty();
        let namespace = json!({"kind": "Namespace", "metadata": {"name": "research"}, "status": {"phase": "Active"}});
        lab.store(example.objects().into_iter().chain([namespace]).map(plant));
        let file = lab.scratch.path("snapshot.json");
        let live = lab.sched(&example.line(&format!("--dry-run --save-snapshot {file}"))).ok();
        assert_eq!(sched(&format!("{} -f {file} -o json", example.rules())).ok().out, live.out);
        let saved = lab.scratch.read("snapshot.json");
        assert!(
            !live.actions().is_empty() && !saved.contains(SECRET) && !saved.contains(server::ADMIN_TOKEN),
            "{saved}"
        );
    }
}

#[test]
fn a_snapshot_refuses_what_it_cannot_answer() {
    let scratch = Scratch::new();
    let file = scratch.path("research.json");
    let saved = sched(&format!("gate -f examples/gate -n research -o json --save-snapshot {file}")).ok();
    assert_eq!(sched(&format!("gate -f {file} -o json")).ok().out, saved.out);
    sched(&format!("explain pod/train-7 -f {file}")).ok().shows("ExceedsQuota");
    sched(&format!("gate -f {file} -A")).exits(1).says("does not hold").says("gate -n research");
    sched(&format!("spread --by-owner -f {file}")).exits(1).says("does not hold");
    let selector = json!({"selector": {"annotations": {"team": "ml"}}});
    let quota = json!({"apiVersion": "aaq.kubevirt.io/v1alpha1", "kind": "ApplicationAwareClusterResourceQuota", "metadata": {"name": "ml"}, "spec": selector});
    sched(&format!("gate -f {file} --with {}", scratch.write("quota.json", quota))).exits(1).says("annotation team");
    let newer =
        scratch.write("newer.json", scratch.read("research.json").replace("kubectl-sched/v1", "kubectl-sched/v2"));
    sched(&format!("gate -f {newer}")).exits(1).says("kubectl-sched/v2 is newer");
    sched(&format!("gate -f examples/gate --save-snapshot {}", scratch.path("no/such/folder")))
        .exits(1)
        .says("cannot write");
}

/// These files were saved by a released version. They are never regenerated.
#[test]
fn plans_and_snapshots_of_format_v1_still_open() {
    for example in ["deschedule", "gate", "assign-seed", "spread", "scores", "problems", "workers"].map(Example::of) {
        let [snapshot, plan] =
            ["snapshot", "plan"].map(|kind| format!("tests/fixtures/v1/{}.{kind}.json", example.pass));
        let replayed = sched(&format!("{} -f {snapshot} --approved {plan} -o json", example.rules())).ok();
        let saved = Ran { code: 0, out: source(&plan), err: String::new() };
        let reasons = |ran: &Ran| ran.decisions().iter().map(|decision| decision["reason"].clone()).collect::<Vec<_>>();
        assert_eq!((reasons(&replayed), replayed.actions()), (reasons(&saved), saved.actions()), "{}", example.pass);
        // Only these have rules that read more than their snapshots held.
        match example.pass {
            "spread" => drop(replayed.says("older than some rules").says("spec.restartPolicy")),
            "deschedule" => drop(replayed.says("older than some rules").says("spec.placement")),
            _ => assert_eq!(replayed.err, ""),
        }
    }
}

#[test]
fn a_released_snapshot_for_fit_replays_with_one_warning_and_its_claims_bound() {
    let ran = sched("spread --by-owner --fit -f tests/fixtures/released/spread-fit.snapshot.json -o json").ok();
    assert_eq!(
        [&ran.decision("db-0")["reason"], &ran.decision("db-0")["facts"]["freeDomain"]],
        ["Duplicate", "node-2"]
    );
    let ran = ran.says("spec.topologySpreadConstraints").says("services in namespace shop");
    assert!(ran.err.lines().count() == 1 && !ran.err.contains("statefulsets.apps in"), "{}", ran.err);
    assert!(!ran.err.contains("bind-completed"), "{}", ran.err);
}

#[test]
fn a_released_snapshot_for_fit_serves_every_command_line_that_it_did() {
    let scratch = Scratch::new();
    let more = scratch.write("node.json", json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node-9"}}));
    for flags in ["sts/db".to_owned(), "-l app=db".to_owned(), format!("--by-owner -f {more}")] {
        let ran = sched(&format!("spread {flags} --fit -f tests/fixtures/released/spread-fit.snapshot.json -o json"));
        assert_eq!(ran.ok().says("(taken as empty)").decision("db-0")["reason"], "Duplicate", "{flags}");
    }
}

#[test]
fn a_snapshot_for_fit_replays_without_a_warning() {
    let (lab, line) = (Example::of("spread").lab(), "spread --by-owner -n shop --fit --max-unavailable 1 -o json");
    let file = lab.scratch.path("snapshot.json");
    let live = lab.sched(&format!("{line} --dry-run --save-snapshot {file}")).ok().shows("WouldReturn");
    let replayed = sched(&format!("{line} -f {file}")).ok();
    assert_eq!((replayed.out, replayed.err), (live.out, String::new()));
}

/// Saves what `line` reads, and lets `edit` make it the snapshot of an earlier release.
fn saved(scratch: &Scratch, line: &str, edit: impl FnOnce(&mut Value)) -> String {
    sched(&format!("{line} --save-snapshot {}", scratch.path("saved.json"))).ok();
    let mut snapshot = serde_json::from_str(&scratch.read("saved.json")).unwrap();
    edit(&mut snapshot);
    scratch.write("saved.json", snapshot)
}

fn drop_from(list: &mut Value, is_dropped: impl Fn(&Value) -> bool) {
    list.as_array_mut().unwrap().retain(|item| !is_dropped(item));
}

#[test]
fn what_a_later_rule_added_counts_as_unset_or_empty_with_one_warning() {
    let scratch = Scratch::new();
    let old = saved(&scratch, "spread --by-owner -f examples/spread", |snapshot| {
        drop_from(&mut snapshot["reads"], |read| read["resource"] == "poddisruptionbudgets.policy");
        drop_from(&mut snapshot["items"], |item| item["kind"] == "PodDisruptionBudget");
        drop_from(&mut snapshot["fields"]["pods"], |path| {
            ["spec.tolerations.", "spec.volumes.emptyDir", "safe-to-evict"]
                .iter()
                .any(|part| path.to_string().contains(part))
        });
    });
    let again = scratch.path("again.json");
    let ran = sched(&format!("spread --by-owner -f {old} -o json --save-snapshot {again}")).ok();
    assert_eq!(ran.decision("web-5c8d-k7tzn")["facts"]["budgets"], json!([]));
    assert_eq!(
        ran.err.strip_suffix(FIT_ADVICE).unwrap(),
        "warning: the snapshot is older than some rules, and lacks spec.tolerations, spec.volumes.emptyDir, the annotation \
         cluster-autoscaler.kubernetes.io/safe-to-evict of pods (taken as unset); poddisruptionbudgets.policy in all \
         namespaces (taken as empty); save a new one for an exact answer\n"
    );
    // A copy claims no more than its original held.
    assert_eq!(sched(&format!("spread --by-owner -f {again}")).ok().err, ran.err);
    assert_eq!(sched(&format!("explain pod/db-0 -n shop -f {old}")).ok().err.lines().count(), 1);
}

#[test]
fn what_only_other_flags_would_read_is_refused() {
    let scratch = Scratch::new();
    for (saving, example, replaying, flag) in [
        ("spread --by-owner", "spread", "spread --by-owner --cooldown 5m", "--cooldown"),
        ("spread --by-owner --ignore-room", "spread", "spread --by-owner", "--ignore-room"),
        ("spread --by-owner", "spread", "spread --by-owner --operator console/cluster", "--operator"),
        ("spread -l app=web", "spread", "spread --fit -l app=web", "--fit"),
        ("spread --by-owner -A", "spread", "spread --by-owner -A --fit", "--fit"),
        ("spread -l app=web", "spread", "spread -l app=web --max-unavailable 1", "--max-unavailable"),
        ("spread deploy/web", "spread", "spread --by-owner", "--by-owner"),
        ("assign-seed", "assign-seed", "assign-seed --strategy MinimalDistance", "--strategy"),
        ("workers", "netcon", "workers --lease-namespace staging", "--lease-namespace"),
        ("scores", "netcon", "scores --nodes", "flags"),
        ("scores --nodes", "spread", "scores", "flags"),
        (
            "spread -l app=web --ignore-room --operator console/cluster",
            "spread",
            "spread -l app=web --ignore-room",
            "flags",
        ),
    ] {
        let file = saved(&scratch, &format!("{saving} -f examples/{example}"), |_| ());

        assert_eq!(sched(&format!("{replaying} -f {file}")).exits(1).says("does not hold").says(flag).out, "");
    }
}

#[test]
fn what_only_another_files_objects_call_for_is_refused() {
    let scratch = Scratch::new();
    let file = saved(&scratch, "gate -f examples/gate -n research", |_| ());
    let shared = json!({"apiVersion": "aaq.kubevirt.io/v1alpha1", "kind": "ApplicationAwareClusterResourceQuota", "metadata": {"name": "all"}});
    sched(&format!("gate -f {file} -f {}", scratch.write("quota.json", shared))).exits(1).says("does not hold");
}

#[test]
fn workloads_that_were_saved_without_their_templates_do_not_pass_for_equal() {
    let lab = Example::of("deschedule").lab();
    let member = lab.scratch.path("member.json");
    let deschedule =
        || sched(&format!("deschedule -f examples/deschedule/bindings.yaml --member-file member2={member} -o json"));
    lab.sched(&format!("spread --by-owner -A --dry-run --save-snapshot {member}")).ok();
    deschedule().exits(1).says("does not hold spec.template of deployments.apps");
    // From files, the same pass has them anyway.
    sched(&format!("spread --by-owner -f examples/deschedule/member2.yaml --save-snapshot {member}")).ok();
    assert_eq!(deschedule().ok().decision("storefront-deployment")["outcome"], "Act");
}

/// It kept no `spec.placement`, only the annotation of the placement that was applied.
#[test]
fn a_released_snapshot_of_deschedule_waits_where_its_placement_may_move_the_workload() {
    let scratch = Scratch::new();
    for more in [r#"\"spreadConstraints\":[{}]"#, r#"\"clusterAffinities\":[{},{}]"#] {
        let saved = source("tests/fixtures/v1/deschedule.snapshot.json");
        let file = scratch
            .write("old.json", saved.replace(r#"{\"replicaScheduling"#, &format!(r#"{{{more},\"replicaScheduling"#)));
        let ran = sched(&format!("deschedule -f {file} -o json")).ok().shows("list clusters").shows("--allow-reselect");
        assert_eq!(ran.decision("storefront-deployment")["reason"], "MayMoveWhole");
        assert_eq!(sched(&format!("deschedule -f {file} -o json --allow-reselect --fit")).ok().actions().len(), 1);
    }
}

#[test]
fn snapshots_of_deschedule_without_clusters_serve_every_command_line_that_they_did() {
    let scratch = Scratch::new();
    let more = scratch.write("more.json", json!({"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}}]}));
    for file in ["tests/fixtures/v1/deschedule.snapshot.json", "tests/fixtures/released/deschedule.snapshot.json"] {
        for command in [format!("deschedule -f {more}"), "explain deploy/storefront --cooldown 30m --fit".to_owned()] {
            sched(&format!("{command} -f {file}")).ok().says("older than some rules").shows("UnschedulableReplicas");
        }
    }
}
