//! How many more replicas karmada-scheduler takes a Cluster to have room for, by the Cluster's own status.

use anyhow::{Context, Result};

use super::cluster::{MemberCluster, Model, Summary};
use crate::model::Text;
use crate::model::estimate::ReplicaRequirements;
use crate::model::quantity::{Amount, Quantities, Quantity};

const PODS_PER_NODE: i128 = 110;

/// A resource, and a positive number of its smallest units.
type Request = (Text, i128);

/// Fails on a quantity that is none.
pub fn of(cluster: &MemberCluster, requirements: Option<&ReplicaRequirements>) -> Result<i64> {
    let summary = &cluster.status.resource_summary;
    let mut room = free(summary, "pods".into())?;
    if let Some(requirements) = requirements {
        let requests = requests_in(&requirements.resource_request).context("the binding's resourceRequest")?;
        if cluster.spec.resource_models.is_empty() || summary.allocatable_modelings.is_empty() {
            for (resource, request) in requests {
                room = room.min(free(summary, resource)? / request);
            }
        } else {
            room = room.min(by_grades(cluster, &requests)?);
        }
    }
    // Karmada counts replicas in 32 bits.
    Ok(room.min(i32::MAX.into()) as i64)
}

fn requests_in(quantities: &Quantities) -> Result<Vec<Request>> {
    let mut requests = Vec::new();
    for (resource, quantity) in quantities.iter() {
        let request = in_units(*resource, quantity.amount()?);
        requests.extend((request > 0).then_some((*resource, request)));
    }
    Ok(requests)
}

fn free(summary: &Summary, resource: Text) -> Result<i128> {
    let amount = |quantities: &Quantities| or_zero(quantities.at(resource).copied());
    Ok(in_units(resource, amount(&summary.allocatable)? - amount(&summary.allocated)? - amount(&summary.allocating)?))
}

fn by_grades(cluster: &MemberCluster, requests: &[Request]) -> Result<i128> {
    let mut room = 0;
    for nodes in cluster.status.resource_summary.allocatable_modelings.iter() {
        if let Some(model) = cluster.spec.resource_models.iter().find(|model| model.grade == nodes.grade) {
            room += i128::from(nodes.count.max(0)) * on_one_node(model, requests)?;
        }
    }
    Ok(room)
}

fn on_one_node(model: &Model, requests: &[Request]) -> Result<i128> {
    let mut room = PODS_PER_NODE;
    for (resource, request) in requests {
        let least = model.ranges.iter().find(|range| range.name == *resource).and_then(|range| range.min);
        room = room.min(in_units(*resource, or_zero(least)?) / request);
    }
    Ok(room)
}

fn or_zero(quantity: Option<Quantity>) -> Result<Amount> {
    quantity.map_or(Ok(Amount::ZERO), Quantity::amount)
}

/// Rounded up, and at least 0.
fn in_units(resource: Text, amount: Amount) -> i128 {
    if resource == "cpu" { amount.ceil_thousandths().max(0) } else { amount.ceil().max(0) }
}
