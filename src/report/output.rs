//! The ways out: stdout, stderr and files.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Effects, Style};
use anyhow::{Context, Result};
use console::Term;
use serde::Serialize;

use super::escape::{SafeJson, printable, write_yaml};
use super::{Form, Format, layout, markdown};

pub struct Out<'a> {
    writer: &'a mut dyn Write,
    pub form: Form,
    colour: bool,
    /// `None` where lines stay whole: off a terminal, and in rows for a program.
    pub width: Option<usize>,
}

impl<'a> Out<'a> {
    /// Without colour, and with lines of any length.
    pub fn unadorned(writer: &'a mut dyn Write) -> Self {
        Self { writer, form: Form::default(), colour: false, width: None }
    }

    fn new(writer: &'a mut dyn Write, form: Form, colour: ColorChoice, terminal: &Term) -> Self {
        let width = terminal.size_checked().filter(|_| !form.has_only_rows()).map(|(_, columns)| columns.into());
        Self { writer, form, colour: colour != ColorChoice::Never, width }
    }

    pub fn is_wide(&self) -> bool {
        self.form.format == Format::Wide
    }

    pub fn paint(&self, style: Style, text: &str) -> String {
        let text = printable(text);
        if self.colour { format!("{style}{text}{style:#}") } else { text.into_owned() }
    }

    /// Paints those of the `pieces` that `line` holds, in their order. The line must be printable already.
    pub fn paint_within<'l, 'p>(
        &self,
        line: &'l str,
        pieces: impl Iterator<Item = &'p (Style, String)>,
    ) -> Cow<'l, str> {
        if !self.colour {
            return line.into();
        }
        let (mut painted, mut rest) = (String::new(), line);
        for (style, text) in pieces.filter(|(_, text)| !text.is_empty()) {
            if let Some((before, after)) = rest.split_once(&*printable(text)) {
                painted.extend([before, &self.paint(*style, text)]);
                rest = after;
            }
        }
        (painted + rest).into()
    }

    /// A line of prose, which a terminal would otherwise break within a word.
    pub fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        match self.width {
            _ if self.form.has_only_rows() => Ok(()),
            _ if self.form.format == Format::Markdown => {
                markdown::paragraph(self.writer, text, style.get_effects().contains(Effects::BOLD))
            }
            Some(width) => {
                let indent = if text.starts_with(' ') { "    " } else { "" };
                layout::wrap(text, width, indent).iter().try_for_each(|line| self.unwrapped(style, line))
            }
            None => self.unwrapped(style, text),
        }
    }

    pub fn unwrapped(&mut self, style: Style, text: &str) -> io::Result<()> {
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

pub fn to_stdout(write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<()> {
    to_stdout_in(Form::default(), write)
}

/// A reader that has gone away, like `head`, is no error.
pub fn to_stdout_in(form: Form, write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<()> {
    let mut buffered = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let written = write(&mut Out::new(&mut buffered, form, AutoStream::choice(&io::stdout()), &Term::stdout()));
    match written.and_then(|()| buffered.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

pub fn to_stderr_in(form: Form, write: impl FnOnce(&mut Out<'_>) -> io::Result<()>) -> Result<()> {
    let colour = AutoStream::choice(&io::stderr());
    write(&mut Out::new(&mut io::stderr().lock(), form, colour, &Term::stderr()))
        .context("cannot write to standard error")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_painted_where_they_stand_and_the_text_stays_as_it_is() {
        let (plain, bold) = (Style::new(), Style::new().bold());
        for (line, pieces, expected) in [
            ("a  b", [(bold, "a"), (bold, "b")], "<a>  <b>"),
            ("evicted  evict", [(plain, "evicted"), (bold, "evict")], "evicted  <evict>"),
            ("   b", [(bold, ""), (bold, "b")], "   <b>"),
            ("日本\\n  é", [(bold, "日本\n"), (bold, "é")], "<日本\\n>  <é>"),
            ("a  b", [(bold, "absent"), (bold, "b")], "a  <b>"),
        ] {
            let pieces = pieces.map(|(style, text)| (style, text.to_owned()));
            let mut sink = io::sink();
            let mut out = Out::unadorned(&mut sink);
            assert_eq!(out.paint_within(line, pieces.iter()), line);
            out.colour = true;
            let painted = out.paint_within(line, pieces.iter());
            assert_eq!(painted.replace("\x1b[1m", "<").replace("\x1b[0m", ">"), expected);
        }
    }
}
