//! Fields that only the model of kube-scheduler reads. Other passes skip them, and so never store them.

use std::cell::Cell;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

thread_local! {
    /// A thread-local, because derived deserializers take no arguments.
    static IS_WANTED: Cell<bool> = const { Cell::new(true) };
}

/// Runs `decode` with or without the detail.
pub fn wanting<T>(is_wanted: bool, decode: impl FnOnce() -> T) -> T {
    let before = IS_WANTED.replace(is_wanted);
    let decoded = decode();
    IS_WANTED.set(before);
    decoded
}

pub fn is_wanted() -> bool {
    IS_WANTED.get()
}

/// For `deserialize_with`, on each field that `slim!` marks as detail.
pub fn detail<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    if is_wanted() { T::deserialize(deserializer) } else { IgnoredAny::deserialize(deserializer).map(|_| T::default()) }
}
