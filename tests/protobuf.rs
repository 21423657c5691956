//! Protobuf and JSON must give the rules the same values. A snapshot holds exactly those.

use std::collections::BTreeSet;

use crate::support::api::objects_in;
use crate::support::run::source;
use crate::support::*;

/// Parts of the paths that no pass reads.
const UNREAD: [&str; 13] = [
    ".env.",
    "volumes.name",
    "hostPath.path",
    "mountPath",
    "status.replicas",
    "currentRevision",
    "configMap",
    "tolerationSeconds",
    "unrelated",
    "blockOwnerDeletion",
    "template",
    "volumeClaimTemplate",
    "serviceName",
];

/// Parts of the paths that only the passes which model kube-scheduler read.
const DETAILS: [&str; 31] = [
    "spec.schedulerName",
    "spec.topologySpreadConstraints",
    "spec.hostNetwork",
    "spec.runtimeClassName",
    "spec.resourceClaims",
    "spec.preemptionPolicy",
    "ontainers.image",
    "ports.containerPort",
    "volumes.ephemeral",
    "volumes.awsElasticBlockStore",
    "volumes.gcePersistentDisk",
    "volumes.azureDisk",
    "volumes.cinder",
    "volumes.iscsi",
    "volumes.rbd",
    "nodeAffinity.preferred",
    "Execution.weight",
    "Execution.matchLabelKeys",
    "Term.matchLabelKeys",
    "mismatchLabelKeys",
    "status.nominatedNodeName",
    "status.capacity",
    "status.images",
    "scale-down-disabled",
    "metadata.finalizers",
    "config.source",
    "spec.terminationGracePeriodSeconds",
    "status.reason",
    "status.startTime",
    "Statuses.restartCount",
    "Statuses.state",
];

/// Every value, and its path without list positions. An empty object is a value.
fn leaves(objects: &[Value]) -> BTreeSet<(String, String)> {
    fn walk(value: &Value, path: String, found: &mut BTreeSet<(String, String)>) {
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                fields.iter().for_each(|(name, field)| walk(field, format!("{path}.{name}"), found))
            }
            Value::Array(items) => items.iter().for_each(|item| walk(item, path.clone(), found)),
            _ => drop(found.insert((path, value.to_string()))),
        }
    }
    let mut found = BTreeSet::new();
    objects.iter().for_each(|object| walk(object, object["kind"].as_str().unwrap().to_owned(), &mut found));
    found
}

fn is_among(parts: &[&str], path: &str) -> bool {
    parts.iter().any(|part| path.contains(part))
}

fn fixture() -> Vec<Value> {
    objects_in(&source("tests/fixtures/richly-filled.yaml"))
}

/// What `line` saves of the fixture, which must not depend on the form in which the server replies.
fn saved_by(line: &str) -> Vec<Value> {
    let lab = Lab::new();
    lab.store(fixture());
    let read = |as_json: bool| {
        lab.proxy.on(move |_| as_json.then_some(Fault::Ask("accept", "application/json")));
        lab.sched(&format!("{line} -A --dry-run --save-snapshot {}", lab.scratch.path("snapshot"))).ok();
        for list in ["/api/v1/pods", "/api/v1/nodes"] {
            let request = lab.proxy.seen().into_iter().find(|seen| seen.path.starts_with(list)).unwrap();
            assert_eq!(request.header("accept").unwrap().contains("protobuf"), !as_json);
        }
        let snapshot: Value = serde_json::from_str(&lab.scratch.read("snapshot")).unwrap();
        // The passes that need more of a template than its node always read it as JSON.
        let without_template = |item: &Value| {
            let node = &item["spec"]["template"]["spec"]["nodeName"];
            item.clone().with(json!({"spec": {"template": null, "templateNode": node}}))
        };
        Vec::from_iter(snapshot["items"].as_array().unwrap().iter().map(without_template))
    };
    let from_protobuf = read(false);
    assert_eq!(from_protobuf, read(true));
    from_protobuf
}

#[test]
fn protobuf_and_json_agree_on_every_field_that_spread_reads_and_it_keeps_no_detail() {
    let paths = |objects: &[Value]| BTreeSet::from_iter(leaves(objects).into_iter().map(|(path, _)| path));
    let (given, kept) = (paths(&fixture()), paths(&saved_by("spread --by-owner")));
    // Agreeing on nothing would prove nothing: all else that the fixture sets must arrive.
    let lost =
        Vec::from_iter(given.difference(&kept).filter(|path| !is_among(&UNREAD, path) && !is_among(&DETAILS, path)));
    assert!(lost.is_empty() && kept.len() > 140, "{lost:#?} of {}", kept.len());
    let details = Vec::from_iter(kept.iter().filter(|path| is_among(&DETAILS, path)));
    assert!(details.is_empty(), "{details:#?}");
    assert!(kept.contains("StatefulSet.spec.templateNode"));
}

#[test]
fn only_rebalance_keeps_conditions_of_every_type() {
    let condition = ("Pod.status.conditions.type".to_owned(), r#""Initialized""#.to_owned());
    assert_eq!(["place", "rebalance"].map(|pass| leaves(&saved_by(pass)).contains(&condition)), [false, true]);
}

#[test]
fn protobuf_and_json_agree_on_every_detail_that_place_reads() {
    let (given, kept) = (leaves(&fixture()), leaves(&saved_by("place")));
    let lost = Vec::from_iter(
        given.difference(&kept).filter(|(path, _)| is_among(&DETAILS, path) && !is_among(&UNREAD, path)),
    );
    assert!(lost.is_empty(), "{lost:#?}");
    for detail in DETAILS {
        assert!([&given, &kept].iter().all(|all| all.iter().any(|(path, _)| path.contains(detail))), "{detail}");
    }
    // Only the names of volumes with claims or host paths matter. Others may be random.
    let names = kept.iter().filter(|(path, _)| path == "Pod.spec.volumes.name").map(|(_, name)| name);
    assert_eq!(Vec::from_iter(names), [r#""data""#, r#""logs""#, r#""temporary""#]);
    assert!(!kept.iter().any(|(_, value)| value.contains("kube-api-access")));
}

#[test]
fn a_reply_that_is_always_cut_short_is_an_error_in_either_form() {
    let lab = Example::of("gate").lab();
    for resource in ["/pods", "/applicationawareresourcequotas"] {
        lab.proxy.on(move |seen| seen.path.contains(resource).then_some(Fault::Truncate));
        lab.sched("gate -A").exits(1).says("lost or damaged");
        assert!(lab.proxy.saw_only_reads());
    }
}
