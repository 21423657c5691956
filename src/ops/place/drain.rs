//! `--drain`: cordon some nodes, and evict their pods one by one.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::placement::{self, Placement, PodReason};
use crate::error::hinted;
use crate::model::Text;
use crate::model::affinity::Taint;
use crate::model::budget::BUDGET;
use crate::model::pod::{POD, Pod};
use crate::model::selector::Selector;
use crate::model::words::{count, some_of};
use crate::plan::{Decision, Outcome, Planner, Scope, Snapshot, Verdict, reasons};
use crate::scheduling::Scheduler;
use crate::scheduling::budgets::{self, Block, Ledger};
use crate::scheduling::change::CORDON_TAINT;
use crate::scheduling::index::{Index, NodeId, PodId, Presence};

reasons! {
    pub enum DrainReason {
        Fixed: Skip,
        NotReplaced: Wait,
    }
}

pub struct Drain {
    pub nodes: Vec<Text>,
    pub selector: Option<Selector>,
}

/// The live pods of these nodes that are in scope, by descending priority, then namespace and name.
pub fn live_pods(index: &Index<'_>, nodes: &[NodeId], scope: &Scope) -> Vec<(PodId, Arc<Pod>)> {
    let residents = nodes.iter().flat_map(|node| index.residents_of(*node));
    let live = residents.filter(|it| it.presence == Presence::Live && scope.selects(&it.pod.metadata));
    let mut pods: Vec<(PodId, Arc<Pod>)> = live.map(|resident| (resident.id, resident.pod.clone())).collect();
    pods.sort_by(|(_, a), (_, b)| {
        (Reverse(a.spec.priority()), a.metadata.place()).cmp(&(Reverse(b.spec.priority()), b.metadata.place()))
    });
    pods
}

impl Drain {
    /// Returns the answer.
    pub fn decide(
        &self,
        snapshot: &Snapshot,
        scheduler: &mut Scheduler<'_>,
        per_node: bool,
        planner: &mut Planner<'_>,
    ) -> Result<String> {
        ensure!(!snapshot.lacks(&planner.scope.list(&BUDGET)), "the snapshot does not hold the disruption budgets");
        let nodes = self.find_nodes(&scheduler.index)?;
        // The node lifecycle controller adds the taint, which spread constraints may honour.
        let taint = Taint { key: CORDON_TAINT.into(), effect: "NoSchedule".into(), ..Taint::default() };
        for node in &nodes {
            scheduler.index.edit_node(*node, |offer| {
                offer.is_cordoned = true;
                offer.taints = offer.taints.iter().cloned().chain([taint.clone()]).collect();
            });
        }
        scheduler.place_pending();
        let mut ledger = Ledger::default();
        for (id, pod) in live_pods(&scheduler.index, &nodes, planner.scope) {
            planner.push(evict(scheduler, &mut ledger, id, &pod, per_node));
        }
        let names = some_of(nodes.iter().map(|node| scheduler.index.names[*node]), 3);
        let is_narrowed = planner.scope.namespace.is_some() || !planner.scope.selector.is_empty();
        let subject = if is_narrowed { format!("As far as the pods in scope go, {names}") } else { names };
        Ok(answer(&subject, &planner.decisions))
    }

    fn find_nodes(&self, index: &Index<'_>) -> Result<Vec<NodeId>> {
        let mut nodes = Vec::new();
        for name in &self.nodes {
            let unknown =
                || hinted(format!("node {name} not found"), format!("there are: {}", some_of(&*index.names, 8)));
            nodes.push(index.node_named(*name).ok_or_else(unknown)?);
        }
        if let Some(selector) = &self.selector {
            let matching: Vec<NodeId> =
                index.nodes().filter(|node| selector.matches(&index.sites[*node].labels)).collect();
            ensure!(!matching.is_empty(), "--drain-selector {}: no node has such labels", selector.text);
            nodes.extend(matching);
        }
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }
}

fn evict(scheduler: &mut Scheduler<'_>, ledger: &mut Ledger, id: PodId, pod: &Arc<Pod>, per_node: bool) -> Decision {
    let from = Some(scheduler.index.names[scheduler.index.resident(id).node()]);
    let loss = if pod.spec.has_local_data() { "; the data in its emptyDir volume would be lost" } else { "" };
    let unmoved = |verdict: Verdict, why: String| {
        Decision::new(POD.handle(pod), verdict, why).with_facts(Placement { from, judged: None })
    };
    if pod.is_fixed() {
        return unmoved(DrainReason::Fixed.into(), "it belongs to its node, so a drain leaves it".to_owned());
    }
    if pod.metadata.controller().is_none() {
        return unmoved(
            DrainReason::NotReplaced.into(),
            format!("it has no controller, so the drain would lose it{loss}"),
        );
    }
    let covering = budgets::covering(scheduler.index.cluster, pod);
    if let Some((block, why)) = ledger.objection(&covering) {
        return unmoved(block.into(), format!("the drain would hang here: {why}{loss}"));
    }
    scheduler.index.forget(id);
    let replacement = scheduler.replacement(pod);
    let ruling = scheduler.place(&replacement);
    // One that becomes ready gives the budget its allowance back.
    if ruling.node().is_none() {
        ledger.charge(&covering);
    }
    let decision = placement::decision(&scheduler.index, &replacement, ruling, per_node, from);
    Decision { subject: POD.handle(pod), message: format!("{}{loss}", decision.message).into(), ..decision }
}

fn answer(nodes: &str, decisions: &[Decision]) -> String {
    let with = |holds: &dyn Fn(&Decision) -> bool| decisions.iter().filter(|decision| holds(decision)).count();
    let (moving, stranded) =
        (with(&|it| it.outcome() == Outcome::Act), with(&|it| it.reason() == Some(PodReason::Unschedulable)));
    let blocking = with(&|it| it.reason::<Block>().is_some());
    let lost = with(&|it| it.reason() == Some(DrainReason::NotReplaced));
    let unjudged = with(&|it| it.reason::<PodReason>().is_some()) - moving - stranded;
    let loses_data = |it: &Decision| {
        it.reason::<PodReason>().is_some() && it.subject.downcast::<Pod>().is_some_and(|pod| pod.spec.has_local_data())
    };
    let mut parts = vec![format!("{} would move, {stranded} strand and {blocking} block", count(moving, "pod"))];
    let others = [
        (lost, "would not be replaced"),
        (unjudged, "cannot be judged"),
        (with(&loses_data), "would lose emptyDir data"),
    ];
    parts.extend(others.iter().filter(|(number, _)| *number > 0).map(|(number, words)| format!("{number} {words}")));
    let verdict = match (stranded + blocking + lost, unjudged) {
        (0, 0) => "can be drained",
        (0, _) => "may or may not drain cleanly",
        _ => "cannot be drained cleanly",
    };
    format!("{nodes} {verdict}: {}.", parts.join("; "))
}
