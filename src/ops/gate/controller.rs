//! Whether AAQ's own controller is at work. If it and a pass both release pods, it admits against stale status, and
//! overspends quotas.

use std::sync::Arc;

use super::Gate;
use super::kinds::AAQ;
use crate::model::lease::{LEASE, Lease};
use crate::model::{Text, Time};
use crate::plan::{Access, Cluster, Query, Reach, Snapshot};

const LEASE_NAME: &str = "aaq-controller";
/// How long after its lease expires the controller may only be restarting.
const RESTART_SECONDS: i64 = 120;

#[derive(Clone, PartialEq)]
pub enum Controller {
    NotInstalled,
    Down,
    /// Its lease could not be read.
    Unknown,
    Running(Arc<Lease>),
}

impl Controller {
    pub fn of(gate: &Gate, snapshot: &Snapshot, now: Time) -> Self {
        let Some(query) = query(gate, snapshot) else { return Self::NotInstalled };
        let is_fresh = |lease: &Arc<Lease>| lease.expires(0).is_some_and(|end| now < end.plus_seconds(RESTART_SECONDS));
        match snapshot.cluster().all(&LEASE).find(is_fresh) {
            Some(lease) => Self::Running(lease),
            None if snapshot.lacks(&query) => Self::Unknown,
            None => Self::Down,
        }
    }

    pub fn is_installed(&self) -> bool {
        *self != Self::NotInstalled
    }

    pub fn lease(&self) -> Option<&Lease> {
        match self {
            Self::Running(lease) => Some(lease),
            Self::NotInstalled | Self::Down | Self::Unknown => None,
        }
    }

    pub fn warning(&self, gate: &Gate, cluster: Cluster<'_>) -> Option<String> {
        let forbidden = |place: &str| {
            format!(
                "cannot tell whether AAQ's controller is running, and beside it a pass may overspend quotas: that takes \
                 the permission to list {} named {LEASE_NAME} in {place}, which `kubectl sched manifests gate` grants",
                LEASE.resource()
            )
        };
        match (self, gate.controller_namespace) {
            (Self::Unknown, None) => Some(forbidden("all namespaces (or in one, with --controller-namespace)")),
            (Self::Unknown, Some(namespace)) => Some(forbidden(&format!("namespace {namespace}"))),
            // A controller that has stopped leaves its lease behind.
            (Self::Down, Some(namespace)) if cluster.all(&LEASE).next().is_none() => Some(format!(
                "namespace {namespace} has no Lease {LEASE_NAME}, so AAQ's controller is taken to be down; is \
                 --controller-namespace right?"
            )),
            (Self::NotInstalled | Self::Down | Self::Running(_), _) => None,
        }
    }
}

pub fn access(namespace: Option<Text>) -> Access {
    Access::list(&LEASE).named(LEASE_NAME).reach(namespace.map_or(Reach::Everywhere, Reach::Namespace)).added_later()
}

/// `None` without AAQ.
pub fn query(gate: &Gate, have: &Snapshot) -> Option<Query> {
    have.cluster().all(&AAQ).next()?;
    Some(Query { namespace: gate.controller_namespace, ..Query::all_named(&LEASE, LEASE_NAME.into()) })
}
