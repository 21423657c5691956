//! RemovePodsHavingTooManyRestarts: gives a pod whose containers keep restarting a fresh start.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::words::count;
use crate::model::{List, Text, slim};
use crate::ops::rebalance::arguments::{all_among, strictly};
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::history;
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::selection::{Choice, Selection};
use crate::ops::rebalance::turn::Turn;

slim! {
    struct Args {
        namespaces: Choice,
        label_selector: LabelSelector,
        pod_restart_threshold: i32,
        states: List<Text>,
        including_init_containers: bool,
    }
}

pub struct TooManyRestarts {
    args: Args,
    selection: Selection,
}

pub fn parse(args: &Value) -> Result<TooManyRestarts> {
    let args: Args = strictly(args)?;
    ensure!(args.pod_restart_threshold >= 1, "podRestartThreshold: it must be given, and at least 1");
    all_among("states", &args.states, &["Running", "CrashLoopBackOff"])?;
    Ok(TooManyRestarts { selection: Selection::of_any_phase(&args.namespaces, &args.label_selector)?, args })
}

impl Plugin for TooManyRestarts {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let least = i64::from(self.args.pod_restart_threshold);
        for host in turn.scene.nodes() {
            let mut selected = Vec::new();
            for pod in &host.pods {
                if !turn.sees(&self.selection, pod) {
                    continue;
                }
                let statuses = history::statuses(pod, self.args.including_init_containers);
                let restarts: i64 = statuses.map(|status| i64::from(status.restart_count)).sum();
                if restarts < least {
                    turn.pass_over(pod, || format!("it has had {}, fewer than {least}", count(restarts, "restart")));
                } else if !self.is_in_a_listed_state(pod) {
                    turn.pass_over(pod, || "it is in none of the states".to_owned());
                } else {
                    selected.push((pod, restarts));
                }
            }
            selected.sort_by_key(|(_, restarts)| Reverse(*restarts));
            for (pod, restarts) in selected {
                let restarts = count(restarts, "restart");
                let why = format!("it has had {restarts}, and the threshold is {least}");
                turn.offer(pod, Case::for_any_landing(Cause::new(format!("{restarts} ≥ {least}"), why)));
            }
        }
    }
}

impl TooManyRestarts {
    fn is_in_a_listed_state(&self, pod: &Pod) -> bool {
        let states = history::states(pod, self.args.including_init_containers);
        let mut all = states.filter_map(|state| Some(state.waiting.as_ref()?.reason)).chain([pod.status.phase]);
        self.args.states.is_empty() || all.any(|state| self.args.states.contains(&state))
    }
}
