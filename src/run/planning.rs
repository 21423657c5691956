//! From a session to decisions, with or without a what-if overlay.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::Result;
use tracing::{debug, warn};

use super::{Session, omissions};
use crate::model::{Key, Time};
use crate::plan::approval::Fingerprint;
use crate::plan::{Appendix, Conclusion, Decision, Earlier, Limits, Pass, Planner, Snapshot, WhatIf};
use crate::report::{Dropped, log};

pub struct Planned {
    /// What the decisions were made from.
    pub snapshot: Snapshot,
    pub decided: Decided,
    pub dropped: Vec<Dropped>,
}

pub struct Decided {
    pub decisions: Vec<Decision>,
    pub conclusion: Option<Conclusion>,
    pub advice: Option<String>,
    pub appendices: Vec<Box<dyn Appendix>>,
    warnings: Vec<String>,
    errors: BTreeSet<String>,
    misses: Vec<String>,
}

impl Decided {
    /// Logs what the pass had to say. Returns whether it could judge all that it should have:
    /// from files, a member that nobody gave is only a warning.
    pub fn log(&self, session: &Session) -> bool {
        for warning in self.misses.iter().chain(&self.warnings) {
            warn!("{warning}");
        }
        self.errors.iter().for_each(|error| log::error(error, None));
        self.errors.is_empty() && (self.misses.is_empty() || session.source.api().is_none())
    }
}

pub async fn plan(session: &Session, pass: &dyn Pass, now: Time, limits: &Limits) -> Result<Planned> {
    let earlier = Earlier::default();
    let decide =
        |snapshot: &Snapshot| decide(pass, snapshot, Planner::new(now, &session.scope, limits.clone(), &earlier));
    let (real, imagined) = session.gather(pass, now).await?;
    let mut decided = decide(imagined.as_ref().unwrap_or(&real))?;
    decided.warnings.extend(omissions::of_kinds(session, pass, imagined.as_ref().unwrap_or(&real), &decided.decisions));
    let Some(snapshot) = imagined else { return Ok(Planned { decided, snapshot: real, dropped: Vec::new() }) };
    // The overlay may be the very repair that the real objects need.
    let without = decide(&real).map(|without| without.decisions).unwrap_or_else(|error| {
        decided.warnings.push(format!("without the overlay there is no plan: {error:#}"));
        Vec::new()
    });
    let dropped = mark_differences(&mut decided.decisions, &without);
    Ok(Planned { snapshot, decided, dropped })
}

pub fn decide(pass: &dyn Pass, snapshot: &Snapshot, mut planner: Planner<'_>) -> Result<Decided> {
    let started = Instant::now();
    for (member, why) in snapshot.unavailable() {
        planner.misses.push(format!("member {member} is unavailable: {why}"));
    }
    pass.decide(snapshot, &mut planner)?;
    planner.warnings.extend(snapshot.flaws().filter(|flaw| !planner.errors.contains(flaw)));
    debug!("made {} decisions in {} ms", planner.decisions.len(), started.elapsed().as_millis());
    let Planner { decisions, conclusion, advice, appendices, warnings, errors, misses, .. } = planner;
    Ok(Decided { decisions, conclusion, advice, appendices, warnings, errors, misses })
}

fn mark_differences(decisions: &mut [Decision], without: &[Decision]) -> Vec<Dropped> {
    // A lock that moves to another pod's decision is no difference to either pod.
    let changes = |decision: &Decision| -> Vec<Fingerprint> {
        decision.own_actions().map(|action| Fingerprint::of(&decision.subject, action)).collect()
    };
    let mut without: BTreeMap<Key, &Decision> =
        without.iter().map(|decision| (decision.subject.key(), decision)).collect();
    for decision in decisions {
        let real = without.remove(&decision.subject.key());
        if real.is_none_or(|real| real.verdict != decision.verdict || changes(real) != changes(decision)) {
            decision.what_if = Some(Box::new(WhatIf { was: real.map(|real| real.verdict) }));
        }
    }
    without.into_values().map(|real| Dropped { subject: real.subject.clone(), was: real.verdict }).collect()
}
