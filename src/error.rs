//! Errors that tell the user what to try next, and the one that means wrong usage.

use std::fmt;

/// A failure with its next step, which is printed on a line of its own.
#[derive(Debug)]
pub struct Hinted {
    pub message: String,
    pub hint: String,
}

/// A command line that cannot be right, whatever the cluster holds: exit status 2.
#[derive(Debug)]
pub struct Usage(pub String);

pub fn hinted(message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
    Hinted { message: message.into(), hint: hint.into() }.into()
}

pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Usage(message.into()).into()
}

pub fn hint_of(error: &anyhow::Error) -> Option<&str> {
    error.downcast_ref::<Hinted>().map(|hinted| hinted.hint.as_str())
}

impl fmt::Display for Hinted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Hinted {}
impl std::error::Error for Usage {}
