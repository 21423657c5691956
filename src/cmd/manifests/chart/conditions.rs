//! A short condition for something that was seen to hold with some values, and not with others.

use std::collections::BTreeSet;

/// A set of cases, each a bit.
pub type Cases = u64;

/// It holds if the cases that it `minds` are as in `holding`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Clause {
    minds: Cases,
    holding: Cases,
}

impl Clause {
    fn covers(self, cases: Cases) -> bool {
        cases & self.minds == self.holding & self.minds
    }

    /// The names of the cases that must hold, and after a `!` those that must not.
    pub fn in_words(self, names: &[&str]) -> String {
        let minded = names.iter().enumerate().filter(|(bit, _)| self.minds >> bit & 1 == 1);
        let words = minded.map(|(bit, name)| format!("{}{name}", if self.holding >> bit & 1 == 1 { "" } else { "!" }));
        Vec::from_iter(words).join(" ")
    }
}

/// Clauses of which one covers each of `yes`, and none any other of `all`. What is in neither cannot occur.
pub fn telling_apart(yes: &BTreeSet<Cases>, all: &BTreeSet<Cases>) -> Vec<Clause> {
    let no = Vec::from_iter(all.difference(yes).copied());
    let mut clauses: Vec<Clause> = Vec::new();
    for cases in yes {
        if clauses.iter().any(|clause| clause.covers(*cases)) {
            continue;
        }
        let mut clause = Clause { minds: Cases::MAX, holding: *cases };
        // What is unset goes first, so that a clause rather names what was asked for.
        let mut bits = Vec::from_iter((0..Cases::BITS).map(|position| 1 << position));
        bits.sort_by_key(|bit: &Cases| cases & bit != 0);
        for bit in bits {
            let wider = Clause { minds: clause.minds & !bit, ..clause };
            if !no.iter().any(|cases| wider.covers(*cases)) {
                clause = wider;
            }
        }
        clauses.push(clause);
    }
    clauses
}
