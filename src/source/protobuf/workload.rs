//! Workloads, without their templates. The three kinds number `minReadySeconds` differently.

use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::meta::{WireMeta, WireSelector, selector};
use crate::model::workload::{Workload, WorkloadSpec};
use crate::model::{AnyObject, Kind};

#[derive(Message)]
struct WireWorkload {
    #[prost(message, required, tag = "1")]
    metadata: WireMeta,
    #[prost(bytes = "bytes", tag = "2")]
    spec: Bytes,
}

macro_rules! workload_decoder {
    ($name:ident, min_ready_seconds = $tag:literal) => {
        pub fn $name(kind: &Kind, bytes: Bytes) -> Result<AnyObject> {
            #[derive(Message)]
            struct WireSpec {
                #[prost(int32, optional, tag = "1")]
                replicas: Option<i32>,
                #[prost(message, optional, tag = "2")]
                selector: Option<WireSelector>,
                #[prost(int32, tag = $tag)]
                min_ready_seconds: i32,
            }
            let wire = WireWorkload::decode(bytes)?;
            let WireSpec { replicas, selector: wire_selector, min_ready_seconds } = WireSpec::decode(wire.spec)?;
            let spec = WorkloadSpec {
                replicas,
                min_ready_seconds,
                selector: selector(wire_selector.as_ref())?,
                ..WorkloadSpec::default()
            };
            Ok(Arc::new(Workload { metadata: wire.metadata.slim(kind)?, spec }))
        }
    };
}

workload_decoder!(decode_deployment, min_ready_seconds = "5");
workload_decoder!(decode_replica_set, min_ready_seconds = "4");
workload_decoder!(decode_stateful_set, min_ready_seconds = "9");
