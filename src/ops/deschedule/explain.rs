//! What `explain` says of a binding or its Deployment.

use std::time::Duration;

use super::binding::{BINDING, Binding, Exemption};
use super::division::Portion;
use super::fleet::Reselection;
use super::guard::Restraint;
use super::member;
use super::prediction::Prediction;
use super::state::{Figures, State};
use super::view::Findings;
use crate::model::workload::DEPLOYMENT;
use crate::plan::{Decision, Explanation, Grid, Question, Reason};

const MOST_PODS_LISTED: usize = 5;
const UNSUSPENDING: &str = "lifting the binding's spec.suspension";

pub fn explain(question: &Question<'_>, threshold: Duration) -> Vec<Explanation> {
    let is_asked = |binding: &Binding| {
        question.is_about(&BINDING, binding.metadata.namespace, &binding.metadata.name)
            || binding.is_of_deployment()
                && question.is_about(&DEPLOYMENT, binding.workload_namespace(), &binding.spec.resource.name)
    };
    let explain = |binding| {
        let (mut explanation, decision) = question.begin(BINDING.handle(&binding));
        let findings = decision.and_then(Decision::facts::<Findings>);
        let short = findings.map_or(&[][..], |findings| &findings.clusters);
        for member in Binding::members(&binding) {
            let line = format!("{}: share {}, {} ready", member.name, member.spec, member.ready);
            match short.iter().find(|figures| figures.name == member.name) {
                Some(figures) => describe(&mut explanation, &line, figures),
                None => explanation.say(line),
            }
        }
        if let Some(prediction) = findings.and_then(|findings| findings.prediction.as_deref()) {
            foretell(&mut explanation, prediction);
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
        let condition = member::unschedulable(pod).unwrap_or_default();
        let since = condition.last_transition_time.map(|time| format!(" since {time}")).unwrap_or_default();
        let state = if *stuck { "stuck" } else { "not yet stuck, unschedulable" };
        let said = if condition.message.is_empty() { "the scheduler left no message" } else { &condition.message };
        explanation.say(format!("  pod {} is {state}{since}: {said}", pod.metadata.name));
    }
    if pending.len() > MOST_PODS_LISTED {
        explanation.say(format!("  and {} more", pending.len() - MOST_PODS_LISTED));
    }
}

fn foretell(explanation: &mut Explanation, prediction: &Prediction) {
    match prediction {
        Prediction::Unknown(why) => explanation.say(format!("No prediction: {why}.")),
        Prediction::Unreadable(why) => explanation.say(format!("No prediction: {why}.")),
        Prediction::Known(division) => {
            let row = |it: &Portion| vec![it.name.to_string(), it.room.to_string(), it.gets.to_string()];
            let rows = division.clusters.iter().map(row).collect();
            if !division.clusters.is_empty() {
                explanation.show(Grid { header: vec!["ELIGIBLE CLUSTER", "ROOM", "WOULD GET"], rows });
            }
        }
    }
}

fn remedy(decision: Option<&Decision>, threshold: Duration) -> String {
    let seconds = threshold.as_secs_f64();
    let a_stuck_pod = format!("a pod that stays unschedulable for over {seconds} s (--unschedulable-threshold)");
    let remedy = if let Some(exemption) = decision.and_then(Decision::reason) {
        for_binding(exemption, &a_stuck_pod)
    } else if let Some(state) = decision.and_then(Decision::reason) {
        for_member(state, &a_stuck_pod)
    } else if let Some(restraint) = decision.and_then(Decision::reason) {
        for_cut(restraint, decision.and_then(|decision| decision.facts::<Findings>()?.reselection))
    } else {
        "a selector (-l) that includes the binding"
    };
    remedy.to_owned()
}

fn for_binding(exemption: Exemption, a_stuck_pod: &str) -> &str {
    match exemption {
        Exemption::UnsupportedKind => "nothing, since only Deployments are descheduled",
        Exemption::NotDynamicallyDivided => {
            "a policy that divides replicas as Aggregated, or Weighted with a dynamicWeight"
        }
        Exemption::Deleting => "nothing, since the binding is going away",
        Exemption::AllReady => a_stuck_pod,
        Exemption::SchedulingSuspended => UNSUSPENDING,
        Exemption::Unplaced => "room in a member that the placement allows, a wider placement, or fewer replicas",
        Exemption::SchedulerBehind => {
            "karmada-scheduler catching up; the binding's Scheduled condition says why it has not"
        }
    }
}

fn for_member(state: State, a_stuck_pod: &str) -> &str {
    match state {
        State::DispatchSuspended => UNSUSPENDING,
        State::MemberUnavailable => {
            "a working route to the member; the warning says what failed, and `check deschedule` tries each member"
        }
        State::WorkloadMissing | State::AlreadyTaken => "the member catching up with the share that Karmada gave it",
        State::ReplicasRetained => "removing the label resourcetemplate.karmada.io/retain-replicas from the Deployment",
        State::MemberBehind => {
            "the member catching up with its share; an override of its replicas, or a quota, may keep it from that"
        }
        State::CreateRefused => "lifting what refuses the pods in that member, such as a ResourceQuota",
        State::NoneUnschedulable => a_stuck_pod,
        State::RolloutStalled => "a ready pod of the new template in any member, or rolling the Deployment back",
        State::UnschedulableReplicas => "room for the stuck pods in that member; otherwise the next pass releases them",
    }
}

fn for_cut(restraint: Restraint, reselection: Option<Reselection>) -> &'static str {
    match restraint {
        Restraint::Evicting => "the eviction ending: when the members are healthy, or its grace period is over",
        Restraint::MayMoveWhole => match reselection {
            Some(Reselection::Requested) => "karmada-scheduler carrying out the reschedule, or --allow-reselect",
            Some(Reselection::UncheckedTerms | Reselection::UncheckedSpread) => {
                "reading the Clusters (`list clusters`, or files or a newer snapshot with them), or --allow-reselect"
            }
            Some(Reselection::Ineligible { .. }) => {
                "making that member eligible under every affinity, or --allow-reselect"
            }
            Some(Reselection::FewerGroups { .. }) => "a maxGroups for all eligible Clusters, or --allow-reselect",
            Some(Reselection::Overflow | Reselection::OtherSpread) | None => {
                "a placement without that, or --allow-reselect"
            }
        },
        Restraint::Cooldown => "waiting, or a shorter --cooldown",
        Restraint::NoRoom => "more room, more eligible Clusters, or --fit=false",
        Restraint::WouldReturn => {
            "more room in another eligible Cluster, estimators for karmada-scheduler, or --fit=false"
        }
    }
}
