//! Protobuf and JSON must give the rules the same values. A snapshot holds exactly those.

use crate::support::api::objects_in;
use crate::support::run::source;
use crate::support::*;

/// Every path to a value, without list positions.
fn leaves(value: &Value, path: String, found: &mut std::collections::BTreeSet<String>) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(name, field)| leaves(field, format!("{path}.{name}"), found)),
        Value::Array(items) => items.iter().for_each(|item| leaves(item, path.clone(), found)),
        _ => drop(found.insert(path)),
    }
}

#[test]
fn protobuf_and_json_agree_on_every_field_that_a_rule_reads() {
    let lab = Lab::new();
    let objects = objects_in(&source("tests/fixtures/richly-filled.yaml"));
    lab.store(objects.clone());
    let read = |as_json: bool| {
        lab.proxy.on(move |_| as_json.then_some(Fault::Ask("accept", "application/json")));
        lab.sched(&format!("spread --by-owner -A --dry-run --save-snapshot {}", lab.scratch.path("snapshot"))).ok();
        let pods = lab.proxy.seen().into_iter().find(|seen| seen.path.starts_with("/api/v1/pods")).unwrap();
        assert_eq!(pods.header("accept").unwrap().contains("protobuf"), !as_json);
        let snapshot: Value = serde_json::from_str(&lab.scratch.read("snapshot")).unwrap();
        // Only `deschedule` reads templates, and always as JSON.
        snapshot["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item.clone().with(json!({"spec": {"template": null}})))
            .collect::<Vec<_>>()
    };
    let from_protobuf = read(false);
    assert_eq!(from_protobuf, read(true));

    // Agreeing on nothing would prove nothing: all that the fixture sets must arrive, but for these.
    let unread = [
        "image",
        ".env.",
        "containerPort",
        "volumes.name",
        "configMap",
        "weight",
        "tolerationSeconds",
        "unrelated",
        "blockOwnerDeletion",
        "template",
        "serviceName",
        "capacity",
        "restartCount",
    ];
    let [mut given, mut kept] = [(); 2].map(|()| std::collections::BTreeSet::new());
    objects.iter().for_each(|object| leaves(object, object["kind"].to_string(), &mut given));
    from_protobuf.iter().for_each(|object| leaves(object, object["kind"].to_string(), &mut kept));
    let lost: Vec<&String> =
        given.difference(&kept).filter(|path| !unread.iter().any(|word| path.contains(word))).collect();
    assert!(lost.is_empty() && kept.len() > 140, "{lost:#?} of {}", kept.len());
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
