//! `--lose-each`: one domain after another stops answering, and its pods are replaced.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::nodes::{DOMAIN, live_pods, nodes_by_value, scope_caveat};

use crate::model::Text;
use crate::model::affinity::Taint;
use crate::model::node::UNREACHABLE_TAINT;
use crate::model::words::{count, some_of};
use crate::plan::{Decision, Facts, Planner, Row, Scope, TableShape, reasons};
use crate::scheduling::index::{NodeId, Presence};
use crate::scheduling::objection::Tally;
use crate::scheduling::workloads::workload_of;
use crate::scheduling::{Ruling, Scheduler};

pub const TABLE: TableShape = TableShape {
    kinds: &[],
    subject: "WITHOUT",
    columns: &["NODES", "PODS", "STRANDED"],
    minor: &[],
    verb: "place",
    lists_all: true,
};

reasons! {
    pub enum OutageReason {
        Strands: Wait,
        /// None is known to strand, but some replacements cannot be judged.
        NotModelled: Wait,
        Survives: Skip,
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Outage {
    nodes: usize,
    pods: usize,
    stranded: usize,
    not_replaced: usize,
    not_modelled: usize,
    /// Replacements that tolerate the outage, and so are placed on a lost node.
    returning: usize,
    workloads: Vec<Stranded>,
    #[serde(skip)]
    has_stateful_pods: bool,
}

#[derive(Serialize)]
struct Stranded {
    kind: Text,
    namespace: Text,
    name: Text,
    stranded: usize,
    /// To the first of them.
    objections: Tally,
}

impl Stranded {
    fn in_words(&self) -> String {
        let Self { kind, namespace, name, stranded, objections } = self;
        format!("{stranded} of {} {namespace}/{name} ({objections})", kind.to_lowercase())
    }
}

impl Facts for Outage {
    fn rows(&self) -> Vec<Row> {
        Row::one([self.nodes, self.pods, self.stranded].map(|number| number.to_string()))
    }

    fn details(&self) -> Vec<String> {
        self.workloads.iter().map(Stranded::in_words).collect()
    }
}

/// Returns the answer.
pub fn decide(key: Text, scheduler: &mut Scheduler<'_>, planner: &mut Planner<'_>) -> Result<String> {
    let domains = nodes_by_value(&scheduler.index, key)?;
    scheduler.place_pending();
    let start = scheduler.index.mark();
    for (value, nodes) in &domains {
        planner.push(lose(scheduler, nodes, planner.scope).decision(*value));
        scheduler.index.undo_to(start);
    }
    let with = |reason: OutageReason| {
        let decisions = planner.decisions.iter().filter(move |decision| decision.reason() == Some(reason));
        Vec::from_iter(decisions.map(|decision| decision.subject.meta().name.as_str()))
    };
    let answer = match (with(OutageReason::Strands), with(OutageReason::NotModelled)) {
        (fatal, _) if !fatal.is_empty() => {
            format!("Pods would be stranded by losing {} of {}: {}.", fatal.len(), domains.len(), some_of(fatal, 5))
        }
        (_, unknown) if !unknown.is_empty() => {
            format!("No pod is known to strand, but some cannot be judged after losing {}.", some_of(unknown, 5))
        }
        _ => format!("Every replacement would find a node after losing any one {key}{}.", caveats(&planner.decisions)),
    };
    Ok(answer + scope_caveat(planner.scope))
}

/// What even a survivable outage costs.
fn caveats(decisions: &[Decision]) -> String {
    let outages = || decisions.iter().filter_map(Decision::facts::<Outage>);
    let worst = Outage {
        not_replaced: outages().map(|outage| outage.not_replaced).max().unwrap_or(0),
        returning: outages().map(|outage| outage.returning).max().unwrap_or(0),
        has_stateful_pods: outages().any(|outage| outage.has_stateful_pods),
        ..Outage::default()
    };
    worst.caveats()
}

fn lose(scheduler: &mut Scheduler<'_>, nodes: &[NodeId], scope: &Scope) -> Outage {
    let taints = ["NoSchedule", "NoExecute"].map(|effect| Taint {
        key: UNREACHABLE_TAINT.into(),
        effect: effect.into(),
        ..Taint::default()
    });
    for node in nodes {
        scheduler.index.edit_node(*node, |offer| offer.taints = offer.taints.iter().chain(&taints).cloned().collect());
    }
    let mut pods = live_pods(&scheduler.index, nodes, scope);
    pods.retain(|(_, pod)| !pod.is_fixed());
    pods.iter().for_each(|(id, _)| scheduler.index.set_presence(*id, Presence::Terminating));

    let mut outage = Outage { nodes: nodes.len(), pods: pods.len(), ..Outage::default() };
    let mut workloads: BTreeMap<[Text; 3], Stranded> = BTreeMap::new();
    for (_, pod) in &pods {
        let Some((kind, name)) = workload_of(scheduler.index.cluster, pod) else {
            outage.not_replaced += 1;
            continue;
        };
        outage.has_stateful_pods |= pod.is_controlled_by("StatefulSet");
        match scheduler.place(&scheduler.replacement(pod)) {
            Ruling::Judged(judgement) if judgement.feasible.is_empty() => {
                let namespace = pod.metadata.namespace;
                let first = || Stranded { kind, namespace, name, stranded: 0, objections: judgement.tally() };
                workloads.entry([namespace, name, kind]).or_insert_with(first).stranded += 1;
                outage.stranded += 1;
            }
            Ruling::Judged(judgement) => {
                outage.returning +=
                    usize::from(judgement.choice().is_some_and(|node| nodes.binary_search(&node).is_ok()))
            }
            Ruling::OtherScheduler | Ruling::Gated | Ruling::NotModelled(_) => outage.not_modelled += 1,
        }
    }
    Outage { workloads: workloads.into_values().collect(), ..outage }
}

impl Outage {
    fn caveats(&self) -> String {
        let mut caveats = String::new();
        if self.not_replaced > 0 {
            caveats += &format!("; nothing replaces {} without a controller", count(self.not_replaced, "pod"));
        }
        if self.returning > 0 {
            caveats += &format!(
                "; {} would tolerate the outage, land on a lost node and not run",
                count(self.returning, "replacement")
            );
        }
        if self.has_stateful_pods {
            caveats += "; a StatefulSet's pods wait until the node is deleted or marked out of service";
        }
        caveats
    }

    fn decision(self, value: Text) -> Decision {
        let (reason, mut message) = match (self.stranded, self.not_modelled) {
            (0, 0) => (OutageReason::Survives, "every replacement finds a node".to_owned()),
            (0, _) => (OutageReason::NotModelled, "no replacement is known to strand".to_owned()),
            (stranded, _) => {
                let workloads = some_of(self.workloads.iter().map(Stranded::in_words), 3);
                (OutageReason::Strands, format!("{} would fit nowhere: {workloads}", count(stranded, "replacement")))
            }
        };
        if self.not_modelled > 0 {
            message += &format!("; {} cannot be judged", count(self.not_modelled, "pod"));
        }
        message += &self.caveats();
        Decision::new(DOMAIN.named(Text::default(), &value, ""), reason, message).with_facts(self)
    }
}
