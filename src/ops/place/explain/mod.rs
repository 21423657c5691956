//! Why a pod is Pending, where a running one would go, and what fills a node.

mod last_message;
mod node;
mod pending;
mod running;
mod workload;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::queue::{self, Queued};
use super::{EXPLAINED_WORKLOADS, Place};
use crate::error::hinted;
use crate::model::Key;
use crate::model::node::NODE;
use crate::model::pod::{POD, Pod};
use crate::model::words::{count, some_of};
use crate::plan::{Explanation, Query, Question};
use crate::scheduling::{Scheduler, Subject};

struct Explainer<'a> {
    place: &'a Place,
    question: &'a Question<'a>,
}

/// The pending pods that have taken a node in the model, although the cluster does not show them there.
#[derive(Default)]
struct Ahead(Vec<Arc<Pod>>);

impl Ahead {
    fn in_words(&self) -> Option<String> {
        let (pods, names) =
            (count(self.0.len(), "pending pod"), some_of(self.0.iter().map(|pod| pod.metadata.path()), 2));
        (!self.0.is_empty()).then(|| format!("That is after placing {pods} ahead in the queue: {names}"))
    }
}

pub fn explain(place: &Place, question: &Question<'_>) -> Result<Vec<Explanation>> {
    let (explainer, list) = (Explainer { place, question }, question.scope.list(question.kind));
    let mut explanations: Vec<Explanation> = question.objects(&POD).iter().map(|pod| explainer.pod(pod)).collect();
    explanations.extend(question.objects(&NODE).iter().map(|found| node::explain(&explainer, found)));
    for kind in EXPLAINED_WORKLOADS {
        explanations.extend(question.objects(kind).iter().map(|found| workload::explain(&explainer, kind, found)));
    }
    if explanations.is_empty() && question.snapshot.is_forbidden(&list) {
        return Err(hinted(
            format!("cannot list {list}: it is forbidden"),
            "`kubectl sched check place` lists what is missing",
        ));
    }
    Ok(explanations)
}

impl<'a> Explainer<'a> {
    fn scheduler(&self) -> Scheduler<'a> {
        Scheduler::new(self.question.snapshot, &self.place.profiles)
    }

    /// Where there are no nodes at all, this is not the cluster that runs the pods, and other passes know more. So does
    /// `gate` of gated pods, where the nodes may not be listed.
    fn has_a_say(&self, are_gated: bool) -> bool {
        let snapshot = self.question.snapshot;
        snapshot.cluster().all(&NODE).next().is_some() || snapshot.lacks(&Query::all(&NODE)) && !are_gated
    }

    /// Places the pending pods as the pass did, and lets `look` see each that `is_asked` just before its turn.
    /// Those that get no turn come last.
    fn walk_queue(
        &self,
        scheduler: &mut Scheduler<'a>,
        is_asked: impl Fn(&Pod) -> bool,
        mut look: impl FnMut(&mut Scheduler<'a>, &Subject, &Ahead),
    ) -> Ahead {
        let asked: Vec<Subject> = scheduler.pending.iter().filter(|it| is_asked(&it.pod)).cloned().collect();
        let (mut ahead, mut seen) = (Ahead::default(), HashSet::<Key>::new());
        for Queued { subject, .. } in queue::take(self.place, self.question.snapshot, self.question.scope, scheduler) {
            if is_asked(&subject.pod) {
                seen.insert(POD.key(&subject.pod.metadata));
                look(scheduler, &subject, &ahead);
            }
            if scheduler.place(&subject).node().is_some() {
                ahead.0.push(subject.pod);
            }
        }
        for subject in asked.iter().filter(|subject| !seen.contains(&POD.key(&subject.pod.metadata))) {
            look(scheduler, subject, &ahead);
        }
        ahead
    }

    fn pod(&self, pod: &Arc<Pod>) -> Explanation {
        let (mut explanation, mut scheduler) = (Explanation::of(POD.handle(pod)), self.scheduler());
        explanation.decisions.extend(self.question.decisions.iter().position(|it| it.subject.is(&POD, &pod.metadata)));
        let is_it = |other: &Pod| other.metadata.place() == pod.metadata.place();
        let ahead = self.walk_queue(&mut scheduler, is_it, |scheduler, subject, ahead| {
            pending::explain(scheduler, subject, ahead, self.place.per_node, &mut explanation);
        });
        if !pod.is_pending() {
            running::explain(&mut scheduler, pod, self.place.per_node, &mut explanation);
            explanation.lines.extend(ahead.in_words().filter(|_| pod.is_live()));
        }
        let is_up_to_the_scheduler = pod.is_pending() && !pod.is_gated();
        explanation.is_last_word = is_up_to_the_scheduler && !self.question.snapshot.lacks(&Query::all(&NODE));
        if self.has_a_say(pod.is_gated()) || is_up_to_the_scheduler { explanation } else { explanation.minor() }
    }
}
