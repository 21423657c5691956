//! A pod's topology spread constraints, for the filter and the score.

use std::rc::Rc;

use super::index::{Domains, NodeId, Presence, Resident};
use super::turn::Turn;
use crate::model::Text;
use crate::model::affinity::SpreadConstraint;
use crate::model::selector::{LabelSelector, Requirement, includes};
use crate::model::workload::{REPLICA_SET, REPLICATION_CONTROLLER, STATEFUL_SET};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const STRICT: &str = "DoNotSchedule";
pub const LENIENT: &str = "ScheduleAnyway";
const BUILT_IN: [(&str, i32); 2] = [(HOSTNAME, 3), ("topology.kubernetes.io/zone", 5)];

pub struct Constraint {
    pub domains: Rc<Domains>,
    pub selector: Option<LabelSelector>,
    pub max_skew: i64,
    pub min_domains: usize,
    /// The pod's own, rather than a default.
    pub is_own: bool,
    /// Whether all nodes take part, rather than only those with the labels of all constraints.
    pub is_built_in: bool,
    honours_affinity: bool,
    honours_taints: bool,
}

/// Those whose `whenUnsatisfiable` is `when`.
pub fn constraints(turn: Turn<'_>, when: &str) -> Vec<Constraint> {
    let (own, configured) = (&turn.pod().spec.topology_spread_constraints, &turn.arguments().default_constraints);
    let mut written = match configured {
        _ if !own.is_empty() => own.to_vec(),
        Some(configured) => configured.clone(),
        None => Vec::from(BUILT_IN.map(|(key, max_skew)| SpreadConstraint {
            max_skew,
            topology_key: key.into(),
            when_unsatisfiable: LENIENT.into(),
            ..SpreadConstraint::default()
        })),
    };
    written.retain(|constraint| constraint.when_unsatisfiable == when);
    let default = (own.is_empty() && !written.is_empty()).then(|| default_selector(turn));
    if default.as_ref().is_some_and(LabelSelector::is_empty) {
        return Vec::new();
    }
    let resolve = |written: SpreadConstraint| {
        let narrowed = |own: LabelSelector| own.narrowed(&written.match_label_keys, "In", &turn.pod().metadata.labels);
        Constraint {
            domains: turn.index.domains(written.topology_key),
            selector: default.clone().or(written.label_selector.map(narrowed)),
            max_skew: written.max_skew.into(),
            min_domains: written.min_domains.unwrap_or(1).max(0) as usize,
            is_own: !own.is_empty(),
            is_built_in: own.is_empty() && configured.is_none(),
            honours_affinity: written.node_affinity_policy != "Ignore",
            honours_taints: written.node_taints_policy == "Honor",
        }
    };
    written.into_iter().map(resolve).collect()
}

pub fn has_all_keys(constraints: &[Constraint], node: NodeId) -> bool {
    constraints.iter().all(|constraint| constraint.domains.of(node).is_some())
}

impl Constraint {
    pub fn includes(&self, turn: Turn<'_>, node: NodeId) -> bool {
        (!self.honours_affinity || turn.wants(node)) && (!self.honours_taints || turn.repelling_taint(node).is_none())
    }

    /// On any node.
    pub fn peers<'a>(&self, turn: Turn<'a>) -> impl Iterator<Item = &'a Resident> {
        let selector = self.selector.as_ref().filter(|selector| !selector.is_empty());
        let matching = selector.map(|selector| turn.index.matching(selector, Some(turn.pod().metadata.namespace)));
        matching.into_iter().flatten().filter(|resident| resident.presence == Presence::Live)
    }
}

/// Joins the selectors of the pod's Services and of its controller.
fn default_selector(turn: Turn<'_>) -> LabelSelector {
    let (cluster, meta) = (turn.index.cluster, &turn.pod().metadata);
    let mut joined = LabelSelector::default();
    for service in turn.index.services.candidates(meta).filter(|it| includes(&meta.labels, &it.spec.selector)) {
        joined.match_labels = joined.match_labels.or(&service.spec.selector);
    }
    let Some(owner) = meta.controller() else { return joined };
    let set = match (owner.api_version.as_str(), owner.kind.as_str()) {
        ("v1", "ReplicationController") => {
            if let Some(controller) = cluster.get(&REPLICATION_CONTROLLER, &meta.namespace, &owner.name) {
                joined.match_labels = controller.selector().or(&joined.match_labels);
            }
            None
        }
        ("apps/v1", "ReplicaSet") => {
            let new = turn.index.new_replica_set.clone().filter(|set| *set.metadata.name == *owner.name);
            new.or_else(|| cluster.get(&REPLICA_SET, &meta.namespace, &owner.name))
        }
        ("apps/v1", "StatefulSet") => cluster.get(&STATEFUL_SET, &meta.namespace, &owner.name),
        _ => None,
    };
    if let Some(selector) = set.and_then(|set| set.spec.selector.clone()) {
        let labels =
            selector.match_labels.iter().map(|(key, value): &(Text, Text)| Requirement::new(*key, "In", *value));
        joined.match_expressions = labels.chain(selector.match_expressions.iter().cloned()).collect();
    }
    joined
}
