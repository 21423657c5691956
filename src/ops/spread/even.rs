//! `--even`: which pod to take next, so that the fullest domain gives first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::counts::Counts;
use crate::model::Text;
use crate::model::pod::Pod;

/// A move between domains that differ by less would only swap them.
pub const LEAST_GAP: usize = 2;

/// The pods that have no decision yet, by domain, oldest first.
pub struct Undecided<'a>(BTreeMap<Text, VecDeque<&'a Arc<Pod>>>);

impl<'a> Undecided<'a> {
    pub fn new(pods: impl Iterator<Item = (&'a Arc<Pod>, Text)>) -> Self {
        let mut by_domain: BTreeMap<Text, VecDeque<&Arc<Pod>>> = BTreeMap::new();
        pods.for_each(|(pod, domain)| by_domain.entry(domain).or_default().push_back(pod));
        Self(by_domain)
    }

    pub fn take(&mut self, counts: &Counts, lowest: usize) -> Option<(&'a Arc<Pod>, Text)> {
        let oldest = self.0.iter().filter_map(|(domain, pods)| Some((*pods.front()?, *domain)));
        let crowded = oldest.filter(|(_, domain)| counts.of(*domain) >= lowest + LEAST_GAP);
        let (pod, domain) =
            crowded.min_by_key(|(pod, domain)| (Reverse(counts.of(*domain)), pod.metadata.age_order()))?;
        self.0.get_mut(&domain)?.pop_front();
        Some((pod, domain))
    }
}
