//! The status that the disruption controller would give a budget that comes from a manifest.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::Coverage;
use super::workloads::{set_of, workload_of};
use crate::model::budget::{BUDGET, Budget, Spec, Status};
use crate::model::pod::{POD, Pod};
use crate::model::workload::{DAEMON_SET, DEPLOYMENT, JOB};
use crate::model::{AnyObject, Handle, Key, Text};
use crate::plan::{Cluster, Listing, Origins, Snapshot};

const GOALS: [&str; 2] = ["minAvailable", "maxUnavailable"];

/// For `--with`: a manifest's goal replaces the real one, and outdates the real status.
pub fn admit(budget: &mut Value, origins: Origins<'_>) -> Vec<String> {
    let has_goal = |patch: &&Value| GOALS.iter().any(|goal| !patch["spec"][goal].is_null());
    if let Some(manifest) = origins.patches.iter().rfind(has_goal) {
        let spec = GOALS.map(|goal| (goal, manifest["spec"][goal].clone()));
        json_patch::merge(budget, &serde_json::json!({"spec": Value::from_iter(spec)}));
        if origins.patches.iter().all(|patch| patch["status"].is_null()) {
            budget["status"] = Value::Null;
        }
    }
    Vec::new()
}

pub fn is_awaited(cluster: Cluster<'_>) -> bool {
    cluster.all(&BUDGET).any(|budget| budget.awaits_status())
}

/// Gives a status to each budget that awaits one.
pub fn complete(snapshot: &mut Snapshot) {
    if !is_awaited(snapshot.cluster()) {
        return;
    }
    let covered = covered_pods(snapshot.cluster());
    let completed = |object: &AnyObject| -> Option<AnyObject> {
        let budget = Handle { kind: &BUDGET, object: object.clone() }.downcast::<Budget>()?;
        let pods = covered.get(&BUDGET.key(&budget.metadata)).map_or(&[][..], Vec::as_slice);
        let status = budget.awaits_status().then(|| status_of(snapshot.cluster(), &budget, pods))?;
        Some(Arc::new(Budget { status: Some(status), ..Budget::clone(&budget) }))
    };
    let answers = snapshot.answers().filter_map(|(query, listing)| match listing {
        Listing::Found(kind, objects) if *kind == BUDGET.kind() => {
            let objects = objects.iter().map(|object| completed(object).unwrap_or_else(|| object.clone()));
            Some((*query, Listing::of(kind, objects)))
        }
        _ => None,
    });
    snapshot.extend(answers.collect());
}

fn covered_pods(cluster: Cluster<'_>) -> HashMap<Key, Vec<Arc<Pod>>> {
    let coverage = Coverage::among(cluster.all(&BUDGET).filter(|budget| budget.awaits_status()));
    let mut covered: HashMap<Key, Vec<Arc<Pod>>> = HashMap::new();
    for pod in cluster.all(&POD) {
        for budget in coverage.of(&pod) {
            covered.entry(BUDGET.key(&budget.metadata)).or_default().push(pod.clone());
        }
    }
    covered
}

/// Where the controller would fail, it allows no eviction.
fn status_of(cluster: Cluster<'_>, Budget { metadata, spec, .. }: &Budget, pods: &[Arc<Pod>]) -> Status {
    let healthy = pods.iter().filter(|pod| pod.is_ready() && !pod.metadata.is_deleting()).count() as i32;
    let (expected, desired) = expected_and_desired(cluster, spec, pods).unwrap_or_default();
    Status {
        observed_generation: metadata.generation,
        disruptions_allowed: if expected > 0 { (healthy - desired).max(0) } else { 0 },
        current_healthy: healthy,
        desired_healthy: desired,
        ..Status::default()
    }
}

fn expected_and_desired(cluster: Cluster<'_>, spec: &Spec, pods: &[Arc<Pod>]) -> Option<(i32, i32)> {
    if let Some(most) = &spec.max_unavailable {
        let expected = scale_of(cluster, pods)?;
        return Some((expected, (expected - most.out_of(expected)?).max(0)));
    }
    let least = spec.min_available.as_ref()?;
    let expected = if least.is_share() { scale_of(cluster, pods)? } else { pods.len() as i32 };
    Some((expected, least.out_of(expected)?))
}

/// The replicas that the pods' workloads ask for, or their live pods where they were not read.
/// `None` if a workload is of a kind that has no replicas.
fn scale_of(cluster: Cluster<'_>, pods: &[Arc<Pod>]) -> Option<i32> {
    let mut workloads: HashMap<(Text, Text), (Option<i32>, i32)> = HashMap::new();
    for pod in pods {
        let Some(owner) = pod.metadata.controller() else { continue };
        if owner.kind == DAEMON_SET.name || owner.kind == JOB.name {
            return None;
        }
        let above = workload_of(cluster, pod).filter(|(kind, _)| *kind == DEPLOYMENT.name);
        let deployment = above.and_then(|(_, name)| cluster.get(&DEPLOYMENT, &pod.metadata.namespace, &name));
        let key = above.filter(|_| deployment.is_some()).unwrap_or((owner.kind, owner.name));
        let (asked, live) = workloads.entry(key).or_default();
        *asked = deployment.or_else(|| set_of(cluster, pod)).and_then(|workload| workload.spec.replicas);
        *live += i32::from(pod.is_live());
    }
    Some(workloads.values().fold(0, |sum: i32, (asked, live)| sum.saturating_add(asked.unwrap_or(*live).max(0))))
}
