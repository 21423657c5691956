//! A later round finishes the plan, and never adds to it because of what the first one did.

use super::*;

fn conflict() -> ActionResult {
    ActionResult::Conflict(String::new())
}

fn again(pass: &Rebalance, objects: &Objects, results: &[(&str, ActionResult)], after: Objects) -> String {
    verdicts(&plan_again(pass, &objects.0, Given::default(), results, |objects| objects.extend(after.0)))
}

#[test]
fn a_pod_that_is_terminating_now_does_not_keep_its_node_hot() {
    let objects = cluster("a b", "web-1@a=2 web-2@a=2 web-3@a=2 web-4@a=2");
    let lingering = cluster("", "web-1@a=2").set("Pod", terminating());
    for pass in [unguarded, guarded].map(|make| make(&only(LOW, cpu_between(20, 50)))) {
        assert_eq!(verdicts(&plan(&pass, &objects.0)), "web-1 web-2");
        assert_eq!(again(&pass, &objects, &[("web-2", conflict())], lingering.clone()), "web-2");
    }
}

#[test]
fn a_replacement_is_no_candidate() {
    let (pass, objects) = (unguarded(&only("RemoveDuplicates", usual())), cluster("a b c", "web-1@a web-2@a web-3@a"));
    let returned = cluster("", "web-0@a").set("Pod", at("metadata.creationTimestamp", NOW));
    assert_eq!(again(&pass, &objects, &[("web-2", conflict())], returned), "web-2");
}

#[test]
fn limits_span_the_rounds_and_a_refused_eviction_gives_its_place_away() {
    let pass = unguarded(&policy(&[old_age()]).with(at("maxNoOfPodsToEvictTotal", 2)));
    let (objects, nothing) = (cluster("a b", "api-1@a db-1@a web-1@a web-2@a"), Objects(Vec::new()));
    let refused = ActionResult::Refused(String::new());
    assert_eq!(again(&pass, &objects, &[("api-1", refused)], nothing.clone()), "web-1 web-2:EvictionLimit");
    assert_eq!(again(&pass, &objects, &[("db-1", conflict())], nothing), "db-1");
}

#[test]
fn a_later_round_evicts_no_pod_that_the_plan_did_not_list() {
    let pass = unguarded(&only(LOW, cpu_between(20, 50)));
    let objects =
        cluster("a b", "web-1@a=1 web-2@a=4 web-3@a=1 web-4@a=1").set("web-1", at("metadata.labels.held", "yes"));
    let objects = objects.and([budget("held", 0).with(at("spec.selector.matchLabels.held", "yes"))]);
    assert_eq!(upstream(&only(LOW, cpu_between(20, 50)), &objects), "web-1:DisruptionBudget web-2");
    let refused = [("web-2", ActionResult::Refused(String::new()))];
    assert_eq!(again(&pass, &objects, &refused, Objects(Vec::new())), "web-1:DisruptionBudget");
}
