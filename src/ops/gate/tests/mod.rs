use proptest::prelude::*;

use super::*;
use crate::plan::Decision;
use crate::testing::*;

fn gate() -> Gate {
    Gate { name: "quota".into(), strict_fifo: false, calculator: None }
}

fn container(millis: i64) -> Value {
    json!({"name": "compute", "resources": {"requests": {"cpu": format!("{millis}m")}}})
}

fn running(path: &str, millis: i64) -> Value {
    object("Pod", path, json!({"spec": {"containers": [container(millis)]}}))
}

fn gated(path: &str, millis: i64) -> Value {
    running(path, millis).with(json!({"spec": {"schedulingGates": [{"name": "quota"}]}}))
}

fn quota(path: &str, hard: Value) -> Value {
    object("ApplicationAwareResourceQuota", path, json!({"spec": {"hard": hard}}))
}

fn demand(decision: &Decision) -> Value {
    json!(decision)["facts"]["demand"].clone()
}

#[test]
fn an_init_container_counts_with_the_sidecars_before_it() {
    let sidecar = |millis| container(millis).with(json!({"restartPolicy": "Always"}));
    let spec = json!({"initContainers": [sidecar(100), container(1000), sidecar(200)], "overhead": {"cpu": "5m"}});
    let of =
        |main| demand(&plan(&gate(), &[gated("a/p", main).with(json!({"spec": spec}))])[0])["requests.cpu"].clone();
    assert_eq!([of(700), of(900)], ["1105m", "1205m"]);
}

#[test]
fn a_migration_target_is_charged_only_what_the_guest_grows_by() {
    let owned = json!({"labels": {"kubevirt.io": "virt-launcher"}, "ownerReferences": [{"kind": "VirtualMachineInstance", "name": "vm", "uid": "uid-vm"}]});
    let target = json!({"labels": {"kubevirt.io/migrationJobUID": "uid-move"}, "annotations": {"kubevirt.io/migrationJobName": "move"}});
    let objects = [
        object(
            "VirtualMachineInstance",
            "a/vm",
            json!({"spec": {"domain": {"cpu": {"cores": 2, "sockets": 3}}}, "status": {"nodeName": "n1", "currentCPUTopology": {"cores": 2}}}),
        ),
        object("VirtualMachineInstanceMigration", "a/move", json!({"spec": {"vmiName": "vm"}})),
        running("a/source", 1).with(json!({"metadata": owned, "spec": {"nodeName": "n1"}})),
        gated("a/target", 1).with(json!({"metadata": owned.clone().with(target)})),
    ];
    let decisions = plan(&Gate { calculator: Some(Calculator::DedicatedVirtualResources), ..gate() }, &objects);
    assert_eq!(demand(&decisions[0]), json!({"cpu/vmi": "4", "requests.cpu/vmi": "4"}));
}

#[test]
fn a_running_pod_with_an_absurd_quantity_closes_only_its_own_quota() {
    let absurd = running("a/huge", 1).with(json!({"spec": {"overhead": {"cpu": "1e40"}}}));
    let objects = [
        absurd,
        gated("a/one", 1),
        gated("b/two", 1),
        quota("a/q", json!({"cpu": 1})),
        quota("b/q", json!({"cpu": 1})),
    ];
    assert_eq!(
        reasons(&plan(&gate(), &objects)),
        ["one InvalidQuantity", "two Fits", "q StatusChanged", "aaqjqc Unlocked"]
    );
}

#[test]
fn settings_and_quotas_that_cannot_be_understood_are_errors() {
    let error =
        |objects: &[Value]| try_plan(&gate(), objects, Given::default()).err().map(|error| format!("{error:#}"));
    assert!(
        error(&[object("AAQ", "one", json!({})), object("AAQ", "two", json!({}))]).unwrap().contains("several AAQ")
    );
    assert!(error(&[quota("a/q", json!({"cpu": "1e999999999"}))]).unwrap().contains("out of range"));
    let scope =
        json!({"spec": {"scopeSelector": {"matchExpressions": [{"scopeName": "PriorityClass", "operator": "Gt"}]}}});
    assert!(error(&[quota("a/q", json!({})).with(scope)]).unwrap().contains("unknown operator"));
    assert_eq!(error(&[quota("a/q", json!({"services": "many"}))]), None);
}

/// Namespace, millicores, priority, and 0 for running, 1 for promised, more for waiting.
fn pods() -> impl Strategy<Value = Vec<(usize, i64, i32, u8)>> {
    prop::collection::vec((0..3usize, 1..900i64, 0..3i32, 0..5u8), 0..14)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_plan_exceeds_any_quota(
        pods in pods(), limits in [0..2500i64, 0..2500, 0..2500, 0..5000], most_pods in 0..6i64,
        strict_fifo: bool, only_first: bool, max_changes in prop::option::of(0..4usize),
    ) {
        let mut objects = vec![object("ApplicationAwareClusterResourceQuota", "all", json!({"spec": {"quota": {"hard": {"cpu": format!("{}m", limits[3])}}}}))];
        for (space, limit) in limits[..3].iter().enumerate() {
            let promised = pods.iter().enumerate().filter(|(_, pod)| (pod.0, pod.3) == (space, 1)).map(|(index, _)| format!("p{index}"));
            let status = json!({"podsInJobQueue": promised.collect::<Vec<_>>(), "controllerLock": {"another": true}});
            objects.push(object("AAQJobQueueConfig", &format!("n{space}/aaqjqc"), json!({"status": status})));
            objects.push(quota(&format!("n{space}/q"), json!({"requests.cpu": format!("{limit}m"), "pods": most_pods})));
        }
        objects.extend(pods.iter().enumerate().map(|(index, (space, millis, priority, state))| {
            (if *state == 0 { running } else { gated })(&format!("n{space}/p{index}"), *millis).with(json!({"spec": {"priority": priority}}))
        }));
        let given = Given { namespace: only_first.then_some("n0"), max_changes, ..Given::default() };
        let decisions = plan_given(&Gate { strict_fifo, ..gate() }, &objects, given);

        // Counted here from the generated numbers, not by the pass's own ledger.
        let reason = |index: usize| decisions.iter().find(|d| d.subject.meta().name == format!("p{index}")).map(reason);
        let charged: Vec<_> = pods.iter().enumerate().filter(|(index, pod)| pod.3 < 2 || reason(*index) == Some("Fits")).map(|(_, pod)| pod).collect();
        for (index, (space, millis, _, state)) in pods.iter().enumerate() {
            let nearby = || charged.iter().filter(|pod| pod.0 == *space);
            let fits_with = |millis: i64, count: i64| {
                nearby().map(|pod| pod.1).sum::<i64>() + millis <= limits[*space]
                    && nearby().count() as i64 + count <= most_pods
                    && charged.iter().map(|pod| pod.1).sum::<i64>() + millis <= limits[3]
            };
            match reason(index) {
                Some("Fits") => prop_assert!(fits_with(0, 0), "p{index} was released over a quota"),
                Some("ExceedsQuota") if *state > 1 => prop_assert!(!fits_with(*millis, 1), "p{index} waits although it fits"),
                _ => {}
            }
        }
    }
}
