//! `--per-node`: each node's objections or scores, as JSON and as a table.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::model::Text;
use crate::plan::Grid;
use crate::scheduling::index::{Index, NodeId};
use crate::scheduling::judgement::Judgement;
use crate::scheduling::objection::Objection;
use crate::scheduling::profile::Plugin;

/// The verdict of each node that was looked at.
pub struct PerNode {
    names: Arc<[Text]>,
    judgement: Judgement,
}

#[derive(Serialize)]
#[serde(untagged)]
enum NodeVerdict {
    Feasible { name: Text, score: i64, scores: BTreeMap<Plugin, i64> },
    Refusing { name: Text, objections: Vec<String> },
}

impl PerNode {
    pub fn new(index: &Index<'_>, judgement: Judgement) -> Self {
        Self { names: index.names.clone(), judgement }
    }

    /// By name, with objections in the words of `say`.
    fn verdicts(&self, say: fn(Objection) -> String) -> impl Iterator<Item = NodeVerdict> {
        let Judgement { refusals, feasible, scores, totals } = &self.judgement;
        let mut verdicts: BTreeMap<NodeId, NodeVerdict> = BTreeMap::new();
        for (position, node) in feasible.iter().enumerate() {
            let scores = scores.iter().map(|(plugin, all)| (*plugin, all[position])).collect();
            verdicts.insert(*node, NodeVerdict::Feasible { name: self.names[*node], score: totals[position], scores });
        }
        for of_node in refusals.chunk_by(|a, b| a.0 == b.0) {
            let (node, mut objections) = (of_node[0].0, Vec::from_iter(of_node.iter().map(|(_, it)| say(*it))));
            objections.sort();
            verdicts.insert(node, NodeVerdict::Refusing { name: self.names[node], objections });
        }
        verdicts.into_values()
    }

    /// The best first.
    pub fn grid(&self) -> Grid {
        let plugins = || self.judgement.scores.iter().map(|(plugin, _)| *plugin);
        let mut verdicts: Vec<NodeVerdict> = self.verdicts(Objection::brief).collect();
        verdicts.sort_by_key(|verdict| match verdict {
            NodeVerdict::Feasible { score, .. } => -score,
            NodeVerdict::Refusing { .. } => i64::MAX,
        });
        let row = |verdict: NodeVerdict| -> Vec<String> {
            let (name, cells, objections) = match verdict {
                NodeVerdict::Feasible { name, score, scores } => {
                    let own = plugins().filter_map(|plugin| scores.get(&plugin)).chain([&score]);
                    (name, own.map(i64::to_string).collect(), String::new())
                }
                NodeVerdict::Refusing { name, objections } => {
                    (name, vec![String::new(); plugins().count() + 1], objections.join(", "))
                }
            };
            [vec![name.to_string()], cells, vec![objections]].concat()
        };
        let header = ["NODE"].into_iter().chain(plugins().map(heading)).chain(["SCORE", "OBJECTIONS"]).collect();
        Grid { header, rows: verdicts.into_iter().map(row).collect() }
    }
}

impl Serialize for PerNode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.verdicts(|objection| objection.to_string()))
    }
}

fn heading(plugin: Plugin) -> &'static str {
    match plugin {
        Plugin::TaintToleration => "TAINTS",
        Plugin::NodeAffinity => "NODE-AFF",
        Plugin::NodeResourcesFit => "FIT",
        Plugin::PodTopologySpread => "SPREAD",
        Plugin::InterPodAffinity => "POD-AFF",
        Plugin::NodeResourcesBalancedAllocation => "BALANCE",
        Plugin::ImageLocality => "IMAGES",
        _ => "OTHER",
    }
}
