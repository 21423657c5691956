//! The single permissions that a pass needs in a given setting.

use crate::client::Identity;
use crate::model::event::EVENT;
use crate::model::lease::LEASE;
use crate::model::{Bare, Handle, Kind, Text, Typed};
use crate::plan::{Access, Mode, Permission, Reach, Reader};

static USER: Typed<Bare> = Typed::new("", "v1", "User", "users").cluster_scoped();
static GROUP: Typed<Bare> = Typed::new("", "v1", "Group", "groups").cluster_scoped();
static UID: Typed<Bare> = Typed::new("authentication.k8s.io", "v1", "UID", "uids").cluster_scoped();
static SERVICE_ACCOUNT: Typed<Bare> = Typed::new("", "v1", "ServiceAccount", "serviceaccounts");

pub struct Setting<'a> {
    /// `None` for all.
    pub namespace: Option<Text>,
    pub mode: Mode,
    pub lease: Option<&'a Handle>,
    pub impersonate: Option<&'a Identity>,
}

/// What the pass needs in each member cluster.
pub fn needed_in_members(reader: &dyn Reader) -> Vec<Permission> {
    let mut declared = reader.access();
    declared.retain(Access::is_granted_by_members);
    spelt_out(&declared, None, Mode::DryRun)
}

pub fn needed(reader: &dyn Reader, setting: &Setting<'_>) -> Vec<Permission> {
    let mut declared = reader.access();
    declared.retain(|access| access.reach != Reach::Members && !access.is_beyond_roles);
    if let (Some(lease), Mode::Apply) = (setting.lease, setting.mode) {
        declared.extend(lease_access(lease));
    }
    declared.extend(setting.impersonate.into_iter().flat_map(impersonation));
    spelt_out(&declared, setting.namespace, setting.mode)
}

/// Sorted, and without those that a wider one covers. `scope` is `None` for all namespaces.
fn spelt_out(declared: &[Access], scope: Option<Text>, mode: Mode) -> Vec<Permission> {
    let is_used = |access: &Access, verb: &str| match mode {
        _ if matches!(verb, "get" | "list" | "impersonate") => true,
        Mode::Apply => true,
        Mode::ServerDryRun => *access.kind != *EVENT,
        Mode::DryRun | Mode::WhatIf => false,
    };
    let mut all = Vec::new();
    for access in declared {
        let namespace = match access.reach {
            Reach::Scope | Reach::ScopeAndSharers => scope,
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

fn lease_access(lease: &Handle) -> [Access; 2] {
    let reach = Reach::Namespace(lease.meta().namespace);
    // RBAC cannot limit `create` to a name.
    [
        Access::new(&LEASE, &["get", "patch"]).reach(reach).named(&lease.meta().name),
        Access::new(&LEASE, &["create"]).reach(reach),
    ]
}

fn impersonation(identity: &Identity) -> Vec<Access> {
    let impersonate = |kind: &'static Kind, name: &str| Access::new(kind, &["impersonate"]).named(name);
    // The server checks a service account's name as that kind, not as a user.
    let user = match identity.service_account() {
        Some((namespace, name)) => impersonate(&SERVICE_ACCOUNT, name).reach(Reach::Namespace(namespace.into())),
        None => impersonate(&USER, &identity.user),
    };
    let uid = identity.uid.iter().map(|uid| impersonate(&UID, uid));
    identity.groups.iter().map(|group| impersonate(&GROUP, group)).chain(uid).chain([user]).collect()
}
