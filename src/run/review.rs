//! Where approval comes from: a saved plan, or a person at the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::error::{hinted, usage};
use crate::plan::TableShape;
use crate::plan::approval::{Approval, SavedPlan};
use crate::report::output::{self, Out};
use crate::report::{Format, Report};
use crate::source::input::{self, Input};
use crate::source::yaml;

pub fn load(path: &Path, pass: &str) -> Result<Approval> {
    let failure = format!("cannot use {} as the approved plan", input::label(path));
    let read = || -> Result<Approval> {
        let input = Input::open_whole(path)?;
        let plan: Result<SavedPlan> = if input.is_json {
            serde_json::from_reader(input.text).map_err(Into::into)
        } else {
            serde_saphyr::from_reader_with_options(input.text, yaml::options()).map_err(yaml::error)
        };
        Approval::from_saved(plan.context("it is damaged, cut off or no plan")?, pass)
    };
    read().map_err(|error| {
        hinted(format!("{failure}: {error:#}"), format!("save a plan with `{pass} --dry-run -o json`"))
    })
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
