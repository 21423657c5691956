//! Prometheus text: the metrics of a pass, and any gauges that a reader made.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use prometheus::{GaugeVec, Opts, Registry, TextEncoder};

use super::Report;
use super::escape::printable;
use crate::model::Time;
use crate::plan::{ActionResult, Gauge};

const LAST_SUCCESS: &str = "kubectl_sched_last_success_timestamp_seconds";

/// Families by name, samples by label values; a family without samples is left out.
pub fn render(gauges: &[Gauge]) -> Result<String> {
    let registry = Registry::new();
    for gauge in gauges {
        let family = GaugeVec::new(Opts::new(gauge.name, gauge.help), gauge.labels)?;
        for (values, number) in &gauge.samples {
            let values: Vec<String> = values.iter().map(|value| printable(value).into_owned()).collect();
            family.get_metric_with_label_values(&values)?.set(*number);
        }
        registry.register(Box::new(family))?;
    }
    Ok(TextEncoder::new().encode_to_string(&registry.gather())?)
}

/// How a run ended.
pub struct Run<'a> {
    pub pass: &'static str,
    /// Absent when the pass failed before it had a plan.
    pub report: Option<&'a Report>,
    pub succeeded: bool,
    pub ended: Time,
    pub duration: Duration,
}

impl Run<'_> {
    /// `earlier` is the text that this run replaces: a failure keeps its time of the last success.
    pub fn gauges(&self, earlier: &str) -> Vec<Gauge> {
        // Never empty: a push replaces only the families that it holds.
        let mut decisions = BTreeMap::from([(["Skip", "None"], 0.0)]);
        let mut actions = BTreeMap::from(ActionResult::NAMES.map(|name| (name, 0.0)));
        actions.insert("Planned", 0.0);
        if let Some(report) = self.report.filter(|report| !report.decisions.is_empty()) {
            decisions.clear();
            for decision in &report.decisions {
                *decisions.entry([decision.outcome().name(), decision.verdict.name()]).or_default() += 1.0;
                for action in &decision.actions {
                    *actions.entry(action.result.as_ref().map_or("Planned", ActionResult::name)).or_default() += 1.0;
                }
            }
        }
        let ended = (self.ended.micros() / 1_000_000) as f64;
        let kept = || {
            earlier
                .lines()
                .find_map(|line| line.strip_prefix(&format!("{LAST_SUCCESS}{{pass=\"{}\"}} ", self.pass))?.parse().ok())
        };
        let single = |name: &'static str, help: &'static str, value: Option<f64>| {
            Gauge::new(name, help, &["pass"], value.map(|value| ([self.pass], value)))
        };
        vec![
            Gauge::new(
                "kubectl_sched_decisions",
                "Decisions of the last pass.",
                &["pass", "outcome", "reason"],
                decisions.into_iter().map(|([outcome, reason], number)| ([self.pass, outcome, reason], number)),
            ),
            Gauge::new(
                "kubectl_sched_actions",
                "Actions of the last pass; Planned in a dry run.",
                &["pass", "result"],
                actions.into_iter().map(|(result, number)| ([self.pass, result], number)),
            ),
            single("kubectl_sched_duration_seconds", "How long the last pass took.", Some(self.duration.as_secs_f64())),
            single(
                "kubectl_sched_success",
                "Whether the last pass read and wrote all that it meant to.",
                Some(u8::from(self.succeeded).into()),
            ),
            single("kubectl_sched_last_run_timestamp_seconds", "When the last pass ended.", Some(ended)),
            single(LAST_SUCCESS, "When the last successful pass ended.", self.succeeded.then_some(ended).or_else(kept)),
        ]
    }
}
