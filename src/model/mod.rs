//! The Kubernetes vocabulary that passes share, as slim types: only the fields that some rule reads.

pub mod affinity;
mod annotations;
pub mod budget;
pub mod condition;
pub mod config_map;
pub mod detail;
pub mod estimate;
pub mod event;
pub mod fields;
mod glimpse;
mod kind;
pub mod lease;
mod macros;
mod meta;
mod name;
pub mod node;
pub mod pod;
pub mod pod_status;
pub mod policy;
pub mod quantity;
pub mod requests;
pub mod selector;
mod shared;
pub mod storage;
pub mod template;
mod time;
pub mod usage;
pub mod words;
pub mod workload;
pub mod yaml;

pub use annotations::{FLAW_ANNOTATION, Keep, Kept};
pub use fields::Fields;
pub use glimpse::{Glimpse, GlimpsedOwner};
pub use kind::{AnyObject, FINALIZERS, Field, Handle, Key, Kind, Object, Typed, from_value};
pub(crate) use macros::{objects, slim};
pub use meta::{Bare, Meta, Named, Owner, Present, WrittenMeta};
pub use name::{Name, Uid};
pub use shared::{Labels, List, Map, Shareable, Shared, Text};
pub use time::{Time, duration};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
