//! A gated pod, or a workload's gated pods as one: their place, what they lack, and what must finish first.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::{Entry, Explainer, MOST_NAMED};
use crate::model::Handle;
use crate::model::pod::{POD, Pod};
use crate::model::words::{count, some_of};
use crate::ops::gate::demand::Excess;
use crate::ops::gate::turn::PodReason;
use crate::ops::gate::{Discipline, gangs};
use crate::plan::{Explanation, Held, Outcome};

impl<'a> Explainer<'a> {
    pub fn pod(&mut self, pod: &Arc<Pod>) -> Result<Explanation> {
        let (mut explanation, _) = self.question.begin(POD.handle(pod));
        if let Some(entry) = self.queue.iter().find(|entry| entry.pod.is(pod)) {
            return self.waiting(explanation, &[entry]);
        }
        let gates = some_of(pod.spec.scheduling_gates.iter().map(|gate| gate.name), MOST_NAMED);
        explanation.say(format!("No decision: it waits at the gate {gates}"));
        let remedy = if self.books.gate.holds(pod) {
            "a selector (-l) that includes the pod"
        } else {
            "that gate's own controller, or --gate-name"
        };
        Ok(explanation.ending(None, remedy))
    }

    /// `own` is never empty.
    pub fn workload(&mut self, about: Handle, own: &[&Entry<'_>]) -> Result<Explanation> {
        let mut explanation = Explanation::of(about);
        explanation.decisions = own.iter().map(|entry| entry.position).collect();
        let mut by_reason: BTreeMap<&str, Vec<&Entry<'_>>> = BTreeMap::new();
        own.iter().for_each(|entry| by_reason.entry(entry.decision.verdict.name()).or_default().push(entry));
        let mut alike: Vec<Vec<&Entry<'_>>> = by_reason.into_values().collect();
        alike.sort_by_key(|entries| entries[0].position);
        for entries in alike {
            let names = some_of(entries.iter().map(|entry| &entry.pod.metadata.name), 2);
            explanation.say(format!(
                "{} ({names}): {}",
                count(entries.len(), "gated pod"),
                entries[0].decision.summary()
            ));
        }
        self.waiting(explanation, own)
    }

    /// The first of them that waits speaks for all.
    fn waiting(&mut self, mut explanation: Explanation, own: &[&Entry<'_>]) -> Result<Explanation> {
        let lead = own.iter().find(|entry| entry.decision.outcome() == Outcome::Wait).unwrap_or(&own[0]);
        explanation.is_sufficient = true;
        explanation.say(self.place(own, lead));
        if let Some(blocker) = &lead.standing.behind
            && let Some(ahead) = self.queue.iter().find(|entry| entry.decision.subject.key() == blocker.pod.key())
        {
            let name = name_for(lead, ahead);
            explanation.say(format!("Must go first: {name}"));
            self.shortages(&mut explanation, ahead, |_| format!(" for {name}"))?;
        }
        self.shortages(&mut explanation, lead, |excess| for_all(excess, lead, own))?;
        if let (Some(PodReason::ControllerRunning), Some(created)) =
            (lead.decision.reason(), lead.pod.metadata.creation_timestamp)
        {
            explanation.say(format!("It has waited {:#}, since {created}", self.question.now.since(created)));
        }
        self.assumptions(lead).into_iter().for_each(|line| explanation.say(line));
        if lead.standing.is_over_change_limit && lead.decision.reason() == Some(Held::ChangeLimit) {
            return Ok(explanation.ending(None, "a --max-changes as large as the gang"));
        }
        Ok(explanation.ending(Some(lead.decision), self.remedy(lead)))
    }

    /// The flags that were not given, where the CronJob would judge otherwise if it has them.
    fn assumptions(&self, lead: &Entry<'_>) -> Vec<String> {
        let (gate, mut lines) = (self.books.gate, Vec::new());
        let job_of = |pod: &Pod| gangs::job_of(pod).map(|(name, _)| name);
        if let Some(job) = job_of(&lead.pod).filter(|_| !gate.whole_jobs && lead.standing.gang.is_none())
            && self.queue.iter().any(|entry| entry.position != lead.position && job_of(&entry.pod) == Some(job))
        {
            lines.push(
                "Assumed: the pass runs without --whole-jobs, which would judge the Job's pods together".to_owned(),
            );
        }
        let covering = self.books.ledger.covering(&lead.pod);
        let is_overtaken = |entry: &&Entry<'_>| {
            !entry.standing.never_fits() && entry.standing.exceeded.iter().any(|it| covering.contains(&it.account))
        };
        if gate.discipline == Discipline::Overtaking
            && lead.decision.outcome() == Outcome::Act
            && let Some(ahead) = self.ahead_of(lead).find(is_overtaken)
        {
            let name = name_for(lead, ahead);
            lines.push(format!(
                "Assumed: the pass runs without --reserve or --strict-fifo, which may hold it behind {name}"
            ));
        }
        lines
    }

    fn place(&self, own: &[&Entry<'_>], lead: &Entry<'_>) -> String {
        let places = match own {
            [first, .., last] => format!("Places {} to {}", first.standing.place, last.standing.place),
            _ => format!("Place {}", lead.standing.place),
        };
        let (ledger, positions) =
            (&self.books.ledger, own.iter().map(|entry| entry.position).collect::<HashSet<usize>>());
        let covering = ledger.covering(&lead.pod);
        let rivals = self.ahead_of(lead).filter(|entry| {
            !positions.contains(&entry.position) && ledger.covering(&entry.pod).iter().any(|it| covering.contains(it))
        });
        let mut names: Vec<String> =
            rivals.map(|entry| format!("{} ({})", name_for(lead, entry), entry.decision.verdict.name())).collect();
        names.dedup();
        let ahead = some_of(names, MOST_NAMED);
        format!("{places} of {} in the queue; ahead of it under the same quotas: {ahead}", self.queue.len())
    }

    /// Without its own gang.
    fn ahead_of<'b>(&self, asking: &'b Entry<'_>) -> impl Iterator<Item = &'a Entry<'a>> + use<'a, 'b> {
        let gang_of = |entry: &Entry<'_>| entry.standing.gang.as_ref().map(|gang| gang.name);
        let (position, own) = (asking.position, gang_of(asking));
        let earlier = self.queue.iter().take_while(move |entry| entry.position < position);
        earlier.filter(move |entry| own.is_none() || gang_of(entry) != own)
    }

    fn shortages(
        &mut self,
        explanation: &mut Explanation,
        lead: &Entry<'_>,
        for_whom: impl Fn(&Excess) -> String,
    ) -> Result<()> {
        for excess in lead.standing.exceeded.iter() {
            let (resource, holders) = (excess.resource, self.holders(excess.account, excess.resource, Some(lead))?);
            explanation.say(format!(
                "Quota {} lacks {} {resource}{}; in use by: {}",
                excess.quota.meta().name,
                excess.missing().written_for(&resource),
                for_whom(excess),
                holders.in_words()
            ));
            if lead.standing.never_fits() {
                continue;
            }
            let Some(names) = holders.to_free(excess.missing()) else {
                explanation
                    .say("Its gang's own running pods hold too much of it, so no other pod finishing would help");
                continue;
            };
            let rivals = self.ahead_of(lead).filter(|it| !it.standing.never_fits() && share_of(excess, it).is_some());
            let mut rivals: Vec<String> = rivals.map(|entry| name_for(lead, entry)).collect();
            rivals.dedup();
            let then = if rivals.is_empty() {
                String::new()
            } else {
                format!("; what that frees is offered first to {}", some_of(rivals, MOST_NAMED))
            };
            explanation.say(format!("Must finish first: {names}, or others that hold as much as it lacks{then}"));
        }
        Ok(())
    }

    fn remedy(&self, lead: &Entry<'_>) -> String {
        let need = |excess: &Excess| {
            let (name, resource) = (&excess.quota.meta().name, excess.resource);
            let limit = (excess.used + excess.requested).written_for(&resource);
            if excess.is_lasting() {
                let who = if lead.standing.gang.is_some() { "gang" } else { "pod" };
                format!("raising {resource} in quota {name} to {limit}, since the {who} alone is over the limit")
            } else {
                let missing = excess.missing().written_for(&resource);
                format!("freeing {missing} {resource} in quota {name}, or raising that limit to {limit}")
            }
        };
        let remedy = match lead.decision.reason() {
            Some(PodReason::ExceedsQuota) => {
                return lead.standing.exceeded.iter().map(need).collect::<Vec<_>>().join("; and ");
            }
            Some(PodReason::BehindEarlierPod) => {
                "the earlier pod being released or deleted, or a higher priority than it has"
            }
            Some(PodReason::GangIncomplete) if !self.question.scope.selector.is_empty() => {
                "a selector (-l) that includes all its pods, or the missing ones being created"
            }
            Some(PodReason::GangIncomplete) => "the missing pods being created, and freed of any other gate",
            Some(PodReason::ControllerRunning) => {
                "AAQ's controller releasing it; if that is stuck, see its log, or run `gate --ignore-controller`"
            }
            Some(PodReason::InvalidQuantity) => "deleting the pod that has that quantity",
            Some(PodReason::InvalidQuota) => "correcting that quota",
            Some(PodReason::OtherGates) => "the other gates being lifted",
            Some(PodReason::SidecarEvaluators) => "AAQ's own controller, or removing its sidecarEvaluators",
            Some(PodReason::NamespaceTerminating) => "nothing, since the pod goes with its namespace",
            Some(PodReason::Fits) if self.books.misses_quotas => {
                "the next pass, unless a quota that you cannot list holds it; the pod's ExceedsQuota event would name that"
            }
            Some(PodReason::Fits) | None => "other pods taking the quota first; otherwise the next pass releases it",
        };
        remedy.to_owned()
    }
}

/// The entry's own excess of the same key of the same quota.
fn share_of<'a>(excess: &Excess, entry: &Entry<'a>) -> Option<&'a Excess> {
    entry.standing.exceeded.iter().find(|own| (own.account, own.resource) == (excess.account, excess.resource))
}

/// What a workload's pods lack together, where they are not judged together.
fn for_all(excess: &Excess, lead: &Entry<'_>, own: &[&Entry<'_>]) -> String {
    let alone = own.iter().filter(|entry| entry.standing.gang.is_none());
    let others = alone.filter(|entry| entry.position != lead.position).filter_map(|entry| share_of(excess, entry));
    let (pods, total) = others.fold((1, excess.missing()), |(pods, total), other| (pods + 1, total + other.requested));
    if pods == 1 {
        return String::new();
    }
    format!(" for the next pod, and {} for the {pods} together", total.written_for(&excess.resource))
}

/// A gang goes by its own name.
fn name_for(asking: &Entry<'_>, other: &Entry<'_>) -> String {
    let meta = &other.pod.metadata;
    match (&other.standing.gang, asking.pod.metadata.namespace == meta.namespace) {
        (Some(gang), true) => gang.name.to_string(),
        (Some(gang), false) => format!("{} in {}", gang.name, meta.namespace),
        (None, true) => meta.name.to_string(),
        (None, false) => meta.path(),
    }
}
