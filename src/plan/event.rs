//! The Events that a pass wants recorded for its actions.

use crate::model::Handle;

/// A core Event to record.
#[derive(Clone)]
pub struct Event {
    pub about: Handle,
    pub warning: bool,
    pub reason: &'static str,
    pub message: String,
    /// What the reporter was doing, for platforms whose own events say so.
    pub action: Option<&'static str>,
    /// A label by which a later pass finds this event.
    pub label: Option<(&'static str, String)>,
}

impl Event {
    pub fn normal(about: &Handle, reason: &'static str, message: impl Into<String>) -> Self {
        Self { about: about.clone(), warning: false, reason, message: message.into(), action: None, label: None }
    }

    pub fn warning(about: &Handle, reason: &'static str, message: impl Into<String>) -> Self {
        Self { warning: true, ..Self::normal(about, reason, message) }
    }
}
