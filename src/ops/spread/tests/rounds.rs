//! Deciding again after an eviction was not made.

use super::*;
use crate::plan::Role;

fn again(flags: &'static str, objects: &Objects, results: &[(&str, ActionResult)]) -> String {
    let (pass, given) = spread(flags);
    reasons(&plan_again(&pass, &objects.0, given, results, |_| ())).join(", ")
}

fn rejected() -> ActionResult {
    ActionResult::Rejected(String::new())
}

fn conflict() -> ActionResult {
    ActionResult::Conflict(String::new())
}

#[test]
fn a_rejected_or_refused_eviction_leaves_its_place_and_its_room_to_the_next_pod() {
    let objects = cluster("a b", "web-1@a web-2@a web-3@a");
    for result in [rejected(), ActionResult::Refused(String::new())] {
        assert_eq!(again("--max-changes 1", &objects, &[("web-1", result)]), "web-2 Duplicate, web-3 Newest");
    }
}

#[test]
fn a_conflict_has_only_its_own_group_decided_again() {
    let objects = cluster("a b", "db-1@a db-2@a web-1@a web-2@a").and([budget("all", 5)]);
    assert_eq!(again("", &objects, &[("web-1", conflict())]), "web-1 Duplicate, web-2 Newest");
}

#[test]
fn the_room_of_an_earlier_eviction_stays_taken_before_its_replacement_exists() {
    let objects = cluster("a b c", "web-1@a web-2@a web-3@a web-4@a");
    assert_eq!(again("", &objects, &[("web-2", conflict())]), "web-2 Duplicate, web-3 NoRoom, web-4 Newest");

    let objects =
        cluster("a b c", "api-1@a api-2@a db-1@a db-2@a web-1@a web-2@a zoo-1@a zoo-2@a").set("Pod", asking(3));
    assert_eq!(
        again("--fit", &objects, &[("db-1", rejected())]),
        "db-2 Newest, web-1 Duplicate, web-2 Newest, zoo-1 NoRoom, zoo-2 Newest"
    );
}

/// A pod that was created after the pass began.
fn replacement(name: &str, node: &str) -> Value {
    pod(name, node).with(at("metadata.creationTimestamp", NOW))
}

#[test]
fn under_fit_an_earlier_eviction_has_exactly_one_replacement_whether_or_not_that_exists_yet() {
    let objects = cluster("a b c d", "web-1@a web-2@a web-3@a web-4@a");
    assert_eq!(moves("--fit", &objects), "web-1 Duplicate a → b, web-2 Duplicate a → c, web-3 Duplicate a → d");
    let leaving = pod("web-1", "a").with(terminating());
    for (new, expected) in [
        (vec![], "d"),
        (vec![leaving], "d"),
        (vec![replacement("web-5", "c")], "d"),
        (vec![replacement("web-5", "b"), replacement("web-6", "").with(pending())], "d"),
        (vec![replacement("web-5", "d"), replacement("web-6", "c")], "b"),
    ] {
        for flags in ["--fit", "--even"] {
            let (pass, given) = spread(flags);
            let decisions =
                plan_again(&pass, &objects.0, given, &[("web-3", conflict())], |after| after.extend(new.clone()));
            assert_eq!(moves_in(&decisions), format!("web-3 Duplicate a → {expected}"), "{flags} {new:?}");
        }
    }
}

#[test]
fn an_eviction_that_was_denied_or_is_in_doubt_keeps_its_landing() {
    // There is room for two of the four replacements, and `db-1` gives its share up.
    let objects = cluster("a b", "api-1@a api-2@a db-1@a db-2@a web-1@a web-2@a zoo-1@a zoo-2@a").set("Pod", asking(2));
    for (result, expected) in
        [(ActionResult::Denied(String::new()), 1), (ActionResult::Failed(String::new()), 1), (rejected(), 2)]
    {
        let decided = again("--fit", &objects, &[("api-1", result.clone()), ("db-1", rejected())]);
        assert_eq!(decided.matches("Duplicate").count(), expected, "{result:?}");
    }
}

/// `web-1` fits only where `api-1` was, and `api-1` and `zoo-1` fit on `c`.
fn chain() -> Objects {
    let only_on = |host: &str| json!({"spec": {"nodeSelector": {"host": host}}});
    cluster("a b c", "api-1@a api-2@a web-1@b web-2@b zoo-1@b zoo-2@b")
        .set("Pod", asking(2))
        .set("zoo-1", asking(0))
        .set("zoo-2", asking(0))
        .set("web-1", only_on("a"))
        .set("zoo-1", only_on("c"))
}

#[test]
fn only_an_eviction_that_needs_the_room_of_an_earlier_one_depends_on_it() {
    for owner in ["ReplicaSet", "StatefulSet"].map(|kind| owned_by(kind, "zoo")) {
        let (pass, given) = spread("--fit");
        let decisions = plan_given(&pass, &chain().set("zoo-1", owner.clone()).set("zoo-2", owner).0, given);
        assert_eq!(moves_in(&decisions), "api-1 Duplicate a → c, web-1 Duplicate b → a, zoo-1 Duplicate b → c");
        let roles: Vec<Role> = decisions.iter().flat_map(|it| &it.actions).map(|action| action.role).collect();
        assert_eq!(roles, [Role::InTurn, Role::Dependent, Role::InTurn]);
    }
}

#[test]
fn a_pod_that_may_not_have_left_frees_no_room() {
    for (result, expected) in [
        (ActionResult::Applied, "web-1 Duplicate"),
        (rejected(), "web-1 NoRoom"),
        (ActionResult::Denied(String::new()), "web-1 NoRoom"),
        (ActionResult::Failed(String::new()), "web-1 NoRoom"),
    ] {
        assert_says(&again("--fit", &chain(), &[("api-1", result), ("web-1", conflict())]), &[expected]);
    }
}

#[test]
fn a_pod_that_is_still_there_after_a_conflict_in_doubt_has_not_moved() {
    let decided = again("--fit", &pair(), &[("web-1", ActionResult::Conflict(IN_DOUBT.to_owned()))]);
    assert_eq!(decided, "web-1 Duplicate, web-2 Newest");
}

#[test]
fn the_pace_allows_a_pass_no_more_than_it_did_at_first_and_no_more_than_it_does_now() {
    let objects = cluster("", "web-1@a web-2@a web-3@a web-4@a web-5@a");
    let (pass, given) = spread("--max-unavailable 2");
    let slow = |name: &str| replacement(name, "b").with(unready());
    for (new, expected) in
        [(vec![replacement("web-6", "b")], 1), (vec![slow("web-6")], 1), (vec![slow("web-6"), slow("web-7")], 0)]
    {
        let decisions = plan_again(&pass, &objects.0, given, &[("web-1", rejected())], |after| after.extend(new));
        assert_eq!(decisions.iter().filter(|decision| reason(decision) == "Duplicate").count(), expected);
    }
}

#[test]
fn an_evicted_pod_of_a_stateful_set_takes_one_place_and_not_two() {
    let objects = cluster("a b c", "db-1@a db-2@a db-3@a").set("Pod", owned_by("StatefulSet", "db"));
    let (pass, given) = spread("");
    let still_going = |after: &mut Vec<Value>| after.push(objects.0[3].clone().with(terminating()));
    let decisions = plan_again(&pass, &objects.0, given, &[("db-2", conflict())], still_going);
    assert_eq!(reasons(&decisions), ["db-2 Duplicate", "db-3 Newest"]);
}

#[test]
fn a_pass_does_not_rest_after_its_own_eviction() {
    let objects = cluster("a b c", "web-1@a web-2@a web-3@a");
    let (pass, given) = spread("--cooldown 60");
    let own_event = |after: &mut Vec<Value>| after.push(past_eviction("--cooldown 60", 0));
    let decisions = plan_again(&pass, &objects.0, given, &[("web-2", conflict())], own_event);
    assert_eq!(reasons(&decisions), ["web-2 Duplicate", "web-3 Newest"]);
}

#[test]
fn a_denied_eviction_keeps_its_place_and_closes_its_group() {
    let objects = cluster("a b c", "db-1@a db-2@a db-3@a web-1@a web-2@a zoo-1@a zoo-2@a");
    let results = [("db-1", ActionResult::Denied(String::new())), ("db-2", ActionResult::NotTried(String::new()))];
    assert_eq!(
        again("--max-changes 2", &objects, &results),
        "web-1 Duplicate, web-2 Newest, zoo-1 ChangeLimit, zoo-2 Newest"
    );
}

#[test]
fn where_evictions_keep_failing_the_other_pods_go_last() {
    let failing = [("db-1", rejected()), ("db-2", rejected())];
    for (others, expected) in [
        ("town/web-1@a town/web-2@a zoo-1@a zoo-2@a", "db-3 ChangeLimit, zoo-1 ChangeLimit, web-1 Duplicate"),
        ("zoo-1@a zoo-2@a", "db-3 ChangeLimit, zoo-1 Duplicate"),
        ("", "db-3 Duplicate"),
    ] {
        let decided =
            again("--max-changes 2", &cluster("", &format!("db-1@a db-2@a db-3@a db-4@a {others}")), &failing);
        assert_eq!(Vec::from_iter(decided.split(", ").filter(|one| !one.ends_with("Newest"))).join(", "), expected);
    }
}

#[test]
fn a_refusal_or_a_denial_degrades_the_operator() {
    for result in [ActionResult::Refused(String::new()), ActionResult::Denied(String::new())] {
        let decisions = closed("--operator console/cluster", &pair().and([console("Managed")]), result);
        assert_eq!(reason(decisions.last().unwrap()), "SyncError");
    }
}

#[test]
fn a_budget_allows_a_pass_no_more_than_it_did_at_first_and_no_more_than_it_does_now() {
    let objects = cluster("", "web-1@a web-2@a web-3@a web-4@a web-5@a").and([budget("all", 2)]);
    let (pass, given) = spread("");
    for (allowed_now, expected) in [(0, 0), (1, 1), (9, 1)] {
        let update = |after: &mut Vec<Value>| *after.last_mut().unwrap() = budget("all", allowed_now);
        let decisions = plan_again(&pass, &objects.0, given, &[("web-1", rejected())], update);
        assert_eq!(
            decisions.iter().filter(|decision| reason(decision) == "Duplicate").count(),
            expected,
            "{allowed_now}"
        );
    }
}

#[test]
fn a_replacement_that_came_straight_back_causes_no_further_eviction_in_that_pass() {
    let objects =
        cluster("", "web-1@a web-2@a web-3@a").set("Pod", json!({"metadata": {"creationTimestamp": ago(60)}}));
    let (pass, given) = spread("");
    let returned =
        |after: &mut Vec<Value>| after.push(pod("web-4", "a").with(json!({"metadata": {"creationTimestamp": NOW}})));
    let decisions = plan_again(&pass, &objects.0, given, &[("web-2", conflict())], returned);
    assert_eq!(reasons(&decisions), ["web-2 Duplicate", "web-3 Newest"]);
}
