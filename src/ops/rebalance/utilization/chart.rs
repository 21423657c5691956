//! Each node's usage as a utilisation plugin found it, and after all the pass's evictions.

use std::sync::Arc;

use serde::Serialize;

use super::level::{Level, Role, percent_of};
use super::meter::Meter;
use super::percentages::Percentages;
use crate::model::Text;
use crate::model::pod::Pod;
use crate::model::quantity::Amounts;
use crate::model::words::bar;
use crate::ops::rebalance::scene::Scene;
use crate::ops::rebalance::view::Stage;
use crate::plan::{Appendix, Grid};

/// In a larger cluster, only the nodes that change are shown unasked.
const MOST_NODES_SHOWN: usize = 50;

#[derive(Serialize)]
pub struct Chart {
    #[serde(flatten)]
    pub stage: Stage,
    #[serde(rename = "usage")]
    pub meter: Meter,
    /// The thresholds, in words.
    pub rule: String,
    /// Why the plugin did not go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<String>,
    pub nodes: Vec<Bar>,
    /// What AFTER lacks.
    #[serde(skip)]
    pub caveat: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Bar {
    name: Text,
    role: Role,
    before: Percentages,
    after: Percentages,
    #[serde(skip)]
    size: Amounts,
    #[serde(skip)]
    usage: Amounts,
}

/// An eviction by any plugin.
pub struct Departure {
    pub pod: Arc<Pod>,
    pub landing: Option<Text>,
}

impl Bar {
    pub fn of(level: &Level<'_>, named: &[Text]) -> Self {
        let (before, size, usage) = (level.before(named), level.size.clone(), level.usage.clone());
        Self { name: level.host.name, role: level.role, after: before.clone(), before, size, usage }
    }
}

impl Chart {
    /// Puts back the pods that were gone before the plugin began, since [`Self::finish`] takes all away.
    pub fn begin(&mut self, scene: &Scene<'_>, so_far: &[Departure]) {
        let is_there =
            |pod: &Pod| scene.node_named(pod.spec.node_name).is_some_and(|it| it.pods.iter().any(|it| it.is(pod)));
        for Departure { pod, .. } in so_far.iter().filter(|it| !is_there(&it.pod) && !it.pod.has_ended()) {
            let mut amounts = self.meter.of_pod(scene, pod).as_deref().cloned().unwrap_or_default();
            if matches!(self.meter, Meter::Metrics) {
                // Its node's cpu and memory were measured with it.
                amounts = amounts.iter().filter(|(name, _)| *name == "pods").collect();
            }
            self.bar(pod.spec.node_name).into_iter().for_each(|bar| bar.usage.add(&amounts));
        }
    }

    pub fn finish(&mut self, scene: &Scene<'_>, all: &[Departure], is_guarded: bool) {
        for Departure { pod, landing } in all.iter().filter(|it| !it.pod.has_ended()) {
            let amounts = self.meter.of_pod(scene, pod).unwrap_or_default();
            self.bar(pod.spec.node_name).into_iter().for_each(|bar| bar.usage.subtract(&amounts));
            landing.and_then(|node| self.bar(node)).into_iter().for_each(|bar| bar.usage.add(&amounts));
            self.caveat = match self.meter {
                Meter::Prometheus(_) => Some("AFTER cannot show the evictions, since the query does not measure pods."),
                _ if is_guarded => None,
                _ => Some("AFTER lacks the replacements, since --unguarded predicts no landings."),
            };
        }
        for Bar { before, after, size, usage, .. } in &mut self.nodes {
            *after = before.iter().map(|(name, _)| (name, percent_of(size, name, usage.get(name)).max(0.0))).collect();
        }
    }

    fn bar(&mut self, node: Text) -> Option<&mut Bar> {
        let position = self.nodes.binary_search_by_key(&node, |bar| bar.name).ok()?;
        self.nodes.get_mut(position)
    }

    fn shown(&self, is_wide: bool) -> impl Iterator<Item = &Bar> {
        let shows_all = is_wide || self.nodes.len() <= MOST_NODES_SHOWN;
        self.nodes.iter().filter(move |node| shows_all || node.before.iter().ne(node.after.iter()))
    }
}

impl Appendix for Chart {
    fn heading(&self, is_wide: bool) -> Vec<String> {
        let mut lines = vec![format!("{}, by {}: {}.", self.stage.title(), self.meter.name(), self.rule)];
        lines.extend(self.stop.iter().map(|why| format!("It stops: {why}.")));
        lines.extend(self.caveat.map(str::to_owned));
        if let hidden @ 1.. = self.nodes.len() - self.shown(is_wide).count() {
            lines.push(format!("{hidden} of {} nodes do not change (-o wide lists them).", self.nodes.len()));
        }
        lines
    }

    fn grid(&self, is_wide: bool) -> Grid {
        let gauge = |percent: f64| format!("{} {:>5}", bar(percent / 100.0), Percentages::written(percent));
        let mut rows = Vec::new();
        for Bar { name, role, before, after, .. } in self.shown(is_wide) {
            let role = if *role == Role::Neither { "" } else { role.name() };
            for (resource, percent) in before.iter() {
                let [name, role, resource_name] = [name, role, &resource].map(str::to_owned);
                rows.push(vec![name, role, resource_name, gauge(percent), gauge(after.of(resource))]);
            }
        }
        Grid { header: vec!["NODE", "ROLE", "RESOURCE", "BEFORE", "AFTER"], rows }
    }
}
