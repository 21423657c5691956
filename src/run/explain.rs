//! Runs the passes that judge one object, without writing, and collects what they say of it.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use tracing::warn;

use super::{Exit, Flags, Session, planning, values};
use crate::apply::Stop;
use crate::client::clock;
use crate::error::hinted;
use crate::model::{Kind, Text, Time};
use crate::plan::{Decision, Limits, Mode, Pass, Question};
use crate::report::explain::{Answer, Section};
use crate::report::{Report, output};
use crate::source::{MemberSources, Unserved};

/// `word` is the object's kind as the user spelt it. Making the `passes` may read files.
pub async fn run(
    passes: impl FnOnce() -> Result<Vec<Box<dyn Pass>>> + Send + 'static,
    word: Text,
    name: Text,
    flags: Flags,
    members: MemberSources,
) -> Result<Exit> {
    flags.check_read_only("explain")?;
    let (stop, format) = (Stop::on_signals()?, flags.output);
    let _deadline = stop.after(values::limit(flags.timeout));
    let work = async move || {
        let (passes, mut judges) = (passes()?, Vec::new());
        for pass in &passes {
            let kind = pass.outline().explains.into_iter().find(|kind| kind.answers_to(&word));
            judges.extend(kind.map(|kind| (pass.as_ref(), kind)));
        }
        if judges.is_empty() {
            return Ok((unjudged(&passes, &word, name, flags.now.unwrap_or_else(clock)), true));
        }
        ask(&judges, name, flags, &members).await
    };
    let (answer, complete) = stop.race_on_thread(work).await??;
    output::to_stdout(|out| answer.print(out, format))?;
    Ok(if complete { Exit::Finished } else { Exit::Failed })
}

fn unjudged(passes: &[Box<dyn Pass>], word: &str, name: Text, now: Time) -> Answer {
    let kinds: BTreeSet<&str> =
        passes.iter().flat_map(|pass| pass.outline().explains).map(|kind| kind.plural).collect();
    let note =
        format!("No pass judges {word}/{name}. The kinds that are judged: {}.", Vec::from_iter(kinds).join(", "));
    Answer { report: Report::new("explain", now, Mode::DryRun, Vec::new()), explanations: Vec::new(), note: Some(note) }
}

/// The answer, and whether the passes that gave it could read all that they needed.
async fn ask(
    judges: &[(&dyn Pass, &'static Kind)],
    name: Text,
    flags: Flags,
    members: &MemberSources,
) -> Result<(Answer, bool)> {
    let declared = judges.iter().flat_map(|(pass, _)| pass.access()).collect();
    let limits = Limits { max_changes: flags.max_changes, approval: None };
    let session = Session::open(flags, "explain", declared, members).await?;
    let now = session.now();
    // A snapshot holds what one pass read, so it cannot speak for another.
    let saved_by = session.source.saved().map(|header| header.pass.as_str());
    let only = saved_by.filter(|saved_by| judges.iter().any(|(pass, _)| pass.name() == *saved_by));
    let (mut sections, mut decisions, mut failures, mut unserved) = (Vec::new(), Vec::new(), Vec::new(), None);
    let mut complete = true;
    for (pass, kind) in judges.iter().filter(|(pass, _)| only.is_none_or(|only| only == pass.name())) {
        let planned = match planning::plan(&session, *pass, now, &limits).await {
            Ok(planned) => planned,
            Err(error) if error.is::<Unserved>() && judges.len() > 1 => {
                unserved = if kind.platform.is_empty() { None } else { Some(error) };
                continue;
            }
            Err(error) => {
                failures.push(error);
                continue;
            }
        };
        let question = Question {
            kind,
            name,
            scope: &session.scope,
            now,
            snapshot: &planned.snapshot,
            decisions: &planned.decided.decisions,
        };
        let explanations = pass.explain(&question)?;
        let relevant: BTreeSet<usize> =
            explanations.iter().flat_map(|explanation| explanation.decisions.clone()).collect();
        if !relevant.is_empty() {
            complete &= planned.decided.log(&session);
        }
        for mut explanation in explanations {
            explanation.lines.extend(
                explanation.decisions.iter().filter_map(|index| without_overlay(&planned.decided.decisions[*index])),
            );
            sections.push(Section { pass: pass.name(), explanation });
        }
        decisions.extend(
            planned
                .decided
                .decisions
                .into_iter()
                .enumerate()
                .filter(|(index, _)| relevant.contains(index))
                .map(|(_, decision)| decision),
        );
    }
    session.warn_of_idle_edits();
    if let Some(pass) = only
        && sections.is_empty()
        && failures.is_empty()
        && judges.len() > 1
    {
        let message = format!(
            "{pass} has nothing to say of {} {name}, or it is not in the snapshot",
            judges[0].1.name.to_lowercase()
        );
        return Err(hinted(message, "a snapshot answers only for the pass that saved it"));
    }
    if sections.is_empty() {
        return Err(failures
            .into_iter()
            .next()
            .or(unserved)
            .unwrap_or_else(|| not_found(judges[0].1, name, session.scope.namespace)));
    }
    for failure in &failures {
        warn!("another pass may judge it too, but could not run: {failure:#}");
    }
    let mut names: Vec<&str> = sections.iter().map(|section| section.pass).collect();
    names.dedup();
    let report = Report::new(&names.join(","), now, Mode::DryRun, decisions);
    Ok((Answer { report, explanations: sections, note: None }, complete))
}

fn without_overlay(decision: &Decision) -> Option<String> {
    let was = decision.what_if.as_ref()?.was.map_or("no decision".to_owned(), |was| was.to_string());
    Some(format!("Without the what-if, {} gets: {was}", decision.subject))
}

fn not_found(kind: &Kind, name: Text, namespace: Option<Text>) -> anyhow::Error {
    let missing = format!("{} {name} not found", kind.name.to_lowercase());
    match namespace {
        Some(namespace) if kind.namespaced => {
            hinted(format!("{missing} in namespace {namespace}"), "name its namespace with -n, or search all with -A")
        }
        _ => anyhow!(missing),
    }
}
