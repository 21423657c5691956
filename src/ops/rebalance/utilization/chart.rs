//! Each node's usage before and after a utilisation plugin's evictions.

use serde::Serialize;

use super::level::Role;
use super::percentages::Percentages;
use crate::model::Text;
use crate::model::words::bar;
use crate::ops::rebalance::view::Stage;
use crate::plan::{Appendix, Grid};

/// In a larger cluster, only the nodes that change are shown unasked.
const MOST_NODES_SHOWN: usize = 50;

#[derive(Serialize)]
pub struct Chart {
    #[serde(flatten)]
    pub stage: Stage,
    /// What it is measured by.
    pub usage: &'static str,
    /// The thresholds, in words.
    pub rule: String,
    /// Why the plugin did not go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<String>,
    pub nodes: Vec<Bar>,
    #[serde(skip)]
    pub has_unknown_landings: bool,
}

#[derive(Serialize)]
pub struct Bar {
    pub name: Text,
    pub role: Role,
    pub before: Percentages,
    pub after: Percentages,
}

impl Chart {
    fn shown(&self, is_wide: bool) -> impl Iterator<Item = &Bar> {
        let shows_all = is_wide || self.nodes.len() <= MOST_NODES_SHOWN;
        self.nodes.iter().filter(move |node| shows_all || node.before.iter().ne(node.after.iter()))
    }
}

impl Appendix for Chart {
    fn heading(&self, is_wide: bool) -> Vec<String> {
        let mut lines = vec![format!("{}, by {}: {}.", self.stage.title(), self.usage, self.rule)];
        lines.extend(self.stop.iter().map(|why| format!("It stops: {why}.")));
        if self.has_unknown_landings {
            lines.push("AFTER lacks the replacements, since --unguarded predicts no landings.".to_owned());
        }
        if let hidden @ 1.. = self.nodes.len() - self.shown(is_wide).count() {
            lines.push(format!("{hidden} of {} nodes do not change (-o wide lists them).", self.nodes.len()));
        }
        lines
    }

    fn grid(&self, is_wide: bool) -> Grid {
        let gauge = |percent: f64| format!("{} {:>5}", bar(percent / 100.0), Percentages::written(percent));
        let mut rows = Vec::new();
        for Bar { name, role, before, after } in self.shown(is_wide) {
            let role = if *role == Role::Neither { "" } else { role.name() };
            for (resource, percent) in before.iter() {
                let [name, role, resource_name] = [name, role, &resource].map(str::to_owned);
                rows.push(vec![name, role, resource_name, gauge(percent), gauge(after.of(resource))]);
            }
        }
        Grid { header: vec!["NODE", "ROLE", "RESOURCE", "BEFORE", "AFTER"], rows }
    }
}
