//! Holds back the evictions that would not help, or whose replacement could not start.

use super::census::Census;
use super::forecast::{Forecast, Unknown};
use super::landing::{Helps, Landing};
use super::reason::Stay;
use super::rules::Guard;
use crate::model::pod::Pod;
use crate::plan::Reason;
use crate::scheduling::profile;

pub type Checked = Result<(), (Stay, String)>;

/// What speaks against taking an available pod from its workload just now.
pub fn check_timing(guard: &Guard, census: &mut Census<'_>, pod: &Pod) -> Checked {
    if let Some(workload) = census.rollout_of(pod) {
        let why = format!("{workload} is being rolled out, and an eviction would upgrade the pod");
        unless_allowed(guard, Stay::RollingOut, why)?;
    }
    if let Some(gated) = census.gated_in(pod.metadata.namespace) {
        let name = &gated.metadata.name;
        let why =
            format!("pod {name} waits at a scheduling gate, and the replacement could lose its quota to that queue");
        unless_allowed(guard, Stay::QueueAhead, why)?;
    }
    Ok(())
}

/// Leaves in `judged` what the model said, if it was asked.
pub fn check_landing(
    guard: &Guard,
    forecast: &mut Forecast<'_>,
    pod: &Pod,
    helps: Helps<'_>,
    judged: &mut Option<Box<Landing>>,
) -> Checked {
    let landing = match forecast.landing_of(pod, helps) {
        Ok(landing) => judged.insert(landing.into()),
        Err(unknown) => return unless_allowed(guard, Stay::NotModelled, not_modelled(pod, unknown)),
    };
    if landing.node.is_none() {
        let why = format!("no node would take its replacement ({})", landing.objections);
        return unless_allowed(guard, Stay::NoRoom, why);
    }
    let home = pod.spec.node_name;
    if landing.best.names().any(|node| node != home)
        && let Some((claim, other)) = forecast.claim_in_use(pod)
    {
        let other = &other.metadata.name;
        let why = format!("pod {other} keeps its claim {claim} on {home}, and only one node can mount that");
        return Err((Stay::VolumeInUse, why));
    }
    landing.setback.as_ref().map_or(Ok(()), |setback| Err((Stay::WouldReturn, setback.why.clone())))
}

fn unless_allowed(guard: &Guard, stay: Stay, why: String) -> Checked {
    if guard.allowed.contains(&stay) {
        return Ok(());
    }
    let off_switch = guard.off_switch.filter(|_| stay == Stay::NotModelled);
    let or_else = off_switch.map(|flag| format!(" or {flag}")).unwrap_or_default();
    Err((stay, format!("{why}; --allow {}{or_else} evicts it all the same", stay.name())))
}

fn not_modelled(pod: &Pod, unknown: Unknown) -> String {
    let why = match unknown {
        Unknown::OtherScheduler => format!(
            "its scheduler {} has no profile (--scheduler-config can give one)",
            profile::name_or_default(pod.spec.scheduler_name)
        ),
        Unknown::NotModelled(why) => why,
    };
    format!("its landing cannot be predicted: {why}")
}
