//! A set of nodes that outlives the index. On an even cluster, thousands of nodes tie for each of thousands of pods.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use serde::{Serialize, Serializer};

use super::{Index, NodeId};
use crate::model::Text;

pub struct NodeSet {
    all: Arc<[Text]>,
    members: FixedBitSet,
}

impl NodeSet {
    pub fn new(index: &Index<'_>, nodes: impl Iterator<Item = NodeId>) -> Self {
        let mut members = FixedBitSet::with_capacity(index.names.len());
        members.extend(nodes);
        Self { all: index.names.clone(), members }
    }

    /// Of a node that may not exist.
    pub fn only(name: Text) -> Self {
        Self { all: [name].into(), members: [0].into_iter().collect() }
    }

    pub fn len(&self) -> usize {
        self.members.count_ones(..)
    }

    /// How many nodes they were chosen from.
    pub fn out_of(&self) -> usize {
        self.all.len()
    }

    /// Sorted.
    pub fn names(&self) -> impl Iterator<Item = Text> {
        self.members.ones().map(|node| self.all[node])
    }
}

impl Serialize for NodeSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}
