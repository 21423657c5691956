//! The cluster as it will be once the pending pods have their nodes and the evicted ones their replacements.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::census::{self, Census};
use super::landing::{Helps, Landing};
use crate::model::pod::{POD, Pod};
use crate::model::storage::{CLAIM, VOLUME};
use crate::model::{Key, Text, Time, Uid};
use crate::plan::Snapshot;
use crate::scheduling::index::{Index, Mark, PodId, Presence, Resident};
use crate::scheduling::profile::Profiles;
use crate::scheduling::workloads::pinned_node;
use crate::scheduling::{Others, Ruling, Scheduler};

/// With the UID, since a StatefulSet's replacement takes the name.
type Identity = (Key, Uid);

fn identity(pod: &Pod) -> Identity {
    (POD.key(&pod.metadata), pod.metadata.uid.clone())
}

/// An eviction, and where its replacement was expected.
pub struct Move {
    pod: Arc<Pod>,
    to: Option<Text>,
    /// When the newest pod of its workload was created. A newer one is a replacement.
    newest: Option<Time>,
}

/// Why the model has no word on a replacement.
pub enum Unknown {
    OtherScheduler,
    NotModelled(String),
}

/// A point to go back to after a rehearsal.
pub struct Savepoint {
    mark: Mark,
    leaving: usize,
}

pub struct Forecast<'a> {
    scheduler: Scheduler<'a>,
    /// The pods that are making way for a replacement.
    leaving: Vec<PodId>,
    /// For the pods that are not where their spec says: where they, or their replacements, will be.
    whereabouts: HashMap<Identity, Option<Text>>,
    moves: Vec<(Arc<Pod>, Option<Text>)>,
}

impl<'a> Forecast<'a> {
    /// `earlier` are the moves of earlier rounds.
    pub fn new(snapshot: &'a Snapshot, profiles: &'a Profiles, earlier: &[&Move], census: &mut Census<'_>) -> Self {
        let mut scheduler = Scheduler::new(snapshot, profiles);
        // Released roles and snapshots lack most kinds and must keep working, so any other that is unread counts as empty.
        scheduler.unread.mind_only(&[CLAIM.kind(), VOLUME.kind()]);
        for node in scheduler.index.nodes() {
            if scheduler.index.sites[node].node.allocatable().get("pods").is_none() {
                scheduler.index.edit_node(node, |offer| offer.most_pods = i32::MAX.into());
            }
        }
        let mut forecast = Self { scheduler, leaving: Vec::new(), whereabouts: HashMap::new(), moves: Vec::new() };
        forecast.place_pending();
        forecast.repeat(earlier, census);
        for pod in snapshot.cluster().all(&POD).filter(|pod| census::is_awaited(pod)) {
            if !forecast.whereabouts.contains_key(&identity(&pod))
                && let Ok(Landing { node: Some(node), .. }) = forecast.landing_of(&pod, &|_| true)
            {
                forecast.replace(&pod, Some(node));
            }
        }
        forecast
    }

    fn place_pending(&mut self) {
        for subject in std::mem::take(&mut self.scheduler.pending) {
            let node = self.scheduler.place(&subject).node().map(|node| self.scheduler.index.names[node]);
            self.whereabouts.insert(identity(&subject.pod), node);
        }
    }

    /// A replacement that exists by now speaks for itself. The others are still expected.
    fn repeat(&mut self, earlier: &[&Move], census: &mut Census<'_>) {
        let mut paired: HashSet<Identity> = HashSet::new();
        let mut expected = earlier.to_vec();
        // First those that landed as predicted, so that the nodes left over are the ones still to be filled.
        for must_match in [true, false] {
            expected.retain(|Move { pod, to, newest }| {
                let siblings = census.workload_of(pod).map_or(&[][..], |workload| census.pods_of(workload));
                let mut new = siblings.iter().filter(|it| it.is_live() && it.metadata.creation_timestamp > *newest);
                let exists = new.any(|it| (!must_match || self.node_of(it) == *to) && paired.insert(identity(it)));
                if exists {
                    self.replace(pod, None);
                }
                !exists
            });
        }
        expected.into_iter().for_each(|Move { pod, to, .. }| self.replace(pod, *to));
        // A pod whose eviction was denied or is in doubt keeps its landing, but may never give up its room.
        let index = &mut self.scheduler.index;
        let staying = Vec::from_iter(self.leaving.extract_if(.., |id| !index.resident(*id).pod.metadata.is_deleting()));
        staying.into_iter().for_each(|id| index.set_presence(id, Presence::Terminating));
    }

    /// The nodes whose room is unknown, in words.
    pub fn flaws(&self) -> impl Iterator<Item = String> {
        self.scheduler.flaws()
    }

    pub fn index(&self) -> &Index<'a> {
        &self.scheduler.index
    }

    /// The pods that were given a replacement or evicted, each with its replacement's node, if it has one.
    pub fn moves(&self) -> &[(Arc<Pod>, Option<Text>)] {
        &self.moves
    }

    /// Where a pod, or its replacement, is live.
    pub fn node_of(&self, pod: &Pod) -> Option<Text> {
        let as_read = (pod.is_live() && pod.is_bound()).then_some(pod.spec.node_name);
        self.whereabouts.get(&identity(pod)).copied().unwrap_or(as_read)
    }

    /// Where the replacement would go if the pod were evicted next.
    pub fn landing_of(&mut self, pod: &Pod, helps: Helps<'_>) -> Result<Landing, Unknown> {
        let index = &self.scheduler.index;
        if let Some(node) = pinned_node(index.cluster, pod) {
            return Ok(Landing::by_template(index, pod, node, helps));
        }
        self.scheduler.with_replacement(pod, Others::Leave, |scheduler, replacement, ruling| match ruling {
            Ruling::Judged(judgement) => Ok(Landing::judged(scheduler, pod, replacement, &judgement, helps)),
            Ruling::OtherScheduler => Err(Unknown::OtherScheduler),
            Ruling::Gated => Err(Unknown::NotModelled("it would wait at a scheduling gate".to_owned())),
            Ruling::NotModelled(why) => Err(Unknown::NotModelled(why)),
        })
    }

    /// Whether a replacement that has this landing would have none if the pods that are leaving stayed.
    pub fn counts_on_others(&mut self, pod: &Pod, landing: &Landing) -> bool {
        landing.node.is_some()
            && landing.is_after_departures
            && !self.leaving.is_empty()
            && self.scheduler.with_replacement(pod, Others::Stay, |_, _, ruling| ruling.node().is_none())
    }

    /// A claim of the pod's that only one node can mount, and another live pod that keeps it on the pod's node.
    pub fn claim_in_use(&self, pod: &Pod) -> Option<(Text, &Pod)> {
        let (index, namespace) = (&self.scheduler.index, pod.metadata.namespace);
        let home = index.node_named(pod.spec.node_name)?;
        let is_for_one_node = |name: &Text| index.storage.claim((namespace, *name)).is_none_or(|it| !it.spans_nodes());
        pod.spec.claim_names().filter(is_for_one_node).find_map(|claim| {
            let keeps_it = |other: &&Resident| {
                other.presence == Presence::Live
                    && other.pod.metadata.namespace == namespace
                    && !other.pod.is(pod)
                    && other.pod.spec.claim_names().any(|name| name == claim)
            };
            Some((claim, &*index.residents_of(home).find(keeps_it)?.pod))
        })
    }

    /// `to` is `None` where no replacement can be foreseen.
    pub fn evict(&mut self, pod: &Arc<Pod>, to: Option<Text>, census: &mut Census<'_>) -> Move {
        self.replace(pod, to);
        Move { pod: pod.clone(), to, newest: census.newest_beside(pod) }
    }

    fn replace(&mut self, pod: &Arc<Pod>, to: Option<Text>) {
        self.shift(pod, to);
        self.whereabouts.insert(identity(pod), to);
        self.moves.push((pod.clone(), to));
    }

    pub fn savepoint(&self) -> Savepoint {
        Savepoint { mark: self.scheduler.index.mark(), leaving: self.leaving.len() }
    }

    /// Undoes every [`Self::shift`] since.
    pub fn return_to(&mut self, Savepoint { mark, leaving }: Savepoint) {
        self.scheduler.index.undo_to(mark);
        self.leaving.truncate(leaving);
    }

    /// A move, as far as later landings depend on it.
    pub fn shift(&mut self, pod: &Pod, to: Option<Text>) {
        if let Some(id) = self.scheduler.index.id_of(pod) {
            self.scheduler.index.set_presence(id, Presence::Leaving);
            self.leaving.push(id);
        }
        if let Some(node) = to.and_then(|name| self.scheduler.index.node_named(name)) {
            self.scheduler.bind(&self.scheduler.replacement(pod), node);
        }
    }
}
