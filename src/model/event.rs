//! Events that earlier passes recorded.

use super::{Meta, Time, Typed, objects, slim};

pub static EVENT: Typed<PastEvent> = Typed::new("", "v1", "Event", "events");

slim! {
    pub struct PastEvent {
        metadata: Meta,
        last_timestamp: Option<Time>,
    }
}

objects!(PastEvent);
