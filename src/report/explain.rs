//! `explain`'s answer: a few lines for each pass that judges the object.

use std::io;

use anstyle::Style;
use serde::Serialize;

use super::output::Out;
use super::{Format, Report, conclusion, table};
use crate::plan::Explanation;

#[derive(Serialize)]
pub struct Section {
    pub pass: &'static str,
    #[serde(flatten)]
    pub explanation: Explanation,
}

/// A plan that holds only the relevant decisions, and their explanations.
#[derive(Serialize)]
pub struct Answer {
    #[serde(flatten)]
    pub report: Report,
    pub explanations: Vec<Section>,
    /// Why there are no explanations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Answer {
    pub fn print(&self, out: &mut Out<'_>, format: Format) -> io::Result<()> {
        match format {
            Format::Json => return out.json(self),
            Format::Yaml => return out.yaml(self),
            Format::Table | Format::Wide => {}
        }
        for (index, Section { pass, explanation }) in self.explanations.iter().enumerate() {
            if index > 0 {
                out.plain("")?;
            }
            out.line(Style::new().bold(), &format!("{}, as {pass} sees it", explanation.about))?;
            let mut tables = explanation.tables.iter().peekable();
            for (position, line) in explanation.lines.iter().enumerate() {
                out.plain(&format!("  {line}"))?;
                while let Some((_, grid)) = tables.next_if(|(after, _)| *after == position + 1) {
                    out.plain("")?;
                    table::print_grid(out, grid)?;
                    out.plain("")?;
                }
            }
            out.plain(&format!("  What would change it: {}.", explanation.remedy))?;
        }
        if let Some(conclusion) = self.report.conclusion.as_ref().filter(|it| !it.assumptions.is_empty()) {
            out.plain("")?;
            conclusion::print_assumptions(out, conclusion)?;
        }
        self.note.iter().try_for_each(|note| out.plain(note))
    }
}
