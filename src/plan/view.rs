//! What a saved plan carries for `show`, beside each decision that its tables list. Approval never reads it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Decision, Facts, Reference, Row, TableShape, Verdict};

const OUTCOME: &str = "OUTCOME";
const REASON: &str = "REASON";

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a view")]
pub struct View {
    pub subject: Reference,
    /// The cells of the pass's own columns by their titles, and a row's verdict if it has one of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rows: Vec<BTreeMap<String, String>>,
    /// The parts of the subject that its patches touch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Map<String, Value>>,
}

impl View {
    pub fn of(decision: &Decision, shape: &TableShape, before: Option<Map<String, Value>>) -> Self {
        let by_title = |row: Row| {
            let own = row.verdict.filter(|own| *own != decision.verdict).into_iter();
            let verdict = own.flat_map(|own| [(OUTCOME, own.outcome().name().into()), (REASON, own.name().into())]);
            let cells = shape.columns.iter().copied().zip(row.cells).chain(verdict);
            cells.filter(|(_, text)| !text.is_empty()).map(|(title, text)| (title.to_owned(), text)).collect()
        };
        Self { subject: (&decision.subject).into(), rows: decision.rows().into_iter().map(by_title).collect(), before }
    }

    /// Its rows, for today's columns.
    pub fn into_facts(self, columns: &'static [&'static str]) -> impl Facts {
        SavedRows { rows: self.rows, columns }
    }
}

#[derive(Serialize)]
struct SavedRows {
    rows: Vec<BTreeMap<String, String>>,
    columns: &'static [&'static str],
}

impl Facts for SavedRows {
    fn rows(&self) -> Vec<Row> {
        let row = |saved: &BTreeMap<String, String>| Row {
            cells: self.columns.iter().map(|title| saved.get(*title).cloned().unwrap_or_default()).collect(),
            verdict: saved.get(OUTCOME).zip(saved.get(REASON)).map(|(outcome, name)| Verdict::saved(outcome, name)),
        };
        self.rows.iter().map(row).collect()
    }
}
