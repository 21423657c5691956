//! Counted pods by their labels. Those of one namespace with equal labels are a crowd, and are matched as one.

use std::cell::RefCell;
use std::collections::HashMap;

use super::PodId;
use super::lookup::{Anchor, anchors_of};
use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::{Labels, Text};

struct Crowd {
    namespace: Text,
    labels: Labels,
    members: Vec<PodId>,
}

type ByValue = HashMap<Text, Vec<u32>>;

#[derive(Default)]
pub struct Crowds {
    all: Vec<Crowd>,
    numbers: HashMap<(Text, Labels), u32>,
    by_namespace: ByValue,
    /// Only for the keys that some selector has asked for: others, such as a pod's own name, would cost much.
    by_label: RefCell<HashMap<Text, ByValue>>,
}

impl Crowds {
    pub fn push(&mut self, pod: &Pod, id: PodId) {
        let (namespace, labels) = (pod.metadata.namespace, &pod.metadata.labels);
        let number = *self.numbers.entry((namespace, labels.clone())).or_insert_with(|| {
            let number = self.all.len() as u32;
            self.all.push(Crowd { namespace, labels: labels.clone(), members: Vec::new() });
            self.by_namespace.entry(namespace).or_default().push(number);
            for (key, value) in labels.iter() {
                if let Some(by_value) = self.by_label.get_mut().get_mut(key) {
                    by_value.entry(*value).or_default().push(number);
                }
            }
            number
        });
        self.all[number as usize].members.push(id);
    }

    /// Undoes the last [`Self::push`].
    pub fn pop(&mut self, pod: &Pod) {
        if let Some(number) = self.numbers.get(&(pod.metadata.namespace, pod.metadata.labels.clone())) {
            self.all[*number as usize].members.pop();
        }
    }

    /// The members of each crowd that matches.
    pub fn matching(&self, selector: &LabelSelector, namespace: Option<Text>) -> Vec<&[PodId]> {
        let in_namespace = namespace.map(|namespace| self.by_namespace.get(&namespace).map_or(&[][..], Vec::as_slice));
        let narrowest =
            anchors_of(selector).map(|anchor| (self.having(anchor, count_of), anchor)).min_by_key(|it| it.0);
        let candidates = match (narrowest, in_namespace) {
            (Some((count, anchor)), _) if in_namespace.is_none_or(|all| count < all.len()) => {
                self.having(anchor, merged)
            }
            (_, Some(all)) => all.to_vec(),
            (_, None) => (0..self.all.len() as u32).collect(),
        };
        let crowds = candidates.into_iter().map(|number| &self.all[number as usize]);
        crowds
            .filter(|crowd| namespace.is_none_or(|only| only == crowd.namespace) && selector.matches(&crowd.labels))
            .map(|crowd| crowd.members.as_slice())
            .collect()
    }

    /// Lets `look` see the crowds that have each of the anchor's values.
    fn having<T>(&self, (key, values): Anchor<'_>, look: fn(&[&[u32]]) -> T) -> T {
        let mut by_label = self.by_label.borrow_mut();
        let by_value = by_label.entry(key).or_insert_with(|| {
            let mut by_value = ByValue::new();
            for (crowd, number) in self.all.iter().zip(0..) {
                if let Some(value) = crowd.labels.at(key) {
                    by_value.entry(*value).or_default().push(number);
                }
            }
            by_value
        });
        look(&Vec::from_iter(values.iter().filter_map(|value| by_value.get(value)).map(Vec::as_slice)))
    }
}

fn count_of(lists: &[&[u32]]) -> usize {
    lists.iter().map(|list| list.len()).sum()
}

fn merged(lists: &[&[u32]]) -> Vec<u32> {
    let mut numbers = lists.concat();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
