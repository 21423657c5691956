//! What the pass shows of itself: actions, facts, table rows, events, reads and permissions.

use super::*;

fn three_under_a_budget() -> Objects {
    cluster("a b c", "web-1@a web-2@a web-3@a web-4@a").set("web-4", unready()).and([budget("one", 1)])
}

#[test]
fn an_eviction_is_guarded_by_the_pods_uid_if_it_has_one() {
    let target = json!({"apiVersion": "v1", "kind": "Pod", "namespace": "shop", "name": "web-1"});
    for (uid, preconditions) in [(Some("u1"), json!({"uid": "u1"})), (None, json!({}))] {
        let objects = pair().set("web-1", json!({"metadata": {"uid": uid, "resourceVersion": "7"}}));
        let decision = decision_on(&decide("", &objects), "web-1");
        assert_eq!(decision["outcome"], "Act");
        assert_eq!(decision["actions"], json!([{"verb": "evict", "target": target, "preconditions": preconditions}]));
    }
}

#[test]
fn facts_name_a_free_domain_only_for_an_eviction_under_a_room_check() {
    let shared = json!({"group": "ReplicaSet/web", "domain": "a", "available": 3, "budgets": ["one"]});
    for (flags, name, free) in [
        ("", "web-1", Some("b")),
        ("", "web-2", None),
        ("", "web-3", None),
        ("--ignore-room", "web-1", None),
        ("--max-changes 0", "web-1", None),
    ] {
        let expected = shared.clone().with(json!({"freeDomain": free}));
        assert_eq!(facts(flags, &three_under_a_budget(), name), expected, "{name} {flags}");
    }
}

#[test]
fn a_message_says_who_shares_the_domain_and_what_follows() {
    let decisions = decide("", &three_under_a_budget());
    for (name, ending) in [
        ("web-1", "and b has room"),
        ("web-2", "but disruption budget one allows no further eviction"),
        ("web-3", "but the newest stays"),
    ] {
        let expected = format!("it shares a with 2 other pods of ReplicaSet/web, {ending}");
        assert_eq!(decision_on(&decisions, name)["message"], expected);
    }
}

#[test]
fn table_rows_fill_their_columns() {
    let flags = "--operator console/cluster";
    let columns: Vec<String> = spread(flags).0.outline().tables.iter().map(|table| table.columns.join("|")).collect();
    assert_eq!(columns, ["GROUP|DOMAIN|PODS|ROOM|MOVE|CAUSE|BUDGET", "STATE"]);
    let decisions = decide(flags, &three_under_a_budget().and([console("Managed")]));
    assert_eq!(
        decisions.iter().flat_map(rows).collect::<Vec<_>>(),
        ["ReplicaSet/web|a|3|b|||one", "ReplicaSet/web|a|3||||one", "ReplicaSet/web|a|3||||one", "Managed"]
    );
    assert_eq!(
        rows(&decide("", &pair().and([budget("one", 1), budget("two", 1)]))[0]),
        ["ReplicaSet/web|a|2||||one,two"]
    );
}

#[test]
fn only_an_applied_eviction_records_an_event() {
    let flags = "--operator console/cluster";
    let decisions = decide(flags, &cluster("a b c", "web-1@a web-2@a web-3@b").and([console("Managed")]));
    let pass = spread(flags).0;
    assert_eq!(
        events(&pass, &decisions[0], ActionResult::Applied),
        [
            "Warning MalscheduledPod pod shop/web-1: Evicted because a holds too many pods of ReplicaSet/web: web-1, web-2"
        ]
    );
    assert_eq!(events(&pass, &decisions[0], ActionResult::Failed("broken".into())), [""; 0]);
    assert_eq!(events(&pass, decisions.last().unwrap(), ActionResult::Applied), [""; 0]);
}

#[test]
fn it_reads_only_what_its_flags_need() {
    let objects = pair().and([workload("StatefulSet", "web", "web")]);
    for (flags, expected) in [
        ("-l app", "nodes, poddisruptionbudgets, pods labelled app"),
        ("-l app -n shop", "nodes, poddisruptionbudgets in shop, pods in shop labelled app"),
        (
            "-l app -n shop --fit",
            "nodes, poddisruptionbudgets in shop, pods, replicasets, replicationcontrollers, services, statefulsets",
        ),
        (
            "-l app -n shop --max-unavailable 1",
            "nodes, poddisruptionbudgets in shop, pods in shop, replicasets in shop",
        ),
        ("sts/web -l app -n shop --ignore-room", "poddisruptionbudgets in shop, pods in shop, statefulsets in shop"),
        ("--by-owner -l app", "deployments, nodes, poddisruptionbudgets, pods, replicasets, statefulsets"),
        (
            "-l app --ignore-room --cooldown 60",
            "events labelled kubectl-sched/spread-group, poddisruptionbudgets, pods labelled app",
        ),
    ] {
        assert_eq!(reads(flags, &objects).join(", "), expected, "{flags}");
    }
}

#[test]
fn each_flag_adds_only_the_permissions_that_it_needs() {
    let least = permissions("-l app --ignore-room");
    assert_eq!(
        Vec::from_iter(&least),
        [
            "create events (Scope)",
            "create pods/eviction (Scope)",
            "list poddisruptionbudgets (Scope)",
            "list pods (Scope)"
        ]
    );
    for (flags, added) in [
        ("-l app", "list nodes (Everywhere)"),
        ("-l app --ignore-room --topology-key zone", "list nodes (Everywhere)"),
        ("-l app --ignore-room --cooldown 60", "list events (Scope)"),
        (
            "-l app --ignore-room --operator console/cluster",
            "get consoles cluster (Everywhere), patch consoles/status cluster (Everywhere)",
        ),
        ("-l app --ignore-room --max-unavailable 1", "list replicasets (Scope), list statefulsets (Scope)"),
        (
            "-l app --fit",
            "list csidrivers (Everywhere), list csinodes (Everywhere), list csistoragecapacities (Everywhere), \
             list namespaces (Everywhere), list nodes (Everywhere), list persistentvolumeclaims (Everywhere), \
             list persistentvolumes (Everywhere), list pods (Everywhere), list replicasets (Everywhere), \
             list replicationcontrollers (Everywhere), list services (Everywhere), list statefulsets (Everywhere), \
             list storageclasses (Everywhere), list volumeattachments (Everywhere)",
        ),
    ] {
        let all = permissions(flags);
        assert!(all.is_superset(&least), "{flags}");
        assert_eq!(Vec::from_iter(&all - &least).join(", "), added, "{flags}");
    }
}

#[test]
fn it_may_list_the_workload_kinds_that_it_groups_by() {
    for (flags, expected) in [
        ("--by-owner", &["deployments", "replicasets", "statefulsets"][..]),
        ("deploy/web", &["deployments"]),
        ("rs/web sts/db", &["replicasets", "statefulsets"]),
    ] {
        let all = permissions(flags);
        assert!(expected.iter().all(|kind| all.contains(&format!("list {kind} (Scope)"))), "{flags}: {all:?}");
    }
}

#[test]
fn the_pass_is_named_for_its_subcommand() {
    assert_eq!(spread("").0.name(), "spread");
}
