//! YAML as kubectl reads it, from the parser's events to JSON values. serde-saphyr's own way there loses words such
//! as the commit `12e4567`, which kubectl leaves unquoted, holds a List whole, and lets aliases copy any amount of text.

pub mod booleans;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow, bail};
use serde_json::{Map, Number, Value};
use serde_saphyr::granit_parser::{self, ErrorKind, Event, FallibleBufferedInput, Marker, Parser, ScalarStyle, Tag};

pub const DEEPEST_NESTING: usize = 100;
/// What anchors and aliases may copy, in bytes of memory.
const MOST_COPIED: usize = 64 << 20;
/// A large file that uses a few in each document may go beyond that.
const COPIED_PER_CHARACTER: usize = 10;

pub fn too_deep() -> String {
    format!("it is nested deeper than the limit of {DEEPEST_NESTING} levels")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// `yes` and `no` are booleans only in boolean fields.
    Objects,
    /// They are booleans anywhere.
    Policy,
    /// As for objects, and a word such as the account `0123` is text, since as a number it would be spelt otherwise.
    Kubeconfig,
    /// As for a kubeconfig, and a key may not be repeated.
    Flags,
}

/// Those of a small file that are not empty.
pub fn documents(text: &str, dialect: Dialect) -> Result<Vec<Value>> {
    let mut reader = Reader { dialect, ..Reader::new(text.chars().map(Ok), 0) };
    let mut documents = Vec::new();
    while let Some(document) = reader.document(None)? {
        documents.extend((!document.is_null()).then_some(document));
    }
    Ok(documents)
}

/// A document's long list, whose items are handed over one by one and then left out.
pub struct Stream<'a> {
    /// The list's field, unless the document is itself a list.
    pub field: &'a str,
    pub take: &'a mut Take<'a>,
    /// Another long list, whose items are only left out.
    pub unread: Option<&'a str>,
}

/// Gets an item, and the fields that came before its list.
type Take<'a> = dyn FnMut(Value, &Map<String, Value>) -> Result<()> + 'a;

/// A failure to get the next character.
pub fn unreadable(error: impl ToString) -> ErrorKind {
    ErrorKind::Custom(error.to_string())
}

pub struct Reader<I: Iterator<Item = Result<char, ErrorKind>>> {
    parser: Parser<'static, FallibleBufferedInput<I>>,
    dialect: Dialect,
    lines_before: usize,
    /// Where the last event began.
    place: Marker,
    anchors: HashMap<usize, (Value, Size)>,
    copied: usize,
}

impl<I: Iterator<Item = Result<char, ErrorKind>>> Reader<I> {
    /// `lines_before` is how many lines of the file precede the characters.
    pub fn new(characters: I, lines_before: usize) -> Self {
        let mut options = granit_parser::Options::default();
        options.set_emit_comments(false);
        Self {
            parser: Parser::new_from_fallible_iter_with_options(characters, options),
            dialect: Dialect::Objects,
            lines_before,
            place: Marker::default(),
            anchors: HashMap::new(),
            copied: 0,
        }
    }

    /// `None` after the last. Errors name the line, and quote nothing: the text may hold secrets.
    pub fn document(&mut self, stream: Option<Stream<'_>>) -> Result<Option<Value>> {
        self.anchors.clear();
        let first = loop {
            match self.event()? {
                Event::StreamStart | Event::DocumentStart(..) | Event::DocumentEnd => {}
                Event::StreamEnd => return Ok(None),
                first => break first,
            }
        };
        match (first, stream) {
            (Event::SequenceStart(..), Some(stream)) => self.hand_over(stream.take, &Map::new(), 1),
            (Event::MappingStart(..), stream) => self.mapping("", 1, stream),
            (first, _) => self.node(first, "", 0),
        }
        .map(Some)
    }

    fn event(&mut self) -> Result<Event<'static>> {
        match self.parser.next_event().transpose() {
            Ok(None) => Ok(Event::StreamEnd),
            Ok(Some((event, span))) => {
                self.place = span.start;
                Ok(event)
            }
            Err(error) => {
                self.place = *error.marker();
                match error.kind() {
                    ErrorKind::Custom(unreadable) => bail!("{unreadable}"),
                    ErrorKind::RecursionLimitExceeded => Err(self.error(&too_deep())),
                    _ => Err(self.error(&error.info())),
                }
            }
        }
    }

    fn error(&self, what: &str) -> anyhow::Error {
        anyhow!("{what} at line {}, column {}", self.lines_before + self.place.line(), self.place.col() + 1)
    }

    /// `field` is the key before it, if any, and `depth` counts the lists and mappings around it.
    fn node(&mut self, first: Event<'_>, field: &str, depth: usize) -> Result<Value> {
        let anchor = first.anchor_id();
        let value = match first {
            Event::Scalar(text, style, _, tag) => self.scalar(text, style, tag.as_deref()),
            Event::Alias(id) => return self.alias(id, depth),
            _ if depth == DEEPEST_NESTING => return Err(self.error(&too_deep())),
            Event::MappingStart(..) => self.mapping(field, depth + 1, None)?,
            Event::SequenceStart(..) => {
                std::iter::from_fn(|| self.item(depth + 1).transpose()).collect::<Result<_>>()?
            }
            _ => return Err(self.error("a value is missing")),
        };
        if let Some(id) = anchor {
            let size = Size::of(&value);
            self.copy(size)?;
            self.anchors.insert(id, (value.clone(), size));
        }
        Ok(value)
    }

    fn item(&mut self, depth: usize) -> Result<Option<Value>> {
        match self.event()? {
            Event::SequenceEnd => Ok(None),
            first => self.node(first, "", depth).map(Some),
        }
    }

    fn hand_over(&mut self, take: &mut Take<'_>, before: &Map<String, Value>, depth: usize) -> Result<Value> {
        while let Some(item) = self.item(depth)? {
            take(item, before)?;
        }
        Ok(Value::Array(Vec::new()))
    }

    /// Of two equal keys the later counts, and a key of its own wins over a merged one.
    fn mapping(&mut self, field: &str, depth: usize, mut stream: Option<Stream<'_>>) -> Result<Value> {
        let (mut fields, mut written) = (Map::new(), HashSet::new());
        loop {
            let name = match self.event()? {
                Event::MappingEnd => return Ok(fields.into()),
                Event::Scalar(name, ScalarStyle::Plain, ..) if name == "<<" => {
                    self.merge_into(&mut fields, depth)?;
                    continue;
                }
                Event::Scalar(name, _, 0, _) => name.into_owned(),
                first => match self.node(first, "", depth)? {
                    Value::String(name) => name,
                    Value::Array(_) | Value::Object(_) => return Err(self.error("a key must be text")),
                    other => other.to_string(),
                },
            };
            if self.dialect == Dialect::Flags && !written.insert(name.clone()) {
                return Err(self.error("a key is repeated (several values go in one list)"));
            }
            let is_unread = stream.as_ref().is_some_and(|stream| stream.unread == Some(&name));
            let value = match (self.event()?, stream.as_mut().filter(|stream| stream.field == name)) {
                (Event::SequenceStart(_, 0, _), Some(stream)) => self.hand_over(stream.take, &fields, depth + 1)?,
                (Event::SequenceStart(_, 0, _), _) if is_unread => {
                    self.hand_over(&mut |_, _| Ok(()), &fields, depth + 1)?
                }
                (Event::Scalar(word, ScalarStyle::Plain, 0, None), _)
                    if let Some(truth) = booleans::in_field(field, &name, &word) =>
                {
                    truth.into()
                }
                (first, _) => self.node(first, &name, depth)?,
            };
            fields.insert(name, value);
        }
    }

    fn merge_into(&mut self, fields: &mut Map<String, Value>, depth: usize) -> Result<()> {
        let first = self.event()?;
        let sources = match self.node(first, "", depth)? {
            Value::Array(several) => several,
            Value::Null => Vec::new(),
            one => vec![one],
        };
        for source in sources {
            let Value::Object(source) = source else { return Err(self.error("<< merges only mappings")) };
            for (name, value) in source {
                fields.entry(name).or_insert(value);
            }
        }
        Ok(())
    }

    fn alias(&mut self, id: usize, depth: usize) -> Result<Value> {
        let Some(&(_, size)) = self.anchors.get(&id) else { return Err(self.error("an alias refers to itself")) };
        if depth + size.depth > DEEPEST_NESTING {
            return Err(self.error(&too_deep()));
        }
        self.copy(size)?;
        Ok(self.anchors[&id].0.clone())
    }

    fn copy(&mut self, size: Size) -> Result<()> {
        self.copied += size.bytes;
        if self.copied > MOST_COPIED.max(COPIED_PER_CHARACTER * self.place.index()) {
            return Err(self.error(&format!("its aliases expand beyond the limit of {} MiB", MOST_COPIED >> 20)));
        }
        Ok(())
    }

    fn scalar(&self, text: Cow<'_, str>, style: ScalarStyle, tag: Option<&Tag>) -> Value {
        let is_text = match tag.and_then(Tag::core_suffix) {
            Some(name) => !["null", "bool", "int", "float"].contains(&name),
            None => style != ScalarStyle::Plain,
        };
        let is_spelt_so = |number: &Number| {
            !matches!(self.dialect, Dialect::Kubeconfig | Dialect::Flags) || number.to_string() == text
        };
        let other = match &*text {
            _ if is_text => None,
            "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
            "true" | "True" | "TRUE" => Some(true.into()),
            "false" | "False" | "FALSE" => Some(false.into()),
            word => match booleans::word(word).filter(|_| self.dialect == Dialect::Policy) {
                Some(truth) => Some(truth.into()),
                None => number(word).filter(is_spelt_so).map(Value::Number),
            },
        };
        other.unwrap_or_else(|| text.into())
    }
}

/// In Go's spellings. One that is too large to hold is no number.
fn number(word: &str) -> Option<Number> {
    let word = word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)).then_some(word)?;
    let word = word.replace('_', "");
    let (sign, digits) = word.split_at(usize::from(word.starts_with(['+', '-'])));
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x" | "0X", rest)) => (16, rest),
        Some(("0o" | "0O", rest)) => (8, rest),
        Some(("0b" | "0B", rest)) => (2, rest),
        _ => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    let whole = i128::from_str_radix(&format!("{sign}{digits}"), radix).ok().and_then(Number::from_i128);
    whole.or_else(|| Number::from_f64(word.parse().ok()?))
}

/// Roughly, in bytes.
pub fn size_in_memory(value: &Value) -> usize {
    Size::of(value).bytes
}

#[derive(Clone, Copy)]
struct Size {
    /// Roughly, in memory.
    bytes: usize,
    depth: usize,
}

impl Size {
    const OF_A_VALUE: usize = size_of::<Value>();
    const OF_A_MAPPING: usize = 8 * Self::OF_A_VALUE;

    fn of(value: &Value) -> Self {
        let holding = |outer: Self, inner: Self| Self {
            bytes: outer.bytes + inner.bytes,
            depth: outer.depth.max(inner.depth + 1),
        };
        match value {
            Value::Array(items) => items.iter().map(Self::of).fold(Self { bytes: Self::OF_A_VALUE, depth: 1 }, holding),
            Value::Object(fields) => {
                let bytes = Self::OF_A_MAPPING + fields.keys().map(String::len).sum::<usize>();
                fields.values().map(Self::of).fold(Self { bytes, depth: 1 }, holding)
            }
            scalar => Self { bytes: Self::OF_A_VALUE + scalar.as_str().map_or(0, str::len), depth: 0 },
        }
    }
}
