//! Why a node does not take a pod. The text is kube-scheduler's own, and is made only when a report asks.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::load::Resource;
use super::profile::Plugin;
use crate::model::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    /// Every node's, found before any was looked at.
    Outright(Text),
    /// The pod's node affinity names other nodes. With the filter that refused its nominated node.
    NotNamed(Option<Plugin>),
    /// The model's own: the node, or a pod on it, has a quantity that cannot be read.
    Unreadable,
    Cordoned,
    Taint,
    AddedAffinity,
    NodeAffinity,
    HostPort,
    TooManyPods,
    Insufficient(Resource),
    DiskInUse,
    ClaimInUse,
    TooManyVolumes,
    VolumeElsewhere,
    VolumeMissing,
    NoVolume,
    NoStorage,
    VolumeZone,
    SpreadLabel,
    Spread,
    PodAffinity,
    PodAntiAffinity,
    Repelled,
}

impl Objection {
    /// A few words for people, and the scheduler's.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Outright(text) => (text.as_str(), text.as_str()),
            Self::NotNamed(_) => ("not named by its node affinity", "node(s) didn't satisfy plugin(s)"),
            Self::Unreadable => ("cannot be read", "node(s) had a quantity that cannot be read"),
            Self::Cordoned => ("cordoned", "node(s) were unschedulable"),
            Self::Taint => ("untolerated taint", "node(s) had untolerated taint(s)"),
            Self::AddedAffinity => {
                ("outside the profile's affinity", "node(s) didn't match scheduler-enforced node affinity")
            }
            Self::NodeAffinity => ("node selector or affinity", "node(s) didn't match Pod's node affinity/selector"),
            Self::HostPort => ("host port in use", "node(s) didn't have free ports for the requested pod ports"),
            Self::TooManyPods => ("too many pods", "Too many pods"),
            Self::Insufficient(_) => ("Insufficient", "Insufficient"),
            Self::DiskInUse => ("disk in use", "node(s) had no available disk"),
            Self::ClaimInUse => (
                "claim in use",
                "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod",
            ),
            Self::TooManyVolumes => ("too many volumes", "node(s) exceed max volume count"),
            Self::VolumeElsewhere => ("volume out of reach", "node(s) didn't match PersistentVolume's node affinity"),
            Self::VolumeMissing => {
                ("volume missing", "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)")
            }
            Self::NoVolume => ("no volume to bind", "node(s) didn't find available persistent volumes to bind"),
            Self::NoStorage => ("too little storage", "node(s) did not have enough free storage"),
            Self::VolumeZone => ("volume in another zone", "node(s) had no available volume zone"),
            Self::SpreadLabel => (
                "no label to spread by",
                "node(s) didn't match pod topology spread constraints (missing required label)",
            ),
            Self::Spread => ("spread constraint", "node(s) didn't match pod topology spread constraints"),
            Self::PodAffinity => ("pod affinity", "node(s) didn't match pod affinity rules"),
            Self::PodAntiAffinity => ("pod anti-affinity", "node(s) didn't match pod anti-affinity rules"),
            Self::Repelled => {
                ("another pod's anti-affinity", "node(s) didn't satisfy existing pods anti-affinity rules")
            }
        }
    }

    /// The filter that raises it. `None` for the short cuts of several, and for the model's own.
    pub fn filter(self) -> Option<Plugin> {
        Some(match self {
            Self::Outright(_) | Self::Unreadable => return None,
            Self::Cordoned => Plugin::NodeUnschedulable,
            Self::Taint => Plugin::TaintToleration,
            Self::NotNamed(_) | Self::AddedAffinity | Self::NodeAffinity => Plugin::NodeAffinity,
            Self::HostPort => Plugin::NodePorts,
            Self::TooManyPods | Self::Insufficient(_) => Plugin::NodeResourcesFit,
            Self::DiskInUse | Self::ClaimInUse => Plugin::VolumeRestrictions,
            Self::TooManyVolumes => Plugin::NodeVolumeLimits,
            Self::VolumeElsewhere | Self::VolumeMissing | Self::NoVolume | Self::NoStorage => Plugin::VolumeBinding,
            Self::VolumeZone => Plugin::VolumeZone,
            Self::SpreadLabel | Self::Spread => Plugin::PodTopologySpread,
            Self::PodAffinity | Self::PodAntiAffinity | Self::Repelled => Plugin::InterPodAffinity,
        })
    }

    pub fn brief(self) -> String {
        match self {
            Self::Insufficient(_) => self.to_string(),
            _ => self.words().0.to_owned(),
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words().1)?;
        match self {
            Self::Insufficient(resource) => write!(f, " {resource}"),
            Self::NotNamed(None | Some(Plugin::NodeAffinity)) => write!(f, " [NodeAffinity]"),
            Self::NotNamed(Some(other)) => {
                let mut names = [Plugin::NodeAffinity.to_string(), other.to_string()];
                names.sort();
                write!(f, " [{}]", names.join(" "))
            }
            _ => Ok(()),
        }
    }
}

/// How many nodes raise each objection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(Vec<(Objection, usize)>);

impl Tally {
    pub fn add(&mut self, objection: Objection, nodes: usize) {
        match self.0.iter_mut().find(|(known, _)| *known == objection) {
            Some((_, number)) => *number += nodes,
            None => self.0.push((objection, nodes)),
        }
    }

    /// The commonest first.
    pub fn ranked(&self) -> Vec<(Objection, usize)> {
        let mut ranked = self.0.clone();
        ranked.sort_by_key(|(objection, nodes)| (std::cmp::Reverse(*nodes), *objection));
        ranked
    }

    /// By the scheduler's text.
    pub fn by_text(&self) -> BTreeMap<String, usize> {
        self.0.iter().map(|(objection, nodes)| (objection.to_string(), *nodes)).collect()
    }
}

/// `6 untolerated taint, 4 Insufficient memory`.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |(objection, nodes): (Objection, usize)| match objection {
            Objection::Outright(text) => text.to_string(),
            _ => format!("{nodes} {}", objection.brief()),
        };
        f.write_str(&self.ranked().into_iter().map(part).collect::<Vec<_>>().join(", "))
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.by_text().serialize(serializer)
    }
}
