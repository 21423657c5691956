//! What the server and the gating webhook would make of a pod that `--with` adds.

use serde_json::{Value, json};

use crate::model::Text;

pub fn admit(gate_name: Text, object: &mut Value) {
    if object["spec"]["nodeName"].as_str().is_none_or(str::is_empty) {
        let mut gates = object["spec"]["schedulingGates"].as_array().cloned().unwrap_or_default();
        gates.retain(|gate| gate["name"] != *gate_name);
        gates.push(json!({"name": gate_name}));
        json_patch::merge(object, &json!({"spec": {"schedulingGates": gates}}));
    }
    // The server takes a missing request from the limit, and GPUs are usually written that way.
    for list in ["/spec/containers", "/spec/initContainers"] {
        for container in object.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            let mut defaulted = json!({"resources": {"requests": container["resources"]["limits"]}});
            json_patch::merge(&mut defaulted, container);
            *container = defaulted;
        }
    }
}
