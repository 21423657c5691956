//! Why a subject got its decision. Each pass lists its reasons in an enum, and each reason has one outcome.

use std::any::Any;
use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::model::Text;

/// In order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Outcome {
    Act,
    Wait,
    Skip,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Act => "Act",
            Self::Wait => "Wait",
            Self::Skip => "Skip",
        }
    }
}

/// Implemented by [`reasons!`].
pub trait Reason: Any + Sync {
    fn outcome(&self) -> Outcome;
    fn name(&self) -> &'static str;
}

/// Declares an enum of reasons, as `Name: Outcome`. Plans and metrics show the names, so those never change.
macro_rules! reasons {
    ($(#[$about:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $reason:ident: $outcome:ident),* $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        $vis enum $name { $($(#[$doc])* $reason),* }

        impl $crate::plan::Reason for $name {
            fn outcome(&self) -> $crate::plan::Outcome {
                match self { $(Self::$reason => $crate::plan::Outcome::$outcome),* }
            }

            fn name(&self) -> &'static str {
                match self { $(Self::$reason => stringify!($reason)),* }
            }
        }

        impl From<$name> for $crate::plan::Verdict {
            fn from(reason: $name) -> Self {
                match reason { $($name::$reason => Self::new(&$name::$reason)),* }
            }
        }
    };
}

pub(crate) use reasons;

reasons! {
    /// The reasons that the core gives, in any pass.
    pub enum Held {
        ChangeLimit: Wait,
        NotApproved: Wait,
        /// The subject, or an object that it depends on, has a field that cannot be read.
        Unreadable: Wait,
    }
}

/// One that is known only by its name.
struct Saved(Outcome, Text);

impl Reason for Saved {
    fn outcome(&self) -> Outcome {
        self.0
    }

    fn name(&self) -> &'static str {
        self.1.as_str()
    }
}

/// A reason of any pass.
#[derive(Clone, Copy)]
pub struct Verdict(&'static dyn Reason);

impl Verdict {
    pub fn new(reason: &'static dyn Reason) -> Self {
        Self(reason)
    }

    /// From a saved plan, in which a reviewer may have put any word for the outcome.
    pub fn saved(outcome: &str, name: &str) -> Self {
        let outcome = [Outcome::Act, Outcome::Wait].into_iter().find(|known| known.name() == outcome);
        Self(Box::leak(Box::new(Saved(outcome.unwrap_or(Outcome::Skip), name.into()))))
    }

    pub fn outcome(self) -> Outcome {
        self.0.outcome()
    }

    /// For output. Code matches on [`Self::reason`].
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// `None` if it is of another enum.
    pub fn reason<R: Reason + Copy>(self) -> Option<R> {
        (self.0 as &dyn Any).downcast_ref().copied()
    }
}

impl PartialEq for Verdict {
    fn eq(&self, other: &Self) -> bool {
        (self.outcome(), self.name()) == (other.outcome(), other.name())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.outcome().name(), self.name())
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("outcome", &self.outcome())?;
        map.serialize_entry("reason", self.name())?;
        map.end()
    }
}
