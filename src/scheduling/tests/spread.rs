//! Topology spread constraints, as a filter and as a score.

use super::*;

const NOT_IN_A: &str = "Spread Spread ok";

#[test]
fn a_domain_may_not_get_too_far_ahead_of_the_emptiest() {
    let rows = [
        ("no peers", ("", usual()), "ok"),
        ("one ahead", ("web-1@a1", usual()), NOT_IN_A),
        ("level", ("web-1@a1 web-2@b1", usual()), "ok"),
        ("within the skew", ("web-1@a1", at("maxSkew", 2)), "ok"),
        ("beyond it", ("web-1@a1 web-2@a2", at("maxSkew", 2)), NOT_IN_A),
        ("by host", ("web-1@a1", at("topologyKey", HOST)), "Spread ok ok"),
        ("strangers", ("db-1@a1 town/web-1@a1", usual()), "ok"),
        ("not a peer itself", ("db-1@a1", term("db", ZONE)), "ok"),
        ("yet bound by the skew", ("db-1@a1 db-2@a1", term("db", ZONE)), NOT_IN_A),
        ("enough domains", ("web-1@a1 web-2@b1", at("minDomains", 2)), "ok"),
        ("too few domains", ("web-1@a1 web-2@b1", at("minDomains", 3)), "Spread"),
        ("an empty selector", ("web-1@a1 web-2@a1", at("labelSelector.matchLabels", Value::Null)), "ok"),
        ("no selector", ("web-1@a1 web-2@a1", at("labelSelector", Value::Null)), "ok"),
        ("a key that it has", ("web-1@a1", at("matchLabelKeys", ["revision"])), "ok"),
        ("a key that it lacks", ("web-1@a1", at("matchLabelKeys", ["tier"])), NOT_IN_A),
        ("only a wish", ("web-1@a1", at("whenUnsatisfiable", "ScheduleAnyway")), "ok"),
    ];
    check(rows, |(peers, patch)| {
        verdicts(cluster(spreading([evenly(ZONE).with(patch)]).with(label("revision", "2"))).and(pods(peers)))
    });
}

#[test]
fn only_included_nodes_and_live_peers_count() {
    let policy = |name, value| spreading([evenly(ZONE).with(at(name, value))]);
    let (in_a, taint) = (requiring([having(ZONE, "In", "a")]), tainted("gpu", "NoSchedule"));
    let ignoring = policy("nodeAffinityPolicy", "Ignore");
    let rows = [
        ("a terminating peer", (usual(), "web-1", terminating()), "ok"),
        ("an unwanted zone", (in_a.clone(), "b1", usual()), "ok ok NodeAffinity"),
        ("unless that is ignored", (in_a.with(ignoring), "b1", usual()), "Spread Spread NodeAffinity"),
        ("a peer on an unwanted node", (requiring([having(HOST, "NotIn", "a1")]), "b1", usual()), "NodeAffinity ok ok"),
        ("a tainted zone", (usual(), "b1", taint.clone()), "Spread Spread Taint"),
        ("unless that is honoured", (policy("nodeTaintsPolicy", "Honor"), "b1", taint), "ok ok Taint"),
        ("a cordoned zone", (usual(), "b1", cordoned()), "Spread Spread Cordoned"),
        ("no label", (usual(), "b1", label(ZONE, Value::Null)), "ok ok SpreadLabel"),
        ("an empty label", (usual(), "b1", label(ZONE, "")), NOT_IN_A),
        (
            "no label for another constraint",
            (spreading([evenly(ZONE), evenly(HOST)]), "b1", label(HOST, Value::Null)),
            "Spread ok SpreadLabel",
        ),
    ];
    let objects = cluster(spreading([evenly(ZONE)])).and(pods("web-1@a1"));
    check(rows, |(own, which, patch)| verdicts(objects.clone().set("new", own).set(which, patch)));
}

#[test]
fn default_constraints_select_by_the_pods_services_and_controller() {
    let set = |kind| namespaced(kind, "web", at("spec.selector.matchLabels.app", "web"));
    let legacy = |spec| namespaced("ReplicationController", "web", at("spec", spec));
    let (of_set, of_legacy) =
        (owned_by("apps/v1", "ReplicaSet", "web"), owned_by("v1", "ReplicationController", "web"));
    let rows = [
        ("a Service", (usual(), service("web", "web")), NOT_IN_A),
        ("of other pods", (usual(), service("db", "db")), "ok"),
        ("of another namespace", (usual(), service("town/web", "web")), "ok"),
        ("a ReplicaSet", (of_set, set("ReplicaSet")), NOT_IN_A),
        ("that is not its owner", (usual(), set("ReplicaSet")), "ok"),
        ("a StatefulSet", (owned_by("apps/v1", "StatefulSet", "web"), set("StatefulSet")), NOT_IN_A),
        ("of another API group", (owned_by("acme.io/v1", "StatefulSet", "web"), set("StatefulSet")), "ok"),
        ("a ReplicationController", (of_legacy.clone(), legacy(at("selector.app", "web"))), NOT_IN_A),
        ("by its template", (of_legacy, legacy(at("template", label("app", "web")))), NOT_IN_A),
        ("its own replace them", (spreading([evenly(HOST)]), service("web", "web")), "Spread ok ok"),
    ];
    let constraint = evenly(ZONE).with(at("labelSelector", Value::Null));
    let profile = arguments("PodTopologySpread", json!({"defaultingType": "List", "defaultConstraints": [constraint]}));
    check(rows, |(own, other)| verdicts(cluster(own).and([other, profile.clone(), pod("web-1@a1")])));
}

#[test]
fn the_score_falls_with_the_peers_in_a_nodes_domains() {
    let loosely = |key| evenly(key).with(at("whenUnsatisfiable", "ScheduleAnyway"));
    let crowded = |own| cluster(own).and(pods("web-1@a1 web-2@a1 web-3@a2 web-4@b1"));
    let (by_zone, by_default) =
        (|| crowded(spreading([loosely(ZONE)])), || crowded(usual()).and([service("web", "web")]));
    // A peer weighs ln 4 among two zones and ln 5 among three hosts. Each case ends with the rounded sums.
    let rows = [
        ("by zone: 4 4 1", by_zone(), "50 50 200"),
        ("a larger skew: 6 6 3", crowded(spreading([loosely(ZONE).with(at("maxSkew", 3))])), "100 100 200"),
        ("by host: 3 2 2", crowded(spreading([loosely(HOST)])), "132 200 200"),
        ("by both: 7 6 3", crowded(spreading([loosely(ZONE), loosely(HOST)])), "84 114 200"),
        ("no peers: 0 0 0", cluster(spreading([loosely(ZONE)])), "200 200 200"),
        ("a node without the key: 3 3", by_zone().set("b1", label(ZONE, Value::Null)), "200 200 0"),
        ("peers on an infeasible node: 4 1", by_zone().set("a1", cordoned()), "50 200"),
        ("on an unwanted one: 1 1", by_zone().set("new", requiring([having(HOST, "NotIn", "a1")])), "200 200"),
        ("built in: 13 12 9", by_default(), "138 152 200"),
        ("built in, without a zone: 13 12 4", by_default().set("b1", label(ZONE, Value::Null)), "60 76 200"),
        ("nothing to select by", crowded(usual()), "skipped"),
        ("only a strict one", by_default().set("new", spreading([evenly(ZONE).with(at("maxSkew", 9))])), "skipped"),
        ("an empty list", by_default().and([arguments("PodTopologySpread", at("defaultingType", "List"))]), "skipped"),
    ];
    check(rows, |objects| scores(Plugin::PodTopologySpread, objects));
}
