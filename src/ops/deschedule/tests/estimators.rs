//! What the pass makes of an estimator's answers, and when it asks for them.

use super::*;

/// `m` has a share of 5 with 2 ready, and reports these replicas and updated replicas.
fn estimated(replicas: i64, updated: i64, stuck: impl Into<Value>) -> Objects {
    let reports = reporting(json!([rollout("m", [replicas, updated, 2, 1]), rollout("other", [1, 1, 1, 1])]));
    let binding = binding(&[("m", 5, 2), ("other", 1, 1)]).with(reports);
    Objects(vec![binding.with(placing(weighted())).with(at("spec.replicas", 6)), estimator("m", stuck, 0)])
}

#[test]
fn what_a_member_holds_follows_from_its_report() {
    let cut = "UnschedulableReplicas";
    for (case, (replicas, updated, stuck), state, held, target) in [
        ("settled", (5, 5, 2), cut, 5, 3),
        ("none stuck", (5, 5, 0), "NoneUnschedulable", 5, 5),
        ("surge is not held", (7, 3, 3), cut, 5, 2),
        ("not scaled down yet", (8, 8, 3), "AlreadyTaken", 8, 5),
        ("partly released before", (6, 6, 3), cut, 6, 3),
        ("a refused create", (4, 4, 1), "MemberBehind", 4, 5),
        ("never below ready", (5, 5, i32::MAX), cut, 5, 2),
    ] {
        let found = figures(&estimated(replicas, updated, stuck));
        assert_eq!(json!([found["state"], found["held"], found["target"]]), json!([state, held, target]), "{case}");
    }
}

#[test]
fn no_count_makes_the_member_unavailable() {
    assert_eq!(verdict(&estimated(5, 5, "no such Deployment")), "Wait MemberUnavailable");
    assert_eq!(verdict(&estimated(5, 5, 3).and([unavailable("m")])), "Wait MemberUnavailable");
}

#[test]
fn an_estimator_can_only_lower_a_clusters_room_and_its_failure_only_warns() {
    for (answer, room, warning) in [(json!(4), 4, ""), (json!(50), 9, ""), (json!("it is down"), 9, "it is down")] {
        let objects = estimated(5, 5, 3).and([cluster("m", 7), cluster("other", 9), cluster("plain", 1)]);
        let objects = objects.and([estimator("other", 0, answer)]);
        assert_eq!(predicted(&objects, "room"), format!("m=0 other={room} plain=1"));
        let said = warnings(&fitting(), &objects).concat();
        assert!(said.contains(warning) && said.is_empty() == warning.is_empty(), "{said}");
    }
}

#[test]
fn room_is_asked_only_of_eligible_clusters_and_only_for_a_cut() {
    let fleet = ["m", "other", "barred"].map(|name| cluster(name, 9));
    let asked = |stuck: i64| {
        let objects =
            estimated(5, 5, stuck).and(fleet.clone()).and([estimator("other", 0, 1), estimator("barred", 0, 1)]);
        let objects = objects.set(BINDING, placing(json!({"clusterAffinity": {"exclude": ["barred"]}})));
        member_reads(Given::default(), &objects)
    };
    assert_eq!(asked(0), ["m estimates *"]);
    assert_eq!(asked(3), ["m estimates *", "m estimates *", "other estimates *"]);
}

#[test]
fn room_is_asked_for_a_cut_that_was_counted_in_the_member_itself() {
    assert_eq!(predicted(&among(&[("m", 0), ("other", 9)]).and([estimator("other", 0, 4)]), "room"), "m=0 other=4");
}
