//! Tables that fit a terminal, and keep one row to a line in a pipe or a log.

use std::io;

use anstyle::Style;
use comfy_table::{ColumnConstraint, Table, Width, presets};

use super::escape::printable;
use super::layout::{self, Extent, GAP, Place, Rank};
use super::output::Out;
use super::{Format, markdown};
use crate::plan::Grid;

const ROWS_AT_ONCE: usize = 500;
const FOLDED_INDENT: &str = "  ";

pub type Cell = (Style, String);
pub type Column<'a> = (&'a str, Rank);

pub fn plain(text: impl Into<String>) -> Cell {
    (Style::new(), text.into())
}

/// For a table whose first column says what a row is about.
pub fn columns<'a>(titles: &[&'a str]) -> Vec<Column<'a>> {
    let ranks = std::iter::once(Rank::Subject).chain(std::iter::repeat(Rank::Ordinary));
    titles.iter().copied().zip(ranks).collect()
}

pub fn print_grid(out: &mut Out<'_>, grid: &Grid) -> io::Result<()> {
    print(out, &columns(&grid.header), || grid.rows.iter().map(|row| row.iter().map(plain).collect()))
}

/// `rows` is called twice, to measure and to print, so that a huge table is never held whole.
/// Columns without any content are left out.
pub fn print<I: Iterator<Item = Vec<Cell>>>(
    out: &mut Out<'_>,
    columns: &[Column<'_>],
    rows: impl Fn() -> I,
) -> io::Result<()> {
    let mut extents: Vec<Extent> = columns.iter().map(|(title, rank)| Extent::new(title, *rank)).collect();
    for row in rows() {
        extents.iter_mut().zip(&row).for_each(|(extent, (_, text))| extent.add(text));
    }
    let used = Vec::from_iter((0..columns.len()).filter(|index| extents[*index].has_text()));
    let titles: Vec<&str> = used.iter().map(|index| columns[*index].0).collect();
    let rows = rows().map(|mut row| Vec::from_iter(used.iter().map(|index| std::mem::take(&mut row[*index]))));
    if out.form.format == Format::Markdown {
        return markdown::table(out.raw(), &titles, rows.map(|row| row.into_iter().map(|(_, text)| text).collect()));
    }
    let extents: Vec<&Extent> = used.iter().map(|index| &extents[*index]).collect();
    let places = layout::arrange(&extents, out.width, out.is_wide());
    let sheet = Sheet { titles, places };
    if !out.form.has_only_rows() {
        let title = |(title, place): (&str, Place)| {
            (Style::new().bold(), if place == Place::Folded { "" } else { title }.to_owned())
        };
        sheet.print_rows(out, vec![sheet.columns().map(title).collect()])?;
    }
    let mut rows = rows.peekable();
    while rows.peek().is_some() {
        sheet.print_rows(out, rows.by_ref().take(ROWS_AT_ONCE).collect())?;
    }
    sheet.print_footnotes(out, &extents)
}

/// The columns of one table, each with its place.
struct Sheet<'a> {
    titles: Vec<&'a str>,
    places: Vec<Place>,
}

impl Sheet<'_> {
    fn columns(&self) -> impl Iterator<Item = (&str, Place)> {
        self.titles.iter().copied().zip(self.places.iter().copied())
    }

    fn print_rows(&self, out: &mut Out<'_>, mut rows: Vec<Vec<Cell>>) -> io::Result<()> {
        let in_line = |(index, place): (usize, &Place)| match place {
            Place::InLine { width } => Some((index, *width)),
            _ => None,
        };
        let in_line: Vec<(usize, usize)> = self.places.iter().enumerate().filter_map(in_line).collect();
        let below: Vec<Vec<String>> = rows.iter_mut().map(|row| self.take_lines_below(out, row, &in_line)).collect();
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        for row in &rows {
            table.add_row(in_line.iter().map(|(index, _)| printable(&row[*index].1)));
        }
        for (column, (index, width)) in table.column_iter_mut().zip(&in_line) {
            column.set_padding((0, GAP as u16));
            // The last is wrapped already. Were it broken again, rows and lines would no longer match.
            if in_line.last().is_some_and(|(last, _)| index < last) {
                let padded = u16::try_from(width + GAP).unwrap_or(u16::MAX);
                column.set_constraint(ColumnConstraint::Absolute(Width::Fixed(padded)));
            }
        }
        // Colour comes last, since comfy-table takes four times as long if it must look for escape codes.
        let (mut rows, mut below) = (rows.iter(), below.into_iter());
        for line in table.lines() {
            let cells = rows.next().into_iter().flat_map(|row| in_line.iter().map(|(index, _)| &row[*index]));
            let line = out.paint_within(&line, cells);
            writeln!(out.raw(), "{}", line.trim_end())?;
            below.next().into_iter().flatten().try_for_each(|line| writeln!(out.raw(), "{line}"))?;
        }
        Ok(())
    }

    /// What does not fit of the row's last cell, then its folded cells.
    fn take_lines_below(&self, out: &Out<'_>, row: &mut [Cell], in_line: &[(usize, usize)]) -> Vec<String> {
        let (Some(terminal), Some(((last, width), before))) = (out.width, in_line.split_last()) else {
            return Vec::new();
        };
        let (style, text) = &mut row[*last];
        let mut wrapped = layout::wrap(text, *width, "").into_iter();
        *text = wrapped.next().unwrap_or_default();
        let start: usize = before.iter().map(|(_, width)| width + GAP).sum();
        let mut lines: Vec<String> = wrapped.map(|line| format!("{:start$}{}", "", out.paint(*style, &line))).collect();

        let folded =
            self.columns().zip(&*row).filter(|((_, place), cell)| *place == Place::Folded && !cell.1.is_empty());
        let pieces = folded.map(|((title, _), (_, text))| labelled(title, text));
        let packed = layout::pack(pieces, terminal.saturating_sub(FOLDED_INDENT.len()));
        lines.extend(packed.iter().map(|line| format!("{FOLDED_INDENT}{}", out.paint(Style::new().dimmed(), line))));
        lines
    }

    fn print_footnotes(&self, out: &mut Out<'_>, extents: &[&Extent]) -> io::Result<()> {
        let (mut common, mut left_out) = (Vec::new(), Vec::new());
        for ((title, place), extent) in self.columns().zip(extents) {
            match place {
                Place::Common => common.extend(extent.common_cell().map(|text| labelled(title, text))),
                Place::LeftOut => left_out.push(title),
                Place::InLine { .. } | Place::Folded => {}
            }
        }
        if !common.is_empty() {
            out.line(Style::new().dimmed(), &format!("In every row, {}", common.join("; ")))?;
        }
        if !left_out.is_empty() {
            out.line(Style::new().dimmed(), &format!("Columns left out: {} (-o wide has all)", left_out.join(", ")))?;
        }
        Ok(())
    }
}

fn labelled(title: &str, text: &str) -> String {
    format!("{}: {text}", title.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_cell_stays_above_the_next_row_whatever_its_characters() {
        // Counted one by one, as in wrapping, these are half as wide as they are drawn.
        let warnings = "\u{26a0}\u{fe0f} ".repeat(20);
        let rows = [["a", &format!("{warnings}end")], ["b", "short"]];
        let mut written = Vec::new();
        let mut out = Out::unadorned(&mut written);
        out.width = Some(40);
        print(&mut out, &columns(&["N", "TEXT"]), || rows.iter().map(|row| row.map(plain).to_vec())).unwrap();
        let written = String::from_utf8(written).unwrap();
        let lines = Vec::from_iter(written.lines());
        assert!(lines.len() == 4 && lines[2].ends_with("end") && lines[3] == "b  short", "{written}");
    }
}
