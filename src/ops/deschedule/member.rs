//! Counts a Deployment's stuck pods in each member.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use super::binding::{Binding, Standing};
use super::state::{Count, Figures, State};
use crate::model::condition::Remark;
use crate::model::pod::{POD, Pod};
use crate::model::pod_status::PodCondition;
use crate::model::words::some_of;
use crate::model::workload::{DEPLOYMENT, REPLICA_SET, Workload};
use crate::model::{Meta, Object, Text, Time, Typed, Uid};
use crate::plan::{Cluster, Snapshot};

const RETAIN_REPLICAS: &str = "resourcetemplate.karmada.io/retain-replicas";

pub struct Members<'a> {
    snapshot: &'a Snapshot,
    unavailable: BTreeMap<Text, &'a str>,
    indexed: HashMap<Text, Member<'a>>,
    threshold: Duration,
    now: Time,
    /// By member: the first reason why its estimator had no count, and the bindings that got none.
    declined: BTreeMap<Text, (String, Vec<String>)>,
}

impl<'a> Members<'a> {
    pub fn new(snapshot: &'a Snapshot, threshold: Duration, now: Time) -> Self {
        Self {
            snapshot,
            unavailable: snapshot.unavailable(),
            indexed: HashMap::new(),
            threshold,
            now,
            declined: BTreeMap::new(),
        }
    }

    /// The figures of each of its short members.
    pub fn judge(&mut self, binding: &Binding) -> Vec<Figures> {
        let members = Vec::from_iter(binding.members());
        let judge = |short: &Standing| match self.count(binding, short) {
            Ok(count) => Figures::counted(short, count, &members),
            Err(state) => Figures::uncounted(short, state),
        };
        let mut figures: Vec<Figures> = members.iter().filter(|member| member.is_short()).map(judge).collect();
        figures.shrink_to_fit();
        figures
    }

    /// The counts that estimators declined, in words.
    pub fn misses(&self) -> impl Iterator<Item = String> {
        self.declined.iter().map(|(member, (why, bindings))| {
            format!("member {member} is unavailable for {}: {why}", some_of(bindings, 3))
        })
    }

    fn count(&mut self, binding: &Binding, short: &Standing) -> Result<Count, State> {
        if !binding.dispatches_to(short.name) {
            return Err(State::DispatchSuspended);
        }
        if short.name.is_empty() || self.unavailable.contains_key(&short.name) {
            return Err(State::MemberUnavailable);
        }
        if self.snapshot.estimators.counts_stuck_in(short.name) {
            return self.estimate(binding, short);
        }
        let member = self.indexed.entry(short.name).or_insert_with(|| Member::new(self.snapshot.member(short.name)));
        member.count(binding, self.threshold, self.now).ok_or(State::WorkloadMissing)
    }

    /// The Deployment is unseen, so what it holds follows from what the member reports.
    fn estimate(&mut self, binding: &Binding, short: &Standing) -> Result<Count, State> {
        match binding.stuck_estimation(self.threshold).answer(self.snapshot, short.name) {
            Ok(stuck) => {
                Ok(Count { stuck, held: short.updated.max(short.replicas.min(short.spec)), ..Count::default() })
            }
            Err(why) => {
                self.declined.entry(short.name).or_insert((why, Vec::new())).1.push(binding.metadata.path());
                Err(State::MemberUnavailable)
            }
        }
    }
}

/// Objects by their namespace and their controller's UID.
type ByController<T> = HashMap<(Text, Uid), Vec<Arc<T>>>;

struct Member<'a> {
    cluster: Cluster<'a>,
    replica_sets: ByController<Workload>,
    pods: ByController<Pod>,
}

impl<'a> Member<'a> {
    fn new(cluster: Cluster<'a>) -> Self {
        Self { cluster, replica_sets: by_controller(cluster, &REPLICA_SET), pods: by_controller(cluster, &POD) }
    }

    /// `None` if it lacks the Deployment.
    fn count(&self, binding: &Binding, threshold: Duration, now: Time) -> Option<Count> {
        let deployment = self.cluster.get(&DEPLOYMENT, &binding.workload_namespace(), &binding.spec.resource.name)?;
        let live = self.live_pods(&deployment);
        let is_stuck =
            |condition: PodCondition| condition.last_transition_time.is_none_or(|since| since.plus(threshold) < now);
        let pending: Box<[(Arc<Pod>, bool)]> =
            live.iter().filter_map(|pod| Some((pod.clone(), is_stuck(unschedulable(pod)?)))).collect();
        Some(Count {
            stuck: pending.iter().filter(|(_, stuck)| *stuck).count() as i64,
            held: i64::from(deployment.spec.replicas.unwrap_or(1)).max(live.len() as i64),
            retains_replicas: deployment.metadata.labels.has(RETAIN_REPLICAS, "true"),
            refusal: deployment.replica_failure().map(Remark::words),
            pending,
        })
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
pub fn unschedulable(pod: &Pod) -> Option<PodCondition> {
    pod.condition("PodScheduled").filter(|condition| condition.status == "False" && condition.reason == "Unschedulable")
}

fn by_controller<T: Object>(cluster: Cluster<'_>, kind: &'static Typed<T>) -> ByController<T> {
    let mut index = ByController::new();
    for object in cluster.all(kind) {
        if let Some(uid) = object.meta().controller().map(|owner| owner.uid.clone()) {
            index.entry((object.meta().namespace, uid)).or_default().push(object);
        }
    }
    index
}

fn controlled_by<'a, T: Object>(index: &'a ByController<T>, owner: &'a Meta) -> impl Iterator<Item = &'a Arc<T>> {
    let candidates = index.get(&(owner.namespace, owner.uid.clone())).into_iter().flatten();
    candidates.filter(|object| object.meta().controller().is_some_and(|controller| controller.refers_to(owner)))
}
