//! Eviction order: the pods that matter least go first.

use std::sync::Arc;

use crate::model::Text;
use crate::model::pod::{Container, DESCHEDULER_OPT_OUT_ANNOTATION, Pod};
use crate::model::quantity::{Amount, Quantities};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    BestEffort,
    Burstable,
    Guaranteed,
}

/// Equals stay in the order given.
pub fn for_eviction<'p>(pods: impl Iterator<Item = &'p Arc<Pod>>) -> Vec<&'p Arc<Pod>> {
    let mut pods: Vec<&Arc<Pod>> = pods.collect();
    pods.sort_by_cached_key(|pod| {
        (pod.spec.priority, class_of(pod), pod.metadata.annotations.get(DESCHEDULER_OPT_OUT_ANNOTATION).is_some())
    });
    pods
}

fn class_of(pod: &Pod) -> Class {
    match pod.status.qos_class.as_str() {
        "BestEffort" => Class::BestEffort,
        "Burstable" => Class::Burstable,
        "Guaranteed" => Class::Guaranteed,
        _ => class_by_resources(pod),
    }
}

fn class_by_resources(pod: &Pod) -> Class {
    let containers: Vec<&Container> = pod.spec.containers.iter().chain(pod.spec.init_containers.iter()).collect();
    let (mut is_anything_set, mut is_guaranteed) = (false, true);
    for resource in ["cpu", "memory"].map(Text::from) {
        let amount = |of: &Quantities| of.at(resource).and_then(|it| it.amount().ok()).filter(|it| *it > Amount::ZERO);
        let (mut requests, mut limits) = (Amount::ZERO, Amount::ZERO);
        for container in &containers {
            let limit = amount(&container.resources.limits);
            is_guaranteed &= limit.is_some();
            limits += limit.unwrap_or_default();
            requests += amount(&container.resources.requests).unwrap_or_default();
        }
        is_anything_set |= requests + limits > Amount::ZERO;
        is_guaranteed &= requests == limits;
    }
    match (is_anything_set, is_guaranteed) {
        (false, _) => Class::BestEffort,
        (true, false) => Class::Burstable,
        (true, true) => Class::Guaranteed,
    }
}
