//! Which pods belong together, in each of the three ways to say so.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::Spread;
use super::counts::Counts;
use super::domains::Domains;
use crate::error::hinted;
use crate::model::pod::{MIRROR_ANNOTATION, POD, Pod};
use crate::model::workload::{DEPLOYMENT, REPLICA_SET, STATEFUL_SET, Workload};
use crate::model::{Text, Time, Typed};
use crate::plan::{Cluster, Group, Scope};
use crate::scheduling::workloads::workload_of;

pub static WORKLOAD_KINDS: [&Typed<Workload>; 3] = [&DEPLOYMENT, &REPLICA_SET, &STATEFUL_SET];

pub enum Grouping {
    /// All pods that match `-l`, in each namespace.
    Selector,
    Workloads(Vec<(&'static Typed<Workload>, Text)>),
    ByOwner,
}

pub struct PodGroup {
    pub namespace: Text,
    /// `Deployment/web`, or the selector's text.
    pub label: String,
    pub min_ready_seconds: i64,
    /// Oldest first.
    pub pods: Vec<Arc<Pod>>,
}

impl PodGroup {
    pub fn id(&self) -> Group {
        Group { namespace: self.namespace, name: self.label.as_str().into() }
    }

    /// At worst: if all its pods that are on their way land in the fullest one.
    pub fn most_in_a_domain(&self, domains: &Domains<'_>) -> usize {
        let (placed, others): (Vec<&Arc<Pod>>, Vec<&Arc<Pod>>) =
            self.pods.iter().partition(|pod| pod.is_bound() && !pod.metadata.is_deleting());
        Counts::from_iter(placed.into_iter().filter_map(|pod| domains.of(pod))).highest() + others.len()
    }

    /// With their domains, oldest first.
    pub fn available(&self, domains: &Domains<'_>, now: Time) -> Vec<(&Arc<Pod>, Text)> {
        let pods = self.pods.iter().filter(|pod| pod.is_available(self.min_ready_seconds, now));
        pods.filter_map(|pod| Some((pod, domains.of(pod)?))).collect()
    }
}

/// Namespace, kind and name. The kind is empty for a selector's group.
type Id = (Text, Text, Text);

impl Spread {
    /// The groups in scope that are `wanted`, by namespace, kind and name. They are made one namespace at a time, since
    /// most need nothing and so need not be held.
    pub(super) fn groups(
        &self,
        cluster: Cluster<'_>,
        scope: &Scope,
        mut wanted: impl FnMut(&PodGroup) -> bool,
    ) -> Result<Vec<PodGroup>> {
        let named = match &self.grouping {
            Grouping::Workloads(named) => find_workloads(cluster, scope, named)?,
            Grouping::Selector | Grouping::ByOwner => BTreeMap::new(),
        };
        let mut namespaces = cluster.namespaces_of(&POD);
        namespaces.extend(named.keys().map(|(namespace, ..)| *namespace));
        namespaces.retain(|name| scope.has_namespace(*name) && !self.excluded_namespaces.contains(name));
        let mut groups = Vec::new();
        for namespace in namespaces {
            let members = self.members(cluster, scope, namespace, &named);
            groups.extend(members.into_iter().map(|(id, pods)| self.group(cluster, id, pods)).filter(&mut wanted));
        }
        Ok(groups)
    }

    fn members(
        &self,
        cluster: Cluster<'_>,
        scope: &Scope,
        namespace: Text,
        named: &BTreeMap<Id, Arc<Workload>>,
    ) -> BTreeMap<Id, Vec<Arc<Pod>>> {
        let (pods, mut members) = (|| cluster.within(&POD, namespace), BTreeMap::<Id, Vec<Arc<Pod>>>::new());
        match &self.grouping {
            Grouping::Selector => {
                for pod in pods().filter(|pod| scope.selector.matches(&pod.metadata.labels)) {
                    members.entry((namespace, Text::default(), scope.selector.text)).or_default().push(pod);
                }
            }
            Grouping::ByOwner => {
                let pods: Vec<Arc<Pod>> = pods().collect();
                for replicas in pods.chunk_by(|a, b| a.metadata.is_sibling_of(&b.metadata)) {
                    if let Some((kind, name)) = owner_of(cluster, &replicas[0]) {
                        members.entry((namespace, kind, name)).or_default().extend_from_slice(replicas);
                    }
                }
            }
            Grouping::Workloads(_) => {
                let mut taken = HashSet::new();
                let onwards = named.range((namespace, Text::default(), Text::default())..);
                for (id, workload) in onwards.take_while(|(id, _)| id.0 == namespace) {
                    let selected = pods().filter(|pod| workload.selects(&pod.metadata.labels));
                    members.insert(*id, selected.filter(|pod| taken.insert(Arc::as_ptr(pod))).collect());
                }
            }
        }
        members
    }

    fn group(&self, cluster: Cluster<'_>, (namespace, kind, name): Id, mut pods: Vec<Arc<Pod>>) -> PodGroup {
        pods.sort_by(|a, b| a.metadata.age_order().cmp(&b.metadata.age_order()));
        let own = || {
            let workload =
                cluster.get(WORKLOAD_KINDS.into_iter().find(|known| kind == known.name)?, &namespace, &name)?;
            Some(workload.spec.min_ready_seconds.into())
        };
        let label = if kind.is_empty() { name.to_string() } else { format!("{kind}/{name}") };
        PodGroup { namespace, label, min_ready_seconds: self.min_ready_seconds.or_else(own).unwrap_or(0), pods }
    }
}

fn find_workloads(
    cluster: Cluster<'_>,
    scope: &Scope,
    named: &[(&'static Typed<Workload>, Text)],
) -> Result<BTreeMap<Id, Arc<Workload>>> {
    let mut found = BTreeMap::new();
    for (kind, name) in named {
        let matches = |workload: &Arc<Workload>| {
            **name == *workload.metadata.name && scope.has_namespace(workload.metadata.namespace)
        };
        let workloads: Vec<Arc<Workload>> = cluster.all(kind).filter(matches).collect();
        if workloads.is_empty() {
            let place =
                scope.namespace.map_or("any namespace".to_owned(), |namespace| format!("namespace {namespace}"));
            return Err(hinted(
                format!("{} {name} not found in {place}", kind.name.to_lowercase()),
                "check the name, and -n or -A",
            ));
        }
        found.extend(
            workloads.into_iter().map(|workload| ((workload.metadata.namespace, kind.name.into(), *name), workload)),
        );
    }
    Ok(found)
}

/// The kind and name of what a pod's replacement would come from; `None` for pods to leave alone.
fn owner_of(cluster: Cluster<'_>, pod: &Pod) -> Option<(Text, Text)> {
    let meta = &pod.metadata;
    let owner = meta.controller().filter(|owner| !matches!(owner.kind.as_str(), "DaemonSet" | "Job" | "Node"))?;
    if meta.annotations.get(MIRROR_ANNOTATION).is_some() {
        return None;
    }
    let deployment = workload_of(cluster, pod).filter(|(kind, _)| *kind == DEPLOYMENT.name);
    Some(deployment.unwrap_or((owner.kind, owner.name)))
}
