//! What a short member gives up, once its stuck pods are counted.

use std::sync::Arc;

use serde::Serialize;

use super::binding::Standing;
use crate::model::Text;
use crate::model::pod::Pod;
use crate::plan::reasons;

reasons! {
    /// A short member's reason, in the order in which they are tried.
    pub enum State {
        DispatchSuspended: Wait,
        MemberUnavailable: Wait,
        WorkloadMissing: Wait,
        ReplicasRetained: Skip,
        MemberBehind: Wait,
        CreateRefused: Wait,
        NoneUnschedulable: Skip,
        AlreadyTaken: Wait,
        RolloutStalled: Wait,
        UnschedulableReplicas: Act,
    }
}

/// What a member has of one Deployment.
#[derive(Default, Serialize)]
pub struct Count {
    pub stuck: i64,
    pub held: i64,
    #[serde(skip)]
    pub retains_replicas: bool,
    /// Why its pods cannot be created.
    #[serde(skip)]
    pub refusal: Option<Text>,
    /// The live pods that the scheduler cannot place, each with whether it is stuck yet.
    #[serde(skip)]
    pub pending: Box<[(Arc<Pod>, bool)]>,
}

#[derive(Serialize)]
pub struct Figures {
    #[serde(skip)]
    pub index: usize,
    pub name: Text,
    pub state: State,
    pub spec: i64,
    pub ready: i64,
    #[serde(flatten)]
    pub count: Option<Count>,
    pub unschedulable: i64,
    pub target: i64,
}

impl Figures {
    pub fn uncounted(short: &Standing, state: State) -> Self {
        let Standing { index, name, spec, ready, .. } = *short;
        Self { index, name, state, spec, ready, count: None, unschedulable: 0, target: spec }
    }

    pub fn counted(short: &Standing, count: Count, members: &[Standing]) -> Self {
        // Replicas beyond the share were released before; the member has not yet caught up.
        let written_off = count.held - short.spec;
        let state = if count.retains_replicas {
            State::ReplicasRetained
        } else if written_off < 0 {
            State::MemberBehind
        } else if count.stuck == 0 && count.refusal.is_some() {
            State::CreateRefused
        } else if count.stuck == 0 {
            State::NoneUnschedulable
        } else if count.stuck <= written_off {
            State::AlreadyTaken
        } else if short.is_rollout_stalled(members) {
            State::RolloutStalled
        } else {
            State::UnschedulableReplicas
        };
        let unschedulable = if state == State::UnschedulableReplicas { count.stuck - written_off } else { 0 };
        let target = (short.spec - unschedulable).max(short.ready);
        Self { count: Some(count), unschedulable, target, ..Self::uncounted(short, state) }
    }

    pub fn is_lowered(&self) -> bool {
        self.target < self.spec
    }
}
