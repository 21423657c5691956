//! NodePorts: host ports.

use super::{Filter, Miss, Nominees, Prepared};
use crate::model::pod::{Pod, Port};
use crate::scheduling::change::Change;
use crate::scheduling::index::NodeId;
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

struct NodePorts<'a> {
    turn: Turn<'a>,
    wanted: Vec<&'a Port>,
}

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let wanted: Vec<&Port> = turn.pod().spec.host_ports().collect();
    if wanted.is_empty() { None } else { Some(Box::new(NodePorts { turn, wanted })) }
}

impl NodePorts<'_> {
    fn clash<'n>(&'n self, node: NodeId, nominees: Nominees<'n>) -> Option<(&'n Port, &'n Pod)> {
        if self.turn.site(node).sums.host_ports == 0 && nominees.is_empty() {
            return None;
        }
        self.turn.neighbours(node, nominees).find_map(|pod| {
            let is_wanted = |used: &&Port| self.wanted.iter().any(|port| port.collides_with(used));
            Some((pod.spec.host_ports().find(is_wanted)?, pod))
        })
    }
}

impl Filter for NodePorts<'_> {
    fn check(&self, node: NodeId, nominees: Nominees<'_>, objections: &mut Vec<Objection>) {
        objections.extend(self.clash(node, nominees).map(|_| Objection::HostPort));
    }

    fn miss(&self, node: NodeId, nominees: Nominees<'_>, _: Objection) -> Miss {
        let Some((port, pod)) = self.clash(node, nominees) else { return Miss::default() };
        let fact = format!("pod {} has {}/{}", self.turn.name_of(pod), port.host_port, port.protocol());
        Miss::new(fact, Change::DropHostPort(port.host_port))
    }
}
