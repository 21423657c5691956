use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::testing::*;

const SCORING: Scoring =
    Scoring { cpu_weight: 1.0, memory_weight: 3.0, memory_threshold: 90.0, temperature: 0.1, seed: 0 };

fn worker(name: &str, cpu: &str, memory: &str) -> Value {
    let info = json!({"cpuUsedPercent": cpu, "memoryUsedPercent": memory});
    object("Worker", name, json!({"status": {"workerInfo": info, "conditions": [{"type": "Ready", "status": "True"}]}}))
}

/// The winners for this many environments, among workers that score 0.9, 0.8 and 0.7.
fn draws(scoring: Scoring, environments: usize) -> Vec<String> {
    let workers = [worker("a", "10", "10"), worker("b", "20", "20"), worker("c", "30", "30")];
    let pending = (0..environments).map(|index| object("ProblemEnvironment", &format!("netcon/e{index}"), json!({})));
    let decisions = plan(&Scores(scoring), &workers.into_iter().chain(pending).collect::<Vec<_>>());
    decisions[3..]
        .iter()
        .map(|decision| decision.actions[0].body()["spec"]["workerName"].as_str().unwrap().to_owned())
        .collect()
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

#[test]
fn an_unreadable_percentage_counts_as_full_and_says_so() {
    let decisions = plan(&Scores(SCORING), &[worker("a", "1e1", " 5"), worker("b", "NaN", "+5.0")]);
    assert_eq!(reasons(&decisions), ["a MemoryAboveThreshold", "b Candidate"]);
    assert!(decisions[1].message.contains("cpuUsedPercent is not a number"));
}

fn pool(name: &str, wanted: i64, spare: usize) -> Vec<Value> {
    let child = |index| {
        object(
            "ProblemEnvironment",
            &format!("netcon/{name}-{index}"),
            json!({"metadata": {"labels": {"problemName": name}}}),
        )
    };
    let problem = object(
        "Problem",
        &format!("netcon/{name}"),
        json!({"spec": {"assignableReplicas": wanted, "template": {"spec": {}}}}),
    );
    (0..spare).map(child).chain([problem]).collect()
}

#[test]
fn max_deletes_spans_the_problems_of_a_pass() {
    let decisions =
        plan(&Problems { max_deletes: Some(3) }, &[pool("a", 0, 2), pool("b", 0, 2), pool("c", 0, 2)].concat());
    assert_eq!(reasons(&decisions), ["a ScaleDown", "b ScaleDown", "c ChangeLimit"]);
    let totals =
        decisions.iter().map(|decision| decision.actions.last().unwrap().body()["status"]["replicas"]["total"].clone());
    assert_eq!(totals.collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn an_absurd_pool_is_not_planned() {
    assert_eq!(reasons(&plan(&Problems { max_deletes: None }, &pool("a", i64::MAX, 0))), ["a TooMany"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn probabilities_add_up_to_one_whatever_the_loads(
        loads in prop::collection::vec(("-?[0-9]{1,3}(e30[0-8])?|inf|x", "-?[0-8][0-9]|-1e308"), 1..6),
        temperature in prop::sample::select(vec![0.0, 1e-320, 1e-5, 0.1, 1e300]),
    ) {
        let workers: Vec<Value> = loads.iter().enumerate().map(|(index, (cpu, memory))| worker(&format!("w{index}"), cpu, memory)).collect();
        let decisions = plan(&Scores(Scoring { temperature, ..SCORING }), &workers);
        let total: f64 = decisions.iter().map(|decision| json!(decision)["facts"]["probability"].as_f64().unwrap()).sum();
        prop_assert!((total - 1.0).abs() < 1e-9);
    }

    #[test]
    fn one_pass_brings_a_pool_to_its_size(wanted in -2..6i64, spare in 0..6usize) {
        let (pass, objects) = (Problems { max_deletes: None }, pool("a", wanted, spare));
        let after = carry_out(&plan(&pass, &objects), &objects);
        prop_assert_eq!(after.len() as i64 - 1, wanted.max(0));
        prop_assert_eq!(reasons(&plan(&pass, &after)), ["a UpToDate"]);
    }
}
