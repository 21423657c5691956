//! PodTopologySpread: `DoNotSchedule` constraints.

use super::{Filter, Miss, Nominees, Prepared};
use crate::model::pod::Pod;
use crate::model::words::count;
use crate::scheduling::change::Change;
use crate::scheduling::index::NodeId;
use crate::scheduling::objection::Objection;
use crate::scheduling::spreading::{self, Constraint, STRICT, has_all_keys};
use crate::scheduling::turn::Turn;

struct PodTopologySpread<'a> {
    turn: Turn<'a>,
    constraints: Vec<Constraint>,
    /// For each constraint.
    counts: Vec<Counts>,
}

struct Counts {
    /// `None` for a domain without an included node.
    by_domain: Vec<Option<i64>>,
    /// The two lowest, with their domains: nominated pods raise only one.
    lowest: Vec<(i64, usize)>,
    has_too_few_domains: bool,
    /// 1 if the subject would be a peer itself.
    own: i64,
}

/// A domain's count, the minimum, and the skew with the subject there.
type Skew = (i64, i64, i64);

pub fn prepare(turn: Turn<'_>) -> Prepared<'_> {
    let constraints = spreading::constraints(turn, STRICT);
    if constraints.is_empty() {
        return None;
    }
    let counts = constraints.iter().map(|constraint| Counts::new(turn, constraint, &constraints)).collect();
    Some(Box::new(PodTopologySpread { turn, constraints, counts }))
}

fn selects(constraint: &Constraint, pod: &Pod) -> bool {
    constraint.selector.as_ref().is_some_and(|selector| selector.matches(&pod.metadata.labels))
}

impl Counts {
    fn new(turn: Turn<'_>, constraint: &Constraint, all: &[Constraint]) -> Self {
        let is_included = |node: NodeId| has_all_keys(all, node) && constraint.includes(turn, node);
        let domain_of: Vec<Option<usize>> =
            turn.index.nodes().map(|node| constraint.domains.of(node).filter(|_| is_included(node))).collect();
        let mut by_domain = vec![None; constraint.domains.values.len()];
        domain_of.iter().flatten().for_each(|domain| by_domain[*domain] = Some(0));
        for domain in constraint.peers(turn).filter_map(|peer| domain_of[peer.node()]) {
            by_domain[domain] = by_domain[domain].map(|peers| peers + 1);
        }
        let mut lowest: Vec<(i64, usize)> =
            by_domain.iter().zip(0..).filter_map(|(it, at)| Some(((*it)?, at))).collect();
        let has_too_few_domains = lowest.len() < constraint.min_domains;
        if lowest.len() > 2 {
            lowest.select_nth_unstable(1);
            lowest.truncate(2);
        }
        Self { by_domain, lowest, has_too_few_domains, own: selects(constraint, turn.pod()).into() }
    }
}

impl PodTopologySpread<'_> {
    /// The first constraint that the node fails, with the numbers unless it lacks the label.
    fn violation(&self, node: NodeId, nominees: Nominees<'_>) -> Option<(&Constraint, Option<Skew>)> {
        self.constraints.iter().zip(&self.counts).find_map(|(constraint, counts)| {
            let Some(domain) = constraint.domains.of(node) else { return Some((constraint, None)) };
            let added = self.nominated_peers(constraint, node, nominees);
            let lowest = counts.lowest.iter().map(|(peers, at)| if *at == domain { peers + added } else { *peers });
            let minimum = if counts.has_too_few_domains { 0 } else { lowest.min().unwrap_or(0) };
            let peers = counts.by_domain[domain].unwrap_or(0) + added;
            let skew = peers + counts.own - minimum;
            (skew > constraint.max_skew).then_some((constraint, Some((peers, minimum, skew))))
        })
    }

    fn nominated_peers(&self, constraint: &Constraint, node: NodeId, nominees: Nominees<'_>) -> i64 {
        if nominees.is_empty() || !has_all_keys(&self.constraints, node) || !constraint.includes(self.turn, node) {
            return 0;
        }
        let home = self.turn.pod().metadata.namespace;
        nominees.iter().filter(|it| it.pod.metadata.namespace == home && selects(constraint, &it.pod)).count() as i64
    }
}

impl Filter for PodTopologySpread<'_> {
    fn check(&self, node: NodeId, nominees: Nominees<'_>, objections: &mut Vec<Objection>) {
        objections.extend(self.violation(node, nominees).map(|(_, skew)| match skew {
            Some(_) => Objection::Spread,
            None => Objection::SpreadLabel,
        }));
    }

    fn miss(&self, node: NodeId, nominees: Nominees<'_>, _: Objection) -> Miss {
        let Some((constraint, skew)) = self.violation(node, nominees) else { return Miss::default() };
        let (domains, key) = (&constraint.domains, constraint.domains.key);
        let Some(((peers, minimum, skew), domain)) = skew.zip(domains.of(node)) else {
            return Miss::new(
                format!("the label {key} is missing"),
                constraint.is_own.then_some(Change::SpreadAnyway(key)),
            );
        };
        let counts = self.constraints.iter().zip(&self.counts).find(|(it, _)| std::ptr::eq(*it, constraint));
        let emptiest = match counts.and_then(|(_, it)| it.lowest.iter().min().filter(|_| !it.has_too_few_domains)) {
            Some((_, lowest)) => format!("{} has {minimum}", domains.describe(*lowest)),
            None => format!("there are fewer than {} domains", constraint.min_domains),
        };
        let (here, most) = (domains.describe(domain), constraint.max_skew);
        let fact = format!("{here} has {} and {emptiest}; maxSkew is {most}", count(peers, "matching pod"));
        Miss::new(fact, constraint.is_own.then_some(Change::AllowSkew(key, skew as i32))).by(skew - most)
    }
}
