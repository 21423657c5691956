//! PodLifeTime, RemoveFailedPods and RemovePodsHavingTooManyRestarts.

use super::*;

fn aged(seconds: i64) -> Value {
    at("metadata.creationTimestamp", json!(ago(seconds)))
}

fn container(list: &str, status: Value) -> Value {
    json!({"status": {list: [json!({"name": list}).with(status)]}})
}

fn main_is(state: Value) -> Value {
    container("containerStatuses", at("state", state))
}

fn init_is(state: Value) -> Value {
    container("initContainerStatuses", at("state", state))
}

fn waiting(reason: &str) -> Value {
    at("waiting.reason", reason)
}

fn exited(code: i32) -> Value {
    json!({"terminated": {"reason": "Error", "exitCode": code}})
}

/// Each row has arguments, what the pod is like, and the cause. Without one, the pod gets no decision.
fn check<const N: usize>(plugin: &str, base: Value, rows: [(Value, Value, &str); N]) {
    for (args, patch, cause) in rows {
        let objects = cluster("a b", "web-1@a").set("Pod", base.clone()).set("Pod", patch.clone());
        let decisions = json!(plan(&unguarded(&only(plugin, args.clone())), &objects.0));
        assert_eq!(decisions[0]["facts"]["cause"].as_str().unwrap_or(""), cause, "{args} {patch}");
        assert!(cause.is_empty() || decisions[0]["reason"] == plugin);
    }
}

#[test]
fn pod_life_time_needs_every_criterion_that_is_given() {
    let (hour, states) = (at("maxPodLifeTimeSeconds", 3600), |state| at("states", [state]));
    let condition = |filter: Value| at("conditions", [filter]);
    let disrupted = at(
        "status.conditions",
        [json!({"type": "DisruptionTarget", "status": "True", "reason": "Drain", "lastTransitionTime": ago(90)})],
    );
    let debugged = container("ephemeralContainerStatuses", at("state", exited(1)));
    let with_init = at("includingInitContainers", true);
    check(
        "PodLifeTime",
        usual(),
        [
            (hour.clone(), aged(3601), "age 1h1s > 1h"),
            (hour.clone(), aged(3600), ""),
            (hour.clone(), at("metadata.creationTimestamp", "2026-05-04T10:59:59.1Z"), ""),
            (hour.clone(), in_phase("Succeeded"), "age 2h > 1h"),
            (hour.clone().with(states("Running")), usual(), "age 2h > 1h, Running"),
            (hour.clone().with(states("Pending")), usual(), ""),
            (states("Evicted"), at("status.reason", "Evicted"), "Evicted"),
            (states("ErrImagePull"), main_is(waiting("ErrImagePull")), "ErrImagePull"),
            (states("Error"), main_is(exited(1)), "Error"),
            (states("Error"), container("containerStatuses", at("lastState", exited(1))), ""),
            (states("Error"), init_is(exited(1)), ""),
            (states("Error").with(with_init.clone()), init_is(exited(1)), "Error"),
            (states("Error").with(with_init.clone()), debugged.clone(), ""),
            (states("Error").with(at("includingEphemeralContainers", true)), debugged, "Error"),
            (condition(at("reason", "Drain")), disrupted.clone(), "DisruptionTarget=True for 1m30s"),
            (condition(json!({"reason": "Drain", "status": "False"})), disrupted.clone(), ""),
            (
                condition(at("minTimeSinceLastTransitionSeconds", 90)),
                disrupted.clone(),
                "DisruptionTarget=True for 1m30s",
            ),
            (condition(at("minTimeSinceLastTransitionSeconds", 91)), disrupted, ""),
            (condition(at("minTimeSinceLastTransitionSeconds", 0)), usual(), ""),
            (at("exitCodes", [0]), main_is(exited(0)), "exit code 0"),
            (at("exitCodes", [0]), main_is(waiting("x")), ""),
            (at("exitCodes", [2]), init_is(exited(2)), ""),
            (at("exitCodes", [2]).with(with_init), init_is(exited(2)), "exit code 2"),
            (hour.clone().with(at("ownerKinds.include", ["Job"])), usual(), ""),
            (
                hour.clone().with(at("ownerKinds.include", ["Job"])),
                owned_by(&[("A", "a"), ("Job", "j")]),
                "age 2h > 1h",
            ),
            (hour.clone().with(at("ownerKinds.exclude", ["ReplicaSet"])), usual(), ""),
            (hour.clone().with(at("namespaces.include", ["blog"])), usual(), ""),
            (hour.clone().with(at("namespaces.exclude", ["shop"])), usual(), ""),
            (hour.with(at("labelSelector.matchLabels.app", "api")), usual(), ""),
        ],
    );
}

#[test]
fn pod_life_time_takes_the_oldest_first_across_nodes() {
    let objects = cluster("a b", "web-1@b web-2@a web-3@b").set("web-3", aged(9000));
    assert_eq!(upstream(&policy(&[old_age()]), &objects), "web-3 web-1 web-2");
}

#[test]
fn failed_pods_go_once_they_are_old_enough_and_have_a_listed_reason() {
    let (old, with_init) = ("failed, age 2h ≥ 1h", at("includingInitContainers", true));
    check(
        "RemoveFailedPods",
        in_phase("Failed"),
        [
            (usual(), usual(), old),
            (usual(), in_phase("Succeeded"), ""),
            (usual(), aged(3600), "failed, age 1h ≥ 1h"),
            (usual(), aged(3599), ""),
            (at("minPodLifetimeSeconds", 0), aged(0), "failed, age 0s ≥ 0s"),
            (at("minPodLifetimeSeconds", 0), aged(-5), ""),
            (at("excludeOwnerKinds", ["ReplicaSet"]), usual(), ""),
            (at("reasons", ["Shutdown"]), at("status.reason", "Shutdown"), "failed, age 2h ≥ 1h, Shutdown"),
            (at("reasons", ["Error"]), init_is(exited(1)), ""),
            (at("reasons", ["Error"]).with(with_init), init_is(exited(1)), "failed, age 2h ≥ 1h, Error"),
            (json!({"reasons": ["Error"], "exitCodes": [2]}), main_is(exited(1)), ""),
            (at("exitCodes", [1]), main_is(exited(1)), "failed, age 2h ≥ 1h, exit code 1"),
        ],
    );
}

#[test]
fn restarts_add_up_over_containers() {
    let restarted = |list, times| container(list, at("restartCount", times));
    let (five, both) =
        (at("podRestartThreshold", 5), restarted("containerStatuses", 3).with(restarted("initContainerStatuses", 2)));
    let looping = container("containerStatuses", json!({"restartCount": 6, "state": waiting("CrashLoopBackOff")}));
    check(
        "RemovePodsHavingTooManyRestarts",
        usual(),
        [
            (five.clone(), restarted("containerStatuses", 5).with(in_phase("Failed")), "5 restarts ≥ 5"),
            (five.clone(), both.clone(), ""),
            (five.clone().with(at("includingInitContainers", true)), both, "5 restarts ≥ 5"),
            (five.clone().with(at("states", ["CrashLoopBackOff"])), looping.clone(), "6 restarts ≥ 5"),
            (five.clone().with(at("states", ["CrashLoopBackOff"])), restarted("containerStatuses", 6), ""),
            (five.clone().with(at("states", ["Running"])), looping.with(in_phase("Pending")), ""),
        ],
    );
    let objects = [("web-1", 5), ("web-2", 7), ("web-3", 9)]
        .into_iter()
        .fold(cluster("a b", "web-1@a web-2@a web-3@b"), |all, (name, times)| {
            all.set(name, restarted("containerStatuses", times))
        });
    assert_eq!(upstream(&only("RemovePodsHavingTooManyRestarts", five), &objects), "web-2 web-1 web-3");
}
