//! `metrics`: the ten gauges.

use super::*;
use crate::ops::netcon::metrics::gauges;
use crate::plan::Scope;

/// `name{label=value,…} number` for each sample, sorted, without the prefix that all names share.
fn samples(objects: &[Value], namespace: Option<&str>, selector: &str) -> Vec<String> {
    let scope = Scope { namespace: namespace.map(Into::into), selector: selector.parse().unwrap(), ..Scope::default() };
    let mut lines = Vec::new();
    for gauge in gauges(&snapshot(&exporter(), &scope, objects).unwrap(), &scope) {
        assert!(!gauge.help.is_empty(), "{}", gauge.name);
        for (values, number) in &gauge.samples {
            let labels = Vec::from_iter(gauge.labels.iter().zip(values).map(|(key, value)| format!("{key}={value}")));
            lines.push(format!("{}{{{}}} {number}", gauge.name.strip_prefix("netcon_pms_").unwrap(), labels.join(",")));
        }
    }
    lines.sort();
    lines
}

fn owned(name: &str, owners: &[&str], worker: &str, words: &str) -> Value {
    let owners = Vec::from_iter(owners.iter().map(|owner| json!({"kind": "Problem", "name": owner})));
    environment(
        name,
        at("metadata.ownerReferences", owners).with(at("spec.workerName", worker)).with(conditions(words)),
    )
}

#[test]
fn every_gauge_counts_its_own_thing_even_in_objects_that_are_being_deleted() {
    let objects = [
        problem("p", 5),
        problem("q", 0).with(deleting()),
        owned("a", &["p"], "w1", "Ready"),
        owned("b", &["p"], "w1", "Ready Assigned").with(deleting()),
        owned("c", &["p"], "w2", "Ready Assigned=False"),
        owned("d", &["p"], "", "Ready=False Assigned"),
        worker("w1", "0", "0").with(disabled()),
        worker("w2", "0", "0").with(conditions("Ready=Unknown")),
        worker("w3", "0", "0").with(deleting()),
    ];
    let expected = [
        "problem_environments_assigned_total{name=p,namespace=netcon} 2",
        "problem_environments_assigned_total{name=q,namespace=netcon} 0",
        "problem_environments_ready_total{name=p,namespace=netcon} 3",
        "problem_environments_ready_total{name=q,namespace=netcon} 0",
        "problem_environments_ready{name=a,namespace=netcon} 1",
        "problem_environments_ready{name=b,namespace=netcon} 1",
        "problem_environments_ready{name=c,namespace=netcon} 1",
        "problem_environments_ready{name=d,namespace=netcon} 0",
        "problem_environments_total{name=p,namespace=netcon} 4",
        "problem_environments_total{name=q,namespace=netcon} 0",
        "problems_assignable_replicas_total{name=p,namespace=netcon} 5",
        "problems_assignable_replicas_total{name=q,namespace=netcon} 0",
        "problems_total{} 2",
        "workers_ready{name=w1,namespace=} 1",
        "workers_ready{name=w2,namespace=} 0",
        "workers_ready{name=w3,namespace=} 1",
        "workers_schedulable{name=w1,namespace=} 0",
        "workers_schedulable{name=w2,namespace=} 1",
        "workers_schedulable{name=w3,namespace=} 1",
        "workers_scheduled_problem_environments_total{name=w1,namespace=} 2",
        "workers_scheduled_problem_environments_total{name=w2,namespace=} 1",
        "workers_scheduled_problem_environments_total{name=w3,namespace=} 0",
        "workers_total{} 3",
    ];
    assert_eq!(samples(&objects, None, ""), expected);
}

#[test]
fn an_empty_cluster_has_only_the_two_totals() {
    assert_eq!(samples(&[], None, ""), ["problems_total{} 0", "workers_total{} 0"]);
}

#[test]
fn a_problems_environments_are_those_of_its_namespace_that_name_it_as_first_owner() {
    for (label, environment, expected) in [
        ("first owner", owned("e", &["p", "q"], "", ""), 1),
        ("second owner", owned("e", &["q", "p"], "", ""), 0),
        ("only labelled", child("p", "e", ""), 0),
        ("another namespace", owned("e", &["p"], "", "").with(at("metadata.namespace", "lab")), 0),
    ] {
        let found = samples(&[problem("p", 0), environment], None, "");
        let sample = format!("problem_environments_total{{name=p,namespace=netcon}} {expected}");
        assert!(found.contains(&sample), "{label}: {found:#?}");
    }
}

#[test]
fn the_scope_selects_what_is_reported_and_never_what_is_counted() {
    let (day, lab) = (|| at("metadata.labels.day", "2"), || at("metadata.namespace", "lab"));
    let objects = [
        problem("p", 1).with(day()),
        problem("unlabelled", 1),
        problem("elsewhere", 1).with(day()).with(lab()),
        owned("e", &["p"], "w", "").with(day()),
        owned("unlabelled", &["p"], "w", ""),
        owned("elsewhere", &["p"], "w", "").with(day()).with(lab()),
        worker("w", "0", "0"),
    ];
    let found = samples(&objects, Some("netcon"), "day=2").join("\n");
    let expected = [
        "problems_total{} 1",
        "problem_environments_ready{name=e,namespace=netcon} 0",
        "problem_environments_total{name=p,namespace=netcon} 2",
        "workers_scheduled_problem_environments_total{name=w,namespace=} 3",
    ];
    assert_says(&found, &expected);
    assert!(!found.contains("unlabelled") && !found.contains("elsewhere"), "{found}");
}
