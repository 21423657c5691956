//! Profiles: which plugins judge a pod, in which order, with which weights and arguments.

mod arguments;
mod file;
mod plugin;
mod points;

use std::collections::BTreeMap;

pub use self::arguments::{Arguments, Strategy};
pub use self::file::{API_VERSION, KIND, parse};
pub use self::plugin::Plugin;
use crate::model::Text;

const DEFAULT_NAME: &str = "default-scheduler";

/// Of a pod's `schedulerName`.
pub fn name_or_default(name: Text) -> Text {
    if name.is_empty() { DEFAULT_NAME.into() } else { name }
}

#[derive(Clone)]
pub struct Profile {
    pub pre_filters: Vec<Plugin>,
    pub filters: Vec<Plugin>,
    /// With their weights.
    pub scores: Vec<(Plugin, i64)>,
    pub arguments: Arguments,
    /// What it does that the model cannot.
    pub unsupported: Option<String>,
}

impl Profile {
    /// Each volume plugin relies on the checks of those before it.
    pub fn handles_claims(&self) -> bool {
        [&self.pre_filters, &self.filters]
            .iter()
            .all(|plugins| plugins.iter().filter(|plugin| Plugin::OF_VOLUMES.contains(plugin)).eq(&Plugin::OF_VOLUMES))
    }
}

#[derive(Clone)]
pub struct Profiles {
    by_name: BTreeMap<Text, Profile>,
    /// Whether they come from the user's file.
    pub are_configured: bool,
}

impl Default for Profiles {
    fn default() -> Self {
        Self { by_name: [(DEFAULT_NAME.into(), points::default_profile())].into(), are_configured: false }
    }
}

impl Profiles {
    /// By a pod's `schedulerName`.
    pub fn get(&self, name: Text) -> Option<&Profile> {
        self.by_name.get(&name_or_default(name))
    }
}
