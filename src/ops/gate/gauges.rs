//! The queue as metrics: how full each quota is, and who waits, as the pass leaves them.

use std::collections::BTreeMap;

use super::view::Fullness;
use crate::model::pod::POD;
use crate::model::{Text, Time};
use crate::plan::{ActionResult, Decision, Gauge, Outcome};

#[derive(Default)]
struct Waiting {
    pods: u32,
    oldest_seconds: f64,
}

pub fn of(decisions: &[Decision], now: Time) -> Vec<Gauge> {
    let (mut hard, mut used) = (Vec::new(), Vec::new());
    let mut waiting: BTreeMap<Text, Waiting> = BTreeMap::new();
    let is_pod = |decision: &Decision| decision.subject.kind == POD.kind();
    let are_all_released = !decisions.iter().any(|decision| is_pod(decision) && has_failed(decision));
    for decision in decisions {
        let meta = decision.subject.meta();
        for level in decision.facts::<Fullness>().iter().flat_map(|fullness| &fullness.resources) {
            let (labels, [limit, before, after]) =
                (["gate", &meta.namespace, &meta.name, &level.resource], level.amounts);
            hard.push((labels, limit.as_f64()));
            used.push((labels, if are_all_released || !has_failed(decision) { after } else { before }.as_f64()));
        }
        // A namespace whose queue has drained must report zero, not vanish.
        for group in decision.effective_groups().iter().filter(|group| !group.namespace.is_empty()) {
            waiting.entry(group.namespace).or_default();
        }
        if is_pod(decision) && (decision.outcome() == Outcome::Wait || has_failed(decision)) {
            let queue = waiting.entry(meta.namespace).or_default();
            let age = meta.creation_timestamp.map_or(0.0, |created| now.since(created).as_secs_f64());
            *queue = Waiting { pods: queue.pods + 1, oldest_seconds: queue.oldest_seconds.max(age) };
        }
    }
    let by_namespace = |name: &'static str, help: &'static str, value: fn(&Waiting) -> f64| {
        let samples = waiting.iter().map(|(namespace, queue)| (["gate", namespace.as_str()], value(queue)));
        Gauge::new(name, help, &["pass", "namespace"], samples)
    };
    let of_quotas = &["pass", "namespace", "quota", "resource"];
    vec![
        Gauge::new("kubectl_sched_quota_hard", "A quota's limit, in whole units or bytes.", of_quotas, hard),
        Gauge::new(
            "kubectl_sched_quota_used",
            "A quota's use after the last pass, in whole units or bytes.",
            of_quotas,
            used,
        ),
        by_namespace("kubectl_sched_waiting_pods", "Pods that the last pass left at the gate.", |it| it.pods.into()),
        by_namespace(
            "kubectl_sched_oldest_waiting_pod_age_seconds",
            "The age of the oldest pod that the last pass left at the gate.",
            |it| it.oldest_seconds,
        ),
    ]
}

/// A stale write is of a pod that is gone, or that somebody else released.
fn has_failed(decision: &Decision) -> bool {
    let last = decision.own_actions().last().and_then(|action| action.result.as_ref());
    last.is_some_and(|result| !matches!(result, ActionResult::Applied | ActionResult::Stale(_)))
}
