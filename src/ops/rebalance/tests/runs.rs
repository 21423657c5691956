//! The order of a run, its limits and budgets, and what one plugin leaves for the next.

use super::*;
use crate::plan::approval::Fingerprint;

fn all_old() -> Value {
    policy(&[old_age()])
}

#[test]
fn only_pods_on_two_or_more_ready_and_selected_nodes_are_seen() {
    let objects = cluster("a1 a2 b", "web-1@a1 web-2@a2 web-3@b web-4@ web-5@unknown");
    let without_conditions = json!({"status": {"conditions": null}});
    assert_eq!(
        upstream(&all_old(), &objects.clone().set("a1", without_conditions).set("b", cordoned())),
        "web-1 web-2 web-3"
    );
    assert_eq!(upstream(&all_old(), &objects.clone().set("a1", not_ready())), "web-2 web-3");
    assert_eq!(upstream(&all_old().with(at("nodeSelector", "zone=a")), &objects), "web-1 web-2");
    let lone = all_old().with(at("nodeSelector", "zone=b"));
    assert_eq!(upstream(&lone, &objects), "");
    assert_says(&warnings(&unguarded(&lone), &objects), &["nothing is decided", "nodeSelector"]);
}

#[test]
fn deschedule_plugins_of_all_profiles_come_first_each_with_its_own_evictor() {
    let lax = ("DefaultEvictor", at("evictLocalStoragePods", true));
    let profiles = [profile("first", &[("RemoveDuplicates", usual())]), profile("second", &[lax, (TAINTS, usual())])];
    let objects =
        cluster("a b c", "web-1@a web-2@a db-1@c").set("c", tainted("x:NoSchedule")).set("db-1", with_local_data());
    let decisions = plan(&unguarded(&all_old().with(at("profiles", profiles))), &objects.0);
    assert_eq!(reasons(&decisions), [format!("db-1 {TAINTS}"), "web-1 RemoveDuplicates".to_owned()]);
    assert_eq!(
        decision_on(&decisions, "db-1")["facts"],
        json!({"profile": "second", "plugin": TAINTS, "node": "c", "cause": "x:NoSchedule", "budgets": []})
    );
    assert_eq!(rows(&decisions[0]), ["second|NodeTaints|x:NoSchedule|from c|"]);
}

#[test]
fn a_pod_keeps_its_act_else_its_first_wait_listed_where_that_was_made() {
    let evictors =
        [usual(), json!({"evictLocalStoragePods": true, "nodeFit": true}), at("evictLocalStoragePods", true)];
    let objects = cluster("a b", "api-1@a=11 web-1@b=11").set("api-1", with_local_data());
    for (count, expected, profile_of_api) in
        [(1, "api-1:Protected web-1", "0"), (2, "web-1 api-1:NoRoom", "1"), (3, "web-1 api-1", "2")]
    {
        let profiles =
            (0..count).map(|n| profile(&n.to_string(), &[("DefaultEvictor", evictors[n].clone()), old_age()]));
        let policy = all_old().with(at("profiles", Vec::from_iter(profiles)));
        assert_eq!(upstream(&policy, &objects), expected);
        assert_eq!(facts_on(&unguarded(&policy), &objects, "api-1")["profile"], profile_of_api);
    }
}

#[test]
fn limits_are_checked_in_order_and_before_budgets() {
    let objects = cluster("a b", "blog/web-1@a web-2@a web-3@b web-4@b");
    let (total, node, namespace) =
        ("maxNoOfPodsToEvictTotal", "maxNoOfPodsToEvictPerNode", "maxNoOfPodsToEvictPerNamespace");
    for (limits, expected) in [
        (json!({total: 0}), "total total total total"),
        (json!({total: 2, node: 1}), "- node - total"),
        (json!({node: 1, namespace: 1}), "- node - node"),
        (json!({namespace: 1}), "- - namespace namespace"),
    ] {
        let decisions = json!(plan(&unguarded(&all_old().with(limits.clone())), &objects.0));
        let held = decisions.as_array().unwrap().iter().map(|it| it["facts"]["limit"].as_str().unwrap_or("-"));
        assert_eq!(Vec::from_iter(held).join(" "), expected, "{limits}");
    }
    let (one, spent) = (all_old().with(at(total, 1)), objects.and([budget("blog/all", 0), budget("all", 0)]));
    assert_eq!(
        upstream(&one, &spent.clone().set("web-2", in_phase("Pending"))),
        "web-1:DisruptionBudget web-2 web-3:EvictionLimit web-4:EvictionLimit"
    );
    assert_eq!(facts_on(&unguarded(&one), &spent, "web-3")["budgets"], json!(["all"]));
    assert_eq!(facts_on(&unguarded(&all_old().with(at(total, 0))), &spent, "web-3")["budgets"], Value::Null);
}

#[test]
fn pods_outside_the_scope_use_no_limit_and_max_changes_comes_last() {
    let objects = cluster("a b", "blog/web-1@a api-2@a web-3@b web-4@b");
    let pass = unguarded(&all_old().with(at("maxNoOfPodsToEvictTotal", 2)));
    for (given, expected) in [
        (Given { namespace: Some("shop"), ..Given::default() }, "api-2 web-3 web-4:EvictionLimit"),
        (
            Given { selector: "app=web", max_changes: Some(1), ..Given::default() },
            "web-1 web-3:ChangeLimit web-4:ChangeLimit",
        ),
    ] {
        assert_eq!(verdicts(&plan_given(&pass, &objects.0, given)), expected);
    }
}

#[test]
fn a_budget_is_bypassed_where_the_server_bypasses_it() {
    let healthy = |current, desired| json!({"status": {"currentHealthy": current, "desiredHealthy": desired}});
    let always = at("spec.unhealthyPodEvictionPolicy", "AlwaysAllow");
    // The first pod takes the one disruption, unless it needs none.
    for (on_the_pod, on_the_budget, is_bypassed) in [
        (usual(), always.clone(), false),
        (in_phase("Pending"), usual(), true),
        (in_phase("Failed"), usual(), true),
        (not_ready(), usual(), false),
        (not_ready(), always.clone(), true),
        (not_ready(), healthy(2, 2), true),
        (not_ready(), healthy(1, 2), false),
    ] {
        let objects = cluster("a b", "web-1@a web-2@a")
            .set("web-1", on_the_pod.clone())
            .and([budget("all", 1).with(on_the_budget)]);
        let expected = if is_bypassed { "web-1 web-2" } else { "web-1 web-2:DisruptionBudget" };
        assert_eq!(upstream(&all_old(), &objects), expected, "{on_the_pod}");
    }
    let twice = cluster("a b", "web-1@a")
        .set("Pod", not_ready())
        .and(["x", "y"].map(|name| budget(name, 1).with(always.clone())));
    assert_eq!(upstream(&all_old(), &twice), "web-1:SeveralBudgets");
}

#[test]
fn an_evicted_pod_still_counts_for_later_plugins_unless_it_is_gone_at_once() {
    let first = ("PodLifeTime", json!({"maxPodLifeTimeSeconds": 1, "labelSelector": {"matchLabels": {"app": "old"}}}));
    let policy = policy(&[first, (LOW, cpu_between(20, 50))]);
    let (abrupt, held) = (at("spec.terminationGracePeriodSeconds", 0), at("metadata.finalizers", ["hold"]));
    for (grace, patch, expected) in [
        (Value::Null, usual(), "old-1 web-1"),
        (json!(0), usual(), "old-1"),
        (json!(0), held, "old-1 web-1"),
        (Value::Null, abrupt.clone(), "old-1"),
        (json!(5), abrupt, "old-1 web-1"),
    ] {
        let objects = cluster("a b", "old-1@a=4 web-1@a=4").set("old-1", patch.clone());
        assert_eq!(upstream(&policy.clone().with(at("gracePeriodSeconds", grace)), &objects), expected, "{patch}");
    }
}

#[test]
fn an_opted_in_pod_that_is_leaving_counts_again_but_gets_no_action() {
    let objects = cluster("a b", "api-1@a web-1@a").set("api-1", annotated(OPT_IN, "").with(terminating()));
    let pass = unguarded(&all_old().with(at("maxNoOfPodsToEvictTotal", 1)));
    assert_eq!(verdicts(&plan(&pass, &objects.0)), "api-1:Protected web-1:EvictionLimit");
    assert_eq!(facts_on(&pass, &objects, "api-1")["objections"], json!(["Terminating"]));
}

#[test]
fn the_grace_period_is_part_of_the_change() {
    let eviction = |grace: Value| {
        plan(&unguarded(&all_old().with(at("gracePeriodSeconds", grace))), &cluster("a b", "web-1@a").0).remove(0)
    };
    let (plain, quick) = (eviction(Value::Null), eviction(json!(0)));
    assert_eq!([&plain, &quick].map(|it| json!(it.actions[0])["gracePeriodSeconds"].take()), [Value::Null, json!(0)]);
    assert_ne!(Fingerprint::of(&plain.subject, &plain.actions[0]), Fingerprint::of(&quick.subject, &quick.actions[0]));
}

#[test]
fn events_tell_of_evictions_and_on_request_of_failures() {
    let objects = cluster("a b", "api-1@a web-1@a blog/web-2@a").and([budget("blog/all", 0)]);
    for is_notifying in [false, true] {
        let settings = json!({"evictionFailureEventNotification": is_notifying, "maxNoOfPodsToEvictTotal": 1});
        let pass = unguarded(&all_old().with(settings));
        let decisions = plan(&pass, &objects.0);
        assert_eq!(verdicts(&decisions), "web-2:DisruptionBudget api-1 web-1:EvictionLimit");
        assert_eq!(
            events(&pass, &decisions[1], ActionResult::Applied),
            ["Normal PodLifeTime pod shop/api-1: Evicted because its age of 2h is above 1m"]
        );
        let failures = [ActionResult::Refused, ActionResult::Failed, ActionResult::Stale].map(|result| {
            events(&pass, &decisions[1], result(String::new())).join("").starts_with("Warning EvictionFailed")
        });
        assert_eq!(failures, [is_notifying, is_notifying, false]);
        assert_eq!(
            Vec::from_iter(decisions.iter().map(|it| pass.event_of_waiting(it).is_some())),
            [is_notifying, false, is_notifying]
        );
    }
}

#[test]
fn a_workload_rests_after_an_eviction() {
    let mut pass = unguarded(&all_old());
    pass.evictor.cooldown = Some(std::time::Duration::from_secs(60));
    let (key, value) = cooldown::label("Deployment/site");
    for (seconds, expected) in [(59, "api-1 web-1:Cooldown"), (60, "api-1 web-1")] {
        let event =
            namespaced("Event", "e", json!({"metadata": {"labels": {key: value}}, "lastTimestamp": ago(seconds)}));
        let set = namespaced("ReplicaSet", "web", owned_by(&[("Deployment", "site")]));
        assert_eq!(verdicts(&plan(&pass, &cluster("a b", "api-1@a web-1@a").and([event, set]).0)), expected);
    }
}
