//! Which landings help each plugin, and who needs none.

use super::*;
use crate::scheduling::evictor::Stay;

fn message_on(policy: &Value, objects: &Objects, name: &str) -> String {
    text(&decision_on(&plan(&guarded(policy), &objects.0), name)["message"]).to_owned()
}

#[test]
fn a_landing_helps_where_the_plugin_would_be_content() {
    let soft_taints = only(TAINTS, at("includePreferNoSchedule", true));
    let softly = cluster("a b", "web-1@a").set("a", tainted("x:NoSchedule")).set("b", tainted("y:PreferNoSchedule"));
    let preferred = only(AFFINITY, at("nodeAffinityType", [PREFERRED]));
    let beside_a_full_favourite = cluster("a b c", "web-1@a=1 db-1@b=10 api-1@a=5").set("web-1", preferring("b"));
    let lenient = over_zones(at("whenUnsatisfiable", "ScheduleAnyway"));
    let skew = only(SKEW, json!({"constraints": ["ScheduleAnyway"], "topologyBalanceNodeFit": false}));
    for (policy, objects, why) in [
        (&soft_taints, softly.clone(), "b has the taint y:PreferNoSchedule"),
        (&preferred, beside_a_full_favourite, "its preferences give c only 0"),
        (
            &only("RemoveDuplicates", usual()),
            cluster("a b c", "web-1@a web-2@a web-3@b").set("c", cordoned()).set("Pod", preferring("b")),
            "b would then have 2 alike, against 2 on a now",
        ),
        (
            &skew,
            cluster("a b c", "web-1@a web-2@a web-3@b").set("c", cordoned()).set("Pod", lenient.with(preferring("b"))),
            "zone=b has 1 against 2",
        ),
        (
            &only(LOW, cpu_between(20, 50)),
            cluster("a b", "web-1@a=6 api-1@a=3").set("api-1", with_local_data()),
            "b would be at 60% of its cpu",
        ),
        (
            &only(HIGH, at("thresholds.cpu", 20)),
            cluster("a b c", "web-1@a=1 db-1@c=5").set("web-1", preferring("b")),
            "b is not among the destinations",
        ),
    ] {
        assert!(upstream(policy, &objects).split(' ').any(|word| word == "web-1"), "{why}");
        assert_says(&ours(policy, &objects), &["web-1:WouldReturn"]);
        assert_says(&message_on(policy, &objects, "web-1"), &[why]);
    }
    assert_eq!(ours(&only(TAINTS, usual()), &softly), "web-1");
    assert_eq!(ours(&preferred, &cluster("a b", "web-1@a").set("Pod", preferring("b"))), "web-1");
    // The plugin sees nothing on a node outside the policy.
    let outside = softly.and([node("a2").with(cordoned())]);
    assert_eq!(ours(&soft_taints.with(at("nodeSelector", "zone=a")), &outside), "web-1");
}

#[test]
fn a_pinned_replacement_helps_only_if_the_plugin_would_not_select_it_again() {
    let pinned = |node: &str| namespaced("ReplicaSet", "web", at("spec.template.spec.nodeName", node));
    let objects = cluster("a1 a2 b", "web-1@a1 db-1@a1").set("web-1", avoiding("db", "zone", usual()));
    assert_eq!(
        ["a2", "b"].map(|node| ours(&only(ANTI, usual()), &objects.clone().and([pinned(node)]))),
        ["web-1:WouldReturn", "web-1"]
    );
}

#[test]
fn each_replacement_counts_for_the_next() {
    let drawn_to_b = |objects: Objects| objects.set("Pod", preferring("b"));
    let crowd = drawn_to_b(cluster("a b c", "web-1@a web-2@a web-3@a"));
    assert_eq!(ours(&only("RemoveDuplicates", usual()), &crowd), "web-1 web-2:WouldReturn");
    let hot = drawn_to_b(cluster("a b c", "web-1@a=3 web-2@a=3 web-3@a=3"));
    assert_eq!(ours(&only(LOW, cpu_between(20, 50)), &hot), "web-1 web-2:WouldReturn web-3:WouldReturn");
    let with_a_pending_pod = hot.and([pod("db-1", "").with(asking(at("cpu", 3))).with(preferring("b"))]);
    assert!(ours(&only(LOW, cpu_between(20, 50)), &with_a_pending_pod).starts_with("web-1:WouldReturn"));
}

#[test]
fn a_restart_may_land_anywhere_but_needs_a_landing_unless_the_pod_is_exempt() {
    let lax = policy(&[("DefaultEvictor", at("evictDaemonSetPods", true)), old_age()]);
    let full = cluster("a b", "web-1@a=11");
    assert_eq!(ours(&lax, &cluster("a b", "web-1@a").set("b", cordoned())), "web-1");
    assert_eq!(ours(&lax, &full), "web-1:NoRoom");
    let uncontrolled = at("metadata.ownerReferences", [json!({"kind": "Thing", "name": "thing"})]);
    for exempt in [in_phase("Succeeded"), owned_by(&[("DaemonSet", "agent")]), uncontrolled] {
        let decisions = plan(&guarded(&lax), &full.clone().set("Pod", exempt.clone()).0);
        assert_eq!(
            (verdicts(&decisions).as_str(), decisions[0].actions[0].role),
            ("web-1", crate::plan::Role::Independent),
            "{exempt}"
        );
        assert_eq!(decisions[0].message, "its age of 2h is above 1m");
    }
}

#[test]
fn only_an_available_pod_waits_for_a_rollout_a_queue_or_the_pace() {
    let mut pass = guarded(&policy(&[old_age()]));
    pass.evictor.max_unavailable = Some(Share::Percent(25));
    let objects = cluster("a b", "web-1@a web-2@a web-3@a").set("web-3", not_ready());
    let gated = pod("job-1", "").with(at("spec.schedulingGates", [at("name", "quota")]));
    assert_eq!(verdicts(&plan(&pass, &objects.0)), "web-1:Pace web-2:Pace web-3");
    assert_eq!(verdicts(&plan(&pass, &objects.and([gated]).0)), "web-1:QueueAhead web-2:QueueAhead web-3");
    let settling = namespaced("ReplicaSet", "web", at("spec.minReadySeconds", 60));
    let objects = cluster("a b", "web-1@a web-2@a");
    assert_eq!(verdicts(&plan(&pass, &objects.0)), "web-1 web-2:Pace");
    assert_eq!(verdicts(&plan(&pass, &objects.and([settling]).0)), "web-1 web-2");
}

/// `a` is light, and its pods are drawn to `b`.
fn light() -> Objects {
    cluster("a b", "api-1@a=1 web-1@a=1 db-1@b=7").set("Pod", preferring("b"))
}

#[test]
fn a_node_is_emptied_whole_or_not_at_all() {
    let policy = only(HIGH, json!({"thresholds": {"cpu": 30}, "evictableNamespaces": {"exclude": ["blog"]}}));
    let daemon = pod("agent-1", "a").with(owned_by(&[("DaemonSet", "agent")]));
    for (objects, expected, why) in [
        (light(), "api-1 web-1", "would land on b"),
        (
            light().and([daemon, pod("old-1", "a").with(terminating())]),
            "agent-1:Protected old-1:Protected api-1 web-1",
            "",
        ),
        (
            light().set("db-1", asking(at("cpu", "8500m"))),
            "api-1:NodeNotEmptied web-1:NodeNotEmptied",
            "pod shop/web-1 would stay",
        ),
        (light().set("web-1", with_local_data()), "api-1:NodeNotEmptied web-1:Protected", "PodsWithLocalStorage"),
        (light().set("web-1", preferring("a")), "api-1:NodeNotEmptied web-1:WouldReturn", "return to a"),
        (light().and([pod("blog/site-1", "a")]), "api-1:NodeNotEmptied web-1:NodeNotEmptied", "evictableNamespaces"),
        (light().and([budget("all", 0)]), "api-1:NodeNotEmptied web-1:NodeNotEmptied", "disruption budget all"),
        // The rehearsal spends no budget, so the work is spread over two passes.
        (light().and([budget("all", 1)]), "api-1 web-1:DisruptionBudget", ""),
    ] {
        assert_eq!(ours(&policy, &objects), expected);
        assert_says(&message_on(&policy, &objects, "api-1"), &[why]);
    }
    let by_label = Given { selector: "app=api", ..Given::default() };
    assert_eq!(verdicts(&plan_given(&guarded(&policy), &light().0, by_label)), "api-1:NodeNotEmptied");
    assert_eq!(upstream(&policy, &light().set("web-1", with_local_data())), "api-1 web-1:Protected");

    let (mut pass, foreign) = (guarded(&policy), light().set("web-1", at("spec.schedulerName", "other")));
    assert_eq!(verdicts(&plan(&pass, &foreign.0)), "api-1:NodeNotEmptied web-1:NotModelled");
    pass.evictor.guard.as_mut().unwrap().allowed.push(Stay::NotModelled);
    assert_eq!(verdicts(&plan(&pass, &foreign.0)), "api-1 web-1");
}
