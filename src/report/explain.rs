//! `explain`'s answer: a few lines for each pass that judges the object.

use std::collections::HashSet;
use std::io;

use anstyle::Style;
use serde::Serialize;

use super::document::Document;
use super::output::Out;
use super::{Format, Report, conclusion, plan, table};
use crate::plan::Explanation;

#[derive(Serialize)]
pub struct Section {
    pub pass: &'static str,
    #[serde(flatten)]
    pub explanation: Explanation,
}

pub struct Answer {
    /// It holds only the relevant decisions.
    pub report: Report,
    pub explanations: Vec<Section>,
    /// Why there are no explanations.
    pub note: Option<String>,
}

#[derive(Serialize)]
struct Data<'a> {
    #[serde(flatten)]
    plan: Document<'a>,
    explanations: &'a [Section],
    #[serde(skip_serializing_if = "Option::is_none")]
    note: &'a Option<String>,
}

impl Answer {
    pub fn print(&self, out: &mut Out<'_>) -> io::Result<()> {
        let data = Data { plan: Document::of(&self.report), explanations: &self.explanations, note: &self.note };
        match out.form.format {
            Format::Json => out.json(&data),
            Format::Yaml => out.yaml(&data),
            Format::Diff => plan::print(out, &self.report),
            Format::Name => {
                let (objects, mut named) = (self.explanations.iter().map(|it| &it.explanation.about), HashSet::new());
                plan::print_names(out, objects.filter(|object| named.insert(object.key())))
            }
            Format::Table | Format::Wide | Format::Markdown => self.print_sections(out),
        }
    }

    fn print_sections(&self, out: &mut Out<'_>) -> io::Result<()> {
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
