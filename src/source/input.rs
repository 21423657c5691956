//! Opens what `-f` names as text, and holds it to the limits on size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use encoding_rs::{Decoder, DecoderResult, UTF_8};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::granit_parser::ErrorKind;

use crate::model::yaml;

/// kubectl's indented JSON for 150,000 pods with their managed fields is a few GiB.
const LARGEST_INPUT: u64 = 8 << 30;
/// The API server stores no object above 3 MiB.
const LARGEST_OBJECT: usize = 32 << 20;
/// One decision may create 10,000 objects.
const LARGEST_DECISION: usize = 512 << 20;
/// Parsers recurse, with frames too large for the default 2 MiB at the deepest nesting.
pub const STACK_FOR_NESTING: usize = 32 << 20;
pub const CHUNK: usize = 64 << 10;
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
pub struct Meter(Arc<AtomicUsize>);

impl Meter {
    pub fn object_ended(&self) {
        self.0.store(0, Ordering::Relaxed);
    }
}

/// UTF-8 or, with a byte-order mark, UTF-16.
pub struct Input {
    bytes: Box<dyn Read + Send>,
    /// `None` at the end.
    decoder: Option<Decoder>,
    text: String,
    /// How much of `text` has been read.
    position: usize,
    /// Where `text` begins, as a line and a column from 1.
    start: (usize, usize),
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

    pub fn open_plan(path: &Path) -> Result<Self> {
        Ok(Self { largest_object: LARGEST_DECISION, ..Self::open(path)? })
    }

    pub fn new(bytes: impl Read + Send + 'static) -> Self {
        Self {
            bytes: Box::new(bytes),
            decoder: Some(UTF_8.new_decoder()),
            text: String::new(),
            position: 0,
            start: (1, 1),
            total: 0,
            largest_object: LARGEST_OBJECT,
            meter: Meter::default(),
        }
    }

    /// The line that is being read, from 1.
    pub fn line(&self) -> usize {
        self.place_ahead(0).0
    }

    /// The line and column of a byte of [`Self::ahead`].
    pub fn place_ahead(&self, offset: usize) -> (usize, usize) {
        self.place_of(self.position + offset)
    }

    fn place_of(&self, position: usize) -> (usize, usize) {
        let before = &self.text.as_bytes()[..position.min(self.text.len())];
        let line = self.start.0 + memchr::memchr_iter(b'\n', before).count();
        (line, memchr::memrchr(b'\n', before).map_or(self.start.1 + before.len(), |end| before.len() - end))
    }

    /// As much of the rest as has been decoded.
    pub fn ahead(&self) -> &str {
        &self.text[self.position..]
    }

    /// Takes these bytes of [`Self::ahead`].
    pub fn pass(&mut self, length: usize) -> &str {
        self.position += length;
        &self.text[self.position - length..self.position]
    }

    /// `false` at the end. It goes half as far again, so that a long value is not parsed anew for each chunk.
    pub fn look_further(&mut self) -> io::Result<bool> {
        let known = self.ahead().len();
        let wanted = (known + known / 2).min(self.largest_object - CHUNK).max(known + 1);
        while self.ahead().len() < wanted && self.fill()? {}
        Ok(self.ahead().len() > known)
    }

    /// Whether the next document is JSON, and if so, goes to its beginning. As for kubectl, it is if it opens with a
    /// bracket and parses as JSON; anything else is YAML. YAML's parser reads JSON too, but slowly.
    pub fn is_at_json(&mut self) -> io::Result<bool> {
        while self.ahead().len() < BEGINNING && self.fill()? {}
        let ahead = self.ahead();
        let document = ahead.trim_start().strip_prefix("---").unwrap_or(ahead).trim_start();
        let parsed = || IgnoredAny::deserialize(&mut serde_json::Deserializer::from_str(document));
        let is_json = document.starts_with(['{', '[']) && parsed().err().is_none_or(|error| error.is_eof());
        if is_json {
            self.position += ahead.len() - document.len();
        }
        Ok(is_json)
    }

    pub fn is_blank_from_here(&mut self) -> io::Result<bool> {
        while self.ahead().trim_start().is_empty() {
            self.position = self.text.len();
            if !self.look_further()? {
                return Ok(true);
            }
        }
        Ok(false)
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
        let next = self.ahead().chars().next();
        self.position += next.map_or(0, char::len_utf8);
        Ok(next)
    }

    /// Decodes one more chunk. `false` at the end.
    fn fill(&mut self) -> io::Result<bool> {
        // Seldom enough that moving the rest costs nothing.
        if self.position >= BEGINNING {
            self.start = self.place_ahead(0);
            self.text.drain(..std::mem::take(&mut self.position));
        }
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        let mut chunk = Vec::with_capacity(CHUNK);
        let length = self.bytes.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)?;
        let (is_last, known) = (length < CHUNK, self.text.len());
        self.text.reserve(decoder.max_utf8_buffer_length_without_replacement(length).unwrap_or_default());
        let (decoded, _) = decoder.decode_to_string_without_replacement(&chunk, &mut self.text, is_last);
        if is_last {
            self.decoder = None;
        }
        self.total += length as u64;
        self.meter.0.fetch_add(length, Ordering::Relaxed);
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
            let (line, _) = self.place_of(zero.unwrap_or(self.text.len()));
            Some(format!("it is not text at line {line}; unpack it if it is an archive, or save it as UTF-8"))
        } else if self.total > LARGEST_INPUT {
            Some(too_large())
        } else if self.meter.0.load(Ordering::Relaxed) > self.largest_object {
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

fn too_large() -> String {
    format!("it is larger than the limit of {} GiB", LARGEST_INPUT >> 30)
}
