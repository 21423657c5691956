use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn kinds(text: impl Into<Vec<u8>>) -> Result<Vec<String>> {
    let mut kinds = Vec::new();
    let mut sink = |found: Found<'_>| {
        kinds.push(format!("{} {}", found.api_version, found.kind));
        Ok(())
    };
    let mut contents = Contents::default();
    read(Input::new(std::io::Cursor::new(text.into())), &mut sink, &mut contents)?;
    contents.stray.map_or(Ok(kinds), Err)
}

fn error(text: impl Into<Vec<u8>>) -> String {
    format!("{:#}", kinds(text).unwrap_err())
}

const POD: &str = r#"{"apiVersion": "v1", "kind": "Pod"}"#;

#[test]
fn finds_objects_in_every_container() {
    for text in [
        format!("{POD}\n{POD}"),
        format!("[{POD}, {POD}]"),
        "\u{feff}apiVersion: v1\nkind: Pod\n---\n\u{feff}apiVersion: v1\nkind: Pod".to_owned(),
        format!("---\n{POD}\n---\n---\n# the second\n{POD}\n# the end"),
        format!("{POD}\n--- # the second\napiVersion: v1\nkind: Pod"),
        format!("%YAML 1.2\n---\n  apiVersion: v1\n  kind: Pod\n---\n{POD}"),
        r#"[{"apiVersion": v1, "kind": Pod}, {"apiVersion": "v1", "kind": "Job", "kind": "Pod",}]"#.to_owned(),
        r#"{"kind": "Job", "kind": "PodList", "apiVersion": "v1", "items": [{}, {"kind": "Job", "kind": "Pod"}]}"#
            .to_owned(),
        "kind: PodList\napiVersion: v1\nx: &two [{}, {}]\nitems: *two".to_owned(),
        format!("{POD}\n---\n{POD}\n"),
        format!(r#"{{"items": [{POD}, {{"kind": "List", "items": [{POD}]}}], "kind": "List"}}"#),
        r#"{"kind": "PodList", "apiVersion": "v1", "items": [{}, {}]}"#.to_owned(),
        r#"{"apiVersion": "v1", "items": [{}, {"spec": {}}], "kind": "PodList"}"#.to_owned(),
        "\u{feff}# two\r\n---\r\n---\r\napiVersion: v1\r\nkind: Pod\r\n---\r\n{apiVersion: v1, kind: Pod}\r\n...\r\n"
            .to_owned(),
        "kind: List\nitems:\n- &pod {apiVersion: v1, kind: Pod}\n- <<: *pod\n".to_owned(),
    ] {
        assert_eq!(kinds(text.as_str()).unwrap(), ["v1 Pod", "v1 Pod"], "{text}");
    }
    assert_eq!(kinds("{apiVersion: x.io/v1, kind: Menu, items: [soup, {price: 3}]}").unwrap(), ["x.io/v1 Menu"]);
    for empty in ["", "# nothing\n", "---\n", "{}", "kind: List\nitems:\n", r#"{"kind": "List", "items": null}"#] {
        assert!(kinds(empty).unwrap().is_empty(), "{empty}");
    }
}

#[test]
fn odd_items_in_json() {
    let twice = r#"{"apiVersion": "v1", "kind": "PodList", "items": [{}], "kind": "NodeList", "items": [{}]}"#;
    assert_eq!(kinds(twice).unwrap(), ["v1 Pod", "v1 Node"]);
    assert_eq!(error(format!(r#"{POD} {{"kind": "List", "items": 5}}"#)), "document 2: items must be a list");
}

#[test]
fn documents_of_any_size_stand_between_separators() {
    let large = format!(r#"{{"kind": "List", "items": [{}]}}"#, vec![POD; 40_000].join(",\n"));
    assert!(large.len() > super::super::input::BEGINNING);
    assert_eq!(kinds(format!("---\n{large}\n---\n{large}\n---\n# last\n{large}")).unwrap().len(), 120_000);
    assert!(error(format!("{large}\n---\n{}", large.replace("]}", ",]}"))).contains("not valid JSON at line 80001"));
    assert!(error(format!("{large}\n---\na: b\n  c: d")).contains("line 40003"));
}

#[test]
fn what_is_not_text_is_called_so() {
    for (bytes, line) in
        [(&b"\x1f\x8b\x08"[..], 1), (b"kind: Pod\n# caf\xe9\n", 2), (b"k\0i\0", 1), (b"a: b\n\n\xc3", 3)]
    {
        assert!(error(bytes).contains(&format!("not text at line {line};")), "{bytes:?}");
    }
    let across_chunks = format!("kind: Pod\nx: {}", "é€😀".repeat(300_000));
    assert_eq!(kinds(across_chunks).unwrap(), [" Pod"]);
}

#[test]
fn reads_what_powershell_saves() {
    let utf16: Vec<u8> = format!("\u{feff}{POD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(kinds(utf16).unwrap(), ["v1 Pod"]);
}

#[test]
fn errors_name_the_place_and_quote_nothing() {
    assert!(error("kind: Pod\npassword: hunter2\n  x: [").contains("line 3"));
    assert!(!error("kind: Pod\npassword: hunter2\n  x: [").contains("hunter2"));
    assert!(!error("hunter2").contains("hunter2"));
    assert!(error(format!("{POD}\n{{\"kind\": ")).contains("line 2"));
    assert!(error("kind: Pod\n---\nmetadata: {}").contains("document 2: the object has no kind"));
    assert!(error("apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Pod}").contains("cut off"));
}

#[test]
fn a_refusal_does_not_wait_for_a_pipe_to_close() {
    let (pipe, mut writer) = std::io::pipe().unwrap();
    let text = format!("[{}", format!("{POD},").repeat(40_000));
    let writing = std::thread::spawn(move || (std::io::Write::write_all(&mut writer, text.as_bytes()), writer));
    // So late that the other thread is by then waiting for more.
    let mut left = 0..32_999;
    let mut sink = |_: Found<'_>| left.next().map(drop).context("no");
    let refusal = read(Input::new(pipe), &mut sink, &mut Contents::default()).unwrap_err();
    assert_eq!(format!("{refusal:#}"), "document 1, item 33000: no");
    drop(writing.join());
}

#[test]
fn objects_before_a_fault_are_taken_first() {
    let mut contents = Contents::default();
    let text = std::io::Cursor::new(format!("{POD}\n---\n{POD}\n---\na: b\n  c: d"));
    assert!(read(Input::new(text), &mut |_| Ok(()), &mut contents).is_err());
    assert_eq!(contents.objects, 2);
}

#[test]
fn refuses_beyond_the_limits() {
    assert!(
        error(format!(r#"{{"kind": "Pod", "x": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000)))
            .contains("100 levels")
    );
    let mut bomb = "kind: Pod\na0: &a0 [x, x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..12 {
        bomb += &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 10].join(","));
    }
    assert!(kinds(bomb).is_err());
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_cut_json_list_is_an_error(cut in 2..100usize) {
        let text = format!(r#"{{"apiVersion": "v1", "items": [{POD}, {POD}], "kind": "List"}}"#);
        prop_assert!(kinds(&text[..cut]).is_err());
    }

    #[test]
    fn never_panics(text in r#"(kind|items|List|[-:\[\]{}",&*!|>#?\n\t a1é]|---){0,40}"#) {
        let _ = kinds(text);
    }
}
