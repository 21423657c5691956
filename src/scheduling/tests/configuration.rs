//! A malformed scheduler configuration is refused, with the path of the field.

use super::*;

/// The path that the error begins with.
fn blamed(configuration: Value) -> String {
    let error = profile::parse(configuration).err();
    error.map_or("nothing".to_owned(), |error| error.to_string().split(": ").next().unwrap().to_owned())
}

fn below(prefix: &str, path: String) -> String {
    path.strip_prefix(prefix).map_or(format!("not below {prefix}: {path}"), str::to_owned)
}

#[test]
fn errors_in_the_file_name_the_field() {
    let called = |name| at("schedulerName", name);
    let twice = at("pluginConfig", ["NodeAffinity"; 2].map(|name| at("name", name)));
    let rows = [
        ("fields without a bearing", json!({"parallelism": 4, "leaderElection": {"leaderElect": false}}), "nothing"),
        ("a misspelt field", at("profile", [usual()]), "profile"),
        ("no list", at("profiles", "default"), "profiles"),
        ("no profile", at("profiles", [7]), "profiles[0]"),
        ("a misspelt field in a profile", at("profiles", [at("plugin", usual())]), "profiles[0].plugin"),
        ("one of two unnamed", at("profiles", [called("a"), usual()]), "profiles[1].schedulerName"),
        ("one name twice", at("profiles", [called("a"), called("a")]), "profiles[1].schedulerName"),
        (
            "a misspelt plugin",
            at("profiles", [json!({"pluginConfig": [{"name": "NodeResourceFit"}]})]),
            "profiles[0].pluginConfig[0].name",
        ),
        (
            "one that is disabled",
            at("profiles", [at("plugins.score.disabled", json!([{"name": "imagelocality"}]))]),
            "profiles[0].plugins.score.disabled[0].name",
        ),
        ("arguments twice", at("profiles", [twice]), "profiles[0].pluginConfig[1].name"),
    ];
    check(rows, |patch| blamed(configured(usual()).with(patch)));
}

#[test]
fn errors_in_the_plugins_name_the_field() {
    let plugin = |name| at("name", name);
    let weighing = |weight| at("score.enabled", [plugin("NodeAffinity").with(at("weight", weight))]);
    let rows = [
        ("an unknown point", at("scoring", usual()), "scoring"),
        ("a misspelt list", at("score.enable", [plugin("NodeAffinity")]), "score.enable"),
        ("a bare name", at("score.enabled", ["NodeAffinity"]), "score.enabled[0]"),
        ("an empty name", at("score.enabled", [plugin("")]), "score.enabled[0].name"),
        ("twice", at("filter.enabled", ["NodePorts"; 2].map(plugin)), "filter.enabled[1].name"),
        ("at the wrong point", at("score.enabled", [plugin("NodePorts")]), "score.enabled[0].name"),
        ("a negative weight", weighing(json!(-1)), "score.enabled[0].weight"),
        ("a weight in words", weighing(json!("high")), "score.enabled[0].weight"),
    ];
    check(rows, |plugins| below("profiles[0].plugins.", blamed(configured(at("plugins", plugins)))));
}

#[test]
fn errors_in_the_scoring_strategy_name_the_field() {
    let shaped = |points: &[(i32, i32)]| {
        let shape = Vec::from_iter(points.iter().map(|(x, score)| json!({"utilization": x, "score": score})));
        json!({"type": "RequestedToCapacityRatio", "requestedToCapacityRatio": {"shape": shape}})
    };
    let rows = [
        ("an unknown type", at("type", "Fullest"), "type"),
        ("no name", at("resources", [at("weight", 1)]), "resources[0].name"),
        ("too heavy", at("resources", [json!({"name": "cpu", "weight": 101})]), "resources[0].weight"),
        ("no points", shaped(&[]), "requestedToCapacityRatio.shape"),
        ("not rising", shaped(&[(50, 0), (50, 9)]), "requestedToCapacityRatio.shape[1].utilization"),
        ("over full", shaped(&[(101, 0)]), "requestedToCapacityRatio.shape[0].utilization"),
        ("too high a score", shaped(&[(0, 11)]), "requestedToCapacityRatio.shape[0].score"),
    ];
    check(rows, |strategy| {
        let path = blamed(arguments("NodeResourcesFit", at("scoringStrategy", strategy)));
        below("profiles[0].pluginConfig[0].args.scoringStrategy.", path)
    });
}

#[test]
fn errors_in_other_arguments_name_the_field() {
    let (spread, balance) = ("PodTopologySpread", "NodeResourcesBalancedAllocation");
    let listing = |field, value: Value| {
        let constraint = evenly(ZONE).with(at("labelSelector", Value::Null)).with(at(field, value));
        (spread, json!({"defaultingType": "List", "defaultConstraints": [constraint]}))
    };
    let unlisted = listing("maxSkew", json!(1)).1.with(at("defaultingType", "System"));
    let added = at("addedAffinity", at(REQUIRED, at("nodeSelectorTerms", [having(ZONE, "Is", "a")])));
    let rows = [
        ("a misspelt field", ("NodeResourcesFit", at("ignored", [GPU])), "ignored"),
        ("a weight", (balance, at("resources", [json!({"name": "cpu", "weight": 2})])), "resources[0].weight"),
        ("an unknown defaulting", (spread, at("defaultingType", "Auto")), "defaultingType"),
        ("constraints without List", (spread, unlisted), "defaultingType"),
        ("no skew", listing("maxSkew", json!(0)), "defaultConstraints[0].maxSkew"),
        ("no key", listing("topologyKey", json!("")), "defaultConstraints[0].topologyKey"),
        ("no action", listing("whenUnsatisfiable", json!("Never")), "defaultConstraints[0].whenUnsatisfiable"),
        ("a selector", listing("labelSelector", usual()), "defaultConstraints[0].labelSelector"),
        ("too hard", ("InterPodAffinity", at("hardPodAffinityWeight", 101)), "hardPodAffinityWeight"),
        ("an unknown operator", ("NodeAffinity", added), "addedAffinity"),
    ];
    check(rows, |(plugin, args)| below("profiles[0].pluginConfig[0].args.", blamed(arguments(plugin, args))));
}
