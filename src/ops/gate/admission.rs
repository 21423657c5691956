//! What the gating webhook would make of a pod that `--with` adds.

use serde_json::{Value, json};

use crate::model::Text;

pub fn admit(gate_name: Text, object: &mut Value) {
    if object["spec"]["nodeName"].as_str().is_none_or(str::is_empty) {
        let mut gates = object["spec"]["schedulingGates"].as_array().cloned().unwrap_or_default();
        gates.retain(|gate| gate["name"] != *gate_name);
        gates.push(json!({"name": gate_name}));
        json_patch::merge(object, &json!({"spec": {"schedulingGates": gates}}));
    }
}
