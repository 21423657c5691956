//! RemovePodsViolatingNodeTaints: pods whose node has been tainted since they were placed.

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::model::affinity::Taint;
use crate::model::node::Node;
use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::model::{List, Text, slim};
use crate::ops::rebalance::arguments::strictly;
use crate::ops::rebalance::case::{Case, Cause};
use crate::ops::rebalance::fit;
use crate::ops::rebalance::plugin::Plugin;
use crate::ops::rebalance::selection::{Choice, Selection};
use crate::ops::rebalance::turn::Turn;
use crate::scheduling::index::Site;

slim! {
    struct Args {
        namespaces: Choice,
        label_selector: LabelSelector,
        include_prefer_no_schedule: bool,
        excluded_taints: List<Text>,
        /// As upstream, an empty list includes no taint.
        included_taints: Option<List<Text>>,
    }
}

pub struct NodeTaints {
    args: Args,
    selection: Selection,
}

pub fn parse(args: &Value) -> Result<NodeTaints> {
    let args: Args = strictly(args)?;
    ensure!(
        args.excluded_taints.is_empty() || args.included_taints.as_ref().is_none_or(|taints| taints.is_empty()),
        "includedTaints: give it or excludedTaints, not both"
    );
    Ok(NodeTaints { selection: Selection::of_active_pods(&args.namespaces, &args.label_selector)?, args })
}

impl Plugin for NodeTaints {
    fn run(&self, turn: &mut Turn<'_, '_, '_>) {
        let scene = turn.scene;
        for (pod, host) in scene.pods() {
            if turn.sees(&self.selection, pod)
                && let Some(taint) = self.offending(pod, &host.node)
            {
                let why = format!("it does not tolerate the taint {taint} of {}", host.name);
                let helps =
                    |site: &Site| self.offending(pod, &site.node).is_none() || scene.node_named(site.name).is_none();
                let shortfall = |site: &Site| {
                    format!("{} has the taint {}", site.name, self.offending(pod, &site.node).unwrap_or(taint))
                };
                turn.offer(pod, Case::new(Cause::new(taint.to_string(), why), &helps, &shortfall));
            }
        }
        turn.pass_over_the_rest(|pod| format!("{} has no taint that counts against it", pod.spec.node_name));
    }
}

impl NodeTaints {
    fn offending<'n>(&self, pod: &Pod, node: &'n Node) -> Option<&'n Taint> {
        node.spec.taints.iter().find(|taint| self.minds(taint) && !fit::tolerates(&pod.spec, taint))
    }

    fn minds(&self, taint: &Taint) -> bool {
        let is_named_by = |entry: &Text| {
            let is_pair = entry.split_once('=').is_some_and(|(key, value)| taint.key == key && taint.value == value);
            *entry == taint.key || is_pair && !taint.value.is_empty()
        };
        (taint.effect == "NoSchedule" || taint.effect == "PreferNoSchedule" && self.args.include_prefer_no_schedule)
            && !self.args.excluded_taints.iter().any(is_named_by)
            && self.args.included_taints.as_ref().is_none_or(|included| included.iter().any(is_named_by))
    }
}
