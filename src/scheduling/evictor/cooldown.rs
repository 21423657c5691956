//! `--cooldown`: a group's last eviction is remembered by the label on its event.

use std::collections::HashMap;

use crate::model::event::EVENT;
use crate::model::words::short_digest;
use crate::model::{Text, Time};
use crate::plan::{Cluster, Group};

pub(super) const GROUP_LABEL: &str = "kubectl-sched/spread-group";

/// A label value for a group, whose own name may be too long or hold a selector's signs.
fn label_value(group: &str) -> String {
    short_digest(group, 16)
}

/// For the event of an eviction from this group.
pub fn label(group: &str) -> (&'static str, String) {
    (GROUP_LABEL, label_value(group))
}

pub(super) struct Memory(HashMap<(Text, Text), Time>);

impl Memory {
    pub fn new(cluster: Cluster<'_>) -> Self {
        let mut latest = HashMap::new();
        for event in cluster.all(&EVENT) {
            let meta = &event.metadata;
            if let Some((group, time)) = meta.labels.get(GROUP_LABEL).zip(event.time()) {
                let known = latest.entry((meta.namespace, *group)).or_insert(time);
                *known = time.max(*known);
            }
        }
        Self(latest)
    }

    /// A group rests after a pass that evicted from it, not during that pass.
    pub fn forget(&mut self, group: Group) {
        self.0.remove(&(group.namespace, label_value(&group.name).into()));
    }

    pub fn last_eviction(&self, group: Group) -> Option<Time> {
        self.0.get(&(group.namespace, label_value(&group.name).into())).copied()
    }
}
