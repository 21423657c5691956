//! `gate` against a real server: the lock, and racing passes.

mod beside_aaq;
mod gangs;
mod standalone;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use crate::support::api::{Api, path_of};
use crate::support::examples::NOW;
use crate::support::*;

const GATE: &str = "ApplicationAwareQuotaGate";

fn pod(namespace: &str, name: &str) -> Value {
    let container = json!({"name": "main", "image": "job", "resources": {"requests": {"cpu": "1"}}});
    json!({"kind": "Pod", "metadata": {"name": name, "namespace": namespace}, "spec": {"containers": [container]}})
}

fn gated(namespace: &str, name: &str) -> Value {
    pod(namespace, name).with(json!({"spec": {"schedulingGates": [{"name": GATE}]}}))
}

fn quota(namespace: &str, cpus: u32) -> Value {
    json!({"kind": "ApplicationAwareResourceQuota", "metadata": {"name": "cpus", "namespace": namespace}, "spec": {"hard": {"requests.cpu": cpus}}})
}

fn is_gated(pod: &Value) -> bool {
    pod["spec"]["schedulingGates"].is_array()
}

fn running(api: &Api) -> Vec<String> {
    api.list("Pod").iter().filter(|pod| !is_gated(pod) && pod["status"]["phase"] != "Succeeded").map(path_of).collect()
}

fn is_locked(lab: &Lab, namespace: &str) -> bool {
    lab.get("AAQJobQueueConfig", &format!("{namespace}/aaqjqc"))["status"].to_string().contains("true")
}

fn delete_just_before_its_release(lab: &Lab, namespace: &str, name: &str) {
    let (api, url, path) = (Api::clone(lab), format!("/pods/{name}"), format!("{namespace}/{name}"));
    lab.proxy.once(
        move |seen| seen.path.contains(&url),
        move |_| {
            api.delete("Pod", &path);
            None
        },
    );
}

#[test]
fn racing_and_killed_passes_never_exceed_the_quota() {
    const QUOTA: usize = 4;
    let lab = Lab::new();
    lab.store((0..12).map(|index| gated("race", &format!("first-{index}"))).chain([quota("race", QUOTA as u32)]));
    // Usage rises only by a release, so replaying the pods' history finds any excess, however brief.
    let since = lab.get("Pod", "")["metadata"]["resourceVersion"].as_str().unwrap().to_owned();
    let (is_over, passes) = (AtomicBool::new(false), AtomicUsize::new(0));
    // These pauses order nothing: they scatter the kills and the churn over all stages of a pass.
    let jitter = |turn: usize| Duration::from_millis((turn * 7919 % 450) as u64);
    thread::scope(|scope| {
        let (api, is_over, passes): (&Api, _, _) = (&lab, &is_over, &passes);
        for _ in 0..3 {
            let mut command = lab.command("gate -n race");
            scope.spawn(move || {
                while !is_over.load(SeqCst) {
                    let (turn, mut child) = (passes.fetch_add(1, SeqCst), command.spawn().unwrap());
                    if turn % 2 == 0 {
                        thread::sleep(jitter(turn));
                        child.kill().unwrap();
                    }
                    Ran::after(child);
                }
            });
        }
        let churn = scope.spawn(move || {
            for turn in 0..20 {
                eventually("a running pod", || !running(api).is_empty());
                match &running(api)[0] {
                    pod if turn % 2 == 0 => drop(api.patch("Pod", pod, json!({"status": {"phase": "Succeeded"}}))),
                    pod => api.delete("Pod", pod),
                }
                api.create(&gated("race", &format!("later-{turn}")));
                thread::sleep(jitter(turn) / 2);
            }
        });
        let churned = churn.join();
        is_over.store(true, SeqCst);
        churned.unwrap();
    });
    lab.sched("gate -n race").ok();
    assert!(running(&lab).len() == QUOTA && !is_locked(&lab, "race"));

    let history =
        lab.expect("GET", &format!("/api/v1/pods?watch=1&timeoutSeconds=2&resourceVersion={since}"), &Value::Null);
    let (mut active, mut most) = (std::collections::BTreeSet::new(), 0);
    for change in history.as_str().unwrap().lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let pod = &change["object"];
        active.remove(&path_of(pod));
        active.extend(
            (change["type"] != "DELETED" && !is_gated(pod) && pod["status"]["phase"] != "Succeeded")
                .then(|| path_of(pod)),
        );
        most = most.max(active.len());
    }
    assert_eq!((most, active.len()), (QUOTA, QUOTA));
}

#[test]
fn reads_and_writes_follow_the_lock_protocol() {
    let lab = Example::of("gate").lab();
    lab.sched("gate -n research").ok();
    let position = |resource| lab.proxy.seen().iter().position(|seen| seen.path.contains(resource)).unwrap();
    assert!(
        position("aaqjobqueueconfigs") < position("applicationawareresourcequotas")
            && position("resourcequotas") < position("/pods")
    );
    let writes: Vec<String> = lab
        .proxy
        .actions()
        .iter()
        .map(|seen| seen.path.split(['/', '?']).skip_while(|part| *part != "research").nth(2).unwrap().to_owned())
        .collect();
    assert_eq!(writes[1..], ["aaqjqc", "train-6", "notebook", "compute", "aaqjqc"]);
    assert!(
        lab.proxy.actions()[1..]
            .iter()
            .all(|seen| seen.status == 200 && seen.json()["metadata"]["resourceVersion"].is_string())
    );
}

#[test]
fn a_failed_take_stops_its_namespace_alone_and_a_failed_release_keeps_the_lock() {
    let lab = Lab::new();
    lab.store(
        ["a", "b", "c"]
            .into_iter()
            .flat_map(|namespace| [quota(namespace, 2), gated(namespace, "one"), gated(namespace, "two")]),
    );
    lab.proxy.on(|seen| {
        (seen.path.contains("/a/aaqjobqueueconfigs/") || seen.path.contains("/b/pods/one")).then(|| Fault::status(403))
    });
    lab.sched("gate -A").exits(1).says("--as system:serviceaccount:");
    assert_eq!(running(&lab), ["b/two", "c/one", "c/two"]);
    assert!(lab.get("ApplicationAwareResourceQuota", "a/cpus")["status"].is_null());
    assert!(is_locked(&lab, "b") && !is_locked(&lab, "c"));
}

#[test]
fn a_cluster_quota_and_the_change_limit_hold_across_rounds() {
    let lab = Lab::new();
    let shared = json!({"quota": {"hard": {"pods": 3}}, "selector": {"annotations": {"team": "red"}}});
    let namespace = |name| json!({"kind": "Namespace", "metadata": {"name": name, "annotations": {"team": "red"}}, "status": {"phase": "Active"}});
    for (limit, released) in [("", 3), ("--max-changes 2", 2)] {
        lab.empty();
        lab.store(
            ["red-1", "red-2"].into_iter().flat_map(|name| [namespace(name), gated(name, "one"), gated(name, "two")]),
        );
        lab.store([
            json!({"kind": "ApplicationAwareClusterResourceQuota", "metadata": {"name": "red"}, "spec": shared}),
        ]);
        lab.proxy.once(|seen| seen.path.contains("/red-1/pods/two"), |_| Some(Fault::status(409)));
        lab.sched(&format!("gate -A {limit}")).ok();
        assert_eq!(running(&lab).len(), released);
        assert_eq!(
            lab.get("ApplicationAwareClusterResourceQuota", "red")["status"]["total"]["used"]["pods"],
            released.to_string()
        );
        assert!(!is_locked(&lab, "red-1"));
    }
}

#[test]
fn works_without_the_lock_kind_but_not_without_leave_to_read_it() {
    let lab = Example::of("gate").lab();
    lab.proxy.on(|seen| seen.path.contains("aaqjobqueueconfigs").then(|| Fault::status(403)));
    lab.sched("gate -A").exits(1);
    assert!(lab.proxy.saw_only_reads());
    lab.proxy.hide("aaq.kubevirt.io", Some("aaqjobqueueconfigs"));
    lab.sched("gate -A").ok().says("no lock");
    assert!(running(&lab).contains(&"research/train-6".to_owned()));
}

#[test]
fn a_lock_taken_for_a_pod_that_vanishes_does_not_use_up_the_change_limit() {
    let lab = Lab::new();
    lab.store([gated("solo", "first"), gated("solo", "second")]);
    delete_just_before_its_release(&lab, "solo", "first");
    lab.sched("gate -n solo --max-changes 1").ok();
    assert_eq!(running(&lab), ["solo/second"]);
}

#[test]
fn a_list_that_is_not_found_never_passes_for_an_empty_one() {
    let lab = Example::of("gate").lab();
    // The last two fail discovery as well.
    for broken in [
        "/applicationawareresourcequotas",
        "clusterresourcequotas",
        "/aaqjobqueueconfigs",
        "/pods",
        "aaq.kubevirt.io",
        "/apis",
    ] {
        lab.proxy.on(move |seen| seen.path.contains(broken).then(|| Fault::status(404)));
        lab.sched("gate -A").exits(1).says("cannot list").says("404");
        assert!(lab.proxy.saw_only_reads(), "{broken}");
    }
    lab.proxy.hide("aaq.kubevirt.io", None);
    assert_eq!(lab.sched("gate -A -o json").ok().decision("train-7")["reason"], "Fits");
}

#[test]
fn kinds_that_are_not_served_need_no_permission() {
    let owners = json!([{"kind": "VirtualMachineInstance", "name": "vm"}]);
    let launcher = json!({"metadata": {"labels": {"kubevirt.io": "virt-launcher"}, "ownerReferences": owners}});
    let lab = Example::of("gate").lab();
    lab.store([json!({"kind": "Pod", "metadata": {"name": "vm", "namespace": "other"}}).with(launcher)]);
    lab.proxy.on(|seen| seen.path.contains("/virtualmachine").then(|| Fault::status(403)));
    lab.sched("gate -A").ok().shows("4 changed");
    assert!(lab.proxy.seen().iter().any(|seen| seen.path.contains("/virtualmachine")));
}

#[test]
fn at_most_a_hundred_waiting_pods_are_announced_in_a_pass() {
    let lab = Lab::new();
    lab.store((0..110).map(|index| gated("full", &format!("job-{index}"))).chain([quota("full", 0)]));
    for (total, sent) in [(100, 100), (110, 10), (110, 0)] {
        lab.proxy.calm();
        lab.sched("gate -n full").ok();
        assert_eq!(
            (lab.events().len(), lab.proxy.seen().iter().filter(|seen| seen.method == "POST").count()),
            (total, sent)
        );
    }
    assert!(lab.find("Event", "full/gate-uid-full-job-0").is_some());
}

#[test]
fn the_diff_shows_the_locks_writes_only_when_wide() {
    let folded = sched("gate -f examples/gate").ok().shows("Lock bookkeeping: 3 writes to research/aaqjqc");
    let wide = sched("gate -f examples/gate -o wide").ok().shows("podsInJobQueue").shows("(create)");
    assert!(!folded.out.contains("podsInJobQueue") && !wide.out.contains("Lock bookkeeping"));
}

#[test]
fn a_real_run_exports_the_quotas_and_the_queue() {
    let lab = Example::of("gate").lab();
    lab.sched(&format!("gate -A --now {NOW} --metrics-file {}", lab.scratch.path("metrics"))).ok();
    for sample in [
        r#"kubectl_sched_quota_hard{namespace="research",pass="gate",quota="compute",resource="requests.cpu"} 16"#,
        r#"kubectl_sched_quota_used{namespace="research",pass="gate",quota="compute",resource="requests.cpu"} 14.5"#,
        r#"kubectl_sched_waiting_pods{namespace="research",pass="gate"} 2"#,
        r#"kubectl_sched_oldest_waiting_pod_age_seconds{namespace="research",pass="gate"} 3300"#,
    ] {
        assert!(lab.scratch.read("metrics").lines().any(|line| line == sample), "{}", lab.scratch.read("metrics"));
    }
}
