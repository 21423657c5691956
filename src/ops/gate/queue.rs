//! The queue of gated pods: each is judged against the ledger, and charged to it if released.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::kinds::Settings;
use super::ledger::Ledger;
use super::locks::Locks;
use super::meter::Meter;
use super::view::{self, Excess, Standing};
use super::{Gate, reach};
use crate::model::pod::{POD, Pod};
use crate::model::quantity::{Amount, Amounts};
use crate::model::words::some_of;
use crate::model::{Key, Time};
use crate::plan::{Action, Cluster, Decision, Earlier, Group, Planner, Scope, reasons};

reasons! {
    /// In the order in which they are tried.
    pub enum PodReason {
        NamespaceTerminating: Skip,
        OtherGates: Wait,
        SidecarEvaluators: Wait,
        InvalidQuantity: Wait,
        InvalidQuota: Wait,
        ExceedsQuota: Wait,
        BehindEarlierPod: Wait,
        Fits: Act,
    }
}

pub struct Queue<'a> {
    gate: &'a Gate,
    cluster: Cluster<'a>,
    /// Pods whose release an earlier round had rejected. They go last, and keep their promise only if
    /// nobody else needs the quota.
    yielding: HashSet<Key>,
    /// Pods that an earlier round may have released or promised, whatever the lock shows.
    unconfirmed: HashSet<Key>,
    pub settings: Settings,
    pub ledger: Ledger,
    pub locks: Locks,
    pub meter: Meter,
}

impl<'a> Queue<'a> {
    /// With the ledger charged for every pod that runs or is promised.
    pub fn open(gate: &'a Gate, cluster: Cluster<'a>, scope: &Scope, now: Time, earlier: &Earlier) -> Result<Self> {
        let settings = Settings::of(cluster, gate.calculator)?;
        let yielding =
            earlier.rejected.iter().filter(|key| reach::is_selected(scope, key.namespace)).cloned().collect();
        let unconfirmed = earlier.unconfirmed().map(|decision| decision.subject.key()).collect();
        let (ledger, locks) = (Ledger::open(cluster, scope), Locks::new(cluster, settings.cluster_quotas));
        let mut queue = Self {
            gate,
            cluster,
            yielding,
            unconfirmed,
            settings,
            ledger,
            locks,
            meter: Meter::new(cluster, settings.calculator, now),
        };
        for pod in cluster.all(&POD) {
            if queue.is_promised(&pod) {
                queue.locks.keep_promise(&pod);
            }
            let covering = if queue.counts(&pod) { queue.ledger.covering(&pod) } else { Vec::new() };
            if !covering.is_empty() {
                match queue.meter.usage(&pod) {
                    Ok(usage) => queue.ledger.charge(&covering, pod.metadata.namespace, &usage),
                    // Any tenant can make such a pod, so it must not stop the other quotas.
                    Err(error) => covering
                        .iter()
                        .for_each(|index| queue.ledger.accounts[*index].unknown = Some(format!("{error:#}"))),
                }
            }
        }
        for account in &mut queue.ledger.accounts {
            account.before = account.used.clone();
            let mut locks = account.namespaces.iter().filter_map(|namespace| queue.locks.as_read(*namespace));
            if let Some(why) = locks.find_map(|lock| lock.flaw_in_words()) {
                account.unknown = Some(why);
            }
        }
        Ok(queue)
    }

    pub fn is_promised(&self, pod: &Pod) -> bool {
        self.gate.holds(pod) && (self.locks.names(pod) && !self.yields(pod) || is_among(pod, &self.unconfirmed))
    }

    fn yields(&self, pod: &Pod) -> bool {
        is_among(pod, &self.yielding)
    }

    /// Whether a pod uses quota before this pass releases anything.
    pub fn counts(&self, pod: &Pod) -> bool {
        pod.spec.scheduling_gates.is_empty() || self.is_promised(pod)
    }

    pub fn decide(&mut self, planner: &mut Planner<'_>) {
        let scope = planner.scope;
        let is_subject = |pod: &Arc<Pod>| {
            self.gate.holds(pod)
                && reach::is_selected(scope, pod.metadata.namespace)
                && scope.selector.matches(&pod.metadata.labels)
        };
        let mut pods: Vec<Arc<Pod>> = self.cluster.all(&POD).filter(is_subject).collect();
        // The sort is stable, and the pods come by namespace and name.
        pods.sort_by_cached_key(|pod| {
            (self.yields(pod), !self.is_promised(pod), Reverse(pod.spec.priority()), pod.metadata.creation_timestamp)
        });
        planner.decisions.reserve_exact(pods.len() + 2 * self.ledger.accounts.len());
        for (index, pod) in pods.iter().enumerate() {
            let mut standing = Standing::new(index + 1, pod.spec.priority());
            let decision = self.judge(pod, &mut standing, planner);
            match decision.reason() {
                Some(PodReason::Fits) => self.locks.release(pod, planner.decisions.len()),
                Some(PodReason::ExceedsQuota | PodReason::OtherGates) => self.locks.drop_promise(pod),
                Some(
                    PodReason::NamespaceTerminating
                    | PodReason::SidecarEvaluators
                    | PodReason::InvalidQuantity
                    | PodReason::InvalidQuota
                    | PodReason::BehindEarlierPod,
                )
                | None => {}
            }
            planner.push(decision.with_facts(standing).in_groups([Group::whole(pod.metadata.namespace)]));
        }
    }

    fn judge(&mut self, pod: &Arc<Pod>, standing: &mut Standing, planner: &mut Planner<'_>) -> Decision {
        let subject = POD.handle(pod);
        let mut others =
            pod.spec.scheduling_gates.iter().map(|gate| gate.name).filter(|name| *name != self.gate.name).peekable();
        if reach::is_terminating(self.cluster, pod.metadata.namespace) {
            return Decision::new(subject, PodReason::NamespaceTerminating, "its namespace is being deleted");
        }
        if others.peek().is_some() {
            return Decision::new(
                subject,
                PodReason::OtherGates,
                format!("it also waits at the gate {}", some_of(others, 5)),
            );
        }
        if self.settings.has_sidecar_evaluators {
            return Decision::new(
                subject,
                PodReason::SidecarEvaluators,
                "AAQ has sidecar evaluators, so only AAQ can tell its usage",
            );
        }

        if let Some(lock) = self.locks.as_read(pod.metadata.namespace)
            && let Some(wait) = Decision::unreadable(&subject, &lock)
        {
            return wait;
        }

        let (covering, is_promised) = (self.ledger.covering(pod), self.is_promised(pod));
        let invalid = |why: String| Decision::new(subject.clone(), PodReason::InvalidQuantity, why);
        let demand = match self.meter.usage(pod) {
            Ok(demand) => demand,
            Err(error) => {
                planner.errors.insert(format!("{error:#}"));
                return invalid(format!("{error:#}"));
            }
        };
        if let Some(why) = covering.iter().find_map(|index| self.ledger.accounts[*index].invalid.clone()) {
            return Decision::new(subject, PodReason::InvalidQuota, why);
        }
        if let Some(why) = covering.iter().find_map(|index| self.ledger.accounts[*index].unknown.as_ref()) {
            return invalid(format!("the usage of its quota is unknown because of {why}"));
        }
        standing.demand = Some(demand.clone());
        standing.exceeded = covering.iter().flat_map(|index| self.excesses(*index, &demand, is_promised)).collect();
        if !standing.exceeded.is_empty() {
            if self.gate.strict_fifo {
                for excess in &standing.exceeded {
                    self.ledger.accounts[excess.account].closed_by.get_or_insert_with(|| pod.metadata.path());
                }
            }
            return Decision::new(subject, PodReason::ExceedsQuota, view::shortfall(&standing.exceeded)).announced();
        }
        let accounts = covering.iter().map(|index| &self.ledger.accounts[*index]);
        let mut wanted = accounts.filter(|account| account.hard.iter().any(|(key, _)| demand.get(key) != Amount::ZERO));
        if let Some((account, ahead)) = wanted.find_map(|account| Some((account, account.closed_by.as_ref()?))) {
            standing.behind = account.quota.meta().name.as_str().into();
            let message = format!("pod {ahead} is ahead of it and waits for quota {}", standing.behind);
            return Decision::new(subject, PodReason::BehindEarlierPod, message);
        }

        let fits = if covering.is_empty() { "no quota covers it" } else { "it fits every quota that covers it" };
        let mut release = Action::patch(&subject, json!({"spec": {"schedulingGates": null}}));
        release.is_handed_on = self.settings.has_controller;
        let actions = vec![release];
        if let Err(hold) = planner.admit(&subject, &actions) {
            if self.yields(pod) && self.locks.names(pod) {
                self.locks.keep_promise(pod);
                self.ledger.charge(&covering, pod.metadata.namespace, &demand);
            }
            return hold.decision(subject, fits);
        }
        if !is_promised {
            self.ledger.charge(&covering, pod.metadata.namespace, &demand);
        }
        Decision::new(subject, PodReason::Fits, fits).with_actions(actions)
    }

    fn excesses(&self, index: usize, demand: &Amounts, is_charged: bool) -> impl Iterator<Item = Excess> {
        let account = &self.ledger.accounts[index];
        account.hard.iter().filter_map(move |(resource, hard)| {
            let requested = demand.get(resource);
            let used = account.used.get(resource) - if is_charged { requested } else { Amount::ZERO };
            let excess = || Excess { account: index, quota: account.quota.clone(), resource, requested, used, hard };
            (requested != Amount::ZERO && used + requested > hard).then(excess)
        })
    }
}

fn is_among(pod: &Pod, keys: &HashSet<Key>) -> bool {
    !keys.is_empty() && keys.contains(&POD.key(&pod.metadata))
}
