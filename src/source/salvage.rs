//! Reads an object that a server sent. A custom resource may hold anything that its schema lets in,
//! and whoever stored it must not be able to stop the pass for everyone.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use crate::model::{AnyObject, FLAW_ANNOTATION, Kind};

/// Where its kind allows, an object with fields that cannot be read comes without them, and marked as flawed.
pub fn decode(kind: &Kind, json: &str) -> Result<AnyObject> {
    let flaw = match kind.decode(json) {
        Ok(object) => return Ok(unmarked(object)),
        Err(error) if kind.is_salvageable => error.to_string(),
        Err(error) => return Err(error),
    };
    let object: Value = serde_json::from_str(json)?;
    let mut kept = json!({"metadata": object["metadata"]});
    json_patch::merge(&mut kept, &json!({"metadata": {"annotations": {FLAW_ANNOTATION: flaw}}}));
    for section in ["spec", "status"] {
        for (name, value) in object[section].as_object().into_iter().flatten() {
            if kind.decode(&json!({section: {name: value}}).to_string()).is_ok() {
                kept[section][name] = value.clone();
            }
        }
    }
    kind.decode(&kept.to_string())
}

/// The mark is ours to set.
fn unmarked(mut object: AnyObject) -> AnyObject {
    if object.meta().flaw().is_some()
        && let Some(object) = Arc::get_mut(&mut object)
    {
        object.meta_mut().annotate(FLAW_ANNOTATION, None);
    }
    object
}
