//! `problems`: the size of each pool, what is created and deleted, and the status.

use proptest::prelude::*;

use super::*;

fn judged(objects: &[Value]) -> Value {
    decision_on(&plan(&problems(None), objects), "p")
}

fn verbs(decision: &Value) -> String {
    Vec::from_iter(list(&decision["actions"]).iter().map(|action| text(&action["verb"]))).join(" ")
}

fn deleted(decision: &Value) -> Vec<&str> {
    let deletes = list(&decision["actions"]).iter().filter(|action| action["verb"] == "delete");
    deletes.map(|action| text(&action["target"]["name"])).collect()
}

fn replicas([total, scheduled, assignable, assigned]: [i64; 4]) -> Value {
    json!({"total": total, "scheduled": scheduled, "assignable": assignable, "assigned": assigned})
}

#[test]
fn a_pool_is_brought_to_its_size_and_then_its_status_is_written() {
    let no_template = || at("spec.template.spec", Value::Null);
    let counted = |total| at("status.replicas", replicas([total, 0, 0, 0]));
    for (label, wanted, patch, expected, writes, total) in [
        ("one short", 3, usual(), "Act ScaleUp", "create patch", 3),
        ("three short", 5, usual(), "Act ScaleUp", "create create create patch", 5),
        ("one over", 1, usual(), "Act ScaleDown", "delete patch", 1),
        ("negative means none", -1, usual(), "Act ScaleDown", "delete delete patch", 0),
        ("no status", 2, usual(), "Act StatusChanged", "patch", 2),
        ("an old status", 2, counted(1), "Act StatusChanged", "patch", 2),
        ("the right status", 2, counted(2), "Skip UpToDate", "", 2),
        ("a status that will be right", 3, counted(3), "Act ScaleUp", "create", 3),
        ("short, no template", 3, no_template(), "Wait NoTemplate", "patch", 2),
        ("the same, counted", 3, no_template().with(counted(2)), "Wait NoTemplate", "", 2),
        ("full, no template", 2, no_template(), "Act StatusChanged", "patch", 2),
        ("over, no template", 1, no_template(), "Act ScaleDown", "delete patch", 1),
        ("short, being deleted", 3, deleting(), "Act StatusChanged", "patch", 2),
        ("over, being deleted", 0, deleting().with(counted(2)), "Skip UpToDate", "", 2),
    ] {
        let pass = problems(None);
        let decisions = plan(&pass, &[problem("p", wanted).with(patch), child("p", "a", ""), child("p", "b", "")]);
        let (decision, after) = (decision_on(&decisions, "p"), replicas([total, 0, 0, 0]));
        assert_eq!([outcome(&decision), verbs(&decision)], [expected, writes], "{label}");
        assert_eq!(decision["facts"], json!({"desired": wanted.max(0), "spare": 2, "replicas": after}), "{label}");
        assert_eq!(*new_status(&decision), json!(writes.ends_with("patch").then(|| at("replicas", after))), "{label}");
        assert_eq!(announced(&pass, &decisions), [""; 0], "{label}");
    }
}

#[test]
fn an_empty_pool_gets_a_status_of_zeros() {
    assert_eq!(new_status(&judged(&pool("p", 0, 0)))["replicas"], replicas([0; 4]));
}

#[test]
fn children_are_the_labelled_environments_of_the_namespace_that_are_not_being_deleted() {
    let owned_by = |name: &str| at("metadata.ownerReferences", json!([{"kind": "Problem", "name": name}]));
    for (label, environment, children) in [
        ("labelled", child("p", "e", ""), 1),
        ("labelled, another's own", child("p", "e", "").with(owned_by("q")), 1),
        ("only owned", environment("e", owned_by("p")), 0),
        ("another label", child("q", "e", ""), 0),
        ("another namespace", child("p", "e", "").with(at("metadata.namespace", "lab")), 0),
        ("being deleted", child("p", "e", "").with(deleting()), 0),
    ] {
        let facts = &judged(&[problem("p", 0).with(deleting()), environment])["facts"];
        assert_eq!(json!([facts["spare"], facts["replicas"]["total"]]), json!([children, children]), "{label}");
    }
}

#[test]
fn each_child_is_counted_by_its_conditions() {
    for (words, spare, counts) in [
        ("", 1, [1, 0, 0, 0]),
        ("Scheduled", 1, [1, 1, 0, 0]),
        ("Scheduled=False Ready=False Assigned=False", 1, [1, 0, 0, 0]),
        ("Ready", 1, [1, 0, 1, 0]),
        ("Scheduled Ready Assigned=Unknown", 1, [1, 1, 1, 0]),
        ("Scheduled Ready Assigned", 0, [1, 1, 0, 1]),
        ("Scheduled Assigned", 0, [1, 1, 0, 0]),
    ] {
        let decision = judged(&[problem("p", spare), child("p", "e", words)]);
        assert_eq!(decision["facts"]["spare"], spare, "{words}");
        assert_eq!(new_status(&decision)["replicas"], replicas(counts), "{words}");
    }
}

#[test]
fn the_status_counts_the_children_as_the_actions_leave_them() {
    for (wanted, counts) in [(4, [5, 4, 2, 1]), (2, [3, 3, 2, 1]), (1, [2, 2, 1, 1]), (0, [1, 1, 0, 1])] {
        let decision = judged(&[
            problem("p", wanted),
            child("p", "a", "Scheduled Ready Assigned"),
            child("p", "b", "Scheduled Ready"),
            child("p", "c", "Scheduled Ready"),
            child("p", "d", "Scheduled"),
        ]);
        assert_eq!(new_status(&decision)["replicas"], replicas(counts), "{wanted}");
    }
}

#[test]
fn the_least_advanced_spare_child_goes_first_then_the_newest_then_the_first_name() {
    let aged = |name, words, age| child("p", name, words).with(at("metadata.creationTimestamp", json!(ago(age))));
    for (label, a, b, expected) in [
        ("none before Scheduled", aged("a", "Scheduled", 1), aged("b", "", 9), "b"),
        ("Scheduled before Deployed", aged("a", "Deployed", 1), aged("b", "Scheduled", 9), "b"),
        ("Deployed before Ready", aged("a", "Ready", 1), aged("b", "Scheduled Deployed", 9), "b"),
        ("the furthest counts", aged("a", "Scheduled Ready", 1), aged("b", "Deployed", 9), "b"),
        ("only True counts", aged("a", "Scheduled", 1), aged("b", "Ready=False", 9), "b"),
        ("the newest", aged("a", "Ready", 2), aged("b", "Ready", 1), "b"),
        ("undated is oldest", child("p", "a", ""), aged("b", "", 9), "b"),
        ("the first name", aged("a", "", 1), aged("b", "", 1), "a"),
    ] {
        let in_use = aged("0-in-use", "Assigned", 0);
        assert_eq!(deleted(&judged(&[problem("p", 1), b, a, in_use])), [expected], "{label}");
    }
}

#[test]
fn a_deletion_holds_only_for_the_version_that_was_read() {
    for (metadata, expected) in [
        (json!({"resourceVersion": "41"}), json!({"uid": "uid-e", "resourceVersion": "41"})),
        (json!({"uid": null}), json!({})),
    ] {
        let decision = judged(&[problem("p", 0), child("p", "e", "").with(at("metadata", metadata))]);
        assert_eq!(decision["actions"][0]["preconditions"], expected);
    }
}

#[test]
fn a_new_environment_is_the_template_labelled_for_and_owned_by_its_problem() {
    let version = "netcon.janog.gr.jp/v1alpha1";
    let owner =
        json!({"apiVersion": version, "kind": "Problem", "name": "p", "controller": true, "blockOwnerDeletion": true});
    let bare = json!({
        "apiVersion": version, "kind": "ProblemEnvironment", "spec": {},
        "metadata": {"namespace": "netcon", "generateName": "p-", "labels": {"problemName": "p"}, "ownerReferences": [owner]},
    });
    let from_a_file = problem("p", 1).with(at("metadata.uid", Value::Null));
    assert_eq!(judged(&[from_a_file])["actions"][0]["object"], bare);

    let template = json!({
        "metadata": {"labels": {"day": "2", "problemName": "wrong"}, "annotations": {"note": "hard"}},
        "spec": {"topologyFile": {"configMapRef": {"name": "bgp"}}, "workerSelectors": [{}]},
    });
    let forced = json!({"labels": {"problemName": "p"}, "ownerReferences": [owner.with(at("uid", "uid-p"))]});
    let full = bare.with(template.clone()).with(at("metadata", forced));
    assert_eq!(judged(&[problem("p", 1).with(at("spec.template", template))])["actions"][0]["object"], full);
}

#[test]
fn problems_of_one_name_keep_their_own_children_and_the_scope_selects_only_problems() {
    let objects = [
        problem("p", 0).with(at("metadata.labels.day", "2")),
        child("p", "e", ""),
        problem("p", 1).with(at("metadata.namespace", "lab")),
    ];
    for (given, expected) in [
        (Given::default(), &["p ScaleUp", "p ScaleDown"][..]),
        (Given { namespace: Some("lab"), ..Given::default() }, &["p ScaleUp"]),
        (Given { selector: "day=2", ..Given::default() }, &["p ScaleDown"]),
    ] {
        assert_eq!(reasons(&plan_given(&problems(None), &objects, given)), expected);
    }
}

#[test]
fn max_changes_counts_problems_however_many_writes_each_has() {
    let objects = [pool("a", 3, 0), pool("b", 0, 2), pool("c", 1, 1)].concat();
    for (most, expected, writes_of_b) in [
        (1, ["a ScaleUp", "b ChangeLimit", "c ChangeLimit"], ""),
        (2, ["a ScaleUp", "b ScaleDown", "c ChangeLimit"], "delete delete patch"),
        (3, ["a ScaleUp", "b ScaleDown", "c StatusChanged"], "delete delete patch"),
    ] {
        let decisions = plan_given(&problems(None), &objects, at_most(most));
        assert_eq!(reasons(&decisions), expected);
        assert_eq!(verbs(&decision_on(&decisions, "b")), writes_of_b, "{most}");
    }
}

#[test]
fn max_deletes_caps_only_deletions_and_says_when_it_does() {
    for (most, expected, names) in [
        (0, "Wait ChangeLimit", &[][..]),
        (1, "Act ScaleDown", &["p-0"]),
        (2, "Act ScaleDown", &["p-0", "p-1"]),
        (3, "Act ScaleDown", &["p-0", "p-1"]),
    ] {
        let decisions = plan(&problems(Some(most)), &[pool("a", 2, 0), pool("p", 0, 2)].concat());
        assert_eq!(verbs(&decision_on(&decisions, "a")), "create create patch", "{most}");
        let decision = decision_on(&decisions, "p");
        assert_eq!(outcome(&decision), expected, "{most}");
        assert_eq!(deleted(&decision), names, "{most}");
        assert_eq!(text(&decision["message"]).contains("--max-deletes"), most < 2, "{most}");
    }
}

#[test]
fn max_deletes_spans_the_problems_of_a_pass() {
    let decisions = plan(&problems(Some(3)), &[pool("a", 0, 2), pool("b", 0, 2), pool("c", 0, 2)].concat());
    assert_eq!(reasons(&decisions), ["a ScaleDown", "b ScaleDown", "c ChangeLimit"]);
    let totals = ["a", "b", "c"].map(|name| new_status(&decision_on(&decisions, name))["replicas"]["total"].clone());
    assert_eq!(totals, [0, 1, 2]);
}

#[test]
fn an_absurd_pool_is_not_planned() {
    assert_eq!(reasons(&plan(&problems(None), &pool("a", 10_000, 0))), ["a ScaleUp"]);
    assert_eq!(reasons(&plan(&problems(None), &pool("a", i64::MAX, 0))), ["a TooMany"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn one_pass_brings_a_pool_to_its_size(wanted in -2..6i64, spare in 0..6usize) {
        let (pass, objects) = (problems(None), pool("a", wanted, spare));
        let after = carry_out(&plan(&pass, &objects), &objects);
        prop_assert_eq!(after.len() as i64 - 1, wanted.max(0));
        prop_assert_eq!(reasons(&plan(&pass, &after)), ["a UpToDate"]);
    }
}

#[test]
fn max_deletes_spans_the_rounds_and_a_rejected_delete_uses_none() {
    let (pass, objects) = (problems(Some(2)), [pool("a", 0, 1), pool("b", 0, 1), pool("c", 0, 3)].concat());
    let next = plan_again(&pass, &objects, Given::default(), &[("b", ActionResult::Rejected(String::new()))], |_| ());
    assert_eq!(reasons(&next), ["c ScaleDown"]);
    assert_eq!(facts(&next, "c")["replicas"]["total"], 2);
    assert!(
        explained(&pass, &objects, Given::default(), "problem/c").ends_with("a higher --max-deletes, or the next pass")
    );
}

#[test]
fn the_status_counts_the_children_as_the_changes_really_left_them() {
    let why = String::new;
    for (second_create, total) in
        [(ActionResult::Applied, 2), (ActionResult::Rejected(why()), 1), (ActionResult::Conflict(why()), 2)]
    {
        let mut decisions = plan(&problems(None), &pool("a", 2, 0));
        decisions[0].actions[0].result = Some(ActionResult::Applied);
        decisions[0].actions[1].result = Some(second_create);
        problems(None).close(&mut decisions, now());
        assert_eq!(new_status(&decision_on(&decisions, "a"))["replicas"]["total"], total);
    }
}

#[test]
fn a_pool_with_a_child_that_cannot_be_read_is_left_alone() {
    let bad = child("a", "odd", "").with(at("status.conditions", "Assigned"));
    let Planned { decisions, errors, .. } =
        try_plan(&problems(None), &[pool("a", 0, 1), pool("b", 0, 1), vec![bad]].concat(), at_most(1)).unwrap();
    assert_eq!(reasons(&decisions), ["a Unreadable", "b ScaleDown"]);
    assert!(decisions[0].actions.is_empty() && errors[0].contains("netcon/odd"));
}
