//! `--fit`: where a replacement lands, and whether that helps.

use super::*;

fn cordoned() -> Value {
    at("spec.unschedulable", true)
}

fn cores(number: u32) -> Value {
    at("status.allocatable.cpu", number)
}

#[test]
fn the_landing_is_the_schedulers_best_node_and_of_several_the_first() {
    let objects = cluster("a b c d", "web-1@a web-2@a db-1@b");
    let landing = json!({"node": "c", "best": ["c", "d"], "objections": {}});
    let facts = facts("--fit", &objects, "web-1");
    assert_eq!((&facts["landing"], &facts["freeDomain"]), (&landing, &json!("c")));
    assert!(message("--fit", &objects).ends_with("and its replacement would land on c (tied with 1 other node)"));
}

#[test]
fn a_pod_that_would_return_is_told_which_filter_or_score_decides() {
    let (on_a, in_use) = (at("spec.nodeSelector.host", "a"), pod("db-1", "b").with(asking(4)));
    for (objects, cause, why) in [
        (
            pair().set("Pod", on_a.clone()),
            "NodeAffinity filter",
            "would return to a: NodeAffinity keeps it off b (node selector or affinity: ",
        ),
        (
            cluster("a b c", "web-1@a web-2@a").set("Pod", on_a).set("c", cordoned()),
            "NodeUnschedulable filter",
            "none of the 2 nodes that would help takes it (1 cordoned, 1 node selector or affinity)",
        ),
        (
            pair().set("Pod", asking(1)).and([in_use]),
            "NodeResourcesFit filter",
            "(Insufficient cpu: 0 free of the 1 asked)",
        ),
        (
            pair().set("Pod", requiring("podAffinity", "db")).and([pod("db-1", "a")]),
            "InterPodAffinity filter",
            "InterPodAffinity keeps it off b (pod affinity: ",
        ),
        (
            pair().set("Pod", preferring("a")),
            "NodeAffinity score",
            "a scores 592 and b only 397, chiefly because NodeAffinity gives it 200 more",
        ),
        (
            pair().and([pod("db-1", "b"), pod("zoo-1", "b")]),
            "tied scores",
            "may return to a: a and b score the same, and the scheduler breaks a tie at random",
        ),
        (
            pair().set("b", unready()),
            "node not ready",
            "would go to b, which is not ready: there is no ready node that would help",
        ),
        (
            pair().set("b", at("status.allocatable.cpu", "many")),
            "no better node",
            "b would be better, but cannot be read",
        ),
    ] {
        let decision = decide("--fit", &objects).remove(0);
        assert_eq!((reason(&decision), rows(&decision)[0].split('|').nth(5)), ("WouldReturn", Some(cause)));
        assert_says(&decision.message, &[why]);
    }
}

#[test]
fn a_profile_without_scores_ties_every_node() {
    let flags = r#"--fit --scheduler-config {"profiles":[{"plugins":{"score":{"disabled":[{"name":"*"}]}}}]}"#;
    assert_eq!(moves(flags, &pair()), "web-1 WouldReturn a → a");
}

#[test]
fn one_tied_node_that_is_no_better_holds_the_pod() {
    let objects = cluster("a b c", "web-1@a web-2@a web-3@c db-1@b");
    assert_eq!(moves("--fit", &objects), "web-1 WouldReturn a → c");
    assert_says(
        &message("--fit", &objects),
        &["may go to c, which is no better", "; c would already hold 1 pod of its group"],
    );
    assert_eq!(facts("--fit", &objects, "web-1")["landing"]["node"], "b");
}

#[test]
fn a_landing_helps_in_a_domain_below_the_limit_and_never_outside_all_domains() {
    let objects = cluster("a1 a2 b1", "web-1@a1 web-2@a1 db-1@b1");
    assert_eq!(moves("--fit", &objects), "web-1 Duplicate a1 → a2");
    assert_eq!(moves("--fit --topology-key zone", &objects), "web-1 WouldReturn a1 → a2");
    let outside = objects.set("a2", labelled(json!({"zone": null})));
    assert_eq!(moves("--fit --topology-key zone", &outside), "web-1 WouldReturn a1 → a2");

    let objects = cluster("a1 b1", "web-1@a1 web-2@a1 web-3@a1 web-4@b1");
    let decision = decide("--fit --topology-key zone --max-per-domain 2", &objects).remove(0);
    assert_eq!(rows(&decision), ["ReplicaSet/web|a|3|b|a1 → b1||"]);
}

#[test]
fn a_node_without_a_ready_condition_or_a_pod_limit_is_a_landing() {
    for (patch, expected) in [
        (at("status.conditions", Value::Null), "Duplicate"),
        (at("status.allocatable.pods", Value::Null), "Duplicate"),
        (at("status.allocatable.pods", 0), "WouldReturn"),
    ] {
        assert_eq!(first_reason("--fit", &pair().set("b", patch.clone())), expected, "{patch}");
    }
}

#[test]
fn the_old_pod_still_weighs_on_its_node_unless_a_stateful_set_waits_for_it() {
    let objects = cluster("a b", "web-1@a web-2@a").and([pod("db-1", "b").with(asking("150m"))]);
    assert_eq!(moves("--fit", &objects), "web-1 Duplicate a → b");
    let objects = objects.set("web-1", stateful("web")).set("web-2", stateful("web"));
    assert_eq!(moves("--fit", &objects), "web-1 WouldReturn a → a");
}

#[test]
fn the_old_pod_is_no_peer_of_its_replacement() {
    let objects = cluster("a1 a2 b1", "web-1@a1 web-2@a1 web-3@b1").set("Pod", evenly("web", "zone"));
    assert_eq!(moves("--fit", &objects), "web-1 Duplicate a1 → a2");
    let skewed = cluster("a1 b1 b2", "web-1@a1 web-2@a1 web-3@b1 web-4@b1").set("Pod", evenly("web", "zone"));
    assert_eq!(moves("--fit", &skewed), "web-1 WouldReturn a1 → a1, web-3 Duplicate b1 → b2");
}

#[test]
fn a_replacement_that_fits_nowhere_is_judged_again_without_the_pods_that_are_leaving() {
    // Only the room that `api-1` leaves on `b` can take `web-1`.
    let objects = cluster("a b c", "api-1@b api-2@b web-1@a web-2@a")
        .set("Pod", asking(2))
        .set("a", cordoned())
        .set("c", cores(2));
    assert_eq!(moves("--fit", &objects), "api-1 Duplicate b → c, web-1 Duplicate a → b");
    let stuck = objects.set("api-1", protected());
    assert_eq!(moves("--fit", &stuck.set("c", cores(1))), "api-1 Protected, web-1 NoRoom");
}

#[test]
fn without_a_landing_the_objections_are_named() {
    let objects = pair().set("Pod", asking(2)).set("a", cordoned()).set("b", cores(1));
    let decision = decide("--fit", &objects).remove(0);
    assert_says(
        &decision.message,
        &["no node would take its replacement (1 cordoned, 1 Insufficient cpu)", "--allow NoRoom"],
    );
    let objections = json!({"Insufficient cpu": 1, "node(s) were unschedulable": 1});
    assert_eq!(json!(decision)["facts"]["landing"], json!({"best": [], "objections": objections}));
}

#[test]
fn a_replacement_takes_its_room_only_if_the_pod_is_evicted() {
    let objects = cluster("a b", "api-1@a api-2@a web-1@a web-2@a").set("Pod", asking(3)).set("a", cordoned());
    assert_eq!(moves("--fit", &objects), "api-1 Duplicate a → b, web-1 NoRoom");
    let spent = budget("api", 0).with(at("spec.selector.matchLabels.app", "api"));
    assert_eq!(moves("--fit", &objects.and([spent])), "api-1 DisruptionBudget a → b, web-1 Duplicate a → b");
}

#[test]
fn pending_pods_of_any_namespace_and_then_awaited_replacements_go_first() {
    let objects = pair().set("Pod", asking(3)).set("a", cordoned());
    assert_eq!(moves("--fit -n shop", &objects), "web-1 Duplicate a → b");
    for (first, expected) in [
        (pod("town/db-1", "").with(pending()), "NoRoom"),
        (pod("town/db-1", "a").with(stateful("db")).with(terminating()), "NoRoom"),
        (pod("town/db-1", "a").with(terminating()), "Duplicate"),
        (
            pod("town/db-1", "a").with(stateful("db")).with(terminating()).with(at("status.phase", "Failed")),
            "Duplicate",
        ),
    ] {
        let objects = objects.clone().and([first.clone().with(asking(3))]);
        assert_eq!(first_reason("--fit -n shop", &objects), expected, "{first}");
    }
}

#[test]
fn where_no_domain_is_below_the_limit_the_model_is_not_asked_and_nothing_lifts_that() {
    for member in [pod("web-3", "b"), pod("web-3", "").with(pending())] {
        let decision = decide("--fit --allow NoRoom", &pair().and([member])).remove(0);
        assert_eq!((reason(&decision), &json!(decision)["facts"]["landing"]), ("NoRoom", &Value::Null));
        assert_says(&decision.message, &["--max-per-domain", "--even"]);
    }
}

#[test]
fn a_landing_outside_the_domains_is_called_so() {
    let objects = pair().and([node("x")]).set("x", at("metadata.labels.zone", Value::Null)).set("Pod", preferring("x"));
    assert_says(&message("--fit --topology-key zone", &objects), &["would go to x", "; x is in no domain"]);
}

#[test]
fn a_templates_node_is_the_only_landing() {
    for (kind, node, expected) in [
        ("ReplicaSet", "c", "web-1 Duplicate a → c"),
        ("StatefulSet", "a", "web-1 WouldReturn a → a"),
        ("ReplicaSet", "gone", "web-1 WouldReturn a → gone"),
    ] {
        let set = workload(kind, "web", "web").with(at("spec.template.spec.nodeName", node));
        let objects = cluster("a b c", "web-1@a web-2@a").set("Pod", owned_by(kind, "web")).set("c", cordoned());
        let decisions = decide("--fit", &objects.and([set]));
        assert_eq!(moves_in(&decisions), expected);
        assert_eq!(json!(decisions[0])["facts"]["landing"], json!({"node": node, "best": [node], "objections": {}}));
    }
}

#[test]
fn a_bound_volume_ties_the_replacement_and_an_ephemeral_one_does_not() {
    let terms = json!([{"matchExpressions": [{"key": "host", "operator": "In", "values": ["a"]}]}]);
    let local = at("spec.nodeAffinity.required.nodeSelectorTerms", terms);
    let objects = pair().and(bound_claim("web-1-data", "ReadWriteOnce")).set("web-1-data-disk", local);
    assert_eq!(first_reason("--fit", &objects.clone().set("web-1", claiming("web-1-data"))), "WouldReturn");
    let ephemeral = at("spec.volumes", [json!({"name": "data", "ephemeral": {}})]);
    assert_eq!(first_reason("--fit", &objects.set("web-1", ephemeral)), "Duplicate");
}

#[test]
fn the_schedulers_configuration_decides() {
    let packing = r#"--fit --scheduler-config {"profiles":[{"pluginConfig":[{"name":"NodeResourcesFit","args":{"scoringStrategy":{"type":"MostAllocated"}}}]}]}"#;
    assert_eq!([first_reason("--fit", &pair()), first_reason(packing, &pair())], ["Duplicate", "WouldReturn"]);
}

#[test]
fn without_nodes_it_checks_nothing_and_says_so() {
    let objects = cluster("", "web-1@a web-2@a").set("Pod", ownerless());
    assert_eq!(moves("-l app=web --fit", &objects), "web-1 Duplicate");
    assert_says(&warnings("-l app=web --fit", &objects).join("\n"), &["no Nodes, so --fit checks nothing"]);
}

#[test]
fn a_plan_that_evicts_without_it_points_to_it() {
    let advice = |flags| try_decide(flags, &pair()).unwrap().advice.unwrap_or_default();
    assert_says(&advice(""), &["--fit checks where each would land"]);
    assert_says(&advice("--ignore-room"), &["--fit, in place of --ignore-room,"]);
    assert_eq!([advice("--fit"), advice("--max-changes 0")], ["", ""]);
}
