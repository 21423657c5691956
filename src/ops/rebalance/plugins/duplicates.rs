//! RemoveDuplicates: pods of one owner that share a node while others have fewer.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use fixedbitset::FixedBitSet;
use serde_json::Value;

use crate::model::pod::{Container, Pod};
use crate::model::selector::LabelSelector;
use crate::model::words::count;
use crate::model::{List, Owner, Text, slim};
use crate::ops::rebalance::arguments::strictly;
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::fit;
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::scene::Scene;
use crate::ops::rebalance::selection::{Choice, Selection, owner_among};
use crate::ops::rebalance::turn::Turn;
use crate::scheduling::Placement;
use crate::scheduling::index::{Index, Presence, Site};

slim! {
    struct Args {
        namespaces: Choice,
        exclude_owner_kinds: List<Text>,
    }
}

pub struct Duplicates {
    selection: Selection,
    excluded_kinds: List<Text>,
}

pub fn parse(args: &Value) -> Result<Duplicates> {
    let args: Args = strictly(args)?;
    let selection = Selection::of_active_pods(&args.namespaces, &LabelSelector::default())?;
    Ok(Duplicates { selection, excluded_kinds: args.exclude_owner_kinds })
}

/// A pod's likeness and its groups follow from these, and all of them compare by address.
type Traits = (Text, List<Owner>, List<Container>);

/// Equal for pods that are alike.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Likeness {
    namespace: Text,
    /// Kinds and names, sorted. That of a group has one.
    owners: Vec<(Text, Text)>,
    /// Sorted.
    images: Vec<Text>,
}

impl Likeness {
    fn of(pod: &Pod) -> Self {
        let mut owners: Vec<(Text, Text)> = pod.metadata.owner_references.iter().map(|it| (it.kind, it.name)).collect();
        let mut images: Vec<Text> = pod.spec.containers.iter().map(|container| container.image).collect();
        owners.sort();
        images.sort();
        Self { namespace: pod.metadata.namespace, owners, images }
    }

    /// One for each owner.
    fn groups(&self) -> impl Iterator<Item = Self> {
        self.owners.iter().map(|owner| Self { owners: vec![*owner], ..self.clone() })
    }
}

/// Numbers the likenesses, so that most pods take one lookup.
#[derive(Default)]
struct Kinship {
    by_traits: HashMap<Traits, usize>,
    numbers: HashMap<Likeness, usize>,
}

impl Kinship {
    fn of(&mut self, pod: &Pod) -> usize {
        let traits = (pod.metadata.namespace, pod.metadata.owner_references.clone(), pod.spec.containers.clone());
        *self.by_traits.entry(traits).or_insert_with(|| {
            let next = self.numbers.len();
            *self.numbers.entry(Likeness::of(pod)).or_insert(next)
        })
    }
}

/// The pods that are alike on one node, by name.
type Huddle<'s> = Vec<&'s Arc<Pod>>;

#[derive(Default)]
struct Group<'s> {
    counted: usize,
    /// By node and name, each with the number of counted pods that are alike there.
    extras: Vec<(&'s Arc<Pod>, usize)>,
}

impl Plugin for Duplicates {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let mut kinship = Kinship::default();
        let huddles = self.huddles(turn, &mut kinship);
        let mut groups: BTreeMap<Likeness, Group<'_>> = BTreeMap::new();
        for counted in offer_the_uncounted(turn, &huddles) {
            let Some((last, extras)) = counted.split_last() else { continue };
            turn.pass_over(last, || match extras {
                [] => "the pods alike on its node cannot be evicted, so they do not count".to_owned(),
                _ => "it is the last by name of the pods alike on its node, and stays".to_owned(),
            });
            for group in Likeness::of(last).groups().filter(|_| !extras.is_empty()) {
                groups.entry(group).or_default().extras.extend(extras.iter().map(|pod| (*pod, counted.len())));
            }
        }
        self.count_pods(turn, &mut groups);

        let crowded: HashSet<usize> = huddles.iter().map(|huddle| kinship.of(huddle[0])).collect();
        let mut predicted = turn.prediction().map(|index| live_pods(index, &mut kinship, &crowded)).unwrap_or_default();
        let mut reaches = HashMap::new();
        for (id, mut group) in groups {
            let targets = targets(turn.scene, &group, &mut reaches);
            group.extras.sort_by_key(|(pod, _)| (pod.spec.node_name, &pod.metadata.name));
            for on_node in group.extras.chunk_by(|a, b| a.0.spec.node_name == b.0.spec.node_name) {
                let share = if targets == 0 { 1 } else { group.counted.div_ceil(targets) };
                let (surplus, rest) = on_node.split_at((on_node.len() + 1).saturating_sub(share));
                let shares = format!("{} on {}", count(group.counted, "pod"), count(targets, "node"));
                for (pod, alike) in surplus {
                    let (owner, home) = (format!("{}/{}", id.owners[0].0, id.owners[0].1), pod.spec.node_name);
                    let mut cause =
                        Cause::new(format!("{alike} alike"), format!("{home} has {alike} pods alike of {owner}"));
                    if targets > 0 {
                        cause.brief += &format!(" > share {share}");
                        cause.why += &format!(", above its share of {share} ({shares})");
                    }
                    offer(turn, pod, cause, targets, predicted.entry(kinship.of(pod)).or_default());
                }
                for (pod, _) in rest {
                    turn.pass_over(pod, || format!("its node's share is {share} ({shares}), and it is within that"));
                }
            }
        }
        turn.pass_over_the_rest(|pod| format!("no pod alike shares {} with it", pod.spec.node_name));
    }
}

impl Duplicates {
    fn considers(&self, turn: &mut Turn<'_, '_, '_>, pod: &Pod) -> bool {
        if !turn.decides_in(pod.metadata.namespace) || !turn.sees(&self.selection, pod) {
            return false;
        }
        if let Some(kind) = owner_among(pod, &self.excluded_kinds) {
            turn.pass_over(pod, || format!("excludeOwnerKinds lists {kind}"));
            return false;
        }
        if pod.metadata.owner_references.is_empty() {
            turn.pass_over(pod, || "it has no owner".to_owned());
            return false;
        }
        true
    }

    /// Only those of two pods or more.
    fn huddles<'s>(&self, turn: &mut Turn<'s, '_, '_>, kinship: &mut Kinship) -> Vec<Huddle<'s>> {
        let mut huddles = Vec::new();
        for host in turn.scene.nodes() {
            let considered = host.pods.iter().filter(|pod| self.considers(turn, pod));
            let mut pods: Vec<(usize, &Arc<Pod>)> = considered.map(|pod| (kinship.of(pod), pod)).collect();
            pods.sort_by_key(|(kin, _)| *kin);
            let crowded = pods.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1);
            huddles.extend(crowded.map(|alike| Huddle::from_iter(alike.iter().map(|(_, pod)| *pod))));
        }
        huddles
    }

    fn count_pods(&self, turn: &mut Turn<'_, '_, '_>, groups: &mut BTreeMap<Likeness, Group<'_>>) {
        let owners: HashSet<Text> = groups.keys().map(|group| group.owners[0].1).collect();
        for (pod, _) in turn.scene.pods() {
            if pod.metadata.owner_references.iter().any(|owner| owners.contains(&owner.name))
                && self.considers(turn, pod)
                && turn.is_evictable(pod)
            {
                for group in Likeness::of(pod).groups() {
                    groups.entry(group).and_modify(|group| group.counted += 1);
                }
            }
        }
    }
}

/// As upstream, pods that cannot be evicted do not count. They are offered only to say so. Returns the others.
fn offer_the_uncounted<'s>(turn: &mut Turn<'_, '_, '_>, huddles: &[Huddle<'s>]) -> Vec<Huddle<'s>> {
    let (mut all_counted, mut all_uncounted) = (Vec::new(), Vec::new());
    for huddle in huddles {
        let (counted, uncounted): (Huddle<'s>, Huddle<'s>) = huddle.iter().partition(|pod| turn.is_evictable(pod));
        all_counted.push(counted);
        all_uncounted.extend(uncounted.into_iter().map(|pod| (pod, huddle.len())));
    }
    all_uncounted.sort_by_key(|(pod, _)| (pod.spec.node_name, pod.metadata.place()));
    for (pod, alike) in all_uncounted {
        let why = format!("it shares {} with {} alike", pod.spec.node_name, count(alike - 1, "pod"));
        turn.offer(pod, Case::for_any_landing(Cause::new(format!("{alike} alike"), why)));
    }
    all_counted
}

/// How many nodes the group could spread over. `reaches` remembers the nodes that take each sort of pod.
fn targets(scene: &Scene<'_>, group: &Group<'_>, reaches: &mut HashMap<Placement, FixedBitSet>) -> usize {
    let mut all = FixedBitSet::new();
    for (pod, _) in &group.extras {
        let reach = reaches.entry(Placement::of(&pod.spec)).or_insert_with(|| {
            let takes = scene.nodes().map(|host| fit::suits(&pod.spec, host) && !fit::is_repelled(&pod.spec, host));
            takes.enumerate().filter(|(_, takes)| *takes).map(|(number, _)| number).collect()
        });
        if reach.count_ones(..) >= 2 {
            all.union_with(reach);
        }
    }
    all.count_ones(..)
}

/// For each `wanted` kin, its number of live pods on each node.
fn live_pods(
    index: &Index<'_>,
    kinship: &mut Kinship,
    wanted: &HashSet<usize>,
) -> HashMap<usize, HashMap<Text, usize>> {
    let mut all: HashMap<usize, HashMap<Text, usize>> = HashMap::new();
    for node in index.nodes().filter(|_| !wanted.is_empty()) {
        let live = index.residents_of(node).filter(|resident| resident.presence == Presence::Live);
        for kin in live.map(|resident| kinship.of(&resident.pod)).filter(|kin| wanted.contains(kin)) {
            *all.entry(kin).or_default().entry(index.names[node]).or_default() += 1;
        }
    }
    all
}

/// `live` are the predicted numbers of pods alike, by node.
fn offer(turn: &mut Turn<'_, '_, '_>, pod: &Arc<Pod>, cause: Cause, targets: usize, live: &mut HashMap<Text, usize>) {
    let on = |node: Text| live.get(&node).copied().unwrap_or(0);
    let (home, at_home) = (pod.spec.node_name, on(pod.spec.node_name));
    let no_room = (targets == 0).then(|| "fewer than two nodes suit its selector, affinity and tolerations".to_owned());
    let helps = |site: &Site| on(site.name) + 2 <= at_home;
    let shortfall = |site: &Site| {
        format!("{} would then have {} alike, against {at_home} on {home} now", site.name, on(site.name) + 1)
    };
    let answer = turn.offer(pod, Case { no_room, ..Case::new(cause, &helps, &shortfall) });
    if answer.has_moved {
        live.insert(home, at_home.saturating_sub(1));
        answer.landing.into_iter().for_each(|node| *live.entry(node).or_default() += 1);
    }
}
