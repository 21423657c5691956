//! Who gets the released replicas, and how that is shown.

use proptest::prelude::*;

use super::super::division::{Portion, Tie, divide};
use super::*;

/// `m` keeps 2 replicas, and the scheduler has `need` more to place.
fn needing(need: i64, rooms: &[(&str, i64)]) -> Objects {
    among(rooms).set(BINDING, at("spec.replicas", need + 2))
}

fn aggregating(need: i64, rooms: &[(&str, i64)]) -> Objects {
    needing(need, rooms).set(BINDING, placing(aggregated()))
}

#[test]
fn weighted_replicas_go_in_turn_to_the_highest_quotient() {
    for (need, rooms, expected) in [
        (3, &[("a", 6), ("b", 3), ("m", 0)][..], "a=2 b=1 m=0"),
        (6, &[("a", 4), ("m", 32)], "a=1 m=5"),
        (3, &[("a", 1), ("b", 1), ("m", 1)], "a=1 b=1 m=1"),
        // 9 / 3 against 3 / 1: the one that has got fewer.
        (2, &[("a", 9), ("b", 3), ("m", 0)], "a=1 b=1 m=0"),
        // 10 / 3 is more than 3, unrounded.
        (2, &[("a", 3), ("b", 10), ("m", 0)], "a=0 b=2 m=0"),
        (2_000_000_000, &[("a", 2_000_000_000), ("m", 500_000_000)], "a=1600000000 m=400000000"),
    ] {
        assert_eq!(predicted(&needing(need, rooms), "gets"), expected, "{rooms:?}");
    }
}

#[test]
fn a_full_tie_goes_to_the_last_name_if_the_uid_hashes_odd() {
    // FNV-1a gives 0xe40c292c for "a", and 0xe70c2de5 for "b". Of nothing it is odd too.
    for (uid, expected) in [("", "a=1 m=0"), ("a", "a=1 m=0"), ("b", "a=0 m=1")] {
        let objects = needing(1, &[("a", 5), ("m", 5)]).set(BINDING, at("spec.resource.uid", uid));
        assert_eq!(predicted(&objects, "gets"), expected, "{uid:?}");
    }
}

#[test]
fn aggregated_fills_the_fewest_clusters_and_those_with_a_share_first() {
    let listing = |name: &str, share: i64| binding(&[("m", 5, 2), (name, share, share)]);
    for (case, need, rooms, patch, expected) in [
        ("a share before room", 3, &[("a", 50), ("m", 3)][..], usual(), "a=0 m=3"),
        ("then more room", 3, &[("a", 4), ("b", 9), ("m", 0)], usual(), "a=0 b=3 m=0"),
        ("divided within the prefix", 6, &[("a", 4), ("b", 3), ("c", 2), ("m", 0)], usual(), "a=3 b=3 c=0 m=0"),
        ("then the larger share", 6, &[("m", 3), ("z", 3)], listing("z", 3), "m=0 z=3"),
        ("listed at 0 before unlisted", 3, &[("a", 3), ("m", 0), ("z", 3)], listing("z", 0), "a=0 m=0 z=3"),
        ("a share of 0 is none", 3, &[("a", 4), ("m", 0), ("z", 3)], listing("z", 0), "a=3 m=0 z=0"),
        ("then the name", 3, &[("a", 3), ("b", 3), ("m", 0)], usual(), "a=3 b=0 m=0"),
    ] {
        assert_eq!(predicted(&aggregating(need, rooms).set(BINDING, patch), "gets"), expected, "{case}");
    }
}

#[test]
fn among_more_than_twelve_aggregated_is_unknown_if_it_ends_between_equal_rooms() {
    for (others, largest, is_known) in [(11, 5, true), (12, 5, false), (12, 6, true)] {
        let objects =
            aggregating(3, &[("m", 0), ("a", largest)]).and((1..others).map(|it| cluster(&format!("c{it}"), 5)));
        assert_eq!(prediction(&objects)["unplaced"] == 0, is_known, "{others} others");
    }
}

#[test]
fn the_first_term_with_room_for_all_and_enough_clusters_takes_them() {
    let terms = json!([{"affinityName": "near", "clusterNames": ["a", "m"]}, {"affinityName": "any"}]);
    for (need, fewest, expected, unplaced) in [
        (2, 0, "a=2 m=0", 0),
        (2, 2, "a=2 m=0", 0),
        (3, 0, "a=1 b=2 m=0", 0),
        (2, 3, "a=1 b=1 m=0", 0),
        (7, 0, "a=0 m=0", 7),
        (2, 4, "a=0 m=0", 2),
    ] {
        let spread = json!([{"spreadByField": "cluster", "minGroups": fewest, "maxGroups": 9}]);
        let placement = placing(json!({"clusterAffinities": terms, "spreadConstraints": spread}));
        let objects = needing(need, &[("a", 2), ("b", 4), ("m", 0)]).set(BINDING, placement);
        assert_eq!(
            (predicted(&objects, "gets"), &prediction(&objects)["unplaced"]),
            (expected.into(), &json!(unplaced))
        );
    }
}

#[test]
fn an_unknown_prediction_holds_nothing_back() {
    let duplicated = placing(json!({"replicaScheduling": {"replicaSchedulingType": "Duplicated"}}));
    for (patch, is_unknown) in [
        (at("spec.replicas", 2), true),
        (at("spec.replicas", 1), true),
        (duplicated, true),
        (placing(Value::Null), true),
        (at("spec.workloadAffinityGroups", json!({"affinityGroup": "a=b"})), true),
        (at("spec.schedulerName", "own"), true),
        (at("spec.schedulerName", "default-scheduler"), false),
    ] {
        let decision = decision_by(&fitting(), &among(&[("m", 0)]).set(BINDING, patch.clone()));
        assert_eq!(decision["facts"]["prediction"] == json!({"unknown": true}), is_unknown, "{patch}");
        assert_eq!(decision["outcome"], if is_unknown { "Act" } else { "Wait" }, "{patch}");
    }
}

#[test]
fn the_row_and_the_message_say_where_the_replicas_go() {
    let many = [("a", 1), ("b", 1), ("c", 1), ("d", 2), ("m", 0)];
    for (objects, cell, message) in [
        (among(&[("a", 9), ("m", 0)]), "5 → 2, likely to a +3", " (likely to a +3, so none would return)"),
        (among(&[("a", 3), ("m", 6)]), "5 → 2, likely to m +2, a +1", " (likely to m +2, a +1, so 2 would return)"),
        (needing(5, &many), "5 → 2, 5 in all likely to d +2, a +1, b +1 and 1 more", "1 more, so none would return)"),
        (among(&[("m", 2)]), "5 → 2, likely unplaced", " (3 would likely stay unplaced)"),
        (needing(0, &[("m", 2)]), "5 → 2", " (where they would go is unknown)"),
        (short(), "5 → 2", "m cannot place 3 of its 5 replicas"),
    ] {
        let decision = &decide(&objects)[0];
        assert_eq!(decision.facts.as_ref().unwrap().rows()[0].cells[1], cell);
        assert!(decision.message.ends_with(message), "{}", decision.message);
    }
}

#[test]
fn a_binding_that_would_not_act_has_no_prediction() {
    assert!(prediction(&among(&[("m", 9)]).set("Deployment", at("spec.replicas", 8))).is_null());
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_head_start_changes_nothing(rooms in prop::collection::vec(0..40i64, 1..7), part in 0.0..1.0f64, is_odd: bool) {
        let need = (rooms.iter().sum::<i64>() as f64 * part).ceil() as i64;
        let mut one_by_one = vec![0; rooms.len()];
        for _ in 0..need {
            let rank = |index: &usize| {
                let quotient = rooms[*index] as f64 / (2 * one_by_one[*index] + 1) as f64;
                (quotient.to_bits(), -one_by_one[*index], if is_odd { *index as i64 } else { -(*index as i64) })
            };
            let winner = (0..rooms.len()).max_by_key(rank).unwrap();
            one_by_one[winner] += 1;
        }
        let portion = |(index, room): (usize, &i64)| Portion { name: index.to_string().into(), room: *room, gets: 0, share: None };
        let mut portions = Vec::from_iter(rooms.iter().enumerate().map(portion));
        divide(&mut portions, need, if is_odd { Tie::LastName } else { Tie::FirstName });
        prop_assert_eq!(Vec::from_iter(portions.iter().map(|portion| portion.gets)), one_by_one);
    }
}
