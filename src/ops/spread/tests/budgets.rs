//! Which disruption budgets cover a pod, and how many evictions they allow.

use proptest::prelude::*;

use super::*;

fn selecting(selector: Value) -> Value {
    json!({"spec": {"selector": selector}})
}

/// How many of three surplus pods are evicted under this budget; the others must wait for it.
fn evictions_under(budget: Value) -> usize {
    let decisions = decide("", &cluster("", "web-1@a web-2@a web-3@a web-4@a").and([budget]));
    let surplus: Vec<&str> = decisions[..3].iter().map(reason).collect();
    let evicted = surplus.iter().take_while(|reason| **reason == "Duplicate").count();
    assert_eq!(surplus[evicted..], vec!["DisruptionBudget"; 3 - evicted]);
    evicted
}

#[test]
fn a_budget_covers_the_pods_of_its_namespace_that_its_selector_matches() {
    let app_is = |operator| json!({"matchExpressions": [{"key": "app", "operator": operator, "values": ["web"]}]});
    for (case, path, selector, expected) in [
        ("an empty selector", "shop/one", json!({}), "DisruptionBudget"),
        ("no selector", "shop/one", Value::Null, "Duplicate"),
        ("its labels", "shop/one", json!({"matchLabels": {"app": "web"}}), "DisruptionBudget"),
        ("other labels", "shop/one", json!({"matchLabels": {"app": "db"}}), "Duplicate"),
        ("an expression that holds", "shop/one", app_is("In"), "DisruptionBudget"),
        ("an expression that fails", "shop/one", app_is("NotIn"), "Duplicate"),
        ("another namespace", "town/one", json!({}), "Duplicate"),
    ] {
        assert_eq!(first_reason("", &pair().and([budget(path, 0).with(selecting(selector))])), expected, "{case}");
    }
}

#[test]
fn several_budgets_hold_a_pod_however_much_they_allow() {
    let both = pair().and([budget("two", 9), budget("one", 9)]);
    assert_eq!(first_reason("", &both), "SeveralBudgets");
    assert_eq!(facts("", &both, "web-1")["budgets"], json!(["one", "two"]));
    assert_eq!(first_reason("", &both.set("two", selecting(json!({"matchLabels": {"app": "db"}})))), "Duplicate");
}

#[test]
fn a_budget_is_stale_while_its_observed_generation_is_behind() {
    for (generation, observed, expected) in [
        (Some(2), Some(1), "BudgetStale"),
        (Some(2), Some(2), "Duplicate"),
        (Some(2), Some(3), "Duplicate"),
        (Some(1), None, "BudgetStale"),
        (None, None, "Duplicate"),
    ] {
        let patch = json!({"metadata": {"generation": generation}, "status": {"observedGeneration": observed}});
        let objects = pair().and([budget("one", 1).with(patch)]);
        assert_eq!(first_reason("", &objects), expected, "{observed:?} of {generation:?}");
    }
}

#[test]
fn each_eviction_uses_one_of_the_allowed_disruptions() {
    for (allowed, evicted) in [(None, 0), (Some(-1), 0), (Some(0), 0), (Some(1), 1), (Some(2), 2), (Some(9), 3)] {
        let budget = budget("one", 0).with(json!({"status": {"disruptionsAllowed": allowed}}));
        assert_eq!(evictions_under(budget), evicted, "{allowed:?} allowed");
    }
}

#[test]
fn evictions_stop_once_over_two_thousand_pods_are_disrupted() {
    for (disrupted, evicted) in [(1998, 3), (1999, 2), (2000, 1), (2001, 0), (2002, 0)] {
        let pods: Value = (0..disrupted).map(|index| (format!("gone-{index}"), NOW)).collect();
        let budget = budget("one", 9).with(json!({"status": {"disruptedPods": pods}}));
        assert_eq!(evictions_under(budget), evicted, "{disrupted} disrupted");
    }
}

#[test]
fn groups_share_a_budget_and_different_budgets_are_counted_apart() {
    let only = |app: &str| budget(app, 1).with(selecting(json!({"matchLabels": {"app": app}})));
    for (case, pods, budgets, expected) in [
        ("one budget", "db-1@a db-2@a", vec![budget("all", 1)], "DisruptionBudget"),
        ("one each", "db-1@a db-2@a", vec![only("db"), only("web")], "Duplicate"),
        ("an earlier eviction under none", "db-1@a db-2@a", vec![only("web")], "Duplicate"),
        ("namesakes", "mall/db-1@a mall/db-2@a", vec![budget("all", 1), budget("mall/all", 1)], "Duplicate"),
    ] {
        let objects = cluster("", &format!("{pods} web-1@a web-2@a")).and(budgets);
        assert_eq!(
            judged("", &objects),
            format!("db-1 Duplicate, db-2 Newest, web-1 {expected}, web-2 Newest"),
            "{case}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn evictions_stay_within_the_budget_and_the_free_nodes(places in prop::collection::vec(0..5usize, 0..9), allowed in 0..4usize) {
        let pods = places.iter().enumerate().map(|(index, place)| pod(&format!("web-{index}"), &format!("n{place}")));
        let objects = cluster("n0 n1 n2 n3 n4", "").and(pods).and([budget("all", allowed)]);
        let occupied = std::collections::BTreeSet::from_iter(&places).len();
        for flags in ["", "--fit"] {
            let evicted = decide(flags, &objects).iter().filter(|decision| reason(decision) == "Duplicate").count();
            prop_assert_eq!(evicted, allowed.min(5 - occupied).min(places.len() - occupied));
        }
    }
}
