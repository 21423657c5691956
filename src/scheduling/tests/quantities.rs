//! Quantities as they are shown to people, and ones that are huge or malformed.

use proptest::prelude::*;

use super::*;
use crate::model::quantity::Amount;
use crate::scheduling::load::Resource;

const MALFORMED: [&str; 5] = ["plenty", "1.2.3", "-1", "1e25", "1e999999999999999999999"];

#[test]
fn long_amounts_are_shortened_in_the_direction_asked_for() {
    let rows = [
        ("nothing", ("memory", 0), "0 0"),
        ("millicores", ("cpu", 250), "250m 250m"),
        ("cores", ("cpu", 1250), "1.25 1.25"),
        ("whole cores", ("cpu", 20_000), "20 20"),
        ("short already", ("memory", 512 << 20), "512Mi 512Mi"),
        ("decimal", ("memory", 2_000_000_000), "2G 2G"),
        ("a byte over", ("memory", (1 << 30) + 1), "1Gi 1.1Gi"),
        ("a byte under", ("ephemeral-storage", (2 << 30) - 1), "1.9Gi 2Gi"),
        ("an exact tenth", ("memory", 1536 << 20), "1.5Gi 1.5Gi"),
        ("no bytes", (GPU, 1_234_567), "1234567 1234567"),
    ];
    check(rows, |(name, units)| {
        joined([Resource::from(name).rounded_down(units), Resource::from(name).rounded_up(units)])
    });
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn rounding_stays_on_its_side_and_within_a_tenth(bits in any::<u64>(), shift in 0..64, name in "cpu|memory|pods") {
        let (resource, units) = (Resource::from(&*name), i128::from(bits >> shift));
        let exact = if name == "cpu" { units } else { units * 1000 };
        let thousandths = |text: String| text.parse::<Amount>().unwrap().ceil_thousandths();
        prop_assert_eq!(thousandths(resource.written(units)), exact);
        prop_assert!((exact - exact / 10..=exact).contains(&thousandths(resource.rounded_down(units))));
        prop_assert!((exact..=exact + exact / 10).contains(&thousandths(resource.rounded_up(units))));
    }
}

#[test]
fn huge_quantities_are_compared_and_scored_exactly() {
    let all = |amount| json!({"cpu": amount, "memory": amount});
    let vast = |own| cluster(asking(all(own))).set("Node", at("status.allocatable", all("1e24")));
    let filled = |own| vast(own).and([pod("db@a1").with(asking(all("5e23")))]);
    assert_eq!(verdicts(filled("5e23")), "ok");
    assert_eq!(verdicts(filled("500000000000000000000001")), "cpu+memory ok ok");
    assert_eq!(scores(Plugin::NodeResourcesFit, filled("5e23")), "0 50 50");
    assert_eq!(scores(Plugin::NodeResourcesBalancedAllocation, filled("5e23")), "100 100 100");
}

#[test]
fn a_pod_whose_requests_cannot_be_read_gets_no_verdict() {
    for amount in MALFORMED {
        for own in [cpu(amount), at("spec.overhead.cpu", amount), at("spec.resources.limits.cpu", amount)] {
            assert_says(&verdicts(cluster(own)), &["its requests cannot be read: cpu", amount]);
        }
    }
}

#[test]
fn an_unreadable_quantity_closes_only_its_own_node() {
    for amount in MALFORMED {
        let objects =
            cluster(usual()).and([pod("db@a1").with(cpu(amount))]).set("a2", at("status.allocatable.cpu", amount));
        assert_eq!(verdicts(objects.clone()), "Unreadable Unreadable ok");
        let flaws = with_scheduler(objects, |scheduler| Vec::from_iter(scheduler.flaws()));
        assert_eq!(flaws.len(), 2);
        assert_says(&flaws[0], &["node a1", "pod shop/db", amount]);
        assert_says(&flaws[1], &["node a2", amount]);
    }
}

#[test]
fn a_volume_of_unreadable_size_is_not_taken() {
    for amount in MALFORMED {
        let objects = cluster(using("data")).and([static_class(), claim("data", "1Gi"), volume("disk", amount)]);
        assert_eq!(verdicts(objects), "NoVolume", "{amount}");
    }
}

#[test]
fn extreme_weights_skews_and_sizes_do_not_overflow() {
    let wish = json!({"weight": i32::MAX, "preference": having(ZONE, "In", "a")});
    let loose = evenly(ZONE).with(json!({"maxSkew": i32::MAX, "whenUnsatisfiable": "ScheduleAnyway"}));
    let own = at("spec.affinity.nodeAffinity", at(PREFERRED, [wish.clone(), wish]))
        .with(spreading([loose, evenly(HOST).with(at("maxSkew", i32::MAX))]))
        .with(at("spec.containers", vec![at("image", "web:1"); 4]));
    let images = at("status.images", [json!({"names": ["web:1"], "sizeBytes": i64::MAX})]);
    let rows = [
        ("weights", Plugin::NodeAffinity, "200 200 0"),
        ("skews", Plugin::PodTopologySpread, "200 200 200"),
        ("sizes", Plugin::ImageLocality, "100 0 0"),
    ];
    check(rows, |plugin| scores(plugin, cluster(own.clone()).set("a1", images.clone())));
}
