//! The filters, a file for each plugin. `prepare` works out once what depends only on the pod, and gives `None`
//! where no node could fail.

mod inter_pod_affinity;
mod node_affinity;
mod node_ports;
mod node_resources_fit;
mod node_unschedulable;
mod node_volume_limits;
mod pod_topology_spread;
mod taint_toleration;
mod volume_binding;
mod volume_restrictions;
mod volume_zone;

use fixedbitset::FixedBitSet;

pub use self::volume_binding::bindings_on;
use super::change::Change;
use super::index::NodeId;
use super::load::Units;
use super::objection::Objection;
use super::profile::Plugin;
use super::subject::Subject;
use super::turn::Turn;

/// Pending pods that count as if they were on the node.
type Nominees<'n> = &'n [&'n Subject];

trait Filter {
    fn check(&self, node: NodeId, nominees: Nominees<'_>, objections: &mut Vec<Objection>);

    /// Looks into an objection that `check` raised.
    fn miss(&self, node: NodeId, nominees: Nominees<'_>, objection: Objection) -> Miss;
}

type Prepared<'a> = Option<Box<dyn Filter + 'a>>;

/// What is behind one objection of one node.
#[derive(Default)]
pub struct Miss {
    /// In numbers and names, without the node's.
    pub fact: String,
    /// By how much it misses, where that is a number.
    pub gap: Option<Units>,
    pub change: Option<Change>,
}

impl Miss {
    fn new(fact: String, change: impl Into<Option<Change>>) -> Self {
        Self { fact, gap: None, change: change.into() }
    }

    fn by(self, gap: impl Into<Units>) -> Self {
        Self { gap: Some(gap.into()), ..self }
    }
}

/// What keeps a pod off every node, before any is looked at.
pub struct Outright {
    /// The scheduler's.
    pub text: String,
    pub miss: Miss,
    /// What the person can do about it.
    pub remedy: String,
}

pub fn outright(turn: Turn<'_>) -> Option<Outright> {
    turn.profile.pre_filters.iter().find_map(|plugin| match plugin {
        Plugin::NodeAffinity => node_affinity::conflict(turn),
        Plugin::VolumeRestrictions => volume_restrictions::missing_claim(turn),
        Plugin::VolumeBinding => volume_binding::unusable_claim(turn),
        Plugin::VolumeZone => volume_zone::missing_volume(turn),
        _ => None,
    })
}

/// The only nodes that are looked at, if the pod's node affinity names some.
pub fn named_nodes(turn: Turn<'_>) -> Option<FixedBitSet> {
    let names = node_affinity::names(turn).filter(|_| turn.profile.pre_filters.contains(&Plugin::NodeAffinity))?;
    let mut nodes = FixedBitSet::with_capacity(turn.index.sites.len());
    nodes.extend(names.into_iter().filter_map(|name| turn.index.node_named(name)));
    Some(nodes)
}

/// A profile's filters, ready for one pod.
pub struct Filters<'a> {
    turn: Turn<'a>,
    prepared: Vec<(Plugin, Box<dyn Filter + 'a>)>,
}

impl<'a> Filters<'a> {
    pub fn new(turn: Turn<'a>) -> Self {
        let prepare = |plugin: Plugin| match plugin {
            Plugin::NodeUnschedulable => node_unschedulable::prepare(turn),
            Plugin::TaintToleration => taint_toleration::prepare(turn),
            Plugin::NodeAffinity => node_affinity::prepare(turn),
            Plugin::NodePorts => node_ports::prepare(turn),
            Plugin::NodeResourcesFit => node_resources_fit::prepare(turn),
            Plugin::VolumeRestrictions => volume_restrictions::prepare(turn),
            Plugin::NodeVolumeLimits => node_volume_limits::prepare(turn),
            Plugin::VolumeBinding => volume_binding::prepare(turn),
            Plugin::VolumeZone => volume_zone::prepare(turn),
            Plugin::PodTopologySpread => pod_topology_spread::prepare(turn),
            Plugin::InterPodAffinity => inter_pod_affinity::prepare(turn),
            // NodeName passes every pod that has no node yet.
            _ => None,
        };
        let prepared = turn.profile.filters.iter().filter_map(|plugin| Some((*plugin, prepare(*plugin)?))).collect();
        Self { turn, prepared }
    }

    /// The first filter that refuses the node. Its objections replace those in `objections`.
    pub fn first_refusal(&self, node: NodeId, objections: &mut Vec<Objection>) -> Option<Plugin> {
        objections.clear();
        let nominees = self.nominees(node);
        let mut first_with = |nominees: Nominees<'_>| {
            self.prepared.iter().find_map(|(plugin, filter)| {
                filter.check(node, nominees, objections);
                (!objections.is_empty()).then_some(*plugin)
            })
        };
        // A nominated pod may never arrive, so the node must also do without it.
        if nominees.is_empty() { first_with(&[]) } else { first_with(&nominees).or_else(|| first_with(&[])) }
    }

    /// What all the filters have against a node, the first refusal first.
    pub fn misses(&self, node: NodeId) -> Vec<(Objection, Miss)> {
        let mut misses: Vec<(Objection, Miss)> = Vec::new();
        for nominees in [&self.nominees(node)[..], &[]] {
            for (_, filter) in &self.prepared {
                let mut objections = Vec::new();
                filter.check(node, nominees, &mut objections);
                objections.retain(|objection| misses.iter().all(|(known, _)| known != objection));
                misses.extend(objections.into_iter().map(|it| (it, filter.miss(node, nominees, it))));
            }
        }
        misses
    }

    /// Those that the subject must leave room for.
    fn nominees(&self, node: NodeId) -> Vec<&'a Subject> {
        let (subject, all) = (self.turn.subject, &self.turn.site(node).nominees);
        if all.is_empty() {
            return Vec::new();
        }
        all.iter().filter(|it| it.pod.spec.priority() >= subject.pod.spec.priority() && !it.is(subject)).collect()
    }
}
