//! Finds the selectors that may match some labels without trying them all.

use std::collections::HashMap;

use crate::model::selector::{LabelSelector, Requirement};
use crate::model::{Labels, Text};

/// A key, and the values of which a match must have one.
pub type Anchor<'a> = (Text, &'a [Text]);

pub fn anchors_in(requirements: &[Requirement]) -> impl Iterator<Item = Anchor<'_>> {
    requirements.iter().filter(|rule| rule.operator == "In").map(|rule| (rule.key, &*rule.values))
}

pub fn anchors_of(selector: &LabelSelector) -> impl Iterator<Item = Anchor<'_>> {
    let labels = selector.match_labels.iter().map(|(key, value)| (*key, std::slice::from_ref(value)));
    labels.chain(anchors_in(&selector.match_expressions))
}

/// Numbers, each filed under one anchor of its selector.
#[derive(Default)]
pub struct Lookup {
    by_label: HashMap<(Text, Text), Vec<usize>>,
    unanchored: Vec<usize>,
}

impl Lookup {
    /// Numbers must come in ascending order.
    pub fn file(&mut self, number: usize, anchor: Option<Anchor<'_>>) {
        let Some((key, values)) = anchor else { return self.unanchored.push(number) };
        for value in values {
            let numbers = self.by_label.entry((key, *value)).or_default();
            if numbers.last() != Some(&number) {
                numbers.push(number);
            }
        }
    }

    /// Lists in ascending order, which have no number in common.
    pub fn candidates<'s>(&'s self, labels: &'s Labels) -> impl Iterator<Item = &'s [usize]> {
        labels.iter().filter_map(|label| self.by_label.get(label)).chain([&self.unanchored]).map(Vec::as_slice)
    }
}
