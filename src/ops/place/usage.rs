//! How full some nodes are, as JSON, as table cells and in words.

use std::collections::BTreeSet;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::model::words::bar;
use crate::scheduling::index::Site;
use crate::scheduling::load::{Load, Resource};

/// Serializes as exact quantities.
pub struct Written(pub Load);

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(resource, units)| (resource.name(), resource.written(units))))
    }
}

#[derive(Default)]
pub struct Usage {
    allocatable: Load,
    requested: Load,
    /// An overcommitted node has none, and takes none from the others.
    free: Load,
}

impl Usage {
    pub fn of<'s>(sites: impl IntoIterator<Item = &'s Site>) -> Self {
        let mut usage = Self::default();
        for site in sites {
            let (allocatable, requested) = (site.all_allocatable(), site.all_requested());
            for (resource, units) in allocatable.iter() {
                usage.free.set(resource, usage.free.get(resource) + (units - requested.get(resource)).max(0));
            }
            usage.allocatable.add(&allocatable, 1);
            usage.requested.add(&requested, 1);
        }
        usage
    }

    /// Those that are offered or requested.
    fn resources(&self) -> BTreeSet<Resource> {
        self.allocatable.iter().chain(self.requested.iter()).map(|(resource, _)| resource).collect()
    }

    /// The name, what is allocatable, requested and free, and a bar.
    pub fn rows(&self) -> impl Iterator<Item = (Resource, [String; 5])> {
        self.resources().into_iter().map(|resource| {
            let [allocatable, requested, free] =
                [&self.allocatable, &self.requested, &self.free].map(|it| it.get(resource));
            let share = requested as f64 / allocatable.max(1) as f64;
            let percent = if allocatable == 0 { String::new() } else { format!(" {:.0}%", share * 100.0) };
            let (allocatable, free) = (resource.rounded_down(allocatable), resource.rounded_down(free));
            (resource, [resource.to_string(), allocatable, resource.rounded_up(requested), free, bar(share) + &percent])
        })
    }

    /// `3 of 16 cpu, 20Gi of 64Gi memory, 90 of 110 pods`.
    pub fn free_in_words(&self) -> String {
        let parts = self.rows().map(|(_, [name, allocatable, _, free, _])| format!("{free} of {allocatable} {name}"));
        Some(parts.collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty()).unwrap_or("nothing".to_owned())
    }
}

impl Serialize for Usage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (resources, mut map) = (self.resources(), serializer.serialize_map(None)?);
        for (name, load) in [("allocatable", &self.allocatable), ("requested", &self.requested), ("free", &self.free)] {
            let amounts = resources.iter().map(|it| (it.name().to_owned(), it.written(load.get(*it)).into()));
            map.serialize_entry(name, &serde_json::Map::from_iter(amounts))?;
        }
        map.end()
    }
}
