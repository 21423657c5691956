//! InterPodAffinity: the pod's required terms, and the required anti-affinity of others.

use std::rc::Rc;

use super::{Filter, Miss, Nominees, Prepared};
use crate::model::Text;
use crate::model::affinity::PodTerm;
use crate::model::pod::Pod;
use crate::scheduling::change::Change;
use crate::scheduling::index::{Domains, NodeId, Resident, Role};
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

struct InterPodAffinity<'a> {
    turn: Turn<'a>,
    /// Where the pods are that all its affinity terms select.
    attracting: Marks<'a>,
    /// For each of its anti-affinity terms.
    avoided: Vec<Marks<'a>>,
    /// Where the pods are whose anti-affinity selects it.
    repelling: Marks<'a>,
}

/// For some keys, a pod in each domain that has one.
#[derive(Default)]
struct Marks<'a>(Vec<(Rc<Domains>, Vec<Option<&'a Resident>>)>);

impl<'a> Marks<'a> {
    fn mark(&mut self, turn: Turn<'_>, key: Text, resident: &'a Resident) {
        let position = self.0.iter().position(|(domains, _)| domains.key == key);
        let domains = position.map_or_else(|| turn.index.domains(key), |position| self.0[position].0.clone());
        let Some(domain) = domains.of(resident.node()) else { return };
        let position = position.unwrap_or_else(|| {
            self.0.push((domains.clone(), vec![None; domains.values.len()]));
            self.0.len() - 1
        });
        self.0[position].1[domain].get_or_insert(resident);
    }

    /// The marks on a node's domains, with their keys.
    fn at(&self, node: NodeId) -> impl Iterator<Item = (Text, &'a Resident)> {
        self.0.iter().filter_map(move |(domains, marks)| Some((domains.key, marks[domains.of(node)?]?)))
    }
}

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let (attracting, avoided, repelling) = Default::default();
    let mut filter = InterPodAffinity { turn, attracting, avoided, repelling };
    let (required, shunned) = (filter.required(), filter.shunned());
    for (term, _, holder) in turn.index.terms_selecting(turn.pod()).filter(|(_, role, _)| *role == Role::Repels) {
        filter.repelling.mark(turn, term.topology_key, holder);
    }
    if required.is_empty() && shunned.is_empty() && filter.repelling.0.is_empty() {
        return None;
    }
    for resident in required.iter().take(1).flat_map(|first| turn.selected_by(first)) {
        if filter.attracts(&resident.pod) {
            required.iter().for_each(|term| filter.attracting.mark(turn, term.topology_key, resident));
        }
    }
    for term in shunned {
        let mut marks = Marks::default();
        turn.selected_by(term).for_each(|resident| marks.mark(turn, term.topology_key, resident));
        filter.avoided.push(marks);
    }
    Some(Box::new(filter))
}

impl<'a> InterPodAffinity<'a> {
    fn required(&self) -> &'a [PodTerm] {
        &self.turn.pod().spec.affinity.pod_affinity.required
    }

    fn shunned(&self) -> &'a [PodTerm] {
        &self.turn.pod().spec.affinity.pod_anti_affinity.required
    }

    fn attracts(&self, pod: &Pod) -> bool {
        self.required().iter().all(|term| self.turn.selects(term, pod))
    }

    fn has_key(&self, node: NodeId, term: &PodTerm) -> bool {
        self.turn.site(node).labels.at(term.topology_key).is_some()
    }

    fn unmet_term(&self, node: NodeId, nominees: Nominees<'_>) -> Option<&'a PodTerm> {
        if let Some(keyless) = self.required().iter().find(|term| !self.has_key(node, term)) {
            return Some(keyless);
        }
        let is_marked = |term: &PodTerm| self.attracting.at(node).any(|(key, _)| key == term.topology_key);
        let unmet = self.required().iter().find(|term| !is_marked(term))?;
        // The first of a group that seeks its own company must be able to start somewhere.
        let is_first = self.attracting.0.is_empty() && self.attracts(self.turn.pod());
        (!is_first && !nominees.iter().any(|nominee| self.attracts(&nominee.pod))).then_some(unmet)
    }

    fn pod_to_avoid<'n>(&'n self, node: NodeId, nominees: Nominees<'n>) -> Option<(&'a PodTerm, &'n Pod)> {
        self.shunned().iter().zip(&self.avoided).find_map(|(term, marks)| {
            let mut nominated =
                nominees.iter().filter(|it| self.has_key(node, term) && self.turn.selects(term, &it.pod));
            let resident = marks.at(node).next().map(|(_, resident)| &resident.pod);
            Some((term, &**resident.or_else(|| Some(&nominated.next()?.pod))?))
        })
    }

    fn is_repelled_by_a_nominee(&self, node: NodeId, nominees: Nominees<'_>) -> bool {
        nominees.iter().map(|nominee| &nominee.pod).any(|other| {
            let mut terms = other.spec.affinity.pod_anti_affinity.required.iter();
            terms.any(|it| {
                self.has_key(node, it) && self.turn.index.selects(it, other.metadata.namespace, self.turn.pod())
            })
        })
    }

    /// Why no domain is marked. A term looks only in its pod's namespace, unless it names others.
    fn absence(&self, term: &PodTerm, wanted: &str) -> String {
        let mut anywhere = term.label_selector.iter().flat_map(|selector| self.turn.index.matching(selector, None));
        match anywhere.find(|other| !self.turn.selects(term, &other.pod)) {
            Some(other) => {
                format!("pod {} has {wanted}, but the term does not look in that namespace", other.pod.metadata.path())
            }
            None => format!("no {} has a pod with {wanted}", term.topology_key),
        }
    }

    /// `zone=a`.
    fn domain(&self, node: NodeId, key: Text) -> Option<String> {
        let domains = self.turn.index.domains(key);
        domains.of(node).map(|domain| domains.describe(domain))
    }
}

impl Filter for InterPodAffinity<'_> {
    fn check(&self, node: NodeId, nominees: Nominees<'_>, objections: &mut Vec<Objection>) {
        if self.unmet_term(node, nominees).is_some() {
            objections.push(Objection::PodAffinity);
        } else if self.pod_to_avoid(node, nominees).is_some() {
            objections.push(Objection::PodAntiAffinity);
        } else if self.repelling.at(node).next().is_some() || self.is_repelled_by_a_nominee(node, nominees) {
            objections.push(Objection::Repelled);
        }
    }

    fn miss(&self, node: NodeId, nominees: Nominees<'_>, _: Objection) -> Miss {
        if let Some(term) = self.unmet_term(node, nominees) {
            let selectors: Vec<String> =
                self.required().iter().flat_map(|it| &it.label_selector).map(|it| it.to_string()).collect();
            let (wanted, key) = (selectors.join(" and "), term.topology_key);
            let fact = match self.domain(node, key) {
                None => format!("the label {key} is missing"),
                Some(_) if self.attracting.0.is_empty() => self.absence(term, &wanted),
                Some(domain) => format!("{domain} has no pod with {wanted}"),
            };
            return Miss::new(fact, Change::DropPodAffinity);
        }
        if let Some((term, pod)) = self.pod_to_avoid(node, nominees) {
            let (name, domain) = (self.turn.name_of(pod), self.domain(node, term.topology_key).unwrap_or_default());
            return Miss::new(format!("it must avoid pod {name} in {domain}"), Change::DropAntiAffinity(term.clone()));
        }
        match self.repelling.at(node).next() {
            Some((key, holder)) => {
                let (name, domain) = (self.turn.name_of(&holder.pod), self.domain(node, key).unwrap_or_default());
                Miss::new(format!("pod {name} keeps it out of {domain}"), Change::Remove(holder.id))
            }
            None => Miss::new("a pod that is nominated there keeps it away".to_owned(), None),
        }
    }
}
