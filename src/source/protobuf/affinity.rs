//! A pod's affinities and tolerations.

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::meta::{WireRequirement, WireSelector, list, selector, text};
use crate::model::affinity::{
    Affinity, NodeAffinity, NodeSelector, NodeTerm, PodTerm, PodTerms, Toleration, WeightedTerm,
};

#[derive(Message)]
pub struct WireAffinity {
    #[prost(message, required, tag = "1")]
    node_affinity: WireNodeAffinity,
    #[prost(message, required, tag = "2")]
    pod_affinity: WirePodTerms,
    #[prost(message, required, tag = "3")]
    pod_anti_affinity: WirePodTerms,
}

#[derive(Message)]
struct WireNodeAffinity {
    #[prost(message, optional, tag = "1")]
    required: Option<WireNodeSelector>,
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
            node_affinity: NodeAffinity {
                required: self.node_affinity.required.as_ref().map(WireNodeSelector::slim).transpose()?,
            },
            pod_affinity: self.pod_affinity.slim()?,
            pod_anti_affinity: self.pod_anti_affinity.slim()?,
        })
    }
}

impl WireNodeSelector {
    fn slim(&self) -> Result<NodeSelector> {
        let node_selector_terms = list(&self.terms, |term| {
            Ok(NodeTerm {
                match_expressions: list(&term.match_expressions, WireRequirement::slim)?,
                match_fields: list(&term.match_fields, WireRequirement::slim)?,
            })
        })?;
        Ok(NodeSelector { node_selector_terms })
    }
}

impl WirePodTerms {
    fn slim(&self) -> Result<PodTerms> {
        Ok(PodTerms {
            required: list(&self.required, WirePodTerm::slim)?,
            preferred: list(&self.preferred, |weighted| Ok(WeightedTerm { pod_affinity_term: weighted.term.slim()? }))?,
        })
    }
}

impl WirePodTerm {
    fn slim(&self) -> Result<PodTerm> {
        Ok(PodTerm {
            label_selector: selector(self.label_selector.as_ref())?,
            namespaces: list(&self.namespaces, text)?,
            namespace_selector: selector(self.namespace_selector.as_ref())?,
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
