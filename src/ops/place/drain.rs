//! `--drain`: cordon some nodes, and evict their pods one by one.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::nodes::{live_pods, scope_caveat};
use super::placement::{self, Placement};
use crate::error::hinted;
use crate::model::Text;
use crate::model::affinity::Taint;
use crate::model::node::CORDON_TAINT;

use crate::model::pod::{POD, Pod};
use crate::model::selector::Selector;
use crate::model::words::{count, some_of};
use crate::plan::{Decision, Planner, Verdict, reasons};
use crate::scheduling::Coverage;
use crate::scheduling::budgets::Ledger;
use crate::scheduling::index::{Index, NodeId, PodId};
use crate::scheduling::{Ruling, Scheduler};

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

impl Drain {
    /// Returns the answer.
    pub fn decide(&self, scheduler: &mut Scheduler<'_>, per_node: bool, planner: &mut Planner<'_>) -> Result<String> {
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
        let coverage = Coverage::new(scheduler.index.cluster);
        let mut evictions =
            Evictions { scheduler, per_node, coverage, ledger: Ledger::default(), tally: Tally::default() };
        for (id, pod) in live_pods(&evictions.scheduler.index, &nodes, planner.scope) {
            planner.push(evictions.evict(id, &pod));
        }
        let names = some_of(nodes.iter().map(|node| evictions.scheduler.index.names[*node]), 3);
        Ok(format!("{names} {}{}", evictions.tally.in_words(), scope_caveat(planner.scope)))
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

struct Evictions<'s, 'a> {
    scheduler: &'s mut Scheduler<'a>,
    per_node: bool,
    coverage: Coverage,
    ledger: Ledger,
    tally: Tally,
}

/// Numbers of pods.
#[derive(Default)]
struct Tally {
    moving: usize,
    stranded: usize,
    blocking: usize,
    not_replaced: usize,
    /// They tolerate the cordon, and land on a cordoned node.
    returning: usize,
    unjudged: usize,
    losing_data: usize,
}

impl Evictions<'_, '_> {
    fn evict(&mut self, id: PodId, pod: &Arc<Pod>) -> Decision {
        let Self { scheduler, ledger, tally, .. } = self;
        let from = Some(scheduler.index.names[scheduler.index.resident(id).node()]);
        let loss = if pod.spec.has_local_data() { "; the data in its emptyDir volume would be lost" } else { "" };
        let unmoved = |verdict: Verdict, why: String| {
            Decision::new(POD.handle(pod), verdict, why).with_facts(Placement { from, judged: None })
        };
        if pod.is_fixed() {
            return unmoved(DrainReason::Fixed.into(), "it belongs to its node, so a drain leaves it".to_owned());
        }
        tally.losing_data += usize::from(pod.spec.has_local_data());
        if pod.metadata.controller().is_none() {
            tally.not_replaced += 1;
            return unmoved(
                DrainReason::NotReplaced.into(),
                format!("it has no controller, so the drain would lose it{loss}"),
            );
        }
        let covering = self.coverage.of(pod);
        if let Some((block, why)) = ledger.objection(&covering) {
            tally.blocking += 1;
            return unmoved(block.into(), format!("the drain would hang here: {why}{loss}"));
        }
        scheduler.index.forget(id);
        let replacement = scheduler.replacement(pod);
        let ruling = scheduler.place(&replacement);
        let returns = ruling.node().is_some_and(|node| scheduler.index.sites[node].offer.is_cordoned);
        match (ruling.node(), &ruling) {
            (Some(_), _) if returns => tally.returning += 1,
            (Some(_), _) => tally.moving += 1,
            (None, Ruling::Judged(_)) => tally.stranded += 1,
            (None, _) => tally.unjudged += 1,
        }
        // One that becomes ready gives the budget its allowance back.
        if ruling.node().is_none() {
            ledger.charge(&covering);
        }
        let decision = placement::decision(&scheduler.index, &replacement, ruling, self.per_node, from);
        let cordon = if returns { "; it tolerates that node's cordon" } else { "" };
        Decision { subject: POD.handle(pod), message: format!("{}{cordon}{loss}", decision.message).into(), ..decision }
    }
}

impl Tally {
    /// Follows the nodes' names.
    fn in_words(&self) -> String {
        let Self { moving, stranded, blocking, not_replaced, returning, unjudged, losing_data } = *self;
        let verdict = match (stranded + blocking + not_replaced + returning, unjudged) {
            (0, 0) => "can be drained",
            (0, _) => "may or may not drain cleanly",
            _ => "cannot be drained cleanly",
        };
        let mut words =
            format!("{verdict}: {} would move, {stranded} strand and {blocking} block", count(moving, "pod"));
        for (number, fate) in [
            (not_replaced, "would not be replaced"),
            (returning, "would land on a cordoned node"),
            (unjudged, "cannot be judged"),
            (losing_data, "would lose emptyDir data"),
        ] {
            if number > 0 {
                words += &format!("; {number} {fate}");
            }
        }
        words + "."
    }
}
