//! Builders for a small garden, and ways to read what `assign-seed` makes of it.

mod choice;
mod filters;
mod networks;
mod reports;
mod strategy;
mod subjects;
mod writes;

use serde_json::{Value, json};

use super::{AssignSeed, Rule};
use crate::plan::{Decision, Pass};
use crate::testing::*;

/// Stands in place of a filter's name for a seed that none removes.
const FITS: &str = "fits";

fn assign_seed(strategy: Rule, garden_namespace: &str, scheduler_name: &str) -> Box<dyn Pass> {
    Box::new(AssignSeed {
        strategy,
        garden_namespace: garden_namespace.into(),
        scheduler_name: scheduler_name.into(),
        lists_seeds: true,
    })
}

fn same_region() -> Box<dyn Pass> {
    assign_seed(Rule::SameRegion, "garden", "default-scheduler")
}

fn minimal_distance() -> Box<dyn Pass> {
    assign_seed(Rule::MinimalDistance, "garden", "default-scheduler")
}

fn decide(objects: &[Value]) -> Vec<Decision> {
    plan(&*minimal_distance(), objects)
}

fn seed(name: &str, rest: Value) -> Value {
    let status = json!({"lastOperation": {}, "conditions": [{"type": "GardenletReady", "status": "True"}]});
    let spec = json!({"provider": {"type": "aws", "region": "eu-west-1"}, "networks": {"pods": "10.1.0.0/16", "services": "fd00:2::/64"}});
    object("Seed", name, json!({"spec": spec, "status": status})).with(rest)
}

fn seed_in(name: &str, provider: &str, region: &str) -> Value {
    seed(name, at("spec.provider", json!({"type": provider, "region": region})))
}

fn room_for(shoots: impl Into<Value>) -> Value {
    at("status.allocatable.shoots", shoots)
}

fn tainted() -> Value {
    at("spec.taints", json!([{"key": "dedicated"}]))
}

fn hidden() -> Value {
    at("spec.settings.scheduling.visible", false)
}

fn deleting() -> Value {
    at("metadata.deletionTimestamp", NOW)
}

fn shoot(name: &str, spec: Value) -> Value {
    let usual = json!({"cloudProfileName": "aws", "region": "eu-west-1", "provider": {"type": "aws"}});
    object("Shoot", &format!("dev/{name}"), json!({"spec": usual.with(spec)}))
}

/// Shoots that already run on this seed.
fn tenants(seed: &str, number: usize) -> Vec<Value> {
    (0..number).map(|index| shoot(&format!("on-{seed}-{index}"), at("seedName", seed))).collect()
}

fn profile(seed_selector: Value) -> Value {
    object("CloudProfile", "aws", at("spec.seedSelector", seed_selector))
}

fn project(name: &str, namespace: &str) -> Value {
    object("Project", name, at("spec.namespace", namespace))
}

/// The profile `aws` with this selector, the project `dev`, and the objects.
fn garden_with(seed_selector: Value, objects: impl IntoIterator<Item = Value>) -> Vec<Value> {
    [profile(seed_selector), project("dev", "dev")].into_iter().chain(objects).collect()
}

fn garden(objects: impl IntoIterator<Item = Value>) -> Vec<Value> {
    garden_with(usual(), objects)
}

fn any_provider() -> Value {
    json!({"providerTypes": ["*"]})
}

fn invalid_selector() -> Value {
    json!({"matchExpressions": [{"key": "x", "operator": "Near"}]})
}

/// A region table for shoots in `eu-west-1`.
fn region_config(path: &str, profiles: &str, entry: &str) -> Value {
    let metadata = json!({
        "labels": {"scheduling.gardener.cloud/purpose": "region-config"},
        "annotations": {"scheduling.gardener.cloud/cloudprofiles": profiles},
    });
    object("ConfigMap", path, json!({"metadata": metadata, "data": {"eu-west-1": entry}}))
}

/// The decision on the shoot `a`.
fn judged(pass: &dyn Pass, objects: &[Value]) -> Value {
    decision_on(&plan(pass, objects), "a")
}

/// For each seed by name: the filter that removes it for the shoot `a`, or [`FITS`].
fn fates(pass: &dyn Pass, objects: &[Value]) -> Vec<String> {
    let decision = judged(pass, objects);
    let seeds = decision["facts"]["seeds"].as_array().unwrap_or_else(|| panic!("no seeds in {decision}"));
    seeds.iter().map(|seed| seed["filter"].as_str().unwrap_or(FITS).to_owned()).collect()
}

/// The same for a garden's only seed.
fn fate(seed_patch: Value, shoot: Value) -> String {
    fates(&*same_region(), &garden([seed("s", seed_patch), shoot])).concat()
}

fn removed_if(is_removed: bool, filter: &str) -> &str {
    if is_removed { filter } else { FITS }
}
