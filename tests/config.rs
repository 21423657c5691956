//! `--config`: flags by pass, in a file.

use crate::cronjobs::{args_of, generate};
use crate::support::examples::NOW;
use crate::support::run::{BINARY, command, source};
use crate::support::*;

fn with_config(line: &str, config: &str) -> Ran {
    let scratch = Scratch::new();
    sched(&format!("{line} --config {}", scratch.write("sched.yaml", config)))
}

const GATE: &str = "gate -f examples/gate";
const SPREAD: &str = "spread -f examples/spread";

#[test]
fn it_gives_the_plan_that_the_same_flags_give_and_the_command_line_wins() {
    for (start, config, typed, same_as) in [
        (GATE, "gate: {max-changes: 1}\nspread: {max-changes: 9}", "", "--max-changes 1"),
        (GATE, "gate: {max-changes: 1}", "--max-changes 0", "--max-changes 0"),
        (GATE, "gate: {reserve: yes, whole-jobs: false}", "", "--reserve"),
        (GATE, "gate: {reserve: true, whole-jobs: true}", "--strict-fifo", "--strict-fifo --whole-jobs"),
        (GATE, "gate: {whole-jobs: true}", "--whole-jobs=false", ""),
        (GATE, "gate: {all-namespaces: true}", "-n teaching", "-n teaching"),
        (GATE, "gate: {namespace: no, dry-run: true}", "", "-n no"),
        (GATE, "gate:\nspread:", "", ""),
        (GATE, "gate: {dry-run: server}", "", ""),
        (GATE, "spread: &all {max-changes: 9, lease: a/b}\ngate: {<<: *all, max-changes: 1}", "", "--max-changes 1"),
        (SPREAD, "spread: {by-owner: true, even: true}", "--fit=false", "--by-owner"),
        (
            "rebalance -f examples/rebalance/cluster.yaml",
            "rebalance: {unguarded: true}",
            "--max-unavailable 1",
            "--max-unavailable 1",
        ),
        (SPREAD, "spread: {by-owner: true, fit: true}", "deploy/web --fit=false", "deploy/web"),
        (
            SPREAD,
            "spread: {workloads: [deploy/web, deployment/web], ignore-room: true}",
            "--fit",
            "deployment/web deploy/web --fit",
        ),
        (
            SPREAD,
            "spread: {by-owner: true, exclude-namespace: [shop, a]}",
            "--exclude-namespace b",
            "--by-owner --exclude-namespace b",
        ),
        (
            "scores -f examples/netcon",
            "scores: {temperature: 0.50, random-seed: 7}",
            "",
            "--temperature 0.50 --random-seed 7",
        ),
        ("capacity -f examples/place", "capacity: {requests: cpu=1}", "--limit 2", "--requests cpu=1 --limit 2"),
    ] {
        let start = format!("{start} -o json --now {NOW}");
        let (configured, flagged) =
            (with_config(&format!("{start} {typed}"), config).ok(), sched(&format!("{start} {same_as}")));
        assert_eq!((configured.out, configured.err), (flagged.out, flagged.err), "{config}");
    }
}

#[test]
fn a_fault_in_any_section_is_wrong_usage() {
    for (config, cause) in [
        ("gate: {max-change: 5}", "gate: it has no flag \"max-change\"; the nearest is max-changes"),
        ("problems: {maxDeletes: 5}", "the nearest is max-deletes"),
        ("rebalence: {}", "no pass is called \"rebalence\"; the nearest is rebalance"),
        ("spread: {cooldown: soon}", "spread: invalid value 'soon' for '--cooldown"),
        ("gate: {reserve: true, strict-fifo: true}", "cannot be used with"),
        ("gate: {reserve: 3}", "reserve: expected true or false"),
        ("gate: {max-changes: [1, 2]}", "a single value"),
        ("gate: {max-changes: }", "no value"),
        ("spread: {workloads: [--token=hunter2]}", "KIND/NAME"),
        ("gate: [--reserve]", "expected flags with their values"),
        ("- gate", "expected flags by pass"),
        ("gate: {}\n---\ngate: {}", "several documents"),
        ("gate: {", "line"),
        ("gate: {dry-run: true}\ngate: {}", "a key is repeated (several values go in one list) at line 2"),
        ("spread: {exclude-namespace: a, exclude-namespace: b}", "a key is repeated"),
        ("gate: {namespace: a, all-namespaces: true}", "contradicts"),
        ("max-changes: 5", "goes under a pass"),
        ("spread: {whole-jobs: true}", "gate has that flag"),
        ("gate: {config: other.yaml}", "belongs on the command line"),
        ("gate: {token: hunter2}", "token is about credentials"),
        ("spread: {server: 'https://127.0.0.1:1'}", "server is about credentials"),
        ("gate: {pushgateway: 'http://me:hunter2@gateway'}", "holds a login"),
        ("deschedule: {estimator-ca-file: '-----BEGIN hunter2'}", "content instead of its name"),
    ] {
        let ran = with_config(GATE, config).exits(2).says("sched.yaml").says(cause);
        assert!(ran.out.is_empty() && !ran.err.contains("hunter2"), "{ran:?}");
    }
    with_config(&format!("{GATE} --config other.yaml"), "gate:").exits(2).says("given once");
    with_config(GATE, "# nothing yet").ok().says("no section for gate");
    let missing = sched("gate --config nowhere.yaml --log-format json").exits(2);
    assert_eq!(serde_json::from_str::<Value>(&missing.err).unwrap()["level"], "error");
}

#[test]
fn it_is_read_only_when_named_and_its_paths_count_from_its_folder() {
    let scratch = Scratch::new();
    scratch.write("team/policy.yaml", source("examples/rebalance/policy.yaml"));
    let config = scratch.write("team/sched.yaml", "\u{feff}rebalance:\r\n  policy: policy.yaml\r\n");
    let start = format!("rebalance -f {}/examples/rebalance/cluster.yaml", run::ROOT);
    assert_eq!(
        sched(&format!("--config={config} {start}")).ok().out,
        sched(&format!("{start} --policy examples/rebalance/policy.yaml")).ok().out
    );
    let beside_it =
        Ran::of(command(BINARY, &start).current_dir(scratch.path("team")).env("HOME", scratch.path("team")));
    assert_eq!(beside_it.ok().out, sched(&start).ok().out);
    assert_eq!(
        generate(&format!("rebalance -- --config {config}")),
        generate("rebalance -- --policy examples/rebalance/policy.yaml")
    );
}

#[test]
fn manifests_writes_its_flags_into_the_arguments() {
    let config = "spread: {selector: app=web, max-changes: 2, fit: false, cooldown: 1h}";
    let manifests = with_config("manifests spread -- --cooldown 2h", config).ok().out;
    assert_eq!(
        args_of(&manifests).join(" "),
        "spread --all-namespaces --max-unavailable=25% --timeout=4m --request-timeout=1m \
         --lease=kube-system/kubectl-sched-spread --fit=false --max-changes=2 --selector=app=web --cooldown 2h"
    );
    assert!(!manifests.contains("csinodes"));
    with_config("manifests gate --", "gate: {with: a.yaml}").exits(2).says("no place in a CronJob");
    let namespaced = "manifests gate --scope namespace";
    assert_eq!(
        with_config(&format!("{namespaced} --"), "gate: {all-namespaces: true}").ok().out,
        sched(namespaced).out
    );
    sched("manifests gate -- --all-namespaces=false").exits(2).says("--scope namespace");
}

#[test]
fn explain_and_check_give_each_pass_its_own_rules() {
    let config = "spread: {max-per-domain: 3, cooldown: 1h, output: json}\ngate: {whole-jobs: true}";
    let explain = "explain pod/web-5c8d-h2vqx -f examples/spread";
    assert_eq!(with_config(explain, config).ok().out, sched(&format!("{explain} --max-per-domain 3")).ok().out);
    assert_ne!(with_config(explain, config).ok().out, sched(explain).ok().out);

    with_config(explain, "spread: {namespace: a}\ngate: {namespace: a}").exits(1).says("not found in namespace a");
    with_config(explain, "spread: {namespace: a}\ngate:").ok().says("--namespace is not taken");

    let lab = Lab::new();
    let check = |more: &str| {
        let line = format!("check {more} -A -o json --kubeconfig {}", lab.kubeconfig_for(server::GUEST_TOKEN));
        let passes = with_config(&line, config).json()["passes"].take();
        let may_not_list = |pass: &Value, resource: &str| {
            pass["missingPermissions"]
                .as_array()
                .unwrap()
                .iter()
                .any(|it| it["resource"] == resource && it["verb"] == "list")
        };
        let lacking = |resource| {
            passes
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| may_not_list(it, resource))
                .map(|it| it["pass"].clone())
                .collect::<Value>()
        };
        [lacking("events"), lacking("jobs")]
    };
    assert_eq!(check(""), [json!(["gate", "spread"]), json!(["gate", "place", "capacity"])]);
    assert_eq!(check("spread"), [json!(["spread"]), json!([])]);
}
