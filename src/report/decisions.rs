//! A pass's decisions as the rows of its tables.

use std::io;

use anstyle::{AnsiColor, Style};

use super::layout::Rank;
use super::output::Out;
use super::table::{self, Cell, Column, plain};
use crate::model::Text;
use crate::plan::{ActionResult, Change, Decision, Outcome, Row, TableShape};

pub fn print(out: &mut Out<'_>, shape: &TableShape, decisions: &[&Decision]) -> io::Result<()> {
    let own = |title: &&'static str| (*title, if shape.minor.contains(title) { Rank::Minor } else { Rank::Ordinary });
    let mut columns: Vec<Column<'_>> = vec![("NAMESPACE", Rank::Major), (shape.subject, Rank::Subject)];
    columns.extend(shape.columns.iter().map(own));
    columns.extend([
        ("OUTCOME", Rank::Outcome),
        ("REASON", Rank::Major),
        ("RESULT", Rank::Outcome),
        ("WAS", Rank::Major),
        ("MESSAGE", Rank::Message),
    ]);
    let wide = out.is_wide();
    table::print(out, &columns, || decisions.iter().flat_map(|decision| rows_of(shape, decision, wide)))
}

fn rows_of(shape: &TableShape, decision: &Decision, wide: bool) -> Vec<Vec<Cell>> {
    let mut rows = decision.rows();
    if rows.is_empty() {
        rows = Row::one([]);
    }
    let meta = decision.subject.meta();
    let was = decision.what_if.as_ref().map(|what_if| match what_if.was {
        Some(was) => format!("{} {}", word_for(shape, decision, was.outcome()).1, was.name()),
        None => "no decision".to_owned(),
    });
    let cells = |(index, mut row): (usize, Row)| {
        // A member that would give up replicas does not, if the binding as a whole is held back.
        let own = row.verdict.filter(|own| own.outcome() != Outcome::Act || decision.outcome() == Outcome::Act);
        let verdict = own.unwrap_or(decision.verdict);
        let result = if verdict.outcome() == decision.outcome() { decision.result() } else { None };
        let result_style =
            if result.is_some_and(ActionResult::is_failure) { AnsiColor::Red.on_default() } else { Style::new() };
        row.cells.resize(shape.columns.len(), String::new());
        let mut cells = vec![plain(Text::as_str(&meta.namespace)), plain(meta.name.as_str())];
        cells.extend(row.cells.into_iter().map(plain));
        let is_only_counted = shape.verb.is_empty() && verdict.outcome() == Outcome::Skip;
        cells.extend([
            if is_only_counted { plain("") } else { word_for(shape, decision, verdict.outcome()) },
            plain(if is_only_counted { "" } else { verdict.name() }),
            (result_style, result.map_or("", ActionResult::name).to_owned()),
            (AnsiColor::Magenta.on_default(), was.clone().unwrap_or_default()),
            plain(if wide && index == 0 { &decision.message } else { "" }),
        ]);
        cells
    };
    rows.into_iter().enumerate().map(cells).collect()
}

pub fn word_for(shape: &TableShape, decision: &Decision, outcome: Outcome) -> Cell {
    let removes = decision.actions.iter().any(|action| matches!(action.change, Change::Evict | Change::Delete));
    match outcome {
        Outcome::Act if removes => (AnsiColor::Red.on_default(), shape.verb.to_owned()),
        Outcome::Act => (AnsiColor::Green.on_default(), shape.verb.to_owned()),
        Outcome::Wait => (AnsiColor::Yellow.on_default(), "wait".to_owned()),
        Outcome::Skip => (Style::new().dimmed(), "skip".to_owned()),
    }
}
