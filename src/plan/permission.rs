//! Single RBAC permissions, and what `check` finds of those that a pass needs.

use std::fmt;

use serde::Serialize;

use super::{Review, Visit};
use crate::model::{Kind, Text};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Permission {
    /// `None` for the whole cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<Text>,
    pub group: &'static str,
    /// With its subresource, as a Role spells it.
    pub resource: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub verb: &'static str,
    /// The pass can run without it, in some clusters or with some flags.
    #[serde(skip_serializing_if = "crate::model::is_default")]
    pub situational: bool,
    #[serde(skip)]
    pub kind: &'static Kind,
    /// The kind need not be served.
    #[serde(skip)]
    pub optional: bool,
}

impl Permission {
    /// `pods/eviction` or `shoots.core.gardener.cloud/binding`, as `kubectl auth can-i` spells it.
    pub fn qualified_resource(&self) -> String {
        let (resource, subresource) = self.resource.split_at(self.resource.find('/').unwrap_or(self.resource.len()));
        format!("{resource}{}{}{subresource}", if self.group.is_empty() { "" } else { "." }, self.group)
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb, self.qualified_resource())?;
        if let Some(name) = &self.name {
            write!(f, " {name}")?;
        }
        match self.namespace {
            Some(namespace) => write!(f, " in namespace {namespace}"),
            None if self.kind.namespaced => f.write_str(" in all namespaces"),
            None => Ok(()),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub pass: &'static str,
    pub ready: bool,
    /// The resources that it needs and the server lacks.
    pub not_served: Vec<String>,
    /// What provides the first of those.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub needs: &'static str,
    pub missing_permissions: Vec<Permission>,
    /// They have no bearing on `ready`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub members: Option<Vec<Visit>>,
    #[serde(flatten)]
    pub review: Review,
}
