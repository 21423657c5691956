//! Resources as kube-scheduler counts them: millicores, and whole units of everything else.

use std::fmt;

use crate::model::Text;
use crate::model::quantity::{Amount, Amounts, counts_bytes};

/// Wide enough that sums never overflow, so that taking a pod away restores them exactly.
pub type Units = i128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Resource {
    Cpu,
    Memory,
    Other(Text),
}

impl From<&str> for Resource {
    fn from(name: &str) -> Self {
        match name {
            "cpu" => Self::Cpu,
            "memory" => Self::Memory,
            other => Self::Other(other.into()),
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Resource {
    pub fn pods() -> Self {
        "pods".into()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Memory => "memory",
            Self::Other(name) => name.as_str(),
        }
    }

    /// One that a device plugin or an operator advertises.
    pub fn is_extended(self) -> bool {
        self.name().contains('/') && !self.name().contains("kubernetes.io/")
    }

    /// Exactly, as a quantity.
    pub fn written(self, units: Units) -> String {
        let amount = if self == Self::Cpu { Amount::thousandths(units) } else { Amount::units(units) };
        amount.written_for(self.name())
    }

    /// The most that a manifest would plausibly ask for, if this much is free.
    pub fn askable(self, free: Units) -> Units {
        if counts_bytes(self.name()) && free >= 1 << 20 { free >> 20 << 20 } else { free.max(0) }
    }

    /// For people, as a quantity that is no larger.
    pub fn rounded_down(self, units: Units) -> String {
        self.rounded(units, 0)
    }

    /// For people, as a quantity that is no smaller.
    pub fn rounded_up(self, units: Units) -> String {
        self.rounded(units, 1)
    }

    fn rounded(self, units: Units, up: Units) -> String {
        let exact = self.written(units);
        if self == Self::Cpu && units > 1000 && units % 1000 != 0 {
            return format!("{}.{:03}", units / 1000, units % 1000).trim_end_matches('0').to_owned();
        }
        let scales = [("Pi", 50), ("Ti", 40), ("Gi", 30), ("Mi", 20), ("Ki", 10)];
        match scales.into_iter().find(|(_, bits)| units >> bits > 0) {
            Some((suffix, bits)) if counts_bytes(self.name()) && exact.len() > "1000M".len() => {
                let tenths = (units * 10 + up * ((1 << bits) - 1)) >> bits;
                let fraction = if tenths % 10 == 0 { String::new() } else { format!(".{}", tenths % 10) };
                format!("{}{fraction}{suffix}", tenths / 10)
            }
            _ => exact,
        }
    }
}

/// An absent resource counts as zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Load {
    cpu: Units,
    memory: Units,
    /// By name, without zeros.
    others: Vec<(Text, Units)>,
}

impl From<&Amounts> for Load {
    fn from(amounts: &Amounts) -> Self {
        let mut load = Self::default();
        for (name, amount) in amounts.iter() {
            let resource = Resource::from(name.as_str());
            load.set(resource, if resource == Resource::Cpu { amount.ceil_thousandths() } else { amount.ceil() });
        }
        load
    }
}

impl Load {
    pub fn get(&self, resource: Resource) -> Units {
        match resource {
            Resource::Cpu => self.cpu,
            Resource::Memory => self.memory,
            Resource::Other(name) => {
                self.others.iter().find(|(known, _)| *known == name).map_or(0, |(_, units)| *units)
            }
        }
    }

    pub fn set(&mut self, resource: Resource, units: Units) {
        match resource {
            Resource::Cpu => self.cpu = units,
            Resource::Memory => self.memory = units,
            Resource::Other(name) => {
                self.others.retain(|(known, _)| *known != name);
                if units != 0 {
                    self.others.insert(self.others.partition_point(|(known, _)| *known < name), (name, units));
                }
            }
        }
    }

    /// Those that are not zero.
    pub fn iter(&self) -> impl Iterator<Item = (Resource, Units)> {
        let others = self.others.iter().map(|(name, units)| (Resource::Other(*name), *units));
        [(Resource::Cpu, self.cpu), (Resource::Memory, self.memory)].into_iter().chain(others).filter(|(_, n)| *n != 0)
    }

    /// `times` is negative to take the other away.
    pub fn add(&mut self, other: &Self, times: Units) {
        for (resource, units) in other.iter() {
            self.set(resource, self.get(resource) + units * times);
        }
    }
}
