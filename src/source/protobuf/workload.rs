//! Workloads, without their templates. The three kinds number `minReadySeconds` differently.

use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::meta::{WireMeta, WireSelector, list, selector, str, text};
use crate::model::condition::Remark;
use crate::model::template::Template;
use crate::model::workload::{Blueprint, REPLICA_FAILURE, STATEFUL_SET, Workload, WorkloadStatus};
use crate::model::{AnyObject, Kind};

#[derive(Message)]
struct WireWorkload {
    #[prost(message, required, tag = "1")]
    metadata: WireMeta,
    #[prost(bytes = "bytes", tag = "2")]
    spec: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    status: Bytes,
}

#[derive(Message)]
struct WireTemplate {
    #[prost(message, required, tag = "2")]
    spec: WirePodSpec,
}

#[derive(Message)]
struct WirePodSpec {
    #[prost(bytes = "bytes", tag = "10")]
    node_name: Bytes,
}

#[derive(Message)]
struct WireStatefulStatus {
    #[prost(bytes = "bytes", tag = "7")]
    update_revision: Bytes,
}

/// Of a Deployment or a ReplicaSet.
#[derive(Message)]
struct WireStatus {
    #[prost(message, repeated, tag = "6")]
    conditions: Vec<WireCondition>,
}

#[derive(Message)]
struct WireCondition {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    status: Bytes,
    #[prost(bytes = "bytes", tag = "5")]
    message: Bytes,
}

fn status(kind: &Kind, bytes: Bytes) -> Result<WorkloadStatus> {
    if kind == STATEFUL_SET.kind() {
        let update_revision = text(&WireStatefulStatus::decode(bytes)?.update_revision)?;
        return Ok(WorkloadStatus { update_revision, ..WorkloadStatus::default() });
    }
    let mut failures = WireStatus::decode(bytes)?.conditions;
    failures.retain(|wire| wire.name == REPLICA_FAILURE && wire.status == "True");
    let conditions = list(&failures, |wire| Ok(Remark::new(REPLICA_FAILURE, "True", str(&wire.message)?)))?;
    Ok(WorkloadStatus { conditions, ..WorkloadStatus::default() })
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
                #[prost(message, required, tag = "3")]
                template: WireTemplate,
                #[prost(int32, tag = $tag)]
                min_ready_seconds: i32,
            }
            let wire = WireWorkload::decode(bytes)?;
            let own = WireSpec::decode(wire.spec)?;
            let spec = Blueprint {
                replicas: own.replicas,
                min_ready_seconds: own.min_ready_seconds,
                selector: selector(own.selector.as_ref())?,
                template: Template { node_name: text(&own.template.spec.node_name)?, ..Template::default() },
                ..Blueprint::default()
            };
            Ok(Arc::new(Workload {
                metadata: wire.metadata.slim(kind)?,
                spec: spec.into(),
                status: status(kind, wire.status)?.into(),
            }))
        }
    };
}

workload_decoder!(decode_deployment, min_ready_seconds = "5");
workload_decoder!(decode_replica_set, min_ready_seconds = "4");
workload_decoder!(decode_stateful_set, min_ready_seconds = "9");
