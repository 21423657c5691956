//! NodeUnschedulable: cordoned nodes.

use super::{Filter, Miss, Nominees, Prepared};
use crate::model::affinity::Taint;
use crate::model::node::CORDON_TAINT;
use crate::scheduling::change::Change;
use crate::scheduling::index::NodeId;
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

struct NodeUnschedulable<'a>(Turn<'a>);

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let cordon = Taint { key: CORDON_TAINT.into(), effect: "NoSchedule".into(), ..Taint::default() };
    if cordon.is_tolerated_by(&turn.pod().spec.tolerations) { None } else { Some(Box::new(NodeUnschedulable(turn))) }
}

impl Filter for NodeUnschedulable<'_> {
    fn check(&self, node: NodeId, _: Nominees<'_>, objections: &mut Vec<Objection>) {
        if self.0.site(node).offer.is_cordoned {
            objections.push(Objection::Cordoned);
        }
    }

    fn miss(&self, node: NodeId, _: Nominees<'_>, _: Objection) -> Miss {
        Miss::new("spec.unschedulable is set".to_owned(), Change::Uncordon(node))
    }
}
