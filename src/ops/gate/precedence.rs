//! What a pod that waits for quota keeps from the pods behind it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::demand::{Demand, Excess};
use super::ledger::Ledger;
use crate::model::quantity::{Amount, Amounts};
use crate::model::{Handle, Text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Discipline {
    /// Any pod that fits goes.
    Overtaking,
    StrictFifo,
    Reserve,
}

/// The earlier pod that another waits behind.
#[derive(Clone)]
pub struct Blocker {
    pub pod: Handle,
    pub quota: Handle,
    /// What it has reserved; `None` where it has closed the quota.
    pub resource: Option<Text>,
}

/// What waiting pods have laid on one quota.
#[derive(Clone, Default)]
struct Claims {
    closed_by: Option<Handle>,
    /// The keys that some pod has exceeded.
    awaited: BTreeSet<Text>,
    reserved: Amounts,
    first_to_reserve: BTreeMap<Text, Handle>,
}

pub struct Precedence {
    discipline: Discipline,
    /// By position in the ledger.
    claims: BTreeMap<usize, Claims>,
}

impl Precedence {
    pub fn new(discipline: Discipline) -> Self {
        Self { discipline, claims: BTreeMap::new() }
    }

    /// For a pod, or a gang's first, that will fit once others finish.
    pub fn claim(&mut self, pod: &Handle, demand: &Demand, exceeded: &[Excess]) {
        match self.discipline {
            Discipline::Overtaking => {}
            Discipline::StrictFifo => {
                for excess in exceeded {
                    self.claims.entry(excess.account).or_default().closed_by.get_or_insert_with(|| pod.clone());
                }
            }
            Discipline::Reserve => {
                let mut is_first = false;
                for excess in exceeded {
                    is_first |= self.claims.entry(excess.account).or_default().awaited.insert(excess.resource);
                }
                if is_first {
                    self.reserve(pod, demand);
                }
            }
        }
    }

    fn reserve(&mut self, pod: &Handle, demand: &Demand) {
        for (account, share) in &demand.shares {
            let claims = self.claims.entry(*account).or_default();
            for (key, amount) in share.uncharged.iter().filter(|(_, amount)| *amount != Amount::ZERO) {
                *claims.reserved.entry(key) += amount;
                claims.first_to_reserve.entry(key).or_insert_with(|| pod.clone());
            }
        }
    }

    /// For a demand that exceeds no quota.
    pub fn blocker(&self, ledger: &Ledger, demand: &Demand) -> Option<Arc<Blocker>> {
        for (index, share) in &demand.shares {
            let (Some(claims), account) = (self.claims.get(index), &ledger.accounts[*index]) else { continue };
            let blocker = |pod: &Handle, resource: Option<Text>| {
                Arc::new(Blocker { pod: pod.clone(), quota: account.quota.clone(), resource })
            };
            for (key, hard) in account.hard.iter().filter(|(key, _)| share.whole.get(*key) != Amount::ZERO) {
                if let Some(pod) = &claims.closed_by {
                    return Some(blocker(pod, None));
                }
                if account.used.get(key) + claims.reserved.get(key) + share.uncharged.get(key) > hard {
                    return claims.first_to_reserve.get(&key).map(|pod| blocker(pod, Some(key)));
                }
            }
        }
        None
    }
}
