//! What is read and in which order, and that `-n` and `-l` narrow the decisions but never the facts.

use std::sync::Mutex;

use super::*;
use crate::plan::{Access, Query, Reader, Reads, Scope, Snapshot};

const LOCKS: &str = "AAQJobQueueConfig";

/// Notes each round of reads that the pass asks for.
struct Recorder<'a>(&'a Gate, Mutex<Vec<Vec<Query>>>);

impl Reader for Recorder<'_> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn access(&self) -> Vec<Access> {
        self.0.access()
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> anyhow::Result<Reads> {
        let reads = self.0.reads(have, scope)?;
        self.1.lock().unwrap().push(reads.queries.iter().copied().filter(|query| !have.has_all(&[*query])).collect());
        Ok(reads)
    }
}

/// The new reads of each round. One round's reads run side by side.
fn rounds(gate: &Gate, namespace: Option<&str>, objects: &[Value]) -> Vec<Vec<Query>> {
    let recorder = Recorder(gate, Mutex::default());
    snapshot(&recorder, &Scope { namespace: namespace.map(Into::into), ..Scope::default() }, objects).unwrap();
    recorder.1.into_inner().unwrap()
}

/// The namespaces in which a kind is read, with `*` for all of them.
fn places(rounds: &[Vec<Query>], kind: &str) -> String {
    let reads = rounds.iter().flatten().filter(|query| query.kind.name == kind);
    let mut places = Vec::from_iter(reads.map(|query| query.namespace.map_or("*", |namespace| namespace.as_str())));
    places.sort();
    places.dedup();
    places.join(" ")
}

fn among_three(others: &[Value]) -> Vec<Value> {
    [&[namespace("a", "team=x"), namespace("b", "team=x"), namespace("c", "")], others].concat()
}

#[test]
fn a_selector_narrows_the_queue_but_not_what_counts_as_used() {
    let objects = [
        quota("a/q", pairs("cpu=1")),
        held_lock("a", &["promised"]),
        running("a/busy", 300),
        gated("a/promised", 200),
        gated("a/ahead", 500).with(priority(9)),
        gated("a/web-1", 501).with(labelled("app=web")),
        gated("a/web-2", 500).with(labelled("app=web")),
    ];
    assert_eq!(pod_reasons(&plan_given(&gate(), &objects, selecting("app=web"))), "web-1 ExceedsQuota, web-2 Fits");
}

#[test]
fn a_namespace_narrows_the_queue_but_not_what_a_cluster_quota_counts() {
    for (shared, name) in [(team_quota(pairs("cpu=1")), "team"), (cluster_quota("all", pairs("cpu=1")), "all")] {
        let objects = among_three(&[
            shared,
            held_lock("b", &["promised"]),
            running("b/busy", 300),
            gated("b/promised", 200),
            gated("b/ahead", 500).with(priority(9)),
            gated("a/p1", 501),
            gated("a/p2", 500),
        ]);
        assert_eq!(pod_reasons(&plan_given(&gate(), &objects, only("a"))), "p1 ExceedsQuota, p2 Fits", "{name}");
        let status = status_after(&objects, only("a"), name);
        assert_eq!(status["total"]["used"], pairs("cpu=1"), "{name}");
        assert_eq!(status["namespaces"][1]["status"]["used"], pairs("cpu=500m"), "{name}");
    }
}

#[test]
fn a_cluster_quota_counts_namespaces_that_only_their_pods_reveal() {
    let objects = [cluster_quota("all", pairs("pods=1")), namespace("a", ""), running("b/busy", 1), gated("a/p", 1)];
    assert_eq!(pod_reasons(&plan_given(&gate(), &objects, only("a"))), "p ExceedsQuota");
}

#[test]
fn a_namespace_that_has_no_object_is_still_under_a_cluster_quota() {
    let objects = [cluster_quota("all", pairs("pods=1")), running("b/busy", 1), gated("a/p", 1)];
    assert_eq!(pod_reasons(&plan_given(&gate(), &objects, only("a"))), "p ExceedsQuota");
}

#[test]
fn machines_outside_the_namespace_are_charged_by_their_guests() {
    let machine = vmi(spec(json!({"domain": {"cpu": {"cores": 2}}})));
    let objects = among_three(&[team_quota(pairs("cpu=2")), machine, launcher("busy"), gated("b/p", 1)]);
    assert_eq!(pod_reasons(&plan_given(&calculating("VirtualResources"), &objects, only("b"))), "p ExceedsQuota");
}

#[test]
fn locks_are_read_before_quotas_and_every_lock_and_quota_before_any_pod() {
    for namespace in [None, Some("a")] {
        let rounds = rounds(&gate(), namespace, &among_three(&[team_quota(pairs("cpu=1"))]));
        let reading = |kind: &str| {
            let has = |round: &usize| rounds[*round].iter().any(|query| query.kind.name == kind);
            Vec::from_iter((0..rounds.len()).filter(has))
        };
        let (locks, pods) = (reading(LOCKS), reading("Pod"));
        for quotas in ["ApplicationAwareResourceQuota", "ApplicationAwareClusterResourceQuota"].map(reading) {
            assert!(locks[0] < quotas[0] && quotas[quotas.len() - 1] < pods[0], "{rounds:?}");
        }
        assert!(locks[locks.len() - 1] < pods[0], "{rounds:?}");
    }
}

#[test]
fn other_namespaces_are_read_only_where_they_share_a_cluster_quota() {
    let team = || team_quota(pairs("cpu=1"));
    for (label, namespace, others, locks, pods) in [
        ("all namespaces", None, vec![team()], "*", "*"),
        ("no cluster quota", Some("a"), vec![], "a", "a"),
        ("a shared one", Some("a"), vec![team()], "a b", "a b"),
        ("somebody else's", Some("c"), vec![team()], "c", "c"),
        ("a disabled one", Some("a"), vec![team(), aaq(json!({}))], "a", "a"),
        ("one over everything", Some("a"), vec![cluster_quota("all", pairs("cpu=1"))], "* a", "*"),
    ] {
        let rounds = rounds(&gate(), namespace, &among_three(&others));
        assert_eq!([places(&rounds, LOCKS), places(&rounds, "Pod")], [locks, pods], "{label}");
        assert_eq!(places(&rounds, "ApplicationAwareResourceQuota"), namespace.unwrap_or("*"), "{label}");
    }
}

#[test]
fn kubevirts_kinds_are_read_only_where_a_launcher_needs_them() {
    for (mode, pod, expected) in [
        ("VmiPodUsage", launcher("p"), ["a", "a", ""]),
        ("GuestEffectiveResources", launcher("p"), ["a", "a", "*"]),
        ("GuestEffectiveResources", running("a/p", 1), ["", "", ""]),
        ("GuestEffectiveResources", launcher("p").with(phase("Succeeded")), ["", "", ""]),
        ("IgnoreVmiCalculator", launcher("p"), ["", "", ""]),
    ] {
        let rounds = rounds(&calculating(mode), None, &[pod.clone(), running("b/plain", 1)]);
        let kinds = ["VirtualMachineInstance", "VirtualMachineInstanceMigration", "KubeVirt"];
        assert_eq!(kinds.map(|kind| places(&rounds, kind)), expected, "{mode}: {pod}");
    }
}

#[test]
fn a_gated_pods_unlisted_namespace_is_looked_up_again_if_cluster_quotas_exist() {
    let team = || team_quota(pairs("cpu=1"));
    for (label, others, expected) in [
        (
            "unlisted",
            vec![team(), gated("new/p", 1), gated("newer/p", 1)],
            "kubernetes.io/metadata.name in (new,newer)",
        ),
        ("listed", vec![team(), gated("a/p", 1)], ""),
        ("not gated", vec![team(), running("new/p", 1)], ""),
        ("no possible name", vec![team(), gated("not a name/p", 1)], ""),
        ("no cluster quota", vec![gated("new/p", 1)], ""),
    ] {
        let reads = rounds(&gate(), None, &among_three(&others)).concat();
        let selectors = reads.iter().filter(|query| query.kind.name == "Namespace").map(|query| query.labels.as_str());
        assert_eq!(selectors.collect::<String>(), expected, "{label}");
    }
}

#[test]
fn a_snapshot_keeps_the_annotations_that_cluster_quotas_select_by() {
    let by_owner = cluster_quota("all", json!({})).with(spec(json!({"selector": {"annotations": {"owner": "ann"}}})));
    let read = snapshot(&gate(), &Scope::default(), &[by_owner]).unwrap();
    assert_eq!(read.fields, [crate::model::node::NAMESPACE.field("metadata.annotations[owner]")].into());
}
