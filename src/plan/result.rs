//! What became of an action.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActionResult {
    Applied,
    /// Declined by a disruption budget.
    Refused(String),
    /// An admission webhook declined an eviction, and may now move the pod itself.
    Denied(String),
    Stale(String),
    /// The server will not take this write, however often it is sent.
    Rejected(String),
    /// The same, for a handed-on change in a group where none has been applied. The group is planned again, to take
    /// the invitation back.
    Barred(String),
    Failed(String),
    NotTried(String),
    /// The object had changed. Re-planning settles this; if it cannot, this is a failure.
    Conflict(String),
}

impl ActionResult {
    pub const NAMES: [&'static str; 5] = ["Applied", "Refused", "Stale", "Failed", "NotTried"];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Applied => "Applied",
            Self::Refused(_) | Self::Denied(_) => "Refused",
            Self::Stale(_) => "Stale",
            Self::Rejected(_) | Self::Barred(_) | Self::Failed(_) | Self::Conflict(_) => "Failed",
            Self::NotTried(_) => "NotTried",
        }
    }

    pub fn error(&self) -> Option<&str> {
        match self {
            Self::Applied => None,
            Self::Refused(why) | Self::Denied(why) | Self::Stale(why) | Self::Rejected(why) => Some(why),
            Self::Barred(why) | Self::Failed(why) | Self::NotTried(why) | Self::Conflict(why) => Some(why),
        }
    }

    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Denied(_))
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Rejected(_) | Self::Barred(_) | Self::Failed(_) | Self::Conflict(_))
    }
}
