//! Which plugins a profile runs, and which profiles the model declines.

use super::*;

/// `Name` or `Name=weight` enables a plugin at this point, and `-Name` disables it.
fn point(name: &str, plugins: &str) -> Value {
    let (mut enabled, mut disabled) = (Vec::new(), Vec::new());
    for word in plugins.split_whitespace() {
        match (word.strip_prefix('-'), word.split_once('=')) {
            (Some(name), _) => disabled.push(at("name", name)),
            (_, Some((name, weight))) => enabled.push(json!({"name": name, "weight": weight.parse::<u32>().unwrap()})),
            _ => enabled.push(at("name", word)),
        }
    }
    json!({"plugins": {name: {"enabled": enabled, "disabled": disabled}}})
}

#[test]
fn scores_start_from_multi_point_and_take_their_own_weights() {
    let three = "-* TaintToleration=4 NodeAffinity=5 ImageLocality=6";
    let rows = [
        ("in the order written", ("-* ImageLocality=6 NodeAffinity=5", ""), "ImageLocality=6 NodeAffinity=5"),
        ("no weight is 1", ("-* TaintToleration NodeAffinity=0", ""), "TaintToleration=1 NodeAffinity=1"),
        ("disabled", (three, "-NodeAffinity"), "TaintToleration=4 ImageLocality=6"),
        ("first if listed", (three, "ImageLocality=9"), "ImageLocality=9 TaintToleration=4 NodeAffinity=5"),
        ("else last", (three, "-NodeAffinity NodeAffinity"), "TaintToleration=4 ImageLocality=6 NodeAffinity=1"),
        ("all disabled", (three, "-* NodeAffinity=7"), "NodeAffinity=7"),
        ("another point's", ("-* NodePorts", ""), ""),
    ];
    check(rows, |(everywhere, score)| {
        let profiles = profile::parse(configured(point("multiPoint", everywhere).with(point("score", score)))).unwrap();
        joined(profiles.get("".into()).unwrap().scores.iter().map(|(plugin, weight)| format!("{plugin}={weight}")))
    });
}

#[test]
fn a_profiles_weight_multiplies_the_score() {
    let rows = [
        ("the default", usual(), "300 300 300"),
        ("set", point("multiPoint", "TaintToleration=5"), "500 500 500"),
        ("enabled without one", point("multiPoint", "TaintToleration"), "100 100 100"),
        ("disabled", point("multiPoint", "-TaintToleration"), "skipped"),
    ];
    check(rows, |profile| scores(Plugin::TaintToleration, cluster(usual()).and([configured(profile)])));
}

#[test]
fn a_profile_drops_and_reorders_filters() {
    let rows = [
        ("the default order", usual(), "Cordoned"),
        ("dropped everywhere", point("multiPoint", "-NodeUnschedulable"), "Taint"),
        ("dropped as filters", point("filter", "-NodeUnschedulable -TaintToleration"), "cpu"),
        ("kept in its place", point("multiPoint", "NodeResourcesFit"), "Cordoned"),
        ("appended", point("multiPoint", "-NodeUnschedulable NodeUnschedulable"), "Taint"),
        ("moved to the front", point("filter", "NodeResourcesFit"), "cpu"),
        ("none", point("filter", "-*"), "ok"),
        ("other points are ignored", point("postFilter", "-*"), "Cordoned"),
    ];
    let objects = cluster(cpu(11)).set("Node", cordoned().with(tainted("gpu", "NoSchedule")));
    check(rows, |profile| verdicts(objects.clone().and([configured(profile)])));
}

#[test]
fn without_node_affinity_no_nodes_are_named() {
    assert_eq!(
        verdicts(cluster(requiring([named("a1")])).and([configured(point("multiPoint", "-NodeAffinity"))])),
        "ok"
    );
}

#[test]
fn a_pod_is_judged_by_the_profile_of_its_scheduler_name() {
    let lax = point("filter", "-*").with(at("schedulerName", "lax"));
    let both = vec![lax.clone(), at("schedulerName", "default-scheduler")];
    let rows = [
        ("by name", ("lax", both.clone()), "ok"),
        ("by default", ("", both), "cpu"),
        ("no default profile", ("", vec![lax]), "OtherScheduler"),
        ("no profiles", ("default-scheduler", vec![]), "cpu"),
    ];
    check(rows, |(name, profiles)| {
        let configuration = configured(usual()).with(at("profiles", profiles));
        verdicts(cluster(cpu(11).with(at("spec.schedulerName", name))).and([configuration]))
    });
}

#[test]
fn an_unsupported_profile_gives_no_verdict() {
    let extender = configured(usual()).with(at("extenders", [at("filterVerb", "filter")]));
    let rows = [
        ("an extender", extender, "asks an extender"),
        ("a foreign plugin", configured(point("multiPoint", "Gang")), "enables the plugin Gang"),
        ("at any point", configured(point("permit", "Gang")), "enables the plugin Gang"),
        ("only disabled", configured(point("multiPoint", "-Gang")), "ok"),
        ("an idle plugin", configured(point("multiPoint", "DefaultBinder DynamicResources")), "ok"),
        ("a bare filter", configured(point("preFilter", "-NodePorts")), "has no preFilter for NodePorts"),
        ("a bare score", configured(point("preScore", "-NodeAffinity")), "has no preScore for NodeAffinity"),
    ];
    check(rows, |file| verdicts(cluster(usual()).and([file])).replace("its scheduler profile ", ""));
}

#[test]
fn only_pods_with_claims_need_the_volume_plugins_in_order() {
    for profile in
        [point("multiPoint", "-VolumeZone"), point("filter", "VolumeBinding"), point("preFilter", "VolumeZone")]
    {
        let objects = cluster(usual()).and(bound("data")).and([configured(profile)]);
        assert_eq!(verdicts(objects.clone()), "ok");
        assert_says(&verdicts(objects.set("new", using("data"))), &["drops or reorders the volume plugins"]);
    }
}
