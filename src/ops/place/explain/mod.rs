//! Why a pod is Pending, where a running one would go, and what fills a node.

mod last_message;
mod node;
mod pending;
mod running;
mod workload;

use std::collections::HashSet;
use std::sync::Arc;

use super::queue::{self, Queued};
use super::{EXPLAINED_WORKLOADS, Place};
use crate::model::node::NODE;
use crate::model::pod::{POD, Pod};
use crate::plan::{Explanation, Query, Question};
use crate::scheduling::{Scheduler, Subject};

struct Explainer<'a> {
    place: &'a Place,
    question: &'a Question<'a>,
}

pub fn explain(place: &Place, question: &Question<'_>) -> Vec<Explanation> {
    let explainer = Explainer { place, question };
    let mut explanations: Vec<Explanation> = question.objects(&POD).iter().map(|pod| explainer.pod(pod)).collect();
    explanations.extend(question.objects(&NODE).iter().map(|found| node::explain(&explainer, found)));
    for kind in EXPLAINED_WORKLOADS {
        explanations.extend(question.objects(kind).iter().map(|found| workload::explain(&explainer, kind, found)));
    }
    if explanations.is_empty() && explainer.is_forbidden() {
        let about =
            question.kind.named(question.scope.list(question.kind).namespace.unwrap_or_default(), &question.name, "");
        let mut explanation = Explanation::of(about);
        explanation.say(format!("No answer: it is forbidden to list {}", question.scope.list(question.kind)));
        explanations.push(explanation.ending(None, "that permission").minor());
    }
    explanations
}

impl<'a> Explainer<'a> {
    fn scheduler(&self) -> Scheduler<'a> {
        Scheduler::new(self.question.snapshot, &self.place.profiles)
    }

    fn is_forbidden(&self) -> bool {
        let Question { snapshot, scope, kind, .. } = self.question;
        snapshot.is_forbidden(&scope.list(kind))
    }

    /// Where there are no nodes at all, this is not the cluster that runs the pods, and other passes know more.
    fn has_nodes(&self) -> bool {
        let snapshot = self.question.snapshot;
        snapshot.cluster().all(&NODE).next().is_some() || snapshot.lacks(&Query::all(&NODE))
    }

    /// Takes the pending pods as the pass did, and lets `look` see each that `is_asked` just before its turn.
    /// Returns the scheduler after the last.
    fn walk_queue(
        &self,
        is_asked: impl Fn(&Pod) -> bool,
        mut look: impl FnMut(&mut Scheduler<'a>, &Subject),
    ) -> Scheduler<'a> {
        let mut scheduler = self.scheduler();
        let mut left_out: Vec<Subject> = scheduler.pending.iter().filter(|it| is_asked(&it.pod)).cloned().collect();
        let queue = queue::take(self.place, self.question.snapshot, self.question.scope, &mut scheduler);
        let queued: HashSet<*const Pod> = queue.iter().map(|it| Arc::as_ptr(&it.subject.pod)).collect();
        left_out.retain(|subject| !queued.contains(&Arc::as_ptr(&subject.pod)));
        for Queued { subject, .. } in &queue {
            if is_asked(&subject.pod) {
                look(&mut scheduler, subject);
            }
            scheduler.place(subject);
        }
        left_out.iter().for_each(|subject| look(&mut scheduler, subject));
        scheduler
    }

    fn pod(&self, pod: &Arc<Pod>) -> Explanation {
        let (mut explanation, _) = self.question.begin(POD.handle(pod));
        explanation.lines.clear();
        let is_it = |other: &Pod| other.metadata.place() == pod.metadata.place();
        let mut scheduler = self.walk_queue(is_it, |scheduler, subject| {
            pending::explain(scheduler, subject, self.place.per_node, &mut explanation);
        });
        if !pod.is_pending() {
            running::explain(&mut scheduler, pod, self.place.per_node, &mut explanation);
        }
        let is_up_to_the_scheduler = pod.is_pending() && pod.spec.scheduling_gates.is_empty();
        if self.has_nodes() || is_up_to_the_scheduler { explanation } else { explanation.minor() }
    }
}
