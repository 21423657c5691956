//! Opens what `-f` names as text, and holds it to the limits on size.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, ensure};
use encoding_rs::{Decoder, DecoderResult, UTF_8};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::de::IoRead;
use serde_saphyr::granit_parser::ErrorKind;

use crate::model::yaml;

/// kubectl's indented JSON for 150,000 pods with their managed fields is a few GiB.
const LARGEST_INPUT: u64 = 8 << 30;
/// The API server stores no object above 3 MiB.
const LARGEST_OBJECT: usize = 32 << 20;
const LARGEST_PLAN: usize = 512 << 20;
/// Parsers recurse, with frames too large for the default 2 MiB at the deepest nesting.
pub const STACK_FOR_NESTING: usize = 32 << 20;
const CHUNK: usize = 64 << 10;
/// How much of a document decides what it is.
pub const BEGINNING: usize = 1 << 20;
const LOGS: &[u8] = b"\n==== START logs for ";

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn label(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Counts the bytes of the object that is being read. It is shared, since a parser owns the input meanwhile.
#[derive(Clone, Default)]
pub struct Meter(Rc<Cell<usize>>);

impl Meter {
    pub fn object_ended(&self) {
        self.0.set(0);
    }
}

type JsonParser<'a> = serde_json::Deserializer<IoRead<BufReader<&'a mut Input>>>;

/// UTF-8 or, with a byte-order mark, UTF-16.
pub struct Input {
    bytes: Box<dyn Read>,
    /// `None` at the end.
    decoder: Option<Decoder>,
    text: String,
    /// How much of `text` has been read.
    position: usize,
    bytes_dropped: usize,
    lines_dropped: usize,
    total: u64,
    largest_object: usize,
    pub meter: Meter,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if is_stdin(path) {
            return Ok(Self::new(io::stdin()));
        }
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= LARGEST_INPUT, too_large());
        Ok(Self::new(file))
    }

    /// For one large document.
    pub fn open_plan(path: &Path) -> Result<Self> {
        Ok(Self { largest_object: LARGEST_PLAN, ..Self::open(path)? })
    }

    pub fn new(bytes: impl Read + 'static) -> Self {
        Self {
            bytes: Box::new(bytes),
            decoder: Some(UTF_8.new_decoder()),
            text: String::new(),
            position: 0,
            bytes_dropped: 0,
            lines_dropped: 0,
            total: 0,
            largest_object: LARGEST_OBJECT,
            meter: Meter::default(),
        }
    }

    /// The line that is being read, from 1.
    pub fn line(&self) -> usize {
        self.line_at(self.position)
    }

    fn line_at(&self, position: usize) -> usize {
        1 + self.lines_dropped + lines_in(&self.text.as_bytes()[..position])
    }

    /// Whether the next document is JSON, and if so, goes to its beginning. As for kubectl, it is if it opens with a
    /// bracket and parses as JSON; anything else is YAML. YAML's parser reads JSON too, but slowly.
    pub fn is_at_json(&mut self) -> io::Result<bool> {
        while self.text.len() - self.position < BEGINNING && self.fill()? {}
        let ahead = &self.text[self.position..];
        let document = ahead.trim_start().strip_prefix("---").unwrap_or(ahead).trim_start();
        let parsed = || IgnoredAny::deserialize(&mut serde_json::Deserializer::from_str(document));
        let is_json = document.starts_with(['{', '[']) && parsed().err().is_none_or(|error| error.is_eof());
        if is_json {
            self.position += ahead.len() - document.len();
        }
        Ok(is_json)
    }

    /// Reads as far as `parse` does.
    pub fn parse_json<T>(&mut self, parse: impl FnOnce(&mut JsonParser<'_>) -> T) -> T {
        let start = self.bytes_dropped + self.position;
        // The parser asks for each byte, which is much the fastest from a `BufReader` of its own.
        let mut parser = serde_json::Deserializer::from_reader(BufReader::new(&mut *self));
        let parsed = parse(&mut parser);
        let used = parser.into_iter::<IgnoredAny>().byte_offset();
        self.position = (start + used).saturating_sub(self.bytes_dropped);
        parsed
    }

    /// Reads the rest as YAML.
    pub fn into_yaml(mut self) -> yaml::Reader<impl Iterator<Item = Result<char, ErrorKind>>> {
        let lines_before = self.line() - 1;
        let characters = std::iter::from_fn(move || self.next_char().map_err(yaml::unreadable).transpose());
        // Files that were joined each bring their byte-order mark.
        yaml::Reader::new(characters.filter(|next| !matches!(next, Ok('\u{feff}'))), lines_before)
    }

    fn next_char(&mut self) -> io::Result<Option<char>> {
        while self.position == self.text.len() && self.fill()? {}
        let next = self.text[self.position..].chars().next();
        self.position += next.map_or(0, char::len_utf8);
        Ok(next)
    }

    /// Decodes one more chunk. `false` at the end.
    fn fill(&mut self) -> io::Result<bool> {
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        // Seldom enough that moving the rest costs nothing.
        if self.position >= BEGINNING {
            self.bytes_dropped += self.position;
            self.lines_dropped += lines_in(&self.text.as_bytes()[..self.position]);
            self.text.drain(..std::mem::take(&mut self.position));
        }
        let mut chunk = Vec::with_capacity(CHUNK);
        let length = self.bytes.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)?;
        let (is_last, known) = (length < CHUNK, self.text.len());
        self.text.reserve(decoder.max_utf8_buffer_length_without_replacement(length).unwrap_or_default());
        let (decoded, _) = decoder.decode_to_string_without_replacement(&chunk, &mut self.text, is_last);
        if is_last {
            self.decoder = None;
        }
        self.total += length as u64;
        self.meter.0.update(|bytes| bytes + length);
        self.refusal(known, decoded == DecoderResult::InputEmpty).map_or(Ok(true), |why| Err(io::Error::other(why)))
    }

    /// `known` is how much of the text has been looked at before.
    fn refusal(&self, known: usize, is_decoded: bool) -> Option<String> {
        let zero = memchr::memchr(0, &self.text.as_bytes()[known..]).map(|offset| known + offset);
        if memchr::memmem::find(&self.text.as_bytes()[known.saturating_sub(LOGS.len())..], LOGS).is_some() {
            Some(
                "it is the stream of `kubectl cluster-info dump`, with logs among the objects; \
                 dump with --output-directory, and give that folder"
                    .to_owned(),
            )
        } else if zero.is_some() || !is_decoded {
            let line = self.line_at(zero.unwrap_or(self.text.len()));
            Some(format!("it is not text at line {line}; unpack it if it is an archive, or save it as UTF-8"))
        } else if self.total > LARGEST_INPUT {
            Some(too_large())
        } else if self.meter.0.get() > self.largest_object {
            Some(format!("one object is larger than the limit of {} MiB", self.largest_object >> 20))
        } else {
            None
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.position == self.text.len() && self.fill()? {}
        let length = (&self.text.as_bytes()[self.position..]).read(buffer)?;
        self.position += length;
        Ok(length)
    }
}

fn lines_in(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

fn too_large() -> String {
    format!("it is larger than the limit of {} GiB", LARGEST_INPUT >> 30)
}
