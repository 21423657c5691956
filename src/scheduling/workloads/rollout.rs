//! Whether `--with` changes the template of a workload that exists.

use serde_json::{Value, json};

use crate::model::from_value;
use crate::model::quantity::Amount;
use crate::model::template::{SLIM_FIELD, Template};

/// Sets `WorkloadSpec::rolls_out`.
pub fn mark(merged: &mut Value, real: Option<&Value>) {
    let template_of = |workload: &Value| workload.pointer("/spec/template").cloned().unwrap_or_default();
    if real.is_some_and(|real| differs(template_of(merged), template_of(real))) {
        json_patch::merge(merged, &json!({"spec": {"kubectl-sched/rollsOut": true}}));
    }
}

/// A manifest lacks the server's defaults, so what it leaves out counts only among the fields that the model reads.
/// A snapshot has no others.
fn differs(merged: Value, real: Value) -> bool {
    if real.get(SLIM_FIELD).is_none() && !is_part_of(&merged, &real) {
        return true;
    }
    let [merged, real] = [merged, real].map(|whole| json!(from_value::<Template>(whole).unwrap_or_default()));
    !is_part_of(&merged, &real) || !is_part_of(&real, &merged)
}

/// Whether `whole` says all that `part` does.
fn is_part_of(part: &Value, whole: &Value) -> bool {
    let amount = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned).parse::<Amount>().ok();
    match part {
        Value::Null => true,
        Value::Object(fields) => fields.iter().all(|(name, field)| match (name.as_str(), field) {
            ("protocol", protocol) if protocol == "TCP" && whole[name].is_null() => true,
            ("requests" | "limits", Value::Object(quantities)) => {
                quantities.iter().all(|(resource, quantity)| amount(quantity) == amount(&whole[name][resource]))
            }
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
