//! The member clusters that a pass deals with, and what `check` finds of each.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::model::Text;

#[derive(Default)]
pub struct Roster {
    /// Those that its subjects name.
    pub used: BTreeSet<Text>,
    /// Those that the control plane knows.
    pub registered: BTreeSet<Text>,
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
