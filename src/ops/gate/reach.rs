//! Which namespaces a pass decides in, which others share a cluster quota with them, and the
//! order in which all that is read.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::kinds::{AAQ, CLUSTER_QUOTA, Calculator, ClusterQuota, LOCK, QUOTA, Settings};
use super::kubevirt::{KUBEVIRT, MIGRATION, VMI};
use super::machines;
use super::selectors::NamespaceSelectors;
use crate::model::node::NAMESPACE;
use crate::model::pod::POD;
use crate::model::selector::is_dns_label;
use crate::model::{Kind, Meta, Text};
use crate::plan::{Cluster, Group, Query, Scope, Snapshot};

pub fn is_selected(scope: &Scope, namespace: Text) -> bool {
    scope.has_namespace(namespace) && scope.has_group(Group::whole(namespace))
}

pub fn is_terminating(cluster: Cluster<'_>, namespace: Text) -> bool {
    cluster.get(&NAMESPACE, "", &namespace).is_some_and(|found| found.status.phase == "Terminating")
}

/// A cluster quota with all the namespaces that it covers.
pub struct Shared {
    pub quota: Arc<ClusterQuota>,
    pub namespaces: BTreeSet<Text>,
}

impl Shared {
    pub fn check_selector(&self) -> Result<()> {
        self.quota.spec.selector.labels.validate().context("its selector is invalid")
    }
}

/// The cluster quotas that cover some selected namespace, or may do so.
pub fn shared_quotas(cluster: Cluster<'_>, scope: &Scope) -> Vec<Shared> {
    let unshared = |quota: Arc<ClusterQuota>| Shared { quota, namespaces: BTreeSet::new() };
    let mut shared: Vec<Shared> = cluster.all(&CLUSTER_QUOTA).map(unshared).collect();
    if shared.is_empty() {
        return shared;
    }
    let selectors = NamespaceSelectors::new(shared.iter().map(|shared| &shared.quota.spec.selector));
    // Files may lack a Namespace, which then counts as unlabelled.
    let unlabelled = selectors.selecting(&Meta::default());
    for name in known_namespaces(cluster) {
        let found = cluster.get(&NAMESPACE, "", &name).map(|found| selectors.selecting(&found.metadata));
        for number in found.as_ref().unwrap_or(&unlabelled) {
            shared[*number].namespaces.insert(name);
        }
    }
    shared.retain(|shared| shared.namespaces.iter().any(|namespace| is_selected(scope, *namespace)));
    shared
}

fn known_namespaces(cluster: Cluster<'_>) -> BTreeSet<Text> {
    let mut known: BTreeSet<Text> =
        cluster.all(&NAMESPACE).map(|namespace| namespace.metadata.name.as_str().into()).collect();
    known.extend([POD.kind(), QUOTA.kind(), LOCK.kind()].into_iter().flat_map(|kind| cluster.namespaces_of(kind)));
    known
}

/// Locks come before quotas, and both before pods: a release that the pods do not show yet has
/// then either left its promise in the lock, or makes our own take of the lock conflict.
pub fn reads(have: &Snapshot, scope: &Scope, chosen: Option<Calculator>) -> Result<Vec<Query>> {
    let cluster = have.cluster();
    let selected = |kind: &'static Kind| scope.lists_in_focus(kind);
    let mut queries = [selected(&LOCK), vec![Query::all(&AAQ), Query::all(&NAMESPACE)]].concat();
    if !have.has_all(&queries) {
        return Ok(queries);
    }
    let settings = Settings::of(cluster, chosen)?;
    queries.extend(selected(&QUOTA));
    queries.extend(settings.cluster_quotas.then(|| Query::all(&CLUSTER_QUOTA)));
    if !have.has_all(&queries) {
        return Ok(queries);
    }

    let mut shared = shared_quotas(cluster, scope);
    // Nothing is released under a quota that cannot be read, so its use elsewhere does not matter.
    shared.retain(|shared| shared.quota.metadata.flaw().is_none() && shared.check_selector().is_ok());
    let others: BTreeSet<Text> = shared
        .iter()
        .flat_map(|shared| &shared.namespaces)
        .copied()
        .filter(|name| !is_selected(scope, *name))
        .collect();
    let reaches_unknown = shared.iter().any(|shared| shared.quota.spec.selector.selects(&Meta::default()));
    let related =
        |kind: &'static Kind| if reaches_unknown { vec![Query::all(kind)] } else { Query::all(kind).across(&others) };
    queries.extend(related(&LOCK));
    if !have.has_all(&queries) {
        return Ok(queries);
    }
    let wider = related(&POD);
    queries.extend(selected(&POD).into_iter().filter(|query| !wider.iter().any(|wide| wide.covers(query))));
    queries.extend(wider);

    if cluster.all(&CLUSTER_QUOTA).next().is_some() {
        // A namespace made since its kind was listed must not pass for an unlabelled one.
        let gated = cluster.all(&POD).filter(|pod| pod.is_gated()).map(|pod| pod.metadata.namespace);
        let unlisted =
            gated.collect::<BTreeSet<Text>>().into_iter().filter(|name| cluster.get(&NAMESPACE, "", name).is_none());
        let names: Vec<&str> = unlisted.filter(|name| is_dns_label(name)).map(|name| name.as_str()).collect();
        let by_name =
            || Query::all(&NAMESPACE).labelled(format!("kubernetes.io/metadata.name in ({})", names.join(",")).into());
        queries.extend((!names.is_empty()).then(by_name));
    }
    let with_machines: BTreeSet<Text> =
        cluster.all(&POD).filter(|pod| machines::may_be_launcher(pod)).map(|pod| pod.metadata.namespace).collect();
    if settings.calculator != Calculator::Ignore && !with_machines.is_empty() {
        queries.extend(
            [VMI.kind(), MIGRATION.kind()].into_iter().flat_map(|kind| Query::all(kind).across(&with_machines)),
        );
        queries.extend((settings.calculator == Calculator::GuestEffectiveResources).then(|| Query::all(&KUBEVIRT)));
    }
    Ok(queries)
}
