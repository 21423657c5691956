//! Tables that fit a terminal, and keep one row to a line in a pipe or a log.

use std::io;

use anstyle::{AnsiColor, Style};
use comfy_table::{ColumnConstraint, ContentArrangement, Table, Width, presets};
use console::{Term, measure_text_width};

use super::escape::printable;
use super::output::Out;
use crate::model::Text;
use crate::plan::{ActionResult, Decision, Grid, Outcome, Row, TableShape};

const GAP: usize = 2;
/// Cells up to this wide are never wrapped.
const NARROW: usize = 24;

const ROWS_AT_ONCE: usize = 500;

pub type Cell = (Style, String);

/// `rows` is called twice, to measure and to print, so that a huge table is never held whole.
/// Columns without any content are left out.
pub fn print<I: Iterator<Item = Vec<Cell>>>(
    out: &mut Out<'_>,
    header: &[&str],
    rows: impl Fn() -> I,
) -> io::Result<()> {
    let mut widths = vec![0; header.len()];
    for row in rows() {
        widths.iter_mut().zip(&row).for_each(|(width, (_, text))| *width = width_of(text).max(*width));
    }
    let columns: Vec<(usize, usize)> = (0..header.len())
        .filter(|index| widths[*index] > 0)
        .map(|index| (index, widths[index].max(header[index].len())))
        .collect();
    let header: Vec<Cell> = header.iter().map(|title| (Style::new().bold(), (*title).to_owned())).collect();
    let needed: usize = columns.iter().map(|(_, width)| width + GAP).sum();
    let terminal =
        Term::stdout().size_checked().map(|(_, width)| width).filter(|width| usize::from(*width) + GAP < needed);
    // Wrapping takes all rows into account. Otherwise the widths are known, and a few rows at a time will do.
    let rows_at_once = if terminal.is_some() { usize::MAX } else { ROWS_AT_ONCE };
    let mut rows = std::iter::once(header).chain(rows()).peekable();
    while rows.peek().is_some() {
        let mut table = Table::new();
        for row in rows.by_ref().take(rows_at_once) {
            table.add_row(columns.iter().map(|(index, _)| out.paint(row[*index].0, &row[*index].1)));
        }
        lay_out(&mut table, &columns, terminal);
        writeln!(out.raw(), "{}", table.trim_fmt())?;
    }
    Ok(())
}

fn width_of(text: &str) -> usize {
    let text = printable(text);
    if text.is_ascii() { text.len() } else { measure_text_width(&text) }
}

/// `terminal` is the width of one that is too narrow for the columns.
fn lay_out(table: &mut Table, columns: &[(usize, usize)], terminal: Option<u16>) {
    table.load_style(presets::NOTHING);
    if let Some(terminal) = terminal {
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(terminal);
    }
    let least: usize = columns.iter().map(|(_, width)| NARROW.min(*width) + GAP).sum();
    for (column, (_, width)) in table.column_iter_mut().zip(columns) {
        column.set_padding((0, GAP as u16));
        if terminal.is_none_or(|terminal| *width <= NARROW && least <= usize::from(terminal)) {
            let padded = u16::try_from(width + GAP).unwrap_or(u16::MAX);
            column.set_constraint(ColumnConstraint::Absolute(Width::Fixed(padded)));
        }
    }
}

pub fn plain(text: impl Into<String>) -> Cell {
    (Style::new(), text.into())
}

pub fn print_grid(out: &mut Out<'_>, grid: &Grid) -> io::Result<()> {
    print(out, &grid.header, || grid.rows.iter().map(|row| row.iter().map(plain).collect()))
}

/// One of a pass's tables.
pub fn print_decisions(out: &mut Out<'_>, shape: &TableShape, decisions: &[&Decision], wide: bool) -> io::Result<()> {
    let header =
        [&["NAMESPACE", shape.subject], shape.columns, &["OUTCOME", "REASON", "RESULT", "WAS", "MESSAGE"]].concat();
    print(out, &header, || decisions.iter().flat_map(|decision| rows_of(shape, decision, wide)))
}

fn rows_of(shape: &TableShape, decision: &Decision, wide: bool) -> Vec<Vec<Cell>> {
    let mut rows = decision.facts.as_ref().map(|facts| facts.rows()).unwrap_or_default();
    if rows.is_empty() {
        rows = Row::one([]);
    }
    let meta = decision.subject.meta();
    let was = decision.what_if.as_ref().map(|what_if| match what_if.was {
        Some(was) => format!("{} {}", word_for(shape, was.outcome()).1, was.name()),
        None => "no decision".to_owned(),
    });
    let cells = |(index, mut row): (usize, Row)| {
        // A member that would give up replicas does not, if the binding as a whole is held back.
        let own = row.verdict.filter(|own| own.outcome() != Outcome::Act || decision.outcome() == Outcome::Act);
        let verdict = own.unwrap_or(decision.verdict);
        let result = if verdict.outcome() == decision.outcome() { result_of(decision) } else { None };
        let result_style =
            if result.is_some_and(ActionResult::is_failure) { AnsiColor::Red.on_default() } else { Style::new() };
        row.cells.resize(shape.columns.len(), String::new());
        let mut cells = vec![plain(Text::as_str(&meta.namespace)), plain(meta.name.as_str())];
        cells.extend(row.cells.into_iter().map(plain));
        let is_only_counted = shape.verb.is_empty() && verdict.outcome() == Outcome::Skip;
        cells.extend([
            if is_only_counted { plain("") } else { word_for(shape, verdict.outcome()) },
            plain(if is_only_counted { "" } else { verdict.name() }),
            (result_style, result.map_or("", ActionResult::name).to_owned()),
            (AnsiColor::Magenta.on_default(), was.clone().unwrap_or_default()),
            plain(if wide && index == 0 { &decision.message } else { "" }),
        ]);
        cells
    };
    rows.into_iter().enumerate().map(cells).collect()
}

fn word_for(shape: &TableShape, outcome: Outcome) -> Cell {
    match outcome {
        Outcome::Act => (AnsiColor::Green.on_default(), shape.verb.to_owned()),
        Outcome::Wait => (AnsiColor::Yellow.on_default(), "wait".to_owned()),
        Outcome::Skip => (Style::new().dimmed(), "skip".to_owned()),
    }
}

/// A decision's result in one word: any failure, else how its last action went.
pub fn result_of(decision: &Decision) -> Option<&ActionResult> {
    let results = || decision.actions.iter().filter_map(|action| action.result.as_ref());
    results().find(|result| result.is_failure()).or_else(|| results().next_back())
}
