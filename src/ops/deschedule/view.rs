//! `deschedule`'s decisions in words: facts, messages and table rows.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::binding::{BINDING, Binding, Exemption};
use super::state::{Figures, State};
use crate::model::words::count;
use crate::plan::{Decision, Facts, Row, TableShape};

pub const TABLES: &[TableShape] = &[TableShape {
    kinds: &[],
    subject: "BINDING",
    columns: &["MEMBER", "REPLICAS", "READY", "STUCK"],
    verb: "release",
    lists_all: false,
}];

#[derive(Default, Serialize)]
pub struct Findings {
    /// The short members.
    pub clusters: Vec<Figures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unplaced: Option<i64>,
}

impl Facts for Findings {
    fn rows(&self) -> Vec<Row> {
        if let Some(unplaced) = self.unplaced {
            return Row::one([String::new(), format!("{unplaced} unplaced")]);
        }
        let row = |member: &Figures| {
            let replicas = if member.target == member.spec {
                member.spec.to_string()
            } else {
                format!("{} → {}", member.spec, member.target)
            };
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
            let (number, words) = unplaced.map_or((0, ""), |(number, complaint)| (number, complaint.words()));
            let all = count(binding.spec.replicas, "replica");
            format!("karmada-scheduler cannot place {number} of its {all}: {words}").into()
        }
        Exemption::SchedulerBehind => "karmada-scheduler has not yet placed the binding's last change".into(),
    };
    let findings = Findings { unplaced: unplaced.map(|(number, _)| number), ..Findings::default() };
    Decision::new(BINDING.handle(binding), exemption, message).with_facts(findings)
}

/// Names the members in the deciding state, and every unavailable one.
pub fn message(deciding: State, figures: &[Figures]) -> String {
    let in_state = |state: State| figures.iter().filter(move |member| member.state == state);
    let mut clauses: Vec<String> = in_state(deciding).map(clause).collect();
    if deciding != State::MemberUnavailable {
        clauses.extend(in_state(State::MemberUnavailable).map(clause));
    }
    clauses.join("; ")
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
