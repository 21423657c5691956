//! A pod's affinities, spread constraints and tolerations.

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::meta::{WireRequirement, WireSelector, detail, later, list, selector, text};
use crate::model::affinity::{
    Affinity, NodeAffinity, NodeSelector, NodeTerm, PodTerm, PodTerms, Preference, SpreadConstraint, Toleration,
    WeightedTerm,
};

#[derive(Message)]
pub struct WireAffinity {
    #[prost(message, optional, tag = "1")]
    node_affinity: Option<WireNodeAffinity>,
    #[prost(message, required, tag = "2")]
    pod_affinity: WirePodTerms,
    #[prost(message, required, tag = "3")]
    pod_anti_affinity: WirePodTerms,
}

#[derive(Message)]
struct WireNodeAffinity {
    #[prost(message, optional, tag = "1")]
    required: Option<WireNodeSelector>,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    preferred: Vec<Bytes>,
}

#[derive(Message)]
struct WirePreference {
    #[prost(int32, tag = "1")]
    weight: i32,
    #[prost(message, required, tag = "2")]
    preference: WireNodeTerm,
}

#[derive(Message)]
struct WireNodeSelector {
    #[prost(message, repeated, tag = "1")]
    terms: Vec<WireNodeTerm>,
}

#[derive(Message)]
struct WireNodeTerm {
    #[prost(message, repeated, tag = "1")]
    match_expressions: Vec<WireRequirement>,
    #[prost(message, repeated, tag = "2")]
    match_fields: Vec<WireRequirement>,
}

#[derive(Message)]
struct WirePodTerms {
    #[prost(message, repeated, tag = "1")]
    required: Vec<WirePodTerm>,
    #[prost(message, repeated, tag = "2")]
    preferred: Vec<WireWeightedTerm>,
}

#[derive(Message)]
struct WireWeightedTerm {
    #[prost(int32, tag = "1")]
    weight: i32,
    #[prost(message, required, tag = "2")]
    term: WirePodTerm,
}

#[derive(Message)]
struct WirePodTerm {
    #[prost(message, optional, tag = "1")]
    label_selector: Option<WireSelector>,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    namespaces: Vec<Bytes>,
    #[prost(bytes = "bytes", tag = "3")]
    topology_key: Bytes,
    #[prost(message, optional, tag = "4")]
    namespace_selector: Option<WireSelector>,
    #[prost(bytes = "bytes", repeated, tag = "5")]
    match_label_keys: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "6")]
    mismatch_label_keys: Vec<Bytes>,
}

#[derive(Message)]
pub struct WireConstraint {
    #[prost(int32, tag = "1")]
    max_skew: i32,
    #[prost(bytes = "bytes", tag = "2")]
    topology_key: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    when_unsatisfiable: Bytes,
    #[prost(message, optional, tag = "4")]
    label_selector: Option<WireSelector>,
    #[prost(int32, optional, tag = "5")]
    min_domains: Option<i32>,
    #[prost(bytes = "bytes", tag = "6")]
    node_affinity_policy: Bytes,
    #[prost(bytes = "bytes", tag = "7")]
    node_taints_policy: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "8")]
    match_label_keys: Vec<Bytes>,
}

#[derive(Message)]
pub struct WireToleration {
    #[prost(bytes = "bytes", tag = "1")]
    key: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    operator: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    value: Bytes,
    #[prost(bytes = "bytes", tag = "4")]
    effect: Bytes,
}

impl WireAffinity {
    pub fn slim(&self) -> Result<Affinity> {
        Ok(Affinity {
            node_affinity: self.node_affinity.as_ref().map(WireNodeAffinity::slim).transpose()?,
            pod_affinity: self.pod_affinity.slim()?,
            pod_anti_affinity: self.pod_anti_affinity.slim()?,
        })
    }
}

impl WireNodeAffinity {
    fn slim(&self) -> Result<NodeAffinity> {
        Ok(NodeAffinity {
            required: self.required.as_ref().map(WireNodeSelector::slim).transpose()?,
            preferred: detail(|| later(&self.preferred, WirePreference::slim))?,
        })
    }
}

impl WireNodeSelector {
    fn slim(&self) -> Result<NodeSelector> {
        Ok(NodeSelector { node_selector_terms: list(&self.terms, WireNodeTerm::slim)? })
    }
}

impl WireNodeTerm {
    fn slim(&self) -> Result<NodeTerm> {
        Ok(NodeTerm {
            match_expressions: list(&self.match_expressions, WireRequirement::slim)?,
            match_fields: list(&self.match_fields, WireRequirement::slim)?,
        })
    }
}

impl WirePreference {
    fn slim(&self) -> Result<Preference> {
        Ok(Preference { weight: self.weight, preference: self.preference.slim()? })
    }
}

impl WireConstraint {
    pub fn slim(&self) -> Result<SpreadConstraint> {
        Ok(SpreadConstraint {
            max_skew: self.max_skew,
            topology_key: text(&self.topology_key)?,
            when_unsatisfiable: text(&self.when_unsatisfiable)?,
            label_selector: selector(self.label_selector.as_ref())?,
            min_domains: self.min_domains,
            node_affinity_policy: text(&self.node_affinity_policy)?,
            node_taints_policy: text(&self.node_taints_policy)?,
            match_label_keys: list(&self.match_label_keys, text)?,
        })
    }
}

impl WirePodTerms {
    fn slim(&self) -> Result<PodTerms> {
        Ok(PodTerms {
            required: list(&self.required, WirePodTerm::slim)?,
            preferred: list(&self.preferred, |weighted| {
                Ok(WeightedTerm { weight: detail(|| Ok(weighted.weight))?, pod_affinity_term: weighted.term.slim()? })
            })?,
        })
    }
}

impl WirePodTerm {
    fn slim(&self) -> Result<PodTerm> {
        Ok(PodTerm {
            label_selector: selector(self.label_selector.as_ref())?,
            namespaces: list(&self.namespaces, text)?,
            namespace_selector: selector(self.namespace_selector.as_ref())?,
            match_label_keys: detail(|| list(&self.match_label_keys, text))?,
            mismatch_label_keys: detail(|| list(&self.mismatch_label_keys, text))?,
            topology_key: text(&self.topology_key)?,
        })
    }
}

impl WireToleration {
    pub fn slim(&self) -> Result<Toleration> {
        Ok(Toleration {
            key: text(&self.key)?,
            operator: text(&self.operator)?,
            value: text(&self.value)?,
            effect: text(&self.effect)?,
        })
    }
}
