//! `--cooldown`: a binding's last cut is remembered by its event, as ours and Karmada's own descheduler record it.

use std::collections::HashMap;
use std::time::Duration;

use compact_str::CompactString;

use super::binding::{BINDING, Binding};
use crate::model::event::EVENT;
use crate::model::{Text, Time};
use crate::plan::Cluster;

pub const CUT_EVENT: &str = "DescheduleBindingSucceed";

/// When each binding's rest ends, by namespace and name.
#[derive(Default)]
pub struct Rests(HashMap<(Text, CompactString), Time>);

impl Rests {
    pub fn new(cluster: Cluster<'_>, cooldown: Duration) -> Self {
        let mut ends = HashMap::new();
        for event in cluster.all(&EVENT).filter(|it| it.reason == CUT_EVENT && it.involved_object.kind == BINDING.name)
        {
            let Some(end) = event.time().map(|time| time.plus(cooldown)) else { continue };
            let about = &event.involved_object;
            let latest = ends.entry((about.namespace, about.name.clone())).or_insert(end);
            *latest = end.max(*latest);
        }
        Self(ends)
    }

    /// `None` if it is not resting now.
    pub fn end_of(&self, binding: &Binding, now: Time) -> Option<Time> {
        let meta = &binding.metadata;
        self.0.get(&(meta.namespace, meta.name.as_str().into())).copied().filter(|end| now < *end)
    }
}
