//! The binding, the failure status, their events, and the access that they need.

use super::*;
use crate::plan::{ActionResult, Reach};

const NO_SEEDS: &str = "Failed to schedule Shoot: 0/0 seeds fit";

#[test]
fn an_assignment_patches_the_binding_with_the_seed_name_and_nothing_else() {
    for version in [usual(), at("metadata.resourceVersion", "41")] {
        let objects = garden([seed("s", usual()), shoot("a", usual()).with(version.clone())]);
        let binding = json!({
            "verb": "patch",
            "target": {"apiVersion": "core.gardener.cloud/v1beta1", "kind": "Shoot", "namespace": "dev", "name": "a"},
            "subresource": "binding",
            "patch": at("spec.seedName", "s").with(version),
        });
        assert_eq!(judged(&*same_region(), &objects)["actions"], json!([binding]));
    }
}

#[test]
fn a_wait_is_recorded_as_a_pending_operation_unless_the_description_is_already_that() {
    let pending = json!({"type": "Create", "state": "Pending", "lastUpdateTime": NOW, "description": NO_SEEDS});
    for (label, last, expected) in [
        ("no operation", Value::Null, Some(pending.clone().with(at("progress", 0)))),
        ("an empty one", json!({}), Some(pending.clone())),
        ("another description", json!({"description": "earlier", "progress": 40}), Some(pending.clone())),
        ("the same description", json!({"description": NO_SEEDS, "state": "Error"}), None),
    ] {
        let version = at("metadata.resourceVersion", "41");
        let shoot = shoot("a", usual()).with(version.clone()).with(at("status.lastOperation", last));
        let decision = judged(&*same_region(), &garden([shoot]));
        let writes = decision["actions"].as_array().unwrap().iter().map(|a| json!([a["subresource"], a["patch"]]));
        let expected = expected.map(|operation| json!(["status", version.with(at("status.lastOperation", operation))]));
        assert_eq!(Vec::from_iter(writes), Vec::from_iter(expected), "{label}");
    }
}

#[test]
fn every_kind_of_wait_is_recorded_with_its_message_and_only_once() {
    let objects = garden([
        region_config("garden/bad", "aws", "[]"),
        shoot("a", at("cloudProfileName", "gone")),
        shoot("b", at("seedSelector", invalid_selector())),
        shoot("c", usual()),
        shoot("d", at("region", "us-east-1")),
        shoot("e", usual()).with(at("metadata.namespace", "stray")),
    ]);
    let waits = ["a ProfileNotFound", "b InvalidSelector", "c InvalidRegionConfig", "d NoSeed", "e ProjectNotFound"];
    let first = decide(&objects);
    let second = decide(&carry_out(&first, &objects));
    assert_eq!([reasons(&first), reasons(&second)], [waits; 2]);
    for name in ["a", "b", "c", "d", "e"] {
        let decision = decision_on(&first, name);
        let operation = &decision["actions"][0]["patch"]["status"]["lastOperation"];
        assert_eq!(operation["description"], format!("Failed to schedule Shoot: {}", text(&decision["message"])));
        assert_eq!(decision_on(&second, name)["actions"], json!([]), "{name}");
    }
}

#[test]
fn the_failure_message_does_not_move_with_the_usage() {
    let message = |usage| {
        let objects = [vec![seed("s", room_for(1)), shoot("a", usual())], tenants("s", usage)];
        judged(&*same_region(), &garden(objects.concat()))["message"].clone()
    };
    assert_says(text(&message(1)), &["1 Capacity"]);
    assert_eq!(message(1), message(3));
}

#[test]
fn each_applied_write_has_an_event_on_the_shoot() {
    let pass = same_region();
    for (seeds, expected) in [
        (vec![seed("s", usual())], "Normal SchedulingSuccessful shoot dev/a: Scheduled to seed \"s\"".to_owned()),
        (vec![], format!("Warning SchedulingFailed shoot dev/a: {NO_SEEDS}")),
    ] {
        let decisions = plan(&*pass, &garden([seeds, vec![shoot("a", usual())]].concat()));
        assert_eq!(events(&*pass, &decisions[0], ActionResult::Applied), [expected]);
    }
}

#[test]
fn config_maps_are_declared_only_for_minimal_distance_and_only_in_the_garden_namespace() {
    let always = [
        ("create events", Reach::Scope),
        ("list cloudprofiles", Reach::Everywhere),
        ("list namespacedcloudprofiles if served", Reach::Scope),
        ("list projects", Reach::Everywhere),
        ("list seeds", Reach::Everywhere),
        ("list shoots", Reach::Everywhere),
        ("patch shoots/binding", Reach::Scope),
        ("patch shoots/status", Reach::Scope),
    ];
    let tables = ("list configmaps", Reach::Namespace("ops".into()));
    for (strategy, more) in [(Rule::SameRegion, None), (Rule::MinimalDistance, Some(tables))] {
        let mut declared = Vec::new();
        for access in assign_seed(strategy, "ops", "mine").access() {
            let (resource, need) = (access.role_resource(), if access.optional { " if served" } else { "" });
            let verbs = access.verbs.iter().filter(|verb| **verb != "get");
            declared.extend(verbs.map(|verb| format!("{verb} {resource}{need} {:?}", access.reach)));
        }
        let mut expected = Vec::from_iter(always.iter().chain(&more).map(|(what, reach)| format!("{what} {reach:?}")));
        declared.sort();
        expected.sort();
        assert_eq!(declared, expected, "{strategy:?}");
    }
}

#[test]
fn a_rejected_binding_is_reported_on_the_shoot_and_leaves_its_seed_to_the_next() {
    let objects = garden([seed("s", room_for(1)), shoot("a", usual()), shoot("b", usual())]);
    let rejected = crate::plan::ActionResult::Rejected("no".into());
    let [first, second] = &decide(&objects)[..] else { panic!() };
    assert_eq!(
        events(&*same_region(), first, rejected.clone()),
        ["Warning SchedulingFailed shoot dev/a: Failed to schedule Shoot: no"]
    );
    assert!(events(&*same_region(), second, rejected.clone()).is_empty());
    let next = plan_again(&*same_region(), &objects, Given::default(), &[("a", rejected)], |_| ());
    assert_eq!(reasons(&next), ["b Scheduled"]);
}

#[test]
fn a_binding_that_may_yet_land_keeps_its_claim_on_the_seed() {
    use crate::plan::ActionResult::{Failed, Rejected};
    let objects =
        garden(["a", "b", "c", "d"].map(|name| shoot(name, usual())).into_iter().chain([seed("s", room_for(2))]));
    let results = [("a", Failed(String::new())), ("b", Rejected(String::new()))];
    for has_landed in [false, true] {
        let land = |after: &mut Vec<Value>| {
            after[2] = if has_landed { shoot("a", at("seedName", "s")) } else { shoot("a", usual()) }
        };
        let next = plan_again(&*same_region(), &objects, Given::default(), &results, land);
        assert_eq!(reasons(&next), ["c Scheduled", "d NoSeed"]);
    }
}
