//! The filters that remove seeds for one shoot. Each states its rule and its reason in one
//! place, and the reason is put in words only when someone reads it.

use std::sync::Arc;

use serde::Serialize;

use super::distance::RegionTable;
use super::kinds::{EMERGENCY_STOP, Seed, SeedSelector, Shoot, Taint};
use super::networks::{SeedRanges, ShootRanges};
use super::reason::Say;
use crate::model::Text;
use crate::model::condition::is_true;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Filter {
    Deleting,
    Invisible,
    NotReady,
    ProfileSelector,
    ShootSelector,
    Provider,
    ZoneCount,
    ControlPlaneZones,
    ZoneEnforce,
    ZonePrefer,
    AccessRestrictions,
    Domain,
    EmergencyStop,
    Networks,
    Taints,
    Capacity,
    Strategy,
}

impl Filter {
    pub const IN_ORDER: [Self; 17] = [
        Self::Deleting,
        Self::Invisible,
        Self::NotReady,
        Self::ProfileSelector,
        Self::ShootSelector,
        Self::Provider,
        Self::ZoneCount,
        Self::ControlPlaneZones,
        Self::ZoneEnforce,
        Self::ZonePrefer,
        Self::AccessRestrictions,
        Self::Domain,
        Self::EmergencyStop,
        Self::Networks,
        Self::Taints,
        Self::Capacity,
        Self::Strategy,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Rule {
    Testing,
    SameRegion,
    MinimalDistance,
}

/// A seed, with what is worked out once for all shoots.
pub struct Candidate {
    pub seed: Arc<Seed>,
    /// How many shoots it takes, if it says so.
    pub allocatable: Option<Result<i64, String>>,
    ranges: SeedRanges,
}

impl Candidate {
    pub fn new(seed: Arc<Seed>) -> Self {
        let allocatable = seed.status.allocatable.get("shoots").map(|quantity| {
            quantity
                .amount()
                .map(|amount| amount.ceil().clamp(i64::MIN.into(), i64::MAX.into()) as i64)
                .map_err(|error| error.to_string())
        });
        Self { ranges: SeedRanges::of(&seed), allocatable, seed }
    }
}

/// A shoot, with all that its filters need.
pub struct Request {
    pub shoot: Arc<Shoot>,
    pub rule: Rule,
    pub table: Option<Arc<RegionTable>>,
    project: String,
    profile: SeedSelector,
    ranges: ShootRanges,
    tolerations: Vec<Taint>,
    pool_zones: Vec<Text>,
}

impl Request {
    pub fn new(
        shoot: Arc<Shoot>,
        project: String,
        profile: SeedSelector,
        rule: Rule,
        table: Option<Arc<RegionTable>>,
    ) -> Self {
        let pool_zones = shoot.spec.provider.workers.iter().flat_map(|pool| pool.zones.iter().copied()).collect();
        Self {
            ranges: ShootRanges::of(&shoot),
            tolerations: shoot.tolerations(),
            pool_zones,
            shoot,
            rule,
            table,
            project,
            profile,
        }
    }

    /// Three filters are switched on or off by the seeds that are left.
    pub fn uses<'a>(&self, filter: Filter, mut left: impl Iterator<Item = &'a Candidate>) -> bool {
        let domain = &self.shoot.spec.dns.domain;
        let is_under = |seed: &Seed| {
            seed.spec
                .dns
                .defaults
                .iter()
                .any(|default| domain.strip_suffix(&*default.domain).is_some_and(|host| host.ends_with('.')))
        };
        match filter {
            Filter::ZonePrefer => left.any(|candidate| self.objection(filter, candidate, 0, |_| ()).is_none()),
            Filter::Domain => left.any(|candidate| is_under(&candidate.seed)),
            Filter::Strategy if self.rule == Rule::MinimalDistance => {
                left.any(|candidate| self.table_distance(&candidate.seed).is_some())
            }
            _ => true,
        }
    }

    pub fn table_distance(&self, seed: &Seed) -> Option<i64> {
        self.table.as_ref()?.distances.get(&seed.spec.provider.region).copied()
    }

    /// No reason holds a time or a usage, so that a waiting shoot's status is not rewritten.
    pub fn objection<T>(&self, filter: Filter, candidate: &Candidate, usage: i64, say: Say<T>) -> Option<T> {
        macro_rules! when {
            ($condition:expr, $($why:tt)*) => { $condition.then(|| say(format_args!($($why)*))) };
        }
        let (shoot, seed, labels) = (&self.shoot.spec, &candidate.seed.spec, &candidate.seed.metadata.labels);
        let (provider, region, zones) = (seed.provider.r#type, seed.provider.region, &seed.provider.zones);
        let is_zonal = || shoot.control_plane.high_availability.failure_tolerance.r#type == "zone";
        let other_provider =
            || when!(provider != shoot.provider.r#type, "its provider is {provider}, not {}", shoot.provider.r#type);
        let misses_pool_zones = |mode: &str| {
            seed.settings.zone_selection.mode == mode
                && !is_zonal()
                && shoot.control_plane.zones.is_empty()
                && !self.pool_zones.is_empty()
                && !self.pool_zones.iter().any(|zone| zones.contains(zone))
        };
        match filter {
            Filter::Deleting => when!(candidate.seed.metadata.is_deleting(), "it is being deleted"),
            Filter::Invisible => {
                when!(seed.settings.scheduling.as_ref().is_some_and(|s| !s.visible), "it is hidden from scheduling")
            }
            Filter::NotReady => unreadiness(&candidate.seed).map(|why| say(format_args!("{why}"))),
            Filter::ProfileSelector => {
                when!(!self.profile.labels().matches(labels), "its labels fail the profile's seedSelector")
            }
            Filter::ShootSelector => {
                when!(!shoot.seed_selector.labels().matches(labels), "its labels fail the shoot's seedSelector")
            }
            Filter::Provider => match &*self.profile.provider_types {
                [] => other_provider(),
                allowed => when!(
                    !allowed.iter().any(|t| *t == "*" || *t == provider),
                    "the profile does not allow its provider {provider}"
                ),
            },
            Filter::ZoneCount => {
                when!(is_zonal() && zones.len() < 3, "a zonal control plane needs 3 zones, and it has {}", zones.len())
            }
            Filter::ControlPlaneZones => {
                let missing = shoot.control_plane.zones.iter().find(|zone| !is_zonal() && !zones.contains(zone));
                missing.map(|zone| say(format_args!("it lacks the control plane's zone {zone}")))
            }
            Filter::ZoneEnforce => {
                when!(misses_pool_zones("Enforce"), "it has none of the workers' zones, and enforces that")
            }
            Filter::ZonePrefer => {
                when!(misses_pool_zones("Prefer"), "it has none of the workers' zones, and other seeds are preferred")
            }
            Filter::AccessRestrictions => {
                match shoot.access_restrictions.iter().find(|wanted| !seed.access_restrictions.contains(wanted)) {
                    Some(wanted) => Some(say(format_args!("it lacks the access restriction {}", wanted.name))),
                    None => when!(
                        shoot.access_restrictions.len() > seed.access_restrictions.len(),
                        "it has fewer access restrictions than the shoot"
                    ),
                }
            }
            Filter::Domain => {
                let (name, project) = (&self.shoot.metadata.name, &self.project);
                let parent = shoot.dns.domain.strip_prefix(&format!("{name}.{project}."));
                let is_served = seed.dns.defaults.iter().any(|default| Some(&*default.domain) == parent);
                when!(!is_served, "{} is not {name}.{project} under one of its default domains", shoot.dns.domain)
            }
            Filter::EmergencyStop => {
                when!(
                    candidate.seed.metadata.annotations.get(EMERGENCY_STOP) == Some("true"),
                    "its reconciliations are stopped"
                )
            }
            Filter::Networks => self.ranges.objection(&candidate.ranges, say),
            Filter::Taints => match seed.taints.iter().find(|taint| !self.tolerates(taint)) {
                Some(taint) => Some(say(format_args!("taint {} is not tolerated", taint.key))),
                None => when!(
                    seed.taints.len() > self.tolerations.len(),
                    "it has more taints than the shoot has tolerations"
                ),
            },
            Filter::Capacity => match candidate.allocatable.as_ref()? {
                Ok(most) => when!(usage >= *most, "it is full at its limit of {most} shoots"),
                Err(why) => Some(say(format_args!("its allocatable shoots cannot be read: {why}"))),
            },
            Filter::Strategy => match self.rule {
                Rule::Testing => other_provider(),
                Rule::SameRegion => other_provider()
                    .or_else(|| when!(region != shoot.region, "its region is {region}, not {}", shoot.region)),
                Rule::MinimalDistance => {
                    when!(self.table_distance(&candidate.seed).is_none(), "the region table does not list {region}")
                }
            },
        }
    }

    fn tolerates(&self, taint: &Taint) -> bool {
        let last = self.tolerations.iter().rfind(|toleration| toleration.key == taint.key);
        last.is_some_and(|toleration| taint.value.is_none_or(|value| value == toleration.value.unwrap_or_default()))
    }
}

fn unreadiness(seed: &Seed) -> Option<&'static str> {
    if seed.metadata.flaw().is_some() {
        Some("some of its fields cannot be read")
    } else if seed.status.last_operation.is_none() {
        Some("it has never been reconciled")
    } else if !is_true(&seed.status.conditions, "GardenletReady") {
        Some("GardenletReady is not True")
    } else if seed.spec.backup.is_some() && !is_true(&seed.status.conditions, "BackupBucketsReady") {
        Some("BackupBucketsReady is not True")
    } else {
        None
    }
}
