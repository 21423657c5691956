//! Which members have a scheduler estimator.

use crate::model::{Text, slim};

slim! {
    /// A snapshot records it, so that a replay goes the same ways.
    pub struct Estimators {
        named: Vec<Text>,
        for_all: bool,
        /// Members whose own pods are counted, whether they have one or not.
        read_directly: Vec<Text>,
    }
}

impl Estimators {
    pub fn are_any(&self) -> bool {
        self.for_all || !self.named.is_empty()
    }

    pub fn has_one(&self, member: Text) -> bool {
        self.for_all || self.named.contains(&member)
    }

    pub fn counts_stuck_in(&self, member: Text) -> bool {
        self.has_one(member) && !self.read_directly.contains(&member)
    }
}
