//! Taking and clearing a namespace's lock, and the promises that it holds.

use super::*;

const LOCAL: &str = "application-aware-resource-quota-lock";
const SHARED: &str = "application-aware-cluster-resource-quota-lock";

fn lock_with(values: Value, pods: &[&str]) -> Value {
    held_lock("a", pods)
        .with(json!({"status": {"controllerLock": null}}))
        .with(json!({"status": {"controllerLock": values}}))
}

fn actions(decisions: &[Decision], name: &str) -> Vec<Value> {
    decision_on(decisions, name)["actions"].as_array().unwrap().clone()
}

/// `verb name/subresource` for each of a decision's actions.
fn writes(decisions: &[Decision], name: &str) -> Vec<String> {
    let describe = |action: &Value| {
        let name = action["target"]["name"].as_str().or(action["object"]["metadata"]["name"].as_str()).unwrap();
        let part = action["subresource"].as_str().map_or(String::new(), |part| format!("/{part}"));
        format!("{} {name}{part}", action["verb"].as_str().unwrap())
    };
    actions(decisions, name).iter().map(describe).collect()
}

/// The status that the take writes, just before this pod's release.
fn take(decisions: &[Decision], name: &str) -> Value {
    actions(decisions, name).iter().nth_back(1).unwrap()["patch"]["status"].clone()
}

#[test]
fn each_namespaces_first_release_takes_its_lock_and_creates_it_if_missing() {
    let mut objects =
        vec![quota("b/q", pairs("cpu=1")), lock_with(json!({}), &[]), gated("b/big", 2000).with(priority(9))];
    objects.extend(["a/a1", "a/a2", "b/b1", "b/b2"].map(|path| gated(path, 1)));
    let decisions = plan(&gate(), &objects);
    for (pod, expected) in [
        ("big", &[][..]),
        ("a1", &["patch aaqjqc/status", "patch a1"]),
        ("a2", &["patch a2"]),
        ("b1", &["create aaqjqc", "patch aaqjqc/status", "patch b1"]),
        ("b2", &["patch b2"]),
    ] {
        assert_eq!(writes(&decisions, pod), expected, "{pod}");
    }
    let first = actions(&decisions, "b1");
    let created = json!({
        "apiVersion": "aaq.kubevirt.io/v1alpha1",
        "kind": "AAQJobQueueConfig",
        "metadata": {"namespace": "b", "name": "aaqjqc"},
        "spec": {},
    });
    assert_eq!(first[0]["object"], created);
    assert_eq!(Vec::from_iter(first.iter().map(|action| action["bookkeeping"] == true)), [true, true, false]);
}

#[test]
fn a_take_lists_its_namespaces_releases_in_queue_order() {
    let objects = [
        quota("a/q", pairs("pods=2")),
        gated("a/second", 1).with(priority(1)),
        gated("a/top", 1).with(priority(2)),
        gated("a/waiting", 1),
        gated("b/elsewhere", 1),
    ];
    assert_eq!(take(&plan(&gate(), &objects), "top")["podsInJobQueue"], json!(["top", "second"]));
}

#[test]
fn the_cluster_lock_is_taken_and_cleared_only_where_cluster_quotas_are_enabled() {
    for (enabled, names) in [(true, &[LOCAL, SHARED][..]), (false, &[LOCAL])] {
        let objects = [aaq(json!({"allowApplicationAwareClusterResourceQuota": enabled})), gated("a/p", 1)];
        let decisions = plan(&gate(), &objects);
        let all = |value: bool| Value::from_iter(names.iter().map(|name| (*name, value)));
        assert_eq!(take(&decisions, "p"), json!({"podsInJobQueue": ["p"], "controllerLock": all(true)}));
        let cleared = json!({"status": {"podsInJobQueue": null, "controllerLock": all(false)}});
        assert_eq!(actions(&decisions, "aaqjqc")[0]["patch"], cleared);
    }
}

#[test]
fn every_patch_carries_the_version_that_was_read() {
    let version = |version: &str| json!({"metadata": {"resourceVersion": version}});
    let decisions = plan(&gate(), &[held_lock("a", &[]).with(version("7")), gated("a/p", 1).with(version("8"))]);
    let release = actions(&decisions, "p");
    assert_eq!(release[0]["patch"]["metadata"]["resourceVersion"], "7");
    assert_eq!(release[1]["patch"], json!({"metadata": {"resourceVersion": "8"}, "spec": {"schedulingGates": null}}));
    assert_eq!(actions(&decisions, "aaqjqc")[0]["patch"]["metadata"]["resourceVersion"], "7");
}

#[test]
fn a_lock_is_cleared_when_it_is_held_or_taken() {
    let all_free = json!({"another": false, LOCAL: false, SHARED: false});
    for (label, is_held, releases, expected) in [
        ("idle", false, false, None),
        ("held", true, false, Some(json!({"another": false}))),
        ("taken", false, true, Some(all_free.clone())),
        ("held and taken", true, true, Some(all_free)),
    ] {
        let mut objects = vec![lock_with(json!({"another": is_held}), &["gone"])];
        objects.extend(releases.then(|| gated("a/p", 1)));
        let decisions = plan(&gate(), &objects);
        assert_eq!(subjects(&decisions, "Unlocked").len(), expected.iter().count(), "{label}");
        if let Some(values) = expected {
            assert_eq!(decision_on(&decisions, "aaqjqc")["outcome"], "Act", "{label}");
            assert_eq!(writes(&decisions, "aaqjqc"), ["patch aaqjqc/status"], "{label}");
            assert_eq!(
                status_after(&objects, Given::default(), "aaqjqc"),
                json!({"controllerLock": values}),
                "{label}"
            );
        }
    }
}

#[test]
fn a_gated_pod_that_a_held_lock_names_uses_quota() {
    let renamed = held_lock("a", &["p"]).with(json!({"metadata": {"name": "other"}}));
    for (label, lock, pod, used) in [
        ("held", held_lock("a", &["p"]), gated("a/p", 100), "100m"),
        ("one value is true", lock_with(json!({LOCAL: false, SHARED: true}), &["p"]), gated("a/p", 100), "100m"),
        ("all are false", lock_with(json!({LOCAL: false, SHARED: false}), &["p"]), gated("a/p", 100), "0"),
        ("no values", lock_with(json!({}), &["p"]), gated("a/p", 100), "0"),
        ("not named", held_lock("a", &["other"]), gated("a/p", 100), "0"),
        ("another namespace's lock", held_lock("b", &["p"]), gated("a/p", 100), "0"),
        ("a lock of another name", renamed, gated("a/p", 100), "0"),
        ("already released, so counted once", held_lock("a", &["p"]), running("a/p", 100), "100m"),
    ] {
        let objects = [quota("a/q", pairs("cpu=1")), lock, pod];
        assert_eq!(status_after(&objects, selecting("app=none"), "q")["used"]["cpu"], used, "{label}");
    }
}

#[test]
fn a_promised_pod_is_checked_again_without_counting_against_itself() {
    let objects =
        |busy| [quota("a/q", pairs("cpu=1")), held_lock("a", &["p"]), running("a/busy", busy), gated("a/p", 600)];
    assert_eq!(pod_reasons(&plan(&gate(), &objects(400))), "p Fits");
    assert_eq!(status_after(&objects(400), Given::default(), "q")["used"], pairs("cpu=1"));
    let over = decision_on(&plan(&gate(), &objects(401)), "p");
    assert_eq!([&over["reason"], &over["facts"]["exceeded"][0]["used"]], ["ExceedsQuota", "401m"]);
}

#[test]
fn a_lock_stays_held_while_a_pod_keeps_its_promise() {
    let (all, p) = (Given::default(), || gated("a/p", 1));
    for (pods, given, expected, is_cleared) in [
        (vec![p()], all, "p Fits", true),
        (vec![gated("a/p", 2000)], all, "p ExceedsQuota", true),
        (vec![p().with(gates(&["quota", "other"]))], all, "p OtherGates", true),
        (vec![running("a/p", 1)], all, "", true),
        (vec![p()], at_most(0), "p ChangeLimit", false),
        (vec![p().with(asking("cpu=lots", ""))], all, "p InvalidQuantity", false),
        (vec![p()], selecting("app=none"), "", false),
    ] {
        let objects = [pods, vec![quota("a/q", pairs("cpu=1")), held_lock("a", &["p"])]].concat();
        let decisions = plan_given(&gate(), &objects, given);
        assert_eq!(pod_reasons(&decisions), expected);
        assert_eq!(subjects(&decisions, "Unlocked").len(), usize::from(is_cleared), "{expected:?}");
    }
}

#[test]
fn a_take_lists_kept_promises_last_by_name_and_leaves_out_lost_ones() {
    let objects = [
        held_lock("a", &["kept-2", "lost", "gone", "promised", "kept-1"]),
        gated("a/kept-1", 1),
        gated("a/kept-2", 1).with(priority(5)),
        gated("a/lost", 1).with(gates(&["quota", "other"])).with(labelled("app=web")),
        gated("a/new", 1).with(labelled("app=web")),
        gated("a/promised", 1).with(labelled("app=web")),
    ];
    let decisions = plan_given(&gate(), &objects, selecting("app=web"));
    assert_eq!(reasons(&decisions), ["lost OtherGates", "promised Fits", "new Fits"]);
    assert_eq!(take(&decisions, "promised")["podsInJobQueue"], json!(["promised", "new", "kept-1", "kept-2"]));
}

#[test]
fn the_next_pass_can_use_what_a_lost_promise_held() {
    let objects = [quota("a/q", pairs("cpu=1")), held_lock("a", &["big"]), gated("a/big", 2000), gated("a/small", 1)];
    let first = plan(&gate(), &objects);
    assert_eq!(pod_reasons(&first), "big ExceedsQuota, small ExceedsQuota");
    assert_eq!(pod_reasons(&plan(&gate(), &carry_out(&first, &objects))), "big ExceedsQuota, small Fits");
}

#[test]
fn without_the_locks_kind_the_pass_warns_and_releases_anyway() {
    let planned = try_plan(&gate(), &[unserved("AAQJobQueueConfig"), gated("a/p", 1)], Given::default()).unwrap();
    assert_eq!(reasons(&planned.decisions), ["p Fits"]);
    assert_eq!(writes(&planned.decisions, "p"), ["patch p"]);
    assert!(matches!(&planned.warnings[..], [only] if only.contains("aaqjobqueueconfigs")), "{:?}", planned.warnings);
    assert_eq!(try_plan(&gate(), &[gated("a/p", 1)], Given::default()).unwrap().warnings, [""; 0]);
}
