//! One profile of a policy: its plugins' arguments, and the points at which they are enabled.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::model::{List, Text, slim};
use crate::ops::rebalance::arguments::{all_among, not_among, within};
use crate::ops::rebalance::default_evictor::{self, DefaultEvictor};
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::plugins::{self, BALANCING, DESCHEDULING, Setting};
use crate::ops::rebalance::utilization::Providers;
use crate::ops::rebalance::view::{PluginName, Stage};
use crate::plan::Reason;

slim! {
    pub struct Profile {
        name: Text,
        plugin_config: Vec<PluginConfig>,
        plugins: Points,
    }

    pub struct PluginConfig {
        name: Text,
        args: Option<Value>,
    }

    pub struct Points {
        presort: Point,
        sort: Point,
        deschedule: Point,
        balance: Point,
        filter: Point,
        preevictionfilter: Point,
    }

    pub struct Point {
        enabled: List<Text>,
        disabled: List<Text>,
    }
}

/// One run of one plugin.
pub struct Step {
    pub stage: Stage,
    pub plugin: Arc<dyn Plugin>,
    pub evictor: Arc<DefaultEvictor>,
}

#[derive(Default)]
pub struct Steps {
    descheduling: Vec<Step>,
    balancing: Vec<Step>,
}

impl Steps {
    pub fn in_order(mut self) -> Vec<Step> {
        self.descheduling.append(&mut self.balancing);
        self.descheduling
    }
}

/// What the first `pluginConfig` entry of each name makes of it.
#[derive(Default)]
struct Configured {
    evictor: Option<DefaultEvictor>,
    plugins: HashMap<Text, Vec<Arc<dyn Plugin>>>,
}

fn plugin_named(name: Text) -> Option<PluginName> {
    DESCHEDULING.into_iter().chain(BALANCING).find(|plugin| name == plugin.name())
}

fn no_such_plugin(path: &str, name: Text) -> String {
    let names = DESCHEDULING.iter().chain(&BALANCING).map(Reason::name).chain([default_evictor::NAME]);
    not_among(path, &name, &Vec::from_iter(names))
}

impl Profile {
    /// Returns its evictor.
    pub fn add_to(
        &self,
        steps: &mut Steps,
        providers: &Providers,
        is_built_in: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Arc<DefaultEvictor>> {
        let Configured { evictor, plugins } = self.configure(providers, warnings)?;
        let mut evictor = evictor.map_or_else(|| DefaultEvictor::parse(&json!({})), Ok)?;
        evictor.honours_opt_outs = is_built_in;
        let evictor = Arc::new(evictor);
        self.plugins.check_the_idle_ones(warnings)?;
        for (point, enabled, belonging, steps) in [
            ("deschedule", &self.plugins.deschedule.enabled, &DESCHEDULING[..], &mut steps.descheduling),
            ("balance", &self.plugins.balance.enabled, &BALANCING[..], &mut steps.balancing),
        ] {
            for (index, name) in enabled.iter().enumerate() {
                let path = format!("plugins.{point}.enabled[{index}]");
                ensure!(*name != default_evictor::NAME, "{path}: {name} is a filter, and applies anyway; drop it here");
                let plugin = plugin_named(*name).with_context(|| no_such_plugin(&path, *name))?;
                let other = if point == "balance" { "deschedule" } else { "balance" };
                ensure!(belonging.contains(&plugin), "{path}: {name} belongs under plugins.{other}");
                let runs = plugins.get(name).with_context(|| format!("{path}: {name} has no entry in pluginConfig"))?;
                let stage =
                    Stage { profile: self.name, plugin, number: 0, shows_profile: false, reports_failures: false };
                steps.extend(runs.iter().map(|run| Step { stage, plugin: run.clone(), evictor: evictor.clone() }));
            }
        }
        Ok(evictor)
    }

    /// Checks every entry, whether it counts or not.
    fn configure(&self, providers: &Providers, warnings: &mut Vec<String>) -> Result<Configured> {
        let mut configured = Configured::default();
        for (index, PluginConfig { name, args }) in self.plugin_config.iter().enumerate() {
            let (entry, args) = (format!("pluginConfig[{index}]"), args.clone().unwrap_or(json!({})));
            let path = format!("{entry}.args");
            ensure!(args.is_object(), "{path}: expected an object");
            let is_evictor = *name == default_evictor::NAME;
            let is_repeat = configured.plugins.contains_key(name) || is_evictor && configured.evictor.is_some();
            if is_repeat {
                warnings.push(format!("{entry} is ignored: the first entry for {name} counts"));
            }
            if is_evictor {
                configured.evictor.get_or_insert(within(&path, DefaultEvictor::parse(&args))?);
                continue;
            }
            let Some(plugin) = plugin_named(*name) else { bail!(no_such_plugin(&format!("{entry}.name"), *name)) };
            let is_enabled = !is_repeat && self.plugins.balance.enabled.contains(name);
            let mut setting = Setting { providers, is_enabled, warnings: Vec::new() };
            let runs = within(&path, plugins::parse(plugin, &args, &mut setting))?;
            warnings.extend(setting.warnings.into_iter().map(|warning| format!("{path}.{warning}")));
            configured.plugins.entry(*name).or_insert(runs);
        }
        Ok(configured)
    }
}

impl Points {
    /// The lists that change nothing.
    fn check_the_idle_ones(&self, warnings: &mut Vec<String>) -> Result<()> {
        let sorting = [("presort", &self.presort), ("sort", &self.sort)];
        let filtering = [("filter", &self.filter), ("preevictionfilter", &self.preevictionfilter)];
        let running = [("deschedule", &self.deschedule), ("balance", &self.balance)];
        for (name, point) in filtering {
            all_among(&format!("plugins.{name}.enabled"), &point.enabled, &[default_evictor::NAME])?;
        }
        let enabled = sorting.iter().filter(|(_, point)| !point.enabled.is_empty()).map(|(name, _)| (name, "enabled"));
        let all = sorting.iter().chain(&filtering).chain(&running);
        let disabled = all.filter(|(_, point)| !point.disabled.is_empty()).map(|(name, _)| (name, "disabled"));
        warnings.extend(
            enabled.chain(disabled).map(|(name, list)| format!("plugins.{name}.{list} is ignored, as it is upstream")),
        );
        Ok(())
    }
}
