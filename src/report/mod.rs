//! The only code that prints: results to stdout, everything else to stderr.

pub mod check;
mod conclusion;
mod decisions;
mod diff;
mod document;
pub mod escape;
pub mod explain;
mod layout;
pub mod log;
mod markdown;
pub mod metrics;
pub mod output;
pub mod plan;
pub mod progress;
pub mod summary;
mod table;

use std::collections::HashMap;

use serde::Serialize;

use crate::client::Destination;
use crate::model::{Handle, Key, Time};
use crate::plan::approval::Unneeded;
use crate::plan::{Appendix, Conclusion, Decision, Mode, Outcome, Provenance, TableShape, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Table,
    Wide,
    Diff,
    Markdown,
    Name,
    Json,
    Yaml,
}

/// How the user wants a result printed.
#[derive(Clone, Copy, Default)]
pub struct Form {
    pub format: Format,
    pub no_headers: bool,
}

impl Form {
    fn has_only_rows(self) -> bool {
        self.no_headers && matches!(self.format, Format::Table | Format::Wide)
    }
}

/// A decision that is only made without the what-if overlay.
#[derive(Serialize)]
pub struct Dropped {
    pub subject: Handle,
    pub was: Verdict,
}

/// What the reader of a report has before them.
pub enum Reading {
    Fresh,
    /// They have just agreed to these verdicts.
    Confirmed(HashMap<Key, Verdict>),
    /// A saved plan, without this many writes of bookkeeping.
    Saved {
        bookkeeping: usize,
    },
}

/// A pass's plan, with its results.
pub struct Report {
    pub pass: String,
    pub now: Time,
    pub mode: Mode,
    pub tables: &'static [TableShape],
    pub provenance: Option<Provenance>,
    /// Why the pass ended early. The decisions are those made until then.
    pub stopped: Option<String>,
    pub decisions: Vec<Decision>,
    pub no_longer_needed: Vec<Unneeded>,
    pub no_longer_decided: Vec<Dropped>,
    pub conclusion: Option<Conclusion>,
    /// As first planned, whatever became of the actions.
    pub appendices: Vec<Box<dyn Appendix>>,
    pub advice: Option<String>,
    /// For a plan in which nothing acts or waits.
    pub looked_at: Option<String>,
    /// The server that was read.
    pub destination: Option<Destination>,
    pub reading: Reading,
}

impl Report {
    pub fn new(pass: &str, now: Time, mode: Mode, decisions: Vec<Decision>) -> Self {
        Self {
            pass: pass.to_owned(),
            now,
            mode,
            tables: &[],
            provenance: None,
            stopped: None,
            decisions,
            no_longer_needed: Vec::new(),
            no_longer_decided: Vec::new(),
            conclusion: None,
            appendices: Vec::new(),
            advice: None,
            looked_at: None,
            destination: None,
            reading: Reading::Fresh,
        }
    }

    pub fn has_actions(&self) -> bool {
        self.decisions.iter().any(|decision| !decision.actions.is_empty())
    }

    /// What `--exit-code` reports: an action or, in the answer to a question, a subject that waits.
    pub fn calls_for_attention(&self) -> bool {
        self.has_actions() || self.conclusion.is_some() && self.with(Outcome::Wait).next().is_some()
    }

    fn with(&self, outcome: Outcome) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(move |decision| decision.outcome() == outcome)
    }

    /// Of a saved plan, only those with a change that it approves.
    fn to_change(&self) -> impl Iterator<Item = &Decision> {
        let is_saved = matches!(self.reading, Reading::Saved { .. });
        self.with(Outcome::Act).filter(move |decision| !is_saved || !decision.actions.is_empty())
    }

    /// The position of the table that lists this decision, if any does.
    fn table_of(&self, decision: &Decision, wide: bool) -> Option<usize> {
        let matters = decision.outcome() != Outcome::Skip || !decision.actions.is_empty() || decision.what_if.is_some();
        let position = self.tables.iter().position(|shape| shape.takes(&decision.subject))?;
        (wide || matters || self.tables[position].lists_all).then_some(position)
    }
}
