//! On any small cluster, carrying out plans makes no group worse, and comes to rest.

use std::cell::Cell;
use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::*;

const NODES: [&str; 5] = ["a1", "b1", "a2", "c1", "b2"];
const APPS: [&str; 3] = ["api", "db", "web"];

/// Flags, the label that makes a domain, and the most pods that one may hold if the group is capped.
const GOALS: [(&str, &str, Option<usize>); 6] = [
    ("--fit", "host", Some(1)),
    ("--fit --max-per-domain 2 --topology-key zone", "zone", Some(2)),
    ("--fit --max-unavailable 1", "host", Some(1)),
    ("--even", "host", None),
    ("--even --topology-key zone", "zone", None),
    ("--even --topology-key zone --max-changes 1", "zone", None),
];

#[derive(Clone, Debug)]
struct App {
    is_stateful: bool,
    millicores: u32,
    /// Which of the rules in `world` it has, if any.
    rule: usize,
    /// Positions among the nodes.
    pods: Vec<usize>,
}

fn apps() -> impl Strategy<Value = Vec<App>> {
    let all = (any::<bool>(), 0..4_u32, 0..9_usize, vec(prop_oneof![0..2_usize, 0..5_usize], 1..7));
    vec(all.prop_map(|(is_stateful, size, rule, pods)| App { is_stateful, millicores: 500 * size, rule, pods }), 1..=3)
}

fn world(cores: &[u32], apps: &[App]) -> Objects {
    let sized =
        |(name, cores): (&str, &u32)| node(name).with(at("status.allocatable", json!({"cpu": cores, "pods": 30})));
    let mut objects = Objects(NODES.into_iter().zip(cores).map(sized).collect());
    for (position, (name, app)) in APPS.into_iter().zip(apps).enumerate() {
        let other = APPS[(position + 1) % apps.len()];
        let rules = [
            evenly(name, "zone"),
            preferring("a1"),
            requiring("podAffinity", other),
            requiring("podAntiAffinity", other),
        ];
        let patch = asking(format!("{}m", app.millicores))
            .with(rules.get(app.rule).cloned().unwrap_or(usual()))
            .with(if app.is_stateful { stateful(name) } else { usual() });
        let one = |(number, place): (usize, &usize)| pod(&format!("{name}-{number}"), NODES[place % cores.len()]);
        objects = objects.and(app.pods.iter().enumerate().map(one).map(|pod| pod.with(patch.clone())));
    }
    objects
}

/// By app: its pods above the limit or, where it is levelled, the sum of the squares of its domains' counts.
fn disorder(objects: &Objects, key: &str, most: Option<usize>) -> BTreeMap<String, usize> {
    let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for pod in objects.0.iter().filter(|object| object["kind"] == "Pod") {
        let node = text(&pod["spec"]["nodeName"]);
        let domain = if key == "zone" { &node[..1] } else { node };
        *counts.entry((text(&pod["metadata"]["labels"]["app"]), domain)).or_default() += 1;
    }
    let mut by_app = BTreeMap::new();
    for ((app, _), pods) in counts {
        *by_app.entry(app.to_owned()).or_default() += most.map_or(pods * pods, |most| pods.saturating_sub(most));
    }
    by_app
}

fn is_overcommitted(objects: &Objects, node: &str) -> bool {
    let millicores = |pod: &Value| -> u64 {
        text(&pod["spec"]["containers"][0]["resources"]["requests"]["cpu"]).trim_end_matches('m').parse().unwrap()
    };
    let offered = objects.0.iter().find(|object| object["metadata"]["name"] == node).unwrap();
    let requested: u64 = objects.0.iter().filter(|pod| pod["spec"]["nodeName"] == node).map(millicores).sum();
    requested > 1000 * offered["status"]["allocatable"]["cpu"].as_u64().unwrap()
}

#[test]
fn every_eviction_improves_its_group_none_is_made_worse_and_passes_come_to_rest() {
    let (moved, held) = (Cell::new(0), Cell::new(0));
    let cases = (vec(2..12_u32, 2..=5), apps(), prop::sample::select(&GOALS[..]));
    let outcome = TestRunner::new(seeded(400)).run(&cases, |(cores, apps, (flags, key, most))| {
        let mut objects = world(&cores, &apps);
        // Each pass that evicts lowers the disorder, so there cannot be more of them than that.
        for pass in 0..=disorder(&objects, key, most).values().sum() {
            let (before, mut gains) = (disorder(&objects, key, most), BTreeMap::<String, usize>::new());
            let plan = Vec::from_iter(decide(flags, &objects).iter().map(|decision| json!(decision)));
            held.set(held.get() + plan.iter().filter(|decision| decision["reason"] == "WouldReturn").count());
            let mut landings = Vec::new();
            for eviction in plan.iter().filter(|decision| decision["outcome"] == "Act") {
                let (name, landing) = (text(&eviction["subject"]["name"]), text(&eviction["facts"]["landing"]["node"]));
                let created = at("metadata.creationTimestamp", json!(now().plus_seconds(pass as i64)));
                objects = objects.set(name, created.with(at("spec.nodeName", landing)));
                let app = name.split('-').next().unwrap();
                *gains.entry(app.to_owned()).or_default() += 1;
                landings
                    .extend((apps[APPS.iter().position(|it| *it == app).unwrap()].millicores > 0).then_some(landing));
                moved.set(moved.get() + 1);
            }
            if gains.is_empty() {
                return Ok(());
            }
            for (app, after) in disorder(&objects, key, most) {
                prop_assert!(after + gains.get(&app).unwrap_or(&0) <= before[&app], "{app} in {plan:#?}");
            }
            prop_assert!(!landings.iter().any(|node| is_overcommitted(&objects, node)), "{plan:#?}");
        }
        Err(TestCaseError::fail("the passes do not come to rest"))
    });
    outcome.unwrap();
    assert!(moved.get() > 200 && held.get() > 200, "the cases are too tame: {moved:?} moved, {held:?} held");
}
