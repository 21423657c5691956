//! Review: showing a saved plan, and approval from such a plan or from a person at the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tracing::warn;

use super::Flags;
use crate::error::{hinted, usage};
use crate::plan::approval::Approval;
use crate::plan::revival::Revival;
use crate::plan::saved::{SavedDecision, SavedPlan};
use crate::plan::{Mode, Provenance, TableShape};
use crate::report::output::{self, Out};
use crate::report::{Form, Format, Reading, Report, plan, summary};
use crate::source::{input, plans};

pub fn load(path: &Path, pass: &str) -> Result<(Approval, Option<Provenance>)> {
    let load = || -> Result<(Approval, Option<Provenance>)> {
        let (plan, decisions) = plans::for_approval(path)?;
        ensure!(plan.pass == pass, "it is a plan of {:?}, not of {pass}", plan.pass);
        Ok((Approval::from_saved(decisions), plan.provenance))
    };
    load().map_err(|error| {
        let failure = format!("cannot use {} as the approved plan: {error:#}", input::label(path));
        hinted(failure, format!("save a plan with `{pass} --dry-run -o json`"))
    })
}

/// Refuses a plan for another cluster. With other flags or another scope, a run still does no more than was approved.
pub fn compare(own: &Provenance, approved: &Provenance, flags: &Flags) -> Result<()> {
    if approved.cluster.is_some() && own.cluster.is_none() && flags.files.is_empty() && !flags.ignore_cluster {
        warn!("this connection names no certificate authority, so it may not be to the approved plan's cluster");
    }
    if let Some((own, other)) = own.other_cluster(approved) {
        let problem = format!(
            "the approved plan was made for another cluster: its authority is {other}, and this one's is {own}"
        );
        if !flags.ignore_cluster {
            let hint = "check --context; if it is the same cluster with other certificates, add --ignore-cluster";
            return Err(hinted(problem, hint));
        }
        warn!("{problem}");
    }
    own.differences(approved).iter().for_each(|difference| warn!("{difference}"));
    Ok(())
}

/// Prints what the plan would approve. `tables_of` knows each pass's tables.
pub fn show(path: &Path, form: Form, tables_of: impl Fn(&str) -> Option<&'static [TableShape]>) -> Result<()> {
    let open = || -> Result<Report> {
        let (plan, saved) = plans::with_views(path)?;
        let tables = tables_of(&plan.pass).with_context(|| format!("no pass here is called {:?}", plan.pass))?;
        let now = serde_json::from_value(plan.now).context("now")?;
        let reading = Reading::Saved { bookkeeping: saved.iter().map(SavedDecision::bookkeeping).sum() };
        let is_an_answer = plan.conclusion.is_some() && !saved.iter().any(SavedDecision::has_actions);
        let mut revival = Revival::new(tables, plan.views.unwrap_or_default());
        let decisions = saved.into_iter().map(|it| revival.decision(it, is_an_answer)).collect::<Result<_>>()?;
        let SavedPlan { pass, provenance, stopped, conclusion, .. } = plan;
        let conclusion = conclusion.filter(|_| is_an_answer);
        Ok(Report {
            tables,
            provenance,
            stopped,
            conclusion,
            reading,
            ..Report::new(&pass, now, Mode::DryRun, decisions)
        })
    };
    let report = open().map_err(|error| {
        hinted(format!("cannot show {}: {error:#}", input::label(path)), "save a plan with `PASS --dry-run -o json`")
    })?;
    output::to_stdout_in(form, |out| plan::print(out, &report))
}

pub fn require_terminal() -> Result<()> {
    if io::stdin().is_terminal() {
        return Ok(());
    }
    Err(usage("--confirm needs a terminal; in a script, save a plan with --dry-run -o json and pass it to --approved"))
}

/// Shows the plan and asks. Anything but yes is no.
pub async fn confirm(report: &Report, form: Form) -> Result<bool> {
    let format = if form.format == Format::Wide { Format::Wide } else { Format::Table };
    // On stderr, with the question: stdout is for the result, and may be redirected.
    output::to_stderr_in(Form { format, no_headers: false }, |out: &mut Out<'_>| {
        let hidden = plan::print_changes(out, report)?;
        report.advice.iter().try_for_each(|advice| out.plain(advice))?;
        out.plain(&summary::counts(report, hidden))?;
        report.destination.iter().try_for_each(|destination| out.plain(&format!("This writes to {destination}.")))?;
        write!(out.raw(), "Apply these changes? [y/N] ")?;
        io::stderr().flush()
    })?;
    let answer = tokio::task::spawn_blocking(|| io::stdin().lines().next().transpose())
        .await?
        .context("cannot read the answer")?;
    Ok(answer.is_some_and(|answer| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())))
}
