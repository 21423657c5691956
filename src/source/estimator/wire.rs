//! The messages of karmada-scheduler-estimator's service, as far as they are used.

use std::collections::BTreeMap;
use std::time::Duration;

use prost::Message;

use crate::model::Text;
use crate::model::affinity::{NodeSelector, NodeTerm};
use crate::model::estimate::{NodeClaim, ReplicaRequirements, TimedToleration};
use crate::model::quantity::Quantity;
use crate::model::selector::Requirement;
use crate::model::workload::DEPLOYMENT;

pub const STUCK_PATH: &str = "/github.com.karmada_io.karmada.pkg.estimator.service.Estimator/GetUnschedulableReplicas";
pub const ROOM_PATH: &str = "/github.com.karmada_io.karmada.pkg.estimator.service.Estimator/MaxAvailableReplicas";

/// Of either call.
#[derive(Message)]
pub struct Reply {
    #[prost(int32, tag = "1")]
    pub replicas: i32,
}

#[derive(Message)]
pub struct StuckRequest {
    #[prost(string, tag = "1")]
    cluster: String,
    #[prost(message, required, tag = "2")]
    resource: Reference,
    #[prost(int64, tag = "3")]
    threshold_nanoseconds: i64,
}

#[derive(Message)]
struct Reference {
    #[prost(string, tag = "1")]
    api_version: String,
    #[prost(string, tag = "2")]
    kind: String,
    #[prost(string, tag = "3")]
    namespace: String,
    #[prost(string, tag = "4")]
    name: String,
}

#[derive(Message)]
pub struct RoomRequest {
    #[prost(string, tag = "1")]
    cluster: String,
    #[prost(message, optional, tag = "2")]
    requirements: Option<WireRequirements>,
}

#[derive(Message)]
struct WireRequirements {
    #[prost(message, optional, tag = "1")]
    node_claim: Option<WireClaim>,
    #[prost(string, tag = "3")]
    namespace: String,
    #[prost(string, tag = "4")]
    priority_class_name: String,
    #[prost(btree_map = "string, message", tag = "5")]
    resource_request: BTreeMap<String, WireQuantity>,
}

#[derive(Message, PartialEq)]
struct WireQuantity {
    #[prost(string, tag = "1")]
    text: String,
}

#[derive(Message)]
struct WireClaim {
    #[prost(btree_map = "string, string", tag = "2")]
    node_selector: BTreeMap<String, String>,
    #[prost(message, optional, tag = "4")]
    hard_node_affinity: Option<WireNodeSelector>,
    #[prost(message, repeated, tag = "5")]
    tolerations: Vec<WireToleration>,
}

#[derive(Message)]
struct WireNodeSelector {
    #[prost(message, repeated, tag = "1")]
    terms: Vec<WireTerm>,
}

#[derive(Message)]
struct WireTerm {
    #[prost(message, repeated, tag = "1")]
    match_expressions: Vec<WireRule>,
    #[prost(message, repeated, tag = "2")]
    match_fields: Vec<WireRule>,
}

/// Kubernetes' own messages spell out their empty strings, as `required` does.
#[derive(Message)]
struct WireRule {
    #[prost(string, required, tag = "1")]
    key: String,
    #[prost(string, required, tag = "2")]
    operator: String,
    #[prost(string, repeated, tag = "3")]
    values: Vec<String>,
}

#[derive(Message)]
struct WireToleration {
    #[prost(string, required, tag = "1")]
    key: String,
    #[prost(string, required, tag = "2")]
    operator: String,
    #[prost(string, required, tag = "3")]
    value: String,
    #[prost(string, required, tag = "4")]
    effect: String,
    #[prost(int64, optional, tag = "5")]
    seconds: Option<i64>,
}

impl StuckRequest {
    pub fn new(member: Text, namespace: Text, name: Text, threshold: Duration) -> Self {
        let resource = Reference {
            api_version: DEPLOYMENT.api_version(),
            kind: DEPLOYMENT.name.to_owned(),
            namespace: namespace.to_string(),
            name: name.to_string(),
        };
        let threshold_nanoseconds = threshold.as_nanos().try_into().unwrap_or(i64::MAX);
        Self { cluster: member.to_string(), resource, threshold_nanoseconds }
    }
}

impl RoomRequest {
    pub fn new(member: Text, requirements: Option<&ReplicaRequirements>) -> Self {
        Self { cluster: member.to_string(), requirements: requirements.map(wire_requirements) }
    }
}

fn wire_requirements(requirements: &ReplicaRequirements) -> WireRequirements {
    let request =
        |(resource, Quantity(text)): &(Text, Quantity)| (resource.to_string(), WireQuantity { text: text.to_string() });
    WireRequirements {
        node_claim: requirements.node_claim.as_ref().map(wire_claim),
        namespace: requirements.namespace.to_string(),
        priority_class_name: requirements.priority_class_name.to_string(),
        resource_request: requirements.resource_request.iter().map(request).collect(),
    }
}

fn wire_claim(claim: &NodeClaim) -> WireClaim {
    WireClaim {
        node_selector: claim.node_selector.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect(),
        hard_node_affinity: claim.hard_node_affinity.as_ref().map(wire_selector),
        tolerations: claim.tolerations.iter().map(wire_toleration).collect(),
    }
}

fn wire_selector(selector: &NodeSelector) -> WireNodeSelector {
    let rule = |rule: &Requirement| WireRule {
        key: rule.key.to_string(),
        operator: rule.operator.to_string(),
        values: rule.values.iter().map(Text::to_string).collect(),
    };
    let term = |term: &NodeTerm| WireTerm {
        match_expressions: term.match_expressions.iter().map(rule).collect(),
        match_fields: term.match_fields.iter().map(rule).collect(),
    };
    WireNodeSelector { terms: selector.node_selector_terms.iter().map(term).collect() }
}

fn wire_toleration(toleration: &TimedToleration) -> WireToleration {
    WireToleration {
        key: toleration.key.to_string(),
        operator: toleration.operator.to_string(),
        value: toleration.value.to_string(),
        effect: toleration.effect.to_string(),
        seconds: toleration.toleration_seconds,
    }
}
