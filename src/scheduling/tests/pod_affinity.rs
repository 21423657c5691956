//! Affinity and anti-affinity between pods, as a filter and as a score.

use super::*;

fn preferring(sort: &str, weight: u32, term: Value) -> Value {
    at("spec.affinity", json!({sort: {PREFERRED: [{"weight": weight, "podAffinityTerm": term}]}}))
}

#[test]
fn affinity_needs_a_pod_that_all_terms_select_in_each_domain() {
    let any = json!({"labelSelector": {}, "topologyKey": HOST});
    let rows = [
        ("by zone", (vec![term("db", ZONE)], "db@a1"), "ok ok PodAffinity"),
        ("by host", (vec![term("db", HOST)], "db-1@a1 db-2@b1"), "ok PodAffinity ok"),
        ("no such pod", (vec![term("db", ZONE)], "cache@a1"), "PodAffinity"),
        ("two terms, one pod", (vec![term("db", ZONE), any], "db@a1 cache@a2"), "ok PodAffinity PodAffinity"),
        ("two terms, two pods", (vec![term("db", ZONE), term("cache", ZONE)], "db@a1 cache@a1"), "PodAffinity"),
        ("the first of its kind", (vec![term("web", ZONE)], ""), "ok"),
        ("still needs the key", (vec![term("web", "rack")], ""), "PodAffinity"),
        ("the second of its kind", (vec![term("web", ZONE)], "web@a1"), "ok ok PodAffinity"),
        ("no selector", (vec![at("topologyKey", ZONE)], "db@a1"), "PodAffinity"),
    ];
    check(rows, |(terms, others)| verdicts(cluster(near(terms)).and(pods(others))));
}

#[test]
fn anti_affinity_bars_domains_in_both_directions() {
    let shunning = |app, key| apart([term(app, key)]);
    let either = apart([term("cache", ZONE), term("db", HOST)]);
    let rows = [
        ("its own", (shunning("db", ZONE), usual()), "PodAntiAffinity PodAntiAffinity ok"),
        ("any of its terms", (either, usual()), "PodAntiAffinity ok ok"),
        ("a terminating pod", (shunning("db", HOST), terminating()), "PodAntiAffinity ok ok"),
        ("a key that no node has", (shunning("db", "rack"), shunning("web", "rack")), "ok"),
        ("the other's", (usual(), shunning("web", ZONE)), "Repelled Repelled ok"),
        ("the other's, for others", (usual(), shunning("cache", ZONE)), "ok"),
        ("the other's affinity", (usual(), near([term("web", ZONE)])), "ok"),
        ("its own objects first", (shunning("db", HOST), shunning("web", ZONE)), "PodAntiAffinity Repelled ok"),
        ("after its affinity", (near([term("cache", ZONE)]).with(shunning("db", ZONE)), usual()), "PodAffinity"),
    ];
    check(rows, |(own, other)| verdicts(cluster(own).and([pod("db@a1").with(other)])));
}

#[test]
fn an_empty_label_value_is_a_domain_and_a_missing_one_is_none() {
    let objects = cluster(apart([term("db", "rack")])).and(pods("db@a1"));
    let racked = objects.set("a1", label("rack", "")).set("b1", label("rack", ""));
    assert_eq!(verdicts(racked), "PodAntiAffinity ok PodAntiAffinity");
}

#[test]
fn a_term_reaches_the_namespaces_that_it_lists_or_selects() {
    let selecting = |key, operator, values| at("namespaceSelector", having(key, operator, values));
    let rows = [
        ("its own by default", usual(), "a1"),
        ("listed", at("namespaces", ["town"]), "a2"),
        ("by label", selecting("team", "In", "red"), "a2"),
        ("by name, without an object", selecting("kubernetes.io/metadata.name", "In", "farm"), "b1"),
        ("by name, with one", selecting("kubernetes.io/metadata.name", "In", "town"), "a2"),
        ("either way", selecting("team", "In", "red").with(at("namespaces", ["farm"])), "a2 b1"),
        ("all", at("namespaceSelector", usual()), "a1 a2 b1"),
        ("a negative selector reaches all", selecting("team", "NotIn", "red"), "a1 a2 b1"),
    ];
    check(rows, |patch| {
        let objects = cluster(near([term("db", HOST).with(patch)])).and(pods("db@a1 town/db@a2 farm/db@b1"));
        let feasible = judgement(objects.and([object("Namespace", "town", label("team", "red"))])).feasible;
        joined(feasible.into_iter().map(|node| ["a1", "a2", "b1"][node]))
    });
}

#[test]
fn another_pods_term_is_read_from_its_own_namespace() {
    let rows = [
        ("its own by default", usual(), "ok"),
        ("listed", at("namespaces", ["shop"]), "Repelled ok ok"),
        ("selected", at("namespaceSelector", having("team", "In", "red")), "Repelled ok ok"),
        ("a negative selector is exact", at("namespaceSelector", having("team", "NotIn", "red")), "ok"),
    ];
    let objects = cluster(usual()).and([object("Namespace", "shop", label("team", "red"))]);
    check(rows, |patch| {
        verdicts(objects.clone().and([pod("town/db@a1").with(apart([term("web", HOST).with(patch)]))]))
    });
}

#[test]
fn the_score_sums_the_preferences_of_both_sides() {
    let among = |own| cluster(own).and(pods("db-1@a1 db-2@a1 db-3@a2"));
    let (likes, dislikes) = ("podAffinity", "podAntiAffinity");
    let courted =
        || among(usual()).set("db-1", preferring(likes, 4, term("web", HOST))).set("db-3", near([term("web", HOST)]));
    let hard = |weight| arguments("InterPodAffinity", at("hardPodAffinityWeight", weight));
    let deaf = || courted().and([arguments("InterPodAffinity", at("ignorePreferredTermsOfExistingPods", true))]);
    let rows = [
        ("for each pod", among(preferring(likes, 10, term("db", HOST))), "200 100 0"),
        ("against each pod", among(preferring(dislikes, 10, term("db", HOST))), "0 100 200"),
        ("by zone", among(preferring(likes, 10, term("db", ZONE))), "200 200 0"),
        ("all equal", among(preferring(likes, 10, term("db", ZONE))).set("b1", cordoned()), "0 0"),
        ("nobody selected", among(preferring(likes, 10, term("cache", HOST))), "skipped"),
        ("no domain", among(preferring(likes, 10, term("db", "rack"))), "skipped"),
        ("its own required term", among(near([term("db", ZONE)])), "skipped"),
        ("theirs: 4 1 0", courted(), "200 50 0"),
        ("both sides: 2 0 0", courted().set("new", preferring(dislikes, 1, term("db", HOST))), "200 0 0"),
        ("their dislike", among(usual()).set("db-3", preferring(dislikes, 1, term("web", HOST))), "200 0 200"),
        ("a higher hard weight: 4 2 0", courted().and([hard(2)]), "200 100 0"),
        ("no hard weight", courted().set("db-1", at("spec.affinity", Value::Null)).and([hard(0)]), "skipped"),
        ("theirs ignored", deaf(), "skipped"),
        ("unless it has any", deaf().set("new", preferring(likes, 1, term("cache", HOST))), "200 50 0"),
    ];
    check(rows, |objects| scores(Plugin::InterPodAffinity, objects));
}
