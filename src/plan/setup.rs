//! What `check` looks at for a pass, besides its kinds and permissions.

use serde::Serialize;

use super::{Query, Scope, Snapshot};

pub trait Setup {
    /// No role need allow them. Each that fails is [`Listing::Forbidden`](super::Listing::Forbidden).
    fn queries(&self, scope: &Scope) -> Vec<Query>;

    fn review(&self, have: &Snapshot, scope: &Scope) -> Review;
}

/// It has no bearing on whether the pass can run.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    /// What the pass lacks to be of any use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_installed: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}
