//! A pod's status. Healthy pods differ only in its times, so the rest is shared.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::quantity::{Quantities, Resources};
use super::{Fields, List, Shared, Text, Time, detail, slim};

slim! {
    /// A pod's status as Kubernetes writes it. [`PodStatus`] shares all of it but its times.
    pub struct Standing {
        phase: Text,
        qos_class: Text,
        conditions: Vec<PodCondition> where kept_conditions,
        container_statuses: List<ContainerStatus> where kept_statuses,
        init_container_statuses: List<ContainerStatus> where kept_statuses,
        /// With `allocated_resources`, what the pod as a whole has while it is resized.
        resources: Option<Resources>,
        allocated_resources: Quantities,
        ephemeral_container_statuses: List<EphemeralStatus> = detail,
        nominated_node_name: Text = detail,
        reason: Text = detail,
        start_time: Option<Time> = detail,
    }

    pub struct PodCondition {
        r#type: Text,
        status: Text,
        reason: Text,
        message: Text,
        last_transition_time: Option<Time>,
    }

    pub struct ContainerStatus {
        name: Text,
        resources: Option<Resources>,
        allocated_resources: Quantities,
        restart_count: i32 = detail,
        state: ContainerState = detail,
    }

    pub struct EphemeralStatus {
        state: ContainerState,
    }

    /// Empty while the container runs.
    pub struct ContainerState {
        waiting: Option<Waiting>,
        terminated: Option<Terminated>,
    }

    pub struct Waiting {
        reason: Text,
    }

    pub struct Terminated {
        reason: Text,
        exit_code: i32,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Standing", into = "Standing")]
pub struct PodStatus {
    /// These two hide the shared fields, which lack the times. Use the methods of the same names.
    pub conditions: (),
    pub start_time: (),
    times: Times,
    standing: Shared<Standing>,
}

/// When the pod started, and when each condition last changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Times {
    /// That of the only condition. Without detail, nearly every pod has no other, and so needs no allocation.
    One(Option<Time>),
    /// The start comes first.
    Several(Box<[Option<Time>]>),
}

impl Default for Times {
    fn default() -> Self {
        Self::One(None)
    }
}

impl From<Standing> for PodStatus {
    fn from(mut standing: Standing) -> Self {
        let take_time = |condition: &mut PodCondition| condition.last_transition_time.take();
        let times = match (standing.start_time.take(), &mut standing.conditions[..]) {
            (None, []) => Times::default(),
            (None, [only]) => Times::One(take_time(only)),
            (start, all) => Times::Several(std::iter::once(start).chain(all.iter_mut().map(take_time)).collect()),
        };
        Self { conditions: (), start_time: (), times, standing: standing.into() }
    }
}

impl From<PodStatus> for Standing {
    fn from(status: PodStatus) -> Self {
        Self { conditions: status.conditions().collect(), start_time: status.start_time(), ..Self::clone(&status) }
    }
}

impl Fields for PodStatus {
    fn paths(path: &str, all: &mut Vec<String>) {
        Standing::paths(path, all);
        if detail::is_exhaustive() {
            all.push(format!("{path}.conditions[*]"));
        }
    }
}

impl Deref for PodStatus {
    type Target = Standing;

    fn deref(&self) -> &Standing {
        &self.standing
    }
}

impl PodStatus {
    pub fn conditions(&self) -> impl Iterator<Item = PodCondition> {
        let times = match &self.times {
            Times::One(time) => std::slice::from_ref(time),
            Times::Several(times) => &times[1..],
        };
        let timeless = self.standing.conditions.iter();
        timeless.zip(times).map(|(condition, time)| PodCondition { last_transition_time: *time, ..*condition })
    }

    pub fn start_time(&self) -> Option<Time> {
        match &self.times {
            Times::One(_) => None,
            Times::Several(times) => times[0],
        }
    }

    pub fn drop_container_statuses(&mut self) {
        let (container_statuses, init_container_statuses) = Default::default();
        self.standing = Standing { container_statuses, init_container_statuses, ..Standing::clone(self) }.into();
    }
}

impl ContainerState {
    /// Why it waits, and why it ended.
    pub fn reasons(&self) -> impl Iterator<Item = Text> {
        self.waiting.iter().map(|waiting| waiting.reason).chain(self.terminated.iter().map(|ended| ended.reason))
    }
}

// The `kept_*` functions drop the list entries that no rule reads, for every wire format.

pub fn kept_statuses(all: impl IntoIterator<Item = ContainerStatus>) -> List<ContainerStatus> {
    let says_something =
        |it: &ContainerStatus| it.resources.is_some() || it.restart_count != 0 || it.state != ContainerState::default();
    all.into_iter().filter(says_something).collect()
}

/// The scheduler's message is the only one kept: `explain` quotes it.
pub fn kept_condition(
    name: &str,
    status: &str,
    reason: &str,
    message: &str,
    since: Option<Time>,
) -> Option<PodCondition> {
    let message = match (name, status) {
        ("PodScheduled", "False") => message,
        ("Ready" | "PodResizePending", _) => "",
        _ if detail::is_exhaustive() => "",
        _ => return None,
    };
    Some(PodCondition {
        r#type: name.into(),
        status: status.into(),
        reason: reason.into(),
        message: message.into(),
        last_transition_time: since,
    })
}

fn kept_conditions(all: Vec<PodCondition>) -> Vec<PodCondition> {
    let keep = |c: &PodCondition| kept_condition(&c.r#type, &c.status, &c.reason, &c.message, c.last_transition_time);
    all.iter().filter_map(keep).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{With, ago, from_json};

    #[test]
    fn each_condition_keeps_its_own_time() {
        let all = [
            json!({"type": "Ready", "status": "False", "lastTransitionTime": ago(5)}),
            json!({"type": "PodResizePending", "status": "True"}),
            json!({"type": "PodScheduled", "status": "False", "lastTransitionTime": ago(9)}),
        ];
        for number in 1..=all.len() {
            let written = json!({"phase": "Pending", "conditions": all[..number], "startTime": ago(7)});
            for written in [written.clone().with(json!({"startTime": null})), written] {
                assert_eq!(json!(from_json::<PodStatus>(written.clone())), written);
            }
        }
    }
}
