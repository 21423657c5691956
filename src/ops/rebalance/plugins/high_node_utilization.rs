//! HighNodeUtilization: empties the nodes that are hardly used, so that an autoscaler can remove them.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use crate::model::pod::Pod;
use crate::model::quantity::Amounts;
use crate::model::{List, Text, slim};
use crate::ops::rebalance::arguments::{all_among, strictly};
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::order;
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::selection::Choice;
use crate::ops::rebalance::turn::Turn;
use crate::ops::rebalance::utilization::{Balance, Level, Meter, Percentages, Role, Written, check_namespaces};
use crate::scheduling::index::Site;

slim! {
    struct Args {
        thresholds: Written,
        number_of_nodes: i64,
        evictable_namespaces: Choice,
        eviction_modes: List<Text>,
    }
}

pub struct HighNodeUtilization {
    args: Args,
    thresholds: Percentages,
}

pub fn parse(args: &Value) -> Result<HighNodeUtilization> {
    let args: Args = strictly(args)?;
    check_namespaces(&args.evictable_namespaces)?;
    all_among("evictionModes", &args.eviction_modes, &["OnlyThresholdingResources"])?;
    Ok(HighNodeUtilization { thresholds: Percentages::parse("thresholds", &args.thresholds)?, args })
}

impl Plugin for HighNodeUtilization {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let mut balance = match Balance::new(turn.scene, &Meter::Requests, self.thresholds.names()) {
            Ok(balance) => balance,
            Err(why) => return turn.stand_down(&why),
        };
        balance.assign(None, |level| {
            if level.is_within(&self.thresholds) {
                Role::Source
            } else if level.host.node.spec.unschedulable {
                Role::Neither
            } else {
                Role::Destination
            }
        });
        let idle = balance.why_idle(Role::Source, self.args.number_of_nodes);
        if idle.is_none() {
            let mut sources = balance.sources();
            sources.sort_by_key(|source| balance.weight(*source));
            sources.into_iter().for_each(|source| self.empty(turn, &mut balance, source));
        }
        balance.report(turn, format!("a node at or below {} is emptied into the others", self.thresholds.all()), idle);
    }
}

impl HighNodeUtilization {
    fn empty(&self, turn: &mut Turn<'_, '_, '_>, balance: &mut Balance<'_>, source: usize) {
        if !balance.has_room() {
            return;
        }
        let (pods, cause) =
            (order::for_eviction(balance.levels[source].host.active_pods()), self.cause(&balance.levels[source]));
        let node_in_use = self.first_to_stay(turn, balance, &pods, &cause).map(|(pod, why)| {
            format!("the node cannot be emptied, since pod {} would stay: {why}", pod.metadata.path())
        });
        for pod in pods {
            if !balance.has_room() {
                return;
            }
            let amounts = match self.usage_of(balance, pod) {
                Ok(amounts) => amounts,
                Err(why) => {
                    turn.pass_over(pod, || why.to_owned());
                    continue;
                }
            };
            let helps = |site: &Site| is_destination(balance, site);
            let (no_room, node_in_use) = (balance.lack_of_room(pod), node_in_use.clone());
            let answer = turn.offer(pod, Case { no_room, node_in_use, ..Case::new(cause.clone(), &helps, &shortfall) });
            balance.charge(source, &amounts, &answer);
            if answer.ends_the_walk() {
                return;
            }
        }
    }

    /// Emptying a node is all or nothing, unless the pass is unguarded.
    fn first_to_stay(
        &self,
        turn: &mut Turn<'_, '_, '_>,
        balance: &Balance<'_>,
        pods: &[&Arc<Pod>],
        cause: &Cause,
    ) -> Option<(Arc<Pod>, String)> {
        turn.prediction()?;
        let (helps, mut cases) = (|site: &Site| is_destination(balance, site), Vec::new());
        for pod in pods.iter().filter(|pod| pod.is_live() && !pod.is_fixed()) {
            if let Err(why) = self.usage_of(balance, pod) {
                return Some(((*pod).clone(), why.to_owned()));
            }
            cases.push((
                *pod,
                Case { no_room: balance.lack_of_room(pod), ..Case::new(cause.clone(), &helps, &shortfall) },
            ));
        }
        turn.rehearse(&cases)
    }

    /// Or why it is passed over.
    fn usage_of(&self, balance: &Balance<'_>, pod: &Pod) -> Result<Rc<Amounts>, &'static str> {
        let containers = pod.spec.containers.iter().chain(pod.spec.init_containers.iter());
        let is_named = |(name, _): (Text, f64)| containers.clone().any(|it| it.resources.requests.at(name).is_some());
        if !self.args.eviction_modes.is_empty() && !self.thresholds.iter().any(is_named) {
            return Err("it requests none of the thresholds' resources (OnlyThresholdingResources)");
        }
        balance.usage_of(pod, &self.args.evictable_namespaces.exclude)
    }

    /// By the resource that comes nearest to its threshold.
    fn cause(&self, level: &Level<'_>) -> Cause {
        let (name, percent, most) = level.tightest(&level.usage, self.thresholds.iter()).unwrap_or_default();
        let (percent, most, node) = (Percentages::written(percent), Percentages::written(most), level.host.name);
        Cause::new(
            format!("{name} {percent} ≤ {most}"),
            format!("{node} is at only {percent} of its {name}, within {most}"),
        )
    }
}

fn is_destination(balance: &Balance<'_>, site: &Site) -> bool {
    balance.number_of(site.name).is_some_and(|number| balance.levels[number].role == Role::Destination)
}

fn shortfall(site: &Site) -> String {
    format!("{} is not among the destinations", site.name)
}
