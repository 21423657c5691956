//! `problems`: keeps each Problem's pool of spare environments at its size.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::kinds::{ENVIRONMENT, Environment, PROBLEM, Problem, Replicas};
use crate::model::words::count;
use crate::model::{Handle, Text, Time};
use crate::plan::{
    Access, Action, ActionResult, Change, Decision, Explanation, Facts, Hold, Limit, Outcome, Outline, Pass, Planner,
    Question, Reader, Reads, Reason, Row, Scope, Snapshot, Step, TableShape, reasons,
};

const PROBLEM_LABEL: &str = "problemName";
/// More than this is a slip of the finger, and planning it would exhaust memory.
const MOST_CREATES: i64 = 10_000;

const TABLES: &[TableShape] = &[TableShape {
    kinds: &[],
    subject: "PROBLEM",
    columns: &["DESIRED", "SPARE", "ASSIGNABLE", "ASSIGNED", "TOTAL"],
    minor: &["ASSIGNABLE", "ASSIGNED"],
    verb: "update",
    lists_all: false,
}];

pub struct Problems {
    pub max_deletes: Option<usize>,
}

reasons! {
    enum PoolReason {
        NoTemplate: Wait,
        TooMany: Wait,
        ScaleUp: Act,
        ScaleDown: Act,
        /// Of `--max-deletes`.
        ChangeLimit: Wait,
        StatusChanged: Act,
        UpToDate: Skip,
    }
}

#[derive(Clone, Copy, Serialize)]
struct Pool {
    desired: i64,
    spare: i64,
    /// As the actions leave them.
    replicas: Replicas,
    #[serde(skip)]
    before: Replicas,
}

impl Facts for Pool {
    fn rows(&self) -> Vec<Row> {
        let (before, after) = (self.before, self.replicas);
        let shift =
            |before: i64, after: i64| if before == after { after.to_string() } else { format!("{before} → {after}") };
        let spare = shift(self.spare, self.spare + after.total - before.total);
        Row::one([
            self.desired.to_string(),
            spare,
            shift(before.assignable, after.assignable),
            after.assigned.to_string(),
            shift(before.total, after.total),
        ])
    }
}

impl Reader for Problems {
    fn name(&self) -> &'static str {
        "problems"
    }

    fn access(&self) -> Vec<Access> {
        vec![
            Access::new(&PROBLEM, &["get", "list"]),
            Access::patch(&PROBLEM, "status"),
            // Where owner references are enforced, `blockOwnerDeletion` needs this.
            Access::new(&PROBLEM, &["update"]).on("finalizers").situational(),
            Access::new(&ENVIRONMENT, &["list", "create", "delete"]),
        ]
    }

    fn reads(&self, _: &Snapshot, scope: &Scope) -> Result<Reads> {
        let children = scope.lists_in_focus(&ENVIRONMENT).into_iter().map(|query| query.labelled(PROBLEM_LABEL.into()));
        Ok([scope.subjects(&PROBLEM), children.collect()].concat().into())
    }
}

impl Pass for Problems {
    fn outline(&self) -> Outline {
        Outline::new(TABLES, "Problems", vec![&PROBLEM, &ENVIRONMENT])
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let (cluster, scope) = (snapshot.cluster(), planner.scope);
        let mut children: HashMap<(Text, Text), Vec<Arc<Environment>>> = HashMap::new();
        for child in cluster.all(&ENVIRONMENT).filter(|child| !child.metadata.is_deleting()) {
            if let Some(problem) = child.metadata.labels.get(PROBLEM_LABEL).copied() {
                children.entry((child.metadata.namespace, problem)).or_default().push(child);
            }
        }
        let limit = self.max_deletes.map(|most| Limit { name: "--max-deletes", key: Text::default(), most });
        for problem in cluster.all(&PROBLEM).filter(|problem| scope.selects(&problem.metadata)) {
            let children = children
                .remove(&(problem.metadata.namespace, problem.metadata.name.as_str().into()))
                .unwrap_or_default();
            let decision = judge(&problem, children, limit, planner);
            planner.propose(decision);
        }
        Ok(())
    }

    fn close(&self, decisions: &mut [Decision], _: Time) {
        for decision in decisions {
            let is_open = |action: &Action| match action.step {
                Step::Change => !matches!(action.result, Some(ActionResult::Conflict(_) | ActionResult::Stale(_))),
                _ => action.result.is_none(),
            };
            if decision.actions.iter().any(|action| action.step == Step::Change) && decision.actions.iter().all(is_open)
            {
                settle_status(decision);
            }
        }
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        let mut problems: Vec<Handle> =
            question.objects(&PROBLEM).iter().map(|problem| PROBLEM.handle(problem)).collect();
        // An environment is this pass's business only when it is about to be deleted.
        let is_asked = |action: &Action| {
            action.change == Change::Delete
                && question.is_about(action.target.kind, action.target.meta().namespace, &action.target.meta().name)
        };
        problems.extend(
            question
                .decisions
                .iter()
                .filter(|decision| decision.actions.iter().any(is_asked))
                .map(|decision| decision.subject.clone()),
        );
        Ok(problems.into_iter().map(|problem| explain(question, problem)).collect())
    }
}

fn judge(
    problem: &Arc<Problem>,
    children: Vec<Arc<Environment>>,
    limit: Option<Limit>,
    planner: &mut Planner<'_>,
) -> Decision {
    let subject = PROBLEM.handle(problem);
    if let Some(wait) = children.iter().find_map(|child| Decision::unreadable(&subject, &ENVIRONMENT.handle(child))) {
        return wait;
    }
    let before = children.iter().fold(Replicas::default(), |replicas, child| tally(replicas, child, 1));
    let mut spare: Vec<Arc<Environment>> = children.into_iter().filter(|child| !child.is("Assigned")).collect();
    let pool =
        Pool { desired: problem.spec.assignable_replicas.max(0), spare: spare.len() as i64, replicas: before, before };
    let missing = if problem.metadata.is_deleting() { 0 } else { pool.desired - pool.spare };
    let state = format!("it has {} and wants {}", count(pool.spare, "spare environment"), pool.desired);

    let (mut reason, mut message, wanted) = match missing {
        0 => (PoolReason::UpToDate, state, Vec::new()),
        _ if missing > 0 && problem.spec.template.spec.is_none() => {
            (PoolReason::NoTemplate, format!("{state}, but has no template"), Vec::new())
        }
        1..=MOST_CREATES => (PoolReason::ScaleUp, state, vec![create_for(problem); missing as usize]),
        _ if missing > 0 => {
            (PoolReason::TooMany, format!("{state}, which is over the limit of {MOST_CREATES} new ones"), Vec::new())
        }
        _ => {
            // The sort is stable, and the children come by name.
            spare.sort_by_key(|child| (progress(child), Reverse(child.metadata.creation_timestamp)));
            let surplus = spare.iter().take(missing.unsigned_abs() as usize);
            (
                PoolReason::ScaleDown,
                state,
                surplus.map(|child| Action::delete(&ENVIRONMENT.handle(child)).limited_by(limit)).collect(),
            )
        }
    };
    let mut actions = planner.approved_part(&subject, wanted);
    if reason.outcome() == Outcome::Act && actions.is_empty() {
        return Hold::NotApproved.decision(subject, &message).with_facts(pool);
    }
    let deletes_left = limit.map_or(usize::MAX, |limit| planner.left(limit));
    let capped = missing < 0 && actions.len() > deletes_left;
    if capped {
        actions.truncate(deletes_left);
        message += &format!(", but --max-deletes leaves only {}", count(deletes_left, "deletion"));
        if actions.is_empty() {
            reason = PoolReason::ChangeLimit;
        }
    }
    let mut decision = Decision::new(subject, reason, message).with_facts(pool).with_actions(actions);
    decision.capped = capped;
    settle_status(&mut decision);
    if reason.outcome() == Outcome::Skip && !decision.actions.is_empty() {
        decision.verdict = PoolReason::StatusChanged.into();
        decision.message += ", and its status is out of date";
    }
    decision
}

/// Makes the status patch count the children as the actions leave them: as planned, or as they went.
fn settle_status(decision: &mut Decision) {
    let Some((mut pool, problem)) = decision.facts::<Pool>().copied().zip(decision.subject.downcast::<Problem>())
    else {
        return;
    };
    decision.actions.retain(|action| action.step == Step::Change);
    let made = decision.actions.iter().filter(|action| action.result.is_none() || action.was_applied());
    pool.replicas = made.fold(pool.before, |replicas, action| match action.target.downcast::<Environment>() {
        Some(deleted) => tally(replicas, &deleted, -1),
        None => tally(replicas, &Environment::default(), 1),
    });
    if problem.status.replicas != Some(pool.replicas) {
        decision.actions.push(
            Action::patch_status(&decision.subject, json!({"replicas": pool.replicas})).at(Step::Record).bookkeeping(),
        );
    }
    decision.facts = Some(Arc::new(pool));
}

fn tally(replicas: Replicas, child: &Environment, step: i64) -> Replicas {
    let when = |holds: bool| step * i64::from(holds);
    Replicas {
        total: replicas.total + step,
        scheduled: replicas.scheduled + when(child.is("Scheduled")),
        assignable: replicas.assignable + when(child.is("Ready") && !child.is("Assigned")),
        assigned: replicas.assigned + when(child.is("Ready") && child.is("Assigned")),
    }
}

fn progress(child: &Environment) -> Option<usize> {
    ["Scheduled", "Deployed", "Ready"].iter().rposition(|condition| child.is(condition))
}

fn create_for(problem: &Problem) -> Action {
    let (meta, template) = (&problem.metadata, &problem.spec.template);
    let prefix = format!("{}-", meta.name);
    let mut labels = template.metadata.labels.clone();
    labels.insert(PROBLEM_LABEL.to_owned(), meta.name.to_string());
    let mut owner = json!({"apiVersion": PROBLEM.api_version(), "kind": PROBLEM.name, "name": meta.name, "controller": true, "blockOwnerDeletion": true});
    if !meta.uid.is_empty() {
        owner["uid"] = json!(meta.uid);
    }
    let mut metadata =
        json!({"generateName": prefix, "namespace": meta.namespace, "labels": labels, "ownerReferences": [owner]});
    if !template.metadata.annotations.is_empty() {
        metadata["annotations"] = json!(template.metadata.annotations);
    }
    Action::create(
        &ENVIRONMENT.named(meta.namespace, &prefix, ""),
        json!({"metadata": metadata, "spec": template.spec}),
    )
}

fn explain(question: &Question<'_>, problem: Handle) -> Explanation {
    let (mut explanation, decision) = question.begin(problem);
    if let Some(Pool { before, .. }) = decision.and_then(Decision::facts::<Pool>) {
        let Replicas { total, scheduled, assignable, assigned } = before;
        explanation.say(format!(
            "{}: {scheduled} scheduled, {assignable} ready to assign, {assigned} in use",
            count(total, "environment")
        ));
    }
    for action in
        decision.iter().flat_map(|decision| &decision.actions).filter(|action| action.change == Change::Delete)
    {
        explanation.say(format!("{} goes, as one of the least advanced spare ones", action.target.meta().name));
    }
    let remedy = match decision.and_then(Decision::reason) {
        Some(PoolReason::NoTemplate) => "a spec.template.spec in the Problem",
        Some(PoolReason::ChangeLimit) => "a higher --max-deletes, or the next pass",
        Some(
            PoolReason::TooMany
            | PoolReason::ScaleUp
            | PoolReason::ScaleDown
            | PoolReason::StatusChanged
            | PoolReason::UpToDate,
        ) => "another spec.assignableReplicas, or environments being assigned",
        None => "a selector (-l) that includes the Problem",
    };
    explanation.ending(decision, remedy)
}
