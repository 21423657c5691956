//! RemovePodsViolatingTopologySpreadConstraint: picks the pods whose moves would even out a constraint's domains.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use crate::model::affinity::SpreadConstraint;
use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::words::count;
use crate::model::{List, Text, slim};
use crate::ops::rebalance::arguments::{all_among, strictly};
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::default_evictor::Objection;
use crate::ops::rebalance::fit;
use crate::ops::rebalance::lookup::Lookup;
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::scene::{Host, Scene};
use crate::ops::rebalance::selection::{Choice, Selection};
use crate::ops::rebalance::turn::Turn;
use crate::scheduling::Placement;
use crate::scheduling::index::{Index, Presence, Site};
use crate::scheduling::{LENIENT, STRICT};

slim! {
    struct Args {
        namespaces: Choice,
        label_selector: LabelSelector,
        constraints: List<Text>,
        topology_balance_node_fit: Option<bool>,
    }
}

pub struct TopologySpread {
    selection: Selection,
    /// Values of `whenUnsatisfiable`.
    sorts: List<Text>,
    checks_fit: bool,
}

pub fn parse(args: &Value) -> Result<TopologySpread> {
    let args: Args = strictly(args)?;
    all_among("constraints", &args.constraints, &[STRICT, LENIENT])?;
    Ok(TopologySpread {
        selection: Selection::of_active_pods(&args.namespaces, &args.label_selector)?,
        sorts: if args.constraints.is_empty() { List::from_iter([STRICT.into()]) } else { args.constraints },
        checks_fit: args.topology_balance_node_fit.unwrap_or(true),
    })
}

/// A constraint as one pod has it. Those of replicas are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Rule {
    namespace: Text,
    selector: LabelSelector,
    max_skew: i32,
    eligibility: Eligibility,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Eligibility {
    key: Text,
    placement: Placement,
    honours_affinity: bool,
    honours_taints: bool,
}

/// The eligible nodes by their domain.
type Eligible<'s> = HashMap<Text, Vec<&'s Host>>;

struct Domain<'s> {
    value: Text,
    pods: Vec<&'s Arc<Pod>>,
    /// With the picks so far.
    size: usize,
}

struct Pick<'s> {
    pod: &'s Arc<Pod>,
    cause: Cause,
    /// `None` once some rule has picked it with room.
    no_room: Option<String>,
    rules: Vec<Rule>,
}

/// By namespace and name.
type Picks<'s> = BTreeMap<(&'s str, &'s str), Pick<'s>>;

impl Rule {
    fn of(pod: &Pod, constraint: &SpreadConstraint) -> Option<Self> {
        let eligibility = Eligibility {
            key: constraint.topology_key,
            placement: Placement::of(&pod.spec),
            honours_affinity: constraint.node_affinity_policy != "Ignore",
            honours_taints: constraint.node_taints_policy == "Honor",
        };
        let selector =
            constraint.label_selector.as_ref()?.narrowed(&constraint.match_label_keys, "In", &pod.metadata.labels);
        Some(Self { namespace: pod.metadata.namespace, selector, max_skew: constraint.max_skew, eligibility })
    }

    /// The matching live pods in each domain, protected or not.
    fn predicted_sizes(&self, index: &Index<'_>) -> HashMap<Text, usize> {
        let mut sizes = HashMap::new();
        for resident in index.matching(&self.selector, Some(self.namespace)).filter(|it| it.presence == Presence::Live)
        {
            if let Some(value) = index.sites[resident.node()].labels.at(self.eligibility.key) {
                *sizes.entry(*value).or_default() += 1;
            }
        }
        sizes
    }
}

impl Eligibility {
    /// `pod` is one that has it.
    fn nodes<'s>(&self, scene: &'s Scene<'_>, pod: &Pod) -> Eligible<'s> {
        let mut eligible = Eligible::new();
        for host in scene.nodes() {
            if let Some(value) = host.labels().at(self.key)
                && (!self.honours_affinity || fit::suits(&pod.spec, host))
                && !(self.honours_taints && fit::is_repelled(&pod.spec, host))
            {
                eligible.entry(*value).or_default().push(host);
            }
        }
        eligible
    }
}

impl Plugin for TopologySpread {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let (scene, remaining) = (turn.scene, self.remaining_pods(turn));
        let (mut taken, mut eligible, mut picks) = (HashSet::new(), HashMap::new(), Picks::new());
        for (pod, _) in remaining.all() {
            for rule in self.constraints_of(pod).filter_map(|constraint| Rule::of(pod, constraint)) {
                if !taken.insert(rule.clone()) {
                    continue;
                }
                let nodes =
                    eligible.entry(rule.eligibility.clone()).or_insert_with(|| rule.eligibility.nodes(scene, pod));
                if let Some(domains) = skewed_domains(&rule, &remaining, nodes) {
                    self.pick(scene, &rule, domains, nodes, &mut picks);
                }
            }
        }
        picks.into_values().for_each(|pick| offer(turn, pick));
        turn.pass_over_the_rest(|pod| match self.constraints_of(pod).next() {
            Some(_) => "its constraints are met among the evictable pods, or other pods' moves do enough".to_owned(),
            None => {
                format!("it has no {} constraint", Vec::from_iter(self.sorts.iter().map(Text::as_str)).join(" or "))
            }
        });
    }
}

impl TopologySpread {
    fn constraints_of<'c>(&self, pod: &'c Pod) -> impl Iterator<Item = &'c SpreadConstraint> {
        pod.spec.topology_spread_constraints.iter().filter(|it| self.sorts.contains(&it.when_unsatisfiable))
    }

    /// As upstream, the others are not even counted, so a constraint that is met can look violated.
    fn remaining_pods<'s>(&self, turn: &mut Turn<'s, '_, '_>) -> Lookup<'s> {
        let constrained = turn.scene.pods().filter(|(pod, _)| self.constraints_of(pod).next().is_some());
        let mut namespaces: HashSet<Text> = constrained.map(|(pod, _)| pod.metadata.namespace).collect();
        namespaces.retain(|namespace| turn.decides_in(*namespace));
        let mut remaining = Vec::new();
        for (pod, host) in turn.scene.pods().filter(|(pod, _)| namespaces.contains(&pod.metadata.namespace)) {
            if turn.sees(&self.selection, pod) {
                match &turn.objections(pod)[..] {
                    [] => remaining.push((pod, host)),
                    all => turn.pass_over(pod, || format!("it is not counted: {}", Objection::all_in_words(all, pod))),
                }
            }
        }
        Lookup::new(remaining)
    }

    /// Moves pods from the fullest domains to the emptiest, on paper. `domains` come smallest first.
    fn pick<'s>(
        &self,
        scene: &Scene<'_>,
        rule: &Rule,
        mut domains: Vec<Domain<'s>>,
        eligible: &Eligible<'_>,
        picks: &mut Picks<'s>,
    ) {
        let mean = domains.iter().map(|domain| domain.size).sum::<usize>() as f64 / domains.len() as f64;
        let below_the_mean = domains.iter().filter(|domain| (domain.size as f64) < mean);
        let receivers: Vec<&Host> =
            below_the_mean.filter_map(|it| eligible.get(&it.value)).flatten().copied().collect();
        let (emptiest, fewest) = (domains[0].value, domains[0].size);
        for (domain, number) in moves(&mut domains, mean, rule.max_skew) {
            let Domain { value, pods, .. } = &domains[domain];
            let (key, most, skew) = (rule.eligibility.key, pods.len(), rule.max_skew);
            let why = format!(
                "{key}={value} has {} matching {} and {emptiest} has {fewest}, against a maxSkew of {skew}",
                count(most, "pod"),
                rule.selector
            );
            let cause = Cause::new(format!("skew {} > {skew}", most - fewest), why);
            for (pod, misfit) in in_pick_order(scene, pods, &receivers).into_iter().take(number) {
                let no_room = misfit.filter(|_| self.checks_fit);
                let no_room = no_room.map(|why| format!("it fits no node of a domain below the mean ({why})"));
                let first = || Pick { pod, cause: cause.clone(), no_room: no_room.clone(), rules: Vec::new() };
                let pick = picks.entry(pod.metadata.place()).or_insert_with(first);
                pick.no_room = pick.no_room.take().filter(|_| no_room.is_some());
                pick.rules.push(rule.clone());
            }
        }
    }
}

/// Smallest first, then by name. `None` if the rule is met.
fn skewed_domains<'s>(rule: &Rule, remaining: &Lookup<'s>, eligible: &Eligible<'_>) -> Option<Vec<Domain<'s>>> {
    let mut occupied: HashMap<Text, Vec<&Arc<Pod>>> = HashMap::new();
    for (pod, host) in remaining.matching(&rule.selector, rule.namespace) {
        if let Some(value) = host.labels().at(rule.eligibility.key).filter(|_| !pod.metadata.is_deleting()) {
            occupied.entry(*value).or_default().push(pod);
        }
    }
    let has_empty_ones = occupied.keys().filter(|value| eligible.contains_key(value)).count() < eligible.len();
    let sizes = || occupied.values().map(Vec::len).chain(has_empty_ones.then_some(0));
    if (sizes().max()? - sizes().min()?) as i64 <= rule.max_skew.into() {
        return None;
    }
    for value in eligible.keys() {
        occupied.entry(*value).or_default();
    }
    let mut domains =
        Vec::from_iter(occupied.into_iter().map(|(value, pods)| Domain { value, size: pods.len(), pods }));
    domains.sort_by_key(|domain| (domain.size, domain.value));
    Some(domains)
}

/// How many pods each domain gives up, by its position.
fn moves(domains: &mut [Domain<'_>], mean: f64, max_skew: i32) -> BTreeMap<usize, usize> {
    let (mut low, mut high, mut given_up) = (0, domains.len() - 1, BTreeMap::new());
    while low < high {
        if domains[high].size as f64 <= mean {
            high -= 1;
        }
        let (small, large) = (domains[low].size as f64, domains[high].size as f64);
        let over = large - small - f64::from(max_skew);
        let number = (large - mean).min(mean - small).min(over / 2.0).ceil() as usize;
        if number == 0 {
            low += 1;
            continue;
        }
        domains[high].size -= number;
        domains[low].size += number;
        *given_up.entry(high).or_default() += number;
    }
    given_up
}

/// Each with why it fits no receiver. As upstream, the highest priority goes first.
fn in_pick_order<'s>(
    scene: &Scene<'_>,
    pods: &[&'s Arc<Pod>],
    receivers: &[&Host],
) -> Vec<(&'s Arc<Pod>, Option<String>)> {
    let misfit = |pod: &Pod| {
        fit::lack_of_room(scene, pod, receivers.iter().copied().filter(|host| host.name != pod.spec.node_name))
    };
    let mut pods: Vec<(&Arc<Pod>, Option<String>)> = pods.iter().map(|pod| (*pod, misfit(pod))).collect();
    pods.sort_by_key(|(pod, misfit)| {
        let is_choosy = !pod.spec.node_selector.is_empty() || pod.spec.affinity.node_affinity.is_some();
        (misfit.is_some(), is_choosy, Reverse(pod.spec.priority), &pod.metadata.name)
    });
    pods
}

fn offer(turn: &mut Turn<'_, '_, '_>, Pick { pod, cause, no_room, rules }: Pick<'_>) {
    let mut predicted: Vec<(Text, HashMap<Text, usize>, usize)> = Vec::new();
    if let Some((index, host)) = turn.prediction().zip(turn.scene.node_named(pod.spec.node_name)) {
        for rule in &rules {
            let (key, sizes) = (rule.eligibility.key, rule.predicted_sizes(index));
            let at_home = host.labels().at(key).and_then(|value| sizes.get(value)).copied().unwrap_or(0);
            predicted.push((key, sizes, at_home));
        }
    }
    let helps = |site: &Site| {
        predicted.iter().any(|(key, sizes, at_home)| {
            site.labels.at(*key).is_some_and(|value| sizes.get(value).copied().unwrap_or(0) + 2 <= *at_home)
        })
    };
    let shortfall = |site: &Site| {
        let describe = |(key, sizes, at_home): &(Text, HashMap<Text, usize>, usize)| match site.labels.at(*key) {
            Some(value) => format!("{key}={value} has {} against {at_home}", sizes.get(value).unwrap_or(&0)),
            None => format!("{} lacks the label {key}", site.name),
        };
        Vec::from_iter(predicted.iter().map(describe)).join(", and ")
    };
    turn.offer(pod, Case { no_room, ..Case::new(cause, &helps, &shortfall) });
}
