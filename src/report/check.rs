//! `check`'s findings.

use std::io;

use anstyle::{AnsiColor, Style};
use serde_json::json;

use super::Format;
use super::output::Out;
use super::table::{self, Cell, plain};

use crate::model::words::count;
use crate::plan::{API_VERSION, Finding, Visit};

pub fn print(out: &mut Out<'_>, findings: &[Finding]) -> io::Result<()> {
    let (data, format) = (|| json!({"apiVersion": API_VERSION, "kind": "Check", "passes": findings}), out.form.format);
    match format {
        Format::Json => return out.json(&data()),
        Format::Yaml => return out.yaml(&data()),
        Format::Name => return findings.iter().filter(|it| it.ready).try_for_each(|it| out.plain(it.pass)),
        Format::Table | Format::Wide | Format::Markdown | Format::Diff => {
            table::print(out, &table::columns(&["PASS", "CAN RUN", "WHY NOT"]), || findings.iter().map(row))?
        }
    }
    let matters = |finding: &&Finding| {
        !finding.missing_permissions.is_empty() && (finding.not_served.is_empty() || format == Format::Wide)
    };
    for finding in findings.iter().filter(matters) {
        out.plain("")?;
        out.line(Style::new().bold(), &format!("For {}, you may not:", finding.pass))?;
        for permission in &finding.missing_permissions {
            out.plain(&format!("  {permission}{}", if permission.situational { " (not always needed)" } else { "" }))?;
        }
    }
    for visits in findings.iter().filter_map(|finding| finding.members.as_ref()) {
        out.plain("")?;
        if visits.is_empty() {
            out.plain("No member was found.")?;
        } else {
            let columns = table::columns(&["MEMBER", "ROUTE", "REACHABLE", "WHY NOT"]);
            table::print(out, &columns, || visits.iter().map(member_row))?;
        }
    }
    Ok(())
}

fn member_row(visit: &Visit) -> Vec<Cell> {
    let route = <&str>::from(visit.route);
    vec![
        plain(visit.name.as_str()),
        plain(route),
        yes_or_no(visit.reachable),
        plain(visit.error.clone().unwrap_or_default()),
    ]
}

fn yes_or_no(holds: bool) -> Cell {
    let (colour, word) = if holds { (AnsiColor::Green, "yes") } else { (AnsiColor::Yellow, "no") };
    (colour.on_default(), word.to_owned())
}

fn row(finding: &Finding) -> Vec<Cell> {
    if let Some(lack) = finding.review.not_installed {
        return vec![plain(finding.pass), (AnsiColor::Yellow.on_default(), "not installed".to_owned()), plain(lack)];
    }
    let why = match (finding.not_served.first(), finding.needs) {
        _ if finding.ready => String::new(),
        (None, _) => format!("{} missing", count(finding.missing_permissions.len(), "permission")),
        (Some(resource), "") => format!("the cluster does not serve {resource}"),
        (Some(resource), platform) => format!("it needs {platform}: the cluster does not serve {resource}"),
    };
    vec![plain(finding.pass), yes_or_no(finding.ready), plain(why)]
}
