//! A rollout whose new template runs nowhere is not cut.

use super::*;

/// The state of `m`, which has a share of 5 and 3 stuck pods, beside a member `other` that is not short.
fn state(own: [i64; 4], other: [i64; 4], is_other_listed: bool) -> Value {
    let shares = [("m", 5, 0), ("other", 0, 0)];
    let binding = binding(&shares[..1 + usize::from(is_other_listed)]);
    let reports = reporting(json!([rollout("m", own), rollout("other", other)]));
    figures(&Objects(vec![binding.with(reports)]).and(member("m", 5, 3)))["state"].clone()
}

#[test]
fn a_rollout_is_stalled_until_some_member_has_more_ready_pods_than_old_ones() {
    let (stalled, cut) = ("RolloutStalled", "UnschedulableReplicas");
    // Replicas, updated, ready, and the template's generation.
    let (trying, idle) = ([7, 3, 4, 2], [0, 0, 0, 2]);
    for (case, own, other, expected) in [
        ("only old pods are ready", trying, idle, stalled),
        ("so too in the other", trying, [6, 2, 4, 2], stalled),
        ("one of its own new pods is ready", [7, 4, 4, 2], idle, cut),
        ("the other runs the template", trying, [6, 2, 5, 2], cut),
        ("the other runs a later one", trying, [4, 4, 4, 3], cut),
        ("the other runs an earlier one", trying, [4, 4, 4, 1], stalled),
        ("nothing is ready, so nothing is lost", [5, 5, 0, 2], idle, cut),
        ("nothing is reported as updated", [7, 0, 4, 2], idle, cut),
    ] {
        assert_eq!(state(own, other, true), expected, "{case}");
    }
}

#[test]
fn a_member_that_has_left_the_binding_proves_nothing() {
    assert_eq!(state([7, 3, 4, 2], [4, 4, 4, 2], false), "RolloutStalled");
}

#[test]
fn each_field_comes_from_the_last_report_that_has_it() {
    let reports = reporting(json!([rollout("m", [7, 3, 1, 2]), report("m", json!(4))]));
    let found = figures(&short().set(BINDING, reports));
    assert_eq!(json!([found["state"], found["ready"]]), json!(["RolloutStalled", 4]));
}
