//! Counts a Deployment's stuck pods in one member, and judges what that member gives up.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::binding::{Binding, Short};
use crate::model::pod::{POD, Pod};
use crate::model::pod_status::PodCondition;
use crate::model::workload::{DEPLOYMENT, REPLICA_SET, Workload};
use crate::model::{Meta, Object, Text, Time, Typed};
use crate::plan::{Cluster, reasons};

const RETAIN_REPLICAS: &str = "resourcetemplate.karmada.io/retain-replicas";

reasons! {
    /// A short member's reason, in the order in which they are tried.
    pub enum State {
        DispatchSuspended: Wait,
        MemberUnavailable: Wait,
        WorkloadMissing: Wait,
        ReplicasRetained: Skip,
        NoneUnschedulable: Skip,
        MemberBehind: Wait,
        AlreadyTaken: Wait,
        UnschedulableReplicas: Act,
    }
}

#[derive(Serialize)]
pub struct Figures {
    pub name: Text,
    pub state: State,
    pub spec: i64,
    pub ready: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stuck: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<i64>,
    pub unschedulable: i64,
    pub target: i64,
    /// The live pods that the scheduler cannot place, stuck or not yet.
    #[serde(skip)]
    pub unplaced: Box<[(Arc<Pod>, bool)]>,
}

impl Figures {
    pub fn uncounted(short: Short, state: State) -> Self {
        let Short { name, spec, ready, .. } = short;
        Self {
            name,
            state,
            spec,
            ready,
            stuck: None,
            held: None,
            unschedulable: 0,
            target: spec,
            unplaced: Box::default(),
        }
    }
}

/// Objects by their namespace and their controller's UID.
type ByController<T> = HashMap<(Text, &'static str), Vec<Arc<T>>>;

pub struct Member<'a> {
    cluster: Cluster<'a>,
    replica_sets: ByController<Workload>,
    pods: ByController<Pod>,
}

impl<'a> Member<'a> {
    pub fn new(cluster: Cluster<'a>) -> Self {
        Self { cluster, replica_sets: by_controller(cluster, &REPLICA_SET), pods: by_controller(cluster, &POD) }
    }

    pub fn judge(&self, binding: &Binding, short: Short, threshold: Duration, now: Time) -> Figures {
        let Some(deployment) =
            self.cluster.get(&DEPLOYMENT, &binding.workload_namespace(), &binding.spec.resource.name)
        else {
            return Figures::uncounted(short, State::WorkloadMissing);
        };
        let live = self.live_pods(&deployment);
        let is_stuck =
            |condition: &PodCondition| condition.last_transition_time.is_none_or(|since| since.plus(threshold) < now);
        let unplaced: Box<[(Arc<Pod>, bool)]> =
            live.iter().filter_map(|pod| Some((pod.clone(), is_stuck(unschedulable(pod)?)))).collect();
        let stuck = unplaced.iter().filter(|(_, stuck)| *stuck).count() as i64;
        let held = i64::from(deployment.spec.replicas.unwrap_or(1)).max(live.len() as i64);
        // Replicas beyond the share were released before; the member has not yet caught up.
        let written_off = held - short.spec;
        let state = if deployment.metadata.labels.has(RETAIN_REPLICAS, "true") {
            State::ReplicasRetained
        } else if stuck == 0 {
            State::NoneUnschedulable
        } else if written_off < 0 {
            State::MemberBehind
        } else if stuck <= written_off {
            State::AlreadyTaken
        } else {
            State::UnschedulableReplicas
        };
        let unschedulable = if state == State::UnschedulableReplicas { stuck - written_off } else { 0 };
        let target = (short.spec - unschedulable).max(short.ready);
        Figures {
            stuck: Some(stuck),
            held: Some(held),
            unschedulable,
            target,
            unplaced,
            ..Figures::uncounted(short, state)
        }
    }

    fn live_pods(&self, deployment: &Workload) -> Vec<Arc<Pod>> {
        let current = controlled_by(&self.replica_sets, &deployment.metadata)
            .filter(|set| {
                deployment.selects(&set.metadata.labels) && set.spec.template.digest == deployment.spec.template.digest
            })
            .min_by(|a, b| a.metadata.age_order().cmp(&b.metadata.age_order()));
        let pods = current.into_iter().flat_map(|set| controlled_by(&self.pods, &set.metadata));
        pods.filter(|pod| pod.is_live() && deployment.selects(&pod.metadata.labels)).cloned().collect()
    }
}

/// The condition by which the scheduler says that it cannot place this pod.
pub fn unschedulable(pod: &Pod) -> Option<&PodCondition> {
    pod.condition("PodScheduled").filter(|condition| condition.status == "False" && condition.reason == "Unschedulable")
}

fn by_controller<T: Object>(cluster: Cluster<'_>, kind: &'static Typed<T>) -> ByController<T> {
    let mut index = ByController::new();
    for object in cluster.all(kind) {
        if let Some(uid) = object.meta().controller().map(|owner| owner.uid) {
            index.entry((object.meta().namespace, uid.as_str())).or_default().push(object);
        }
    }
    index
}

fn controlled_by<'a, T: Object>(
    index: &'a HashMap<(Text, &'a str), Vec<Arc<T>>>,
    owner: &'a Meta,
) -> impl Iterator<Item = &'a Arc<T>> {
    let candidates = index.get(&(owner.namespace, &*owner.uid)).into_iter().flatten();
    candidates.filter(|object| object.meta().controller().is_some_and(|controller| controller.refers_to(owner)))
}
