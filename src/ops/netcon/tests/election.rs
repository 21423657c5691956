//! `scores`: which Workers are rejected, how the rest score, and how one is drawn.

use proptest::prelude::*;

use super::*;

fn selecting(selectors: Value) -> Value {
    environment("e", at("spec.workerSelectors", selectors))
}

#[test]
fn the_first_rejection_that_applies_is_the_workers_reason() {
    let faults = [
        ("NotReady", conditions("Ready=False")),
        ("SchedulingDisabled", disabled()),
        ("SelectorMismatch", at("metadata.labels.rack", "b")),
        ("MemoryAboveThreshold", at("status.workerInfo.memoryUsedPercent", "95")),
    ];
    // A Worker's own decision is judged without selectors.
    let own = ["Skip NotReady", "Skip SchedulingDisabled", "Skip MemoryAboveThreshold", "Skip MemoryAboveThreshold"];
    for (first, (reason, _)) in faults.iter().enumerate() {
        let sound = worker("w", "10", "10").with(at("metadata.labels.rack", "a"));
        let faulty = faults[first..].iter().fold(sound, |worker, (_, fault)| worker.with(fault.clone()));
        let decisions = plan(&scores(SCORING), &[faulty, selecting(json!([{"matchLabels": {"rack": "a"}}]))]);
        assert_eq!(facts(&decisions, "e"), json!({"candidates": [], "rejected": [{"name": "w", "reason": reason}]}));
        assert_eq!(outcome(&decision_on(&decisions, "w")), own[first]);
        assert_eq!(facts(&decisions, "w"), json!({"cpu": 10.0, "memory": 95.0}), "{reason}");
    }
}

#[test]
fn a_candidate_is_ready_and_at_most_at_the_memory_threshold() {
    for (label, memory_threshold, worker, expected) in [
        ("no condition", 90.0, worker("w", "0", "0").with(conditions("")), "w NotReady"),
        ("unknown", 90.0, worker("w", "0", "0").with(conditions("Other Ready=Unknown")), "w NotReady"),
        ("at the threshold", 90.0, worker("w", "0", "90"), "w Candidate"),
        ("just above", 90.0, worker("w", "0", "90.001"), "w MemoryAboveThreshold"),
        ("a lower threshold", 50.0, worker("w", "0", "51"), "w MemoryAboveThreshold"),
        ("none for the CPU", 90.0, worker("w", "100", "0"), "w Candidate"),
    ] {
        assert_eq!(reasons(&plan(&scores(Scoring { memory_threshold, ..SCORING }), &[worker])), [expected], "{label}");
    }
}

#[test]
fn any_one_valid_selector_admits_a_worker_and_an_invalid_one_warns() {
    let rack = |name: &str| at("matchLabels.rack", name);
    let rule = |key: &str, operator: &str, values: &[&str]| json!({"matchExpressions": [{"key": key, "operator": operator, "values": values}]});
    for (label, selectors, expected, warnings) in [
        ("none", vec![], "Scheduled", 0),
        ("an empty one", vec![usual()], "Scheduled", 0),
        ("no match", vec![rack("b"), rack("c")], "NoWorker", 0),
        ("the second matches", vec![rack("b"), rack("a")], "Scheduled", 0),
        ("half of one matches", vec![rack("a").with(rule("gpu", "Exists", &[]))], "NoWorker", 0),
        ("an expression", vec![rule("rack", "NotIn", &["b"])], "Scheduled", 0),
        ("an unknown operator", vec![rule("cores", "Gt", &["1"])], "NoWorker", 1),
        ("NotIn without values", vec![rule("rack", "NotIn", &[])], "NoWorker", 1),
        ("Exists with values", vec![rule("rack", "Exists", &["a"])], "NoWorker", 1),
        ("bad label syntax", vec![rule("no good", "DoesNotExist", &[])], "NoWorker", 1),
        ("invalid beside a match", vec![rule("rack", "In", &[]), rack("a")], "Scheduled", 1),
    ] {
        let labelled = worker("w", "10", "10").with(at("metadata.labels", json!({"rack": "a", "cores": "8"})));
        let planned = try_plan(&scores(SCORING), &[labelled, selecting(selectors.into())], Given::default()).unwrap();
        assert_eq!(decision_on(&planned.decisions, "e")["reason"], expected, "{label}");
        assert_eq!(planned.warnings.len(), warnings, "{label}");
    }
}

#[test]
fn each_environment_is_judged_by_its_own_selectors() {
    let in_rack = |name| worker(name, "10", "10").with(at("metadata.labels.rack", name));
    let wanting = |name, rack: &str| environment(name, at("spec.workerSelectors", vec![at("matchLabels.rack", rack)]));
    let objects = [in_rack("a"), in_rack("b"), wanting("e1", "b"), wanting("e2", "a"), wanting("e3", "b")];
    let decisions = plan(&scores(SCORING), &objects);
    assert_eq!(["e1", "e2", "e3"].map(|name| facts(&decisions, name)["worker"].clone()), ["b", "a", "b"]);
}

#[test]
fn a_percentage_is_any_finite_decimal_number_and_otherwise_100() {
    let readable = [("12.5", 12.5), ("+5", 5.0), ("-20", -20.0), ("2.5e1", 25.0), ("250", 250.0)];
    let unreadable = ["", " 5", "5 ", "5%", "0x10", "NaN", "inf", "1e999"].map(|given| (given, 100.0));
    for (given, expected) in readable.into_iter().chain(unreadable) {
        let planned = try_plan(&scores(SCORING), &[worker("w", given, given)], Given::default()).unwrap();
        let facts = facts(&planned.decisions, "w");
        assert_eq!([&facts["cpu"], &facts["memory"]], [&json!(expected); 2], "{given:?}");
        assert_eq!(planned.warnings.len(), usize::from(expected == 100.0), "{given:?}");
    }
    let silent = object("Worker", "w", conditions("Ready"));
    assert_eq!(facts(&plan(&scores(SCORING), &[silent]), "w"), json!({"cpu": 100.0, "memory": 100.0}));
}

#[test]
fn an_unreadable_percentage_counts_as_full_and_says_so() {
    let decisions = plan(&scores(SCORING), &[worker("a", "1e1", " 5"), worker("b", "NaN", "+5.0")]);
    assert_eq!(reasons(&decisions), ["a MemoryAboveThreshold", "b Candidate"]);
    assert_says(text(&decision_on(&decisions, "a")["message"]), &["memoryUsedPercent is not a number"]);
    assert_says(text(&decision_on(&decisions, "b")["message"]), &["cpuUsedPercent is not a number"]);
}

#[test]
fn the_score_is_one_minus_the_weighted_mean_load() {
    for (cpu, memory, cpu_weight, memory_weight, expected) in [
        ("0", "0", 1.0, 3.0, 1.0),
        ("20", "40", 1.0, 3.0, 0.65),
        ("40", "20", 1.0, 3.0, 0.75),
        ("10", "60", 2.0, 3.0, 0.6),
        ("10", "60", 0.5, 0.0, 0.9),
        ("10", "60", 0.0, 7.0, 0.4),
        ("500", "20", 1.0, 3.0, -0.4),
        ("-40", "0", 1.0, 3.0, 1.1),
    ] {
        let decisions = plan(&scores(Scoring { cpu_weight, memory_weight, ..SCORING }), &[worker("w", cpu, memory)]);
        assert_eq!(facts(&decisions, "w")["score"], expected, "{cpu} × {cpu_weight}, {memory} × {memory_weight}");
    }
}

#[test]
fn the_temperature_spreads_the_probability_from_the_best_candidate_to_all() {
    // A load of 10 scores 0.9, and one of 95 is rejected.
    for (label, temperature, loads, expected) in [
        ("e^-1, 1 and e^-2", 0.1, ["20", "10", "30"], json!([0.2447, 0.6652, 0.09])),
        ("e^-0.5, 1 and e^-1", 0.2, ["20", "10", "30"], json!([0.3072, 0.5065, 0.1863])),
        ("a tie", 0.1, ["95", "10", "10"], json!([null, 0.5, 0.5])),
        ("hot", 1e9, ["20", "10", "30"], json!([0.3333, 0.3333, 0.3333])),
        ("tiny", 1e-300, ["20", "10", "30"], json!([0.0, 1.0, 0.0])),
        ("zero", 0.0, ["20", "10", "30"], json!([0.0, 1.0, 0.0])),
        ("a tie at zero", 0.0, ["95", "10", "10"], json!([null, 1.0, 0.0])),
    ] {
        let names = ["a", "b", "c"];
        let objects = Vec::from_iter(names.into_iter().zip(loads).map(|(name, load)| worker(name, load, load)));
        let decisions = plan(&scores(Scoring { temperature, ..SCORING }), &objects);
        assert_eq!(json!(names.map(|name| facts(&decisions, name)["probability"].clone())), expected, "{label}");
    }
}

/// The winners for these environments, among workers that score 0.9, 0.8 and 0.7.
fn winners(scoring: Scoring, environments: impl Iterator<Item = Value>) -> Vec<String> {
    let workers = [worker("a", "10", "10"), worker("b", "20", "20"), worker("c", "30", "30")];
    let decisions = plan(&scores(scoring), &Vec::from_iter(workers.into_iter().chain(environments)));
    let winner = |decision| text(&json!(decision)["actions"][0]["patch"]["spec"]["workerName"]).to_owned();
    decisions[3..].iter().map(winner).collect()
}

fn draws(scoring: Scoring, environments: usize) -> Vec<String> {
    winners(scoring, (0..environments).map(|index| environment(&format!("e{index}"), usual())))
}

#[test]
fn at_temperature_zero_the_best_wins_however_many_are_placed_on_it() {
    assert_eq!(draws(COLD, 30), ["a"; 30]);
}

#[test]
fn the_uid_the_namespace_and_the_name_each_change_the_draw() {
    for field in ["uid", "namespace", "name"] {
        let varied = |index| environment("e", at("metadata", at(field, format!("x{index}"))));
        let drawn = Vec::from_iter((0..30).flat_map(|index| winners(SCORING, [varied(index)].into_iter())));
        assert!(drawn.iter().any(|winner| *winner != drawn[0]), "{field}");
    }
}

#[test]
fn many_draws_follow_the_stated_probabilities() {
    const DRAWS: usize = 3000;
    // e^0, e^-1 and e^-2, each over their sum.
    let stated = [("a", 0.665_241), ("b", 0.244_728), ("c", 0.090_031)];
    for seed in [0, u64::MAX] {
        let winners = draws(Scoring { seed, ..SCORING }, DRAWS);
        let deviation = |(name, probability): (&str, f64)| {
            let (seen, expected) =
                (winners.iter().filter(|winner| *winner == name).count() as f64, probability * DRAWS as f64);
            (seen - expected).powi(2) / expected
        };
        // Chi-squared with two degrees of freedom exceeds this once in a thousand.
        assert!(stated.map(deviation).iter().sum::<f64>() < 13.8);
    }
}

#[test]
fn the_draw_is_the_same_in_every_release_and_on_every_platform() {
    insta::assert_snapshot!([0, 1].map(|seed| draws(Scoring { seed, ..SCORING }, 20).concat()).join(" "), @"baabaaaabaaabbaaabbb aaaaaaaacaacbacaabba");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn probabilities_add_up_to_one_whatever_the_loads(
        loads in prop::collection::vec(("-?[0-9]{1,3}(e30[0-8])?|inf|x", "-?[0-8][0-9]|-1e308"), 1..6),
        temperature in prop::sample::select(vec![0.0, 1e-320, 1e-5, 0.1, 1e300]),
    ) {
        let workers: Vec<Value> = loads.iter().enumerate().map(|(index, (cpu, memory))| worker(&format!("w{index}"), cpu, memory)).collect();
        let decisions = plan(&scores(Scoring { temperature, ..SCORING }), &workers);
        let total: f64 = decisions.iter().map(|decision| json!(decision)["facts"]["probability"].as_f64().unwrap()).sum();
        prop_assert!((total - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_worker_that_cannot_be_read_is_never_drawn() {
    let objects = [
        worker("a", "1", "1").with(at("spec.disableSchedule", "yes")),
        worker("b", "50", "50"),
        environment("e", usual()),
    ];
    let decisions = plan(&scores(COLD), &objects);
    assert_eq!(reasons(&decisions), ["a Unreadable", "b Candidate", "e Scheduled"]);
    assert_eq!(facts(&decisions, "e")["worker"], "b");
}
