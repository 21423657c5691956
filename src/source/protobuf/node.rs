//! Nodes.

use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::meta::{Entry, QuantityEntry, WireMeta, detail, each, later, list, quantities, text};
use crate::model::affinity::Taint;
use crate::model::condition::Flag;
use crate::model::node::{self, Image, Node, NodeSpec, NodeStatus};
use crate::model::{AnyObject, Kind};

#[derive(Message)]
struct WireNode {
    #[prost(message, required, tag = "1")]
    metadata: WireMeta,
    #[prost(message, required, tag = "2")]
    spec: WireSpec,
    #[prost(message, required, tag = "3")]
    status: WireStatus,
}

#[derive(Message)]
struct WireSpec {
    #[prost(bool, tag = "4")]
    unschedulable: bool,
    #[prost(message, repeated, tag = "5")]
    taints: Vec<WireTaint>,
}

#[derive(Message)]
struct WireTaint {
    #[prost(bytes = "bytes", tag = "1")]
    key: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    value: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    effect: Bytes,
}

#[derive(Message)]
struct WireStatus {
    #[prost(message, repeated, tag = "2")]
    allocatable: Vec<QuantityEntry>,
    #[prost(message, repeated, tag = "4")]
    conditions: Vec<Entry>,
    #[prost(message, repeated, tag = "1")]
    capacity: Vec<QuantityEntry>,
    #[prost(bytes = "bytes", repeated, tag = "8")]
    images: Vec<Bytes>,
}

#[derive(Message)]
struct WireImage {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    names: Vec<Bytes>,
    #[prost(int64, tag = "2")]
    size_bytes: i64,
}

pub fn decode(kind: &Kind, bytes: Bytes) -> Result<AnyObject> {
    let WireNode { metadata, spec, status } = WireNode::decode(bytes)?;
    let taint = |taint: &WireTaint| {
        Ok(Taint { key: text(&taint.key)?, value: text(&taint.value)?, effect: text(&taint.effect)? })
    };
    let flag = |condition: &Entry| Ok(Flag { r#type: text(&condition.key)?, status: text(&condition.value)? });
    let image = |image: &WireImage| Ok(Image { names: list(&image.names, text)?, size_bytes: image.size_bytes });
    Ok(Arc::new(Node {
        metadata: metadata.slim(kind)?,
        spec: NodeSpec { unschedulable: spec.unschedulable, taints: list(&spec.taints, taint)? },
        status: NodeStatus {
            allocatable: quantities(&status.allocatable)?,
            conditions: node::kept_conditions(each(&status.conditions, flag)?),
            capacity: detail(|| quantities(&status.capacity))?,
            images: detail(|| later(&status.images, image))?,
        },
    }))
}
