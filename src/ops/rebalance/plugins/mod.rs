//! The descheduler's plugins, a file each: its arguments, the pods that it selects, and the landings that help.

mod duplicates;
mod failed_pods;
mod high_node_utilization;
mod inter_pod_anti_affinity;
mod low_node_utilization;
mod node_affinity;
mod node_taints;
mod pod_life_time;
mod too_many_restarts;
mod topology_spread_constraint;

use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::plugin::Plugin;
use super::utilization::Providers;
use super::view::PluginName;

pub const DESCHEDULING: [PluginName; 6] = [
    PluginName::PodLifeTime,
    PluginName::RemoveFailedPods,
    PluginName::RemovePodsHavingTooManyRestarts,
    PluginName::RemovePodsViolatingNodeTaints,
    PluginName::RemovePodsViolatingNodeAffinity,
    PluginName::RemovePodsViolatingInterPodAntiAffinity,
];

pub const BALANCING: [PluginName; 4] = [
    PluginName::RemoveDuplicates,
    PluginName::RemovePodsViolatingTopologySpreadConstraint,
    PluginName::LowNodeUtilization,
    PluginName::HighNodeUtilization,
];

/// What arguments are read against, and where to say what is odd about them.
pub struct Setting<'a> {
    pub providers: &'a Providers,
    /// As a `balance` plugin.
    pub is_enabled: bool,
    pub warnings: Vec<String>,
}

/// A plugin for each run that these arguments call for.
pub fn parse(name: PluginName, args: &Value, setting: &mut Setting<'_>) -> Result<Vec<Arc<dyn Plugin>>> {
    setting.warnings.extend(indirect_owners(args));
    let plugin: Arc<dyn Plugin> = match name {
        PluginName::PodLifeTime => Arc::new(pod_life_time::parse(args)?),
        PluginName::RemoveFailedPods => Arc::new(failed_pods::parse(args)?),
        PluginName::RemovePodsHavingTooManyRestarts => Arc::new(too_many_restarts::parse(args)?),
        PluginName::RemovePodsViolatingNodeTaints => Arc::new(node_taints::parse(args)?),
        PluginName::RemovePodsViolatingNodeAffinity => return node_affinity::parse(args, &mut setting.warnings),
        PluginName::RemovePodsViolatingInterPodAntiAffinity => Arc::new(inter_pod_anti_affinity::parse(args)?),
        PluginName::RemoveDuplicates => Arc::new(duplicates::parse(args)?),
        PluginName::RemovePodsViolatingTopologySpreadConstraint => Arc::new(topology_spread_constraint::parse(args)?),
        PluginName::LowNodeUtilization => Arc::new(low_node_utilization::parse(args, setting)?),
        PluginName::HighNodeUtilization => Arc::new(high_node_utilization::parse(args)?),
    };
    Ok(vec![plugin])
}

/// Warnings about the kinds that people list as owners, although their pods name another.
fn indirect_owners(args: &Value) -> impl Iterator<Item = String> {
    ["excludeOwnerKinds", "ownerKinds.include", "ownerKinds.exclude"].into_iter().flat_map(move |path| {
        let listed = path.split('.').fold(args, |value, name| &value[name]).as_array();
        [("Deployment", "ReplicaSet"), ("CronJob", "Job")]
            .into_iter()
            .filter(move |(kind, _)| listed.is_some_and(|kinds| kinds.iter().any(|it| it == kind)))
            .map(move |(kind, direct)| format!("{path}: a {kind} owns no pods; did you mean {direct}?"))
    })
}
