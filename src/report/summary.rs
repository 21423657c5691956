//! A plan in a few lines: where it is from, its decisions by reason, the counts, and what goes to the log.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use anstyle::Style;
use serde_json::json;
use tracing::warn;

use super::output::Out;
use super::table::{self, Cell, plain};
use super::{Reading, Report, decisions, log};
use crate::model::Text;
use crate::model::words::{count, some_of};
use crate::plan::{Action, ActionResult, Decision, Mode, Outcome};

/// Of decisions that act or wait.
const FEWEST_FOR_AN_OVERVIEW: usize = 100;
const MOST_NAMESPACES_NAMED: usize = 5;

/// For a reader who did not type the command.
pub fn print_origin(out: &mut Out<'_>, report: &Report) -> io::Result<()> {
    out.line(Style::new().bold(), &format!("Plan of {}, judged at {}", report.pass, report.now))?;
    if let Some(provenance) = &report.provenance {
        out.plain(&format!("  Scope:   {}", provenance.scope))?;
        out.plain(&format!("  Flags:   {}", provenance.flags_in_words()))?;
        out.plain(&format!("  Version: {}", provenance.version))?;
        out.plain(&format!("  Cluster: {}", provenance.cluster.as_deref().unwrap_or("not recorded")))?;
        if provenance.what_if {
            out.plain("  What if: it rests on objects that were imagined, with --with or --without")?;
        }
    }
    report.stopped.iter().try_for_each(|why| out.plain(&format!("  Stopped: {why}")))?;
    out.plain("")
}

/// Opens a plan that is too long to take in: a row for each reason.
pub fn print_overview(out: &mut Out<'_>, report: &Report) -> io::Result<()> {
    let mut alike: BTreeMap<(Outcome, usize, &str), Vec<&Decision>> = BTreeMap::new();
    for decision in report.decisions.iter().filter(|decision| decision.outcome() != Outcome::Skip) {
        if let Some(table) = report.table_of(decision, false) {
            alike.entry((decision.outcome(), table, decision.verdict.name())).or_default().push(decision);
        }
    }
    if alike.values().map(Vec::len).sum::<usize>() < FEWEST_FOR_AN_OVERVIEW {
        return Ok(());
    }
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for ((outcome, table, reason), group) in alike {
        let word = decisions::word_for(&report.tables[table], group[0], outcome);
        rows.push(vec![word, plain(reason), plain(group.len().to_string()), plain(by_namespace(&group))]);
    }
    table::print(out, &table::columns(&["OUTCOME", "REASON", "COUNT", "NAMESPACES"]), || rows.iter().cloned())?;
    out.plain("")
}

/// The fullest first.
fn by_namespace(decisions: &[&Decision]) -> String {
    let mut numbers: BTreeMap<Text, usize> = BTreeMap::new();
    for namespace in decisions.iter().map(|decision| decision.subject.meta().namespace) {
        *numbers.entry(namespace).or_default() += 1;
    }
    let mut numbers = Vec::from_iter(numbers.into_iter().filter(|(namespace, _)| !namespace.is_empty()));
    numbers.sort_by_key(|(_, number)| Reverse(*number));
    let named = numbers.iter().map(|(namespace, number)| format!("{namespace} ({number})"));
    if numbers.is_empty() { String::new() } else { some_of(named, MOST_NAMESPACES_NAMED) }
}

/// `hidden` is whether the tables leave some decisions out.
pub fn counts(report: &Report, hidden: bool) -> String {
    if report.stopped.is_some() && report.decisions.is_empty() {
        return "Stopped before anything was decided.".to_owned();
    }
    let ended = |name: &str| {
        report.with(Outcome::Act).filter(|decision| decision.result().map(ActionResult::name) == Some(name)).count()
    };
    // A subject may need nothing more because an earlier round changed it.
    let changed_earlier =
        report.with(Outcome::Skip).filter(|decision| decision.own_actions().any(Action::was_applied)).count();
    let mut parts = vec![match report.mode {
        Mode::DryRun | Mode::WhatIf => format!("{} to change", report.to_change().count()),
        Mode::ServerDryRun => format!("{} accepted", ended("Applied")),
        Mode::Apply => format!("{} changed", ended("Applied") + changed_earlier),
    }];
    let failed = report.decisions.iter().filter(|decision| decision.result().is_some_and(ActionResult::is_failure));
    let skipped = report.with(Outcome::Skip).count() - changed_earlier;
    let others = [
        (ended("Refused"), "refused"),
        (ended("Stale"), "stale"),
        (failed.count(), "failed"),
        (ended("NotTried"), "not tried"),
        (report.with(Outcome::Wait).count(), "waiting"),
        (skipped, if skipped == 1 { "needs nothing" } else { "need nothing" }),
    ];
    parts.extend(others.iter().filter(|(number, _)| *number > 0).map(|(number, words)| format!("{number} {words}")));
    format!("{}{}.", parts.join(", "), if hidden { " (-o wide lists them)" } else { "" })
}

/// A text that `is_for_posting` has no server's address.
pub fn last_line(report: &Report, hidden: bool, is_for_posting: bool) -> String {
    match &report.conclusion {
        Some(conclusion) => conclusion.answer.clone(),
        None => counts(report, hidden) + &closing_words(report, is_for_posting),
    }
}

fn closing_words(report: &Report, is_for_posting: bool) -> String {
    let server =
        report.destination.as_ref().map(|it| if is_for_posting { it.without_address() } else { it.to_string() });
    let ran_in = server.map(|server| format!(" Ran against {server}."));
    match (&report.reading, report.mode) {
        (Reading::Saved { bookkeeping: 0 }, _) => String::new(),
        (Reading::Saved { bookkeeping }, _) => {
            format!(
                " Bookkeeping ({}) needs no approval, and is neither counted nor in the diff.",
                count(bookkeeping, "write")
            )
        }
        (_, Mode::DryRun) => " Dry run: nothing was written.".to_owned(),
        (_, Mode::ServerDryRun) => ran_in.unwrap_or_default() + " Server dry run: nothing was written.",
        (_, Mode::Apply) => ran_in.unwrap_or_default(),
        (_, Mode::WhatIf) if report.stopped.is_some() => String::new(),
        (_, Mode::WhatIf) => {
            let differing = report.decisions.iter().filter(|decision| decision.what_if.is_some()).count()
                + report.no_longer_decided.len();
            format!(" What if: {} would differ; nothing was written.", count(differing, "decision"))
        }
    }
}

/// Puts each write that was turned down on stderr, whatever the output format, and why the pass
/// was stopped. Returns whether it failed.
pub fn log_problems(report: &Report) -> bool {
    let mut failed = false;
    for action in report.decisions.iter().flat_map(|decision| &decision.actions) {
        match &action.result {
            Some(ActionResult::Refused(why) | ActionResult::Denied(why)) => {
                warn!("the server refused to {}: {why}", action.describe())
            }
            Some(result) if result.is_failure() => {
                log::error(format_args!("cannot {}: {}", action.describe(), result.error().unwrap_or_default()), None);
                failed = true;
            }
            _ => {}
        }
    }
    if let Some(reason) = &report.stopped {
        log::error(reason, Some("the report shows what was done; the next pass does the rest"));
    }
    failed || report.stopped.is_some()
}

/// On stderr, so that it reaches a person whatever the output format.
pub fn log_advice(report: &Report) {
    report.advice.iter().for_each(|advice| log::info(advice, json!({"pass": report.pass})));
}

/// For log collectors: a line for each subject that was written to, and one for the pass.
pub fn log_as_json(report: &Report) {
    for decision in report.decisions.iter().filter(|decision| !decision.actions.is_empty()) {
        let (outcome, reason) = (decision.outcome(), decision.verdict.name());
        let result = decision.result().map(ActionResult::name);
        let fields = json!({"pass": report.pass, "subject": decision.subject, "outcome": outcome, "reason": reason, "result": result});
        log::info(&decision.message, fields);
    }
    log::info(last_line(report, false, false), json!({"pass": report.pass}));
}
