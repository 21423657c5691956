//! How things stand before any pod is judged: the settings, the gangs, the promises, and what each quota holds.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::controller::Controller;
use super::demand::Excess;
use super::gangs::{Gang, GangName, Gangs};
use super::kinds::Settings;
use super::ledger::Ledger;
use super::locks::Locks;
use super::meter::Meter;
use super::view::Standing;
use super::{Gate, reach, sight};
use crate::model::lease::Lease;
use crate::model::pod::{POD, Pod};
use crate::model::{Key, Time};
use crate::plan::{Cluster, Earlier, Scope, Snapshot};

pub struct Books<'a> {
    pub gate: &'a Gate,
    pub cluster: Cluster<'a>,
    pub settings: Settings,
    pub controller: Controller,
    /// Only under `explain`, which goes on where it may not read.
    pub misses_quotas: bool,
    pub gangs: Gangs,
    pub ledger: Ledger,
    pub locks: Locks,
    pub meter: Meter,
    /// Those of the last turn, which the next most often shares.
    pub last_exceeded: Arc<[Excess]>,
    /// Pods whose release an earlier round had rejected, with their gangs. They go last, and keep their promise only
    /// if nobody else needs the quota.
    yielding: HashSet<Key>,
    /// Pods that an earlier round may have released or promised, whatever the lock shows.
    unconfirmed: HashSet<Key>,
}

impl<'a> Books<'a> {
    /// With the ledger charged for every pod that runs or is promised.
    pub fn open(gate: &'a Gate, snapshot: &'a Snapshot, scope: &Scope, now: Time, earlier: &Earlier) -> Result<Self> {
        let cluster = snapshot.cluster();
        let settings = Settings::of(cluster, gate.calculator)?;
        let mut books = Self {
            gate,
            cluster,
            settings,
            controller: Controller::of(gate, snapshot, now),
            misses_quotas: sight::misses_quotas(snapshot, scope),
            gangs: Gangs::new(gate, cluster),
            ledger: Ledger::open(cluster, scope),
            locks: Locks::new(cluster, settings.cluster_quotas),
            meter: Meter::new(cluster, settings.calculator, now),
            last_exceeded: Arc::default(),
            yielding: HashSet::new(),
            unconfirmed: earlier.unconfirmed().map(|decision| decision.subject.key()).collect(),
        };
        books.yielding = books.those_who_yield(scope, earlier);
        for decision in &earlier.called_off {
            // A promise that was there before this pass may be the running controller's own.
            if books.controller.lease().is_none() || decision.facts::<Standing>().is_some_and(|it| !it.was_promised) {
                books.locks.take_back(decision.subject.meta());
            }
        }
        books.charge_all();
        Ok(books)
    }

    /// A gang that has started does not yield: its other members hold quota for nothing until it is whole.
    fn those_who_yield(&self, scope: &Scope, earlier: &Earlier) -> HashSet<Key> {
        let (mut pods, mut gangs) = (HashSet::new(), HashSet::<GangName>::new());
        for key in earlier.rejected.iter().filter(|key| reach::is_selected(scope, key.namespace)) {
            match self.cluster.get(&POD, &key.namespace, &key.name).and_then(|pod| self.gang_of(&pod)) {
                Some(gang) => gangs.extend((gang.started == 0).then_some(gang.name)),
                None => pods.extend([key.clone()]),
            }
        }
        if !gangs.is_empty() {
            let members =
                self.cluster.all(&POD).filter(|pod| self.gang_of(pod).is_some_and(|it| gangs.contains(&it.name)));
            pods.extend(members.map(|pod| POD.key(&pod.metadata)));
        }
        pods
    }

    fn charge_all(&mut self) {
        for pod in self.cluster.all(&POD) {
            if self.is_promised(&pod) {
                self.locks.keep_promise(&pod);
            }
            let covering = if self.counts(&pod) { self.ledger.covering(&pod) } else { Vec::new() };
            if covering.is_empty() {
                continue;
            }
            match self.meter.usage(&pod) {
                Ok(usage) => self.ledger.charge(&covering, pod.metadata.namespace, &usage),
                // Any tenant can make such a pod, so it must not stop the other quotas.
                Err(error) => {
                    covering.iter().for_each(|index| self.ledger.accounts[*index].unknown = Some(format!("{error:#}")))
                }
            }
        }
        for account in &mut self.ledger.accounts {
            account.before = account.used.clone();
            let mut locks = account.namespaces.iter().filter_map(|namespace| self.locks.as_read(*namespace));
            if let Some(why) = locks.find_map(|lock| lock.flaw_in_words()) {
                account.unknown = Some(why);
            }
        }
    }

    /// The controller's lease, if the pass must leave the releases to it.
    pub fn standing_by_for(&self) -> Option<&Lease> {
        self.controller.lease().filter(|_| !self.gate.ignore_controller)
    }

    pub fn gang_of(&self, pod: &Pod) -> Option<Gang> {
        self.gangs.of(pod, self.cluster)
    }

    pub fn is_promised(&self, pod: &Pod) -> bool {
        self.gate.holds(pod) && (self.locks.names(pod) && !self.yields(pod) || is_among(pod, &self.unconfirmed))
    }

    pub fn yields(&self, pod: &Pod) -> bool {
        is_among(pod, &self.yielding)
    }

    /// Whether a pod uses quota before this pass releases anything.
    pub fn counts(&self, pod: &Pod) -> bool {
        !pod.is_gated() || self.is_promised(pod)
    }
}

fn is_among(pod: &Pod, keys: &HashSet<Key>) -> bool {
    !keys.is_empty() && keys.contains(&POD.key(&pod.metadata))
}
