//! Measures any pod, as a virtual machine's launcher or as an ordinary one.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::kinds::Calculator;
use super::machines::Machines;
use super::usage::{is_finished, keyed, of_finished};
use crate::model::pod::{Pod, Shape};
use crate::model::pod_status::ContainerStatus;
use crate::model::quantity::Amounts;
use crate::model::requests::{self, Side};
use crate::model::{List, Shared, Text, Time};
use crate::plan::Cluster;

/// All that ordinary usage depends on, so that replicas share one calculation.
type Likeness = (Shared<Shape>, [List<ContainerStatus>; 2], Option<Text>);

pub struct Meter {
    now: Time,
    machines: Machines,
    ordinary: HashMap<Likeness, Arc<Amounts>>,
}

impl Meter {
    pub fn new(cluster: Cluster<'_>, calculator: Calculator, now: Time) -> Self {
        Self { now, machines: Machines::new(cluster, calculator), ordinary: HashMap::new() }
    }

    pub fn usage(&mut self, pod: &Pod) -> Result<Arc<Amounts>> {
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
