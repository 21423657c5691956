//! What `explain` says of each plugin.

use super::*;

fn said(pass: &Rebalance, objects: &Objects, name: &str) -> String {
    explained(pass, &objects.0, Given::default(), &format!("pod/{name}"))
}

#[test]
fn every_plugin_says_why_it_leaves_a_pod() {
    let pass = guarded(&policy(&[
        ("PodLifeTime", at("maxPodLifeTimeSeconds", 86_400)),
        ("RemoveFailedPods", usual()),
        ("RemovePodsHavingTooManyRestarts", at("podRestartThreshold", 3)),
        (TAINTS, at("namespaces.exclude", ["shop"])),
        (AFFINITY, at("nodeAffinityType", [REQUIRED, PREFERRED])),
        (ANTI, usual()),
        ("RemoveDuplicates", usual()),
        (SKEW, usual()),
        (LOW, cpu_between(5, 50)),
        (HIGH, json!({"thresholds": {"cpu": 30}, "numberOfNodes": 1})),
    ]));
    let objects =
        cluster("a b", "web-1@a=2 web-2@a=1 web-3@b=4").set("web-1", preferring("a").with(over_zones(usual())));
    insta::assert_snapshot!(said(&pass, &objects, "web-1"), @r"
    No decision: no plugin of the policy selects it
    PodLifeTime: its age of 2h is within 1d
    RemoveFailedPods: it has not failed
    RemovePodsHavingTooManyRestarts: it has had 0 restarts, fewer than 3
    RemovePodsViolatingNodeTaints: the plugin's namespaces leave it out
    RemovePodsViolatingNodeAffinity: it has no required node affinity
    RemovePodsViolatingNodeAffinity: its node preferences give no node more than the 100 of a
    RemovePodsViolatingInterPodAntiAffinity: it has no required anti-affinity
    RemoveDuplicates: its node's share is 2 (3 pods on 2 nodes), and it is within that
    RemovePodsViolatingTopologySpreadConstraint: its constraints are met among the evictable pods, or other pods' moves do enough
    LowNodeUtilization: a is at cpu 30%, and only a node above cpu 50% gives pods to those at or below cpu 5%
    HighNodeUtilization: a is at cpu 30%, but numberOfNodes asks for more than 1, and it has 1 source
    Remedy: a change to what those plugins go by, or another --policy
    ");
}

#[test]
fn a_decision_comes_with_what_the_other_plugins_made_of_the_pod_and_a_remedy() {
    let built_in = pass_of(PolicySource::built_in().unwrap(), true);
    let objects = cluster("a b c", "web-1@a web-2@a").set("a", tainted("x:NoSchedule"));
    let opted_out = objects.clone().set("web-1", annotated("kubectl-sched/evict", "false"));
    for (objects, parts) in [
        (
            objects.clone(),
            &[
                "Act (RemovePodsViolatingNodeTaints)",
                "Taints: it made that decision",
                "RemoveDuplicates: the pass has evicted it by then",
                "kubectl-sched/evict",
            ][..],
        ),
        (opted_out, &["(OptedOut)", "Remedy: a --policy of your own"]),
        (objects.clone().set("web-1", with_local_data()), &["(PodsWithLocalStorage)", OPT_IN]),
        (objects.clone().and([budget("all", 0)]), &["Wait (DisruptionBudget)", "a looser budget"]),
        (objects.clone().set("a", not_ready()), &["No decision: its node a is not ready"]),
        (objects.clone().set("b", not_ready()).set("c", not_ready()), &["No decision: it takes 2 ready nodes"]),
        (objects.set("web-1", at("spec.nodeName", "")), &["No decision: it has no node"]),
    ] {
        assert_says(&said(&built_in, &objects, "web-1"), parts);
    }
}

#[test]
fn it_stops_where_the_pass_did_under_max_changes() {
    let pass = unguarded(&policy(&[old_age(), (TAINTS, usual())]));
    let objects = cluster("a b", "web-1@b web-2@a").set("a", tainted("x:NoSchedule"));
    let given = Given { max_changes: Some(1), ..Given::default() };
    assert_says(&explained(&pass, &objects.0, given, "pod/web-2"), &["NodeTaints: Wait (ChangeLimit)"]);
}
