//! Scores that follow from a node's sums and a pod's requests alone. Replicas ask for the same, so each needs them
//! worked out only on the nodes that have changed since the one before.

use std::cell::RefCell;

use super::NodeId;
use crate::model::Text;
use crate::scheduling::load::Load;
use crate::scheduling::profile::Plugin;

struct Entry {
    plugin: Plugin,
    /// The profile's name, and the requests.
    question: (Text, Load),
    by_node: Vec<Option<u8>>,
}

/// For each plugin, the answers to the last question.
pub struct Memo {
    nodes: usize,
    entries: RefCell<Vec<Entry>>,
}

impl Memo {
    pub fn new(nodes: usize) -> Self {
        Self { nodes, entries: RefCell::default() }
    }

    pub fn forget(&mut self, node: NodeId) {
        self.entries.get_mut().iter_mut().for_each(|entry| entry.by_node[node] = None);
    }

    /// `score` gives 0 to 100.
    pub fn scores(
        &self,
        plugin: Plugin,
        question: (Text, Load),
        nodes: &[NodeId],
        mut score: impl FnMut(NodeId) -> i64,
    ) -> Vec<i64> {
        let mut entries = self.entries.borrow_mut();
        entries.retain(|entry| entry.plugin != plugin || entry.question == question);
        let position = entries.iter().position(|entry| entry.plugin == plugin).unwrap_or(entries.len());
        if position == entries.len() {
            entries.push(Entry { plugin, question, by_node: vec![None; self.nodes] });
        }
        let known = &mut entries[position].by_node;
        nodes.iter().map(|node| i64::from(*known[*node].get_or_insert_with(|| score(*node) as u8))).collect()
    }
}
