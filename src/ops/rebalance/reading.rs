//! What a policy needs to have read, and the permissions for that.

use anyhow::Result;

use super::Rebalance;
use super::plugin::Needs;
use super::policy::{Policy, PolicySource};
use crate::error::hinted;
use crate::model::budget::BUDGET;
use crate::model::config_map::CONFIG_MAP;
use crate::model::detail::Depth;
use crate::model::node::{NAMESPACE, NODE};
use crate::model::pod::{HISTORY_PATHS, POD, PROTECTION_PATHS};
use crate::model::policy::PRIORITY_CLASS;
use crate::model::storage::CLAIM;
use crate::model::usage::{NODE_METRICS, POD_METRICS};
use crate::model::workload::REPLICA_SET;
use crate::model::{FINALIZERS, Kind};
use crate::plan::{Access, Probe, Query, Reach, Reads, Scope, SecretKey, Snapshot};

const FLAG: &str = "--policy";

/// A policy in the cluster is unknown until it has been read, so it may need anything.
fn widest_needs() -> Needs {
    Needs {
        namespaces: true,
        claims: true,
        priority_classes: true,
        metrics: true,
        all_conditions: true,
        probes: vec![],
    }
}

fn pods(pass: &Rebalance, needs: &Needs) -> &'static Kind {
    POD.at_least(if needs.all_conditions || pass.is_saving { Depth::Exhaustive } else { Depth::Detailed })
}

fn kinds_for_the_evictor(needs: &Needs) -> impl Iterator<Item = &'static Kind> + use<> {
    let all = [
        (needs.namespaces, NAMESPACE.kind()),
        (needs.claims, CLAIM.kind()),
        (needs.priority_classes, PRIORITY_CLASS.kind()),
    ];
    all.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, kind)| kind.detailed())
}

fn metrics_kinds(needs: &Needs) -> Vec<&'static Kind> {
    if needs.metrics { vec![NODE_METRICS.kind(), POD_METRICS.kind()] } else { Vec::new() }
}

/// The evictor lists them for landings. A cooldown needs them too, to tell a pod's workload.
fn lists_replica_sets(pass: &Rebalance) -> bool {
    pass.evictor.cooldown.is_some() && pass.evictor.guard.is_none()
}

pub fn access(pass: &Rebalance) -> Vec<Access> {
    let known = pass.policy.known();
    let needs = known.map_or_else(widest_needs, Policy::needs);
    let mut access = vec![Access::list(pods(pass, &needs)).reach(Reach::Everywhere), Access::list(NODE.detailed())];
    for own in kinds_for_the_evictor(&needs).map(|kind| Access::list(kind).depends_on(FLAG)) {
        access.push(if known.is_some() { own } else { own.dispensable() });
    }
    for kind in metrics_kinds(&needs) {
        let own = Access::list(kind).reach(Reach::Everywhere).optional().may_be_down().depends_on(FLAG);
        access.push(if known.is_some() { own } else { own.situational() });
    }
    if known.is_none() || !needs.probes.is_empty() {
        access.push(Probe::access().depends_on(FLAG));
    }
    access.extend(needs.probes.iter().filter_map(|probe| probe.token).map(|token| token.access()));
    if let PolicySource::ConfigMap { namespace, name } = pass.policy {
        let map = Access::new(&CONFIG_MAP, &["get"]).reach(Reach::Namespace(namespace)).named(&name);
        access.push(map.depends_on("--policy-configmap"));
        // No generated role grants every Secret for the sake of one.
        access.push(Access::new(SecretKey::KIND, &["get"]).reach(Reach::Everywhere).beyond_roles());
    }
    access.extend(lists_replica_sets(pass).then(|| Access::list(&REPLICA_SET).dispensable()));
    access.extend(pass.evictor.access());
    access
}

pub fn reads(pass: &Rebalance, have: &Snapshot, scope: &Scope) -> Reads {
    let mut own: Vec<Query> = pass.policy.query().into_iter().collect();
    // What is wrong with it is said when the pass decides, since `--with` may mend it.
    let Ok(policy) = pass.policy.in_cluster(have.cluster()) else { return own.into() };
    let needs = policy.needs();
    let pods = pods(pass, &needs);
    own.extend([pods, NODE.detailed()].into_iter().chain(metrics_kinds(&needs)).map(Query::all));
    own.extend(kinds_for_the_evictor(&needs).map(|kind| scope.list(kind)));
    own.extend(lists_replica_sets(pass).then(|| scope.list(&REPLICA_SET)));
    for probe in &needs.probes {
        own.extend(Some(probe.read()).filter(|read| !own.contains(read)));
    }
    let mut reads = pass.evictor.reads(have, scope, own);
    reads.queries.iter_mut().filter(|query| query.kind == pods).for_each(|query| query.kind = pods);
    let of_pods = PROTECTION_PATHS.iter().chain(HISTORY_PATHS).chain(&[FINALIZERS]).map(|path| POD.field(path));
    reads.fields.extend(of_pods.chain(BUDGET.later_fields()));
    Reads { probes: needs.probes, ..reads }
}

/// A protection must never lapse because what it goes by is missing.
pub fn check(policy: &Policy, snapshot: &Snapshot, scope: &Scope) -> Result<()> {
    let mut needed = kinds_for_the_evictor(&policy.needs()).map(|kind| scope.list(kind));
    if let Some(query) = needed.find(|query| snapshot.lacks(query)) {
        return Err(hinted(
            format!("the policy needs {query}, which could not be listed"),
            "ask for that permission; `kubectl sched check` lists all that are missing",
        ));
    }
    policy.evictors.iter().try_for_each(|evictor| evictor.priority_threshold(snapshot.cluster()).map(drop))
}
