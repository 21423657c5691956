//! The words under the table of a pass that answers a question.

use std::collections::HashMap;
use std::io;

use anstyle::Style;

use super::output::Out;
use crate::model::words::some_of;
use crate::plan::{Conclusion, Decision, Outcome};

const MOST_WAITS: usize = 20;

/// Why subjects wait. Those with the same message share a line.
pub fn print_waits(out: &mut Out<'_>, decisions: &[&Decision]) -> io::Result<()> {
    let mut alike: Vec<Vec<&Decision>> = Vec::new();
    let mut positions: HashMap<&str, usize> = HashMap::new();
    for decision in decisions.iter().filter(|decision| decision.outcome() == Outcome::Wait) {
        let position = *positions.entry(&decision.message).or_insert(alike.len());
        alike.resize_with(positions.len(), Vec::new);
        alike[position].push(decision);
    }
    for group in alike.iter().take(MOST_WAITS) {
        let names = some_of(group.iter().map(|decision| decision.subject.meta().path()), 2);
        out.plain(&format!("{names}: {}", group[0].message))?;
    }
    if alike.len() > MOST_WAITS {
        out.plain("-o wide has the reasons of the others")?;
    }
    if alike.is_empty() { Ok(()) } else { out.plain("") }
}

pub fn print_assumptions(out: &mut Out<'_>, conclusion: &Conclusion) -> io::Result<()> {
    if conclusion.assumptions.is_empty() {
        return Ok(());
    }
    out.line(Style::new().dimmed(), &format!("Assumed: {}.", conclusion.assumptions.join("; ")))
}
