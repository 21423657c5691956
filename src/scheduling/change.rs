//! Small changes, to a pod or to the cluster, that remove one objection.

use std::rc::Rc;
use std::sync::Arc;

use super::index::{Index, NodeId, PodId};
use super::load::{Resource, Units};
use super::spreading::{LENIENT, STRICT};
use super::subject::Subject;
use crate::model::affinity::{PodTerm, SpreadConstraint, Taint, Toleration};
use crate::model::node::CORDON_TAINT;
use crate::model::pod::{Container, Shape};
use crate::model::words::count;
use crate::model::{List, Shareable, Text};

#[derive(Clone, PartialEq)]
pub enum Change {
    AskFor(Resource, Units),
    FreeUp(NodeId, Resource, Units),
    Uncordon(NodeId),
    Untaint(NodeId, Taint),
    Tolerate(Taint),
    /// By key and value.
    DropSelector(Text, Text),
    DropNodeAffinity,
    DropHostPort(i32),
    /// By topology key.
    AllowSkew(Text, i32),
    SpreadAnyway(Text),
    DropPodAffinity,
    DropAntiAffinity(PodTerm),
    Remove(PodId),
    DropClaim(Text),
}

fn without<T: Shareable + Clone>(list: &List<T>, is_dropped: impl Fn(&T) -> bool) -> List<T> {
    list.iter().filter(|item| !is_dropped(item)).cloned().collect()
}

impl Change {
    /// How much it asks of the person, to rank it among others.
    pub fn cost(&self) -> u32 {
        match self {
            Self::AskFor(_, 0) => 10,
            Self::AskFor(resource, _) if resource.is_extended() => 4,
            Self::AskFor(..) | Self::Uncordon(_) | Self::AllowSkew(..) => 2,
            Self::Tolerate(taint) if taint.key.starts_with("node-role.kubernetes.io/") => 6,
            Self::FreeUp(..) | Self::Untaint(..) | Self::Tolerate(_) | Self::SpreadAnyway(_) => 3,
            Self::DropSelector(..) | Self::DropNodeAffinity | Self::DropHostPort(_) | Self::Remove(_) => 4,
            Self::DropPodAffinity | Self::DropAntiAffinity(_) => 4,
            Self::DropClaim(_) => 8,
        }
    }

    pub fn apply(&self, index: &mut Index<'_>, subject: &mut Subject) {
        match self {
            Self::AskFor(resource, units) => Rc::make_mut(&mut subject.needs).requests.set(*resource, *units),
            Self::FreeUp(node, resource, units) => index.edit_node(*node, |offer| {
                if *resource == Resource::pods() {
                    offer.most_pods += units;
                } else {
                    offer.allocatable.set(*resource, offer.allocatable.get(*resource) + units);
                }
            }),
            Self::Uncordon(node) => index.edit_node(*node, |offer| {
                offer.is_cordoned = false;
                offer.taints = without(&offer.taints, |taint| taint.key == CORDON_TAINT);
            }),
            Self::Untaint(node, lifted) => {
                index.edit_node(*node, |offer| offer.taints = without(&offer.taints, |taint| taint.key == lifted.key));
            }
            Self::Remove(pod) => index.forget(*pod),
            Self::DropClaim(name) => {
                let kept = without(&subject.pod.spec.volumes, |volume| subject.pod.claim_of(volume) == Some(*name));
                subject.pod = Arc::new(subject.pod.reshaped(|shape| shape.volumes = kept));
            }
            _ => subject.pod = Arc::new(subject.pod.reshaped(|shape| self.edit(shape))),
        }
    }

    fn edit(&self, shape: &mut Shape) {
        let affinity = &mut shape.affinity;
        match self {
            Self::Tolerate(Taint { key, value, effect }) => {
                let added = Toleration { key: *key, value: *value, effect: *effect, ..Toleration::default() };
                shape.tolerations = shape.tolerations.iter().cloned().chain([added]).collect();
            }
            Self::DropSelector(dropped, _) => {
                shape.node_selector = shape.node_selector.iter().copied().filter(|(key, _)| key != dropped).collect();
            }
            Self::DropNodeAffinity => affinity.node_affinity.get_or_insert_default().required = None,
            Self::DropHostPort(number) => {
                let closed = |it: &Container| Container {
                    ports: without(&it.ports, |port| port.host_port == *number),
                    ..it.clone()
                };
                shape.containers = shape.containers.iter().map(closed).collect();
                shape.init_containers = shape.init_containers.iter().map(closed).collect();
            }
            Self::AllowSkew(key, skew) => edit_constraint(shape, *key, |constraint| constraint.max_skew = *skew),
            Self::SpreadAnyway(key) => edit_constraint(shape, *key, |it| it.when_unsatisfiable = LENIENT.into()),
            Self::DropPodAffinity => affinity.pod_affinity.required = List::default(),
            Self::DropAntiAffinity(dropped) => {
                affinity.pod_anti_affinity.required = without(&affinity.pod_anti_affinity.required, |it| it == dropped);
            }
            Self::AskFor(..) | Self::FreeUp(..) | Self::Uncordon(_) | Self::Untaint(..) => {}
            Self::Remove(_) | Self::DropClaim(_) => {}
        }
    }

    /// Completes "it would fit if …".
    pub fn condition(&self, index: &Index<'_>) -> String {
        let name = |node: &NodeId| index.names[*node];
        match self {
            Self::AskFor(resource, 0) => format!("it asked for no {resource}"),
            Self::AskFor(resource, units) => {
                format!("it asked for {} of {resource} or less", resource.written(*units))
            }
            Self::FreeUp(node, resource, units) if *resource == Resource::pods() => {
                format!("{} had room for {}", name(node), count(units, "more pod"))
            }
            Self::FreeUp(node, resource, units) => {
                format!("{} had {} more {resource} free", name(node), resource.rounded_up(*units))
            }
            Self::Uncordon(node) => format!("{} were uncordoned", name(node)),
            Self::Untaint(node, taint) => format!("{} lost the taint {}", name(node), taint.key),
            Self::Tolerate(taint) => format!("it tolerated {taint}"),
            Self::DropSelector(key, value) => format!("its nodeSelector did not ask for {key}={value}"),
            Self::DropNodeAffinity => "its node affinity were only preferred".to_owned(),
            Self::DropHostPort(number) => format!("it did not take host port {number}"),
            Self::AllowSkew(key, skew) => format!("its constraint on {key} had maxSkew {skew}"),
            Self::SpreadAnyway(key) => format!("its constraint on {key} were {LENIENT}"),
            Self::DropPodAffinity => "its pod affinity were only preferred".to_owned(),
            Self::DropAntiAffinity(term) => format!("its anti-affinity by {} were only preferred", term.topology_key),
            Self::Remove(pod) => format!("pod {} were gone", index.resident(*pod).pod.metadata.path()),
            Self::DropClaim(claim) => format!("it did not need claim {claim}"),
        }
    }
}

fn edit_constraint(shape: &mut Shape, key: Text, edit: impl Fn(&mut SpreadConstraint)) {
    let mut constraints = shape.topology_spread_constraints.to_vec();
    constraints.iter_mut().filter(|it| it.topology_key == key && it.when_unsatisfiable == STRICT).for_each(edit);
    shape.topology_spread_constraints = constraints.into_iter().collect();
}
