//! A short member's state and target, and the binding's verdict over several members.

use proptest::prelude::*;

use super::*;

/// Each state with its outcome, in the order in which they speak for a binding.
const RANKED: [(&str, &str); 10] = [
    ("Act", "UnschedulableReplicas"),
    ("Wait", "DispatchSuspended"),
    ("Wait", "MemberUnavailable"),
    ("Wait", "WorkloadMissing"),
    ("Wait", "MemberBehind"),
    ("Wait", "CreateRefused"),
    ("Wait", "AlreadyTaken"),
    ("Wait", "RolloutStalled"),
    ("Skip", "ReplicasRetained"),
    ("Skip", "NoneUnschedulable"),
];

#[test]
fn each_state_has_its_outcome_and_only_the_last_row_cuts() {
    for (outcome, state) in RANKED {
        let objects = members_in(&[state]);
        let counts = match state {
            "UnschedulableReplicas" => json!({"stuck": 3, "held": 5, "unschedulable": 3, "target": 2}),
            "ReplicasRetained" | "RolloutStalled" => json!({"stuck": 3, "held": 5}),
            "MemberBehind" => json!({"stuck": 2, "held": 4}),
            "NoneUnschedulable" | "CreateRefused" => json!({"stuck": 0, "held": 5}),
            "AlreadyTaken" => json!({"stuck": 3, "held": 8}),
            _ => json!({}),
        };
        let uncut = json!({"name": state, "state": state, "spec": 5, "ready": 2, "unschedulable": 0, "target": 5});
        assert_eq!(verdict(&objects), format!("{outcome} {state}"));
        assert_eq!(figures(&objects), uncut.with(counts));
        assert_eq!(new_shares(&objects).is_null(), outcome != "Act", "{state}");
    }
}

#[test]
fn the_first_member_row_that_applies_is_its_state() {
    type Obstacle = fn(Objects) -> Objects;
    // Each obstacle joins all those before it.
    let obstacles: [(&str, Obstacle); 5] = [
        ("MemberBehind", |objects| objects.set("Deployment", json!({"spec": {"replicas": 4}}))),
        ("ReplicasRetained", |objects| objects.set("Deployment", retaining("true"))),
        ("WorkloadMissing", |objects| objects.set("Deployment", json!({"metadata": {"name": "db"}}))),
        ("MemberUnavailable", |objects| objects.and([unavailable("m")])),
        ("DispatchSuspended", |objects| objects.set(BINDING, suspending(json!({"dispatching": true})))),
    ];
    // This binding has the member read even while the other's dispatch is suspended.
    let mut objects = short().and([binding_of("shop/zoo", &[("m", 1, 0)])]);
    for (state, add) in obstacles {
        objects = add(objects);
        assert_eq!(figures(&objects)["state"], state);
    }
}

#[test]
fn dispatch_is_suspended_for_all_members_or_for_those_named() {
    for (suspension, expected) in [
        (json!({"dispatching": true}), "DispatchSuspended"),
        (json!({"dispatchingOnClusters": {"clusterNames": ["other", "m"]}}), "DispatchSuspended"),
        (json!({"dispatchingOnClusters": {"clusterNames": ["other"]}}), "UnschedulableReplicas"),
        (json!({"dispatching": false, "scheduling": false}), "UnschedulableReplicas"),
    ] {
        assert_eq!(figures(&short().set(BINDING, suspending(suspension.clone())))["state"], expected, "{suspension}");
    }
}

#[test]
fn replicas_are_retained_by_the_label_being_true_even_with_nothing_stuck() {
    for (value, stuck, expected) in
        [("true", 0, "ReplicasRetained"), ("false", 3, "UnschedulableReplicas"), ("", 3, "UnschedulableReplicas")]
    {
        let objects = Objects(vec![binding(&[("m", 5, 2)])]).and(member("m", 5, stuck));
        assert_eq!(figures(&objects.set("Deployment", retaining(value)))["state"], expected, "{value:?}");
    }
}

#[test]
fn a_refused_create_counts_only_where_nothing_is_stuck_and_the_share_is_held() {
    for (status, replicas, stuck, expected) in [
        ("True", 5, 0, "CreateRefused"),
        ("True", 6, 0, "CreateRefused"),
        ("False", 5, 0, "NoneUnschedulable"),
        ("True", 4, 0, "MemberBehind"),
        ("True", 5, 1, "UnschedulableReplicas"),
    ] {
        let objects = Objects(vec![binding(&[("m", 5, 2)])]).and(member("m", replicas, stuck));
        assert_eq!(figures(&objects.set("Deployment", replica_failure(status)))["state"], expected);
    }
}

#[test]
fn a_deployments_other_conditions_may_hold_anything() {
    let odd = json!({"status": {"conditions": [{"type": "Available", "status": true, "message": 7}, {}]}});
    assert_eq!(verdict(&short().set("Deployment", odd)), "Act UnschedulableReplicas");
}

#[test]
fn a_member_without_a_name_cannot_be_read() {
    assert_eq!(verdict(&Objects(vec![binding(&[("", 5, 2)])]).and(member("", 5, 3))), "Wait MemberUnavailable");
}

#[test]
fn the_target_discounts_what_is_held_beyond_the_share_and_stops_at_ready() {
    let cut = "UnschedulableReplicas";
    // (share, ready), (the Deployment's replicas, stuck pods, running pods), state, (held, unschedulable, target)
    for (case, (share, ready), (replicas, stuck, running), state, (held, unschedulable, target)) in [
        ("one stuck", (5, 2), (Some(5), 1, 2), cut, (5, 1, 4)),
        ("all stuck", (3, 0), (Some(3), 3, 0), cut, (3, 3, 0)),
        ("old pods are ready", (5, 4), (Some(5), 3, 0), cut, (5, 3, 4)),
        ("one fewer held than the share", (5, 2), (Some(4), 1, 2), "MemberBehind", (4, 0, 5)),
        ("fewer held, and none stuck", (5, 2), (Some(4), 0, 2), "MemberBehind", (4, 0, 5)),
        ("live pods make up the share", (5, 2), (Some(4), 3, 2), cut, (5, 3, 2)),
        ("none stuck, more held", (4, 1), (Some(6), 0, 1), "NoneUnschedulable", (6, 0, 4)),
        ("fewer stuck than the excess", (4, 1), (Some(6), 1, 1), "AlreadyTaken", (6, 0, 4)),
        ("as many stuck as the excess", (4, 1), (Some(6), 2, 1), "AlreadyTaken", (6, 0, 4)),
        ("one more stuck than the excess", (4, 1), (Some(6), 3, 1), cut, (6, 1, 3)),
        ("scaled down before its pods", (3, 1), (Some(3), 2, 3), "AlreadyTaken", (5, 0, 3)),
        ("an override pins more", (5, 2), (Some(10), 8, 2), cut, (10, 3, 2)),
        ("no replicas means one", (1, 0), (None, 0, 0), "NoneUnschedulable", (1, 0, 1)),
    ] {
        let objects = Objects(vec![binding(&[("m", share, ready)])])
            .and(member("m", 0, stuck))
            .and((0..running).map(|index| running_pod("m", &format!("running-{index}"))))
            .set("Deployment", json!({"spec": {"replicas": replicas}}));
        let found = figures(&objects);
        let found = json!([found["state"], found["held"], found["unschedulable"], found["target"]]);
        assert_eq!(found, json!([state, held, unschedulable, target]), "{case}");
    }
}

#[test]
fn of_several_members_acting_beats_waiting_beats_skipping_and_then_the_earliest_row() {
    for (index, (outcome, winner)) in RANKED.into_iter().enumerate() {
        for (_, loser) in &RANKED[index + 1..] {
            for states in [[winner, loser], [loser, winner]] {
                assert_eq!(verdict(&members_in(&states)), format!("{outcome} {winner}"), "{states:?}");
            }
        }
    }
}

#[test]
fn facts_list_the_short_members_in_the_bindings_order() {
    let decision = decision(&Objects(vec![binding(&[("z", 2, 1), ("full", 2, 2), ("a", 2, 0)])]));
    let names: Value = decision["facts"]["clusters"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect();
    assert_eq!(names, json!(["z", "a"]));
}

#[test]
fn the_message_names_the_deciding_members_and_every_unavailable_one() {
    let objects = |members: &[(&str, i64, i64)]| {
        Objects(vec![binding(members), unavailable("x"), unavailable("y")])
            .and([member("a", 5, 3), member("b", 4, 3), member("calm", 5, 0), member("slow", 4, 1)].concat())
    };
    for (members, expected) in [
        (
            &[("a", 5, 2), ("calm", 5, 2), ("b", 4, 3)][..],
            "a cannot place 3 of its 5 replicas; b cannot place 1 of its 4 replicas",
        ),
        (
            &[("x", 1, 0), ("a", 5, 2), ("y", 1, 0)],
            "a cannot place 3 of its 5 replicas; x cannot be read; y cannot be read",
        ),
        (&[("x", 1, 0), ("slow", 5, 2)], "x cannot be read"),
        (&[("slow", 5, 2)], "slow holds only 4 of its 5 replicas"),
    ] {
        assert_eq!(decision(&objects(members))["message"], expected);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_share_is_cut_once_and_never_below_what_is_ready(spec in 0..8i64, ready in 0..8i64, held in 0..8i64, stuck in 0..8i64) {
        let objects = Objects(vec![binding(&[("m", spec, ready)])]).and(member("m", held, stuck));
        let target = new_shares(&objects)[0]["replicas"].as_i64();
        prop_assert!(target.is_none_or(|target| ready <= target && target < spec && spec - target <= stuck));
        prop_assert!(new_shares(&Objects(carry_out(&decide(&objects), &objects.0))).is_null());
    }
}
