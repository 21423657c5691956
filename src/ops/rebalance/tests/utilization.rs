//! LowNodeUtilization and HighNodeUtilization, by requests.

use super::*;

/// `a` is at 80%, `b` at 10% and `c` at 40%.
fn hot() -> Objects {
    cluster("a b c", "web-1@a=2 web-2@a=2 web-3@a=2 web-4@a=2 api-1@b=1 db-1@c=4")
}

#[test]
fn a_source_gives_pods_while_it_is_above_its_ceiling_and_the_pool_lasts() {
    let more = |more: Value| cpu_between(20, 50).with(more);
    for (args, expected) in [
        (cpu_between(20, 50), "web-1 web-2"),
        (cpu_between(20, 60), "web-1"),
        (cpu_between(20, 80), ""),
        (cpu_between(10, 50), "web-1 web-2"),
        (cpu_between(9, 50), ""),
        // The pool of 2 cpus is used up by one pod, although `a` and `c` are still too full.
        (cpu_between(10, 30), "web-1"),
        (more(at("numberOfNodes", 1)), ""),
        (cpu_between(40, 50).with(at("numberOfNodes", 1)), "web-1 web-2"),
        (more(at("evictableNamespaces.exclude", ["shop"])), ""),
        (more(at("evictionLimits.node", 1)), "web-1 web-2:EvictionLimit"),
        // The mean is 43.3%.
        (cpu_between(30, 20).with(at("useDeviationThresholds", true)), "web-1"),
        (cpu_between(34, 20).with(at("useDeviationThresholds", true)), ""),
        (json!({"thresholds": {"cpu": 20, "pods": 4}, "targetThresholds": {"cpu": 50, "pods": 50}}), ""),
    ] {
        assert_eq!(upstream(&only(LOW, args.clone()), &hot()), expected, "{args}");
    }
}

#[test]
fn the_walk_follows_eviction_order_and_what_destinations_tolerate() {
    let exists = tolerating(at("operator", "Exists"));
    for (objects, expected) in [
        (hot().set("web-1", at("spec.priority", 1)), "web-2 web-3"),
        (hot().set("web-1", with_local_data()), "web-1:Protected web-2 web-3"),
        (hot().set("web-1", in_phase("Succeeded")), "web-2"),
        (hot().set("b", cordoned()), ""),
        (hot().set("b", at("status.allocatable.pods", 2)), "web-1"),
        (
            hot().set("b", json!({"status": {"allocatable": null, "capacity": {"cpu": 10, "memory": 1, "pods": 9}}})),
            "web-1 web-2",
        ),
        (
            hot().set("b", tainted("x:PreferNoSchedule")).set("web-2", exists.clone()),
            "web-1:NoRoom web-2 web-3:NoRoom web-4:NoRoom",
        ),
        (
            hot().set("b", tainted("x:NoSchedule y:NoSchedule")).set("Pod", exists),
            "web-1:NoRoom web-2:NoRoom web-3:NoRoom web-4:NoRoom",
        ),
    ] {
        assert_eq!(upstream(&only(LOW, cpu_between(20, 50)), &objects), expected);
    }
}

#[test]
fn sources_go_by_millicores_plus_bytes_and_only_a_namespace_limit_lets_a_walk_go_on() {
    let objects = cluster("a b c d e", "web-1@a=4 blog/web-2@a=4 api-1@b=3 api-2@b=3");
    let (low, heavy) = (only(LOW, cpu_between(0, 10)), asking(json!({"cpu": 3, "memory": "1Mi"})));
    assert_eq!(upstream(&low, &objects), "web-2");
    assert_eq!(upstream(&low, &objects.clone().set("api-2", heavy)), "api-1");
    for (limit, expected) in [
        ("maxNoOfPodsToEvictPerNode", "web-2:EvictionLimit api-1:EvictionLimit"),
        (
            "maxNoOfPodsToEvictPerNamespace",
            "web-2:EvictionLimit web-1:EvictionLimit api-1:EvictionLimit api-2:EvictionLimit",
        ),
    ] {
        assert_eq!(upstream(&low.clone().with(at(limit, 0)), &objects), expected);
    }
}

#[test]
fn light_nodes_are_emptied_smallest_first_while_the_others_have_room() {
    let (objects, below) = (cluster("a b c", "web-1@a=1 web-2@a=1 api-1@b=1 db-1@c=5"), at("thresholds.cpu", 20));
    let mode = at("evictionModes", ["OnlyThresholdingResources"]);
    for (more, which, patch, expected) in [
        (usual(), "a", usual(), "api-1 web-1 web-2"),
        (usual(), "a", cordoned(), "api-1 web-1 web-2"),
        (usual(), "c", cordoned(), ""),
        (usual(), "db-1", asking(at("cpu", "8500m")), "api-1 web-1"),
        (at("numberOfNodes", 1), "a", usual(), "api-1 web-1 web-2"),
        (at("numberOfNodes", 2), "a", usual(), ""),
        (at("thresholds.cpu", 19), "a", usual(), "api-1"),
        (at("thresholds.cpu", 50), "a", usual(), ""),
        (mode, "api-1", asking(at("memory", 1)), "web-1 web-2"),
    ] {
        let policy = only(HIGH, below.clone().with(more.clone()));
        assert_eq!(upstream(&policy, &objects.clone().set(which, patch.clone())), expected, "{more} {patch}");
    }
}

#[test]
fn the_report_has_each_node_before_and_after() {
    let policy = only(LOW, cpu_between(20, 60));
    let planned = try_plan(&guarded(&policy), &hot().0, Given::default()).unwrap();
    assert_eq!(rows(&planned.decisions[0]), ["|LowNodeUtilization|cpu 80% > 60%|a → b|"]);
    let chart = &planned.appendices[0];
    assert_eq!(
        Vec::from_iter(chart.grid(false).rows.iter().map(|row| row.join("|"))),
        [
            "a|source|cpu|████████░░   80%|██████░░░░   60%",
            "b|destination|cpu|█░░░░░░░░░   10%|███░░░░░░░   30%",
            "c||cpu|████░░░░░░   40%|████░░░░░░   40%"
        ]
    );
    assert_eq!(
        json!(chart)["nodes"][1],
        json!({"name": "b", "role": "destination", "before": {"cpu": 10.0}, "after": {"cpu": 30.0}})
    );

    let many = hot().and((0..60).map(|number| node(&format!("x{number}"))));
    let planned = try_plan(&unguarded(&policy), &many.0, Given::default()).unwrap();
    let chart = &planned.appendices[0];
    assert_eq!([false, true].map(|is_wide| chart.grid(is_wide).rows.len()), [1, 63]);
    assert_says(&chart.heading(false).join("\n"), &["62 of 63 nodes do not change", "AFTER lacks the replacements"]);
    let idle = try_plan(&unguarded(&only(LOW, cpu_between(5, 60))), &hot().0, Given::default()).unwrap();
    assert_says(&idle.appendices[0].heading(false).join("\n"), &["no node is a destination"]);
}

#[test]
fn a_node_whose_usage_cannot_be_read_is_left_out() {
    let (policy, objects) = (only(LOW, cpu_between(20, 50)), hot().set("db-1", asking(at("cpu", "lots"))));
    assert_eq!(upstream(&policy, &objects), "web-1 web-2");
    assert_says(&warnings(&unguarded(&policy), &objects), &["node c is left out", "pod shop/db-1"]);
}

#[test]
fn the_cause_names_a_resource_that_is_really_too_high() {
    let objects = hot().set("a", at("status.allocatable.pods", 2));
    let decisions = json!(plan(&unguarded(&only(LOW, cpu_between(20, 60))), &objects.0));
    assert_eq!(
        [&decisions[0]["facts"]["cause"], &decisions[1]["facts"]["cause"]],
        ["cpu 80% > 60%", "pods overcommitted"]
    );
}

#[test]
fn after_counts_the_evictions_of_earlier_and_later_plugins_once() {
    let restart = ("PodLifeTime", json!({"states": ["Running"], "labelSelector": {"matchLabels": {"app": "old"}}}));
    let policy = policy(&[restart, (LOW, cpu_between(0, 100)), ("RemoveDuplicates", usual())]);
    let objects = cluster("a b", "old-1@a=4 web-1@a=1 web-2@a=1").set("Pod", preferring("b"));
    for (grace, before) in [(30, 60.0), (0, 20.0)] {
        let pass = guarded(&policy.clone().with(at("gracePeriodSeconds", grace)));
        let nodes = json!(try_plan(&pass, &objects.0, Given::default()).unwrap().appendices[0])["nodes"].take();
        assert_eq!(
            [&nodes[0]["before"]["cpu"], &nodes[0]["after"]["cpu"], &nodes[1]["after"]["cpu"]],
            [before, 10.0, 50.0]
        );
    }
}

#[test]
fn a_threshold_for_a_resource_that_no_node_has_gets_a_warning() {
    let said = warnings(&unguarded(&only(HIGH, json!({"thresholds": {"cpu": 20, "mem": 20}}))), &hot());
    assert_eq!(said, "HighNodeUtilization has a threshold for mem, which no node has; did you mean memory?");
}
