//! RemovePodsViolatingNodeAffinity: pods whose node no longer suits them, or is not the one that they like best.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::model::affinity::{Preference, weight_met};
use crate::model::node::Node;
use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::{List, Text, slim};
use crate::ops::rebalance::arguments::{not_among, strictly};
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::fit;
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::selection::{Choice, Selection};
use crate::ops::rebalance::turn::Turn;
use crate::scheduling::index::Site;
use crate::scheduling::wants;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

slim! {
    struct Args {
        namespaces: Choice,
        label_selector: LabelSelector,
        node_affinity_type: List<Text>,
    }
}

struct Required(Selection);
struct Preferred(Selection);

/// Each type runs as a plugin of its own.
pub fn parse(args: &Value, warnings: &mut Vec<String>) -> Result<Vec<Arc<dyn Plugin>>> {
    let args: Args = strictly(args)?;
    ensure!(!args.node_affinity_type.is_empty(), "nodeAffinityType: list {REQUIRED}, {PREFERRED} or both");
    let mut runs: Vec<Arc<dyn Plugin>> = Vec::new();
    for (index, sort) in args.node_affinity_type.iter().enumerate() {
        let selection = Selection::of_active_pods(&args.namespaces, &args.label_selector)?;
        match sort.as_str() {
            REQUIRED => runs.push(Arc::new(Required(selection))),
            PREFERRED => runs.push(Arc::new(Preferred(selection))),
            _ => {
                warnings.push(not_among(&format!("nodeAffinityType[{index}] is ignored"), sort, &[REQUIRED, PREFERRED]))
            }
        }
    }
    Ok(runs)
}

/// As upstream, the node that it fits may be its own.
fn offer(turn: &mut Turn<'_, '_, '_>, pod: &Arc<Pod>, case: Case<'_>) {
    let no_room = fit::lack_of_room(turn.scene, pod, turn.scene.nodes()).map(|why| format!("it fits no node ({why})"));
    turn.offer(pod, Case { no_room, ..case });
}

impl Plugin for Required {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let scene = turn.scene;
        for (pod, host) in scene.pods() {
            if turn.sees(&self.0, pod) && pod.spec.affinity.required_nodes().is_some() && !fit::suits(&pod.spec, host) {
                let why = format!("{} fails its required node affinity or its node selector", host.name);
                let helps =
                    |site: &Site| wants(&pod.spec, &site.name, &site.labels) || scene.node_named(site.name).is_none();
                let cause = Cause::new("required affinity unmet".to_owned(), why);
                offer(turn, pod, Case::new(cause, &helps, &|site| format!("{} fails them too", site.name)));
            }
        }
        turn.pass_over_the_rest(|pod| match pod.spec.affinity.required_nodes() {
            Some(_) => format!("{} meets its required node affinity", pod.spec.node_name),
            None => "it has no required node affinity".to_owned(),
        });
    }
}

impl Plugin for Preferred {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let scene = turn.scene;
        let mut favourites: HashMap<&[Preference], (i64, Text)> = HashMap::new();
        for (pod, host) in scene.pods() {
            let preferences = pod.spec.affinity.preferred_nodes();
            if !turn.sees(&self.0, pod) || preferences.is_empty() {
                continue;
            }
            let (best, favourite) = *favourites.entry(preferences).or_insert_with(|| {
                let scored = scene.nodes().map(|other| (score(preferences, &other.node), other.name));
                scored.min_by_key(|(score, _)| -score).unwrap_or_default()
            });
            let (own, home) = (score(preferences, &host.node), host.name);
            if best > own {
                let why = format!("its node preferences give {favourite} {best} and {home} only {own}");
                let cause = Cause::new(format!("preference {own} < {best}"), why);
                let shortfall =
                    |site: &Site| format!("its preferences give {} only {}", site.name, score(preferences, &site.node));
                offer(turn, pod, Case::new(cause, &|site| score(preferences, &site.node) > own, &shortfall));
            } else {
                turn.pass_over(pod, || format!("its node preferences give no node more than the {own} of {home}"));
            }
        }
        turn.pass_over_the_rest(|_| "it has no preferred node affinity".to_owned());
    }
}

fn score(preferences: &[Preference], Node { metadata, .. }: &Node) -> i64 {
    weight_met(preferences, &metadata.name, &metadata.labels)
}
