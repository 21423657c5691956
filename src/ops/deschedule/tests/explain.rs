//! What `explain` says about a binding or its Deployment.

use super::*;

fn explanation(objects: &Objects, about: &str) -> String {
    explained(&deschedule(THRESHOLD), &objects.0, Given::default(), about)
}

/// The lines between the decision and the remedy.
fn details(objects: &Objects) -> Vec<String> {
    let text = explanation(objects, "rb/web-deployment");
    text.lines().skip(1).take_while(|line| !line.starts_with("Remedy: ")).map(str::to_owned).collect()
}

#[test]
fn each_reason_has_its_message_and_its_remedy() {
    let patched = |reason, patch| (reason, short().set(BINDING, patch));
    let state = |reason| (reason, members_in(&[reason]));
    let threshold = "over 300 s (--unschedulable-threshold)";
    for ((reason, objects), message, remedy) in [
        (patched("UnsupportedKind", json!({"spec": {"resource": {"kind": "Job"}}})), "apps/v1", "only Deployments"),
        (patched("NotDynamicallyDivided", applied("{}")), "applied placement", "dynamicWeight"),
        (patched("Deleting", deleting()), "being deleted", "going away"),
        (patched("AllReady", binding(&[("m", 2, 2)])), "whole share ready", threshold),
        (patched("SchedulingSuspended", suspending(json!({"scheduling": true}))), "suspended", "spec.suspension"),
        (patched("Unplaced", unplaced()), "2 of its 7 replicas: 0/2 clusters have room", "a wider placement"),
        (patched("SchedulerBehind", generations(2, 1)), "karmada-scheduler", "Scheduled condition"),
        (state("DispatchSuspended"), "is suspended", "spec.suspension"),
        (state("MemberUnavailable"), "cannot be read", "check deschedule"),
        (state("WorkloadMissing"), "does not have the Deployment", "the member catching up"),
        (state("ReplicasRetained"), "its own replica count", "retain-replicas"),
        (state("MemberBehind"), "holds only", "the member catching up"),
        (state("NoneUnschedulable"), "has no pod", threshold),
        (state("CreateRefused"), "refuses to create pods: exceeded quota", "ResourceQuota"),
        (state("RolloutStalled"), "no member runs yet", "rolling the Deployment back"),
        (state("AlreadyTaken"), "already released", "the member catching up"),
        (state("UnschedulableReplicas"), "cannot place", "room for the stuck pods"),
    ] {
        let text = explanation(&objects, "rb/web-deployment");
        let (first, last) = (text.lines().next().unwrap(), text.lines().last().unwrap());
        assert!(first.contains(&format!("({reason}): ")) && first.contains(message) && last.contains(remedy), "{text}");
    }
}

#[test]
fn each_restraint_has_its_message_and_its_remedy() {
    let fleet = || among(&[("m", 0), ("other", 9)]);
    let spread = placing(json!({"spreadConstraints": [{"spreadByField": "region"}]}));
    let by_cluster = |min: i64, max: i64| {
        placing(json!({"spreadConstraints": [{"spreadByField": "cluster", "minGroups": min, "maxGroups": max}]}))
    };
    let excluding = placing(json!({"clusterAffinities": [{"affinityName": "eu", "exclude": ["m"]}]}));
    let requested = json!({"spec": {"rescheduleTriggeredAt": ago(1)}, "status": {"lastScheduledTime": ago(2)}});
    for (reason, objects, message, remedy) in [
        ("Evicting", fleet().set(BINDING, evicting_from("old")), "eviction from old", "grace period"),
        ("MayMoveWhole", fleet().set(BINDING, spread.clone()), "by a field or a label", "without that"),
        ("MayMoveWhole", fleet().set(BINDING, by_cluster(0, 1)), "maxGroups 1, and 2 Clusters", "a maxGroups for all"),
        ("MayMoveWhole", fleet().set(BINDING, excluding), "under the affinity eu, m is excluded", "every affinity"),
        ("NoRoom", fleet().set(BINDING, by_cluster(3, 9)), "than minGroups asks", "more eligible Clusters"),
        ("MayMoveWhole", short().set(BINDING, spread), "`list clusters` (--allow-reselect", "reading the Clusters"),
        ("MayMoveWhole", fleet().set(BINDING, requested), "reschedule was requested", "carrying out the reschedule"),
        ("MayMoveWhole", among(&[("other", 9)]), "m has no Cluster", "--allow-reselect"),
        ("Cooldown", fleet().and([cut_event("e", 60)]), "until 2026-05-04T12:09:00Z", "shorter --cooldown"),
        ("NoRoom", among(&[("m", 2)]), "stay unplaced), but the eligible Clusters have room for only 2", "--fit=false"),
        ("WouldReturn", among(&[("m", 3)]), "so 3 would return", "estimators"),
    ] {
        let text = explained(&resting(600), &objects.0, Given::default(), "rb/web-deployment");
        assert_says(text.lines().next().unwrap(), &[&format!("({reason}): m cannot place 3 of its 5"), message]);
        assert_says(text.lines().last().unwrap(), &[remedy]);
    }
}

#[test]
fn an_unknown_prediction_says_why() {
    let objects = among(&[("m", 9)]).set(BINDING, at("spec.schedulerName", "own"));
    assert_eq!(details(&objects).last().unwrap(), "No prediction: another scheduler places this binding.");
}

#[test]
fn every_member_gets_a_line_with_what_is_known_of_it() {
    let objects = Objects(vec![binding(&[("full", 2, 2), ("off", 3, 1), ("calm", 4, 3), ("m", 5, 2)])])
        .and([vec![unavailable("off")], member("calm", 4, 0), member("m", 6, 3)].concat());
    assert_eq!(
        details(&objects)[..4],
        [
            "full: share 2, 2 ready",
            "off: share 3, 1 ready (MemberUnavailable)",
            "calm: share 4, 3 ready, 0 stuck, 4 held (NoneUnschedulable)",
            "m: share 5, 2 ready, 3 stuck, 6 held, new share 3 (UnschedulableReplicas)",
        ]
    );
}

#[test]
fn each_unschedulable_pod_is_listed_with_the_schedulers_words() {
    let objects = short()
        .set("web-1", unschedulable(json!({"message": "no cpu"})))
        .set("web-2", unschedulable(json!({"message": "no disk", "lastTransitionTime": ago(60)})))
        .set("web-3", unschedulable(json!({"lastTransitionTime": null})))
        .and([running_pod("m", "web-4")]);
    assert_eq!(
        details(&objects)[1..],
        [
            "  pod web-1 is stuck since 2026-05-04T11:00:00Z: no cpu",
            "  pod web-2 is not yet stuck, unschedulable since 2026-05-04T11:59:00Z: no disk",
            "  pod web-3 is stuck: the scheduler left no message",
        ]
    );
}

#[test]
fn pods_beyond_the_fifth_are_only_counted() {
    for (stuck, rest) in [(5, &[][..]), (6, &["  and 1 more"]), (8, &["  and 3 more"])] {
        let lines = details(&Objects(vec![binding(&[("m", 8, 0)])]).and(member("m", 8, stuck)));
        assert!(lines[5].starts_with("  pod web-5 "), "{lines:?}");
        assert_eq!(lines[6..], *rest);
    }
}

#[test]
fn a_deployment_is_explained_by_its_binding_and_no_other() {
    let job = binding_of("shop/db", &[]).with(json!({"spec": {"resource": {"kind": "Job"}}}));
    let objects = short().and([job, binding_of("shop/zoo", &[])]);
    assert_eq!(explanation(&objects, "deploy/web"), explanation(&short(), "rb/web-deployment"));
    for about in ["deploy/db", "deploy/web-deployment", "rb/web"] {
        assert_eq!(explanation(&objects, about), "", "{about}");
    }
}

#[test]
fn a_binding_held_by_the_change_limit_points_to_that_flag() {
    let given = Given { max_changes: Some(0), ..Given::default() };
    let text = explained(&deschedule(THRESHOLD), &short().0, given, "rb/web-deployment");
    assert!(text.lines().last().unwrap().contains("--max-changes"), "{text}");
}
