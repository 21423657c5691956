//! What `--with` does to the template of a workload that exists.

use serde_json::{Value, json};

use crate::model::from_value;
use crate::model::quantity::Amount;
use crate::model::template::{SLIM_FIELD, Template};
use crate::plan::Origins;

const SPEC: &str = "/spec/template/spec";
/// Fields of a pod that bear on where it goes, and that the server does not default.
const PLACING: [&str; 8] = [
    "affinity",
    "nodeSelector",
    "tolerations",
    "topologySpreadConstraints",
    "initContainers",
    "volumes",
    "priorityClassName",
    "runtimeClassName",
];
/// Fields of a container that the model does not read, and that the server does not default.
const SETTINGS: [&str; 5] = ["command", "args", "env", "envFrom", "volumeMounts"];

/// Sets `Blueprint::rolls_out`, and warns where merging does not do what `kubectl apply` would.
pub fn admit(merged: &mut Value, origins: Origins<'_>) -> Vec<String> {
    let Some(real) = origins.real else { return Vec::new() };
    let template_of = |workload: &Value| workload.pointer("/spec/template").cloned().unwrap_or_default();
    if differs(template_of(merged), template_of(real)) {
        json_patch::merge(merged, &json!({"spec": {"kubectl-sched/rollsOut": true}}));
    }
    let Some((before, after)) = real.pointer(SPEC).zip(merged.pointer(SPEC)) else { return Vec::new() };
    let mut warnings = Vec::new();
    let is_whole = |patch: &&Value| !patch["spec"]["selector"].is_null();
    if let Some(written) = origins.patches.iter().filter(is_whole).find_map(|patch| patch.pointer(SPEC)) {
        let kept: Vec<&str> =
            PLACING.into_iter().filter(|it| written.get(it).is_none() && !after[it].is_null()).collect();
        if !kept.is_empty() {
            warnings.push(format!("it keeps the real template's {}; write null to remove one", kept.join(", ")));
        }
    }
    for (old, new) in containers_of(before).zip(containers_of(after)) {
        if new.get("resources").is_none() && old["resources"].as_object().is_some_and(|fields| !fields.is_empty()) {
            warnings.push(format!("container {} loses its resources, since a list is replaced whole", new["name"]));
        }
    }
    warnings
}

fn containers_of(spec: &Value) -> impl Iterator<Item = &Value> {
    spec["containers"].as_array().into_iter().flatten()
}

/// A manifest lacks the server's defaults, so what it leaves out counts only among the fields that have none, or
/// that the model reads. A snapshot has only the latter.
fn differs(merged: Value, real: Value) -> bool {
    if real.get(SLIM_FIELD).is_none() {
        let mut pairs = containers_of(&real["spec"]).zip(containers_of(&merged["spec"]));
        let drops_a_setting = pairs.any(|(old, new)| SETTINGS.iter().any(|it| !old[it].is_null() && new[it].is_null()));
        if drops_a_setting || !is_part_of(&merged, &real) {
            return true;
        }
    }
    let [merged, real] = [merged, real].map(|whole| json!(from_value::<Template>(whole).unwrap_or_default()));
    !is_part_of(&merged, &real) || !is_part_of(&real, &merged)
}

/// Whether `whole` says all that `part` does.
fn is_part_of(part: &Value, whole: &Value) -> bool {
    let amount = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned).parse::<Amount>().ok();
    let is_host_networked = part["hostNetwork"] == true;
    match part {
        Value::Null => true,
        Value::Object(fields) => fields.iter().all(|(name, field)| match (name.as_str(), field) {
            ("protocol", protocol) if protocol == "TCP" && whole[name].is_null() => true,
            ("sizeLimit" | "divisor", quantity) if amount(quantity).is_some() => {
                amount(quantity) == amount(&whole[name])
            }
            ("requests" | "limits", Value::Object(quantities)) => {
                quantities.iter().all(|(resource, quantity)| amount(quantity) == amount(&whole[name][resource]))
            }
            ("containers", _) if is_host_networked => is_part_of(&without_host_ports(field), &whole[name]),
            _ => is_part_of(field, &whole[name]),
        }),
        Value::Array(items) => {
            let others = whole.as_array().map_or(&[][..], Vec::as_slice);
            items.len() == others.len() && items.iter().zip(others).all(|(item, other)| is_part_of(item, other))
        }
        // The server leaves out what is false or empty.
        scalar => scalar == whole || whole.is_null() && (*scalar == false || *scalar == "" || *scalar == 0),
    }
}

/// On the host's network they repeat the container's ports, and older servers fill them in.
fn without_host_ports(containers: &Value) -> Value {
    let mut containers = containers.clone();
    for container in containers.as_array_mut().into_iter().flatten() {
        let ports = container.get_mut("ports").and_then(Value::as_array_mut).into_iter().flatten();
        ports.filter_map(Value::as_object_mut).for_each(|port| drop(port.remove("hostPort")));
    }
    containers
}
