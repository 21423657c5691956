//! Chooses the pods that should leave their domain, and offers each to the evictor with the landings that would help.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;

use super::counts::Counts;
use super::domains::Domains;
use super::even::{LEAST_GAP, Undecided};
use super::groups::PodGroup;
use super::room::{Evicted, Room};
use super::view::{PodReason, Sharing};
use super::{Goal, Spread};
use crate::model::Text;
use crate::model::pod::{POD, Pod};
use crate::model::words::{count, some_of};
use crate::plan::{Cluster, Decision, Group, Outcome, Planner, Snapshot};
use crate::scheduling::evictor::{Evictor, Findings, Helps, Offer, Receipt, Reservations, Stay};
use crate::scheduling::index::Site;

pub fn decide(spread: &Spread, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
    let cluster = snapshot.cluster();
    let domains = Domains::new(cluster, spread.topology_key);
    let harmless = match spread.goal {
        Goal::AtMost(most) => most,
        Goal::Even => LEAST_GAP - 1,
    };
    let (scope, mut outside) = (planner.scope, BTreeSet::new());
    let groups = spread.groups(cluster, scope, |group| {
        if scope.focus.is_some() && !scope.has_group(group.id()) {
            return false;
        }
        let without_domain = group.pods.iter().filter(|pod| pod.is_bound() && domains.of(pod).is_none());
        outside.extend(without_domain.map(|pod| pod.spec.node_name));
        group.most_in_a_domain(&domains) > harmless
    })?;
    if let Some(key) = spread.topology_key.filter(|_| !outside.is_empty()) {
        planner.warn(format!("pods on nodes without the label {key} are left alone: {}", some_of(outside, 5)));
    }
    let (evicted, receipts) = earlier_evictions(&planner.earlier.changes);
    let mut evictor = Evictor::new(&spread.evictor, snapshot, &receipts, planner);
    for group in &groups {
        let evicted = evicted.get(&group.id()).map_or(&[][..], Vec::as_slice);
        Turn::new(cluster, &domains, group, evicted, &mut evictor, planner).decide(spread);
    }
    if !evictor.checks_landings() {
        say_landings_are_unchecked(spread, planner);
    }
    Ok(())
}

fn earlier_evictions(changes: &[Decision]) -> (HashMap<Group, Vec<Evicted>>, Vec<&Receipt>) {
    let (mut by_group, mut receipts) = (HashMap::<Group, Vec<Evicted>>::new(), Vec::new());
    for decision in changes {
        if let Some(pod) = decision.subject.downcast::<Pod>()
            && let Some(facts) = decision.facts::<Sharing>()
            && let Some(receipt) = &facts.findings.receipt
        {
            let group = Group { namespace: pod.metadata.namespace, name: facts.group };
            by_group.entry(group).or_default().push(Evicted {
                pod,
                free_domain: facts.free_domain,
                newest: facts.newest,
            });
            receipts.push(&**receipt);
        }
    }
    (by_group, receipts)
}

fn say_landings_are_unchecked(spread: &Spread, planner: &mut Planner<'_>) {
    let evicts = planner.decisions.iter().any(|decision| decision.outcome() == Outcome::Act);
    match (&spread.evictor.guard, spread.goal) {
        (Some(_), Goal::Even) => planner.warn("there are no Nodes, so --even has no domains to level"),
        (Some(_), Goal::AtMost(_)) => planner.warn("there are no Nodes, so --fit checks nothing"),
        (None, _) if evicts => {
            let instead = if spread.ignore_room { ", in place of --ignore-room," } else { "" };
            planner.advice =
                Some(format!("A replacement may come straight back: --fit{instead} checks where each would land."));
        }
        (None, _) => {}
    }
}

/// One group's turn.
struct Turn<'t, 'a, 'p> {
    cluster: Cluster<'a>,
    domains: &'t Domains<'a>,
    group: &'t PodGroup,
    evicted: &'t [Evicted],
    /// With their domains, oldest first.
    available: Vec<(&'t Arc<Pod>, Text)>,
    by_domain: BTreeMap<Text, Arc<[Arc<Pod>]>>,
    evictor: &'t mut Evictor<'a>,
    planner: &'t mut Planner<'p>,
}

/// A pod that should leave its domain.
struct Candidate<'t> {
    pod: &'t Arc<Pod>,
    domain: Text,
    why: String,
}

impl<'t, 'a, 'p> Turn<'t, 'a, 'p> {
    fn new(
        cluster: Cluster<'a>,
        domains: &'t Domains<'a>,
        group: &'t PodGroup,
        evicted: &'t [Evicted],
        evictor: &'t mut Evictor<'a>,
        planner: &'t mut Planner<'p>,
    ) -> Self {
        let mut available = group.available(domains, planner.now);
        if let Some(newest) = evicted.iter().map(|it| it.newest).min() {
            // A replacement that came straight back must not have the pod beside it evicted as well.
            available.retain(|(pod, _)| pod.metadata.creation_timestamp <= newest);
        }
        let mut by_domain: BTreeMap<Text, Vec<Arc<Pod>>> = BTreeMap::new();
        available.iter().for_each(|(pod, domain)| by_domain.entry(*domain).or_default().push((*pod).clone()));
        let by_domain = by_domain.into_iter().map(|(domain, pods)| (domain, pods.into())).collect();
        Self { cluster, domains, group, evicted, available, by_domain, evictor, planner }
    }

    fn decide(mut self, spread: &Spread) {
        self.available.retain(|(pod, _)| self.planner.scope.selector.matches(&pod.metadata.labels));
        match spread.goal {
            Goal::AtMost(most) => self.cap(most, spread.checks_room(self.cluster)),
            Goal::Even if self.evictor.checks_landings() => self.level(),
            Goal::Even => {}
        }
    }

    fn cap(&mut self, most: usize, checks_room: bool) {
        let mut crowded = std::mem::take(&mut self.available);
        crowded.retain(|(_, domain)| self.by_domain[domain].len() > most);
        if crowded.is_empty() {
            return;
        }
        let mut counts = self.evictor.checks_landings().then(|| self.predicted_counts());
        let mut room =
            (checks_room && counts.is_none()).then(|| Room::new(self.domains, most, self.group, self.evicted));
        for (pod, domain) in crowded {
            let sharing = &self.by_domain[&domain];
            let why =
                format!("it shares {domain} with {} of {}", count(sharing.len() - 1, "other pod"), self.group.label);
            let candidate = Candidate { pod, domain, why };
            if sharing.iter().rev().take(most).any(|kept| Arc::ptr_eq(kept, pod)) {
                let kept = Decision::new(
                    POD.handle(pod),
                    PodReason::Newest,
                    format!("{}, but the newest stays", candidate.why),
                );
                self.push(&candidate, kept, self.evictor.findings_on(pod), None);
            } else if let Some(counts) = &mut counts {
                let no_room = (counts.lowest(self.domains) >= most).then(|| {
                    format!(
                        "every domain has, or is about to get, {} of its group (see --max-per-domain and --even)",
                        count(most, "pod")
                    )
                });
                self.offer_for_a_landing(&candidate, counts, no_room, most);
            } else {
                self.offer_for_a_place(&candidate, room.as_mut());
            }
        }
    }

    fn level(&mut self) {
        let (mut counts, mut undecided) = (self.predicted_counts(), Undecided::new(self.available.iter().copied()));
        let mut has_moved = false;
        loop {
            let lowest = counts.lowest(self.domains);
            let Some((pod, domain)) = undecided.take(&counts, lowest) else { return };
            let own = counts.of(domain);
            let has = if has_moved { "would still have" } else { "has" };
            let why = format!("{domain} {has} {own} pods of {} and the emptiest domain {lowest}", self.group.label);
            self.offer_for_a_landing(&Candidate { pod, domain, why }, &mut counts, None, own - LEAST_GAP + 1);
            has_moved |= counts.of(domain) < own;
        }
    }

    fn predicted_domain(&self, pod: &Pod) -> Option<Text> {
        self.domains.of_node(self.evictor.node_of(pod)?)
    }

    fn predicted_counts(&self) -> Counts {
        let gone = self.evicted.iter().map(|it| &it.pod).filter(|pod| !self.group.pods.iter().any(|it| it.is(pod)));
        self.group.pods.iter().chain(gone).filter_map(|pod| self.predicted_domain(pod)).collect()
    }

    /// A landing helps in a domain whose count is `below` this.
    fn offer_for_a_landing(
        &mut self,
        candidate: &Candidate<'_>,
        counts: &mut Counts,
        no_room: Option<String>,
        below: usize,
    ) {
        let (domains, before) = (self.domains, self.predicted_domain(candidate.pod));
        let helps = |site: &Site| domains.of_labelled(site.name, &site.labels).is_some_and(|it| counts.of(it) < below);
        let (mut decision, findings) = self.offer(candidate, no_room, &helps);
        if decision.reason() == Some(Stay::WouldReturn)
            && let Some(node) = findings.landing.as_ref().and_then(|landing| landing.failing_node())
            && let Some(why) = self.why_no_better(candidate, node, counts, below)
        {
            decision.message = format!("{}; {why}", decision.message).into();
        }
        let mut free_domain = None;
        if decision.outcome() == Outcome::Act {
            free_domain = self.predicted_domain(candidate.pod);
            before.into_iter().for_each(|domain| counts.remove(domain));
            free_domain.into_iter().for_each(|domain| counts.add(domain));
        }
        self.push(candidate, decision, findings, free_domain);
    }

    /// `None` where the evictor's own words tell.
    fn why_no_better(&self, candidate: &Candidate<'_>, node: Text, counts: &Counts, below: usize) -> Option<String> {
        let Some(domain) = self.domains.of_node(node) else { return Some(format!("{node} is in no domain")) };
        let pods = counts.of(domain);
        (domain != candidate.domain && pods >= below)
            .then(|| format!("{domain} would already hold {} of its group", count(pods, "pod")))
    }

    /// `room` is `None` where it is not checked.
    fn offer_for_a_place(&mut self, candidate: &Candidate<'_>, mut room: Option<&mut Room<'_>>) {
        let place = room.as_mut().map(|room| room.find(candidate.pod)).transpose();
        let (mut decision, findings) = self.offer(candidate, place.clone().err(), &|_| true);
        let free_domain = place.ok().flatten().filter(|_| decision.outcome() == Outcome::Act);
        if let Some((room, domain)) = room.zip(free_domain) {
            room.take(domain);
            decision.message = format!("{}, and {domain} has room", decision.message).into();
        }
        self.push(candidate, decision, findings, free_domain);
    }

    fn offer(&mut self, candidate: &Candidate<'_>, no_room: Option<String>, helps: Helps<'_>) -> (Decision, Findings) {
        let offer = Offer {
            pod: candidate.pod,
            reason: PodReason::Duplicate.into(),
            why: &candidate.why,
            group: self.group.id(),
            min_ready_seconds: self.group.min_ready_seconds,
            helps,
            reservations: Reservations { no_room, ..Reservations::default() },
        };
        self.evictor.offer(&offer, self.planner)
    }

    fn push(&mut self, candidate: &Candidate<'_>, decision: Decision, findings: Findings, free_domain: Option<Text>) {
        let (id, pods) = (self.group.id(), self.by_domain[&candidate.domain].clone());
        let newest = self.group.pods.last().and_then(|newest| newest.metadata.creation_timestamp);
        let facts = Sharing {
            group: id.name,
            domain: candidate.domain,
            available: pods.len(),
            free_domain,
            findings,
            newest,
            pods,
        };
        self.planner.push(decision.with_facts(facts).in_groups([id]));
    }
}
