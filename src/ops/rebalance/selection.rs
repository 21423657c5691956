//! The arguments by which a plugin sees only some pods.

use anyhow::{Context, Result, ensure};

use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::{List, Text, slim};

slim! {
    /// Of namespaces, or of owners' kinds.
    pub struct Choice {
        include: List<Text>,
        exclude: List<Text>,
    }
}

impl Choice {
    pub fn check(&self, path: &str) -> Result<()> {
        ensure!(self.include.is_empty() || self.exclude.is_empty(), "{path}: give include or exclude, not both");
        Ok(())
    }
}

pub struct Selection {
    namespaces: Choice,
    labels: LabelSelector,
    takes_ended_pods: bool,
}

impl Selection {
    pub fn of_active_pods(namespaces: &Choice, label_selector: &LabelSelector) -> Result<Self> {
        namespaces.check("namespaces")?;
        label_selector.validate().context("labelSelector")?;
        Ok(Self { namespaces: namespaces.clone(), labels: label_selector.clone(), takes_ended_pods: false })
    }

    pub fn of_any_phase(namespaces: &Choice, label_selector: &LabelSelector) -> Result<Self> {
        Ok(Self { takes_ended_pods: true, ..Self::of_active_pods(namespaces, label_selector)? })
    }

    /// Why the plugin does not see a pod.
    pub fn hides(&self, pod: &Pod) -> Option<&'static str> {
        let (Choice { include, exclude }, namespace) = (&self.namespaces, &pod.metadata.namespace);
        if exclude.contains(namespace) || !include.is_empty() && !include.contains(namespace) {
            Some("the plugin's namespaces leave it out")
        } else if !self.labels.matches(&pod.metadata.labels) {
            Some("the plugin's labelSelector leaves it out")
        } else if pod.has_ended() && !self.takes_ended_pods {
            Some("it has ended")
        } else {
            None
        }
    }
}

/// The first of a pod's owners' kinds that is among these.
pub fn owner_among(pod: &Pod, kinds: &[Text]) -> Option<Text> {
    pod.metadata.owner_references.iter().map(|owner| owner.kind).find(|kind| kinds.contains(kind))
}
