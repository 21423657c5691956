//! The values of one node label, numbered.

use std::collections::HashMap;

use super::NodeId;
use super::site::Site;
use crate::model::Text;

pub struct Domains {
    pub key: Text,
    /// The first is the empty value, whether or not a node has it.
    pub values: Vec<Text>,
    of_nodes: Vec<Option<u32>>,
}

impl Domains {
    pub const EMPTY_VALUE: usize = 0;

    pub fn new(key: Text, sites: &[Site]) -> Self {
        let mut values = vec![Text::default()];
        let mut numbers = HashMap::from([(Text::default(), 0)]);
        let mut number = |value: Text| {
            *numbers.entry(value).or_insert_with(|| {
                values.push(value);
                values.len() as u32 - 1
            })
        };
        let of_nodes = sites.iter().map(|site| site.labels.at(key).map(|value| number(*value))).collect();
        Self { key, values, of_nodes }
    }

    /// `None` if the node lacks the label.
    pub fn of(&self, node: NodeId) -> Option<usize> {
        self.of_nodes[node].map(|number| number as usize)
    }

    /// `zone=a`, without the key's prefix.
    pub fn describe(&self, domain: usize) -> String {
        format!("{}={}", self.key.rsplit('/').next().unwrap_or_default(), self.values[domain])
    }
}
