//! Runs one pass. A dry run is this same path, stopped before the writes.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;
use tracing::{debug, warn};

use super::{Exit, Export, Flags, Session, planning, review, values};
use crate::apply::lease::{self, Attempt};
use crate::apply::rounds::{MOST_ROUNDS, NextRound, Rounds};
use crate::apply::{Executor, Stop};
use crate::client::Api;
use crate::error::hinted;
use crate::model::words::some_of;
use crate::plan::approval::Approval;
use crate::plan::{Limits, Mode, Pass, Planner, Scope};
use crate::report::{Report, log, output};
use crate::source::MemberSources;

const PAUSE_BETWEEN_ROUNDS: Duration = Duration::from_millis(25);

struct Run<'a> {
    pass: &'a dyn Pass,
    flags: &'a Flags,
    stop: Stop,
}

struct Finished {
    report: Report,
    /// Something could not be read, or the pass was stopped.
    incomplete: bool,
}

pub async fn run(pass: &dyn Pass, flags: &Flags, members: &MemberSources) -> Result<Exit> {
    flags.check()?;
    if flags.confirm {
        review::require_terminal()?;
    }
    let export = Export::begin(pass.name(), flags);
    let run = Run { pass, flags, stop: Stop::on_signals()? };
    let Finished { report, incomplete } = match run.go(members).await {
        Ok(Some(finished)) => finished,
        Ok(None) => return Ok(Exit::Finished),
        Err(error) => {
            export.finish(None, false, "").await.unwrap_or_else(|also| warn!("{also:#}"));
            return Err(error);
        }
    };
    let printed = output::to_stdout(|out| report.print(out, pass.outline().tables, flags.output));
    let failed = report.log_problems() || incomplete;
    if log::is_json() {
        report.log_as_json();
    }
    export.finish(Some(&report), !failed, "").await?;
    printed?;
    Ok(match (failed, flags.exit_code && report.has_actions()) {
        (true, _) => Exit::Failed,
        (false, true) => Exit::HasActions,
        (false, false) => Exit::Finished,
    })
}

impl Run<'_> {
    /// `None` when there is nothing to report: another holder has the lease, or the user said no.
    async fn go(&self, members: &MemberSources) -> Result<Option<Finished>> {
        let (pass, flags, stop) = (self.pass, self.flags, &self.stop);
        let mut deadline = stop.after(values::limit(flags.timeout));
        let mut limits = Limits { max_changes: flags.max_changes, approval: None };
        if let Some(path) = &flags.approved {
            limits.approval = Some(stop.race(review::load(path, pass.name())).await??);
        }
        let session = stop.race(Session::open(flags, pass.name(), pass.access(), members)).await??;
        if flags.mode() == Mode::Apply && flags.now.is_some() {
            warn!("--now is set, so this real run judges at a time other than the clock's");
        }
        if flags.confirm {
            let shown = self.plan(&session, &limits, Mode::DryRun).await?;
            if !shown.report.has_actions() {
                return Ok(Some(shown));
            }
            // A person's time to read does not count against the deadline.
            drop(deadline);
            if !stop.race(review::confirm(&shown.report, pass.outline().tables, flags.output)).await?? {
                log::info("Nothing was written.", json!({}));
                return Ok(None);
            }
            deadline = stop.after(values::limit(flags.timeout));
            limits.approval = Some(Approval::from_decisions(&shown.report.decisions));
        }
        let finished = match session.source.api() {
            Some(api) if matches!(flags.mode(), Mode::Apply | Mode::ServerDryRun) => {
                self.under_lease(&session, api, &limits).await?
            }
            _ => Some(self.plan(&session, &limits, flags.mode()).await?),
        };
        drop(deadline);
        Ok(finished.map(|mut finished| {
            let left =
                limits.approval.map(|approval| approval.unneeded(&finished.report.decisions)).unwrap_or_default();
            let (unneeded, elsewhere): (Vec<_>, Vec<_>) =
                left.into_iter().partition(|change| session.scope.has_namespace(change.subject.namespace));
            if !elsewhere.is_empty() {
                let subjects = some_of(elsewhere.iter().map(|change| &change.subject), 5);
                warn!(
                    "approved changes outside this run's namespace were not looked at (-A includes them): {subjects}"
                );
            }
            finished.report.no_longer_needed = unneeded;
            finished
        }))
    }

    async fn plan(&self, session: &Session<'_>, limits: &Limits, mode: Mode) -> Result<Finished> {
        let now = session.now();
        let planned = self.stop.race(planning::plan(session, self.pass, now, limits)).await??;
        let incomplete = !planned.decided.log(session);
        session.warn_of_idle_edits();
        let mut report = Report::new(self.pass.name(), now, mode, planned.decided.decisions);
        report.no_longer_decided = planned.dropped;
        Ok(Finished { report, incomplete })
    }

    async fn under_lease(&self, session: &Session<'_>, api: &Api, limits: &Limits) -> Result<Option<Finished>> {
        let Some(lease) = self.flags.lease.as_ref().filter(|_| self.flags.mode() == Mode::Apply) else {
            return self.apply(session, api, limits).await.map(Some);
        };
        let tolerance = self.pass.outline().clock_tolerance;
        match self.stop.race(lease::acquire(api, lease, &self.stop, tolerance, || self.check_clock(api))).await?? {
            Attempt::HeldBy(holder) => {
                log::info(
                    format_args!("{lease} is held by {holder}, so this pass does nothing"),
                    json!({"holder": holder}),
                );
                Ok(None)
            }
            Attempt::Won(held) => {
                let finished = self.apply(session, api, limits).await;
                held.release().await;
                finished.map(Some)
            }
        }
    }

    async fn apply(&self, session: &Session<'_>, api: &Api, limits: &Limits) -> Result<Finished> {
        let Finished { mut report, mut incomplete } = self.plan(session, limits, self.flags.mode()).await?;
        self.check_clock(api)?;
        let (now, started) = (report.now, Instant::now());
        let executor = Executor::new(
            self.pass,
            session.declaration(self.pass),
            api,
            &self.stop,
            report.mode == Mode::ServerDryRun,
            self.flags.concurrency.into(),
            now,
        );
        let mut rounds = Rounds::new(report.decisions, report.mode == Mode::ServerDryRun);
        for round in 1.. {
            let conflicted = executor.run_round(&mut rounds.current, round == MOST_ROUNDS).await;
            if round == MOST_ROUNDS || self.stop.reason().is_some() {
                break;
            }
            let Some(NextRound { focus, earlier }) = rounds.next(conflicted) else { break };
            debug!("planning again, for round {}", round + 1);
            let scope = Scope { focus: focus.clone(), ..session.scope.clone() };
            let again = self.stop.race(async {
                // At random, so that two passes that met once do not meet again.
                tokio::time::sleep(PAUSE_BETWEEN_ROUNDS * (1 + getrandom::u32().unwrap_or(0) % (1 << round))).await;
                let snapshot = session.read(self.pass, &scope).await?;
                planning::decide(self.pass, &snapshot, Planner::new(now, &scope, limits.clone(), &earlier))
            });
            match again.await.flatten() {
                Ok(fresh) => {
                    incomplete |= !fresh.log(session);
                    rounds.replace(focus.as_ref(), fresh.decisions);
                }
                Err(error) => {
                    if self.stop.reason().is_none() {
                        log::error(format_args!("cannot plan again after a write that was not made: {error:#}"), None);
                    }
                    incomplete = true;
                    break;
                }
            }
        }
        report.decisions = rounds.finish();
        executor.conclude(&report.decisions).await;
        debug!("wrote for {} ms", started.elapsed().as_millis());
        if let Some(reason) = self.stop.reason() {
            log::error(reason, Some("the report shows what was done; the next pass does the rest"));
            incomplete = true;
        }
        Ok(Finished { report, incomplete })
    }

    /// Rules compare the clock with times that the cluster wrote.
    fn check_clock(&self, api: &Api) -> Result<()> {
        let (skew, tolerance) = (api.clock_skew(), self.pass.outline().clock_tolerance);
        let writes = self.pass.access().iter().any(|access| access.is_write());
        if writes && self.flags.mode() == Mode::Apply && self.flags.now.is_none() && skew > tolerance {
            let message = format!(
                "this machine's clock is {} s from the server's, more than the {} s allowed; nothing was written",
                skew.as_secs(),
                tolerance.as_secs()
            );
            return Err(hinted(message, "set the clock, or state the time with --now"));
        }
        Ok(())
    }
}
