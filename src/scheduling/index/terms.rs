//! The pod affinity terms of counted pods. Equal terms are matched as one.

use std::collections::{BTreeSet, HashMap};

use super::PodId;
use super::lookup::{Lookup, anchors_of};
use crate::model::affinity::{PodTerm, PodTerms};
use crate::model::pod::Pod;
use crate::model::{Meta, Text};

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
    /// The key of its last anchor.
    rank: Option<Text>,
}

#[derive(Default)]
pub struct Terms {
    all: Vec<Held>,
    numbers: HashMap<(Text, PodTerm, Role), usize>,
    /// By each namespace that a term reaches; under `None` if it selects them by label.
    lookups: HashMap<Option<Text>, Lookup>,
}

impl Terms {
    pub fn push(&mut self, pod: &Pod, id: PodId) {
        let namespace = pod.metadata.namespace;
        for (term, role) in Role::of_terms(pod) {
            let Some(selector) = &term.label_selector else { continue };
            let number = *self.numbers.entry((namespace, term.clone(), role)).or_insert_with(|| {
                for reached in reach_of(term, namespace) {
                    self.lookups.entry(reached).or_default().file(self.all.len(), anchors_of(selector));
                }
                let rank = anchors_of(selector).last().map(|(key, _)| key);
                self.all.push(Held { namespace, term: term.clone(), role, holders: Vec::new(), rank });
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

    /// Of those that may select a pod, the ones that do. Their order decides which pod an explanation names, so it
    /// does not depend on where they were filed.
    pub fn selecting(&self, pod: &Meta, selects: impl Fn(&Held) -> bool) -> Vec<&Held> {
        let lookups = [Some(pod.namespace), None].into_iter().filter_map(|reached| self.lookups.get(&reached));
        let candidates = lookups.flat_map(|lookup| lookup.candidates(&pod.labels)).flatten().copied();
        let mut numbers: Vec<usize> = candidates.filter(|number| selects(&self.all[*number])).collect();
        numbers.sort_unstable_by_key(|number| (self.all[*number].rank.is_none(), self.all[*number].rank, *number));
        numbers.into_iter().map(|number| &self.all[number]).collect()
    }
}

fn reach_of(term: &PodTerm, home: Text) -> BTreeSet<Option<Text>> {
    match term.namespace_selector {
        Some(_) => [None].into(),
        None if term.namespaces.is_empty() => [Some(home)].into(),
        None => term.namespaces.iter().copied().map(Some).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::from_json;

    fn holder(namespace: &str, term: Value) -> Pod {
        let affinity = json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}});
        from_json(json!({"metadata": {"namespace": namespace}, "spec": {"affinity": affinity}}))
    }

    #[test]
    fn terms_come_once_by_key_and_then_by_age_and_only_from_where_they_reach() {
        let (a, b) = (json!({"matchLabels": {"a": "1"}}), json!({"matchLabels": {"a": "1", "b": "1"}}));
        let mut terms = Terms::default();
        for (id, pod) in (0..).zip([
            holder("shop", json!({"labelSelector": {}})),
            holder("shop", json!({"labelSelector": b})),
            holder("blog", json!({"labelSelector": a, "namespaceSelector": {}})),
            holder("blog", json!({"labelSelector": a})),
            holder("blog", json!({"labelSelector": a, "namespaces": ["shop", "shop"]})),
            holder("shop", json!({"labelSelector": a, "namespaces": ["blog"]})),
        ]) {
            terms.push(&pod, id);
        }
        let pod = from_json(json!({"namespace": "shop", "labels": {"a": "1", "b": "1"}}));
        assert_eq!(Vec::from_iter(terms.selecting(&pod, |_| true).iter().map(|held| held.holders[0])), [2, 4, 1, 0]);
    }
}
