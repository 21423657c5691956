//! Fields that only the passes which model kube-scheduler read. The others skip them, and so never store them.

use std::cell::Cell;

/// How much of an object is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Plain,
    /// Also the fields that are marked as detail.
    Detailed,
    /// Also the conditions that no rule knows by name, which make a pod half as large again.
    Exhaustive,
}

thread_local! {
    /// A thread-local, because deserializers take no arguments.
    static WANTED: Cell<Depth> = const { Cell::new(Depth::Detailed) };
}

/// Runs `decode` at this depth.
pub fn wanting<T>(depth: Depth, decode: impl FnOnce() -> T) -> T {
    let before = WANTED.replace(depth);
    let decoded = decode();
    WANTED.set(before);
    decoded
}

pub fn is_wanted() -> bool {
    WANTED.get() >= Depth::Detailed
}

pub fn is_exhaustive() -> bool {
    WANTED.get() == Depth::Exhaustive
}
