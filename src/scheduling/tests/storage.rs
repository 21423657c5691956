//! Builders for claims and volumes.

use super::*;

pub const DRIVER: &str = "disk.acme.io";
pub const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";

/// The class `late`, whose claims wait for a pod.
pub fn class(provisioner: &str) -> Value {
    object("StorageClass", "late", json!({"provisioner": provisioner, "volumeBindingMode": "WaitForFirstConsumer"}))
}

/// Its claims can only take volumes that exist.
pub fn static_class() -> Value {
    class("kubernetes.io/no-provisioner")
}

fn common() -> Value {
    json!({"spec": {"storageClassName": "late", "accessModes": ["ReadWriteOnce"]}})
}

pub fn claim(name: &str, size: &str) -> Value {
    namespaced("PersistentVolumeClaim", name, common()).with(at("spec.resources.requests.storage", size))
}

pub fn volume(name: &str, size: &str) -> Value {
    let spec = json!({"capacity": {"storage": size}, "csi": {"driver": DRIVER, "volumeHandle": name}});
    object("PersistentVolume", name, common()).with(json!({"spec": spec, "status": {"phase": "Available"}}))
}

/// A claim, and its volume `pv-NAME`.
pub fn bound(name: &str) -> [Value; 2] {
    let volume_name = format!("pv-{name}");
    let done = annotated("pv.kubernetes.io/bind-completed", "yes").with(at("spec.volumeName", &*volume_name));
    [claim(name, "1Gi").with(done), volume(&volume_name, "1Gi").with(at("status.phase", "Bound"))]
}

pub fn exclusive() -> Value {
    at("spec.accessModes", ["ReadWriteOncePod"])
}

pub fn reaching(term: Value) -> Value {
    at("spec.nodeAffinity.required.nodeSelectorTerms", [term])
}

pub fn local(name: &str, size: &str, node: &str) -> Value {
    volume(name, size).with(reaching(having(HOST, "In", node)))
}

pub fn using(claims: &str) -> Value {
    let volume = |name| json!({"name": name, "persistentVolumeClaim": {"claimName": name}});
    at("spec.volumes", Vec::from_iter(claims.split_whitespace().map(volume)))
}

/// One volume, named `tmp`.
pub fn mounting(source: Value) -> Value {
    at("spec.volumes", [source.with(at("name", "tmp"))])
}

/// The pod `new` then needs the claim `new-tmp`.
pub fn ephemeral() -> Value {
    mounting(json!({"ephemeral": {"volumeClaimTemplate": {"spec": {}}}}))
}

pub fn attaching(node: &str, driver: &str, most: impl Into<Value>) -> Value {
    object("CSINode", node, at("spec.drivers", [at("allocatable.count", most).with(at("name", driver))]))
}
