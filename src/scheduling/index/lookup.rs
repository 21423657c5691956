//! Finds the selectors that may match some labels without trying them all.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::selector::{LabelSelector, Requirement};
use crate::model::{Labels, Meta, Object, Text};

/// A key, and the values of which a match must have one.
pub type Anchor<'a> = (Text, &'a [Text]);

pub fn anchors_in(requirements: &[Requirement]) -> impl Iterator<Item = Anchor<'_>> {
    requirements.iter().filter(|rule| rule.operator == "In").map(|rule| (rule.key, &*rule.values))
}

pub fn anchors_of(selector: &LabelSelector) -> impl Iterator<Item = Anchor<'_>> {
    anchors_among(&selector.match_labels).chain(anchors_in(&selector.match_expressions))
}

pub fn anchors_among(labels: &Labels) -> impl Iterator<Item = Anchor<'_>> {
    labels.iter().map(|(key, value)| (*key, std::slice::from_ref(value)))
}

/// Numbers, each filed under one anchor of its selector.
#[derive(Default)]
pub struct Lookup {
    by_label: HashMap<(Text, Text), Vec<usize>>,
    unanchored: Vec<usize>,
}

impl Lookup {
    /// Numbers must come in ascending order. Each goes under the least used of its anchors, since all releases of a
    /// chart may have a label in common.
    pub fn file<'a>(&mut self, number: usize, anchors: impl IntoIterator<Item = Anchor<'a>>) {
        let filed = |(key, values): &Anchor<'_>| -> usize {
            values.iter().filter_map(|value| self.by_label.get(&(*key, *value))).map(Vec::len).sum()
        };
        let Some((key, values)) = anchors.into_iter().min_by_key(filed) else { return self.unanchored.push(number) };
        for value in values {
            let numbers = self.by_label.entry((key, *value)).or_default();
            if numbers.last() != Some(&number) {
                numbers.push(number);
            }
        }
    }

    /// Those that may match, in ascending order.
    pub fn in_order(&self, labels: &Labels) -> Vec<usize> {
        let mut numbers: Vec<usize> = self.candidates(labels).flatten().copied().collect();
        numbers.sort_unstable();
        numbers
    }

    /// Lists in ascending order, which have no number in common.
    pub fn candidates<'s>(&'s self, labels: &'s Labels) -> impl Iterator<Item = &'s [usize]> {
        labels.iter().filter_map(|label| self.by_label.get(label)).chain([&self.unanchored]).map(Vec::as_slice)
    }
}

/// Objects that select pods of their own namespace.
pub struct Selectors<T> {
    all: Vec<Arc<T>>,
    by_namespace: HashMap<Text, Lookup>,
}

impl<T: Object> Selectors<T> {
    pub fn new(objects: impl Iterator<Item = Arc<T>>, anchors: fn(&T) -> Vec<Anchor<'_>>) -> Self {
        let (all, mut by_namespace) = (Vec::from_iter(objects), HashMap::<Text, Lookup>::new());
        for (number, object) in all.iter().enumerate() {
            by_namespace.entry(object.meta().namespace).or_default().file(number, anchors(object));
        }
        Self { all, by_namespace }
    }

    /// At least those that select the pod, in the order in which they were given.
    pub fn candidates(&self, pod: &Meta) -> impl Iterator<Item = &Arc<T>> + use<'_, T> {
        let numbers = self.by_namespace.get(&pod.namespace).map(|lookup| lookup.in_order(&pod.labels));
        numbers.into_iter().flatten().map(|number| &self.all[number])
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::{from_json, seeded};

    fn labels() -> impl Strategy<Value = Labels> {
        btree_map("[a-c]", "[xy]", 0..4).prop_map(|labels| from_json(json!(labels)))
    }

    fn selector() -> impl Strategy<Value = LabelSelector> {
        let rule = ("[a-c]", "In|NotIn|Exists", vec("[xyz]", 0..4))
            .prop_map(|(key, operator, values)| json!({"key": key, "operator": operator, "values": values}));
        (labels(), vec(rule, 0..3))
            .prop_map(|(labels, rules)| from_json(json!({"matchLabels": labels, "matchExpressions": rules})))
    }

    fn filed(selectors: &[LabelSelector]) -> Lookup {
        let mut lookup = Lookup::default();
        selectors.iter().enumerate().for_each(|(number, selector)| lookup.file(number, anchors_of(selector)));
        lookup
    }

    #[test]
    fn a_label_that_all_share_does_not_make_all_candidates() {
        for shared in ["a", "z"] {
            let of = |number: usize| json!({shared: "chart", "instance": number.to_string()});
            let selectors = Vec::from_iter((0..100).map(|number| from_json(json!({"matchLabels": of(number)}))));
            let candidates = filed(&selectors).in_order(&from_json(of(50)));
            assert!(candidates.contains(&50) && candidates.len() <= 2, "{candidates:?}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn it_finds_each_match_once_and_in_order(selectors in vec(selector(), 0..12), labels in labels()) {
            let matches = |number: &usize| selectors[*number].matches(&labels);
            let found = Vec::from_iter(filed(&selectors).in_order(&labels).into_iter().filter(matches));
            prop_assert_eq!(found, Vec::from_iter((0..selectors.len()).filter(matches)));
        }
    }
}
