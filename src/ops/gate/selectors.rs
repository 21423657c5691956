//! Finds the cluster quotas that select a namespace, without trying them all.

use std::collections::HashSet;

use super::kinds::NamespaceSelector;
use crate::model::{Labels, Meta, Text};
use crate::scheduling::index::lookup::{Lookup, anchors_among, anchors_of};

/// By their numbers, and without their invalid terms.
#[derive(Default)]
pub struct NamespaceSelectors {
    all: Vec<NamespaceSelector>,
    by_label: Lookup,
    by_annotation: Lookup,
    annotation_keys: HashSet<&'static str>,
}

impl NamespaceSelectors {
    pub fn new<'a>(given: impl Iterator<Item = &'a NamespaceSelector>) -> Self {
        let mut selectors = Self::default();
        for (number, given) in given.enumerate() {
            let selector = NamespaceSelector { labels: given.labels.valid_part(), ..given.clone() };
            if selector.annotations.is_empty() {
                selectors.by_label.file(number, anchors_of(&selector.labels));
            } else {
                selectors.by_annotation.file(number, anchors_among(&selector.annotations));
                selectors.annotation_keys.extend(selector.annotations.iter().map(|(key, _)| key.as_str()));
            }
            selectors.all.push(selector);
        }
        selectors
    }

    pub fn selecting(&self, namespace: &Meta) -> Vec<usize> {
        let asked = namespace.annotations.iter().filter(|(key, _)| self.annotation_keys.contains(key));
        let annotations: Labels = asked.map(|(key, value)| (Text::from(key), Text::from(value))).collect();
        let candidates = self.by_label.candidates(&namespace.labels).chain(self.by_annotation.candidates(&annotations));
        candidates.flatten().copied().filter(|number| self.all[*number].selects(namespace)).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::{from_json, seeded};

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn it_finds_what_trying_each_would(marks in vec(btree_map("[ab]", "[xy]", 0..3), 2..20)) {
            let namespace: Meta = from_json(json!({"labels": marks[0], "annotations": marks[1]}));
            let selector = |pair: &[_]| from_json(json!({"labels": {"matchLabels": pair[1]}, "annotations": pair[0]}));
            let all: Vec<NamespaceSelector> = marks.windows(2).map(selector).collect();
            let mut found = NamespaceSelectors::new(all.iter()).selecting(&namespace);
            found.sort_unstable();
            prop_assert_eq!(found, Vec::from_iter((0..all.len()).filter(|number| all[*number].selects(&namespace))));
        }
    }
}
