//! One snapshot of `place` serves every later question.

use super::*;
use crate::snapshots::{SECRET, plant};

#[test]
fn a_snapshot_replays_to_identical_json_and_holds_no_secret() {
    let container =
        json!({"name": "main", "image": "nightly", "args": [SECRET], "env": [{"name": "TOKEN", "value": SECRET}]});
    let template = json!({"metadata": {"annotations": {"token": SECRET}}, "spec": {"containers": [container], "initContainers": [container]}});
    let workload = |kind: &str, spec: Value| json!({"kind": kind, "metadata": {"name": "nightly", "namespace": "ml"}, "spec": spec});
    let workloads = ["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job"]
        .map(|kind| workload(kind, json!({"template": template})));
    let cron_job =
        workload("CronJob", json!({"schedule": "0 3 * * *", "jobTemplate": {"spec": {"template": template}}}));
    let lab = Lab::new();
    lab.store(objects().into_iter().chain(workloads).chain([cron_job]).map(plant));

    let file = lab.scratch.path("snapshot.json");
    for line in ["place -A --per-node", "place --drain node-3", LOSE_A_ZONE, "capacity deploy/web -n shop"] {
        let live = lab.sched(&format!("{line} -o json --save-snapshot {file}")).ok();
        let replayed = sched(&format!("{line} -o json -f {file}")).ok();
        assert!(!answer(&live).is_empty());
        assert_eq!((replayed.out, replayed.err), (live.out, String::new()), "{line}");
        let saved = lab.scratch.read("snapshot.json");
        assert!(!saved.contains(SECRET) && !saved.contains(server::ADMIN_TOKEN), "{saved}");
        let items = serde_json::from_str::<Value>(&saved).unwrap()["items"].take();
        let has_template = |item: &&Value| item["spec"].to_string().contains(r#""image":"nightly""#);
        assert_eq!(items.as_array().unwrap().iter().filter(has_template).count(), 6, "{line}");
    }
}

#[test]
fn a_snapshot_answers_other_questions_as_the_server_does() {
    let lab = lab();
    let file = lab.scratch.path("snapshot.json");
    lab.sched(&format!("place -A --save-snapshot {file}")).ok();
    for line in questions(&lab.scratch) {
        let replayed = sched(&format!("{line} -f {file}")).ok();
        assert_eq!(answer(&replayed), answer(&lab.sched(&line)), "{line}");
        assert_eq!(replayed.err, "", "{line}");
    }

    let with = |overlay| verdicts(&sched(&format!("place -n shop -f {file} --with {overlay} -o json")).ok());
    assert_eq!(with(more_replicas(&lab.scratch)), ["web-new-0 Fits", "web-new-1 Fits"]);
    // The old pods are gone, or only node-4 would have 3 CPUs free. The database leaves node-3 too few.
    assert_eq!(
        with(larger_template(&lab.scratch)),
        ["web-new-0 Fits", "web-new-1 Fits", "web-new-2 Fits", "web-new-3 Unschedulable"]
    );
}
