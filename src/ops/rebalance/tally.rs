//! What has come of the offers so far: one decision for each pod, and what each plugin made of a watched one.

use std::collections::{BTreeMap, HashMap};

use crate::model::Key;
use crate::model::pod::Pod;
use crate::plan::Decision;

/// By the number of the stage.
pub type Notes = BTreeMap<usize, String>;

#[derive(Default)]
pub struct Tally<'a> {
    /// In the order in which they were made. One that a later decision outranks leaves a gap.
    decisions: Vec<Option<Decision>>,
    positions: HashMap<Key, usize>,
    /// The pod that `explain` asks about.
    watched: Option<&'a Pod>,
    notes: Notes,
}

impl<'a> Tally<'a> {
    pub fn watching(watched: Option<&'a Pod>) -> Self {
        Self { watched, ..Self::default() }
    }

    /// A pod keeps its Act, else its first Wait, else its first Skip.
    pub fn keep(&mut self, decision: Decision) {
        let next = self.decisions.len();
        let position = self.positions.entry(decision.subject.key()).or_insert(next);
        if let Some(earlier) = self.decisions.get_mut(*position) {
            if earlier.take_if(|earlier| decision.outcome() < earlier.outcome()).is_none() {
                return;
            }
            *position = next;
        }
        self.decisions.push(Some(decision));
    }

    pub fn watched(&self) -> Option<&'a Pod> {
        self.watched
    }

    /// The first note of a stage stands.
    pub fn note(&mut self, stage: usize, pod: &Pod, words: impl FnOnce() -> String) {
        if self.watched.is_some_and(|watched| watched.is(pod)) {
            self.notes.entry(stage).or_insert_with(words);
        }
    }

    pub fn finish(self) -> (impl Iterator<Item = Decision>, Notes) {
        (self.decisions.into_iter().flatten(), self.notes)
    }
}
