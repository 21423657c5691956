//! The alerts fire when they should, in each form in which they are shipped.

use crate::chart::rendered;
use crate::support::api::objects_in;
use crate::support::run::{command, source};
use crate::support::*;

#[test]
fn the_prometheus_rule_and_the_chart_have_the_same_alerts() {
    let plain: Value = serde_yaml::from_str(&source("manifests/alerts.yaml")).unwrap();
    let of_the_chart = rendered(json!({"prometheusRule": {"enabled": true, "labels": {"release": "prometheus"}}}));
    assert_eq!(of_the_chart[0]["metadata"]["labels"]["release"], "prometheus");
    for objects in [of_the_chart, objects_in(&source("manifests/prometheus-rule.yaml"))] {
        assert!(objects.len() == 1 && objects[0]["kind"] == "PrometheusRule" && objects[0]["spec"] == plain);
    }
}

#[test]
#[ignore = "needs promtool"]
fn promtool_sees_each_alert_fire() {
    Ran::of(&mut command("promtool", "check rules manifests/alerts.yaml")).ok();
    Ran::of(&mut command("promtool", "test rules tests/fixtures/alert-cases.yaml")).ok();
}
