//! Runs one pass. A dry run is this same path, stopped before the writes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;
use tokio_util::sync::DropGuard;
use tracing::{debug, warn};

use super::planning::Decided;
use super::{Exit, Export, Flags, Session, omissions, planning, review, values};
use crate::apply::lease::{self, Contest};
use crate::apply::rounds::{MOST_ROUNDS, NextRound, Rounds};
use crate::apply::{Executor, Stop, Stopped};
use crate::client::{Api, clock};
use crate::error::hinted;
use crate::model::Time;
use crate::model::words::some_of;
use crate::plan::approval::Approval;
use crate::plan::{Limits, Mode, Outcome, Pass, Planner, Provenance, Scope};
use crate::report::{Reading, Report, log, output, plan, summary};
use crate::source::MemberSources;

const PAUSE_BETWEEN_ROUNDS: Duration = Duration::from_millis(25);

/// What the threads that read and decide share.
#[derive(Clone)]
struct Run {
    pass: Arc<dyn Pass>,
    session: Arc<Session>,
    limits: Limits,
    provenance: Provenance,
    stop: Stop,
}

struct Finished {
    report: Report,
    /// Something could not be read or judged.
    incomplete: bool,
}

/// Making the pass may read a file, so that too is done under the deadline. Its plan records the `rule_flags`.
pub async fn run(
    name: &'static str,
    make: impl FnOnce() -> Result<Box<dyn Pass>> + Send + 'static,
    flags: &Flags,
    rule_flags: Vec<String>,
    members: MemberSources,
) -> Result<Exit> {
    flags.check()?;
    if flags.confirm {
        review::require_terminal()?;
    }
    let (export, stop) = (Export::begin(name, flags), Stop::on_signals()?);
    let deadline = stop.after(values::limit(flags.timeout));
    let pass = match stop.race_on_thread(async || make()).await {
        Ok(made) => Ok(Arc::<dyn Pass>::from(made?)),
        Err(stopped) => Err(stopped),
    };
    let made = pass.as_ref().ok().cloned();
    let finished = async { Run::open(pass?, flags.clone(), rule_flags, members, stop).await?.go(deadline).await }.await;
    let Finished { report, incomplete } = match finished.or_else(|error| stopped_early(name, flags, error).map(Some)) {
        Ok(Some(finished)) => finished,
        Ok(None) => return Ok(Exit::Finished),
        Err(error) => return export.finish(None, Err(error), &[]).await,
    };
    let printed = output::to_stdout_in(flags.output.form(), |out| plan::print(out, &report));
    if !flags.confirm {
        summary::log_advice(&report);
    }
    let exit = if summary::log_problems(&report) || incomplete {
        Exit::Failed
    } else if flags.exit_code && report.calls_for_attention() {
        Exit::CallsForAttention
    } else {
        Exit::Finished
    };
    if log::is_json() {
        summary::log_as_json(&report);
    }
    let own = made.filter(|_| export.is_wanted()).map(|pass| pass.gauges(&report.decisions, report.now));
    export.finish(Some(&report), printed.map(|()| exit), &own.unwrap_or_default()).await
}

/// The report of a pass that was stopped before it had a plan. Any other error is passed on.
fn stopped_early(name: &str, flags: &Flags, error: anyhow::Error) -> Result<Finished> {
    let Stopped(reason) = error.downcast()?;
    let mut report = Report::new(name, flags.now.unwrap_or_else(clock), flags.mode(), Vec::new());
    report.stopped = Some(reason);
    Ok(Finished { report, incomplete: false })
}

impl Run {
    async fn open(
        pass: Arc<dyn Pass>,
        flags: Flags,
        rule_flags: Vec<String>,
        members: MemberSources,
        stop: Stop,
    ) -> Result<Self> {
        let waiting = stop.clone();
        let open = async move || {
            let (approval, approved) =
                flags.approved.as_ref().map(|path| review::load(path, pass.name())).transpose()?.unzip();
            let limits = Limits { max_changes: flags.max_changes, approval };
            let session = Session::open(flags, pass.name(), pass.access(), &members).await?;
            let provenance = session.provenance(&pass.outline(), rule_flags);
            if let Some(approved) = approved.flatten() {
                review::compare(&provenance, &approved, &session.flags)?;
            }
            Ok(Self { pass, session: session.into(), limits, provenance, stop })
        };
        waiting.race_on_thread(open).await?
    }

    /// `None` when there is nothing to report: another holder has the lease, or the user said no.
    async fn go(mut self, mut deadline: DropGuard) -> Result<Option<Finished>> {
        let (session, flags) = (&self.session, &self.session.flags);
        if flags.mode() == Mode::Apply && flags.now.is_some() {
            warn!("--now is set, so this real run judges at a time other than the clock's");
        }
        let mut reading = Reading::Fresh;
        if flags.confirm {
            let mut shown = self.plan(Mode::DryRun).await?;
            if !shown.report.has_actions() {
                shown.report.mode = Mode::Apply;
                return Ok(Some(shown));
            }
            // A person's time to read does not count against the deadline.
            drop(deadline);
            if !self.stop.race(review::confirm(&shown.report, flags.output.form())).await?? {
                log::info("Nothing was written.", json!({}));
                return Ok(None);
            }
            deadline = self.stop.after(values::limit(flags.timeout));
            self.limits.approval = Some(Approval::from_decisions(&shown.report.decisions));
            reading =
                Reading::Confirmed(shown.report.decisions.iter().map(|it| (it.subject.key(), it.verdict)).collect());
        }
        let finished = match session.source.api() {
            Some(api) if matches!(flags.mode(), Mode::Apply | Mode::ServerDryRun) => self.under_lease(api).await?,
            _ => Some(self.plan(flags.mode()).await?),
        };
        drop(deadline);
        Ok(finished.map(|mut finished| {
            let left =
                self.limits.approval.map(|approval| approval.unneeded(&finished.report.decisions)).unwrap_or_default();
            let (unneeded, elsewhere): (Vec<_>, Vec<_>) =
                left.into_iter().partition(|change| session.scope.has_namespace(change.subject.namespace));
            if !elsewhere.is_empty() {
                let subjects = some_of(elsewhere.iter().map(|change| &change.subject), 5);
                warn!(
                    "approved changes outside this run's namespace were not looked at (-A includes them): {subjects}"
                );
            }
            finished.report.no_longer_needed = unneeded;
            finished.report.reading = reading;
            finished
        }))
    }

    async fn plan(&self, mode: Mode) -> Result<Finished> {
        let Self { pass, session, limits, provenance, .. } = self.clone();
        let plan = async move || {
            let now = session.now();
            let planned = planning::plan(&session, pass.as_ref(), now, &limits).await?;
            if planned.decided.decisions.is_empty() {
                omissions::warn_of_unknown_namespace(&session, &planned.snapshot).await;
            }
            let incomplete = !planned.decided.log(&session);
            session.warn_of_idle_edits();
            let (outline, Decided { decisions, conclusion, advice, appendices, .. }) =
                (pass.outline(), planned.decided);
            // In a pass that never writes, subjects that need nothing are the result.
            let writes = pass.writes();
            let is_empty = conclusion.is_none() && decisions.iter().all(|it| writes && it.outcome() == Outcome::Skip);
            let report = Report {
                tables: outline.tables,
                provenance: Some(provenance),
                no_longer_decided: planned.dropped,
                conclusion,
                advice,
                appendices,
                looked_at: is_empty.then(|| omissions::what_was_looked_at(&session, &outline)),
                destination: session.source.api().map(Api::destination),
                ..Report::new(pass.name(), now, mode, decisions)
            };
            Ok(Finished { report, incomplete })
        };
        self.stop.race_on_thread(plan).await?
    }

    async fn plan_again(&self, now: Time, round: u32, next: NextRound) -> Result<Decided> {
        let Self { pass, session, limits, .. } = self.clone();
        let plan = async move || {
            // At random, so that two passes that met once do not meet again.
            tokio::time::sleep(PAUSE_BETWEEN_ROUNDS * (1 + getrandom::u32().unwrap_or(0) % (1 << round))).await;
            let scope = Scope { focus: next.focus, ..session.scope.clone() };
            let snapshot = session.read(pass.as_ref(), &scope).await?;
            planning::decide(pass.as_ref(), &snapshot, Planner::new(now, &scope, limits, &next.earlier))
        };
        self.stop.race_on_thread(plan).await?
    }

    async fn under_lease(&self, api: &Api) -> Result<Option<Finished>> {
        let flags = &self.session.flags;
        let (Some(lease), Mode::Apply) = (&flags.lease, flags.mode()) else {
            return self.apply(api).await.map(Some);
        };
        match self.stop.race(lease::acquire(api, lease, &self.stop, || self.check_clock(api))).await?? {
            Contest::HeldBy(holder, end) => {
                log::info(
                    format_args!(
                        "{lease} is held by {holder}, so this pass does nothing; unless it is renewed, it is free at {end}"
                    ),
                    json!({"holder": holder}),
                );
                Ok(None)
            }
            Contest::Won(held) => {
                let finished = self.apply(api).await;
                held.release().await;
                finished.map(Some)
            }
        }
    }

    async fn apply(&self, api: &Api) -> Result<Finished> {
        let (pass, session, stop) = (self.pass.as_ref(), &self.session, &self.stop);
        let Finished { mut report, mut incomplete } = self.plan(session.flags.mode()).await?;
        self.check_clock(api)?;
        let (now, started, server_dry_run) = (report.now, Instant::now(), report.mode == Mode::ServerDryRun);
        let concurrency = session.flags.concurrency.into();
        let executor = Executor::new(pass, session.declaration(pass), api, stop, server_dry_run, concurrency, now);
        let mut rounds = Rounds::new(report.decisions, server_dry_run);
        for round in 1.. {
            let conflicted = executor.run_round(&mut rounds.current, round == MOST_ROUNDS).await;
            if stop.reason().is_some() {
                break;
            }
            let Some(next) = rounds.next(conflicted) else { break };
            if round == MOST_ROUNDS {
                warn!(
                    "the pass has used its {MOST_ROUNDS} rounds, so some subjects that it could have changed are left"
                );
                break;
            }
            debug!("planning again, for round {}", round + 1);
            let focus = next.focus.clone();
            match self.plan_again(now, round, next).await {
                Ok(fresh) => {
                    incomplete |= !fresh.log(session);
                    rounds.replace(focus.as_ref(), fresh.decisions);
                }
                Err(error) if error.is::<Stopped>() => break,
                Err(error) => {
                    log::error(format_args!("cannot plan again after a write that was not made: {error:#}"), None);
                    incomplete = true;
                    break;
                }
            }
        }
        report.decisions = rounds.finish();
        executor.conclude(&report.decisions).await;
        debug!("wrote for {} ms", started.elapsed().as_millis());
        report.stopped = stop.reason().map(str::to_owned);
        Ok(Finished { report, incomplete })
    }

    /// Rules compare the clock with times that the cluster wrote.
    fn check_clock(&self, api: &Api) -> Result<()> {
        let (skew, tolerance) = (api.clock_skew(), self.pass.outline().clock_tolerance);
        let flags = &self.session.flags;
        if self.pass.writes() && flags.mode() == Mode::Apply && flags.now.is_none() && skew > tolerance {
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
