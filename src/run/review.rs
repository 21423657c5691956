//! Where approval comes from: a saved plan, or a person at the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use crate::error::{hinted, usage};
use crate::model::yaml::Stream;
use crate::plan::TableShape;
use crate::plan::approval::{Approval, SavedPlan};
use crate::report::output::{self, Out};
use crate::report::{Format, Report};
use crate::source::input::{self, Input};

pub fn load(path: &Path, pass: &str) -> Result<Approval> {
    let failure = format!("cannot use {} as the approved plan", input::label(path));
    let read = || -> Result<Approval> {
        let mut input = Input::open_plan(path)?;
        let plan = if input.is_at_json()? {
            serde_json::from_reader(io::BufReader::new(input)).map_err(Into::into)
        } else {
            from_yaml(input)
        };
        Approval::from_saved(plan.context("it is damaged, cut off or no plan")?, pass)
    };
    read().map_err(|error| {
        hinted(format!("{failure}: {error:#}"), format!("save a plan with `{pass} --dry-run -o json`"))
    })
}

fn from_yaml(input: Input) -> Result<SavedPlan> {
    let (mut reader, mut decisions) = (input.into_yaml(), Vec::new());
    let mut take = |mut decision: Value, _: &Map<String, Value>| {
        // Most of a large plan, and approval does not read them.
        decision.as_object_mut().map(|fields| fields.remove("facts"));
        decisions.push(decision);
        Ok(())
    };
    let mut plan = reader.document(Some(Stream { field: "decisions", take: &mut take }))?.unwrap_or_default();
    if let Some(Value::Array(left_out)) = plan.get_mut("decisions") {
        left_out.extend(decisions);
    }
    ensure!(reader.document(None)?.is_none_or(|more| more.is_null()), "it holds several documents");
    Ok(serde_path_to_error::deserialize(plan)?)
}

pub fn require_terminal() -> Result<()> {
    if io::stdin().is_terminal() {
        return Ok(());
    }
    Err(usage("--confirm needs a terminal; in a script, save a plan with --dry-run -o json and pass it to --approved"))
}

/// Shows the plan and asks. Anything but yes is no.
pub async fn confirm(report: &Report, shapes: &[TableShape], format: Format) -> Result<bool> {
    // On stderr, with the question: stdout is for the result, and may be redirected.
    output::to_stderr(|out: &mut Out<'_>| {
        let hidden = report.print_changes(out, shapes, format == Format::Wide)?;
        report.advice.iter().try_for_each(|advice| out.plain(advice))?;
        write!(out.raw(), "{} Apply these changes? [y/N] ", report.summary(hidden))?;
        io::stderr().flush()
    })?;
    let answer = tokio::task::spawn_blocking(|| io::stdin().lines().next().transpose())
        .await?
        .context("cannot read the answer")?;
    Ok(answer.is_some_and(|answer| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())))
}
