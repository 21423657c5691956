//! What `deschedule` reads: the bindings, then the Clusters and the members that are short, then the estimators' room.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::Deschedule;
use super::binding::{BINDING, Binding, Standing};
use super::cluster::CLUSTER;
use super::cooldown::CUT_EVENT;
use super::fleet::Fleet;
use super::member::Members;
use super::state::Figures;
use crate::model::event::EVENT;
use crate::model::pod::POD;
use crate::model::workload::{CONDITIONS, DEPLOYMENT, REPLICA_SET, TEMPLATE};
use crate::model::{Kind, Text, Time, Uid};
use crate::plan::{Access, Cluster, Estimation, Query, Reach, Reader, Reads, Roster, Scope, Sieve, Snapshot};

static MEMBER_KINDS: [&Kind; 3] = [DEPLOYMENT.kind(), REPLICA_SET.kind(), POD.kind()];

impl Reader for Deschedule {
    fn name(&self) -> &'static str {
        "deschedule"
    }

    fn access(&self) -> Vec<Access> {
        let mut access = vec![
            Access::new(&BINDING, &["get", "list", "patch"]),
            Access::events(),
            Access::list(&CLUSTER).added_later(),
            Estimation::access(),
        ];
        access.extend(self.may_use_proxy.then(|| Access::new(&CLUSTER, &["get"]).on("proxy").situational()));
        let events = Access::list(&EVENT);
        access.extend(
            self.cooldown
                .map(|_| if self.is_explaining { events.added_later() } else { events.depends_on("--cooldown") }),
        );
        access.extend(MEMBER_KINDS.map(|kind| Access::list(kind).reach(Reach::Members)));
        access
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Reads> {
        let mut reads = Reads::from(scope.subjects(&BINDING));
        reads.fields.extend([DEPLOYMENT.field(TEMPLATE), DEPLOYMENT.field(CONDITIONS), REPLICA_SET.field(TEMPLATE)]);
        // On a cluster without Karmada, nothing more is asked.
        if !have.has_all(&reads.queries) {
            return Ok(reads);
        }
        reads.queries.push(Query::all(&CLUSTER));
        if self.cooldown.is_some() {
            reads.queries.extend(scope.lists_in_focus(&EVENT));
            reads.field_selectors.insert(&EVENT, format!("reason={CUT_EVENT},involvedObject.kind={}", BINDING.name));
        }
        let unavailable = have.unavailable();
        for (member, bindings) in to_count(have, scope) {
            if have.estimators.counts_stuck_in(member) {
                bindings.iter().for_each(|it| reads.ask_estimator(member, it.stuck_estimation(self.threshold)));
            } else if !unavailable.contains_key(&member) {
                list_next_kind(&mut reads, have, member, &bindings);
            }
        }
        if have.estimators.are_any() && have.has_all(&reads.queries) {
            ask_for_room(&mut reads, have, scope, self.threshold);
        }
        Ok(reads)
    }

    fn roster(&self, have: &Snapshot, scope: &Scope) -> Option<Roster> {
        let mut used: BTreeMap<Text, BTreeSet<Text>> = BTreeMap::new();
        for binding in subjects(have, scope) {
            for share in binding.spec.clusters.iter().filter(|share| !share.name.is_empty()) {
                used.entry(share.name)
                    .or_default()
                    .extend(binding.is_of_deployment().then(|| binding.workload_namespace()));
            }
        }
        Some(Roster { used, registered: have.cluster().all(&CLUSTER).map(|cluster| cluster.name()).collect() })
    }
}

/// Wherever a binding may need a prediction. Reading knows no clock, so every unschedulable pod counts as stuck.
fn ask_for_room(reads: &mut Reads, have: &Snapshot, scope: &Scope, threshold: Duration) {
    let (fleet, mut members) = (Fleet::new(have), Members::new(have, threshold, Time::from_micros(i128::MAX)));
    let mut asked = HashSet::new();
    for binding in subjects(have, scope).filter(|binding| has_pods_to_count(binding)) {
        if !members.judge(&binding).iter().any(Figures::is_lowered) {
            continue;
        }
        for cluster in fleet.choices(&binding).terms.iter().flat_map(|eligible| &eligible.clusters) {
            let name = cluster.name();
            if have.estimators.has_one(name) && asked.insert((name, binding.spec.replica_requirements.clone())) {
                reads.ask_estimator(name, binding.room_estimation());
            }
        }
    }
}

/// Owners first, so that only what they own is kept of the next kind.
fn list_next_kind(reads: &mut Reads, have: &Snapshot, member: Text, bindings: &[Arc<Binding>]) {
    let namespaces: BTreeSet<Text> = bindings.iter().map(|binding| binding.workload_namespace()).collect();
    for kind in MEMBER_KINDS {
        let stage = Query { member, ..Query::all(kind) }.across(&namespaces);
        if !have.has_all(&stage) {
            reads.queries.extend(stage);
            reads.sieves.insert((member, kind), sieve(kind, have.member(member), bindings));
            return;
        }
    }
}

/// Keeps the bindings' Deployments, and of the other kinds what those control.
fn sieve(kind: &Kind, member: Cluster<'_>, bindings: &[Arc<Binding>]) -> Sieve {
    if *kind == *DEPLOYMENT {
        let names: HashSet<Box<str>> = bindings.iter().map(|binding| binding.spec.resource.name.clone()).collect();
        return Arc::new(move |object| names.contains(object.name.as_str()));
    }
    let above = if *kind == *POD { &REPLICA_SET } else { &DEPLOYMENT };
    let owners: HashSet<Uid> = member.all(above).map(|owner| owner.metadata.uid.clone()).collect();
    Arc::new(move |object| object.controller_uid().is_some_and(|uid| owners.contains(uid)))
}

pub fn subjects<'a>(snapshot: &'a Snapshot, scope: &'a Scope) -> impl Iterator<Item = Arc<Binding>> + 'a {
    snapshot.cluster().all(&BINDING).filter(|binding| scope.selects(&binding.metadata))
}

fn has_pods_to_count(binding: &Binding) -> bool {
    // The cheap test comes first.
    binding.is_short() && binding.exemption().is_none()
}

/// Each member in which pods must be counted, with the bindings whose pods those are.
fn to_count(snapshot: &Snapshot, scope: &Scope) -> BTreeMap<Text, Vec<Arc<Binding>>> {
    let mut by_member: BTreeMap<Text, Vec<Arc<Binding>>> = BTreeMap::new();
    for binding in subjects(snapshot, scope).filter(|binding| has_pods_to_count(binding)) {
        for short in binding.members().filter(Standing::is_short) {
            if binding.dispatches_to(short.name) && !short.name.is_empty() {
                by_member.entry(short.name).or_default().push(binding.clone());
            }
        }
    }
    by_member
}
