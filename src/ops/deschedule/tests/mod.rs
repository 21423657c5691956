//! Builders for `deschedule`'s tests, which see the pass only through its plan and its reads.

mod bindings;
mod counting;
mod division;
mod eligibility;
mod estimators;
mod explain;
mod members;
mod reads;
mod restraints;
mod rollouts;
mod room;
mod write;

use std::time::Duration;

use serde_json::{Value, json};

use super::Deschedule;
use crate::plan::{ActionResult, Decision, Pass, Reader, Scope};
use crate::testing::*;

const THRESHOLD: u64 = 300;
const BINDING: &str = "ResourceBinding";

fn deschedule(threshold_seconds: u64) -> Deschedule {
    Deschedule {
        threshold: Duration::from_secs(threshold_seconds),
        allow_reselect: false,
        fit: false,
        cooldown: None,
        may_use_proxy: true,
        is_explaining: false,
    }
}

fn fitting() -> Deschedule {
    Deschedule { fit: true, ..deschedule(THRESHOLD) }
}

fn resting(seconds: u64) -> Deschedule {
    Deschedule { cooldown: Some(Duration::from_secs(seconds)), ..fitting() }
}

/// The binding `shop/web-deployment` of the Deployment `shop/web`, with each member's name, share and ready count.
fn binding(members: &[(&str, i64, i64)]) -> Value {
    let shares: Value = members.iter().map(|(name, share, _)| json!({"name": name, "replicas": share})).collect();
    let reports: Value = members.iter().map(|(name, _, ready)| report(name, json!(ready))).collect();
    let resource = json!({"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "shop", "name": "web"});
    let rest = json!({"spec": {"resource": resource, "clusters": shares}, "status": {"aggregatedStatus": reports}});
    object(BINDING, "shop/web-deployment", rest).with(applied(&aggregated().to_string()))
}

/// The same for the Deployment at another path, whose name the binding shares.
fn binding_of(path: &str, members: &[(&str, i64, i64)]) -> Value {
    let (namespace, name) = path.split_once('/').unwrap();
    let place = json!({"namespace": namespace, "name": name});
    binding(members).with(json!({"metadata": place, "spec": {"resource": place}}))
}

fn report(member: &str, ready: Value) -> Value {
    json!({"clusterName": member, "status": {"readyReplicas": ready}})
}

fn aggregated() -> Value {
    json!({"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}})
}

fn weighted() -> Value {
    let weights = json!({"dynamicWeight": "AvailableReplicas"});
    aggregated()
        .with(json!({"replicaScheduling": {"replicaDivisionPreference": "Weighted", "weightPreference": weights}}))
}

fn placing(placement: Value) -> Value {
    at("spec.placement", placement)
}

fn evicting_from(member: &str) -> Value {
    at("spec.gracefulEvictionTasks", json!([{"fromCluster": member}]))
}

/// A Cluster that serves Deployments, and has room for this many pods.
fn cluster(name: &str, pods: i64) -> Value {
    let apis = json!([{"groupVersion": "apps/v1", "resources": [{"kind": "DaemonSet"}, {"kind": "Deployment"}]}]);
    object(
        "Cluster",
        name,
        json!({"status": {"apiEnablements": apis, "resourceSummary": {"allocatable": {"pods": pods}}}}),
    )
}

/// The event of a cut of `web-deployment` this many seconds ago.
fn cut_event(name: &str, seconds: i64) -> Value {
    let about = json!({"kind": BINDING, "namespace": "shop", "name": "web-deployment"});
    let rest = json!({"reason": "DescheduleBindingSucceed", "involvedObject": about, "lastTimestamp": ago(seconds)});
    object("Event", &format!("shop/{name}"), rest)
}

fn applied(placement: &str) -> Value {
    json!({"metadata": {"annotations": {"policy.karmada.io/applied-placement": placement}}})
}

fn suspending(suspension: Value) -> Value {
    json!({"spec": {"suspension": suspension}})
}

fn generations(generation: i64, observed: i64) -> Value {
    json!({"metadata": {"generation": generation}, "status": {"schedulerObservedGeneration": observed}})
}

fn scheduled(status: &str) -> Value {
    json!({"status": {"conditions": [{"type": "Scheduled", "status": status, "message": "0/2 clusters have room"}]}})
}

/// The scheduler has failed to place 2 replicas beyond a share of 5.
fn unplaced() -> Value {
    scheduled("False").with(json!({"spec": {"replicas": 7}}))
}

fn replica_failure(status: &str) -> Value {
    json!({"status": {"conditions": [{"type": "ReplicaFailure", "status": status, "message": "exceeded quota"}]}})
}

/// A member's report: its replicas, how many are updated, how many are ready, and its template's generation.
fn rollout(member: &str, [replicas, updated, ready, generation]: [i64; 4]) -> Value {
    let status = json!({"replicas": replicas, "updatedReplicas": updated, "resourceTemplateGeneration": generation});
    report(member, json!(ready)).with(json!({"status": status}))
}

fn reporting(reports: Value) -> Value {
    json!({"status": {"aggregatedStatus": reports}})
}

fn deleting() -> Value {
    json!({"metadata": {"deletionTimestamp": ago(1)}})
}

fn labelled(labels: Value) -> Value {
    json!({"metadata": {"labels": labels}})
}

fn retaining(value: &str) -> Value {
    labelled(json!({"resourcetemplate.karmada.io/retain-replicas": value}))
}

fn owned_by(name: &str) -> Value {
    json!({"metadata": {"ownerReferences": [{"name": name, "uid": format!("uid-{name}"), "controller": true}]}})
}

fn template() -> Value {
    json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"image": "web:1"}]}})
}

fn in_member(member: &str, kind: &str, name: &str, rest: Value) -> Value {
    object(kind, &format!("shop/{name}"), rest).with(labelled(json!({"app": "web"}))).with(json!({"member": member}))
}

fn replica_set(member: &str, name: &str) -> Value {
    in_member(member, "ReplicaSet", name, json!({"spec": {"template": template()}})).with(owned_by("web"))
}

fn running_pod(member: &str, name: &str) -> Value {
    in_member(member, "Pod", name, owned_by("set"))
}

fn stuck_pod(member: &str, name: &str) -> Value {
    running_pod(member, name).with(unschedulable(json!({})))
}

/// The status of a pod that has been unschedulable for an hour, with `patch` over its condition.
fn unschedulable(patch: Value) -> Value {
    let condition =
        json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "lastTransitionTime": ago(3600)});
    json!({"status": {"phase": "Pending", "conditions": [condition.with(patch)]}})
}

/// The Deployment `web` with `replicas`, its ReplicaSet `set`, and stuck pods from `web-1` on.
fn member(name: &str, replicas: i64, stuck: i64) -> Vec<Value> {
    let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"app": "web"}}, "template": template()});
    let pods = (1..=stuck).map(|index| stuck_pod(name, &format!("web-{index}")));
    [in_member(name, "Deployment", "web", json!({"spec": spec})), replica_set(name, "set")]
        .into_iter()
        .chain(pods)
        .collect()
}

/// Member `m` has a share of 5 with 2 ready and 3 stuck, so it is cut to 2 unless something is in the way.
fn short() -> Objects {
    Objects(vec![binding(&[("m", 5, 2)])]).and(member("m", 5, 3))
}

/// The same with a weighted placement, among Clusters that have these rooms. The cut releases 3 replicas.
fn among(rooms: &[(&str, i64)]) -> Objects {
    let spec = json!({"spec": {"replicas": 5, "placement": weighted()}});
    short().set(BINDING, spec).and(rooms.iter().map(|(name, room)| cluster(name, *room)))
}

/// A binding whose members each have 2 of 5 ready, and are in the state that they are named for.
fn members_in(states: &[&str]) -> Objects {
    let shares: Vec<_> = states.iter().map(|state| (*state, 5, 2)).collect();
    let suspension = suspending(json!({"dispatchingOnClusters": {"clusterNames": ["DispatchSuspended"]}}));
    let objects = states.iter().flat_map(|state| match *state {
        "DispatchSuspended" | "RolloutStalled" | "UnschedulableReplicas" => member(state, 5, 3),
        "CreateRefused" => Objects(member(state, 5, 0)).set("Deployment", replica_failure("True")).0,
        "MemberUnavailable" => vec![unavailable(state)],
        "WorkloadMissing" => vec![],
        "ReplicasRetained" => Objects(member(state, 5, 3)).set("Deployment", retaining("true")).0,
        "MemberBehind" => member(state, 4, 2),
        "NoneUnschedulable" => member(state, 5, 0),
        "AlreadyTaken" => member(state, 8, 3),
        _ => panic!("{state} is no state"),
    });
    let reports = states.iter().map(|state| match *state {
        "RolloutStalled" => rollout(state, [5, 3, 2, 2]),
        _ => report(state, json!(2)),
    });
    Objects(vec![binding(&shares).with(suspension).with(reporting(reports.collect()))]).and(objects)
}

fn decide_given(given: Given, objects: &Objects) -> Vec<Decision> {
    plan_given(&deschedule(THRESHOLD), &objects.0, given)
}

fn decide(objects: &Objects) -> Vec<Decision> {
    decide_given(Given::default(), objects)
}

/// The decision on `web-deployment`, as JSON.
fn decision(objects: &Objects) -> Value {
    decision_by(&deschedule(THRESHOLD), objects)
}

fn decision_by(pass: &Deschedule, objects: &Objects) -> Value {
    decision_on(&plan_given(pass, &objects.0, Given::default()), "web-deployment")
}

fn warnings(pass: &Deschedule, objects: &Objects) -> Vec<String> {
    try_plan(pass, &objects.0, Given::default()).unwrap().warnings
}

fn prediction(objects: &Objects) -> Value {
    decision(objects)["facts"]["prediction"].clone()
}

/// One number of each Cluster in the prediction, as `a=1 b=2`.
fn predicted(objects: &Objects, field: &str) -> String {
    let prediction = prediction(objects);
    let clusters = prediction["clusters"].as_array().unwrap_or_else(|| panic!("no division in {prediction}"));
    Vec::from_iter(clusters.iter().map(|it| format!("{}={}", text(&it["name"]), it[field]))).join(" ")
}

/// `Outcome Reason`.
fn verdict(objects: &Objects) -> String {
    let decision = decision(objects);
    ["outcome", "reason"].map(|field| decision[field].as_str().unwrap()).join(" ")
}

/// The facts about the first short member.
fn figures(objects: &Objects) -> Value {
    decision(objects)["facts"]["clusters"][0].clone()
}

/// The `spec.clusters` that the plan writes; null if it writes nothing.
fn new_shares(objects: &Objects) -> Value {
    decision(objects)["actions"][0]["patch"]["spec"]["clusters"].clone()
}

/// Each read in a member as `member resource namespace`, sorted.
fn member_reads(given: Given, objects: &Objects) -> Vec<String> {
    let (namespace, selector) = (given.namespace.map(Into::into), given.selector.parse().unwrap());
    let scope = Scope { namespace, selector, ..Scope::default() };
    let snapshot = snapshot(&deschedule(THRESHOLD), &scope, &objects.0).unwrap();
    let mut reads = Vec::new();
    for (query, _) in snapshot.answers().filter(|(query, _)| !query.member.is_empty()) {
        reads.push(format!("{} {} {}", query.member, query.kind.plural, query.namespace.unwrap_or("*".into())));
    }
    reads.sort();
    reads
}

/// Whether the pass keeps this member's object in memory when it comes across it.
fn keeps(objects: &Objects, object: &Value) -> bool {
    let (pass, scope) = (deschedule(THRESHOLD), Scope::default());
    let snapshot = snapshot(&pass, &scope, &[&objects.0, std::slice::from_ref(object)].concat()).unwrap();
    let mut of_kind =
        snapshot.by_kind().filter(|(member, kind, _)| object["member"] == **member && object["kind"] == kind.name);
    of_kind.next().unwrap().2.iter().any(|kept| *kept.meta() == from_json(object["metadata"].clone()))
}

/// Each declared permission as `verbs resource (Reach)`, sorted.
fn permissions() -> Vec<String> {
    let mut lines = Vec::new();
    for access in deschedule(THRESHOLD).access() {
        let note = if access.situational { ", situational" } else { "" };
        lines.push(format!("{} {} ({:?}{note})", access.verbs.join(","), access.role_resource(), access.reach));
    }
    lines.sort();
    lines
}
