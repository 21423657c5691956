//! The metrics of quotas and of waiting pods.

use super::*;
use crate::plan::{ActionResult, Pass};

fn samples(decisions: &[Decision]) -> Vec<String> {
    let gauges = gate().gauges(decisions, now());
    let lines = gauges.iter().flat_map(|gauge| {
        let name = gauge.name.trim_start_matches("kubectl_sched_");
        gauge.samples.iter().map(move |(labels, value)| format!("{name} {} {value}", labels[1..].join("/")))
    });
    lines.collect()
}

fn objects() -> Vec<Value> {
    let quotas =
        [quota("a/q", pairs("cpu=1")), quota("idle/q", pairs("memory=1Ki")), cluster_quota("all", pairs("pods=9"))];
    let pods = [
        running("a/busy", 250),
        gated("a/fits", 500).with(aged(90)),
        gated("a/old", 500).with(aged(60)),
        gated("a/new", 500).with(aged(5)),
    ];
    [&quotas[..], &pods].concat()
}

#[test]
fn quotas_and_queues_are_measured_as_the_pass_leaves_them() {
    let expected = [
        "quota_hard a/q/cpu 1",
        "quota_hard idle/q/memory 1024",
        "quota_hard /all/pods 9",
        "quota_used a/q/cpu 0.75",
        "quota_used idle/q/memory 0",
        "quota_used /all/pods 2",
        "waiting_pods a 2",
        "waiting_pods idle 0",
        "oldest_waiting_pod_age_seconds a 60",
        "oldest_waiting_pod_age_seconds idle 0",
    ];
    assert_eq!(samples(&plan(&gate(), &objects())), expected);
}

#[test]
fn a_pod_whose_release_was_not_made_still_waits() {
    let mut decisions = plan(&gate(), &objects());
    let actions = decisions.iter_mut().flat_map(|decision| &mut decision.actions);
    actions.for_each(|action| action.result = Some(ActionResult::NotTried(String::new())));
    assert_says(&samples(&decisions).join("\n"), &["used a/q/cpu 0.25", "waiting_pods a 3", "age_seconds a 90"]);
}

#[test]
fn released_pods_use_quota_even_if_its_status_could_not_be_written() {
    let mut decisions = plan(&gate(), &objects());
    let statuses = decisions.iter_mut().filter(|it| reason(it) == "StatusChanged").flat_map(|it| &mut it.actions);
    statuses.for_each(|action| action.result = Some(ActionResult::Rejected(String::new())));
    assert_says(&samples(&decisions).join("\n"), &["used a/q/cpu 0.75"]);
}

#[test]
fn a_namespace_under_a_cluster_quota_alone_reports_an_empty_queue() {
    let decisions = plan(&gate(), &[team_quota(pairs("pods=9")), namespace("idle", "team=x")]);
    assert_says(&samples(&decisions).join("\n"), &["waiting_pods idle 0"]);
}
