//! Running unattended: the permissions that follow from a pass's declaration, and the manifests
//! and the check that follow from those.

pub mod check;
pub mod cronjob;
pub mod permissions;
pub mod rbac;

use serde_json::{Value, json};

pub const OWN_LABELS: [&str; 2] = ["app.kubernetes.io/name", "app.kubernetes.io/instance"];

fn labels(name: &str) -> Value {
    Value::from_iter(OWN_LABELS.into_iter().zip(["kubectl-sched", name]))
}

/// To each object, and to a CronJob's pods.
pub fn add_labels(objects: &mut [Value], labels: &[(String, String)]) {
    for object in objects {
        for place in ["/metadata/labels", "/spec/jobTemplate/spec/template/metadata/labels"] {
            if let Some(Value::Object(own)) = object.pointer_mut(place) {
                own.extend(labels.iter().map(|(key, value)| (key.clone(), value.as_str().into())));
            }
        }
    }
}

fn metadata(name: &str, namespace: Option<&str>, instance: &str) -> Value {
    let mut metadata = json!({"name": name, "labels": labels(instance)});
    if let Some(namespace) = namespace {
        metadata["namespace"] = json!(namespace);
    }
    metadata
}
