//! Warnings, errors and the `-v` log, as text or as JSON lines, on stderr.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, OnceLock, PoisonError};

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};

use super::escape::{SafeJson, printable};
use super::progress;
use crate::client::clock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

static SETTINGS: OnceLock<(LogFormat, bool)> = OnceLock::new();
static WARNED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn init(format: LogFormat, verbose: bool) {
    SETTINGS.get_or_init(|| (format, verbose));
}

pub fn is_json() -> bool {
    matches!(SETTINGS.get(), Some((LogFormat::Json, _)))
}

pub fn debug(message: impl Display) {
    if matches!(SETTINGS.get(), Some((_, true))) {
        emit("debug", Style::new().dimmed(), &message.to_string(), Value::Null);
    }
}

/// `fields` appear in the JSON form only.
pub fn info(message: impl Display, fields: Value) {
    emit("info", Style::new(), &message.to_string(), fields);
}

/// The same warning is given once, however many rounds or requests raise it.
pub fn warn(message: impl Display) {
    let message = message.to_string();
    if WARNED.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
        emit("warning", AnsiColor::Yellow.on_default().bold(), &message, Value::Null);
    }
}

pub fn error(message: impl Display, hint: Option<&str>) {
    let fields = hint.map_or(Value::Null, |hint| json!({"hint": hint}));
    emit("error", AnsiColor::Red.on_default().bold(), &message.to_string(), fields);
    if let Some(hint) = hint.filter(|_| !is_json()) {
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
        line = format!("{prefix}{}", printable(message)).into_bytes();
    }
    line.push(b'\n');
    // There is nowhere left to report a closed stderr.
    progress::suspend(|| anstream::stderr().write_all(&line).ok());
}
