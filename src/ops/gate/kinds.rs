//! AAQ's own kinds, and the settings that its configuration gives.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};

use crate::model::node::Phase;
use crate::model::quantity::{Quantities, Quantity};
use crate::model::selector::LabelSelector;
use crate::model::words::some_of;
use crate::model::{Labels, List, Meta, Present, Text, Typed, objects, slim};
use crate::plan::Cluster;

const GROUP: &str = "aaq.kubevirt.io";

pub static QUOTA: Typed<NamespaceQuota> =
    Typed::new(GROUP, "v1alpha1", "ApplicationAwareResourceQuota", "applicationawareresourcequotas")
        .short(&["arq", "arqs"])
        .salvageable();
pub static CLUSTER_QUOTA: Typed<ClusterQuota> =
    Typed::new(GROUP, "v1alpha1", "ApplicationAwareClusterResourceQuota", "applicationawareclusterresourcequotas")
        .cluster_scoped()
        .short(&["acrq", "acrqs"])
        .salvageable();
pub static LOCK: Typed<Lock> = Typed::new(GROUP, "v1alpha1", "AAQJobQueueConfig", "aaqjobqueueconfigs")
    .short(&["aaqjqc", "aaqjqcs"])
    .lock()
    .salvageable();
pub static AAQ: Typed<Installation> = Typed::new(GROUP, "v1alpha1", "AAQ", "aaqs").cluster_scoped();

slim! {
    pub struct NamespaceQuota {
        metadata: Meta,
        spec: QuotaSpec,
        status: QuotaStatus,
    }

    pub struct QuotaSpec {
        hard: Quantities,
        scopes: List<Text>,
        scope_selector: ScopeSelector,
    }

    pub struct ScopeSelector {
        match_expressions: List<ScopeRule>,
    }

    pub struct ScopeRule {
        scope_name: Text,
        operator: Text,
        values: List<Text>,
    }

    pub struct QuotaStatus {
        hard: BTreeMap<Text, Quantity>,
        used: BTreeMap<Text, Quantity>,
        ..other
    }

    pub struct ClusterQuota {
        metadata: Meta,
        spec: ClusterQuotaSpec,
        status: ClusterQuotaStatus,
    }

    pub struct ClusterQuotaSpec {
        quota: QuotaSpec,
        selector: NamespaceSelector,
    }

    pub struct NamespaceSelector {
        labels: LabelSelector,
        annotations: Labels,
    }

    pub struct ClusterQuotaStatus {
        total: QuotaStatus,
        namespaces: Vec<NamespaceStatus>,
    }

    pub struct NamespaceStatus {
        namespace: Text,
        status: QuotaStatus,
        // Kept because the patch replaces the whole list.
        ..other
    }

    pub struct Lock {
        metadata: Meta,
        status: LockStatus,
    }

    pub struct LockStatus {
        pods_in_job_queue: Vec<String>,
        controller_lock: BTreeMap<Text, bool>,
    }

    pub struct Installation {
        metadata: Meta,
        spec: InstallationSpec,
        status: Phase,
    }

    pub struct InstallationSpec {
        configuration: Configuration,
    }

    pub struct Configuration {
        vmi_calculator_configuration: Option<CalculatorChoice>,
        allow_application_aware_cluster_resource_quota: bool,
        sidecar_evaluators: Vec<Present>,
    }

    pub struct CalculatorChoice {
        config_name: Text,
    }
}

objects!(NamespaceQuota, ClusterQuota, Lock, Installation);

/// How a virtual machine's pods are charged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calculator {
    VmiPodUsage,
    VirtualResources,
    DedicatedVirtualResources,
    GuestEffectiveResources,
    Ignore,
}

impl Calculator {
    pub const ALL: [Self; 5] = [
        Self::VmiPodUsage,
        Self::VirtualResources,
        Self::DedicatedVirtualResources,
        Self::GuestEffectiveResources,
        Self::Ignore,
    ];

    /// As AAQ's configuration spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::VmiPodUsage => "VmiPodUsage",
            Self::VirtualResources => "VirtualResources",
            Self::DedicatedVirtualResources => "DedicatedVirtualResources",
            Self::GuestEffectiveResources => "GuestEffectiveResources",
            Self::Ignore => "IgnoreVmiCalculator",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|calculator| calculator.name() == name)
    }
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub calculator: Calculator,
    pub cluster_quotas: bool,
    pub has_sidecar_evaluators: bool,
}

impl Settings {
    pub fn of(cluster: Cluster<'_>, chosen: Option<Calculator>) -> Result<Self> {
        let active: Vec<_> = cluster.all(&AAQ).filter(|aaq| aaq.status.phase != "Error").collect();
        let configuration = match &active[..] {
            [] => None,
            [only] => Some(&only.spec.configuration),
            _ => bail!(
                "several AAQ objects are active ({}); delete all but one",
                some_of(active.iter().map(|aaq| &aaq.metadata.name), 5)
            ),
        };
        let calculator = match (
            chosen,
            configuration.and_then(|c| c.vmi_calculator_configuration.as_ref()).map(|c| c.config_name.as_str()),
        ) {
            (Some(chosen), _) => chosen,
            (None, None) => Calculator::VmiPodUsage,
            (None, Some("")) => Calculator::DedicatedVirtualResources,
            (None, Some(name)) => Calculator::named(name).ok_or_else(|| {
                anyhow!("the AAQ names the unknown calculator {name:?}; choose one with --vmi-calculator")
            })?,
        };
        Ok(Self {
            calculator,
            cluster_quotas: configuration.is_none_or(|c| c.allow_application_aware_cluster_resource_quota),
            has_sidecar_evaluators: configuration.is_some_and(|c| !c.sidecar_evaluators.is_empty()),
        })
    }
}

impl NamespaceSelector {
    pub fn selects(&self, namespace: &Meta) -> bool {
        self.labels.matches(&namespace.labels)
            && self.annotations.iter().all(|(key, value)| namespace.annotations.get(key) == Some(value))
    }
}
