//! NodeAffinity: the node selector, required node affinity, and the profile's added affinity.

use std::collections::BTreeSet;

use super::{Filter, Miss, Nominees, Outright, Prepared};
use crate::model::Text;
use crate::model::affinity::{NodeSelector, NodeTerm};
use crate::model::selector::Requirement;
use crate::scheduling::change::Change;
use crate::scheduling::index::{NodeId, Site};
use crate::scheduling::objection::Objection;
use crate::scheduling::turn::Turn;

struct NodeAffinity<'a>(Turn<'a>);

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let spec = &turn.pod().spec;
    let is_free = spec.node_selector.is_empty()
        && spec.affinity.required_nodes().is_none()
        && turn.arguments().added_affinity.required.is_none();
    if is_free { None } else { Some(Box::new(NodeAffinity(turn))) }
}

/// `None` unless every term names nodes.
pub fn names(turn: Turn<'_>) -> Option<BTreeSet<Text>> {
    let terms = &turn.pod().spec.affinity.required_nodes()?.node_selector_terms;
    let mut names = BTreeSet::new();
    for term in terms.iter() {
        let lists = || term.match_fields.iter().filter(|rule| rule.key == "metadata.name" && rule.operator == "In");
        names.extend(lists().next()?.values.iter().filter(|name| lists().all(|rule| rule.values.contains(name))));
    }
    (!terms.is_empty()).then_some(names)
}

pub fn conflict(turn: Turn<'_>) -> Option<Outright> {
    names(turn)?.is_empty().then(|| Outright {
        text: "pod affinity terms conflict".to_owned(),
        miss: Miss::new("no node name satisfies its matchFields".to_owned(), Change::DropNodeAffinity),
        remedy: "a node affinity whose matchFields agree".to_owned(),
    })
}

impl Filter for NodeAffinity<'_> {
    fn check(&self, node: NodeId, _: Nominees<'_>, objections: &mut Vec<Objection>) {
        let (site, added) = (self.0.site(node), &self.0.arguments().added_affinity.required);
        if added.as_ref().is_some_and(|added| !added.matches(&site.name, &site.labels)) {
            objections.push(Objection::AddedAffinity);
        } else if !self.0.wants(node) {
            objections.push(Objection::NodeAffinity);
        }
    }

    fn miss(&self, node: NodeId, _: Nominees<'_>, objection: Objection) -> Miss {
        let (site, spec) = (self.0.site(node), &self.0.pod().spec);
        if objection == Objection::AddedAffinity {
            return Miss::new(nearest_term(self.0.arguments().added_affinity.required.as_ref(), site), None);
        }
        match spec.node_selector.iter().find(|label| !site.labels.contains(label)) {
            Some((key, value)) => {
                Miss::new(unmet(&Requirement::new(*key, "In", *value), site), Change::DropSelector(*key, *value))
            }
            None => Miss::new(nearest_term(spec.affinity.required_nodes(), site), Change::DropNodeAffinity),
        }
    }
}

/// What the node lacks for the term that it comes closest to.
fn nearest_term(selector: Option<&NodeSelector>, site: &Site) -> String {
    let failures = |term: &NodeTerm| -> Vec<String> {
        let labels = term.match_expressions.iter().filter(|rule| !rule.matches(&site.labels));
        let fields = term.match_fields.iter().filter(|rule| !rule.holds(Some(&site.name)));
        labels.map(|rule| unmet(rule, site)).chain(fields.map(|rule| format!("it wants {rule}"))).collect()
    };
    let terms = selector.iter().flat_map(|selector| selector.node_selector_terms.iter());
    let nearest = terms.map(failures).filter(|failures| !failures.is_empty()).min_by_key(Vec::len);
    nearest.map_or("an empty term matches no node".to_owned(), |failures| failures.join("; "))
}

fn unmet(rule: &Requirement, site: &Site) -> String {
    match site.labels.at(rule.key) {
        Some(value) => format!("it wants {rule}, not {value:?}"),
        None => format!("it wants {rule}, and the label is missing"),
    }
}
