//! The ways out: stdout, files, JSON and YAML. Text from a cluster never controls the terminal.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use anyhow::{Context, Result};
use serde::Serialize;

/// Control characters, and those that reorder or break a line.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of plain text.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub struct Out<'a> {
    writer: &'a mut dyn Write,
    pub colour: bool,
}

impl<'a> Out<'a> {
    pub fn paint(&self, style: Style, text: &str) -> String {
        let style = if self.colour { style } else { Style::new() };
        format!("{style}{}{style:#}", printable(text))
    }

    pub fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        writeln!(self.writer, "{}", self.paint(style, text))
    }

    pub fn plain(&mut self, text: &str) -> io::Result<()> {
        self.line(Style::new(), text)
    }

    /// For text that is already safe.
    pub fn raw(&mut self) -> &mut (dyn Write + 'a) {
        self.writer
    }

    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer_pretty(SafeJson(&mut *self.writer), value)?;
        writeln!(self.writer)
    }

    pub fn yaml(&mut self, value: &impl Serialize) -> io::Result<()> {
        write_yaml(&mut self.writer, value)
    }
}

/// Quotes what kubectl would misread, such as `no`.
fn write_yaml(writer: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    serde_saphyr::to_io_writer_with_options(writer, value, options).map_err(|error| match error {
        serde_saphyr::ser::Error::IO { error } => error,
        other => io::Error::other(other),
    })
}

pub fn yaml(value: &impl Serialize) -> io::Result<String> {
    let mut text = Vec::new();
    write_yaml(&mut text, value)?;
    String::from_utf8(text).map_err(io::Error::other)
}

/// A reader that has gone away, like `head`, is no error.
pub fn to_stdout(write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<()> {
    let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let mut buffered = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut Out { writer: &mut buffered, colour }).and_then(|()| buffered.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

pub fn to_stderr(write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<()> {
    let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    write(&mut Out { writer: &mut io::stderr().lock(), colour }).context("cannot write to standard error")
}

pub fn text_to_stdout(text: &str) -> Result<()> {
    to_stdout(|out| out.raw().write_all(text.as_bytes()))
}

/// The file is either as it was or whole. `shared` lets other users read it, as the umask allows.
pub fn to_file(path: &Path, shared: bool, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let replace = || -> Result<()> {
        // Renaming over a device or a pipe would destroy it.
        anyhow::ensure!(!path.exists() || path.is_file(), "it is not a regular file");
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        if shared {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = BufWriter::new(builder.tempfile_in(folder).map_err(|error| io::Error::from(error.kind()))?);
        write(&mut file)?;
        let file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error.into())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Escapes the unsafe characters that JSON allows in strings. serde_json writes whole characters.
pub struct SafeJson<W>(pub W);

impl<W: Write> Write for SafeJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            self.0.write_all(bytes)?;
            return Ok(bytes.len());
        }
        for c in String::from_utf8_lossy(bytes).chars() {
            if is_unsafe(c) { write!(self.0, "\\u{:04x}", u32::from(c))? } else { write!(self.0, "{c}")? }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
