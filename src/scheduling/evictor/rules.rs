//! What the user asks of the evictor, and what that needs to have read.

use std::collections::BTreeSet;
use std::time::Duration;

use super::census::is_awaited;
use super::cooldown::GROUP_LABEL;
use super::pace::Share;
use super::protection::Protection;
use super::reason::Stay;
use crate::model::budget::BUDGET;
use crate::model::event::{EVENT, warning_of_expiry};
use crate::model::node::NODE;
use crate::model::pod::{POD, PROTECTION_PATHS, Pod};
use crate::model::workload::{REPLICA_SET, SERVICE, SET_PATHS, STATEFUL_SET};
use crate::model::{Field, Kind};
use crate::plan::{Access, Cluster, Query, Reach, Reads, Scope, Snapshot};
use crate::scheduling::profile::Profiles;
use crate::scheduling::{budget_status, budgets, reads};

static SETS: [&Kind; 2] = [REPLICA_SET.kind(), STATEFUL_SET.kind()];

#[derive(Clone)]
pub struct Rules {
    pub protection: Protection,
    pub cooldown: Option<Duration>,
    /// `None` where landings are not checked.
    pub guard: Option<Guard>,
    pub max_unavailable: Option<Share>,
    /// For a pass that also offers pods which are not there to be moved. One that is finished, fixed to its node or
    /// without a controller needs no landing, and budgets hold only the pods for which the server asks them.
    pub has_exemptions: bool,
    pub grace_period_seconds: Option<i64>,
}

#[derive(Clone, Default)]
pub struct Guard {
    pub profiles: Profiles,
    /// Among [`Stay::LIFTABLE`].
    pub allowed: Vec<Stay>,
    /// The flag that says whether landings are checked.
    pub flag: &'static str,
    /// The flag that makes the pass do without the model, if it can.
    pub off_switch: Option<&'static str>,
}

impl Rules {
    /// Without nodes there is nothing to predict.
    pub(super) fn guard_on(&self, cluster: Cluster<'_>) -> Option<&Guard> {
        self.guard.as_ref().filter(|_| cluster.all(&NODE).next().is_some())
    }

    pub(super) fn needs_no_landing(&self, pod: &Pod) -> bool {
        self.has_exemptions && (!pod.is_live() || pod.is_fixed() || pod.metadata.controller().is_none())
    }

    /// Follows the pass's own, so that a read which both declare stays indispensable.
    pub fn access(&self) -> Vec<Access> {
        let mut access = vec![Access::new(&POD, &["create"]).on("eviction"), budgets::access(), Access::events()];
        if self.cooldown.is_some() {
            access.push(Access::list(&EVENT).depends_on("--cooldown"));
        }
        if let Some(Guard { flag, .. }) = self.guard {
            // What a node has left depends on every namespace's pods.
            access.push(Access::list(&POD).reach(Reach::Everywhere).depends_on(flag));
            // Every snapshot for landings has these, so one without them was saved under other flags.
            access
                .push(Access::list(SERVICE.kind().detailed()).reach(Reach::Everywhere).dispensable().depends_on(flag));
            access.extend(reads::access_for_stored_pods());
        } else if self.max_unavailable.is_some() {
            access.push(Access::list(&POD).depends_on("--max-unavailable"));
            access.extend(SETS.map(|kind| Access::list(kind).dispensable()));
        } else {
            access.extend(SETS.map(|kind| Access::list(kind).dispensable().beyond_roles()));
        }
        access
    }

    /// Together with the pass's `own`, of which those that a wider read covers are left out.
    pub fn reads(&self, have: &Snapshot, scope: &Scope, mut own: Vec<Query>) -> Reads {
        let mut queries = Vec::new();
        let mut fields: BTreeSet<Field> = BTreeSet::new();
        if self.guard.is_some() {
            let is_judged =
                |pod: &Pod| scope.has_namespace(pod.metadata.namespace) || pod.is_pending() || is_awaited(pod);
            queries = reads::queries(have, scope, false, is_judged);
            fields.extend(SETS.into_iter().flat_map(|kind| SET_PATHS.iter().map(|path| kind.field(path))));
        } else if self.max_unavailable.is_some() {
            queries.extend([scope.list(&POD), scope.list(&REPLICA_SET)]);
            if have.cluster().all(&POD).any(|pod| pod.is_controlled_by(STATEFUL_SET.name)) {
                queries.push(scope.list(&STATEFUL_SET));
            }
        }
        if budget_status::is_awaited(have.cluster()) {
            // Its status follows from how many replicas there should be.
            own.extend(SETS.map(|kind| scope.list(kind)));
        }
        if self.protection == Protection::Wide {
            fields.extend(PROTECTION_PATHS.iter().map(|path| POD.field(path)));
        }

        for query in own {
            if !queries.iter().any(|wide| wide.covers(&query) && (*wide == query || !have.lacks(wide))) {
                queries.push(query);
            }
        }
        queries.push(scope.list(&BUDGET));
        queries.extend(self.cooldown.map(|_| scope.list(&EVENT).labelled(GROUP_LABEL.into())));
        Reads { queries, fields, ..Reads::default() }
    }

    pub(super) fn warnings(&self, snapshot: &Snapshot, scope: &Scope) -> Vec<String> {
        let mut warnings = Vec::from_iter(warning_of_expiry(self.cooldown, "evictions"));
        // In all namespaces is more than it needs, as long as it may list the scope's.
        let forbidden = snapshot.answers().map(|(query, _)| query);
        let forbidden = forbidden.filter(|query| **query == scope.list(query.kind) && snapshot.is_forbidden(query));
        let lists: Vec<String> = forbidden.map(|query| format!("list {}", query.kind.resource())).collect();
        if !lists.is_empty() {
            warnings.push(format!(
                "evictions are checked less exactly, because these are forbidden and taken as empty: {}; `kubectl sched manifests` prints a role that has them",
                lists.join(", ")
            ));
        }
        warnings
    }
}
