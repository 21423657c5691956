//! A cluster laid out for judging: nodes and pods by small numbers, with each node's sums and with indexes by label.
//!
//! Every change is journaled, so that a rehearsal is undone without a copy of the cluster. A pod that leaves is only
//! marked, which takes constant time.

mod crowds;
mod domains;
mod images;
pub mod lookup;
mod memo;
mod node_set;
mod site;
pub mod storage;
mod terms;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

pub use self::crowds::Crowds;
pub use self::domains::Domains;
use self::images::Images;
use self::lookup::{Selectors, anchors_among};
use self::memo::Memo;
pub use self::node_set::NodeSet;
pub use self::site::{Offer, Site};
use self::storage::{ClaimKey, Storage};
pub use self::terms::Role;
use self::terms::Terms;
use super::subject::{Needs, Subject};
use crate::model::affinity::PodTerm;
use crate::model::node::{NAMESPACE, NODE, automatic_labels};
use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::storage::{Claim, Volume};
use crate::model::workload::{SERVICE, Selecting, Workload};
use crate::model::{Labels, Text};
use crate::plan::Cluster;

/// Nodes are numbered in the order of their names.
pub type NodeId = usize;
pub type PodId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Live,
    /// It holds its requests, ports and affinity, but is no peer for spreading.
    Terminating,
    /// Terminating, and gone after [`Index::let_leaving_go`].
    Leaving,
    Gone,
}

/// A pod that counts on a node.
pub struct Resident {
    pub pod: Arc<Pod>,
    pub needs: Rc<Needs>,
    pub id: PodId,
    node: u32,
    pub presence: Presence,
}

impl Resident {
    pub fn node(&self) -> NodeId {
        self.node as NodeId
    }
}

/// What undoes one change.
enum Undo {
    Arrival,
    Departure,
    Presence(PodId, Presence),
    Offer(NodeId, Box<Offer>),
    Nominees(NodeId, Vec<Subject>),
    Claim(ClaimKey, Option<Arc<Claim>>),
    Volume(Arc<Volume>),
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Index<'a> {
    /// For the kinds that no rehearsal changes.
    pub cluster: Cluster<'a>,
    pub sites: Vec<Site>,
    pub names: Arc<[Text]>,
    pub images: Images,
    pub memo: Memo,
    pub services: Selectors<Selecting>,
    pub storage: Storage<'a>,
    /// One that a Deployment would create for pods that are rehearsed.
    pub new_replica_set: Option<Arc<Workload>>,
    numbers: HashMap<Text, NodeId>,
    residents: Vec<Resident>,
    /// Whether the pods that are leaving count as gone.
    have_left: bool,
    crowds: Crowds,
    terms: Terms,
    domains: RefCell<HashMap<Text, Rc<Domains>>>,
    namespaces: RefCell<HashMap<Text, Labels>>,
    journal: Vec<Undo>,
}

impl<'a> Index<'a> {
    /// Of `pods`, which must be unfinished, those on known nodes count.
    pub fn new(cluster: Cluster<'a>, pods: impl Iterator<Item = Subject>) -> Self {
        let sites: Vec<Site> = cluster.all(&NODE).map(Site::new).collect();
        let services = cluster.all(&SERVICE).filter(|service| !service.spec.selector.is_empty());
        let mut index = Self {
            cluster,
            names: sites.iter().map(|site| site.name).collect(),
            numbers: sites.iter().enumerate().map(|(node, site)| (site.name, node)).collect(),
            images: Images::new(&sites),
            memo: Memo::new(sites.len()),
            services: Selectors::new(services, |service| anchors_among(&service.spec.selector).collect()),
            storage: Storage::new(cluster),
            sites,
            new_replica_set: None,
            // With room for those that arrive, since growing it would leave a copy's worth of memory behind.
            residents: Vec::with_capacity(2 * pods.size_hint().1.unwrap_or(0)),
            have_left: false,
            crowds: Crowds::default(),
            terms: Terms::default(),
            domains: RefCell::default(),
            namespaces: RefCell::default(),
            journal: Vec::new(),
        };
        for subject in pods {
            if let Some(node) = index.node_named(subject.pod.spec.node_name) {
                index.settle(subject, node);
            }
        }
        index
    }

    pub fn nodes(&self) -> std::ops::Range<NodeId> {
        0..self.sites.len()
    }

    pub fn node_named(&self, name: Text) -> Option<NodeId> {
        self.numbers.get(&name).copied()
    }

    pub fn resident(&self, id: PodId) -> &Resident {
        &self.residents[id as usize]
    }

    fn present<'s>(&'s self, ids: &'s [PodId]) -> impl Iterator<Item = &'s Resident> {
        ids.iter().map(|id| self.resident(*id)).filter(|resident| self.counts(resident.presence))
    }

    fn counts(&self, presence: Presence) -> bool {
        match presence {
            Presence::Live | Presence::Terminating => true,
            Presence::Leaving => !self.have_left,
            Presence::Gone => false,
        }
    }

    pub fn residents_of(&self, node: NodeId) -> impl Iterator<Item = &Resident> {
        self.present(&self.sites[node].residents)
    }

    /// `None` if the pod counts on no node.
    pub fn id_of(&self, pod: &Pod) -> Option<PodId> {
        let mut neighbours = self.residents_of(self.node_named(pod.spec.node_name)?);
        neighbours.find(|resident| resident.pod.is(pod)).map(|resident| resident.id)
    }

    /// The pods that match, in one namespace or in all.
    pub fn matching(
        &self,
        selector: &LabelSelector,
        namespace: Option<Text>,
    ) -> impl Iterator<Item = &Resident> + use<'_, 'a> {
        self.crowds.matching(selector, namespace).into_iter().flat_map(|members| self.present(members))
    }

    /// Each affinity term of a counted pod that selects this one, with its holder.
    pub fn terms_selecting<'s>(&'s self, pod: &'s Pod) -> impl Iterator<Item = (&'s PodTerm, Role, &'s Resident)> {
        let held = self.terms.selecting(&pod.metadata, |held| self.selects(&held.term, held.namespace, pod));
        held.into_iter().flat_map(|held| self.present(&held.holders).map(|holder| (&held.term, held.role, holder)))
    }

    /// Whether the term of a pod in `home` selects another.
    pub fn selects(&self, term: &PodTerm, home: Text, pod: &Pod) -> bool {
        let namespace = pod.metadata.namespace;
        let is_reached = || match &term.namespace_selector {
            None if term.namespaces.is_empty() => namespace == home,
            None => term.namespaces.contains(&namespace),
            Some(selector) => term.namespaces.contains(&namespace) || selector.matches(&self.labels_of(namespace)),
        };
        term.label_selector.as_ref().is_some_and(|selector| selector.matches(&pod.metadata.labels)) && is_reached()
    }

    fn labels_of(&self, namespace: Text) -> Labels {
        let look_up =
            || self.cluster.get(&NAMESPACE, "", &namespace).map_or(automatic_labels(namespace), |found| found.labels());
        self.namespaces.borrow_mut().entry(namespace).or_insert_with(look_up).clone()
    }

    pub fn domains(&self, key: Text) -> Rc<Domains> {
        self.domains.borrow_mut().entry(key).or_insert_with(|| Domains::new(key, &self.sites).into()).clone()
    }

    /// The pods that use a `ReadWriteOncePod` claim.
    pub fn users_of(&self, claim: ClaimKey) -> impl Iterator<Item = &Resident> {
        self.present(self.storage.users_of(claim))
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    /// Counts a pod on a node from now on.
    pub fn assume(&mut self, subject: &Subject, node: NodeId) -> PodId {
        if let Some(nominated) = self.node_named(subject.pod.status.nominated_node_name) {
            let nominees = &mut self.sites[nominated].nominees;
            self.journal.push(Undo::Nominees(nominated, nominees.clone()));
            nominees.retain(|nominee| !nominee.is(subject));
        }
        self.journal.push(Undo::Arrival);
        self.settle(subject.clone(), node)
    }

    pub fn forget(&mut self, id: PodId) {
        self.set_presence(id, Presence::Gone);
    }

    pub fn set_presence(&mut self, id: PodId, presence: Presence) {
        self.journal.push(Undo::Presence(id, self.resident(id).presence));
        self.change_presence(id, presence);
    }

    /// Node by node, so that a plan's thousandth eviction costs no more than its first.
    pub fn let_leaving_go(&mut self) {
        if !self.have_left {
            self.journal.push(Undo::Departure);
            self.set_have_left(true);
        }
    }

    fn set_have_left(&mut self, have_left: bool) {
        self.have_left = have_left;
        for node in self.nodes() {
            if self.sites[node].leaving.pods > 0 {
                let Site { sums, leaving, .. } = self.changing(node);
                sums.add(leaving, if have_left { -1 } else { 1 });
            }
        }
    }

    pub fn edit_node(&mut self, node: NodeId, edit: impl FnOnce(&mut Offer)) {
        self.journal.push(Undo::Offer(node, self.sites[node].offer.clone().into()));
        edit(&mut self.changing(node).offer);
    }

    /// Adds or replaces it.
    pub fn put_claim(&mut self, claim: Claim) {
        let key = storage::key_of(&claim);
        self.journal.push(Undo::Claim(key, self.storage.swap_claim(key, Some(claim.into()))));
    }

    pub fn replace_volume(&mut self, volume: Volume) {
        self.journal.extend(self.storage.swap_volume(volume.into()).map(Undo::Volume));
    }

    pub fn undo_to(&mut self, mark: Mark) {
        for undo in self.journal.split_off(mark.0).into_iter().rev() {
            match undo {
                Undo::Arrival => self.unsettle_last(),
                Undo::Departure => self.set_have_left(false),
                Undo::Presence(id, presence) => self.change_presence(id, presence),
                Undo::Offer(node, offer) => self.changing(node).offer = *offer,
                Undo::Nominees(node, nominees) => self.sites[node].nominees = nominees,
                Undo::Claim(key, claim) => drop(self.storage.swap_claim(key, claim)),
                Undo::Volume(volume) => drop(self.storage.swap_volume(volume)),
            }
        }
    }

    /// The one way to a node's sums and its offer.
    fn changing(&mut self, node: NodeId) -> &mut Site {
        self.memo.forget(node);
        &mut self.sites[node]
    }

    fn settle(&mut self, Subject { pod, needs, .. }: Subject, node: NodeId) -> PodId {
        let id = self.residents.len() as PodId;
        self.crowds.push(&pod, id);
        self.terms.push(&pod, id);
        self.storage.push_user(&pod, id);
        self.sites[node].residents.push(id);
        self.changing(node).sums.count(&pod, &needs, 1);
        let presence = if pod.metadata.is_deleting() { Presence::Terminating } else { Presence::Live };
        self.residents.push(Resident { pod, needs, id, node: node as u32, presence });
        id
    }

    fn unsettle_last(&mut self) {
        let Some(last) = self.residents.pop() else { return };
        self.crowds.pop(&last.pod);
        self.terms.pop(&last.pod);
        self.storage.pop_user(&last.pod, last.id);
        self.sites[last.node()].residents.pop();
        self.changing(last.node()).sums.count(&last.pod, &last.needs, -1);
    }

    fn change_presence(&mut self, id: PodId, presence: Presence) {
        let resident = &mut self.residents[id as usize];
        let before = std::mem::replace(&mut resident.presence, presence);
        let (node, pod, needs) = (resident.node(), resident.pod.clone(), resident.needs.clone());
        let counted = i32::from(self.counts(presence)) - i32::from(self.counts(before));
        let leaving = i32::from(presence == Presence::Leaving) - i32::from(before == Presence::Leaving);
        let site = self.changing(node);
        site.sums.count(&pod, &needs, counted);
        site.leaving.count(&pod, &needs, leaving);
    }
}
