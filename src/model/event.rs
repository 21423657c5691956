//! Events that earlier passes recorded.

use std::time::Duration;

use compact_str::CompactString;

use super::{Meta, Text, Time, Typed, objects, slim};

/// How long kube-apiserver keeps events unless it is told otherwise.
const DEFAULT_TTL: Duration = Duration::from_secs(3600);

pub static EVENT: Typed<PastEvent> =
    Typed::new("", "v1", "Event", "events").later_paths(&[&["reason", "involvedObject."]]);

slim! {
    pub struct PastEvent {
        metadata: Meta,
        reason: Text,
        involved_object: Involved,
        last_timestamp: Option<Time>,
    }

    pub struct Involved {
        kind: Text,
        namespace: Text,
        name: CompactString,
    }
}

objects!(PastEvent);

impl PastEvent {
    pub fn time(&self) -> Option<Time> {
        self.last_timestamp.or(self.metadata.creation_timestamp)
    }
}

/// For a cooldown that may outlast the events by which it remembers these `deeds`.
pub fn warning_of_expiry(cooldown: Option<Duration>, deeds: &str) -> Option<String> {
    (cooldown? > DEFAULT_TTL).then(|| {
        format!(
            "--cooldown remembers {deeds} by their events, which the server drops after its --event-ttl (1h by default)"
        )
    })
}
