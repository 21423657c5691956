//! An environment's placement as facts, table cells, events and an explanation.

use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::election::{Entrant, percent};
use crate::model::words::count;
use crate::model::{Handle, Text};
use crate::plan::{Decision, Event, Explanation, Facts, Question, Row, TableShape, reasons};

pub const TABLE: TableShape = TableShape {
    kinds: &[],
    subject: "ENVIRONMENT",
    columns: &["WORKER", "CHANCE"],
    minor: &[],
    verb: "update",
    lists_all: false,
};

reasons! {
    pub enum EnvironmentReason {
        Deleting: Skip,
        NoWorker: Wait,
        WorkerMissing: Wait,
        Scheduled: Act,
        Ready: Act,
        NotReady: Act,
        UpToDate: Skip,
    }
}

#[derive(Default)]
pub struct Placement {
    pub worker: Text,
    /// Every worker by name, if an election was held.
    pub ranking: Option<Arc<[Entrant]>>,
    pub confirmed: bool,
    /// A change of readiness that deserves an event, and the same in words.
    pub announced_readiness: Option<(bool, &'static str)>,
}

impl Placement {
    fn entrants(&self) -> &[Entrant] {
        self.ranking.as_deref().unwrap_or_default()
    }

    fn chance(&self) -> Option<f64> {
        self.entrants().iter().find(|entrant| self.worker == entrant.name())?.standing.probability
    }

    pub fn in_words(&self) -> String {
        let candidates = self.entrants().iter().filter(|entrant| entrant.rejection.is_none()).count();
        match self.chance() {
            Some(chance) => format!(
                "{} is drawn from {}, with a chance of {}",
                self.worker,
                count(candidates, "candidate"),
                percent(chance)
            ),
            None => format!("its worker {} is confirmed", self.worker),
        }
    }

    pub fn events(&self, about: &Handle) -> Vec<Event> {
        let scheduled =
            self.confirmed.then(|| Event::normal(about, "Scheduled", format!("Scheduled on worker {}", self.worker)));
        let readiness = self.announced_readiness.map(|(is_ready, message)| {
            if is_ready { Event::normal(about, "Ready", message) } else { Event::warning(about, "NotReady", message) }
        });
        scheduled.into_iter().chain(readiness).collect()
    }
}

impl Serialize for Placement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if !self.worker.is_empty() {
            map.serialize_entry("worker", &self.worker)?;
        }
        if let Some(ranking) = &self.ranking {
            let candidate = |e: &Entrant| {
                Some(json!({"name": e.name(), "score": e.standing.score?, "probability": e.standing.probability?}))
            };
            let rejected = |e: &Entrant| Some(json!({"name": e.name(), "reason": e.rejection.as_ref()?.0}));
            map.serialize_entry("candidates", &ranking.iter().filter_map(candidate).collect::<Vec<Value>>())?;
            map.serialize_entry("rejected", &ranking.iter().filter_map(rejected).collect::<Vec<Value>>())?;
        }
        map.end()
    }
}

impl Facts for Placement {
    fn rows(&self) -> Vec<Row> {
        Row::one([self.worker.to_string(), self.chance().map(percent).unwrap_or_default()])
    }
}

/// `ranking` is how an election for this environment would stand now.
pub fn explain(question: &Question<'_>, environment: Handle, ranking: &[Entrant]) -> Explanation {
    let (mut explanation, decision) = question.begin(environment);
    if let Some(placement) =
        decision.and_then(Decision::facts::<Placement>).filter(|placement| placement.ranking.is_none())
    {
        explanation
            .say(format!("It already has the worker {}; a new election would stand like this", placement.worker));
    }
    ranking.iter().for_each(|entrant| explanation.say(format!("{}: {}", entrant.name(), entrant.in_words())));
    let remedy = match decision.and_then(Decision::reason) {
        Some(EnvironmentReason::Scheduled) => "other loads, --temperature or --random-seed, until it has its worker",
        Some(EnvironmentReason::NoWorker) => {
            "a worker that is ready, schedulable, selected and under the memory threshold"
        }
        // NETCON's webhook refuses any change to a worker's name once it is set.
        Some(EnvironmentReason::WorkerMissing) => {
            "bringing that worker back, or deleting the environment so that a new one takes its place"
        }
        Some(EnvironmentReason::Deleting) => "nothing, since the environment is going away",
        Some(EnvironmentReason::Ready | EnvironmentReason::NotReady | EnvironmentReason::UpToDate) => {
            "its containers' readiness"
        }
        None => "a selector (-l) that includes the environment",
    };
    explanation.ending(decision, remedy)
}
