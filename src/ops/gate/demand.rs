//! What a pod, or a gang as one pod, asks of each quota that covers it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::ledger::Ledger;
use crate::model::quantity::{Amount, Amounts};
use crate::model::{Handle, Text};

#[derive(Default)]
pub struct Demand {
    /// By position in the ledger.
    pub shares: BTreeMap<usize, Share>,
}

#[derive(Default)]
pub struct Share {
    pub whole: Amounts,
    /// Without that of promised pods, which the ledger holds already.
    pub uncharged: Amounts,
}

pub struct Excess {
    /// The quota's position in the ledger.
    pub account: usize,
    pub quota: Handle,
    pub resource: Text,
    pub requested: Amount,
    pub used: Amount,
    pub hard: Amount,
}

impl Demand {
    pub fn add(&mut self, covering: &[usize], usage: &Amounts, is_charged: bool) {
        for account in covering {
            let share = self.shares.entry(*account).or_default();
            share.whole.add(usage);
            if !is_charged {
                share.uncharged.add(usage);
            }
        }
    }

    pub fn excesses(&self, ledger: &Ledger) -> Vec<Excess> {
        let mut all = Vec::new();
        for (index, share) in &self.shares {
            let account = &ledger.accounts[*index];
            for (resource, hard) in account.hard.iter() {
                let requested = share.whole.get(resource);
                let used = account.used.get(resource) - (requested - share.uncharged.get(resource));
                if requested != Amount::ZERO && used + requested > hard {
                    all.push(Excess { account: *index, quota: account.quota.clone(), resource, requested, used, hard });
                }
            }
        }
        all
    }

    pub fn charge(&self, ledger: &mut Ledger, namespace: Text) {
        for (account, share) in &self.shares {
            ledger.charge(&[*account], namespace, &share.uncharged);
        }
    }
}

impl PartialEq for Excess {
    fn eq(&self, other: &Self) -> bool {
        let figures = |it: &Self| (it.account, it.resource, it.requested, it.used, it.hard);
        figures(self) == figures(other)
    }
}

impl Excess {
    /// Requested, used and hard.
    pub fn figures(&self) -> [String; 3] {
        [self.requested, self.used, self.hard].map(|amount| amount.written_for(&self.resource))
    }

    pub fn missing(&self) -> Amount {
        self.used + self.requested - self.hard
    }

    /// Whether it would be one even if nothing else ran.
    pub fn is_lasting(&self) -> bool {
        self.requested > self.hard
    }
}

impl Serialize for Excess {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ([requested, used, hard], quota) = (self.figures(), &self.quota);
        json!({"kind": quota.kind.name, "quota": quota.meta().name, "resource": self.resource, "requested": requested, "used": used, "hard": hard})
            .serialize(serializer)
    }
}
