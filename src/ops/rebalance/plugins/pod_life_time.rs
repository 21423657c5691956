//! PodLifeTime: pods that are too old, or have been in some state for too long.

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::model::pod::Pod;
use crate::model::pod_status::PodCondition;
use crate::model::selector::LabelSelector;
use crate::model::{List, Text, Time, slim};
use crate::ops::rebalance::arguments::{all_among, strictly};
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::history::{self, Span};
use crate::ops::rebalance::plugin::{Needs, Plugin};
use crate::ops::rebalance::selection::{Choice, Selection, owner_among};
use crate::ops::rebalance::turn::Turn;

const STATES: [&str; 24] = [
    "Running",
    "Pending",
    "Succeeded",
    "Failed",
    "Unknown",
    "NodeAffinity",
    "NodeLost",
    "Shutdown",
    "UnexpectedAdmissionError",
    "PodInitializing",
    "ContainerCreating",
    "ImagePullBackOff",
    "CrashLoopBackOff",
    "CreateContainerConfigError",
    "ErrImagePull",
    "CreateContainerError",
    "InvalidImageName",
    "OOMKilled",
    "Error",
    "Completed",
    "DeadlineExceeded",
    "Evicted",
    "ContainerCannotRun",
    "StartError",
];

slim! {
    struct Args {
        namespaces: Choice,
        label_selector: LabelSelector,
        max_pod_life_time_seconds: Option<u64>,
        states: List<Text>,
        conditions: List<ConditionFilter>,
        exit_codes: List<i32>,
        owner_kinds: Choice,
        including_init_containers: bool,
        including_ephemeral_containers: bool,
    }

    struct ConditionFilter {
        r#type: Text,
        status: Text,
        reason: Text,
        min_time_since_last_transition_seconds: Option<u64>,
    }
}

pub struct PodLifeTime {
    args: Args,
    selection: Selection,
}

pub fn parse(args: &Value) -> Result<PodLifeTime> {
    let args: Args = strictly(args)?;
    let has_lists = args.states.len() + args.conditions.len() + args.exit_codes.len() > 0;
    ensure!(
        args.max_pod_life_time_seconds.is_some() || has_lists,
        "maxPodLifeTimeSeconds: it is missing, and so are states, conditions and exitCodes; give one of them"
    );
    all_among("states", &args.states, &STATES)?;
    args.owner_kinds.check("ownerKinds")?;
    if let Some(index) = args.conditions.iter().position(|filter| *filter == ConditionFilter::default()) {
        bail!("conditions[{index}]: give type, status, reason or minTimeSinceLastTransitionSeconds");
    }
    Ok(PodLifeTime { selection: Selection::of_any_phase(&args.namespaces, &args.label_selector)?, args })
}

impl Plugin for PodLifeTime {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let mut selected = Vec::new();
        for (pod, _) in turn.scene.pods() {
            if turn.sees(&self.selection, pod) {
                match self.judge(pod, turn.now) {
                    Ok(cause) => selected.push((pod, cause)),
                    Err(why) => turn.pass_over(pod, || why),
                }
            }
        }
        selected.sort_by_key(|(pod, _)| (pod.metadata.creation_timestamp, pod.metadata.place()));
        for (pod, cause) in selected {
            turn.offer(pod, Case::for_any_landing(cause));
        }
    }

    fn add_needs(&self, needs: &mut Needs) {
        needs.all_conditions |= !self.args.conditions.is_empty();
    }
}

impl PodLifeTime {
    /// All that holds against it, or the first criterion that does not.
    fn judge(&self, pod: &Pod, now: Time) -> Result<Cause, String> {
        let (args, mut found) = (&self.args, Vec::new());
        if let Some(most) = args.max_pod_life_time_seconds.map(Span::from) {
            let age = Span::age(pod, now);
            if age <= most {
                return Err(format!("its age of {age} is within {most}"));
            }
            found.push(Cause::new(format!("age {age} > {most}"), format!("its age of {age} is above {most}")));
        }
        if !args.states.is_empty() {
            let state = self.listed_state(pod).ok_or("it is in none of the states")?;
            found.push(Cause::new(state.to_string(), format!("it is in the state {state}")));
        }
        if !args.conditions.is_empty() {
            let is_listed = |condition: &PodCondition| args.conditions.iter().any(|it| it.matches(condition, now));
            let condition = pod.status.conditions().find(is_listed).ok_or("it has none of the conditions")?;
            let since = condition.last_transition_time.map(|since| format!(" for {}", Span::between(since, now)));
            let brief = format!("{}={}{}", condition.r#type, condition.status, since.unwrap_or_default());
            found.push(Cause::new(brief.clone(), format!("it has had the condition {brief}")));
        }
        if !args.exit_codes.is_empty() {
            found.push(history::exit_among(pod, args.including_init_containers, &args.exit_codes)?);
        }
        let Choice { include, exclude } = &args.owner_kinds;
        if owner_among(pod, exclude).is_some() || !include.is_empty() && owner_among(pod, include).is_none() {
            return Err("ownerKinds leaves it out".to_owned());
        }
        Ok(Cause::joined(&found))
    }

    fn listed_state(&self, pod: &Pod) -> Option<Text> {
        let ephemeral = pod.status.ephemeral_container_statuses.iter().flat_map(|status| status.state.reasons());
        history::reasons(pod, self.args.including_init_containers)
            .chain(ephemeral.filter(|_| self.args.including_ephemeral_containers))
            .chain([pod.status.phase])
            .find(|state| self.args.states.contains(state))
    }
}

impl ConditionFilter {
    fn matches(&self, condition: &PodCondition, now: Time) -> bool {
        let pairs = [(self.r#type, condition.r#type), (self.status, condition.status), (self.reason, condition.reason)];
        let has_lasted =
            |least: u64| condition.last_transition_time.is_some_and(|since| Span::between(since, now) >= least.into());
        pairs.iter().all(|(wanted, found)| wanted.is_empty() || wanted == found)
            && self.min_time_since_last_transition_seconds.is_none_or(has_lasted)
    }
}
