//! AAQ's lock on a namespace. Listing pods in it before releasing them tells every other actor
//! that they may start at any moment, even if this pass dies.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::json;

use super::kinds::{LOCK, Lock};
use crate::model::pod::Pod;
use crate::model::{Handle, Meta, Name, Text};
use crate::plan::{Action, Cluster, Decision, Group, Step, reasons};

const NAME: &str = "aaqjqc";
const NAMESPACE_LOCK: &str = "application-aware-resource-quota-lock";
const CLUSTER_LOCK: &str = "application-aware-cluster-resource-quota-lock";

reasons! {
    enum LockReason {
        Unlocked: Act,
        PromiseTakenBack: Act,
    }
}

#[derive(Default)]
struct State {
    read: Option<Arc<Lock>>,
    /// The pods that a held lock names.
    named: BTreeSet<String>,
    is_held: bool,
    /// Promised pods that stay gated and stay promised.
    kept: BTreeSet<String>,
    /// Whether it lists pods that it must no longer promise.
    has_void_promises: bool,
    releases: Vec<Name>,
    /// The position in the plan of the first release.
    first_release: Option<usize>,
}

pub struct Locks {
    by_namespace: BTreeMap<Text, State>,
    /// The values that a take sets.
    ours: &'static [&'static str],
}

impl Locks {
    pub fn new(cluster: Cluster<'_>, cluster_quotas: bool) -> Self {
        let state = |lock: Arc<Lock>| {
            let is_held = lock.status.controller_lock.values().any(|held| *held);
            let named = if is_held { lock.status.pods_in_job_queue.iter().cloned().collect() } else { BTreeSet::new() };
            (lock.metadata.namespace, State { read: Some(lock), named, is_held, ..State::default() })
        };
        let by_namespace = cluster.all(&LOCK).filter(|lock| lock.metadata.name == NAME).map(state).collect();
        Self { by_namespace, ours: if cluster_quotas { &[NAMESPACE_LOCK, CLUSTER_LOCK] } else { &[NAMESPACE_LOCK] } }
    }

    pub fn names(&self, pod: &Pod) -> bool {
        self.by_namespace
            .get(&pod.metadata.namespace)
            .is_some_and(|state| state.named.contains(pod.metadata.name.as_str()))
    }

    pub fn as_read(&self, namespace: Text) -> Option<Handle> {
        self.by_namespace.get(&namespace)?.read.as_ref().map(|lock| LOCK.handle(lock))
    }

    fn state(&mut self, pod: &Pod) -> &mut State {
        self.by_namespace.entry(pod.metadata.namespace).or_default()
    }

    pub fn keep_promise(&mut self, pod: &Pod) {
        self.state(pod).kept.insert(pod.metadata.name.to_string());
    }

    pub fn drop_promise(&mut self, pod: &Pod) {
        self.state(pod).kept.remove(pod.metadata.name.as_str());
    }

    /// For a pod that this pass may not release.
    pub fn take_back(&mut self, pod: &Meta) {
        if let Some(state) = self.by_namespace.get_mut(&pod.namespace) {
            state.has_void_promises |= state.named.remove(pod.name.as_str());
        }
    }

    pub fn release(&mut self, pod: &Pod, decision: usize) {
        self.drop_promise(pod);
        let state = self.state(pod);
        state.releases.push(pod.metadata.name);
        state.first_release.get_or_insert(decision);
    }

    /// Puts each namespace's take in front of its first release.
    pub fn add_takes(&self, decisions: &mut [Decision]) {
        for (namespace, state) in &self.by_namespace {
            let Some(first) = state.first_release else { continue };
            let lock = state.handle(*namespace);
            let kept = state.kept.iter().map(String::as_str);
            let queue: Vec<&str> = state.releases.iter().map(|name| name.as_str()).chain(kept).collect();
            let held: BTreeMap<&str, bool> = self.ours.iter().map(|name| (*name, true)).collect();
            let create =
                || Action::create(&lock, json!({"metadata": {"name": NAME, "namespace": namespace}, "spec": {}}));
            let take = Action::patch_status(&lock, json!({"podsInJobQueue": queue, "controllerLock": held}));
            let actions = state.read.is_none().then(create).into_iter().chain([take]);
            decisions[first].actions.splice(0..0, actions.map(|action| action.prerequisite().bookkeeping()));
        }
    }

    /// The decisions on these namespaces' locks. Unless `may_clear`, a controller is there to do that.
    pub fn decisions(&self, in_play: impl Fn(Text) -> bool, may_clear: bool) -> Vec<Decision> {
        let mut decisions = Vec::new();
        for (namespace, state) in self.by_namespace.iter().filter(|(namespace, _)| in_play(**namespace)) {
            let (lock, is_taken) = (state.handle(*namespace), state.first_release.is_some());
            let clear =
                (may_clear && (state.is_held || is_taken) && state.kept.is_empty()).then(|| self.clear(state, &lock));
            let decision = if state.has_void_promises && !is_taken {
                // At once, and whatever becomes of the statuses.
                let list = Some(&state.kept).filter(|kept| !kept.is_empty());
                let shorten = Action::patch_status(&lock, json!({"podsInJobQueue": list})).prerequisite().bookkeeping();
                let why = "the first release was rejected, and a controller would release promised pods unchecked";
                Decision::new(lock, LockReason::PromiseTakenBack, why)
                    .with_actions([shorten].into_iter().chain(clear).collect())
            } else if let Some(clear) = clear {
                let why = if state.is_held {
                    "the lock was held, and no pod stays promised"
                } else {
                    "the lock is cleared after the releases"
                };
                Decision::new(lock, LockReason::Unlocked, why).with_actions(vec![clear])
            } else {
                continue;
            };
            decisions.push(decision.in_groups([Group::whole(*namespace)]));
        }
        decisions
    }

    fn clear(&self, state: &State, lock: &Handle) -> Action {
        let read = state.read.iter().flat_map(|lock| lock.status.controller_lock.keys().map(Text::as_str));
        let taken = if state.first_release.is_some() { self.ours } else { &[] };
        let free: BTreeMap<&str, bool> = read.chain(taken.iter().copied()).map(|name| (name, false)).collect();
        Action::patch_status(lock, json!({"podsInJobQueue": null, "controllerLock": free}))
            .at(Step::Finish)
            .bookkeeping()
    }
}

impl State {
    fn handle(&self, namespace: Text) -> Handle {
        self.read.as_ref().map_or_else(|| LOCK.named(namespace, NAME, ""), |lock| LOCK.handle(lock))
    }
}
