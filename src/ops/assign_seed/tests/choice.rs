//! Usage and capacity, the choice among the seeds that fit, and `--max-changes`.

use proptest::prelude::*;

use super::*;

fn choices(decisions: &[Decision]) -> Vec<Value> {
    decisions.iter().map(|decision| json!(decision)["facts"]["seed"].clone()).collect()
}

#[test]
fn the_least_distance_wins_then_the_least_usage_then_the_first_name() {
    for (label, purpose, seeds, expected) in [
        ("distance before usage", "", [("s1", "eu-west-2", 0), ("s2", "eu-west-1", 3)], "s2"),
        ("usage before name", "", [("s1", "eu-west-2", 2), ("s2", "eu-west-3", 1)], "s2"),
        ("names, bytewise", "", [("s9", "eu-west-1", 1), ("s10", "eu-west-1", 1)], "s10"),
        ("no distance in testing", "testing", [("s1", "eu-west-1", 1), ("s2", "us-east-1", 0)], "s2"),
    ] {
        let mut objects = garden([shoot("a", at("purpose", purpose))]);
        for (name, region, usage) in seeds {
            objects.push(seed_in(name, "aws", region));
            objects.extend(tenants(name, usage));
        }
        assert_eq!(choices(&decide(&objects)), [expected], "{label}");
    }
}

#[test]
fn every_shoot_in_the_cluster_counts_once_for_each_seed_that_it_is_on() {
    let on = |wanted: Value, actual: Value| json!({"spec": {"seedName": wanted}, "status": {"seedName": actual}});
    for (label, patch, expected) in [
        ("wanted", at("spec.seedName", "s1"), [1, 0]),
        ("only reported", at("status.seedName", "s2"), [0, 1]),
        ("settled", on(json!("s1"), json!("s1")), [1, 0]),
        ("migrating", on(json!("s1"), json!("s2")), [1, 1]),
        ("being deleted", at("spec.seedName", "s2").with(deleting()), [0, 1]),
        ("another scheduler's", at("spec", json!({"seedName": "s1", "schedulerName": "mine"})), [1, 0]),
        ("on an unknown seed", at("spec.seedName", "gone"), [0, 0]),
        ("pending", usual(), [0, 0]),
    ] {
        let subject = shoot("a", usual()).with(at("metadata.labels.team", "x"));
        let objects = garden([seed("s1", usual()), seed("s2", usual()), subject, object("Shoot", "alpha/b", patch)]);
        let given = Given { namespace: Some("dev"), selector: "team=x", ..Given::default() };
        let seeds = &decision_on(&plan_given(&*same_region(), &objects, given), "a")["facts"]["seeds"];
        assert_eq!(json!([seeds[0]["usage"], seeds[1]["usage"]]), json!(expected), "{label}");
    }
}

#[test]
fn a_seed_is_full_once_its_usage_reaches_its_allocatable_shoots_rounded_up() {
    for (allocatable, usage, expected) in [
        (Value::Null, 3, FITS),
        (json!(0), 0, "Capacity"),
        (json!("2"), 1, FITS),
        (json!("2"), 2, "Capacity"),
        (json!("2"), 3, "Capacity"),
        (json!("1100m"), 1, FITS),
        (json!("1100m"), 2, "Capacity"),
        (json!("1k"), 3, FITS),
    ] {
        let objects = [vec![seed("s", room_for(allocatable.clone())), shoot("a", usual())], tenants("s", usage)];
        assert_eq!(fates(&*same_region(), &garden(objects.concat())), [expected], "{usage} of {allocatable}");
    }
}

#[test]
fn each_assignment_counts_for_the_shoots_after_it() {
    let mut objects = garden([vec![seed("s1", usual()), seed("s2", usual())], tenants("s1", 2)].concat());
    objects.extend(["a", "b", "c", "d"].map(|name| shoot(name, usual())));
    assert_eq!(choices(&plan(&*same_region(), &objects)), ["s2", "s2", "s1", "s2"]);
}

#[test]
fn a_shoot_that_returns_to_its_old_seed_is_counted_once() {
    let returning = shoot("a", json!({})).with(json!({"status": {"seedName": "s"}}));
    let objects =
        garden([seed("s", json!({"status": {"allocatable": {"shoots": 2}}})), returning, shoot("b", json!({}))]);
    assert_eq!(reasons(&decide(&objects)), ["a Scheduled", "b Scheduled"]);
}

#[test]
fn a_shoot_that_leaves_its_old_seed_counts_for_both() {
    let leaving = shoot("a", usual()).with(at("status.seedName", "old"));
    let objects = garden([seed("new", room_for(1)), seed("old", room_for(1)), leaving, shoot("b", usual())]);
    assert_eq!(reasons(&decide(&objects)), ["a Scheduled", "b NoSeed"]);
}

#[test]
fn a_waiting_shoot_keeps_its_place_but_is_explained_from_the_final_usage() {
    let objects = garden([seed("s", room_for(1)), shoot("a", at("region", "us-east-1")), shoot("b", usual())]);
    assert_eq!(reasons(&plan(&*same_region(), &objects)), ["a NoSeed", "b Scheduled"]);
    assert_eq!(fates(&*same_region(), &objects), ["Capacity"], "before b, it was Strategy");
}

#[test]
fn max_changes_counts_assignments_and_a_held_shoot_gets_no_write_and_takes_no_room() {
    let mut objects = garden([seed("s", room_for(2)), shoot("a", at("cloudProfileName", "gone"))]);
    objects.extend(["b", "c", "d"].map(|name| shoot(name, usual())));
    for (most, expected, writes) in [
        (0, ["Wait ChangeLimit", "Wait ChangeLimit", "Wait ChangeLimit"], [0, 0, 0]),
        (1, ["Act Scheduled", "Wait ChangeLimit", "Wait ChangeLimit"], [1, 0, 0]),
        (2, ["Act Scheduled", "Act Scheduled", "Wait NoSeed"], [1, 1, 1]),
    ] {
        let decisions = plan_given(&*same_region(), &objects, Given { max_changes: Some(most), ..Given::default() });
        assert_eq!(decision_on(&decisions, "a")["actions"][0]["subresource"], "status", "{most}");
        let rest = ["b", "c", "d"].map(|name| decision_on(&decisions, name));
        assert_eq!(rest.each_ref().map(outcome), expected, "{most}");
        assert_eq!(rest.map(|decision| decision["actions"].as_array().unwrap().len()), writes, "{most}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_batch_fills_the_seeds_but_never_overfills_one(capacities in prop::collection::vec(0..4usize, 0..4), pending in 0..10usize) {
        let seeds = capacities.iter().enumerate().map(|(index, most)| seed(&format!("s{index}"), json!({"status": {"allocatable": {"shoots": most}}})));
        let objects = garden(seeds.chain((0..pending).map(|index| shoot(&format!("x{index}"), json!({})))));
        let after = carry_out(&decide(&objects), &objects);
        let hosted: Vec<usize> = (0..capacities.len()).map(|index| after.iter().filter(|o| o["spec"]["seedName"] == format!("s{index}")).count()).collect();
        prop_assert!(hosted.iter().zip(&capacities).all(|(hosted, most)| hosted <= most));
        prop_assert_eq!(hosted.iter().sum::<usize>(), pending.min(capacities.iter().sum()));
        prop_assert!(decide(&after).iter().all(|decision| json!(decision)["actions"] == json!([])));
    }
}
