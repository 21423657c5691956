//! The ways out: stdout, stderr and files.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use anyhow::{Context, Result};
use serde::Serialize;

use super::escape::{SafeJson, printable, write_yaml};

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
        serde_json::to_writer_pretty(SafeJson::new(&mut *self.writer), value)?;
        writeln!(self.writer)
    }

    pub fn yaml(&mut self, value: &impl Serialize) -> io::Result<()> {
        write_yaml(&mut self.writer, value)
    }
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
        anyhow::ensure!(folder.is_dir(), "its folder does not exist");
        let mut file = BufWriter::new(builder.tempfile_in(folder).map_err(|error| io::Error::from(error.kind()))?);
        write(&mut file)?;
        let file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error.into())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
