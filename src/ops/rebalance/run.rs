//! Gives each plugin of a policy its turn.

use super::Rebalance;
use super::policy::Policy;
use super::replay::Replay;
use super::scene::Scene;
use super::tally::{Notes, Tally};
use super::turn::{Desk, Turn};
use crate::model::pod::Pod;
use crate::model::words::count;
use crate::plan::{Planner, Snapshot};
use crate::scheduling::evictor::{Evictor, Rules};

const LEAST_NODES: usize = 2;

/// Returns what each plugin made of the `watched` pod, or why none had a turn.
pub fn run(
    pass: &Rebalance,
    policy: &Policy,
    snapshot: &Snapshot,
    planner: &mut Planner<'_>,
    watched: Option<&Pod>,
) -> Result<Notes, String> {
    planner.warnings.extend(policy.warnings.iter().cloned());
    let (cluster, now) = (snapshot.cluster(), planner.now);
    let replay = Replay::of(planner.earlier, cluster);
    let mut scene = Scene::new(cluster, &policy.node_selector, replay.pods(cluster));
    if let nodes @ ..LEAST_NODES = scene.nodes().count() {
        let which = if policy.node_selector.is_empty() { "" } else { " that the policy's nodeSelector matches" };
        let why =
            format!("it takes {LEAST_NODES} ready nodes{which}, and the cluster has {}", count(nodes, "such node"));
        planner.warn(format!("nothing is decided: {why}"));
        return Err(why);
    }

    let rules = Rules { grace_period_seconds: policy.grace_period_seconds, ..pass.evictor.clone() };
    let evictor = Evictor::new(&rules, snapshot, &replay.receipts, planner);
    let (tally, departures, charts) = (Tally::watching(watched), Vec::new(), Vec::new());
    let mut desk = Desk { evictor, tally, replay, caps: policy.caps, departures, charts };
    for step in &policy.steps {
        let mut turn = Turn::new(&scene, step.stage, &step.evictor, &mut desk, planner);
        step.plugin.run(&mut turn);
        for pod in turn.finish() {
            scene.evict(&pod, policy.grace_period_seconds, now);
        }
    }
    for mut chart in desk.charts {
        chart.finish(&scene, &desk.departures, desk.evictor.checks_landings());
        planner.appendices.push(Box::new(chart));
    }
    planner.warnings.extend(scene.flaws.take());
    let (decisions, notes) = desk.tally.finish();
    decisions.for_each(|decision| planner.push(decision));
    Ok(notes)
}
