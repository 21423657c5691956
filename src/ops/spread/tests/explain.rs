//! What `explain` says about a pod or a workload.

use super::*;

/// The rest of the line that starts this way.
fn line<'a>(text: &'a str, start: &str) -> &'a str {
    text.lines().find_map(|line| line.strip_prefix(start)).unwrap_or_else(|| panic!("no {start:?} in:\n{text}"))
}

fn deployed(objects: Objects) -> Objects {
    objects.and([workload("Deployment", "web", "web")])
}

#[test]
fn a_pod_is_explained_with_its_group_neighbours_budgets_and_room() {
    let objects = cluster("a b c", "web-1@b web-2@b web-3@b web-4@a web-5@a").set("web-5", unready());
    let text = explanation("", &objects.and([budget("one", 2)]), "pod/web-1");
    assert!(text.starts_with("Act (Duplicate): "), "{text}");
    assert_eq!(
        text.lines().skip(1).take(4).collect::<Vec<_>>(),
        [
            "Group ReplicaSet/web: 5 pods; available: 3 in b, 1 in a",
            "Neighbours in b: web-2, web-3",
            "Budgets: one (allows 2 disruptions)",
            "Room: c could take a replacement, by labels and taints alone (see --fit)",
        ]
    );
}

#[test]
fn each_reason_has_its_own_remedy() {
    for (reason, flags, objects, remedy) in [
        ("Duplicate", "", pair(), "kubectl-sched/evict: \"false\""),
        ("Newest", "", cluster("", "web-0@a web-1@a"), "a newer pod"),
        ("Protected", "", pair().set("web-1", protected()), "--include-protected"),
        ("Cooldown", "--cooldown 60", pair().and([past_eviction("", 1)]), "--cooldown"),
        ("NoRoom", "", pair().set("b", unready()), "--ignore-room"),
        ("NoRoom", "--fit", cluster("a", "web-1@a web-2@a"), "--even"),
        ("NoRoom", "--fit", pair().set("Pod", asking(9)), "--allow NoRoom"),
        ("NotModelled", "--fit", pair().set("Pod", at("spec.schedulerName", "other")), "--allow NotModelled"),
        ("WouldReturn", "--fit", pair().set("Pod", preferring("a")), "what draws the replacement"),
        ("Pace", "--max-unavailable 1", pair().and([pod("web-3", "c").with(unready())]), "--max-unavailable"),
        ("SeveralBudgets", "", pair().and([budget("one", 1), budget("two", 1)]), "only one covers"),
        ("BudgetStale", "", pair().and([stale_budget("one", 1)]), "the budget's status"),
        ("DisruptionBudget", "", pair().and([budget("one", 0)]), "a looser budget"),
        ("ChangeLimit", "--max-changes 0", pair(), "--max-changes"),
    ] {
        let text = explanation(flags, &objects, "pod/web-1");
        assert!(text.contains(&format!("({reason}): ")) && line(&text, "Remedy: ").contains(remedy), "{text}");
    }
}

#[test]
fn the_room_line_allows_for_the_places_that_earlier_evictions_took() {
    for (flags, nodes, about, expected) in [
        ("", "a b c", "pod/web-2", "c could take a replacement, by labels and taints alone (see --fit)"),
        ("", "a b", "pod/web-2", "none"),
        ("--max-changes 0", "a b", "pod/web-2", "b could take a replacement, by labels and taints alone (see --fit)"),
        ("", "a", "pod/web-3", "there is no room elsewhere (1 node taken by its group)"),
        ("--ignore-room", "a", "pod/web-2", "not checked"),
        ("--ignore-room", "a", "pod/web-3", "not checked"),
    ] {
        let text = explanation(flags, &cluster(nodes, "web-1@a web-2@a web-3@a"), about);
        assert_eq!(line(&text, "Room: "), expected, "{about} on {nodes} {flags}");
    }
}

#[test]
fn under_fit_only_the_model_speaks_of_room() {
    let objects = cluster("a b c", "web-1@a web-2@a");
    assert_eq!(line(&explanation("--fit", &objects, "pod/web-1"), "Landing: "), "b (tied with 1 other node)");
    let kept = explanation("--fit", &objects, "pod/web-2");
    assert!(!kept.contains("Room") && !kept.contains("Landing"), "{kept}");
}

#[test]
fn a_pod_without_a_decision_is_told_why() {
    let other_app = workload("Deployment", "db", "db");
    for (flags, objects, why, remedy) in [
        ("", cluster("a b", "web-1@a web-2@b"), "a does not hold too many", "--max-per-domain"),
        ("--max-per-domain 2", pair(), "a does not hold too many", "--max-per-domain"),
        ("", pair().set("web-1", unready()), "placed, ready and in a domain", "more available pods"),
        ("--even", cluster("a b", "web-1@a web-2@a web-3@b"), "at most one pod above the emptiest", "two more pods"),
        ("--exclude-namespace shop", pair(), "its namespace is excluded", "--exclude-namespace"),
        ("", pair().set("web-1", ownerless()), "it has no controller", "with -l"),
        ("deploy/db", pair().and([other_app]), "it does not match the selector", "a selector"),
    ] {
        let text = explanation(flags, &objects, "pod/web-1");
        assert!(line(&text, "No decision: ").contains(why) && line(&text, "Remedy: ").contains(remedy), "{text}");
    }
}

#[test]
fn a_crowded_pod_that_the_selector_leaves_out_is_told_so() {
    let text = explanation("--by-owner -l other", &pair(), "pod/web-1");
    assert_eq!(line(&text, "No decision: "), "a is crowded, but -l leaves this pod out");
}

#[test]
fn a_gated_or_unknown_pod_is_not_explained() {
    let objects = pair().and([pod("web-3", "").with(json!({"spec": {"schedulingGates": [{"name": "quota"}]}}))]);
    assert_eq!(["pod/web-3", "pod/web-4"].map(|about| explanation("", &objects, about)), ["", ""]);
}

#[test]
fn a_workload_lists_the_decisions_on_its_own_pods() {
    let objects = deployed(cluster("a b", "db-1@a db-2@a web-1@a web-2@a mall/web-3@a mall/web-4@a"))
        .and([workload("Deployment", "db", "db"), workload("Deployment", "mall/web", "web")]);
    let text = explanation("deploy/db deploy/web", &objects, "deploy/web");
    let decided: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once("): ")?.0)).collect();
    assert_eq!(
        decided,
        ["web-3: Act (Duplicate", "web-4: Skip (Newest", "web-1: Act (Duplicate", "web-2: Skip (Newest"]
    );
    assert_eq!(line(&text, "Group "), "Deployment/web: 2 pods; available: 2 in a");
    assert!(!text.contains("No decision"), "{text}");
}

#[test]
fn a_workloads_remedy_is_that_of_its_most_pressing_pod() {
    let three = |nodes| deployed(cluster(nodes, "web-1@a web-2@a web-3@a")).set("web-1", protected());
    let kept_first = deployed(cluster("", "web-1@a web-2@a web-3@b web-4@b"))
        .set("Pod", protected().with(labelled(json!({"pick": "me"}))))
        .set("web-1", labelled(json!({"pick": null})));
    for (case, flags, objects, remedy) in [
        ("acting before skipping", "deploy/web", three("a b"), "the next pass evicts it"),
        ("waiting before skipping", "deploy/web", three("a"), "--ignore-room"),
        ("protected before kept", "deploy/web -l pick", kept_first, "--include-protected"),
    ] {
        let text = explanation(flags, &objects, "deploy/web");
        assert!(line(&text, "Remedy: ").contains(remedy), "{case}: {text}");
    }
}

#[test]
fn a_replica_set_is_explained_by_its_deployments_group() {
    let objects = pair().and([namespaced("ReplicaSet", "web", owned_by("Deployment", "front"))]);
    assert!(line(&explanation("--by-owner", &objects, "rs/web"), "Group ").starts_with("Deployment/front: "));
}

#[test]
fn a_workload_without_decisions_is_told_why() {
    let apart = explanation("deploy/web", &deployed(cluster("a b c", "web-1@a web-2@b")), "deploy/web");
    assert_eq!(line(&apart, "No decision: "), "no domain holds too many of its pods");
    assert_eq!(line(&apart, "Room: "), "c could take a replacement, by labels and taints alone (see --fit)");
    let empty = explanation("--by-owner", &deployed(cluster("a", "db-1@a")), "deploy/web");
    assert!(line(&empty, "No decision: ").starts_with("it has no pods here"), "{empty}");
}

#[test]
fn under_an_operator_that_is_not_managed_that_is_the_whole_answer() {
    let said = |state| explanation("--operator console/cluster", &pair().and([console(state)]), "pod/web-1");
    assert!(said("Unmanaged").starts_with("No decision: the operator is missing or not Managed\nRemedy"));
    assert!(said("Managed").starts_with("Act (Duplicate)"));
}

#[test]
fn even_says_when_it_has_no_nodes_to_level() {
    for about in ["pod/web-1", "deploy/web"] {
        let text = explanation("--even", &deployed(cluster("", "web-1@a web-2@a web-3@a")), about);
        assert_says(&text, &["No decision: there are no Nodes", "the Nodes among its input"]);
    }
}
