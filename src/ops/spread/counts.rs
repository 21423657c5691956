//! How many of one group's pods each domain has, or is about to get.

use std::collections::HashMap;

use super::domains::Domains;
use crate::model::Text;

#[derive(Default)]
pub struct Counts(HashMap<Text, usize>);

impl Counts {
    pub fn of(&self, domain: Text) -> usize {
        self.0.get(&domain).copied().unwrap_or(0)
    }

    pub fn highest(&self) -> usize {
        self.0.values().copied().max().unwrap_or(0)
    }

    /// Over the domains of all nodes.
    pub fn lowest(&self, domains: &Domains<'_>) -> usize {
        let occupied = || self.0.iter().filter(|(domain, _)| domains.nodes.contains_key(domain));
        if self.0.len() < domains.nodes.len() || occupied().count() < domains.nodes.len() {
            return 0;
        }
        occupied().map(|(_, pods)| *pods).min().unwrap_or(0)
    }

    pub fn add(&mut self, domain: Text) {
        *self.0.entry(domain).or_default() += 1;
    }

    pub fn remove(&mut self, domain: Text) {
        self.0.entry(domain).and_modify(|pods| *pods = pods.saturating_sub(1));
    }
}

impl FromIterator<Text> for Counts {
    fn from_iter<I: IntoIterator<Item = Text>>(domains: I) -> Self {
        let mut counts = Self::default();
        domains.into_iter().for_each(|domain| counts.add(domain));
        counts
    }
}
