//! How old a pod is, and how its containers have fared.

use std::fmt;

use super::case::Cause;
use crate::model::pod::Pod;
use crate::model::pod_status::{ContainerState, ContainerStatus};
use crate::model::{Text, Time};

/// Whole seconds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(pub i128);

impl Span {
    const FOR_EVER: Self = Self(i128::MAX);

    /// Rounded down.
    pub fn between(then: Time, now: Time) -> Self {
        Self((now.micros() - then.micros()).div_euclid(1_000_000))
    }

    /// An undated pod is older than any.
    pub fn age(pod: &Pod, now: Time) -> Self {
        pod.metadata.creation_timestamp.map_or(Self::FOR_EVER, |created| Self::between(created, now))
    }
}

impl From<u64> for Span {
    fn from(seconds: u64) -> Self {
        Self(seconds.into())
    }
}

/// `5d2h30s`.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::FOR_EVER => f.write_str("unknown"),
            Self(seconds @ ..=0) => write!(f, "{seconds}s"),
            Self(all) => [(all / 86_400, 'd'), (all / 3600 % 24, 'h'), (all / 60 % 60, 'm'), (all % 60, 's')]
                .into_iter()
                .filter(|(number, _)| *number > 0)
                .try_for_each(|(number, unit)| write!(f, "{number}{unit}")),
        }
    }
}

pub fn statuses(pod: &Pod, with_init: bool) -> impl Iterator<Item = &ContainerStatus> {
    pod.status.container_statuses.iter().chain(pod.status.init_container_statuses.iter().filter(move |_| with_init))
}

pub fn states(pod: &Pod, with_init: bool) -> impl Iterator<Item = &ContainerState> {
    statuses(pod, with_init).map(|status| &status.state)
}

/// The pod's own reason, and why its containers wait or ended.
pub fn reasons(pod: &Pod, with_init: bool) -> impl Iterator<Item = Text> {
    [pod.status.reason].into_iter().chain(states(pod, with_init).flat_map(ContainerState::reasons))
}

/// That a container exited with one of these codes, or that none did.
pub fn exit_among(pod: &Pod, with_init: bool, codes: &[i32]) -> Result<Cause, &'static str> {
    let mut exits = states(pod, with_init).filter_map(|state| Some(state.terminated.as_ref()?.exit_code));
    let code = exits.find(|code| codes.contains(code)).ok_or("no container exited with one of the exitCodes")?;
    Ok(Cause::new(format!("exit code {code}"), format!("a container exited with {code}")))
}
