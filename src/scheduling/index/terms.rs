//! The pod affinity terms of counted pods. Equal terms are matched as one.

use std::collections::HashMap;

use super::PodId;
use super::lookup::{Lookup, anchors_of};
use crate::model::affinity::{PodTerm, PodTerms};
use crate::model::pod::Pod;
use crate::model::{Labels, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Requires,
    Repels,
    /// With a weight that is negative for anti-affinity.
    Prefers(i64),
}

impl Role {
    /// All of a pod's terms.
    pub fn of_terms(pod: &Pod) -> impl Iterator<Item = (&PodTerm, Self)> {
        fn of(terms: &PodTerms, required: Role, sign: i64) -> impl Iterator<Item = (&PodTerm, Role)> {
            let preferred = terms.preferred.iter();
            let preferred =
                preferred.map(move |it| (&it.pod_affinity_term, Role::Prefers(sign * i64::from(it.weight))));
            terms.required.iter().map(move |term| (term, required)).chain(preferred)
        }
        let affinity = &pod.spec.affinity;
        of(&affinity.pod_affinity, Self::Requires, 1).chain(of(&affinity.pod_anti_affinity, Self::Repels, -1))
    }
}

pub struct Held {
    /// That of its holders.
    pub namespace: Text,
    pub term: PodTerm,
    pub role: Role,
    pub holders: Vec<PodId>,
}

#[derive(Default)]
pub struct Terms {
    all: Vec<Held>,
    numbers: HashMap<(Text, PodTerm, Role), usize>,
    lookup: Lookup,
}

impl Terms {
    pub fn push(&mut self, pod: &Pod, id: PodId) {
        let namespace = pod.metadata.namespace;
        for (term, role) in Role::of_terms(pod) {
            let Some(selector) = &term.label_selector else { continue };
            let number = *self.numbers.entry((namespace, term.clone(), role)).or_insert_with(|| {
                self.lookup.file(self.all.len(), anchors_of(selector));
                self.all.push(Held { namespace, term: term.clone(), role, holders: Vec::new() });
                self.all.len() - 1
            });
            self.all[number].holders.push(id);
        }
    }

    /// Undoes the last [`Self::push`].
    pub fn pop(&mut self, pod: &Pod) {
        for (term, role) in Role::of_terms(pod) {
            if let Some(number) = self.numbers.get(&(pod.metadata.namespace, term.clone(), role)) {
                self.all[*number].holders.pop();
            }
        }
    }

    /// At least those whose selectors match. Their order decides which pod an explanation names, so it must not
    /// depend on where they were filed.
    pub fn candidates<'s>(&'s self, labels: &'s Labels) -> impl Iterator<Item = &'s Held> {
        let mut all: Vec<&Held> = self.lookup.in_order(labels).into_iter().map(|number| &self.all[number]).collect();
        all.sort_by_key(|held| {
            let key = held.term.label_selector.iter().flat_map(anchors_of).last().map(|(key, _)| key);
            (key.is_none(), key)
        });
        all.into_iter()
    }
}
