//! The quotas in play, which pods each covers, and what is charged to it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, bail};

use super::kinds::{CLUSTER_QUOTA, QUOTA, QuotaSpec, ScopeRule};
use super::reach;
use super::usage::is_pod_key;
use crate::model::pod::Pod;
use crate::model::quantity::{Amount, Amounts, Resources};
use crate::model::selector::Requirement;
use crate::model::{Handle, Text};
use crate::plan::{Cluster, Scope};

pub struct Account {
    pub quota: Handle,
    pub namespaces: BTreeSet<Text>,
    /// Pod keys only, here and in the usage.
    pub hard: Amounts,
    pub other_keys: Vec<Text>,
    /// Before this pass's releases.
    pub before: Amounts,
    pub used: Amounts,
    pub used_in: BTreeMap<Text, Amounts>,
    /// Why the quota itself cannot be read. It then covers all pods that it may be meant for.
    pub invalid: Option<String>,
    /// Why the usage is not known: a running pod or a lock under it cannot be read.
    pub unknown: Option<String>,
    scopes: Vec<ScopeRule>,
}

/// Namespace quotas by namespace and name, then cluster quotas by name.
pub struct Ledger {
    pub accounts: Vec<Account>,
    by_namespace: HashMap<Text, Vec<usize>>,
}

impl Ledger {
    pub fn open(cluster: Cluster<'_>, scope: &Scope) -> Self {
        let mut accounts = Vec::new();
        for quota in cluster.all(&QUOTA).filter(|quota| reach::is_selected(scope, quota.metadata.namespace)) {
            accounts.push(Account::open(QUOTA.handle(&quota), &quota.spec, Ok(()), [quota.metadata.namespace].into()));
        }
        for shared in reach::shared_quotas(cluster, scope) {
            let (quota, selector) = (CLUSTER_QUOTA.handle(&shared.quota), shared.check_selector());
            accounts.push(Account::open(quota, &shared.quota.spec.quota, selector, shared.namespaces));
        }
        let mut by_namespace: HashMap<Text, Vec<usize>> = HashMap::new();
        for (index, account) in accounts.iter().enumerate() {
            account.namespaces.iter().for_each(|namespace| by_namespace.entry(*namespace).or_default().push(index));
        }
        Self { accounts, by_namespace }
    }

    /// Positions in `accounts`.
    pub fn covering(&self, pod: &Pod) -> Vec<usize> {
        let nearby = self.by_namespace.get(&pod.metadata.namespace).into_iter().flatten().copied();
        nearby.filter(|index| self.accounts[*index].scopes.iter().all(|rule| meets(pod, rule))).collect()
    }

    pub fn charge(&mut self, covering: &[usize], namespace: Text, usage: &Amounts) {
        for index in covering {
            let Account { hard, used, used_in, .. } = &mut self.accounts[*index];
            let here = used_in.entry(namespace).or_default();
            for (key, _) in hard.iter() {
                *used.entry(key) += usage.get(key);
                *here.entry(key) += usage.get(key);
            }
        }
    }
}

impl Account {
    pub fn is_sound(&self) -> bool {
        self.invalid.is_none() && self.unknown.is_none()
    }

    pub fn is_in(&self, scope: &Scope) -> bool {
        scope.namespace.is_none_or(|only| self.namespaces.contains(&only))
    }

    /// `selector` says whether what chose the namespaces is valid.
    fn open(quota: Handle, spec: &QuotaSpec, selector: Result<()>, namespaces: BTreeSet<Text>) -> Self {
        let implied = spec.scopes.iter().map(|name| ScopeRule {
            scope_name: *name,
            operator: "Exists".into(),
            ..ScopeRule::default()
        });
        let (scopes, unknown_scopes): (Vec<ScopeRule>, Vec<ScopeRule>) =
            implied.chain(spec.scope_selector.match_expressions.iter().cloned()).partition(is_understood);
        let read_limits = || {
            selector?;
            if let Some(flaw) = quota.meta().flaw() {
                bail!("{flaw}");
            }
            if let Some(rule) = unknown_scopes.first() {
                bail!("the scope {} has the unknown operator {:?}", rule.scope_name, rule.operator);
            }
            Amounts::parse(&spec.hard.iter().filter(|(key, _)| is_pod_key(key)).copied().collect())
        };
        let (hard, invalid) = match read_limits() {
            Ok(hard) => (hard, None),
            Err(error) => (Amounts::default(), Some(format!("{quota} cannot be read: {error:#}"))),
        };
        let (before, used, used_in) = Default::default();
        let other_keys = spec.hard.iter().map(|(key, _)| *key).filter(|key| !is_pod_key(key)).collect();
        Self { quota, namespaces, hard, other_keys, before, used, used_in, invalid, unknown: None, scopes }
    }
}

/// Only `PriorityClass` reads the operator.
fn is_understood(rule: &ScopeRule) -> bool {
    rule.scope_name != "PriorityClass" || matches!(rule.operator.as_str(), "In" | "NotIn" | "Exists" | "DoesNotExist")
}

fn meets(pod: &Pod, rule: &ScopeRule) -> bool {
    match rule.scope_name.as_str() {
        "Terminating" => pod.spec.active_deadline_seconds.is_some(),
        "NotTerminating" => pod.spec.active_deadline_seconds.is_none(),
        "BestEffort" => is_best_effort(pod),
        "NotBestEffort" => !is_best_effort(pod),
        "PriorityClass" => {
            let class = Some(pod.spec.priority_class_name.as_str()).filter(|class| !class.is_empty());
            Requirement { key: Text::default(), operator: rule.operator, values: rule.values.clone() }.holds(class)
        }
        "CrossNamespacePodAffinity" => {
            let mut terms = pod.spec.affinity.pod_affinity.all().chain(pod.spec.affinity.pod_anti_affinity.all());
            terms.any(|term| !term.namespaces.is_empty() || term.namespace_selector.is_some())
        }
        _ => false,
    }
}

fn is_best_effort(pod: &Pod) -> bool {
    // A value that does not parse is not zero, and is refused where the pod is charged.
    let asks = |resources: &Resources| {
        let quantities =
            [&resources.requests, &resources.limits].into_iter().flat_map(|side| [side.get("cpu"), side.get("memory")]);
        quantities.flatten().any(|quantity| quantity.amount().map_or(true, |amount| amount > Amount::ZERO))
    };
    match (pod.status.qos_class.as_str(), &pod.spec.resources) {
        ("", Some(resources)) => !asks(resources),
        ("", None) => !pod
            .spec
            .containers
            .iter()
            .chain(pod.spec.init_containers.iter())
            .any(|container| asks(&container.resources)),
        (class, _) => class == "BestEffort",
    }
}
