//! `place`, `capacity` and `explain` on the cluster in `examples/place`, from its file and from a real server.

mod access;
mod arguments;
mod gate;
mod snapshots;

use crate::support::api::objects_in;
use crate::support::examples::NOW;
use crate::support::run::source;
use crate::support::*;

const LOSE_A_ZONE: &str = "place --lose-each topology.kubernetes.io/zone";

fn objects() -> Vec<Value> {
    objects_in(&source("examples/place/cluster.yaml"))
}

fn lab() -> Lab {
    let lab = Lab::new();
    lab.store(objects());
    lab
}

fn from_file(line: &str) -> Ran {
    sched(&format!("{line} -f examples/place"))
}

/// A file that changes only this much of the Deployment `web`.
fn web_with(scratch: &Scratch, name: &str, spec: Value) -> String {
    let metadata = json!({"name": "web", "namespace": "shop"});
    scratch.write(name, json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}))
}

fn more_replicas(scratch: &Scratch) -> String {
    web_with(scratch, "more.json", json!({"replicas": 6}))
}

fn larger_template(scratch: &Scratch) -> String {
    let container = json!({"name": "web", "image": "shop/web:4", "resources": {"requests": {"cpu": "3"}}});
    web_with(scratch, "larger.json", json!({"template": {"spec": {"containers": [container]}}}))
}

/// One of every sort.
fn questions(scratch: &Scratch) -> Vec<String> {
    let mut lines = Vec::from(
        [
            "place -A --per-node",
            "place --drain node-3",
            "place --drain-selector topology.kubernetes.io/zone=eu-1b",
            LOSE_A_ZONE,
            "capacity -A",
            "capacity -A --by pool",
            "capacity deploy/web -n shop",
            "capacity pod/db-0 -n shop",
            "capacity -n shop --requests cpu=1",
            "explain pod/train-7 -n ml",
            "explain pod/db-0 -n shop",
            "explain deploy/web -n shop",
            "explain node/node-1 -A",
        ]
        .map(str::to_owned),
    );
    lines.extend([more_replicas(scratch), larger_template(scratch)].map(|file| format!("place -n shop --with {file}")));
    lines.iter().map(|line| format!("{line} --now {NOW} -o json")).collect()
}

/// What the model said, without what other passes add to `explain`. It is never empty.
fn answer(ran: &Ran) -> Vec<Value> {
    let answer = match ran.json()["explanations"].as_array() {
        Some(explanations) => explanations.iter().filter(|it| it["pass"] == "place").cloned().collect(),
        None => ran.decisions(),
    };
    assert!(!answer.is_empty(), "{ran:?}");
    answer
}

/// `name Reason` for each decision.
fn verdicts(ran: &Ran) -> Vec<String> {
    let verdict = |it: &Value| format!("{} {}", it["subject"]["name"], it["reason"]).replace('"', "");
    ran.decisions().iter().map(verdict).collect()
}

#[test]
fn only_reads_reach_the_server_with_or_without_dry_run() {
    let lab = lab();
    let before = lab.state();
    for line in questions(&lab.scratch) {
        let ran = lab.sched(&line).ok();
        assert!(!answer(&ran).is_empty() && ran.actions().is_empty(), "{line}");
    }
    for line in ["place -A", "place --drain node-3", LOSE_A_ZONE, "capacity deploy/web -n shop"] {
        let run = |more| lab.sched(&format!("{line} --now {NOW} -o json {more}")).ok().out;
        assert_eq!(run("--dry-run"), run(""));
    }
    assert!(lab.proxy.saw_only_reads() && lab.events().is_empty());
    assert_eq!(lab.state(), before);
}

#[test]
fn a_server_and_a_file_give_the_same_answers() {
    let lab = lab();
    // A manifest has no UID until it is stored.
    let facts = |ran: Ran| {
        Vec::from_iter(
            answer(&ran.ok()).into_iter().map(|it| it.with(json!({"subject": {"uid": null}, "about": {"uid": null}}))),
        )
    };
    for line in questions(&lab.scratch) {
        assert_eq!(facts(lab.sched(&line)), facts(from_file(&line)), "{line}");
    }
    assert_eq!(
        lab.sched("place -A -o json").ok().decision("train-7")["facts"]["objections"],
        json!({"Insufficient memory": 2, "node(s) had no available volume zone": 2, "node(s) had untolerated taint(s)": 1})
    );
}

#[test]
fn the_exit_code_is_3_only_on_request_and_only_if_a_subject_waits() {
    let lab = lab();
    let fitting = format!("place -n shop --with {}", more_replicas(&lab.scratch));
    for (line, code) in [
        ("place -A", 3),
        ("place -n shop", 0),
        (&fitting, 0),
        ("place --drain node-3", 0),
        ("place --drain node-3 --drain node-4", 3),
        (LOSE_A_ZONE, 3),
    ] {
        lab.sched(&format!("{line} --exit-code")).exits(code);
        from_file(&format!("{line} --exit-code")).exits(code);
        from_file(line).ok();
    }
}

#[test]
fn a_drain_spans_all_namespaces_unless_one_is_named() {
    let lab = lab();
    let drain = |more| verdicts(&lab.sched(&format!("place --drain node-1 -o json {more}")).ok());
    assert_eq!(drain(""), ["logs-x2m9s Fixed", "cache-0 Fits", "web-5c8d-b4xkp Fits"]);
    assert_eq!(drain("-n kube-system"), ["logs-x2m9s Fixed"]);
}

#[test]
fn a_server_of_another_minor_version_is_mentioned() {
    let lab = lab();
    let assumptions =
        |line: &str| lab.sched(&format!("{line} -o json")).ok().json()["conclusion"]["assumptions"].clone();
    let play = |reply: Fault| lab.proxy.on(move |seen| seen.path.starts_with("/version").then(|| reply.clone()));
    let version = |minor: &str, full: &str| {
        Fault::Reply(200, lab.expect("GET", "/version", &Value::Null).with(json!({"minor": minor, "gitVersion": full})))
    };
    play(version("34", "v1.34.9"));
    let usual = assumptions("place -A");
    assert_eq!(usual.as_array().unwrap().len(), 1, "{usual}");

    play(version("31+", "v1.31.4-eks-2d5f260"));
    for line in ["place -A", "capacity --requests cpu=1", "explain pod/train-7 -n ml"] {
        let assumed = assumptions(line)[1].to_string();
        assert!(assumed.contains("1.34") && assumed.contains("1.31"), "{line}: {assumed}");
    }
    let file = lab.scratch.path("snapshot.json");
    lab.sched(&format!("place -A --save-snapshot {file}")).ok().shows("1.31");
    sched(&format!("place -f {file}")).ok().shows("1.31");

    play(Fault::status(403));
    assert_eq!(assumptions("place -A"), usual);
}
