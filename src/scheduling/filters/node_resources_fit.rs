//! NodeResourcesFit: requests against what is allocatable.

use super::{Filter, Miss, Nominees, Prepared};
use crate::scheduling::change::Change;
use crate::scheduling::index::{NodeId, Presence};
use crate::scheduling::load::{Resource, Units};
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

struct NodeResourcesFit<'a> {
    turn: Turn<'a>,
    requests: Vec<(Resource, Units)>,
}

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let requests = turn.subject.needs.requests.iter().filter(|(resource, _)| !turn.arguments().ignores(*resource));
    Some(Box::new(NodeResourcesFit { turn, requests: requests.collect() }))
}

impl NodeResourcesFit<'_> {
    fn pods(&self, node: NodeId, nominees: Nominees<'_>) -> Units {
        Units::from(self.turn.site(node).sums.pods) + nominees.len() as Units
    }

    fn free(&self, node: NodeId, nominees: Nominees<'_>, resource: Resource) -> Units {
        let kept: Units = nominees.iter().map(|nominee| nominee.needs.requests.get(resource)).sum();
        self.turn.site(node).free(resource) - kept
    }
}

impl Filter for NodeResourcesFit<'_> {
    fn check(&self, node: NodeId, nominees: Nominees<'_>, objections: &mut Vec<Objection>) {
        let site = self.turn.site(node);
        if site.is_unreadable() {
            return objections.push(Objection::Unreadable);
        }
        if self.pods(node, nominees) >= site.offer.most_pods {
            objections.push(Objection::TooManyPods);
        }
        for (resource, request) in &self.requests {
            if *request > self.free(node, nominees, *resource) {
                objections.push(Objection::Insufficient(*resource));
            }
        }
    }

    fn miss(&self, node: NodeId, nominees: Nominees<'_>, objection: Objection) -> Miss {
        let site = self.turn.site(node);
        let terminating = self.turn.index.residents_of(node).find(|it| it.presence != Presence::Live);
        let kept = match (nominees.first(), terminating) {
            (Some(nominee), _) => format!(", with room kept for pod {}", self.turn.name_of(&nominee.pod)),
            (None, Some(leaving)) => format!(", with pod {} still terminating", self.turn.name_of(&leaving.pod)),
            (None, None) => String::new(),
        };
        match objection {
            Objection::Insufficient(resource) => {
                let (asked, free) =
                    (self.turn.subject.needs.requests.get(resource), self.free(node, nominees, resource));
                let (shown, allocatable) = (resource.rounded_down(free.max(0)), site.offer.allocatable.get(resource));
                // A pod that gets by on a sliver of what it asked for is no likely cure, nor one without its devices.
                let is_worth_asking_less = free >= asked / 4 && free > 0 && !resource.is_extended();
                let change = if is_worth_asking_less || allocatable < asked {
                    Change::AskFor(resource, resource.askable(free))
                } else {
                    Change::FreeUp(node, resource, asked - free)
                };
                let fact = match allocatable {
                    0 => format!("it asks for {}, and the node offers none", resource.rounded_up(asked)),
                    _ => format!("{shown} free of the {} asked{kept}", resource.rounded_up(asked)),
                };
                // A node that lacks the resource altogether is further off than a full one.
                Miss::new(fact, change).by(asked - free + Units::from(allocatable == 0))
            }
            Objection::TooManyPods => {
                let (pods, most) = (self.pods(node, nominees), site.offer.most_pods);
                let change = Change::FreeUp(node, Resource::pods(), pods + 1 - most);
                Miss::new(format!("{pods} of {most} pods{kept}"), change).by(pods + 1 - most)
            }
            _ => Miss::new("a quantity there is malformed or out of range".to_owned(), None),
        }
    }
}
