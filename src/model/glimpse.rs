//! Enough of an object to tell whether it is wanted. Unlike a slim object, it leaves nothing shared behind.

use compact_str::CompactString;

use super::{Uid, slim};

slim! {
    pub struct Glimpse {
        name: CompactString,
        owner_references: Vec<GlimpsedOwner>,
    }

    pub struct GlimpsedOwner {
        uid: Uid,
        controller: bool,
    }

    struct Glimpsed {
        metadata: Glimpse,
    }
}

impl Glimpse {
    pub fn of_json(object: &[u8]) -> Option<Self> {
        serde_json::from_slice(object).ok().map(|object: Glimpsed| object.metadata)
    }

    pub fn controller_uid(&self) -> Option<&Uid> {
        self.owner_references.iter().find(|owner| owner.controller).map(|owner| &owner.uid)
    }
}
