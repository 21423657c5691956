//! What a pod requests and is limited to, as the scheduler and quotas add it up.

use anyhow::{Context, Result};

use super::Text;
use super::pod::{Container, Pod};
use super::quantity::{Amount, Amounts, Quantities, Resources};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Requests,
    Limits,
}

impl Side {
    fn of(self, resources: &Resources) -> &Quantities {
        match self {
            Self::Requests => &resources.requests,
            Self::Limits => &resources.limits,
        }
    }
}

/// The whole pod's requests or limits: containers, sidecars, resizes, pod-level values, overhead.
pub fn of_pod(pod: &Pod, side: Side) -> Result<Amounts> {
    let add_up = || -> Result<Amounts> {
        let mut total = of_containers(pod, side, |_, amounts| amounts)?;
        let specified = at_pod_level(pod, side)?;
        let held = match &pod.status.resources {
            Some(actual) if pod.spec.resources.is_some() => {
                most_of(pod, || Ok(specified.clone()), actual, &pod.status.allocated_resources, side)?
            }
            _ => specified.clone(),
        };
        for (name, _) in specified.iter() {
            *total.entry(name) = held.get(name);
        }
        for (name, amount) in Amounts::parse(&pod.spec.overhead)?.iter() {
            // No limit means unlimited, which overhead must not turn into a small limit.
            if side == Side::Requests || total.get(name) != Amount::ZERO {
                *total.entry(name) += amount;
            }
        }
        Ok(total)
    };
    add_up().with_context(|| format!("pod {}", pod.metadata.path()))
}

/// One container's requests or limits, without the pod's own values and overhead.
pub fn of_container(pod: &Pod, side: Side, name: &str) -> Result<Amounts> {
    of_containers(pod, side, |container, amounts| if container.name == name { amounts } else { Amounts::default() })
        .with_context(|| format!("pod {}", pod.metadata.path()))
}

/// Those of `spec.resources` that replace the containers' total.
pub fn at_pod_level(pod: &Pod, side: Side) -> Result<Amounts> {
    let Some(resources) = &pod.spec.resources else { return Ok(Amounts::default()) };
    let is_pod_level = |name: Text| name == "cpu" || name == "memory" || name.starts_with("hugepages-");
    Ok(Amounts::parse(side.of(resources))?.iter().filter(|(name, _)| is_pod_level(*name)).collect())
}

/// The most that the containers need at once, after `adjust` has seen each one's amounts.
pub fn of_containers(pod: &Pod, side: Side, adjust: impl Fn(&Container, Amounts) -> Amounts) -> Result<Amounts> {
    let (mut running, mut starting) = (Amounts::default(), Amounts::default());
    for init in pod.spec.init_containers.iter() {
        if init.is_sidecar() {
            running.add(&adjust(init, resized(pod, init, side)?));
        } else {
            let mut step = adjust(init, Amounts::parse(side.of(&init.resources))?);
            step.add(&running);
            starting.raise(&step);
        }
    }
    for container in pod.spec.containers.iter() {
        running.add(&adjust(container, resized(pod, container, side)?));
    }
    running.raise(&starting);
    Ok(running)
}

fn resized(pod: &Pod, container: &Container, side: Side) -> Result<Amounts> {
    let specified = || Amounts::parse(side.of(&container.resources));
    let mut statuses = pod.status.container_statuses.iter().chain(pod.status.init_container_statuses.iter());
    let status = statuses.find(|status| status.name == container.name);
    match status.and_then(|status| Some((status.resources.as_ref()?, &status.allocated_resources))) {
        Some((actual, allocated)) => most_of(pod, specified, actual, allocated, side),
        None => specified(),
    }
}

/// During a resize a container, or a whole pod, holds the most of what it asks for and what it has.
fn most_of(
    pod: &Pod,
    specified: impl FnOnce() -> Result<Amounts>,
    actual: &Resources,
    allocated: &Quantities,
    side: Side,
) -> Result<Amounts> {
    let mut most = Amounts::parse(side.of(actual))?;
    if side == Side::Requests {
        most.raise(&Amounts::parse(allocated)?);
    }
    if !is_resize_infeasible(pod) {
        most.raise(&specified()?);
    }
    Ok(most)
}

pub fn is_resize_infeasible(pod: &Pod) -> bool {
    pod.condition("PodResizePending").is_some_and(|pending| pending.reason == "Infeasible")
}
