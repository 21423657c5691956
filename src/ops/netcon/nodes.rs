//! `scores --nodes`: the same ranking for any cluster's Nodes, read-only.

use std::sync::Arc;

use anyhow::Result;

use super::election::{self, Candidacy, Entrant, Scoring, Standing};
use super::scores::TABLES;
use crate::model::node::{NODE, Node};
use crate::model::quantity::{Amount, Quantities};
use crate::model::usage::NODE_METRICS;
use crate::plan::{
    Access, Cluster, Explanation, Outline, Pass, Planner, Query, Question, Reader, Reads, Scope, Snapshot,
};

pub struct NodeScores(pub Scoring);

impl Reader for NodeScores {
    fn name(&self) -> &'static str {
        "scores"
    }

    fn access(&self) -> Vec<Access> {
        vec![Access::list(&NODE), Access::list(&NODE_METRICS)]
    }

    fn reads(&self, _: &Snapshot, scope: &Scope) -> Result<Reads> {
        Ok(vec![Query::all(&NODE_METRICS), Query::all(&NODE).labelled(scope.selector.text)].into())
    }
}

impl Pass for NodeScores {
    fn outline(&self) -> Outline {
        Outline::new(TABLES, "nodes", vec![&NODE]).cluster_scoped()
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let cluster = snapshot.cluster();
        let entrants = cluster.all(&NODE).map(|node| entrant(cluster, &node)).collect();
        self.0.rank(entrants).iter().for_each(|entrant| planner.push(entrant.decision()));
        Ok(())
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        let begun = question.objects(&NODE).into_iter().map(|node| question.begin(NODE.handle(&node)));
        Ok(begun.map(|(explanation, decision)| explanation.ending(decision, election::remedy(decision))).collect())
    }
}

fn entrant(cluster: Cluster<'_>, node: &Arc<Node>) -> Entrant {
    let metrics = cluster.get(&NODE_METRICS, "", &node.metadata.name);
    let load = |resource: &str| {
        let amount = |quantities: &Quantities| quantities.get(resource)?.amount().ok();
        let allocatable = amount(&node.status.allocatable).filter(|amount| *amount != Amount::ZERO)?;
        Some(100.0 * amount(&metrics.as_ref()?.usage)?.as_f64() / allocatable.as_f64())
    };
    let (cpu, memory) = load("cpu").zip(load("memory")).unzip();
    let rejection = if !node.is_ready() {
        Some((Candidacy::NotReady, "it is not ready"))
    } else if node.spec.unschedulable {
        Some((Candidacy::SchedulingDisabled, "it is cordoned"))
    } else {
        cpu.is_none().then_some((Candidacy::NoMetrics, "its usage or its allocatable resources are unknown"))
    };
    let rejection = rejection.map(|(reason, why)| (reason, why.to_owned()));
    Entrant {
        subject: NODE.handle(node),
        standing: Standing { cpu, memory, ..Standing::default() },
        rejection,
        note: None,
    }
}
