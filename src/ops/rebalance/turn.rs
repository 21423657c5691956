//! One plugin's turn: what it may look at, and the way from its offer to a decision.

use std::collections::HashSet;
use std::sync::Arc;

use super::case::{Answer, Cap, Case};
use super::default_evictor::{DefaultEvictor, Objection};
use super::replay::Replay;
use super::scene::Scene;
use super::selection::Selection;
use super::tally::Tally;
use super::utilization::{Chart, Departure};
use super::view::{Grounds, Stage};
use crate::model::pod::{EVICT_ANNOTATION, POD, Pod};
use crate::model::{Key, Text, Time};
use crate::plan::{Group, Limit, Outcome, Planner};
use crate::scheduling::evictor::{Evictor, Findings, Offer, Reservations, Stay};
use crate::scheduling::index::Index;
use crate::scheduling::workloads::{set_of, workload_of};

/// What lasts from one turn to the next.
pub struct Desk<'a> {
    pub evictor: Evictor<'a>,
    pub tally: Tally<'a>,
    pub replay: Replay<'a>,
    /// The policy's, in the order of [`Cap`].
    pub caps: [Option<u64>; 3],
    pub departures: Vec<Departure>,
    pub charts: Vec<Chart>,
}

pub struct Turn<'t, 'a, 'p> {
    pub scene: &'t Scene<'a>,
    pub stage: Stage,
    pub now: Time,
    filter: &'t DefaultEvictor,
    desk: &'t mut Desk<'a>,
    planner: &'t mut Planner<'p>,
    evicted: Vec<Arc<Pod>>,
    evicted_keys: HashSet<Key>,
}

impl<'t, 'a, 'p> Turn<'t, 'a, 'p> {
    pub fn new(
        scene: &'t Scene<'a>,
        stage: Stage,
        filter: &'t DefaultEvictor,
        desk: &'t mut Desk<'a>,
        planner: &'t mut Planner<'p>,
    ) -> Self {
        let (now, evicted, evicted_keys) = (planner.now, Vec::new(), HashSet::new());
        Self { scene, stage, now, filter, desk, planner, evicted, evicted_keys }
    }

    /// The pods that it evicted, in this round or an earlier one.
    pub fn finish(mut self) -> Vec<Arc<Pod>> {
        self.evicted.extend(self.desk.replay.evicted_at(self.stage.number).cloned());
        self.evicted
    }

    /// The cluster once the evictions so far have been made, and their replacements placed. `None` if unguarded.
    pub fn prediction(&self) -> Option<&Index<'a>> {
        self.desk.evictor.prediction()
    }

    /// The pods that have left their nodes in the prediction, each with the node of its replacement.
    pub fn moves(&self) -> &[(Arc<Pod>, Option<Text>)] {
        self.desk.evictor.moves()
    }

    pub fn has_evicted(&self, pod: &Pod) -> bool {
        !self.evicted_keys.is_empty() && self.evicted_keys.contains(&POD.key(&pod.metadata))
    }

    /// Whether any pod of a namespace can get a decision.
    pub fn decides_in(&self, namespace: Text) -> bool {
        self.planner.scope.has_namespace(namespace)
    }

    pub fn objections(&self, pod: &Pod) -> Vec<Objection> {
        self.filter.objections(self.scene, pod, self.now)
    }

    /// Whether the profile's evictor, with its `nodeFit`, would let a pod go.
    pub fn is_evictable(&self, pod: &Pod) -> bool {
        self.objections(pod).is_empty() && self.filter.lack_of_room(self.scene, pod).is_none()
    }

    pub fn sees(&mut self, selection: &Selection, pod: &Pod) -> bool {
        selection.hides(pod).map(|why| self.pass_over(pod, || why.to_owned())).is_none()
    }

    /// For `explain`: why the plugin does not select this pod.
    pub fn pass_over(&mut self, pod: &Pod, why: impl FnOnce() -> String) {
        self.desk.tally.note(self.stage.number, pod, why);
    }

    /// The same for any pod of which nothing has been said yet.
    pub fn pass_over_the_rest(&mut self, why: impl FnOnce(&Pod) -> String) {
        if let Some(pod) = self.desk.tally.watched() {
            self.pass_over(pod, || why(pod));
        }
    }

    /// The plugin cannot work.
    pub fn stand_down(&mut self, why: &str) {
        self.warn(&format!("does nothing: {why}"));
        self.pass_over_the_rest(|_| format!("the plugin does nothing: {why}"));
    }

    /// `what` follows the plugin's name.
    pub fn warn(&mut self, what: &str) {
        self.planner.warn(format!("{} {what}", self.stage.title()));
    }

    pub fn show(&mut self, mut chart: Chart) {
        chart.begin(self.scene, &self.desk.departures);
        self.desk.charts.push(chart);
    }

    pub fn offer(&mut self, pod: &Arc<Pod>, case: Case<'_>) -> Answer {
        if !self.is_in_scope(pod) {
            self.pass_over(pod, || format!("{}, but -l leaves it out", case.cause.why));
            return Answer::default();
        }
        let is_leaving = pod.metadata.is_deleting() || self.has_evicted(pod);
        let (group, replayed) = (self.group_of(pod), self.desk.replay.stage_of(pod));
        let is_listed =
            self.planner.earlier.listed.as_ref().is_none_or(|listed| listed.contains(&POD.key(&pod.metadata)));
        let is_to_decide = replayed.is_none() && is_listed && self.planner.scope.has_group(group);
        if !is_to_decide && !is_leaving {
            let is_evicted = replayed == Some(self.stage.number);
            self.evicted_keys.extend(is_evicted.then(|| POD.key(&pod.metadata)));
            return Answer { is_evicted, ..Answer::default() };
        }

        let (objections, moves_before) = (self.objections(pod), self.moves().len());
        let mut offer = self.prepare(pod, group, &case, &objections);
        offer.reservations.is_leaving = is_leaving;
        let (mut decision, findings) = self.desk.evictor.offer(&offer, self.planner);
        if let Some(why) =
            self.shortfall(pod, &case, &findings).filter(|_| decision.reason() == Some(Stay::WouldReturn))
        {
            decision.message = format!("{}; {why}", decision.message).into();
        }
        let answer = Answer {
            is_evicted: findings.is_counted,
            has_moved: self.moves().len() > moves_before,
            landing: findings.landing.as_ref().and_then(|landing| landing.node),
            cap: findings.limit.and_then(Cap::of_field),
        };
        if answer.is_evicted && self.evicted_keys.insert(POD.key(&pod.metadata)) {
            self.evicted.push(pod.clone());
        }
        if decision.outcome() == Outcome::Act {
            self.see_off(pod, answer.landing);
        }
        self.pass_over(pod, || decision.summary());
        if is_to_decide {
            let Findings { budgets, landing, receipt, is_counted, .. } = findings;
            let facts = Grounds {
                stage: self.stage,
                node: pod.spec.node_name,
                cause: case.cause.brief,
                objections: if is_counted && is_leaving { vec![Objection::Terminating] } else { objections },
                limit: answer.cap.map(Cap::word),
                budgets: decision.reason::<Stay>().is_none().then_some(budgets),
                landing,
                verdict: decision.verdict,
                workload: group.name,
                receipt,
                newest: self.desk.replay.newest,
            };
            self.desk.tally.keep(decision.with_facts(facts).in_groups([group]));
        }
        answer
    }

    /// Whether all these pods could move. If not, the first that could not, and why.
    pub fn rehearse(&mut self, cases: &[(&Arc<Pod>, Case<'_>)]) -> Option<(Arc<Pod>, String)> {
        if let Some((pod, _)) = cases.iter().find(|(pod, _)| !self.is_in_scope(pod)) {
            return Some(((*pod).clone(), "it is outside -n or -l".to_owned()));
        }
        let staying = cases.iter().filter(|(pod, _)| self.desk.replay.stage_of(pod).is_none());
        let offers: Vec<Offer<'_>> =
            staying.map(|(pod, case)| self.prepare(pod, self.group_of(pod), case, &self.objections(pod))).collect();
        self.desk.evictor.rehearse(&offers, self.now).map(|(pod, why)| (pod.clone(), why))
    }

    fn see_off(&mut self, pod: &Arc<Pod>, landing: Option<Text>) {
        self.desk.departures.push(Departure { pod: pod.clone(), landing });
        if pod.metadata.annotations.get(EVICT_ANNOTATION) == Some("false") {
            let (subject, mark) = (POD.handle(pod), format!("{EVICT_ANNOTATION}: \"false\""));
            self.planner.warn(format!("{subject} is annotated {mark}, which only the built-in policy honours"));
        }
    }

    /// `None` where the evictor's own words tell.
    fn shortfall(&self, pod: &Pod, case: &Case<'_>, findings: &Findings) -> Option<String> {
        let node = findings.landing.as_ref()?.failing_node().filter(|node| *node != pod.spec.node_name)?;
        let site = &self.prediction()?.sites[self.prediction()?.node_named(node)?];
        (!(case.helps)(site)).then(|| (case.shortfall)(site))
    }

    fn is_in_scope(&self, pod: &Pod) -> bool {
        self.decides_in(pod.metadata.namespace) && self.planner.scope.selector.matches(&pod.metadata.labels)
    }

    fn group_of(&self, pod: &Pod) -> Group {
        let name = match workload_of(self.scene.cluster, pod) {
            Some((kind, name)) => format!("{kind}/{name}"),
            None => format!("Pod/{}", pod.metadata.name),
        };
        Group { namespace: pod.metadata.namespace, name: name.into() }
    }

    fn prepare<'o>(&self, pod: &'o Arc<Pod>, group: Group, case: &'o Case<'_>, objections: &[Objection]) -> Offer<'o> {
        let mut reservations = Reservations {
            node_in_use: case.node_in_use.clone(),
            limits: self.limits_on(pod, case.most_per_node),
            ..Reservations::default()
        };
        if objections.is_empty() {
            reservations.no_room = self.filter.lack_of_room(self.scene, pod).or_else(|| case.no_room.clone());
        } else {
            reservations.protection = Some(Objection::all_in_words(objections, pod));
        }
        Offer {
            pod,
            reason: self.stage.plugin.into(),
            why: &case.cause.why,
            group,
            min_ready_seconds: set_of(self.scene.cluster, pod).map_or(0, |set| set.spec.min_ready_seconds.into()),
            helps: case.helps,
            reservations,
        }
    }

    fn limits_on(&self, pod: &Pod, most_per_node: Option<u64>) -> Vec<Limit> {
        let key = |cap: Cap| match cap {
            Cap::Total => Text::default(),
            Cap::Node => pod.spec.node_name,
            Cap::Namespace => pod.metadata.namespace,
            Cap::Plugin => format!("{} {}", self.stage.number, pod.spec.node_name).into(),
        };
        let limit = |cap: Cap, most: u64| Limit {
            name: cap.field(),
            key: key(cap),
            most: most.try_into().unwrap_or(usize::MAX),
        };
        let given = Cap::ALL.into_iter().zip(self.desk.caps.into_iter().chain([most_per_node]));
        given.filter_map(|(cap, most)| Some(limit(cap, most?))).collect()
    }
}
