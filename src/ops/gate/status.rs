//! Keeps a quota's status true to its spec and to the usage after the releases.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::controller::Controller;
use super::kinds::{ClusterQuota, NamespaceQuota, NamespaceStatus, QuotaStatus};
use super::ledger::Account;
use super::usage::is_pod_key;
use super::view::Fullness;
use crate::model::quantity::{Amounts, Quantity};
use crate::model::{Text, is_default};
use crate::plan::{Action, Decision, Step, reasons};

reasons! {
    enum QuotaReason {
        InvalidQuota: Wait,
        LeftToController: Skip,
        StatusChanged: Act,
        UpToDate: Skip,
    }
}

pub fn decide(account: &Account, controller: &Controller) -> Decision {
    let subject = account.quota.clone();
    if let Some(why) = &account.invalid {
        return Decision::new(subject, QuotaReason::InvalidQuota, why.clone());
    }
    let decision = match patch(account) {
        Some(_) if controller.lease().is_some() => {
            Decision::new(subject, QuotaReason::LeftToController, "AAQ's controller keeps its status")
        }
        Some(status) => {
            let action = Action::patch_status(&subject, status).at(Step::Record).bookkeeping();
            Decision::new(subject, QuotaReason::StatusChanged, "its status is brought up to date")
                .with_actions(vec![action])
        }
        None => Decision::new(subject, QuotaReason::UpToDate, "its status is up to date"),
    };
    decision.with_facts(Fullness::of(account))
}

fn patch(account: &Account) -> Option<Value> {
    if let Some(quota) = account.quota.downcast::<NamespaceQuota>() {
        let status = updated(&quota.status, &account.hard, &account.used);
        return (status != quota.status).then(|| replacing(&quota.status, &status));
    }
    let old = &account.quota.downcast::<ClusterQuota>()?.status;
    let total = updated(&old.total, &account.hard, &account.used);
    let mut entries: BTreeMap<Text, NamespaceStatus> =
        old.namespaces.iter().map(|entry| (entry.namespace, entry.clone())).collect();
    for namespace in &account.namespaces {
        entries.entry(*namespace).or_default().namespace = *namespace;
    }
    let none = Amounts::default();
    for (namespace, entry) in &mut entries {
        let hard = if account.namespaces.contains(namespace) { &account.hard } else { &none };
        entry.status = updated(&entry.status, hard, account.used_in.get(namespace).unwrap_or(&none));
    }
    entries.retain(|_, entry| !is_default(&entry.status));
    let is_same = total == old.total
        && entries.len() == old.namespaces.len()
        && old.namespaces.iter().all(|e| entries.get(&e.namespace) == Some(e));
    (!is_same).then(|| json!({"total": replacing(&old.total, &total), "namespaces": Vec::from_iter(entries.values())}))
}

/// Exactly the pod keys of `hard`, and the old status's other keys. An equal value keeps its spelling.
fn updated(old: &QuotaStatus, hard: &Amounts, used: &Amounts) -> QuotaStatus {
    let side = |old: &BTreeMap<Text, Quantity>, amounts: &Amounts| {
        let others = old.iter().filter(|(key, _)| !is_pod_key(key)).map(|(key, quantity)| (*key, *quantity));
        let ours = hard.iter().map(|(key, _)| {
            let amount = amounts.get(key);
            let same = old.get(&key).filter(|quantity| quantity.amount().is_ok_and(|old| old == amount));
            (key, same.copied().unwrap_or_else(|| Quantity(amount.written_for(&key).into())))
        });
        others.chain(ours).collect()
    };
    QuotaStatus { hard: side(&old.hard, hard), used: side(&old.used, used), other: old.other.clone() }
}

/// A merge patch of the pod keys alone.
fn replacing(old: &QuotaStatus, new: &QuotaStatus) -> Value {
    let side = |old: &BTreeMap<Text, Quantity>, new: &BTreeMap<Text, Quantity>| {
        let keys = old.keys().chain(new.keys()).filter(|key| is_pod_key(key));
        json!(keys.map(|key| (key, new.get(key))).collect::<BTreeMap<_, _>>())
    };
    json!({"hard": side(&old.hard, &new.hard), "used": side(&old.used, &new.used)})
}
