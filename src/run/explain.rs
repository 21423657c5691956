//! Runs the passes that judge some objects, without writing, and collects what they say of them.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Error, Result, anyhow};
use tracing::warn;

use super::planning::{Decided, Planned};
use super::{Exit, Flags, Session, planning, values};
use crate::apply::Stop;
use crate::client::clock;
use crate::error::{hint_of, hinted};
use crate::model::{Key, Kind, Text, Time};
use crate::plan::{Access, Conclusion, Decision, Limits, Mode, Pass, Question};
use crate::report::explain::{Answer, Section};
use crate::report::{Form, Report, log, output};
use crate::source::{MemberSources, Recall, Unserved};

const MOST_DIFFERENCES: usize = 3;

/// An object, with its kind as the user spelt it.
#[derive(Clone, Copy, PartialEq)]
pub struct Asked {
    pub word: Text,
    pub name: Text,
}

/// Making the `passes` may read files.
pub async fn run(
    passes: impl FnOnce() -> Result<Vec<Box<dyn Pass>>> + Send + 'static,
    asked: Vec<Asked>,
    flags: Flags,
    members: MemberSources,
) -> Result<Exit> {
    flags.check_read_only("explain")?;
    let (stop, form) = (Stop::on_signals()?, Form { no_headers: false, ..flags.output.form() });
    let _deadline = stop.after(values::limit(flags.timeout));
    let work = async move || {
        let passes = passes()?;
        let (inquiries, unjudged): (Vec<Inquiry<'_>>, Vec<Inquiry<'_>>) =
            asked.iter().map(|asked| Inquiry::new(*asked, &passes)).partition(|inquiry| !inquiry.judges.is_empty());
        let (mut answer, complete) = if inquiries.is_empty() {
            let report = Report::new("explain", flags.now.unwrap_or_else(clock), Mode::DryRun, Vec::new());
            (Answer { report, explanations: Vec::new(), note: None }, true)
        } else {
            ask(&passes, inquiries, flags, &members).await?
        };
        answer.note = note_on(&unjudged, &passes);
        anyhow::Ok((answer, complete))
    };
    let (answer, complete) = stop.race_on_thread(work).await??;
    output::to_stdout_in(form, |out| answer.print(out))?;
    Ok(if complete { Exit::Finished } else { Exit::Failed })
}

fn note_on(unjudged: &[Inquiry<'_>], passes: &[Box<dyn Pass>]) -> Option<String> {
    let objects: Vec<String> = unjudged.iter().map(|it| format!("{}/{}", it.asked.word, it.asked.name)).collect();
    let kinds: BTreeSet<&str> =
        passes.iter().flat_map(|pass| pass.outline().explains).map(|kind| kind.plural).collect();
    (!objects.is_empty()).then(|| {
        format!(
            "No pass judges {}. The kinds that are judged: {}.",
            objects.join(", "),
            Vec::from_iter(kinds).join(", ")
        )
    })
}

/// One object's question, and what has come of it.
struct Inquiry<'a> {
    asked: Asked,
    judges: Vec<(&'a dyn Pass, &'static Kind)>,
    /// Each with the position of its pass's plan.
    sections: Vec<(usize, Section)>,
}

impl<'a> Inquiry<'a> {
    fn new(asked: Asked, passes: &'a [Box<dyn Pass>]) -> Self {
        let kind_in = |pass: &dyn Pass| pass.outline().explains.into_iter().find(|kind| kind.answers_to(&asked.word));
        let judges = passes.iter().filter_map(|pass| Some((pass.as_ref(), kind_in(pass.as_ref())?))).collect();
        Self { asked, judges, sections: Vec::new() }
    }

    fn kind_for(&self, pass: &dyn Pass) -> Option<&'static Kind> {
        self.judges.iter().find(|(judge, _)| std::ptr::addr_eq(*judge, pass)).map(|(_, kind)| *kind)
    }

    /// With `-A`, several objects may have the name.
    fn is_closed(&self) -> bool {
        let about = |(_, section): &(usize, Section)| section.explanation.about.key();
        let last_words = self.sections.iter().filter(|(_, section)| section.explanation.is_last_word);
        let closed: HashSet<Key> = last_words.map(about).collect();
        !closed.is_empty() && self.sections.iter().all(|section| closed.contains(&about(section)))
    }

    fn would_hear(&self, pass: &dyn Pass) -> bool {
        self.kind_for(pass).is_some() && !self.sections.iter().any(|(_, section)| section.explanation.is_sufficient)
    }

    /// Of the passes that have little to say of an object, the first is heard only if no other has more.
    fn drop_minor_sections(&mut self) {
        let major = self.sections.iter().filter(|(_, section)| !section.explanation.is_minor);
        let mut explained: HashSet<Key> = major.map(|(_, section)| section.explanation.about.key()).collect();
        self.sections.retain(|(_, Section { explanation, .. })| {
            !explanation.is_minor || explained.insert(explanation.about.key())
        });
    }

    /// Why no pass explained it. `only` is the pass that saved the snapshot.
    fn why_unanswered(&self, failures: &[(&dyn Pass, Error)], only: Option<&str>, namespace: Option<Text>) -> Error {
        let (kind, name) = (self.judges[0].1, self.asked.name);
        // That a pass's platform is not installed matters only if the object is of that platform.
        let mut own = failures.iter().filter_map(|(pass, error)| Some((self.kind_for(*pass)?, error)));
        let failure = own.clone().find(|(_, error)| !error.is::<Unserved>());
        match failure.or_else(|| own.find(|(kind, _)| !kind.platform.is_empty() || self.judges.len() == 1)) {
            Some((_, error)) => copy_of(error),
            None => match only {
                Some(pass) if self.judges.len() > 1 => hinted(
                    format!(
                        "{pass} has nothing to say of {} {name}, or it is not in the snapshot",
                        kind.name.to_lowercase()
                    ),
                    "a snapshot answers only for the pass that saved it",
                ),
                _ => not_found(kind, name, namespace),
            },
        }
    }
}

fn copy_of(error: &Error) -> Error {
    match (error.downcast_ref::<Unserved>(), hint_of(error)) {
        (Some(Unserved(kind)), _) => Unserved(kind).into(),
        (None, Some(hint)) => hinted(format!("{error:#}"), hint),
        (None, None) => anyhow!("{error:#}"),
    }
}

/// The answer, and whether it is whole: all objects were found, and the passes could read what they needed.
async fn ask(
    passes: &[Box<dyn Pass>],
    mut inquiries: Vec<Inquiry<'_>>,
    flags: Flags,
    members: &MemberSources,
) -> Result<(Answer, bool)> {
    let is_asked = |pass: &&dyn Pass| inquiries.iter().any(|inquiry| inquiry.kind_for(*pass).is_some());
    let mut judges: Vec<&dyn Pass> = passes.iter().map(AsRef::as_ref).filter(is_asked).collect();
    let declared: Vec<Access> = judges.iter().flat_map(|pass| pass.access()).collect();
    let limits = Limits { max_changes: flags.max_changes, approval: None };
    let recall = Recall::new(&declared);
    let mut session = Session::open(flags, "explain", declared, members).await?;
    session.source.recall = Some(recall);
    let now = session.now();
    // A snapshot holds what one pass read, so it cannot speak for another.
    let saved_by = session.source.saved().map(|header| header.pass.as_str());
    let only = saved_by.filter(|saved_by| judges.iter().any(|pass| pass.name() == *saved_by));
    judges.retain(|pass| only.is_none_or(|only| only == pass.name()));

    let (mut plans, mut failures) = (Vec::new(), Vec::new());
    for pass in judges {
        if inquiries.iter().all(|inquiry| inquiry.kind_for(pass).is_none() || inquiry.is_closed()) {
            continue;
        }
        let planned = match planning::plan(&session, pass, now, &limits).await {
            Ok(planned) => planned,
            Err(error) => {
                failures.push((pass, error));
                continue;
            }
        };
        for inquiry in &mut inquiries {
            match sections_of(pass, inquiry, &planned, &session, now) {
                Ok(sections) => inquiry.sections.extend(sections.into_iter().map(|section| (plans.len(), section))),
                Err(error) => failures.push((pass, error)),
            }
        }
        plans.push(planned.decided);
    }
    session.warn_of_idle_edits();
    let all_are_answered = report_failures(&inquiries, &failures, only, session.scope.namespace)?;
    let (answer, complete) = assemble(inquiries, &plans, &session, now);
    Ok((answer, complete && all_are_answered))
}

/// An error if no object was explained. Otherwise, whether all were.
fn report_failures(
    inquiries: &[Inquiry<'_>],
    failures: &[(&dyn Pass, Error)],
    only: Option<&str>,
    namespace: Option<Text>,
) -> Result<bool> {
    let unanswered = inquiries.iter().filter(|inquiry| inquiry.sections.is_empty());
    let mut errors: Vec<Error> = unanswered.map(|inquiry| inquiry.why_unanswered(failures, only, namespace)).collect();
    let last = if errors.len() == inquiries.len() { errors.pop() } else { None };
    errors.iter().for_each(|error| log::error(format_args!("{error:#}"), hint_of(error)));
    if let Some(last) = last {
        return Err(last);
    }
    for (pass, failure) in failures {
        if !failure.is::<Unserved>() && inquiries.iter().any(|inquiry| inquiry.would_hear(*pass)) {
            warn!("{} may judge it too, but could not run: {failure:#}", pass.name());
        }
    }
    Ok(errors.is_empty())
}

/// The answer, and whether the passes behind it could judge all that they should have.
fn assemble(mut inquiries: Vec<Inquiry<'_>>, plans: &[Decided], session: &Session, now: Time) -> (Answer, bool) {
    inquiries.iter_mut().for_each(Inquiry::drop_minor_sections);
    let sections: Vec<(usize, Section)> = inquiries.into_iter().flat_map(|inquiry| inquiry.sections).collect();
    let (mut complete, mut names, mut decisions, mut conclusion) = (true, Vec::new(), Vec::new(), None);
    for (position, plan) in plans.iter().enumerate() {
        let own: Vec<&Section> = sections.iter().filter(|(of, _)| *of == position).map(|(_, own)| own).collect();
        let relevant: BTreeSet<usize> = own.iter().flat_map(|own| own.explanation.decisions.clone()).collect();
        let concludes = plan.conclusion.as_ref().filter(|_| own.iter().any(|own| !own.explanation.is_minor));
        if !relevant.is_empty() || concludes.is_some() {
            complete &= plan.log(session);
        }
        // The answer is about the pass's subjects, but its assumptions hold for these too.
        conclusion = concludes.map(|whole| Conclusion { answer: String::new(), ..whole.clone() }).or(conclusion);
        names.extend(own.first().map(|section| section.pass));
        decisions.extend(relevant.into_iter().map(|index| plan.decisions[index].clone()));
    }
    names.dedup();
    let mut report = Report::new(&names.join(","), now, Mode::DryRun, decisions);
    report.conclusion = conclusion;
    let explanations = sections.into_iter().map(|(_, section)| section).collect();
    (Answer { report, explanations, note: None }, complete)
}

fn sections_of(
    pass: &dyn Pass,
    inquiry: &Inquiry<'_>,
    planned: &Planned,
    session: &Session,
    now: Time,
) -> Result<Vec<Section>> {
    let Some(kind) = inquiry.kind_for(pass) else { return Ok(Vec::new()) };
    let (name, scope, decisions) = (inquiry.asked.name, &session.scope, &planned.decided.decisions);
    let mut sections = Vec::new();
    for mut explanation in pass.explain(&Question { kind, name, scope, now, snapshot: &planned.snapshot, decisions })? {
        let differing = explanation.decisions.iter().filter_map(|index| without_overlay(&decisions[*index]));
        explanation.lines.extend(differing.take(MOST_DIFFERENCES));
        sections.push(Section { pass: pass.name(), explanation });
    }
    Ok(sections)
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
