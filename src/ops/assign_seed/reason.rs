//! Why a shoot without a seed gets one, or does not.

use std::fmt::Arguments;

use crate::plan::reasons;

reasons! {
    /// In the order in which they are tried.
    pub enum ShootReason {
        Deleting: Skip,
        OtherScheduler: Skip,
        SelfHosted: Skip,
        ProfileNotFound: Wait,
        ProjectNotFound: Wait,
        InvalidSelector: Wait,
        InvalidRegionConfig: Wait,
        NoSeed: Wait,
        Scheduled: Act,
    }
}

/// Turns an objection into text, or into nothing where only the fact of it matters.
pub type Say<T> = fn(Arguments<'_>) -> T;
