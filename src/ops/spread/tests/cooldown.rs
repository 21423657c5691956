//! `--cooldown`: a group rests after an eviction, which it remembers by the event.

use super::*;

#[test]
fn a_group_rests_while_its_latest_event_is_younger_than_the_cooldown() {
    for (flags, ages, expected) in [
        ("--cooldown 60", &[59][..], "Cooldown"),
        ("--cooldown 60", &[60], "Duplicate"),
        ("--cooldown 60", &[61], "Duplicate"),
        ("--cooldown 60", &[], "Duplicate"),
        ("--cooldown 60", &[100, 59, 900], "Cooldown"),
        ("", &[1], "Duplicate"),
    ] {
        let objects = pair().and(ages.iter().map(|age| past_eviction("", *age)));
        assert_eq!(first_reason(flags, &objects), expected, "{flags}, events {ages:?} s old");
    }
}

#[test]
fn an_event_is_dated_by_its_last_timestamp_or_else_its_creation() {
    for (last, created, expected) in [(None, 59, "Cooldown"), (None, 60, "Duplicate"), (Some(59), 900, "Cooldown")] {
        let dates = json!({"lastTimestamp": last.map(ago), "metadata": {"creationTimestamp": ago(created)}});
        let objects = pair().and([past_eviction("", 0).with(dates)]);
        assert_eq!(first_reason("--cooldown 60", &objects), expected, "{last:?}, {created}");
    }
}

#[test]
fn a_cooldown_holds_only_the_group_that_had_the_eviction() {
    let objects = cluster("", "db-1@a db-2@a web-1@a web-2@a town/web-3@a town/web-4@a").and([past_eviction("", 1)]);
    assert_eq!(
        judged("--cooldown 60", &objects),
        "db-1 Duplicate, db-2 Newest, web-1 Cooldown, web-2 Newest, web-3 Duplicate, web-4 Newest"
    );
}

#[test]
fn the_event_carries_a_valid_label_even_for_a_selectors_group() {
    let event = past_eviction("-l app=web,tier!=db", 1);
    let value = event["metadata"]["labels"]["kubectl-sched/spread-group"].as_str().unwrap();
    assert!((1..=63).contains(&value.len()) && value.chars().all(|c| c.is_ascii_alphanumeric()), "{value}");
    assert_eq!(first_reason("-l app=web,tier!=db --cooldown 60", &pair().and([event])), "Cooldown");
}

#[test]
fn a_cooldown_that_outlasts_events_warns() {
    assert_eq!(warnings("--cooldown 3599", &pair()), [""; 0]);
    assert_eq!(warnings("--cooldown 3600", &pair()), [""; 0]);
    assert!(warnings("--cooldown 3601", &pair())[0].contains("--event-ttl"));
}
