//! The NETCON passes against a real server.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::support::run::command;
use crate::support::*;

const NEW: &str = "netcon/bgp-x2m9s";
const OLD_PASSWORD: &str = "never-shown-in-any-output";

fn children(lab: &Lab) -> Vec<Value> {
    lab.list("ProblemEnvironment")
        .into_iter()
        .filter(|child| child["metadata"]["labels"]["problemName"] == "bgp")
        .collect()
}

#[test]
fn no_output_holds_a_password_old_or_new() {
    let lab = Lab::new();
    let files =
        format!("--save-snapshot {} --metrics-file {}", lab.scratch.path("snapshot"), lab.scratch.path("metrics"));
    let mut passwords = std::collections::BTreeSet::new();
    for form in ["table", "wide", "json", "yaml", "json --log-format json"] {
        Example::of("scores").load(&lab);
        lab.patch("ProblemEnvironment", NEW, json!({"status": {"password": OLD_PASSWORD}}));
        let lines = [
            format!("explain pe/bgp-x2m9s -A -v -o {form}"),
            format!("scores -A -v --dry-run=server -o {form}"),
            format!("scores -A -v {files} -o {form}"),
        ];
        let mut all: String = lines.iter().map(|line| format!("{:?}", lab.sched(line).ok())).collect();
        all += &format!("{} {} {:?}", lab.scratch.read("snapshot"), lab.scratch.read("metrics"), lab.list("Event"));
        let new = lab.get("ProblemEnvironment", NEW)["status"]["password"].as_str().unwrap().to_owned();
        assert!(new.len() == 24 && new.chars().all(|c| c.is_ascii_alphanumeric()));
        assert!(all.contains("<generated>") && !all.contains(&new) && !all.contains(OLD_PASSWORD), "{all}");
        assert!(passwords.insert(new));
    }

    Example::of("scores").load(&lab);
    lab.proxy.on(|seen| {
        seen.json()["status"]["password"]
            .as_str()
            .map(|password| Fault::saying(422, &format!("invalid value {password}")))
    });
    lab.sched("scores -A -v -o json").exits(1).says("invalid value <generated>").shows("invalid value <generated>");
}

#[test]
fn an_environments_two_writes_chain_and_survive_a_conflict_between_them() {
    let lab = Example::of("scores").lab();
    lab.proxy.once(|seen| seen.path.contains("bgp-x2m9s/status"), |_| Some(Fault::status(409)));
    let decision = lab.sched("scores -n netcon -l problemName=bgp --max-changes 1 -o json").ok().decision("bgp-x2m9s");
    assert_eq!([&decision["actions"][0]["result"], &decision["actions"][1]["result"]], ["Applied", "Applied"]);
    assert_eq!(lab.get("ProblemEnvironment", NEW)["status"]["conditions"][0]["observedGeneration"], 2);
    lab.patch("ProblemEnvironment", NEW, json!({"status": {"containers": [{"ready": true}]}}));
    lab.sched("scores -n netcon").ok();
    assert_eq!(
        lab.events(),
        ["Normal Ready ProblemEnvironment/bgp-x2m9s", "Normal Scheduled ProblemEnvironment/bgp-x2m9s"]
    );
}

#[test]
fn after_a_lost_reply_another_writers_password_is_not_overwritten() {
    let lab = Example::of("scores").lab();
    let (api, is_first) = (lab.clone(), AtomicBool::new(true));
    lab.proxy.on(move |seen| {
        if !seen.body.contains("workerName") {
            return None;
        } else if is_first.swap(false, SeqCst) {
            return Some(Fault::LoseReply);
        }
        let conditions = json!([{"type": "Scheduled", "status": "True"}, {"type": "Ready", "status": "False"}]);
        api.patch("ProblemEnvironment", NEW, json!({"status": {"password": OLD_PASSWORD, "conditions": conditions}}));
        None
    });
    assert_eq!(lab.sched("scores -n netcon -l problemName=bgp -o json").ok().results(), ["Applied", "Stale"]);
    assert_eq!(lab.get("ProblemEnvironment", NEW)["status"]["password"], OLD_PASSWORD);
}

#[test]
fn an_environment_assigned_between_the_read_and_the_delete_survives() {
    let lab = Example::of("problems").lab();
    lab.patch("Problem", "netcon/bgp", json!({"spec": {"assignableReplicas": 0}}));
    assert_eq!(lab.sched("problems -n netcon --dry-run=server -o json").ok().results(), ["Applied", "Applied"]);
    assert_eq!(children(&lab).len(), 2, "a server dry run must not delete");

    let api = lab.clone();
    lab.proxy.once(
        |seen| seen.method == "DELETE",
        move |_| {
            api.patch(
                "ProblemEnvironment",
                NEW,
                json!({"status": {"conditions": [{"type": "Assigned", "status": "True"}]}}),
            );
            None
        },
    );
    assert_eq!(lab.sched("problems -n netcon -o json").ok().results(), ["Stale", "Applied"]);
    assert_eq!(
        (children(&lab).len(), &lab.get("Problem", "netcon/bgp")["status"]["replicas"]["total"]),
        (2, &json!(2))
    );
}

#[test]
fn a_create_whose_outcome_is_unknown_is_never_repeated() {
    let lab = Example::of("problems").lab();
    let is_first = AtomicBool::new(true);
    lab.proxy.on(move |seen| match seen.method.as_str() {
        "POST" => is_first.swap(false, SeqCst).then_some(Fault::status(500)),
        "PATCH" => Some(Fault::status(409)),
        _ => None,
    });
    lab.sched("problems -n netcon").exits(1).says("may or may not have been made");
    assert_eq!(lab.proxy.actions().iter().filter(|seen| seen.method == "POST").count(), 2);
}

#[test]
fn the_status_counts_only_the_creates_that_succeeded() {
    let lab = Example::of("problems").lab();
    lab.proxy.once(|seen| seen.method == "POST", |_| Some(Fault::status(403)));
    assert_eq!(lab.sched("problems -n netcon -o json").exits(1).results(), ["Failed", "Applied", "Applied"]);
    assert_eq!(
        (children(&lab).len(), &lab.get("Problem", "netcon/bgp")["status"]["replicas"]["total"]),
        (3, &json!(3))
    );
}

#[test]
fn a_workers_event_goes_to_the_default_namespace() {
    let lab = Example::of("workers").lab();
    lab.sched(&Example::of("workers").line("")).ok();
    assert_eq!(
        (lab.events(), &lab.list("Event")[0]["metadata"]["namespace"]),
        (vec!["Normal NotReady Worker/worker-3".to_owned()], &json!("default"))
    );
}

#[test]
fn nodes_are_scored_from_the_metrics_api_without_a_write() {
    let lab = Example::of("spread").lab();
    let usage = json!({"items": [{"metadata": {"name": "node-1"}, "usage": {"cpu": "1000000000n", "memory": "8Gi"}}]});
    lab.proxy.on(move |seen| seen.path.contains("metrics.k8s.io").then(|| Fault::Reply(200, usage.clone())));
    let ran = lab.sched("scores --nodes -o json").ok();
    assert_eq!(
        ran.decision("node-1")["facts"],
        json!({"cpu": 25.0, "memory": 50.0, "score": 0.5625, "probability": 1.0})
    );
    assert!(ran.decision("node-2")["reason"] == "NoMetrics" && lab.proxy.saw_only_reads());
}

#[test]
fn metrics_prints_the_ten_families_and_a_scope_never_narrows_a_count() {
    let lab = Example::of("scores").lab();
    let samples = |flags| {
        lab.sched(&format!("metrics {flags}"))
            .ok()
            .out
            .lines()
            .filter(|line| !line.starts_with('#'))
            .collect::<Vec<_>>()
            .join("\n")
    };
    insta::assert_snapshot!(samples("-A"), @r#"
    netcon_pms_problem_environments_assigned_total{name="bgp",namespace="netcon"} 1
    netcon_pms_problem_environments_assigned_total{name="ospf",namespace="netcon"} 0
    netcon_pms_problem_environments_assigned_total{name="vlan",namespace="netcon"} 0
    netcon_pms_problem_environments_ready{name="bgp-4kq7d",namespace="netcon"} 1
    netcon_pms_problem_environments_ready{name="bgp-x2m9s",namespace="netcon"} 0
    netcon_pms_problem_environments_ready{name="ospf-8vz5n",namespace="netcon"} 0
    netcon_pms_problem_environments_ready_total{name="bgp",namespace="netcon"} 1
    netcon_pms_problem_environments_ready_total{name="ospf",namespace="netcon"} 0
    netcon_pms_problem_environments_ready_total{name="vlan",namespace="netcon"} 0
    netcon_pms_problem_environments_total{name="bgp",namespace="netcon"} 2
    netcon_pms_problem_environments_total{name="ospf",namespace="netcon"} 1
    netcon_pms_problem_environments_total{name="vlan",namespace="netcon"} 0
    netcon_pms_problems_assignable_replicas_total{name="bgp",namespace="netcon"} 3
    netcon_pms_problems_assignable_replicas_total{name="ospf",namespace="netcon"} 1
    netcon_pms_problems_assignable_replicas_total{name="vlan",namespace="netcon"} 2
    netcon_pms_problems_total 3
    netcon_pms_workers_ready{name="worker-1",namespace=""} 1
    netcon_pms_workers_ready{name="worker-2",namespace=""} 1
    netcon_pms_workers_ready{name="worker-3",namespace=""} 1
    netcon_pms_workers_ready{name="worker-4",namespace=""} 0
    netcon_pms_workers_schedulable{name="worker-1",namespace=""} 1
    netcon_pms_workers_schedulable{name="worker-2",namespace=""} 1
    netcon_pms_workers_schedulable{name="worker-3",namespace=""} 1
    netcon_pms_workers_schedulable{name="worker-4",namespace=""} 1
    netcon_pms_workers_scheduled_problem_environments_total{name="worker-1",namespace=""} 1
    netcon_pms_workers_scheduled_problem_environments_total{name="worker-2",namespace=""} 0
    netcon_pms_workers_scheduled_problem_environments_total{name="worker-3",namespace=""} 0
    netcon_pms_workers_scheduled_problem_environments_total{name="worker-4",namespace=""} 0
    netcon_pms_workers_total 4
    "#);
    let elsewhere = samples("-n default");
    assert!(
        elsewhere.contains("environments_total{name=\"worker-1\",namespace=\"\"} 1") && !elsewhere.contains("bgp"),
        "{elsewhere}"
    );
}

#[test]
#[ignore = "needs promtool, from Debian's package prometheus"]
fn promtool_accepts_the_metrics() {
    let scratch = Scratch::new();
    let odd = scratch.write(
        "odd.json",
        json!({"apiVersion": "netcon.janog.gr.jp/v1alpha1", "kind": "Worker", "metadata": {"name": "a\"b\\c\nd"}}),
    );
    sched(&format!("metrics -f examples/netcon -f {odd} --metrics-file {}", scratch.path("metrics"))).ok();
    let linted = Ran::fed(&mut command("promtool", "check metrics"), scratch.read("metrics"));
    let advice: Vec<&str> = linted.err.lines().collect();
    assert!(
        advice.len() == 7
            && advice.iter().all(|line| line.starts_with("netcon_") && line.contains("\"_total\" suffix")),
        "{linted:?}"
    );
}
