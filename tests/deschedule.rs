//! `deschedule` against a real server, which plays member2 as well.

use crate::support::*;

const BINDING: &str = "shop/storefront-deployment";

fn run(lab: &Lab, more: &str) -> Ran {
    lab.sched(&Example::of("deschedule").line(more))
}

fn shares(lab: &Lab) -> Value {
    lab.get("ResourceBinding", BINDING)["spec"]["clusters"].clone()
}

#[test]
fn makes_exactly_the_change_that_the_dry_run_showed() {
    let lab = Example::of("deschedule").lab();
    let clusters = |replicas| json!([{"name": "member1", "replicas": 4, "future": {"x": 1}}, {"name": "member2", "replicas": replicas}]);
    lab.patch("ResourceBinding", BINDING, json!({"spec": {"clusters": clusters(5)}}));
    let shown = run(&lab, "--dry-run").ok();
    assert!(lab.proxy.saw_only_reads());
    let member_reads: Vec<String> =
        lab.proxy.seen().into_iter().map(|seen| seen.path).filter(|path| path.contains("/proxy/")).collect();
    assert_eq!(member_reads.len(), 3, "member2 is read once, and member1 never: {member_reads:?}");
    assert!(member_reads.iter().any(|path| {
        path.starts_with("/apis/cluster.karmada.io/v1alpha1/clusters/member2/proxy/api/v1/namespaces/shop/pods")
    }));

    assert_eq!(run(&lab, "").ok().results(), ["Applied"]);
    assert_eq!(lab.proxy.actions()[0].json(), shown.actions()[0]["patch"]);
    assert_eq!(shares(&lab), clusters(2));
    assert_eq!(
        lab.events(),
        [
            "Normal DescheduleBindingSucceed Deployment/storefront",
            "Normal DescheduleBindingSucceed ResourceBinding/storefront-deployment"
        ]
    );
    assert!(run(&lab, "").ok().actions().is_empty());
}

#[test]
fn a_member_comes_from_its_file_before_its_context_before_the_proxy() {
    let lab = Example::of("deschedule").lab();
    for (flags, pod_reads) in [("", 1), ("--member-file member2=examples/deschedule/member2.yaml", 0)] {
        lab.proxy.calm();
        assert_eq!(run(&lab, &format!("--dry-run --member-context member2=test {flags}")).ok().actions().len(), 1);
        assert_eq!(
            lab.proxy.seen().iter().filter(|seen| seen.path.starts_with("/api/v1/namespaces/shop/pods")).count(),
            pod_reads
        );
        assert!(lab.proxy.seen().iter().all(|seen| !seen.path.contains("/proxy/")));
    }
    lab.proxy.calm();
    run(&lab, "--member-file member2=examples/missing.yaml").exits(1).says("examples/missing.yaml");
    assert!(lab.proxy.saw_only_reads());
}

#[test]
fn an_unreachable_member_holds_up_nothing_else() {
    let lab = Example::of("deschedule").lab();
    lab.store(["silent", "unknown"].map(|name| json!({"kind": "Cluster", "metadata": {"name": name}})));
    let clusters = json!([{"name": "silent", "replicas": 1}, {"name": "unknown", "replicas": 1}, {"name": "member2", "replicas": 5}]);
    lab.patch("ResourceBinding", BINDING, json!({"spec": {"replicas": 7, "clusters": clusters}}));
    lab.proxy.on(|seen| seen.path.contains("/silent/").then_some(Fault::Hang));
    let ran = run(&lab, "--estimator-timeout 2s")
        .exits(1)
        .says("member silent is unavailable")
        .says("member unknown is unavailable");
    assert_eq!(
        ran.decision("storefront-deployment")["message"],
        "member2 cannot place 3 of its 5 replicas (likely to member1 +3, so none would return); silent cannot be read; unknown cannot be read"
    );
    assert_eq!(shares(&lab)[2]["replicas"], 2);
}

#[test]
fn a_member_whose_pods_cannot_be_listed_is_not_taken_for_empty() {
    let lab = Example::of("deschedule").lab();
    lab.proxy.on(|seen| seen.path.contains("/pods").then(|| Fault::status(403)));
    assert_eq!(run(&lab, "").exits(1).decision("storefront-deployment")["reason"], "MemberUnavailable");
    assert!(lab.proxy.saw_only_reads());
}

#[test]
fn a_conflict_is_decided_afresh() {
    let lab = Lab::new();
    for (ready, results, replicas) in [(3, ["Applied"], 3), (5, ["Stale"], 5)] {
        Example::of("deschedule").load(&lab);
        let api = lab.clone();
        lab.proxy.once(proxy::Seen::is_action, move |_| {
            let members = json!([{"clusterName": "member1", "status": {"readyReplicas": 4}}, {"clusterName": "member2", "status": {"readyReplicas": ready}}]);
            api.patch("ResourceBinding", BINDING, json!({"status": {"aggregatedStatus": members}}));
            None
        });
        let ran = run(&lab, "--max-changes 1").ok();
        assert_eq!((ran.results(), ran.decisions().len()), (results.map(String::from).to_vec(), 5));
        assert_eq!(shares(&lab)[1]["replicas"], replicas);
    }
}

#[test]
fn a_conflict_that_lasts_fails_after_five_rounds() {
    let lab = Example::of("deschedule").lab();
    lab.proxy.on(|seen| seen.is_action().then(|| Fault::status(409)));
    assert_eq!(run(&lab, "").exits(1).results(), ["Failed"]);
    assert_eq!(lab.proxy.actions().len(), 5);
    assert_eq!(
        lab.events(),
        [
            "Warning DescheduleBindingFailed Deployment/storefront",
            "Warning DescheduleBindingFailed ResourceBinding/storefront-deployment"
        ]
    );
}

#[test]
fn a_lost_event_is_only_a_warning() {
    let lab = Example::of("deschedule").lab();
    lab.proxy.on(|seen| seen.path.contains("/events").then(|| Fault::status(403)));
    assert_eq!(run(&lab, "").ok().says("warning: cannot record").results(), ["Applied"]);
}

#[test]
fn a_cut_starts_a_cooldown_through_its_event() {
    let lab = Example::of("deschedule").lab();
    let before = shares(&lab);
    assert_eq!(run(&lab, "--cooldown 10m").ok().results(), ["Applied"]);
    lab.patch("ResourceBinding", BINDING, json!({"spec": {"clusters": before}}));
    let reason_at = |time: &str| {
        let ran = lab.sched(&format!("deschedule -n shop --dry-run -o json --cooldown 10m --now 2025-03-10T{time}Z"));
        ran.ok().decision("storefront-deployment")["reason"].clone()
    };
    assert_eq!([reason_at("09:09:59"), reason_at("09:10:00")], ["Cooldown", "UnschedulableReplicas"]);
    assert!(lab.proxy.seen().iter().any(|seen| seen.path.contains("events?fieldSelector=reason")));

    lab.proxy.on(|seen| seen.path.contains("/events").then(|| Fault::status(403)));
    run(&lab, "--cooldown 10m").exits(1).says("cannot list events");
    lab.sched("explain deploy/storefront -n shop --cooldown 10m").ok().says("`list events` is forbidden");
    assert!(lab.proxy.saw_only_reads());
}

#[test]
fn clusters_may_be_forbidden_or_unserved_but_their_list_may_not_fail() {
    let lab = Example::of("deschedule").lab();
    let prediction = |ran: Ran| ran.decision("storefront-deployment")["facts"]["prediction"].clone();
    assert_eq!(
        prediction(run(&lab, "--dry-run").ok())["clusters"][0],
        json!({"name": "member1", "room": 6, "gets": 3})
    );
    let failing = |code| lab.proxy.on(move |seen| seen.path.contains("/clusters?").then(|| Fault::status(code)));
    failing(403);
    assert!(prediction(run(&lab, "--dry-run").ok().says("`list clusters` is forbidden")).is_null());
    failing(500);
    run(&lab, "").exits(1).says("cannot list clusters");
    assert!(lab.proxy.saw_only_reads());
    lab.proxy.hide("cluster.karmada.io", None);
    let from_file = "--fit --member-file member2=examples/deschedule/member2.yaml";
    assert_eq!(run(&lab, from_file).ok().says("--fit holds nothing back").results(), ["Applied"]);
}

#[test]
fn explain_takes_the_flags_that_hold_a_cut_back_and_shows_the_division() {
    let example = Example::of("deschedule");
    let scratch = Scratch::new();
    let full = json!({"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster", "metadata": {"name": "member1"}, "status": {"resourceSummary": {"allocated": {"cpu": "29"}}}});
    let line =
        format!("explain deploy/storefront {} --fit --with {}", example.file_flags(), scratch.write("full.json", full));
    sched(&line).ok().shows("Wait (NoRoom)").shows("WOULD GET").shows("--fit=false");
}
