//! LowNodeUtilization: takes pods from the nodes that are too full, as far as the emptiest ones have room.

use std::cmp::Reverse;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::Setting;
use crate::model::pod::Pod;
use crate::model::quantity::{Amount, Amounts};
use crate::model::words::some_of;
use crate::model::{Text, slim};
use crate::ops::rebalance::arguments::{not_among, strictly};
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::order;
use crate::ops::rebalance::plugin::{Needs, Plugin};
use crate::ops::rebalance::selection::Choice;
use crate::ops::rebalance::turn::Turn;
use crate::ops::rebalance::utilization::{
    Balance, Level, METRIC_RESOURCE, METRICS_SOURCE, Meter, PROMETHEUS_SOURCE, Percentages, Role, Written,
    check_namespaces,
};
use crate::plan::Probe;
use crate::scheduling::index::{Presence, Site};

slim! {
    struct Args {
        thresholds: Written,
        target_thresholds: Written,
        use_deviation_thresholds: bool,
        number_of_nodes: i64,
        evictable_namespaces: Choice,
        eviction_limits: EvictionLimits,
        metrics_utilization: Option<MetricsUtilization>,
    }

    struct EvictionLimits {
        node: Option<u64>,
    }

    struct MetricsUtilization {
        source: Text,
        metrics_server: bool,
        prometheus: Option<PrometheusQuery>,
    }

    struct PrometheusQuery {
        query: String,
    }
}

pub struct LowNodeUtilization {
    args: Args,
    thresholds: Percentages,
    targets: Percentages,
    /// Or why the plugin does nothing.
    meter: Result<Meter, String>,
}

pub fn parse(args: &Value, setting: &Setting<'_>) -> Result<LowNodeUtilization> {
    let args: Args = strictly(args)?;
    check_namespaces(&args.evictable_namespaces)?;
    let thresholds = Percentages::parse("thresholds", &args.thresholds)?;
    let targets = Percentages::parse("targetThresholds", &args.target_thresholds)?;
    ensure!(thresholds.names() == targets.names(), "targetThresholds: it must name the same resources as thresholds");
    if let Some((name, low)) = thresholds.iter().find(|(name, low)| *low > targets.of(*name)) {
        ensure!(args.use_deviation_thresholds, "thresholds.{name}: {low} is above its target of {}", targets.of(name));
    }
    let meter = match &args.metrics_utilization {
        Some(measured) => measured.meter(&thresholds.names(), setting)?,
        None => Ok(Meter::Requests),
    };
    Ok(LowNodeUtilization { args, thresholds, targets, meter })
}

impl MetricsUtilization {
    /// The outer error refuses the policy; the inner one only idles the plugin.
    fn meter(&self, named: &[Text], setting: &Setting<'_>) -> Result<Result<Meter, String>> {
        let query = self.prometheus.as_ref().map_or("", |prometheus| &prometheus.query);
        match self.source.as_str() {
            METRICS_SOURCE if self.metrics_server || self.prometheus.is_some() => {
                bail!("metricsUtilization.source: {METRICS_SOURCE} goes with neither metricsServer nor prometheus")
            }
            PROMETHEUS_SOURCE if query.is_empty() => bail!("metricsUtilization.prometheus.query: it is missing"),
            PROMETHEUS_SOURCE if setting.is_enabled && named != [METRIC_RESOURCE] => {
                bail!("thresholds: with the source {PROMETHEUS_SOURCE}, it must name only {METRIC_RESOURCE}")
            }
            _ => {}
        }
        let lacking = |source: &str| format!("the policy's metricsProviders lack the source {source}");
        if self.metrics_server || self.source == METRICS_SOURCE {
            return Ok(match named.iter().find(|name| !["cpu", "memory", "pods"].contains(&name.as_str())) {
                _ if !setting.providers.has_metrics => Err(lacking(METRICS_SOURCE)),
                Some(name) => Err(format!("{METRICS_SOURCE} does not measure {name}")),
                None => Ok(Meter::Metrics),
            });
        }
        if self.source != PROMETHEUS_SOURCE {
            return Ok(Err(not_among("metricsUtilization.source", &self.source, &[METRICS_SOURCE, PROMETHEUS_SOURCE])));
        }
        let server = setting.providers.prometheus.clone().ok_or_else(|| lacking(PROMETHEUS_SOURCE));
        Ok(server.map(|server| Meter::Prometheus(Probe { query: query.to_owned(), ..server })))
    }
}

impl Plugin for LowNodeUtilization {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let meter = self.meter.as_ref().map_err(String::clone);
        let mut balance = match meter.and_then(|meter| Balance::new(turn.scene, meter, self.thresholds.names())) {
            Ok(balance) => balance,
            Err(why) => return turn.stand_down(&why),
        };
        let (low, high) = self.bounds(&balance);
        balance.assign(Some(&high), |level| {
            if !level.host.node.spec.unschedulable && level.is_within(&low) {
                Role::Destination
            } else if level.is_within(&high) {
                Role::Neither
            } else {
                Role::Source
            }
        });
        let idle = balance.why_idle(Role::Destination, self.args.number_of_nodes);
        if idle.is_none() {
            let mut sources = balance.sources();
            sources.sort_by_key(|source| Reverse(balance.weight(*source)));
            let mut predicted = predicted_usage(turn, &balance);
            sources.into_iter().for_each(|source| self.relieve(turn, &mut balance, source, &high, &mut predicted));
        }
        let rule = format!("a node above {} gives pods to those at or below {}", high.any(), low.all());
        balance.report(turn, rule, idle);
    }

    fn add_needs(&self, needs: &mut Needs) {
        match &self.meter {
            Ok(Meter::Metrics) => needs.metrics = true,
            Ok(Meter::Prometheus(probe)) => needs.probes.push(probe.clone()),
            Ok(Meter::Requests) | Err(_) => {}
        }
    }
}

impl LowNodeUtilization {
    fn bounds(&self, balance: &Balance<'_>) -> (Percentages, Percentages) {
        if !self.args.use_deviation_thresholds {
            return (self.thresholds.clone(), self.targets.clone());
        }
        let around_the_mean = |deviations: &Percentages, sign: f64| {
            deviations.iter().map(|(name, by)| (name, (balance.mean(name) + sign * by).clamp(0.0, 100.0))).collect()
        };
        (around_the_mean(&self.thresholds, -1.0), around_the_mean(&self.targets, 1.0))
    }

    fn relieve(
        &self,
        turn: &mut Turn<'_, '_, '_>,
        balance: &mut Balance<'_>,
        source: usize,
        high: &Percentages,
        predicted: &mut [Amounts],
    ) {
        let most_per_node = self.args.eviction_limits.node;
        // Prometheus cannot say what a pod uses, so nothing tells when enough have gone.
        let stops_at_one = matches!(balance.meter, Meter::Prometheus(_)) && most_per_node.is_none();
        for pod in order::for_eviction(balance.levels[source].host.active_pods()) {
            let above = balance.above_their_ceilings(source);
            if above.is_empty() || !balance.has_room() {
                return;
            }
            let amounts = match balance.usage_of(pod, &self.args.evictable_namespaces.exclude) {
                Ok(amounts) => amounts,
                Err(why) => {
                    turn.pass_over(pod, || why.to_owned());
                    continue;
                }
            };
            let misfit = |site: &Site| misfit(balance, predicted, high, &amounts, site.name);
            let helps = |site: &Site| misfit(site).is_none();
            let shortfall = |site: &Site| misfit(site).map(|misfit| misfit.in_words(site.name)).unwrap_or_default();
            let (cause, no_room) = (cause(&balance.levels[source], &above, high), balance.lack_of_room(pod));
            let answer = turn.offer(pod, Case { no_room, most_per_node, ..Case::new(cause, &helps, &shortfall) });
            balance.charge(source, &amounts, &answer);
            if let Some(landing) = answer.landing.filter(|_| answer.has_moved).and_then(|it| balance.number_of(it)) {
                predicted[landing].add(&amounts);
            }
            if answer.ends_the_walk() || answer.is_evicted && stops_at_one {
                return;
            }
        }
    }
}

/// Why a landing does not help.
enum Misfit {
    LeftOut,
    Source,
    Above(Text, f64),
}

impl Misfit {
    fn in_words(self, node: Text) -> String {
        match self {
            Self::LeftOut => format!("{node} is not among the policy's nodes"),
            Self::Source => format!("{node} is a source too"),
            Self::Above(name, percent) => format!("{node} would be at {} of its {name}", Percentages::written(percent)),
        }
    }
}

fn misfit(
    balance: &Balance<'_>,
    predicted: &[Amounts],
    high: &Percentages,
    pod: &Amounts,
    node: Text,
) -> Option<Misfit> {
    let Some(number) = balance.number_of(node) else { return Some(Misfit::LeftOut) };
    let level = &balance.levels[number];
    if level.role == Role::Source {
        return Some(Misfit::Source);
    }
    high.iter().find_map(|(name, most)| {
        let percent = level.percent(name, predicted[number].get(name) + pod.get(name));
        (percent > most).then_some(Misfit::Above(name, percent))
    })
}

/// By the one of the resources `above` their ceilings that is furthest above its target, with the evictions so far.
fn cause(level: &Level<'_>, above: &[Text], high: &Percentages) -> Cause {
    let named = high.iter().filter(|(name, _)| above.contains(name));
    let (node, is) = (level.host.name, if level.left == level.usage { "is" } else { "would still be" });
    let Some((name, percent, most)) = level.tightest(&level.left, named) else {
        let names = some_of(above, 3);
        return Cause::new(format!("{names} overcommitted"), format!("{node} {is} above its allocatable {names}"));
    };
    let (percent, most) = (Percentages::written(percent), Percentages::written(most));
    Cause::new(format!("{name} {percent} > {most}"), format!("{node} {is} at {percent} of its {name}, above {most}"))
}

/// Each node's, once the pending pods and the replacements so far have their nodes.
fn predicted_usage(turn: &Turn<'_, '_, '_>, balance: &Balance<'_>) -> Vec<Amounts> {
    let mut all: Vec<Amounts> = balance.levels.iter().map(|level| level.usage.clone()).collect();
    let Some(index) = turn.prediction() else { return all };
    let live_on = |level: &Level<'_>| {
        let residents = index.node_named(level.host.name).into_iter().flat_map(|node| index.residents_of(node));
        Vec::<&Pod>::from_iter(residents.filter(|it| it.presence == Presence::Live).map(|it| &*it.pod))
    };
    match balance.meter {
        Meter::Requests => {
            for (usage, level) in all.iter_mut().zip(&balance.levels) {
                *usage = Amounts::default();
                live_on(level).into_iter().filter_map(|pod| turn.scene.requests(pod)).for_each(|it| usage.add(&it));
            }
        }
        Meter::Metrics => {
            for (pod, to) in turn.moves() {
                let amounts = balance.meter.of_pod(turn.scene, pod).unwrap_or_default();
                balance.number_of(pod.spec.node_name).into_iter().for_each(|from| all[from].subtract(&amounts));
                to.and_then(|to| balance.number_of(to)).into_iter().for_each(|to| all[to].add(&amounts));
            }
            for (usage, level) in all.iter_mut().zip(&balance.levels) {
                *usage.entry("pods".into()) = Amount::units(live_on(level).len() as i128);
            }
        }
        Meter::Prometheus(_) => {}
    }
    all
}
