//! Text from a cluster never controls the terminal, whether it is printed plain, as JSON or as YAML.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_yaml::Value;

/// Makes the YAML writer put a key or value in double quotes, the only place where escapes are read.
const FLAG: char = '\u{feff}';
const WRITTEN_FLAG: &str = "\\uFEFF";

fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || sets_direction(c)
}

/// Unicode's `Bidi_Control` characters, which reorder a line.
fn sets_direction(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of plain text.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// In the form that JSON and YAML share.
fn write_escaping(out: &mut impl Write, text: &str, is_escaped: fn(char) -> bool) -> io::Result<()> {
    for c in text.chars() {
        if is_escaped(c) { write!(out, "\\u{:04x}", u32::from(c))? } else { write!(out, "{c}")? }
    }
    Ok(())
}

/// Escapes the unsafe characters that JSON allows in strings. serde_json writes whole characters.
pub struct SafeJson<W> {
    out: W,
    saw_direction_mark: bool,
}

impl<W> SafeJson<W> {
    pub fn new(out: W) -> Self {
        Self { out, saw_direction_mark: false }
    }
}

impl<W: Write> Write for SafeJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            self.out.write_all(bytes)?;
        } else {
            let text = String::from_utf8_lossy(bytes);
            self.saw_direction_mark |= text.contains(sets_direction);
            write_escaping(&mut self.out, &text, is_unsafe)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The YAML writer escapes all but direction marks, so each goes in behind a [`FLAG`] and is escaped on
/// the way out. That takes a copy of the whole value, which is made only when there is a mark.
pub fn write_yaml(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut scan = SafeJson::new(io::sink());
    serde_json::to_writer(&mut scan, value)?;
    if !scan.saw_direction_mark {
        return emit_yaml(out, value);
    }
    let text = yaml(&with_marks_flagged(serde_yaml::to_value(value).map_err(io::Error::other)?))?;
    for piece in text.split_inclusive(sets_direction) {
        match piece.rsplit_once(WRITTEN_FLAG).filter(|(_, mark)| mark.starts_with(sets_direction)) {
            Some((before, mark)) => write_escaping(out, &[before, mark].concat(), sets_direction)?,
            None => out.write_all(piece.as_bytes())?,
        }
    }
    Ok(())
}

/// Not yet safe to print.
pub fn yaml(value: &impl Serialize) -> io::Result<String> {
    let mut text = Vec::new();
    emit_yaml(&mut text, value)?;
    String::from_utf8(text).map_err(io::Error::other)
}

/// Quotes what kubectl would misread, such as `no`.
fn emit_yaml(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    serde_saphyr::to_io_writer_with_options(out, value, options).map_err(|error| match error {
        serde_saphyr::ser::Error::IO { error } => error,
        other => io::Error::other(other),
    })
}

fn with_marks_flagged(value: Value) -> Value {
    let flagged = |c: char| if sets_direction(c) { format!("{FLAG}{c}") } else { c.to_string() };
    match value {
        Value::String(text) => Value::String(text.chars().map(flagged).collect()),
        Value::Sequence(items) => items.into_iter().map(with_marks_flagged).collect(),
        Value::Mapping(fields) => Value::Mapping(
            fields.into_iter().map(|(key, field)| (with_marks_flagged(key), with_marks_flagged(field))).collect(),
        ),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn every_format_is_safe_and_reads_back(text in "[a é'\"\\\\:#\n\u{1b}\u{9b}\u{61c}\u{200f}\u{2028}\u{202e}\u{2066}\u{feff}]{1,6}") {
            let value = json!({"key": {&text: [&text, "no", 1.5]}});
            let (mut as_json, mut as_yaml) = (Vec::new(), Vec::new());
            serde_json::to_writer(SafeJson::new(&mut as_json), &value).unwrap();
            write_yaml(&mut as_yaml, &value).unwrap();
            prop_assert!(!printable(&text).contains(is_unsafe));
            for written in [as_json, as_yaml].map(|bytes| String::from_utf8(bytes).unwrap()) {
                prop_assert!(!written.replace('\n', "").contains(is_unsafe), "{written:?}");
                prop_assert_eq!(&serde_yaml::from_str::<serde_json::Value>(&written).unwrap(), &value);
            }
        }
    }
}
