//! The descheduler's own idea of where a pod fits. It is coarser than the scheduler's, and reserves nothing.

use std::collections::BTreeMap;
use std::fmt;

use super::scene::{Host, Scene};
use crate::model::Text;
use crate::model::affinity::{PodTerm, Taint};
use crate::model::pod::{Pod, Shape};
use crate::scheduling::wants;

/// The descheduler knows `Gt` and `Lt`, which the modelled scheduler does not.
pub fn tolerates(shape: &Shape, taint: &Taint) -> bool {
    shape.tolerations.iter().any(|toleration| {
        let numbers = || taint.value.parse::<i64>().ok().zip(toleration.value.parse::<i64>().ok());
        match toleration.operator.as_str() {
            "Gt" => toleration.is_about(taint) && numbers().is_some_and(|(its, own)| its > own),
            "Lt" => toleration.is_about(taint) && numbers().is_some_and(|(its, own)| its < own),
            _ => toleration.tolerates(taint),
        }
    })
}

/// By node selector and required node affinity.
pub fn suits(shape: &Shape, host: &Host) -> bool {
    wants(shape, &host.name, host.labels())
}

pub fn is_repelled(shape: &Shape, host: &Host) -> bool {
    host.node.spec.taints.iter().any(|taint| taint.repels() && !tolerates(shape, taint))
}

pub fn namespaces_of<'t>(term: &'t PodTerm, holder: &'t Pod) -> &'t [Text] {
    if term.namespaces.is_empty() { std::slice::from_ref(&holder.metadata.namespace) } else { &term.namespaces }
}

/// As upstream, it ignores `namespaceSelector`, and spares a pod of the same name in any namespace.
pub fn hits(term: &PodTerm, holder: &Pod, other: &Pod) -> bool {
    other.metadata.name != holder.metadata.name
        && namespaces_of(term, holder).contains(&other.metadata.namespace)
        && term.label_selector.as_ref().is_some_and(|selector| selector.matches(&other.metadata.labels))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Misfit {
    Cordoned,
    Unsuitable,
    Tainted,
    AntiAffinity,
    Unreadable,
    Short(Text),
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cordoned => f.write_str("cordoned"),
            Self::Unsuitable => f.write_str("against its node selector or affinity"),
            Self::Tainted => f.write_str("tainted"),
            Self::AntiAffinity => f.write_str("against its anti-affinity"),
            Self::Unreadable => f.write_str("of unknown usage"),
            Self::Short(resource) => write!(f, "short of {resource}"),
        }
    }
}

fn misfit(scene: &Scene<'_>, pod: &Pod, host: &Host) -> Option<Misfit> {
    let is_against = |term: &PodTerm| {
        host.labels().at(term.topology_key).is_some() && host.active_pods().any(|other| hits(term, pod, other))
    };
    if host.node.spec.unschedulable {
        Some(Misfit::Cordoned)
    } else if !suits(&pod.spec, host) {
        Some(Misfit::Unsuitable)
    } else if is_repelled(&pod.spec, host) {
        Some(Misfit::Tainted)
    } else if pod.spec.affinity.pod_anti_affinity.required.iter().any(is_against) {
        Some(Misfit::AntiAffinity)
    } else if host.name == pod.spec.node_name {
        None
    } else if let (Some(size), Some(usage), Some(asked)) = (scene.size(host), scene.usage(host), scene.requests(pod)) {
        let short = asked.iter().find(|(resource, amount)| size.get(*resource) - usage.get(*resource) < *amount);
        short.map(|(resource, _)| Misfit::Short(resource))
    } else {
        Some(Misfit::Unreadable)
    }
}

/// If it fits none of these, what is wrong with them: `2 tainted, 1 short of cpu`.
pub fn lack_of_room<'h>(scene: &Scene<'_>, pod: &Pod, hosts: impl Iterator<Item = &'h Host>) -> Option<String> {
    let mut tally: BTreeMap<Misfit, usize> = BTreeMap::new();
    for host in hosts {
        *tally.entry(misfit(scene, pod, host)?).or_default() += 1;
    }
    let parts: Vec<String> = tally.iter().map(|(misfit, nodes)| format!("{nodes} {misfit}")).collect();
    Some(if parts.is_empty() { "there is none".to_owned() } else { parts.join(", ") })
}
