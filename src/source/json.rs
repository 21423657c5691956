//! One JSON document, whose long list is handed over item by item. Only the punctuation around the items is read here:
//! serde_json finds where each value ends, which it does several times faster in a slice than from a reader.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use serde::de::IgnoredAny;

use super::input::Input;
use crate::model::yaml::{DEEPEST_NESTING, too_deep};

/// As [`crate::model::yaml::Stream`], for JSON text.
pub struct Stream<'a> {
    /// The list's field, unless the document is itself a list.
    pub field: &'a str,
    pub take: &'a mut Take<'a>,
    /// Another long list, whose items are only left out.
    pub unread: Option<&'a str>,
}

/// Gets an item, and the fields that came before its list.
type Take<'a> = dyn FnMut(&str, &Fields) -> Result<()> + 'a;

/// An object's values as text. Of two equal keys the later counts.
#[derive(Default)]
pub struct Fields {
    pub by_name: BTreeMap<String, String>,
    /// With those that were repeated.
    pub count: usize,
}

impl Fields {
    pub fn text(&self) -> String {
        let entries =
            self.by_name.iter().map(|(name, value)| format!("{}:{value}", serde_json::Value::from(name.as_str())));
        format!("{{{}}}", Vec::from_iter(entries).join(","))
    }
}

/// The document's fields, in which the stream's lists are empty. A bare list has none.
pub fn document(input: &mut Input, stream: Stream<'_>) -> Result<Fields> {
    let (mut reader, mut fields) = (Reader { input }, Fields::default());
    if reader.is_at(b'[')? {
        reader.hand_over(stream.take, &fields)?;
        return Ok(fields);
    }
    reader.each_between(b'{', b'}', |reader| {
        let name = reader.key()?;
        let value = match reader.is_at(b'[')? {
            true if name == stream.field => reader.hand_over(stream.take, &fields)?,
            true if stream.unread == Some(&name) => reader.hand_over(&mut |_, _| Ok(()), &fields)?,
            _ => reader.value(1)?,
        };
        fields.by_name.insert(name, value.to_owned());
        fields.count += 1;
        Ok(())
    })?;
    reader.input.meter.object_ended();
    Ok(fields)
}

struct Reader<'a> {
    input: &'a mut Input,
}

impl Reader<'_> {
    fn hand_over(&mut self, take: &mut Take<'_>, before: &Fields) -> Result<&'static str> {
        self.each_between(b'[', b']', |reader| {
            take(reader.value(0)?, before)?;
            reader.input.meter.object_ended();
            Ok(())
        })?;
        Ok("[]")
    }

    fn each_between(&mut self, open: u8, close: u8, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.pass(open)?;
        if !self.is_at(close)? {
            read(self)?;
            while !self.is_at(close)? {
                self.pass(b',')?;
                read(self)?;
            }
        }
        self.pass(close)
    }

    /// With its colon.
    fn key(&mut self) -> Result<String> {
        ensure!(self.is_at(b'"')?, self.invalid_at(0));
        let name = serde_json::from_str(self.value(0)?).map_err(|_| self.invalid_at(0))?;
        self.pass(b':').map(|()| name)
    }

    /// `depth` counts the lists and objects around it.
    fn value(&mut self, depth: usize) -> Result<&str> {
        self.next_byte()?;
        let length = loop {
            let ahead = self.input.ahead();
            let mut values = serde_json::Deserializer::from_str(ahead).into_iter::<IgnoredAny>();
            let fault = values.next().and_then(Result::err);
            let end = fault.as_ref().map_or(values.byte_offset(), |fault| offset_of(fault, ahead));
            // What reaches the end of the text so far may go on.
            if end >= ahead.len() && self.input.look_further()? {
                continue;
            }
            match fault {
                None => break end,
                Some(fault) if fault.is_eof() => return Err(self.cut_off()),
                Some(_) => return Err(self.invalid_at(end.saturating_sub(1))),
            }
        };
        let value = self.input.pass(length);
        ensure!(depth + depth_of(value) <= DEEPEST_NESTING, too_deep());
        Ok(value)
    }

    fn pass(&mut self, sign: u8) -> Result<()> {
        ensure!(self.is_at(sign)?, self.invalid_at(0));
        self.input.pass(1);
        Ok(())
    }

    fn is_at(&mut self, sign: u8) -> Result<bool> {
        Ok(self.next_byte()? == sign)
    }

    /// Goes to the next one that is not white space.
    fn next_byte(&mut self) -> Result<u8> {
        loop {
            let ahead = self.input.ahead();
            let blank = ahead.len() - ahead.trim_start_matches([' ', '\t', '\r', '\n']).len();
            self.input.pass(blank);
            if let Some(next) = self.input.ahead().bytes().next() {
                return Ok(next);
            }
            if !self.input.look_further()? {
                bail!(self.cut_off());
            }
        }
    }

    fn cut_off(&self) -> anyhow::Error {
        anyhow!("it is cut off at line {}", self.input.place_ahead(self.input.ahead().len()).0)
    }

    fn invalid_at(&self, offset: usize) -> anyhow::Error {
        let (line, column) = self.input.place_ahead(offset);
        anyhow!("it is not valid JSON at line {line}, column {column}")
    }
}

/// Just after the byte that the parser stumbled over.
fn offset_of(fault: &serde_json::Error, text: &str) -> usize {
    let line_end = fault.line().checked_sub(2).and_then(|nth| memchr::memchr_iter(b'\n', text.as_bytes()).nth(nth));
    line_end.map_or(0, |end| end + 1) + fault.column()
}

/// Of valid JSON. The parser does not count the depth of what it skips.
fn depth_of(json: &str) -> usize {
    let (mut depth, mut deepest, mut bytes) = (0, 0, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'{' | b'[' => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b'}' | b']' => depth -= 1,
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
    }
    deepest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;
    use crate::source::input::{BEGINNING, CHUNK};
    use crate::testing::seeded;

    const LIST: &str = r#"{"n": -12.5e3, "items": [{"é": "\"]}\\"}, 1.25, true, [null], "x"], "k\u0069nd": {"a": []}}"#;

    /// With its items put back.
    fn read(text: &str) -> Result<Value> {
        let (mut input, mut items) = (Input::new(std::io::Cursor::new(text.to_owned())), Vec::new());
        let mut take =
            |item: &str, _: &Fields| serde_json::from_str(item).map(|item: Value| items.push(item)).map_err(Into::into);
        let fields = document(&mut input, Stream { field: "items", take: &mut take, unread: None })?;
        ensure!(input.is_blank_from_here()?, "more follows");
        let mut whole: Value = serde_json::from_str(&fields.text())?;
        if whole["items"] == json!([]) {
            whole["items"] = items.into();
        }
        Ok(whole)
    }

    #[test]
    fn a_chunk_may_end_anywhere() {
        let expected: Value = serde_json::from_str(LIST).unwrap();
        for in_first_chunk in 0..LIST.len() {
            assert_eq!(read(&(" ".repeat(CHUNK - in_first_chunk) + LIST)).unwrap(), expected, "{in_first_chunk}");
        }
    }

    #[test]
    fn an_error_names_its_line_and_column() {
        let long = format!("{{\n\"items\": [{}?]}}", "1, ".repeat(BEGINNING));
        for (text, error) in [
            ("{\"a\": 1\n \"b\": 2}", "it is not valid JSON at line 2, column 2".to_owned()),
            ("{\"items\": [\n{\"a\":\n  nope}]}", "it is not valid JSON at line 3, column 4".to_owned()),
            ("{\"items\": [1,]}", "it is not valid JSON at line 1, column 14".to_owned()),
            ("{\"items\": [{\n\n\"a", "it is cut off at line 3".to_owned()),
            (&long, format!("it is not valid JSON at line 2, column {}", 11 + 3 * BEGINNING)),
        ] {
            assert_eq!(read(text).unwrap_err().to_string(), error);
        }
    }

    proptest! {
        #![proptest_config(seeded(1024))]

        #[test]
        fn it_takes_what_serde_json_takes(at in 1..LIST.len() - 1, lost in 0..3_usize, put in r#"[\]\[{}",: 1e.-]{0,2}"#) {
            let mut characters: Vec<char> = LIST.chars().collect();
            characters.splice(at..characters.len().min(at + lost), put.chars());
            let text = String::from_iter(characters);
            prop_assert_eq!(read(&text).ok(), serde_json::from_str::<Value>(&text).ok());
        }
    }
}
