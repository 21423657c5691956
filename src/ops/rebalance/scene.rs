//! The cluster as a plugin finds it: as it was read, but for the pods that earlier plugins evicted.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use crate::model::node::{NODE, Node};
use crate::model::pod::{Pod, Shape};
use crate::model::quantity::{Amount, Amounts};
use crate::model::requests::{self, Side};
use crate::model::selector::Selector;
use crate::model::{Labels, Meta, Owner, Shared, Text, Time, Uid};
use crate::plan::Cluster;
use crate::scheduling::Coverage;

/// A ready node.
pub struct Host {
    pub node: Arc<Node>,
    pub name: Text,
    /// Whether it matches the policy's `nodeSelector`. Plugins see only the pods of such nodes.
    pub is_judged: bool,
    /// Of any phase, by namespace and name.
    pub pods: Vec<Arc<Pod>>,
    size: OnceCell<Option<Amounts>>,
    usage: OnceCell<Option<Amounts>>,
}

impl Host {
    pub fn labels(&self) -> &Labels {
        &self.node.metadata.labels
    }

    pub fn active_pods(&self) -> impl Iterator<Item = &Arc<Pod>> {
        self.pods.iter().filter(|pod| !pod.has_ended())
    }
}

/// An owner's UID. Hand-written manifests have none, and then its namespace and name stand in.
type OwnerId = (Uid, Option<[Text; 2]>);

pub struct Scene<'a> {
    /// For the kinds other than pods and nodes.
    pub cluster: Cluster<'a>,
    /// By name.
    pub hosts: Vec<Host>,
    numbers: HashMap<Text, usize>,
    /// The pods that are on no ready node.
    others: Vec<Arc<Pod>>,
    requests: RefCell<HashMap<Shared<Shape>, Option<Rc<Amounts>>>>,
    replicas: OnceCell<HashMap<OwnerId, u64>>,
    coverage: OnceCell<Coverage>,
    /// The quantities that a rule needed and could not read, in words.
    pub flaws: RefCell<BTreeSet<String>>,
}

impl<'a> Scene<'a> {
    pub fn new(cluster: Cluster<'a>, judged: &Selector, pods: impl Iterator<Item = Arc<Pod>>) -> Self {
        let host = |node: Arc<Node>| Host {
            name: node.metadata.name.as_str().into(),
            is_judged: judged.matches(&node.metadata.labels),
            pods: Vec::new(),
            size: OnceCell::new(),
            usage: OnceCell::new(),
            node,
        };
        let mut hosts: Vec<Host> = cluster.all(&NODE).filter(|node| !node.reports_not_ready()).map(host).collect();
        let numbers: HashMap<Text, usize> = hosts.iter().enumerate().map(|(number, it)| (it.name, number)).collect();
        let mut others = Vec::new();
        for pod in pods {
            numbers.get(&pod.spec.node_name).map_or(&mut others, |number| &mut hosts[*number].pods).push(pod);
        }
        for host in &mut hosts {
            host.pods.sort_by(|a, b| a.metadata.place().cmp(&b.metadata.place()));
        }
        let (requests, replicas, coverage, flaws) = Default::default();
        Self { cluster, hosts, numbers, others, requests, replicas, coverage, flaws }
    }

    pub fn has_budget(&self, pod: &Pod) -> bool {
        !self.coverage.get_or_init(|| Coverage::new(self.cluster)).of(pod).is_empty()
    }

    /// Those that the policy is about.
    pub fn nodes(&self) -> impl Iterator<Item = &Host> + Clone {
        self.hosts.iter().filter(|host| host.is_judged)
    }

    pub fn node_named(&self, name: Text) -> Option<&Host> {
        self.numbers.get(&name).map(|number| &self.hosts[*number]).filter(|host| host.is_judged)
    }

    /// Of any phase, node by node.
    pub fn pods(&self) -> impl Iterator<Item = (&Arc<Pod>, &Host)> {
        self.nodes().flat_map(|host| host.pods.iter().map(move |pod| (pod, host)))
    }

    /// With one of `pods`. Unlike the scheduler, the descheduler takes no notice of a resize that is under way.
    pub fn requests(&self, pod: &Pod) -> Option<Rc<Amounts>> {
        let add_up = || {
            let metadata = Meta::named(pod.metadata.namespace, pod.metadata.name);
            let as_specified = Pod { metadata, spec: pod.spec.clone(), ..Pod::default() };
            let mut amounts =
                self.unless_flawed(requests::of_pod(&as_specified, Side::Requests), pod.spec.node_name)?;
            *amounts.entry("pods".into()) = Amount::ONE;
            Some(Rc::new(amounts))
        };
        self.requests.borrow_mut().entry(pod.spec.shape.clone()).or_insert_with(add_up).clone()
    }

    /// Its active pods' requests. `None` if some cannot be read.
    pub fn usage<'h>(&self, host: &'h Host) -> Option<&'h Amounts> {
        let add_up = || {
            let mut usage = Amounts::default();
            for pod in host.active_pods() {
                usage.add(&*self.requests(pod)?);
            }
            Some(usage)
        };
        host.usage.get_or_init(add_up).as_ref()
    }

    pub fn size<'h>(&self, host: &'h Host) -> Option<&'h Amounts> {
        host.size.get_or_init(|| self.unless_flawed(Amounts::parse(host.node.allocatable()), host.name)).as_ref()
    }

    fn unless_flawed(&self, amounts: anyhow::Result<Amounts>, node: Text) -> Option<Amounts> {
        let note = |why: anyhow::Error| {
            self.flaws.borrow_mut().insert(format!("node {node} is left out wherever its usage matters: {why:#}"))
        };
        amounts.map_err(note).ok()
    }

    /// How many pods name this owner, whatever their state.
    pub fn replicas_of(&self, namespace: Text, owner: &Owner) -> u64 {
        let id = |namespace: Text, owner: &Owner| -> OwnerId {
            (owner.uid.clone(), owner.uid.is_empty().then_some([namespace, owner.name]))
        };
        let count = || {
            let mut replicas = HashMap::new();
            for Pod { metadata, .. } in self.hosts.iter().flat_map(|it| &it.pods).chain(&self.others).map(Arc::as_ref) {
                for owner in metadata.owner_references.iter() {
                    *replicas.entry(id(metadata.namespace, owner)).or_default() += 1;
                }
            }
            replicas
        };
        self.replicas.get_or_init(count).get(&id(namespace, owner)).copied().unwrap_or(0)
    }

    /// It terminates from now on, or is gone at once. No replacement appears.
    pub fn evict(&mut self, pod: &Pod, grace_period_seconds: Option<i64>, now: Time) {
        let Some(host) = self.numbers.get(&pod.spec.node_name).map(|number| &mut self.hosts[*number]) else { return };
        let Some(position) = host.pods.iter().position(|known| known.is(pod)) else { return };
        let is_abrupt = grace_period_seconds.or(pod.spec.termination_grace_period_seconds) == Some(0);
        if pod.metadata.finalizers.is_empty() && (is_abrupt || pod.has_ended()) {
            host.pods.remove(position);
            (host.usage, self.replicas) = Default::default();
        } else {
            let meta = &mut Arc::make_mut(&mut host.pods[position]).metadata;
            meta.edit(|meta| meta.deletion_timestamp = meta.deletion_timestamp.or(Some(now)));
        }
    }
}
