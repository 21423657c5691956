//! What each write changes, as YAML with a little context.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::rc::Rc;

use anstyle::{AnsiColor, Style};
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::escape::yaml;
use super::output::Out;
use crate::model::words::{count, some_of};
use crate::model::{Key, Text};
use crate::plan::{Action, Change, Decision, Role};

const CONTEXT_LINES: usize = 2;

/// Enough for the few different changes that a large plan repeats.
const MOST_REMEMBERED: usize = 256;

/// A patch as it is printed, and the object afterwards.
struct Rendered {
    text: String,
    after: Value,
}

#[derive(Default)]
struct Differ {
    /// A prerequisite's target is written again later, and that diff must start from its result.
    written: HashMap<Key, Rc<Rendered>>,
    /// By the values written and the object before, without its metadata.
    remembered: HashMap<(Text, Value), Rc<Rendered>>,
}

/// Shows the planned writes or, after a run, those that were applied.
pub fn print(out: &mut Out<'_>, decisions: &[Decision], wide: bool) -> io::Result<()> {
    let (mut differ, mut folded) = (Differ::default(), Vec::<&Action>::new());
    for decision in decisions {
        let written = decision.actions.iter().filter(|action| action.result.is_none() || action.was_applied());
        let (on_locks, shown): (Vec<&Action>, Vec<&Action>) =
            written.partition(|action| action.target.kind.is_lock && !wide);
        folded.extend(on_locks);
        let mut reason = Some(&decision.message);
        for repeats in shown.chunk_by(|a, b| a.change == Change::Create && a.corresponds_to(b)) {
            let action = repeats[0];
            out.line(Style::new().bold(), &heading(action, repeats.len()))?;
            if action.concerns(&decision.subject)
                && let Some(message) = reason.take()
            {
                out.line(Style::new().dimmed(), &format!("  # {message}"))?;
            }
            let text = match action.change {
                Change::Patch => &differ.patch(out, action)?.text,
                Change::Create => &painted(out, yaml(&action.body())?.lines().map(|line| format!("+ {line}"))),
                Change::Delete | Change::Evict => &painted(out, [format!("- {}", action.target)]),
            };
            writeln!(out.raw(), "{text}")?;
        }
    }
    print_folded(out, &folded)
}

fn print_folded(out: &mut Out<'_>, on_locks: &[&Action]) -> io::Result<()> {
    if on_locks.is_empty() {
        return Ok(());
    }
    let locks: BTreeSet<String> = on_locks.iter().map(|action| action.target.meta().path()).collect();
    let line =
        format!("Lock bookkeeping: {} to {} (-o wide shows them)", count(on_locks.len(), "write"), some_of(locks, 2));
    out.line(Style::new().dimmed(), &line)?;
    out.plain("")
}

impl Differ {
    fn patch(&mut self, out: &Out<'_>, action: &Action) -> io::Result<Rc<Rendered>> {
        let mut before = match self.written.remove(&action.target.key()) {
            Some(earlier) => earlier.after.clone(),
            None => serde_json::to_value(action.target.object.as_ref())?,
        };
        before.as_object_mut().map(|fields| fields.remove("metadata"));
        if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.clear();
        }
        let rendered = match self.remembered.entry((action.values(), before)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let (before, patch) = (&new.key().1, action.body());
                let mut after = before.clone();
                json_patch::merge(&mut after, &patch);
                let text =
                    painted(out, changed_lines(&yaml(&around(before, &patch))?, &yaml(&around(&after, &patch))?));
                new.insert(Rc::new(Rendered { text, after })).clone()
            }
        };
        if action.role == Role::Prerequisite {
            self.written.insert(action.target.key(), rendered.clone());
        }
        Ok(rendered)
    }
}

fn painted(out: &Out<'_>, lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| out.paint(style_of(&line), &line) + "\n").collect()
}

fn heading(action: &Action, repeats: usize) -> String {
    match (action.change, action.subresource) {
        (Change::Patch, None) => action.target.to_string(),
        (Change::Patch, Some(subresource)) => format!("{} ({subresource})", action.target),
        (change, _) if repeats > 1 => format!("{} ({} {repeats})", action.target, change.verb()),
        (change, _) => format!("{} ({})", action.target, change.verb()),
    }
}

fn style_of(line: &str) -> Style {
    match line.as_bytes().first() {
        Some(b'+') => AnsiColor::Green.on_default(),
        Some(b'-') => AnsiColor::Red.on_default(),
        _ => Style::new(),
    }
}

/// The parts of an object that a patch names, with their scalar neighbours for context.
fn around(object: &Value, patch: &Value) -> Value {
    fn prune(value: &Value, patch: &Value) -> Value {
        let (Value::Object(fields), Value::Object(patched)) = (value, patch) else { return value.clone() };
        let keep = |(name, field): (&String, &Value)| match patched.get(name) {
            Some(inner) => Some((name.clone(), prune(field, inner))),
            None => (!field.is_object() && !field.is_array()).then(|| (name.clone(), field.clone())),
        };
        Value::Object(fields.iter().filter_map(keep).collect())
    }
    let section =
        |name: &'static str| Some((name.to_owned(), prune(object.get(name).unwrap_or(&Value::Null), patch.get(name)?)));
    Value::Object(["spec", "status"].into_iter().filter_map(section).collect())
}

/// The changed lines, those near them, and the keys and list items that they stand under.
fn changed_lines(before: &str, after: &str) -> Vec<String> {
    // An emptied or new section should read as the same heading on both sides.
    let heading = |line: &'_ str| {
        ["spec", "status"]
            .into_iter()
            .find(|name| line.strip_prefix(name).is_some_and(|rest| rest == ": {}" || rest == ": null"))
    };
    let normal = |text: &str| {
        text.lines()
            .map(|line| heading(line).map_or(format!("{line}\n"), |name| format!("{name}:\n")))
            .collect::<String>()
    };
    let (before, after) = (normal(before), normal(after));
    let diff = TextDiff::from_lines(&before, &after);
    let lines: Vec<(ChangeTag, &str)> =
        diff.iter_all_changes().map(|change| (change.tag(), change.value().trim_end())).collect();
    let mut shown = vec![false; lines.len()];
    for index in (0..lines.len()).filter(|index| lines[*index].0 != ChangeTag::Equal) {
        shown[index.saturating_sub(CONTEXT_LINES)..lines.len().min(index + CONTEXT_LINES + 1)].fill(true);
    }
    let mut needed_depth = 0;
    for (index, (_, line)) in lines.iter().enumerate().rev() {
        if shown[index] || depth(line) < needed_depth {
            shown[index] = true;
            needed_depth = depth(line);
        }
    }
    let sign = |tag: ChangeTag| match tag {
        ChangeTag::Equal => ' ',
        ChangeTag::Delete => '-',
        ChangeTag::Insert => '+',
    };
    lines
        .iter()
        .zip(shown)
        .filter(|(_, shown)| *shown)
        .map(|((tag, line), _)| format!("{} {line}", sign(*tag)))
        .collect()
}

/// A list item sits between its key and its own fields.
fn depth(line: &str) -> usize {
    let content = line.trim_start();
    line.len() - content.len() + usize::from(content.starts_with("- "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_way_down_to_a_change() {
        let list = |last| {
            format!(
                "spec:\n  clusters:\n  - name: a\n    replicas: 1\n  - name: b\n    x: 1\n    y: 2\n    z: {last}\n"
            )
        };
        assert_eq!(
            changed_lines(&list(5), &list(2)),
            ["  spec:", "    clusters:", "    - name: b", "      x: 1", "      y: 2", "-     z: 5", "+     z: 2"]
        );
    }
}
