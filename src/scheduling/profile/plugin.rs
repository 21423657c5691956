//! kube-scheduler's default plugins, and the points at which each takes part.

use std::fmt;

use anyhow::{Result, bail};
use serde::Serialize;

/// In the default order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Plugin {
    SchedulingGates,
    PrioritySort,
    NodeUnschedulable,
    NodeName,
    TaintToleration,
    NodeAffinity,
    NodePorts,
    NodeResourcesFit,
    VolumeRestrictions,
    NodeVolumeLimits,
    VolumeBinding,
    VolumeZone,
    PodTopologySpread,
    InterPodAffinity,
    DynamicResources,
    DefaultPreemption,
    NodeResourcesBalancedAllocation,
    ImageLocality,
    DefaultBinder,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Point {
    PreFilter,
    Filter,
    PreScore,
    Score,
}

impl Plugin {
    /// With their weights.
    pub const DEFAULTS: [(Self, i64); 19] = [
        (Self::SchedulingGates, 1),
        (Self::PrioritySort, 1),
        (Self::NodeUnschedulable, 1),
        (Self::NodeName, 1),
        (Self::TaintToleration, 3),
        (Self::NodeAffinity, 2),
        (Self::NodePorts, 1),
        (Self::NodeResourcesFit, 1),
        (Self::VolumeRestrictions, 1),
        (Self::NodeVolumeLimits, 1),
        (Self::VolumeBinding, 1),
        (Self::VolumeZone, 1),
        (Self::PodTopologySpread, 2),
        (Self::InterPodAffinity, 2),
        (Self::DynamicResources, 1),
        (Self::DefaultPreemption, 1),
        (Self::NodeResourcesBalancedAllocation, 1),
        (Self::ImageLocality, 1),
        (Self::DefaultBinder, 1),
    ];

    pub const OF_VOLUMES: [Self; 4] =
        [Self::VolumeRestrictions, Self::NodeVolumeLimits, Self::VolumeBinding, Self::VolumeZone];

    pub fn named(name: &str) -> Option<Self> {
        Self::DEFAULTS.into_iter().map(|(plugin, _)| plugin).find(|plugin| plugin.to_string() == name)
    }

    /// kube-scheduler ignores an unknown name where it only configures or disables, so a slip would go unnoticed.
    pub fn check_spelling(name: &str) -> Result<()> {
        let mut names = Self::DEFAULTS.into_iter().map(|(plugin, _)| plugin.to_string());
        match names.find(|known| strsim::damerau_levenshtein(&known.to_lowercase(), &name.to_lowercase()) <= 2) {
            Some(known) if known != name => bail!("there is no plugin {name}; did you mean {known}?"),
            _ => Ok(()),
        }
    }

    pub fn points(self) -> &'static [Point] {
        use Point::{Filter, PreFilter, PreScore, Score};
        match self {
            Self::SchedulingGates | Self::PrioritySort | Self::DefaultPreemption | Self::DefaultBinder => &[],
            Self::NodeUnschedulable | Self::NodeName => &[Filter],
            Self::TaintToleration => &[Filter, PreScore, Score],
            Self::NodePorts
            | Self::VolumeRestrictions
            | Self::NodeVolumeLimits
            | Self::VolumeZone
            | Self::DynamicResources => &[PreFilter, Filter],
            Self::NodeAffinity
            | Self::NodeResourcesFit
            | Self::VolumeBinding
            | Self::PodTopologySpread
            | Self::InterPodAffinity => &[PreFilter, Filter, PreScore, Score],
            Self::NodeResourcesBalancedAllocation => &[PreScore, Score],
            Self::ImageLocality => &[Score],
        }
    }
}

impl fmt::Display for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
