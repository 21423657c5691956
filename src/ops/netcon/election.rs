//! Scores machines by their load, and draws one of them in a way that repeats.

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::model::words::bar;
use crate::model::{Handle, Meta};
use crate::plan::{Decision, Facts, Row, TableShape, reasons};

pub const fn table(kinds: &'static [&'static str], subject: &'static str) -> TableShape {
    TableShape {
        kinds,
        subject,
        columns: &["CPU", "MEMORY", "SCORE", "PROBABILITY"],
        minor: &["SCORE"],
        verb: "choose",
        lists_all: true,
    }
}

#[derive(Clone, Copy)]
pub struct Scoring {
    pub cpu_weight: f64,
    pub memory_weight: f64,
    pub memory_threshold: f64,
    pub temperature: f64,
    pub seed: u64,
}

reasons! {
    /// Whether a Worker or a Node can be drawn, in the order in which they are tried.
    pub enum Candidacy {
        NotReady: Skip,
        SchedulingDisabled: Skip,
        SelectorMismatch: Skip,
        NoMetrics: Skip,
        MemoryAboveThreshold: Skip,
        Candidate: Skip,
    }
}

/// A Worker or a Node, as it enters an election.
#[derive(Clone)]
pub struct Entrant {
    pub subject: Handle,
    pub standing: Standing,
    /// The reason, and the same in words.
    pub rejection: Option<(Candidacy, String)>,
    /// A remark on how its load was read.
    pub note: Option<String>,
}

/// Loads in percent; a score and a probability for candidates only.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Standing {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
}

impl Scoring {
    /// Applies the last rejection, and gives the remaining entrants their scores and probabilities.
    pub fn rank(&self, mut entrants: Vec<Entrant>) -> Vec<Entrant> {
        for entrant in entrants.iter_mut().filter(|entrant| entrant.rejection.is_none()) {
            let (cpu, memory) = (entrant.standing.cpu.unwrap_or(100.0), entrant.standing.memory.unwrap_or(100.0));
            if memory > self.memory_threshold {
                let why = format!("its memory use of {memory:.1}% is above {}%", self.memory_threshold);
                entrant.rejection = Some((Candidacy::MemoryAboveThreshold, why));
            } else {
                let score = 1.0
                    - (cpu * self.cpu_weight + memory * self.memory_weight)
                        / (self.cpu_weight + self.memory_weight)
                        / 100.0;
                // Absurd loads overflow; the arithmetic below needs a finite score.
                entrant.standing.score = Some(if score.is_nan() { f64::MIN } else { score.clamp(f64::MIN, f64::MAX) });
            }
        }
        let scores = || entrants.iter().map(|entrant| entrant.standing.score);
        let best = scores().flatten().fold(f64::MIN, f64::max);
        let first_best = scores().position(|score| score == Some(best));
        let weigh = |(index, score): (usize, Option<f64>)| match self.temperature {
            0.0 => score.map(|_| u8::from(Some(index) == first_best).into()),
            temperature => score.map(|score| ((score - best) / temperature).exp()),
        };
        let weights: Vec<Option<f64>> = scores().enumerate().map(weigh).collect();
        let total: f64 = weights.iter().flatten().sum();
        entrants
            .iter_mut()
            .zip(weights)
            .for_each(|(entrant, weight)| entrant.standing.probability = weight.map(|weight| weight / total));
        entrants
    }

    /// The same seed and environment always draw the same number, so the dry run is true.
    pub fn draw<'a>(&self, ranked: &'a [Entrant], environment: &Meta) -> Option<&'a Entrant> {
        let mut hasher = Sha256::new_with_prefix(self.seed.to_be_bytes());
        for part in [&*environment.uid.text(), &environment.namespace, &environment.name] {
            hasher.update((part.len() as u64).to_be_bytes());
            hasher.update(part);
        }
        let hash = hasher.finalize();
        let number = (u64::from_be_bytes(std::array::from_fn(|index| hash[index])) >> 11) as f64 / (1_u64 << 53) as f64;
        let (mut cumulative, mut winner) = (0.0, None);
        for entrant in ranked.iter().filter(|entrant| entrant.standing.probability.is_some_and(|p| p > 0.0)) {
            cumulative += entrant.standing.probability.unwrap_or(0.0);
            winner = Some(entrant);
            if cumulative > number {
                break;
            }
        }
        winner
    }
}

impl Entrant {
    pub fn name(&self) -> &str {
        &self.subject.meta().name
    }

    pub fn in_words(&self) -> String {
        let Standing { score, probability, .. } = self.standing;
        let said = match &self.rejection {
            Some((_, why)) => why.clone(),
            None => format!(
                "it scores {:.3}, which gives it a chance of {}",
                score.unwrap_or(0.0),
                percent(probability.unwrap_or(0.0))
            ),
        };
        self.note.as_ref().map_or(said.clone(), |note| format!("{said}; {note}"))
    }

    pub fn decision(&self) -> Decision {
        let reason = self.rejection.as_ref().map_or(Candidacy::Candidate, |(reason, _)| *reason);
        Decision::new(self.subject.clone(), reason, self.in_words()).with_facts(self.standing)
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

pub fn remedy(decision: Option<&Decision>) -> &'static str {
    match decision.and_then(Decision::reason) {
        Some(Candidacy::Candidate) => "its load, the others' loads, or --temperature",
        Some(Candidacy::NotReady) => "its Ready condition turning True",
        Some(Candidacy::SchedulingDisabled) => "allowing scheduling on it again",
        Some(Candidacy::SelectorMismatch) => "labels that a worker selector matches",
        Some(Candidacy::NoMetrics) => "the metrics API reporting it",
        Some(Candidacy::MemoryAboveThreshold) => "less memory in use, or a higher --memory-threshold",
        None => "a selector (-l) that includes it",
    }
}

impl Facts for Standing {
    fn rows(&self) -> Vec<Row> {
        let show = |number: Option<f64>, form: fn(f64) -> String| number.map(form).unwrap_or_default();
        let load = |load: f64| format!("{load:.1}%");
        let chance = |probability: f64| format!("{} {}", bar(probability), percent(probability));
        Row::one([
            show(self.cpu, load),
            show(self.memory, load),
            show(self.score, |score| format!("{score:.3}")),
            show(self.probability, chance),
        ])
    }
}
