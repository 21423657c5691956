//! What a plan was made with and for. It holds no secret, no path and no connection flag.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{Text, is_default};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a plan's provenance")]
pub struct Provenance {
    /// Of kubectl-sched.
    pub version: String,
    /// The rule flags that are not at their defaults, sorted. A file of rules stands as a digest of its content.
    pub flags: Vec<String>,
    pub scope: Subjects,
    /// It rests on `--with` or `--without`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub what_if: bool,
    /// A digest of its certificate authority.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Text>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "a scope")]
pub struct Subjects {
    /// `None` for all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub selector: Text,
}

impl Provenance {
    pub fn flags_in_words(&self) -> String {
        if self.flags.is_empty() { "none".to_owned() } else { self.flags.join(" ") }
    }

    /// Both digests, if both plans name a cluster and it is not the same.
    pub fn other_cluster(&self, approved: &Self) -> Option<(Text, Text)> {
        self.cluster.zip(approved.cluster).filter(|(own, other)| own != other)
    }

    /// Where this run's flags or scope are not those of the approved plan.
    pub fn differences(&self, approved: &Self) -> Vec<String> {
        let mut all = Vec::new();
        if self.flags != approved.flags {
            let (then, now) = (approved.flags_in_words(), self.flags_in_words());
            all.push(format!("the approved plan was made with other rule flags: {then}; this run has: {now}"));
        }
        if self.scope != approved.scope {
            all.push(format!("the approved plan was made for {}; this run is for {}", approved.scope, self.scope));
        }
        all
    }
}

impl fmt::Display for Subjects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace {
            Some(namespace) => write!(f, "namespace {namespace}")?,
            None => f.write_str("all namespaces")?,
        }
        if self.selector.is_empty() { Ok(()) } else { write!(f, " with the labels {}", self.selector) }
    }
}
