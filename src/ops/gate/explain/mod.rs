//! Why a pod or a workload waits, who holds a quota, and what a lock promises.

mod holders;
mod quota;
mod waiting;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::books::Books;
use super::kinds::{CLUSTER_QUOTA, LOCK, QUOTA};
use super::view::Standing;
use super::{Gate, sight};
use crate::error::hinted;
use crate::model::pod::{POD, Pod};
use crate::model::words::some_of;
use crate::model::workload::{DAEMON_SET, DEPLOYMENT, JOB, REPLICA_SET, STATEFUL_SET};
use crate::model::{Kind, Text};
use crate::plan::{Decision, Earlier, Explanation, Question};
use crate::scheduling::workloads::workload_of;

const MOST_NAMED: usize = 5;

static OWN_KINDS: [&Kind; 4] = [POD.kind(), QUOTA.kind(), CLUSTER_QUOTA.kind(), LOCK.kind()];
static WORKLOAD_KINDS: [&Kind; 5] =
    [DEPLOYMENT.kind(), REPLICA_SET.kind(), STATEFUL_SET.kind(), DAEMON_SET.kind(), JOB.kind()];

pub fn kinds() -> Vec<&'static Kind> {
    OWN_KINDS.into_iter().chain(WORKLOAD_KINDS).collect()
}

/// A pod in the queue.
struct Entry<'a> {
    /// Of its decision in the plan.
    position: usize,
    decision: &'a Decision,
    standing: &'a Standing,
    pod: Arc<Pod>,
}

struct Explainer<'a> {
    question: &'a Question<'a>,
    books: Books<'a>,
    /// In order.
    queue: &'a [Entry<'a>],
}

pub fn explain(gate: &Gate, question: &Question<'_>) -> Result<Vec<Explanation>> {
    let (snapshot, scope) = (question.snapshot, sight::horizon(gate, question.snapshot, question.scope));
    let queue: Vec<Entry<'_>> = question.decisions.iter().enumerate().filter_map(Entry::of).collect();
    let books = Books::open(gate, snapshot, &scope, question.now, &Earlier::default())?;
    let mut explanations = Explainer { question, books, queue: &queue }.all()?;
    let list = question.scope.list(question.kind);
    if explanations.is_empty() && OWN_KINDS.contains(&question.kind) && snapshot.is_forbidden(&list) {
        let other_way = if question.kind.namespaced { "name a namespace that you may view with -n; " } else { "" };
        return Err(hinted(
            format!("cannot list {list}: it is forbidden"),
            format!("{other_way}`kubectl sched check gate` lists what is missing"),
        ));
    }
    let unseen = sight::unseen(gate, snapshot, &scope);
    for explanation in explanations.iter_mut().filter(|_| !unseen.is_empty()) {
        explanation.say(format!("Could not be listed, and may change the answer: {}", unseen.join(", ")));
    }
    Ok(explanations)
}

impl<'a> Entry<'a> {
    fn of((position, decision): (usize, &'a Decision)) -> Option<Self> {
        Some(Self { position, decision, standing: decision.facts()?, pod: decision.subject.downcast()? })
    }
}

impl<'a> Explainer<'a> {
    fn all(&mut self) -> Result<Vec<Explanation>> {
        let (question, mut explanations) = (self.question, Vec::new());
        for pod in question.objects(&POD).iter().filter(|pod| pod.is_gated()) {
            explanations.push(self.pod(pod)?);
        }
        for (namespace, entries) in self.of_workloads() {
            explanations.push(self.workload(question.kind.named(namespace, &question.name, ""), &entries)?);
        }
        let cluster_quotas = question.objects(&CLUSTER_QUOTA).into_iter().map(|quota| CLUSTER_QUOTA.handle(&quota));
        for quota in question.objects(&QUOTA).iter().map(|quota| QUOTA.handle(quota)).chain(cluster_quotas) {
            explanations.push(self.quota(quota)?);
        }
        for lock in question.objects(&LOCK) {
            let (mut explanation, decision) = question.begin(LOCK.handle(&lock));
            let pods = self.books.cluster.within(&POD, lock.metadata.namespace);
            let promised = pods.filter(|pod| self.books.is_promised(pod)).map(|pod| pod.metadata.name);
            explanation.say(format!("Gated pods that it promises quota to: {}", some_of(promised, MOST_NAMED)));
            let remedy = "a pass takes it to release pods, and clears it once no pod stays promised";
            explanations.push(explanation.ending(decision, remedy));
        }
        Ok(explanations)
    }

    /// The queued pods of the workloads that are asked about, by namespace. Owners tell, so no workload is read.
    fn of_workloads(&self) -> BTreeMap<Text, Vec<&'a Entry<'a>>> {
        let (question, mut found) = (self.question, BTreeMap::<Text, Vec<&Entry<'_>>>::new());
        for entry in self.queue.iter().filter(|_| WORKLOAD_KINDS.contains(&question.kind)) {
            let meta = &entry.pod.metadata;
            let direct = meta.controller().map(|owner| (owner.kind, owner.name));
            let mut owners = direct.into_iter().chain(workload_of(self.books.cluster, &entry.pod));
            let is_asked = owners.any(|(kind, name)| kind == question.kind.name && name == question.name);
            // `--with` gates the pods that it adds on any cluster, whether or not that has quotas.
            let is_idle = || {
                question.snapshot.imagined.made.contains(&entry.decision.subject.key())
                    && self.books.ledger.covering(&entry.pod).is_empty()
            };
            if is_asked && question.scope.has_namespace(meta.namespace) && !is_idle() {
                found.entry(meta.namespace).or_default().push(entry);
            }
        }
        found
    }
}
