//! The three rules of the `Strategy` filter, the region table, and the distance between names.

use super::*;

/// `de` is at 2 from the shoot's region by name, `ie` at 0, and `us`, of another provider, at 8.
fn three_regions(more: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let seeds =
        [seed_in("de", "aws", "eu-central-1"), seed_in("ie", "aws", "eu-west-1"), seed_in("us", "gcp", "us-east-1")];
    garden_with(any_provider(), seeds.into_iter().chain(more))
}

/// Each seed's distance, or the filter that removed it.
fn distances(decision: &Value) -> Value {
    let seeds = decision["facts"]["seeds"].as_array().unwrap_or_else(|| panic!("no seeds in {decision}"));
    seeds.iter().map(|seed| seed.get("distance").unwrap_or(&seed["filter"]).clone()).collect()
}

#[test]
fn the_rule_is_the_strategy_unless_the_shoot_is_for_testing() {
    const OUT: &str = "Strategy";
    for (pass, purpose, rule, expected) in [
        (same_region(), Value::Null, "SameRegion", [FITS, OUT, OUT, OUT]),
        (same_region(), json!("production"), "SameRegion", [FITS, OUT, OUT, OUT]),
        (same_region(), json!("testing"), "Testing", [FITS, FITS, OUT, OUT]),
        (minimal_distance(), json!("testing"), "Testing", [FITS, FITS, OUT, OUT]),
        (minimal_distance(), Value::Null, "MinimalDistance", [FITS; 4]),
    ] {
        let places = [("aws", "eu-west-1"), ("aws", "us-east-1"), ("gcp", "eu-west-1"), ("gcp", "us-east-1")];
        let mut objects = garden_with(any_provider(), places.map(|(p, r)| seed_in(&format!("{p}-{r}"), p, r)));
        objects.push(shoot("a", at("purpose", purpose)));
        assert_eq!(fates(&*pass, &objects), expected, "{rule}");
        let facts = &judged(&*pass, &objects)["facts"];
        assert_eq!(facts["rule"], rule);
        assert_eq!(facts["seeds"][0].get("distance").is_some(), rule == "MinimalDistance", "{rule}");
    }
}

#[test]
fn a_table_gives_the_distances_and_removes_the_seeds_that_it_does_not_list() {
    for (label, entry, expected, choice) in [
        ("the own region is added", "eu-central-1: 7", json!([7, 0, "Strategy"]), "ie"),
        ("unless it is listed", "{eu-central-1: 7, eu-west-1: 9}", json!([7, 9, "Strategy"]), "de"),
        ("the provider plays no part", "{us-east-1: 1, eu-west-1: 2}", json!(["Strategy", 2, 1]), "us"),
        ("negative", "us-east-1: -3", json!(["Strategy", 0, -3]), "us"),
        ("a whole float, and null", "eu-central-1: 10.0\nus-east-1:", json!([10, 0, 0]), "ie"),
        ("an empty document", "# nothing yet", json!(["Strategy", 0, "Strategy"]), "ie"),
        ("a number for a region", "1: 5", json!(["Strategy", 0, "Strategy"]), "ie"),
    ] {
        let objects = three_regions([region_config("garden/table", "aws", entry), shoot("a", usual())]);
        let decision = judged(&*minimal_distance(), &objects);
        assert_eq!(distances(&decision), expected, "{label}");
        assert_eq!(
            [&decision["facts"]["seed"], &decision["facts"]["regionConfig"]],
            [choice, "garden/table"],
            "{label}"
        );
    }
}

#[test]
fn names_give_the_distances_if_the_table_lists_no_seed_that_is_left() {
    let decision = judged(
        &*minimal_distance(),
        &garden([
            seed_in("de", "aws", "eu-central-1"),
            seed_in("us", "aws", "us-east-1").with(room_for(0)),
            region_config("garden/table", "aws", "us-east-1: 1"),
            shoot("a", usual()),
        ]),
    );
    assert_eq!(distances(&decision), json!([2, "Capacity"]));
    assert_eq!(decision["facts"].get("regionConfig"), None);
}

#[test]
fn the_table_is_in_the_first_labelled_config_map_of_the_garden_namespace_that_names_the_profile() {
    let map = |path, profiles| region_config(path, profiles, "eu-central-1: 7");
    let purpose = |value: Value| at("metadata.labels", json!({"scheduling.gardener.cloud/purpose": value}));
    for (label, first, expected) in [
        ("the first by name", map("ops/a", "aws"), Some("ops/a")),
        ("among others, trimmed", map("ops/a", "gcp, aws ,azure"), Some("ops/a")),
        ("part of a name", map("ops/a", "aws-2,my-aws"), Some("ops/b")),
        ("no annotation", map("ops/a", "aws").with(at("metadata.annotations", Value::Null)), Some("ops/b")),
        ("no label", map("ops/a", "aws").with(purpose(Value::Null)), Some("ops/b")),
        ("another purpose", map("ops/a", "aws").with(purpose(json!("other"))), Some("ops/b")),
        ("another namespace", map("garden/a", "aws"), Some("ops/b")),
        ("the first has no entry", map("ops/a", "aws").with(at("data.eu-west-1", Value::Null)), None),
        ("the first has an empty one", region_config("ops/a", "aws", ""), None),
    ] {
        let objects = three_regions([map("ops/b", "aws"), first, shoot("a", usual())]);
        let decision = judged(&*assign_seed(Rule::MinimalDistance, "ops", "default-scheduler"), &objects);
        assert_eq!(decision["facts"]["regionConfig"].as_str(), expected, "{label}");
        assert_eq!(distances(&decision), expected.map_or(json!([2, 0, 8]), |_| json!([7, 0, "Strategy"])), "{label}");
    }
}

#[test]
fn each_shoot_gets_the_entry_for_its_own_profile_and_region() {
    let own =
        json!({"spec": {"parent": {"name": "aws"}}, "status": {"cloudProfileSpec": {"seedSelector": any_provider()}}});
    let decisions = decide(&three_regions([
        region_config("garden/parent", "aws", "eu-central-1: 7").with(at("data.us-east-1", "eu-west-1: 70")),
        region_config("garden/variant", "own", "us-east-1: 5"),
        object("NamespacedCloudProfile", "dev/own", own),
        shoot("a", usual()),
        shoot("b", at("region", "us-east-1")),
        shoot("c", at("cloudProfile", json!({"kind": "NamespacedCloudProfile", "name": "own"}))),
        shoot("d", at("region", "eu-central-1")),
    ]));
    assert_eq!(
        ["a", "b", "c", "d"].map(|name| distances(&decision_on(&decisions, name))),
        [json!([7, 0, "Strategy"]), json!(["Strategy", 70, 0]), json!(["Strategy", 0, 5]), json!([0, 2, 8])]
    );
}

#[test]
fn a_malformed_entry_stops_only_shoots_under_the_rule_minimal_distance() {
    for entry in ["r: 1.5", "r: '1'", "r: true", "r: [1]", "r: 9223372036854775808.0", "- r", "7", "r: [", "[r]: 1"] {
        let objects = three_regions([
            region_config("garden/table", "aws", entry),
            shoot("a", usual()),
            shoot("b", at("purpose", "testing")),
        ]);
        assert_eq!(reasons(&decide(&objects)), ["a InvalidRegionConfig", "b Scheduled"], "{entry}");
        assert_eq!(reasons(&plan(&*same_region(), &objects)), ["a Scheduled", "b Scheduled"], "{entry}");
    }
}

#[test]
fn name_distance_adds_twice_the_edits_the_turn_and_two_for_another_provider() {
    for (label, ours, theirs, expected) in [
        ("the same", "eu-west-1", "eu-west-1", 0),
        ("a turn", "eu-west-1", "eu-central-1", 2),
        ("one edit", "eu-west-1", "eu-west-2", 2),
        ("two edits and a turn", "eu-west-1", "us-east-1", 6),
        ("only ours has an orientation", "eu-west-1", "eu-1", 5),
        ("only theirs has one", "eu-:-1", "eu-north-1", 1),
        ("neither has one", "fra", "fra123", 6),
        ("a swap is two edits", "ab", "ba", 4),
        ("characters, not bytes", "zürich", "zurich", 2),
        ("case matters", "eu-West-1", "eu-west-1", 9),
        ("the second word stays in the base", "ap-southeast-1", "ap-southwest-1", 4),
        ("north before south", "southnorth", "north", 10),
        ("south before east", "eastsouth", "south", 8),
        ("east before west", "westeast", "east", 8),
        ("west before central", "centralwest", "west", 14),
        ("only the leftmost is replaced", "west-west", "west-1", 8),
    ] {
        let objects = [seed_in("aws", "aws", theirs), seed_in("gcp", "gcp", theirs), shoot("a", at("region", ours))];
        let decision = judged(&*minimal_distance(), &garden_with(any_provider(), objects));
        assert_eq!(distances(&decision), json!([expected, expected + 2]), "{label}");
    }
}
