//! Pods.

use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::affinity::{WireAffinity, WireConstraint, WireToleration};
use super::meta::{Entry, First, QuantityEntry, WireMeta, detail, each, labels, later, list, quantities, str, text};
use super::pod_status::WireStatus;
use super::resources::resources;
use super::volume::WireVolume;
use crate::model::pod::{self, Container, Pod, Port, Shape};
use crate::model::{AnyObject, Kind, Named};

#[derive(Message)]
struct WirePod {
    #[prost(message, required, tag = "1")]
    metadata: WireMeta,
    #[prost(message, required, tag = "2")]
    spec: WireSpec,
    #[prost(message, required, tag = "3")]
    status: WireStatus,
}

#[derive(Message)]
struct WireSpec {
    #[prost(message, repeated, tag = "1")]
    volumes: Vec<WireVolume>,
    #[prost(message, repeated, tag = "2")]
    containers: Vec<WireContainer>,
    #[prost(bytes = "bytes", tag = "3")]
    restart_policy: Bytes,
    #[prost(int64, optional, tag = "5")]
    active_deadline_seconds: Option<i64>,
    #[prost(message, repeated, tag = "7")]
    node_selector: Vec<Entry>,
    #[prost(bytes = "bytes", tag = "10")]
    node_name: Bytes,
    #[prost(message, required, tag = "18")]
    affinity: WireAffinity,
    #[prost(message, repeated, tag = "20")]
    init_containers: Vec<WireContainer>,
    #[prost(message, repeated, tag = "22")]
    tolerations: Vec<WireToleration>,
    #[prost(bytes = "bytes", tag = "24")]
    priority_class_name: Bytes,
    #[prost(int32, optional, tag = "25")]
    priority: Option<i32>,
    #[prost(message, repeated, tag = "32")]
    overhead: Vec<QuantityEntry>,
    #[prost(message, repeated, tag = "38")]
    scheduling_gates: Vec<First>,
    #[prost(bytes = "bytes", optional, tag = "40")]
    resources: Option<Bytes>,
    #[prost(bool, tag = "11")]
    host_network: bool,
    #[prost(bytes = "bytes", tag = "19")]
    scheduler_name: Bytes,
    #[prost(bytes = "bytes", tag = "29")]
    runtime_class_name: Bytes,
    #[prost(bytes = "bytes", tag = "31")]
    preemption_policy: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "33")]
    topology_spread_constraints: Vec<Bytes>,
    #[prost(message, repeated, tag = "39")]
    resource_claims: Vec<First>,
    #[prost(int64, optional, tag = "4")]
    termination_grace_period_seconds: Option<i64>,
}

#[derive(Message)]
struct WireContainer {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    image: Bytes,
    #[prost(message, repeated, tag = "6")]
    ports: Vec<WirePort>,
    #[prost(bytes = "bytes", tag = "8")]
    resources: Bytes,
    #[prost(message, repeated, tag = "9")]
    volume_mounts: Vec<WireMount>,
    #[prost(bytes = "bytes", tag = "24")]
    restart_policy: Bytes,
}

#[derive(Message)]
struct WireMount {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(bool, tag = "2")]
    read_only: bool,
}

#[derive(Message)]
struct WirePort {
    #[prost(int32, tag = "2")]
    host_port: i32,
    #[prost(int32, tag = "3")]
    container_port: i32,
    #[prost(bytes = "bytes", tag = "4")]
    protocol: Bytes,
    #[prost(bytes = "bytes", tag = "5")]
    host_ip: Bytes,
}

pub fn decode(kind: &Kind, bytes: Bytes) -> Result<AnyObject> {
    let wire = WirePod::decode(bytes)?;
    Ok(Arc::new(Pod {
        metadata: wire.metadata.slim(kind)?,
        spec: wire.spec.slim()?.into(),
        status: wire.status.slim()?.into(),
    }))
}

impl WireSpec {
    fn slim(&self) -> Result<Shape> {
        let named = |item: &First| Ok(Named { name: text(&item.text)? });
        Ok(Shape {
            node_name: text(&self.node_name)?,
            containers: list(&self.containers, WireContainer::slim)?,
            init_containers: list(&self.init_containers, WireContainer::slim)?,
            resources: self.resources.as_ref().map(resources).transpose()?,
            overhead: quantities(&self.overhead)?,
            scheduling_gates: list(&self.scheduling_gates, named)?,
            priority: self.priority,
            priority_class_name: text(&self.priority_class_name)?,
            active_deadline_seconds: self.active_deadline_seconds,
            restart_policy: text(&self.restart_policy)?,
            node_selector: labels(&self.node_selector)?,
            affinity: self.affinity.slim()?,
            tolerations: list(&self.tolerations, WireToleration::slim)?,
            volumes: pod::kept_volumes(each(&self.volumes, WireVolume::slim)?),
            scheduler_name: detail(|| text(&self.scheduler_name))?,
            topology_spread_constraints: detail(|| later(&self.topology_spread_constraints, WireConstraint::slim))?,
            host_network: detail(|| Ok(self.host_network))?,
            runtime_class_name: detail(|| text(&self.runtime_class_name))?,
            resource_claims: detail(|| list(&self.resource_claims, named))?,
            preemption_policy: detail(|| text(&self.preemption_policy))?,
            termination_grace_period_seconds: detail(|| Ok(self.termination_grace_period_seconds))?,
        })
    }
}

impl WireContainer {
    fn slim(&self) -> Result<Container> {
        let port = |port: &WirePort| {
            Ok(Port {
                host_port: port.host_port,
                host_ip: text(&port.host_ip)?,
                protocol: text(&port.protocol)?,
                container_port: detail(|| Ok(port.container_port))?,
            })
        };
        let mounts = each(&self.volume_mounts, |mount| Ok(pod::kept_mount(str(&mount.name)?, mount.read_only)))?;
        Ok(Container {
            name: text(&self.name)?,
            resources: resources(&self.resources)?,
            restart_policy: text(&self.restart_policy)?,
            ports: pod::kept_ports(each(&self.ports, port)?),
            volume_mounts: mounts.into_iter().flatten().collect(),
            image: detail(|| text(&self.image))?,
        })
    }
}
