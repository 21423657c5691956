//! From a profile's `plugins` to the plugins of each extension point.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::Profile;
use super::arguments::Arguments;
use super::plugin::{Plugin, Point};

const POINTS: [(Point, &str); 4] = [
    (Point::PreFilter, "preFilter"),
    (Point::Filter, "filter"),
    (Point::PreScore, "preScore"),
    (Point::Score, "score"),
];
const OTHER_POINTS: [&str; 9] =
    ["multiPoint", "preEnqueue", "queueSort", "postFilter", "reserve", "permit", "preBind", "bind", "postBind"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "lists named enabled and disabled")]
pub struct PluginSet {
    enabled: Vec<Entry>,
    disabled: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a plugin's name and weight")]
struct Entry {
    name: String,
    #[serde(default)]
    weight: u16,
}

/// By the name of the point.
pub type PluginSets = BTreeMap<String, PluginSet>;

type Weighted = Vec<(Plugin, i64)>;

impl PluginSet {
    /// Without those that the model lacks.
    fn enabled(&self) -> Weighted {
        self.enabled
            .iter()
            .filter_map(|entry| Some((Plugin::named(&entry.name)?, entry.weight.max(1).into())))
            .collect()
    }

    fn remaining(&self, plugins: &[(Plugin, i64)]) -> Weighted {
        let is_disabled =
            |plugin: Plugin| self.disabled.iter().any(|it| it.name == "*" || it.name == plugin.to_string());
        plugins.iter().copied().filter(|(plugin, _)| !is_disabled(*plugin)).collect()
    }
}

pub fn default_profile() -> Profile {
    assemble(&PluginSets::new(), Arguments::default())
}

/// Errors begin with a path below `plugins`.
pub fn check(sets: &PluginSets) -> Result<()> {
    for (name, set) in sets {
        let point = POINTS.iter().find(|(_, known)| known == name).map(|(point, _)| *point);
        ensure!(point.is_some() || OTHER_POINTS.contains(&name.as_str()), "{name}: there is no such extension point");
        for (position, entry) in set.disabled.iter().enumerate() {
            Plugin::check_spelling(&entry.name)
                .map_err(|error| anyhow!("{name}.disabled[{position}].name: {error}"))?;
        }
        for (position, entry) in set.enabled.iter().enumerate() {
            let path = format!("{name}.enabled[{position}].name");
            ensure!(!entry.name.is_empty(), "{path}: it is empty");
            if set.enabled[..position].iter().any(|earlier| earlier.name == entry.name) {
                bail!("{path}: {} is listed twice", entry.name);
            }
            if let Some((point, plugin)) = point.zip(Plugin::named(&entry.name)) {
                ensure!(plugin.points().contains(&point), "{path}: {plugin} has no part in {name}");
            }
        }
    }
    Ok(())
}

pub fn assemble(sets: &PluginSets, arguments: Arguments) -> Profile {
    let none = PluginSet::default();
    let everywhere = multi_point(sets.get("multiPoint").unwrap_or(&none));
    let [pre_filters, filters, pre_scores, scores] =
        POINTS.map(|(point, name)| at_point(point, sets.get(name).unwrap_or(&none), &everywhere));
    let foreign = sets.values().flat_map(|set| &set.enabled).find(|entry| Plugin::named(&entry.name).is_none());
    let unsupported = foreign
        .map(|entry| format!("enables the plugin {}", entry.name))
        .or_else(|| unprepared(&filters, &pre_filters, Point::PreFilter).map(|it| format!("has no preFilter for {it}")))
        .or_else(|| unprepared(&scores, &pre_scores, Point::PreScore).map(|it| format!("has no preScore for {it}")));
    let plain = |plugins: Weighted| plugins.into_iter().map(|(plugin, _)| plugin).collect();
    Profile { pre_filters: plain(pre_filters), filters: plain(filters), scores, arguments, unsupported }
}

fn lists(plugins: &[(Plugin, i64)], plugin: Plugin) -> bool {
    plugins.iter().any(|(listed, _)| *listed == plugin)
}

fn multi_point(set: &PluginSet) -> Weighted {
    let mut plugins = set.remaining(&Plugin::DEFAULTS);
    for (plugin, weight) in set.enabled() {
        match plugins.iter_mut().find(|(listed, _)| *listed == plugin) {
            Some(listed) => listed.1 = weight,
            None => plugins.push((plugin, weight)),
        }
    }
    plugins
}

fn at_point(point: Point, set: &PluginSet, everywhere: &[(Plugin, i64)]) -> Weighted {
    let mut inherited = set.remaining(everywhere);
    inherited.retain(|(plugin, _)| plugin.points().contains(&point));
    let (first, last): (Weighted, Weighted) = set.enabled().into_iter().partition(|(it, _)| lists(&inherited, *it));
    inherited.retain(|(plugin, _)| !lists(&first, *plugin));
    [first, inherited, last].concat()
}

/// A plugin that runs without the step that it builds on.
fn unprepared(running: &[(Plugin, i64)], prepared: &[(Plugin, i64)], step: Point) -> Option<Plugin> {
    let plugins = running.iter().map(|(plugin, _)| *plugin);
    // Without feature gates these two do nothing there.
    let is_idle = |plugin: Plugin| {
        plugin == Plugin::DynamicResources || (plugin, step) == (Plugin::VolumeBinding, Point::PreScore)
    };
    plugins
        .filter(|plugin| plugin.points().contains(&step) && !is_idle(*plugin))
        .find(|plugin| !lists(prepared, *plugin))
}
