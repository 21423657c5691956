//! Usage errors, output forms and exit statuses. No server is needed.

use std::process::Stdio;

use crate::support::run::{BINARY, command};
use crate::support::*;

#[test]
fn wrong_usage_exits_2_and_names_the_cause() {
    for (line, cause) in [
        ("deschedule --unschedulable-threshold -5m", "negative"),
        ("deschedule --estimator-timeout 3", "units"),
        ("deschedule --member-file member2", "equals sign"),
        ("deschedule --member-context member2=nowhere", "no context \"nowhere\""),
        ("deschedule -f examples/gate --dry-run=server", "never send a write"),
        ("deschedule -n Shop/../x", "namespace"),
        ("deschedule -l a=b=c", "label value"),
        ("deschedule --now yesterday", "RFC 3339"),
        ("deschedule --max-changes many", "--max-changes"),
        ("deschedule --lease just-a-name", "NAMESPACE/NAME"),
        ("deschedule --as-group admins", "--as"),
        ("deschedule --pushgateway gateway:9091", "http://"),
        ("deschedule -f - --with -", "only once"),
        ("spread", "which pods belong together"),
        ("spread deploy/web --by-owner", "cannot be used with"),
        ("spread job/batch", "not a Deployment"),
        ("spread --by-owner --max-per-domain 0", "--max-per-domain"),
        ("spread --by-owner --even --max-per-domain 2", "cannot be used with"),
        ("spread --by-owner --even --ignore-room", "cannot be used with"),
        ("spread --by-owner --even --fit=false", "--fit=false"),
        ("spread --by-owner --max-unavailable 0%", "above 0"),
        ("spread --by-owner --fit --allow WouldReturn", "RollingOut, QueueAhead, NotModelled, NoRoom"),
        ("spread --by-owner --fit --scheduler-config examples/gate/cluster.yaml", "not a KubeSchedulerConfiguration"),
        ("gate --vmi-calculator Guess", "VmiPodUsage"),
        ("gate --confirm", "needs a terminal"),
        ("gate --confirm --dry-run", "does not go with"),
        ("gate -f examples/gate --without seed/x", "reads no \"seed\""),
        ("assign-seed --scheduler-config examples/gate/cluster.yaml", "not a SchedulerConfiguration"),
        ("scores --temperature -1", "0 or more"),
        ("scores --cpu-weight NaN", "finite"),
        ("scores --cpu-weight 0 --memory-weight 0", "both be 0"),
        ("explain pod", "KIND/NAME"),
        ("manifests spread --schedule hourly", "five fields"),
        ("manifests spread -- --strict-fifo", "--strict-fifo"),
        ("manifests gate --scope namespace -- -A", "contradicts"),
        ("manifests gate -- --pushgateway=http://user:hunter2@gateway", "holds a login"),
    ] {
        let ran = sched(line).exits(2).says(cause);
        assert!(ran.out.is_empty() && !ran.err.contains("hunter2"), "{line}: {ran:?}");
    }
}

#[test]
fn a_flag_that_the_subcommand_ignores_is_a_warning() {
    for (line, flag, warning) in [
        ("explain pod/train-7 -f examples/gate", "--lease a/b", "explain ignores --lease"),
        ("explain pod/train-7 -f examples/gate", "--exit-code", "explain ignores --exit-code"),
        ("metrics -f examples/netcon", "-o json", "metrics ignores --output"),
        ("workers -f examples/netcon --now 2025-03-10T09:00:00Z", "-n staging", "workers ignores --namespace"),
        ("scores --nodes -f examples/spread", "--max-changes 1", "scores --nodes ignores --max-changes"),
        ("spread -l app=db -f examples/spread", "--allow NoRoom", "--allow has no effect without --fit"),
        ("manifests metrics --rbac-only --", "--exit-code", "metrics ignores --exit-code"),
    ] {
        let (without, with) = (sched(line).ok(), sched(&format!("{line} {flag}")).ok());
        assert_eq!((without.err, with.err, with.out), (String::new(), format!("warning: {warning}\n"), without.out));
    }
    assert!(!sched("manifests workers --scope namespace").ok().out.contains("--namespace="));
}

#[test]
fn flags_stand_on_either_side_of_the_subcommand_and_add_up() {
    let (bindings, member) =
        ("-f examples/deschedule/bindings.yaml", "--member-file member2=examples/deschedule/member2.yaml");
    let after = sched(&format!("deschedule {bindings} -f examples/gate {member} -n shop")).ok();
    assert_eq!(sched(&format!("-n shop {bindings} {member} deschedule -f examples/gate")).ok().out, after.out);
    assert!(after.out.contains("storefront") && !after.out.contains("ledger"));
}

#[test]
fn every_example_acts_waits_and_skips() {
    for example in &EXAMPLES {
        let ran = sched(&example.line(&format!("{} --exit-code", example.file_flags()))).exits(3);
        assert_eq!(ran.json()["pass"], example.pass);
        assert_eq!(ran.err, if example.pass == "spread" { FIT_ADVICE } else { "" });
        for outcome in ["Act", "Wait", "Skip"] {
            assert!(
                ran.decisions().iter().any(|decision| decision["outcome"] == outcome),
                "{} lacks {outcome}",
                example.pass
            );
        }
        let yaml = sched(&example.line(&format!("{} -o yaml", example.file_flags()))).ok();
        assert_eq!(serde_yaml::from_str::<Value>(&yaml.out).unwrap(), ran.json());
    }
    sched("gate -f examples/gate -n teaching --exit-code").ok();
}

#[test]
fn a_wide_table_lists_every_subject_with_its_message() {
    let ran = sched(&format!("deschedule {} -o wide --max-changes 0", Example::of("deschedule").file_flags())).ok();
    insta::assert_snapshot!(ran.out, @r#"
    NAMESPACE  BINDING                MEMBER   REPLICAS                     READY  STUCK  OUTCOME  REASON                 MESSAGE
    billing    ledger-deployment                                                          wait     SchedulingSuspended    scheduling is suspended, so nobody would place released replicas
    shop       cart-deployment                                                            skip     AllReady               every member has its whole share ready
    shop       edge-cache-deployment                                                      skip     NotDynamicallyDivided  its applied placement does not divide replicas by free capacity
    shop       search-deployment      member2  1                            0      1      wait     AlreadyTaken           the stuck pods in member2 are already released
    shop       storefront-deployment  member2  5 → 2, likely to member1 +3  2      3      wait     ChangeLimit            member2 cannot place 3 of its 5 replicas (likely to member1 +3, so none would return), but the limit of 0 changes is reached

    0 to change, 3 waiting, 2 need nothing. Dry run: nothing was written.
    "#);
}

#[test]
fn a_long_table_keeps_its_columns_and_one_row_to_a_line() {
    let pod = |index: usize| {
        let name = if index == 1200 { "z".repeat(250) } else { format!("{index:04}") };
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"schedulingGates": [{"name": "ApplicationAwareQuotaGate"}]}})
    };
    let ran =
        Ran::fed(&mut command(BINARY, "gate -f - --max-changes 0"), Value::from_iter((0..=1200).map(pod)).to_string())
            .ok();
    let mut table = ran.out.split("\n\n").nth(1).unwrap().lines();
    let (header, rows) = (table.next().unwrap(), Vec::from_iter(table));
    assert!(rows.len() == 1201 && rows.iter().all(|row| row.find("ChangeLimit") == header.find("REASON")));
}

#[test]
fn control_characters_from_the_cluster_never_reach_the_terminal() {
    let evil = "x\u{1b}[2J\u{9b}1m\r\u{7}\u{202e}\ny";
    let gates = json!([{"name": "ApplicationAwareQuotaGate"}, {"name": evil}]);
    let pod =
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": evil}, "spec": {"schedulingGates": gates}});
    let scratch = Scratch::new();
    let file = scratch.write("pods.json", json!([pod, pod]));
    for form in ["table", "wide", "json", "yaml", "json --log-format json"] {
        let ran = sched(&format!("gate -f {file} -o {form}")).ok().says("duplicate");
        let all = ran.out.clone() + &ran.err;
        assert!(!all.contains(['\u{1b}', '\u{9b}', '\r', '\u{7}', '\u{202e}']), "{ran:?}");
        if form != "table" && form != "wide" {
            assert_eq!(serde_yaml::from_str::<Value>(&ran.out).unwrap()["decisions"][0]["subject"]["name"], evil);
        }
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    for line in [
        "gate -f examples/gate",
        "gate -f examples/gate -o json",
        "gate -f examples/gate -o yaml",
        "completion bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(command(BINARY, line).stdout(Stdio::from(writer))).ok();
        assert_eq!(ran.err, "", "{line}");
    }
}

#[test]
fn json_logs_are_one_object_a_line() {
    let ran = sched("deschedule -f examples/deschedule/bindings.yaml --log-format json -v").ok();
    let lines: Vec<Value> = ran.err.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines
            .iter()
            .any(|line| line["level"] == "warning"
                && line["message"].as_str().unwrap().contains("--member-file member2"))
    );
    assert_eq!(lines.last().unwrap()["pass"], "deschedule");
    let failed: Value = serde_json::from_str(&sched("gate --log-format json").exits(1).err).unwrap();
    assert!(failed["level"] == "error" && failed["hint"].is_string());
}

#[test]
fn the_scheduler_config_sets_the_strategy_and_the_flag_wins() {
    let scratch = Scratch::new();
    let config = |strategy: &str| {
        let schedulers = json!({"shoot": {"candidateDeterminationStrategy": strategy}});
        scratch.write("config.json", json!({"apiVersion": "scheduler.config.gardener.cloud/v1alpha1", "kind": "SchedulerConfiguration", "schedulers": schedulers}))
    };
    let run = |strategy, more| {
        sched(&format!("assign-seed -f examples/assign-seed -o json --scheduler-config {} {more}", config(strategy)))
    };
    assert_eq!(run("MinimalDistance", "").decision("preview")["facts"]["rule"], "MinimalDistance");
    assert_eq!(run("MinimalDistance", "--strategy SameRegion").decision("preview")["facts"]["rule"], "SameRegion");
    assert_eq!(run("", "").decision("preview")["facts"]["rule"], "SameRegion");
    run("Nearest", "").exits(2).says("Nearest");
}
