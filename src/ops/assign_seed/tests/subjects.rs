//! Which shoots are decided, in what order, and which of them are skipped or wait.

use super::*;

#[test]
fn the_first_skip_or_wait_that_holds_decides() {
    let faults = [
        ("Skip Deleting", deleting()),
        ("Skip OtherScheduler", at("spec.schedulerName", "mine")),
        ("Skip SelfHosted", at("spec.provider.workers", json!([{}, {"controlPlane": {}}]))),
        ("Wait ProfileNotFound", at("spec.cloudProfileName", "gone")),
        ("Wait ProjectNotFound", at("metadata.namespace", "stray")),
        ("Wait InvalidSelector", at("spec.seedSelector", invalid_selector())),
        ("Wait InvalidRegionConfig", at("spec.region", "eu-west-1")),
        ("Wait NoSeed", at("spec.provider.type", "gcp")),
        ("Act Scheduled", usual()),
    ];
    for (first, (expected, _)) in faults.iter().enumerate() {
        let sound = shoot("a", at("region", "eu-west-2"));
        let faulty = faults[first..].iter().fold(sound, |shoot, (_, fault)| shoot.with(fault.clone()));
        let objects = garden([seed("s", usual()), region_config("garden/bad", "aws", "[]"), faulty]);
        let decision = judged(&*minimal_distance(), &objects);
        assert_eq!(outcome(&decision), *expected);
        assert_eq!(decision["actions"] == json!([]), expected.starts_with("Skip"), "{expected}");
        assert_eq!(decision["facts"] != json!({}), matches!(*expected, "Wait NoSeed" | "Act Scheduled"), "{expected}");
    }
}

#[test]
fn a_shoot_with_a_seed_name_gets_no_decision() {
    let objects = garden([
        seed("s", usual()),
        shoot("bound", at("seedName", "s")),
        shoot("bound-and-going", at("seedName", "s")).with(deleting()),
        shoot("bound-to-nothing", at("seedName", "")),
        shoot("reported-only", usual()).with(at("status.seedName", "s")),
    ]);
    assert_eq!(reasons(&decide(&objects)), ["reported-only Scheduled"]);
}

#[test]
fn the_scheduler_name_says_whose_shoots_are_decided() {
    let objects = garden([
        seed("s", usual()),
        shoot("a", usual()),
        shoot("b", at("schedulerName", "default-scheduler")),
        shoot("c", at("schedulerName", "mine")),
    ]);
    for (name, expected) in [
        ("default-scheduler", ["a Scheduled", "b Scheduled", "c OtherScheduler"]),
        ("mine", ["a OtherScheduler", "b OtherScheduler", "c Scheduled"]),
    ] {
        assert_eq!(reasons(&plan(&*assign_seed(Rule::SameRegion, "garden", name), &objects)), expected, "{name}");
    }
}

#[test]
fn pools_without_a_control_plane_do_not_make_a_shoot_self_hosted() {
    let pools = at("provider.workers", json!([{}, {"controlPlane": null}]));
    assert_eq!(reasons(&decide(&garden([seed("s", usual()), shoot("a", pools)]))), ["a Scheduled"]);
}

#[test]
fn shoots_go_by_age_then_namespace_then_name_and_an_undated_one_is_created_now() {
    let aged = |name, seconds| shoot(name, usual()).with(at("metadata.creationTimestamp", json!(ago(seconds))));
    let objects = garden([
        aged("a-future", -1),
        shoot("b-undated", usual()),
        aged("c-recent", 1),
        aged("e", 60),
        aged("d", 60),
        aged("f", 60).with(at("metadata.namespace", "alpha")),
        aged("g-oldest", 61),
    ]);
    let order: Vec<Value> = decide(&objects).iter().map(|d| json!(d)["subject"]["name"].clone()).collect();
    assert_eq!(order, ["g-oldest", "f", "d", "e", "c-recent", "b-undated", "a-future"]);
}

#[test]
fn namespace_and_selector_choose_the_subjects() {
    let objects = garden([
        seed("s", usual()),
        project("prod", "prod"),
        shoot("a", usual()),
        shoot("b", usual()).with(at("metadata.labels.team", "x")),
        shoot("c", usual()).with(at("metadata.namespace", "prod")),
    ]);
    for (given, expected) in [
        (Given { namespace: Some("prod"), ..Given::default() }, "c Scheduled"),
        (Given { selector: "team=x", ..Given::default() }, "b Scheduled"),
    ] {
        assert_eq!(reasons(&plan_given(&*same_region(), &objects, given)), [expected]);
    }
}

#[test]
fn the_profile_is_the_referenced_one_or_else_the_named_one() {
    let refers = |kind: &str, name: &str| at("cloudProfile", json!({"kind": kind, "name": name}));
    let namespaced = |name| refers("NamespacedCloudProfile", name);
    for (label, spec, missing) in [
        ("by name", usual(), None),
        ("by reference", refers("CloudProfile", "aws").with(at("cloudProfileName", "gone")), None),
        ("the default kind", at("cloudProfile.name", "aws"), None),
        ("namespaced", namespaced("own"), None),
        ("none named", at("cloudProfileName", Value::Null), Some("names no")),
        ("an empty reference", at("cloudProfile", json!({})), Some("names no")),
        ("a wrong name", at("cloudProfileName", "gone"), Some("CloudProfile gone")),
        ("a wrong reference", refers("CloudProfile", "gone"), Some("CloudProfile gone")),
        ("an unknown kind", refers("Profile", "own"), Some("\"Profile\"")),
        ("only a namespaced one", refers("CloudProfile", "own"), Some("CloudProfile own")),
        ("only a cluster-wide one", namespaced("aws"), Some("NamespacedCloudProfile aws")),
        ("in another namespace", namespaced("theirs"), Some("NamespacedCloudProfile theirs")),
    ] {
        let profiles = ["dev/own", "prod/theirs"].map(|path| object("NamespacedCloudProfile", path, usual()));
        let decision = judged(&*same_region(), &garden([profiles, [seed("s", usual()), shoot("a", spec)]].concat()));
        assert_eq!(decision["reason"], missing.map_or("Scheduled", |_| "ProfileNotFound"), "{label}");
        assert_says(text(&decision["message"]), missing.as_slice());
    }
}

#[test]
fn a_namespaced_profile_selects_by_its_status_and_never_by_its_parent() {
    let own = json!({
        "spec": {"parent": {"kind": "CloudProfile", "name": "aws"}, "seedSelector": {"matchLabels": {"for": "spec"}}},
        "status": {"cloudProfileSpec": {"seedSelector": {"matchLabels": {"for": "status"}}}},
    });
    let seeds = ["parent", "spec", "status"].map(|name| seed(name, at("metadata.labels.for", name)));
    let mut objects = garden_with(at("matchLabels.for", "parent"), seeds);
    objects.push(object("NamespacedCloudProfile", "dev/own", own));
    objects.push(shoot("a", at("cloudProfile", json!({"kind": "NamespacedCloudProfile", "name": "own"}))));
    assert_eq!(fates(&*same_region(), &objects), ["ProfileSelector", "ProfileSelector", FITS]);
}

#[test]
fn a_garden_without_namespaced_profiles_still_schedules() {
    let objects = garden([unserved("NamespacedCloudProfile"), seed("s", usual()), shoot("a", usual())]);
    assert_eq!(reasons(&decide(&objects)), ["a Scheduled"]);
}

#[test]
fn a_project_is_found_by_its_namespace_and_not_by_its_name() {
    for (name, namespace, expected) in [("other", "dev", "a Scheduled"), ("dev", "other", "a ProjectNotFound")] {
        let objects = [profile(usual()), project(name, namespace), seed("s", usual()), shoot("a", usual())];
        assert_eq!(reasons(&decide(&objects)), [expected]);
    }
}

#[test]
fn an_invalid_selector_of_the_profile_or_the_shoot_makes_it_wait_and_says_whose() {
    let requirement = |operator: &str, values: &[&str]| json!({"matchExpressions": [{"key": "x", "operator": operator, "values": values}]});
    for bad in
        [requirement("Gt", &["1"]), requirement("In", &[]), requirement("Exists", &["1"]), at("matchLabels.-", "")]
    {
        for (whose, of_profile, of_shoot) in [("profile's", bad.clone(), usual()), ("shoot's", usual(), bad.clone())] {
            let objects = garden_with(of_profile, [seed("s", usual()), shoot("a", at("seedSelector", of_shoot))]);
            let decision = judged(&*same_region(), &objects);
            assert_eq!(outcome(&decision), "Wait InvalidSelector", "the {whose} {bad}");
            assert_says(text(&decision["message"]), &[whose]);
        }
    }
}

#[test]
fn bad_input_in_one_object_affects_that_decision_alone_and_says_so() {
    let decisions = decide(&garden([
        region_config("garden/distances", "gcp, aws", "").with(at("data.mars-1", "eu-west-1: far")),
        seed("broken", room_for("plenty")),
        seed("good", usual()),
        shoot("a", at("networking.nodes", "10.0.0.0/33")),
        shoot("b", at("seedSelector", invalid_selector())),
        shoot("c", at("region", "mars-1")),
        shoot("d", usual()),
    ]));
    assert_eq!(reasons(&decisions), ["a NoSeed", "b InvalidSelector", "c InvalidRegionConfig", "d Scheduled"]);
    for (decision, cause) in decisions.iter().zip(["10.0.0.0/33", "Near", "garden/distances", "good is the best"]) {
        assert_says(text(&json!(decision)["message"]), &[cause]);
    }
}

#[test]
fn an_object_that_cannot_be_read_affects_only_what_depends_on_it() {
    let bad = at("spec.provider", 7);
    let objects = garden([
        seed("broken", at("spec.taints", "all")),
        seed("good", room_for(2)),
        shoot("a", usual()).with(bad.clone()),
        shoot("b", usual()),
        shoot("c", usual()),
        shoot("running", at("seedName", "good")).with(bad),
        shoot("z", at("cloudProfileName", "odd")),
        object("CloudProfile", "odd", at("spec.seedSelector", "none")),
        shoot("y", usual()).with(at("metadata.namespace", "other")),
        object("Project", "odd", at("spec.namespace", 1)),
    ]);
    let Planned { decisions, errors, .. } = try_plan(&*same_region(), &objects, Given::default()).unwrap();
    assert_eq!(reasons(&decisions), ["a Unreadable", "b Scheduled", "c NoSeed", "z Unreadable", "y Unreadable"]);
    assert_eq!(decision_on(&decisions, "b")["facts"]["seed"], "good");
    assert!(decisions[0].actions.is_empty());
    let culprits = errors.iter().map(|error| error.split_once(" cannot be read: spec.").unwrap().0);
    assert_eq!(Vec::from_iter(culprits), ["cloudprofile odd", "project odd", "shoot dev/a"]);
}
