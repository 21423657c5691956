//! Opens what `-f` names as text, and holds it to the limits on size and nesting.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use walkdir::WalkDir;

/// kubectl's indented JSON for 150,000 pods with their managed fields is a few GiB.
const LARGEST_INPUT: u64 = 8 << 30;
/// The API server stores no object above 3 MiB.
const LARGEST_OBJECT: u64 = 32 << 20;
const LARGEST_PLAN: u64 = 512 << 20;
pub const DEEPEST_NESTING: usize = 100;
/// The YAML parser recurses, with frames too large for the default 2 MiB at that depth.
pub const STACK_FOR_NESTING: usize = 32 << 20;
const BUFFER: usize = 64 << 10;

thread_local! {
    /// A thread-local, because the YAML parser offers no way to pass state between the reader
    /// and the code that sees objects end.
    static BYTES_IN_OBJECT: Cell<u64> = const { Cell::new(0) };
}

pub fn object_ended() {
    BYTES_IN_OBJECT.set(0);
}

/// The files under these paths: a folder's YAML and JSON files, by name, at any depth.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() || is_stdin(path) {
            files.push(path.clone());
            continue;
        }
        // A mounted ConfigMap holds every file twice more, under names that begin with two dots.
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".."))
        {
            let entry = entry.with_context(|| format!("cannot read the folder {}", path.display()))?;
            let extension = entry.path().extension().unwrap_or_default();
            if entry.file_type().is_file()
                && ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            {
                files.push(entry.into_path());
            }
        }
    }
    Ok(files)
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn label(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

pub struct Input {
    pub is_json: bool,
    pub text: BufReader<Box<dyn Read>>,
}

impl Input {
    /// For a sequence of API objects.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(bytes_of(path)?)
    }

    /// For one large document, such as a plan.
    pub fn open_whole(path: &Path) -> Result<Self> {
        Self::limited(bytes_of(path)?, LARGEST_PLAN)
    }

    pub fn new(bytes: impl Read + 'static) -> Result<Self> {
        Self::limited(bytes, LARGEST_OBJECT)
    }

    fn limited(bytes: impl Read + 'static, largest_object: u64) -> Result<Self> {
        let mut text = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(bytes);
        let mut start = Vec::new();
        text.by_ref().take(BUFFER as u64).read_to_end(&mut start)?;
        let is_json = looks_like_json(&start);
        object_ended();
        let limited = Limited {
            inner: io::Cursor::new(start).chain(text),
            total: 0,
            largest_object,
            nesting: is_json.then(Nesting::default),
        };
        Ok(Self { is_json, text: BufReader::with_capacity(BUFFER, Box::new(limited)) })
    }
}

fn bytes_of(path: &Path) -> Result<Box<dyn Read>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= LARGEST_INPUT, too_large());
    Ok(Box::new(file))
}

/// YAML's parser reads JSON too, but slowly, and not several values in a row.
fn looks_like_json(start: &[u8]) -> bool {
    let mut signs = start.iter().filter(|byte| !byte.is_ascii_whitespace()).skip_while(|byte| **byte == b'[');
    let opens_like_json = matches!((signs.next(), signs.next()), (Some(b'{'), Some(b'"' | b'}')));
    opens_like_json
        && !start
            .lines()
            .map_while(Result::ok)
            .any(|line| line.starts_with("---") || line.trim_start().starts_with('#'))
}

pub fn too_deep() -> String {
    format!("it is nested deeper than the limit of {DEEPEST_NESTING} levels")
}

fn too_large() -> String {
    format!("it is larger than the limit of {} GiB", LARGEST_INPUT >> 30)
}

struct Limited<R> {
    inner: R,
    total: u64,
    largest_object: u64,
    /// For JSON, whose parser does not count the depth of what it skips.
    nesting: Option<Nesting>,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.total += length as u64;
        BYTES_IN_OBJECT.set(BYTES_IN_OBJECT.get() + length as u64);
        let refusal = if self.total > LARGEST_INPUT {
            too_large()
        } else if BYTES_IN_OBJECT.get() > self.largest_object {
            format!("one object is larger than the limit of {} MiB", self.largest_object >> 20)
        } else if self.nesting.as_mut().is_some_and(|nesting| nesting.is_too_deep_after(&buffer[..length])) {
            too_deep()
        } else {
            return Ok(length);
        };
        Err(io::Error::other(refusal))
    }
}

#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    fn is_too_deep_after(&mut self, json: &[u8]) -> bool {
        json.iter().any(|byte| {
            match (self.in_string, byte) {
                _ if self.escaped => self.escaped = false,
                (true, b'\\') => self.escaped = true,
                (_, b'"') => self.in_string = !self.in_string,
                (false, b'{' | b'[') => self.depth += 1,
                (false, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.depth > DEEPEST_NESTING
        })
    }
}
