//! Reads a KubeSchedulerConfiguration as strictly as kube-scheduler does. Errors name the field.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::arguments::Arguments;
use super::plugin::Plugin;
use super::points::{self, PluginSets};
use super::{DEFAULT_NAME, Profile, Profiles};
use crate::model::{Text, from_value};

pub const API_VERSION: &str = "kubescheduler.config.k8s.io/v1";
pub const KIND: &str = "KubeSchedulerConfiguration";

/// The fields that have no bearing on where a pod goes.
const IGNORED: [&str; 12] = [
    "apiVersion",
    "kind",
    "metadata",
    "parallelism",
    "leaderElection",
    "clientConnection",
    "enableProfiling",
    "enableContentionProfiling",
    "percentageOfNodesToScore",
    "podInitialBackoffSeconds",
    "podMaxBackoffSeconds",
    "delayCacheUntilActive",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Configuration {
    profiles: Vec<Written>,
    extenders: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a profile")]
struct Written {
    scheduler_name: Text,
    plugins: PluginSets,
    plugin_config: Vec<PluginConfig>,
    #[serde(rename = "percentageOfNodesToScore")]
    _percentage: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a plugin's name and args")]
struct PluginConfig {
    name: String,
    #[serde(default)]
    args: serde_json::Map<String, Value>,
}

pub fn parse(mut document: Value) -> Result<Profiles> {
    if let Value::Object(fields) = &mut document {
        fields.retain(|name, _| !IGNORED.contains(&name.as_str()));
    }
    let Configuration { mut profiles, extenders } = from_value(document)?;
    if profiles.is_empty() {
        profiles.push(Written::default());
    }
    let (mut by_name, is_alone) = (BTreeMap::new(), profiles.len() == 1);
    for (position, written) in profiles.into_iter().enumerate() {
        let path = format!("profiles[{position}]");
        ensure!(is_alone || !written.scheduler_name.is_empty(), "{path}.schedulerName: one of several needs a name");
        let name = if written.scheduler_name.is_empty() { DEFAULT_NAME.into() } else { written.scheduler_name };
        let mut profile = written.profile().map_err(|error| anyhow!("{path}.{error}"))?;
        if !extenders.is_empty() {
            profile.unsupported = Some("asks an extender".to_owned());
        }
        ensure!(by_name.insert(name, profile).is_none(), "{path}.schedulerName: {name} is used twice");
    }
    Ok(Profiles { by_name, are_configured: true })
}

impl Written {
    fn profile(self) -> Result<Profile> {
        points::check(&self.plugins).map_err(|error| anyhow!("plugins.{error}"))?;
        let (mut arguments, mut seen) = (Arguments::default(), Vec::new());
        for (position, PluginConfig { name, args }) in self.plugin_config.into_iter().enumerate() {
            Plugin::check_spelling(&name).map_err(|error| anyhow!("pluginConfig[{position}].name: {error}"))?;
            if seen.contains(&name) {
                bail!("pluginConfig[{position}].name: {name} is configured twice");
            }
            arguments.take(&name, args).map_err(|error| anyhow!("pluginConfig[{position}].args.{error}"))?;
            seen.push(name);
        }
        Ok(points::assemble(&self.plugins, arguments))
    }
}
