//! Facts, messages, table rows and explanations.

use super::*;

/// For the shoot `a`, `de` is at 2 and empty, `ie` at 0 with one of 250 shoots, and `bad` is removed.
fn a_choice() -> Vec<Value> {
    let seeds = vec![seed("bad", tainted()), seed_in("de", "aws", "eu-central-1"), seed("ie", room_for("250"))];
    garden([seeds, tenants("ie", 1), vec![shoot("a", usual())]].concat())
}

/// The order of the seeds' names is not that of their filters.
fn no_choice() -> Vec<Value> {
    let worst = hidden().with(tainted()).with(room_for(0));
    garden([seed("s1", tainted().with(room_for(0))), seed("s2", tainted()), seed("s3", worst), shoot("a", usual())])
}

fn explanation(objects: &[Value]) -> String {
    explained(&*minimal_distance(), objects, Given::default(), "shoot/a")
}

fn remedy(explanation: &str) -> &str {
    explanation.split_once("Remedy: ").unwrap().1
}

#[test]
fn the_facts_hold_the_rule_the_choice_and_every_seed_by_name() {
    let bad = json!({"name": "bad", "filter": "Taints", "why": "taint dedicated is not tolerated"});
    let ie = json!({"name": "ie", "usage": 1, "allocatable": 250});
    assert_eq!(
        judged(&*minimal_distance(), &a_choice())["facts"],
        json!({"rule": "MinimalDistance", "seed": "ie", "seeds": [
            bad, {"name": "de", "distance": 2, "usage": 0}, ie.clone().with(at("distance", 0)),
        ]})
    );
    assert_eq!(
        judged(&*same_region(), &a_choice())["facts"],
        json!({"rule": "SameRegion", "seed": "ie", "seeds": [
            bad, {"name": "de", "filter": "Strategy", "why": "its region is eu-central-1, not eu-west-1"}, ie,
        ]})
    );
    let without_choice = judged(&*same_region(), &garden([seed("bad", tainted()), shoot("a", usual())]));
    assert_eq!(without_choice["facts"], json!({"rule": "SameRegion", "seeds": [bad]}));
}

#[test]
fn the_message_and_the_row_name_the_choice_or_count_the_seeds_by_filter() {
    let losses = "0/3 seeds fit: 1 Invisible (s3: it is hidden from scheduling), \
                  2 Taints (s1: taint dedicated is not tolerated)";
    for (objects, message, row) in [
        (a_choice(), "2/3 seeds fit, and ie is the best (distance 0, 1 of 250 shoots)", "eu-west-1|ie"),
        (no_choice(), losses, "eu-west-1||1 Invisible, 2 Taints"),
        (garden([shoot("a", usual())]), "0/0 seeds fit", "eu-west-1||none"),
    ] {
        let decisions = decide(&objects);
        assert_eq!(decision_on(&decisions, "a")["message"], message);
        assert_eq!(rows(&decisions[0]), [row]);
    }
}

#[test]
fn explain_follows_the_seeds_through_the_filters_and_ranks_those_that_are_left() {
    assert_says(
        &explanation(&a_choice()),
        &[
            "Act (Scheduled)",
            "\n3 seeds under the rule MinimalDistance\n",
            "\n2 left after Taints, which removes bad (taint dedicated is not tolerated)\n",
            "\nBest first: ie (distance 0, 1 of 250 shoots), de (distance 2, 0 shoots)\n",
            "Remedy: a nearer or emptier seed",
        ],
    );
    assert_says(
        &explanation(&no_choice()),
        &["Wait (NoSeed)", "\n2 left after Invisible, which removes s3 (", "\n0 left after Taints, which removes s1 ("],
    );
}

#[test]
fn explain_recommends_the_seed_with_the_fewest_objections_and_lists_them_all() {
    let (taint, hiding) = ("taint dedicated is not tolerated", "it is hidden from scheduling");
    for (objects, ending) in [
        (no_choice(), format!("s2, the closest: {taint}")),
        (
            garden([seed("s", hidden().with(tainted())), shoot("a", usual())]),
            format!("s, the closest: {hiding}; {taint}"),
        ),
        (garden([shoot("a", usual())]), "a seed, since there is none".to_owned()),
    ] {
        let said = explanation(&objects);
        assert!(remedy(&said).ends_with(&ending), "{said}");
    }
}

#[test]
fn explain_has_a_remedy_for_every_other_reason() {
    for (patch, line, expected) in [
        (at("spec.seedName", "s"), "already has the seed s", "scheduled only once"),
        (deleting(), "Skip (Deleting)", "needs no seed"),
        (at("spec.schedulerName", "mine"), "the scheduler mine", "--scheduler-name"),
        (at("spec.provider.workers", json!([{"controlPlane": {}}])), "Skip (SelfHosted)", "needs no seed"),
        (at("spec.cloudProfileName", "gone"), "Wait (ProfileNotFound)", "creating that profile"),
        (at("metadata.namespace", "stray"), "the namespace stray", "a Project"),
        (at("spec.seedSelector", invalid_selector()), "Wait (InvalidSelector)", "correcting that selector"),
        (usual(), "Wait (InvalidRegionConfig)", "correcting that entry"),
    ] {
        let said = explanation(&garden([region_config("garden/bad", "aws", "[]"), shoot("a", usual()).with(patch)]));
        assert_says(&said, &[line]);
        assert_says(remedy(&said), &[expected]);
    }
}

#[test]
fn explain_names_the_flag_that_keeps_a_shoot_from_its_seed() {
    for (given, flag) in [
        (Given { selector: "team=x", ..Given::default() }, "(-l)"),
        (Given { max_changes: Some(0), ..Given::default() }, "--max-changes"),
    ] {
        assert_says(remedy(&explained(&*same_region(), &a_choice(), given, "shoot/a")), &[flag]);
    }
}
