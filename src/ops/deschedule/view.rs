//! `deschedule`'s decisions in words: facts, messages and table rows.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use serde::Serialize;

use super::binding::{BINDING, Binding, Exemption};
use super::fleet::Reselection;
use super::prediction::{Division, Prediction};
use super::state::{Figures, State};
use crate::model::words::{count, some_of};
use crate::plan::{Decision, Facts, Row, TableShape};

const MOST_RECEIVERS_NAMED: usize = 3;

pub const TABLES: &[TableShape] = &[TableShape {
    kinds: &[],
    subject: "BINDING",
    columns: &["MEMBER", "REPLICAS", "READY", "STUCK"],
    minor: &["READY"],
    verb: "release",
    lists_all: false,
}];

#[derive(Default, Serialize)]
pub struct Findings {
    /// The short members.
    pub clusters: Vec<Figures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unplaced: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Box<Prediction>>,
    #[serde(skip)]
    pub reselection: Option<Reselection>,
}

impl Findings {
    pub fn division(&self) -> Option<&Division> {
        self.prediction.as_ref()?.division()
    }
}

impl Facts for Findings {
    fn rows(&self) -> Vec<Row> {
        if let Some(unplaced) = self.unplaced {
            return Row::one([String::new(), format!("{unplaced} unplaced")]);
        }
        // The prediction is for all that is released, so it follows the last of that.
        let last_lowered = self.clusters.iter().rfind(|member| member.is_lowered()).map(|member| member.index);
        let row = |member: &Figures| {
            let mut replicas = member.spec.to_string();
            if member.is_lowered() {
                replicas += &format!(" → {}", member.target);
            }
            if let Some(division) = self.division().filter(|_| last_lowered == Some(member.index)) {
                replicas += &format!(", {}", destinations(division, &self.clusters));
            }
            let stuck = member.count.as_ref().map_or("?".to_owned(), |count| count.stuck.to_string());
            Row {
                cells: vec![member.name.to_string(), replicas, member.ready.to_string(), stuck],
                verdict: Some(member.state.into()),
            }
        };
        self.clusters.iter().map(row).collect()
    }
}

pub fn exempt(binding: &Arc<Binding>, exemption: Exemption) -> Decision {
    let unplaced = binding.unplaced().filter(|_| exemption == Exemption::Unplaced);
    let message: Cow<'static, str> = match exemption {
        Exemption::UnsupportedKind => "only apps/v1 Deployments are descheduled".into(),
        Exemption::NotDynamicallyDivided => "its applied placement does not divide replicas by free capacity".into(),
        Exemption::Deleting => "the binding is being deleted".into(),
        Exemption::AllReady => "every member has its whole share ready".into(),
        Exemption::SchedulingSuspended => "scheduling is suspended, so nobody would place released replicas".into(),
        Exemption::Unplaced => {
            let (number, words) = unplaced.map(|(number, complaint)| (number, complaint.words())).unwrap_or_default();
            let all = count(binding.spec.replicas, "replica");
            format!("karmada-scheduler cannot place {number} of its {all}: {words}").into()
        }
        Exemption::SchedulerBehind => "karmada-scheduler has not yet placed the binding's last change".into(),
    };
    // Nearly all bindings are exempt.
    static NONE: LazyLock<Arc<Findings>> = LazyLock::new(Arc::default);
    let decision = Decision::new(BINDING.handle(binding), exemption, message);
    match unplaced {
        Some((number, _)) => decision.with_facts(Findings { unplaced: Some(number), ..Findings::default() }),
        None => Decision { facts: Some(NONE.clone()), ..decision },
    }
}

/// Names the members in the deciding state, what would come of a cut, and every unavailable member.
pub fn message(deciding: State, figures: &[Figures], prediction: Option<&Prediction>) -> String {
    let clauses = |state: State| Vec::from_iter(figures.iter().filter(|member| member.state == state).map(clause));
    let mut message = clauses(deciding).join("; ");
    message.extend(prediction.map(|prediction| format!(" ({})", outlook(prediction, figures))));
    if deciding != State::MemberUnavailable {
        message.extend(clauses(State::MemberUnavailable).iter().map(|clause| format!("; {clause}")));
    }
    message
}

fn clause(member: &Figures) -> String {
    let Figures { name, spec, .. } = member;
    let (held, refusal) = member.count.as_ref().map(|count| (count.held, count.refusal)).unwrap_or_default();
    match member.state {
        State::DispatchSuspended => format!("dispatching to {name} is suspended"),
        State::MemberUnavailable => format!("{name} cannot be read"),
        State::WorkloadMissing => format!("{name} does not have the Deployment"),
        State::ReplicasRetained => format!("{name} keeps its own replica count"),
        State::NoneUnschedulable => format!("{name} has no pod that has been unschedulable for long enough"),
        State::MemberBehind => format!("{name} holds only {held} of its {}", count(spec, "replica")),
        State::CreateRefused => format!("{name} refuses to create pods: {}", refusal.unwrap_or_default()),
        State::RolloutStalled => {
            format!("{name} has stuck pods of a template that no member runs yet, so a cut would cost healthy old ones")
        }
        State::AlreadyTaken => format!("the stuck pods in {name} are already released"),
        State::UnschedulableReplicas => {
            format!("{name} cannot place {} of its {}", spec - member.target, count(spec, "replica"))
        }
    }
}

fn outlook(prediction: &Prediction, figures: &[Figures]) -> String {
    let Some(division) = prediction.division() else { return "where they would go is unknown".to_owned() };
    match (division.unplaced, division.returning) {
        (0, 0) => format!("{}, so none would return", destinations(division, figures)),
        (0, returning) => format!("{}, so {returning} would return", destinations(division, figures)),
        (unplaced, _) => format!("{unplaced} would likely stay unplaced"),
    }
}

/// `likely to member1 +3`
fn destinations(division: &Division, figures: &[Figures]) -> String {
    if division.unplaced > 0 {
        return "likely unplaced".to_owned();
    }
    // The scheduler places all that is missing, which may be more than one member releases.
    let placed = division.placed();
    let is_one_members = figures.iter().any(|member| member.spec - member.target == placed);
    let total = if is_one_members { String::new() } else { format!("{placed} in all ") };
    let mut receivers = Vec::from_iter(division.clusters.iter().filter(|portion| portion.gets > 0));
    receivers.sort_by_key(|portion| Reverse(portion.gets));
    let receivers = receivers.iter().map(|portion| format!("{} +{}", portion.name, portion.gets));
    format!("{total}likely to {}", some_of(receivers, MOST_RECEIVERS_NAMED))
}
