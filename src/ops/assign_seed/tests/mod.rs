use proptest::prelude::*;
use serde_json::Value;

use super::*;
use crate::testing::*;

fn seed(name: &str, rest: Value) -> Value {
    let status = json!({"lastOperation": {}, "conditions": [{"type": "GardenletReady", "status": "True"}]});
    let spec = json!({"provider": {"type": "aws", "region": "eu-west-1"}, "networks": {"pods": "10.1.0.0/16", "services": "fd00:2::/64"}});
    object("Seed", name, json!({"spec": spec, "status": status})).with(rest)
}

fn shoot(name: &str, spec: Value) -> Value {
    let usual = json!({"cloudProfileName": "aws", "region": "eu-west-1", "provider": {"type": "aws"}});
    object("Shoot", &format!("dev/{name}"), json!({"spec": usual.with(spec)}))
}

fn garden(objects: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let base =
        [object("CloudProfile", "aws", json!({})), object("Project", "dev", json!({"spec": {"namespace": "dev"}}))];
    base.into_iter().chain(objects).collect()
}

fn decide(objects: &[Value]) -> Vec<Decision> {
    plan(
        &AssignSeed {
            strategy: Rule::MinimalDistance,
            garden_namespace: "garden".into(),
            scheduler_name: "default-scheduler".into(),
        },
        objects,
    )
}

#[test]
fn bad_input_in_one_object_affects_that_decision_alone_and_says_so() {
    let table = json!({
        "metadata": {"labels": {"scheduling.gardener.cloud/purpose": "region-config"}, "annotations": {"scheduling.gardener.cloud/cloudprofiles": "gcp, aws"}},
        "data": {"mars-1": "eu-west-1: far"},
    });
    let decisions = decide(&garden([
        object("ConfigMap", "garden/distances", table),
        seed("broken", json!({"status": {"allocatable": {"shoots": "plenty"}}})),
        seed("good", json!({})),
        shoot("a", json!({"networking": {"nodes": "10.0.0.0/33"}})),
        shoot("b", json!({"seedSelector": {"matchExpressions": [{"key": "x", "operator": "Near"}]}})),
        shoot("c", json!({"region": "mars-1"})),
        shoot("d", json!({})),
    ]));
    assert_eq!(reasons(&decisions), ["a NoSeed", "b InvalidSelector", "c InvalidRegionConfig", "d Scheduled"]);
    for (decision, cause) in decisions.iter().zip(["10.0.0.0/33", "Near", "garden/distances", "good is the best"]) {
        assert!(decision.message.contains(cause), "{}", decision.message);
    }
}

#[test]
fn only_ipv6_ranges_must_stay_clear_of_the_seeds() {
    let with_nodes = |range: &str| {
        reason(&decide(&garden([seed("s", json!({})), shoot("a", json!({"networking": {"nodes": range}}))]))[0])
    };
    assert_eq!(["10.1.0.0/16", "fd00:3::/64"].map(with_nodes), ["Scheduled"; 2]);
    assert_eq!(["fd00:2::1/32", "128.0.0.0/1", "010.0.0.0/8", ""].map(with_nodes), ["NoSeed"; 4]);
}

#[test]
fn a_shoot_that_returns_to_its_old_seed_is_counted_once() {
    let returning = shoot("a", json!({})).with(json!({"status": {"seedName": "s"}}));
    let objects =
        garden([seed("s", json!({"status": {"allocatable": {"shoots": 2}}})), returning, shoot("b", json!({}))]);
    assert_eq!(reasons(&decide(&objects)), ["a Scheduled", "b Scheduled"]);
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
        prop_assert!(decide(&after).iter().all(|decision| decision.actions.is_empty()));
    }
}
