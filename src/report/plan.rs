//! A pass's report: the plan with its results, for people or as data.

use std::io;

use anstyle::Style;
use serde::Serialize;
use serde_json::json;
use tracing::warn;

use super::output::Out;
use super::{Format, conclusion, diff, log, table};
use crate::model::words::count;
use crate::model::{Handle, Time};
use crate::plan::approval::Unneeded;
use crate::plan::{
    API_VERSION, Action, ActionResult, Appendix, Conclusion, Decision, Mode, Outcome, TableShape, Verdict,
};

/// A decision that is only made without the what-if overlay.
#[derive(Serialize)]
pub struct Dropped {
    pub subject: Handle,
    pub was: Verdict,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    api_version: &'static str,
    kind: &'static str,
    pub pass: String,
    pub now: Time,
    /// Why the pass ended early. The decisions are those made until then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    /// With `end_marker`, it tells a plan that was cut off from one that a reviewer shortened.
    has_end_marker: bool,
    pub decisions: Vec<Decision>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub no_longer_needed: Vec<Unneeded>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub no_longer_decided: Vec<Dropped>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conclusion: Option<Conclusion>,
    /// As first planned, whatever became of the actions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub appendices: Vec<Box<dyn Appendix>>,
    end_marker: bool,
    #[serde(skip)]
    pub mode: Mode,
    #[serde(skip)]
    pub advice: Option<String>,
}

impl Report {
    pub fn new(pass: &str, now: Time, mode: Mode, decisions: Vec<Decision>) -> Self {
        let (no_longer_needed, no_longer_decided) = (Vec::new(), Vec::new());
        Self {
            api_version: API_VERSION,
            kind: "Plan",
            pass: pass.to_owned(),
            now,
            stopped: None,
            has_end_marker: true,
            decisions,
            no_longer_needed,
            no_longer_decided,
            conclusion: None,
            appendices: Vec::new(),
            end_marker: true,
            mode,
            advice: None,
        }
    }

    pub fn has_actions(&self) -> bool {
        self.decisions.iter().any(|decision| !decision.actions.is_empty())
    }

    /// What `--exit-code` reports: an action or, in the answer to a question, a subject that waits.
    pub fn calls_for_attention(&self) -> bool {
        let waits = || self.decisions.iter().any(|decision| decision.outcome() == Outcome::Wait);
        self.has_actions() || self.conclusion.is_some() && waits()
    }

    pub fn print(&self, out: &mut Out<'_>, shapes: &[TableShape], format: Format) -> io::Result<()> {
        match format {
            Format::Json => out.json(self),
            Format::Yaml => out.yaml(self),
            Format::Table | Format::Wide => {
                let hidden = self.print_changes(out, shapes, format == Format::Wide)?;
                if let Some(conclusion) = &self.conclusion {
                    conclusion::print_assumptions(out, conclusion)?;
                }
                out.plain(&self.last_line(hidden))
            }
        }
    }

    /// All but the summary. Returns whether some decisions were left out.
    pub fn print_changes(&self, out: &mut Out<'_>, shapes: &[TableShape], wide: bool) -> io::Result<bool> {
        let mut tables: Vec<Vec<&Decision>> = vec![Vec::new(); shapes.len()];
        let mut hidden = false;
        for decision in &self.decisions {
            let takes =
                |shape: &TableShape| shape.kinds.is_empty() || shape.kinds.contains(&decision.subject.kind.name);
            let matters =
                decision.outcome() != Outcome::Skip || !decision.actions.is_empty() || decision.what_if.is_some();
            match shapes.iter().position(takes) {
                Some(index) if wide || matters || shapes[index].lists_all => tables[index].push(decision),
                _ => hidden = true,
            }
        }
        for (shape, decisions) in shapes.iter().zip(tables).filter(|(_, decisions)| !decisions.is_empty()) {
            table::print_decisions(out, shape, &decisions, wide)?;
            out.plain("")?;
            if self.conclusion.is_some() && !wide {
                conclusion::print_waits(out, &decisions)?;
            }
            decisions.iter().try_for_each(|decision| print_details(out, decision, wide))?;
        }
        self.appendices.iter().try_for_each(|appendix| print_appendix(out, appendix.as_ref(), wide))?;
        diff::print(out, &self.decisions, wide)?;
        for Unneeded { subject, verb, target } in &self.no_longer_needed {
            let target = target.as_ref().map_or_else(|| format!("for {subject}"), ToString::to_string);
            out.plain(&format!("Approved, but no longer needed in that form: {verb} {target}"))?;
        }
        for Dropped { subject, was } in &self.no_longer_decided {
            out.plain(&format!("No longer decided: {subject} (was {} {})", was.outcome().name(), was.name()))?;
        }
        Ok(hidden)
    }

    pub fn summary(&self, hidden: bool) -> String {
        if self.stopped.is_some() && self.decisions.is_empty() {
            return "Stopped before anything was decided.".to_owned();
        }
        let with = |outcome: Outcome| self.decisions.iter().filter(move |decision| decision.outcome() == outcome);
        let ended = |name: &str| {
            with(Outcome::Act).filter(|d| table::result_of(d).map(ActionResult::name) == Some(name)).count()
        };
        // A subject may need nothing more because an earlier round changed it.
        let changed_earlier =
            with(Outcome::Skip).filter(|decision| decision.own_actions().any(Action::was_applied)).count();
        let mut parts = vec![match self.mode {
            Mode::DryRun | Mode::WhatIf => format!("{} to change", with(Outcome::Act).count()),
            Mode::ServerDryRun => format!("{} accepted", ended("Applied")),
            Mode::Apply => format!("{} changed", ended("Applied") + changed_earlier),
        }];
        let failed = self
            .decisions
            .iter()
            .filter(|decision| table::result_of(decision).is_some_and(ActionResult::is_failure))
            .count();
        let others = [
            (ended("Refused"), "refused"),
            (ended("Stale"), "stale"),
            (failed, "failed"),
            (ended("NotTried"), "not tried"),
        ];
        parts.extend(others.iter().filter(|(number, _)| *number > 0).map(|(number, word)| format!("{number} {word}")));
        parts.push(format!("{} waiting", with(Outcome::Wait).count()));
        let skipped = with(Outcome::Skip).count() - changed_earlier;
        parts.push(format!("{skipped} {} nothing", if skipped == 1 { "needs" } else { "need" }));
        format!("{}{}.", parts.join(", "), if hidden { " (-o wide lists them)" } else { "" })
    }

    fn last_line(&self, hidden: bool) -> String {
        match &self.conclusion {
            Some(conclusion) => conclusion.answer.clone(),
            None => self.summary(hidden) + &self.closing_words(),
        }
    }

    fn closing_words(&self) -> String {
        match self.mode {
            Mode::DryRun => " Dry run: nothing was written.".to_owned(),
            Mode::ServerDryRun => " Server dry run: nothing was written.".to_owned(),
            Mode::Apply => String::new(),
            Mode::WhatIf if self.stopped.is_some() => String::new(),
            Mode::WhatIf => {
                let differing = self.decisions.iter().filter(|decision| decision.what_if.is_some()).count()
                    + self.no_longer_decided.len();
                format!(" What if: {} would differ; nothing was written.", count(differing, "decision"))
            }
        }
    }

    /// Puts each write that was turned down on stderr, whatever the output format, and why the pass
    /// was stopped. Returns whether it failed.
    pub fn log_problems(&self) -> bool {
        let mut failed = false;
        for action in self.decisions.iter().flat_map(|decision| &decision.actions) {
            match &action.result {
                Some(ActionResult::Refused(why) | ActionResult::Denied(why)) => {
                    warn!("the server refused to {}: {why}", action.describe())
                }
                Some(result) if result.is_failure() => {
                    log::error(
                        format_args!("cannot {}: {}", action.describe(), result.error().unwrap_or_default()),
                        None,
                    );
                    failed = true;
                }
                _ => {}
            }
        }
        if let Some(reason) = &self.stopped {
            log::error(reason, Some("the report shows what was done; the next pass does the rest"));
        }
        failed || self.stopped.is_some()
    }

    /// On stderr, so that it reaches a person whatever the output format.
    pub fn log_advice(&self) {
        self.advice.iter().for_each(|advice| log::info(advice, json!({"pass": self.pass})));
    }

    /// For log collectors: a line for each subject that was written to, and one for the pass.
    pub fn log_as_json(&self) {
        for decision in self.decisions.iter().filter(|decision| !decision.actions.is_empty()) {
            let (outcome, reason) = (decision.outcome(), decision.verdict.name());
            let result = table::result_of(decision).map(ActionResult::name);
            let fields = json!({"pass": self.pass, "subject": decision.subject, "outcome": outcome, "reason": reason, "result": result});
            log::info(&decision.message, fields);
        }
        log::info(self.last_line(false), json!({"pass": self.pass}));
    }
}

fn print_details(out: &mut Out<'_>, decision: &Decision, wide: bool) -> io::Result<()> {
    let Some(facts) = &decision.facts else { return Ok(()) };
    let (lines, grid) = (if wide { facts.details() } else { Vec::new() }, facts.grid());
    if !lines.is_empty() || grid.is_some() {
        out.line(Style::new().bold(), &decision.subject.to_string())?;
        lines.iter().try_for_each(|line| out.plain(&format!("  {line}")))?;
        grid.iter().try_for_each(|grid| table::print_grid(out, grid))?;
        out.plain("")?;
    }
    Ok(())
}

fn print_appendix(out: &mut Out<'_>, appendix: &dyn Appendix, wide: bool) -> io::Result<()> {
    appendix.heading(wide).iter().try_for_each(|line| out.plain(line))?;
    let grid = appendix.grid(wide);
    if !grid.rows.is_empty() {
        table::print_grid(out, &grid)?;
    }
    out.plain("")
}
