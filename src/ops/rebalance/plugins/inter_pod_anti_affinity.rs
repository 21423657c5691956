//! RemovePodsViolatingInterPodAntiAffinity: pods that have come to be next to one that they must avoid.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde_json::Value;

use crate::model::affinity::PodTerm;
use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::{Labels, Text, slim};
use crate::ops::rebalance::arguments::strictly;
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::lookup::{Lookup, Placed};
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::scene::Host;
use crate::ops::rebalance::selection::{Choice, Selection};
use crate::ops::rebalance::turn::Turn;
use crate::ops::rebalance::{fit, order};
use crate::scheduling::index::{Presence, Site};

slim! {
    struct Args {
        namespaces: Choice,
        label_selector: LabelSelector,
    }
}

pub struct AntiAffinity(Selection);

pub fn parse(args: &Value) -> Result<AntiAffinity> {
    let args: Args = strictly(args)?;
    Ok(AntiAffinity(Selection::of_active_pods(&args.namespaces, &args.label_selector)?))
}

/// Where pods are too close for a term.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Vicinity {
    Domain {
        key: Text,
        value: Text,
    },
    /// A node that lacks the term's key.
    Node {
        key: Text,
        name: Text,
    },
}

impl Vicinity {
    fn of(term: &PodTerm, name: Text, labels: &Labels) -> Self {
        let key = term.topology_key;
        labels.at(key).map_or(Self::Node { key, name }, |value| Self::Domain { key, value: *value })
    }
}

fn terms(pod: &Pod) -> &[PodTerm] {
    &pod.spec.affinity.pod_anti_affinity.required
}

/// Each term with its selector, once for each namespace that it reaches.
fn searches(pod: &Pod) -> impl Iterator<Item = (&PodTerm, &LabelSelector, Text)> {
    let selecting = terms(pod).iter().filter_map(|term| Some((term, term.label_selector.as_ref()?)));
    selecting
        .flat_map(move |(term, selector)| fit::namespaces_of(term, pod).iter().map(move |it| (term, selector, *it)))
}

impl Plugin for AntiAffinity {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let (scene, mut targets) = (turn.scene, None);
        for host in scene.nodes() {
            let holders = host.pods.iter().filter(|pod| turn.sees(&self.0, pod) && !terms(pod).is_empty());
            for pod in order::for_eviction(holders) {
                let targets = targets.get_or_insert_with(|| Targets {
                    seen: Lookup::new(scene.pods().filter(|(pod, _)| self.0.hides(pod).is_none()).collect()),
                    matching: HashMap::new(),
                });
                let Some(cause) = targets.conflict(turn, pod, host) else { continue };
                let taken = self.taken_in_the_prediction(turn, pod);
                let is_taken = |site: &Site| {
                    terms(pod).iter().any(|term| taken.contains(&Vicinity::of(term, site.name, &site.labels)))
                };
                let helps = |site: &Site| !is_taken(site) || scene.node_named(site.name).is_none();
                let shortfall = |site: &Site| format!("its anti-affinity would be violated on {} too", site.name);
                turn.offer(pod, Case::new(cause, &helps, &shortfall));
            }
        }
        turn.pass_over_the_rest(|pod| match terms(pod) {
            [] => "it has no required anti-affinity".to_owned(),
            _ => "no pod that stays is against its anti-affinity".to_owned(),
        });
    }
}

/// The pods that the plugin sees, looked up once for all the replicas that have a term.
struct Targets<'s> {
    seen: Lookup<'s>,
    /// By vicinity and name.
    matching: HashMap<(&'s PodTerm, Text), Vec<Placed<'s>>>,
}

impl<'s> Targets<'s> {
    fn conflict(&mut self, turn: &Turn<'_, '_, '_>, pod: &'s Pod, host: &Host) -> Option<Cause> {
        searches(pod).find_map(|(term, selector, namespace)| {
            let vicinity = |host: &Host| Vicinity::of(term, host.name, host.labels());
            let all = self.matching.entry((term, namespace)).or_insert_with(|| {
                let mut all: Vec<Placed<'s>> = self.seen.matching(selector, namespace).collect();
                all.sort_by_key(|(other, there)| (vicinity(there), &other.metadata.name));
                all
            });
            let own = vicinity(host);
            let from = all.partition_point(|(_, there)| vicinity(there) < own);
            let mut near = all[from..].iter().take_while(|(_, there)| vicinity(there) == own);
            let (other, there) = near.find(|(other, _)| fit::hits(term, pod, other) && !turn.has_evicted(other))?;
            let shared = match own {
                Vicinity::Domain { key, value } if there.name != host.name => format!("{key}={value}"),
                _ => host.name.to_string(),
            };
            let why = format!("it shares {shared} with {}, against its anti-affinity", other.metadata.path());
            Some(Cause::new(format!("next to {}", other.metadata.name), why))
        })
    }
}

impl AntiAffinity {
    /// Where the plugin would select the replacement.
    fn taken_in_the_prediction(&self, turn: &Turn<'_, '_, '_>, pod: &Pod) -> HashSet<Vicinity> {
        let (mut taken, Some(index)) = (HashSet::new(), turn.prediction()) else { return HashSet::new() };
        for (term, selector, namespace) in searches(pod) {
            for other in index.matching(selector, Some(namespace)).filter(|it| it.presence == Presence::Live) {
                if fit::hits(term, pod, &other.pod)
                    && self.0.hides(&other.pod).is_none()
                    && let Some(host) = turn.scene.node_named(index.names[other.node()])
                {
                    taken.insert(Vicinity::of(term, host.name, host.labels()));
                }
            }
        }
        taken
    }
}
