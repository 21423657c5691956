//! A report as data: the plan that `-o json` and `-o yaml` print.

use serde::{Serialize, Serializer};

use super::{Dropped, Report, diff};
use crate::model::Time;
use crate::plan::approval::Unneeded;
use crate::plan::view::View;
use crate::plan::{API_VERSION, Appendix, Conclusion, Decision, Provenance};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document<'a> {
    api_version: &'static str,
    kind: &'static str,
    pass: &'a str,
    now: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    provenance: &'a Option<Provenance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: &'a Option<String>,
    /// With `end_marker`, it tells a plan that was cut off from one that a reviewer shortened.
    has_end_marker: bool,
    decisions: &'a [Decision],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    no_longer_needed: &'a [Unneeded],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    no_longer_decided: &'a [Dropped],
    #[serde(skip_serializing_if = "Option::is_none")]
    conclusion: &'a Option<Conclusion>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    appendices: &'a [Box<dyn Appendix>],
    #[serde(serialize_with = "views_of", skip_serializing_if = "lists_nothing")]
    views: &'a Report,
    end_marker: bool,
}

impl<'a> Document<'a> {
    pub fn of(report: &'a Report) -> Self {
        Self {
            api_version: API_VERSION,
            kind: "Plan",
            pass: &report.pass,
            now: report.now,
            provenance: &report.provenance,
            stopped: &report.stopped,
            has_end_marker: true,
            decisions: &report.decisions,
            no_longer_needed: &report.no_longer_needed,
            no_longer_decided: &report.no_longer_decided,
            conclusion: &report.conclusion,
            appendices: &report.appendices,
            views: report,
            end_marker: true,
        }
    }
}

fn lists_nothing(report: &&Report) -> bool {
    report.decisions.iter().all(|decision| report.table_of(decision, false).is_none())
}

fn views_of<S: Serializer>(report: &&Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.decisions.iter().filter_map(|decision| {
        let shape = &report.tables[report.table_of(decision, false)?];
        Some(View::of(decision, shape, diff::replaced_by(decision)))
    }))
}
