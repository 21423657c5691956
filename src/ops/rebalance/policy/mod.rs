//! A DeschedulerPolicy, checked as upstream checks it, and laid out as the steps of a pass.

mod document;
mod profile;
mod providers;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

pub use self::document::KEY;
pub use self::profile::Step;
use self::profile::{Profile, Steps};
use self::providers::{Collector, Provider};
use super::arguments::{UnknownField, typed, unknown_in, within, zero_nulls};
use super::default_evictor::DefaultEvictor;
use super::plugin::Needs;
use crate::error::{hinted, usage};
use crate::model::config_map::{CONFIG_MAP, without_logins};
use crate::model::selector::Selector;
use crate::model::{Text, slim};
use crate::plan::{Cluster, Query};

pub const BUILT_IN: &str = include_str!("built_in.yaml");

slim! {
    struct Written {
        api_version: String,
        kind: String,
        node_selector: String,
        max_no_of_pods_to_evict_total: Option<u64>,
        max_no_of_pods_to_evict_per_node: Option<u64>,
        max_no_of_pods_to_evict_per_namespace: Option<u64>,
        grace_period_seconds: Option<i64>,
        eviction_failure_event_notification: bool,
        metrics_providers: Vec<Provider>,
        metrics_collector: Collector,
        profiles: Vec<Profile>,
    }
}

pub struct Policy {
    /// As it was written, without any ConfigMap around it.
    pub(super) text: String,
    pub(super) node_selector: Selector,
    /// In all, for each node, and for each namespace.
    pub(super) caps: [Option<u64>; 3],
    pub(super) grace_period_seconds: Option<i64>,
    /// Every profile's `deschedule` plugins, then every profile's `balance` plugins.
    pub(super) steps: Vec<Step>,
    /// One for each profile, with steps or without.
    pub(super) evictors: Vec<Arc<DefaultEvictor>>,
    pub(super) warnings: Vec<String>,
}

pub enum PolicySource {
    BuiltIn(Arc<Policy>),
    File(Arc<Policy>),
    ConfigMap { namespace: Text, name: Text },
}

impl Policy {
    /// Of a policy, or of a ConfigMap that holds one.
    pub fn parse(text: &str) -> Result<Self> {
        // A complaint may quote a value.
        Self::read(text, false).map_err(|error| anyhow!(without_logins(&format!("{error:#}"))))
    }

    fn read(text: &str, is_built_in: bool) -> Result<Self> {
        let (text, mut document, mut warnings) = document::policy_in(text)?;
        zero_nulls(&mut document);
        for UnknownField { path, suggestion } in unknown_in::<Written>(&document)? {
            warnings.push(format!("{path} is ignored; {suggestion}"));
        }
        let written: Written = typed(&document)?;
        let node_selector = written.node_selector.parse().context("nodeSelector")?;
        let providers = providers::check(&written.metrics_providers, &written.metrics_collector, &mut warnings)?;

        let (mut steps, mut evictors) = (Steps::default(), Vec::new());
        for (index, profile) in written.profiles.iter().enumerate() {
            let (path, mut own) = (format!("profiles[{index}]"), Vec::new());
            evictors.push(within(&path, profile.add_to(&mut steps, &providers, is_built_in, &mut own))?);
            warnings.extend(own.into_iter().map(|warning| format!("{path}.{warning}")));
        }
        let mut steps = steps.in_order();
        for (number, Step { stage, .. }) in steps.iter_mut().enumerate() {
            stage.number = number;
            stage.shows_profile = written.profiles.len() > 1;
            stage.reports_failures = written.eviction_failure_event_notification;
        }
        if steps.is_empty() {
            warnings.push("no plugin gets to run, so nothing is evicted".to_owned());
        }
        Ok(Self {
            text,
            node_selector,
            caps: [
                written.max_no_of_pods_to_evict_total,
                written.max_no_of_pods_to_evict_per_node,
                written.max_no_of_pods_to_evict_per_namespace,
            ],
            grace_period_seconds: written.grace_period_seconds,
            steps,
            evictors,
            warnings: warnings.into_iter().map(|warning| format!("in the policy, {warning}")).collect(),
        })
    }

    pub(super) fn needs(&self) -> Needs {
        let priority_classes = self.evictors.iter().any(|evictor| evictor.reads_priority_classes());
        let mut needs = Needs { priority_classes, ..Needs::default() };
        for Step { plugin, evictor, .. } in &self.steps {
            needs.namespaces |= evictor.reads_namespaces();
            needs.claims |= evictor.reads_claims();
            plugin.add_needs(&mut needs);
        }
        needs
    }
}

impl PolicySource {
    pub fn built_in() -> Result<Self> {
        Ok(Self::BuiltIn(Policy::read(BUILT_IN, true)?.into()))
    }

    /// `None` if it has to be read from the cluster.
    pub(super) fn known(&self) -> Option<&Policy> {
        match self {
            Self::BuiltIn(policy) | Self::File(policy) => Some(policy),
            Self::ConfigMap { .. } => None,
        }
    }

    pub(super) fn query(&self) -> Option<Query> {
        let Self::ConfigMap { namespace, name } = *self else { return None };
        Some(Query::one(&CONFIG_MAP, namespace, name))
    }

    pub(super) fn in_cluster(&self, cluster: Cluster<'_>) -> Result<Arc<Policy>> {
        let (namespace, name) = match self {
            Self::BuiltIn(policy) | Self::File(policy) => return Ok(policy.clone()),
            Self::ConfigMap { namespace, name } => (namespace, name),
        };
        let Some(map) = cluster.get(&CONFIG_MAP, namespace, name) else {
            return Err(hinted(
                format!("there is no ConfigMap {name} in namespace {namespace}"),
                "`kubectl get configmaps -A` lists them; the descheduler's is usually in kube-system",
            ));
        };
        let policy = document::text_in(&map).and_then(Policy::parse);
        policy.map(Arc::new).map_err(|error| usage(format!("--policy-configmap {namespace}/{name}: {error:#}")))
    }
}
