//! What unit tests share: seeded property tests, and a pass run over objects written as JSON.

use std::collections::BTreeSet;

use proptest::test_runner::{Config, RngSeed};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::apply::rounds::{NextRound, Rounds};
use crate::model::estimate::ESTIMATE;
use crate::model::{Glimpse, Text, Time};
use crate::plan::{
    ActionResult, Appendix, Attempt, Decision, Declaration, Earlier, Limits, Listing, Pass, Planner, Query, Question,
    Reader, Reads, Scope, Snapshot, Step,
};

use crate::source::salvage;

pub const NOW: &str = "2026-05-04T12:00:00Z";

pub fn now() -> Time {
    NOW.parse().unwrap()
}

/// A time this many seconds before [`NOW`].
pub fn ago(seconds: i64) -> Time {
    now().plus_seconds(-seconds)
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn from_json<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// An object named `name` or `namespace/name`, with `rest` merged over it.
pub fn object(kind: &str, path: &str, rest: Value) -> Value {
    let (namespace, name) = path.split_once('/').unwrap_or(("", path));
    json!({"kind": kind, "metadata": {"namespace": namespace, "name": name, "uid": format!("uid-{name}")}}).with(rest)
}

pub trait With {
    fn with(self, patch: Value) -> Value;
}

impl With for Value {
    fn with(mut self, patch: Value) -> Value {
        json_patch::merge(&mut self, &patch);
        self
    }
}

#[derive(Clone, Debug)]
pub struct Objects(pub Vec<Value>);

impl Objects {
    /// Merges `patch` over every object of this name or kind.
    pub fn set(mut self, which: &str, patch: Value) -> Self {
        let mut found = self.0.iter_mut().filter(|o| o["metadata"]["name"] == which || o["kind"] == which).peekable();
        assert!(found.peek().is_some(), "no object is {which}");
        found.for_each(|object| json_patch::merge(object, &patch));
        self
    }

    pub fn and(mut self, more: impl IntoIterator<Item = Value>) -> Self {
        self.0.extend(more);
        self
    }
}

/// A patch that sets one field, named by its dotted path.
pub fn at(path: &str, value: impl Into<Value>) -> Value {
    path.rsplit('.').fold(value.into(), |inner, key| json!({key: inner}))
}

pub fn usual() -> Value {
    json!({})
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

/// `Wait NoWorker`.
pub fn outcome(decision: &Value) -> String {
    format!("{} {}", text(&decision["outcome"]), text(&decision["reason"]))
}

#[track_caller]
pub fn assert_says(said: &str, parts: &[&str]) {
    for part in parts {
        assert!(said.contains(part), "{part:?} is missing from:\n{said}");
    }
}

/// Stands among the objects for a kind that the server lacks.
pub fn unserved(kind: &str) -> Value {
    json!({"kind": kind, "unserved": true})
}

/// Stands among the objects for a kind that may be listed only in `namespace`, if in any.
pub fn forbidden(kind: &str, namespace: Option<&str>) -> Value {
    json!({"kind": kind, "forbidden": true, "but": namespace})
}

/// Stands among the objects for a member cluster that cannot be read.
pub fn unavailable(member: &str) -> Value {
    json!({"member": member, "unavailable": true})
}

/// Stands among the objects for a member's estimator. For each number it may give a text, which is its failure.
pub fn estimator(member: &str, stuck: impl Into<Value>, room: impl Into<Value>) -> Value {
    json!({"member": member, "estimator": {"stuck": stuck.into(), "room": room.into()}})
}

/// Answers a reader's own reads from `objects`. A `member` field puts an object in that cluster.
pub fn snapshot(reader: &dyn Reader, scope: &Scope, objects: &[Value]) -> anyhow::Result<Snapshot> {
    answer_reads(reader, scope, objects, |_| {})
}

fn answer_reads(
    reader: &dyn Reader,
    scope: &Scope,
    objects: &[Value],
    adjust: fn(&mut Reads),
) -> anyhow::Result<Snapshot> {
    let (mut snapshot, declared) =
        (Snapshot::default(), Declaration { entries: reader.access(), scope: scope.namespace });
    snapshot.estimators.named =
        objects.iter().filter(|o| o["estimator"].is_object()).map(|o| text(&o["member"]).into()).collect();
    loop {
        let mut reads = reader.reads(&snapshot, scope)?;
        adjust(&mut reads);
        snapshot.fields.extend(&reads.fields);
        for query in &reads.queries {
            assert!(declared.find(Attempt::read(query)).is_some(), "reading {query} is not declared");
        }
        if snapshot.has_all(&reads.queries) {
            return Ok(snapshot);
        }
        snapshot.extend(reads.queries.iter().map(|query| (*query, answer(query, &reads, objects))).collect());
    }
}

fn answer(query: &Query, reads: &Reads, objects: &[Value]) -> Listing {
    let in_member = || objects.iter().filter(|o| query.member == o["member"].as_str().unwrap_or(""));
    if in_member().any(|o| o["unavailable"] == true) {
        return Listing::Unavailable("it is switched off".to_owned());
    }
    if let Some((asked, _)) =
        query.name.filter(|_| *query.kind == *ESTIMATE).and_then(|name| name.as_str().split_once(':'))
    {
        let said = in_member().find_map(|o| o["estimator"].get(asked)).unwrap();
        let estimate = json!({"metadata": {"name": query.name}, "replicas": said.as_u64(), "failure": said.as_str()});
        return Listing::of(query.kind, [ESTIMATE.decode(&estimate.to_string()).unwrap()]);
    }
    let is_of_kind = |o: &&Value| {
        let kind = o["kind"].as_str().unwrap_or("");
        kind == query.kind.name || query.kind.describes(o["apiVersion"].as_str().unwrap_or(""), kind)
    };
    let (bans, found): (Vec<&Value>, Vec<&Value>) =
        in_member().filter(is_of_kind).partition(|o| o["forbidden"] == true);
    if bans.iter().any(|ban| query.namespace.is_none_or(|namespace| ban["but"] != *namespace)) {
        return Listing::Forbidden;
    }
    if found.iter().any(|o| o["unserved"] == true) {
        return Listing::Unserved;
    }
    let (selects, sieve) = (query.filter().unwrap(), reads.sieves.get(&(query.member, query.kind)));
    let passes = |json: &String| sieve.is_none_or(|keeps| keeps(&Glimpse::of_json(json.as_bytes()).unwrap()));
    let decoded =
        found.iter().map(ToString::to_string).filter(passes).map(|it| salvage::decode(query.kind, &it).unwrap());
    let mut listing = Listing::of(query.kind, decoded.filter(|object| selects(object.meta())));
    reads.sift(&mut listing);
    listing
}

/// The flags that all passes share.
#[derive(Clone, Copy, Default)]
pub struct Given {
    pub namespace: Option<&'static str>,
    pub selector: &'static str,
    pub max_changes: Option<usize>,
}

impl Given {
    fn scope(&self) -> Scope {
        Scope { namespace: self.namespace.map(Text::from), selector: self.selector.parse().unwrap(), focus: None }
    }
}

pub struct Planned {
    pub decisions: Vec<Decision>,
    pub warnings: Vec<String>,
    /// What makes the pass exit 1 although it has a plan.
    pub errors: Vec<String>,
    pub advice: Option<String>,
    pub appendices: Vec<Box<dyn Appendix>>,
}

pub fn try_plan(pass: &dyn Pass, objects: &[Value], given: Given) -> anyhow::Result<Planned> {
    plan_round(pass, objects, given, given.scope(), &Earlier::default())
}

/// The text of a conflict that followed an attempt without a reply.
pub const IN_DOUBT: &str = "in doubt";

/// The next round's decisions, after the subjects in `results` had their last action end that way and
/// all others were applied. `Failed` stands for a write in doubt.
/// `change` says what else has happened to the cluster by then.
pub fn plan_again(
    pass: &dyn Pass,
    objects: &[Value],
    given: Given,
    results: &[(&str, ActionResult)],
    change: impl FnOnce(&mut Vec<Value>),
) -> Vec<Decision> {
    let (mut decisions, mut conflicted) = (plan_given(pass, objects, given), BTreeSet::new());
    for decision in &mut decisions {
        decision.actions.retain(|action| action.step == Step::Change);
        decision.actions.iter_mut().for_each(|action| action.result = Some(ActionResult::Applied));
        if let Some((_, result)) = results.iter().find(|(name, _)| decision.subject.meta().name == *name) {
            let last = decision.actions.last_mut().unwrap();
            last.result = Some(result.clone());
            last.in_doubt =
                matches!(result, ActionResult::Failed(_)) || *result == ActionResult::Conflict(IN_DOUBT.to_owned());
            if matches!(result, ActionResult::Conflict(_) | ActionResult::Barred(_)) {
                conflicted.extend(decision.effective_groups());
            }
        }
    }
    let mut objects = carry_out(&decisions, objects);
    change(&mut objects);
    let NextRound { focus, earlier } = Rounds::new(decisions, false).next(conflicted).expect("no round is due");
    let mut fresh = plan_round(pass, &objects, given, Scope { focus, ..given.scope() }, &earlier).unwrap().decisions;
    fresh.retain(|decision| !earlier.settled.contains(&decision.subject.key()));
    fresh
}

fn plan_round(
    pass: &dyn Pass,
    objects: &[Value],
    given: Given,
    scope: Scope,
    earlier: &Earlier,
) -> anyhow::Result<Planned> {
    let mut planner = Planner::new(now(), &scope, Limits { max_changes: given.max_changes, approval: None }, earlier);
    pass.decide(&snapshot(pass, &scope, objects)?, &mut planner)?;
    let declared = Declaration { entries: pass.access(), scope: scope.namespace };
    for action in planner.decisions.iter().flat_map(|decision| &decision.actions) {
        assert!(declared.find(Attempt::write(action)).is_some(), "{} is not declared", action.describe());
    }
    let Planner { decisions, warnings, errors, advice, appendices, .. } = planner;
    Ok(Planned { decisions, warnings, errors: Vec::from_iter(errors), advice, appendices })
}

pub fn plan_given(pass: &dyn Pass, objects: &[Value], given: Given) -> Vec<Decision> {
    try_plan(pass, objects, given).unwrap().decisions
}

pub fn plan(pass: &dyn Pass, objects: &[Value]) -> Vec<Decision> {
    plan_given(pass, objects, Given::default())
}

pub fn reason(decision: &Decision) -> &'static str {
    decision.verdict.name()
}

/// `name Reason` for each decision.
pub fn reasons(decisions: &[Decision]) -> Vec<String> {
    decisions.iter().map(|decision| format!("{} {}", decision.subject.meta().name, reason(decision))).collect()
}

/// The first decision on a subject of this name, as `-o json` prints it.
pub fn decision_on(decisions: &[Decision], name: &str) -> Value {
    let found = decisions.iter().find(|decision| decision.subject.meta().name == name);
    json!(found.unwrap_or_else(|| panic!("no decision on {name} among {:?}", reasons(decisions))))
}

/// The pass's own table cells, a row to a string.
pub fn rows(decision: &Decision) -> Vec<String> {
    decision.facts.iter().flat_map(|facts| facts.rows()).map(|row| row.cells.join("|")).collect()
}

/// `Type Reason kind namespace/name: message` for each event, if every action ended with `result`.
pub fn events(pass: &dyn Pass, decision: &Decision, result: ActionResult) -> Vec<String> {
    let mut lines = Vec::new();
    for mut action in decision.actions.clone() {
        action.result = Some(result.clone());
        for event in pass.events(decision, &action) {
            let kind = if event.warning { "Warning" } else { "Normal" };
            lines.push(format!("{kind} {} {}: {}", event.reason, event.about, event.message));
        }
    }
    lines
}

/// What `explain KIND/NAME` says: the lines and table rows of each explanation, and then `Remedy: …`.
pub fn explained(pass: &dyn Pass, objects: &[Value], given: Given, object: &str) -> String {
    let (word, name) = object.split_once('/').unwrap();
    let kind = pass.outline().explains.into_iter().find(|kind| kind.answers_to(word)).unwrap();
    let (scope, decisions) = (given.scope(), plan_given(pass, objects, given));
    // As from a server, whose answers are not sifted for `explain`.
    let snapshot = answer_reads(pass, &scope, objects, |reads| reads.late_sieves.clear()).unwrap();
    let question =
        Question { kind, name: name.into(), scope: &scope, now: now(), snapshot: &snapshot, decisions: &decisions };
    let mut lines = Vec::new();
    for explanation in pass.explain(&question).unwrap() {
        for (position, line) in explanation.lines.into_iter().enumerate() {
            lines.push(line);
            let tables = explanation.tables.iter().filter(|(after, _)| *after == position + 1);
            lines.extend(tables.flat_map(|(_, grid)| &grid.rows).map(|row| row.join("|")));
        }
        lines.push(format!("Remedy: {}", explanation.remedy));
    }
    lines.join("\n")
}

/// The objects after the plan's actions.
pub fn carry_out(decisions: &[Decision], objects: &[Value]) -> Vec<Value> {
    let mut objects = objects.to_vec();
    let actions = decisions.iter().flat_map(|decision| &decision.actions);
    for action in actions.filter(|action| action.result.is_none() || action.was_applied()) {
        let (kind, meta) = (action.target.kind.name, action.target.meta());
        let is_target = |o: &Value| {
            o["kind"] == kind && o["metadata"]["name"] == *meta.name && o["metadata"]["namespace"] == *meta.namespace
        };
        match action.change.verb() {
            "patch" => json_patch::merge(objects.iter_mut().find(|object| is_target(object)).unwrap(), &action.body()),
            "create" => objects
                .push(json!({"metadata": {"name": format!("{}{}", meta.name, objects.len())}}).with(action.body())),
            _ => objects.retain(|object| !is_target(object)),
        }
    }
    objects
}
