//! `check`'s findings.

use std::io;

use anstyle::{AnsiColor, Style};
use serde_json::json;

use super::Format;
use super::output::Out;
use super::table::{self, Cell, plain};

use crate::model::words::count;
use crate::plan::{API_VERSION, Finding};

pub fn print(out: &mut Out<'_>, findings: &[Finding], format: Format) -> io::Result<()> {
    let data = || json!({"apiVersion": API_VERSION, "kind": "Check", "passes": findings});
    match format {
        Format::Json => return out.json(&data()),
        Format::Yaml => return out.yaml(&data()),
        Format::Table | Format::Wide => {
            table::print(out, &["PASS", "CAN RUN", "WHY NOT"], || findings.iter().map(row))?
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
    Ok(())
}

fn row(finding: &Finding) -> Vec<Cell> {
    let why = match (finding.not_served.first(), finding.needs) {
        _ if finding.ready => String::new(),
        (None, _) => format!("{} missing", count(finding.missing_permissions.len(), "permission")),
        (Some(resource), "") => format!("the cluster does not serve {resource}"),
        (Some(resource), platform) => format!("it needs {platform}: the cluster does not serve {resource}"),
    };
    let (colour, word) = if finding.ready { (AnsiColor::Green, "yes") } else { (AnsiColor::Yellow, "no") };
    vec![plain(finding.pass), (colour.on_default(), word.to_owned()), plain(why)]
}
