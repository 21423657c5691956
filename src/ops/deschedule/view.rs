//! `deschedule`'s decisions in words: messages, table rows and explanations.

use std::time::Duration;

use serde::Serialize;

use super::binding::{BINDING, Binding, Exemption};
use super::member::{self, Figures, State};
use crate::model::words::count;
use crate::model::workload::DEPLOYMENT;
use crate::plan::{Decision, Explanation, Facts, Question, Reason, Row, TableShape};

const MOST_PODS_LISTED: usize = 5;

pub const TABLES: &[TableShape] = &[TableShape {
    kinds: &[],
    subject: "BINDING",
    columns: &["MEMBER", "REPLICAS", "READY", "STUCK"],
    verb: "release",
    lists_all: false,
}];

#[derive(Default, Serialize)]
pub struct Clusters {
    pub clusters: Vec<Figures>,
}

impl Facts for Clusters {
    fn rows(&self) -> Vec<Row> {
        let row = |member: &Figures| {
            let replicas = if member.target == member.spec {
                member.spec.to_string()
            } else {
                format!("{} → {}", member.spec, member.target)
            };
            let stuck = member.stuck.map_or("?".to_owned(), |stuck| stuck.to_string());
            Row {
                cells: vec![member.name.to_string(), replicas, member.ready.to_string(), stuck],
                verdict: Some(member.state.into()),
            }
        };
        self.clusters.iter().map(row).collect()
    }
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
    match member.state {
        State::DispatchSuspended => format!("dispatching to {name} is suspended"),
        State::MemberUnavailable => format!("{name} cannot be read"),
        State::WorkloadMissing => format!("{name} does not have the Deployment"),
        State::ReplicasRetained => format!("{name} keeps its own replica count"),
        State::NoneUnschedulable => format!("{name} has no pod that has been unschedulable for long enough"),
        State::MemberBehind => {
            format!("{name} holds only {} of its {}", member.held.unwrap_or(0), count(spec, "replica"))
        }
        State::AlreadyTaken => format!("the stuck pods in {name} are already released"),
        State::UnschedulableReplicas => {
            format!("{name} cannot place {} of its {}", spec - member.target, count(spec, "replica"))
        }
    }
}

pub fn explain(question: &Question<'_>, threshold: Duration) -> Vec<Explanation> {
    let is_asked = |binding: &Binding| {
        question.is_about(&BINDING, binding.metadata.namespace, &binding.metadata.name)
            || binding.is_of_deployment()
                && question.is_about(&DEPLOYMENT, binding.workload_namespace(), &binding.spec.resource.name)
    };
    let explain = |binding| {
        let (mut explanation, decision) = question.begin(BINDING.handle(&binding));
        let short = decision.and_then(|decision| decision.facts::<Clusters>()).map_or(&[][..], |facts| &facts.clusters);
        for member in Binding::members(&binding) {
            let line = format!("{}: share {}, {} ready", member.name, member.spec, member.ready);
            match short.iter().find(|figures| figures.name == member.name) {
                Some(figures) => describe(&mut explanation, &line, figures),
                None => explanation.say(line),
            }
        }
        explanation.ending(decision, remedy(decision, threshold))
    };
    question.snapshot.cluster().all(&BINDING).filter(|binding| is_asked(binding)).map(explain).collect()
}

fn describe(explanation: &mut Explanation, line: &str, figures: &Figures) {
    let counts = figures
        .stuck
        .zip(figures.held)
        .map(|(stuck, held)| format!(", {stuck} stuck, {held} held"))
        .unwrap_or_default();
    let target = if figures.target < figures.spec { format!(", new share {}", figures.target) } else { String::new() };
    explanation.say(format!("{line}{counts}{target} ({})", figures.state.name()));
    for (pod, stuck) in figures.unplaced.iter().take(MOST_PODS_LISTED) {
        let condition = member::unschedulable(pod).cloned().unwrap_or_default();
        let since = condition.last_transition_time.map(|time| format!(" since {time}")).unwrap_or_default();
        let state = if *stuck { "stuck" } else { "not yet stuck, unschedulable" };
        let said = if condition.message.is_empty() { "the scheduler left no message" } else { &condition.message };
        explanation.say(format!("  pod {} is {state}{since}: {said}", pod.metadata.name));
    }
    if figures.unplaced.len() > MOST_PODS_LISTED {
        explanation.say(format!("  and {} more", figures.unplaced.len() - MOST_PODS_LISTED));
    }
}

fn remedy(decision: Option<&Decision>, threshold: Duration) -> String {
    let seconds = threshold.as_secs_f64();
    let a_stuck_pod = format!("a pod that stays unschedulable for over {seconds} s (--unschedulable-threshold)");
    let unsuspending = "lifting the binding's spec.suspension";
    let remedy = if let Some(exemption) = decision.and_then(Decision::reason) {
        match exemption {
            Exemption::UnsupportedKind => "nothing, since only Deployments are descheduled",
            Exemption::NotDynamicallyDivided => {
                "a policy that divides replicas as Aggregated, or Weighted with a dynamicWeight"
            }
            Exemption::Deleting => "nothing, since the binding is going away",
            Exemption::AllReady => &a_stuck_pod,
            Exemption::SchedulingSuspended => unsuspending,
            Exemption::SchedulerBehind => {
                "karmada-scheduler catching up; the binding's Scheduled condition says why it has not"
            }
        }
    } else if let Some(state) = decision.and_then(Decision::reason) {
        match state {
            State::DispatchSuspended => unsuspending,
            State::MemberUnavailable => {
                "a way to read the member: the cluster proxy, --member-context or --member-file"
            }
            State::WorkloadMissing | State::MemberBehind | State::AlreadyTaken => {
                "the member catching up with the share that Karmada gave it"
            }
            State::ReplicasRetained => {
                "removing the label resourcetemplate.karmada.io/retain-replicas from the Deployment"
            }
            State::NoneUnschedulable => &a_stuck_pod,
            State::UnschedulableReplicas => {
                "room for the stuck pods in that member; otherwise the next pass releases them"
            }
        }
    } else {
        "a selector (-l) that includes the binding"
    };
    remedy.to_owned()
}
