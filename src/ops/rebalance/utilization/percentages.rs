//! A percentage for each of some resources.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Serialize, Serializer};
use serde_json::Number;

use crate::model::Text;

/// As a policy has them.
pub type Written = BTreeMap<Text, Number>;

/// By name.
#[derive(Clone)]
pub struct Percentages(Vec<(Text, f64)>);

impl Percentages {
    pub fn parse(path: &str, written: &Written) -> Result<Self> {
        ensure!(!written.is_empty(), "{path}: name at least one resource, as in {{cpu: 20}}");
        let check = |(name, number): (&Text, &Number)| {
            let percent = number.as_f64().filter(|percent| (0.0..=100.0).contains(percent));
            Ok((*name, percent.with_context(|| format!("{path}.{name}: {number} is not between 0 and 100"))?))
        };
        written.iter().map(check).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Text, f64)> {
        self.0.iter().copied()
    }

    pub fn names(&self) -> Vec<Text> {
        self.iter().map(|(name, _)| name).collect()
    }

    pub fn of(&self, name: Text) -> f64 {
        self.iter().find(|(known, _)| *known == name).map_or(0.0, |(_, percent)| percent)
    }

    /// `62.5%`.
    pub fn written(percent: f64) -> String {
        format!("{}%", (percent * 10.0).round() / 10.0)
    }

    /// `cpu 20% and memory 30%`.
    pub fn all(&self) -> String {
        self.joined(" and ")
    }

    pub fn any(&self) -> String {
        self.joined(" or ")
    }

    fn joined(&self, by: &str) -> String {
        Vec::from_iter(self.iter().map(|(name, percent)| format!("{name} {}", Self::written(percent)))).join(by)
    }
}

impl FromIterator<(Text, f64)> for Percentages {
    fn from_iter<I: IntoIterator<Item = (Text, f64)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

/// To two decimals.
impl Serialize for Percentages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, percent)| (name, (percent * 100.0).round() / 100.0)))
    }
}
