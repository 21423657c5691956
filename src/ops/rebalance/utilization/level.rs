//! How full one node is. Sums are exact; percentages and ceilings are floats, computed in upstream's order.

use serde::Serialize;

use super::percentages::Percentages;
use crate::model::Text;
use crate::model::quantity::{Amount, Amounts};
use crate::ops::rebalance::scene::Host;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Source,
    Destination,
    Neither,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Destination => "destination",
            Self::Neither => "neither",
        }
    }
}

pub struct Level<'s> {
    pub host: &'s Host,
    pub role: Role,
    pub size: Amounts,
    /// When the plugin began.
    pub usage: Amounts,
    /// That, less what the plugin has evicted.
    pub left: Amounts,
}

/// Millicores or whole numbers, rounded up.
pub fn units(resource: Text, amount: Amount) -> i128 {
    if resource == "cpu" { amount.ceil_thousandths() } else { amount.ceil() }
}

pub fn percent_of(size: &Amounts, resource: Text, amount: Amount) -> f64 {
    match units(resource, size.get(resource)) {
        0 => 0.0,
        size => units(resource, amount) as f64 / size as f64 * 100.0,
    }
}

impl<'s> Level<'s> {
    pub fn new(host: &'s Host, size: Amounts, usage: Amounts) -> Self {
        Self { host, role: Role::Neither, size, left: usage.clone(), usage }
    }

    pub fn percent(&self, resource: Text, amount: Amount) -> f64 {
        percent_of(&self.size, resource, amount)
    }

    pub fn before(&self, named: &[Text]) -> Percentages {
        named.iter().map(|name| (*name, self.percent(*name, self.usage.get(*name)))).collect()
    }

    pub fn is_within(&self, bounds: &Percentages) -> bool {
        bounds.iter().all(|(name, most)| self.percent(name, self.usage.get(name)) <= most)
    }

    /// The resource that `usage` puts furthest above its bound, or least below it, with its percentage and that bound.
    pub fn tightest(&self, usage: &Amounts, bounds: impl Iterator<Item = (Text, f64)>) -> Option<(Text, f64, f64)> {
        let all = bounds.map(|(name, most)| (name, self.percent(name, usage.get(name)), most));
        all.max_by(|a, b| (a.1 - a.2).total_cmp(&(b.1 - b.2)))
    }

    /// For a resource that `targets` do not name, its whole size.
    pub fn ceiling(&self, resource: Text, targets: Option<&Percentages>) -> Amount {
        let size = self.size.get(resource);
        let Some((_, percent)) = targets.and_then(|it| it.iter().find(|(name, _)| *name == resource)) else {
            return size;
        };
        let ceiling = (percent * 0.01 * units(resource, size) as f64) as i128;
        if resource == "cpu" { Amount::thousandths(ceiling) } else { Amount::units(ceiling) }
    }
}
