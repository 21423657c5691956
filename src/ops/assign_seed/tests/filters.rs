//! The filters that remove seeds, and their order. `Networks` and `Strategy` have files of their own.

use super::*;

fn zones(zones: &[&str], mode: &str) -> Value {
    json!({"spec": {"provider": {"zones": zones}, "settings": {"zoneSelection": {"mode": mode}}}})
}

fn tolerating(failure: &str) -> Value {
    at("controlPlane.highAvailability.failureTolerance.type", failure)
}

fn pinned(zones: &[&str]) -> Value {
    at("controlPlane.zones", zones)
}

/// One pool in each of these zones.
fn pools(zones: &[&str]) -> Value {
    at("provider.workers", Value::from_iter(zones.iter().map(|zone| json!({"zones": [zone]}))))
}

fn restrictions(names: &[&str]) -> Value {
    at("accessRestrictions", Value::from_iter(names.iter().map(|name| json!({"name": name}))))
}

fn domains(domains: &[&str]) -> Value {
    at("spec.dns.defaults", Value::from_iter(domains.iter().map(|domain| json!({"domain": domain}))))
}

fn emergency_stop(value: &str) -> Value {
    at("metadata.annotations", json!({"shoot.gardener.cloud/emergency-stop-reconciliations": value}))
}

/// Taints or tolerations, each written `key` or `key=value`.
fn pairs(words: &str) -> Value {
    let pair = |word: &str| match word.split_once('=') {
        Some((key, value)) => json!({"key": key, "value": value}),
        None => json!({"key": word}),
    };
    words.split_whitespace().map(pair).collect()
}

#[test]
fn a_seed_is_removed_by_the_first_filter_that_it_fails_which_says_why() {
    // A shoot can meet only one of the four zone filters.
    for (zone_filter, zone_spec, mode, zone_why) in [
        ("ZoneCount", tolerating("zone"), "", "it has 1"),
        ("ControlPlaneZones", pinned(&["z1"]), "", "zone z1"),
        ("ZoneEnforce", pools(&["z1"]), "Enforce", "enforces"),
        ("ZonePrefer", pools(&["z1"]), "Prefer", "preferred"),
    ] {
        let faults = [
            ("Deleting", deleting(), "being deleted"),
            ("Invisible", hidden(), "hidden"),
            ("NotReady", at("status.conditions", json!([])), "GardenletReady"),
            ("ProfileSelector", at("metadata.labels.profile", "no"), "profile's"),
            ("ShootSelector", at("metadata.labels.shoot", "no"), "shoot's"),
            ("Provider", at("spec.provider.type", "gcp"), "gcp, not aws"),
            (zone_filter, zones(&["z9"], mode), zone_why),
            ("AccessRestrictions", at("spec", restrictions(&[])), "eu-only"),
            ("Domain", domains(&[]), "a.dev.example.org"),
            ("EmergencyStop", emergency_stop("true"), "stopped"),
            ("Networks", at("spec.networks.pods", "fd00:9::/48"), "fd00:9::/48"),
            ("Taints", tainted(), "taint dedicated is not tolerated"),
            ("Capacity", room_for(0), "full"),
            ("Strategy", at("spec.provider.region", "us-east-1"), "us-east-1, not eu-west-1"),
        ];
        let needs = json!({
            "seedSelector": {"matchLabels": {"shoot": "yes"}},
            "dns": {"domain": "a.dev.example.org"},
            "networking": {"nodes": "fd00:9::/64"},
        });
        let demanding = shoot("a", needs.with(restrictions(&["eu-only"])).with(zone_spec));
        let sound = at("metadata.labels", json!({"profile": "yes", "shoot": "yes"}))
            .with(zones(&["z1", "z2", "z3"], ""))
            .with(at("spec", restrictions(&["eu-only"])))
            .with(domains(&["example.org"]));
        for (first, (filter, _, why)) in faults.iter().enumerate() {
            let faulty = faults[first..].iter().fold(sound.clone(), |seed, (_, fault, _)| seed.with(fault.clone()));
            let objects = [seed("faulty", faulty), seed("sound", sound.clone()), demanding.clone()];
            let facts = &judged(&*same_region(), &garden_with(at("matchLabels.profile", "yes"), objects))["facts"];
            assert_eq!([text(&facts["seeds"][0]["filter"]), text(&facts["seed"])], [*filter, "sound"]);
            assert_says(text(&facts["seeds"][0]["why"]), &[why]);
        }
    }
}

#[test]
fn a_seed_must_be_visible_ready_and_not_stopped() {
    let reports = |gardenlet: &str, buckets: &str| {
        let both = [("BackupBucketsReady", buckets), ("GardenletReady", gardenlet)];
        at("status.conditions", Value::from_iter(both.map(|(name, status)| json!({"type": name, "status": status}))))
    };
    let backup = || at("spec.backup", json!({}));
    for (label, patch, expected) in [
        ("no scheduling settings", at("spec.settings", json!({})), FITS),
        ("empty scheduling settings", at("spec.settings.scheduling", json!({})), "Invisible"),
        ("visible", at("spec.settings.scheduling.visible", true), FITS),
        ("never reconciled", at("status.lastOperation", Value::Null), "NotReady"),
        ("a failed operation", at("status.lastOperation.state", "Failed"), FITS),
        ("gardenlet down", reports("False", "True"), "NotReady"),
        ("gardenlet silent", reports("Unknown", "True"), "NotReady"),
        ("bad buckets, no backup", reports("True", "False"), FITS),
        ("backup, bad buckets", backup().with(reports("True", "False")), "NotReady"),
        ("backup, no word on buckets", backup(), "NotReady"),
        ("backup, good buckets", backup().with(reports("True", "True")), FITS),
        ("stopped", emergency_stop("true"), "EmergencyStop"),
        ("stopped in capitals", emergency_stop("True"), FITS),
        ("not stopped", emergency_stop("false"), FITS),
    ] {
        assert_eq!(fate(patch, shoot("a", usual())), expected, "{label}");
    }
}

#[test]
fn both_selectors_need_all_their_labels_and_expressions() {
    let zone_in = |zone: &str| json!({"matchExpressions": [{"key": "zone", "operator": "In", "values": [zone]}]});
    for (selector, is_removed) in [
        (usual(), false),
        (at("matchLabels.tier", "gold").with(zone_in("a")), false),
        (at("matchLabels.tier", "iron").with(zone_in("a")), true),
        (at("matchLabels.tier", "gold").with(zone_in("b")), true),
    ] {
        let labels = at("metadata.labels", json!({"tier": "gold", "zone": "a"}));
        let objects = garden_with(selector.clone(), [seed("s", labels.clone()), shoot("a", usual())]);
        assert_eq!(fates(&*same_region(), &objects), [removed_if(is_removed, "ProfileSelector")], "{selector}");
        let selective = shoot("a", at("seedSelector", selector.clone()));
        assert_eq!(fate(labels, selective), removed_if(is_removed, "ShootSelector"), "{selector}");
    }
}

#[test]
fn only_the_profile_can_allow_other_providers() {
    for (of_profile, of_shoot, aws_and_gcp) in [
        (json!([]), json!([]), [FITS, "Provider"]),
        (json!(["*"]), json!([]), [FITS, FITS]),
        (json!(["azure", "gcp"]), json!([]), ["Provider", FITS]),
        (json!([]), json!(["gcp"]), [FITS, "Provider"]),
        (json!(["*"]), json!(["azure"]), [FITS, FITS]),
    ] {
        let label = format!("profile {of_profile}, shoot {of_shoot}");
        let mut objects = garden_with(at("providerTypes", of_profile), ["aws", "gcp"].map(|p| seed_in(p, p, "r")));
        objects.push(shoot("a", at("seedSelector.providerTypes", of_shoot)));
        assert_eq!(fates(&*minimal_distance(), &objects), aws_and_gcp, "{label}");
    }
}

#[test]
fn a_zonal_shoot_needs_three_zones_a_pinned_one_its_own_and_any_other_a_pool_zone() {
    let (two, three) = (|mode| zones(&["a", "b"], mode), |mode| zones(&["a", "b", "c"], mode));
    for (label, seed, spec, expected) in [
        ("zonal on two", two(""), tolerating("zone"), "ZoneCount"),
        ("zonal on three", three(""), tolerating("zone"), FITS),
        ("zonal on four", zones(&["a", "b", "c", "d"], ""), tolerating("zone"), FITS),
        ("tolerating a node", two(""), tolerating("node"), FITS),
        ("pinned to its zones", three(""), pinned(&["c", "a"]), FITS),
        ("pinned to one that it lacks", two(""), pinned(&["a", "c"]), "ControlPlaneZones"),
        ("zonal, so not pinned", three(""), tolerating("zone").with(pinned(&["x"])), FITS),
        ("no pool zone is its own", two("Enforce"), pools(&["x", "y"]), "ZoneEnforce"),
        ("a later pool's zone is", two("Enforce"), pools(&["x", "b"]), FITS),
        ("a seed without zones", zones(&[], "Enforce"), pools(&["x"]), "ZoneEnforce"),
        ("no mode", two(""), pools(&["x"]), FITS),
        ("no pool zones", two("Enforce"), at("provider.workers", json!([{}])), FITS),
        ("zonal, whatever the pools", three("Enforce"), pools(&["x"]).with(tolerating("zone")), FITS),
        ("pinned, whatever the pools", two("Enforce"), pools(&["x"]).with(pinned(&["a"])), FITS),
    ] {
        assert_eq!(fate(seed, shoot("a", spec)), expected, "{label}");
    }
}

#[test]
fn a_zone_preference_yields_only_if_it_would_remove_every_seed_left_at_that_point() {
    let (near, far) = (|| zones(&["a"], "Prefer"), || zones(&["x"], "Prefer"));
    for (label, other, expected) in [
        ("the other has the zone", near(), ["ZonePrefer", FITS]),
        ("the other does not care", zones(&["x"], ""), ["ZonePrefer", FITS]),
        ("neither has the zone", far(), [FITS, FITS]),
        ("the other is gone already", near().with(hidden()), [FITS, "Invisible"]),
        ("the other is enforced away", zones(&["x"], "Enforce"), [FITS, "ZoneEnforce"]),
        ("the other goes later", near().with(tainted()), ["ZonePrefer", "Taints"]),
    ] {
        let objects = garden([seed("far", far()), seed("other", other), shoot("a", pools(&["a"]))]);
        assert_eq!(fates(&*same_region(), &objects), expected, "{label}");
    }
}

#[test]
fn a_seed_must_have_every_access_restriction_of_the_shoot_and_no_fewer() {
    for (of_seed, of_shoot, is_removed) in [
        (&["eu"][..], &[][..], false),
        (&["eu"], &["eu"], false),
        (&["eu", "gov"], &["gov"], false),
        (&["eu", "gov"], &["eu", "us"], true),
        (&["eu"], &["eu", "eu"], true),
    ] {
        let found = fate(at("spec", restrictions(of_seed)), shoot("a", restrictions(of_shoot)));
        assert_eq!(found, removed_if(is_removed, "AccessRestrictions"), "{of_shoot:?} on {of_seed:?}");
    }
}

#[test]
fn a_domain_under_a_default_one_needs_a_seed_that_would_give_exactly_that_domain() {
    for (label, domain, first, expected) in [
        ("no domain", "", usual(), [FITS, FITS]),
        ("its own domain", "a.dev.own.net", usual(), [FITS, FITS]),
        ("no dot before the default", "a.dev.myone.org", usual(), [FITS, FITS]),
        ("the default itself", "one.org", usual(), [FITS, FITS]),
        ("the first seed's", "a.dev.one.org", usual(), [FITS, "Domain"]),
        ("the other seed's second", "a.dev.three.org", usual(), ["Domain", FITS]),
        ("another shoot's name", "b.dev.one.org", usual(), ["Domain", "Domain"]),
        ("another project's name", "a.prod.one.org", usual(), ["Domain", "Domain"]),
        ("one level too deep", "a.dev.x.one.org", usual(), ["Domain", "Domain"]),
        ("of a seed that is gone already", "a.dev.one.org", hidden(), ["Invisible", FITS]),
        ("of a seed that goes later", "a.dev.one.org", tainted(), ["Taints", "Domain"]),
    ] {
        let (s1, s2) = (seed("s1", domains(&["one.org"]).with(first)), seed("s2", domains(&["two.org", "three.org"])));
        assert_eq!(
            fates(&*same_region(), &garden([s1, s2, shoot("a", at("dns.domain", domain))])),
            expected,
            "{label}"
        );
    }
}

#[test]
fn a_default_domain_holds_the_name_of_the_namespaces_first_project() {
    for (domain, expected) in [("a.alpha.one.org", FITS), ("a.dev.one.org", "Domain")] {
        let objects = [project("alpha", "dev"), seed("s", domains(&["one.org"])), shoot("a", at("dns.domain", domain))];
        assert_eq!(fates(&*same_region(), &garden(objects)), [expected], "{domain}");
    }
}

#[test]
fn every_taint_needs_the_last_toleration_of_its_key_to_accept_it() {
    for (taints, tolerations, is_removed) in [
        ("", "k", false),
        ("k", "", true),
        ("k", "k", false),
        ("k", "other", true),
        ("k", "k=any", false),
        ("k=v", "k=v", false),
        ("k=v", "k=w", true),
        ("k=v", "k", true),
        ("k=", "k", false),
        ("k=", "k=v", true),
        ("k=v", "k=w k=v", false),
        ("k=v", "k=v k=w", true),
        ("k l", "l k", false),
        ("k l", "k m", true),
        ("k k=v", "k=v", true),
        ("k k=v", "k=v other", false),
    ] {
        let found = fate(at("spec.taints", pairs(taints)), shoot("a", at("tolerations", pairs(tolerations))));
        assert_eq!(found, removed_if(is_removed, "Taints"), "{taints:?} against {tolerations:?}");
    }
}

#[test]
fn a_shoot_in_the_namespace_garden_tolerates_protected_seeds_whatever_the_flag_says() {
    let spelled = |words: &str| pairs(&words.replace('P', "seed.gardener.cloud/protected"));
    for (label, namespace, taints, tolerations, is_removed) in [
        ("in garden", "garden", "P", "", false),
        ("in the flag's namespace", "dev", "P", "", true),
        ("beside its own", "garden", "P k", "k", false),
        ("for no other taint", "garden", "k", "", true),
        ("appended after one with a value", "garden", "P=v", "P=v", true),
        ("not appended twice", "garden", "P=v", "P P=v", false),
    ] {
        let shoot = shoot("a", at("tolerations", spelled(tolerations))).with(at("metadata.namespace", namespace));
        let objects = garden([project("garden", "garden"), seed("s", at("spec.taints", spelled(taints))), shoot]);
        let found = fates(&*assign_seed(Rule::SameRegion, "dev", "default-scheduler"), &objects);
        assert_eq!(found, [removed_if(is_removed, "Taints")], "{label}");
    }
}
