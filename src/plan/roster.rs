//! The member clusters that a pass deals with, the ways to them, and what `check` finds of each.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::model::{Text, slim};

#[derive(Default)]
pub struct Roster {
    /// Those that its subjects name.
    pub used: BTreeSet<Text>,
    /// Those that the control plane knows.
    pub registered: BTreeSet<Text>,
}

slim! {
    /// Which members have an estimator. A snapshot records it, so that a replay goes the same ways.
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

    pub fn serve(&self, member: Text) -> bool {
        self.for_all || self.named.contains(&member)
    }

    pub fn count_in(&self, member: Text) -> bool {
        self.serve(member) && !self.read_directly.contains(&member)
    }
}

/// The way to a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Route {
    File,
    Context,
    Estimator,
    Proxy,
}

#[derive(Serialize)]
pub struct Visit {
    pub name: Text,
    pub route: Route,
    pub reachable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}
