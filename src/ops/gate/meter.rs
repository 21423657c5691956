//! Measures any pod, as a virtual machine's launcher or as an ordinary one.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;

use super::kinds::Calculator;
use super::machines::Machines;
use super::usage::{as_stored, is_finished, keyed, of_finished};
use crate::model::pod::{Pod, Shape};
use crate::model::pod_status::ContainerStatus;
use crate::model::quantity::{Amounts, Quantities, Resources};
use crate::model::requests::{self, Side};
use crate::model::{List, Shared, Text, Time};
use crate::plan::Cluster;

/// All that ordinary usage depends on, so that replicas share one calculation.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    shape: Shared<Shape>,
    statuses: [List<ContainerStatus>; 2],
    at_pod_level: (Option<Resources>, Quantities),
    is_resize_infeasible: bool,
}

impl Likeness {
    fn of(pod: &Pod) -> Self {
        Self {
            shape: pod.spec.shape.clone(),
            statuses: [pod.status.container_statuses.clone(), pod.status.init_container_statuses.clone()],
            at_pod_level: (pod.status.resources.clone(), pod.status.allocated_resources.clone()),
            is_resize_infeasible: requests::is_resize_infeasible(pod),
        }
    }
}

pub struct Meter {
    now: Time,
    machines: Machines,
    ordinary: HashMap<Likeness, Arc<Amounts>>,
}

impl Meter {
    pub fn new(cluster: Cluster<'_>, calculator: Calculator, now: Time) -> Self {
        Self { now, machines: Machines::new(cluster, calculator), ordinary: HashMap::new() }
    }

    /// Those under which some ordinary pod that was measured counts.
    pub fn keys(&self) -> BTreeSet<Text> {
        self.ordinary.values().flat_map(|usage| usage.iter().map(|(key, _)| key)).collect()
    }

    pub fn usage(&mut self, pod: &Pod) -> Result<Arc<Amounts>> {
        if let Some(usage) = self.machines.usage(pod, self.now)? {
            return Ok(usage.into());
        }
        if is_finished(pod, self.now) {
            return Ok(of_finished().into());
        }
        let likeness = Likeness::of(pod);
        if let Some(known) = self.ordinary.get(&likeness) {
            return Ok(known.clone());
        }
        let stored = as_stored(pod);
        let usage = keyed(&requests::of_pod(&stored, Side::Requests)?, &requests::of_pod(&stored, Side::Limits)?);
        Ok(self.ordinary.entry(likeness).or_insert(usage.into()).clone())
    }
}
