//! Warnings, errors and the `-v` log, as text or as JSON lines, on stderr.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::io::Write;
use std::sync::{Mutex, OnceLock, PoisonError};

use anstyle::{AnsiColor, Style};
use console::Term;
use serde_json::{Value, json};
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use super::escape::{SafeJson, printable};
use super::{layout, progress};
use crate::client::clock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogFormat {
    Text,
    Json,
}

static FORMAT: OnceLock<LogFormat> = OnceLock::new();

/// From now on, this crate's `tracing` events are printed, or advance the progress line if they
/// have the field `objects_read`. Those of libraries may hold credentials, and are dropped.
pub fn init(format: LogFormat, verbose: bool) {
    FORMAT.get_or_init(|| format);
    if format == LogFormat::Text {
        progress::enable();
    }
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), if verbose { Level::DEBUG } else { Level::INFO });
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(Printer::default()).with(ours)).ok();
}

pub fn is_json() -> bool {
    FORMAT.get() == Some(&LogFormat::Json)
}

#[derive(Default)]
struct Printer {
    /// The same warning is given once, however many rounds or requests raise it.
    warned: Mutex<BTreeSet<String>>,
}

impl<S: Subscriber> Layer<S> for Printer {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut content = Content::default();
        event.record(&mut content);
        let Some(message) = content.message else { return progress::advance(content.objects_read) };
        match *event.metadata().level() {
            Level::ERROR => error(message, None),
            Level::WARN => {
                if self.warned.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
                    emit("warning", AnsiColor::Yellow.on_default().bold(), &message, Value::Null);
                }
            }
            Level::INFO => info(message, Value::Null),
            _ => emit("debug", Style::new().dimmed(), &message, Value::Null),
        }
    }
}

#[derive(Default)]
struct Content {
    message: Option<String>,
    objects_read: u64,
}

impl Visit for Content {
    fn record_u64(&mut self, field: &Field, value: u64) {
        if field.name() == "objects_read" {
            self.objects_read = value;
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        if field.name() == "message" {
            self.message = Some(format!("{value:?}"));
        }
    }
}

/// `fields` appear in the JSON form only.
pub fn info(message: impl Display, fields: Value) {
    emit("info", Style::new(), &message.to_string(), fields);
}

pub fn error(message: impl Display, hint: Option<&str>) {
    let fields = hint.map_or(Value::Null, |hint| json!({"hint": hint}));
    emit("error", AnsiColor::Red.on_default().bold(), &message.to_string(), fields);
    if let Some(hint) = hint
        && !is_json()
    {
        let hint = hint.split_whitespace().collect::<Vec<_>>().join(" ");
        emit("hint", AnsiColor::Cyan.on_default().bold(), &hint, Value::Null);
    }
}

fn emit(level: &str, style: Style, message: &str, mut fields: Value) {
    let mut line = Vec::new();
    if is_json() {
        json_patch::merge(&mut fields, &json!({"time": clock(), "level": level, "message": message}));
        serde_json::to_writer(SafeJson::new(&mut line), &fields).ok();
    } else {
        let prefix = if level == "info" { String::new() } else { format!("{style}{level}:{style:#} ") };
        // A hint may hold a command, which must stay one line to be copied.
        let width = Term::stderr().size_checked().filter(|_| !matches!(level, "hint" | "debug"));
        let text = match width {
            Some((_, width)) => {
                layout::wrap(message, usize::from(width).saturating_sub(level.len() + 2), "  ").join("\n")
            }
            None => printable(message).into_owned(),
        };
        line = format!("{prefix}{text}").into_bytes();
    }
    line.push(b'\n');
    // There is nowhere left to report a closed stderr.
    progress::suspend(|| anstream::stderr().write_all(&line).ok());
}
