//! The `Networks` filter: which address ranges can live on a seed.

use super::*;

const RESERVED: &str = "240.0.0.0/16";
const FREE: &str = "100.64.0.0/16";

fn with_workers(networking: Value) -> Value {
    shoot("a", json!({"networking": networking, "provider": {"workers": [{}]}}))
}

fn workerless(networking: Value) -> Value {
    shoot("a", at("networking", networking))
}

#[test]
fn a_range_must_be_a_cidr_clear_of_the_reserved_ones() {
    let clear = ["239.255.255.255/32", "245.0.0.0/8", "10.0.0.7/8", "fd8f:6d53:b97a:1:0:1::/96", "f000::/8"];
    let reserved = ["240.0.0.0/32", "241.9.0.0/16", "242.0.0.0/8", "243.0.0.1/24", "244.255.255.255/32"];
    let around = ["0.0.0.0/0", "245.0.0.1/7", "fd8f:6d53:b97a:1::ffff:ffff/128", "fd8f::/16"];
    let malformed = ["10.0.0.0", "10.0.0.0/33", "10.0.0.0/+8", "10.0.0/8", "fd01::/129", "all"];
    for (ranges, expected) in
        [(&clear[..], FITS), (&reserved, "Networks"), (&around, "Networks"), (&malformed, "Networks")]
    {
        for range in ranges {
            assert_eq!(fate(usual(), workerless(at("nodes", *range))), expected, "{range}");
        }
    }
}

#[test]
fn every_range_in_the_spec_and_the_status_is_checked() {
    for role in ["nodes", "pods", "services"] {
        for (range, expected) in [(FREE, FITS), (RESERVED, "Networks")] {
            assert_eq!(fate(usual(), workerless(at(role, range))), expected, "spec {role}");
            let reported = json!({"services": [FREE]}).with(at(role, json!([FREE, range])));
            let shoot = workerless(usual()).with(at("status.networking", reported));
            assert_eq!(fate(usual(), shoot), expected, "status {role}");
        }
    }
}

#[test]
fn only_ipv6_ranges_must_stay_clear_of_the_seeds() {
    let with_nodes = |range: &str| {
        reason(&decide(&garden([seed("s", json!({})), shoot("a", json!({"networking": {"nodes": range}}))]))[0])
    };
    assert_eq!(["10.1.0.0/16", "fd00:3::/64"].map(with_nodes), ["Scheduled"; 2]);
    assert_eq!(["fd00:2::1/32", "128.0.0.0/1", "010.0.0.0/8", ""].map(with_nodes), ["NoSeed"; 4]);
}

#[test]
fn an_ipv6_range_overlaps_a_seed_range_that_shares_an_address_or_cannot_be_read() {
    for role in ["nodes", "pods", "services"] {
        for (label, theirs, is_removed) in [
            ("the same", json!("fd00:9::/64"), true),
            ("wider", json!("fd00::/16"), true),
            ("narrower", json!("fd00:9::ff00/120"), true),
            ("adjacent", json!("fd00:9:0:1::/64"), false),
            ("all of IPv4", json!("0.0.0.0/0"), false),
            ("malformed", json!("nonsense"), true),
            ("missing", Value::Null, role != "nodes"),
        ] {
            let against =
                |ours: &str| fate(at("spec.networks", at(role, theirs.clone())), workerless(at("nodes", ours)));
            assert_eq!(against("fd00:9::/64"), removed_if(is_removed, "Networks"), "{role}: {label}");
            assert_eq!(against(FREE), FITS, "IPv4, {role}: {label}");
        }
    }
}

#[test]
fn the_seeds_default_stands_in_for_a_missing_range_of_one_of_the_shoots_families() {
    // Each default that is a CIDR removes the seed if it stands in.
    let (v4, v6) = (RESERVED, "fd00:2::/80");
    let families = |names: &[&str]| with_workers(at("ipFamilies", names));
    for (label, role, default, shoot, stands_in) in [
        ("services", "services", v4, with_workers(at("pods", FREE)), true),
        ("its own services", "services", v4, with_workers(at("services", FREE)), false),
        ("workerless services", "services", v4, shoot("a", usual()), true),
        ("pods", "pods", v4, with_workers(at("services", FREE)), true),
        ("its own pods", "pods", v4, with_workers(at("pods", FREE)), false),
        ("workerless pods", "pods", v4, shoot("a", usual()), false),
        ("never nodes", "nodes", v4, with_workers(usual()), false),
        ("malformed services", "services", "nonsense", with_workers(usual()), false),
        ("malformed pods", "pods", "nonsense", with_workers(usual()), false),
        ("no families mean IPv4", "pods", v4, families(&[]), true),
        ("and not IPv6", "pods", v6, families(&[]), false),
        ("IPv6 for IPv6", "services", v6, families(&["IPv6"]), true),
        ("IPv4 for IPv6", "services", v4, families(&["IPv6"]), false),
        ("dual stack", "pods", v4, families(&["IPv6", "IPv4"]), true),
    ] {
        let found = fate(at("spec.networks.shootDefaults", at(role, default)), shoot);
        assert_eq!(found, removed_if(stands_in, "Networks"), "{label}");
    }
}

#[test]
fn a_reported_network_needs_services_and_with_workers_also_pods() {
    for (reported, expected) in [
        (json!({}), ["Networks", "Networks"]),
        (json!({"pods": [FREE], "services": []}), ["Networks", "Networks"]),
        (json!({"services": [FREE]}), ["Networks", FITS]),
        (json!({"pods": [FREE], "services": [FREE]}), [FITS, FITS]),
    ] {
        let shoots = [with_workers(usual()), workerless(usual())];
        let found = shoots.map(|shoot| fate(usual(), shoot.with(at("status.networking", reported.clone()))));
        assert_eq!(found, expected, "{reported}");
    }
}

#[test]
fn the_reason_quotes_the_ranges_at_fault() {
    let reporting = |networking| with_workers(usual()).with(at("status.networking", networking));
    for (shoot, parts) in [
        (workerless(at("pods", "10.0.0.0/33")), &["pods", "10.0.0.0/33", "not a CIDR"][..]),
        (workerless(at("nodes", "242.1.0.0/16")), &["nodes", "242.1.0.0/16", "reserved", "242.0.0.0/8"]),
        (workerless(at("nodes", "fd00:2::/80")), &["fd00:2::/80 overlaps", "services", "fd00:2::/64"]),
        (workerless(at("nodes", "fd00:3::/80")), &["fd00:3::/80 cannot be compared", "nonsense"]),
        (reporting(json!({"pods": [FREE]})), &["no services"]),
        (reporting(json!({"services": [FREE]})), &["no pods"]),
    ] {
        let decision = judged(&*same_region(), &garden([seed("s", at("spec.networks.nodes", "nonsense")), shoot]));
        assert_says(text(&decision["facts"]["seeds"][0]["why"]), parts);
    }
}
