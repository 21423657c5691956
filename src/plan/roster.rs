//! The member clusters that a pass deals with.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::Text;

pub struct Roster {
    /// Those that its subjects name, each with the namespaces that it may read there.
    pub used: BTreeMap<Text, BTreeSet<Text>>,
    /// Those that the control plane knows.
    pub registered: BTreeSet<Text>,
}

impl Roster {
    pub fn names(&self) -> BTreeSet<Text> {
        self.used.keys().chain(&self.registered).copied().collect()
    }
}
