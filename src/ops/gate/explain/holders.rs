//! Who holds a quota, and which of them must finish for a pod to fit.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::{Entry, Explainer, MOST_NAMED};
use crate::model::Text;
use crate::model::pod::{POD, Pod};
use crate::model::quantity::Amount;
use crate::model::words::{count, some_of};
use crate::ops::gate::gangs::{Bond, GangName};
use crate::plan::Outcome;
use crate::scheduling::workloads::workload_of;

#[derive(Default)]
struct Holder {
    amount: Amount,
    pods: usize,
    /// Those of them that still have their gate.
    gated: usize,
    /// It is the asking pod's own gang, which cannot finish without it.
    is_asking: bool,
    /// Its controller would replace its pods.
    runs_on: bool,
}

/// The workloads that use one resource of a quota, largest first.
pub struct Holders {
    resource: Text,
    all: Vec<(String, Holder)>,
}

impl Explainer<'_> {
    /// As they stand when `asking` is judged or, without it, after the pass.
    pub fn holders(&mut self, account: usize, resource: Text, asking: Option<&Entry<'_>>) -> Result<Holders> {
        let books = &mut self.books;
        let ahead = self.queue.iter().take_while(|entry| asking.is_none_or(|asking| entry.position < asking.position));
        let released = ahead.filter(|entry| entry.decision.outcome() == Outcome::Act).map(|entry| entry.pod.clone());
        let mut pods: Vec<Arc<Pod>> = released.filter(|pod| !books.counts(pod)).collect();
        pods.extend(books.cluster.all(&POD).filter(|pod| books.counts(pod)));
        pods.retain(|pod| books.ledger.covering(pod).contains(&account));

        let own_gang: Option<GangName> = asking.and_then(|asking| Some(asking.standing.gang.as_ref()?.name));
        let is_shared = !books.ledger.accounts[account].quota.kind.namespaced;
        let mut holders: BTreeMap<String, Holder> = BTreeMap::new();
        for pod in pods {
            let (amount, gang) = (books.meter.usage(&pod)?.get(resource), books.gang_of(&pod).map(|gang| gang.name));
            let is_asking = asking.is_some_and(|asking| asking.pod.is(&pod)) || gang.is_some() && gang == own_gang;
            // A promise is not held against the pods that have it.
            if amount == Amount::ZERO || is_asking && books.is_promised(&pod) {
                continue;
            }
            let name = match (gang.filter(|gang| gang.kind == Bond::PodGroup), workload_of(books.cluster, &pod)) {
                (Some(group), _) => group.to_string(),
                (None, Some((kind, name))) => format!("{kind}/{name}"),
                (None, None) => format!("Pod/{}", pod.metadata.name),
            };
            let runs_on = ["ReplicaSet", "StatefulSet", "DaemonSet"].iter().any(|kind| pod.is_controlled_by(kind));
            let holder = holders
                .entry(if is_shared { format!("{name} in {}", pod.metadata.namespace) } else { name })
                .or_default();
            let gated = holder.gated + usize::from(pod.is_gated());
            *holder = Holder { amount: holder.amount + amount, pods: holder.pods + 1, gated, is_asking, runs_on };
        }
        let mut all = Vec::from_iter(holders);
        all.sort_by_key(|(_, holder)| Reverse(holder.amount));
        Ok(Holders { resource, all })
    }
}

impl Holders {
    pub fn in_words(&self) -> String {
        let describe = |(name, holder): &(String, Holder)| {
            let soon = match holder.gated {
                0 => String::new(),
                gated if gated == holder.pods => ", about to be released".to_owned(),
                gated => format!(", {gated} about to be released"),
            };
            format!("{name} ({} in {}{soon})", holder.amount.written_for(&self.resource), count(holder.pods, "pod"))
        };
        some_of(self.all.iter().map(describe), MOST_NAMED)
    }

    /// Those that would free this much, by choice ones that end by themselves. `None` if all together would not.
    pub fn to_free(&self, missing: Amount) -> Option<String> {
        let others = || self.all.iter().filter(|(_, holder)| !holder.is_asking);
        let ending = fewest(others().filter(|(_, holder)| !holder.runs_on).collect(), missing);
        ending.or_else(|| fewest(others().collect(), missing))
    }
}

/// Of `holders`, largest first, as few as hold this much, and the last of them as small as will do.
fn fewest(holders: Vec<&(String, Holder)>, mut missing: Amount) -> Option<String> {
    let mut chosen: Vec<&str> = Vec::new();
    for (index, (name, largest)) in holders.iter().enumerate() {
        let enough = holders[index..].iter().take_while(|(_, holder)| holder.amount >= missing);
        if let Some((last, _)) = enough.min_by_key(|(_, holder)| holder.amount) {
            chosen.push(last);
            return Some(some_of(chosen, MOST_NAMED));
        }
        chosen.push(name);
        missing = missing - largest.amount;
    }
    None
}
