//! Karmada's descheduler: lowers the share of a member that cannot place its pods.

mod binding;
mod member;
#[cfg(test)]
mod tests;
mod view;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use self::binding::{BINDING, Binding, Short};
use self::member::{Figures, Member, State};
use self::view::Clusters;
use crate::model::pod::POD;
use crate::model::workload::{DEPLOYMENT, REPLICA_SET, TEMPLATE};
use crate::model::{Bare, Kind, Text, Typed};
use crate::plan::{
    Access, Action, ActionResult, Cluster, Decision, Event, Explanation, Outline, Pass, Planner, Query, Question,
    Reach, Reader, Reads, Reason, Scope, Sieve, Snapshot,
};

static CLUSTER: Typed<Bare> =
    Typed::new("cluster.karmada.io", "v1alpha1", "Cluster", "clusters").cluster_scoped().of("Karmada");
static MEMBER_KINDS: [&Kind; 3] = [DEPLOYMENT.kind(), REPLICA_SET.kind(), POD.kind()];

pub struct Deschedule {
    /// How long a pod must have been unschedulable.
    pub threshold: Duration,
}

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
        reads.fields.extend([DEPLOYMENT.field(TEMPLATE), REPLICA_SET.field(TEMPLATE)]);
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

impl Pass for Deschedule {
    fn outline(&self) -> Outline {
        Outline::new(view::TABLES, vec![&BINDING, &DEPLOYMENT])
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let (unavailable, now) = (snapshot.unavailable(), planner.now);
        let mut members: HashMap<Text, Member<'_>> = HashMap::new();
        for binding in subjects(snapshot, planner.scope) {
            let mut judge = |short: &Short| match short.name {
                name if !binding.dispatches_to(name) => Figures::uncounted(*short, State::DispatchSuspended),
                name if name.is_empty() || unavailable.contains_key(&name) => {
                    Figures::uncounted(*short, State::MemberUnavailable)
                }
                name => members.entry(name).or_insert_with(|| Member::new(snapshot.member(name))).judge(
                    &binding,
                    *short,
                    self.threshold,
                    now,
                ),
            };
            planner.propose(match binding.short_members() {
                Ok(short) => by_members(&binding, &short, short.iter().map(&mut judge).collect()),
                Err((exemption, why)) => {
                    Decision::new(BINDING.handle(&binding), exemption, why).with_facts(Clusters::default())
                }
            });
        }
        Ok(())
    }

    fn events(&self, decision: &Decision, action: &Action) -> Vec<Event> {
        let Some(binding) = decision.subject.downcast::<Binding>() else { return Vec::new() };
        let resource = &binding.spec.resource;
        let about =
            [decision.subject.clone(), DEPLOYMENT.named(binding.workload_namespace(), &resource.name, &resource.uid)];
        let event = |about| match &action.result {
            Some(ActionResult::Applied) => {
                Some(Event::normal(about, "DescheduleBindingSucceed", decision.message.as_ref()))
            }
            Some(result) if result.is_failure() => {
                Some(Event::warning(about, "DescheduleBindingFailed", result.error()?))
            }
            _ => None,
        };
        about.iter().filter_map(event).collect()
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        Ok(view::explain(question, self.threshold))
    }
}

fn subjects<'a>(snapshot: &'a Snapshot, scope: &'a Scope) -> impl Iterator<Item = Arc<Binding>> + 'a {
    snapshot.cluster().all(&BINDING).filter(|binding| scope.selects(&binding.metadata))
}

/// Each member in which a binding's pods must be counted, with that binding.
fn to_count<'a>(snapshot: &'a Snapshot, scope: &'a Scope) -> impl Iterator<Item = (Text, Arc<Binding>)> + 'a {
    subjects(snapshot, scope).filter(|binding| binding.is_short()).flat_map(|binding| {
        let members = binding.short_members().unwrap_or_default().into_iter().map(|short| short.name);
        let read = members.filter(|name| binding.dispatches_to(*name) && !name.is_empty());
        read.map(|name| (name, binding.clone())).collect::<Vec<_>>()
    })
}

fn by_members(binding: &Arc<Binding>, short: &[Short], figures: Vec<Figures>) -> Decision {
    let subject = BINDING.handle(binding);
    let states = figures.iter().map(|member| member.state);
    let state = states.min_by_key(|state| (state.outcome(), *state)).unwrap_or(State::NoneUnschedulable);
    let mut actions = Vec::new();
    if state == State::UnschedulableReplicas {
        let mut shares = binding.spec.clusters.to_vec();
        for (short, member) in short.iter().zip(&figures).filter(|(_, member)| member.target < member.spec) {
            shares[short.index].replicas = Some(member.target as i32);
        }
        actions = vec![Action::patch(&subject, json!({"spec": {"clusters": shares}}))];
    }
    let message = view::message(state, &figures);
    Decision::new(subject, state, message).with_facts(Clusters { clusters: figures }).with_actions(actions)
}
