//! The seeds with their usage, counted once and kept up to date, and the choice among them.

use std::collections::HashMap;
use std::sync::Arc;

use super::distance::{self, RegionTable};
use super::filters::{Candidate, Filter, Request, Rule};
use super::kinds::{NAMESPACED_PROFILE, PROFILE, PROJECT, SEED, SHOOT, SeedSelector, Shoot};
use super::reason::ShootReason;
use super::view::{Funnel, Standing};
use crate::model::Text;
use crate::plan::{Cluster, Held, Verdict};

/// The reason and message of a shoot that must wait.
pub type Obstacle = (Verdict, String);

/// The table if there is one, or why its entry is malformed.
type TableLookup = Result<Option<Arc<RegionTable>>, String>;

pub struct Garden<'a> {
    cluster: Cluster<'a>,
    strategy: Rule,
    lists_seeds: bool,
    /// By name.
    seeds: Arc<[Candidate]>,
    usage: Vec<i64>,
    /// The first project of each namespace.
    projects: HashMap<Text, String>,
    /// By profile and the shoot's region.
    tables: HashMap<(Text, Text), TableLookup>,
    name_distances: HashMap<(Text, Text), i64>,
}

impl<'a> Garden<'a> {
    pub fn new(cluster: Cluster<'a>, strategy: Rule, lists_seeds: bool) -> Self {
        let mut hosted: HashMap<Text, i64> = HashMap::new();
        for shoot in cluster.all(&SHOOT) {
            // A migrating shoot is on two seeds.
            let (wanted, actual) = (shoot.spec.seed_name, shoot.status.seed_name);
            let former = if actual == wanted { None } else { actual };
            for seed in wanted.into_iter().chain(former) {
                *hosted.entry(seed).or_default() += 1;
            }
        }
        let seeds: Arc<[Candidate]> = cluster.all(&SEED).map(Candidate::new).collect();
        let usage =
            seeds.iter().map(|c| hosted.get(&c.seed.metadata.name.as_str().into()).copied().unwrap_or(0)).collect();
        let mut projects = HashMap::new();
        for project in cluster.all(&PROJECT) {
            projects.entry(project.spec.namespace).or_insert_with(|| project.metadata.name.to_string());
        }
        Self {
            cluster,
            strategy,
            lists_seeds,
            seeds,
            usage,
            projects,
            tables: HashMap::new(),
            name_distances: HashMap::new(),
        }
    }

    pub fn funnel(&mut self, shoot: &Arc<Shoot>) -> Result<Funnel, Obstacle> {
        let request = self.request(shoot)?;
        let mut standings = vec![Standing::Fits { distance: 0 }; self.seeds.len()];
        let mut left: Vec<usize> = (0..self.seeds.len()).collect();
        let mut by_table = false;
        for filter in Filter::IN_ORDER {
            if !request.uses(filter, left.iter().map(|index| &self.seeds[*index])) {
                continue;
            }
            by_table = filter == Filter::Strategy && request.rule == Rule::MinimalDistance;
            left.retain(|index| {
                let is_removed = request.objection(filter, &self.seeds[*index], self.usage[*index], |_| ()).is_some();
                if is_removed {
                    standings[*index] = Standing::Removed(filter);
                }
                !is_removed
            });
        }
        let mut best = None;
        for index in left {
            let (distance, usage) = (self.distance(&request, index, by_table), self.usage[index]);
            standings[index] = Standing::Fits { distance };
            best = best.into_iter().chain([(distance, usage, index)]).min();
        }
        Ok(Funnel {
            request,
            seeds: self.seeds.clone(),
            standings: standings.into_iter().collect(),
            usage: self.usage.iter().map(|shoots| (*shoots).try_into().unwrap_or(u32::MAX)).collect(),
            by_table,
            lists_seeds: self.lists_seeds,
            choice: best.map(|(.., index)| index),
        })
    }

    pub fn assign(&mut self, shoot: &Shoot, seed: &str) {
        let is_counted = shoot.status.seed_name.is_some_and(|name| name == seed);
        if let Ok(index) = self.seeds.binary_search_by(|candidate| candidate.seed.metadata.name.as_str().cmp(seed)) {
            self.usage[index] += i64::from(!is_counted);
        }
    }

    fn distance(&mut self, request: &Request, index: usize, by_table: bool) -> i64 {
        let (shoot, seed) = (&request.shoot.spec, &self.seeds[index].seed);
        let provider = &seed.spec.provider;
        match request.rule {
            Rule::MinimalDistance if by_table => request.table_distance(seed).unwrap_or(0),
            Rule::MinimalDistance => {
                let known = self.name_distances.entry((shoot.region, provider.region));
                *known.or_insert_with(|| distance::between_names(&shoot.region, &provider.region))
                    + 2 * i64::from(provider.r#type != shoot.provider.r#type)
            }
            Rule::Testing | Rule::SameRegion => 0,
        }
    }

    fn request(&mut self, shoot: &Arc<Shoot>) -> Result<Request, Obstacle> {
        let (namespace, region) = (shoot.metadata.namespace, shoot.spec.region);
        let (profile_name, profile) = self.profile(shoot)?;
        let project = self.projects.get(&namespace).ok_or_else(|| self.without_project(namespace))?;
        for (whose, selector) in [("profile", &profile), ("shoot", &shoot.spec.seed_selector)] {
            selector.labels().validate().map_err(|why| {
                (ShootReason::InvalidSelector.into(), format!("the {whose}'s seedSelector is invalid: {why}"))
            })?;
        }
        let rule = if shoot.spec.purpose == "testing" { Rule::Testing } else { self.strategy };
        let mut table = None;
        if rule == Rule::MinimalDistance {
            let find = || {
                RegionTable::find(self.cluster, profile_name, region)
                    .map(|table| table.map(Arc::new))
                    .map_err(|why| format!("{why:#}"))
            };
            table = self
                .tables
                .entry((profile_name, region))
                .or_insert_with(find)
                .clone()
                .map_err(|why| (ShootReason::InvalidRegionConfig.into(), why))?;
        }
        Ok(Request::new(shoot.clone(), project.clone(), profile, rule, table))
    }

    fn without_project(&self, namespace: Text) -> Obstacle {
        // A Project that cannot be read may be the one.
        match self.cluster.all(&PROJECT).find_map(|project| PROJECT.handle(&project).flaw_in_words()) {
            Some(why) => (Held::Unreadable.into(), why),
            None => (ShootReason::ProjectNotFound.into(), format!("no Project has the namespace {namespace}")),
        }
    }

    /// The profile's name and its selector.
    fn profile(&self, shoot: &Shoot) -> Result<(Text, SeedSelector), Obstacle> {
        let reference = shoot.spec.cloud_profile.as_ref();
        let name = reference.map_or(shoot.spec.cloud_profile_name, |reference| reference.name);
        let kind =
            reference.map(|reference| reference.kind.as_str()).filter(|kind| !kind.is_empty()).unwrap_or(PROFILE.name);
        let not_found = |why: String| (ShootReason::ProfileNotFound.into(), why);
        let found = if name.is_empty() {
            return Err(not_found("the shoot names no cloud profile".to_owned()));
        } else if kind == PROFILE.name {
            let profile = self.cluster.get(&PROFILE, "", &name);
            profile.map(|profile| (PROFILE.handle(&profile), profile.spec.clone()))
        } else if kind == NAMESPACED_PROFILE.name {
            let profile = self.cluster.get(&NAMESPACED_PROFILE, &shoot.metadata.namespace, &name);
            profile.map(|profile| (NAMESPACED_PROFILE.handle(&profile), profile.status.cloud_profile_spec.clone()))
        } else {
            return Err(not_found(format!("{kind:?} is no kind of cloud profile")));
        };
        let (profile, spec) = found.ok_or_else(|| not_found(format!("{kind} {name} does not exist")))?;
        match profile.flaw_in_words() {
            Some(why) => Err((Held::Unreadable.into(), why)),
            None => Ok((name, spec.seed_selector)),
        }
    }
}
