//! Runs the model over objects written as JSON. Most tests judge the pod `new` against nodes `a1`, `a2` and `b1`.

mod admission;
mod assumptions;
mod builders;
mod configuration;
mod fit;
mod nodes;
mod nominated;
mod objections;
mod pod_affinity;
mod profiles;
mod properties;
mod quantities;
mod queue;
mod requests;
mod resource_scores;
mod scores;
mod short_cuts;
mod spread;
mod storage;
mod volume_binding;
mod volume_limits;
mod volumes;

use serde_json::{Value, json};

use self::builders::*;
use self::storage::*;
use super::judgement::Judgement;
use super::objection::Objection;
use super::profile::{self, Plugin, Profiles};
use super::{Ruling, Scheduler, Subject, reads};
use crate::model::pod::POD;
use crate::plan::{Access, Reader, Reads, Scope, Snapshot};
use crate::testing::*;

struct Model;

impl Reader for Model {
    fn name(&self) -> &'static str {
        "model"
    }

    fn access(&self) -> Vec<Access> {
        reads::access()
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> anyhow::Result<Reads> {
        Ok(reads::queries(have, scope, false, |_| true).into())
    }
}

/// A [`configured`] among the objects gives the profiles.
fn read(Objects(objects): Objects) -> (Snapshot, Profiles) {
    let configuration = objects.iter().find(|object| object["kind"] == profile::KIND);
    let profiles = configuration.map(|it| profile::parse(it.clone()).unwrap()).unwrap_or_default();
    (snapshot(&Model, &Scope::default(), &objects).unwrap(), profiles)
}

fn with_scheduler<T>(objects: Objects, look: impl FnOnce(&mut Scheduler<'_>) -> T) -> T {
    let (snapshot, profiles) = read(objects);
    look(&mut Scheduler::new(&snapshot, &profiles))
}

fn subject(scheduler: &Scheduler<'_>, name: &str) -> Subject {
    scheduler.subject(&scheduler.index.cluster.get(&POD, "shop", name).unwrap())
}

/// What each node says: `ok`, its objections, or `-` if it was not asked. Said once if all agree.
fn said(scheduler: &Scheduler<'_>, subject: &Subject) -> String {
    let judgement = match scheduler.judge(subject) {
        Ruling::Judged(judgement) => judgement,
        Ruling::OtherScheduler => return "OtherScheduler".to_owned(),
        Ruling::Gated => return "Gated".to_owned(),
        Ruling::NotModelled(why) => return why,
    };
    let mut words = vec![Vec::new(); scheduler.index.sites.len()];
    judgement.feasible.iter().for_each(|node| words[*node].push("ok".to_owned()));
    for (node, objection) in judgement.refusals {
        words[node].push(match objection {
            Objection::Outright(text) => text.to_string(),
            Objection::Insufficient(resource) => resource.to_string(),
            Objection::NotNamed(None) => "NotNamed".to_owned(),
            other => format!("{other:?}"),
        });
    }
    let all: Vec<_> = words.iter().map(|it| if it.is_empty() { "-".to_owned() } else { it.join("+") }).collect();
    if all.iter().all(|it| *it == all[0]) { all[0].clone() } else { all.join(" ") }
}

fn verdicts(objects: Objects) -> String {
    with_scheduler(objects, |scheduler| said(scheduler, &subject(scheduler, "new")))
}

fn judgement(objects: Objects) -> Judgement {
    match with_scheduler(objects, |scheduler| scheduler.judge(&subject(scheduler, "new"))) {
        Ruling::Judged(judgement) => judgement,
        _ => panic!("the pod was not judged"),
    }
}

/// One plugin's weighted scores of the feasible nodes.
fn scores(plugin: Plugin, objects: Objects) -> String {
    let found = judgement(objects).scores.into_iter().find(|(scorer, _)| *scorer == plugin);
    found.map_or("skipped".to_owned(), |(_, scores)| joined(scores))
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// Rows of case, input and expected answer. All wrong rows are reported at once.
#[track_caller]
fn check<T, const N: usize>(rows: [(&str, T, &str); N], answer: impl Fn(T) -> String) {
    let mut wrong = Vec::new();
    for (case, input, expected) in rows {
        let got = answer(input);
        wrong.extend((got != expected).then(|| format!("{case}: expected {expected:?}, got {got:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
