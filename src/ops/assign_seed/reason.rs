//! Why a shoot without a seed gets one, or does not.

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
