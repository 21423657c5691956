//! A pass's report, in each format.

use std::collections::HashMap;
use std::io;

use anstyle::Style;

use super::diff::{self, Context};
use super::document::Document;
use super::output::Out;
use super::{Dropped, Format, Reading, Report, conclusion, decisions, summary, table};
use crate::model::{Handle, Key};
use crate::plan::approval::Unneeded;
use crate::plan::{Action, Appendix, Decision, Held, Mode, Outcome, Reference, Verdict};

pub fn print(out: &mut Out<'_>, report: &Report) -> io::Result<()> {
    match out.form.format {
        Format::Json => out.json(&Document::of(report)),
        Format::Yaml => out.yaml(&Document::of(report)),
        Format::Name => print_names(out, named_by(report).into_iter().map(|decision| &decision.subject)),
        Format::Diff => print_diff(out, report),
        Format::Table | Format::Wide | Format::Markdown => {
            let is_markdown = out.form.format == Format::Markdown;
            if is_markdown || matches!(report.reading, Reading::Saved { .. }) {
                summary::print_origin(out, report)?;
            }
            match &report.reading {
                Reading::Confirmed(agreed) if !is_markdown => {
                    print_tables(out, report, |decision| is_news(decision, agreed))?;
                    print_leftovers(out, report)?;
                    out.plain(&summary::last_line(report, false, false))
                }
                _ => {
                    let hidden = print_changes(out, report)?;
                    report.conclusion.iter().try_for_each(|it| conclusion::print_assumptions(out, it))?;
                    report.looked_at.iter().try_for_each(|line| out.plain(line))?;
                    out.plain(&summary::last_line(report, hidden && !is_markdown, is_markdown))
                }
            }
        }
    }
}

/// All but the summary. Returns whether some decisions were left out.
pub fn print_changes(out: &mut Out<'_>, report: &Report) -> io::Result<bool> {
    if !out.form.has_only_rows() {
        summary::print_overview(out, report)?;
    }
    let listed = print_tables(out, report, |_| true)?;
    if !out.form.has_only_rows() {
        report.appendices.iter().try_for_each(|appendix| print_appendix(out, appendix.as_ref()))?;
        print_diff(out, report)?;
        print_leftovers(out, report)?;
    }
    Ok(listed < report.decisions.len())
}

/// Returns how many decisions they list.
fn print_tables(out: &mut Out<'_>, report: &Report, is_wanted: impl Fn(&Decision) -> bool) -> io::Result<usize> {
    let mut tables: Vec<Vec<&Decision>> = vec![Vec::new(); report.tables.len()];
    for decision in report.decisions.iter().filter(|decision| is_wanted(decision)) {
        if let Some(position) = report.table_of(decision, out.is_wide()) {
            tables[position].push(decision);
        }
    }
    for (shape, listed) in report.tables.iter().zip(&tables).filter(|(_, listed)| !listed.is_empty()) {
        decisions::print(out, shape, listed)?;
        out.plain("")?;
        if report.conclusion.is_some() && !out.is_wide() {
            conclusion::print_waits(out, listed)?;
        }
        if !out.form.has_only_rows() {
            listed.iter().try_for_each(|decision| print_details(out, decision))?;
        }
    }
    Ok(tables.iter().map(Vec::len).sum())
}

/// Whether it went otherwise than the plan that was agreed to says.
fn is_news(decision: &Decision, agreed: &HashMap<Key, Verdict>) -> bool {
    let was = agreed.get(&decision.subject.key());
    // What a limit kept out of the plan is thereby not approved either.
    let is_still_held = was == Some(&Held::ChangeLimit.into()) && decision.reason() == Some(Held::NotApproved);
    was != Some(&decision.verdict) && !is_still_held || !decision.actions.iter().all(Action::was_applied)
}

fn print_diff(out: &mut Out<'_>, report: &Report) -> io::Result<()> {
    // Approval goes by all the values that a patch writes, whatever they replace by then.
    let context = if matches!(report.reading, Reading::Saved { .. }) { Context::Whole } else { Context::Near };
    diff::print(out, &report.decisions, context)
}

/// What another plan has, and this one lacks.
fn print_leftovers(out: &mut Out<'_>, report: &Report) -> io::Result<()> {
    let is_held = |it: &&Decision| !report.no_longer_needed.is_empty() && it.reason() != Some(Held::NotApproved);
    let held = report.with(Outcome::Wait).filter(is_held);
    let held: HashMap<Reference, Verdict> = held.map(|it| ((&it.subject).into(), it.verdict)).collect();
    for Unneeded { subject, verb, target } in &report.no_longer_needed {
        let target = target.as_ref().map_or_else(|| format!("for {subject}"), ToString::to_string);
        out.plain(&match held.get(subject) {
            Some(verdict) => format!("Approved, but now waits with {}: {verb} {target}", verdict.name()),
            None => format!("Approved, but no longer needed in that form: {verb} {target}"),
        })?;
    }
    for Dropped { subject, was } in &report.no_longer_decided {
        out.plain(&format!("No longer decided: {subject} (was {} {})", was.outcome().name(), was.name()))?;
    }
    Ok(())
}

/// What is changed or, in the answer to a question, all subjects. One that waits must never reach `kubectl delete`.
fn named_by(report: &Report) -> Vec<&Decision> {
    let was_changed = |decision: &&Decision| {
        let counts = |action: &Action| decision.outcome() == Outcome::Act || !action.bookkeeping;
        decision.own_actions().any(|action| action.was_applied() && counts(action))
    };
    match report.mode {
        _ if report.conclusion.is_some() => report.decisions.iter().collect(),
        Mode::DryRun | Mode::WhatIf => report.to_change().collect(),
        Mode::Apply | Mode::ServerDryRun => report.decisions.iter().filter(was_changed).collect(),
    }
}

/// As kubectl spells them: `pod/web-1`, `shoot.core.gardener.cloud/web`.
pub fn print_names<'a>(out: &mut Out<'_>, objects: impl Iterator<Item = &'a Handle>) -> io::Result<()> {
    for object in objects {
        let (kind, dot) = (object.kind, if object.kind.group.is_empty() { "" } else { "." });
        out.unwrapped(
            Style::new(),
            &format!("{}{dot}{}/{}", kind.name.to_lowercase(), kind.group, object.meta().name),
        )?;
    }
    Ok(())
}

fn print_details(out: &mut Out<'_>, decision: &Decision) -> io::Result<()> {
    let Some(facts) = &decision.facts else { return Ok(()) };
    let (lines, grid) = (if out.is_wide() { facts.details() } else { Vec::new() }, facts.grid());
    if !lines.is_empty() || grid.is_some() {
        out.line(Style::new().bold(), &decision.subject.to_string())?;
        lines.iter().try_for_each(|line| out.plain(&format!("  {line}")))?;
        grid.iter().try_for_each(|grid| table::print_grid(out, grid))?;
        out.plain("")?;
    }
    Ok(())
}

fn print_appendix(out: &mut Out<'_>, appendix: &dyn Appendix) -> io::Result<()> {
    appendix.heading(out.is_wide()).iter().try_for_each(|line| out.plain(line))?;
    let grid = appendix.grid(out.is_wide());
    if !grid.rows.is_empty() {
        table::print_grid(out, &grid)?;
    }
    out.plain("")
}
