//! Which pods are surplus, the order in which they are decided, and which rule wins.

use super::*;

fn created(seconds: i64) -> Value {
    json!({"metadata": {"creationTimestamp": ago(seconds)}})
}

#[test]
fn the_last_pod_by_age_and_then_by_name_is_kept() {
    for (ages, expected) in [
        ([30, 20, 10], "web-1 Duplicate, web-2 Duplicate, web-3 Newest"),
        ([10, 30, 20], "web-2 Duplicate, web-3 Duplicate, web-1 Newest"),
        ([10, 10, 20], "web-3 Duplicate, web-1 Duplicate, web-2 Newest"),
    ] {
        let objects = cluster("", "web-3@a web-2@a web-1@a")
            .set("web-1", created(ages[0]))
            .set("web-2", created(ages[1]))
            .set("web-3", created(ages[2]));
        assert_eq!(judged("", &objects), expected, "{ages:?}");
    }
}

#[test]
fn only_domains_over_the_maximum_are_judged_and_they_keep_that_many() {
    let objects = cluster("", "web-1@a web-2@a web-3@a web-4@b web-5@b web-6@c");
    for (flags, expected) in [
        ("", "web-1 Duplicate, web-2 Duplicate, web-3 Newest, web-4 Duplicate, web-5 Newest"),
        ("--max-per-domain 2", "web-1 Duplicate, web-2 Newest, web-3 Newest"),
        ("--max-per-domain 3", ""),
    ] {
        assert_eq!(judged(flags, &objects), expected, "{flags}");
    }
}

#[test]
fn a_groups_pods_are_taken_in_pod_order_across_domains() {
    let objects = cluster("a b c", "web-1@b web-2@a web-3@b web-4@a");
    assert_eq!(judged("", &objects), "web-1 Duplicate, web-2 NoRoom, web-3 Newest, web-4 Newest");
}

#[test]
fn groups_are_taken_by_namespace_kind_and_name() {
    let objects = cluster("", "town/ant-1@a town/ant-2@a db-1@a db-2@a zoo-1@a zoo-2@a web-1@a web-2@a")
        .set("db-1", owned_by("StatefulSet", "db"))
        .set("db-2", owned_by("StatefulSet", "db"))
        .set("zoo-1", created(60))
        .set("zoo-2", created(50));
    let mut evicted = reasons(&decide("", &objects));
    evicted.retain(|line| line.ends_with("Duplicate"));
    assert_eq!(evicted, ["web-1 Duplicate", "zoo-1 Duplicate", "db-1 Duplicate", "ant-1 Duplicate"]);
}

#[test]
fn the_first_rule_that_applies_decides() {
    type Obstacle = fn(Objects) -> Objects;
    // From the last rule to the first: each obstacle joins all those before it.
    let obstacles: [(&str, &str, Obstacle); 8] = [
        ("Wait", "ChangeLimit", |objects| objects),
        ("Wait", "DisruptionBudget", |objects| objects.and([budget("one", 0)])),
        ("Wait", "BudgetStale", |objects| objects.set("one", stale_budget("one", 0))),
        ("Wait", "SeveralBudgets", |objects| objects.and([stale_budget("two", 0)])),
        ("Wait", "NoRoom", |objects| objects.set("b", unready())),
        ("Wait", "Cooldown", |objects| objects.and([past_eviction("", 1)])),
        ("Skip", "Protected", |objects| objects.set("web-1", protected())),
        ("Skip", "Newest", |objects| objects.set("web-1", created(1))),
    ];
    let mut objects = pair().set("Pod", created(60));
    for (outcome, reason, add) in obstacles {
        objects = add(objects);
        let decision = decision_on(&decide("--cooldown 60 --max-changes 0", &objects), "web-1");
        let found = json!([decision["outcome"], decision["reason"], decision["actions"]]);
        assert_eq!(found, json!([outcome, reason, []]));
    }
}

#[test]
fn max_changes_counts_evictions_across_groups() {
    let objects = cluster("", "db-1@a db-2@a web-1@a web-2@a");
    for (flags, db, web) in [
        ("--max-changes 0", "ChangeLimit", "ChangeLimit"),
        ("--max-changes 1", "Duplicate", "ChangeLimit"),
        ("--max-changes 2", "Duplicate", "Duplicate"),
    ] {
        assert_eq!(judged(flags, &objects), format!("db-1 {db}, db-2 Newest, web-1 {web}, web-2 Newest"), "{flags}");
    }
}

#[test]
fn a_pod_that_stays_uses_no_place_no_budget_and_no_change() {
    let one_of_each = cluster("a b", "web-1@a web-2@a web-3@a").and([budget("all", 1)]);
    let second = budget("second", 1).with(json!({"spec": {"selector": {"matchLabels": {"twice": "yes"}}}}));
    for (reason, patch) in [
        ("Protected", protected()),
        ("NoRoom", json!({"spec": {"nodeSelector": {"host": "a"}}})),
        ("SeveralBudgets", labelled(json!({"twice": "yes"}))),
    ] {
        let objects = one_of_each.clone().and([second.clone()]).set("web-1", patch);
        assert_eq!(judged("--max-changes 1", &objects), format!("web-1 {reason}, web-2 Duplicate, web-3 Newest"));
    }
    assert_eq!(judged("--max-changes 0", &one_of_each), "web-1 ChangeLimit, web-2 ChangeLimit, web-3 Newest");
}
