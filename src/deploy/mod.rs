//! Running unattended: the permissions that follow from a pass's declaration, and the manifests
//! and the check that follow from those.

pub mod check;
pub mod cronjob;
pub mod permissions;
pub mod rbac;

use serde_json::{Value, json};

fn labels(name: &str) -> Value {
    json!({"app.kubernetes.io/name": "kubectl-sched", "app.kubernetes.io/instance": name})
}

fn metadata(name: &str, namespace: Option<&str>, instance: &str) -> Value {
    let mut metadata = json!({"name": name, "labels": labels(instance)});
    if let Some(namespace) = namespace {
        metadata["namespace"] = json!(namespace);
    }
    metadata
}
