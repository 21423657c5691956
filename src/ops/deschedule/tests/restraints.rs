//! What holds a cut back.

use super::*;

const CUT: &str = "Act UnschedulableReplicas";
const MAY_MOVE: &str = "Wait MayMoveWhole";

fn roomy() -> Objects {
    among(&[("m", 0), ("other", 9)])
}

fn terms(terms: Value) -> Value {
    placing(json!({"clusterAffinities": terms}))
}

fn spread(constraints: Value) -> Value {
    placing(json!({"spreadConstraints": constraints}))
}

fn observing(name: &str) -> Value {
    at("status.schedulerObservingAffinityName", name)
}

fn rescheduled(requested: Option<i64>, scheduled: Option<i64>) -> Value {
    json!({"spec": {"rescheduleTriggeredAt": requested.map(ago)}, "status": {"lastScheduledTime": scheduled.map(ago)}})
}

#[test]
fn the_first_restraint_that_applies_decides_and_the_facts_stay() {
    type Obstacle = fn(Objects) -> Objects;
    // Each obstacle joins all those before it.
    let obstacles: [(&str, Obstacle); 5] = [
        ("WouldReturn", |objects| objects.set("m", cluster("m", 99))),
        ("NoRoom", |objects| objects.set(BINDING, at("spec.replicas", 200))),
        ("Cooldown", |objects| objects.and([cut_event("e", 1)])),
        ("MayMoveWhole", |objects| objects.set(BINDING, rescheduled(Some(1), Some(2)))),
        ("Evicting", |objects| objects.set(BINDING, evicting_from("old"))),
    ];
    let mut objects = roomy();
    assert_eq!(outcome(&decision_by(&resting(60), &objects)), CUT);
    for (reason, add) in obstacles {
        objects = add(objects);
        let decision = decision_by(&resting(60), &objects);
        assert_eq!(outcome(&decision), format!("Wait {reason}"));
        assert_eq!(json!([decision["actions"], decision["facts"]["clusters"][0]["target"]]), json!([[], 2]));
        assert!(decision["facts"]["prediction"].is_object(), "{reason}");
    }
}

#[test]
fn a_cut_that_is_held_back_uses_none_of_the_change_limit() {
    let first = binding(&[("m", 5, 2)]).with(json!({"metadata": {"name": "a"}})).with(evicting_from("old"));
    let given = Given { max_changes: Some(1), ..Given::default() };
    let decisions = decide_given(given, &short().and([first]));
    assert_eq!(reasons(&decisions), ["a Evicting", "web-deployment UnschedulableReplicas"]);
}

#[test]
fn the_scheduler_may_reselect_by_what_the_placement_leaves_open() {
    let (only_m, only_other) =
        (json!({"affinityName": "a", "clusterNames": ["m"]}), json!({"affinityName": "b", "exclude": ["m"]}));
    let all = json!({"affinityName": "c"});
    let overflowing = json!({"affinityName": "o", "overflowAffinities": [{"affinityName": "spare"}]});
    let by_cluster = |most: i64| json!({"spreadByField": "cluster", "maxGroups": most});
    // With Clusters, and without.
    for (case, patch, expected) in [
        ("nothing", usual(), [CUT, CUT]),
        ("a reschedule is due", rescheduled(Some(1), Some(2)), [MAY_MOVE, MAY_MOVE]),
        ("it is done", rescheduled(Some(2), Some(2)), [CUT, CUT]),
        ("no time to compare with", rescheduled(Some(1), None), [CUT, CUT]),
        ("overflow", terms(json!([overflowing])), [MAY_MOVE, MAY_MOVE]),
        ("overflow in an earlier term", terms(json!([overflowing, all])).with(observing("c")), [CUT, CUT]),
        ("one term", terms(json!([only_m])), [CUT, CUT]),
        ("a later term keeps m", terms(json!([only_m, all])), [CUT, MAY_MOVE]),
        ("a later term drops m", terms(json!([only_m, only_other])), [MAY_MOVE, MAY_MOVE]),
        ("an earlier term drops m", terms(json!([only_other, only_m])).with(observing("a")), [CUT, CUT]),
        ("an unknown name is the first", terms(json!([only_other, only_m])).with(observing("x")), [MAY_MOVE, MAY_MOVE]),
        ("no name is the first", terms(json!([only_other, {}])), [MAY_MOVE, MAY_MOVE]),
        ("its one affinity drops m", placing(json!({"clusterAffinity": only_other})), [MAY_MOVE, CUT]),
        ("terms displace that", placing(json!({"clusterAffinity": only_other})).with(terms(json!([all]))), [CUT, CUT]),
        ("a spread takes all", spread(json!([by_cluster(2)])), [CUT, MAY_MOVE]),
        ("a spread takes fewer", spread(json!([by_cluster(1)])), [MAY_MOVE, MAY_MOVE]),
        ("all of fewer eligible", spread(json!([by_cluster(1)])).with(terms(json!([only_m]))), [CUT, MAY_MOVE]),
        ("no maxGroups", spread(json!([{"spreadByField": "cluster"}])), [MAY_MOVE, MAY_MOVE]),
        ("by region too", spread(json!([by_cluster(9), {"spreadByField": "region", "maxGroups": 9}])), [MAY_MOVE; 2]),
        ("by label", spread(json!([{"spreadByLabel": "tier", "maxGroups": 9}])), [MAY_MOVE, MAY_MOVE]),
    ] {
        let [with, without] = [roomy(), among(&[])].map(|objects| objects.set(BINDING, patch.clone()));
        assert_eq!([verdict(&with), verdict(&without)], expected, "{case}");
        assert_eq!(prediction(&with) == json!({"unknown": true}), expected[0] == MAY_MOVE, "{case}");
        assert!(prediction(&without).is_null(), "{case}");
    }
}

#[test]
fn reselecting_is_no_matter_where_it_is_allowed_or_no_member_keeps_a_share() {
    let objects = roomy().set(BINDING, rescheduled(Some(1), Some(2)));
    let allowed = decision_by(&Deschedule { allow_reselect: true, ..fitting() }, &objects);
    assert_eq!((outcome(&allowed), &allowed["facts"]["prediction"]), (CUT.to_owned(), &json!({"unknown": true})));
    assert_says(text(&allowed["message"]), &["may move the whole workload", "reschedule"]);

    let all_stuck = objects.set(BINDING, binding(&[("m", 3, 0)])).set("Deployment", at("spec.replicas", 3));
    assert_eq!(verdict(&all_stuck), CUT);
    let beside_a_keeper = all_stuck.set(BINDING, binding(&[("m", 3, 0), ("other", 1, 1)]));
    assert_eq!(verdict(&beside_a_keeper), MAY_MOVE);
}

#[test]
fn the_applied_placement_stands_in_only_where_neither_clusters_nor_the_spec_were_read() {
    let placement = aggregated().with(json!({"spreadConstraints": [{"spreadByField": "cluster"}]}));
    let objects = short().set(BINDING, applied(&placement.to_string()));
    assert_eq!(verdict(&objects), CUT);
    let blind = objects.and([forbidden("Cluster", None)]);
    assert_eq!(verdict(&blind), MAY_MOVE);
    assert_eq!(verdict(&blind.set(BINDING, placing(aggregated()))), CUT);
}

#[test]
fn a_binding_rests_from_the_latest_event_of_its_own_cuts() {
    let recent = |patch: Value| vec![cut_event("e", 1).with(patch)];
    let undated = |seconds| recent(json!({"lastTimestamp": null, "metadata": {"creationTimestamp": ago(seconds)}}));
    for (case, events, rests) in [
        ("just inside", vec![cut_event("e", 599)], true),
        ("just over", vec![cut_event("e", 600)], false),
        ("the latest counts", vec![cut_event("a", 900), cut_event("b", 5), cut_event("c", 700)], true),
        ("created lately", undated(5), true),
        ("created long ago", undated(600), false),
        ("repeated lately", recent(at("metadata.creationTimestamp", json!(ago(900)))), true),
        ("a failure", recent(at("reason", "DescheduleBindingFailed")), false),
        ("on a Deployment", recent(at("involvedObject.kind", "Deployment")), false),
        ("another name", recent(at("involvedObject.name", "db-deployment")), false),
        ("another namespace", recent(at("involvedObject.namespace", "town")), false),
    ] {
        let objects = roomy().and(events);
        assert_eq!(decision_by(&resting(600), &objects)["reason"] == "Cooldown", rests, "{case}");
        assert_eq!(verdict(&objects), CUT, "{case}");
    }
}

#[test]
fn a_cooldown_beyond_the_life_of_events_warns() {
    assert_eq!(warnings(&resting(3600), &roomy()), [""; 0]);
    assert_says(&warnings(&resting(3601), &roomy())[0], &["--event-ttl"]);
}

#[test]
fn fit_wants_some_replica_to_go_to_a_member_that_is_not_lowered() {
    for (rooms, expected) in [
        (&[("m", 0), ("other", 3)][..], CUT),
        (&[("m", 2), ("other", 1)], CUT),
        (&[("m", 1), ("other", 1)], "Wait NoRoom"),
        (&[("m", 99), ("other", 1)], "Wait WouldReturn"),
        (&[], CUT),
    ] {
        let objects = among(rooms);
        assert_eq!(outcome(&decision_by(&fitting(), &objects)), expected, "{rooms:?}");
        let unguarded = try_plan(&deschedule(THRESHOLD), &objects.0, Given::default()).unwrap();
        assert_eq!(reasons(&unguarded.decisions), ["web-deployment UnschedulableReplicas"]);
        assert_eq!(unguarded.advice.is_some(), expected != CUT, "{rooms:?}");
    }
    let trading = among(&[("m", 0), ("other", 9)]).and(member("other", 5, 3));
    let trading = trading.set(BINDING, binding(&[("m", 5, 2), ("other", 5, 2)]).with(at("spec.replicas", 10)));
    assert_eq!(outcome(&decision_by(&fitting(), &trading)), "Wait WouldReturn");
}

#[test]
fn a_lack_of_clusters_warns_under_fit_or_where_they_are_forbidden() {
    for (objects, plain, with_fit) in [
        (roomy(), "", ""),
        (short(), "", "no Clusters were found, so there is no prediction and --fit holds nothing back"),
        (short().and([unserved("Cluster")]), "", "no Clusters were found"),
        (short().and([forbidden("Cluster", None)]), "`list clusters` is forbidden", "--fit holds nothing back"),
    ] {
        for (pass, expected) in [(deschedule(THRESHOLD), plain), (fitting(), with_fit)] {
            let said = warnings(&pass, &objects);
            assert_eq!(said.len(), usize::from(!expected.is_empty()), "{said:?}");
            assert_says(&said.concat(), &[expected]);
        }
    }
}
