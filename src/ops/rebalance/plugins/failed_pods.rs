//! RemoveFailedPods: clears away pods that failed a while ago.

use anyhow::Result;
use serde_json::Value;

use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::{List, Text, Time, slim};
use crate::ops::rebalance::arguments::strictly;
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::history::{self, Span};
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::selection::{Choice, Selection, owner_among};
use crate::ops::rebalance::turn::Turn;

const DEFAULT_LEAST_AGE_SECONDS: u64 = 3600;

slim! {
    struct Args {
        namespaces: Choice,
        label_selector: LabelSelector,
        min_pod_lifetime_seconds: Option<u64>,
        exclude_owner_kinds: List<Text>,
        reasons: List<Text>,
        exit_codes: List<i32>,
        including_init_containers: bool,
    }
}

pub struct FailedPods {
    args: Args,
    selection: Selection,
}

pub fn parse(args: &Value) -> Result<FailedPods> {
    let args: Args = strictly(args)?;
    Ok(FailedPods { selection: Selection::of_any_phase(&args.namespaces, &args.label_selector)?, args })
}

impl Plugin for FailedPods {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        for (pod, _) in turn.scene.pods() {
            if pod.status.phase == "Failed" && turn.sees(&self.selection, pod) {
                match self.judge(pod, turn.now) {
                    Ok(cause) => drop(turn.offer(pod, Case::for_any_landing(cause))),
                    Err(why) => turn.pass_over(pod, || why),
                }
            }
        }
        turn.pass_over_the_rest(|_| "it has not failed".to_owned());
    }
}

impl FailedPods {
    fn judge(&self, pod: &Pod, now: Time) -> Result<Cause, String> {
        let (args, age) = (&self.args, Span::age(pod, now));
        let least = Span::from(args.min_pod_lifetime_seconds.unwrap_or(DEFAULT_LEAST_AGE_SECONDS));
        if age < least {
            return Err(format!("it has failed, but its age of {age} is below {least}"));
        }
        if let Some(kind) = owner_among(pod, &args.exclude_owner_kinds) {
            return Err(format!("excludeOwnerKinds lists {kind}"));
        }
        let why = format!("it has failed, and its age of {age} is at least {least}");
        let mut found = vec![Cause::new(format!("failed, age {age} ≥ {least}"), why)];
        if !args.reasons.is_empty() {
            let mut reasons = history::reasons(pod, args.including_init_containers);
            let reason = reasons.find(|it| args.reasons.contains(it)).ok_or("it has none of the reasons")?;
            found.push(Cause::new(reason.to_string(), format!("it has the reason {reason}")));
        }
        if !args.exit_codes.is_empty() {
            found.push(history::exit_among(pod, args.including_init_containers, &args.exit_codes)?);
        }
        Ok(Cause::joined(&found))
    }
}
