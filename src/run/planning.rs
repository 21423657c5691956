//! From a session to decisions, with or without a what-if overlay.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;

use super::Session;
use crate::model::{Key, Time};
use crate::plan::approval::fingerprint;
use crate::plan::{Decision, Limits, Pass, Planner, Snapshot, WhatIf};
use crate::report::{Dropped, log};

pub struct Planned {
    /// What the decisions were made from.
    pub snapshot: Snapshot,
    pub decisions: Vec<Decision>,
    pub dropped: Vec<Dropped>,
    pub warnings: Vec<String>,
}

pub async fn plan(session: &Session<'_>, pass: &dyn Pass, now: Time, limits: &Limits) -> Result<Planned> {
    let decide = |snapshot: &Snapshot| decide(pass, snapshot, Planner::new(now, &session.scope, limits.clone(), []));
    let mut real = session.read(pass, &session.scope).await?;
    let imagined = session.imagine(pass, now, &mut real).await?;
    session.save(pass, now, &real)?;
    let Some(snapshot) = imagined else {
        let (decisions, warnings) = decide(&real)?;
        return Ok(Planned { snapshot: real, decisions, dropped: Vec::new(), warnings });
    };
    let (mut decisions, mut warnings) = decide(&snapshot)?;
    // The overlay may be the very repair that the real objects need.
    let without = decide(&real).map(|(decisions, _)| decisions).unwrap_or_else(|error| {
        warnings.push(format!("without the overlay there is no plan: {error:#}"));
        Vec::new()
    });
    let dropped = mark_differences(&mut decisions, without);
    Ok(Planned { snapshot, decisions, dropped, warnings })
}

/// The decisions and the pass's warnings.
pub fn decide(pass: &dyn Pass, snapshot: &Snapshot, mut planner: Planner<'_>) -> Result<(Vec<Decision>, Vec<String>)> {
    let started = Instant::now();
    pass.decide(snapshot, &mut planner)?;
    log::debug(format_args!("made {} decisions in {} ms", planner.decisions.len(), started.elapsed().as_millis()));
    let unavailable =
        snapshot.unavailable().into_iter().map(|(member, why)| format!("member {member} is unavailable: {why}"));
    Ok((planner.decisions, unavailable.chain(planner.warnings).collect()))
}

fn mark_differences(decisions: &mut [Decision], without: Vec<Decision>) -> Vec<Dropped> {
    // A lock that moves to another pod's decision is no difference to either pod.
    let changes = |decision: &Decision| -> Vec<String> {
        let own = decision
            .actions
            .iter()
            .filter(|action| !action.bookkeeping || action.target.key() == decision.subject.key());
        own.map(|action| fingerprint(&decision.subject, action)).collect()
    };
    let mut without: BTreeMap<Key, Decision> =
        without.into_iter().map(|decision| (decision.subject.key(), decision)).collect();
    for decision in decisions {
        let real = without.remove(&decision.subject.key());
        if real.as_ref().is_none_or(|real| real.verdict != decision.verdict || changes(real) != changes(decision)) {
            decision.what_if = Some(Box::new(WhatIf { was: real.map(|real| real.verdict) }));
        }
    }
    without.into_values().map(|real| Dropped { subject: real.subject, was: real.verdict }).collect()
}
