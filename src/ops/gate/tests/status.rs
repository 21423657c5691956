//! Which quotas get a decision, and the status that is written to them.

use super::*;

fn status(hard: &str, used: &str) -> Value {
    json!({"hard": pairs(hard), "used": pairs(used)})
}

fn entry(namespace: &str, hard: &str, used: &str) -> Value {
    json!({"namespace": namespace, "status": status(hard, used)})
}

/// `a` and `b` share 1 cpu, and use 100m and 200m of it; `c` is outside.
fn team(old: Value) -> Vec<Value> {
    let spaces = [namespace("a", "team=x"), namespace("b", "team=x"), namespace("c", "")];
    let pods = [running("a/p", 100), running("b/p", 200), running("c/p", 400)];
    [&spaces[..], &pods, &[team_quota(pairs("cpu=1")).with(json!({"status": old}))]].concat()
}

#[test]
fn a_quotas_status_holds_its_pod_keys_as_after_the_releases() {
    let hard = "count/pods=9 cpu=1 hugepages-2Mi=4Mi memory=1Gi";
    let objects = [
        quota("a/q", pairs(hard).with(pairs("services=3"))),
        running("a/busy", 300),
        gated("a/released", 200),
        gated("a/waiting", 0).with(asking("cpu=600m hugepages-2Mi=2Mi", "")),
    ];
    let expected = status(hard, "count/pods=2 cpu=500m hugepages-2Mi=0 memory=0");
    assert_eq!(status_after(&objects, Given::default(), "q"), expected);
}

#[test]
fn a_status_is_written_only_when_a_pod_key_differs_by_value() {
    let (changed, same) = (["Act", "StatusChanged"], ["Skip", "UpToDate"]);
    for (label, old, expected) in [
        ("right", status("cpu=1 memory=1Gi", "cpu=100m memory=0"), same),
        ("spelled otherwise", status("cpu=1000m memory=1024Mi", "cpu=0.1 memory=0Gi"), same),
        ("with other keys", status("cpu=1 memory=1Gi services=3", "cpu=100m memory=0 services=1"), same),
        ("empty", json!({}), changed),
        ("an old limit", status("cpu=2 memory=1Gi", "cpu=100m memory=0"), changed),
        ("an old usage", status("cpu=1 memory=1Gi", "cpu=101m memory=0"), changed),
        ("an unreadable usage", status("cpu=1 memory=1Gi", "cpu=100m memory=lots"), changed),
        ("a zero left out", status("cpu=1 memory=1Gi", "cpu=100m"), changed),
        ("a pod key too many", status("cpu=1 memory=1Gi", "cpu=100m memory=0 pods=1"), changed),
    ] {
        let objects = [quota("a/q", pairs("cpu=1 memory=1Gi")).with(json!({"status": old})), running("a/p", 100)];
        let decision = decision_on(&plan(&gate(), &objects), "q");
        assert_eq!([&decision["outcome"], &decision["reason"]], expected, "{label}");
        assert_eq!(decision["actions"].as_array().unwrap().len(), usize::from(expected == changed), "{label}");
    }
}

#[test]
fn a_status_patch_drops_old_pod_keys_and_leaves_other_keys_alone() {
    let old = json!({"metadata": {"resourceVersion": "7"}, "status": status("pods=5 services=3", "pods=2 services=1")});
    let objects = [quota("a/q", pairs("cpu=1 services=4")).with(old)];
    assert_eq!(status_after(&objects, Given::default(), "q"), status("cpu=1 services=3", "cpu=0 services=1"));
    let action = &decision_on(&plan(&gate(), &objects), "q")["actions"][0];
    assert_eq!([&action["verb"], &action["subresource"]], ["patch", "status"]);
    assert_eq!(action["patch"]["metadata"]["resourceVersion"], "7");
    assert_eq!(action["bookkeeping"], true);
}

#[test]
fn a_cluster_quota_keeps_a_total_and_an_entry_for_each_matching_namespace() {
    let objects = [team(json!({})), vec![namespace("empty", "team=x"), gated("b/new", 50)]].concat();
    let entries = [entry("a", "cpu=1", "cpu=100m"), entry("b", "cpu=1", "cpu=250m"), entry("empty", "cpu=1", "cpu=0")];
    let expected = json!({"total": status("cpu=1", "cpu=350m"), "namespaces": entries});
    assert_eq!(status_after(&objects, Given::default(), "team"), expected);
}

#[test]
fn a_namespace_missing_from_files_is_known_by_its_objects() {
    let objects =
        [cluster_quota("all", pairs("pods=9")), running("a/p", 1), quota("b/q", json!({})), held_lock("c", &[])];
    let entries = [entry("a", "pods=9", "pods=1"), entry("b", "pods=9", "pods=0"), entry("c", "pods=9", "pods=0")];
    assert_eq!(status_after(&objects, Given::default(), "all")["namespaces"], json!(entries));
}

#[test]
fn a_cluster_quotas_entries_are_compared_in_any_order() {
    let (a, b) = (entry("a", "cpu=1", "cpu=100m"), entry("b", "cpu=1", "cpu=0.2"));
    for (label, total, entries, expected) in [
        ("sorted", "cpu=300m", json!([a, b]), "UpToDate"),
        ("reversed", "cpu=0.3", json!([b, a]), "UpToDate"),
        ("an outsider with other keys", "cpu=300m", json!([a, b, entry("c", "services=3", "")]), "UpToDate"),
        ("an old total", "cpu=301m", json!([a, b]), "StatusChanged"),
        ("an old entry", "cpu=300m", json!([a, entry("b", "cpu=1", "cpu=0")]), "StatusChanged"),
        ("an entry missing", "cpu=300m", json!([a]), "StatusChanged"),
        ("an entry twice", "cpu=300m", json!([a, b, b]), "StatusChanged"),
        ("an outsider with pod keys", "cpu=300m", json!([a, b, entry("c", "cpu=1", "cpu=400m")]), "StatusChanged"),
    ] {
        let objects = team(json!({"total": status("cpu=1", total), "namespaces": entries}));
        assert_eq!(decision_on(&plan(&gate(), &objects), "team")["reason"], expected, "{label}");
    }
}

#[test]
fn entries_of_other_namespaces_lose_their_pod_keys_and_go_when_empty() {
    let old = [
        entry("gone", "cpu=1", "cpu=1"),
        entry("c", "cpu=1 services=3", "cpu=400m services=2"),
        entry("b", "pods=5 services=3", "pods=1 services=1"),
    ];
    let objects = team(json!({"total": status("pods=5 services=3", "pods=1 services=3"), "namespaces": old}));
    let new = [
        entry("a", "cpu=1", "cpu=100m"),
        entry("b", "cpu=1 services=3", "cpu=200m services=1"),
        entry("c", "services=3", "services=2"),
    ];
    let expected = json!({"total": status("cpu=1 services=3", "cpu=300m services=3"), "namespaces": new});
    assert_eq!(status_after(&objects, Given::default(), "team"), expected);
}

#[test]
fn pods_are_decided_first_then_namespace_quotas_cluster_quotas_and_locks() {
    let mut objects = vec![held_lock("b", &[]), gated("c/p", 1), held_lock("a", &[])];
    objects.extend(["c2", "c1"].map(|name| cluster_quota(name, pairs("pods=9"))));
    objects.extend(["b/q1", "a/q3", "a/q2"].map(|path| quota(path, pairs("pods=9"))));
    let decisions = plan(&gate(), &objects);
    let names = reasons(&decisions).iter().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>().join(" ");
    assert_eq!(names, "p q2 q3 q1 c1 c2 aaqjqc aaqjqc aaqjqc");
    assert_eq!(subjects(&decisions, "Unlocked"), ["a/aaqjqc", "b/aaqjqc", "c/aaqjqc"]);
}

#[test]
fn only_quotas_and_locks_of_selected_live_namespaces_are_decided() {
    for (given, dying, expected) in [
        (Given::default(), "", "a/q b/q c/q /team a/aaqjqc c/aaqjqc"),
        (selecting("app=none"), "", "a/q b/q c/q /team a/aaqjqc c/aaqjqc"),
        (only("b"), "", "b/q /team"),
        (only("c"), "", "c/q c/aaqjqc"),
        (Given::default(), "a", "b/q c/q /team c/aaqjqc"),
        (Given::default(), "a b", "c/q c/aaqjqc"),
        (only("a"), "a", ""),
    ] {
        let mut objects = vec![team_quota(pairs("pods=9")), held_lock("a", &[]), held_lock("c", &[])];
        for (name, labels) in [("a", "team=x"), ("b", "team=x"), ("c", "")] {
            objects.push(namespace(name, labels).with(phase(if dying.contains(name) {
                "Terminating"
            } else {
                "Active"
            })));
            objects.push(quota(&format!("{name}/q"), pairs("pods=9")));
        }
        let decisions = plan_given(&gate(), &objects, given);
        let decided = [subjects(&decisions, "StatusChanged"), subjects(&decisions, "Unlocked")].concat();
        assert_eq!(decided.join(" "), expected, "-n {:?}, terminating {dying:?}", given.namespace);
    }
}

#[test]
fn a_second_pass_finds_nothing_to_do() {
    let objects =
        [team(json!({})), vec![quota("a/q", pairs("cpu=0.5")), gated("a/p1", 300), gated("a/p2", 300)]].concat();
    let after = carry_out(&plan(&gate(), &objects), &objects);
    assert_eq!(reasons(&plan(&gate(), &after)), ["p2 ExceedsQuota", "q UpToDate", "team UpToDate"]);
}
