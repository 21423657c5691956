//! The verdict on every seed for one shoot: as facts, table cells and an explanation.

use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::filters::{Candidate, Filter, Request, Rule};
use super::kinds::{SHOOT, Shoot};
use super::reason::ShootReason;
use crate::model::List;
use crate::model::words::{count, some_of};
use crate::plan::{Decision, Explanation, Facts, Question, Row, TableShape};

pub const TABLES: &[TableShape] = &[TableShape {
    kinds: &[],
    subject: "SHOOT",
    columns: &["REGION", "SEED", "SEEDS REMOVED"],
    minor: &["REGION"],
    verb: "assign",
    lists_all: false,
}];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Standing {
    Removed(Filter),
    Fits { distance: i64 },
}

pub struct Funnel {
    pub request: Request,
    pub seeds: Arc<[Candidate]>,
    /// Shared, since they are the same for most shoots of a region.
    pub standings: List<Standing>,
    /// How many shoots each seed had by then.
    pub usage: Box<[u32]>,
    /// Whether the region table gave the distances.
    pub by_table: bool,
    pub choice: Option<usize>,
    /// Whether reports give the verdict on each seed.
    pub lists_seeds: bool,
}

#[derive(Default, Serialize)]
struct SeedVerdict<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    filter: Option<Filter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    allocatable: Option<i64>,
}

impl Funnel {
    pub fn name(&self, seed: usize) -> &str {
        &self.seeds[seed].seed.metadata.name
    }

    fn verdict(&self, seed: usize) -> SeedVerdict<'_> {
        let (candidate, blank) = (&self.seeds[seed], SeedVerdict { name: self.name(seed), ..SeedVerdict::default() });
        match self.standings[seed] {
            Standing::Removed(filter) => {
                // Only Capacity reads the usage, and it has already found the seed full.
                let why = self.request.objection(filter, candidate, i64::MAX, std::fmt::format);
                SeedVerdict { filter: Some(filter), why, ..blank }
            }
            Standing::Fits { distance } => SeedVerdict {
                distance: (self.request.rule == Rule::MinimalDistance).then_some(distance),
                usage: Some(self.usage[seed]),
                allocatable: candidate.allocatable.clone().and_then(Result::ok),
                ..blank
            },
        }
    }

    fn in_words(&self, seed: usize) -> String {
        let SeedVerdict { why, distance, usage, allocatable, .. } = self.verdict(seed);
        why.unwrap_or_else(|| {
            let distance = distance.map(|distance| format!("distance {distance}, ")).unwrap_or_default();
            let usage = usage.unwrap_or(0);
            distance + &allocatable.map_or(count(usage, "shoot"), |most| format!("{usage} of {}", count(most, "shoot")))
        })
    }

    /// What removed a seed, and what later filters would hold against it whichever seeds were left.
    fn all_objections(&self, seed: usize) -> Vec<String> {
        let Standing::Removed(first) = self.standings[seed] else { return Vec::new() };
        let later = Filter::IN_ORDER.into_iter().skip_while(|filter| *filter != first).skip(1);
        let alone = later.filter(|filter| self.request.uses(*filter, std::iter::once(&self.seeds[seed])));
        let objections =
            alone.filter_map(|filter| self.request.objection(filter, &self.seeds[seed], 0, std::fmt::format));
        std::iter::once(self.in_words(seed)).chain(objections).collect()
    }

    /// The filters that removed any seed, in order, with those seeds.
    fn losses(&self) -> impl Iterator<Item = (Filter, Vec<usize>)> {
        let removed_by = |filter| {
            (0..self.seeds.len())
                .filter(|seed| self.standings[*seed] == Standing::Removed(filter))
                .collect::<Vec<usize>>()
        };
        Filter::IN_ORDER
            .into_iter()
            .map(move |filter| (filter, removed_by(filter)))
            .filter(|(_, seeds)| !seeds.is_empty())
    }

    /// The seeds that are left, best first.
    fn ranking(&self) -> Vec<usize> {
        let rank = |(seed, standing): (usize, &Standing)| match standing {
            Standing::Fits { distance } => Some((*distance, self.usage[seed], seed)),
            Standing::Removed(_) => None,
        };
        let mut left: Vec<_> = self.standings.iter().enumerate().filter_map(rank).collect();
        left.sort_unstable();
        left.into_iter().map(|(.., seed)| seed).collect()
    }

    pub fn losses_in_words(&self) -> String {
        let losses: Vec<String> = self
            .losses()
            .map(|(filter, seeds)| {
                format!("{} {filter:?} ({}: {})", seeds.len(), self.name(seeds[0]), self.in_words(seeds[0]))
            })
            .collect();
        format!("0/{} seeds fit{}{}", self.seeds.len(), if losses.is_empty() { "" } else { ": " }, losses.join(", "))
    }

    pub fn choice_in_words(&self, choice: usize) -> String {
        let fitting = self.standings.iter().filter(|standing| matches!(standing, Standing::Fits { .. })).count();
        format!(
            "{fitting}/{} seeds fit, and {} is the best ({})",
            self.seeds.len(),
            self.name(choice),
            self.in_words(choice)
        )
    }
}

impl Serialize for Funnel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rule", &self.request.rule)?;
        if let Some(choice) = self.choice {
            map.serialize_entry("seed", self.name(choice))?;
        }
        if self.by_table
            && let Some(table) = &self.request.table
        {
            map.serialize_entry("regionConfig", &table.source)?;
        }
        if self.lists_seeds {
            map.serialize_entry("seeds", &Vec::from_iter((0..self.seeds.len()).map(|seed| self.verdict(seed))))?;
        }
        map.end()
    }
}

impl Facts for Funnel {
    fn rows(&self) -> Vec<Row> {
        let region = self.request.shoot.spec.region.to_string();
        match self.choice {
            Some(choice) => Row::one([region, self.name(choice).to_owned()]),
            None => Row::one([
                region,
                String::new(),
                some_of(self.losses().map(|(filter, seeds)| format!("{} {filter:?}", seeds.len())), 17),
            ]),
        }
    }

    fn details(&self) -> Vec<String> {
        if !self.lists_seeds {
            return Vec::new();
        }
        let width = (0..self.seeds.len()).map(|seed| self.name(seed).chars().count()).max().unwrap_or(0).min(64);
        let line = |seed: usize| {
            let verdict = match self.standings[seed] {
                Standing::Removed(filter) => format!("{filter:?}"),
                Standing::Fits { .. } => if self.choice == Some(seed) { "chosen" } else { "fits" }.to_owned(),
            };
            format!("{:width$}  {verdict}: {}", self.name(seed), self.in_words(seed))
        };
        (0..self.seeds.len()).map(line).collect()
    }
}

pub fn explain(question: &Question<'_>, shoot: &Arc<Shoot>) -> Explanation {
    let (mut explanation, decision) = question.begin(SHOOT.handle(shoot));
    if let Some(seed) = shoot.spec.seed_name {
        explanation.say(format!("No decision: it already has the seed {seed}"));
        return explanation.ending(None, "nothing, since a shoot is scheduled only once");
    }
    let remedy = match decision.and_then(Decision::reason) {
        Some(ShootReason::Deleting | ShootReason::SelfHosted) => "nothing, since it needs no seed".into(),
        Some(ShootReason::OtherScheduler) => "--scheduler-name with its scheduler's name".into(),
        Some(ShootReason::ProfileNotFound) => "creating that profile, or naming one that exists".into(),
        Some(ShootReason::ProjectNotFound) => "a Project whose spec.namespace is the shoot's".into(),
        Some(ShootReason::InvalidSelector) => "correcting that selector".into(),
        Some(ShootReason::InvalidRegionConfig) => "correcting that entry to a map from region to whole number".into(),
        Some(ShootReason::NoSeed | ShootReason::Scheduled) => {
            let funnel = decision.and_then(Decision::facts::<Funnel>);
            funnel.map(|funnel| describe_funnel(&mut explanation, funnel)).unwrap_or_default()
        }
        None => "a selector (-l) that includes the shoot".into(),
    };
    explanation.ending(decision, remedy)
}

/// Says how many seeds each filter leaves, and returns the remedy.
fn describe_funnel(explanation: &mut Explanation, funnel: &Funnel) -> String {
    let mut left = funnel.seeds.len();
    explanation.say(format!("{} under the rule {:?}", count(left, "seed"), funnel.request.rule));
    for (filter, seeds) in funnel.losses() {
        left -= seeds.len();
        let lost = some_of(seeds.iter().map(|seed| format!("{} ({})", funnel.name(*seed), funnel.in_words(*seed))), 3);
        explanation.say(format!("{left} left after {filter:?}, which removes {lost}"));
    }
    let closest = (0..funnel.seeds.len())
        .map(|seed| (seed, funnel.all_objections(seed)))
        .min_by_key(|(_, objections)| objections.len());
    match (funnel.choice, closest) {
        (Some(_), _) => {
            let ranked =
                funnel.ranking().into_iter().map(|seed| format!("{} ({})", funnel.name(seed), funnel.in_words(seed)));
            explanation.say(format!("Best first: {}", some_of(ranked, 3)));
            "a nearer or emptier seed; otherwise the next pass assigns it".to_owned()
        }
        (None, Some((seed, objections))) => {
            format!(
                "a new seed that fits, or overcoming all that speaks against {}, the closest: {}",
                funnel.name(seed),
                objections.join("; ")
            )
        }
        (None, None) => "a seed, since there is none".to_owned(),
    }
}
