//! What `deschedule` reads: the bindings, and then only the members and namespaces that are short.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::Deschedule;
use super::binding::{BINDING, Binding, Standing};
use crate::model::pod::POD;
use crate::model::workload::{CONDITIONS, DEPLOYMENT, REPLICA_SET, TEMPLATE};
use crate::model::{Bare, Kind, Text, Typed};
use crate::plan::{Access, Cluster, Query, Reach, Reader, Reads, Scope, Sieve, Snapshot};

static CLUSTER: Typed<Bare> =
    Typed::new("cluster.karmada.io", "v1alpha1", "Cluster", "clusters").cluster_scoped().of("Karmada");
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
        ];
        access.extend(MEMBER_KINDS.map(|kind| Access::list(kind).reach(Reach::Members)));
        access
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Reads> {
        let mut reads = Reads::from(scope.subjects(&BINDING));
        reads.fields.extend([DEPLOYMENT.field(TEMPLATE), DEPLOYMENT.field(CONDITIONS), REPLICA_SET.field(TEMPLATE)]);
        let mut by_member: BTreeMap<Text, Vec<Arc<Binding>>> = BTreeMap::new();
        for (member, binding) in to_count(have, scope) {
            by_member.entry(member).or_default().push(binding);
        }
        let unavailable = have.unavailable();
        for (member, bindings) in by_member.into_iter().filter(|(member, _)| !unavailable.contains_key(member)) {
            let namespaces: BTreeSet<Text> = bindings.iter().map(|binding| binding.workload_namespace()).collect();
            // Owners first, so that only what they own is kept of the next kind.
            for kind in MEMBER_KINDS {
                let stage = Query { member, ..Query::all(kind) }.across(&namespaces);
                if !have.has_all(&stage) {
                    reads.queries.extend(stage);
                    reads.sieves.insert((member, kind), sieve(kind, have.member(member), &bindings));
                    break;
                }
            }
        }
        Ok(reads)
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

/// Each member in which a binding's pods must be counted, with that binding.
fn to_count<'a>(snapshot: &'a Snapshot, scope: &'a Scope) -> impl Iterator<Item = (Text, Arc<Binding>)> + 'a {
    subjects(snapshot, scope).filter(|binding| binding.is_short() && binding.exemption().is_none()).flat_map(
        |binding| {
            let members = binding.members().filter(Standing::is_short).map(|short| short.name);
            let read = members.filter(|name| binding.dispatches_to(*name) && !name.is_empty());
            read.map(|name| (name, binding.clone())).collect::<Vec<_>>()
        },
    )
}
