//! What `deschedule` reads: the bindings, and then only the members and namespaces that are short.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::Deschedule;
use super::binding::{BINDING, Binding, Standing};
use super::cluster::CLUSTER;
use super::cooldown::CUT_EVENT;
use crate::model::event::EVENT;
use crate::model::pod::POD;
use crate::model::workload::{CONDITIONS, DEPLOYMENT, REPLICA_SET, TEMPLATE};
use crate::model::{Kind, Text};
use crate::plan::{Access, Cluster, Query, Reach, Reader, Reads, Scope, Sieve, Snapshot};

static MEMBER_KINDS: [&Kind; 3] = [DEPLOYMENT.kind(), REPLICA_SET.kind(), POD.kind()];

impl Reader for Deschedule {
    fn name(&self) -> &'static str {
        "deschedule"
    }

    fn access(&self) -> Vec<Access> {
        let mut access = vec![
            Access::new(&BINDING, &["get", "list", "patch"]),
            Access::events(),
            Access::new(&CLUSTER, &["get"]).on("proxy").situational(),
            Access::list(&CLUSTER).dispensable(),
        ];
        access.extend(self.cooldown.map(|_| Access::list(&EVENT).depends_on("--cooldown")));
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
            if !unavailable.contains_key(&member) {
                list_next_kind(&mut reads, have, member, &bindings);
            }
        }
        Ok(reads)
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
        return Box::new(move |meta| names.contains(meta.name.as_str()));
    }
    let above = if *kind == *POD { &REPLICA_SET } else { &DEPLOYMENT };
    let owners: HashSet<Box<str>> = member.all(above).map(|owner| owner.metadata.uid.clone()).collect();
    Box::new(move |meta| meta.controller().is_some_and(|owner| owners.contains(owner.uid.as_str())))
}

pub fn subjects<'a>(snapshot: &'a Snapshot, scope: &'a Scope) -> impl Iterator<Item = Arc<Binding>> + 'a {
    snapshot.cluster().all(&BINDING).filter(|binding| scope.selects(&binding.metadata))
}

/// Each member in which pods must be counted, with the bindings whose pods those are.
fn to_count(snapshot: &Snapshot, scope: &Scope) -> BTreeMap<Text, Vec<Arc<Binding>>> {
    let mut by_member: BTreeMap<Text, Vec<Arc<Binding>>> = BTreeMap::new();
    for binding in subjects(snapshot, scope).filter(|binding| binding.is_short() && binding.exemption().is_none()) {
        for short in binding.members().filter(Standing::is_short) {
            if binding.dispatches_to(short.name) && !short.name.is_empty() {
                by_member.entry(short.name).or_default().push(binding.clone());
            }
        }
    }
    by_member
}
