//! What a pod counts for, under the keys that quotas use.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::kinds::Calculator;
use super::machines::Machines;
use crate::model::pod::{ContainerStatus, Pod, Shape};
use crate::model::quantity::{Amount, Amounts};
use crate::model::requests::{self, Side};
use crate::model::{List, Shared, Text, Time};
use crate::plan::Cluster;

pub const MACHINE_KEYS: [&str; 3] = ["instances/vmi", "cpu/vmi", "memory/vmi"];

fn is_limitable(resource: &str) -> bool {
    matches!(resource, "cpu" | "memory" | "ephemeral-storage")
}

fn is_native(resource: &str) -> bool {
    is_limitable(resource) || resource.starts_with("hugepages-")
}

fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/")
}

/// Whether a quota's key is about pods. Others, such as `services`, are not this pass's business.
pub fn is_pod_key(key: &str) -> bool {
    matches!(key, "pods" | "count/pods")
        || MACHINE_KEYS.contains(&key)
        || is_native(key)
        || key.strip_prefix("requests.").is_some_and(|resource| is_native(resource) || is_extended(resource))
        || key.strip_prefix("limits.").is_some_and(is_limitable)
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

/// All that ordinary usage depends on, so that replicas share one calculation.
type Likeness = (Shared<Shape>, [List<ContainerStatus>; 2], Option<Text>);

pub struct Meter {
    now: Time,
    machines: Machines,
    ordinary: HashMap<Likeness, Rc<Amounts>>,
}

impl Meter {
    pub fn new(cluster: Cluster<'_>, calculator: Calculator, now: Time) -> Self {
        Self { now, machines: Machines::new(cluster, calculator), ordinary: HashMap::new() }
    }

    pub fn usage(&mut self, pod: &Pod) -> Result<Rc<Amounts>> {
        if let Some(usage) = self.machines.usage(pod, self.now)? {
            return Ok(usage.into());
        }
        if is_finished(pod, self.now) {
            return Ok(of_finished().into());
        }
        let statuses = [pod.status.container_statuses.clone(), pod.status.init_container_statuses.clone()];
        let likeness =
            (pod.spec.shape.clone(), statuses, pod.condition("PodResizePending").map(|pending| pending.reason));
        if let Some(known) = self.ordinary.get(&likeness) {
            return Ok(known.clone());
        }
        let usage = keyed(&requests::of_pod(pod, Side::Requests)?, &requests::of_pod(pod, Side::Limits)?);
        Ok(self.ordinary.entry(likeness).or_insert(usage.into()).clone())
    }
}
