//! TaintToleration: `NoSchedule` and `NoExecute` taints.

use super::{Filter, Miss, Nominees, Prepared};
use crate::model::node::CORDON_TAINT;
use crate::scheduling::change::Change;
use crate::scheduling::index::NodeId;
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

/// Taints that report a node's state, which a pod should wait out rather than tolerate.
const OF_STATE: [&str; 4] =
    ["node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "karpenter.sh/", "ToBeDeleted"];

struct TaintToleration<'a>(Turn<'a>);

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    Some(Box::new(TaintToleration(turn)))
}

impl Filter for TaintToleration<'_> {
    fn check(&self, node: NodeId, _: Nominees<'_>, objections: &mut Vec<Objection>) {
        if self.0.repelling_taint(node).is_some() {
            objections.push(Objection::Taint);
        }
    }

    fn miss(&self, node: NodeId, _: Nominees<'_>, _: Objection) -> Miss {
        let Some(taint) = self.0.repelling_taint(node) else { return Miss::default() };
        let change = if taint.key == CORDON_TAINT {
            Change::Uncordon(node)
        } else if OF_STATE.iter().any(|start| taint.key.starts_with(start)) {
            Change::Untaint(node, taint.clone())
        } else {
            Change::Tolerate(taint.clone())
        };
        Miss::new(taint.to_string(), change)
    }
}
