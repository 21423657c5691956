//! The single permissions that a pass needs in a given setting.

use std::fmt;

use serde::Serialize;

use crate::apply::lease;
use crate::client::Identity;
use crate::model::event::EVENT;
use crate::model::{Bare, Handle, Kind, Text, Typed};
use crate::plan::{Access, Reach, Reader};
use crate::report::Mode;

static USER: Typed<Bare> = Typed::new("", "v1", "User", "users").cluster_scoped();
static GROUP: Typed<Bare> = Typed::new("", "v1", "Group", "groups").cluster_scoped();
static SERVICE_ACCOUNT: Typed<Bare> = Typed::new("", "v1", "ServiceAccount", "serviceaccounts");

pub struct Setting<'a> {
    /// `None` for all.
    pub namespace: Option<Text>,
    pub mode: Mode,
    pub lease: Option<&'a Handle>,
    pub impersonate: Option<&'a Identity>,
}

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

pub fn needed(reader: &dyn Reader, setting: &Setting<'_>) -> Vec<Permission> {
    let mut declared = reader.access();
    declared.retain(|access| access.reach != Reach::Members);
    declared.extend(setting.lease.filter(|_| setting.mode == Mode::Apply).into_iter().flat_map(lease::access));
    declared.extend(setting.impersonate.into_iter().flat_map(impersonation));

    let is_used = |access: &Access, verb: &str| match setting.mode {
        _ if matches!(verb, "get" | "list" | "impersonate") => true,
        Mode::Apply => true,
        Mode::ServerDryRun => *access.kind != *EVENT,
        Mode::DryRun | Mode::WhatIf => false,
    };
    let mut all = Vec::new();
    for access in &declared {
        let namespace = match access.reach {
            Reach::Scope => setting.namespace,
            Reach::Namespace(namespace) => Some(namespace),
            Reach::Everywhere | Reach::Members => None,
        };
        all.extend(access.verbs.iter().filter(|verb| is_used(access, verb)).map(|verb| Permission {
            namespace,
            group: access.kind.group,
            resource: access.role_resource(),
            name: access.name.map(|name| name.to_string()),
            verb,
            situational: access.situational,
            kind: access.kind,
            optional: access.optional,
        }));
    }
    let cluster_wide: Vec<Permission> =
        all.iter().filter(|permission| permission.namespace.is_none()).cloned().collect();
    all.retain(|narrow| {
        narrow.namespace.is_none() || !cluster_wide.contains(&Permission { namespace: None, ..narrow.clone() })
    });
    all.sort();
    all.dedup();
    all
}

fn impersonation(identity: &Identity) -> Vec<Access> {
    let impersonate = |kind: &'static Kind, name: &str| Access::new(kind, &["impersonate"]).named(name);
    // The server checks a service account's name as that kind, not as a user.
    let user = match identity.user.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':')) {
        Some((namespace, name)) => impersonate(&SERVICE_ACCOUNT, name).reach(Reach::Namespace(namespace.into())),
        None => impersonate(&USER, &identity.user),
    };
    identity.groups.iter().map(|group| impersonate(&GROUP, group)).chain([user]).collect()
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
