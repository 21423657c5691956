//! What `explain` says of a binding or its Deployment.

use std::time::Duration;

use super::binding::{BINDING, Binding, Exemption};
use super::member;
use super::state::{Figures, State};
use super::view::Findings;
use crate::model::workload::DEPLOYMENT;
use crate::plan::{Decision, Explanation, Question, Reason};

const MOST_PODS_LISTED: usize = 5;

pub fn explain(question: &Question<'_>, threshold: Duration) -> Vec<Explanation> {
    let is_asked = |binding: &Binding| {
        question.is_about(&BINDING, binding.metadata.namespace, &binding.metadata.name)
            || binding.is_of_deployment()
                && question.is_about(&DEPLOYMENT, binding.workload_namespace(), &binding.spec.resource.name)
    };
    let explain = |binding| {
        let (mut explanation, decision) = question.begin(BINDING.handle(&binding));
        let short = decision.and_then(|decision| decision.facts::<Findings>()).map_or(&[][..], |facts| &facts.clusters);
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
    let count = figures.count.as_ref();
    let counts = count.map(|count| format!(", {} stuck, {} held", count.stuck, count.held)).unwrap_or_default();
    let target = if figures.is_lowered() { format!(", new share {}", figures.target) } else { String::new() };
    explanation.say(format!("{line}{counts}{target} ({})", figures.state.name()));
    let pending = count.map_or(&[][..], |count| &count.pending);
    for (pod, stuck) in pending.iter().take(MOST_PODS_LISTED) {
        let condition = member::unschedulable(pod).cloned().unwrap_or_default();
        let since = condition.last_transition_time.map(|time| format!(" since {time}")).unwrap_or_default();
        let state = if *stuck { "stuck" } else { "not yet stuck, unschedulable" };
        let said = if condition.message.is_empty() { "the scheduler left no message" } else { &condition.message };
        explanation.say(format!("  pod {} is {state}{since}: {said}", pod.metadata.name));
    }
    if pending.len() > MOST_PODS_LISTED {
        explanation.say(format!("  and {} more", pending.len() - MOST_PODS_LISTED));
    }
}

fn remedy(decision: Option<&Decision>, threshold: Duration) -> String {
    let seconds = threshold.as_secs_f64();
    let a_stuck_pod = format!("a pod that stays unschedulable for over {seconds} s (--unschedulable-threshold)");
    let unsuspending = "lifting the binding's spec.suspension";
    let catching_up = "the member catching up with the share that Karmada gave it";
    let remedy = if let Some(exemption) = decision.and_then(Decision::reason) {
        match exemption {
            Exemption::UnsupportedKind => "nothing, since only Deployments are descheduled",
            Exemption::NotDynamicallyDivided => {
                "a policy that divides replicas as Aggregated, or Weighted with a dynamicWeight"
            }
            Exemption::Deleting => "nothing, since the binding is going away",
            Exemption::AllReady => &a_stuck_pod,
            Exemption::SchedulingSuspended => unsuspending,
            Exemption::Unplaced => "room in a member that the placement allows, a wider placement, or fewer replicas",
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
            State::WorkloadMissing | State::AlreadyTaken => catching_up,
            State::MemberBehind => {
                &format!("{catching_up}; an override of its replicas, or a quota, may keep it from that")
            }
            State::CreateRefused => "lifting what refuses the pods in that member, such as a ResourceQuota",
            State::RolloutStalled => {
                "a ready pod of the new template in any member, or rolling the Deployment back to the old one"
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
