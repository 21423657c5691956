//! What each write changes, as YAML with a little context.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::rc::Rc;

use anstyle::{AnsiColor, Style};
use serde_json::{Map, Value};
use similar::{ChangeTag, TextDiff};

use super::escape::yaml;
use super::output::Out;
use super::{Format, layout, markdown};
use crate::model::words::{count, some_of};
use crate::model::{Key, Text};
use crate::plan::{Action, Change, Decision, Role};

/// How much stands around a changed line.
#[derive(Clone, Copy)]
pub enum Context {
    Near,
    /// All that the patch names.
    Whole,
}

const NEAR_LINES: usize = 2;

/// Enough for the few different changes that a large plan repeats.
const MOST_REMEMBERED: usize = 256;

/// A patch as it is printed, and the object afterwards.
struct Rendered {
    text: String,
    after: Value,
}

struct Differ {
    context: Context,
    /// A prerequisite's target is written again later, and that diff must start from its result.
    written: HashMap<Key, Rc<Rendered>>,
    /// By the values written and the object before, without its metadata.
    remembered: HashMap<(Text, Value), Rc<Rendered>>,
}

/// Shows the planned writes or, after a run, those that were applied.
pub fn print(out: &mut Out<'_>, decisions: &[Decision], context: Context) -> io::Result<()> {
    if out.form.format != Format::Markdown {
        return print_writes(out, decisions, context);
    }
    let mut text = Vec::new();
    print_writes(&mut Out::unadorned(&mut text), decisions, context)?;
    if text.is_empty() { Ok(()) } else { markdown::fenced(out.raw(), "diff", &String::from_utf8_lossy(&text)) }
}

/// What the diff shows of a subject before those of its patches that need approval. `None` without any.
pub fn replaced_by(decision: &Decision) -> Option<Map<String, Value>> {
    let needs_approval = |action: &&Action| action.change == Change::Patch && !action.bookkeeping;
    let mut patches = decision.actions.iter().filter(needs_approval).peekable();
    let object = serde_json::to_value(patches.peek()?.target.object.as_ref()).ok()?;
    Some(patches.flat_map(|action| around(&object, &action.body())).collect())
}

fn print_writes(out: &mut Out<'_>, decisions: &[Decision], context: Context) -> io::Result<()> {
    let mut differ = Differ { context, written: HashMap::new(), remembered: HashMap::new() };
    let (mut folded, wide) = (Vec::<&Action>::new(), out.is_wide());
    for decision in decisions {
        let written = decision.actions.iter().filter(|action| action.result.is_none() || action.was_applied());
        let (on_locks, shown): (Vec<&Action>, Vec<&Action>) =
            written.partition(|action| action.target.kind.is_lock && !wide);
        folded.extend(on_locks);
        let mut reason = Some(&decision.message);
        for repeats in shown.chunk_by(is_repeated) {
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

fn is_repeated(a: &&Action, b: &&Action) -> bool {
    a.change == Change::Create && a.corresponds_to(b) && a.values() == b.values()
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
                let (old, new_text) = (yaml(&around(before, &patch))?, yaml(&around(&after, &patch))?);
                let text = painted(out, changed_lines(&old, &new_text, self.context));
                new.insert(Rc::new(Rendered { text, after })).clone()
            }
        };
        if action.role == Role::Prerequisite {
            self.written.insert(action.target.key(), rendered.clone());
        }
        Ok(rendered)
    }
}

/// In a terminal, the rest of a long line keeps its sign and stands under its value.
fn painted(out: &Out<'_>, lines: impl IntoIterator<Item = String>) -> String {
    let mut text = String::new();
    for line in lines {
        let pieces = match out.width {
            Some(width) => {
                let (sign, content) = line.split_at(1);
                layout::wrap(&line, width, &format!("{sign}{:1$}", "", depth(content) + 2))
            }
            None => vec![line.clone()],
        };
        text.extend(pieces.iter().map(|piece| out.paint(style_of(&line), piece) + "\n"));
    }
    text
}

fn heading(action: &Action, repeats: usize) -> String {
    match (action.change, action.subresource) {
        (Change::Patch, None) => action.target.to_string(),
        (Change::Patch, Some(subresource)) => format!("{} ({subresource})", action.target),
        (change, _) if repeats > 1 => format!("{} ({} {repeats})", action.target, change.verb()),
        (change, _) => {
            let grace = action.grace_period_seconds.map(|seconds| format!(", with {seconds} s to stop"));
            format!("{} ({}{})", action.target, change.verb(), grace.unwrap_or_default())
        }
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
fn around(object: &Value, patch: &Value) -> Map<String, Value> {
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
    ["spec", "status"].into_iter().filter_map(section).collect()
}

/// The changed lines, those near them, and the keys and list items that they stand under.
fn changed_lines(before: &str, after: &str, context: Context) -> Vec<String> {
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
    let mut shown = vec![matches!(context, Context::Whole); lines.len()];
    for index in (0..lines.len()).filter(|index| lines[*index].0 != ChangeTag::Equal) {
        shown[index.saturating_sub(NEAR_LINES)..lines.len().min(index + NEAR_LINES + 1)].fill(true);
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
            changed_lines(&list(5), &list(2), Context::Near),
            ["  spec:", "    clusters:", "    - name: b", "      x: 1", "      y: 2", "-     z: 5", "+     z: 2"]
        );
    }
}
