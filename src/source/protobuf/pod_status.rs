//! A pod's status.

use anyhow::Result;
use bytes::Bytes;
use prost::Message;

use super::meta::{First, QuantityEntry, WireTime, detail, each, later, quantities, str, text};
use super::resources::resources;
use crate::model::pod_status::{
    self, ContainerState, ContainerStatus, EphemeralStatus, PodCondition, Standing, Terminated, Waiting,
};

#[derive(Message)]
pub struct WireStatus {
    #[prost(bytes = "bytes", tag = "1")]
    phase: Bytes,
    #[prost(message, repeated, tag = "2")]
    conditions: Vec<WireCondition>,
    #[prost(message, repeated, tag = "8")]
    container_statuses: Vec<WireContainerStatus>,
    #[prost(bytes = "bytes", tag = "9")]
    qos_class: Bytes,
    #[prost(message, repeated, tag = "10")]
    init_container_statuses: Vec<WireContainerStatus>,
    #[prost(bytes = "bytes", tag = "11")]
    nominated_node_name: Bytes,
    #[prost(bytes = "bytes", tag = "4")]
    reason: Bytes,
    #[prost(message, required, tag = "7")]
    start_time: WireTime,
    #[prost(bytes = "bytes", repeated, tag = "13")]
    ephemeral_container_statuses: Vec<Bytes>,
    #[prost(message, repeated, tag = "19")]
    allocated_resources: Vec<QuantityEntry>,
    #[prost(bytes = "bytes", optional, tag = "20")]
    resources: Option<Bytes>,
}

#[derive(Message)]
struct WireCondition {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    status: Bytes,
    #[prost(message, required, tag = "4")]
    last_transition_time: WireTime,
    #[prost(bytes = "bytes", tag = "5")]
    reason: Bytes,
    #[prost(bytes = "bytes", tag = "6")]
    message: Bytes,
}

#[derive(Message)]
struct WireContainerStatus {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(message, repeated, tag = "10")]
    allocated_resources: Vec<QuantityEntry>,
    #[prost(bytes = "bytes", optional, tag = "11")]
    resources: Option<Bytes>,
    #[prost(message, required, tag = "2")]
    state: WireState,
    #[prost(int32, tag = "5")]
    restart_count: i32,
}

#[derive(Message)]
struct WireState {
    #[prost(message, optional, tag = "1")]
    waiting: Option<First>,
    #[prost(message, optional, tag = "3")]
    terminated: Option<WireTerminated>,
}

#[derive(Message)]
struct WireTerminated {
    #[prost(int32, tag = "1")]
    exit_code: i32,
    #[prost(bytes = "bytes", tag = "3")]
    reason: Bytes,
}

impl WireStatus {
    pub fn slim(&self) -> Result<Standing> {
        let conditions = self.conditions.iter().filter_map(|condition| condition.slim().transpose());
        let ephemeral = |status: &WireContainerStatus| Ok(EphemeralStatus { state: status.state.slim()? });
        Ok(Standing {
            reason: detail(|| text(&self.reason))?,
            start_time: detail(|| Ok(self.start_time.slim()))?,
            ephemeral_container_statuses: detail(|| later(&self.ephemeral_container_statuses, ephemeral))?,
            phase: text(&self.phase)?,
            qos_class: text(&self.qos_class)?,
            resources: self.resources.as_ref().map(resources).transpose()?,
            allocated_resources: quantities(&self.allocated_resources)?,
            nominated_node_name: detail(|| text(&self.nominated_node_name))?,
            conditions: conditions.collect::<Result<_>>()?,
            container_statuses: pod_status::kept_statuses(each(&self.container_statuses, WireContainerStatus::slim)?),
            init_container_statuses: pod_status::kept_statuses(each(
                &self.init_container_statuses,
                WireContainerStatus::slim,
            )?),
        })
    }
}

impl WireCondition {
    fn slim(&self) -> Result<Option<PodCondition>> {
        let since = self.last_transition_time.slim();
        Ok(pod_status::kept_condition(
            str(&self.name)?,
            str(&self.status)?,
            str(&self.reason)?,
            str(&self.message)?,
            since,
        ))
    }
}

impl WireContainerStatus {
    fn slim(&self) -> Result<ContainerStatus> {
        Ok(ContainerStatus {
            name: text(&self.name)?,
            resources: self.resources.as_ref().map(resources).transpose()?,
            allocated_resources: quantities(&self.allocated_resources)?,
            restart_count: detail(|| Ok(self.restart_count))?,
            state: detail(|| self.state.slim())?,
        })
    }
}

impl WireState {
    fn slim(&self) -> Result<ContainerState> {
        let waiting = |it: &First| anyhow::Ok(Waiting { reason: text(&it.text)? });
        let ended = |it: &WireTerminated| anyhow::Ok(Terminated { reason: text(&it.reason)?, exit_code: it.exit_code });
        Ok(ContainerState {
            waiting: self.waiting.as_ref().map(waiting).transpose()?,
            terminated: self.terminated.as_ref().map(ended).transpose()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::source::protobuf::tests::field;

    /// The tests' real server is older than these fields.
    #[test]
    fn reads_what_a_pod_as_a_whole_has() {
        let cpu = |amount: &str| [field(1, b"cpu"), field(2, &field(1, amount.as_bytes()))].concat();
        let bytes = [field(19, &cpu("1")), field(20, &[field(1, &cpu("3")), field(2, &cpu("2"))].concat())].concat();
        assert_eq!(
            json!(WireStatus::decode(&bytes[..]).unwrap().slim().unwrap()),
            json!({"allocatedResources": {"cpu": "1"}, "resources": {"requests": {"cpu": "2"}, "limits": {"cpu": "3"}}})
        );
    }
}
