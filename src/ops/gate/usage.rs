//! What a pod counts for, under the keys that quotas use.

use crate::model::pod::{Pod, PodSpec};
use crate::model::quantity::{Amount, Amounts};
use crate::model::{Text, Time};
use crate::scheduling::admission::defaulted;

pub const MACHINE_KEYS: [&str; 3] = ["instances/vmi", "cpu/vmi", "memory/vmi"];
/// Begins the resource name that every device class has by itself.
const DEVICE_CLASS: &str = "deviceclass.resource.kubernetes.io/";

fn is_limitable(resource: &str) -> bool {
    matches!(resource, "cpu" | "memory" | "ephemeral-storage")
}

fn is_native(resource: &str) -> bool {
    is_limitable(resource) || resource.starts_with("hugepages-")
}

fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/") || resource.starts_with(DEVICE_CLASS)
}

/// Whether a quota's key is about pods. Others, such as `services`, are not this pass's business.
pub fn is_pod_key(key: &str) -> bool {
    matches!(key, "pods" | "count/pods")
        || MACHINE_KEYS.contains(&key)
        || is_native(key)
        || key.strip_prefix("requests.").is_some_and(|resource| is_native(resource) || is_extended(resource))
        || key.strip_prefix("limits.").is_some_and(is_limitable)
}

/// Manifests often state only a limit, above all for GPUs, and leave the request to the server.
pub fn as_stored(pod: &Pod) -> Pod {
    Pod { spec: PodSpec { node_name: pod.spec.node_name, shape: defaulted(&pod.spec) }, ..pod.clone() }
}

/// The usage of a running pod with these requests and limits.
pub fn keyed(requests: &Amounts, limits: &Amounts) -> Amounts {
    let mut usage: Vec<(Text, Amount)> = vec![("pods".into(), Amount::ONE), ("count/pods".into(), Amount::ONE)];
    for (resource, amount) in requests.iter().filter(|(resource, _)| is_native(resource) || is_extended(resource)) {
        usage.extend(is_native(&resource).then_some((resource, amount)));
        usage.push((format!("requests.{resource}").into(), amount));
    }
    let limits = limits.iter().filter(|(resource, _)| is_limitable(resource));
    usage.into_iter().chain(limits.map(|(resource, amount)| (format!("limits.{resource}").into(), amount))).collect()
}

/// A pod whose node never confirmed its deletion stops counting after its grace period.
pub fn is_finished(pod: &Pod, now: Time) -> bool {
    let deletion = pod.metadata.deletion_timestamp.zip(pod.metadata.deletion_grace_period_seconds);
    pod.has_ended() || deletion.is_some_and(|(since, grace)| now > since.plus_seconds(grace))
}

pub fn of_finished() -> Amounts {
    [("count/pods".into(), Amount::ONE)].into_iter().collect()
}
