//! How many of one group's pods each domain has, or is about to get.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::domains::Domains;
use crate::model::Text;

#[derive(Default)]
pub struct Counts {
    pods: HashMap<Text, usize>,
    /// Until the next change.
    lowest: OnceCell<usize>,
}

impl Counts {
    pub fn of(&self, domain: Text) -> usize {
        self.pods.get(&domain).copied().unwrap_or(0)
    }

    pub fn highest(&self) -> usize {
        self.pods.values().copied().max().unwrap_or(0)
    }

    /// Over the domains of all nodes.
    pub fn lowest(&self, domains: &Domains<'_>) -> usize {
        *self.lowest.get_or_init(|| self.find_lowest(domains))
    }

    fn find_lowest(&self, domains: &Domains<'_>) -> usize {
        let occupied = || self.pods.iter().filter(|(domain, _)| domains.nodes.contains_key(domain));
        if self.pods.len() < domains.nodes.len() || occupied().count() < domains.nodes.len() {
            return 0;
        }
        occupied().map(|(_, pods)| *pods).min().unwrap_or(0)
    }

    pub fn add(&mut self, domain: Text) {
        self.lowest.take();
        *self.pods.entry(domain).or_default() += 1;
    }

    pub fn remove(&mut self, domain: Text) {
        self.lowest.take();
        self.pods.entry(domain).and_modify(|pods| *pods = pods.saturating_sub(1));
    }
}

impl FromIterator<Text> for Counts {
    fn from_iter<I: IntoIterator<Item = Text>>(domains: I) -> Self {
        let mut counts = Self::default();
        domains.into_iter().for_each(|domain| counts.add(domain));
        counts
    }
}
