use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::testing::seeded;

fn read(text: &str) -> Result<Value> {
    Ok(Reader::new(text.chars().map(Ok), 0).document(None)?.unwrap())
}

fn error(text: &str) -> String {
    read(text).unwrap_err().to_string()
}

#[test]
fn scalars_are_what_kubectl_takes_them_for() {
    for (text, value) in [
        (
            "[12e4567, 1e999999999, .inf, -inf, nan, 1.2.3]",
            json!(["12e4567", "1e999999999", ".inf", "-inf", "nan", "1.2.3"]),
        ),
        ("[7, -7, +7, 0, 1_000, 0x1F, 0o17, 0644, 0b11]", json!([7, -7, 7, 0, 1000, 31, 15, 420, 3])),
        ("[1.5, .5, 0.25, 1e3, 18446744073709551615]", json!([1.5, 0.5, 0.25, 1000.0, u64::MAX])),
        ("[~, null, true, False, 500m, 2026-01-01, 1é]", json!([null, null, true, false, "500m", "2026-01-01", "1é"])),
        ("['7', \"true\", !!str 7, !!int '7', !own 7, '']", json!(["7", "true", "7", 7, 7, ""])),
        ("[\"\\ud83d\\ude00\\/\"]", json!(["😀/"])),
        ("80: |\n  7\nnone:", json!({"80": "7\n", "none": null})),
    ] {
        assert_eq!(read(text).unwrap(), value, "{text}");
    }
}

#[test]
fn yes_is_true_in_a_boolean_field_and_anywhere_in_a_configuration() {
    let object = read("{ready: yes, readOnly: Off, visible: 'yes', name: n, labels: {ready: yes}}").unwrap();
    assert_eq!(
        object,
        json!({"ready": true, "readOnly": false, "visible": "yes", "name": "n", "labels": {"ready": "yes"}})
    );
    assert_eq!(read("[yes, Off]").unwrap(), json!(["yes", "Off"]));
    assert_eq!(documents("---\n---\n[yes, Off, 'no']\n---\n", Dialect::Policy).unwrap(), [json!([true, false, "no"])]);
}

#[test]
fn the_later_key_wins_and_an_own_key_beats_a_merged_one() {
    assert_eq!(read("a: {x: 1}\na: {y: 2}").unwrap(), json!({"a": {"y": 2}}));
    let merged = read("- &a {x: 1, y: 1}\n- &b {<<: *a, z: 2, y: 2}\n- {x: 3, <<: [*b, {z: 4, w: 4}]}").unwrap();
    assert_eq!(merged[2], json!({"x": 3, "y": 2, "z": 2, "w": 4}));
    assert_eq!(read("&key a: 1\nb: {*key : 2}").unwrap(), json!({"a": 1, "b": {"a": 2}}));
}

#[test]
fn any_run_of_comments_is_skipped() {
    assert_eq!(read(&format!("list:\n{}- 1", "# gone\n".repeat(5000))).unwrap(), json!({"list": [1]}));
}

#[test]
fn a_long_list_is_handed_over_and_not_kept() {
    let mut seen = Vec::new();
    let mut take = |item, before: &Map<String, Value>| {
        seen.push((item, before.len()));
        Ok(())
    };
    let mut reader = Reader::new("a: {items: [0]}\nitems: [1, 2]\nz: 3".chars().map(Ok), 0);
    let rest = reader.document(Some(Stream { field: "items", take: &mut take, unread: None })).unwrap();
    assert_eq!(rest.unwrap(), json!({"a": {"items": [0]}, "items": [], "z": 3}));
    assert_eq!(seen, [(json!(1), 1), (json!(2), 1)]);
}

#[test]
fn errors_name_the_line() {
    assert!(error("a: 1\n? [b]\n: 2").contains("a key must be text at line 2"));
    assert!(error("a: &a [*a]").contains("line 1"));
    assert!(error("<<: 7").contains("merges only mappings"));
    let later = Reader::new("a: [".chars().map(Ok), 40).document(None).unwrap_err();
    assert!(later.to_string().contains("line 41"), "{later}");
}

#[test]
fn aliases_may_not_copy_without_bound() {
    let bomb = |leaf: &str, levels| {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 10].join(","));
        format!("a0: &a0 {leaf}\n{}", String::from_iter((1..=levels).map(level)))
    };
    for text in [bomb("x", 12), bomb(&"x".repeat(20_000), 5), bomb("{a: {}}", 6)] {
        assert!(error(&text).contains("limit of 64 MiB"));
    }
    let within = bomb(&"x".repeat(2_000), 4);
    assert!(read(&within).is_ok());
    assert!(documents(&[within.as_str(); 4].join("---\n"), Dialect::Policy).is_err());
}

#[test]
fn aliases_count_towards_the_depth() {
    let nest = |inner: &str| format!("{}{inner}{}", "[".repeat(60), "]".repeat(60));
    assert!(error(&format!("a: &a {}\nb: {}", nest("1"), nest("*a"))).contains("100 levels"));
    assert!(error(&"[".repeat(1000)).contains("100 levels"));
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = || "[-a-c0-9 :#'\"\n.é]{0,8}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        text().prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map(text(), inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn reads_back_what_other_libraries_write(value in any_json()) {
        for text in [serde_yaml::to_string(&value).unwrap(), value.to_string(), format!("{value:#}")] {
            prop_assert_eq!(&read(&text).unwrap(), &value, "{}", text);
        }
    }
}
