//! The fields of the snapshots that do not list their own. The table describes released files, so it never changes.

use std::collections::BTreeSet;

use crate::model::Kind;

/// A line for each resource: its name, then its paths. All have those of `metadata` too, and `*`
/// stands for a resource that the user named.
const TABLE: &str = include_str!("first_fields.txt");

pub fn of(kind: &Kind) -> BTreeSet<String> {
    let own = if kind.is_resolved() { kind.resource() } else { "*".to_owned() };
    let lines = TABLE.lines().filter_map(|line| line.split_once(':'));
    let paths =
        lines.filter(|(name, _)| *name == own || *name == "metadata").flat_map(|(_, paths)| paths.split_whitespace());
    paths.map(str::to_owned).collect()
}
