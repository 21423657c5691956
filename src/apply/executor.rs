//! Carries out one round of a plan: step by step, groups side by side, each group in order.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use futures::{StreamExt, stream};

use super::throttle::Throttle;
use super::write::{Writer, Written};
use super::{Stop, events};
use crate::client::Api;
use crate::model::{Key, Text, Time};
use crate::plan::{Action, ActionResult, Change, Decision, Declaration, Group, Outcome, Pass, Role, Step};
use crate::report::progress;

pub struct Executor<'a> {
    pass: &'a dyn Pass,
    writer: Writer,
    concurrency: usize,
    now: Time,
}

/// A decision's position in the plan, and an action's in the decision.
type Position = (usize, usize);

/// What the writes of a round have shown so far.
#[derive(Default)]
struct Round {
    /// The groups to decide again: those that met a conflict, and those with an action put off to a later round.
    conflicted: BTreeSet<Group>,
    /// Groups in which nothing more is tried, and why.
    blocked: HashMap<Group, &'static str>,
    /// Groups in which a handed-on change was applied, in any round.
    unbarred: HashSet<Group>,
    /// Bundles of which some write was not applied.
    broken: HashSet<(Group, Text)>,
    /// Groups in which some write was not applied.
    incomplete: HashSet<Group>,
    /// The resource version that each object's last write returned.
    versions: HashMap<Key, String>,
    /// Objects that a server dry run only pretended to create.
    imagined: HashSet<Key>,
    /// Whether a change was turned down, so that subjects that wait may yet get their turn.
    has_turned_down: bool,
    is_last: bool,
}

impl<'a> Executor<'a> {
    pub fn new(
        pass: &'a dyn Pass,
        declared: Declaration,
        api: &Api,
        stop: &Stop,
        server_dry_run: bool,
        concurrency: usize,
        now: Time,
    ) -> Self {
        let throttle = Throttle::new(concurrency);
        let writer = Writer { api: api.clone(), declared, server_dry_run, stop: stop.clone(), throttle };
        Self { pass, writer, concurrency, now }
    }

    /// Gives every action that has no result one, and returns the groups that must be decided again.
    pub async fn run_round(&self, decisions: &mut [Decision], is_last: bool) -> BTreeSet<Group> {
        let was_handed_on = |action: &Action| action.is_handed_on && action.was_applied();
        let made = decisions.iter().filter(|decision| decision.actions.iter().any(was_handed_on));
        let unbarred = made.flat_map(Decision::effective_groups).collect();
        let round = RefCell::new(Round { is_last, unbarred, ..Round::default() });
        let pending = decisions.iter().flat_map(|decision| &decision.actions).filter(|action| action.result.is_none());
        let _progress = progress::start("Writing", Some(pending.count()));
        for step in [Step::Change, Step::Record, Step::Finish] {
            if step == Step::Record {
                self.pass.close(decisions, self.now);
            }
            for wave in waves(decisions, step) {
                let lanes = stream::iter(lanes(decisions, wave)).map(|lane| self.run_lane(decisions, lane, &round));
                let results: Vec<(Position, Written)> = lanes.buffer_unordered(self.concurrency).concat().await;
                for ((decision, action), Written { result, in_doubt, .. }) in results {
                    let action = &mut decisions[decision].actions[action];
                    (action.result, action.in_doubt) = (Some(result), in_doubt);
                }
            }
        }
        round.into_inner().conflicted
    }

    async fn run_lane(
        &self,
        decisions: &[Decision],
        lane: Vec<Position>,
        round: &RefCell<Round>,
    ) -> Vec<(Position, Written)> {
        let mut results = Vec::new();
        for position in lane {
            let decision = &decisions[position.0];
            let (action, groups) = (&decision.actions[position.1], decision.effective_groups());
            let obstacle = self.writer.stop.reason().or_else(|| round.borrow_mut().obstacle(decision, action, &groups));
            let written = match obstacle {
                Some(why) => ActionResult::NotTried(why.to_owned()).into(),
                None => {
                    let version = round.borrow().versions.get(&action.target.key()).cloned();
                    let mut written = self.writer.apply(action, version.as_deref()).await;
                    round.borrow_mut().note(action, &groups, &mut written, self.writer.server_dry_run);
                    self.record_events(decision, action, &written.result).await;
                    written
                }
            };
            progress::advance(1);
            results.push((position, written));
        }
        results
    }

    async fn record_events(&self, decision: &Decision, action: &Action, result: &ActionResult) {
        // A conflict is not the last word: the next round may settle it.
        if self.writer.server_dry_run || matches!(result, ActionResult::Conflict(_)) {
            return;
        }
        let mut finished = action.clone();
        finished.result = Some(result.clone());
        for event in self.pass.events(decision, &finished) {
            events::record(&self.writer, &event, self.now).await;
        }
    }

    /// Records the events that only the final results can tell.
    pub async fn conclude(&self, decisions: &[Decision]) {
        for decision in decisions {
            for action in &decision.actions {
                if let Some(ActionResult::Conflict(why)) = &action.result {
                    self.record_events(decision, action, &ActionResult::Failed(why.clone())).await;
                }
            }
        }
        if self.writer.server_dry_run {
            return;
        }
        let waiting = decisions.iter().filter(|decision| decision.outcome() == Outcome::Wait);
        stream::iter(waiting.filter_map(|decision| self.pass.event_of_waiting(decision)))
            .for_each_concurrent(self.concurrency, async |event| events::record(&self.writer, &event, self.now).await)
            .await;
        let mut by_reason: BTreeMap<&'static str, Vec<&Decision>> = BTreeMap::new();
        for decision in decisions.iter().filter(|decision| decision.announced) {
            by_reason.entry(decision.verdict.name()).or_default().push(decision);
        }
        for (reason, waiting) in by_reason {
            events::announce(&self.writer, self.pass.name(), reason, &waiting, self.now, self.concurrency).await;
        }
    }
}

/// The step's pending actions in the plan's order. One that waits for the earlier ones begins a new wave.
fn waves(decisions: &[Decision], step: Step) -> Vec<Vec<Position>> {
    let mut waves = Vec::<Vec<Position>>::new();
    for (index, decision) in decisions.iter().enumerate() {
        for (place, action) in decision.actions.iter().enumerate() {
            if action.step != step || action.result.is_some() {
                continue;
            }
            match waves.last_mut() {
                Some(wave) if !matches!(action.role, Role::InTurn | Role::Dependent) => wave.push((index, place)),
                _ => waves.push(vec![(index, place)]),
            }
        }
    }
    waves
}

/// A wave's actions by their first group.
fn lanes(decisions: &[Decision], wave: Vec<Position>) -> Vec<Vec<Position>> {
    let (mut lanes, mut lane_of) = (Vec::<Vec<Position>>::new(), HashMap::new());
    for position in wave {
        let lane = *lane_of.entry(decisions[position.0].first_group()).or_insert_with(|| {
            lanes.push(Vec::new());
            lanes.len() - 1
        });
        lanes[lane].push(position);
    }
    lanes
}

fn bundle_of(action: &Action, groups: &[Group]) -> Option<(Group, Text)> {
    groups.first().copied().zip(action.bundle)
}

impl Round {
    /// Why an action must not be sent.
    fn obstacle(&mut self, decision: &Decision, action: &Action, groups: &[Group]) -> Option<&'static str> {
        let is_outdated = match action.role {
            Role::Summary => !self.conflicted.is_empty() && !self.is_last,
            Role::Independent | Role::Prerequisite | Role::InTurn | Role::Dependent => {
                action.step != Step::Change && groups.iter().any(|group| self.conflicted.contains(group))
            }
        };
        if is_outdated {
            // It is planned again, so all that it belongs to must be.
            self.conflicted.extend(groups);
            Some("an earlier write met a conflict")
        } else if action.step == Step::Record
            && decision.outcome() == Outcome::Wait
            && self.has_turned_down
            && !self.is_last
        {
            self.conflicted.extend(groups);
            Some("another change was turned down, so it may not have to wait")
        } else if let Some(why) = groups.iter().find_map(|group| self.blocked.get(group)) {
            Some(why)
        } else if bundle_of(action, groups).is_some_and(|bundle| self.broken.contains(&bundle)) {
            Some("a change that goes with it was not applied")
        } else if action.role == Role::Dependent && !self.incomplete.is_empty() {
            self.conflicted.extend(groups);
            Some("an earlier change that it may count on was not applied")
        } else if action.step == Step::Finish && groups.iter().any(|group| self.incomplete.contains(group)) {
            Some("an earlier write was not applied, so this is left for the next pass")
        } else if action.change == Change::Patch && self.imagined.contains(&action.target.key()) {
            Some("a server dry run cannot patch an object that it did not really create")
        } else {
            None
        }
    }

    fn note(&mut self, action: &Action, groups: &[Group], written: &mut Written, server_dry_run: bool) {
        if written.result == ActionResult::Applied {
            self.versions.extend(written.version.clone().map(|version| (action.target.key(), version)));
            if server_dry_run && action.change == Change::Create {
                self.imagined.insert(action.target.key());
            }
            self.unbarred.extend(groups.iter().filter(|_| action.is_handed_on));
            return;
        }
        if let ActionResult::Rejected(why) = &written.result
            && action.is_handed_on
            && !groups.iter().any(|group| self.unbarred.contains(group))
        {
            written.result = ActionResult::Barred(why.clone());
        }
        self.incomplete.extend(groups);
        self.broken.extend(bundle_of(action, groups));
        self.has_turned_down |=
            !action.bookkeeping && matches!(written.result, ActionResult::Rejected(_) | ActionResult::Refused(_));
        let mut block = |why: &'static str| self.blocked.extend(groups.iter().map(|group| (*group, why)));
        if action.role == Role::Prerequisite {
            block("a write that it depends on was not applied");
        } else if matches!(written.result, ActionResult::Denied(_)) {
            block("an admission webhook denied an eviction in its group, and may be moving that pod itself");
        }
        if matches!(written.result, ActionResult::Conflict(_) | ActionResult::Barred(_)) {
            self.conflicted.extend(groups);
        }
    }
}
