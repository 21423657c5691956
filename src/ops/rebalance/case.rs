//! A plugin's case for an eviction, and the answer that it gets.

use crate::model::Text;
use crate::scheduling::evictor::Helps;
use crate::scheduling::index::Site;

/// What a plugin found against a pod.
#[derive(Clone)]
pub struct Cause {
    /// For a table cell.
    pub brief: String,
    /// The first half of a sentence.
    pub why: String,
}

impl Cause {
    pub fn new(brief: String, why: String) -> Self {
        Self { brief, why }
    }

    pub fn joined(all: &[Self]) -> Self {
        let (briefs, whys): (Vec<&str>, Vec<&str>) = all.iter().map(|cause| (&*cause.brief, &*cause.why)).unzip();
        Self::new(briefs.join(", "), whys.join(", and "))
    }
}

pub struct Case<'c> {
    pub cause: Cause,
    pub helps: Helps<'c>,
    /// What is wrong with a landing that does not help.
    pub shortfall: &'c dyn Fn(&Site) -> String,
    /// Why the plugin sees nowhere for it to go.
    pub no_room: Option<String>,
    pub node_in_use: Option<String>,
    /// How many pods this run of the plugin may take from its node.
    pub most_per_node: Option<u64>,
}

impl<'c> Case<'c> {
    pub fn new(cause: Cause, helps: Helps<'c>, shortfall: &'c dyn Fn(&Site) -> String) -> Self {
        Self { cause, helps, shortfall, no_room: None, node_in_use: None, most_per_node: None }
    }

    /// Any landing will do, as where the restart is the purpose.
    pub fn for_any_landing(cause: Cause) -> Self {
        Self::new(cause, &|_| true, &|_| String::new())
    }
}

/// What came of an offer.
#[derive(Default)]
pub struct Answer {
    /// Whether the plugin counts it as evicted.
    pub is_evicted: bool,
    /// Whether that changed the prediction.
    pub has_moved: bool,
    pub landing: Option<Text>,
    /// The limit for which it waits.
    pub cap: Option<Cap>,
}

impl Answer {
    /// Whether it waits for a limit that holds the other pods of its node too.
    pub fn ends_the_walk(&self) -> bool {
        self.cap.is_some_and(|cap| cap != Cap::Namespace)
    }
}

/// The limits on evictions, in the order in which they are checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cap {
    Total,
    Node,
    Namespace,
    Plugin,
}

impl Cap {
    pub const ALL: [Self; 4] = [Self::Total, Self::Node, Self::Namespace, Self::Plugin];

    pub fn of_field(field: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|cap| cap.field() == field)
    }

    /// In the policy. It names the limit in messages.
    pub fn field(self) -> &'static str {
        match self {
            Self::Total => "maxNoOfPodsToEvictTotal",
            Self::Node => "maxNoOfPodsToEvictPerNode",
            Self::Namespace => "maxNoOfPodsToEvictPerNamespace",
            Self::Plugin => "evictionLimits.node",
        }
    }

    /// In the facts.
    pub fn word(self) -> &'static str {
        match self {
            Self::Total => "total",
            Self::Node => "node",
            Self::Namespace => "namespace",
            Self::Plugin => "plugin",
        }
    }
}
